"""A program's variables, and the terms of its density."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from pyanalysis.backends.stan.source import syntax
from pyanalysis.backends.stan.source.expressions import DENSITY, Expressions, Function
from pyanalysis.backends.stan.source.flow import Flow, Term, Variable
from pyanalysis.backends.stan.source.syntax import Declaration, Node, Nodes, Statement, separated, spelling

_ASSIGNING = ("=", "+=", "-=", "*=", "/=", ".*=", "./=")


@dataclass
class Outline:
    blocks: dict[str, Node]
    variables: dict[str, Variable] = field(default_factory=dict)
    """Those at the top of a block."""
    terms: list[Term] = field(default_factory=list)
    ungated: Flow = field(default_factory=Flow)
    """What adds to the density and cannot be switched off: a `jacobian +=`, or an `_lp` function's value."""

    def of_block(self, block: str) -> list[Variable]:
        return [variable for variable in self.variables.values() if variable.block == block]

    @property
    def functions(self) -> set[str]:
        """The program's own, with a density under the name that `~` takes."""
        nodes = self.blocks["functions"].inside if "functions" in self.blocks else ()
        return {re.sub(r"_lp[dm]f$", "", name) for name, *_ in syntax.functions(nodes)}

    @property
    def sizes(self) -> set[Variable]:
        """The single integers of the data that give other variables their sizes."""
        used = (it for variable in self.variables.values() for it in variable.sized_by.all_uses("data"))
        return {variable for variable in used if variable.is_scalar}


@cache
def outline_of(source: str) -> Outline:
    outline = Outline(syntax.blocks(source))
    library = _Library(outline.blocks["functions"].inside if "functions" in outline.blocks else ())
    for name, block in outline.blocks.items():
        if name != "functions":
            scope = dict(outline.variables) if name == "model" else outline.variables
            terms = outline.terms if name == "model" else None
            place = _Place(library, scope, "local" if name == "model" else name, terms, outline.ungated)
            place.read(syntax.statements(block.inside))
    return outline


class _Library:
    """The program's own functions, each read when it is first called."""

    def __init__(self, nodes: Nodes) -> None:
        self._definitions = list(syntax.functions(nodes))
        self._read: dict[str, list[Function]] = {}

    def __call__(self, name: str) -> Sequence[Function]:
        if name not in self._read:
            self._read[name] = []  # for one that calls itself
            self._read[name] = [self._function(*it[1:]) for it in self._definitions if it[0] == name]
        return self._read[name]

    def _function(self, arguments: list[str], body: Node) -> Function:
        scope = {name: Variable(name, "local", Declaration("real")) for name in arguments}
        function = Function(list(scope.values()), Flow())
        _Place(self, scope, "local", None, function.body).read(syntax.statements(body.inside))
        return function


@dataclass(frozen=True)
class _Place:
    """Where a statement stands."""

    library: _Library
    scope: dict[str, Variable]
    block: str
    terms: list[Term] | None
    """None outside the model block."""
    effects: Flow
    """Whatever else adds to the density, or is returned."""
    conditions: Flow = field(default_factory=Flow)
    headers: tuple[str, ...] = ()
    """Of the loops and branches round it, as spelt."""
    loop: Flow | None = None
    """The conditions of the innermost loop."""

    @property
    def expressions(self) -> Expressions:
        return Expressions(self.scope, self.library)

    def read(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            if statement.body is None:
                self._simple(statement.head)
            else:
                self._inside(statement.head).read(statement.body)

    def _inside(self, head: Nodes) -> _Place:
        inner = replace(self, scope=dict(self.scope), block="local")
        if head[0].text in ("{", "profile"):
            return inner
        header, is_for = head[1].inside, head[0].text == "for"
        tested = self.expressions.flow(header[2:] if is_for else header)
        # A variable of its own, since a later `break` adds to it for the statements before as well.
        gate = Variable("", "local", Declaration("int"))
        is_range = any(node.text == ":" for node in header)
        if is_for:
            counter = inner.scope[header[0].text] = Variable(header[0].text, "local", Declaration("int"))
            counter.assigned.add(tested, as_values=not is_range)
        gate.assigned.add(tested, as_values=False)
        return replace(
            inner,
            conditions=Flow(uses={gate}).add(self.conditions),
            headers=(*self.headers, spelling(head)),
            loop=self.loop if head[0].text == "if" else gate.assigned,
        )

    def _simple(self, head: Nodes) -> None:
        nodes, words = head[:-1], [node.text for node in head]
        if declared := syntax.declaration(nodes):
            self._declare(declared)
        elif "~" in words:
            left, (family, arguments, *cut) = separated(nodes, ("~",))
            flow = self.expressions.density(family.text, left, separated(arguments.inside))
            self._add(head, flow.add(self.expressions.flow(cut[1:]), as_values=False), () if cut else left)
        elif words[:2] == ["target", "+="]:
            self._increment(head)
        elif words[:2] == ["jacobian", "+="] and "jacobian" not in self.scope:
            self.effects.add(self._conditioned(nodes[2:]))
        elif mark := next((i for i, word in enumerate(words) if word in _ASSIGNING), None):
            place = self.expressions.flow(nodes[:mark])
            self._assign(place.values, nodes[mark + 1 :], Flow(uses=place.uses - place.values))
        elif words[0].endswith("_lp") or (words[0] == "reject" and self.terms is not None):
            self._add(head, Flow() if words[0] == "reject" else self.expressions.flow(nodes))
        elif words[0] == "return":
            self.effects.add(self._conditioned(nodes[1:]))
        elif words[0] in ("break", "continue") and self.loop:
            self.loop.add(self.conditions, as_values=False)

    def _declare(self, declared: Declaration) -> None:
        for name, value in declared.names:
            variable = Variable(name.text, self.block, declared, name.line)
            for size in (*declared.array_sizes, *declared.sizes):
                variable.sized_by.add(self.expressions.flow(size))
            for bound in declared.constraints.values():
                variable.bounded_by.add(self.expressions.flow(bound))
            self.scope[name.text] = variable
            if value:
                self._assign([variable], value, Flow())

    def _assign(self, variables: Iterable[Variable], value: Nodes, indices: Flow) -> None:
        flow = self._conditioned(value).add(indices)
        for variable in variables:
            variable.assigned.add(flow)
        if any(call.endswith(("_lp", "_jacobian")) for call in flow.calls):
            self.effects.add(flow)

    def _increment(self, head: Nodes) -> None:
        """A sum of densities falls into one term each. A truncation stays with the density before it."""
        nodes = head[2:-1]
        summands = separated(nodes, ("+", "-"))
        calls = [len(it) == 2 and it[1].text == "(" and DENSITY.fullmatch(it[0].text) for it in summands]
        starts = [
            i
            for i, node in enumerate(nodes)
            if (call := DENSITY.fullmatch(node.text)) and not call[2] and (i == 0 or nodes[i - 1].text == "+")
        ]
        if not all(calls) or starts[:1] != [0]:
            starts = [0]
        for start, end in zip(starts, [*(i - 1 for i in starts[1:]), len(nodes)], strict=True):
            part = nodes[start:end]
            is_one_density = len(part) == 2 and (call := DENSITY.fullmatch(part[0].text)) and not call[2]
            variate = separated(part[1].inside, (",", "|"))[0] if is_one_density else ()
            self._add(part if len(starts) > 1 else head, self.expressions.flow(part), variate)

    def _add(self, nodes: Nodes, flow: Flow, variate: Nodes = ()) -> None:
        flow.add(self.conditions, as_values=False)
        if self.terms is None:
            self.effects.add(flow)
            return
        place = nodes[0].line, nodes[0].start, nodes[-1].end
        subject = flow.densities[0].subject if variate else None
        covers = subject if subject and self._covers(subject, spelling(variate)) else None
        first = 1 if covers else self._first_index(spelling(variate))
        self.terms.append(Term(*place, flow, self.conditions, nodes[-1].text != ";", covers, first))

    def _first_index(self, variate: str) -> int | None:
        index = re.fullmatch(r"\w+\[(\w+)(:.*)?\]", variate)
        if not index or index[1].isdigit():
            return int(index[1]) if index else None
        starts = re.findall(rf"for\({index[1]}in(\d+):", "".join(self.headers))
        return int(starts[0]) if starts else None

    def _covers(self, variable: Variable, variate: str) -> bool:
        """Whether this statement meets each of its elements once."""
        if not self.headers:
            return variate in (variable.name, f"to_vector({variable.name})")
        counter = variate.removeprefix(f"{variable.name}[").removesuffix("]")
        sizes = [*variable.declared.array_sizes, *variable.declared.sizes]
        return any(self.headers == (f"for({counter}in1:{spelling(size)})",) for size in sizes[:1])

    def _conditioned(self, nodes: Nodes) -> Flow:
        return self.expressions.flow(nodes).add(self.conditions, as_values=False)
