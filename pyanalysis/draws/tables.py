"""Draws in a plain table: a row a draw, a column a scalar, with or without a chain column."""

import csv
import io
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyanalysis.core.errors import InputError
from pyanalysis.draws.chains import Draws, flat_name

_CHAIN = re.compile(r"\.?(chain|walker)(_id|__)?")
_COUNTER = re.compile(r"\.?(draw|iter|iteration|step|index)(__)?|unnamed: \d+|")
_DIVERGENT = re.compile(r"diverg(ent|ing)(__)?")
_ELEMENT = re.compile(r"(.+?)(?:\[([\d, ]+)\]|((?:\.\d+)+)|__(\d+(?:_\d+)*))")
_OTHER_GROUPS = ("sample_stats", "log_likelihood", "posterior_predictive", "prior")
MOST_WALKERS = 256


def read_table(file: Path) -> Draws:
    if file.suffix.lower() == ".xlsx":
        return from_frame(pd.read_excel(file))
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    written = [line for line in text.splitlines() if line.strip(" \t,;")]
    lines = [line for line in written if not line.startswith("#")]
    if lines and _is_numbers(lines[0]) and (above := written.index(lines[0])):
        lines.insert(0, written[above - 1].lstrip("# "))  # NumPy writes its header as a comment
    if len(lines) < 2:
        raise InputError(f"{file.name} holds no draws.")
    last = lines[-1].strip()
    separator = next((mark for mark in "\t;|," if mark in last), r"\s+")
    decimal = "," if separator in "\t;|" and "," in last else "."
    # The header is the line above the first row of numbers; anything higher is a title.
    first_row = next((i for i, line in enumerate(lines) if _is_numbers(line)), 1)
    if first_row == 0:
        raise InputError(f"{file.name} needs a header that names its columns, such as theta[1],theta[2].")
    body = io.StringIO("\n".join(lines[first_row - 1 :]))
    try:
        return from_frame(pd.read_csv(body, sep=separator, decimal=decimal, skipinitialspace=True))
    except (pd.errors.ParserError, csv.Error) as error:
        raise InputError(f"{file.name} is not a table of draws: {str(error).strip()}") from None


def from_frame(frame: pd.DataFrame) -> Draws:
    frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=_heading)
    chain = next((name for name in frame if _CHAIN.fullmatch(name.lower())), None)
    counters = [name for name in frame if _COUNTER.fullmatch(name.lower())]
    numbers = frame.drop(columns=[*counters, *([chain] if chain else [])])
    numbers = numbers.drop(columns=[name for name in numbers if _holds_labels(numbers[name])])
    if numbers.empty or numbers.columns.has_duplicates:
        raise InputError("A table of draws needs one column of numbers for each parameter.")
    names = _stan_names(list(numbers))
    values = numbers.to_numpy(dtype=float)
    if not chain:
        return Draws(names, _untangled(values))
    rows_by_chain = frame.groupby(chain, sort=False, dropna=False).indices.values()
    return Draws.join([Draws(names, values[rows][None]) for rows in rows_by_chain])


def _heading(column: object) -> str:
    """ArviZ's `to_dataframe` heads a column with a tuple, such as ('posterior', 'theta[0]', 0)."""
    heading = str(column).strip()
    in_tuple = re.match(r"\((?:'posterior', )?'([^']+)'", heading)
    return in_tuple[1] if in_tuple and in_tuple[1] not in _OTHER_GROUPS else heading


def _is_numbers(line: str) -> bool:
    cells = re.split(r'[\s,;|"]+', line.strip(' \t,;|"'))
    return sum(bool(re.fullmatch(r"[-+]?\.?\d[\d.eE+-]*", cell)) for cell in cells) * 2 > len(cells)


def _holds_labels(column: pd.Series) -> bool:
    """A column of words is not a parameter. One word among numbers is a slip to report."""
    if pd.api.types.is_numeric_dtype(column):
        return False
    words = column[pd.to_numeric(column, errors="coerce").isna() & column.notna()]
    if 0 < len(words) < len(column) / 2:
        raise InputError(f"Column {column.name} holds {words.iloc[0]!r}, which is not a number.")
    return len(words) > 0


def _stan_names(columns: list[str]) -> tuple[str, ...]:
    """`theta.1`, and Python's `theta[0]` or `theta__0`, become `theta[1]`."""
    parsed = []
    lowest: dict[str, int] = defaultdict(lambda: 1)
    for column in columns:
        element = _ELEMENT.fullmatch(column)
        variable = element[1] if element else "divergent__" if _DIVERGENT.fullmatch(column) else column
        index = [int(i) for i in re.findall(r"\d+", column[len(variable) :])] if element else []
        lowest[variable] = min([lowest[variable], *index])
        parsed.append((variable, index))
    return tuple(flat_name(name, [i + 1 - lowest[name] for i in index]) for name, index in parsed)


def _untangled(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rows as (chain, draw, column).

    Ensemble samplers flatten their chains a step at a time. Read as one chain, those rows would seem
    independent, and a correct sampler would fail. They give themselves away by resembling the row one
    full turn back more than the row just before.
    """
    size = len(values)
    above = (values[:, :20] > np.median(values[:, :20], axis=0)) - 0.5
    turns = [1, *(turn for turn in range(2, min(MOST_WALKERS, size // 20) + 1) if size % turn == 0)]
    alike = [4 * np.mean(above[turn:] * above[:-turn]) for turn in turns] if size > 1 else [0]
    best = int(np.argmax(alike))
    chains = turns[best] if alike[best] > abs(alike[0]) + 6 / np.sqrt(size) else 1
    return values.reshape(size // chains, chains, -1).swapaxes(0, 1)
