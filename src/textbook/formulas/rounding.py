"""What ≈ means before a numeral: the other side rounds to it, at the precision shown."""

import math
from typing import Any

import numpy as np

from textbook.formulas.errors import FormulaError
from textbook.formulas.tree import Builtin, Expression, Listing, Number

_LARGEST_EXPONENT = 300
_SLACK = 1 + 1e-9  # A value exactly half-way may be rounded up or down.


def is_numeral(node: Expression) -> bool:
    """Whether this is a numeral, or a list or matrix of them."""
    return all(_last_place(entry) or _exponent(entry) is not None for entry in _entries(node))


def rounds_to(value: Any, numeral: Expression, written: Any) -> bool:
    if np.shape(value) != np.shape(written):
        return False
    return all(map(_rounds_to, np.ravel(value), _entries(numeral), np.ravel(written), strict=False))


def _entries(node: Expression) -> list[Expression]:
    match node:
        case Listing(members) | Builtin("matrix", members):
            return [entry for member in members for entry in _entries(member)]
    return [node]


def _rounds_to(value: float, numeral: Expression, written: float) -> bool:
    if unit := _last_place(numeral):
        return bool(abs(value - written) <= _SLACK * unit / 2)
    return bool(1 / math.sqrt(10) <= value / written <= math.sqrt(10))


def _exponent(node: Expression) -> int | None:
    match node:
        case Builtin(
            "power", (Number("10"), Number(digits) | Builtin("negative", (Number(digits),)))
        ):
            if digits.isdigit() and int(digits) > _LARGEST_EXPONENT:
                raise FormulaError("this numeral is beyond floating point. State its logarithm")
            return int(digits) * (-1 if node.parts[1].parts else 1) if digits.isdigit() else None
    return None


def _last_place(node: Expression) -> float:
    """The value of a 1 in the numeral's last digit; zero if this is no numeral."""
    match node:
        case Number(text) if text != "inf":
            return 10.0 ** -len(text.partition(".")[2])
        case Builtin("negative" | "%" as name, (inner,)):
            return _last_place(inner) / (100 if name == "%" else 1)
        case Builtin("product", (digits, power)) if tens := _exponent(power):
            return _last_place(digits) * 10.0**tens
    return 0
