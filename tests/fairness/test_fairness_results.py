"""`dice`, `rate` and `plan` as a user calls them."""

import dataclasses
import json
import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from pyanalysis import InputError, dice, plan, rate
from pyanalysis.cli import app
from pyanalysis.counts import Tally
from pyanalysis.report.strict_json import as_json


def text(result):
    return " ".join(repr(result).split())


def verdicts(result):
    return [die.verdict for die in result.dice]


def logged(rolls):
    rolls = np.asarray(rolls)
    return Tally("die", (1, 2, 3, 4, 5, 6), tuple(np.bincount(rolls, minlength=6).tolist()), rolls)


def run(*arguments, input=None):
    outcome = CliRunner().invoke(app, arguments, input=input, catch_exceptions=False)
    assert outcome.exit_code == 0
    return outcome.stdout


def test_the_published_dice_are_each_judged_on_their_own():
    expected = {"foletta": "undecided", "labby": "biased", "wolf-white": "biased", "wolf-red": "biased"}
    assert {die.name: die.verdict for die in dice().dice} == expected
    assert list(dice().to_frame().index) == ["wolf-white", "wolf-red", "labby", "foletta"]


def test_undecided_says_what_is_ruled_out_and_what_more_rolls_buy():
    result = dice("foletta", details=True)
    (die,) = result.dice
    assert text(result).startswith("Undecided: this die looks normal so far")
    assert "your chance is within 5.8 percentage points" in text(result)
    assert 0.055 < die.bound < 0.06
    assert die.rolls_for_fair == pytest.approx(9500, rel=0.1)
    assert die.mean.seen == pytest.approx(3.539)
    assert die.targets.seen == pytest.approx([0.834, 0.668, 0.504, 0.347, 0.186])
    assert result.to_frame().loc[6, "shrunken"] == pytest.approx(0.17210589, abs=1e-7)
    assert "some face that high 32% of the time" in text(result)


def test_biased_says_which_way_and_how_much():
    assert "face 6 came up 18% too often and face 4 came up 15% too seldom" in text(dice("wolf-white"))
    assert text(dice("labby")).startswith("Biased, but only slightly")
    assert text(dice([50] * 19 + [0])).startswith("Biased: over 950 rolls, face 20 never came up.")


def test_fair_rests_on_each_faces_own_interval():
    result = dice([1500] * 4 + [1460, 1540], details=True)
    (die,) = result.dice
    assert text(result).startswith("Fair to within 10%")
    assert die.faces_alone.intervals.max() < die.bands.max() < die.faces_together.intervals.max()
    assert "On its own" in text(result)
    assert verdicts(dice(die.data, tolerance="5%")) == ["undecided"]
    assert verdicts(dice(die.data, picked_from=1000)) == ["undecided"]


def test_a_bag_and_a_picked_die_face_the_same_higher_bar():
    labby = [53222, 52118, 52465, 52338, 52244, 53285]  # 42 to 1, with a third of the weight on its mean

    def bag(size):
        others = {f"other {number}": [10] * 6 for number in range(size - 1)}
        return dice(pd.DataFrame({"face": range(1, 7), "labby": labby} | others), layout="tally")

    assert verdicts(dice(labby, picked_from=2)) == ["biased"]
    assert verdicts(bag(3))[0] == verdicts(dice(labby, picked_from=3))[0] == "fair"
    assert "Odd enough to accuse on its own, but not among so many: labby" in text(bag(3))


def test_a_named_face_gains_power_without_hiding_the_others():
    counts = [47] * 19 + [80]
    assert verdicts(dice(counts)) == verdicts(dice(counts, face=1)) == ["undecided"]
    assert verdicts(dice(counts, face=20)) == ["biased"]
    assert dice(counts, face=20).dice[0].log_bf10 == dice(counts).dice[0].log_bf10
    assert verdicts(dice("wolf-white", face=1)) == ["biased"]
    assert "it is that high 5.7% of the time" in text(dice("foletta", face="6", details=True))


def test_planned_rolls_decide_sooner():
    assert verdicts(dice("200,140,150,160,180,170")) == ["undecided"]
    assert verdicts(dice("200,140,150,160,180,170", planned=True)) == ["biased"]
    assert [rate("44/300", fair=0.2, direction="low", planned=way).verdict for way in (False, True)] == [
        "undecided",
        "biased",
    ]


def test_streaks_are_a_finding_apart_from_the_verdict():
    rng = np.random.default_rng(0)
    sticky = np.cumsum(rng.choice(6, 1000, p=[0.3] + [0.14] * 5)) % 6
    cyclic, loaded = np.arange(600) % 6, rng.choice(6, 1000, p=[0.1] * 5 + [0.5])
    found = [dice(logged(rolls)).dice[0].order.depends_on_last_roll for rolls in (sticky, cyclic, loaded)]
    assert found == [True, True, False]
    assert verdicts(dice(logged(cyclic))) == ["undecided"]
    order = dice(logged([0, 1, 1, 4, 4, 4, 2])).dice[0].order
    assert (order.repeats, order.longest_streak, order.streak_position) == (3, 3, 4)


def test_rolls_in_a_cycle_are_not_called_fair():
    result = dice(logged(np.arange(18_000) % 6))
    assert result.dice[0].within_tolerance and result.verdict == "undecided"
    assert text(result).startswith("Undecided: these 18,000 rolls cannot be judged")


def test_what_is_odd_is_never_said_to_look_normal():
    assert text(rate("1/1", fair=0.01)).startswith("Undecided: the rate looks too high")
    assert "normal luck" in text(rate("21/100", fair=0.2))
    for ones in range(60, 130, 6):
        result = dice([ones, 80, 65, 55, 50, 50], tolerance=1e-9)
        (die,) = result.dice
        is_off = die.mean.leans or die.faces_together.intervals[0, 0] > 1 / 6
        assert not (is_off and "normal" in text(result))


def test_the_odds_are_in_the_details_and_the_report(tmp_path):
    brief = rate("44/300", fair=0.2)
    page = brief.save_report(tmp_path / "rate.html").read_text()
    for figure in ("2.25 to 1", "Hornbeck"):
        assert figure not in text(brief) and figure in page
        assert figure in text(rate("44/300", fair=0.2, details=True))


def test_the_history_is_the_evidence_at_each_point():
    rolls = np.random.default_rng(0).integers(0, 6, 5000)
    history = dice(logged(rolls)).dice[0].history()
    assert (history.rolls.size, history.rolls[0], history.rolls[-1]) == (301, 0, 5000)
    for point in (0, 77, 300):
        so_far = dice(logged(rolls[: history.rolls[point]])).dice[0]
        assert history.log_evidence[point] == pytest.approx(so_far.log_evidence, abs=1e-9)
    runs = rate("6/12,0/0,7/11", fair=0.5)
    assert runs.sets[0].history().rolls.tolist() == [0, 12, 23]
    assert runs.sets[0].history().log_evidence[-1] == pytest.approx(runs.log_bf10)


def test_a_rate_is_a_die_with_two_faces():
    drops, (die,) = rate("44/300", fair="20%").sets[0], dice("44,256", fair="1:4").dice
    assert drops.log_bf10 == pytest.approx(die.log_bf10)
    assert drops.interval == pytest.approx(die.faces_together.intervals[0])


def test_the_slot_machine():
    result = rate("44/300", fair="1/5", level=0.9)
    belief = result.sets[0].belief
    assert (result.verdict, result.log_bf10) == ("undecided", pytest.approx(0.80933683, abs=1e-8))
    assert belief.hdi[0] == pytest.approx((0.115271, 0.182287), abs=1e-6)
    assert belief.chance_below_fair == pytest.approx(0.990128, abs=1e-6)


def test_dreams_drops_combine():
    result = rate("211/305", "42/262", fair=["1/2", "20/423"])
    assert [result.verdict, *(drops.verdict for drops in result.sets)] == ["biased"] * 3
    assert result.log_bf10 == pytest.approx(19.14410637 + 19.01711365, abs=1e-7)
    assert 1 / result.hornbeck_factor == pytest.approx(1_899_071, abs=0.5)
    assert rate(["dream-rods", "dream-pearls"]).log_bf10 == result.log_bf10
    assert rate("benex-rods", "benex-pearls").verdict == "undecided"


def test_two_hints_make_a_proof_and_one_cheat_is_not_lost_among_many():
    both = rate("41/300", "41/300", fair=[0.2, 0.2])
    assert [both.verdict, *(drops.verdict for drops in both.sets)] == ["biased", "undecided", "undecided"]
    crowd = rate("600/1000", *["5000/10000"] * 30, fair=[0.5] * 31)
    assert text(crowd).startswith(
        "Undecided, taking the 31 data sets together, but biased on its own: 600/1000"
    )


def test_a_one_sided_verdict_of_fair_names_its_side():
    far_too_low = rate("44/300", fair=0.2, tolerance=0.2, direction="high")
    assert text(far_too_low).startswith("Fair to within 20% on the high side:")


def test_the_stopping_rule_changes_no_figure():
    by_trials, by_successes = (
        rate("7/90", fair=0.2, planned=True, stopping=rule).to_dict() for rule in ("trials", "successes")
    )
    assert by_trials == by_successes


def test_fair_d100_fits_a_die_that_reads_0_to_99():
    (die,) = dice([*range(100)] * 50, fair="d100", layout="rolls").dice
    assert (die.data.counts, die.data.left_out, die.verdict) == ((50,) * 100, {}, "undecided")


def test_a_prior_moves_the_posterior_and_hornbeck_but_not_the_verdict():
    plain, strong, flat = (rate("dream-rods", **how) for how in ({}, {"strength": 4}, {"prior": "laplace"}))
    assert plain.log_bf10 == strong.log_bf10 == flat.log_bf10
    assert plain.hornbeck_factor == strong.hornbeck_factor != flat.hornbeck_factor
    assert strong.sets[0].belief.posterior.central_interval(0.95) == pytest.approx(
        (0.634519, 0.737020), abs=1e-6
    )
    pearls = rate("dream-pearls", strength=4).sets[0].belief.posterior
    assert pearls.central_interval(0.95) == pytest.approx((0.099121, 0.170326), abs=1e-6)
    assert rate("15/28", fair=0.5, prior="4,4").sets[0].belief.posterior.pdf(0.5) == pytest.approx(
        4.490060385433
    )


def test_a_rate_is_fair_only_with_a_tolerance():
    assert rate("50000/100000", fair=0.5).verdict == "undecided"
    assert rate("50000/100000", fair=0.5).sets[0].chance_in_band is None
    assert rate("50000/100000", fair=0.5, tolerance=0.02).verdict == "fair"
    cheat = rate("2120/4000", fair=0.5, tolerance=0.138)
    assert text(cheat).startswith("Biased, slightly too high")
    assert cheat.sets[0].chance_in_band > 0.999


def test_a_direction_ignores_the_other_side():
    assert [rate("39/300", fair=0.2, direction=way).verdict for way in (None, "low", "high")] == [
        "undecided",
        "biased",
        "undecided",
    ]
    generous = rate("2000/2000", fair=0.2, direction="low", tolerance=0.01)
    assert generous.verdict == "fair"
    assert -math.inf < generous.log_evidence < 0


@pytest.mark.parametrize("planned", [False, True])
@pytest.mark.parametrize(
    ("hits", "misses", "verdict"),
    [(0, 0, "undecided"), (0, 10**15, "biased"), (5 * 10**14, 5 * 10**14, "fair")],
)
def test_no_rolls_and_1e15_rolls(hits, misses, verdict, planned):
    as_die = dice([hits, misses], planned=planned)
    as_rate = rate(f"{hits}/{hits + misses}", fair=0.5, tolerance=0.1, planned=planned)
    assert (
        json.loads(as_json(as_die))["dice"][0]["verdict"]
        == json.loads(as_json(as_rate))["verdict"]
        == verdict
    )
    for result in (as_die, as_rate):
        assert text(result).lower().startswith(verdict)
        assert "nan" not in text(result)


def test_results_are_frozen_and_plans_repeat_from_their_seed():
    first = plan(sides=2, simulations=100)
    assert plan(sides=2, simulations=100, seed=first.seed).to_dict() == first.to_dict()
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.seed = 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dice("foletta", tolerance=10), "--tolerance"),
        (lambda: dice("foletta", tolerance=math.nan), "--tolerance"),
        (lambda: dice("foletta", face=7), "--face 7 is not a face"),
        (lambda: dice("foletta", picked_from=0), "--picked-from"),
        (lambda: dice("mendel", sides=6), "disagrees"),
        (lambda: dice("dream-pearls"), "rate command"),
        (lambda: dice("foletta", risk=0.9), "--risk"),
        (lambda: rate("44/300"), "--fair"),
        (lambda: rate("44/300", fair=20), "between 0 and 1"),
        (lambda: rate("44/300", "1/2", fair=0.2), "one --fair"),
        (lambda: rate(__file__, __file__, fair=[0.2, 0.2]), "twice"),
        (lambda: rate("44/300", fair=0.2, prior="flat"), "laplace, jeffreys"),
        (lambda: rate("44/300", fair=0.2, prior="1,2,3"), "two shapes"),
        (lambda: rate("44/300", fair=0.2, prior="1,1e-9"), "from 0.01"),
        (lambda: rate("44/300", fair=0.2, strength=0), "--strength must be from"),
        (lambda: rate("44/300", fair=0.2, stopping="bedtime"), "trials or successes"),
        (lambda: rate("1/40,0/90", fair=0.2, stopping="successes", planned=True), "given up"),
        (lambda: rate("44/300", fair=0.2, prior="1,2", strength=4), "one of them"),
        (lambda: rate("44/300", fair=0.2, direction="up"), "low or high"),
        (lambda: plan(fair=0.2), "--tolerance"),
        (lambda: plan(bias=0), "no bias"),
        (lambda: plan(bias=20), "20%"),
        (lambda: plan(actual="1:2"), "6 faces"),
        (lambda: plan(power=1), "--power"),
        (lambda: plan(fair=0.2, bias=0.1, direction="low"), "never accuses"),
        (lambda: plan(fair=0.5, bias=1e-10), "No number of trials"),
    ],
)
def test_bad_options_are_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_dice_command_keys_sums_by_their_total():
    (die,) = json.loads(run("dice", "-", "--fair", "2d6", "--json", input="7\n8\n7\n12\n3\n"))["dice"]
    assert list(die["counts"].items()) == [
        (str(total), [7, 8, 7, 12, 3].count(total)) for total in range(2, 13)
    ]
    assert die["verdict"] == "undecided"
    assert {"name", "log_bf10"} <= die.keys()


def test_the_rate_command_takes_one_fair_for_each_data():
    answer = json.loads(run("rate", "211/305", "42/262", "--fair", "50%", "--fair", "20/423", "--json"))
    assert (answer["successes"], answer["trials"], answer["verdict"]) == (253, 567, "biased")
    assert answer["hornbeck_factor"] == pytest.approx(math.exp(answer["log_hornbeck_factor"]))
    undefined = json.loads(run("rate", "0/10", "--fair", "1%", "--prior", "jeffreys", "--json"))
    assert undefined["hornbeck_factor"] is undefined["log_hornbeck_factor"] is None


def test_the_plan_command_leads_with_the_number():
    answer = run(
        "plan", "--fair", "1/2", "--bias", "-50%", "--planned", "--simulations", "200", "--seed", "1"
    )
    expected = plan(fair=0.5, actual=0.25, planned=True, simulations=200, seed=1).rolls
    assert answer.startswith(f"About {expected} trials, fixed beforehand")


def test_the_commands_load_nothing_slow():
    program = (
        "import sys, pyanalysis as p; print(p.dice('foletta'), p.rate('dream-rods'), p.plan(sides=2));"
        "print(sorted({'cmdstanpy', 'arviz', 'scipy.stats', 'pyanalysis.backends.stan'} & set(sys.modules)))"
    )
    output = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert output.splitlines()[-1] == "[]"
