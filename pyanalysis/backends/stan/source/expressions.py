"""The flow of one expression."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pyanalysis.backends.stan.source.flow import Density, Flow, Variable
from pyanalysis.backends.stan.source.syntax import Node, Nodes, separated, spelling

DENSITY = re.compile(r"(\w+?)_(?:lu?p[dm]f|(lc?cdf|cdf))")
_SIZE = re.compile(r"size|rows|cols|dims|num_elements")
_RESHAPING = re.compile(r"to_(vector|row_vector|matrix|array_[12]d)|segment|head|tail|(sub_)?(col|row)|block")


@dataclass(frozen=True)
class Function:
    """One of the program's own."""

    arguments: Sequence[Variable]
    body: Flow


@dataclass(frozen=True)
class Expressions:
    scope: Mapping[str, Variable]
    overloads: Callable[[str], Sequence[Function]]

    def flow(self, nodes: Nodes) -> Flow:
        found = Flow()
        for summand in separated(nodes, ("+", "-", ",", "?", ":")):
            found.add(_product([self._factor(it) for it in separated(summand, ("*", ".*"))]))
        return found

    def _factor(self, nodes: Nodes) -> Flow:
        found = Flow()
        for before, node, after in zip([None, *nodes], nodes, [*nodes[1:], None], strict=False):
            if node.text == "(" and before and before.is_name:
                found.add(self._call(before.text, separated(node.inside, (",", "|"))))
            elif node.is_bracket:
                found.add(self.flow(node.inside), as_values=not _is_index(before, node))
            elif node.text in self.scope and not (after and after.text == "("):
                found.add(Flow({self.scope[node.text]}, {self.scope[node.text]}))
        return found

    def density(self, family: str, variate: Nodes, arguments: Sequence[Nodes], is_tail: bool = False) -> Flow:
        density = Density(
            family,
            self.flow(variate),
            Flow(),
            is_tail,
            self._subject(variate),
            tuple(map(spelling, arguments)),
        )
        for argument in arguments:
            density.arguments.add(self.flow(argument))
        found = Flow(densities=[density])
        return found.add(density.variate, as_values=False).add(density.arguments, as_values=False)

    def _call(self, name: str, arguments: Sequence[Nodes]) -> Flow:
        if _SIZE.fullmatch(name):
            return Flow()
        if density := DENSITY.fullmatch(name):
            return self.density(density[1], arguments[0], arguments[1:], is_tail=bool(density[2]))
        if name.startswith("reduce_sum"):
            # Its function takes the slice, two positions, and then the rest.
            (partial_sum,), sliced, _, *shared = arguments
            name, arguments = re.sub(r"_lu(p[dm]f)$", r"_l\1", partial_sum.text), [sliced, [], [], *shared]
        found = Flow(calls={name})
        overloads = [it for it in self.overloads(name) if len(it.arguments) == len(arguments)]
        given = [self.flow(argument) for argument in arguments]
        if name == "dot_product":
            return _product(given)
        for function in overloads:
            found.add(self._applied(function, given, [self._subject(argument) for argument in arguments]))
        for position, argument in enumerate(given):
            is_position = position > 0 and _RESHAPING.fullmatch(name)
            found.add(argument, as_values=not (is_position or overloads))
        return found

    @staticmethod
    def _applied(function: Function, given: Sequence[Flow], subjects: Sequence[Variable | None]) -> Flow:
        """What its body does, in terms of what it is given here."""

        def outside(inner: Flow) -> Flow:
            found, values, uses = Flow(calls=inner.all_calls()), inner.all_values(), inner.all_uses()
            for argument, flow in zip(function.arguments, given, strict=True):
                if argument in uses:
                    found.add(flow, as_values=argument in values)
            return found

        subject_of = dict(zip(function.arguments, subjects, strict=True))
        found = outside(function.body)
        found.weights = outside(Flow(weights := function.body.all_weights("local"), weights)).values
        for it in dict.fromkeys(function.body.all_densities()):
            subject = subject_of.get(it.subject) if it.subject else None
            found.densities.append(
                Density(it.family, outside(it.variate), outside(it.arguments), it.is_tail, subject)
            )
        return found

    def _subject(self, nodes: Nodes) -> Variable | None:
        if not nodes:
            return None
        first, *rest = nodes
        if _RESHAPING.fullmatch(first.text) and rest and rest[0].text == "(":
            found, rest = self._subject(separated(rest[0].inside)[0]), rest[1:]
        else:
            found = self.scope.get(first.text)
        return found if all(node.text in ("[", "'") for node in rest) else None


def _product(factors: Sequence[Flow]) -> Flow:
    found = Flow()
    for factor in factors:
        found.add(factor)
    others = [factor for factor in factors if all(it.is_tail for it in factor.all_densities())]
    if len(factors) > max(1, len(others)):
        found.weights = found.weights.union(*(factor.values for factor in others))
    return found


def _is_index(before: Node | None, node: Node) -> bool:
    return node.text == "[" and bool(before and (before.is_name or before.is_bracket or before.text == "'"))
