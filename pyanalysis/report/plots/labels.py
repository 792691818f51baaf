"""Text and ticks for plots. All users' text passes through here, so that it shows as typed."""

import math
from collections.abc import Sequence

from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator
from rich.cells import cell_len, chop_cells

from pyanalysis.report.terminal import printable

LONGEST_NAME, LONGEST_TICK = 26, 20
CHARACTERS_ACROSS = 52
MOST_TICKS = 20


def literal(text: str) -> str:
    """Matplotlib reads `$…$` as mathematics, and leaves a label that starts with `_` out of legends."""
    return " " * text.startswith("_") + printable(text).replace("$", r"\$")


def shortened(name: str, width: int = LONGEST_NAME) -> str:
    """With the middle cut out, since long names tend to differ at one end or the other."""
    name = printable(name)
    if cell_len(name) <= width:
        return name
    return chop_cells(name, width // 2)[0] + "…" + chop_cells(name[::-1], (width - 1) // 2)[0][::-1]


def wrapped(text: str, width: int) -> str:
    lines: list[str] = []
    for word in printable(text).split(" "):
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, width)
    return "\n".join(map(literal, lines))


def name_ticks(axis: Axis, names: Sequence[object]) -> None:
    """Names at 0, 1, 2… along the bottom: numbers are thinned to fit, and words are slanted."""
    texts = [shortened(str(name), LONGEST_TICK) for name in names]
    room = max(1, CHARACTERS_ACROSS // (max(map(cell_len, texts), default=0) + 1))
    are_words = not all(text.removeprefix("-").isdecimal() for text in texts)
    slanted = are_words and len(texts) > room
    least_step = len(texts) / (MOST_TICKS if are_words else room)
    step = next(s * 10**power for power in range(9) for s in (1, 2, 5) if s * 10**power >= least_step)
    first = 0 if are_words or not texts else -int(texts[0]) % step  # so that a d100 shows 10, 20, 30
    shown = range(first, len(texts), step)
    slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axis.set_ticks(shown, [literal(texts[i]) for i in shown], **slant)  # type: ignore[arg-type]


def number_ticks(axis: Axis, *, percent: bool = False, most: int = 6) -> None:
    """Plain numbers such as 10,000 and 25%, with no offset or power of ten to apply in one's head."""
    if axis.get_scale() == "linear":
        axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10], min_n_ticks=3))
    else:
        axis.set_minor_locator(NullLocator())
        low, high = sorted(axis.get_view_interval())
        if axis.get_scale() == "log" and high < 200 * low:  # powers of ten alone would be too few
            powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
            ticks = [tick for power in powers for m in (1, 2, 5) if low <= (tick := m * 10.0**power) <= high]
            axis.set_ticks(ticks if len(ticks) > 1 else [float(f"{end:.2g}") for end in (low, high)])
    axis.set_major_formatter(FuncFormatter(lambda x, _: f"{_plain(100 * x)}%" if percent else _plain(x)))


def _plain(number: float) -> str:
    if 1e-7 <= abs(number) < 1e-4:  # where Python would turn to powers of ten, halfway along an axis
        return f"{number:.12f}".rstrip("0").replace("-", "−")
    text = f"{number + 0:,.10g}" if abs(number) < 1e8 else f"{number:.6g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")
