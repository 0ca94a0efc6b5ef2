"""Apply a plain formula to a large table, a block at a time, so that it works in the cache."""

from collections.abc import Callable
from typing import Any

import numpy as np

from estimation._arithmetic.matrices import diagonal, scatter
from estimation._checks.inputs import Floats
from estimation._checks.rows import blocks

FEWEST_COLUMNS = 1_000  # matrix products are slow on blocks that are any narrower

type Moments = tuple[Any, Floats, Floats]  # shares of the data, means and covariances


def each_block[Result](
    work: Callable[[slice], Result], n: int, width: int, shortest: int = FEWEST_COLUMNS
) -> list[Result]:
    """Return the result for each block. An overflow is no warning here: callers look for it."""
    with np.errstate(all="ignore"):
        if n > 256:  # stops NumPy copying short rows to broadcast them, until errstate ends
            np.setbufsize(256)
        return [work(block) for block in blocks(n, width, shortest)]


def joined(pieces: Any) -> Any:
    """Put the blocks' results side by side."""
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces, axis=-1)


def block_of(x: Floats, block: slice) -> Floats:
    """Return some of the columns, laid out so that NumPy can run along each row."""
    part = x[:, block]
    return part if part.strides[1] == part.itemsize else part.copy()


def pooled_moments(
    fit: Callable[[Floats, slice], Moments], x: Floats, width: int, covariance_type: str
) -> Moments:
    """Return what `fit` would make of all the columns of x at once, given exact arithmetic."""

    def pooled(read: Callable[[slice], Floats]) -> Moments:
        n, shortest = x.shape[1], max(FEWEST_COLUMNS, len(x))
        fits = each_block(lambda block: fit(read(block), block), n, width, shortest)
        if len(fits) == 1:
            return fits[0]
        lengths = [len(range(n)[block]) for block in blocks(n, width, shortest)]
        return _pool(fits, np.divide(lengths, n), covariance_type)

    weights, means, covariances = pooled(lambda block: block_of(x, block))
    # Far from zero, rounding in a mean would pass for spread. So measure again from that mean.
    if (np.sqrt(diagonal(covariances)) < 1e-3 * np.abs(means)).any():
        _, shifts, covariances = pooled(lambda block: np.subtract(x[:, block], means, order="C"))
        return weights, means + shifts, covariances
    return weights, means, covariances


@np.errstate(all="ignore")
def _pool(fits: list[Moments], fractions: Floats, covariance_type: str) -> Moments:
    """Add the spread between the blocks to the spread within them. Blocks go on the last axis."""
    weights, means, covariances = (np.stack(part, axis=-1) for part in zip(*fits, strict=True))
    weights = weights * fractions
    total = weights.sum(axis=-1)
    shares = weights / total[..., None]
    means, covariances = (np.where(weights == 0, 0, part) for part in (means, covariances))
    mean = np.vecdot(means, shares)
    between = ((means - mean[..., None]) * np.sqrt(shares))[..., 0, :]
    return total, mean, np.vecdot(covariances, shares) + scatter(between, covariance_type)
