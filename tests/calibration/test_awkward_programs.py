"""Correct programs and data that use Stan's rarer features."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import pyanalysis
from pyanalysis.models import model_named

PROGRAM = Path(__file__).parent / "switches.stan"


def test_an_rng_in_transformed_data_is_the_same_for_the_fit_and_the_truth(calibrate, with_data):
    """With another observation held out at the true values, their log likelihood would rank too low."""
    assert calibrate(simulator=with_data(hold_out=1), simulations=200).verdict == "pass"


def test_an_rng_in_transformed_data_is_the_same_for_every_chain_and_density(correct):
    data = correct(np.random.default_rng(0))[1] | {"hold_out": 1, "y": [-1.0, 3.0]}
    result = pyanalysis.bridge_sampling(PROGRAM, data, seed=1)
    sigma = stats.lognorm(0.7)
    either = [np.log(sigma.expect(lambda s, y=y: stats.norm.pdf(y, 0, np.hypot(1, s)))) for y in data["y"]]
    assert min(abs(result.log_marginal - exact) for exact in either) < 5 * result.standard_error
    assert "another model with each seed" in result.doubts[-1] and "disagree" not in repr(result)


def test_a_profile_block_leaves_the_working_folder_alone(calibrate, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("profile.csv").write_text("mine")
    calibrate(simulations=1)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"profile.csv": "mine"}


@pytest.mark.parametrize("spelling", ["-Inf", '"-Inf"', "-Infinity"])
def test_infinite_data_reach_stan_however_cmdstan_lets_them_be_spelled(correct, tmp_path, spelling):
    data = correct(np.random.default_rng(0))[1] | {"y": [0, 0], "prior_sd": "?"}
    (tmp_path / "data.json").write_text(json.dumps(data).replace('"?"', spelling))
    with pytest.raises(pyanalysis.InputError, match="prior_sd is -inf"):
        pyanalysis.bridge_sampling(PROGRAM, tmp_path / "data.json")


def test_a_tiny_dirichlet_prior_gives_every_face_its_beta_tail():
    model, rng, size = model_named("dirichlet", prior=0.02), np.random.default_rng(0), 2000
    simulated = np.array([model.simulate(rng, size=1)[0]["theta"] for _ in range(size)])
    exact = model.before_data(model.simulate(rng, size=1)[1]).draw(rng, size)["theta"]
    share = stats.beta(0.02, 0.1).cdf(1e-30)
    for theta in (simulated, exact):
        assert (theta < 1e-30).mean(axis=0) == pytest.approx(share, abs=5 * (share / size) ** 0.5)
