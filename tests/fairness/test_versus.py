import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pyanalysis import InputError, Question, versus
from pyanalysis.fairness.comparisons import two_rates
from pyanalysis.fairness.comparisons.pair import Pair


@pytest.mark.parametrize("rates", [(0.02, 0.02), (0.5, 0.5), (0.9, 0.3)])
def test_the_evidence_against_the_true_pair_has_a_mean_of_one(rates):
    hits = np.stack(np.meshgrid(range(31), range(8)), axis=-1).reshape(-1, 2).astype(float)
    trials = np.broadcast_to([30.0, 7], hits.shape)
    evidence = two_rates.log_evidence_against(hits, trials)(np.broadcast_to(rates, hits.shape))
    assert stats.binom.pmf(hits, trials, rates).prod(axis=1) @ np.exp(evidence) == pytest.approx(1)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(0, 40), st.integers(0, 400), st.integers(0, 40), st.integers(0, 4000))
def test_the_evidence_is_the_least_over_every_common_rate(a, not_a, b, not_b):
    hits, trials = np.array([a, b], dtype=float), np.array([a + not_a, b + not_b], dtype=float)
    common = np.repeat(stats.logistic.cdf(np.linspace(-12, 12, 3000))[:, None], 2, axis=1)
    on_grid = two_rates.log_evidence_against(np.tile(hits, (3000, 1)), np.tile(trials, (3000, 1)))(
        common
    ).min()
    assert on_grid - 0.05 < two_rates.log_evidence(hits, trials) <= on_grid + 1e-9


def test_two_alike_dice_give_evidence_with_a_mean_below_one():
    own = np.array([(a, b, 4 - a - b) for a in range(5) for b in range(5 - a)])
    pairs = np.array([(a, b) for a in own for b in own], dtype=float)
    chances = stats.multinomial.pmf(pairs, 4, [0.6, 0.1, 0.3]).prod(axis=1)
    assert chances @ np.exp(Pair(pairs, np.arange(3.0)).log_evidence) <= 1


def test_totals_alone_have_the_power_of_paired_trials():
    hits = np.random.default_rng(0).binomial(2000, [0.2, 0.15], (400, 2))
    caught = two_rates.log_evidence(hits, np.full((400, 2), 2000)) >= math.log(20)
    assert caught.mean() > 0.70 - 3 * math.sqrt(0.7 * 0.3 / 400)


def test_the_interval_ends_where_the_evidence_reaches_its_bar_and_mirrors():
    result, swapped = versus("40/2000", "9/100"), versus("9/100", "40/2000")
    assert result.difference == pytest.approx(0.07)
    assert two_rates.log_evidence([40, 9], [2000, 100], shift=result.interval) == pytest.approx(
        math.log(20), abs=0.03
    )
    assert swapped.interval == pytest.approx([-end for end in result.interval[::-1]])
    assert (result.verdict == "different") == (result.interval[0] > 0)


@pytest.mark.parametrize(
    ("a", "b", "tolerance", "verdict"),
    [
        ("400/2000", "300/2000", None, "different"),
        ("20/100", "1500/10000", None, "undecided"),  # as --fair 20%, this baseline would convict
        ("20000/100000", "20100/100000", None, "undecided"),
        ("20000/100000", "20100/100000", "10%", "same"),
        ("10/100000", "11/100000", "10%", "undecided"),
        ("0/50", "0/70", "10%", "undecided"),
        ("0/0", "3/7", "10%", "undecided"),
        (f"{10**14}/{10**15}", f"{10**14}/{10**15}", "0.01%", "same"),
        ("wolf-white", "wolf-red", None, "different"),
        ("labby", "9000,9000,9000,9000,9000,9000", "10%", "same"),
        ({"gem": 10, "Coin": 90, "dust": 50}, {"coin": 30, "gem": 60, "key": 1}, None, "different"),
    ],
)
def test_verdicts(a, b, tolerance, verdict):
    result = versus(a, b, tolerance=tolerance, details=True)
    assert result.verdict == verdict and repr(result).lower().startswith(verdict)
    assert "nan" not in repr(result)


def test_one_file_may_hold_both(cli, tmp_path):
    rng = np.random.default_rng(0)
    drops = np.concatenate([rng.permutation(np.arange(500) < hits) for hits in (150, 80)]).astype(int)
    pd.DataFrame({"patch": np.repeat(["old", "new"], 500), "drop": drops}).to_csv(
        tmp_path / "log.csv", index=False
    )
    status, out, _ = cli("versus", tmp_path / "log.csv", "--by", "patch", "--json", "--check")
    answer = json.loads(out)
    assert (status, answer["verdict"], answer["difference"]) == (1, "different", pytest.approx(-0.14))
    assert [it["name"] for it in answer["sets"]] == ["old", "new"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (["44/300"], "two data sets"),
        (["44/300", "foletta"], "same kind"),
        (["mendel", "labby"], "--sides"),
        ([__file__] * 2, "twice"),
    ],
)
def test_what_cannot_be_compared_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        versus(*data)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%d.%m.%Y %H:%M"])
def test_a_dated_log_is_cut_at_the_patch(spelling, step):
    days = pd.date_range("2025-02-01", periods=60)
    log = pd.DataFrame({"date": days.strftime(spelling), "kills": 10, "drops": [2] * 32 + [1] * 28})
    sets = versus(log[::step].reset_index(drop=True), since="2025-03-05")
    assert sets.pair.counts.tolist() == [[64, 256], [28, 252]] and "earlier" in sets.names[0]


@pytest.mark.parametrize(
    ("dates", "since", "message"),
    [
        (["01/01/2025", "01/02/2025", "01/03/2025"], "2025-01-03", "day or the month"),
        (["2025-01-01", "2025-03-20", "2025-05-03"], "03/04/2025", "day or the month"),
        (["2025-01-01", "2025-01-02", "2025-01-03"], "2026-01-01", "No row"),
        (["2025-01-01", "2025-01-02", "2025-01-03"], "the patch", "must be dates"),
        (["3 Jan", "4 Jan", "5 Jan"], "2025-01-04", "dates"),
        (["10:00", "11:00", "12:00"], "2025-01-04", "dates"),
    ],
)
def test_a_date_is_never_guessed(dates, since, message):
    with pytest.raises(InputError, match=message):
        versus(pd.DataFrame({"date": dates, "kills": 10, "drops": [1, 3, 2]}), since=since)


def test_a_slip_in_a_log_of_kills_does_not_make_it_a_die():
    log = pd.DataFrame({"patch": ["old", "new"] * 4, "kills": [9, 12, 20, 7] * 2, "drops": [1] * 7 + ["?"]})
    with pytest.raises(InputError, match=r"whole number.*'\?'"):
        versus(log, by="patch")


@pytest.mark.parametrize("step", [1, -1])
def test_running_totals_are_cut_at_the_patch(step):
    days = pd.date_range("2025-02-01", periods=20).strftime("%Y-%m-%d")
    drops = np.cumsum([4] * 10 + [1] * 10)
    log = pd.DataFrame({"date": days, "KC": 30 * np.arange(1, 21), "Drops so far": drops})[::step]
    with pytest.raises(Question) as asked:
        versus(log := log.reset_index(drop=True), since="2025-02-11")
    result = versus(log, since="2025-02-11", **asked.value.choices[0].options)
    assert result.pair.counts.tolist() == [[40, 260], [10, 290]]
