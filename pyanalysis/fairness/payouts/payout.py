"""Does it pay what it claims?"""

import math

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number
from pyanalysis.core.words import counted
from pyanalysis.counts import Source
from pyanalysis.counts.paytables import PaytableSource
from pyanalysis.counts.request import Names
from pyanalysis.counts.spins import Spins, read_spins
from pyanalysis.counts.values import listed
from pyanalysis.fairness import options
from pyanalysis.fairness.payouts.claim import Claimed, claimed
from pyanalysis.fairness.payouts.result import PayoutResult
from pyanalysis.fairness.payouts.rule import SIZES, PayoutRule
from pyanalysis.fairness.rule import RISK
from pyanalysis.reference.numerics import Floats

MOST_PRIZES = 2000
CENT = 0.01  # by which a win may have been rounded


def payout(
    log: Source,
    *,
    fair: Number | None = None,
    top_prize: Number | None = None,
    paytable: PaytableSource | None = None,
    bet: str | int | None = None,
    win: Names = None,
    machine: str | int | None = None,
    tolerance: Number | None = None,
    direction: str | None = None,
    picked_from: int | None = None,
    risk: Number = RISK,
    sheet: str | None = None,
    details: bool = False,
) -> PayoutResult:
    """Call a machine's return to player `biased`, `fair` to within `tolerance`, or `undecided`.

    Each claim is wrong at most `risk` of the time, however often the log was looked at and however the bets
    were chosen.

    Args:
        log: A file or a DataFrame, with a row for each spin.
        fair: The return that is claimed, such as `92%`.
        top_prize: The most that a spin can win, as a multiple of its bet. Proving too low a return needs it.
        paytable: Instead of those two: a file, or a mapping, of each prize and its chance.
        bet, win: The columns, where the header does not say. Several columns of wins are added up.
        machine: Where the log has several: the one to judge, or `all` to take them together.
        tolerance, direction, picked_from, sheet: As for `rate`.
        details: Print the evidence too.
    """
    claim = claimed(fair, top_prize, paytable)
    allowed, way = options.chosen_tolerance(tolerance), options.chosen_direction(direction)
    suspects, chance = options.chosen_picked_from(picked_from), options.chosen_risk(risk)
    reading = read_spins(log, bet=bet, win=win, machine=machine, sheet=sheet)
    (spins,) = reading.items
    prizes, by_size = tallied(
        spins.bets, _prizes(spins, claim), claim.paytable.prizes if claim.paytable else None
    )
    chances = claim.paytable.chances if claim.paytable else None
    rule = PayoutRule(prizes, claim.fair, claim.top_prize, chances, allowed, way, suspects, chance)
    return PayoutResult(spins, rule, by_size, reading.summary, details=details)


def tallied(bets: Floats, won: Floats, prizes: Floats | None) -> tuple[Floats, Floats]:
    """The prizes, and the counts by size of bet and prize.

    A spin is shared between the two sizes around its own, and likewise where there are too many prizes. That
    keeps the totals, and can only lower the evidence.
    """
    if prizes is None:
        prizes = np.union1d(won, [0.0, won.max() or CENT])
        if prizes.size > MOST_PRIZES:
            prizes = np.append(0, np.geomspace(prizes[1], prizes[-1], MOST_PRIZES))
    (prize, part), (size, larger) = _between(prizes, won), _between(SIZES, bets / bets[0])
    cell, cells = size * prizes.size + prize, SIZES.size * prizes.size
    counts = sum(
        np.bincount(cell + up, share * (1 - part), cells) + np.bincount(cell + up + 1, share * part, cells)
        for up, share in ((0, 1 - larger), (prizes.size, larger))
    )
    return prizes, np.reshape(counts, (SIZES.size, -1))


def _between(grid: Floats, values: Floats) -> tuple[np.ndarray, Floats]:
    """The point below each value, and how far it is towards the next."""
    below = np.minimum(np.searchsorted(grid, values, side="right"), grid.size - 1) - 1
    return below, np.minimum((values - grid[below]) / np.diff(grid)[below], 1)


def _prizes(spins: Spins, claim: Claimed) -> Floats:
    """Each win over its bet, held to what the machine is said to offer."""
    won, slack = spins.wins / spins.bets, CENT / spins.bets
    if claim.paytable:
        prizes = claim.paytable.prizes
        offered = prizes[np.searchsorted((prizes[1:] + prizes[:-1]) / 2, won)]
    else:
        offered = np.minimum(won, claim.top_prize or np.inf)
    # A cent is no small matter where the bets are in a dear currency.
    if (is_odd := np.abs(won - offered) > np.minimum(slack, 0.1) + 1e-9 * won).any():
        raise InputError(_not_offered(spins, won, is_odd, bool(claim.paytable)))
    return offered


def _not_offered(spins: Spins, won: Floats, is_odd: np.ndarray, has_paytable: bool) -> str:
    """Names the largest, so that one correction is enough."""
    spin, many = int(np.where(is_odd, won, -1).argmax()), counted(int(is_odd.sum()), "spin")
    free = int(spins.places[spin + 1] - spins.places[spin]) - 1
    counting = ", counting free ones" * spins.has_free
    earned = f" with the {counted(free, 'free spin')} after it" * bool(free)
    largest = (
        f"The largest is spin {spins.places[spin] + 1:,} of the log{counting}: it bet "
        f"{spins.bets[spin]:,.10g} and won {spins.wins[spin]:,.10g}{earned}, "
        f"or {won[spin]:,.6g} times its bet."
    )
    if has_paytable:
        missing = listed(dict.fromkeys(f"{prize:.6g}" for prize in np.unique(won[is_odd])[::-1]))
        return (
            f"{many} won a multiple of the bet that is not in the paytable: {missing}. {largest} List every "
            "prize. If some are no fixed multiple of the bet, give --fair and --top-prize instead."
        )
    return (
        f"{many} won more than the top prize. {largest} So --top-prize is at least {math.ceil(won[spin])}: "
        "give the most that the rules let a spin win, with its free spins."
    )
