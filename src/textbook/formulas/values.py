"""Arithmetic on numbers, column vectors and matrices. Nothing broadcasts."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from textbook.formulas.errors import FormulaError, UndefinedError

_LARGEST_FACTORIAL = 5000


def from_python(value: Any) -> Any:
    """A given's value as the evaluator holds it: a vector is a matrix of one column."""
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
    return value[:, 0] if is_vector(value) else value


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def is_vector(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.shape[1:] == (1,)


def whole(value: Any) -> int:
    if not is_number(value) or not math.isfinite(value) or abs(value - round(value)) > 1e-9:
        raise FormulaError(f"a whole number is needed, not {show(value)}")
    return round(float(value))


def show(value: Any) -> str:
    if isinstance(value, np.ndarray):
        text = np.array2string(to_python(value), precision=6, threshold=12, separator=", ")
        return " ".join(text.split())
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def add(left: Any, right: Any) -> Any:
    if getattr(left, "shape", ()) != getattr(right, "shape", ()):
        raise FormulaError(f"cannot add {_shape(left)} and {_shape(right)}")
    return _numeric(left) + _numeric(right)


def multiply(left: Any, right: Any) -> Any:
    if is_number(left) or is_number(right):
        return _numeric(left) * _numeric(right)
    if _numeric(left).shape[1] != _numeric(right).shape[0]:
        raise FormulaError(f"cannot multiply {_shape(left)} by {_shape(right)}")
    return from_python(left @ right)


def product(factors: list[Any]) -> Any:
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
        return math.pow(base, _scalar(exponent))
    return np.linalg.matrix_power(_square(base), whole(exponent))


def _numeric(value: Any) -> Any:
    if not isinstance(value, int | float | np.ndarray):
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
    exact = _scalar(x) == round(x) and 1 <= x <= _LARGEST_FACTORIAL
    return math.factorial(round(x) - 1) if exact else math.gamma(x)


def _binomial(n: Any, k: Any) -> Any:
    if not is_vector(k):
        return math.comb(whole(n), whole(k))
    if k.sum() != n:
        raise UndefinedError("the counts of a multinomial coefficient must add up to its top")
    return _gamma(n + 1) // math.prod(_gamma(whole(count) + 1) for count in k.ravel().tolist())


def _norm(value: Any) -> Any:
    if np.ndim(value) == 2 and 1 not in value.shape:
        raise FormulaError("a matrix has several norms. Write the one meant with a trace")
    return np.linalg.norm(np.ravel(value))


BUILTINS: dict[str, Callable[..., Any]] = {
    "negative": lambda x: -_numeric(x),
    "positive": _numeric,
    "divide": lambda x, y: _numeric(x) / _scalar(y),
    "power": power,
    "percent": lambda x: _scalar(x) / 100,
    "transpose": transpose,
    "sqrt": lambda x: power(x, 0.5),
    "exp": lambda x: math.exp(_scalar(x)),
    "log": lambda x: -math.inf if _scalar(x) == 0 else math.log(x),
    "abs": lambda x: abs(x) if is_number(x) else np.linalg.det(_square(x)),
    "norm": _norm,
    "max": lambda *xs: max(map(_scalar, xs)),
    "min": lambda *xs: min(map(_scalar, xs)),
    "Gamma": _gamma,
    "B": lambda a, b: math.exp(math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)),
    "factorial": lambda n: _gamma(whole(n) + 1),
    "binom": _binomial,
    "det": lambda x: np.linalg.det(_square(x)),
    "tr": lambda x: np.trace(_square(x)),
    "identity": lambda d: np.eye(whole(d)),
}
