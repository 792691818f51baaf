"""Draws from wherever users keep them."""

import json
import os
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyanalysis.core.errors import InputError
from pyanalysis.draws.chains import DIVERGENT, LOG_WEIGHT, Draws, by_variable, index_of, variable_of
from pyanalysis.draws.labelled import from_labelled, read_labelled
from pyanalysis.draws.stan_csv import read_stan_csv, settings_of
from pyanalysis.draws.tables import from_frame, read_table

LARGEST_FILE = 2 * 2**30
SHORTEST_CHAIN = 8
MOST_UNNAMED_CHAINS, SHORTEST_UNNAMED_CHAIN = 1000, 50
_SAMPLERS_OWN = {
    "diverging": DIVERGENT,
    "divergent": DIVERGENT,
    "is_divergent": DIVERGENT,
    ".log_weight": LOG_WEIGHT,
}
_HDF5 = b"\x89HDF"


def read_draws(source: Any, wanted: Sequence[str] = (), *, length: int | None = None) -> Draws:
    """From files, a CmdStanPy fit, a NumPyro MCMC, a DataTree, a DataFrame, or arrays by name.

    Arrays are (draw, ...) or (chain, draw, ...). The `wanted` names or a known `length` tell which, and
    the names also serve a bare array.
    """
    if isinstance(source, Draws):
        return source
    if isinstance(source, str | os.PathLike):
        return _read_file(Path(source).expanduser(), wanted)
    if isinstance(source, list | tuple) and source and isinstance(source[0], str | os.PathLike):
        if len({Path(file).resolve() for file in source}) < len(source):
            raise InputError("The same file of draws is named twice.")
        return Draws.join([read_draws(file, wanted) for file in source])
    if isinstance(source, pd.DataFrame):
        return from_frame(source)
    if hasattr(source, "column_names") and hasattr(source, "draws"):  # a CmdStanPy fit
        values = np.asarray(source.draws())
        return Draws(tuple(source.column_names), values.swapaxes(0, 1) if values.ndim == 3 else values[None])
    if hasattr(source, "variational_sample"):  # CmdStanPy's ADVI
        return Draws(tuple(source.column_names), np.asarray(source.variational_sample)[None])
    if hasattr(source, "get_samples") and hasattr(source, "get_extra_fields"):  # NumPyro's MCMC
        if source.last_state is None:
            raise InputError("This NumPyro MCMC holds no draws: call its `run` first.")
        extra = source.get_extra_fields(group_by_chain=True) or {}
        diverging = {DIVERGENT: extra["diverging"]} if "diverging" in extra else {}
        return Draws.from_variables(source.get_samples(group_by_chain=True) | diverging)
    if hasattr(source, "posterior") or hasattr(source, "dims"):
        return from_labelled(source)
    try:
        return _from_arrays(source, wanted, length)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"Cannot read draws from a {type(source).__name__}: {error}") from None


def renamed(draws: Draws, rename: Mapping[str, str]) -> Draws:
    """Map the user's names to ours: whole variables (`p=theta`) or single columns (`p1=theta[1]`)."""
    known = {*draws.names, *map(variable_of, draws.names)}
    if unknown := [name for name in rename if name not in known]:
        raise InputError(f"Cannot rename {unknown[0]}: the draws hold {_listed(draws.parameter_names)}.")

    def new_name(name: str) -> str:
        variable = variable_of(name)
        return rename.get(name) or rename.get(variable, variable) + name[len(variable) :]

    # A renamed column takes the place of one that already had that name.
    taken = {new_name(name) for name in draws.names if new_name(name) != name}
    kept = draws.select([name for name in draws.names if new_name(name) != name or name not in taken])
    labels = {new_name(name): kept.labels[name] for name in kept.names if name in kept.labels}
    return Draws(tuple(map(new_name, kept.names)), kept.values, labels)


def holding(draws: Draws, wanted: Sequence[str]) -> Draws:
    """The wanted columns, whatever their letter case, and the divergences."""
    spelling = {name.lower(): name for name in draws.names} | {name: name for name in draws.names}
    columns = [spelling.get(name) or spelling.get(name.lower()) for name in wanted]
    if missing := [name for name, column in zip(wanted, columns, strict=True) if column is None]:
        raise InputError(
            f"The draws lack {_listed(missing)}. They hold {_listed(draws.parameter_names)}. "
            f"If it is one of those, give --rename NAME={variable_of(missing[0])} (`rename=` in Python)."
        )
    extra = [DIVERGENT] if DIVERGENT in draws.names else []
    return Draws((*wanted, *extra), draws.select([*filter(None, columns), *extra]).values)


def _listed(names: Sequence[str]) -> str:
    spans = [
        names[0] if len(names) == 1 else f"{names[0]} to {names[-1]}" for names in by_variable(names).values()
    ]
    return ", ".join(spans[:12] + ["…"] * (len(spans) > 12)) or "nothing"


def _read_file(file: Path, wanted: Sequence[str]) -> Draws:
    is_zarr = any((file / mark).exists() for mark in ("zarr.json", ".zgroup"))
    if not (file.is_file() or is_zarr):
        raise InputError(f"There is no file of draws at {file}.")
    if file.stat().st_size > LARGEST_FILE:
        raise InputError(f"{file.name} is over the limit of 2 GB. Thin the draws, or keep fewer variables.")
    try:
        if is_zarr:
            return read_labelled(file, "zarr")
        with file.open("rb") as stream:
            if stream.read(4) == _HDF5:
                return read_labelled(file, "h5netcdf")
        if file.suffix == ".npy":
            return _from_arrays(np.load(file), wanted)
        if file.suffix == ".npz":
            with np.load(file) as arrays:
                return _from_arrays(arrays, wanted)
        if file.name.lower().endswith((".json", ".json.zip")):
            return _read_posteriordb(file)
        return read_stan_csv(file) if settings_of(file) else read_table(file)
    except InputError:
        raise
    except (OSError, ValueError, TypeError, LookupError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read draws from {file.name}: {error}") from None


def _read_posteriordb(file: Path) -> Draws:
    """A list of chains, each a mapping from name to draws."""
    if file.suffix.lower() == ".zip":
        with zipfile.ZipFile(file) as archive:
            chains = json.loads(archive.read(archive.namelist()[0]))
    else:
        chains = json.loads(file.read_bytes())
    return _from_arrays(chains, ())


def _from_arrays(source: Any, wanted: Sequence[str], length: int | None = None) -> Draws:
    if isinstance(source, list) and source and isinstance(source[0], Mapping):
        return Draws.join([Draws.from_chain(chain) for chain in source])
    if not isinstance(source, Mapping):
        if np.ndim(source) == 0:
            raise InputError(f"Draws are arrays by name, as in {{'mu': array}}, and not {source!r:.60}.")
        if len(variables := set(map(variable_of, wanted))) != 1:
            raise InputError("Name the draws, as in {'mu': array}: a bare array suits one variable only.")
        source = {variables.pop(): source}
    arrays = {
        _SAMPLERS_OWN.get(name, str(name)): np.asarray(array, dtype=float) for name, array in source.items()
    }
    # A scalar's draws often come as a column.
    scalars = set(wanted)
    arrays |= {
        name: a[..., 0] for name, a in arrays.items() if name in scalars and a.ndim > 1 and a.shape[-1] == 1
    }
    has_chains = _have_chains(arrays, wanted, length)
    draws = Draws.from_variables(arrays) if has_chains else Draws.from_chain(arrays)
    if draws.length < min(draws.chains, SHORTEST_CHAIN):
        raise InputError(
            f"Arrays are (chain, draw, ...), but these have {draws.chains:,} chains of {draws.length}."
        )
    return draws


def _have_chains(arrays: Mapping[str, np.ndarray], wanted: Sequence[str], length: int | None) -> bool:
    """A wanted name's indices say how many axes are the variable's own. Failing that, chains are few."""
    own_axes = {variable_of(name): len(index_of(name)) for name in wanted}
    for name in filter(own_axes.__contains__, arrays):
        return arrays[name].ndim > own_axes[name] + 1
    shapes = {array.shape[:2] for array in arrays.values()}
    if len(shapes) != 1 or len(shape := shapes.pop()) < 2:
        return False
    if length is not None:
        return shape[0] != length
    return shape[0] < MOST_UNNAMED_CHAINS and shape[1] >= min(shape[0], SHORTEST_UNNAMED_CHAIN)
