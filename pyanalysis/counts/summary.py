"""The one line that says what was read."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pyanalysis.core.words import counted
from pyanalysis.counts.die_size import FATE, TENS
from pyanalysis.counts.tallies import Face, Reading, Runs, Tally
from pyanalysis.counts.values import is_word, listed, shortened


def dice_reading(dice: Sequence[Tally], notes: Iterable[str]) -> Reading[Tally]:
    kinds = Counter(_kind(die.faces) for die in dice)
    each = listed((f"{count:,} × {kind}" for kind, count in kinds.items()), most=8)
    what = f"a {_kind(dice[0].faces)}" if len(dice) == 1 else f"{len(dice):,} dice ({each})"
    lead = f"{counted(sum(die.total for die in dice), 'roll')} of {what}"
    if len(dice) == 1 and any(map(is_word, dice[0].faces)):  # such as loot, which is no die
        lead = f"{counted(dice[0].total, 'roll')} with the outcomes {_listed(dice[0].faces)}"
    return Reading(tuple(dice), lead, tuple(dict.fromkeys(notes)), _left_out(dice))


def runs_reading(items: Sequence[Runs], notes: Iterable[str], same_trials: bool) -> Reading[Runs]:
    successes = counted(sum(sum(runs.successes) for runs in items), "success", "successes")
    lead = f"{successes} in {counted(sum(sum(runs.trials) for runs in items), 'trial')}"
    if same_trials:
        lead = listed(f"{sum(runs.successes):,} of {sum(runs.trials):,} for {runs.name}" for runs in items)
    elif len(items) > 1:
        lead += f", in {len(items):,} sets ({listed(runs.name for runs in items)})"
    elif len(items[0].trials) > 1:
        lead += f", in {len(items[0].trials):,} runs"
    return Reading(tuple(items), lead, tuple(dict.fromkeys(notes)), _left_out(items), same_trials)


def _kind(faces: tuple[Face, ...]) -> str:
    first, sides = faces[0], len(faces)
    if faces == tuple(TENS):
        return "d%"
    if faces == tuple(FATE):
        return "dF"
    if isinstance(first, int) and faces == tuple(range(first, first + sides)):
        kinds = {1: f"d{sides}", 0: f"d{sides} numbered 0 to {faces[-1]}"}
        return kinds.get(first, f"die numbered {first} to {faces[-1]}")
    return f"die with faces {_listed(faces)}"


def _listed(faces: tuple[Face, ...]) -> str:
    return listed(shortened(str(face)) for face in faces)


def _left_out(items: Sequence[Tally | Runs]) -> str:
    left_out = sum((Counter(item.left_out) for item in items), Counter[str]())
    values = listed(f"{shortened(value)} ({counted(n, 'time')})" for value, n in left_out.most_common())
    return f"; left out: {values}" if values else ""
