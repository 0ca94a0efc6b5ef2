"""The values of symbols at one draw, and how they follow a variable that is being varied."""

import difflib
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from textbook.formulas.errors import FormulaError, MissingSymbolError, UndefinedError
from textbook.formulas.laws import is_family

AT_EDGE = "at_edge"
"""The symbol that marks a draw from the edges of its ranges."""

_INDICES, _WHOLE, _POSITIVE = ("i", "j"), ("d", "k", "m", "n"), ("lam", "sigma")
_LARGEST_FREE = 16.0
_JITTER = 1e-13
_BUILT_IN = ("E", "P", "Var", "sd", "Cov")


@lru_cache(maxsize=1024)
def parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    """The names of the arguments that a function cannot do without."""
    return tuple(
        name
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.default is parameter.empty
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    )


def is_function(value: Any) -> bool:
    return callable(value) and not is_family(value)


def derive(symbols: Mapping[str, Any], **rules: Callable[..., Any]) -> dict[str, Any]:
    """Each rule's value at `symbols`, beside the rule, which recomputes it when an input varies.

    >>> derive({"n": 12, "h": 9}, t=lambda n, h: n - h)["t"]
    3
    """
    derived: dict[str, Any] = {}
    for name, rule in rules.items():
        derived[name] = Bindings({**symbols, **derived}).call(rule)
        derived[f"{name}_rule"] = rule
    return derived


@dataclass(frozen=True)
class Bindings:
    """A draw's symbols, some of them `varied` by a sum, a derivative or the like.

    Any of the `letters` that the given lacks is free: it takes a value chosen by the `seed`.
    """

    symbols: Mapping[str, Any]
    varied: Mapping[str, Any] = field(default_factory=dict)
    letters: frozenset[str] = frozenset()
    seed: int = 0
    jitter: Random | None = None
    known: dict[Any, Any] | None = None
    """Values found already at this draw, so long as nothing is varied."""

    def __contains__(self, name: str) -> bool:
        return name in self.varied or name in self.symbols or f"{name}_rule" in self.symbols

    def __getitem__(self, name: str) -> Any:
        """The symbol's value. A function is called on the symbols that its parameters name."""
        value = self.uncalled(name)
        return self.call(value) if is_function(value) else value

    def uncalled(self, name: str) -> Any:
        if name in self.varied:
            return self.varied[name]
        rule = self.symbols.get(f"{name}_rule")
        if rule and (name not in self.symbols or self._is_varied(name)):
            return self.call(rule)
        if name not in self.symbols and not self.can_give(name):
            raise self.lacking(name)
        return self.symbols[name] if name in self.symbols else self._free_value(name)

    def can_give(self, name: str) -> bool:
        root = re.sub(r"_(\d+|prime|star)$", "", name)
        stem = root.removesuffix("_seq")  # A supplied x must not be taken for a free sequence.
        return name in self or (root in self.letters and (root == stem or stem not in self))

    def free_among(self, names: Iterable[str]) -> list[str]:
        return [
            name for name in sorted(self.reach(names)) if name not in self and self.can_give(name)
        ]

    def free_range(self, name: str) -> tuple[float, float]:
        return 0.0 if name.split("_")[0] in _POSITIVE else -_LARGEST_FREE, _LARGEST_FREE

    def _free_value(self, name: str) -> Any:
        """All are positive at an even seed and negative at the first odd one. Later ones spread."""
        rng, root, is_late = Random(f"{name} {self.seed}"), name.split("_")[0], self.seed >= 8

        def number() -> Any:
            if root in _INDICES:
                return rng.randint(1, self["n"])
            if root in _WHOLE:
                return rng.randint(2 - is_late, 99 if self.is_far else 9)
            is_negative = self.seed % 2 and (self.seed == 1 or rng.random() < 0.5)
            size = _LARGEST_FREE ** (rng.uniform(-1.6, 1) if is_late else rng.uniform(-0.6, 0.5))
            size **= 3 if self.is_far else 1
            return -size if is_negative and root not in _POSITIVE else size

        return np.array([number() for _ in range(self["n"])]) if name.endswith("_seq") else number()

    @property
    def is_far(self) -> bool:
        """Whether free letters may be so extreme that rounding hides a strict inequality."""
        return self.seed >= 30

    @property
    def is_at_edge(self) -> bool:
        return AT_EDGE in self.symbols

    def domain(self, name: str) -> Any:
        """A (low, high) pair, a sequence of values, or None."""
        return self.uncalled(f"{name}_domain") if f"{name}_domain" in self else None

    def centre(self, name: str) -> float:
        """Where to look for the bulk of an integral over the whole line."""
        value = self.symbols.get(name)
        return float(value) if isinstance(value, int | float) else 0.0

    def lacking(self, name: str) -> MissingSymbolError:
        """The error for a name that the given lacks, with the nearest that it has."""
        roots = [symbol.split("_")[0] for symbol in self.symbols]
        known = [*roots, *(symbol.removesuffix("_rule") for symbol in self.symbols), *_BUILT_IN]
        spellings = {each.lower(): each for each in known if each != name}
        near = difflib.get_close_matches(name.lower(), spellings, n=1, cutoff=0.85)
        root = name.split("_")[0].lower()
        guesses = [spellings[each] for each in (*near, root) if each in spellings]
        guess = f"Did you mean `{guesses[0]}`? If not, add" if guesses else "Add"
        return MissingSymbolError(
            f"the given does not supply `{name}`. {guess} it to the `<!-- given: ... -->` above, "
            r"or define it in this formula with `:=`. (A word is written \operatorname{word}.)"
        )

    def varying(self, name: str, value: Any) -> Bindings:
        return Bindings(
            self.symbols, {**self.varied, name: value}, self.letters, self.seed, self.jitter
        )

    def jittered(self, seed: int) -> Bindings:
        return replace(self, jitter=Random(seed), known=None)

    def disturbed(self, value: Any) -> Any:
        """In a jittered scope, the value with an error a little larger than rounding's."""
        if self.jitter is None or not (isinstance(value, float) or hasattr(value, "shape")):
            return value
        is_exact = isinstance(value, float) and value.is_integer()
        return value if is_exact else value * (1 + _JITTER * self.jitter.gauss())

    def call(self, function: Callable[..., Any], *leading: Any) -> Any:
        """Call with `leading` arguments, and the rest from the symbols of the same names."""
        rest = {name: self[name] for name in parameters(function)[len(leading) :]}
        try:
            return function(*leading, **rest)
        except FormulaError:
            raise
        except Exception as error:  # The given's own code, which may raise anything.
            name = getattr(function, "__name__", "a function")
            raise UndefinedError(f"`{name}` raised {type(error).__name__}: {error}") from error

    def inputs(self, name: str) -> tuple[str, ...]:
        """The symbols from which this one is computed."""
        source = self.symbols.get(f"{name}_rule", self.symbols.get(name))
        return parameters(source) if source is not None and is_function(source) else ()

    def reach(self, names: Iterable[str]) -> set[str]:
        """The names, and everything from which they are computed."""
        found: set[str] = set()
        waiting = set(names)
        while waiting:
            found |= waiting
            waiting = {source for name in waiting for source in self.inputs(name)} - found
        return found

    def _is_varied(self, name: str) -> bool:
        return bool(self.varied) and not self.reach([name]).isdisjoint(self.varied)
