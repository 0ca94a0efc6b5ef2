"""Read the pattern that dots continue, from the terms on either side of them."""

from textbook.formulas.errors import FormulaError
from textbook.formulas.tree import Node, negated, symbol

DOTS = Node("dots")
_PLACE = "…"


def with_runs(parts: list[Node]) -> tuple[Node, ...]:
    """The parts, with each "first, dots, last" made into one node that counts in steps of one."""
    parts = list(parts)
    while dots := [part for part in parts if part in (DOTS, negated(DOTS))]:
        at = parts.index(dots[0])
        if not 0 < at < len(parts) - 1:
            raise FormulaError("dots need a term on either side")
        if dots[0] != DOTS and parts[at + 1].text != "negative":
            raise FormulaError("the signs on either side of the dots differ")
        ends: list[tuple[Node, Node]] = []
        pattern = _pattern(parts[at - 1], parts[at + 1], ends)
        if len(set(ends)) != 1:
            raise FormulaError(
                "the terms around the dots must differ in one count, as x_1 and x_n do"
            )
        parts[at - 1 : at + 2] = [Node("run", (pattern, *ends[0]), _PLACE)]
    if any(part.contains("dots") for part in parts):
        raise FormulaError("dots must stand alone among the terms, factors or items that they join")
    return tuple(parts)


def _pattern(first: Node, last: Node, ends: list[tuple[Node, Node]]) -> Node:
    if first == last:
        return first
    if (first.kind, first.text, len(first.parts)) == (last.kind, last.text, len(last.parts)):
        parts = (_pattern(a, b, ends) for a, b in zip(first.parts, last.parts, strict=True))
        return Node(first.kind, tuple(parts), first.text)
    ends.append((first, last))
    return symbol(_PLACE)
