"""The small table that a fit prints."""

import math
from collections.abc import Iterable, Sequence
from typing import Any


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Lay out rows that start with a name, a value and the value's spread."""
    cells = [["", *headings]]
    for name, value, spread, *rest in rows:
        cells.append([str(name), _beside(value, spread), _beside(spread, spread), *map(str, rest)])
    first, *others = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, row, others, strict=True)])
        for name, *row in cells
    )


def _beside(value: float, spread: float) -> str:
    """Write four digits, or as many more as reach the spread's second."""
    if math.isnan(value):
        return "none"
    if abs(value) < 1e-6 * spread:  # zero but for rounding, whose digits differ between machines
        return "0"
    ratio = abs(value) / spread if spread > 1e-12 * abs(value) else 0
    digits = max(4, math.floor(math.log10(max(ratio, 1))) + 3)
    return f"{value:#.{digits}g}".removesuffix(".")
