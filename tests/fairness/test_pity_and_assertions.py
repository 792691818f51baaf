import itertools
import json
import math

import numpy as np
import pandas as pd
import pytest

from pyanalysis import InputError, Question, assert_fair, rate
from pyanalysis.counts import Runs
from pyanalysis.fairness.rates.pity import chosen_pity

BANNER = {"fair": "0.6%", "guarantee": 90, "ramp": "74:6%"}
LOOT = {"common": 80, "rare": 15, "epic": 5}


def waits(count, base=0.006, ramp="74:6%"):
    """Drawn pull by pull, as a game would."""
    start, step = (74, 0.06) if ramp else (90, 0)
    chances = np.append(base + step * np.maximum(np.arange(1, 90) - start + 1, 0), 1)
    return (np.random.default_rng(0).random((count, 90)) < chances).argmax(axis=1) + 1


def pulls(waits):
    return np.concatenate([np.arange(wait) == wait - 1 for wait in waits]).astype(int)


def test_a_published_base_rate_is_biased_only_without_its_pity():
    own = waits(150)
    assert rate(pulls(own), fair="0.6%").verdict == "biased"
    assert "--guarantee" in repr(rate(pulls(own), fair="0.6%"))
    for data in (pulls(own), own, f"150/{own.sum()}", pd.DataFrame({"name": "Qiqi", "pity": own})):
        (found,) = rate(data, **BANNER).sets
        assert (found.verdict, found.successes, found.trials) == ("undecided", 150, own.sum())
        assert found.interval[0] < found.fair == pytest.approx(0.01605, abs=1e-5)  # miHoYo publishes 1.6%
        assert found.fair < found.interval[1]
    assert rate(waits(1500), **BANNER, tolerance="10%").verdict == "fair"


def test_a_lower_base_chance_and_a_missing_ramp_are_caught():
    assert rate(waits(300, base=0.003), **BANNER).verdict == "biased"
    assert rate(waits(300, base=0.003), **BANNER, direction="high").verdict == "undecided"
    assert rate(waits(20, ramp=None), **BANNER).verdict == "biased"
    assert rate(f"300/{waits(300, base=0.002).sum()}", **BANNER).verdict == "biased"


@pytest.mark.parametrize(
    ("data", "overdue"),
    [("90,3", 0), ("91,3,95", 2), ([1] + [0] * 89, 0), ([1] + [0] * 90, 1), ("2/269", 0), ("2/270", 1)],
)
def test_one_wait_past_the_guarantee_is_proof(data, overdue):
    result = rate(data, fair="0.6%", guarantee=90)
    assert result.to_dict()["sets"][0]["pity"]["overdue"] == overdue
    assert (result.verdict == "biased") == bool(overdue) == ("guarantee was broken" in repr(result))


@pytest.mark.parametrize("already", [0, 2])
def test_the_evidence_has_a_mean_of_one_wherever_the_log_starts(already):
    pity, by_pull, by_totals = chosen_pity(0.2, 4, "3:30%"), 0, 0
    for log in itertools.product((0, 1), repeat=7):
        chance, since = 1, already
        for hit in log:
            stated = [0.2, 0.2, 0.5, 1][min(since, 3)]
            chance, since = chance * (stated if hit else 1 - stated), 0 if hit else since + 1
        if chance:
            found = rate(Runs("", (7,), (sum(log),), np.array(log)), fair=0.2, guarantee=4, ramp="3:30%")
            by_pull += chance * math.exp(found.log_evidence)
            by_totals += chance * math.exp(pity.log_evidence_of_totals(sum(log), 7, None))
    assert by_pull == pytest.approx(1) and by_totals <= 1


def test_the_verdict_says_which_pulls_are_off():
    late = rate([90] * 10, **BANNER).describe().headline
    assert "At pity 74 and above, 0 of 160 pulls succeeded, where about 83 should" in late
    assert "Below pity 74, 10 of 30 pulls" in rate([3] * 10, **BANNER).describe().headline


def test_an_honest_log_is_not_accused_for_how_it_was_sorted():
    drops = pulls(waits(100))
    times = pd.Timestamp("2025-01-01") + pd.to_timedelta(np.arange(drops.size) // 10, "h")
    log = pd.DataFrame({"time": times.strftime("%Y-%m-%d %H:%M"), "drop": drops})
    newest_first = log.sort_values("time", ascending=False, kind="stable")
    assert rate(newest_first["drop"].to_numpy(), **BANNER).verdict == "biased"
    for saved in (log, log[::-1], newest_first):
        assert rate(saved.reset_index(drop=True), **BANNER).verdict == "undecided"
    with pytest.raises(InputError, match="back and forth"):
        rate(log.sort_values("drop", kind="stable", ignore_index=True), **BANNER)


def test_banners_may_or_may_not_share_their_pity():
    each = [pd.DataFrame({"banner": name, "drop": pulls([70, 80, 85])[:-5]}) for name in ("old", "new")]
    with pytest.raises(Question) as asked:
        rate(both := pd.concat(each, ignore_index=True), **BANNER)
    verdicts = [rate(both, **BANNER, **choice.options).sets[0].overdue for choice in asked.value.choices]
    assert verdicts == [0, 1]


def test_a_counter_beside_each_pull_is_not_a_list_of_waits():
    own = waits(4)
    log = pd.DataFrame(
        {"pity": np.concatenate([np.arange(1, n + 1) for n in own]), "stars": 3 + 2 * pulls(own)}
    )
    assert rate(log, success=5, **BANNER).sets[0].waits.tolist() == own.tolist()
    with pytest.raises(InputError):
        rate(log, **BANNER)


@pytest.mark.parametrize("stars", [[5, 5, 5], [4, 5, 4, 4, 5, 5]])
def test_a_log_of_only_the_rarer_drops_is_read_by_its_pity(stars):
    pity = iter([80, 5, 74])
    log = pd.DataFrame({"rarity": stars, "pity": [next(pity) if it == 5 else 9 for it in stars]})
    assert rate(log, success=5, **BANNER).sets[0].waits.tolist() == [80, 5, 74]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ramp": "74"}, "74:6%"),
        ({"ramp": "95:6%"}, "start from"),
        ({"guarantee": 1}, "--guarantee"),
        ({"planned": True}, "constant"),
    ],
)
def test_bad_pity_is_explained(options, message):
    with pytest.raises(InputError, match=message):
        rate("3/200", **BANNER | options)


def chests(*shares, names=tuple(LOOT)):
    return lambda rng, size: rng.choice(names, size, p=shares)


def test_a_right_generator_passes():
    assert assert_fair(chests(0.8, 0.15, 0.05), fair=LOOT, seed=0).dice[0].rule.bar == 2000
    assert_fair(lambda rng, size: (rng.random(size) < 0.3).tolist(), fair=0.3, seed=0)
    assert_fair(chests(0.6, 0.4, names=[None, "gem"]), fair={None: 6, "gem": 4}, seed=0)
    assert_fair(lambda rng, size: rng.integers(1, 5, size), sides=4, seed=0)
    assert_fair(chests(0.5, 0.3, 0.2, names=range(3)), fair=[5, 3, 2], seed=0)
    assert_fair({"common": 80_000, "epic": 5000, "rare": 15_000}, fair=LOOT)


@pytest.mark.parametrize(
    ("generator", "options", "message"),
    [
        (chests(0.81, 0.15, 0.04), {"fair": LOOT}, r"Biased.*epic came up .* too seldom(.|\n)*seed=0"),
        (
            chests(0.8, 0.15, 0.049, 0.001, names=[*LOOT, "debug"]),
            {"fair": LOOT},
            "'debug', which has no share",
        ),
        (lambda rng, size: rng.integers(1, 6, size), {"sides": 6}, "never came up"),
        (lambda rng, size: np.arange(size) % 4, {"sides": 4}, "not random"),
        (chests(0.8, 0.15, 0.05), {"fair": LOOT, "most_draws": 1500}, "Undecided.*1,500"),
        ({"common": 80, "rare": 15, "epic": 5}, {"fair": LOOT}, "Undecided"),
    ],
)
def test_anything_short_of_proof_fails(generator, options, message):
    with pytest.raises(AssertionError, match=message):
        assert_fair(generator, seed=0, **options)


@pytest.mark.parametrize("function", [lambda: "common", lambda size: [], lambda size, rng: []])
def test_a_function_with_other_arguments_is_shown_the_right_ones(function):
    with pytest.raises(InputError, match=r"lambda rng, size: .*\(rng, size\)"):
        assert_fair(function, fair=LOOT)


def test_a_function_that_ignores_its_size_is_refused():
    with pytest.raises(InputError, match="`size` outcomes"):
        assert_fair(lambda rng, size: "common", fair=LOOT)


@pytest.mark.parametrize(("data", "status"), [("kerrich", 0), ("wolf-red", 1), ("12,9", 3)])
def test_check_gives_the_statuses_of_compare(data, status, cli):
    assert (cli("dice", data, "--check")[0], cli("dice", data, "--json")[0]) == (status, 0)


def test_risk_sets_the_bar_and_the_intervals(cli):
    usual, strict = (
        json.loads(cli("rate", "35/300", "--fair", "20%", "--json", *more)[1])
        for more in ([], ["--risk", "0.1%"])
    )
    assert [(it["bar"], it["verdict"]) for it in (usual, strict)] == [(20, "biased"), (1000, "undecided")]
    assert strict["sets"][0]["interval"][1] > 0.2 > usual["sets"][0]["interval"][1]
