"""Logs of bets and wins."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.core.words import counted
from pyanalysis.counts import headings
from pyanalysis.counts.grids.columns import Column, Grid
from pyanalysis.counts.grids.files import Contents, file_contents, tables_in
from pyanalysis.counts.grids.table import Table
from pyanalysis.counts.grids.text import text_grid
from pyanalysis.counts.layouts.remarks import not_read
from pyanalysis.counts.money import amounts
from pyanalysis.counts.questions import read_or_ask
from pyanalysis.counts.request import Options, Request, Unclear, names
from pyanalysis.counts.sources import Data, Source
from pyanalysis.counts.tallies import Reading
from pyanalysis.counts.values import key, quoted, value_of

BET = re.compile(rf"{headings.BET.pattern}|\b(coins? in|cost|spent)\b")
WIN = re.compile(rf"{headings.PAYOUT.pattern}|\b(pays|coins? out)\b")
EXTRA_WIN = re.compile(r"\b(jackpots?|hand ?pays?|bonus|feature|progressive)\b")
METER = re.compile(r"\b(meter|balance|pool|triggered|round)\b")
NET = re.compile(r"\b(net|profit)\b")
NO_AMOUNT = re.compile(r"\b(id|type|time|date|lines?|level|multiplier|cumulative|running)\b|%")
ALL_MACHINES, MOST_OFFERED = "all", 3
MOST_TOTALS = 3  # in a header, and in the last row
HEAD = 20_000  # characters of a long log, from which its columns are chosen


@dataclass(frozen=True, eq=False)
class Spins:
    """In order. Every bet is positive: what free spins won is counted with the spin that earned them."""

    bets: NDArray[np.float64]
    wins: NDArray[np.float64]
    places: NDArray[np.intp]
    """Where each stands among all the log's spins, free ones too, from 0. One more marks the log's end."""

    @property
    def has_free(self) -> bool:
        return bool(self.places[-1] > self.bets.size)


def read_spins(source: Source, **given: object) -> Reading[Spins]:
    """The options are `bet`, `win`, `machine` and `sheet`."""
    is_totals = isinstance(source, str) and re.fullmatch(r"[\d.,\s]+/[\d.,\s]+", source)
    if is_totals or not (contents := _contents(source)):
        raise InputError(
            "payout needs a log with each spin's bet and win. Totals cannot be judged: they do not show how "
            "much came from a few large prizes."
        )
    return read_or_ask(lambda options: [_spins(contents, options)], given)[0]


def _contents(source: Source) -> Contents | None:
    if isinstance(source, Mapping):  # of columns
        return {"": Grid([Column.of_cells(str(name), np.ravel(cells)) for name, cells in source.items()])}
    return file_contents(source) if isinstance(source, str) else Data(source).contents


def _spins(contents: Contents, options: Options) -> Reading[Spins]:
    notes: list[str] = []
    is_long = isinstance(contents, str) and len(contents) > 10 * HEAD
    # Rows of subtotals are known only by a label in some other column.
    if (
        isinstance(contents, str)
        and is_long
        and contents.count("otal") + contents.count("OTAL") <= MOST_TOTALS
    ):
        # Times and balances differ in every row, and would cost far more to read than the two that matter.
        head = only_table(contents[: contents.rfind("\n", 0, HEAD)], options.get("sheet"), [])
        chosen = _columns(head, options)
        notes += _unread(head, chosen)
        wanted = (*chosen, *_machines(head))
        places = [place for column in wanted for place, c in head.places.items() if c is column]
        table = only_table({"": text_grid(contents, Request(), only=places)}, None, notes)
        bet, win, *extras = (table.places[place] for place in places[: len(chosen)])
    else:
        table = only_table(contents, options.get("sheet"), notes)
        bet, win, *extras = chosen = _columns(table, options)
        notes += _unread(table, chosen)
    if not any(column.filled for column in (win, *extras)):
        raise InputError(f"{win.name!r} is empty. If no spin won anything, write 0 there.")
    bets, wins, *more = amounts(bet, win, *extras)
    for extra in more:
        wins = np.where(np.isnan(extra), wins, np.nan_to_num(wins) + extra)
    is_spin = (~np.isnan(bets) | ~np.isnan(wins)) & _rows_of_machine(table, options.get("machine"), notes)
    bets, wins = bets[is_spin], wins[is_spin]
    for column, values, meaning in ((bet, bets, "a free spin"), (win, wins, "no win")):
        if blanks := int(np.isnan(values).sum()):
            notes.append(f"{counted(blanks, 'blank')} in {column.name!r} taken as {meaning}")
    bets, wins = np.nan_to_num(bets), np.nan_to_num(wins)
    if bets.size > 3 and np.allclose([2 * bets[-1], 2 * wins[-1]], [bets.sum(), wins.sum()]) and wins[-1]:
        bets, wins = bets[:-1], wins[:-1]
        notes.append("1 row of totals skipped")
    bets = -bets if (bets <= 0).all() else bets  # a ledger shows them as debits
    if win.is_named(NET) or wins.min(initial=0) < 0:
        wins = np.round(wins + bets, 12)
        notes.append(f"{win.name!r} taken as the win less the bet")
    if min(bets.min(initial=0), wins.min(initial=0)) < 0:
        raise InputError(
            f"{bet.name!r} and {win.name!r} must be each spin's bet and win, but some are negative."
        )
    if not (paid := np.flatnonzero(bets)).size:
        raise InputError(f"{bet.name!r} holds no bet.")
    if free := bets.size - paid.size:
        notes.append(f"{counted(free, 'free spin')} counted with the last paid one, if any")
    spins = Spins(bets[paid], np.add.reduceat(wins, paid), np.append(paid, bets.size))
    won = " plus ".join(repr(column.name) for column in (win, *extras))
    totals = f"{_money(spins.bets.sum())} bet ({bet.name!r}) and {_money(spins.wins.sum())} won ({won})"
    return Reading((spins,), f"{counted(paid.size, 'spin')}, with {totals}", tuple(notes))


def _unread(table: Table, used: Sequence[Column]) -> list[str]:
    read = (*used, *_machines(table))
    unused = [column for column in table.columns if column not in read]
    return [not_read(unused)] if unused else []


def _machines(table: Table) -> list[Column]:
    """The column that names them, if any. A `game` that is new in most rows only numbers the spins."""
    return [c for c in table.columns if c.is_named(headings.MACHINE) and 2 * len(c.counts) <= len(c)][:1]


def _rows_of_machine(table: Table, wanted: object, notes: list[str]) -> NDArray[np.bool_] | bool:
    """An honest machine could hide a rigged one, or share its blame, so several are pooled only if asked."""
    column, name = next(iter(_machines(table)), None), key(value_of(wanted))
    known = [value for value in column.counts if value is not None] if column else []
    if column and (found := [value for value in known if key(value) == name]):
        notes.append(f"only {column.name} {found[0]}")
        return column.holds(found)
    if name not in ("", ALL_MACHINES):
        raise InputError(f"--machine {wanted} is not in the log, which names {quoted(known) or 'none'}.")
    if column and len(known) > 1:
        if not name:
            ways = [{"machine": str(value)} for value in known]
            reason = f"{column.name!r} names {len(known):,} machines: {quoted(known)}."
            raise Unclear(reason, *ways[:MOST_OFFERED], {"machine": ALL_MACHINES})
        notes.append(f"{len(known):,} machines taken together")
    return True


def _money(amount: float) -> str:
    return f"{amount:,.2f}".removesuffix(".00") if amount >= 1 else f"{amount:.3g}"


def only_table(contents: Contents, sheet: str | None, notes: list[str]) -> Table:
    tables = tables_in(contents, Request(sheet=sheet, layout="columns"), notes)
    if len(tables) > 1:
        raise Unclear(
            f"The file has several sheets: {quoted(tables)}.", *({"sheet": name} for name in tables)
        )
    return next(iter(tables.values()))


def _columns(table: Table, options: Options) -> tuple[Column, ...]:
    """The bet, and each column of wins."""

    def candidates(option: str, *patterns: re.Pattern[str]) -> Sequence[Column]:
        if options.get(option) is not None:
            return table.find(names(options[option]), f"--{option}")
        with_digits = [c for c in table.columns if c.holds_digits or not c.filled]
        named = ([c for c in with_digits if c.is_named(it) and not c.is_named(NO_AMOUNT)] for it in patterns)
        return next(filter(None, named), [])

    bets = candidates("bet", BET)
    wins = [column for column in candidates("win", WIN, NET) if column not in bets]
    if options.get("win") is None:  # a column that only says whether it won is no amount
        wins = [c for c in wins if set(c.counts) != {0, 1}]
    if not (bets and wins):
        found = quoted((column.name for column in table.columns), most=12)
        raise InputError(
            f"Name the columns of amounts bet and won with --bet and --win. There are {found}. A column of "
            "only 0 and 1 is read only if it is named."
        )
    if len(bets) == 1 and options.get("win") is not None:
        return bets[0], *wins
    if len(bets) * len(wins) > 1:
        ways = ({"bet": table.option_for(bet), "win": table.option_for(win)} for bet in bets for win in wins)
        raise Unclear(
            f"Several columns could be the amounts: {quoted(c.name for c in (*bets, *wins))}.", *ways
        )
    extras = [c for c in table.columns if c.is_named(EXTRA_WIN) and not c.is_named(NO_AMOUNT, METER)]
    if extras := [c for c in extras if c not in (*bets, *wins) and not c.is_pair]:
        alone, *others = map(table.option_for, (*wins, *extras))
        reason = f"{quoted(c.name for c in extras)} could hold wins that {wins[0].name!r} leaves out."
        raise Unclear(reason, {"win": [alone, *others]}, {"win": alone})
    return bets[0], wins[0]
