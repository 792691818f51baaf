"""Is `log_lik` the model's likelihood? They may differ only by a constant, which `~` drops."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from pyanalysis.backends.stan.points import as_values, rows
from pyanalysis.backends.stan.source.flow import Term, Variable, names
from pyanalysis.backends.stan.source.split import Split, at_lines, observed
from pyanalysis.backends.stan.steps import generated, stepped
from pyanalysis.core.results import Chart, Series
from pyanalysis.core.words import counted, listed
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats
from pyanalysis.validation.parts import NO_OUTCOME, Parts
from pyanalysis.validation.review.check import NEVER_GENERATED, Check, skipped
from pyanalysis.validation.review.data import LOG_LIK, LeftOut

ROUNDING = 1e-9
"""Of the log likelihood's size."""
HARMLESS = 1e-4
"""In log likelihood. Two ways to write one density differ by less, and LOO would not notice."""
SOLVERS_SHARE = 0.05
"""Of its range. A solver takes other steps with gradients, in the model, than without them."""
_SOLVER = re.compile(r"ode_|dae|integrate_|algebra_solver|solve_")
MOST_UNDECIDED = 8


def check_log_lik(
    parts: Parts, points: Draws, left_out: LeftOut, doubts_of_the_split: Sequence[str]
) -> Check:
    split = parts.split
    variable = split.outline.variables.get(LOG_LIK)
    if not variable or variable.block not in ("generated quantities", "transformed parameters"):
        return skipped(
            f"the program has no {LOG_LIK}. For LOO, add `vector[N] {LOG_LIK};` to `generated quantities`"
        )
    if not split.outcomes:
        return skipped(NO_OUTCOME)
    densities = variable.assigned.all_densities()
    about = set().union(*(observed(it) for it in densities if not it.is_tail)) - split.outline.sizes
    if about and not about & split.outcomes:
        return skipped(
            f"{LOG_LIK} is of {listed(names(about))}, which is no outcome unless --outcome says so"
        )
    read = (about or variable.assigned.all_uses()) & split.outcomes
    terms = split.likelihood_of(read) if read else split.likelihood
    elements = _elements(parts, variable, points)
    worked = ~np.isnan(elements.values[0]).all(axis=1)
    if elements.names and worked.mean() < 0.5:
        return Check.of((), [f"{LOG_LIK} is NaN throughout: {NEVER_GENERATED}"], "nothing could be compared")
    points, elements = rows(points, worked), rows(elements, worked)
    kept = elements.select([name for name in elements.names if name not in left_out.log_lik])
    if not kept.names:
        return skipped(f"all of {LOG_LIK} is of data that the model leaves out")

    unset = [name for name in kept.names if not np.isfinite(kept.column(name)).all()]
    total = kept.select([name for name in kept.names if name not in unset]).values[0].sum(axis=1)
    likelihood, terms = _closest(parts, terms, points, total)
    calls = variable.assigned.all_calls().union(*(term.flow.all_calls() for term in terms))
    allowed = HARMLESS + ROUNDING * np.abs(likelihood).max()
    allowed += SOLVERS_SHARE * np.ptp(likelihood) * any(_SOLVER.match(call) for call in calls)
    summary = (
        f"over {counted(points.size, 'draw')}, {LOG_LIK} was held against {at_lines(terms)}, where a gap "
        "that "
        f"varies by {allowed:.1g} would show" + ", leaving aside the unused elements" * bool(left_out.log_lik)
    )
    never_set = [
        f"{listed(unset, 3)} {'is' if len(unset) == 1 else 'are'} not a finite number at some draws"
    ] * bool(unset)
    if np.ptp(total - likelihood) <= allowed:
        left = [it for it in split.undecided if it not in terms and _looks_like_likelihood(split, it)]
        doubt = f"{LOG_LIK} leaves out {at_lines(left)}, which is right only if that is part of the prior"
        return Check.of((), never_set + [doubt] * bool(left), summary)

    if mixed := [term for term in terms if term in split.mixed]:
        return skipped(
            f"{at_lines(mixed)} may hold a prior too, as of missing values. Give the observed ones their "
            "own statement"
        )
    fault = f"{LOG_LIK} (line {variable.line}) is not the model's likelihood ({at_lines(terms)}): "
    fault += never_set[0] if unset else _how(points, total, likelihood)
    excuse = _excuse(split, variable, about, left_out, doubts_of_the_split)
    chart = _chart(total, likelihood)
    return Check.of(
        [fault] * (not excuse), [f"{fault}. That may be no bug, since {excuse}"], summary, [chart]
    )


def _elements(parts: Parts, variable: Variable, points: Draws) -> Draws:
    if variable.block == "generated quantities":
        return generated(parts.whole, points, [LOG_LIK])
    starts = [as_values(points, row) for row in range(points.size)]
    return rows(stepped(parts.whole.switched(quiet=True), starts, [LOG_LIK]))


def _closest(parts: Parts, terms: Sequence[Term], points: Draws, total: Floats) -> tuple[Floats, list[Term]]:
    """The likelihood and its terms, with whichever of the others bring it closest to the `total`."""
    split, sure = parts.split, parts.value(terms, points)
    others = [term for term in (*split.undecided, *split.likelihood) if term not in terms]
    optional = {term: parts.value([term], points) for term in others[:MOST_UNDECIDED]}
    choices = (it for count in range(len(optional) + 1) for it in itertools.combinations(optional, count))
    readings = ((sure + sum(optional[term] for term in chosen), [*terms, *chosen]) for chosen in choices)
    return min(readings, key=lambda reading: np.ptp(total - reading[0]))


def _looks_like_likelihood(split: Split, term: Term) -> bool:
    """As a truncation written on a line of its own does, and a Jacobian does not."""
    theirs = set().union(*(it.flow.all_uses() for it in split.likelihood))
    families = {density.family for it in split.likelihood for density in it.flow.all_densities()}
    given = [
        it.arguments.all_uses("parameters")
        for it in term.flow.all_densities()
        if it.is_tail and it.family in families
    ]
    rows = {
        it for it in term.conditions.all_uses("data") if any(it in y.sized_by.uses for y in split.outcomes)
    }
    return bool(term.flow.all_uses("parameters")) and bool(rows or theirs & set().union(*given))


def _excuse(
    split: Split, variable: Variable, about: set[Variable], left_out: LeftOut, doubts: Sequence[str]
) -> str | None:
    """Why a right `log_lik` could differ."""
    theirs = {it.family for term in split.likelihood for it in term.flow.all_densities()}
    ours = {it.family for it in variable.assigned.all_densities()}
    calls = variable.assigned.all_calls()
    joint = ("multi_", "gaussian_dlm", "matrix_normal")
    excuses = {
        **dict.fromkeys(doubts, True),
        "it integrates parameters out": any(
            call.startswith(("integrate_1d", "laplace_")) or call.endswith("_rng") for call in calls
        )
        and bool(about),
        "the likelihood is joint, and it may give each element's density given the others": any(
            it.startswith(joint) for it in theirs - ours
        )
        or any(it.startswith("hmm_") for term in split.likelihood for it in term.flow.all_calls()),
        f"it is also of {listed(names(about - split.outcomes))}": about - split.outcomes,
        f"{at_lines(split.censored)} may be of censored values": split.censored,
        "some elements of the outcome are unused, and not all were tried": not left_out.is_complete,
        "many terms could be prior or likelihood": len(split.undecided) > MOST_UNDECIDED,
    }
    return next((excuse for excuse, holds in excuses.items() if holds), None)


def _how(points: Draws, total: Floats, likelihood: Floats) -> str:
    gap, values = total - likelihood, points.values[0]
    size = f"the gap between them varies by {np.ptp(gap):.2g} from draw to draw"
    if np.ptp(likelihood) > 0 and abs(np.corrcoef(gap, likelihood)[0, 1]) > 0.9999:
        return f"it is {np.polyfit(likelihood, total, 1)[0]:.3g} times as large"
    with np.errstate(invalid="ignore", divide="ignore"):
        leaning = np.nan_to_num(
            (values - values.mean(axis=0)).T @ (gap - gap.mean()) / len(gap) / values.std(axis=0) / gap.std(),
            posinf=0,
            neginf=0,
        )
    most = int(np.abs(leaning).argmax())
    if abs(leaning[most]) < 0.5:
        return size
    return f"it favours a {'higher' if leaning[most] > 0 else 'lower'} {points.names[most]}, and {size}"


def _chart(total: Floats, likelihood: Floats) -> Chart:
    x, y = likelihood - likelihood.mean(), total - total.mean()
    ends = [x.min(), x.max()]
    series = [Series("Draws", x, y, "points"), Series("Where they should lie", ends, ends)]
    return Chart(
        f"{LOG_LIK} against the model's likelihood",
        "The model's log likelihood, less its mean",
        f"Sum of {LOG_LIK}, less its mean",
        series,
    )
