"""Several related estimates, each improved by the others."""

import numpy as np
from numpy.typing import ArrayLike

from estimation._checks.inputs import Floats, as_positive, as_sample


def james_stein(estimates: ArrayLike, variance: float) -> Floats:
    r"""Shrink four or more independent Gaussian estimates towards their mean.

    Each has the same known `variance`, $\sigma^2$, which is its squared standard error. With $S$
    for the sum of their squared deviations, each becomes $\bar x + c\,(x_i - \bar x)$, where

    $$c = \max\left(0, 1 - \frac{(k - 3)\,\sigma^2}{S}\right).$$

    The total mean squared error falls, whatever the true values. That of one estimate may rise.

    Examples:
        >>> james_stein([1, 3, 5, 7], variance=10)
        array([2.5, 3.5, 4.5, 5.5])
    """
    x = as_sample(estimates, "estimates")
    variance = as_positive(variance, "variance")
    k = len(x)
    if k < 4:
        raise ValueError(f"give at least 4 estimates, got {k}")
    gaps = x - x.mean()
    S = float(np.sum(gaps**2))
    c = max(0, 1 - (k - 3) * variance / S) if S else 0
    shrunk: Floats = x.mean() + c * gaps
    return shrunk
