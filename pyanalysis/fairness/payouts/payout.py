"""Does it pay what it claims?"""

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number
from pyanalysis.counts import Source
from pyanalysis.counts.paytables import PaytableSource
from pyanalysis.counts.spins import Spins, read_spins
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
    win: str | int | None = None,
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
        bet, win: The columns, where the header does not say.
        tolerance, direction, picked_from, sheet: As for `rate`.
        details: Print the evidence too.
    """
    claim = claimed(fair, top_prize, paytable)
    allowed, way = options.chosen_tolerance(tolerance), options.chosen_direction(direction)
    suspects, chance = options.chosen_picked_from(picked_from), options.chosen_risk(risk)
    reading = read_spins(log, bet=bet, win=win, sheet=sheet)
    (spins,) = reading.items
    prizes, by_size = tallied(
        spins.bets, _prizes(spins, claim), claim.paytable.prizes if claim.paytable else None
    )
    chances = claim.paytable.chances if claim.paytable else None
    rule = PayoutRule(prizes, claim.fair, claim.top_prize, chances, allowed, way, suspects, chance)
    return PayoutResult(spins, rule, by_size, reading.summary, details=details)


def tallied(bets: Floats, won: Floats, prizes: Floats | None) -> tuple[Floats, Floats]:
    """The prizes, and the counts by size of bet and prize.

    Where there are too many, a spin is shared between the two prizes around its own. That keeps the mean, and
    can only lower the evidence.
    """
    if prizes is None:
        prizes = np.union1d(won, [0.0, won.max() or CENT])
        if prizes.size > MOST_PRIZES:
            prizes = np.append(0, np.geomspace(prizes[1], prizes[-1], MOST_PRIZES))
    below = np.minimum(np.searchsorted(prizes, won, side="right"), prizes.size - 1) - 1
    part = (won - prizes[below]) / (prizes[below + 1] - prizes[below])
    size = np.minimum(np.rint(np.log2(np.maximum.accumulate(bets) / bets)), SIZES.size - 1).astype(int)
    cell, cells = size * prizes.size + below, SIZES.size * prizes.size
    counts = np.bincount(cell, 1 - part, cells) + np.bincount(cell + 1, part, cells)
    return prizes, counts.reshape(SIZES.size, -1)


def _prizes(spins: Spins, claim: Claimed) -> Floats:
    """Each win over its bet, held to what the machine is said to offer."""
    won, slack = spins.wins / spins.bets, CENT / spins.bets
    if claim.paytable:
        prizes = claim.paytable.prizes
        offered = prizes[np.searchsorted((prizes[1:] + prizes[:-1]) / 2, won)]
        advice = "which is not in the paytable. Its prizes must be multiples of the bet, and all be listed"
    else:
        offered = np.minimum(won, claim.top_prize or np.inf)
        advice = "which is more than the top prize. Give the most that a spin can win, with its free spins"
    # A cent is no small matter where the bets are in a dear currency.
    if (is_odd := np.abs(won - offered) > np.minimum(slack, 0.1) + 1e-9 * won).any():
        spin = int(is_odd.argmax())
        raise InputError(f"Spin {spin + 1:,} won {won[spin]:,.6g} times its bet, {advice}.")
    return offered
