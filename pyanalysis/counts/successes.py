"""From outcomes to runs: which values are successes, which failures, and which are left out."""

from collections.abc import Iterable

from pyanalysis.core.errors import InputError
from pyanalysis.counts.outcomes import UNNAMED, Outcomes
from pyanalysis.counts.tallies import Runs
from pyanalysis.counts.values import Value, abbreviates, count_of, is_number, is_word, key, quoted

UNNAMED_RUNS = "trials"
MARKS = ("x", "✓", "✔", "✅", "*", "+")


def checked_runs(name: str, rows: Iterable[tuple[Value, Value]]) -> Runs:
    """From (successes, trials), one pair a run."""
    successes: list[int] = []
    trials: list[int] = []
    for run, (k, n) in enumerate(rows, start=1):
        successes.append(count_of(k, f"The number of successes in run {run:,}"))
        trials.append(count_of(n, f"The number of trials in run {run:,}"))
        if successes[-1] > trials[-1]:
            raise InputError(
                f"Run {run:,} has {k:,} successes in {n:,} trials, but successes cannot exceed trials. "
                "Type them as successes/trials; in a table, n is the trials and k the successes."
            )
    count_of(sum(trials), "The number of trials")
    return Runs(UNNAMED_RUNS if name == UNNAMED else name, tuple(trials), tuple(successes))


def usual_success(outcomes: Outcomes) -> Value:
    """The success of 0/1, H/T, yes/no or ticks and blanks. None if the outcomes are of no such kind."""
    if not outcomes.labelled:
        return None
    if outcomes.is_numeric or list(outcomes.counts) == [None]:
        others = sum(n for value, n in outcomes.counts.items() if is_number(value) and value not in (0, 1))
        numbers = sum(n for value, n in outcomes.counts.items() if is_number(value))
        return 1 if others <= numbers // 50 else None
    if pair := outcomes.pair():
        return pair[0]
    words = [value for value in outcomes.counts if is_word(value)]
    return words[0] if len(words) == 1 and key(words[0]) in MARKS else None


def is_ticks_and_blanks(outcomes: Outcomes) -> bool:
    """Whether only the successes were written down."""
    written = [value for value in outcomes.counts if is_number(value) or is_word(value)]
    return None in outcomes.counts and written == [usual_success(outcomes)]


def to_runs(outcomes: Outcomes, success: Value) -> tuple[Runs, list[str]]:
    """The trials, and what the user should be told about them."""
    usual = usual_success(outcomes)
    success = usual if success is None else _spelled_as_in(outcomes, success, usual)
    if success is None:
        raise InputError(_no_success(outcomes))
    failures = _failures(outcomes, success, usual)
    notes = [f"{quoted([success])} is a success" + (" and a blank a failure" if None in failures else "")]
    if None not in failures and (blanks := outcomes.counts.get(None)):
        notes.append(f"blank cells skipped: {blanks:,} in {outcomes.name}")
    k = outcomes.counts.get(success, 0)
    runs = checked_runs(outcomes.name, [(k, k + sum(outcomes.counts[value] for value in failures))])
    positions = dict.fromkeys(failures, 0) | {success: 1}
    sequence, left_out = outcomes.sequence(positions), outcomes.left_out(positions)
    return Runs(runs.name, runs.trials, runs.successes, sequence, left_out), notes


def _failures(outcomes: Outcomes, success: Value, usual: Value) -> list[Value]:
    two_valued = outcomes.pair() or ((0, 1) if usual == 1 else ())
    others = [value for value in outcomes.counts if value != success]
    failures: list[Value]
    if success in two_valued:
        failures = [value for value in others if value in two_valued]
    elif outcomes.is_numeric:
        failures = [value for value in others if isinstance(value, int)]
    else:
        failures = [value for value in others if is_word(value) or is_number(value)]
    # Where failures are written down, a blank is a gap. Where only what dropped is, it is no drop.
    lists_drops = not outcomes.is_numeric and not two_valued
    return [*failures, None] if None in outcomes.counts and (lists_drops or not failures) else failures


def _spelled_as_in(outcomes: Outcomes, success: Value, usual: Value) -> Value:
    known = [value for value in (*outcomes.counts, *(outcomes.pair() or ()), usual) if value is not None]
    for value in known:
        if key(value) == key(success):
            return value
    if len(longer := {value for value in known if abbreviates(success, value)}) == 1:
        return longer.pop()
    if outcomes.is_numeric and isinstance(success, int) and outcomes.labelled:
        return success  # a face that never came up
    raise InputError(
        f"--success {success} is not among the values, which are {quoted(dict.fromkeys(known))}."
    )


def _no_success(outcomes: Outcomes) -> str:
    if outcomes.codes is None:
        return (
            f"This is a tally of {len(outcomes.counts):,} faces ({quoted(outcomes.counts)}). "
            "Write successes in trials as 44/300, or name the face that is a success with --success."
        )
    values = quoted(value for value in outcomes.counts if value is not None) or "nothing"
    return (
        f"{outcomes.subject} holds {values}. Name the value that is a success with --success, "
        "or choose other data with --column."
    )
