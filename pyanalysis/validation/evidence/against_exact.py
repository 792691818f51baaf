"""A user's program for a built-in model: is its Bayes factor the exact one?"""

from collections.abc import Mapping

import numpy as np

from pyanalysis.backends.stan.density import dropped_constant
from pyanalysis.backends.stan.points import as_values, of_variables, rows, spread_out
from pyanalysis.backends.stan.sampling import Target
from pyanalysis.backends.stan.steps import stepped
from pyanalysis.core.errors import InputError, RunError
from pyanalysis.draws.readers import renamed
from pyanalysis.models import Case
from pyanalysis.validation.evidence.judge import EvidenceCheck
from pyanalysis.validation.evidence.marginal import POINTS_FOR_THE_CONSTANT
from pyanalysis.validation.evidence.measure import measured
from pyanalysis.validation.parts import NO_OUTCOME, Parts, split_of

ROUNDING = 1e-4


def check_users_evidence(
    case: Case, target: Target, rename: Mapping[str, str], seed: np.random.SeedSequence, budget: float
) -> EvidenceCheck | str:
    """Or the reason that it cannot be checked, which is no fault of the program.

    The program may model a tally where we model a sequence, so its likelihood at the fair value is ours
    there, plus the constant by which they differ everywhere.
    """
    try:
        parts = Parts(target, split_of(target.executable.program, None))
        if not parts.split.outcomes:
            return NO_OUTCOME.partition(":")[0]
        found = measured(parts, seed)
        if found.doubts:
            return found.doubts[0]
        points = spread_out(of_variables(found.posterior.draws, parts.parameters), POINTS_FOR_THE_CONSTANT)
        terms = [term for term in parts.split.outline.terms if term not in found.prior.terms]
        theirs = parts.value(terms, points) + dropped_constant(parts.only(terms), points)
    except (InputError, RunError) as error:
        return str(error).split(". ")[0].removesuffix(".")
    starts = [as_values(points, row) for row in range(points.size)]
    variables = renamed(rows(stepped(target, starts, None)), rename).variables()
    gaps = theirs - case.model.log_likelihood(
        case.data, {name: values[0] for name, values in variables.items()}
    )
    if not np.ptp(gaps) < ROUNDING + 1e-10 * np.abs(theirs).max():
        return "its likelihood is not the model's, to within a constant"
    log_bf10 = found.log_marginal - case.fair_log_likelihood - float(np.median(gaps))
    return EvidenceCheck(
        log_bf10, found.standard_error, case.posterior.log_bf10, budget, None, "for our programs only"
    )
