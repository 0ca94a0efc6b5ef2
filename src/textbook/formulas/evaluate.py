"""The value of an expression at one draw."""

import dataclasses
import math
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from textbook.formulas import values
from textbook.formulas.errors import FormulaError, UndefinedError
from textbook.formulas.scope import Scope
from textbook.formulas.tree import Node
from textbook.formulas.values import from_python, is_number, show, to_python, whole

Evaluator = Callable[[Node, Scope], Any]
EVALUATORS: dict[str, Evaluator] = {}

EXACT = 1e-9  # The relative difference up to which two values count as equal.
MOST_TERMS = 20_000
_ORDERS = {"<": operator.lt, "<=": operator.lt, ">": operator.gt, ">=": operator.gt}


def evaluates(*kinds: str) -> Callable[[Evaluator], Evaluator]:
    def register(evaluator: Evaluator) -> Evaluator:
        EVALUATORS.update(dict.fromkeys(kinds, evaluator))
        return evaluator

    return register


def evaluate(node: Node, scope: Scope) -> Any:
    try:
        value = from_python(EVALUATORS[node.kind](node, scope))
    except (ArithmeticError, ValueError) as error:
        raise UndefinedError(f"`{node.text or node.kind}` has no value: {error}") from error
    except (TypeError, AttributeError) as error:
        raise FormulaError(
            f"`{node.text or node.kind}` has the wrong arguments: {error}"
        ) from error
    if isinstance(value, float) and math.isnan(value):
        raise UndefinedError(f"`{node.text or node.kind}` is not a number")
    is_copied = node.kind in ("number", "symbol", "entry") or node.text == "negative"
    return value if is_copied else scope.disturbed(value)


def evaluate_all(nodes: tuple[Node, ...], scope: Scope) -> list[Any]:
    """The nodes' values, with each run of dots written out."""
    results = []
    for node in nodes:
        if node.kind == "run":
            pattern, *spans = node.parts
            span, *others = {whole(evaluate(span, scope)) for span in spans}
            if others:
                raise FormulaError("the counts around the dots do not keep in step")
            steps = (step if span > 0 else -step for step in counting(0, abs(span)))
            results += [evaluate(pattern, scope.varying(node.text, step)) for step in steps]
        else:
            results.append(evaluate(node, scope))
    return results


def counting(first: Any, last: Any) -> range:
    if math.inf in (first, last):
        raise FormulaError("an infinite series cannot be checked. State a finite one, or excuse it")
    numbers = range(whole(first), whole(last) + 1)
    if len(numbers) > MOST_TERMS:
        raise FormulaError(f"{len(numbers):,} terms are too many. Check it with smaller numbers")
    return numbers


def assign(variable: Node, value: Any, scope: Scope) -> Scope:
    """The scope in which a symbol, an entry of a sequence, or a power of either has this value."""
    if variable.kind == "builtin" and variable.text == "power":
        base, exponent = variable.parts
        return assign(base, values.power(value, 1 / evaluate(exponent, scope)), scope)
    if variable.kind == "entry":
        entries = np.array(scope[variable.text], dtype=float)
        entries[tuple(whole(i) - 1 for i in evaluate_all(variable.parts, scope))] = to_python(value)
        return scope.varying(variable.text, entries)
    if variable.kind != "symbol":
        raise FormulaError("only a symbol can be varied")
    return scope.varying(variable.text, to_python(value))


def equal(left: Any, right: Any, tolerance: float = EXACT, noise: float = 0.0) -> bool:
    if dataclasses.is_dataclass(left) and type(left) is type(right):
        names = [field.name for field in dataclasses.fields(left)]
        left, right = (
            tuple(from_python(getattr(x, name)) for name in names) for x in (left, right)
        )
    if isinstance(left, tuple) and isinstance(right, tuple):
        same = (equal(a, b, tolerance, noise) for a, b in zip(left, right, strict=False))
        return len(left) == len(right) and all(same)
    if is_number(left) and is_number(right):
        return left == right or math.isclose(left, right, rel_tol=tolerance, abs_tol=noise)
    if not all(is_number(side) or isinstance(side, np.ndarray) for side in (left, right)):
        return type(left) is type(right) and bool(left == right)
    written_as_zero = any(isinstance(side, int) and side == 0 for side in (left, right))
    if np.shape(left) != np.shape(right) and not written_as_zero:
        return False
    size = max(np.abs(left).max(), np.abs(right).max())
    return bool(np.isfinite(size) and np.abs(left - right).max() <= tolerance * size + noise)


def related(
    left: Any, relation: str, right: Any, tolerance: float = EXACT, noise: float = 0
) -> bool:
    if relation in ("=", "!="):
        return equal(left, right, tolerance, noise) != (relation == "!=")
    if relation not in _ORDERS:
        raise FormulaError(
            f"`{relation}` cannot be checked. State an equation or an inequality instead, or "
            "follow the formula with `<!-- unchecked: reason -->`"
        )
    if not (is_number(left) and is_number(right)):
        raise FormulaError(f"only numbers are ordered, not {show(left)} and {show(right)}")
    if equal(left, right, tolerance, noise):
        return relation.endswith("=")
    return bool(_ORDERS[relation](left, right))


def belongs(value: Any, collection: Node, scope: Scope) -> bool:
    if collection.kind != "list":
        raise FormulaError("write the set as an interval, or list its members in braces")
    members = evaluate_all(collection.parts, scope)
    if collection.text in ("{ }", ""):
        return any(equal(value, member) for member in members)
    low, high = members
    above, below = ("<=" if bracket in "[]" else "<" for bracket in collection.text.split())
    return related(low, above, value) and related(value, below, high)


@evaluates("chain")
def _chain(node: Node, scope: Scope) -> bool:
    links = zip(node.parts, node.text.split(), node.parts[1:], strict=False)
    return all(_link(*link, scope) for link in links)


def _link(left: Node, relation: str, right: Node, scope: Scope) -> bool:
    found = evaluate_all(subjects(left), scope)
    is_range = relation == "=" and right.kind == "list" and not right.text and len(found) == 1
    if relation == "in" or is_range:
        return all(belongs(value, right, scope) for value in found)
    return all(related(value, relation, evaluate(right, scope)) for value in found)


def subjects(side: Node) -> tuple[Node, ...]:
    """What a relation speaks of: in a, b ≥ 1 it is both a and b."""
    return side.parts if side.kind == "list" and not side.text else (side,)


@evaluates("number")
def _number(node: Node, scope: Scope) -> float:
    return int(node.text) if node.text.isdigit() else float(node.text)


@evaluates("symbol")
def _symbol(node: Node, scope: Scope) -> Any:
    return scope[node.text]


@evaluates("entry")
def _entry(node: Node, scope: Scope) -> Any:
    value = scope[node.text]
    for index in map(whole, evaluate_all(node.parts, scope)):
        if not hasattr(value, "__len__"):
            raise FormulaError(f"`{node.text}` has no entries. Supply them as `{node.text}_seq`")
        if not 1 <= index <= len(value):
            raise FormulaError(f"`{node.text}` has entries 1 to {len(value)}, and no entry {index}")
        value = value[index - 1]
    return value


@evaluates("add")
def _add(node: Node, scope: Scope) -> Any:
    return reduce(values.add, evaluate_all(node.parts, scope))


@evaluates("product")
def _product(node: Node, scope: Scope) -> Any:
    return values.product(evaluate_all(node.parts, scope))


@evaluates("builtin")
def _builtin(node: Node, scope: Scope) -> Any:
    return values.BUILTINS[node.text](*evaluate_all(node.parts, scope))


@evaluates("call")
def _call(node: Node, scope: Scope) -> Any:
    head, *arguments = node.parts
    function = scope.uncalled(head.text) if head.kind == "symbol" else evaluate(head, scope)
    return scope.call(function, *map(to_python, evaluate_all(tuple(arguments), scope)))


@evaluates("where")
def _where(node: Node, scope: Scope) -> Any:
    body, *pairs = node.parts
    inner = scope
    for variable, value in zip(pairs[::2], pairs[1::2], strict=True):
        inner = assign(variable, evaluate(value, scope), inner)
    return evaluate(body, inner)


@evaluates("list")
def _list(node: Node, scope: Scope) -> list[Any]:
    return evaluate_all(node.parts, scope)


@evaluates("run", "dots")
def _stray_dots(node: Node, scope: Scope) -> Any:
    raise FormulaError("dots belong in a sum, a product or a bracketed list")


@evaluates("matrix")
def _matrix(node: Node, scope: Scope) -> Any:
    return np.array([evaluate_all(row.parts, scope) for row in node.parts], dtype=float)


@evaluates("cases")
def _cases(node: Node, scope: Scope) -> Any:
    for row in node.parts:
        value, *condition = row.parts
        if all(evaluate_all(tuple(condition), scope)):
            return evaluate(value, scope)
    raise UndefinedError("none of the cases applies")
