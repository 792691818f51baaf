"""What a machine is said to pay, from the options that `payout` and `plan` share."""

from dataclasses import dataclass

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, positive
from pyanalysis.core.words import percent
from pyanalysis.counts.paytables import Paytable, PaytableSource, read_paytable

MOST_RETURN = 2
MOST_TOP_PRIZE = 1e9
ROUNDING = 0.005  # a claim of 92% may stand for a paytable's 91.6%


@dataclass(frozen=True, eq=False)
class Claimed:
    fair: float
    top_prize: float | None
    paytable: Paytable | None
    """Only if it gives each prize's chance."""


def claimed(fair: Number | None, top_prize: Number | None, paytable: PaytableSource | None) -> Claimed:
    stated = None if fair is None else chosen_return(fair, "--fair")
    top = None if top_prize is None else positive(_without_times(top_prize), "--top-prize")
    table = None if paytable is None else read_paytable(paytable)
    if table:
        if top not in (None, table.prizes[-1]):
            raise InputError(f"--top-prize {top_prize} is not the paytable's, {table.prizes[-1]:g}. Drop it.")
        top = float(table.prizes[-1])
    if table and table.chances is not None:
        implied = float(table.prizes @ table.chances)
        if implied > MOST_RETURN:
            raise InputError(
                f"The paytable returns {implied:,.0%}. Write each chance as 0.008, 0.8% or 1 in 125."
            )
        if stated is not None and abs(stated - implied) > ROUNDING:
            raise InputError(
                f"The paytable returns {percent(implied, 4)}, not the {fair} of --fair. Drop one."
            )
        stated = implied
    else:
        table = None
    if stated is None:
        raise InputError(
            "Say what it should pay back: --fair 92%, or a --paytable of prizes and their chances."
        )
    if top is not None and not stated < top <= MOST_TOP_PRIZE:
        raise InputError(
            f"The top prize is a multiple of the bet, above the return and at most {MOST_TOP_PRIZE:.0e}, "
            f"not {top:g}."
        )
    return Claimed(stated, top, table)


def chosen_return(value: Number, what: str) -> float:
    if (share := positive(value, what)) > MOST_RETURN:
        raise InputError(
            f"{what} is the part of the bets that is paid back, such as 92% or 0.92, not {value}."
        )
    return share


def _without_times(prize: Number) -> Number:
    return prize.strip().strip("xX×") if isinstance(prize, str) else prize
