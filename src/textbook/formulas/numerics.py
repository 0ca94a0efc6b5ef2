"""Derivatives, integrals and maxima of Python functions, to about eight digits."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
lazy from scipy.optimize import minimize

from textbook.formulas.errors import FormulaError, UndefinedError

Function = Callable[[Any], Any]

_CENTRAL_DIFFERENCE = {1: 4 / 5, 2: -1 / 5, 3: 4 / 105, 4: -1 / 280}  # Of eighth order.
_SECOND_DIFFERENCE = {1: 8 / 5, 2: -1 / 5, 3: 8 / 315, 4: -1 / 560}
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


def second_derivative(function: Function, at: float) -> Any:
    step, middle = 2e-3 * (abs(at) or 1.0), function(at)
    bends = (
        weight * (function(at + k * step) - 2 * middle + function(at - k * step))
        for k, weight in _SECOND_DIFFERENCE.items()
    )
    return sum(bends) / step**2


def integral(function: Function, low: float, high: float, centre: float = 0.0) -> Any:
    """The double-exponential rule, with its step halved until the answer settles."""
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
    largest, last = 0.0, [math.inf, math.inf]
    for place in sorted(places, key=abs):
        x, weight = _substitute(place, low, high, centre)
        try:
            if low < x < high:
                term = weight * function(x)
                size = abs(term) if isinstance(term, float) else np.abs(term).max()
                if size == math.inf:
                    raise UndefinedError(f"the integrand is infinite at {x:g}")
                largest, last[place > 0] = max(largest, size), size
                yield term
        except UndefinedError:  # A vanishing term may become 0/0 on its way to zero.
            if abs(place) < 2.5 and last[place > 0] > 1e-14 * largest:
                raise


def grid(low: float, high: float) -> list[tuple[float, float]]:
    """The same rule's points and weights, at one fine step."""
    points = (_substitute(k / 128, low, high, 0.0) for k in range(-128 * _REACH, 128 * _REACH))
    return [(x, slope / 128) for x, slope in points if low < x < high]


def vanishes(function: Function, low: float, high: float) -> bool:
    for x in sorted(points_within(low, high, 2), key=abs):
        with suppress(UndefinedError):
            if np.any(function(x) != 0):
                return False
    return True


def series(terms: Iterable[Any]) -> Any:
    total: Any = 0.0
    size, negligible = 0.0, 0
    for term in terms:
        total, size = total + term, max(size, np.abs(term).max())
        negligible = negligible + 1 if np.abs(term).max() < 1e-15 * size else 0
        if negligible == 12:
            return total
    raise FormulaError("the series diverges or settles slowly. State its sum to n terms instead")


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


def peak_near(function: Function, start: Any) -> Any:
    """Where a function of an array is largest, if climbs from two starts agree."""

    def depth(x: Any) -> float:
        return -_height(function, x.reshape(start.shape))

    with np.errstate(all="ignore"):
        starts = (start.ravel(), start.ravel() * np.linspace(0.6, 1.3, start.size) + 0.1)
        first, second = (minimize(depth, x, jac="3-point", tol=1e-10).x for x in starts)
        if not np.abs(first - second).max() <= 1e-5 * np.abs(first).max() + 1e-9:
            raise FormulaError("no single optimum was found. State that the gradient is zero")
    return ((first + second) / 2).reshape(start.shape)


def limit(function: Function, target: float, sides: tuple[int, ...] = (1, -1)) -> float:
    """The value approached from each of the sides on which the function has values."""
    found = []
    for side in (4, 5) if math.isinf(target) else sides:  # To infinity, by even and by odd numbers.
        points = (target + side / 4**k for k in range(2, 27))
        if math.isinf(target):
            points = (side**k if target > 0 else -(side**k) for k in range(2, 27))
        with suppress(UndefinedError):
            found.append(_settled(map(function, points)))
    if not found or not math.isclose(found[0], found[-1], rel_tol=1e-6):
        raise UndefinedError("there is no limit. For one side alone, write 0^+")
    return found[0]


def _settled(sequence: Iterable[float]) -> float:
    """Aitken's estimates of where a sequence is heading, followed until two agree."""
    seen: list[float] = []
    estimate = math.nan
    for value in sequence:
        seen.append(value)
        if len(seen) < 4:
            continue
        earlier, later = seen[-2] - seen[-3], value - seen[-2]
        if math.isinf(value) or abs(value) <= 1e-11 * abs(seen[0]):
            return value if math.isinf(value) else 0.0
        if later == 0 or abs(later) < 0.9 * abs(earlier):
            previous, estimate = estimate, value - (later and later**2 / (later - earlier))
            if abs(estimate - previous) <= 1e-7 * abs(value):
                return estimate if abs(estimate) > 1e-5 * abs(value) else 0.0
    if all(b / a > 0.99 for a, b in pairwise(np.diff(seen[-9:]).tolist()) if a) and later:
        return math.copysign(math.inf, later)
    raise FormulaError("this does not settle on a limit quickly enough to be checked")
