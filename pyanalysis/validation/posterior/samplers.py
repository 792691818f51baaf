"""Whatever a user samples with, as the posterior check wants it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from pyanalysis.backends.isolation import Isolated
from pyanalysis.backends.stan.sampling import Target
from pyanalysis.core.errors import InputError
from pyanalysis.core.seeds import stream
from pyanalysis.core.users_code import check_arguments
from pyanalysis.draws import Draws
from pyanalysis.draws.readers import read_draws, renamed
from pyanalysis.validation.posterior import Sampler
from pyanalysis.validation.posterior.judging.schedule import CHAINS

type Rename = Mapping[str, str] | Sequence[str] | str | None
"""The user's names to ours: a mapping, or `p=theta` once or several times."""


def renames(rename: Rename) -> dict[str, str]:
    if rename is None or isinstance(rename, Mapping):
        return dict(rename or {})
    pairs = [pair.partition("=") for pair in ([rename] if isinstance(rename, str) else rename)]
    if not all(old.strip() and new.strip() for old, _, new in pairs):
        raise InputError(f"--rename takes YOURS=OURS, such as p=theta, not {rename!r}.")
    return {old.strip(): new.strip() for old, _, new in pairs}


def as_sampler(source: Any, wanted: Sequence[str], rename: Mapping[str, str]) -> Draws | Sampler:
    """From a compiled Stan program, a back end, a function `(rng, size) -> draws`, or stored draws."""
    # Arrays are read by their names, so the reader needs the wanted names as the user spells them.
    theirs = list(renamed(Draws(tuple(wanted), np.empty((0, 0, len(wanted)))), _undone(rename, wanted)).names)
    if isinstance(source, Target | Isolated):
        return lambda seed, length: renamed(source.sample(seed, chains=CHAINS, draws=length), rename)
    if not callable(source):
        return renamed(read_draws(source, theirs), rename)

    def sampler(seed: np.random.SeedSequence, length: int) -> Draws:
        generators = [np.random.default_rng(stream(seed, chain)) for chain in range(CHAINS)]
        return renamed(Draws.join([one_run(source, rng, length, theirs) for rng in generators]), rename)

    return sampler


def one_run(
    function: Callable[[np.random.Generator, int], Any],
    rng: np.random.Generator,
    size: int,
    wanted: Sequence[str],
) -> Draws:
    check_arguments(function, ("rng", "size"), "A function that draws takes a NumPy generator and a size")
    try:
        given = function(rng, size)
    except Exception as error:
        error.add_note(f"pyanalysis called this function as (rng, size), with a NumPy generator and {size}.")
        raise
    draws = read_draws(given, wanted, length=size)
    if draws.length != size:
        raise InputError(f"The sampler was asked for {size:,} draws, and gave {draws.length:,}.")
    return draws


def _undone(rename: Mapping[str, str], wanted: Sequence[str]) -> dict[str, str]:
    known = {*wanted, *(name.partition("[")[0] for name in wanted)}
    return {ours: theirs for theirs, ours in rename.items() if ours in known}
