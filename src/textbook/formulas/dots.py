"""Read the pattern that dots continue, from the terms on either side of them."""

from textbook.formulas.errors import FormulaError
from textbook.formulas.tree import (
    STEP,
    ZERO,
    Expression,
    Number,
    Run,
    Symbol,
    builtin,
    is_builtin,
)

DOTS = Expression()
Count = tuple[Expression, Expression]


def with_runs(parts: list[Expression]) -> tuple[Expression, ...]:
    """The parts, with each "first, dots, last" made into one node that counts in steps of one."""
    parts = list(parts)
    while dots := [part for part in parts if part in (DOTS, builtin("negative", DOTS))]:
        at = parts.index(dots[0])
        if not 0 < at < len(parts) - 1:
            raise FormulaError(r"dots need a term on either side. Write a series with \sum")
        if len({is_builtin(part, "negative") for part in parts[at - 1 : at + 2]}) > 1:
            raise FormulaError("the signs on either side of the dots differ")
        pattern, counts = _pattern(parts[at - 1], parts[at + 1])
        if not counts:
            raise FormulaError("the terms around the dots must differ, as x_1 and x_n do")
        if at > 1 and any(_skips(*count) for count in _pattern(parts[at - 2], parts[at - 1])[1]):
            raise FormulaError(r"dots count in steps of one. For other steps, write \sum or \prod")
        spans = (builtin("add", last, builtin("negative", first)) for first, last in counts)
        parts[at - 1 : at + 2] = [Run(pattern, tuple(spans))]
    if any(DOTS in part.walk() for part in parts):
        raise FormulaError("dots must stand alone among the terms, factors or items that they join")
    return tuple(parts)


def _pattern(first: Expression, last: Expression) -> tuple[Expression, list[Count]]:
    """`first`, with the step added wherever it differs from `last`; and those differences."""
    if first.mapped(lambda _: ZERO) != last.mapped(lambda _: ZERO):
        return builtin("add", first, Symbol(STEP)), [(first, last)]
    found = list(map(_pattern, first.parts, last.parts, strict=False))
    patterns = (pattern for pattern, _ in found)
    return first.mapped(lambda _: next(patterns)), [c for _, counts in found for c in counts]


def _skips(first: Expression, second: Expression) -> bool:
    if isinstance(first, Number) and isinstance(second, Number):
        return abs(float(second.text) - float(first.text)) != 1
    return False
