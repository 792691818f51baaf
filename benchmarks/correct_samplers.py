"""How often `check` fails correct samplers that are unlike Stan's. Usage: correct_samplers.py [RUNS [TEXT]]

Each family gives a sampler and its reference from a generator. Every chain starts at an exact draw.
"""

import math
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

import numpy as np
from scipy import signal, stats

import pyanalysis
from pyanalysis.core.options import chosen_jobs
from pyanalysis.validation.posterior.check import as_reference

FIT = (4, 1000)
NORMAL, PLANE = {"x": stats.norm()}, {"x": stats.norm([0, 0], 1)}
ANGLE = as_reference({"x": stats.vonmises(2, loc=3)}, {})  # made once, as SciPy is slow to invert it


def autoregressive(rng, rho, shape):
    noise = rng.normal(size=shape)
    noise[..., 1:] *= np.sqrt(1 - rho**2)
    return signal.lfilter([1], [1, -rho], noise, axis=-1)


def ensemble(rng, walkers=32, steps=1000, dimension=2, *, differential=False):
    """(step, walker, dimension) on a normal, by emcee's stretch move or by differential evolution."""
    x, half = rng.normal(size=(walkers, dimension)), walkers // 2
    sides = x[:half], x[half:]
    partners = rng.integers(half, size=(steps, 2, 2, half))
    stretches = (rng.random((steps, 2, half, 1)) + 1) ** 2 / 2
    bars = rng.standard_exponential((steps, 2, half))
    if not differential:
        bars += (dimension - 1) * np.log(stretches[..., 0])
    trace = np.empty((steps, walkers, dimension))
    for step in range(steps):
        for side in (0, 1):
            own, (one, other) = sides[side], sides[1 - side][partners[step, side]]
            if differential:
                new = own + 2.38 / np.sqrt(2 * dimension) * (one - other)
            else:
                new = one + stretches[step, side] * (own - one)
            np.copyto(own, new, where=((new**2 - own**2).sum(axis=1) / 2 < bars[step, side])[:, None])
        trace[step] = x
    return trace


def metropolis(rng, log_density, starts, step, length):
    jumps, bars = (
        step * rng.normal(size=(len(starts), length)),
        rng.standard_exponential((len(starts), length)),
    )
    chains = []
    for x, row in zip(starts.tolist(), np.stack([jumps, bars], axis=-1).tolist(), strict=True):
        height = log_density(x)
        for jump, bar in row:
            if height - (new := log_density(x + jump)) < bar:
                x, height = x + jump, new
            chains.append(x)
    return np.reshape(chains, (len(starts), length))


def on_student(rng, degrees, chains, length):
    def log_density(x):
        return -(degrees + 1) / 2 * math.log1p(x * x / degrees)

    return {"x": metropolis(rng, log_density, rng.standard_t(degrees, chains), 2.5, length)}


def leaky_gibbs(rng, shape):
    """`a` is as slow as Gibbs makes it at a correlation of 0.999, and gives `c` 3% of its variance."""
    a = autoregressive(rng, 0.998, shape)
    return {"a": a, "c": np.sqrt(0.03) * a + np.sqrt(0.97) * rng.normal(size=shape)}


def sticky(rng, values, renewal):
    """Independent values as (chain, draw), each kept until a renewal."""
    renewed = rng.random(values.shape) < renewal
    latest = np.maximum.accumulate(np.where(renewed, np.arange(values.shape[1]), 0), axis=1)
    return np.take_along_axis(values, latest, axis=1)


def spike_and_slab(rng, shape, renewal):
    return {"x": rng.normal(size=shape) * sticky(rng, rng.random(shape) < 0.5, renewal)}


def exact_spike_and_slab(rng, size):
    return spike_and_slab(rng, (1, size), 1)


def weighted(rng, size, sd):
    x = rng.normal(0, sd, size)
    return {"x": x, ".log_weight": x**2 / (2 * sd**2) - x**2 / 2}


def resampled(rng, size, sd=3):
    x, log_weights = weighted(rng, size, sd).values()
    return rng.choice(x, size, p=np.exp(log_weights) / np.exp(log_weights).sum())


def moved_particles(rng, size):
    """Few particles survive, and each copy then takes one short step, which leaves no ties."""
    return {"x": 0.9 * rng.choice(rng.normal(size=size // 10), size) + np.sqrt(0.19) * rng.normal(size=size)}


def mirrored(x):
    return np.concatenate([x, -x])


def sparse_die(rng, size):
    gammas = rng.gamma(np.array([3, 0, 0, 1, 0, 9]) + 0.05, size=(size, 6))
    return {"theta": gammas / gammas.sum(axis=1, keepdims=True)}


def correlation_matrix(rng, size):
    r, factor = 2 * rng.beta(2, 2, size) - 1, np.zeros((size, 2, 2))
    factor[:, 0, 0], factor[:, 1, 0], factor[:, 1, 1] = 1, r, np.sqrt(1 - r * r)
    return {"Omega": factor @ factor.transpose(0, 2, 1)}


def cauchy(rng, size):
    return {"x": rng.standard_cauchy(size)}


def two_modes(rng):
    side = sticky(rng, rng.random(FIT) < 0.3, 0.01)
    exact = stats.Mixture([stats.Normal(mu=0), stats.Normal(mu=8)], weights=[0.7, 0.3])
    return {"x": rng.normal(size=FIT) + 8 * side}, {"x": exact}


def shared_noise(rng):
    """64 chains with a tenth of their variance in common, as when they share some random numbers."""
    x = np.sqrt(0.1) * autoregressive(rng, 0.3, (1, 1000)) + np.sqrt(0.9) * autoregressive(
        rng, 0.3, (64, 1000)
    )
    return {"x": x}, NORMAL


WELL_MIXED = {
    "independent draws": lambda g: ({"x": g.normal(size=FIT)}, NORMAL),
    "ensemble, flattened step by step": lambda g: ({"x": ensemble(g).reshape(-1, 2)}, PLANE),
    "ensemble, as the reference": lambda g: (
        {"x": g.normal(size=(*FIT, 2))},
        {"x": ensemble(g).reshape(-1, 2)},
    ),
    "4 chains interleaved": lambda g: ({"x": autoregressive(g, 0.5, FIT).T.ravel()}, NORMAL),
    "8 slower chains interleaved": lambda g: ({"x": autoregressive(g, 0.8, (8, 1000)).T.ravel()}, NORMAL),
    "resampled particles": lambda g: ({"x": resampled(g, 4000)}, NORMAL),
    "resampled particles, from a wide proposal": lambda g: ({"x": resampled(g, 8000, 10)}, NORMAL),
    "resampled particles, live": lambda g: (resampled, NORMAL),
    "weighted draws": lambda g: (weighted(g, 4000, 3), NORMAL),
    "antithetic pairs of chains": lambda g: ({"x": mirrored(g.normal(size=(2, 1000)))}, NORMAL),
    "float32 that underflows": lambda g: (
        {"x": g.gamma(0.05, size=FIT).astype("f4")},
        {"x": stats.gamma(0.05)},
    ),
    "float32 on a sparse die": lambda g: ({"theta": sparse_die(g, 4000)["theta"].astype("f4")}, sparse_die),
    "one column rounded": lambda g: (
        {"a": g.normal(size=FIT), "p": g.beta(0.5, 10.5, FIT).round(4)},
        {"a": stats.norm(), "p": stats.beta(0.5, 10.5)},
    ),
    "scipy.stats.Binomial": lambda g: ({"k": g.binomial(10, 0.3, FIT)}, {"k": stats.Binomial(n=10, p=0.3)}),
    "von Mises angles": lambda g: ({"x": g.vonmises(3, 2, FIT)}, ANGLE),
    "a correlation matrix": lambda g: (correlation_matrix(g, 4000), correlation_matrix),
    "a Cauchy against its generator": lambda g: (cauchy, cauchy),
    "128 chains of 100": lambda g: ({"x": autoregressive(g, 0.3, (128, 100))}, NORMAL),
    "live, against 10,000 stored draws": lambda g: (
        lambda rng, size: rng.normal(size=size),
        {"x": g.normal(size=(10, 1000))},
    ),
    "antithetic halves of one chain": lambda g: ({"x": mirrored(g.normal(size=2000))}, NORMAL),
    "chains that share noise": shared_noise,
    "differential evolution, flattened": lambda g: (
        {"x": ensemble(g, 16, differential=True).reshape(-1, 2)},
        PLANE,
    ),
    "scrambled Sobol points": lambda g: (
        {"x": stats.norm.ppf(stats.qmc.Sobol(2, seed=g).random(4096))},
        PLANE,
    ),
    "a sticky count": lambda g: ({"k": sticky(g, g.poisson(2, (4, 4000)), 0.3)}, {"k": stats.poisson(2)}),
    "particles moved after resampling, live": lambda g: (moved_particles, NORMAL),
}
BADLY_MIXED = {
    "Gibbs with a slow direction": lambda g: (leaky_gibbs(g, FIT), {"a": stats.norm(), "c": stats.norm()}),
    "Gibbs with a slow direction, live": lambda g: (leaky_gibbs, {"a": stats.norm(), "c": stats.norm()}),
    "spike and slab": lambda g: (spike_and_slab(g, FIT, 0.01), exact_spike_and_slab),
    "spike and slab, live": lambda g: (
        lambda rng, size: spike_and_slab(rng, (1, size), 0.01),
        exact_spike_and_slab,
    ),
    "Metropolis on a Cauchy": lambda g: (on_student(g, 1, *FIT), {"x": stats.cauchy()}),
    "AR(−0.99)": lambda g: ({"x": autoregressive(g, -0.99, FIT)}, NORMAL),
    "Gibbs whose slow direction has no reference": lambda g: (leaky_gibbs(g, FIT), {"c": stats.norm()}),
    "Metropolis on a Student t(2), long": lambda g: (on_student(g, 2, 4, 5000), {"x": stats.t(2)}),
    "rare hops between two modes": two_modes,
    "256 walkers for 40 steps, flattened": lambda g: ({"x": ensemble(g, 256, 40).reshape(-1, 2)}, PLANE),
    "4 very slow chains interleaved": lambda g: ({"x": autoregressive(g, 0.999, FIT).T.ravel()}, NORMAL),
    "one slow chain": lambda g: ({"x": autoregressive(g, 0.99, 4000)}, NORMAL),
}
FAMILIES = WELL_MIXED | BADLY_MIXED


def run(name, seed):
    result = pyanalysis.check(
        *FAMILIES[name](np.random.default_rng([list(FAMILIES).index(name), seed])), seed=seed
    )
    return result.verdict, result.describe().headline if result.verdict != "pass" else ""


if __name__ == "__main__":
    runs, text = int(sys.argv[1]) if sys.argv[1:] else 1000, "".join(sys.argv[2:])
    with ProcessPoolExecutor(chosen_jobs(None)) as pool:
        for name in (name for name in FAMILIES if text in name):
            results = list(pool.map(run, repeat(name), range(runs), chunksize=10))
            tally = Counter(verdict for verdict, _ in results)
            print(f"{name}: {tally['fail']} fail, {tally['inconclusive']} inconclusive, {tally['pass']} pass")
            examples = {verdict: headline for verdict, headline in results if headline}
            print("".join(f"    {headline}\n" for headline in examples.values()), end="", flush=True)
