"""Does every element of an outcome count?"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from pyanalysis.backends.protocol import DataRefused
from pyanalysis.backends.runner import ProcessFailed
from pyanalysis.backends.stan.points import rows
from pyanalysis.backends.stan.source.flow import Variable, names
from pyanalysis.backends.stan.source.split import at_lines
from pyanalysis.backends.stan.steps import generated
from pyanalysis.core.errors import InputError
from pyanalysis.core.words import counted, listed
from pyanalysis.draws import Draws
from pyanalysis.draws.chains import flat_name
from pyanalysis.validation.parts import NO_OUTCOME, Parts
from pyanalysis.validation.review.check import Check, skipped
from pyanalysis.validation.unused import Usage, usage_of

LOG_LIK = "log_lik"
REPEATS = 50


@dataclass(frozen=True)
class LeftOut:
    """What the later checks must leave aside."""

    elements: Mapping[str, NDArray[np.intp]] = field(default_factory=dict)
    log_lik: frozenset[str] = frozenset()
    is_complete: bool = True


def check_data(
    parts: Parts,
    points: Draws,
    replicates: Mapping[Variable, Variable],
    held_out: Sequence[str],
    rng: np.random.Generator,
) -> tuple[Check, LeftOut]:
    split, data = parts.split, parts.whole.data
    allowed, suspects = _held_out(held_out, parts), split.outcomes | split.perhaps_outcomes
    outcomes = [split.outline.variables[name] for name in names(suspects - split.outline.sizes)]
    outcomes = [
        it for it in outcomes if isinstance(data[it.name], np.ndarray) and np.isfinite(data[it.name]).any()
    ]
    if not outcomes:
        return skipped(
            "no outcome has elements that can be changed" if split.outcomes else NO_OUTCOME
        ), LeftOut()
    usages = [usage_of(parts, outcome, points, rng) for outcome in outcomes]
    findings: list[str] = []
    doubts: list[str] = []
    counting: set[str] = set()
    for usage in filter(lambda it: it.unused.size, usages):
        counting |= _log_lik_of(parts, usage, points)
        unexpected = replace(usage, unused=np.setdiff1d(usage.unused, allowed.get(usage.outcome.name, ())))
        if not unexpected.unused.size:
            continue
        replicate = replicates.get(usage.outcome)
        counters = [LOG_LIK] * bool(_log_lik_of(parts, unexpected, points))
        counters += [replicate.name] if replicate and _is_drawn(parts, replicate, unexpected, points) else []
        is_bug = counters and usage.outcome in split.outcomes and not _may_be_on_purpose(parts, unexpected)
        (findings if is_bug else doubts).append(_in_words(parts, unexpected, counters))
    left_out = LeftOut(
        {usage.outcome.name: usage.unused for usage in usages},
        frozenset(counting),
        all(usage.is_complete or not usage.unused.size for usage in usages),
    )
    if not (findings or doubts) and all(len(usage.unused) == usage.tried for usage in usages):
        return skipped("all of the outcome is held out"), left_out
    return Check.of(findings, doubts, "; ".join(map(_summary, usages))), left_out


def _held_out(given: Sequence[str], parts: Parts) -> dict[str, NDArray[np.intp]]:
    """From `y`, `y[3]`, `y[91:100]` or `y[:, 2]`."""
    found: dict[str, NDArray[np.intp]] = {}
    for text in given:
        named = re.fullmatch(r"(\w+)(?:\[([\d:,]*)\])?", text.replace(" ", ""))
        if not named or named[1] not in parts.whole.data:
            raise InputError(f"--held-out takes some of the data, as y, y[3] or y[91:100], not {text!r}.")
        shape = np.shape(parts.whole.data[named[1]])
        axes = [axis.partition(":") for axis in (named[2] or "").split(",") if named[2]]
        ends = [[int(it) for it in re.findall(r"\d+", "".join(axis))] for axis in axes]
        is_outside = any(not 1 <= it <= size for axis, size in zip(ends, shape, strict=False) for it in axis)
        if len(axes) > len(shape) or is_outside or any(":" in end for *_, end in axes):
            raise InputError(f"--held-out {text} does not fit {named[1]}, whose shape is {shape}.")
        chosen = [
            slice(int(first or 1) - 1, int((last if colon else first) or 0) or None)
            for first, colon, last in axes
        ]
        positions = np.arange(np.prod(shape, dtype=int)).reshape(shape)[tuple(chosen)]
        found[named[1]] = np.union1d(found.get(named[1], np.empty(0, dtype=int)), positions)
    return found


def _log_lik_of(parts: Parts, usage: Usage, points: Draws) -> set[str]:
    """The elements of `log_lik` that read the unused ones."""
    variable = parts.split.outline.variables.get(LOG_LIK)
    if not variable or variable.block != "generated quantities":
        return set()
    usual, moved = generated(parts.whole, points, [LOG_LIK]), set()
    for values in usage.changed():
        try:
            found = generated(
                parts.whole.switched(unbounded=True).given({usage.outcome.name: values}), points, [LOG_LIK]
            )
        except (DataRefused, ProcessFailed):
            continue
        differs = ~np.isclose(found.values, usual.values, rtol=0, atol=0, equal_nan=True).all(axis=(0, 1))
        # An error in one element leaves all those after it unset.
        moved |= {
            name
            for name, does in zip(
                usual.names, differs & ~np.isnan(found.values).all(axis=(0, 1)), strict=True
            )
            if does
        }
    return moved


def _is_drawn(parts: Parts, replicate: Variable, usage: Usage, points: Draws) -> bool:
    drawn = generated(parts.whole, rows(points, [0] * REPEATS), [replicate.name]).variable(replicate.name)
    return bool((np.ptp(drawn.reshape(REPEATS, -1)[:, usage.unused], axis=0) > 0).any())


def _may_be_on_purpose(parts: Parts, usage: Usage) -> bool:
    """A mask, an index or a flag in the data chooses what counts. Or `~` drops a term as a constant."""
    split = parts.split
    is_all = len(usage.unused) == usage.tried
    for term in split.likelihood_of([usage.outcome]):
        variates = [it.variate for it in term.flow.all_densities()]
        # A mask may be an outcome too, as in a selection model.
        modelled = split.modelled_by(term.flow) | {usage.outcome}
        choosing = term.conditions.all_uses("data") | term.flow.all_weights("data")
        choosing = choosing.union(*(it.all_uses("data") for it in variates)) - modelled - split.outline.sizes
        is_random = term.conditions.is_random or any(it.is_random for it in variates)
        is_chosen = any(
            is_all or np.unique(parts.whole.data[it.name]).size > 1
            for it in choosing
            if it.declared.type != "tuple"
        )
        is_masked = any(_marks(parts.whole.data[it.name], usage) for it in term.flow.all_uses("data"))
        if is_random or is_chosen or is_masked or not term.flow.all_uses("parameters"):
            return True
    return False


def _marks(flags: object, usage: Usage) -> bool:
    """Whether they have one value at the unused elements and another elsewhere, wherever the `if` may be."""
    if not (isinstance(flags, np.ndarray) and flags.shape == usage.values.shape) or flags is usage.values:
        return False
    marked = np.flatnonzero(flags == flags.flat[usage.unused[0]])
    return np.unique(flags).size == 2 and np.array_equal(marked, usage.unused)


def _in_words(parts: Parts, usage: Usage, counters: Sequence[str]) -> str:
    name, shape = usage.outcome.name, usage.values.shape
    elements = [
        flat_name(name, np.add(np.unravel_index(position, shape), 1).tolist()) for position in usage.unused
    ]
    terms, is_one = parts.split.likelihood_of([usage.outcome]), len(elements) == 1
    what = f"{listed(elements, 3)} never {'moves' if is_one else 'move'}"
    if len(elements) == usage.tried > 1:
        what, is_one = f"no element of {name} moves", False
    where = f" ({at_lines(terms)})" if terms else ""
    them = "it" if is_one else "them"
    though = f", though {listed(counters)} count{'s' * (len(counters) == 1)} {them}" if counters else ""
    return f"{what} the density{where}{though}: if that is on purpose, say --held-out {_as_option(usage)}"


def _as_option(usage: Usage) -> str:
    """Just those elements, where they make a block. The bare name would excuse any others too."""
    places = np.transpose(np.unravel_index(usage.unused, usage.values.shape or (1,))) + 1
    first, last = places.min(axis=0), places.max(axis=0)
    if len(places) == usage.tried or np.prod(last - first + 1) != len(places):
        return usage.outcome.name
    ranges = (f"{a}:{b}" if a < b else str(a) for a, b in zip(first, last, strict=True))
    return f"'{usage.outcome.name}[{','.join(ranges)}]'"


def _summary(usage: Usage) -> str:
    name, size = usage.outcome.name, usage.values.size
    used = usage.tried - len(usage.unused)
    if usage.is_complete:
        return (
            f"each element of {name} was changed in turn, and {used:,} of {usage.tried:,} moved the density"
        )
    whole = f". All of {name} stands left of a `~` or a `|`, so more would show nothing" * usage.is_whole
    return (
        f"of {counted(size, 'element')} of {name}, {usage.tried:,} were changed in turn, those at the ends "
        f"among them, and {used:,} moved the density{whole}"
    )
