"""From outcomes to runs: which value is the success, and which are failures."""

from collections.abc import Iterable
from dataclasses import replace

from pyanalysis.core.errors import InputError
from pyanalysis.counts.headings import TRIALS, is_named
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.request import Request, Unclear
from pyanalysis.counts.tallies import Runs
from pyanalysis.counts.values import Value, count_of, is_number, is_word, key, quoted

UNNAMED_RUNS = "trials"
MARKS = ("x", "*", "+")


def checked_runs(name: str, rows: Iterable[tuple[Value, Value]]) -> Runs:
    """From (successes, trials), one pair a run."""
    successes: list[int] = []
    trials: list[int] = []
    for run, (k, n) in enumerate(rows, start=1):
        successes.append(count_of(k, f"The number of successes in run {run:,}"))
        trials.append(count_of(n, f"The number of trials in run {run:,}"))
        if successes[-1] > trials[-1]:
            raise InputError(f"Run {run:,} has {k:,} successes in {n:,} trials, which they cannot exceed.")
    count_of(sum(trials), "The number of trials")
    return Runs(UNNAMED_RUNS if name == UNNAMED else name, tuple(trials), tuple(successes))


def usual_success(outcomes: Outcomes) -> Value:
    """The success of 0/1, H/T, yes/no or ticks and blanks. None if the outcomes are of no such kind."""
    known = list(outcomes.known)
    if outcomes.labelled and set(known) <= {0, 1}:
        return 1
    if len(known) == 1 and key(known[0]) in MARKS:
        return known[0]
    return outcomes.pair and outcomes.pair[0]


def to_runs(outcomes: Outcomes, request: Request, notes: list[str]) -> Runs:
    trials = [value for value in outcomes.known if outcomes.codes is None and is_named(value, TRIALS)]
    if len(trials) == 1:  # `Kills: 500` above `Drops: 3`
        rest = replace(outcomes, counts={v: n for v, n in outcomes.counts.items() if v not in trials})
        success = _success(rest, request.success if len(rest.counts) != 1 else next(iter(rest.counts)))
        notes.append(f"{quoted([success])} counts the successes, and {quoted(trials)} the trials")
        return checked_runs(outcomes.name, [(rest.counts.get(success, 0), outcomes.counts[trials[0]])])
    success = _success(outcomes, request.success)
    numbers = sum(n + 1 for value, n in outcomes.known.items() if is_number(value))
    lists_items = 2 * numbers <= sum(outcomes.known.values()) and not outcomes.pair
    failures = [value for value in outcomes.known if value != success]
    # Where failures are written down, a blank is a gap. Where only what dropped is, it is no drop.
    if None in outcomes.counts and (lists_items or not failures):
        failures.append(None)
    elif blanks := outcomes.counts.get(None):
        notes.append(f"blank cells skipped: {blanks:,} in {outcomes.name}")
    k = outcomes.counts.get(success, 0)
    n = k + sum(outcomes.counts[value] for value in failures)
    positions = dict.fromkeys(failures, 0) | {success: 1}
    left_out = outcomes.left_out(positions)
    if (lists_items or not failures) and sum(left_out.values()) > max(1, n / 20):
        raise InputError(
            f"{outcomes.subject} often holds {quoted(left_out)}. If that means no drop, leave those cells "
            "blank. If the outcome is unknown, remove those rows."
        )
    if k > 2 and not (failures or request.layout or (outcomes.pair and outcomes.codes is not None)):
        reason = f"{outcomes.subject} holds only {quoted([success])}. If failures went unrecorded, give"
        raise Unclear(f"{reason} {k}/TRIALS as DATA.", {"layout": "rolls"})
    if len(failures) > 1 and not lists_items and (words := list(filter(is_word, failures))):
        notes.append(f"{quoted(words)} counted among the failures")
    notes.append(f"{quoted([success])} is a success" + (" and a blank a failure" if None in failures else ""))
    runs = checked_runs(outcomes.name, [(k, n)])
    return Runs(runs.name, runs.trials, runs.successes, outcomes.sequence(positions), left_out)


def _success(outcomes: Outcomes, given: Value) -> Value:
    if given is None:
        if (usual := usual_success(outcomes)) is not None:
            return usual
        if not outcomes.labelled:
            raise InputError("This is a tally. Write successes in trials as 44/300, or give --success FACE.")
        rarest_first = sorted(outcomes.known, key=lambda value: outcomes.counts[value])
        reason = f"{outcomes.subject} holds {quoted(outcomes.known)}: which is the success?"
        raise Unclear(reason, *({"success": value} for value in rarest_first if not isinstance(value, float)))
    (success,) = outcomes.spelled([given])
    is_unseen_face = isinstance(success, int) and outcomes.labelled and any(map(is_number, outcomes.known))
    if (
        success not in (*outcomes.counts, *(outcomes.pair or ()), usual_success(outcomes))
        and not is_unseen_face
    ):
        raise InputError(f"--success {given} is not among the values, which are {quoted(outcomes.known)}.")
    return success
