"""A function along one straight line: how far it is to a fall, and where the top is."""

import math
from collections.abc import Callable

import numpy as np

from estimation._checks.inputs import Floats

type Function = Callable[[Floats], float]

GOLDEN_SECTION = (3 - math.sqrt(5)) / 2
FARTHEST = 1e100  # a distance beyond this is infinite, and one below its reciprocal is none


def rounding_error(height: float) -> float:
    """Return the least difference in height that can be believed."""
    return 1e-13 + 1e-15 * abs(height)


def reach(f: Function, x: Floats, top: float, step: Floats) -> float:
    """Return about how many steps lead from `x` to a change of a half: infinite if none do."""
    most = max(1, 1e-9 * abs(top))
    t = 1.0
    while abs(top - f(x + t * step)) < most / 16:
        t *= 4
        if t > FARTHEST:
            return math.inf
    while not abs(top - f(x + t * step)) <= most:
        t /= 4
        if t < 1 / FARTHEST:
            return 0.0
    return t if (x + t * step != x).any() else 0.0


def line_search(f: Function, x: Floats, top: float, step: Floats) -> tuple[Floats, float]:
    """Return a highest point on the line through `x`, and its height."""

    def along(t: float) -> float:
        return f(x + t * step)

    (a, f_a), (b, f_b), (c, f_c) = _bracket(along, top)
    for turn in range(300):
        tolerance = rounding_error(f_b)
        if not f_b - min(f_a, f_c) > tolerance:
            break
        wider = c - b if c - b > b - a else a - b
        move = GOLDEN_SECTION * wider
        if np.array_equal(x + (b + move) * step, x + b * step):
            break
        # A parabola is quick at a smooth top. The golden section is sure at a corner or an edge.
        rise, fall = (f_b - f_a) / (b - a), (f_b - f_c) / (c - b)
        bend = (rise + fall) / (c - a)
        if turn % 3 < 2 and 0 < bend < math.inf:
            to_vertex = (a - b + rise / bend) / 2
            least = min(math.sqrt(tolerance / bend) / 2, abs(move))
            move = to_vertex if abs(to_vertex) > least else math.copysign(least, wider)
        t = b + move
        if not a < t < c or t == b:
            continue
        if (f_t := along(t)) > f_b:
            (t, f_t), (b, f_b) = (b, f_b), (t, f_t)
        if t < b:
            a, f_a = t, f_t
        else:
            c, f_c = t, f_t
    return x + b * step, f_b


def _bracket(along: Callable[[float], float], top: float) -> list[tuple[float, float]]:
    """Return three places in order, with their heights, of which the middle is the highest."""
    t = 1.0
    while True:
        ends = [(-t, along(-t)), (t, along(t))]
        if t > FARTHEST or any(abs(height - top) > rounding_error(top) for _, height in ends):
            break
        t *= 16
    behind, ahead = sorted(ends, key=lambda end: end[1])
    here = (0.0, top)
    while ahead[1] > here[1] + rounding_error(here[1]):
        behind, here, ahead = here, ahead, (2 * ahead[0], along(2 * ahead[0]))
    return sorted([behind, here, ahead])
