"""One relation between two sides, and whether it holds at a draw."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from textbook.formulas.calculus import declared_domain
from textbook.formulas.errors import FalseError, FormulaError, UndefinedError
from textbook.formulas.evaluate import EXACT, belongs, equal, evaluate, related, subjects
from textbook.formulas.rounding import is_numeral, rounds_to
from textbook.formulas.scope import Scope
from textbook.formulas.tree import INFINITY, Node
from textbook.formulas.values import from_python, is_number, show

_SEARCHES = ("max", "min", "argmax", "argmin")
_NUMERICAL = ("int", "derivative", *_SEARCHES)
_RANDOM = ("P", "E", "Var", "sd", "Cov")
_NUMERICAL_TOLERANCE = 1e-6
_LOOSEST_APPROXIMATION = 0.1
_NOISE_MARGIN = 50


@dataclass(frozen=True)
class Link:
    left: Node
    relation: str
    right: Node
    offset: int

    @property
    def both(self) -> Node:
        return Node("list", (self.left, self.right))

    @property
    def is_costly(self) -> bool:
        return self.both.contains(*_NUMERICAL, *_RANDOM)

    def holds(self, scope: Scope) -> bool:
        try:
            return self._holds(scope)
        except UndefinedError as error:
            raise UndefinedError(f"{error}{self._draw(scope)}", self.offset) from error
        except FormulaError as error:
            error.offset = self.offset
            raise

    def refusal(self, scope: Scope, problem: str = "is false") -> FalseError:
        """An error that shows the value of each side, and the symbols that gave them."""
        sides = "" if self.relation == "in" else f", the right is {self._show(1, scope)}"
        found = f"the left side is {self._show(0, scope)}{sides}{self._draw(scope)}"
        message = f"this `{self.relation}` {problem}: {found}{self._advice(scope)}"
        return FalseError(message, self.offset)

    def _advice(self, scope: Scope) -> str:
        if self.relation not in ("=", "approx") or not is_numeral(self.right):
            return ""
        if self.right.kind == "list" and not self.right.text:
            return ". In maths, write thousands as 2{,}500"
        if rounds_to(evaluate(self.left, scope), self.right, evaluate(self.right, scope)):
            return r". Before a rounded numeral, write \approx" * (self.right.text != "0")
        return ". The given must pin the case that this speaks of" * bool(self._draw(scope))

    def _show(self, side: int, scope: Scope) -> str:
        return show(evaluate(self.both.parts[side], scope))

    def _draw(self, scope: Scope) -> str:
        names = sorted(scope.reach(self.both.symbols()))
        known = {name: scope.varied.get(name, scope.symbols.get(name)) for name in names}
        shown = [
            f"{name} = {show(from_python(value))}"
            for name, value in known.items()
            if isinstance(value, int | float | np.generic | np.ndarray)
        ]
        return f" (at {', '.join(shown)})" if shown else ""

    def _holds(self, scope: Scope) -> bool:
        if self.relation == "in":
            members = (evaluate(subject, scope) for subject in subjects(self.left))
            return all(belongs(x, self.right, scope) for x in members)
        if self.relation == "approx":
            return self._is_near(scope)
        if self.relation == "propto":
            return self._is_proportional(scope)
        right = evaluate(self.right, scope)
        lefts = (self.left,) if self.right.kind == "list" else subjects(self.left)
        return all(self._compare(left, right, scope) for left in lefts)

    def _compare(self, side: Node, right: Any, scope: Scope) -> bool:
        left = evaluate(side, scope)
        if is_number(left) and is_number(right) and left == right and abs(left) == math.inf:
            if INFINITY not in (self.right, *self.right.parts, self.left):
                raise UndefinedError("both sides are infinite")
            return self.relation in ("=", "<=", ">=")
        tolerance = _NUMERICAL_TOLERANCE if self.is_costly else EXACT
        if related(left, self.relation, right, tolerance):
            return True
        noise = _noise(side, left, scope) + _noise(self.right, right, scope)
        return related(left, self.relation, right, tolerance, noise)

    def _is_near(self, scope: Scope) -> bool:
        left, right = evaluate(self.left, scope), evaluate(self.right, scope)
        if is_numeral(self.right):
            return rounds_to(left, self.right, right)
        if is_numeral(self.left) and "tolerance" not in scope:
            return rounds_to(right, self.left, left)
        if not 0 < scope.symbols.get("tolerance", 0) <= _LOOSEST_APPROXIMATION:
            raise FormulaError(
                r"after \approx write a numeral such as 0.86 or 2.4 \times 10^{-4}, or say how "
                f"near the sides are: add a relative `tolerance` of at most "
                f"{_LOOSEST_APPROXIMATION} to the given"
            )
        return equal(left, right, scope["tolerance"])

    def _is_proportional(self, scope: Scope) -> bool:
        name = scope["varying"]
        scopes = [scope.varying(name, value) for value in _other_values(name, scope)]
        lefts = [evaluate(self.left, other) for other in scopes]
        rights = [evaluate(self.right, other) for other in scopes]
        if all(equal(lefts[0], left) for left in lefts):
            raise FormulaError(f"the left side does not vary with `{name}`, so ∝ tests nothing")
        if not np.any(rights) or np.shape(lefts) != np.shape(rights):
            return False
        first, second = (np.ravel(side) / np.abs(side).max() for side in (lefts, rights))
        return bool(np.allclose(first, second, rtol=_NUMERICAL_TOLERANCE, atol=0))


def _noise(side: Node, value: Any, scope: Scope) -> float:
    """How far rounding could move a value, found by disturbing each step of its computation.

    This is what lets a difference of large terms count as zero, with no absolute tolerance.
    """
    noise = 0.0
    if side.contains(*_SEARCHES):
        return noise
    with suppress(UndefinedError, TypeError, FloatingPointError):
        for seed in range(2):
            noise = max(noise, float(np.abs(evaluate(side, scope.jittered(seed)) - value).max()))
    return _NOISE_MARGIN * noise if math.isfinite(noise) else 0.0


def _other_values(name: str, scope: Scope) -> list[Any]:
    domain = declared_domain(name, scope)
    if isinstance(domain, range | list):
        return list(domain)
    if isinstance(scope[name], int):
        return [scope[name] * times for times in (1, 2, 3, 5)]
    value = np.asarray(scope[name], dtype=float)
    if value.ndim == 1:  # Mixing a vector with its own rotation keeps its sum.
        return [value + share * (np.roll(value, 1) - value) for share in (0, 0.2, 0.45, 0.7)]
    return [value[()] * share for share in (1, 0.93, 0.71, 0.47)]
