"""An answer's advice is followed, and must then give what it promised."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pyanalysis import InputError, dice, rate, versus
from pyanalysis.fairness.rule import Rule

LOOT = {"common": 70, "uncommon": 20, "rare": 8, "legendary": 2}


def text(result):
    return " ".join(repr(result).split())


def figure(pattern, result):
    return float(re.search(pattern.replace("N", r"([\d,.]+)"), text(result))[1].replace(",", ""))


def loot(counts, **options):
    return dice(dict(zip(LOOT, map(int, counts), strict=True)), fair=LOOT, **options)


def test_one_sighting_of_the_very_rare_is_proof():
    for result in (
        rate("1/1", fair=1e-9),
        rate("1/1000", fair=1e-9, direction="high"),
        rate("0/1", fair=1 - 1e-9),
        dice({"a": 3, "b": 4, "c": 1}, fair={"a": 1, "b": 1, "c": 1e-8}),
    ):
        assert result.verdict == "biased"
    assert rate("1/1", fair=1e-9).log_bf10 == pytest.approx(0, abs=1e-6)
    assert rate("1/1", fair=1e-9, direction="low").verdict == "undecided"


@pytest.mark.parametrize("direction", [None, "low", "high"])
def test_the_evidence_for_a_rare_rate_has_a_mean_of_one(direction):
    rule, hits = Rule(np.array([1e-4, 1 - 1e-4]), is_rate=True, direction=direction), np.arange(31)
    evidence = rule.log_evidence(np.stack([hits, 30 - hits], axis=-1))
    assert np.exp(evidence + stats.binom.logpmf(hits, 30, 1e-4)).sum() == pytest.approx(1)


def test_a_few_trials_get_their_own_forecast_and_enough_digits():
    needed = 1 + int(figure("about N more", rate("1/1", fair=0.01)))
    assert [rate(f"{n}/{n}", fair=0.01).verdict for n in (needed - 1, needed)] == ["undecided", "biased"]
    two = rate("2/2", fair=1e-9)
    assert figure("between N%", two) == pytest.approx(100 * two.sets[0].interval[0], rel=0.05)


def test_an_undecided_loot_table_is_told_what_would_settle_it():
    counts = np.array([35_136, 10_000, 3985, 879])
    result = loot(counts)
    assert not re.search(r"\b(die|[Ff]ace)\b", text(result)) and "it is a second test" in text(result)
    tolerance = figure("--tolerance N%", result)
    assert [loot(counts, tolerance=it / 100).verdict for it in (tolerance - 1, tolerance)] == [
        "undecided",
        "fair",
    ]
    more = figure("bias takes about N more", result) / 50_000
    assert [loot(counts * (1 + it * more)).verdict for it in (0.5, 1.1)] == ["undecided", "biased"]

    rule, more = result.dice[0].rule, int(figure("fair, about N more", result))
    proved = rule.gives("fair", counts + np.random.default_rng(0).multinomial(more, rule.shares, 400)).mean()
    assert proved > 0.75  # the forecast is for 90% at any look, from 200 runs, and this is one look


def test_versus_says_how_many_more():
    more = figure("roughly N more", versus("377/20000", "214/15000")) / 35_000
    for part, verdict in ((0.5, "undecided"), (1.5, "different")):
        a, m, b, n = (math.ceil(it * (1 + part * more)) for it in (377, 20_000, 214, 15_000))
        assert versus(f"{a}/{m}", f"{b}/{n}").verdict == verdict


@pytest.mark.parametrize("column", ["Brand", "Made of"])
def test_groups_are_suggested_and_then_compared_first(column):
    rolls = {"A": [*range(1, 7)] * 60, "B": [1, 1, *range(1, 7)] * 45}
    rows = [(f"{name}{die}", name, roll) for name in rolls for die in range(3) for roll in rolls[name]]
    log = pd.DataFrame(rows, columns=["Die", column, "Roll"]).sample(frac=1, random_state=0)
    assert re.search(f"add --by '?{column}", text(dice(log, column="Roll")))
    with pytest.raises(InputError, match=f"pyanalysis dice DATA --by '?{column}"):
        versus(log, column="Roll")
    grouped = dice(log, by=column)
    assert grouped.describe().blocks[0].startswith("Group A is probably fairer than B")
    assert "add --by" not in text(grouped)


def test_a_page_of_notes_has_no_columns(tmp_path):
    rolls = np.random.default_rng(0).integers(1, 7, (4, 12))
    lines = (f"Session {n}: {', '.join(map(str, row))}\n" for n, row in enumerate(rolls, start=1))
    (tmp_path / "notes.txt").write_text("".join(lines))
    summary = dice(tmp_path / "notes.txt").summary
    assert "column" not in summary and "text skipped: 'Session 1'" in summary
