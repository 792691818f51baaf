"""Logs that list only the drops, each beside the count of trials at which it came."""

from collections.abc import Sequence

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.counts import headings
from pyanalysis.counts.headings import is_named
from pyanalysis.counts.layouts.likeness import D20
from pyanalysis.counts.layouts.roles import SAMPLE, Choice, is_serial
from pyanalysis.counts.outcomes import Outcomes
from pyanalysis.counts.successes import usual_success
from pyanalysis.counts.tables.columns import Column
from pyanalysis.counts.values import key


def refuse_drop_log(choice: Choice, found: Sequence[Outcomes]) -> None:
    """Its rows are not trials, and it does not say how many trials followed the last drop."""
    request = choice.request
    if not request.for_rate or request.layout:
        return
    for column in choice.free:
        if column.is_numeric and _counts_trials(column, choice, found):
            drops, last = column.filled, int(max(column.numbers))
            if request.success is not None:
                wanted = [(c, v) for c in choice.free for v in c.counts if key(v) == key(request.success)]
                drops = next((c.counts[value] for c, value in wanted), 0)
            is_tally = found[0].codes is None
            other = "a count of its own (--layout tally)" if is_tally else "one trial (--layout rolls)"
            raise InputError(
                f"{column.name!r} could be a running count of trials, with a row for each drop only: then "
                f"give {drops}/{last} as DATA, adding any trials since the last drop. Or each row is {other}."
            )


def _counts_trials(column: Column, choice: Choice, found: Sequence[Outcomes]) -> bool:
    success = choice.request.success
    gaps = np.diff(sorted(column.numbers)[: SAMPLE.stop])
    if not gaps.size or np.median(gaps) <= 1 or success in column.numbers:
        return False
    is_named_so = is_named(column.name, headings.TRIALS - headings.COUNT_BESIDE_FACES)
    numbers = column.floats(SAMPLE)
    steps = np.diff(numbers[~np.isnan(numbers)])
    rises, falls = bool((steps >= 0).all()), bool((steps <= 0).all())
    if found[0].codes is None:  # read as a tally, and those are often sorted by count
        says_tally = any(is_named(c.name, headings.FACE | headings.COUNT) for c in choice.free)
        leads = column is choice.free[0] and choice.table.has_header and len(steps) > 1
        is_plain = says_tally or usual_success(found[0]) is not None
        return rises and not is_plain and (is_named_so or leads or (success is None and found[0].is_numeric))
    is_large = max(column.numbers) > D20 and not is_serial(column)
    if not (rises or falls) and any(outcomes.values is column.values for outcomes in found):
        return False  # alone and out of order, these are not counts so far
    return is_named_so or ((rises or falls) and is_large and not any(map(_shows_failures, found)))


def _shows_failures(outcomes: Outcomes) -> bool:
    """Whether it holds blanks, both of a pair such as yes and no, or rolls."""
    has_known_values = outcomes.is_numeric or usual_success(outcomes) is not None
    return None in outcomes.counts or (has_known_values and len(outcomes.counts) > 1)
