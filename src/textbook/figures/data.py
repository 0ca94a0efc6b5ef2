"""Data that the reader changes: points to move, or a column to paste. These need Python."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textbook.figures.axes import Axis
from textbook.figures.controls import Control
from textbook.figures.look import Colour, Marks, Shape
from textbook.figures.marks import Points
from textbook.problems import AuthorError

_STOPS = 500  # along an axis, at most: about one to a pixel


class Movable(Control):
    """Points that the reader drags, adds and removes: shape (n,) or (n, 2). `label` names one.

    A moved point lands on a multiple of `step`, which is one number or one for each axis.
    """

    kind = "movable"

    def __init__(
        self,
        label: str,
        points: ArrayLike,
        *,
        fewest: int = 1,
        most: int = 100,
        step: ArrayLike | None = None,
    ) -> None:
        self.points = np.array(points, dtype=float)
        if self.points.ndim == 0 or self.points.shape[1:] not in [(), (2,)]:
            raise AuthorError(f"a Movable takes shape (n,) or (n, 2), not {self.points.shape}")
        if not fewest <= len(self.points) <= most:
            raise AuthorError(
                f"the Movable {label!r} has {len(self.points)} points, outside "
                f"fewest={fewest} to most={most}; change the points or the limits"
            )
        if step is not None and np.asarray(step).min() <= 0:
            raise AuthorError(f"the step of the Movable {label!r} must be above zero")
        super().__init__(label, [self.as_points(self.points)])
        self.fewest, self.most, self.step = fewest, most, step

    def as_points(self, rows: ArrayLike) -> NDArray[np.float64]:
        """What a layer receives. It is read-only, as all the layers share it."""
        points = np.array(rows, dtype=float).reshape(-1, *self.points.shape[1:])
        points.flags.writeable = False
        return points


class Handles:
    """The layer that draws a `Movable`'s points. Those in one dimension lie at the height `y`."""

    def __init__(
        self,
        control: str,
        *,
        y: float = 0,
        colour: Colour = "data",
        shape: Shape | None = None,
        size: float = 5,
        legend: str = "",
    ) -> None:
        self.control, self.y = control, y
        self._points = partial(Points, colour=colour, shape=shape, size=size, legend=legend)

    def __call__(self, **setting: NDArray[np.float64]) -> Marks:
        points = setting[self.control]
        across, up = points.T if points.ndim == 2 else (points, self.y)
        return self._points(across, up)

    def describe(self, movable: Movable, x: Axis, y: Axis) -> dict[str, Any]:
        """What the browser's handles.ts needs, to turn a drag into data."""
        axes = [x, y][: movable.points.ndim]
        rows = movable.points.reshape(-1, len(axes))
        for axis, column in zip(axes, rows.T, strict=True):
            if axis.log or not np.all((axis.low <= column) & (column <= axis.high)):
                raise AuthorError(f"the points of {self.control!r} must lie within linear axes")
        steps = [axis.round_step(_STOPS) for axis in axes] if movable.step is None else movable.step
        return {
            "name": self.control,
            "label": movable.label,
            "points": rows.tolist(),
            "fewest": movable.fewest,
            "most": movable.most,
            "level": float(y.fraction(self.y)),
            "axes": [
                {"low": float(axis.low), "high": float(axis.high), "step": float(step)}
                for axis, step in zip(axes, np.broadcast_to(steps, len(axes)), strict=True)
            ],
        }


class Pasted(Control):
    """A box for a column of numbers, which the figure's function gets as the keyword of this name.

    The function is called afresh, so the axes may follow the numbers.
    """

    kind = "pasted"

    def __init__(self, label: str = "Use your own numbers") -> None:
        super().__init__(label, [None])


def remembered[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """`functools.cache` for moving points: it takes arrays, and keeps only the last few."""

    @lru_cache(maxsize=32)
    def place_for(key: object) -> list[Result]:
        return []

    def hashable(value: object) -> object:
        return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else value

    @wraps(function)
    def recall(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        place = place_for((*named, *map(hashable, [*arguments, *named.values()])))
        if not place:
            place.append(function(*arguments, **named))
        return place[0]

    return recall
