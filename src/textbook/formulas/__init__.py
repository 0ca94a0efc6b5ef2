"""Check the formulas that the reader sees, by evaluating them at random draws of a given.

A formula passes through `tex`, `tokens` and `statements`, which is enough for `kinds` to say
whether it claims anything. Each side is then parsed (`parser`), given its `meaning` and evaluated
(`evaluate`, `calculus`, `chance`). `links` compares two sides at one draw; `claims` decides what
each statement asserts, and `verdicts` tests that over the `draws`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from textbook.formulas.errors import FormulaError
from textbook.formulas.kinds import Kind, kind_of
from textbook.formulas.scope import derive
from textbook.formulas.statements import read_statements

__all__ = ["FormulaError", "Kind", "check_formula", "derive", "kind_of"]


def check_formula(tex: str, draws: Sequence[Mapping[str, Any]], macros: Mapping[str, str]) -> None:
    """Raise `FormulaError` unless every statement in `tex` is understood and holds."""
    # The build only counts formulas, and need not wait for the parser to load.
    from textbook.formulas.claims import check_statements

    check_statements(read_statements(tex, macros), draws)
