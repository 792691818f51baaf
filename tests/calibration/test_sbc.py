"""Whole runs, on real CmdStan."""

import json
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import pyanalysis
from pyanalysis import InputError
from pyanalysis.models.beta_binomial import BetaBinomial

HERE = Path(__file__).parent


def faults(result):
    return {quantity.name: quantity.fault for quantity in result.check.quantities if quantity.fault}


def test_a_correct_program_passes_on_scalars_matrices_ties_and_constants(reference):
    assert reference.verdict == "pass"
    assert {"mu", "offsets[2,3]", "is_positive", "third", "log likelihood"} < set(reference.ranks)
    assert list(reference.to_frame().index) == [name for name in reference.ranks if name != "third"]
    assert "Left out as constant: third." in repr(reference)
    assert "rules out posteriors shifted by" in repr(reference)


def test_a_built_in_passes_from_the_command_line(cli):
    status, output, _ = cli("sbc", "dirichlet", "--simulations", 60, "--sides", 3, "--seed", 1, "--json")
    result = json.loads(output)
    assert (status, result["verdict"], result["bayes_factors"]["verdict"]) == (0, "pass", "pass")
    assert list(result["ranks"]) == ["theta[1]", "theta[2]", "theta[3]", "log likelihood"]


def test_the_softmax_program_agrees_with_its_simulator():
    assert pyanalysis.sbc("softmax", simulations=60, sides=3, seed=1).verdict == "pass"


def test_a_bayes_factor_off_by_two_fails_the_run():
    @dataclass(frozen=True)
    class Doubling(BetaBinomial):
        def posterior(self, data):
            return SimpleNamespace(log_bf10=super().posterior(data).log_bf10 + np.log(2))

    with pytest.raises(AssertionError, match="FAIL: for beta-binomial, the Bayes factors are too large"):
        pyanalysis.assert_calibrated(Doubling(), simulations=10, seed=1)


def test_a_wrong_prior_fails(calibrate):
    result = calibrate(simulator=f"{HERE}/switches.py:wrong_prior", simulations=80)
    assert (result.verdict, faults(result)["mu"]) == ("fail", "too narrow")
    assert result.to_dict()["at_fault"] == "model"


def test_a_dropped_jacobian_fails(calibrate):
    result = calibrate(simulator=f"{HERE}/switches.py:dropped_jacobian", simulations=250, log_lik=False)
    assert (result.verdict, faults(result)["log_sigma"]) == ("fail", "too low")
    assert not result.has_log_likelihood


def test_only_quantities_of_the_data_catch_a_model_that_ignores_them(calibrate):
    result = calibrate(simulator=f"{HERE}/switches.py:ignores_data", simulations=100, quantity="residual")
    assert result.verdict == "fail"
    assert faults(result)["log likelihood"] == "too low"
    assert "residual" in result.ranks
    assert set(faults(result)) <= {"log likelihood", "residual"}


def test_a_program_that_ignores_its_data_fails_with_no_log_lik_too(calibrate):
    result = calibrate(simulator=f"{HERE}/switches.py:ignores_data", simulations=100, log_lik=False)
    assert (result.verdict, faults(result)) == ("fail", {"learned likelihood": "too low"})


@pytest.mark.parametrize(
    ("algorithm", "verdict", "words"),
    [
        ("laplace", "pass", "by laplace is within the tolerance. As measured, the largest error"),
        ("pathfinder", "pass", "by pathfinder is within the tolerance. As measured, the largest error"),
        ("advi", "fail", "too small, beyond the tolerance"),
    ],
)
def test_approximations_to_a_correlated_regression(cli, root, algorithm, verdict, words):
    """At 150 fits, an exact method's errors and their bounds add up to the tolerance only 4.5 se out."""
    files = [
        "--stan",
        root / "examples/regression.stan",
        "--simulator",
        root / "examples/regression.py:simulate",
    ]
    _, output, errors = cli(
        "sbc", *files, "--algorithm", algorithm, "--tolerance", 0.5, "--simulations", 150, "--seed", 1
    )
    assert output.startswith(verdict.upper()) and words in " ".join(output.split()), output + errors
    assert ("The sampler is the likely cause" in output) == (verdict == "fail")


def test_a_slow_chain_is_thinned_and_one_that_stays_slow_is_counted(calibrate):
    slow = calibrate(simulations=4, samples=198, adapt_delta=0.3)
    assert slow.outcomes.thin.max() > 1
    stuck = calibrate(simulations=2, samples=198, warmup=1, adapt_delta=0.1)
    assert stuck.outcomes.numbers("unmixed") == [1, 2]
    assert stuck.outcomes.divergent == [1, 2]
    assert "mixed poorly" in stuck.doubts[0]


@pytest.mark.parametrize(
    ("change", "fate", "words"),
    [
        ({"crash": 1}, "crashed", "told to crash"),
        ({"prior_sd": -1}, "refused", "prior_sd"),
        ({"undefined": 1}, "undefined", "log likelihood is NaN"),
    ],
)
def test_lost_fits_are_shown_and_their_data_saved(
    calibrate, with_data, reference, tmp_path, change, fate, words
):
    result = calibrate(
        simulator=with_data(lambda data: data["y"][0] > 0, **change), simulations=12, save_data=tmp_path
    )
    lost = [n for n in range(1, 13) if reference.simulation(n)[1]["y"][0] > 0]
    assert result.outcomes.numbers(fate) == lost
    assert f"{len(lost)} were lost" in result.doubts[0]
    assert words in " ".join(repr(result).split())
    expected = [None if n in lost else reference.ranks["mu"][n - 1] for n in range(1, 13)]
    assert result.to_dict()["ranks"]["mu"] == expected
    saved = json.loads((tmp_path / f"seed-1-simulation-{lost[0]}.data.json").read_text())
    assert saved == reference.simulation(lost[0])[1] | change


def test_a_hung_fit_is_stopped(calibrate, with_data, reference):
    second = reference.simulation(2)[1]["y"][0]
    result = calibrate(
        simulator=with_data(lambda data: data["y"][0] == second, hang=1), simulations=3, timeout=2
    )
    assert (result.verdict, result.outcomes.numbers("hung")) == ("inconclusive", [2])


def test_a_run_gives_up_when_its_first_fits_are_all_lost(calibrate, with_data):
    result = calibrate(simulator=with_data(crash=1), simulations=1000)
    assert (result.verdict, result.simulations) == ("inconclusive", 20)
    assert "stopped there" in repr(result)
    assert result.to_dict()["fits"]["crashed"] == 20


def without(mapping, name):
    return {key: value for key, value in mapping.items() if key != name}


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda p, d: 1 / 0, "raised ZeroDivisionError"),
        (lambda p, d: p, "two dicts"),
        (lambda p, d: (p | {"nu": 1}, d), "true value for nu, which"),
        (lambda p, d: (without(p, "mu"), d), "no true value for mu"),
        (lambda p, d: (p | {"mu": np.nan}, d), "mu must be a finite number"),
        (lambda p, d: (p | {"mu": [[1], [2, 3]]}, d), "mu must be a finite number"),
        (lambda p, d: (p | {"offsets": p["offsets"].T}, d), r"shape \(3, 2\), but .* \(2, 3\)"),
        (lambda p, d: (without(p, "third") if p["mu"] > 0 else p, d), "third is in only one"),
        (lambda p, d: (p, without(d, "y")), "does not give: y"),
        (lambda p, d: (p, d | {"y": object()}), "y must be a number"),
        (lambda p, d: (p, d | {"N": 3}), "simulator and the program disagree"),
        (lambda p, d: (p | {"mu": np.random.default_rng().normal()}, d), "two different results"),
    ],
)
def test_a_bad_simulator_is_bad_input(calibrate, correct, spoil, words):
    with pytest.raises(InputError, match=words):
        calibrate(simulator=lambda rng: spoil(*correct(rng)), simulations=30)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "Name either a MODEL"),
        ("dirichlet --stan {stan}", "Name either a MODEL"),
        ("dirichlet --simulations 0", "--simulations must"),
        ("dirichlet --adapt-delta 0.01", "at least 0.1"),
        ("dirichlet --scheduler bogus://x", "takes an address"),
        ("dirichlet --algorithm gibbs", "--algorithm is one of"),
        ("dirichlet --algorithm advi --warmup 9", "are for NUTS"),
        ("dirichlet --tolerance 0", "--tolerance must"),
        ("--fitter {py}:correct", "Name either a MODEL"),
        ("--fitter {py}:correct --simulator {py}:correct", "(data, rng, size)"),
        ("--fitter {py}:correct --simulator {py}:correct --algorithm advi", "is for Stan"),
        ("dirichlet --scale 2", "--scale does not apply"),
        ("dirichlet --jobs 2 --scheduler tcp://127.0.0.1:1", "does not go with --scheduler"),
        ("--stan {stan} --simulator {py}", "FILE.py:NAME"),
        ("--stan {stan} --simulator missing.py:f", "no simulator at"),
        ("--stan {stan} --simulator {py}:nothing", "no function named nothing"),
        ("--stan {stan} --simulator {stan}:f", "raised SyntaxError"),
        ("--stan {stan} --simulator {py}:correct --prior 2", "--prior is for the built-in"),
        ("--stan {stan} --simulator {py}:correct --quantity nothing", "has no nothing"),
    ],
)
def test_bad_options_end_with_status_2(cli, words, message):
    files = {"stan": HERE / "switches.stan", "py": HERE / "switches.py"}
    status, output, errors = cli("sbc", *(word.format(**files) for word in words.split()))
    assert (status, output) == (2, "")
    assert message in errors
