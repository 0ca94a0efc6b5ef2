"""The draws at which a claim is tested."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from textbook.formulas.bindings import Bindings
from textbook.formulas.errors import FalseError, FormulaError, UndefinedError
from textbook.formulas.links import Link
from textbook.formulas.tree import Comparison, Listing, Symbol, assign, each_at

_COMPARED = 8
_FREE_DRAWS = 40


@dataclass(frozen=True)
class Trials:
    """A given's draws, with each setting applied, and without those that break a condition.

    `letters` may be drawn freely. `is_free` says that some are, so that a draw may make no sense.
    """

    symbols: Sequence[Mapping[str, Any]]
    letters: frozenset[str] = frozenset()
    is_free: bool = False
    settings: tuple[Comparison, ...] = ()
    conditions: tuple[Comparison, ...] = ()
    premises: tuple[Link, ...] = ()
    known: dict[int, dict[Any, Any]] = field(default_factory=dict)

    def supposing(self, condition: Comparison) -> Trials:
        """No random draw has μ = μ̂ or α = β = 1, so such a supposition is made to hold."""
        *names, value = condition.sides
        is_setting = set(condition.relations) == {"="} and not isinstance(value, Listing)
        if is_setting and all(isinstance(name, Symbol) for name in names):
            return replace(self, settings=(*self.settings, condition))
        return replace(self, conditions=(*self.conditions, condition))

    def fix(self, names: Iterable[str]) -> bool:
        """Whether these symbols are the same at every draw."""
        first, *others = self.symbols[:_COMPARED]
        return all(np.array_equal(first[name], other[name]) for name in names for other in others)

    def scope(self, position: int) -> Bindings:
        symbols = self.symbols[position % len(self.symbols)]
        known = self.known.setdefault(position, {})
        return Bindings(symbols, letters=self.letters, seed=position, known=known)

    def admit(self, scope: Bindings) -> bool:
        with self.forgiving(scope):
            return all(each_at(self.conditions, scope)) and all(
                premise.holds(scope) for premise in self.premises
            )
        return False

    @contextmanager
    def forgiving(self, scope: Bindings) -> Iterator[None]:
        """At an edge, or at a free draw, a formula may have no value. It must not be false."""
        try:
            yield
        except FormulaError as error:
            is_excused = scope.is_at_edge or (self.is_free and isinstance(error, UndefinedError))
            if isinstance(error, FalseError) or not is_excused:
                raise

    def __iter__(self) -> Iterator[Bindings]:
        any_found = False
        for position in range(max(len(self.symbols), _FREE_DRAWS * self.is_free)):
            with self.forgiving(scope := self.scope(position)):
                for *names, value in (setting.sides for setting in self.settings):
                    for name in names:
                        scope = assign(name, value.at(scope), scope)
                if self.admit(scope):
                    any_found = True
                    yield scope
        if not any_found:
            raise FormulaError(
                "what this formula supposes is true at no draw, so nothing is tested. "
                "Pin values in the given that make it true"
            )
