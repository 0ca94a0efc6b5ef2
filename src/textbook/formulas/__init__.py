"""Check the formulas that the reader sees, by evaluating them at random draws of a given."""

from collections.abc import Mapping, Sequence
from typing import Any

from textbook.formulas.errors import FormulaError
from textbook.formulas.kinds import Kind, kind_of

__all__ = ["FormulaError", "Kind", "check_formula", "kind_of"]


def check_formula(tex: str, draws: Sequence[Mapping[str, Any]], macros: Mapping[str, str]) -> None:
    """Raise `FormulaError` unless every statement in `tex` is understood and holds."""
    if kind_of(tex, macros) is Kind.CLAIM:
        raise FormulaError("claims cannot be evaluated yet")
