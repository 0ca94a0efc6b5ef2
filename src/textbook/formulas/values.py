"""Arithmetic on numbers, column vectors and matrices. Nothing broadcasts."""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from importlib import import_module
from statistics import NormalDist
from typing import Any

import numpy as np
lazy import mpmath

from textbook.formulas import laws
from textbook.formulas.errors import FormulaError, UndefinedError

EXACT = 1e-9  # The relative difference up to which two values count as equal.
_SMALLEST, _LARGEST = 1e-290, 1e290
_ORDERS = {"<": operator.lt, "<=": operator.lt, ">": operator.gt, ">=": operator.gt}
_INSTEAD = {
    "to": r"Add \quad\text{as } n \to \infty, or write \lim",
    r"\gets": r"Write w^{\text{new}} = ...",
    r"\leftarrow": r"Write w^{\text{new}} = ...",
}


def from_python(value: Any) -> Any:
    """A given's value as the evaluator holds it: a vector is a matrix of one column."""
    if type(value) in (int, float):
        return value
    if _is_wide(value):
        is_beyond_floats = 0 < abs(value) < _SMALLEST or _LARGEST < abs(value) < math.inf
        return value if is_beyond_floats else float(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list | tuple | range):
        parts = tuple(map(from_python, value))
        return from_python(np.array(parts, dtype=float)) if all(map(is_number, parts)) else parts
    if isinstance(value, np.ndarray):
        if value.size == 1:
            return value.item()
        return np.asarray(value[:, None] if value.ndim == 1 else value, dtype=float)
    return value


def to_python(value: Any) -> Any:
    return value[:, 0] if is_vector(value) else narrow(value)


def narrow(value: Any) -> Any:
    return float(value) if _is_wide(value) else value


def _is_wide(value: Any) -> bool:
    """Whether this is one of mpmath's numbers, which hold what a float cannot."""
    return hasattr(value, "_mpf_")


def _widely(operation: Callable[..., Any], name: str, *numbers: Any) -> Any:
    with suppress(OverflowError):
        result = operation(*numbers)
        if _SMALLEST < abs(result) < _LARGEST or not all(0 < abs(x) < math.inf for x in numbers):
            return result
    return getattr(mpmath, name)(*numbers)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) or _is_wide(value)


def is_vector(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.shape[1:] == (1,)


def whole(value: Any) -> int:
    if not is_number(value) or not math.isfinite(value) or abs(value - round(value)) > 1e-9:
        raise FormulaError(f"a whole number is needed, not {show(value)}")
    return round(float(value))


def show(value: Any) -> str:
    if hasattr(value, "dist"):
        return f"{value.dist.name}{value.args}"
    if isinstance(value, np.ndarray):
        text = np.array2string(to_python(value), precision=6, threshold=12, separator=", ")
        return " ".join(text.split())
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def equal(left: Any, right: Any, tolerance: float = EXACT, noise: float = 0.0) -> bool:
    if is_number(left) and is_number(right):
        gap = 0 if left == right else abs(left - right)
        return gap < math.inf and gap <= max(tolerance * max(abs(left), abs(right)), noise)
    if laws.is_law(right) and (laws.is_law(left) or hasattr(left, "cdf")):
        points = laws.sample(right, 4)
        if laws.is_law(left):
            if hasattr(left, "pmf") != hasattr(right, "pmf"):
                return False
            left, right = (np.exp(laws.log_density(law, points)) for law in (left, right))
        else:
            left, right = (np.array([law.cdf(x) for x in points]) for law in (left, right))
    if isinstance(left, tuple) and isinstance(right, tuple):
        same = (equal(a, b, tolerance, noise) for a, b in zip(left, right, strict=False))
        return len(left) == len(right) and all(same)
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
            f"`{relation}` cannot be checked. "
            f"{_INSTEAD.get(relation, 'State an equation or an inequality')}, or follow the "
            "formula with `<!-- unchecked: reason -->`"
        )
    if not (is_number(left) and is_number(right)):
        raise FormulaError(f"only numbers are ordered, not {show(left)} and {show(right)}")
    if equal(left, right, tolerance, noise):
        return relation.endswith("=")
    return bool(_ORDERS[relation](left, right))


def entry(value: Any, *indices: Any, name: str = "this") -> Any:
    for index in map(whole, indices):
        if not hasattr(value, "__len__"):
            raise FormulaError(f"`{name}` has no entries. Supply them as `{name}_seq`")
        if not 1 <= index <= len(value):
            raise FormulaError(f"`{name}` has entries 1 to {len(value)}, and no entry {index}")
        value = value[index - 1]
    return value


def add(left: Any, right: Any) -> Any:
    if getattr(left, "shape", ()) != getattr(right, "shape", ()):
        raise FormulaError(f"cannot add {_shape(left)} and {_shape(right)}")
    return _numeric(left) + _numeric(right)


def multiply(left: Any, right: Any) -> Any:
    if is_number(left) and is_number(right):
        return _widely(operator.mul, "fmul", left, right)
    if is_number(left) or is_number(right):
        return _numeric(narrow(left)) * _numeric(narrow(right))
    if _numeric(left).shape[1] != _numeric(right).shape[0]:
        raise FormulaError(f"cannot multiply {_shape(left)} by {_shape(right)}")
    return from_python(left @ right)


def _divide(top: Any, bottom: Any) -> Any:
    if is_number(top):
        return _widely(operator.truediv, "fdiv", top, _scalar(bottom))
    return _numeric(top) / narrow(_scalar(bottom))


def exp(x: Any) -> Any:
    return _widely(math.exp, "exp", float(_scalar(x)))


def _log(x: Any) -> Any:
    if _is_wide(x) and x > 0:
        return x.context.log(x)
    return -math.inf if _scalar(x) == 0 else math.log(x)


def _product(*factors: Any) -> Any:
    # An inner product may follow a matrix, as in A xᵀx, so such pairs are multiplied first.
    merged: list[Any] = []
    for factor in factors:
        if is_vector(factor) and merged and getattr(merged[-1], "shape", ())[:1] == (1,):
            factor = multiply(merged.pop(), factor)
        merged.append(factor)
    return reduce(multiply, merged)


def transpose(value: Any) -> Any:
    return value if is_number(value) else value.T


def power(base: Any, exponent: Any) -> Any:
    if is_number(base):
        return _widely(math.pow, "power", base, float(_scalar(exponent)))
    return np.linalg.matrix_power(_square(base), whole(exponent))


def _numeric(value: Any) -> Any:
    if not (is_number(value) or isinstance(value, np.ndarray)):
        raise FormulaError(f"cannot do arithmetic with {show(value)}")
    return value


def _scalar(value: Any) -> Any:
    if not is_number(value):
        raise FormulaError(f"a number is needed, not {_shape(value)}")
    return value


def _square(value: Any) -> Any:
    matrix = np.atleast_2d(value)
    if matrix.shape != matrix.shape[::-1]:
        raise FormulaError(f"a square matrix is needed, not {_shape(value)}")
    return matrix


def _shape(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"a {' by '.join(map(str, value.shape))} array"
    return "a number" if is_number(value) else show(value)


def _gamma(x: Any) -> Any:
    return _widely(math.gamma, "gamma", float(_scalar(x)))


def _binomial(n: Any, k: Any) -> Any:
    if not is_vector(k):
        return mpmath.binomial(_scalar(n), _scalar(k))
    if k.sum() != n:
        raise UndefinedError("the counts of a multinomial coefficient must add up to its top")
    return _divide(_gamma(n + 1), _product(*(_gamma(whole(c) + 1) for c in k.ravel().tolist())))


def _norm(value: Any, order: float = 2) -> Any:
    """Frobenius's has the order -2."""
    if np.ndim(value) == 2 and 1 not in value.shape and order != -2:
        raise FormulaError(r"a matrix has several norms. Write \|A\|_F, or use a trace")
    return np.linalg.norm(np.ravel(value), abs(order))


def _ones(x: Any) -> Any:
    """A bold 1 is an indicator if it is given an event, and otherwise a vector of that length."""
    return int(x) if isinstance(x, bool) else np.ones(whole(x))


def _scipy_law(name: str) -> Callable[[float], Any]:
    return lambda freedom: getattr(import_module("scipy.stats"), name)(freedom)


ANGULAR = {name: getattr(np, name) for name in ("sin", "cos", "tan", "tanh", "arctan")}
BUILTINS: dict[str, Callable[..., Any]] = {
    "negative": lambda x: -_numeric(x),
    "positive": _numeric,
    "add": lambda *terms: reduce(add, terms),
    "product": _product,
    "divide": _divide,
    "power": power,
    "%": lambda x: _scalar(x) / 100,
    "transpose": transpose,
    "sqrt": lambda x: power(x, 0.5),
    "exp": exp,
    "log": _log,
    "logit": lambda p: _log(p) - _log(1 - p),
    "Phi": lambda z: math.erfc(-z / math.sqrt(2)) / 2,
    "probit": NormalDist().inv_cdf,
    "sign": np.sign,
    "_+": lambda x: max(_scalar(x), 0),
    **ANGULAR,
    "mean": lambda xs: np.mean(xs, axis=0),
    "median": lambda *xs: np.median(xs),
    "ranked": lambda xs, rank: entry(np.sort(to_python(xs)), rank),
    "abs": lambda x: abs(x) if is_number(x) else np.linalg.det(_square(x)),
    "norm": _norm,
    "max": lambda *xs: max(map(_scalar, xs)),
    "min": lambda *xs: min(map(_scalar, xs)),
    "Gamma": _gamma,
    "B": lambda a, b: exp(math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)),
    "!": lambda n: _gamma(whole(n) + 1),
    "binom": _binomial,
    "det": lambda x: np.linalg.det(_square(x)),
    "tr": lambda x: np.trace(_square(x)),
    "identity": lambda d: np.eye(whole(d)),
    "ones": _ones,
    "matrix": lambda *rows: np.array([np.ravel(row) for row in rows], dtype=float),
    "diag": lambda *xs: np.diag(to_python(xs[0]) if np.ndim(xs[0]) else xs),
    "entry": entry,
    "KL": laws.divergence,
    "t": _scipy_law("t"),
    "chi2": _scipy_law("chi2"),
}
