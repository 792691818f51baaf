"""Draws as xarray holds them: ArviZ's trees, its `extract`, and their netCDF and zarr files."""

from dataclasses import replace
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.draws.chains import DIVERGENT, Draws, flat_names

_SAMPLE = ("chain", "draw")


def read_labelled(file: Path, engine: str) -> Draws:
    import xarray

    if not find_spec(engine):
        raise InputError(f"Reading {file.name} needs the {engine} package: pip install {engine}")
    with xarray.open_datatree(file, engine=engine, decode_timedelta=False) as tree:
        return from_labelled(tree)


def from_labelled(tree: Any) -> Draws:
    posterior = getattr(tree, "posterior", tree)
    arrays = getattr(posterior, "data_vars", None) or {getattr(posterior, "name", None): posterior}
    arrays = {str(name): _in_order(array) for name, array in arrays.items() if name and _holds_draws(array)}
    if not arrays:
        raise InputError("Found no posterior group with the dimensions chain and draw.")
    if (stats := getattr(tree, "sample_stats", None)) is not None and "diverging" in stats:
        arrays["diverging"] = _in_order(stats["diverging"])
    arrays = {DIVERGENT if name == "diverging" else name: array for name, array in arrays.items()}
    labels = {
        flat: label
        for name, array in arrays.items()
        if (own := array.dims[2:]) and all(axis in array.coords for axis in own)
        for flat, label in zip(
            flat_names(name, array.shape[2:]),
            product(*(map(str, array[axis].values) for axis in own)),
            strict=True,
        )
    }
    return replace(
        Draws.from_variables({name: array.values for name, array in arrays.items()}), labels=labels
    )


def _holds_draws(array: Any) -> bool:
    return hasattr(array, "dtype") and (
        "draw" in array.dims or ("sample" in array.dims and "draw" in array.coords)
    )


def _in_order(array: Any) -> Any:
    """As (chain, draw, ...), with the draws as they were made, and numbered elements in their order."""
    if "draw" not in array.dims:  # `extract` stacks the chains, and may shuffle them or keep only some draws
        array = array.drop_vars(["sample", *_SAMPLE], errors="ignore").assign_coords(
            {it: ("sample", array[it].values) for it in _SAMPLE}
        )
        array = array.sortby(list(_SAMPLE))
        lengths = np.unique(array["chain"], return_counts=True)[1]
        array = array.drop_vars(_SAMPLE).rename(sample="draw")
        if np.ptp(lengths) == 0:
            array = array.coarsen(draw=lengths[0]).construct(draw=_SAMPLE)
    if "chain" not in array.dims:
        array = array.drop_vars("chain", errors="ignore").expand_dims("chain")
    array = array.transpose(*_SAMPLE, ...)
    for axis in array.dims[2:]:
        labels = [str(label) for label in array[axis].values]
        for first in (0, 1):
            numbers = [str(number) for number in range(first, first + len(labels))]
            if labels != numbers and set(labels) == set(numbers):
                array = array.isel({axis: np.argsort(np.array(labels, dtype=int))})
    return array
