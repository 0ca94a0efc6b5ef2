"""Match pandas' tables and columns by their labels, without importing pandas.

Arrays and lists have no labels, so they are always taken in the order given.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np

from estimation._checks.inputs import as_array, as_count

type Names = tuple[Hashable, ...] | None


def column_names(X: Any) -> Names:
    """Return a table's column names, or None if it has none."""
    return tuple(X.columns) if hasattr(X, "columns") else None


def entry_names(vector: Any) -> Names:
    """Return the labels of a series such as `X.mean()`, unless they only count 0, 1, 2, ..."""
    if not _has_index(vector) or vector.ndim != 1:
        return None
    labels = tuple(vector.index)
    return None if labels == tuple(range(len(labels))) else labels


def align_columns(x: Any, names: Names, name: str = "x") -> Any:
    """Return the named columns of a table, or entries of one labelled row, in the names' order."""
    if names is None:
        return x
    # With one column, a series is many observations and not one row.
    found = column_names(x) or (entry_names(x) if len(names) > 1 else None)
    if found is None or found == names:
        return x
    present = set(found)
    if missing := [each for each in names if each not in present]:
        if tuple(range(len(names))) in (found, names):  # one side is only numbered 0, 1, 2, ...
            return x
        raise ValueError(
            f"{name} has no column {missing[0]!r}: it needs {_listed(names)}, and has "
            f"{_listed(found)}; rename its columns, or pass {name}.to_numpy() to go by position"
        )
    if len(present) < len(found) or len(set(names)) < len(names):
        raise ValueError(f"{name} cannot be matched by column, as a name is repeated; rename one")
    return x.loc[list(names)] if len(x.shape) == 1 else x[list(names)]


def align_square(matrix: Any, names: Names, name: str) -> Any:
    """Return a table such as `X.cov()` with both its rows and its columns in the names' order."""
    if not (_has_index(matrix) and matrix.shape == matrix.shape[::-1] and matrix.ndim == 2):
        return align_columns(matrix, names, name)
    if tuple(matrix.index) == tuple(range(len(matrix))):
        matrix = matrix.set_axis(matrix.columns)
    return align_columns(align_columns(matrix, names, name).T, names, name).T


def align_rows(values: Any, X: Any, name: str, other: str = "X") -> Any:
    """Return the values in the order of X's rows, if both have an index."""
    if not (_has_index(values) and _has_index(X)) or values.index.equals(X.index):
        return values
    if len(values) == len(X) and values.index.is_unique and X.index.is_unique:
        positions = values.index.get_indexer(X.index)
        if positions.min() >= 0:
            return values.iloc[positions]
    raise ValueError(
        f"the index of {name} ({len(values)} rows) does not match that of {other} ({len(X)} rows) "
        f"one to one; take both from the same table, or pass {name}.to_numpy() to go by position"
    )


def column_positions(columns: Any, d: int, names: Names) -> tuple[list[int], tuple[int, ...]]:
    """Return the columns chosen by position, name or mask, and () for one or (k,) for a list."""
    if hasattr(columns, "dtype") and columns.dtype.kind == "b":
        columns = align_columns(columns, names, "columns")
    chosen = as_array(columns, "columns")
    if chosen.dtype.kind == "b":
        if chosen.shape != (d,) or not chosen.any():
            raise ValueError(f"a mask of columns needs {d} entries, at least one of them True")
        return np.flatnonzero(chosen).tolist(), (int(chosen.sum()),)
    kept = [_position(each, names) for each in chosen.ravel().tolist()]
    if chosen.ndim > 1 or not kept or max(kept) >= d or len(set(kept)) < len(kept):
        raise ValueError(f"columns must be different numbers from 0 to {d - 1}, got {chosen}")
    return kept, chosen.shape


def column_label(j: int, names: Names) -> str:
    """Return what an error message calls column j."""
    return f"column {int(j) if names is None else names[j]!r}"


def _position(column: Any, names: Names) -> int:
    if not isinstance(column, str):
        return as_count(column, "a column's position")
    if names is None or names.count(column) != 1:
        known = "the model has no names" if names is None else f"the names are {_listed(names)}"
        raise ValueError(f"no single column is named {column!r}, as {known}; give its position")
    return names.index(column)


def _has_index(values: Any) -> bool:
    return hasattr(values, "iloc")  # a list has an `index` too, but it is a method


def _listed(names: tuple[Hashable, ...]) -> str:
    return ", ".join(map(repr, names[:6])) + ", ..." * (len(names) > 6)
