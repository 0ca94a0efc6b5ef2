"""Is the top of a climb really a peak, and does it have a curvature?"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from estimation._checks.functions import Objective
from estimation._checks.inputs import Floats
from estimation._optimise.climb import maximise, sizes
from estimation._optimise.curvature import derivatives, principal_axes, reaches, widths
from estimation._optimise.lines import FARTHEST, rounding_error

ON_BOUND = "its peak is on the boundary of its range, where the slope need not be zero"
AT_EDGE = "its peak is at an edge, beyond which the data are impossible"
AT_CORNER = "the log-likelihood is not smooth at its peak, and so has no curvature there"


@dataclass(frozen=True)
class Peak:
    objective: Objective
    point: Floats
    height: float
    width: Floats
    """How far each parameter can move alone before the height falls by about a half."""
    covariance: Floats
    irregular: dict[str, str]

    def profile(self, j: int, value: float, near: Floats) -> tuple[Floats, float]:
        """Return the best point whose parameter `j` has the value, and its height."""
        return _best_with(self.objective, j, value, near)


def find_peak(f: Objective) -> Peak:
    """Climb from the start, and raise a ValueError that says why if there is no one peak."""
    x, top, settled = maximise(f, f.start, f.low, f.high)
    if top == math.inf or np.abs(x).max() > FARTHEST:
        raise _unbounded(f, x)
    both = reaches(f, x, top, np.diag(sizes(x))) * sizes(x)[:, None]
    if (both.max(axis=1) < np.maximum(256 * np.spacing(np.abs(x)), 1 / FARTHEST)).any():
        raise _unbounded(f, x)  # a spike as thin as floating point can draw
    near, far = both.min(axis=1), both.max(axis=1)
    at_edge = (near == 0) | (np.isfinite(far) & (near < 1e-7 * far))
    width = np.where(at_edge, far, near)
    width = np.where(np.isfinite(width), width, sizes(x))
    _require_logarithm(f, x, top, width)
    x, irregular = _edges(f, x, top, width, at_edge)
    if not math.isfinite(f(x)):  # as with 0 × log 0 on the boundary: step just inside
        x = np.clip(x, np.nextafter(f.low, 1e308), np.nextafter(f.high, -1e308))
    axes = np.diag(width)
    for j, name in enumerate(f.names):
        if name not in irregular and derivatives(f, x, top, axes[[j]]) is None:
            irregular[name] = AT_CORNER
    smooth = np.array([name not in irregular for name in f.names])
    move, covariance = _newton(f, x, top, axes[smooth])
    if irregular or not (np.diag(covariance) < 400 * width**2).all():
        _require_falls(f, x, top, width)
    if not settled:
        raise ValueError(
            f"the search was still climbing at {f.describe(x)}; start from there, and give "
            "bounds such as (0, None) to the parameters that must be positive"
        )
    if not np.isfinite(covariance).all():
        irregular = dict.fromkeys(f.names, AT_CORNER) | irregular
    elif f(x + move) > top - 1e-9:
        x = x + move
    for end in (f.low, f.high):
        x = np.where(np.abs(x - end) <= np.spacing(np.abs(end)), end, x)
    covariance[~smooth] = covariance[:, ~smooth] = math.nan
    return Peak(f, x, top, width, covariance, irregular)


def _require_logarithm(f: Objective, x: Floats, top: float, width: Floats) -> None:
    """Refuse a function that falls away to zero on every side, as a likelihood does."""
    jumps = 1e6 * np.vstack([np.diag(width), -np.diag(width)])
    far = np.array([f.value(np.clip(x + jump, f.low, f.high)) for jump in jumps])
    far = far[~np.isnan(far)]
    if len(far) and ((far >= 0) & (far < 1e-9 * top)).all():
        raise ValueError(f"{f.title} falls to 0 and no lower, as a likelihood does; take its log")


def _edges(
    f: Objective, x: Floats, top: float, width: Floats, at_edge: NDArray[np.bool_]
) -> tuple[Floats, dict[str, str]]:
    """Return the point moved onto any bound that it touches, and the parameters at an edge."""
    x, reasons = x.copy(), {}
    for j in np.flatnonzero(at_edge):
        nudge = 1e-5 * np.diag(width)[j]
        if touched := [end for end in (f.low[j], f.high[j]) if abs(x[j] - end) <= nudge[j]]:
            x[j], reasons[f.names[j]] = touched[0], ON_BOUND
        elif any(math.isnan(f.value(x + sign * nudge)) for sign in (-1, 1)):
            raise ValueError(
                f"{f.title} is still rising at {f.describe(x)}, and is NaN or fails just beyond; "
                f"give bounds for {f.names[j]}, or return -np.inf where the data are impossible"
            )
        else:
            reasons[f.names[j]] = AT_EDGE
    return x, reasons


def _newton(f: Objective, x: Floats, top: float, steps: Floats) -> tuple[Floats, Floats]:
    """Return Newton's step and the inverse of the curvature, or NaN unless it curves down."""
    count = len(steps)
    if count == 0:
        return np.zeros_like(x), np.zeros((len(x), len(x)))
    for _ in range(2 * (count > 1)):
        steps = widths(f, x, top, principal_axes(f, x, top, steps))
    found = derivatives(f, x, top, steps) if len(steps) == count else None
    if found is None or np.linalg.eigvalsh(found[1]).max() > -1e-6:
        return np.zeros_like(x), np.full((len(x), len(x)), math.nan)
    gradient, hessian = found
    inverse = np.linalg.inv(-hessian)
    return gradient @ inverse @ steps, steps.T @ inverse @ steps


def _require_falls(f: Objective, x: Floats, top: float, width: Floats) -> None:
    """Refuse a ridge or a plateau, where a parameter can move and the others make up for it."""
    jitter = [top - f(x + sign * 1e-9 * step) for step in np.diag(width) for sign in (-3, -1, 1, 3)]
    noise = max((abs(each) for each in jitter if abs(each) < 1e-3), default=0)
    tolerance = 100 * rounding_error(top) + 10 * noise
    for j, name in enumerate(f.names):
        for sign, way in ((1, "rises"), (-1, "falls")):
            other, height = _best_with(f, j, x[j] + sign * width[j], x)
            if height < top - tolerance:
                continue
            moved = [f.names[i] for i in np.flatnonzero(np.abs(other - x) > 1e-3 * width)]
            if len(moved) > 1:
                raise ValueError(
                    f"{f.title} has no single peak: it stays level, or keeps rising, as "
                    f"{', '.join(moved[:-1])} and {moved[-1]} move together. The data cannot tell "
                    "them apart, or cannot limit them; fix one, combine them, or add a prior"
                )
            raise ValueError(
                f"{f.title} has no single peak: it stays level, or keeps rising, as {name} {way} "
                f"from {x[j]:.6g}. Check that it uses {name} and has not lost a minus sign, or "
                "bound it, or add a prior"
            )


def _best_with(f: Objective, j: int, value: float, near: Floats) -> tuple[Floats, float]:
    others = np.arange(len(near)) != j

    def whole(rest: Floats) -> Floats:
        point = np.full(len(near), value)
        point[others] = rest
        return point

    if not others.any() or f(whole(near[others])) == -math.inf:
        return whole(near[others]), f(whole(near[others]))
    rest, top, _ = maximise(lambda r: f(whole(r)), near[others], f.low[others], f.high[others])
    return whole(rest), top


def _unbounded(f: Objective, x: Floats) -> ValueError:
    return ValueError(
        f"{f.title} has no peak: it rises without limit towards {f.describe(x)}. If it returns "
        "minus the log-likelihood, as a loss does, drop the minus. If not, the model can fit "
        "these data perfectly: give it more data, fewer parameters or a prior"
    )
