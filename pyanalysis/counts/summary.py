"""The one line that says what was read."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pyanalysis.core.words import counted
from pyanalysis.counts.die_size import FATE, TENS
from pyanalysis.counts.tallies import Face, Runs, Tally
from pyanalysis.counts.values import listed, shortened


def dice_summary(dice: Sequence[Tally], notes: Iterable[str]) -> str:
    rolls = counted(sum(die.total for die in dice), "roll")
    kinds = Counter(_kind(die.faces) for die in dice)
    if len(dice) == 1:
        return _line(f"{rolls} of a {_kind(dice[0].faces)}", dice, notes)
    each = listed((f"{count:,} × {kind}" for kind, count in kinds.items()), most=8)
    return _line(f"{rolls} of {len(dice):,} dice ({each})", dice, notes)


def runs_summary(items: Sequence[Runs], notes: Iterable[str]) -> str:
    successes = counted(sum(sum(runs.successes) for runs in items), "success", "successes")
    lead = f"{successes} in {counted(sum(sum(runs.trials) for runs in items), 'trial')}"
    if len(items) > 1:
        lead += f", in {len(items):,} sets ({listed(runs.name for runs in items)})"
    elif len(items[0].trials) > 1:
        lead += f", in {len(items[0].trials):,} runs"
    return _line(lead, items, notes)


def _kind(faces: tuple[Face, ...]) -> str:
    first, sides = faces[0], len(faces)
    if faces == tuple(TENS):
        return "d%"
    if faces == tuple(FATE):
        return "dF"
    if isinstance(first, int) and faces == tuple(range(first, first + sides)):
        kinds = {1: f"d{sides}", 0: f"d{sides} numbered 0 to {faces[-1]}"}
        return kinds.get(first, f"die with totals {first} to {faces[-1]}")
    return f"die with faces {listed(shortened(str(face)) for face in faces)}"


def _line(lead: str, items: Sequence[Tally | Runs], notes: Iterable[str]) -> str:
    left_out = sum((Counter(item.left_out) for item in items), Counter[str]())
    parts = [lead, *dict.fromkeys(notes)]
    if left_out:
        values = listed(f"{shortened(value)} ({counted(n, 'time')})" for value, n in left_out.most_common())
        parts.append(f"left out: {values}")
    return "; ".join(parts)
