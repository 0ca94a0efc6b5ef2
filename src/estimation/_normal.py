"""The arithmetic of Gaussians, for one of them or for a whole stack at once.

Leading axes, written `...`, run over a mixture's components and over its restarts.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from estimation._inputs import Floats
from estimation._rows import BLOCK, EPSILON, TINY, blocks

COVARIANCE_TYPES = ("spherical", "diagonal", "full")  # each allows more than the one before


class Whitening(NamedTuple):
    """A covariance, taken apart so that neither step depends on the columns' units."""

    matrix: Floats  # (..., d, d): W with WᵀW = Σ⁻¹, which turns the Gaussian into a standard one
    log_peak: Floats  # (...): the log density at the mean
    sds: Floats  # (..., d)
    thickness: Floats  # (...): the correlation matrix's least eigenvalue, 0 if it is singular

    def is_singular(self, means: Floats | float = 0.0) -> NDArray[np.bool_]:
        """Tell whether rounding alone, in data near the means, could explain the thickness."""
        blur = np.minimum(EPSILON * np.abs(means), self.sds) / self.sds
        singular: NDArray[np.bool_] = self.thickness <= (16 * EPSILON + blur**2).sum(axis=-1)
        return singular


def whiten(covariances: Floats) -> Whitening:
    """Take (..., d, d) covariances apart. Bad ones give finite nonsense, and `is_singular`."""
    sds = np.sqrt(np.maximum(covariances.diagonal(axis1=-2, axis2=-1), TINY))
    scales = sds[..., :, None] * sds[..., None, :]
    correlations = np.minimum(np.maximum(covariances, -scales), scales) / scales
    values, vectors = np.linalg.eigh(correlations)
    roots = np.sqrt(np.maximum(values, EPSILON))
    matrix = vectors.mT / roots[..., :, None] / sds[..., None, :]
    log_peak = -np.log(math.sqrt(2 * math.pi) * roots * sds).sum(axis=-1)
    return Whitening(matrix, log_peak, sds, values[..., 0])


def squared_mahalanobis(columns: Floats, means: Floats, whiteners: Floats) -> Floats:
    """Return ‖W(x − μ)‖² for (d, n) columns and (..., d) means, shape (..., n)."""
    squares = np.empty((*means.shape[:-1], columns.shape[1]))
    # NumPy's matrix product is slow for 1 × 1 matrices, where it is a plain product.
    product = np.matmul if len(columns) > 1 else np.multiply
    with np.errstate(over="ignore", invalid="ignore"):
        for block, deviations in _deviations(columns, means):
            standard = product(whiteners, deviations)
            np.einsum("...in,...in->...n", standard, standard, out=squares[..., block])
    return np.fmin(squares, np.inf, out=squares)  # an overflow can leave NaN, which means "far"


def moments(columns: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the means (..., d) and covariances (..., d, d) under each of (..., n) weights."""
    totals = np.maximum(weights.sum(axis=-1, keepdims=True), TINY)
    means = weights @ columns.T / totals
    scatters, residuals = np.zeros((*means.shape, len(columns))), np.zeros((*means.shape, 1))
    for block, deviations in _deviations(columns, means):
        roots = np.sqrt(weights[..., None, block] * (1 / totals[..., None]))
        deviations *= roots
        scatters += _outer_sums(deviations)
        residuals += deviations @ roots.mT
    # The residuals would be zero but for rounding in the means, so they say how to undo it.
    return means + residuals[..., 0], scatters - residuals * residuals.mT


def constrain(covariances: Floats, covariance_type: str) -> Floats:
    """Return the likeliest covariances of the type, given the likeliest full ones."""
    if covariance_type == "full":
        return covariances
    variances = covariances.diagonal(axis1=-2, axis2=-1)
    if covariance_type == "spherical":
        variances = variances.mean(axis=-1, keepdims=True)
    return variances[..., None] * np.eye(covariances.shape[-1])


def check_covariance_type(covariance_type: str) -> None:
    if covariance_type not in COVARIANCE_TYPES:
        raise ValueError(
            f'covariance_type must be "full", "diagonal" or "spherical", got {covariance_type!r}'
        )


def _deviations(columns: Floats, means: Floats) -> Iterator[tuple[slice, Floats]]:
    """Yield x − μ a block at a time, shape (..., d, block). Blocks stay long enough for BLAS."""
    for block in blocks(columns.shape[1], min(means.size, BLOCK // 512)):
        yield block, np.subtract(columns[:, block], means[..., None], order="C")


def _outer_sums(vectors: Floats) -> Floats:
    """Return Σ vvᵀ over the last axis. In few dimensions, dot products beat a matrix product."""
    if vectors.shape[-2] > 8:
        return vectors @ vectors.mT
    sums: Floats = np.vecdot(vectors[..., :, None, :], vectors[..., None, :, :])
    return sums
