"""What a user's Stan program declares, so that a model can tell which of its data goes where."""

import re
from dataclasses import dataclass

from pyanalysis.core.errors import InputError

LARGEST_STAN_INTEGER = 2**31 - 1
MOST_LISTED = 10**7

_DECLARATION = re.compile(
    r"\s*(?:array\s*\[(?P<outer>.*?)\])?\s*(?P<type>\w+)\s*(?:<(?P<bounds>.*)>)?\s*(?:\[(?P<inner>.*?)\])?"
    r"\s*(?P<names>\w+(?:\s*,\s*\w+)*)\s*",
    re.DOTALL,
)


@dataclass(frozen=True)
class Variable:
    name: str
    is_integer: bool
    size: str
    """As written: `N`, `6`, or empty for a scalar."""
    lower: str
    upper: str

    def is_called(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self.name.replace("_", ""), re.IGNORECASE))


@dataclass(frozen=True)
class Declarations:
    data: tuple[Variable, ...]
    parameter_sizes: frozenset[str]
    """The names and numbers that give the parameters their sizes."""

    @classmethod
    def of(cls, code: str) -> "Declarations":
        """From a program without its comments."""
        data = re.search(r"(?:^|\})\s*data\s*\{(.*?)\}", code, re.DOTALL)
        statements = map(_DECLARATION.fullmatch, data[1].split(";") if data else [])
        parameters = re.search(r"\bparameters\s*\{(.*?)(?:\bmodel\s*\{|\bgenerated\s|$)", code, re.DOTALL)
        sizes = re.findall(
            r"(?:vector|simplex|array)\s*(?:<[^;]*?>)?\s*\[\s*(\w+)", parameters[1] if parameters else ""
        )
        return cls(tuple(v for found in statements if found for v in _variables(found)), frozenset(sizes))

    def having(self, *, integer: bool, sized: bool) -> list[Variable]:
        return [v for v in self.data if v.is_integer == integer and bool(v.size) == sized]


def within_stans_integers(total: int) -> int:
    if total > LARGEST_STAN_INTEGER:
        raise InputError(
            f"A total of {total:,} is past Stan's largest integer, {LARGEST_STAN_INTEGER:,}. "
            "`pyanalysis exact` has no such limit."
        )
    return total


def few_enough_to_list(total: int) -> int:
    if total > MOST_LISTED:
        raise InputError(
            f"Your program takes one observation an element, and {total:,} is past the limit of "
            f"{MOST_LISTED:,}. Declare counts instead."
        )
    return total


def _variables(found: re.Match[str]) -> list[Variable]:
    bounds = dict(re.findall(r"(lower|upper)\s*=\s*([^,\s]+)", found["bounds"] or ""))
    size = (found["outer"] or found["inner"] or "").strip()
    return [
        Variable(name.strip(), found["type"] == "int", size, bounds.get("lower", ""), bounds.get("upper", ""))
        for name in found["names"].split(",")
    ]
