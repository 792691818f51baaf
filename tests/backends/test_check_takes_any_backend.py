"""`check` and `compare` on PyMC, NumPyro and Stan's approximations, against closed forms."""

import runpy

import numpy as np
import pytest
from scipy import stats

import pyanalysis

X = np.array([2.0, 0.0, 1.0])
POSTERIOR = {"mu": stats.norm(0.75, 0.5)}
QUICK = {"resolution": 0.2, "seed": 1}


def test_a_pymc_model_is_checked_on_its_own_data():
    import pymc as pm

    with pm.Model() as model:
        pm.Normal("x", pm.Normal("mu"), observed=X)
    result = pyanalysis.check(model, POSTERIOR, jobs=1, **QUICK)
    assert result.verdict == "pass" and "pymc" in result.versions


def test_a_numpyro_function_is_checked_in_other_processes():
    import numpyro
    import numpyro.distributions as dist

    def model(x):
        numpyro.sample("x", dist.Normal(numpyro.sample("mu", dist.Normal())), obs=x)

    assert pyanalysis.check(model, POSTERIOR, data={"x": X}, jobs=2, **QUICK).verdict == "pass"
    wrong = pyanalysis.check(numpyro=model, data={"x": X + 1}, reference=POSTERIOR, jobs=1, **QUICK)
    assert wrong.verdict == "fail"


@pytest.mark.parametrize(
    ("algorithm", "tolerance", "verdict"),
    [("laplace", None, "pass"), ("pathfinder", 0.3, "pass"), ("advi", 0.3, "fail")],
)
def test_approximations_to_a_normal_posterior(root, algorithm, tolerance, verdict):
    data = runpy.run_path(str(root / "examples/regression.py"))["simulate"](np.random.default_rng(0))[1]
    covariance = np.linalg.inv(np.eye(2) + data["X"].T @ data["X"])
    exact = {"beta": stats.norm(covariance @ data["X"].T @ data["y"], np.diag(covariance) ** 0.5)}
    options = {"data": data, "algorithm": algorithm, "tolerance": tolerance, "seed": 1}
    result = pyanalysis.check(root / "examples/regression.stan", exact, **options)
    assert result.verdict == verdict and f"by {algorithm}" in repr(result)


def test_laplace_is_off_for_a_skewed_posterior_and_close_for_a_large_sample(cli):
    words = ["--algorithm", "laplace", "--seed", 1]
    assert cli("compare", "beta-binomial", "0/10", *words)[0] == 1
    assert cli("compare", "beta-binomial", "440/3000", "--tolerance", 0.15, *words)[0] == 0
    assert "is for Stan" in cli("compare", "beta-binomial", "0/10", "--draws", "fit.nc", *words)[2]


def test_every_batch_of_a_check_has_the_same_transformed_data(root):
    """The program keeps one of two observations at random, so it must match just one of the references."""
    switches = runpy.run_path(str(root / "tests/calibration/switches.py"))["CORRECT"]
    data = switches | {"N": 2, "y": [-1.0, 1.0], "hold_out": 1}

    def posterior_given(y):
        def draw(rng, size):
            sigma = rng.lognormal(0, 0.7, 20 * size)
            density = stats.norm.pdf(y, 0, np.hypot(1, sigma)) / stats.norm.pdf(1)
            sigma = sigma[rng.random(sigma.size) < density][:size]
            return {"mu": rng.normal(y / (1 + sigma**2), sigma / np.hypot(1, sigma))}

        return draw

    program = root / "tests/calibration/switches.stan"
    verdicts = [
        pyanalysis.check(program, posterior_given(y), data=data, adapt_delta=0.99, **QUICK).verdict
        for y in data["y"]
    ]
    assert sorted(verdicts) == ["fail", "pass"]
    with pytest.raises(pyanalysis.InputError, match="needs a new seed"):
        pyanalysis.check(program, POSTERIOR, data=data, algorithm="laplace")
