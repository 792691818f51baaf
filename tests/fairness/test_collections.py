"""Rolling low, and several dice at once."""

import itertools
import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logsumexp

from pyanalysis import InputError, Question, dice
from pyanalysis.fairness import lean, mixture
from pyanalysis.fairness.dice import collection
from pyanalysis.fairness.rule import Rule
from pyanalysis.reference import dirichlet
from pyanalysis.reference.softmax import SoftmaxPosterior

LOW_D20 = [20, 17, 18, 22, 19, 24, 14, 16, 16, 18, 10, 13, 18, 7, 15, 11, 14, 4, 13, 11]
LABBY = [53222, 52118, 52465, 52338, 52244, 53285]


def tallies(rows, **options):
    return dice("|".join(",".join(map(str, row)) for row in rows), layout="tally", **options)


def every_tally(rolls, faces):
    return np.array([c for c in itertools.product(range(rolls + 1), repeat=faces) if sum(c) == rolls])


def test_a_low_d20_is_caught_where_the_mixture_alone_is_not():
    result = dice(LOW_D20, layout="tally")
    (die,) = result.dice
    assert repr(result).startswith("Biased: this die rolls low.")
    assert die.log_bf10 < math.log(20) < die.log_evidence
    low, high = (dice(LOW_D20, layout="tally", direction=way).dice[0] for way in ("low", "high"))
    assert (low.verdict, high.verdict) == ("biased", "undecided")
    assert low.log_evidence > die.log_evidence + 1 and low.log_bf10 == die.log_bf10


@pytest.mark.parametrize(
    ("direction", "truth", "is_fair_bet"),
    [(None, [0.5, 0.3, 0.2], True), ("low", [0.5, 0.3, 0.2], True), ("low", [0.7, 0, 0.3], False)],
)
def test_the_evidence_has_a_mean_of_one_at_most(direction, truth, is_fair_bet):
    rule = Rule(np.array([0.5, 0.3, 0.2]), direction=direction, values=np.array([1.0, 2, 6]))
    counts = every_tally(12, 3)
    mean = stats.multinomial.pmf(counts, 12, truth) @ np.exp(rule.log_evidence(counts))
    assert mean == pytest.approx(1) if is_fair_bet else mean < 1


@pytest.mark.parametrize("direction", ["low", "high"])
def test_a_planned_direction_is_the_exact_tail_of_the_total(direction, monkeypatch):
    shares, values, counts = np.array([0.5, 0.3, 0.2]), np.array([-1.0, 0, 4]), every_tally(15, 3)
    totals = counts @ values * (1 if direction == "high" else -1)
    tails = (totals >= totals[:, None]) @ stats.multinomial.pmf(counts, 15, shares)
    assert lean.p_value(counts, shares, values, direction) == pytest.approx(tails, abs=1e-10)
    monkeypatch.setattr(lean, "MOST_TOTALS", 0)
    assert (lean.p_value(counts, shares, values, direction) >= tails - 1e-12).all()


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(2, 8), st.integers(0, 10**6), st.booleans())
def test_tabulated_bayes_factors_are_the_plain_ones(faces, rolls, is_even):
    shares = np.full(faces, 1 / faces) if is_even else (w := 30.0 ** -np.arange(faces)) / w.sum()
    counts, priors = np.random.default_rng(rolls).multinomial(rolls, shares, 60), mixture.priors(shares)
    plain = dirichlet.log_bayes_factor(counts[:, None], priors, shares)
    assert mixture.log_fair_factors(counts, priors) == pytest.approx(plain, abs=1e-7)


def test_a_collections_evidence_has_a_mean_of_one():
    rule, own = Rule(np.full(3, 1 / 3), values=np.arange(3.0)), every_tally(6, 3)
    pairs = np.array(list(itertools.product(own, repeat=2)))
    uneven = mixture.log_fair_factors(pairs, mixture.priors(rule.shares)).sum(axis=1)
    leaning = lean.log_factors(pairs, rule.shares, rule.values, None).sum(axis=1)
    evidence = collection.log_evidence(rule.log_evidence(pairs), uneven, leaning)
    assert logsumexp(evidence + stats.multinomial.logpmf(pairs, 6, rule.shares).sum(axis=1)) == pytest.approx(
        0, abs=1e-9
    )
    assert tallies(pairs[40]).collection.log_evidence == pytest.approx(evidence[40])


def test_stantons_ten_sided_dice_are_guilty_together_and_none_alone():
    result = dice("stanton")
    tens = next(group for group in result.collection.groups if group.name == "10-sided")
    assert (tens.size, tens.verdict) == (26, "biased")
    assert {die.verdict for die in result.dice if die.counts.size == 10} == {"undecided"}
    assert repr(result).startswith("Biased: these 95 dice are not all fair.")


@pytest.mark.parametrize("planned", [False, True])
def test_no_die_is_accused_unless_its_collection_is(planned):
    """Between the two, a die reaches its own bar before the collection does."""
    seen = set()
    for sixes in range(140, 165):
        result = tallies([[100] * 5 + [sixes], [100] * 6], planned=planned)
        first = result.dice[0]
        odds = 1 / first.p_value if planned else math.exp(first.log_evidence)
        assert (first.verdict == "biased") == (odds >= result.to_dict()["bar"])
        assert first.verdict != "biased" or result.verdict == "biased"
        seen.add((first.verdict, first.rule.bar))
    assert ("biased", 40) in seen and (planned or ("undecided", 60) in seen)


def test_dice_that_were_picked_are_not_convicted_together():
    odd = [[88, 112, 88, 112, 80, 120], [120, 80, 88, 112, 88, 112]] * 3
    assert (tallies(odd).verdict, tallies(odd, picked_from=1000).verdict) == ("biased", "undecided")


def test_the_spread_and_best_guesses_are_the_collection_models():
    rows = [[52, 44, 49, 55], [19, 30, 21, 30], [3, 0, 1, 2], [240, 260, 290, 210]]
    result = tallies(rows)
    model = SoftmaxPosterior(rows)
    sigma = model.margins["sigma"]
    # The stand-in's prior is skewed, which moves an estimate by a small part of its sd.
    assert result.collection.spread.mean == pytest.approx(sigma.mean(), abs=0.1 * sigma.std())
    guesses = np.array([die.shrunken_shares for die in result.dice])
    assert guesses == pytest.approx(model.theta_means(), abs=0.1 * model.margins["theta[2,1]"].std())


def test_a_bag_says_which_dice_differ_in_every_form(cli):
    rows = "|".join(["300,250,200,150,100,50", "170,170,170,170,170,170", "5,5,5,5,5,5"])
    assert "die 1 rolls lower than die 2." in cli("dice", rows)[1]
    answer = json.loads(cli("dice", rows, "--json")[1])
    assert [die["differs_from"] for die in answer["dice"]] == [["die 2"], ["die 1"], []]
    assert [die["mean"]["leans"] for die in answer["dice"]] == ["low", None, None]
    assert answer["dice"][0]["mean"]["seen"] == pytest.approx(2800 / 1050)
    assert {"verdict", "log_evidence", "spread"} <= answer["collection"].keys()
    assert "mean,mean_fair,mean_low,mean_high,leans,differs_from" in cli("dice", rows, "--csv")[1]


@pytest.mark.parametrize("naming", ["die", "Die colour", "color"])
def test_by_brand_compares_brands_whose_flaws_would_cancel_if_pooled(naming):
    shapes = {"even": [[50, 50, 50, 50]] * 2, "odd": [[70, 30, 70, 30], [30, 70, 30, 70]]}
    rows = [
        (brand, f"no. {number}", face)
        for brand, own in shapes.items()
        for number, counts in enumerate(own)
        for face in np.random.default_rng(number).permutation(np.repeat([1, 2, 3, 4], counts))
    ]
    log = pd.DataFrame(rows, columns=["brand", naming, "roll"])
    groups = dice(log, by="brand").collection.groups
    assert [(it.name, it.size, it.verdict) for it in groups] == [
        ("even", 2, "undecided"),
        ("odd", 2, "biased"),
    ]
    assert groups[0].spread.mean < groups[1].spread.mean
    pooled = dice(log, by="brand", layout="rolls")
    assert [die.data.counts for die in pooled.dice] == [(100,) * 4] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": "52,48"}, "three or more"),
        ({"data": "mendel"}, "numbered"),
        ({"data": LABBY, "face": 1}, "one of"),
    ],
)
def test_a_direction_needs_numbers(options, message):
    with pytest.raises(InputError, match=message):
        dice(**options, direction="low")


def test_typed_rolls_are_not_accused_as_a_tally():
    with pytest.raises(Question, match="more like rolls"):
        dice("4,17,3,20,11,8,2,1,5,13,9,19")
    assert dice("14,17,13,20,11,18,12,15").dice[0].rolls == 120
