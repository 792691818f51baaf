"""Which generated quantity is a replicate of which outcome, where that is certain."""

import re
from collections.abc import Collection, Mapping

from pyanalysis.backends.stan.source.flow import Term, Variable, names
from pyanalysis.backends.stan.source.split import Split, observed
from pyanalysis.core.words import listed

_SURELY = r"rep(s|licate[sd]?)?|ppc"
_PERHAPS = r"pred|sim|tilde"
_SUMMARIES = {"mean", "sd", "variance", "min", "max", "quantile"}


def replicates_in(split: Split, shapes: Mapping[str, tuple[int, ...]]) -> dict[Variable, Variable]:
    """By outcome. `shapes` are those of the data and of the generated quantities."""
    direct = [outcome for outcome in split.outcomes if is_direct(split, outcome)]
    found: dict[Variable, list[Variable]] = {}
    for quantity in split.outline.of_block("generated quantities"):
        alike = [it for it in direct if shapes.get(it.name) == shapes.get(quantity.name, "none")]
        for ending in (_SURELY, _PERHAPS):
            named = re.fullmatch(rf"(\w+?)_?(?:{ending})|(?:{ending})_(\w+)", quantity.name, re.IGNORECASE)
            stem = (named[1] or named[2]).lower() if named else None
            fitting = [it for it in alike if it.name.lower() == stem] or [
                it
                for it in alike
                if len(split.outcomes) == 1 and stem in ("y", it.name.lower().split("_")[0])
            ]
            if len(fitting) == 1 and (ending == _SURELY or _is_built_alike(split, fitting[0], quantity)):
                found.setdefault(fitting[0], []).append(quantity)
    surely = {
        outcome: [it for it in quantities if re.search(_SURELY, it.name, re.IGNORECASE)] or quantities
        for outcome, quantities in found.items()
    }
    return {outcome: quantities[0] for outcome, quantities in surely.items() if len(quantities) == 1}


def is_direct(split: Split, outcome: Variable) -> bool:
    """It stands left of `~` or `|` itself. A `y_rep` beside `log(y) ~` could be on either scale."""
    densities = [it for term in split.likelihood_of([outcome]) for it in term.flow.all_densities()]
    subjects = [it.subject for it in densities if outcome in it.variate.all_uses()]
    return bool(subjects) and all(subject is outcome for subject in subjects)


def _is_built_alike(split: Split, outcome: Variable, quantity: Variable) -> bool:
    """A prediction is a replicate if it takes no new data, and draws no parameter afresh."""
    model = set().union(*(term.flow.all_uses() for term in split.likelihood_of([outcome])))
    parameters = {it for it in model if it.block == "parameters"}
    data = quantity.assigned.all_uses("data") - split.outline.sizes
    return (
        quantity.assigned.is_random
        and data <= model
        and parameters == quantity.assigned.all_uses("parameters")
    )


def why_not_fed_back(split: Split, outcome: Variable, fed: Collection[Variable]) -> str | None:
    """Why the likelihood is no density of this outcome, though the program may be right."""
    terms = split.likelihood_of([outcome])
    densities = [it for term in terms for it in term.flow.all_densities()]
    others = set().union(*(split.modelled_by(term.flow) for term in terms)) - set(fed)
    weighted = (
        set().union(*(term.flow.all_weights("data") for term in terms)) - split.outcomes - split.outline.sizes
    )
    summaries = [
        variable
        for variable in set().union(*(term.flow.all_uses() for term in terms))
        if outcome in variable.assigned.uses
        and variable.assigned.calls & _SUMMARIES
        and variable.is_scalar | (not is_direct(split, outcome))
    ]
    indicators = set().union(*(_indicators(split, term, outcome) for term in (*terms, *split.undecided)))
    switches = set().union(*(term.conditions.all_uses() | term.flow.all_weights("data") for term in terms))
    switches &= split.outcomes - {outcome} - split.outline.sizes
    reasons = {
        f"no line of the model holds {outcome.name}": not terms,
        f"its likelihood is also that of {listed(names(others))}": others,
        f"another outcome, {listed(names(switches))}, says which of its elements count": switches,
        f"its likelihood is weighted by {listed(names(weighted))}": weighted,
        f"some of {outcome.name} is censored": any(
            it.is_tail and outcome in it.variate.all_values() for it in densities
        ),
        f"{listed(names(indicators))} may be part of the outcome, as a flag for censoring is": indicators,
        f"{listed(names(summaries))} holds a summary of {outcome.name}": summaries,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _indicators(split: Split, term: Term, outcome: Variable) -> set[Variable]:
    """Other data that choose between a density of the outcome and something else."""
    has_density = any(outcome in observed(it) and not it.is_tail for it in term.flow.all_densities())
    choosing = set() if has_density else term.conditions.all_uses("data")
    whole = {it for it in term.flow.all_values("data") if it.declared.type == "int" or not has_density}
    return {it for it in (choosing | whole) - split.outcomes if not it.is_scalar and _may_be_a_flag(it, term)}


def _may_be_a_flag(variable: Variable, term: Term) -> bool:
    """A real predictor reaches a term by way of a linear predictor, and a flag stands in it directly."""
    return variable.declared.type == "int" or variable in term.flow.values | term.conditions.all_uses()
