"""A Bayes factor needs programs that give a density to the very same numbers."""

from collections.abc import Sequence

import numpy as np

from pyanalysis.backends.stan.source.flow import Variable, names
from pyanalysis.backends.stan.source.split import Split, observed
from pyanalysis.backends.stan.steps import stepped
from pyanalysis.core.errors import InputError
from pyanalysis.core.words import listed
from pyanalysis.validation.parts import Parts
from pyanalysis.validation.unused import FEWEST_TRIED, usage_of

_RESHAPING = ("to_", "segment", "head", "tail", "col", "row", "sub_", "block", "rep_")


def refuse_other_outcomes(splits: Sequence[tuple[str, Split]]) -> None:
    """What the text alone shows, so that it need not wait for a compile."""
    (first_name, first), *others = [(name, split) for name, split in splits if split.outcomes] or splits[:1]
    for name, split in others:
        ours, theirs = names(first.outcomes), names(split.outcomes)
        if set(ours) != set(theirs):
            raise _refusal(f"{first_name} models {listed(ours)}, and {name} models {listed(theirs)}")
        for outcome in ours:
            scales = [_scale(it, it.outline.variables[outcome]) for it in (first, split)]
            if scales[0] != scales[1] and split.outline.variables[outcome].declared.type != "int":
                raise _refusal(
                    f"{first_name} and {name} model {outcome} on different scales, as {outcome} and "
                    f"log({outcome}) are. "
                    "Use one scale, or add the Jacobian, as in `target += -sum(log(y));`"
                )
            starts = [_first_index(it, it.outline.variables[outcome]) for it in (first, split)]
            if None not in starts and starts[0] != starts[1]:
                raise _refusal(
                    f"{first_name} models {outcome} from element {starts[0]} on, and {name} from element "
                    f"{starts[1]}"
                )


def refuse_other_rows(programs: list[Parts]) -> None:
    """Those at the ends of each outcome, and a few more."""
    used: dict[str, tuple[str, list[int]]] = {}
    for parts in programs * (len(programs) > 1):
        if not all(term.flow.all_uses("parameters") for term in parts.split.likelihood):
            continue  # `~` drops such a term, so nothing would seem to move it
        points = stepped(parts.whole.switched(quiet=True), [1], parts.parameters)
        for outcome in parts.split.outcomes - parts.split.outline.sizes:
            if points.names and isinstance(parts.whole.data[outcome.name], np.ndarray):
                unused = usage_of(
                    parts, outcome, points, np.random.default_rng(0), FEWEST_TRIED
                ).unused.tolist()
                name, theirs = used.setdefault(outcome.name, (parts.name, unused))
                if theirs != unused:
                    raise _refusal(f"{name} and {parts.name} do not use the same elements of {outcome.name}")


def doubts_of_the_counts(programs: Sequence[Parts]) -> list[str]:
    """Whole numbers may be tallied, which changes their probability, or only relabelled, which does not."""
    scales: dict[str, dict[frozenset[str], str]] = {}
    for parts in programs:
        for outcome in parts.split.outcomes:
            scales.setdefault(outcome.name, {})[_scale(parts.split, outcome)] = parts.name
    return [
        f"{listed([*found.values()])} model {name} in different forms. If one is a tally, it has another "
        f"probability than the sequence: put {name} itself left of the `~` in each"
        for name, found in scales.items()
        if len(found) > 1
    ]


def _scale(split: Split, outcome: Variable) -> frozenset[str]:
    """The functions that it passes through to reach a density, unless a term holds their Jacobian."""
    terms = split.likelihood_of([outcome])
    variates = [
        it
        for term in terms
        for it in term.flow.all_densities()
        if outcome in observed(it) and it.subject is not outcome
    ]
    fixed = [it.variate for it in variates if not it.variate.all_values("parameters")]
    has_jacobian = any(
        not term.flow.all_densities() and not term.flow.all_uses("parameters") for term in terms
    )
    if not fixed or has_jacobian:
        return frozenset()
    return frozenset(
        {"changed", *(call for it in fixed for call in it.all_calls() if not call.startswith(_RESHAPING))}
    )


def _first_index(split: Split, outcome: Variable) -> int | None:
    starts = [term.first_index for term in split.likelihood_of([outcome])]
    return None if not starts or None in starts else min(filter(None, starts), default=None)


def _refusal(reason: str) -> InputError:
    return InputError(f"A Bayes factor compares models of the same outcome, but {reason}.")
