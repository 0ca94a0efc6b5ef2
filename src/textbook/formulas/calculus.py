"""Operators that vary a symbol: sums, products, derivatives, integrals and maxima."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from textbook.formulas import numerics, values
from textbook.formulas.errors import FormulaError
from textbook.formulas.evaluate import assign, counting, equal, evaluate, evaluate_all, evaluates
from textbook.formulas.scope import Scope
from textbook.formulas.tree import Node

REAL_LINE = (-math.inf, math.inf)


def name_of(variable: Node) -> str:
    names = variable.symbols()
    if not names:
        raise FormulaError("a variable is needed here")
    return names[0]


def declared_domain(name: str, scope: Scope) -> Any:
    """A (low, high) pair, a sequence of values, or None."""
    return scope.uncalled(f"{name}_domain") if f"{name}_domain" in scope else None


def centre_of(name: str, scope: Scope) -> float:
    """Where to look for the bulk of an integral over the whole line."""
    value = scope.symbols.get(name, 0.0)
    return float(value) if values.is_number(value) else 0.0


def _as_function(body: Node, variable: Node, scope: Scope) -> Callable[[Any], Any]:
    return lambda value: scope.disturbed(evaluate(body, assign(variable, value, scope)))


def _domain(node: Node, scope: Scope) -> Any:
    """The values that the operator's variable takes, as written or else as the given declares."""
    body, variable, written = node.parts[:3]
    bounds = evaluate_all(written.parts, scope)
    if written.text == "counting":
        return counting(*bounds)
    if bounds:
        return bounds if written.text == "{ }" else tuple(bounds)
    name = name_of(variable)
    lengths = {
        len(entries)
        for part in body.walk()
        if part.kind == "entry" and variable in part.parts
        for entries in [_along(scope[part.text], part.parts.index(variable))]
    }
    if len(lengths) > 1:
        raise FormulaError(f"`{name}` indexes sequences of different lengths. Write its limits")
    return counting(1, lengths.pop()) if lengths else declared_domain(name, scope)


def _along(entries: Any, axis: int) -> Any:
    return entries if axis == 0 else _along(entries[0], axis - 1)


def _allowed(node: Node, domain: Sequence[Any], scope: Scope) -> list[Any]:
    _, variable, _, *provisos = node.parts
    members = map(values.from_python, domain)
    return [x for x in members if all(evaluate_all(tuple(provisos), assign(variable, x, scope)))]


@evaluates("sum", "prod")
def _accumulate(node: Node, scope: Scope) -> Any:
    body, variable = node.parts[:2]
    domain = _domain(node, scope)
    if domain is None or isinstance(domain, tuple):
        name = name_of(variable)
        raise FormulaError(f"write the limits of `{name}`, or list its values as `{name}_domain`")
    terms = list(map(_as_function(body, variable, scope), _allowed(node, domain, scope)))
    if not terms:
        raise FormulaError(f"the {node.kind} has no terms at this draw, so it tests nothing")
    return reduce(values.add if node.kind == "sum" else values.multiply, terms)


@evaluates("int")
def _integral(node: Node, scope: Scope) -> Any:
    body, variable = node.parts[:2]
    name = name_of(variable)
    domain = _domain(node, scope) or REAL_LINE
    if not isinstance(domain, tuple) or np.ndim(scope.symbols.get(name, 0)):
        raise FormulaError(f"an integral must be over one real variable, and `{name}` is not one")
    low, high = domain
    return numerics.integral(_as_function(body, variable, scope), low, high, centre_of(name, scope))


@evaluates("derivative")
def _derivative(node: Node, scope: Scope) -> Any:
    body, variable = node.parts
    name = name_of(variable)
    if body.kind == "symbol" and name not in scope.reach([body.text]):
        raise FormulaError(f"supply `{body.text}` as a function of `{name}` to differentiate it")
    return numerics.derivative(_as_function(body, variable, scope), evaluate(variable, scope))


@evaluates("change")
def _change(node: Node, scope: Scope) -> Any:
    body, variable, *ends = node.parts
    function = _as_function(body, variable, scope)
    first, last = (numerics.value_at(function, evaluate(end, scope)) for end in ends)
    return last - first


@evaluates("max", "min", "argmax", "argmin")
def _extremum(node: Node, scope: Scope) -> Any:
    body, variable, _, *provisos = node.parts
    function = _as_function(body, variable, scope)
    sign = 1 if node.kind.endswith("max") else -1
    name = name_of(variable)
    if name not in scope.reach(body.symbols()):
        raise FormulaError(f"what is being optimised does not depend on `{name}`")

    def height(x: Any) -> Any:
        return sign * function(x)

    domain = _domain(node, scope)
    if isinstance(domain, tuple) or (domain is None and np.ndim(scope.symbols.get(name, 0)) == 0):
        best = numerics.peak_between(height, *(domain or REAL_LINE))
    elif domain is None:
        raise FormulaError(f"`{name}` is an array. State that the gradient is zero instead")
    else:
        best = _best_of(height, _allowed(node, domain, scope), unique="arg" in node.kind)
    if not all(evaluate_all(tuple(provisos), assign(variable, best, scope))):
        raise FormulaError(f"the optimum breaks its constraint. Build that into `{name}_domain`")
    return best if "arg" in node.kind else function(best)


def _best_of(height: Callable[[Any], Any], candidates: list[Any], unique: bool) -> Any:
    heights = list(map(height, candidates))
    top = max(heights)
    if unique and sum(equal(each, top) for each in heights) > 1:
        raise FormulaError("several values tie for the optimum at this draw")
    return candidates[heights.index(top)]
