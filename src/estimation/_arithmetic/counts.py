"""Extend a formula for the counts 0, 1, 2, ... to every number that a user may ask about."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from estimation._arithmetic.numerics import in_blocks, plain
from estimation._checks.inputs import Floats, Numbers, as_floats

type Formula = Callable[[Floats], Numbers]


def log_mass(formula: Formula, x: ArrayLike, largest: float = np.inf, name: str = "x") -> Numbers:
    """Return log P(X = x), given a formula for the counts up to the largest."""
    x = as_floats(x, name)
    nearest = np.floor(x).clip(0, largest)
    # Rounding must not lift a certain count above probability 1.
    return plain(np.where(x == nearest, np.minimum(_at_each(formula, nearest), 0), -np.inf))


def lower_tail(formula: Formula, x: ArrayLike, largest: float = np.inf, name: str = "x") -> Numbers:
    """Return P(X <= x), given a formula for the counts below the largest."""
    x = as_floats(x, name, allow_infinite=True)
    return _tail(formula, x, largest, outside=x >= largest)


def upper_tail(formula: Formula, x: ArrayLike, largest: float = np.inf, name: str = "x") -> Numbers:
    """Return P(X > x), given a formula for the counts below the largest."""
    x = as_floats(x, name, allow_infinite=True)
    return _tail(formula, x, largest, outside=x < 0)


def _tail(formula: Formula, x: Floats, largest: float, outside: ArrayLike) -> Numbers:
    area, inside = np.array(outside, dtype=np.float64), (x >= 0) & (x < largest)
    area[inside] = _at_each(formula, np.floor(x[inside]))
    return plain(area)


def _at_each(formula: Formula, counts: Floats) -> Numbers:
    """Apply a formula to counts, through a table if that is shorter than the list."""
    if counts.size <= 2:
        return formula(counts)
    fewest, most = counts.min(), counts.max()
    if most - fewest + 1 >= counts.size:
        return in_blocks(formula, counts)
    table = in_blocks(formula, fewest + np.arange(most - fewest + 1))
    return table[(counts - fewest).astype(int)]
