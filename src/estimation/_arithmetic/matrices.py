"""Covariance matrices, for one Gaussian or for a whole stack of them at once.

A full matrix has shape (..., d, d). A diagonal or spherical one keeps only its diagonal, as a
column of shape (..., d, 1), and so costs d numbers and not d².
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from estimation._checks.inputs import Floats, require_choice
from estimation._checks.rows import EPSILON, TINY

COVARIANCE_TYPES = ("spherical", "diagonal", "full")  # each allows more than the one before


class Covariance(NamedTuple):
    """A covariance Σ, factored so that no step depends on the columns' units."""

    matrix: Floats
    whitener: Floats  # W with WᵀW = Σ⁻¹
    log_det: Floats  # (..., 1, 1)
    sds: Floats  # (..., d, 1)
    least_eigenvalue: Floats  # (...): of the correlation matrix, and 0 if that is singular

    def whiten(self, gaps: Floats) -> Floats:
        """Return W(x − μ), whose squared length is (x − μ)ᵀ Σ⁻¹ (x − μ). May overwrite gaps."""
        if is_diagonal(self.matrix):
            gaps *= self.whitener
            return gaps
        whitened: Floats = self.whitener @ gaps
        return whitened

    def is_singular(
        self, means: Floats | float = 0.0, resolution: float = EPSILON
    ) -> NDArray[np.bool_]:
        """Tell whether rounding alone, in data near the means, could explain the least spread."""
        blur = np.minimum(resolution * (np.abs(means) + self.sds), self.sds) / self.sds
        if is_diagonal(self.matrix):
            singular: NDArray[np.bool_] = ~(self.least_eigenvalue > blur.max(axis=(-2, -1)))
        else:
            singular = ~(self.least_eigenvalue > (16 * EPSILON + blur**2).sum(axis=(-2, -1)))
        return singular


def factor(matrix: Floats) -> Covariance:
    """Factor covariances. Bad ones give finite nonsense, and `is_singular`."""
    variances = diagonal(matrix)
    sds = np.sqrt(np.fmax(variances, TINY))
    if is_diagonal(matrix):
        roots, whitener, least = sds, 1 / sds, 1.0 * (variances.min(axis=(-2, -1)) >= TINY)
    else:
        scales = sds * sds.mT
        values, vectors = np.linalg.eigh(np.fmin(np.fmax(matrix / scales, -1), 1))
        roots = np.sqrt(np.maximum(values, EPSILON))[..., None]
        roots, whitener, least = roots * sds, (vectors / sds).mT / roots, values[..., 0]
    return Covariance(matrix, whitener, 2 * np.log(roots).sum(axis=-2, keepdims=True), sds, least)


def scatter(gaps: Floats, covariance_type: str) -> Floats:
    """Return Σ g gᵀ over the columns g, or its diagonal, or the average of its diagonal."""
    if covariance_type == "full" and gaps.shape[-2] > 6:
        total: Floats = gaps @ gaps.mT
        return total
    if covariance_type == "full":  # the same, and quicker in few dimensions
        sums: Floats = np.vecdot(gaps[..., None, :], gaps[..., None, :, :])
        return sums
    squares: Floats = np.vecdot(gaps, gaps)[..., None]
    if covariance_type == "spherical":
        squares[:] = squares.mean(axis=-2, keepdims=True)
    return squares


def is_diagonal(matrix: Floats) -> bool:
    return bool(matrix.shape[-1] == 1)


def diagonal(matrix: Floats) -> Floats:
    """Return the diagonal as a column."""
    return matrix if is_diagonal(matrix) else matrix.diagonal(axis1=-2, axis2=-1)[..., None]


def in_full(matrix: Floats) -> Floats:
    return matrix * np.eye(matrix.shape[-2]) if is_diagonal(matrix) else matrix


def times(matrix: Floats, other: Floats) -> Floats:
    return matrix * other if is_diagonal(matrix) else matrix @ other


def transposed(matrix: Floats) -> Floats:
    return matrix if is_diagonal(matrix) else matrix.mT


def sandwich(outer: Floats, inner: Floats) -> Floats:
    """Return A B Aᵀ, for two matrices that are both full or both diagonal."""
    return times(times(outer, inner), transposed(outer))


def check_covariance_type(covariance_type: str) -> None:
    require_choice(covariance_type, COVARIANCE_TYPES, "covariance_type")
