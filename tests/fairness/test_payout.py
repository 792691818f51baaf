import itertools
import json
import math

import numpy as np
import pandas as pd
import pytest

from pyanalysis import InputError, Question, payout, plan, rate
from pyanalysis.fairness.payouts.payout import tallied
from pyanalysis.fairness.payouts.rule import PayoutRule
from pyanalysis.fairness.simulate import power

PAYTABLE = {1: 0.15, 2: 0.08, 5: 0.03, 20: 0.008, 100: 0.003}
PRIZES = np.array([0.0, *PAYTABLE])


def chances(scale):
    winning = scale * np.array([*PAYTABLE.values()])
    return np.append(1 - winning.sum(), winning)


def log(spins, scale=1.0, bet=1.0):
    """With exactly average luck."""
    won = np.random.default_rng(0).permutation(np.repeat(PRIZES, np.rint(spins * chances(scale)).astype(int)))
    return pd.DataFrame({"bet": bet, "win": bet * won})


@pytest.fixture
def saved(tmp_path):
    def save(text, name="log.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.mark.parametrize("with_paytable", [False, True])
@pytest.mark.parametrize("after_a_loss", [8, 30])
def test_the_evidence_has_a_mean_of_one_at_most_when_bets_follow_the_wins(with_paytable, after_a_loss):
    prizes, shares = np.array([0, 1, 6.0]), np.array([0.6, 0.3, 0.1])
    rule, mean = PayoutRule(prizes, 0.9, 6, shares if with_paytable else None), 0
    for spins in map(list, itertools.product(range(3), repeat=4)):
        bets = np.append(8, np.where(prizes[spins][:-1] > 0, 8, after_a_loss))
        _, by_size = tallied(bets, prizes[spins], prizes)
        mean += shares[spins].prod() * math.exp(rule.log_evidence(by_size.sum(axis=0), by_size))
    assert mean == pytest.approx(1) if after_a_loss == 8 else 0.5 < mean < 1


@pytest.mark.parametrize("stakes", [(0.2, 5), (5, 0.2)])
@pytest.mark.parametrize("is_free_spin", [False, True])
def test_a_prize_that_does_not_scale_with_the_bet_is_no_bias(stakes, is_free_spin):
    spins = pd.concat([log(20_000, bet=stake) for stake in stakes], ignore_index=True)
    if is_free_spin:
        spins = pd.concat([spins, spins[::100].assign(bet=0, win=20)]).sort_index(kind="stable")
    else:
        spins.loc[::100, "win"] += 20
    overall = 0.92 + 0.2 / 2.6
    result = payout(spins, fair=overall, top_prize=200)
    assert result.per_spin > 1.4 and result.paid_back == pytest.approx(overall)
    assert result.verdict == "undecided" and result.interval[0] < overall < result.interval[1]


def test_small_bets_that_pay_too_little_are_named_as_such_and_never_against_the_money():
    def judged(large_ones_pay):
        spins = pd.concat([log(60_000, 0.7), log(1000, large_ones_pay, bet=1000)], ignore_index=True)
        return payout(spins, fair=0.92, top_prize=100)

    assert judged(1).pays == "low" and "some or all sizes of bet" in judged(1).describe().headline
    assert judged(1.3).paid_back > 0.92 and judged(1.3).verdict == "undecided"


def test_one_correction_of_the_top_prize_is_enough():
    spins = {"bet": [1, 0, 0, 1, 2, 0, 1], "win": [0, 0, 0, 7, 20, 21, 9]}
    with pytest.raises(InputError, match=r"3 spins.* spin 5 of the log.* won 41 with the 1 free.*least 21:"):
        payout(spins, fair=0.9, top_prize=5)
    assert payout(spins, fair=0.9, top_prize=21).spins == 4


def test_the_power_against_a_machine_that_pays_15_percent_less():
    caught = power(
        PayoutRule(PRIZES, 0.92, 100), chances(0.85), "biased", 50_000, 1000, np.random.default_rng(0)
    )
    assert caught > 0.99 - 3 * math.sqrt(0.99 * 0.01 / 1000)


def test_only_the_claim_of_too_little_needs_the_top_prize():
    stingy, generous = log(60_000, 0.8), log(60_000, 1.25)
    bare = payout(stingy, fair="92%")
    assert (bare.verdict, bare.interval[1]) == ("undecided", math.inf) and "--top-prize" in repr(bare)
    told = payout(stingy, fair="92%", top_prize="100x")
    assert (told.verdict, told.pays, told.paid_back) == ("biased", "low", pytest.approx(0.736))
    assert told.interval[0] < 0.736 < told.interval[1] < 0.92
    assert payout(generous, fair="92%").pays == "high"
    assert payout(generous, fair="92%", direction="low", tolerance="1%").verdict == "fair"
    assert [
        payout(log(100_000), fair=0.92, tolerance=0.15, top_prize=top).verdict for top in (None, 100)
    ] == ["undecided", "fair"]


def test_a_paytable_shows_prizes_that_are_off_though_the_return_is_not():
    result = payout({"bet": [1] * 2000, "win": [0, 0, 0, 0, 0, 0, 1, 1, 2, 5] * 200}, paytable=PAYTABLE)
    assert (result.verdict, result.pays) == ("biased", None) and "Expected" in repr(result)


def test_cheating_only_the_large_bets_is_not_called_fair():
    spins = pd.concat([log(300_000), log(10_000, 0.2, bet=100)]).sample(frac=1, random_state=0)
    result = payout(spins, fair="92%", top_prize=100, tolerance="10%")
    assert not result.within_tolerance and (result.verdict, result.pays) == ("biased", "low")


def test_many_different_prizes_are_binned_without_adding_evidence():
    won = np.random.default_rng(0).exponential(0.8, 5000)
    prizes, by_size = tallied(np.ones(5000), won, None)
    assert prizes.size < 2100 and by_size.sum(axis=0) @ prizes == pytest.approx(won.sum())
    exact = PayoutRule(won, 0.92, 20).log_evidence(np.ones(5000))
    assert exact - 0.01 < PayoutRule(prizes, 0.92, 20).log_evidence(by_size.sum(axis=0)) <= exact


@pytest.mark.parametrize(
    "text",
    [
        "bet,win\n1,0\n2.5,1250\n1,0.5\n",
        'Time,Stake,Payout,Balance\n10:00,$1.00,,9\n10:01,$2.50,"$1,250.00",8\n10:02,$1.00,$0.50,7\n',
        "Einsatz (bet);Gewinn (win)\n1,00 €;0,00 €\n2,50 €;1.250,00 €\n1,00 €;0,50 €\n",
        "Stake,Win\n£1,0p\n£2.50,£1250\n100p,50p\n",
        "wager,net\n1,-1\n2.5,1247.5\n1,-0.5\n",
        "bet,win\n-1,0\n-2.5,1000\n0,250\n-1,0.5\n",
        "spin,bet,won,prize\n1,1,0,0\n2,2.5,1,1250\n3,1,1,0.5\nTotal,4.5,2,1250.5\n",
        '[{"bet": 1, "win": 0}, {"bet": 2.5, "win": 1250}, {"bet": 1, "win": 0.5}]',
    ],
)
def test_logs_as_people_save_them(text, saved):
    spins = payout(saved(text), fair=0.9).data
    assert (spins.bets.tolist(), spins.wins.tolist()) == ([1, 2.5, 1], [0, 1250, 0.5])


def test_a_long_log_is_read_as_a_short_one_is(saved):
    spins = log(20_000, bet=2).assign(balance=range(20_000))
    text = f"My session\n{spins.to_csv()}Total,{spins.bet.sum()},{spins.win.sum()},\n"
    result = payout(saved(text), fair=0.92)
    assert (result.spins, result.paid_back) == (20_000, pytest.approx(0.92))


def test_a_quoted_amount_may_come_late_in_a_long_log(saved):
    text = "time,bet,win,note\n" + "10:00:00,$1.00,$0.00,\n" * 20_000 + '10:00:01,$10.00,"$2,000.00",\n'
    assert payout(saved(text), fair=0.92).data.wins.sum() == 2000


@pytest.mark.parametrize("spins", [1000, 20_000])
def test_several_machines_are_pooled_only_if_asked(spins, saved):
    floor = [log(spins, scale).assign(machine=name) for name, scale in (("0417", 1), ("0522", 0))]
    file = saved(pd.concat(floor).to_csv(index=False))
    with pytest.raises(Question) as asked:
        payout(file, fair=0.92)
    paid = [payout(file, fair=0.92, **choice.options).paid_back for choice in asked.value.choices]
    assert paid == pytest.approx([0.92, 0, 0.46]) and payout(file, fair=0.92, machine="0522").spins == spins
    with pytest.raises(InputError, match="not in the log"):
        payout(file, fair=0.92, machine=9)


def test_a_game_that_numbers_the_spins_is_no_machine():
    assert payout(log(1000).assign(game=range(1000)), fair=0.92).spins == 1000


@pytest.mark.parametrize(
    "text",
    [
        "prize,chance\n2,20%\n50,1 in 100\n",
        "symbol,pays,weight\nnone,0,79\ncherry,2x,15\nplum,2x,5\nbar,50x,1\n",
        "2,0.2\n50,0.01\n",
    ],
)
def test_paytables_as_people_write_them(text, saved):
    rule = payout({"bet": [1, 1], "win": [0, 2]}, paytable=saved(text)).rule
    assert (rule.prizes.tolist(), rule.fair, rule.top_prize) == ([0, 2, 50], pytest.approx(0.9), 50)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("920/1000", {"fair": 0.92}, "Totals cannot"),
        ({"bet": [1, 1], "win": [0, 5]}, {}, "--fair 92%"),
        ({"bet": [1, 1], "win": [0, 5]}, {"fair": 92}, "such as 92%"),
        ({"bet": [1, 1], "win": [0, 5]}, {"fair": 0.9, "top_prize": 4}, "spin 2 of the log.* 5 times"),
        ({"bet": [1, 1], "win": [0, 7]}, {"paytable": PAYTABLE}, "not in the paytable"),
        ({"bet": [1, 1], "win": [0, 5]}, {"paytable": PAYTABLE, "fair": "96%"}, "returns 92%"),
        ({"bet": [1, 1], "win": [0, 5]}, {"paytable": {2: 30, 5: 2}}, "more than 1"),
        ({"bet": [1, 1], "win": [2, "5k"]}, {"fair": 0.9}, "no amount"),
        ({"bet": ["500", "1.000"], "win": ["0", "2.500"]}, {"fair": 0.9}, "thousands or decimals"),
        ({"bet": ["50p", "2"], "win": ["0", "£4"]}, {"fair": 0.9}, "different units"),
        ({"bet": ["$1", "€1"], "win": [0, 5]}, {"fair": 0.9}, "different units"),
        ({"Bet (credits)": [8, 8], "Win ($)": [0, 5]}, {"fair": 0.9}, "different units"),
        ({"bet": [1, 1], "win": [None, None]}, {"fair": 0.9}, "is empty"),
        ({"a": [1, 1], "b": [0, 5]}, {"fair": 0.9}, "--bet and --win"),
    ],
)
def test_bad_input_is_explained(data, options, message):
    with pytest.raises(InputError, match=message):
        payout(data, **options)


def test_a_top_prize_may_be_less_than_the_bet():
    assert payout({"bet": [1, 1], "win": [0.5, 0.9]}, fair=0.9, top_prize=0.95).interval[1] <= 0.95


def test_a_column_of_jackpots_may_be_left_out_of_the_wins():
    spins = {"bet": [1, 1, 2], "win": [None, 2, 0], "handpay": [50, 0, None]}
    with pytest.raises(Question) as asked:
        payout(spins, fair=0.9)
    assert [payout(spins, fair=0.9, **it.options).data.wins.sum() for it in asked.value.choices] == [52, 2]


def test_a_jackpot_may_come_late_in_a_long_log(saved):
    file = saved("time,bet,win,handpay\n" + "10:00:00,1,0,\n10:00:01,1,2,\n" * 10_000 + "10:00:02,1,0,500\n")
    with pytest.raises(Question) as asked:
        payout(file, fair=0.9)
    assert payout(file, fair=0.9, **asked.value.choices[0].options).data.wins.sum() == 20_500


def test_semicolons_beside_decimal_commas(saved):
    file = saved("Einsatz;Gewinn\n" + "2,00 €;0,00 €\n2,00 €;3,00 €\n" * 30)
    assert payout(file, fair=0.9, bet="Einsatz", win="Gewinn").paid_back == 0.75


def test_the_forecast_is_for_the_verdict_that_would_come_first():
    result = payout(log(1000), fair=0.92, top_prize=100, tolerance="10%")
    assert "proving it fair takes" in " ".join(repr(result).split())
    enough = log(round(result.spins_for_fair, -3) + 1000)
    assert payout(enough, fair=0.92, top_prize=100, tolerance="10%").verdict == "fair"


def test_two_columns_of_wins_are_a_question():
    with pytest.raises(Question) as asked:
        payout({"bet": [1, 1], "base win": [0, 2], "total win": [0, 5]}, fair=0.9)
    assert [choice.options["win"] for choice in asked.value.choices] == ["base win", "total win"]


@pytest.mark.parametrize("columns", [None, ["Bet", "Payout"]])
def test_rate_points_to_payout(columns, saved):
    with pytest.raises(InputError, match="pyanalysis payout"):
        rate(saved("Bet,Payout\n" + "1,0\n1,5\n1,0\n" * 20), fair="92%", column=columns)
    assert "payout" in repr(rate("870/1000", fair="92%"))


def test_the_command_and_its_plan(cli, saved):
    answer = json.loads(cli("payout", saved(log(1000).to_csv()), "--fair", "92%", "--json")[1])
    assert (answer["verdict"], answer["return"], answer["interval"][1]) == (
        "undecided",
        pytest.approx(0.92),
        None,
    )
    planned = plan(paytable=PAYTABLE, bias="-15%", simulations=400, seed=0)
    rule, spins = planned.scenario.rule, planned.needed["one_look"]
    error = 4 * math.sqrt(2 * 0.8 * 0.2 / 400)
    fewer_jackpots = chances(1) + np.array([1, 0, 0, 0, 0, -1]) * 0.15 * 0.92 / 100
    hidden, *others = (
        power(rule, truth, "biased", spins, 400, np.random.default_rng(1))
        for truth in (planned.scenario.truth, chances(0.85), fewer_jackpots)
    )
    assert planned.scenario.truth @ PRIZES == pytest.approx(0.85 * 0.92)
    assert hidden == pytest.approx(0.8, abs=error) and min(others) > 0.8 - error
