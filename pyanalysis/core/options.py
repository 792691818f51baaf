"""Numbers as people type them, checked once for the command line and Python alike."""

import math
import os
import re
import secrets
from collections.abc import Iterable
from fractions import Fraction

from pyanalysis.core.errors import InputError

type Number = float | str
type Numbers = Number | Iterable[float]

NAMED_PRIORS = {"laplace": (1.0, 1.0), "jeffreys": (0.5, 0.5)}


def number(value: Number, what: str) -> float:
    """A finite number from `0.2`, `20%`, `1/3` or `1 in 3`."""
    try:
        if isinstance(value, str):
            top, slash, bottom = value.strip().removesuffix("%").replace(" in ", "/").partition("/")
            ratio = Fraction(str(float(top))) / Fraction(str(float(bottom)) if slash else 1)
            result = float(ratio / 100 if value.strip().endswith("%") else ratio)
        else:
            result = float(value)
    except (TypeError, ValueError, ArithmeticError):
        result = math.nan
    if not math.isfinite(result):
        raise InputError(f"{what} must be a number such as 0.2, 20% or 1/3, not {value!r}.")
    return result


def positive(value: Number, what: str) -> float:
    result = number(value, what)
    if result <= 0:
        raise InputError(f"{what} must be positive, not {value}.")
    return result


def positives(values: Numbers, what: str) -> tuple[float, ...]:
    """One or more positive numbers, from a sequence, `1,2` or `9:3:3:1`."""
    if isinstance(values, str):
        return tuple(positive(value, what) for value in re.split("[,:]", values))
    return tuple(positive(value, what) for value in (values if isinstance(values, Iterable) else [values]))


def proportion(value: Number, what: str) -> float:
    result = number(value, what)
    if not 0 < result < 1:
        raise InputError(f"{what} must lie between 0 and 1 (or 0% and 100%), not {value}.")
    return result


def whole(value: int, what: str, *, least: int = 1, most: float = math.inf) -> int:
    if not hasattr(value, "__index__") or not least <= value <= most:
        limits = f"of {least:,} or more" if most == math.inf else f"from {least:,} to {most:,}"
        raise InputError(f"{what} must be a whole number {limits}, not {value!r}.")
    return int(value)


def chosen_seed(seed: int | None) -> int:
    """The user's seed, or a fresh one for the result to record."""
    return secrets.randbits(31) if seed is None else whole(seed, "--seed", least=0)


def chosen_jobs(jobs: int | None) -> int:
    """The user's number of jobs, or every core that this process may use."""
    if jobs is not None:
        return whole(jobs, "--jobs")
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def beta_prior(value: Numbers) -> tuple[float, float]:
    """The two shapes of a Beta prior, from `laplace`, `jeffreys` or `A,B`."""
    if isinstance(value, str) and value.strip().isalpha():
        shapes: tuple[float, ...] = NAMED_PRIORS.get(value.strip().lower(), ())
    else:
        shapes = positives(value, "Each shape of --prior")
    if len(shapes) != 2:
        raise InputError(f"--prior must be laplace, jeffreys or two shapes A,B, not {value!r}.")
    return shapes[0], shapes[1]
