"""What ≈ means before a numeral: the other side rounds to it, at the precision shown."""

import math
from typing import Any

import numpy as np

from textbook.formulas.errors import FormulaError
from textbook.formulas.tree import Node

_TEN = Node("number", text="10")
_LARGEST_EXPONENT = 300
_SLACK = 1 + 1e-9  # A value exactly half-way may be rounded up or down.


def is_numeral(node: Node) -> bool:
    """Whether this is a numeral, or a list or matrix of them."""
    return all(_last_place(entry) or _is_power_of_ten(entry) for entry in _entries(node))


def rounds_to(value: Any, numeral: Node, written: Any) -> bool:
    if np.shape(value) != np.shape(written):
        return False
    return all(map(_rounds_to, np.ravel(value), _entries(numeral), np.ravel(written)))


def _entries(node: Node) -> list[Node]:
    if node.kind in ("list", "matrix"):
        return [entry for part in node.parts for entry in _entries(part)]
    return [node]


def _rounds_to(value: float, numeral: Node, written: float) -> bool:
    if unit := _last_place(numeral):
        return bool(abs(value - written) <= _SLACK * unit / 2)
    return value > 0 and abs(math.log10(value / written)) <= 0.5


def _is_power_of_ten(node: Node) -> bool:
    return _exponent(node) is not None


def _exponent(node: Node) -> int | None:
    if node.text != "power" or node.parts[0] != _TEN:
        return None
    digits = "".join(part.text for part in node.parts[1].walk()).replace("negative", "-")
    if not digits.removeprefix("-").isdigit():
        return None
    if abs(int(digits)) > _LARGEST_EXPONENT:
        raise FormulaError(
            "this numeral is beyond floating point. State its logarithm, or excuse it"
        )
    return int(digits)


def _last_place(node: Node) -> float | None:
    """The value of a 1 in the numeral's last digit."""
    if node.kind == "number":
        return 10.0 ** -len(node.text.partition(".")[2]) if node.text != "inf" else None
    if node.text in ("negative", "percent") and (unit := _last_place(node.parts[0])):
        return unit / 100 if node.text == "percent" else unit
    if node.kind == "product" and len(node.parts) == 2 and (tens := _exponent(node.parts[1])):
        return unit * 10.0**tens if (unit := _last_place(node.parts[0])) else None
    return None
