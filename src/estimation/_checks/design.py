"""A regression's inputs, checked, and centred so that a distant origin cannot cost digits."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from estimation._checks.decimals import resolution
from estimation._checks.inputs import Floats, as_number, as_sample
from estimation._checks.rows import as_data
from estimation._checks.tables import align_rows, column_label, column_names


class Design:
    """The design matrix `A`, with a first column of ones, and the way back to X's own units."""

    def __init__(self, X: ArrayLike, penalty: float) -> None:
        self.penalty = as_number(penalty, "penalty")
        if self.penalty < 0:
            raise ValueError(f"penalty must be 0 or more, got {penalty}")
        self.names = column_names(X)
        data = as_data(X)
        self._given, self.X = X, data.reshape(len(data), -1)
        n, d = self.X.shape
        self.centre = np.ones(n) @ self.X / n
        self.A = np.empty((d + 1, n)).T  # column by column in memory, which is quicker to use
        self.A[:, 0] = 1
        np.subtract(self.X.T, self.centre[:, None], out=self.A.T[1:])
        self.penalties = np.array([0.0] + [self.penalty] * d)
        self.well_conditioned = False
        """Whether `inverse_root` has found that rounding errors will stay small."""

    def uncentred(self, w: Floats) -> Floats:
        """Move the intercept from the middle of the data to zero, in a vector or its columns."""
        moved = w.copy()
        moved[0] -= self.centre @ w[1:]
        return moved

    def inverse_root(self, weights: Floats | None = None) -> Floats:
        """Return S, with S Sᵀ the inverse of Aᵀ diag(weights) A + diag(penalties)."""
        rows = self.A if weights is None else self.A * np.sqrt(weights)[:, None]
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            square = rows.T @ rows
            square.flat[:: len(square) + 1] += self.penalties
            S: Floats = np.linalg.inv(np.linalg.cholesky(square)).T
            variances = np.square(S).sum(axis=1)
            inflation = square.diagonal() @ variances + self.centre**2 @ variances[1:] * 1e-6
            self.well_conditioned = inflation < 1e4
            if self.well_conditioned:
                return S
        # Forming AᵀA squares the rounding errors. A QR factorisation is slower, and does not.
        n, k = rows.shape
        if self.penalty:
            rows = np.vstack([rows, np.diag(np.sqrt(self.penalties))])
        elif n < k:
            raise ValueError(
                f"X has {n} row{'s' * (n > 1)}, too few to fix {k} numbers (the intercept is one); "
                "give more rows, each an observation, or fewer columns, or a penalty"
            )
        R = np.asarray(np.linalg.qr(rows, mode="r"))
        if weights is None and not self.penalty:
            self._require_independent(R)
        return np.linalg.inv(R)

    def _require_independent(self, R: Floats) -> None:
        sizes = np.abs(self.X).max(axis=0) * np.sqrt(len(self.X))
        lengths = np.asarray(np.hypot.reduce(R, axis=0))
        for j in range(1, len(R)):
            # Column j is the nearest sum of the earlier ones, and a rest of length R[j, j].
            shares = np.abs(np.linalg.solve(R[:j, :j], R[:j, j])[1:])
            noise = resolution(self._given) * (sizes[j - 1] + shares @ sizes[: j - 1])
            if abs(R[j, j]) > 2 * noise + 1e-14 * lengths[j]:
                continue
            used = np.flatnonzero(shares * lengths[1:j] > 1e-4 * lengths[j] + 2 * noise).tolist()
            cause = "is constant, and so repeats the intercept, which is always fitted"
            if used:
                others = ", ".join(column_label(i, self.names) for i in used)
                cause = f"can be worked out from {others} and the intercept"
            raise ValueError(
                f"X is collinear: {column_label(j - 1, self.names)} {cause}; "
                "drop one column, or give a penalty"
            )


def as_outputs(y: ArrayLike, X: ArrayLike, n: int) -> Floats:
    """Return one number for each of X's n rows, matched by index if both have one."""
    outputs = as_sample(align_rows(y, X, "y"), "y")
    if len(outputs) != n:
        raise ValueError(f"X has {n} rows and y has {len(outputs)}; give one y for each row")
    return outputs
