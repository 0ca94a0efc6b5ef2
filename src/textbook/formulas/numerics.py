"""Derivatives, integrals and maxima of Python functions, to about eight digits."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from textbook.formulas.errors import FormulaError, UndefinedError

Function = Callable[[Any], Any]

_CENTRAL_DIFFERENCE = {1: 4 / 5, 2: -1 / 5, 3: 4 / 105, 4: -1 / 280}  # Of eighth order.
_REACH = 4  # How far along the real line the double-exponential rule goes.
_FINEST_LEVEL = 12
_GOLDEN = (math.sqrt(5) - 1) / 2


def derivative(function: Function, at: Any) -> Any:
    """The derivative at a number, or the gradient at an array, shaped like the array."""
    step = 1e-3 * (float(np.abs(at).max()) or 1.0)

    def slope(direction: Any) -> Any:
        rises = (
            weight * (function(at + k * step * direction) - function(at - k * step * direction))
            for k, weight in _CENTRAL_DIFFERENCE.items()
        )
        return sum(rises) / step

    if np.ndim(at) == 0:
        return slope(1.0)
    directions = np.eye(at.size).reshape(at.size, *at.shape)
    if at.shape == at.T.shape and np.allclose(at, at.T, rtol=1e-9, atol=0):
        directions = (directions + directions.transpose(0, 2, 1)) / 2  # It stays symmetric.
    slopes = np.array([slope(direction) for direction in directions])
    return slopes.reshape(at.shape) if slopes.ndim == 1 else slopes.reshape(at.size, -1)


def integral(function: Function, low: float, high: float, centre: float = 0.0) -> Any:
    """The double-exponential rule, with its step halved until the answer settles."""
    if low > high:
        return -integral(function, high, low, centre)
    total: Any = 0.0
    size = previous = 0.0
    for level in range(2, _FINEST_LEVEL + 1):
        steps = _REACH * 2**level
        fresh = range(-steps, steps + 1) if level == 2 else range(1 - steps, steps, 2)
        terms = list(_terms(function, [k / 2**level for k in fresh], low, high, centre))
        previous, total = total, total / 2 + sum(terms) / 2**level
        size = size / 2 + float(np.abs(terms).sum()) / 2**level
        if size and level > 2 and np.abs(total - previous).max() <= 1e-7 * size:
            return total * (np.abs(total) > 1e-9 * size)
    raise FormulaError("the integral diverges, is of nothing but zeros, or is too rough to compute")


def _terms(
    function: Function, places: list[float], low: float, high: float, centre: float
) -> Iterator[Any]:
    for place in places:
        x, weight = _substitute(place, low, high, centre)
        try:
            if low < x < high:
                yield weight * function(x)
        except UndefinedError:
            if abs(place) < 2.5:  # Beyond, a vanishing term may overflow on its way to zero.
                raise


def _substitute(place: float, low: float, high: float, centre: float) -> tuple[float, float]:
    """Map the real line onto the interval: the point, and the slope of the map there."""
    u, slope = math.pi / 2 * math.sinh(place), math.pi / 2 * math.cosh(place)
    if math.isinf(low) and math.isinf(high):
        return centre + math.sinh(u), slope * math.cosh(u)
    if math.isinf(high):
        return low + math.exp(u), slope * math.exp(u)
    if math.isinf(low):
        return high - math.exp(-u), slope * math.exp(-u)
    gap = (high - low) / (1 + math.exp(2 * abs(u)))
    return low + gap if u < 0 else high - gap, slope * (high - low) / 2 / math.cosh(u) ** 2


def points_within(low: float, high: float, density: int) -> list[float]:
    """Points that crowd towards a finite end of the interval, and race towards an infinite one."""
    places = range(-5 * density // 2, 5 * density // 2 + 1)
    points = (_substitute(place / density, low, high, 0.0)[0] for place in places)
    return [x for x in points if low < x < high]


def switches(
    test: Callable[[float], bool], low: float, high: float, precision: float = 1e-15
) -> Iterator[float]:
    """The points of an interval at which `test` changes its answer."""
    grid = points_within(low, high, 16)
    for (left, before), (right, after) in pairwise((x, test(x)) for x in grid):
        if before != after:
            while left < (middle := (left + right) / 2) < right - precision * abs(right):
                left, right = (middle, right) if test(middle) == before else (left, middle)
            yield right


def peak_between(function: Function, low: float, high: float) -> float:
    """Where a function is largest on an interval: the best of a grid, then golden sections."""
    grid = [x for x in (low, *points_within(low, high, 6), high) if math.isfinite(x)]
    heights = [_height(function, x) for x in grid]
    best = heights.index(max(heights))
    if not math.isfinite(heights[best]) or math.isclose(heights[best], min(heights)):
        raise FormulaError("the function has no single highest point")
    if grid[best] in (low, high):
        return grid[best]
    left, right = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    peak, top = grid[best], heights[best]
    for _ in range(40):
        far = left if peak - left > right - peak else right
        trial = far + _GOLDEN * (peak - far)
        if (height := _height(function, trial)) > top:
            left, right = sorted((peak, far))
            peak, top = trial, height
        else:
            left, right = (trial, right) if far == left else (left, trial)
    return peak


def _height(function: Function, x: Any) -> float:
    try:
        return float(function(x))
    except UndefinedError:
        return -math.inf


def value_at(function: Function, x: float) -> Any:
    """The value at a point; at an infinite one, the value on which the function has settled."""
    if math.isfinite(x):
        return function(x)
    far, farther = (function(math.copysign(distance, x)) for distance in (1e9, 1e12))
    if not math.isclose(far, farther, rel_tol=1e-7):
        raise FormulaError("this does not settle quickly enough towards infinity")
    return farther
