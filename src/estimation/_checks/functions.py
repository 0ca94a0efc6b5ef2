"""A reader's own function of named parameters, as a function of one vector."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping, Sized

import numpy as np

from estimation._checks.inputs import Floats, as_floats, as_number, require_function

type Bounds = Mapping[str, tuple[float | None, float | None]]


class Objective:
    """The function, which is minus infinity outside its bounds and wherever it is undefined."""

    def __init__(
        self,
        function: Callable[..., float],
        start: Mapping[str, float],
        bounds: Bounds | None,
        title: str,
    ) -> None:
        require_function(function, title, "lambda p: 9 * np.log(p) + 3 * np.log(1 - p)")
        self.function, self.title = function, title
        self.names = _names(function, start, title)
        self.low, self.high = _limits(self.names, bounds or {})
        first = np.array([as_number(start[name], f"the start of {name}") for name in self.names])
        for name, value, low, high in zip(self.names, first, self.low, self.high, strict=True):
            if not low <= value <= high:
                raise ValueError(f"start {name} between {low:g} and {high:g}, not at {value:g}")
        self.start = self._possible_start(first)

    def __call__(self, point: Floats) -> float:
        value = self.value(point)
        return -math.inf if math.isnan(value) else value

    def value(self, point: Floats) -> float:
        """Return the function's value, or NaN where it cannot be computed."""
        if not ((self.low <= point) & (point <= self.high)).all():
            return -math.inf
        try:
            return self._evaluate(point)
        except ArithmeticError, ValueError:  # such as math.log(0), or Poisson(-1)
            return math.nan

    def named(self, point: Floats) -> dict[str, float]:
        return dict(zip(self.names, point.tolist(), strict=True))

    def describe(self, point: Floats) -> str:
        return ", ".join(f"{name} = {value:.6g}" for name, value in self.named(point).items())

    def _evaluate(self, point: Floats) -> float:
        with np.errstate(all="ignore"):
            value = self.function(**dict(zip(self.names, point, strict=True)))
        if isinstance(value, float):
            return float(value)
        if value is None:
            raise ValueError(f"{self.title} returned None; does it lack a `return`?")
        if np.size(value) != 1:
            raise ValueError(
                f"{self.title} must return one number, and returned an array of {np.size(value)}; "
                "add up the observations' terms with np.sum"
            )
        return float(np.asarray(value).item())

    def _possible_start(self, start: Floats) -> Floats:
        """Return the start or, if the data are impossible there, the like in other units."""
        room = np.minimum(self.high - self.low, 1) / 1000
        start = start + room * (start == self.low) - room * (start == self.high)
        if math.isnan(self._evaluate(start)):  # the reader's own exceptions pass through here
            raise ValueError(
                f"{self.title} returned NaN at the start, {self.describe(start)}; look for a "
                "missing value in the data, or the log or square root of a negative number"
            )
        for point in _rescalings(start):
            if self(point) > -math.inf:
                return point
        raise ValueError(
            f"{self.title} is minus infinity at the start, {self.describe(start)}; start where "
            "the data are possible, and add up logs, since a product can underflow to zero"
        )


def _rescalings(start: Floats) -> Iterator[Floats]:
    yield start
    nonzero = np.where(start == 0, 1, start)
    for power in range(1, 31):
        for factor in (10.0**power, 10.0**-power, -(10.0**power)):
            yield from np.where(np.eye(len(start)), factor * nonzero, start)
            yield factor * nonzero


def _names(function: Callable[..., float], start: Mapping[str, float], title: str) -> list[str]:
    if not isinstance(start, Mapping) or not start:
        raise ValueError(f'start must name each parameter, as in {{"p": 0.5}}, got {start!r:.40}')
    try:
        inspect.signature(function).bind(**start)
    except TypeError as error:
        raise ValueError(f"the names in start must be those that {title} takes: {error}") from None
    return list(start)


def _limits(names: list[str], bounds: Bounds) -> tuple[Floats, Floats]:
    if not isinstance(bounds, Mapping) or not set(bounds) <= set(names):
        raise ValueError(
            f'bounds must name parameters of start, as in {{"{names[0]}": (0, None)}}, '
            f"got {bounds!r:.60}"
        )
    limits = []
    for name in names:
        pair = bounds.get(name, (None, None))
        if not isinstance(pair, Sized) or len(pair) != 2:
            raise ValueError(f"the bounds of {name} must be (low, high), with None for no limit")
        ends = [-math.inf if pair[0] is None else pair[0], math.inf if pair[1] is None else pair[1]]
        low, high = as_floats(ends, f"the bounds of {name}", allow_infinite=True)
        if low >= high:
            raise ValueError(f"the bounds of {name} must be (low, high) with low first, got {pair}")
        limits.append((low, high))
    lows, highs = np.array(limits).T
    return lows, highs
