"""What both regressions are built on: an intercept, and a coefficient for each input."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from estimation._checks.inputs import Floats, as_floats, as_number, flat
from estimation._checks.tables import Names, align_columns
from estimation._summary import table
from estimation._value import Value


@dataclass(frozen=True, eq=False, repr=False)
class LinearModel(Value):
    intercept: float
    coefficients: Floats
    column_names: Names = field(default=None, kw_only=True, compare=False)
    _root: Floats | None = field(default=None, kw_only=True, compare=False)

    def __post_init__(self) -> None:
        weights = as_floats(self.coefficients, "coefficients")
        self._store(
            intercept=as_number(self.intercept, "intercept"),
            coefficients=flat(weights if weights.ndim else weights[None], "coefficients"),
        )

    @property
    def covariance(self) -> Floats:
        """The covariance matrix of the intercept and the coefficients, in that order."""
        covariance: Floats = self._covariance_root @ self._covariance_root.T
        return covariance

    @property
    def standard_errors(self) -> Floats:
        """The standard error of each of the `coefficients`."""
        return np.asarray(np.hypot.reduce(self._covariance_root[1:], axis=1))

    @property
    def intercept_standard_error(self) -> float:
        """The standard error of the `intercept`."""
        return float(np.hypot.reduce(self._covariance_root[0]))

    @property
    def _covariance_root(self) -> Floats:
        if self._root is None:
            raise ValueError("only a model that came from `fit` has standard errors")
        return self._root

    def _inputs(self, X: ArrayLike) -> Floats:
        """Return X with the inputs along its last axis, in the order of the coefficients."""
        inputs, d = as_floats(align_columns(X, self.column_names, "X"), "X"), len(self.coefficients)
        if d == 1 and inputs.ndim <= 1:
            return inputs[..., None]
        if inputs.shape[-1:] != (d,):
            raise ValueError(f"X must have shape (n, {d}), got {inputs.shape}; give a row for each")
        return inputs

    def _line(self, X: ArrayLike) -> Floats:
        heights: Floats = self.intercept + self._inputs(X) @ self.coefficients
        return heights

    def __repr__(self) -> str:
        d = len(self.coefficients)
        names = self.column_names or (["slope"] if d == 1 else [f"x{j}" for j in range(d)])
        errors = np.full(d + 1, np.nan)
        if self._root is not None:
            errors[:] = self.intercept_standard_error, *self.standard_errors
        rows = zip(["intercept", *names], [self.intercept, *self.coefficients], errors, strict=True)
        return table(("estimate", "std. error"), rows)
