"""Principal component analysis: the directions in which data vary most."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from estimation._checks.inputs import Floats, Numbers, as_count
from estimation._checks.rows import as_points, as_table, shaped
from estimation._checks.tables import Names
from estimation._value import Value, brief, frozen
from estimation.geometry.covariance import is_constant, moments


def principal_axes(
    covariance: Floats,
) -> tuple[Floats, Floats]:
    r"""Return a covariance's eigenvalues, largest first, and its eigenvectors as rows.

    $$\Sigma u_j = \lambda_j u_j, \qquad \lambda_1 \ge \dots \ge \lambda_d$$
    """
    values, u = np.linalg.eigh(covariance)
    # eigh puts the smallest first.
    return values[::-1], u.T[::-1]


@dataclass(frozen=True, eq=False, repr=False)
class PrincipalComponents(Value):
    r"""The eigenvalues and eigenvectors of the data's covariance, as `pca` returns them.

    $$\hat\Sigma u_j = \lambda_j u_j$$

    Attributes:
        mean: The mean of the data, shape (d,).
        variances: The variance along each direction, largest first.
        directions: Rows of length 1, each with its largest entry positive. There are $d$ of them,
            or $n$ if the table had fewer rows than columns: along the rest nothing varies.
        column_names: The table's column names, if it had any.

    Examples:
        >>> pca([[-2, 0], [2, 0], [0, -1], [0, 1]])
        PrincipalComponents(variances=[2, 0.5], directions=[[1, 0], [0, 1]])
    """

    mean: Floats
    variances: Floats
    directions: Floats
    column_names: Names = field(default=None, compare=False)

    @property
    def explained(self) -> Floats:
        r"""Each direction's share of the total variance.

        $$\frac{\lambda_j}{\lambda_1 + \dots + \lambda_d}$$

        Examples:
            >>> pca([[-2, 0], [2, 0], [0, -1], [0, 1]]).explained.round(6)
            array([0.8, 0.2])
        """
        shares: Floats = self.variances / self.variances.sum()
        return shares

    def project(self, x: ArrayLike, n_directions: int | None = None) -> Floats:
        r"""Return the coordinates of points along the first few directions, or along all.

        $$z_j = u_j\T (x - \hat\mu)$$

        Examples:
            >>> pca([[0, -2], [0, 2], [-1, 0], [1, 0]]).project([[5, 3]], 1)
            array([[3.]])
        """
        d = len(self.directions)
        kept = d if n_directions is None else as_count(n_directions, "n_directions", minimum=1)
        if kept > d:
            raise ValueError(f"n_directions must be at most {d}, the number found, got {kept}")
        columns, shape = as_points(x, len(self.mean), names=self.column_names)
        scores: Floats = (columns.T - self.mean) @ self.directions[:kept].T
        return scores.reshape(*shape, kept)

    def __repr__(self) -> str:
        return (
            f"PrincipalComponents(variances={brief(self.variances)}, "
            f"directions={brief(self.directions)})"
        )


def pca(X: ArrayLike) -> PrincipalComponents:
    r"""Find the direction of greatest variance, then the greatest at right angles to it, and so on.

    $$u_1 = \argmax_{\lVert u \rVert = 1} u\T \hat\Sigma u$$

    The answer depends on each column's units: `standardize` columns that have different ones.

    Examples:
        >>> result = pca([[1, 1], [-1, -1], [0.5, -0.5], [-0.5, 0.5]])
        >>> result.variances.round(3), result.directions[0].round(3)
        (array([1.  , 0.25]), array([0.707, 0.707]))
    """
    table = as_table(X, scan=False)
    d, n = table.x.shape
    mean, covariance = moments(table, "full" if d <= n else "diagonal")
    if is_constant(mean, covariance).all():
        raise ValueError("X is constant, so no direction has any variance; give rows that differ")
    if d <= n:
        variances, directions = accurate_axes(covariance)
    else:  # n points span only n directions, so work within those and spare a d × d matrix
        basis, coordinates = np.linalg.qr(table.x - mean)
        variances, directions = accurate_axes(moments(table._replace(x=coordinates))[1])
        directions = _signed(directions @ basis.T)
    return PrincipalComponents(
        frozen(mean[:, 0]), frozen(variances), frozen(directions), table.names
    )


def projected_variance(X: ArrayLike, direction: ArrayLike) -> Numbers:
    r"""Return the variance of the data's shadow on a direction, or on each of several rows.

    $$\frac{u\T \hat\Sigma u}{u\T u}$$

    Examples:
        >>> X = [[-2, 0], [2, 0], [0, -1], [0, 1]]
        >>> projected_variance(X, [1, 0]), projected_variance(X, [1, 1])
        (2.0, 1.25)
    """
    table = as_table(X)
    d, n = table.x.shape
    u, shape = as_points(direction, d, "direction", table.names)
    if not u.any(axis=0).all():
        raise ValueError("direction is all zeros, so it points nowhere; give a non-zero vector")
    u = u / np.abs(u).max(axis=0)
    if d <= n:
        variances = (u * (moments(table)[1] @ u)).sum(axis=0)
    else:
        variances = ((u.T @ (table.x - moments(table, "diagonal")[0])) ** 2).mean(axis=1)
    return shaped(np.maximum(variances / (u * u).sum(axis=0), 0), shape)


def accurate_axes(covariance: Floats) -> tuple[Floats, Floats]:
    """Return `principal_axes`, finding the small variances even beside huge ones."""
    order = np.argsort(-covariance.diagonal(), kind="stable")  # widest columns first
    variances, directions = principal_axes(covariance[order][:, order])
    return np.maximum(variances, 0), _signed(directions[:, order.argsort()])


def _signed(directions: Floats) -> Floats:
    """Make each row's largest entry positive. Rounding steadies the choice between equal ones."""
    largest = np.abs(directions).round(9).argmax(axis=1, keepdims=True)
    signed: Floats = directions * np.sign(np.take_along_axis(directions, largest, axis=1)) + 0.0
    return signed
