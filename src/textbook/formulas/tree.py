"""What an expression means: a typed node for each form, which finds its own value at a draw."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, ClassVar, TypeGuard

import numpy as np

from textbook.formulas import laws, values
from textbook.formulas.bindings import Bindings
from textbook.formulas.errors import FormulaError, UndefinedError
from textbook.formulas.syntax import Node
from textbook.formulas.values import equal, from_python, related, to_python, whole

MOST_TERMS = 20_000
STEP = "…"


class Expression(Node):
    is_costly: ClassVar[bool] = False
    """Whether its value is found numerically, and so slowly and to fewer digits."""

    def at(self, scope: Bindings) -> Any:
        if self.is_costly and scope.known is not None:  # Each link of a chain would find it anew.
            if self not in scope.known:
                scope.known[self] = self.at(replace(scope, known=None))
            return scope.known[self]
        try:
            value = from_python(self._value(scope))
        except (ArithmeticError, ValueError) as error:
            raise UndefinedError(f"`{self._title}` has no value: {error}") from error
        except (TypeError, AttributeError) as error:
            raise FormulaError(f"`{self._title}` has the wrong arguments: {error}") from error
        if isinstance(value, float) and math.isnan(value):
            raise UndefinedError(f"`{self._title}` is not a number")
        is_copied = scope.jitter is None or isinstance(self, Number | Symbol | Entry)
        return value if is_copied or self._title == "negative" else scope.disturbed(value)

    def symbols(self) -> list[str]:
        """The names used, in order of appearance."""
        return [node.name for node in self.walk() if isinstance(node, Symbol | Entry)]

    def unbound(self) -> list[str]:
        """The names used, without those that a sum or the like sets for itself."""
        own = [self.name] if isinstance(self, Symbol | Entry) else []
        inner = (name for part in self.parts for name in part.unbound())
        return own + [name for name in inner if name not in self._bound()]

    def _bound(self) -> list[str]:
        return [STEP]

    def _value(self, scope: Bindings) -> Any:
        raise FormulaError("dots belong in a sum, a product or a bracketed list")

    @property
    def _title(self) -> str:
        return getattr(self, "name", type(self).__name__.lower())


@dataclass(frozen=True)
class Number(Expression):
    text: str

    def _value(self, scope: Bindings) -> float:
        return int(self.text) if self.text.isdigit() else float(self.text)


@dataclass(frozen=True)
class Symbol(Expression):
    name: str

    def _value(self, scope: Bindings) -> Any:
        return scope[self.name]


@dataclass(frozen=True)
class Entry(Expression):
    name: str
    indices: tuple[Expression, ...]

    def _value(self, scope: Bindings) -> Any:
        return values.entry(scope[self.name], *each_at(self.indices, scope), name=self.name)


@dataclass(frozen=True)
class Builtin(Expression):
    name: str
    arguments: tuple[Expression, ...]

    def _value(self, scope: Bindings) -> Any:
        return values.BUILTINS[self.name](*each_at(self.arguments, scope))


@dataclass(frozen=True)
class Call(Expression):
    head: Symbol | Entry
    arguments: tuple[Expression, ...]

    def _value(self, scope: Bindings) -> Any:
        is_named = isinstance(self.head, Symbol)
        function = scope.uncalled(self.head.name) if is_named else self.head.at(scope)
        return scope.call(function, *map(to_python, each_at(self.arguments, scope)))


@dataclass(frozen=True)
class Density(Expression):
    law: Expression
    point: Expression

    def _value(self, scope: Bindings) -> Any:
        found = scope.call(laws.log_density, self.law.at(scope), to_python(self.point.at(scope)))
        return values.exp(from_python(found))


@dataclass(frozen=True)
class Where(Expression):
    """`body`, with each variable set to the value beside it."""

    body: Expression
    settings: tuple[tuple[Expression, Expression], ...]

    def _value(self, scope: Bindings) -> Any:
        inner = scope
        for variable, value in self.settings:
            inner = assign(variable, value.at(scope), inner)
        return self.body.at(inner)

    def unbound(self) -> list[str]:
        bound = [variable.name for variable, _ in self.settings if isinstance(variable, Symbol)]
        outer = [name for _, value in self.settings for name in value.unbound()]
        return [name for name in self.body.unbound() if name not in bound] + outer


@dataclass(frozen=True)
class Listing(Expression):
    """A tuple, an interval or a set; without brackets, several things spoken of at once."""

    members: tuple[Expression, ...]
    brackets: str = ""

    def _value(self, scope: Bindings) -> list[Any]:
        return each_at(self.members, scope)


@dataclass(frozen=True)
class Run(Expression):
    """First, dots, last: a pattern in `STEP`, and how far each count in it has to go."""

    pattern: Expression
    spans: tuple[Expression, ...]

    def written_out(self, scope: Bindings) -> list[Any]:
        span, *others = {whole(span.at(scope)) for span in self.spans}
        if others:
            raise FormulaError("the counts around the dots do not keep in step")
        steps = (step if span > 0 else -step for step in counting(0, abs(span)))
        return [self.pattern.at(scope.varying(STEP, step)) for step in steps]


@dataclass(frozen=True)
class Comparison(Expression):
    sides: tuple[Expression, ...]
    relations: tuple[str, ...]

    def pairs(self) -> Iterator[Comparison]:
        for sides, relation in zip(pairwise(self.sides), self.relations, strict=True):
            yield Comparison(sides, (relation,))

    def _value(self, scope: Bindings) -> bool:
        for (left, right), relation in zip(pairwise(self.sides), self.relations, strict=True):
            found = each_at(subjects(left), scope)
            if relation == "in" or (relation == "=" and len(found) == 1 < len(subjects(right))):
                holds = all(belongs(value, right, scope) for value in found)
            else:
                holds = all(related(value, relation, right.at(scope)) for value in found)
            if not holds:
                return False
        return True


@dataclass(frozen=True)
class Cases(Expression):
    rows: tuple[tuple[Expression, ...], ...]

    def _value(self, scope: Bindings) -> Any:
        for value, *conditions in self.rows:
            if all(each_at(conditions, scope)):
                return value.at(scope)
        raise UndefinedError("none of the cases applies")


ZERO, INFINITY = Number("0"), Number("inf")


def builtin(name: str, *arguments: Expression) -> Builtin:
    return Builtin(name, arguments)


def is_builtin(node: Expression, name: str) -> TypeGuard[Builtin]:
    return isinstance(node, Builtin) and node.name == name


def each_at(nodes: Iterable[Expression], scope: Bindings) -> list[Any]:
    """The nodes' values, with each run of dots written out."""
    found = []
    for node in nodes:
        found += node.written_out(scope) if isinstance(node, Run) else [node.at(scope)]
    return found


def counting(first: Any, last: Any) -> range:
    numbers = range(whole(first), whole(last) + 1)
    if len(numbers) > MOST_TERMS:
        raise FormulaError(f"{len(numbers):,} terms are too many. Check it with smaller numbers")
    return numbers


def assign(variable: Expression, value: Any, scope: Bindings) -> Bindings:
    """The scope in which a symbol, an entry, a power or a list of these has this value."""
    match variable:
        case Symbol(name):
            return scope.varying(name, to_python(value))
        case Entry(name, indices):
            entries = np.array(scope[name], dtype=float)
            entries[tuple(whole(i) - 1 for i in each_at(indices, scope))] = to_python(value)
            return scope.varying(name, entries)
        case Builtin("power", (base, exponent)):
            return assign(base, values.power(value, 1 / exponent.at(scope)), scope)
        case Listing(members):
            for member, each in zip(members, np.ravel(value).tolist(), strict=True):
                scope = assign(member, each, scope)
            return scope
    raise FormulaError("only a symbol can be varied")


def subjects(side: Expression) -> tuple[Expression, ...]:
    """What a relation speaks of: in a, b ≥ 1 it is both a and b."""
    return side.members if isinstance(side, Listing) and not side.brackets else (side,)


def belongs(value: Any, collection: Expression, scope: Bindings) -> bool:
    if not isinstance(collection, Listing):
        raise FormulaError("write the set as an interval, or list its members in braces")
    members = each_at(collection.members, scope)
    if collection.brackets in ("{ }", ""):
        return any(equal(value, member) for member in members)
    low, high = members
    above, below = ("<=" if bracket in "[]" else "<" for bracket in collection.brackets.split())
    return related(low, above, value) and related(value, below, high)
