"""Read the pattern that dots continue, from the terms on either side of them."""

from textbook.formulas.errors import FormulaError
from textbook.formulas.tree import Node, negated, symbol

DOTS = Node("dots")
_STEP = "…"


def with_runs(parts: list[Node]) -> tuple[Node, ...]:
    """The parts, with each "first, dots, last" made into one node that counts in steps of one.

    Its parts are the pattern, and then how far each count in it has to go.
    """
    parts = list(parts)
    while dots := [part for part in parts if part in (DOTS, negated(DOTS))]:
        at = parts.index(dots[0])
        if not 0 < at < len(parts) - 1:
            raise FormulaError("dots need a term on either side")
        if len({part.text == "negative" for part in parts[at - 1 : at + 2]}) > 1:
            raise FormulaError("the signs on either side of the dots differ")
        pattern, counts = _pattern(parts[at - 1], parts[at + 1])
        if not counts:
            raise FormulaError("the terms around the dots must differ, as x_1 and x_n do")
        if at > 1 and any(_skips(*count) for count in _pattern(parts[at - 2], parts[at - 1])[1]):
            raise FormulaError(r"dots count in steps of one. For other steps, write \sum or \prod")
        spans = (Node("add", (last, negated(first))) for first, last in counts)
        parts[at - 1 : at + 2] = [Node("run", (pattern, *spans), _STEP)]
    if any(part.contains("dots") for part in parts):
        raise FormulaError("dots must stand alone among the terms, factors or items that they join")
    return tuple(parts)


def _pattern(first: Node, last: Node) -> tuple[Node, list[tuple[Node, Node]]]:
    """`first`, with the step added wherever it differs from `last`; and those differences."""
    if (first.kind, first.text, len(first.parts)) != (last.kind, last.text, len(last.parts)):
        return Node("add", (first, symbol(_STEP))), [(first, last)]
    found = list(map(_pattern, first.parts, last.parts))
    pattern = Node(first.kind, tuple(part for part, _ in found), first.text)
    return pattern, [count for _, counts in found for count in counts]


def _skips(first: Node, second: Node) -> bool:
    are_numbers = first.kind == second.kind == "number"
    return are_numbers and abs(float(second.text) - float(first.text)) != 1
