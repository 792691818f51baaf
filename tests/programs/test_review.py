"""`review` on real CmdStan."""

import json
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import pyanalysis
from pyanalysis.core.errors import InputError, RunError
from pyanalysis.core.seeds import stream
from pyanalysis.planted_faults.catalogue import BUGS
from pyanalysis.planted_faults.simulators import series
from pyanalysis.validation.unused import _alternatives

AWKWARD = Path(__file__).with_name("awkward.stan")
QUICK = {"warmup": 100, "samples": 100, "simulations": 60, "seed": 1}


def awkward_data(**changes):
    rng, size = np.random.default_rng(0), 8
    data = {
        "N": size,
        "last": size,
        "y": rng.uniform(0.1, 2, size),
        "x": rng.normal(size=size),
        "error": np.ones(size),
    }
    return (
        data
        | {"is_seen": [1] * size}
        | dict.fromkeys(("counts_all", "too_tight", "one_short", "from_the_data"), 0)
        | changes
    )


@pytest.mark.parametrize(
    ("switch", "words"),
    [
        ("wide_slope_prior", r"the prior \(line 30\) is not the simulator's: it is too wide in beta"),
        ("probit_for_logit", r"the likelihood \(lines 17 and 18\) is not the simulator's: .*(beta|cuts)"),
        ("log_lik_untruncated", r"log_lik \(line 23\) is not the model's likelihood .* higher rate"),
        ("replicates_from_one_component", r"y_rep \(line 23\) is not drawn from the likelihood"),
    ],
)
def test_a_bug_is_named_with_its_side_and_line(switch, words):
    (bug,) = (it for it in BUGS if it.switch == switch)
    assert re.search(words, bug.reviewed(stream(0)).findings[0])


def test_a_correct_program_passes_though_its_replicates_break_the_datas_bounds(tmp_path):
    result = pyanalysis.assert_reviewed(AWKWARD, awkward_data(), simulations=60, seed=1)
    verdicts = {name: check["verdict"] for name, check in result.to_dict()["checks"].items()}
    assert verdicts == dict.fromkeys(("sampler", "data", "log_lik", "replicates", "prior"), "pass") | {
        "simulator": "skipped"
    }
    assert "the prior's mass is 1" in result.checks["prior"].summary
    assert "y among draws of y_rep" in result.save_report(tmp_path / "review.html").read_text()


@pytest.mark.parametrize(
    ("changes", "options", "check", "verdict", "words"),
    [
        (
            {"last": 7},
            {},
            "data",
            "fail",
            "y[8] never moves the density (line 14), though y_rep counts it: if that is on purpose, say "
            "--held-out 'y[8]'",
        ),
        ({"last": 7, "one_short": 1}, {}, "data", "inconclusive", "y[8] never moves"),
        ({"last": 6, "counts_all": 1}, {"held_out": "y[8]"}, "data", "fail", "y[7] never moves"),
        ({"last": 6, "counts_all": 1}, {"held_out": "y[7:8]"}, "log_lik", "pass", "leaving aside"),
        ({"is_seen": [1, 0] * 4}, {}, "data", "inconclusive", "y[2], y[4], y[6] and y[8] never move"),
        ({"is_seen": [1, 0] * 4}, {"outcome": ["y", "is_seen"]}, "data", "inconclusive", "y[2], y[4]"),
        ({"one_short": 1}, {}, "replicates", "fail", "is never set at y_rep[8]"),
        ({"too_tight": 1}, {"simulations": 400}, "replicates", "fail", "scatters too little"),
        ({"from_the_data": 1}, {}, "replicates", "skipped", "computed from y itself"),
    ],
)
def test_unusual_shapes_and_bugs(changes, options, check, verdict, words):
    result = pyanalysis.review(AWKWARD, awkward_data(**changes), **QUICK | {"simulations": 20} | options)
    found = result.checks[check]
    assert found.verdict == verdict and words in " ".join([*found.findings, found.summary])
    assert (result.verdict == "fail") == (verdict == "fail")


def test_the_centred_eight_schools_is_the_right_model_though_it_diverges(root):
    simulator = runpy.run_path(str(root / "examples" / "eight_schools.py"))["centred"]
    data = simulator(np.random.default_rng(0))[1]
    result = pyanalysis.review(
        root / "examples" / "eight_schools_centred.stan", data, simulator=simulator, simulations=100, seed=1
    )
    assert result.checks["simulator"].verdict == "pass"
    assert result.verdict == "inconclusive" and "diverged, mostly where tau is low" in result.doubts[0]


def test_true_values_outside_the_declared_bounds_fail_at_any_jobs(root):
    def simulate(rng):
        parameters, data = series(rng)
        switches = dict.fromkeys(
            ("intercept_for_mean", "replicates_too_wide", "replicates_without_memory"), 0
        )
        return parameters | {"rho": rng.normal(0, 2)}, data | switches

    one, two = (
        pyanalysis.review(root / "stan" / "bugs" / "series.stan", simulator=simulate, seed=1, jobs=jobs)
        for jobs in (1, 2)
    )
    assert "declarations forbid" in one.findings[0] and one.to_dict() == two.to_dict()


def test_a_run_that_tests_nothing_is_no_pass(cli):
    status, out, _ = cli("review", AWKWARD, "--json")
    assert status == 3 and {check["verdict"] for check in json.loads(out)["checks"].values()} == {"skipped"}


def test_stans_errors_point_at_the_users_line():
    with pytest.raises(RunError, match=r"'awkward.stan', line 14\)") as error:
        pyanalysis.review(AWKWARD, awkward_data(last=9), **QUICK)
    assert "pyanalysis_" not in str(error.value)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"outcome": "z"}, "z is not"),
        ({"replicate": "y=z"}, "as y=y_rep"),
        ({"held_out": "y[9]"}, "does not fit y"),
        ({"simulator": lambda rng: ({"a": rng.normal()}, awkward_data())}, "no true value for b"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(InputError, match=words):
        pyanalysis.review(AWKWARD, None if "simulator" in options else awkward_data(), **QUICK | options)


def test_sbc_needs_no_simulator_and_no_log_lik(root, monkeypatch):
    monkeypatch.setattr("pyanalysis.validation.calibration.blindness.PILOTS", 50)  # each is a run of Stan
    examples = root / "examples"
    result = pyanalysis.sbc(
        stan=examples / "visits_poisson.stan",
        stan_data=examples / "visits.json",
        simulations=50,
        warmup=100,
        seed=1,
    )
    assert result.verdict == "pass" and result.has_log_likelihood
    with pytest.raises(InputError, match="visits has no replicate"):
        pyanalysis.sbc(stan=examples / "visits_poisson_fast.stan", stan_data=examples / "visits.json")


def test_a_fit_that_never_ends_is_inconclusive(users_die):
    data = {"sides": 2, "N": 1, "y": [1], "alpha": [1, 1], "trouble": 3}
    result = pyanalysis.review(users_die, data, timeout=0.2, seed=1)
    assert result.verdict == "inconclusive" and "the fit did not finish" in result.doubts[0]


@pytest.mark.parametrize("missing", ["NA", None])
def test_a_missing_value_in_the_data_is_bad_input(missing):
    with pytest.raises(InputError, match="numbers alone, and x has"):
        pyanalysis.review(AWKWARD, awkward_data(x=[1.0] * 7 + [missing]))


def test_an_element_is_tried_at_more_than_the_code_for_missing():
    assert _alternatives(np.array([5, -1, 4, 5, 1]), 0) == [-1, 4]
