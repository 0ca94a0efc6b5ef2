"""The symbols that a page's formulas and numbers are checked against.

`<!-- given: any_coin, n = 12 -->` names functions that draw symbols at random, and assignments
that pin some of those draws or add symbols of their own.
"""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from types import CodeType
from typing import Any, SupportsFloat, cast

import numpy as np

from textbook.formulas import AT_EDGE
from textbook.problems import AuthorError, Problem
from textbook.project import Project
from textbook.scanner import Given, Numeral, Page, Tag

Symbols = dict[str, Any]

_SHARE_AT_EDGE = 0.8


class Draw(np.random.Generator):
    """A generator whose named draws become symbols, and give way to what the page pins.

    `at_edge`, most draws fall at an end of their range, or of the wider `edges` if it has them.
    """

    def __init__(
        self, seed: int, pins: Mapping[str, Any] | None = None, at_edge: bool = False
    ) -> None:
        super().__init__(np.random.PCG64(seed))
        self.pins = dict(pins or {})
        self.at_edge = at_edge
        self.drawn: Symbols = {AT_EDGE: True} if at_edge else {}
        self._first_state = self.bit_generator.state

    def value[Value](self, name: str, drawn: Value) -> Value:
        """`drawn`, unless `name` is pinned or has been drawn already."""
        return cast(Value, self.drawn.setdefault(name, self.pins.get(name, drawn)))

    def integer(self, name: str, low: int, high: int, edges: tuple[int, int] | None = None) -> int:
        """A whole number from `low` to `high`, both included."""
        if name in self.pins:  # other pins may have left the range empty
            return self.value(name, low)
        if self.at_edge and self.random() < _SHARE_AT_EDGE:
            return self.value(name, (edges or (low, high))[self.integers(2)])
        return self.value(name, int(self.integers(low, high, endpoint=True)))

    def real(
        self, name: str, low: float, high: float, edges: tuple[float, float] | None = None
    ) -> float:
        if name not in self.pins and self.at_edge and self.random() < _SHARE_AT_EDGE:
            end, hair = self.integers(2), self.uniform(0, 1e-3) * (high - low)
            return self.value(name, float((edges or (low, high))[end] + (-hair if end else hair)))
        return self.value(name, low if name in self.pins else float(self.uniform(low, high)))

    def pick[Value](self, name: str, options: Sequence[Value]) -> Value:
        return self.value(
            name, options[0 if name in self.pins else int(self.integers(len(options)))]
        )

    @property
    def is_unused(self) -> bool:
        """Whether nothing has been left to chance so far."""
        return self.bit_generator.state == self._first_state


def prelude(project: Project) -> Symbols:
    """The names that every page starts with."""
    project.make_importable()
    names: Symbols = {"__name__": "__main__"}
    exec("\n".join(project.prelude), names)
    return names


def parse_given(text: str) -> tuple[list[str], dict[str, ast.expr]]:
    """The functions that a given names, and its assignments."""
    try:
        call = _as_call(text)
        if isinstance(call, ast.Call):
            functions = [name.id for name in call.args if isinstance(name, ast.Name)]
            assignments = {each.arg: each.value for each in call.keywords if each.arg}
            if len(functions) + len(assignments) == len(call.args) + len(call.keywords):
                return functions, assignments
    except SyntaxError:
        pass
    raise AuthorError(
        "cannot read this given. Write names first, then assignments, each once and separated by "
        "commas, with any quotes straight: `given: any_coin, n = 12, h = 9`."
    )


@lru_cache(maxsize=256)
def _as_call(text: str) -> ast.expr:
    return ast.parse(f"given({text}\n)", mode="eval").body


def given_mistakes(page: Page, project: Project) -> Iterator[Problem]:
    """Givens that cannot be read or name no function, found without running any."""
    for given in page.all(Given):
        try:
            for function in parse_given(given.text)[0]:
                project.locate("givens", function)
        except AuthorError as error:
            yield page.problem(given, str(error))


def draw_symbols(
    project: Project,
    text: str,
    names: Mapping[str, Any],
    seed: int,
    *,
    pinned: bool = True,
    at_edge: bool = False,
) -> Symbols:
    """One draw of a given, on top of `names`. Unpinned, its functions draw freely."""
    functions, assignments = parse_given(text)
    rng = Draw(seed, at_edge=at_edge)
    symbols: Symbols = {**names, **rng.drawn, "rng": rng}
    waiting: dict[str, Exception] = {}
    if functions and pinned:
        # An assignment that needs a function's symbols cannot pin it, and waits until it has run.
        for name, expression in assignments.items():
            try:
                symbols[name] = rng.pins[name] = eval(_compiled(expression), symbols)
            except Exception as error:
                waiting[name] = error
    changed: set[str] = set()  # since the pins were worked out
    for function in functions:
        returned = project.load("givens", function)(rng) or {}
        for name in assignments.keys() & returned.keys() - rng.drawn.keys():
            raise AuthorError(
                f"`{function}` computes `{name}`, so it cannot be pinned. "
                f"Pin what it draws: {', '.join(rng.drawn)}."
            )
        symbols |= rng.drawn | returned
        changed |= rng.drawn.keys() | returned.keys()
    drawn = set(rng.drawn)
    for name, expression in assignments.items():
        if name in drawn and name in waiting:
            raise AuthorError(
                f"`{name}` cannot be pinned: {waiting[name]}. A pin cannot use what is drawn."
            )
        if name in drawn:
            continue
        # A second run would give a random assignment another value than the pins saw.
        uses = names_in(ast.unparse(expression))
        if name not in rng.pins or name in waiting or ("rng" not in uses and uses & changed):
            symbols[name] = eval(_compiled(expression), symbols)
            changed.add(name)
    return symbols


def names_in(expression: str) -> set[str]:
    """Every name that a Python expression may look up."""
    return set(re.findall(r"(?<![\w.])[^\W\d]\w*", expression))


def tagged_values(tag: Tag, symbols: Symbols) -> list[tuple[Numeral, float]]:
    """Each numeral that a tag accounts for, with its true value. A `_` passes over a numeral."""
    result = eval(f"({tag.text}\n)", {**symbols, "_": None})
    values = _flatten(result)
    if tag.fraction and len(values) == 1 and values[0] is not None:
        return [(tag.fraction, values[0])]
    if not 0 < len(values) <= len(tag.numerals):
        raise AuthorError(
            f"`{tag.text}` gives {len(values)} values, for {len(tag.numerals)} untagged "
            "numbers before it in this paragraph or formula."
        )
    pairs = zip(tag.numerals[-len(values) :], values, strict=True)
    return [(numeral, value) for numeral, value in pairs if value is not None]


def _flatten(result: Any) -> list[float | None]:
    if hasattr(result, "tolist"):  # NumPy's arrays and scalars, and pandas' columns
        result = result.tolist()
    if isinstance(result, list | tuple | range):
        return [value for part in result for value in _flatten(part)]
    if result is None or isinstance(result, int):
        return [result]
    if callable(result):
        raise AuthorError("this is a function. Call it to get a number.")
    if not isinstance(result, SupportsFloat):
        raise AuthorError(f"this is a {type(result).__name__}, and a tag must give numbers.")
    return [float(result)]


@lru_cache(maxsize=256)
def _compiled(expression: ast.expr) -> CodeType:
    return compile(ast.Expression(expression), "<given>", "eval")
