"""Balls and ellipses in any dimension: their size, and how much of a Gaussian they hold."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from estimation._arithmetic.numerics import plain
from estimation._checks.inputs import Floats, Numbers, as_count, as_floats
from estimation._value import Value, brief


@dataclass(frozen=True, eq=False, repr=False)
class Ellipse(Value):
    r"""The points at one Mahalanobis distance from a Gaussian's mean: see `Gaussian.ellipse`.

    $$(x - \mu)\T \Sigma^{-1} (x - \mu) = r^2$$

    Attributes:
        center: The mean, shape (d,).
        radii: Half the length of each axis, longest first.
        directions: The axes, as rows of length 1.

    Examples:
        >>> from estimation import Gaussian
        >>> Gaussian([0, 0], [9, 1]).ellipse(2)
        Ellipse(center=[0, 0], radii=[6, 2])
    """

    center: Floats
    radii: Floats
    directions: Floats

    @property
    def angle(self) -> float:
        r"""The tilt of the long axis $u$ in the plane, in degrees anticlockwise.

        $$\arctan(u_2 / u_1)$$

        Examples:
            >>> from estimation import Gaussian
            >>> round(Gaussian([0, 0], [[2, 1], [1, 2]]).ellipse().angle)
            45
        """
        across, up = self._plane_axes()[0]
        return 90 - (90 - math.degrees(math.atan2(up, across))) % 180

    def outline(self, n: int = 100) -> Floats:
        r"""Return n points round an ellipse in the plane, the last the same as the first.

        $$x(t) = \mu + r_1 u_1 \cos t + r_2 u_2 \sin t$$

        Examples:
            >>> from estimation import Gaussian
            >>> Gaussian([10, 10], [9, 1]).ellipse(2).outline(5)[:2]
            array([[16., 10.],
                   [10., 12.]])
        """
        turn = np.linspace(0, 2 * np.pi, as_count(n, "n", minimum=2))
        circle: Floats = np.column_stack([np.cos(turn), np.sin(turn)])
        points: Floats = self.center + circle @ self._plane_axes()
        return points

    def _plane_axes(self) -> Floats:
        if len(self.center) != 2:
            raise ValueError(
                f"this needs an ellipse in 2 dimensions, not {len(self.center)}; "
                "take the Gaussian's marginal of two columns"
            )
        return self.radii[:, None] * self.directions

    def __repr__(self) -> str:
        return f"Ellipse(center={brief(self.center)}, radii={brief(self.radii)})"


def mass_within(r: ArrayLike, d: int) -> Numbers:
    r"""Return the probability inside a $d$-dimensional Gaussian's ellipse of $r$ sds.

    $$P\big((x - \mu)\T \Sigma^{-1} (x - \mu) \le r^2\big) = P(\chi^2_d \le r^2)$$

    Examples:
        >>> [round(mass_within(2, d), 2) for d in (1, 2, 3, 10)]
        [0.95, 0.86, 0.74, 0.05]
    """
    radii, d = _as_radii(r), as_count(d, "d", minimum=1)
    return plain(scipy.special.gammainc(d / 2, radii**2 / 2))


def fitted_mass_within(r: ArrayLike, d: int, n: int) -> Numbers:
    r"""Return how much of the truth, on average, lies in the $r$-sd ellipse fitted to $n$ points.

    $$P\left(u \le \frac{r^2}{r^2 + n + 1}\right), \qquad
    u \sim \Beta\left(\frac{d}{2}, \frac{n - d}{2}\right)$$

    Examples:
        >>> round(fitted_mass_within(2, d=2, n=10), 2)
        0.71
    """
    radii, d = _as_radii(r), as_count(d, "d", minimum=1)
    n = as_count(n, "n", minimum=d + 1)
    return plain(scipy.special.betainc(d / 2, (n - d) / 2, radii**2 / (radii**2 + n + 1)))


def ball_volume(r: ArrayLike, d: int) -> Numbers:
    r"""Return the volume of a ball of radius $r$ in $d$ dimensions.

    $$V = \frac{\pi^{d/2}}{\Gamma(d/2 + 1)}\, r^d$$

    Examples:
        >>> [round(ball_volume(1, d), 3) for d in (1, 2, 3, 20)]
        [2.0, 3.142, 4.189, 0.026]
    """
    return plain(np.exp(log_ball_volume(_as_radii(r), as_count(d, "d", minimum=1))))


def log_ball_volume(radii: Floats, d: int) -> Floats:
    """Return log V, which is an ordinary number even where V is too small or large for a float."""
    with np.errstate(divide="ignore"):
        logs: Floats = d * np.log(radii)
    return logs + (d / 2 * math.log(math.pi) - math.lgamma(d / 2 + 1))


def _as_radii(r: ArrayLike) -> Floats:
    radii = as_floats(r, "r")
    if (radii < 0).any():
        raise ValueError(f"r is a radius, so it must be 0 or more, got {radii.min():g}")
    return radii
