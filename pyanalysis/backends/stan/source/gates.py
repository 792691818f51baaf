"""The same program, with data that switch each term of its density on or off.

Text is only ever added within a line, so Stan's errors keep the user's line numbers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pyanalysis.backends.stan.source.flow import Variable
from pyanalysis.backends.stan.source.outline import Outline, outline_of
from pyanalysis.backends.stan.source.syntax import Nodes

PREFIX = "pyanalysis_"
_COUNT, _OPEN, _UNBOUNDED, _QUIET = (PREFIX + name for name in ("gates", "open", "unbounded", "quiet"))
_NO_BOUND = {
    ("lower", True): "-2147483647",
    ("upper", True): "2147483647",
    ("lower", False): "negative_infinity()",
    ("upper", False): "positive_infinity()",
}


@dataclass(frozen=True)
class Gates:
    """By default, the program as it was written."""

    open: Sequence[bool] = ()
    """For each term, and then for each of the `stand_ins`."""
    unbounded: bool = False
    """The data's declared bounds are lifted, so that a replicate can take an outcome's place."""
    quiet: bool = False
    """Generated quantities are left as NaN, which saves their time."""

    @property
    def data(self) -> dict[str, object]:
        return {
            _COUNT: len(self.open),
            _OPEN: list(self.open),
            _UNBOUNDED: self.unbounded,
            _QUIET: self.quiet,
        }


def stand_ins(outline: Outline) -> list[Variable]:
    """The parameters that can be given a standard normal prior in place of their own."""
    return [it for it in outline.of_block("parameters") if it.is_plain and not it.declared.constraints]


def gated(source: str) -> str:
    outline = outline_of(source)
    pieces, done = [], 0
    for position, text in sorted(_insertions(outline), key=lambda insertion: insertion[0]):
        pieces += [source[done:position], text]
        done = position
    return "".join([*pieces, source[done:]])


def _insertions(outline: Outline) -> Iterator[tuple[int, str]]:
    declarations = f" int {_COUNT}; array[{_COUNT}] int {_OPEN}; int {_UNBOUNDED}, {_QUIET}; "
    if "data" in outline.blocks:
        yield outline.blocks["data"].start + 1, declarations
    else:
        after_functions = outline.blocks["functions"].end if "functions" in outline.blocks else 0
        yield after_functions, f"data {{{declarations}}} "

    if (generated := outline.blocks.get("generated quantities")) and generated.inside:
        yield generated.start + 1, f' if ({_QUIET}) reject("{PREFIX}"); '

    for declared in {id(it.declared): it.declared for it in outline.of_block("data")}.values():
        for side, bound in declared.constraints.items():
            if side in ("lower", "upper") and (no_bound := _lifted(outline, declared.type, side, bound)):
                yield bound[0].start, f"({_UNBOUNDED} ? {no_bound} : "
                yield bound[-1].end, ")"

    for number, term in enumerate(outline.terms, 1):
        is_open = f"!{_COUNT} || {_OPEN}[{number}]"
        yield term.start, f"({is_open} ? " if term.is_summand else f"{{ if ({is_open}) "
        yield term.end, " : 0)" if term.is_summand else " }"

    for number, variable in enumerate(stand_ins(outline), len(outline.terms) + 1):
        depth = len(variable.declared.array_sizes) + bool(variable.declared.sizes)
        parts = [variable.name, *(f"{PREFIX}{level}" for level in range(depth))]
        loops = "".join(f"for ({part} in {whole}) " for whole, part in pairwise(parts))
        text = f" if ({_COUNT} && {_OPEN}[{number}]) {{ {loops}target += -square({parts[-1]}) / 2; }} "
        if "model" in outline.blocks:
            yield outline.blocks["model"].end - 1, text


def _lifted(outline: Outline, kind: str, side: str, bound: Nodes) -> str | None:
    """None for a bound that may be an array, which a number cannot stand in for."""
    known = outline.variables
    if any(node.is_bracket or (node.text in known and not known[node.text].is_scalar) for node in bound):
        return None
    return _NO_BOUND[side, kind == "int"]
