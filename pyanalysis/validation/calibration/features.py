"""Any data set as a few hundred numbers, for a regression to read."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from pyanalysis.stats.ranks import Floats

MOST_ELEMENTS, MOST_BLOCKS, MOST_COLUMNS = 60, 20, 12

type Features = dict[tuple[str, ...], Floats]


def numeric_arrays(data: Mapping[str, Any]) -> dict[str, Floats]:
    return {name: array for name, array in _arrays("", data) if array.size}


def summaries(arrays: Mapping[str, Floats]) -> Features:
    """Of each array, and of each pair whose rows could match, as a predictor's and an outcome's do."""
    found: Features = {}
    columns = {}
    with np.errstate(all="ignore"):
        for name, array in arrays.items():
            flat = array.ravel()
            if flat.size == 1:
                found[name,] = flat
                continue
            mean = flat.sum() / flat.size
            gaps, quartiles = flat - mean, np.sort(flat)[np.arange(5) * (flat.size - 1) // 4]
            spread = gaps @ gaps
            shape = [spread / flat.size, gaps[1:] @ gaps[:-1] / spread, quartiles[3] - quartiles[1]]
            found[name,] = np.array([mean, flat.size, *shape, *quartiles])
            table = array.reshape(len(array), -1)[:, :MOST_COLUMNS]
            means = table.sum(axis=0) / len(table)
            columns[name] = table - means
            if table.shape[1] > 1:
                found[name, "columns"] = means
        for (one, a), (other, b) in itertools.combinations_with_replacement(columns.items(), 2):
            if len(a) == len(b) and (one != other or a.shape[1] > 1):
                found[one, "by", other] = (a.T @ b).ravel() / len(a)
    return found


def elements(arrays: Mapping[str, Floats]) -> Features:
    """Of a long array, its first elements and the sums of its stretches."""
    found: Features = {}
    for name, array in arrays.items():
        found[name,] = array.ravel()[:MOST_ELEMENTS].copy()
        if array.size > MOST_ELEMENTS:
            with np.errstate(all="ignore"):
                starts = np.arange(MOST_BLOCKS) * array.size // MOST_BLOCKS
                found[name, "stretches"] = np.add.reduceat(array.ravel(), starts)
    return found


def _arrays(name: str, value: Any) -> Iterator[tuple[str, Floats]]:
    try:
        yield name, np.asarray(value, dtype=float)
    except (TypeError, ValueError):  # a dict, a table of several types, ragged lists or text
        if hasattr(value, "items"):
            parts = value.items()
        else:
            parts = enumerate(value[:MOST_BLOCKS]) if isinstance(value, list | tuple) else ()
        for key, part in parts:
            yield from _arrays(f"{name}.{key}", part)
