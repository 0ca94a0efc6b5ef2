"""The bootstrap: let the sample stand in for the source, and repeat the experiment on it."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from estimation._arithmetic.numerics import plain
from estimation._checks.inputs import (
    Floats,
    Numbers,
    Seed,
    as_count,
    as_floats,
    as_level,
    require_function,
    reusable,
)
from estimation._checks.rows import blocks

_TAKE_AN_AXIS = (np.mean, np.median, np.std, np.var, np.min, np.max, np.sum)


def bootstrap(
    x: ArrayLike, statistic: Callable[..., Any], *, resamples: int = 10_000, rng: Seed = None
) -> Floats:
    r"""Return a statistic's value on each of many resamples of the data.

    $$\hat\theta^* = \operatorname{statistic}(x_{i_1}, \dots, x_{i_n})$$

    Each index is drawn uniformly, with replacement, and the statistic gets NumPy arrays. If it
    returns several numbers, the result has a row of them for each resample.

    A table is resampled by whole rows, which keeps paired values together. A tuple `(a, b)` is
    independent samples, each resampled on its own; the statistic takes them as separate
    arguments, or as one tuple.

    Examples:
        >>> bootstrap([1, 0, 1, 1], np.mean, resamples=5, rng=0)
        array([0.75, 0.75, 1.  , 1.  , 1.  ])
        >>> bootstrap(([7, 9], [1, 1, 1]), lambda a, b: a.mean() - b.mean(), resamples=3, rng=0)
        array([8., 7., 6.])
    """
    require_function(statistic, "statistic", "np.median")
    samples, resamples = _as_samples(x), as_count(resamples, "resamples", minimum=1)
    generator, values = np.random.default_rng(rng), []
    for block in blocks(resamples, sum(sample.size for sample in samples)):
        size = len(range(resamples)[block])
        values.extend(_apply(statistic, [_resample(each, size, generator) for each in samples]))
    return _as_values(values)


def bootstrap_interval(
    x: ArrayLike,
    statistic: Callable[..., Any],
    level: float = 0.95,
    *,
    resamples: int = 10_000,
    rng: Seed = None,
) -> tuple[Numbers, Numbers]:
    r"""Return the percentile interval (low, high): the middle of a statistic's bootstrap values.

    $$P^*(\hat\theta^* < \text{low}) \approx P^*(\hat\theta^* > \text{high})
    \approx \frac{1 - \text{level}}{2}$$

    Its coverage is approximate, and poor for small samples and for extremes such as the maximum.
    It takes what `bootstrap` takes. A statistic of several numbers gives an array of lows and an
    array of highs.

    Examples:
        >>> bootstrap_interval([2, 3, 5, 7, 11, 13, 17, 19, 23], np.median, rng=0)
        (3.0, 19.0)
    """
    tail, resamples = (1 - as_level(level)) / 2, as_count(resamples, "resamples", minimum=1)
    if resamples < round(1 / tail):
        raise ValueError(
            f"{resamples:,} resamples cannot locate the tails of a {level} interval; "
            f"ask for at least {round(1 / tail):,}"
        )
    values = bootstrap(x, statistic, resamples=resamples, rng=rng)
    low, high = np.quantile(values, [tail, 1 - tail], axis=0)
    return plain(low), plain(high)


def _resample(x: Floats, size: int, generator: np.random.Generator) -> Floats:
    """Return `size` resamples of x's rows, along a new first axis."""
    return x.take(generator.integers(len(x), size=(size, len(x)), dtype=np.intp), axis=0)


def _apply(statistic: Callable[..., Any], resampled: list[Floats]) -> list[Any]:
    """Return the statistic of each resample, given a block of resamples of each sample."""
    first, *others = resampled
    if not others and statistic in _TAKE_AN_AXIS:  # many times faster than one by one
        return list(statistic(first.reshape(len(first), -1), axis=1).tolist())
    if others and _takes_one_argument(statistic):
        return list(map(statistic, zip(*resampled, strict=True)))
    return list(map(statistic, *resampled, strict=True))


def _takes_one_argument(function: Callable[..., Any]) -> bool:
    """Tell `lambda samples:` from `lambda a, b:` and `lambda *samples:`."""
    try:
        given = inspect.signature(function).bind(None)
    except TypeError, ValueError:
        return False
    return list(given.arguments.values()) == [None]


def _as_samples(x: Any) -> list[Floats]:
    """Return the samples in a tuple of them, or else the one sample."""
    x = reusable(x)
    several = _holds_samples(x)
    samples = [as_floats(each, "x") for each in (x if several else [x])]
    for sample in samples:
        if sample.ndim == 0 or len(sample) < 2 or sample.size == 0:
            raise ValueError(
                f"x needs at least two observations to resample, got shape {sample.shape}"
            )
    return samples


def _holds_samples(x: Any) -> bool:
    """Tell a tuple of samples from a list of rows, and refuse one that is shaped like the other."""
    if not (isinstance(x, list | tuple) and x and np.ndim(x[0])):
        return False
    if isinstance(x, list) and len(x) >= len(x[0]):
        return False
    if isinstance(x, tuple) and (len(x) <= len(x[0]) or not isinstance(x[0], list | tuple)):
        return True
    raise ValueError(
        f"x could be {len(x)} samples or {len(x)} rows of one table; "
        "pass samples as a tuple of arrays, (a, b), and a table as one array, np.array(rows)"
    )


def _as_values(results: list[Any]) -> Floats:
    try:
        values = np.array(results, dtype=np.float64)
    except TypeError, ValueError:
        raise ValueError(
            "statistic must return one number, or the same number of them every time"
        ) from None
    if not np.isfinite(values).all():
        raise ValueError(
            "statistic is NaN or infinite on some resamples; use one that allows repeated values"
        )
    return values.ravel() if values.size == len(values) else values
