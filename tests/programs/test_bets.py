"""The error rates behind `review`, on draws whose law is known."""

import numpy as np
import pytest
from scipy import stats

from pyanalysis.stats.bets import Bets, least_error, normal_quantiles
from pyanalysis.validation.review.feedback import gains_on_a_pair


def proved(gains, risk):
    bets = Bets(np.ones(1), risk)
    for gain in gains:
        bets.play(np.array([gain]))
    return bets.proved_at is not None


def test_fair_gains_pass_the_bar_no_more_often_than_the_risk():
    runs, risk = 300, 0.2
    alarms = sum(proved(it, risk) for it in np.random.default_rng(0).choice([-1.0, 1.0], (runs, 40)))
    assert 0 < alarms <= stats.binom.isf(0.001, runs, risk)


def test_the_least_error_has_its_power():
    def gains(error):
        return np.tanh(normal_quantiles() + error)

    runs, error = 100, least_error(gains, 60, 0.01, 0.95)
    caught = [
        sum(proved(it, 0.01) for it in np.random.default_rng(0).choice(gains(size), (runs, 60)))
        for size in (error, error / 3)
    ]
    assert caught[0] >= stats.binom.ppf(0.001, runs, 0.95) > caught[1]


def test_a_lost_round_never_helps():
    assert proved([1.0] * 20, 0.01) and not proved([1.0, np.nan] * 20, 0.01)


@pytest.mark.parametrize(("scale", "signs"), [(1, [0, 0]), (0.5, [-1, 1]), (2, [1, -1])])
def test_the_bets_on_a_pair_gain_only_from_the_wrong_spread(scale, signs):
    points = np.array([0, 1.0])
    first, second = np.random.default_rng(0).normal(points, scale, (6000, 2)).T
    heights = zip(
        -0.5 * (first[:, None] - points) ** 2, -0.5 * (second[:, None] - points[::-1]) ** 2, strict=True
    )
    gains = np.array([gains_on_a_pair(*both) for both in heights])
    z = gains.mean(axis=0) / stats.sem(gains)
    assert (np.sign(z) * (np.abs(z) > 4)).tolist() == signs
