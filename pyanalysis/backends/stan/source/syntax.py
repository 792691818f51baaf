"""Stan's blocks, statements and declarations, with their places in the text. Expressions stay flat."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?\*/
    | ( "[^"]*" | [A-Za-z]\w* | (?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?i?
      | \.[*/]=? | [-+*/=!<>]= | \|\| | && | \S )""",
    re.DOTALL | re.VERBOSE,
)
_TYPE = re.compile(
    r"array|tuple|int|real|complex(_vector|_row_vector|_matrix)?|(row_|unit_|sum_to_zero_)?vector|simplex"
    r"|(positive_)?ordered|(corr_|cov_|sum_to_zero_|row_stochastic_|column_stochastic_)?matrix"
    r"|cholesky_factor_(corr|cov)"
)


@dataclass(frozen=True)
class Node:
    """A token, or an opening bracket with all that it encloses."""

    text: str
    start: int
    end: int
    line: int
    inside: Sequence["Node"] = ()

    @property
    def is_name(self) -> bool:
        return self.text[0].isalpha()

    @property
    def is_bracket(self) -> bool:
        return self.text in ("(", "[", "{")


type Nodes = Sequence[Node]


@dataclass(frozen=True)
class Statement:
    """A simple one has no `body`, and its `head` ends in `;`. An `else` is the second of an `if`'s body."""

    head: Nodes
    body: Sequence["Statement"] | None = None


@dataclass(frozen=True)
class Declaration:
    type: str
    array_sizes: Sequence[Nodes] = ()
    sizes: Sequence[Nodes] = ()
    constraints: dict[str, Nodes] = field(default_factory=dict)
    """`lower`, `upper`, `offset` and `multiplier`."""
    names: Sequence[tuple[Node, Nodes]] = ()
    """Each with its first value, if it has one."""


def blocks(source: str) -> dict[str, Node]:
    """By name, such as `transformed data`."""
    found, words = {}, []
    for node in _nodes(source):
        if node.is_name:
            words.append(node.text)
        else:
            found[" ".join(words)], words = node, []
    return found


def statements(nodes: Nodes) -> list[Statement]:
    found, position = [], 0
    while position < len(nodes):
        statement, position = _statement(nodes, position)
        found.append(statement)
    return found


def functions(nodes: Nodes) -> Iterator[tuple[str, list[str], Node]]:
    """Each definition's name, arguments and body."""
    for name, arguments, body in zip(nodes, nodes[1:], nodes[2:], strict=False):
        if (arguments.text, body.text) == ("(", "{"):
            yield name.text, [argument[-1].text for argument in separated(arguments.inside)], body


def declaration(nodes: Nodes) -> Declaration | None:
    if not (nodes and _TYPE.fullmatch(nodes[0].text)):
        return None
    array_sizes: list[Nodes] = []
    if nodes[0].text == "array":
        array_sizes, nodes = separated(nodes[1].inside), nodes[2:]
    kind, *rest = nodes
    constraints, sizes = {}, []
    if rest[0].text == "<":
        end = [node.text for node in rest].index(">")
        constraints, rest = {part[0].text: part[2:] for part in separated(rest[1:end])}, rest[end + 1 :]
    if rest[0].is_bracket:
        sizes, rest = separated(rest[0].inside) if kind.text != "tuple" else [], rest[1:]
    names = [(part[0], part[2:]) for part in separated(rest)]
    return Declaration(kind.text, array_sizes, sizes, constraints, names)


def separated(nodes: Nodes, marks: Sequence[str] = (",",)) -> list[Nodes]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if node.text in marks:
            parts.append([])
        else:
            parts[-1].append(node)
    return [part for part in parts if part]


def spelling(nodes: Nodes) -> str:
    """Without spaces or comments, so that two expressions can be compared."""
    closers = {"(": ")", "[": "]", "{": "}"}
    return "".join(node.text + spelling(node.inside) + closers.get(node.text, "") for node in nodes)


def _nodes(source: str) -> list[Node]:
    levels: list[list[Node]] = [[]]
    line, counted_to = 1, 0
    for token in filter(lambda found: found[1], _TOKEN.finditer(source)):
        line, counted_to = line + source.count("\n", counted_to, token.start()), token.start()
        if token[1] in (")", "]", "}"):
            inside, opener = levels.pop(), levels[-1].pop()
            levels[-1].append(Node(opener.text, opener.start, token.end(), opener.line, inside))
            continue
        levels[-1].append(node := Node(token[1], token.start(), token.end(), line))
        if node.is_bracket:
            levels.append([])
    return levels[0]


def _statement(nodes: Nodes, start: int) -> tuple[Statement, int]:
    first = nodes[start]
    if _is_block(first):
        return Statement([first], statements(first.inside)), start + 1
    if first.text not in ("if", "for", "while", "profile"):
        end = next(i for i in range(start, len(nodes)) if nodes[i].text == ";") + 1
        return Statement(nodes[start:end]), end
    inner, end = _statement(nodes, start + 2)
    body = [inner]
    if first.text == "if" and end < len(nodes) and nodes[end].text == "else":
        inner, end = _statement(nodes, end + 1)
        body.append(inner)
    return Statement(nodes[start : start + 2], body), end


def _is_block(node: Node) -> bool:
    """Not an array, as in `{a, b} ~ normal(0, 1);`."""
    return node.text == "{" and (not node.inside or node.inside[-1].text == ";" or _is_block(node.inside[-1]))
