"""How often is `bridge_sampling` more than four stated errors off, with no doubt?"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import integrate, special, stats

import pyanalysis

REPEATS = int(sys.argv[1]) if sys.argv[1:] else 200
rng = np.random.default_rng(0)
y, x = rng.normal(1, 1.5, 12), rng.normal(size=12)
apart, close = (rng.normal(np.repeat([-gap, gap], 10)) for gap in (3, 0.6))
MIXTURE = "for (n in 1:N) target += log_mix(0.5, normal_lpdf(y[n] | mu[1], 1), normal_lpdf(y[n] | mu[2], 1));"


def along(log_density, low, high):
    grid = np.linspace(low, high, 4001)
    heights = np.array([log_density(value) for value in grid])
    return heights.max() + np.log(integrate.simpson(np.exp(heights - heights.max()), x=grid))


def mixture(values):
    grid = np.linspace(-25, 25, 1001)
    prior, rows = stats.norm.logpdf(grid, 0, 5), stats.norm.logpdf(values[:, None], grid)
    total = sum(np.logaddexp(row[:, None], row) - np.log(2) for row in rows)
    return special.logsumexp(total + prior[:, None] + prior) + 2 * np.log(grid[1] - grid[0])


def hierarchy(prior, error, highest):
    def at(tau):
        return prior.logpdf(tau) + stats.multivariate_normal(
            cov=25 + (tau**2 + error**2) * np.eye(12)
        ).logpdf(y)

    return along(at, 0, highest)


def on_a_sphere():
    """In three dimensions, the mean of exp(u·s) is sinh|s| / |s|."""
    length = np.linalg.norm(y.reshape(4, 3).sum(axis=0))
    return stats.norm.logpdf(y).sum() - 2 + np.log(np.sinh(length) / length)


# Each has its parameters, its model, its y, and its log marginal likelihood.
PROGRAMS = {
    "half-normal scale": (
        "real<lower=0> s;",
        "s ~ normal(0, 1); y ~ normal(1, s);",
        y,
        along(lambda s: stats.halfnorm.logpdf(s) + stats.norm.logpdf(y, 1, s).sum(), 0.05, 8),
    ),
    "regression with a Jacobian": (
        "vector[2] b; real log_v;",
        "real v = exp(log_v); v ~ inv_gamma(3, 4); target += log_v; b ~ normal(0, sqrt(v)); y ~ "
        "normal(b[1] + b[2] * x[:N], sqrt(v));",
        y,
        stats.multivariate_t(shape=4 / 3 * (np.eye(12) + 1 + np.outer(x, x)), df=6).logpdf(y),
    ),
    "centred hierarchy": (
        "real mu; real<lower=0> tau; vector[N] theta;",
        "mu ~ normal(0, 5); tau ~ normal(0, 2); theta ~ normal(mu, tau); y ~ normal(theta, 0.3);",
        y,
        hierarchy(stats.halfnorm(0, 2), 0.3, 12),
    ),
    "non-centred, half-Cauchy": (
        "real mu; real<lower=0> tau; vector[N] z;",
        "mu ~ normal(0, 5); tau ~ cauchy(0, 1); z ~ std_normal(); y ~ normal(mu + tau * z, 1.5);",
        y,
        hierarchy(stats.halfcauchy(), 1.5, 20),
    ),
    "unit vector": (
        "unit_vector[3] u;",
        "for (n in 0:3) y[3 * n + 1:3 * n + 3] ~ normal(u, 1);",
        y,
        on_a_sphere(),
    ),
    "flat between bounds": (
        "real<lower=-1, upper=1.2> mu;",
        "y ~ student_t(4, mu, 1);",
        y,
        along(lambda mu: stats.t.logpdf(y - mu, 4).sum(), -1, 1.2) - np.log(2.2),
    ),
    "ordered mixture": ("ordered[2] mu;", f"mu ~ normal(0, 5); {MIXTURE}", apart, mixture(apart)),
    "mixture, two far modes": ("vector[2] mu;", f"mu ~ normal(0, 5); {MIXTURE}", apart, mixture(apart)),
    "mixture, modes that touch": ("vector[2] mu;", f"mu ~ normal(0, 5); {MIXTURE}", close, mixture(close)),
    "two unequal modes": (
        "real mu;",
        "mu ~ normal(0.5, 1); y ~ normal(square(mu) - 3, 1);",
        y,
        along(lambda mu: stats.norm.logpdf(mu, 0.5) + stats.norm.logpdf(y, mu**2 - 3).sum(), -5, 5),
    ),
}

print(f"{'program':28}{'runs':>5}{'doubted':>9}{'over 4 se':>11}{'se':>8}{'scatter / se':>14}")
with tempfile.TemporaryDirectory() as folder:
    for name, (parameters, model, values, exact) in PROGRAMS.items():
        file = Path(folder, "model.stan")
        file.write_text(
            f"data {{ int N; vector[N] y; vector[12] x; }} parameters {{ {parameters} }} model {{ {model} }}"
        )
        data = {"N": len(values), "y": values, "x": x}
        runs = [pyanalysis.bridge_sampling(file, data, seed=seed) for seed in range(REPEATS // len(PROGRAMS))]
        trusted = np.array(
            [(run.log_marginal - exact, run.standard_error) for run in runs if not run.doubts]
        ).reshape(-1, 2)
        z = trusted[:, 0] / trusted[:, 1]
        figures = f"{trusted[:, 1].mean():8.4f}{np.sqrt(np.mean(z**2)):14.2f}" if z.size else ""
        reason = next((run.doubts[0] for run in runs if run.doubts), "")
        print(
            f"{name:28}{len(runs):5}{len(runs) - len(z):9}{(np.abs(z) > 4).sum():11}{figures:22}  "
            f"{reason[:70]}",
            flush=True,
        )
