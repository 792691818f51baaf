"""Each study's headline numbers against values found independently, and the claims made of them."""

import json
import math
from functools import cache

import numpy as np
import pytest
from typer.testing import CliRunner

import pyanalysis
from pyanalysis.cli import app
from pyanalysis.core.results import Chart, Code, Table
from pyanalysis.studies import power, sharpshooter, speedrun
from pyanalysis.studies.story import Story
from pyanalysis.studies.study import NAMES


@cache
def study(name):
    return pyanalysis.study(name, seed=1)


def text(name):
    return " ".join(repr(study(name)).split())


def rows(name, position):
    return [block.rows for block in study(name).blocks if isinstance(block, Table)][position]


def by_chance(share, runs, reference_runs=math.inf):
    """Within four standard errors, those of a simulated reference included."""
    return pytest.approx(share, abs=4 * math.sqrt(share * (1 - share) * (1 / runs + 1 / reference_runs)))


def check_speedrun(found):
    assert found["binomial_mean"] == found["negative_binomial_mean"] == pytest.approx(212 / 307)
    assert [
        found[f"{item}_{end}"] for item in ("rods", "pearls") for end in ("low", "high")
    ] == pytest.approx([0.634519, 0.737020, 0.099121, 0.170326], abs=1e-6)
    assert (found["band_low"], found["band_high"]) == pytest.approx((0.431, 0.569))
    assert found["cheat_in_band"] > 0.999 and found["cheat_log_bf10"] > math.log(20)
    assert found["factor_15_of_28"] == pytest.approx(8.48555516)
    # For large n, F's peak is √(2n/π) and its overlap with itself is √(n/π).
    assert found["growth_per_root_n"] == pytest.approx(1 / math.sqrt(math.pi) / (1 - 0.5**0.5), rel=0.002)
    assert (found["rods_cheat_odds"], found["pearls_cheat_odds"]) == pytest.approx((9930.9, 191.2), abs=0.05)
    assert found["cheat_odds"] == pytest.approx(1_899_071, abs=1)
    assert found["log_bf10"] == pytest.approx(19.14410637 + 19.01711365)
    assert [row[-1] for row in rows("speedrun", 0)] == ["biased", *["undecided"] * 4]
    assert "million players, it would still say biased" in text("speedrun")
    assert {label: check.verdict for label, check in study("speedrun").checks.items()} == {
        "binomial": "pass",
        "negative binomial": "pass",
    }


def check_casino(found):
    assert found["legal_rate"] == pytest.approx(0.2)
    assert [found["mean_in_batches"], found["mean_at_once"], found["weighted_average"]] == pytest.approx(
        [48 / 320] * 3
    )
    assert (found["hdi_low"], found["hdi_high"]) == pytest.approx((0.115271, 0.182287), abs=1e-6)
    assert (found["payback_low"], found["payback_high"]) == pytest.approx((0.461084, 0.729148), abs=4e-6)
    assert found["chance_below_legal"] == pytest.approx(0.990128, abs=1e-6)
    assert found["log_bf10"] == pytest.approx(0.80933683)
    tail = sum(math.comb(300, wins) * 0.2**wins * 0.8 ** (300 - wins) for wins in range(45))
    assert found["planned_p_value"] == pytest.approx(tail)
    assert "one-sided test says biased" in text("casino") and "command says undecided" in text("casino")
    assert study("casino").verdict is None
    assert found["claimed_return"] == pytest.approx(0.92)
    assert found["paid_back"] == pytest.approx(
        0.782, abs=4 * math.sqrt(29 * 1.4 / 50_000)
    )  # by the prizes' variance
    # The spins go roughly with the prizes' variance: 33 here, and 91 with only a top prize.
    assert found["spins_with_paytable"] < found["spins_with_top_prize"] / 2


def check_sharpshooter(found):
    assert found["chance_six_above_fair"] == pytest.approx(0.944555, abs=1e-6)
    assert (found["named_chance"], found["top_chance"]) == pytest.approx((0.056559, 0.322056), abs=1e-6)
    assert found["named_chance_simulated"] == by_chance(0.056559, sharpshooter.FAIR_DICE)
    assert found["top_chance_simulated"] == by_chance(0.322056, sharpshooter.FAIR_DICE)
    assert [
        found[name] for name in ("flat_log_bf10", "softmax_log_bf10", "sigma_mean", "sigma_sd", "six_mean")
    ] == (pytest.approx([-11.79109190, -2.14441183, 0.05221476, 0.04832553, 0.17210589], abs=1e-6))
    assert found["loaded_excess_kept"] > 0.8 and found["loaded_log_bf10"] > math.log(20)
    assert [check.verdict for check in study("sharpshooter").checks.values()] == ["pass", "pass"]


def check_classics(found):
    expected = {
        "wolf_white_log_bf10": 120.97446824,
        "wolf_white_flat_log_bf10": 114.61147250,
        "labby_log_bf10": 4.14225951,
        "labby_flat_log_bf10": -15.30373162,
        "mendel_log_bf10": -0.64302013,
        "mendel_flat_log_bf10": -8.08506456,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-6)
    assert found["labby_p_value"] == pytest.approx(0.00016, abs=0.000005)
    verdicts = ["biased", "biased", "biased, slightly", "fair to within 10%", "undecided"]
    assert [row[2] for row in rows("classics", 0)] == verdicts


def check_power(found):
    # These references were simulated too, and are given to the nearest percent.
    expected = {
        "loaded": (0.57, 0.90, 0.996),
        "wolf": (0.33, 0.84, 0.99),
        "labby": (0.005, 0.76, 0.98),
    }
    for die, shares in expected.items():
        for test, share in zip(("flat_prior", "mixture", "chi_square"), shares, strict=True):
            assert found[f"{die}_power_{test}"] == by_chance(share, power.RUNS, 2000), (die, test)
    assert found["peeking_chi_square"] == by_chance(0.41, power.RUNS, 2000)
    assert found["peeking_planned"] > 0.3
    assert max(found["peeking_default"], found["peeking_mixture"], found["peeking_flat_prior"]) <= 0.05
    assert 3.5 < found["rolls_for_1_point"] / found["rolls_for_2_points"] < 5


def check_collection(found):
    assert found["ten_sided_accused"] == 0 and found["ten_sided_log_evidence"] > math.log(20)
    assert found["ten_sided_spread"] == pytest.approx(found["ten_sided_sigma"], rel=0.02)
    # What a normal prior of sd 0.15 leaves of noise of variance 1/10, over 380 values.
    assert found["pooled_error_ratio"] == pytest.approx(math.sqrt(0.0225 / 0.1225), rel=4 / math.sqrt(380))


CHECKS = {
    "collection": check_collection,
    "speedrun": check_speedrun,
    "casino": check_casino,
    "sharpshooter": check_sharpshooter,
    "classics": check_classics,
    "power": check_power,
}


# One test a study, so that parallel workers do not each build it again.
@pytest.mark.parametrize("name", NAMES)
def test_a_study_has_the_right_numbers_and_its_example_runs(name, capsys):
    result = study(name)
    CHECKS[name](result.to_dict()["numbers"])
    assert result.to_frame()["value"].to_dict() == result.numbers

    charts = [block for block in result.blocks if isinstance(block, Chart)]
    assert len({chart.title for chart in charts}) == len(charts) >= 2
    for series in (series for chart in charts for series in chart.series):
        assert len(series.x) == len(series.y) and np.isfinite(series.y).all()

    (example,) = (block for block in result.blocks if isinstance(block, Code))
    capsys.readouterr()
    exec(example.text, {})
    assert capsys.readouterr().out


def test_the_seed_repeats_a_study():
    assert repr(pyanalysis.study("casino", seed=1)) == repr(study("casino"))


@pytest.mark.parametrize(
    ("shift", "size", "verdict", "status"), [(0.05, 4000, "fail", 1), (0, 40, "inconclusive", 3)]
)
def test_a_check_that_does_not_pass_leads_the_study_and_sets_its_status(
    monkeypatch, shift, size, verdict, status
):
    def tell(story: Story):
        draws = np.random.default_rng(0).beta(212, 95, (4, size // 4)) + shift
        story.check("planted", "beta-binomial", "dream-rods", parameter="theta", draws={"theta": draws})
        return "The finding."

    monkeypatch.setattr(speedrun, "tell", tell)
    shown = CliRunner().invoke(app, ["study", "speedrun", "--seed", "1"])
    assert shown.exit_code == status
    assert shown.stdout.startswith(verdict.upper()) and "The finding." in shown.stdout
    as_json = CliRunner().invoke(app, ["study", "speedrun", "--seed", "1", "--json"])
    assert json.loads(as_json.stdout)["verdict"] == verdict


def test_an_unknown_study_is_refused_with_the_choices():
    with pytest.raises(pyanalysis.InputError, match="speedrun, casino"):
        pyanalysis.study("story")
