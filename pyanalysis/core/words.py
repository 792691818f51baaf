"""Figures worded the same way in every result."""

import math
from collections.abc import Sequence


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(share: float, digits: int = 2) -> str:
    """`digits` significant digits, with no exponent and no rounding to 100%."""
    if share == 0 or not math.isfinite(share):
        return f"{share:.0%}"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(100 * share))))
    if 0.99 < share < 1:
        decimals = max(decimals, min(6, -math.floor(math.log10(100 - 100 * share))))
    text = f"{100 * share:.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text) + "%"


def from_log(log_value: float) -> str:
    """A positive number of any size, given its natural log."""
    if not math.isfinite(log_value):
        return str(math.exp(log_value))
    if -7 < log_value < 16:
        value = math.exp(log_value)
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    exponent = math.floor(log_value / math.log(10) + 0.0022)  # 9.96 rounds up into the next power
    return f"{math.exp(log_value - exponent * math.log(10)):.1f}e{exponent}"


def odds(log_bf10: float) -> str:
    """A Bayes factor against the fair value, the right way up."""
    return f"{from_log(abs(log_bf10))} to 1 for {'biased' if log_bf10 > 0 else 'fair'}"


def to_precision(value: float, scale: float) -> str:
    """`value` with the decimals that show three digits of `scale`, such as its sd."""
    if not (math.isfinite(value) and math.isfinite(scale) and scale > 0):
        return f"{value:.4g}"
    return f"{value:.{min(15, max(0, 2 - math.floor(math.log10(scale))))}f}"


def rounded_up(bound: float) -> float:
    """To two significant digits, so that a stated bound is never tighter than the true one."""
    if not 0 < bound < math.inf:
        return bound
    decimals = 1 - math.floor(math.log10(bound))
    return round(math.ceil(bound * 10**decimals - 1e-9) / 10**decimals, decimals)


def listed(words: Sequence[str], most: int = 5) -> str:
    """`a, b and c`, with any past the `most` as a count."""
    shown = [*words[:most], f"{len(words) - most:,} more"] if len(words) > most + 1 else list(words)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
