"""Whole runs on real PyMC and NumPyro. Each model is a compile, so there are few."""

import runpy
import sys

import numpy as np
import pytest

import pyanalysis
from pyanalysis import InputError, RunError
from pyanalysis.backends.choice import model_backend
from pyanalysis.backends.settings import Settings
from pyanalysis.draws.readers import read_draws

QUICK = {"simulations": 60, "seed": 1, "jobs": 1}
SCHOOLS = {"mu", "tau", "z[8]", "theta[8]", "log likelihood"}


def test_pymc_eight_schools_passes_in_another_process(root):
    model = runpy.run_path(str(root / "examples/eight_schools_pymc.py"))["model"]
    result = pyanalysis.sbc(model, **QUICK | {"jobs": 2})
    assert result.verdict == "pass" and set(result.ranks) > SCHOOLS and "nutpie" in result.versions


def test_pymc_steps_sample_a_discrete_parameter_and_see_each_data_set():
    import pymc as pm

    with pm.Model() as model:
        pm.Poisson("y", 1 + 2 * pm.DiscreteUniform("k", 0, 3), observed=[1, 2, 3])
    result = pyanalysis.sbc(model, warmup=50, **QUICK)
    assert result.verdict == "pass" and list(result.ranks) == ["k", "log likelihood"]


def test_pymc_simulates_with_a_count_that_it_holds_as_a_float():
    import pymc as pm

    with pm.Model() as model:
        pm.Multinomial("y", pm.Data("n", 12), pm.Dirichlet("p", [2.0, 2, 2]), observed=[4, 1, 7])
    simulate = model_backend(model, Settings()).simulator()
    first, again, other = (simulate(np.random.default_rng(seed)) for seed in (0, 0, 1))
    assert first[1]["y"].sum() == 12
    assert first[0]["p"].tolist() == again[0]["p"].tolist() != other[0]["p"].tolist()


def test_a_pymc_model_that_cannot_simulate_says_why():
    import pymc as pm

    with pm.Model() as model:
        pm.Normal("y", mu := pm.Flat("mu"), observed=[0.0])
    with pytest.raises(InputError, match="Cannot sample from flat"):
        pyanalysis.sbc(model, **QUICK)
    with pytest.raises(InputError, match="is for Stan"):
        pyanalysis.sbc(model, algorithm="advi")
    with model:
        pm.Potential("pull", -(mu**2))
    with pytest.raises(InputError, match="has a Potential"):
        pyanalysis.sbc(model, **QUICK)


def test_numpyro_eight_schools_passes_with_no_outcome_given(root):
    example = runpy.run_path(str(root / "examples/eight_schools_numpyro.py"))
    result = pyanalysis.sbc(
        numpyro=example["eight_schools"], data={"sigma": example["DATA"]["sigma"]}, **QUICK
    )
    assert result.verdict == "pass" and set(result.ranks) > SCHOOLS


def test_numpyro_fails_against_a_simulator_that_differs():
    import numpyro
    import numpyro.distributions as dist

    def model(y):
        numpyro.sample("y", dist.Normal(numpyro.sample("mu", dist.Normal()), 1), obs=y)

    def noisier(rng):
        return {"mu": (mu := rng.normal())}, {"y": rng.normal(mu, 3, 5)}

    result = pyanalysis.sbc(numpyro=model, data={"y": np.zeros(5)}, simulator=noisier, **QUICK)
    assert result.verdict == "fail" and result.to_frame()["fault"]["mu"] == "too narrow"


def test_a_numpyro_run_is_read_with_its_chains_and_divergences():
    import jax
    import numpyro

    kernel = numpyro.infer.NUTS(potential_fn=lambda z: z["x"] ** 2, step_size=99, adapt_step_size=False)
    mcmc = numpyro.infer.MCMC(
        kernel, num_warmup=0, num_samples=10, num_chains=2, chain_method="vectorized", progress_bar=False
    )
    with pytest.raises(InputError, match="holds no draws"):
        read_draws(mcmc)
    mcmc.run(jax.random.key(0), init_params={"x": np.array([1.0, 2.0])})
    draws = read_draws(mcmc)  # so long a step always diverges, and the chains stay where they began
    assert draws.column("x").tolist() == [[1] * 10, [2] * 10] and draws.divergences == 20


def test_a_numpyro_model_that_cannot_simulate_says_why():
    import numpyro
    import numpyro.distributions as dist

    def model(prior, y, pull=False):
        numpyro.sample("y", dist.Normal(mu := numpyro.sample("mu", prior)), obs=y)
        if pull:
            numpyro.factor("pull", -(mu**2))

    for data, words in [
        ({"prior": dist.Normal(), "y": 0.0, "pull": True}, "pull is a factor"),
        ({"prior": dist.ImproperUniform(dist.constraints.real, (), ()), "y": 0.0}, "mu is improper"),
        ({"prior": dist.Bernoulli(0.5), "y": 0.0}, "mu, which is discrete"),
        ({"y": 0.0}, "missing a required argument: 'prior'"),
    ]:
        with pytest.raises(InputError, match=words):
            pyanalysis.sbc(numpyro=model, data=data, **QUICK)


def test_a_missing_numpyro_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "numpyro", None)
    with pytest.raises(RunError, match=r"pip install 'pyanalysis\[numpyro\]'"):
        pyanalysis.sbc(numpyro=lambda: None)
