"""`same` on real CmdStan."""

import re
from pathlib import Path

import numpy as np
import pytest

import pyanalysis
from pyanalysis.core.errors import InputError

BEFORE, AFTER, RESCALED = (
    Path(__file__).with_name(f"{name}.stan") for name in ("before", "after", "rescaled")
)
SWITCHES = (
    "vectorised glm sufficient tilde dropped_row wider_prior no_jacobian cut_off other_signal spare shift"
)


def data(rows, **switches):
    rng = np.random.default_rng(0)
    x = rng.normal(size=rows)
    return (
        {"N": rows, "x": x, "y": 1 + 2 * x + rng.normal(size=rows)}
        | dict.fromkeys(SWITCHES.split(), 0)
        | switches
    )


@pytest.mark.parametrize("rewrite", ["vectorised", "glm", "sufficient", "tilde"])
def test_an_honest_rewrite_passes(rewrite):
    result = pyanalysis.assert_same(BEFORE, AFTER, data(100, **{rewrite: 1}), warmup=150, samples=250, seed=1)
    assert (result.by, result.quantities) == ("density", ["signal"])
    assert result.speed_up.keys() == {"gradient", "effective_draws"}


@pytest.mark.parametrize(
    ("new", "switch", "words"),
    [
        (AFTER, "dropped_row", "the likelihoods differ .* sigma"),
        (AFTER, "wider_prior", "the priors differ, and so do the gradients of beta$"),
        (AFTER, "no_jacobian", "the priors differ, and so do the gradients of sigma$"),
        (AFTER, "cut_off", "before.stan allows values of the parameters that after.stan forbids"),
        (AFTER, "other_signal", "the generated quantity signal"),
        (RESCALED, "no_jacobian", "the priors differ, or a Jacobian is missing"),
        (RESCALED, "dropped_row", "the likelihoods differ"),
    ],
)
def test_a_slip_that_the_data_swamp_fails_with_no_fit(new, switch, words):
    result = pyanalysis.same(BEFORE, new, data(1000, **{switch: 1}), seed=1)
    assert result.verdict == "fail" and re.search(words, result.findings[0]) and not result.speeds
    assert bool(result.to_dict()["point"]) == (switch != "other_signal")


def test_other_parameters_are_compared_by_their_posteriors(tmp_path):
    result = pyanalysis.assert_same(BEFORE, RESCALED, data(30), samples=1000, seed=1)
    assert result.by == "posterior" and result.resolution < 0.2 and not result.densities.finding
    moved = pyanalysis.same(BEFORE, RESCALED, data(30, spare=1, shift=0.1), samples=1000, seed=1)
    assert (moved.verdict, moved.by, moved.densities) == (
        "fail",
        "posterior",
        None,
    ) and "alpha" in moved.findings[0]
    assert "<svg" in moved.save_report(tmp_path / "same.html").read_text()


def test_non_centring_passes_though_the_centred_fit_is_too_poor_to_compare(root):
    old, new = (root / "examples" / f"eight_schools{form}.stan" for form in ("_centred", ""))
    schools = {"J": 8, "y": [28, 8, -3, 7, -1, 1, 18, 12], "sigma": [15, 10, 16, 11, 9, 11, 10, 18]}
    assert pyanalysis.assert_same(old, new, schools, seed=1).by == "density"
    assert "the reference is poor" in repr(pyanalysis.check(new, old, data=schools, seed=1))


def test_check_takes_a_program_as_its_reference():
    verdicts = [
        pyanalysis.check(RESCALED, BEFORE, data=data(30, shift=it), resolution=0.2, seed=1).verdict
        for it in (0, 0.1)
    ]
    assert verdicts == ["pass", "fail"]


def test_programs_with_no_name_in_common_are_refused(root):
    with pytest.raises(InputError, match="share no variable"):
        pyanalysis.same(BEFORE, root / "examples" / "eight_schools.stan", data(3, J=3, sigma=[1, 1, 1]))
