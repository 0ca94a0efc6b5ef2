"""Labels, such as words and dates, and values that come with a label each."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from estimation._checks.inputs import (
    as_array,
    as_floats,
    as_sample,
    flat,
    is_missing,
    missing_values,
    reusable,
)
from estimation._checks.tables import align_rows

type Faces = tuple[Any, ...]
type ByFace = ArrayLike | Mapping[Any, float]


def as_labels(values: Any, name: str) -> NDArray[Any]:
    """Return an array whose `tolist` gives back the labels that went in."""
    values = reusable(values)
    array = as_array(values, name)
    if array.dtype.kind in "mM":
        return _times(array)
    if array.dtype.kind == "f" and not np.isnan(array).any():
        return as_floats(array, name, allow_infinite=True)
    # Given a list that holds any text, NumPy would turn its numbers and NaNs into text too.
    if array.dtype.kind in "US" and not isinstance(values, np.ndarray):
        return np.array(values, dtype=object)
    return array


def as_faces(values: Any) -> Faces:
    """Return labels that are all different, as Python's own types."""
    labels = flat(as_labels(values, "categories"), "categories").tolist()
    [(commonest, copies)] = distinct(labels, "categories").most_common(1)
    if copies > 1:
        raise ValueError(f"categories has {commonest!r} more than once; list each face once")
    return tuple(map(_native, labels))


def distinct(labels: list[Any], name: str) -> Counter[Any]:
    """Count the labels, refusing those that are missing or are not single values."""
    try:
        tally = Counter(labels)
    except TypeError:
        raise ValueError(f"{name} must be single values, such as numbers or text") from None
    if any(map(is_missing, tally)):
        raise missing_values(name)
    return tally


def face_numbers(labels: Any, faces: Faces, name: str = "labels") -> NDArray[np.intp]:
    """Return each label's position among the faces, or -1 if it is not one of them."""
    array = as_labels(labels, name)
    asked = array.ravel().tolist()
    positions = {_key(face): j for j, face in enumerate(faces)}
    kinds, found = set(map(_kind, positions)), {}
    for label in distinct(asked, name):
        key = _key(_native(label))
        if isinstance(key, str) and "other" not in kinds:
            key = _date_in(key)
        if _kind(key) not in kinds:
            raise ValueError(
                f"{label!r} cannot be compared with faces such as {faces[0]!r}; "
                "give both as dates, with a time zone on both or on neither"
            )
        found[label] = positions.get(key, -1)
    return np.fromiter(map(found.get, asked), np.intp).reshape(array.shape)


def declared_levels(labels: Any) -> Any:
    """Return the levels of pandas' categorical type, seen or not and in their order, or None."""
    types = list(labels.dtypes) if hasattr(labels, "columns") else [getattr(labels, "dtype", None)]
    return getattr(types[0], "categories", None)


def split_labelled(values: Any) -> tuple[Any, Faces | None]:
    """Return the values of a dictionary or a series, and its labels; anything else has none."""
    if isinstance(values, Mapping):
        return list(values.values()), as_faces(list(values)) if values else None
    if not hasattr(values, "iloc") or len(values) == 0:
        return values, None
    index = values.index
    only_counts_rows = hasattr(index, "step") and index.name is None
    return values, None if only_counts_rows else as_faces(index)


def in_face_order(values: NDArray[Any], labels: Faces, faces: Faces, name: str) -> NDArray[Any]:
    """Put each labelled value at its face, and 0 at the other faces."""
    positions = face_numbers(labels, faces, name)
    if positions.min() < 0:
        raise ValueError(
            f"{name} has the label {labels[positions.argmin()]!r}, which is not among the "
            "categories; add it, or pass a plain list to go by position"
        )
    return np.bincount(positions, values, minlength=len(faces))


def as_named(values: Any, categories: Any, name: str) -> tuple[NDArray[Any], Faces | None]:
    """Return a number for each face, and the faces' names if either argument gives them."""
    if hasattr(values, "iloc") and hasattr(categories, "iloc"):  # two columns of one table
        categories, labels = align_rows(categories, values, "categories", name), None
    else:
        values, labels = split_labelled(values)
    numbers = as_sample(values, name)
    faces = labels if categories is None else as_faces(categories)
    if labels and faces and labels != faces:
        numbers = in_face_order(numbers, labels, faces, name)
    if faces and len(faces) != len(numbers):
        raise ValueError(
            f"got {len(numbers)} {name} for {len(faces)} categories; give one for each"
        )
    return numbers, faces


def _times(array: NDArray[Any]) -> NDArray[Any]:
    """Return dates or durations as objects. NumPy would give bare integers for nanoseconds."""
    if np.datetime_data(array.dtype)[0] != "ns":
        return array.astype(object)
    coarser = array.astype(f"{array.dtype.kind}8[us]")
    if ((coarser == array) | np.isnat(array)).all():
        return coarser.astype(object)
    return np.fromiter(array.flat, object).reshape(array.shape)


def _native(label: Any) -> Any:
    if isinstance(label, np.datetime64 | np.timedelta64):
        return _times(np.array([label]))[0]
    return label.item() if isinstance(label, np.generic) else label


def _key(label: Any) -> Any:
    """Return one form for a moment, however it is held: a date stands for its midnight."""
    if getattr(label, "nanosecond", 0) and label.tzinfo is None:
        return label.to_datetime64()
    return datetime(label.year, label.month, label.day) if type(label) is date else label


def _kind(key: Any) -> str:
    if not isinstance(key, datetime | np.datetime64):
        return "other"
    return "zoned" if getattr(key, "tzinfo", None) else "local"


def _date_in(text: str) -> Any:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return text
