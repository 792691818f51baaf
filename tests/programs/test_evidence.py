"""`evidence` and `bridge_sampling`, against marginal likelihoods that are known."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import special, stats

import pyanalysis
from pyanalysis.core.errors import InputError
from pyanalysis.validation.evidence.bridge import log_integral

MASSES = Path(__file__).with_name("masses.stan")
SIZES = (
    "halves",
    "cuts",
    "spheres",
    "flats",
    "half_flats",
    "pairs",
    "complexes",
    "groups",
    "means",
    "shifted",
    "N",
)
SPHERE = math.log(2) + 5 * math.log(math.pi) - math.lgamma(5)  # the log area of one in ten dimensions


def bridged(**data):
    return pyanalysis.bridge_sampling(MASSES, dict.fromkeys(SIZES, 0) | {"y": []} | data, seed=1, warmup=300)


@pytest.mark.parametrize(
    ("sizes", "log_mass"),
    [
        ({"halves": 1, "cuts": 4}, -math.log(2 * 24)),
        ({"spheres": 1, "pairs": 1, "complexes": 1, "shifted": 1}, SPHERE),
    ],
)
def test_with_no_data_the_marginal_likelihood_is_one_whatever_the_priors_mass(sizes, log_mass):
    result = bridged(**sizes)
    assert not result.doubts and "divided by that" in result.notes[0]
    assert [result.log_marginal, result.log_prior_mass] == pytest.approx(
        [0, log_mass], abs=4 * result.standard_error
    )


@pytest.mark.parametrize(("sizes", "name"), [({"flats": 2}, "flat"), ({"half_flats": 3}, r"half_flat\[1\]")])
def test_an_improper_prior_is_refused_by_name(sizes, name):
    with pytest.raises(InputError, match=f"the prior of {name} is improper"):
        bridged(**sizes)


def test_a_mode_that_every_chain_missed_is_a_doubt(monkeypatch):
    # All four chains fall in one of two modes an eighth of the time. One chain always does.
    monkeypatch.setattr("pyanalysis.validation.evidence.marginal.CHAINS", 1)
    result = bridged(means=2, N=20, y=np.linspace(-1, 1, 20) + np.tile([-4, 4], 10))
    assert (
        result.verdict == "inconclusive"
        and "another value of mu" in result.doubts[0]
        and "±" not in repr(result)
    )


def test_terms_with_a_heavy_tail_are_seen():
    def log_density(x):
        return -0.5 * (x**2).sum(axis=-1)

    rng = np.random.default_rng(0)
    few, many = (rng.normal(size=(4, 100, size)) for size in (3, 150))
    shapes = [log_integral(it, log_density(it), log_density, rng).pareto_k for it in (few, many)]
    assert shapes[0] < 0.7 < shapes[1]


def test_factors_and_their_moves_with_the_prior_match_quadrature(root, cli):
    examples = root / "examples"
    data = {
        name: np.array(value) for name, value in json.loads((examples / "visits.json").read_text()).items()
    }
    alpha, beta, log_phi = np.meshgrid(
        np.linspace(-0.4, 1, 36), np.linspace(-1, 0.4, 36), np.linspace(-1, 5, 36), sparse=True
    )
    means, phi = data["days"] * np.exp(alpha[..., None] + beta[..., None] * data["rain"]), np.exp(log_phi)

    def exact(log_likelihood, beta_sd=1):
        log_prior = stats.norm.logpdf(alpha) + stats.norm.logpdf(beta, 0, beta_sd) + 2 * np.log(1.4 / 35)
        return special.logsumexp(log_likelihood + log_prior)

    poisson = stats.poisson.logpmf(data["visits"], means).sum(axis=-1)
    spread = stats.nbinom.logpmf(
        data["visits"], phi[..., None], phi[..., None] / (phi[..., None] + means)
    ).sum(axis=-1)
    spread += stats.gamma.logpdf(phi, 2, scale=5) + log_phi + np.log(6 / 35)
    files = [examples / name for name in ("visits_poisson.stan", "visits.stan", "visits.json")]
    files.insert(2, MASSES.with_name("fixed_rate.stan"))
    status, out, _ = cli("evidence", *files, "--seed", 1, "--json")
    first, second, null = json.loads(out)["models"]
    assert status == 0 and (first["log_prior_mass"], second["log_prior_mass"]) == (0, 0)
    assert first["log_bayes_factor"] == pytest.approx(
        exact(poisson) - exact(spread), abs=4 * first["log_bayes_factor_error"]
    )
    assert second["probability"] == pytest.approx(special.expit(-first["log_bayes_factor"]))
    fixed = stats.poisson.logpmf(data["visits"], 1.5 * data["days"]).sum()
    assert null["log_marginal"] == pytest.approx(fixed, abs=4 * null["standard_error"])
    (slope,) = (it for it in first["priors"] if it["parameter"] == "beta")
    # The log weights' sd is under 0.1, and there are over 1,000 effective draws.
    moves = [exact(poisson, sd) - exact(poisson) for sd in (0.5, 2)]
    assert [slope["narrower"], slope["wider"]] == pytest.approx(moves, abs=4 * 0.1 / 1000**0.5)


def test_a_users_bayes_factor_shows_a_prior_that_the_data_swamp(users_die):
    result = pyanalysis.compare(
        "dirichlet",
        "foletta",
        stan=users_die,
        rename="p=theta",
        stan_data={"trouble": 0, "alpha": [1.2] * 6},
        resolution=0.3,
        seed=1,
    )
    (case,) = result.cases
    assert (case.posterior.verdict, case.evidence.verdict) == ("pass", "fail")
    right = pyanalysis.exact("dirichlet", "foletta", prior=1.2).posterior.log_bf10
    assert case.evidence.estimate == pytest.approx(right, abs=4 * case.evidence.standard_error)
