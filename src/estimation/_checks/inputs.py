"""Check what users pass in, so that the statistics can take clean numbers for granted."""

import math
from collections.abc import Collection, Iterator, Sequence, ValuesView
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from estimation._checks.decimals import as_decimals

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]
# A float where one number or point went in, and an array where several did.
type Numbers = Any
type Seed = (
    int
    | Sequence[int]
    | np.random.SeedSequence
    | np.random.BitGenerator
    | np.random.Generator
    | None
)

LARGEST_COUNT = 2**53  # beyond this, float64 cannot tell neighbouring whole numbers apart


def reusable(values: Any) -> Any:
    """Turn a generator or a dictionary's values into a list, and leave anything else as it is."""
    return list(values) if isinstance(values, Iterator | ValuesView) else values


def as_array(values: object, name: str) -> NDArray[Any]:
    """Return the values as an array of their own type, refusing masked entries and ragged rows."""
    if type(values) is np.ndarray:
        return values
    values = reusable(values)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(
            f"{name} has rows of different lengths; give every row the same number of values"
        ) from None
    # np.asarray drops a mask in silence, and exposes whatever lay under it.
    for part in values if isinstance(values, list | tuple) and array.ndim > 1 else [values]:
        if isinstance(part, np.ndarray) and hasattr(part, "mask") and np.ma.is_masked(part):
            raise missing_values(name)
    return array


def as_floats(values: object, name: str, *, allow_infinite: bool = False) -> Floats:
    """Return the values as a finite float64 array of the same shape, which may be empty.

    The result may share memory with the input: never write to it, and copy it to keep it.
    """
    array = as_array(values, name)
    if array.dtype.kind not in "biuf":
        _require_real_numbers(array, name)
    try:
        floats = array.astype(np.float64, copy=False)
    except OverflowError:
        raise ValueError(f"{name} has a value too large for a float; rescale it") from None
    if not np.isfinite(floats).all():
        if np.isnan(floats).any():
            raise missing_values(name)
        if not allow_infinite:
            raise ValueError(f"{name} has infinite values; remove them, or give finite numbers")
    return as_decimals(floats, values, array.dtype)


def as_sample(values: object, name: str) -> Floats:
    """Return one or more finite numbers, as a flat array."""
    return flat(as_floats(values, name), name)


def as_waits(values: object) -> Floats:
    """Return one or more lengths of time, as a flat array."""
    waits = as_sample(values, "waits")
    if waits.min() < 0:
        raise ValueError(f"waits must be 0 or more, got {waits.min():.15g}")
    return waits


def as_number(value: object, name: str) -> float:
    """Return one finite number as a plain float."""
    if isinstance(value, float | int) and abs(value) < 1e308:  # spares the usual case an array
        return float(value)
    array = as_floats(value, name)
    if array.ndim:
        raise ValueError(f"{name} must be a single number, got an array of shape {array.shape}")
    return float(array)


def as_positive(value: object, name: str) -> float:
    """Return one number greater than zero."""
    number = as_number(value, name)
    if number <= 0:
        raise ValueError(f"{name} must be greater than 0, got {number:.15g}")
    return number


def as_pseudo_count(value: object, name: str) -> float:
    """Return a shape parameter, such as a Beta's, in the range where its arithmetic is accurate."""
    number = as_positive(value, name)
    if not 1e-100 <= number <= 1e18:
        raise ValueError(f"{name} must lie between 1e-100 and 1e18, got {number:.15g}")
    return number


def as_count(value: object, name: str, minimum: int = 0) -> int:
    """Return one whole number, such as a sample size, that is at least `minimum`."""
    number = as_number(value, name)
    if number < minimum or number != math.floor(number):
        raise ValueError(f"{name} must be a whole number, {minimum} or more, got {value}")
    count = int(value) if isinstance(value, Integral) else int(number)
    if count > LARGEST_COUNT:
        raise ValueError(f"{name} must be at most 2**53 to be counted exactly, got {value}")
    return count


def as_counts(values: ArrayLike, name: str, maximum: int = LARGEST_COUNT) -> Floats:
    """Return whole numbers from 0 to `maximum`, as floats so that products cannot overflow."""
    counts = as_floats(values, name)
    wrong = (counts < 0) | (counts > maximum) | (counts != np.floor(counts))
    if wrong.any():
        raise ValueError(
            f"{name} must be whole numbers from 0 to {maximum}, got {counts[wrong][0]:.15g}"
        )
    return counts


def as_heads(heads: ArrayLike, n: object) -> tuple[Any, int]:
    """Return a number of heads, or an array of them, and the number of tosses that they are in."""
    n = as_count(n, "n", minimum=1)
    if isinstance(heads, int) and 0 <= heads <= n:  # spares the usual case an array
        return float(heads), n
    return as_counts(heads, f"heads in {n} tosses", n), n


def as_probability(value: object, name: str) -> float:
    """Return one number from 0 to 1, the ends included."""
    number = as_number(value, name)
    if not 0 <= number <= 1:
        raise _not_a_probability(number, name)
    return number


def as_probabilities(values: ArrayLike, name: str) -> Floats:
    """Return numbers from 0 to 1, the ends included, in an array of any shape."""
    array = as_floats(values, name)
    wrong = (array < 0) | (array > 1)
    if wrong.any():
        raise _not_a_probability(float(array[wrong][0]), name)
    return array


def as_shares(values: ArrayLike, name: str) -> Floats:
    """Return a flat, non-empty array of probabilities that add up to 1."""
    shares = flat(as_probabilities(values, name), name)
    total = float(shares.sum())
    if abs(total - 1) > 1e-6:  # leaves room for shares computed in float32
        raise ValueError(f"{name} must add up to 1, got {total:.7g}; divide them by their sum")
    return shares if abs(total - 1) < 1e-14 else shares / total


def as_level(value: object) -> float:
    """Return the level of an interval, strictly between 0 and 1."""
    level = as_number(value, "level")
    if not 0 < level < 1:
        raise ValueError(f"level must lie strictly between 0 and 1, got {level:.15g}; 95% is 0.95")
    return level


def as_tosses(values: ArrayLike, name: str = "tosses") -> NDArray[np.bool_]:
    """Return a flat, non-empty sequence of zeros and ones as booleans, true for heads."""
    array = as_array(values, name)
    tosses = flat(array if array.dtype.kind in "biu" else as_floats(array, name), name)
    heads: NDArray[np.bool_] = tosses == 1
    if np.count_nonzero(heads) != np.count_nonzero(tosses):
        stray = tosses[~heads & (tosses != 0)][0]
        raise ValueError(f"{name} must be 0 (tails) or 1 (heads), got {stray:.15g}; recode them")
    return heads


def require_type(value: object, kind: type, name: str) -> None:
    """Refuse anything but a model of the kind."""
    if not isinstance(value, kind):
        raise ValueError(
            f"{name} must be a {kind.__name__}, got {type(value).__name__}; build or fit one first"
        )


def require_choice(value: object, choices: Collection[str], name: str) -> None:
    """Refuse anything but one of the words."""
    if not isinstance(value, str) or value not in choices:
        *others, last = (f'"{choice}"' for choice in choices)
        listed = f"{', '.join(others)} or {last}" if others else last
        raise ValueError(f"{name} must be {listed}, got {value!r:.40}")


def require_function(value: object, name: str, example: str) -> None:
    """Refuse what cannot be called, such as a function's name or its result."""
    if not callable(value):
        raise ValueError(f"{name} must be a function, such as {example}, got {value!r:.40}")


def flat(array: NDArray[Any], name: str) -> NDArray[Any]:
    """Return a non-empty sequence, or a table's only column, as a one-dimensional array."""
    if array.size == 0:
        raise ValueError(f"{name} is empty; give at least one value")
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        found = f"shape {array.shape}" if array.ndim else f"a lone {type(array.item()).__name__}"
        raise ValueError(f"{name} must be a flat sequence, got {found}; pass a list or one column")
    return array.reshape(-1)


def is_missing(value: object) -> bool:
    """Tell whether a value is None, or one that does not equal itself: NaN, NaT, pandas' NA."""
    return value is None or not isinstance(same := value == value, bool | np.bool_) or not same


def missing_values(name: str) -> ValueError:
    """Return the error for data with gaps."""
    return ValueError(f"{name} has missing values (NaN, None, NA or masked); drop or fill them")


def _require_real_numbers(array: NDArray[Any], name: str) -> None:
    """Refuse text, dates and complex numbers, which NumPy would turn into floats in silence."""
    for value in dict(zip(map(type, array.flat), array.flat, strict=True)).values():  # one a type
        if isinstance(value, Real | Decimal | np.bool_) and not isinstance(value, np.timedelta64):
            continue
        if not hasattr(value, "__len__") and is_missing(value):
            raise missing_values(name)
        raise ValueError(
            f"{name} must hold real numbers, got {type(value).__name__.rstrip('_')} "
            f"({str(value)[:40]}); pass a list or array of numbers, and leave out other columns"
        )


def _not_a_probability(number: float, name: str) -> ValueError:
    return ValueError(f"{name} must lie between 0 and 1, got {number!r}; write 75% as 0.75")
