"""The draws at which a claim is tested."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textbook.formulas.errors import FormulaError
from textbook.formulas.evaluate import assign, evaluate
from textbook.formulas.links import Link
from textbook.formulas.scope import Scope
from textbook.formulas.tree import Node

_COMPARED = 8


@dataclass(frozen=True)
class Draws:
    """A given's draws, with each setting applied, and without those that break a condition."""

    symbols: Sequence[Mapping[str, Any]]
    settings: tuple[Node, ...] = ()
    conditions: tuple[Node, ...] = ()
    premises: tuple[Link, ...] = ()

    def supposing(self, condition: Node) -> "Draws":
        """No random draw has μ = μ̂ or α = β = 1, so such a supposition is made to hold."""
        *names, value = condition.parts
        is_setting = set(condition.text.split()) == {"="} and value.kind != "list"
        if is_setting and all(name.kind == "symbol" for name in names):
            return replace(self, settings=(*self.settings, condition))
        return replace(self, conditions=(*self.conditions, condition))

    def fix(self, names: Iterable[str]) -> bool:
        """Whether these symbols are the same at every draw."""
        first, *others = self.symbols[:_COMPARED]
        return all(np.array_equal(first[name], other[name]) for name in names for other in others)

    def __iter__(self) -> Iterator[Scope]:
        any_found = False
        for position in range(len(self.symbols)):
            scope = Scope(self.symbols[position])
            for *names, value in (setting.parts for setting in self.settings):
                for name in names:
                    scope = assign(name, evaluate(value, scope), scope)
            if all(evaluate(condition, scope) for condition in self.conditions) and all(
                premise.holds(scope) for premise in self.premises
            ):
                any_found = True
                yield scope
        if not any_found:
            raise FormulaError(
                "what this formula supposes is true at no draw, so nothing is tested. "
                "Pin values in the given that make it true"
            )
