"""Whole runs of Python functions, which need no CmdStan."""

import os
import threading
import time
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy import signal

import pyanalysis
from pyanalysis import InputError
from pyanalysis.backends.protocol import Backend, Profile
from pyanalysis.draws import Draws


def simulate(rng):
    mu = rng.normal(0, 2)
    return {"mu": mu}, {"x": rng.normal(mu, 1, 10)}


def exact(data, rng, size, width=1.0):
    precision = 1 / 4 + len(data["x"])
    return {"mu": rng.normal(data["x"].sum() / precision, width * precision**-0.5, size)}


def prior(data, rng, size):
    return {"mu": rng.normal(0, 2, size)}


sbc = partial(pyanalysis.sbc, simulator=simulate, fitter=exact, simulations=100, samples=200, seed=1, jobs=1)


def faults(result):
    return {quantity.name: quantity.fault for quantity in result.check.quantities if quantity.fault}


@pytest.fixture(scope="module")
def expected():
    return sbc()


def test_an_exact_fitter_passes_alike_in_other_processes_and_leaves_none(expected):
    before = set(psutil.Process().children())
    assert expected.verdict == "pass"
    np.testing.assert_array_equal(sbc(jobs=2).outcomes.ranks, expected.outcomes.ranks)
    assert set(psutil.Process().children()) <= before


def test_the_command_needs_no_cmdstan_and_keeps_prints_out_of_its_json(command, root, tmp_path):
    (tmp_path / "helper.py").write_text((root / "examples/normal_fitter.py").read_text())
    (tmp_path / "mine.py").write_text(
        "import helper\nsimulate = helper.simulate\n"
        "def fit(data, rng, size):\n    print('fitting')\n    return helper.fit(data, rng, size)\n"
    )
    files = ["--simulator", f"{tmp_path}/mine.py:simulate", "--fitter", f"{tmp_path}/mine.py:fit"]
    run = command(
        "sbc", *files, "--simulations", 99, "--seed", 1, "--json", PYANALYSIS_CACHE=tmp_path / "cache"
    )
    output, errors = run.communicate()
    assert run.returncode == 0 and output.startswith('{\n  "verdict": "pass"') and "fitting" in errors
    assert not (tmp_path / "cache").exists()


def test_an_sd_15_percent_too_small_fails():
    assert faults(sbc(fitter=partial(exact, width=0.85), simulations=1500))["mu"] == "too narrow"


@pytest.mark.parametrize("derived", [None, {"square": lambda draws: draws["mu"] ** 2}])
def test_returning_the_prior_fails(derived):
    assert faults(sbc(fitter=prior, derived=derived)) == {"learned likelihood": "too low"}


def random_design(rng, mu):
    x = rng.normal(size=200)
    return {"table": pd.DataFrame({"x": x, "y": rng.normal(mu * x), "label": "a"})}


@pytest.mark.parametrize(
    "data_given",
    [
        random_design,
        lambda rng, mu: {"x": rng.normal(0, abs(mu), 20)},
        lambda rng, mu: {"x": mu + rng.standard_cauchy(rng.integers(5, 50))},
        lambda rng, mu: {"x": signal.lfilter([1], [1, -np.tanh(mu / 2)], rng.normal(size=100))},
    ],
    ids=["a slope", "a size", "heavy tails of any length", "an autocorrelation"],
)
def test_returning_the_prior_fails_however_the_data_depend_on_it(data_given):
    def simulator(rng):
        return {"mu": (mu := rng.normal(0, 2))}, data_given(rng, mu)

    assert faults(sbc(simulator=simulator, fitter=prior)) == {"learned likelihood": "too low"}


def test_no_pass_where_nothing_could_show_the_data_ignored():
    def hidden(rng):
        return {"mu": (mu := rng.normal(0, 2))}, {"x": np.sin(1000 * mu)}

    result = sbc(simulator=hidden, fitter=prior)
    assert result.verdict == "inconclusive" and "nothing ranked depends on the data" in result.doubts[0]
    blind = sbc(fitter=prior, derived={"log likelihood": lambda draws: 0 * draws["mu"]})
    assert blind.verdict == "inconclusive" and "nothing ranked depends on the data" in blind.doubts[0]
    agrees = {"agrees": lambda draws, data: np.sin(1000 * draws["mu"]) * data["x"]}
    told = sbc(simulator=hidden, fitter=prior, derived=agrees)
    assert faults(told) == {"agrees": "too low"}
    assert sbc(simulator=lambda rng: (simulate(rng)[0], {"N": 0}), fitter=prior).verdict == "pass"


def test_leaving_half_the_data_out_is_a_doubt_unless_a_log_likelihood_says_so():
    def half(data, rng, size):
        return exact({"x": data["x"][:5]}, rng, size)

    def log_likelihood(draws, data):
        return -((draws["mu"][:, None] - data["x"][:5]) ** 2).sum(axis=1) / 2

    result = sbc(fitter=half, simulations=800)
    assert result.verdict == "inconclusive" and "some of them go unused" in result.doubts[0]
    assert sbc(fitter=half, simulations=400, derived={"log likelihood": log_likelihood}).verdict == "pass"


def test_constants_are_left_out_but_a_fixed_truth_is_not():
    def simulator(rng):
        parameters, data = simulate(rng)
        return parameters | {"corner": [1 / 3, 0], "fixed": 0}, data

    def fitter(data, rng, size):
        draws = exact(data, rng, size) | {
            "corner": np.tile([1 / 3, 0], (size, 1)),
            "fixed": rng.normal(size=size),
        }
        return {name: values.astype(np.float32) for name, values in draws.items()}

    result = sbc(simulator=simulator, fitter=fitter)
    assert result.constants == ["corner[1]", "corner[2]"] and faults(result) == {"fixed": "too wide"}


def test_chains_tables_and_sticky_draws_are_read_and_thinned():
    def sticky(data, rng, size):
        return {"mu": np.repeat(exact(data, rng, size // 4 + 1)["mu"], 4)[:size]}

    assert sbc(fitter=lambda data, rng, size: {"mu": exact(data, rng, (4, 300))["mu"]}).verdict == "pass"
    assert sbc(fitter=lambda *given: pd.DataFrame(exact(*given))).verdict == "pass"
    result = sbc(fitter=sticky)
    assert result.verdict == "pass" and np.median(result.outcomes.thin) >= 4


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_exception_is_a_lost_fit_that_shows_the_users_line(expected, jobs):
    def fitter(data, rng, size):
        return exact(data, rng, size // int(data["x"][0] < 2))

    result = sbc(fitter=fitter, jobs=jobs)
    lost = [n for n in range(1, 101) if expected.simulation(n)[1]["x"][0] >= 2]
    assert (result.verdict, result.outcomes.numbers("crashed")) == ("inconclusive", lost)
    line = fitter.__code__.co_firstlineno + 1
    assert (
        f"ZeroDivisionError at line {line} of test_fitters.py (`return exact("
        in result.outcomes.reasons[lost[0]]
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_hang_or_a_crash_costs_one_fit_and_a_longer_timeout_tries_again(expected, tmp_path, jobs):
    slow, fatal = (expected.simulation(n)[1]["x"][0] for n in (2, 4))
    tester = os.getpid()

    def fitter(data, rng, size):
        time.sleep(1 if data["x"][0] == slow else 0)
        if data["x"][0] == fatal and os.getpid() != tester:
            os._exit(9)
        return exact(data, rng, size)

    run = partial(sbc, fitter=fitter, simulations=5, out=tmp_path, jobs=jobs)
    outcomes = run(timeout=0.5).outcomes
    assert (outcomes.numbers("hung"), outcomes.numbers("crashed")) == ([2], [4] * (jobs > 1))
    assert run(timeout=60, jobs=1).ranks["mu"][1] == expected.ranks["mu"][1]


def test_a_fitter_that_cannot_be_pickled_runs_here(expected, capsys):
    lock = threading.Lock()

    def fitter(*given):
        with lock:
            return exact(*given)

    np.testing.assert_array_equal(sbc(fitter=fitter, jobs=2).outcomes.ranks, expected.outcomes.ranks)
    assert "one at a time" in capsys.readouterr().err


def test_a_fitter_that_always_raises_leads_with_its_error():
    headline = sbc(fitter=lambda data, rng, size: 1 / 0).describe().headline
    assert "every fit was lost. The fitter raised ZeroDivisionError" in headline


def test_resuming_tries_the_lost_fits_of_a_mended_fitter_again(expected, tmp_path):
    def fitter(highest, data, rng, size):
        return exact(data, rng, size // int(data["x"][0] < highest))

    assert sbc(fitter=partial(fitter, 2), out=tmp_path).outcomes.numbers("crashed")
    for _ in range(2):
        mended = sbc(fitter=partial(fitter, np.inf), out=tmp_path)
        assert mended.verdict == "pass" and not mended.outcomes.reasons
        np.testing.assert_array_equal(mended.outcomes.ranks, expected.outcomes.ranks)


def test_a_run_resumes_unless_the_fitter_has_changed(expected, tmp_path):
    sbc(fitter=partial(exact), simulations=30, out=tmp_path)
    with pytest.raises(InputError, match="different method"):
        sbc(fitter=partial(exact, width=0.85), out=tmp_path)
    np.testing.assert_array_equal(
        sbc(fitter=partial(exact), out=tmp_path).outcomes.ranks, expected.outcomes.ranks
    )
    assert len((tmp_path / "journal.jsonl").read_text().splitlines()) == 100


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"fitter": lambda data, rng, size: "no such file"}, "must return draws by name"),
        ({"fitter": lambda data, rng, size: {"nu": np.ones(size)}}, "no real draws of it. It gives: nu"),
        ({"fitter": lambda data, rng, size: exact(data, rng, 50)}, "asked for 200 draws, and gave 50"),
        ({"derived": {"gap": lambda draws: draws["nu"]}}, "gap raised KeyError at line"),
        ({"derived": {"gap": lambda draws: [1, 2]}}, "one number a draw"),
        ({"derived": {"mu": lambda draws: draws["mu"]}}, "ranked already"),
        ({"quantity": "gap"}, "use `derived=`"),
        ({"data": {}}, "goes with `numpyro`"),
        ({"fitter": lambda rng, data, size: None}, r"\(data, rng, size\)"),
        ({"fitter": lambda data, rng, size: None}, "and not None"),
        ({"simulator": exact}, r"A simulator takes a NumPy generator: \(rng\)"),
        ({"n_sims": 10}, "no option named n_sims"),
    ],
)
def test_slips_are_bad_input(options, words):
    with pytest.raises(InputError, match=words):
        sbc(**options)


def test_a_built_in_model_can_simulate_for_a_fitter():
    def dirichlet(data, rng, size):
        return rng.dirichlet(data["alpha"] + data["counts"], size)

    assert sbc("dirichlet", simulator=None, fitter=dirichlet).verdict == "pass"


def test_a_new_back_end_is_one_class(expected):
    @dataclass(frozen=True)
    class Conjugate(Backend):
        name = "conjugate"
        independent = True

        def profile(self):
            return Profile({"method": "conjugate"})

        def fit(self, data, seed, size, thin=1):
            return Draws.from_chain(exact(data, np.random.default_rng(seed), size))

        def simulator(self):
            return simulate

    result = sbc(Conjugate(), simulator=None, fitter=None)
    assert (
        result.verdict == "pass"
        and (result.ranks["mu"] == expected.ranks["mu"])[expected.outcomes.thin == 1].all()
    )
