"""Draws in a plain table: a row a draw, a column a scalar, with or without a chain column."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from pyanalysis.core.errors import InputError
from pyanalysis.draws.chains import Draws, flat_name
from pyanalysis.tables.delimited import delimiter_of, frame_of
from pyanalysis.tables.files import read_file
from pyanalysis.tables.workbooks import Sheets

LARGEST_TABLE = 2 * 2**30
_CHAIN = re.compile(r"\.?(chain|walker)(_id|__)?")
_COUNTER = re.compile(r"\.?(draw|iter|iteration|step|index)(__)?|unnamed: \d+|")
_SAMPLERS_OWN = {"divergent__": r"diverg(ent|ing)(__)?", "log_weight__": r"\.log_weight"}
_ELEMENT = re.compile(r"(.+?)(?:\[([\d, ]+)\]|((?:\.\d+)+)\.?|__(\d+(?:_\d+)*))")
_OTHER_GROUPS = ("sample_stats", "log_likelihood", "posterior_predictive", "prior")
_ROW = re.compile(r"^.*[^\s,;].*", re.MULTILINE)
_UNITS = re.compile(r"(?:[-%\s,;|]|\(\w*\)|\[\w*\])+")
_NO_ROW = re.compile(r"\n(?:#.*|```|[ \t,;]*)(?=\n)")
_NEEDS_HEADER = "{} needs a header that names its columns, such as theta[1],theta[2]."
_SAMPLE_LINES = 20


def read_table(file: Path) -> Draws:
    content = read_file(file, LARGEST_TABLE)
    if isinstance(content, str):
        return from_frame(_text_frame(content, file.name))
    return Draws.join([from_frame(frame) for frame in _chain_sheets(content, file.name)])


def from_frame(frame: pd.DataFrame) -> Draws:
    """Without a chain column, the rows are one chain."""
    frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=_heading)
    if repeated := [name for name in frame.columns[frame.columns.duplicated()] if name]:
        raise InputError(f"The table of draws has several columns named {repeated[0]}.")
    chain = next((name for name in frame if _CHAIN.fullmatch(name.lower())), None)
    counters = [name for name in frame if _COUNTER.fullmatch(name.lower())]
    numbers = frame.drop(columns=[*counters, *([chain] if chain else [])])
    numbers = numbers.drop(columns=[name for name in numbers if _holds_labels(numbers[name])])
    if numbers.empty:
        raise InputError("A table of draws needs one column of numbers for each parameter.")
    names = _stan_names(list(numbers))
    values = numbers.to_numpy(dtype=float)
    if not chain:
        return Draws(names, values[None])
    rows_by_chain = frame.groupby(chain, sort=False, dropna=False).indices.values()
    return Draws.join([Draws(names, values[rows][None]) for rows in rows_by_chain])


def _text_frame(text: str, name: str) -> pd.DataFrame:
    """The header is the line above the first row of numbers. Anything higher is a title."""
    header = comment = ""
    for line in _ROW.finditer(text):
        if line[0].startswith("#"):
            comment = line[0].lstrip("# ")  # NumPy writes its header as a comment
        elif _is_numbers(re.split(r'[\s,;|"]+', line[0].strip(' \t,;|"'))):
            break
        elif not _UNITS.fullmatch(line[0]):
            header = line[0]
    else:
        raise InputError(f"{name} holds no draws: none of its rows is mostly numbers.")
    if not (header := header or comment):
        raise InputError(_NEEDS_HEADER.format(name))
    sample = [row[0][:2000] for row in islice(_ROW.finditer(text, line.start()), _SAMPLE_LINES)]
    delimiter = delimiter_of([row for row in sample if not row.startswith(("#", "`"))]) or r"\s+"
    has_decimal_commas = delimiter != "," and any(re.search(r"\d,\d", row) for row in sample)
    table = f"{header}\n{text[line.start() :]}"
    if (
        "#" in table or "`" in table or f"{delimiter}\n" in table or table.endswith(delimiter)
    ):  # else spare the search
        table = _NO_ROW.sub("", table + "\n")
    frame = frame_of(table, delimiter, decimal="," if has_decimal_commas else ".")
    if frame.index.has_duplicates:  # R's row names also have no heading, but they never repeat
        raise InputError(f"The rows of {name} have more cells than its header has names.")
    return frame


def _chain_sheets(sheets: Sheets, name: str) -> list[pd.DataFrame]:
    """The longest sheet of numbers, and all that could be further chains. A summary is neither."""
    frames = {}
    for title, cells in sheets.items():
        rows = [row for row in cells if any(cell is not None for cell in row)]
        first = next((i for i, row in enumerate(rows) if _is_numbers(row)), None)
        if first is not None:
            header = ["" if cell is None else cell for cell in rows[first - 1]] if first else None
            frames[title] = pd.DataFrame(rows[first:], columns=header)
    if not frames:
        raise InputError(f"{name} holds no draws: none of its visible sheets has a row of numbers.")
    longest = max(frames.values(), key=len)
    names = set(longest.columns) - {""}
    chains = {t: f for t, f in frames.items() if len(f) == len(longest) or not names.isdisjoint(f.columns)}
    for title, frame in chains.items():
        if isinstance(frame.columns, pd.RangeIndex):
            raise InputError(_NEEDS_HEADER.format(f"Sheet {title!r} of {name}"))
        if set(frame.columns) - {""} != names:
            raise InputError(f"Each sheet of {name} is read as a chain, but {title!r} has other columns.")
    return list(chains.values())


def _heading(column: object) -> str:
    """ArviZ's `to_dataframe` heads a column with a tuple, such as ('posterior', 'theta[0]', 0)."""
    heading = str(column).strip()
    in_tuple = re.match(r"\((?:'posterior', )?'([^']+)'", heading)
    return in_tuple[1] if in_tuple and in_tuple[1] not in _OTHER_GROUPS else heading


def _is_numbers(row: Sequence[object]) -> bool:
    """Mostly numbers, or labels and then a fraction. A title such as `My draws, 2 chains` is neither."""
    cells = [str(cell).lower() for cell in row if cell is not None]
    numbers = sum(bool(re.fullmatch(r"[-+]?(\.?\d[\d.e+-]*|inf|nan?)|true|false", cell)) for cell in cells)
    return numbers * 2 > len(cells) or bool(cells and re.fullmatch(r"-?\d*\.\d{3}[\de+-]*", cells[-1]))


def _holds_labels(column: pd.Series) -> bool:
    """A column of words is not a parameter. Words among numbers are a slip to report."""
    if pd.api.types.is_numeric_dtype(column):
        return False
    words = column[pd.to_numeric(column, errors="coerce").isna() & column.notna()]
    if 0 < len(words) < column.count():
        raise InputError(f"Column {column.name} holds {words.iloc[0]!r}, which is not a number.")
    return len(words) > 0


def _stan_names(columns: list[str]) -> tuple[str, ...]:
    """R's `theta.1` or `theta.1.`, and Python's `theta[0]` or `theta__0`, become `theta[1]`."""
    parsed = []
    lowest: dict[str, int] = defaultdict(lambda: 1)
    for column in columns:
        element = _ELEMENT.fullmatch(column)
        own = (name for name, spelling in _SAMPLERS_OWN.items() if re.fullmatch(spelling, column))
        variable = element[1] if element else next(own, column)
        index = [int(i) for i in re.findall(r"\d+", column[len(variable) :])] if element else []
        lowest[variable] = min([lowest[variable], *index])
        parsed.append((variable, index))
    return tuple(flat_name(name, [i + 1 - lowest[name] for i in index]) for name, index in parsed)
