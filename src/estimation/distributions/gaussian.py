"""The Gaussian distribution, in one dimension or many."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from estimation._arithmetic.blocks import block_of, each_block, joined
from estimation._arithmetic.distances import squared_length
from estimation._arithmetic.matrices import (
    Covariance,
    check_covariance_type,
    diagonal,
    factor,
    in_full,
    is_diagonal,
    times,
    transposed,
)
from estimation._arithmetic.numerics import plain
from estimation._checks.inputs import (
    Floats,
    Numbers,
    Seed,
    as_count,
    as_floats,
    as_positive,
    as_probabilities,
    flat,
)
from estimation._checks.rows import EPSILON, TINY, Table, as_table, shaped, unit_of
from estimation._checks.tables import (
    Names,
    align_rows,
    align_square,
    column_names,
    column_positions,
    entry_names,
)
from estimation._value import brief, frozen
from estimation.densities.density import Density
from estimation.densities.em import maximise_in_blocks
from estimation.distributions.distribution import ContinuousDistribution
from estimation.distributions.gaussian_density import log_gaussian
from estimation.geometry.covariance import moments, require_in_range, require_spread
from estimation.geometry.ellipses import Ellipse
from estimation.geometry.principal_components import accurate_axes
from estimation.inference.model_choice import count_parameters


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Gaussian(Density, ContinuousDistribution):
    r"""The bell-shaped density with mean $\mu$ and covariance $\Sigma$.

    $$f(x) = \frac{1}{\sqrt{(2\pi)^d \lvert\Sigma\rvert}}
    \exp\left(-\tfrac{1}{2} (x - \mu)\T \Sigma^{-1} (x - \mu)\right)$$

    The covariance is the variance (not the sd) for scalars. With a vector mean you may give one
    variance for all columns, a variance for each, or the whole matrix.

    Attributes:
        mean: A float for a model of scalars, otherwise a vector.
        covariance_type: "spherical", "diagonal" or "full": which of those three you gave.

    Examples:
        >>> Gaussian(170, 100).sd
        10.0
        >>> round(Gaussian([0, 0], [[2, 1], [1, 2]]).pdf([1, 1]), 4)
        0.0658
    """

    mean: Numbers
    covariance_type: str
    _mean: Floats  # a column, even in a model of scalars
    _covariance: Covariance

    def __init__(self, mean: ArrayLike, covariance: ArrayLike) -> None:
        given = as_floats(mean, "mean")
        if given.ndim > 1 or given.size == 0:
            raise ValueError(f"mean must be a number or a flat list, got shape {given.shape}")
        names = entry_names(mean) or column_names(covariance) or entry_names(covariance)
        matrix, kind = _as_covariance(align_square(covariance, names, "covariance"), given.size)
        factored = factor(matrix)
        if factored.is_singular():
            raise ValueError(
                "covariance must be positive definite, and this one gives some direction a "
                "variance of 0 or less; make its off-diagonal entries smaller"
            )
        self._fill(given.reshape(-1, 1), factored, kind, given.shape, names)

    def _fill(
        self, mean: Floats, covariance: Covariance, kind: str, shape: tuple[int, ...], names: Names
    ) -> Self:
        """Store parameters that are known to be sound."""
        self._store(
            mean=shaped(mean, shape),
            covariance_type=kind if shape else "full",
            column_names=names,
            _mean=mean,
            _covariance=covariance,
        )
        return self

    @classmethod
    def fit(
        cls, X: ArrayLike, covariance_type: str = "full", weights: ArrayLike | None = None
    ) -> Self:
        r"""Return the maximum-likelihood Gaussian, whose covariance divides by $n$, not $n - 1$.

        $$\hat\mu = \frac{1}{n} \sum_{i=1}^n x_i, \qquad
        \hat\Sigma = \frac{1}{n} \sum_{i=1}^n (x_i - \hat\mu)(x_i - \hat\mu)\T$$

        A "diagonal" fit keeps only the variances, and a "spherical" one only their average.
        With weights, both averages are weighted: a row of weight 2 counts as two rows.

        Examples:
            >>> Gaussian.fit([2, 4, 4, 4, 5, 5, 7, 9])
            Gaussian(mean=5, covariance=4)
            >>> Gaussian.fit([[0, 0], [2, 1], [4, 1], [6, 2]])
            Gaussian(mean=[3, 1], covariance=[[5, 1.5], [1.5, 0.5]])
        """
        check_covariance_type(covariance_type)
        table = as_table(X, scan=weights is not None)
        if weights is None:
            return cls._fit(table, covariance_type)
        counts = _as_weights(align_rows(weights, X, "weights"), table.x.shape[1])
        return cls._fit(table, covariance_type, counts)

    @classmethod
    def _fit(cls, table: Table, covariance_type: str, counts: Floats | None = None) -> Self:
        if counts is None:
            mean, matrix = moments(table, covariance_type)
        else:  # a weighted fit is EM's M step, for a mixture of one
            _, (mean,), (matrix,) = maximise_in_blocks(table.x, counts[None, None], covariance_type)
            require_in_range(table.x[:, counts > EPSILON], mean, matrix)
        covariance = factor(matrix)
        _require_estimate(table, mean, covariance, covariance_type)
        return cls.__new__(cls)._fill(mean, covariance, covariance_type, table.shape, table.names)

    def update(self, readings: ArrayLike, *, noise_variance: float) -> Self:
        r"""Take this as the prior for an unknown mean, and return the posterior.

        Each of the $n$ readings is that mean plus independent Gaussian noise, of known variance
        $\sigma^2$. The prior $\Normal(\mu, \tau^2)$ becomes $\Normal(m, v)$, with

        $$\frac{1}{v} = \frac{1}{\tau^2} + \frac{n}{\sigma^2}, \qquad
        m = v \left(\frac{\mu}{\tau^2} + \frac{n \bar x}{\sigma^2}\right).$$

        Examples:
            >>> prior = Gaussian(0, 1)
            >>> posterior = prior.update([3, 4, 5], noise_variance=1)
            >>> posterior.mean, posterior.variance
            (3.0, 0.25)
        """
        if np.ndim(self.mean):
            raise ValueError("update needs a prior for one number, such as Gaussian(0, 1)")
        x = flat(np.atleast_1d(as_floats(readings, "readings")), "readings")
        noise = as_positive(noise_variance, "noise_variance")
        precision = 1 / self.variance + len(x) / noise
        total = self.mean / self.variance + x.sum() / noise
        return type(self)(total / precision, 1 / precision)

    @cached_property
    def covariance(self) -> Numbers:
        r"""The matrix $\Sigma$, or the variance in a model of scalars.

        Examples:
            >>> Gaussian([0, 0], [4, 1]).covariance
            array([[4., 0.],
                   [0., 1.]])
        """
        return shaped(frozen(in_full(self._covariance.matrix)), np.shape(self.mean) * 2)

    @property
    def dimension(self) -> int:
        """The number $d$ of attributes in one observation.

        Examples:
            >>> Gaussian([0, 0], [[4, 1], [1, 1]]).dimension
            2
        """
        return len(self._mean)

    @property
    def n_parameters(self) -> int:
        """The number $k$ of free parameters: see `count_parameters`.

        Examples:
            >>> Gaussian([0, 0], [[4, 1], [1, 1]]).n_parameters
            5
        """
        return count_parameters(self.dimension, self.covariance_type)

    @property
    def variance(self) -> Numbers:
        r"""The variance of each attribute, $\sigma_j^2 = \Sigma_{jj}$.

        Examples:
            >>> Gaussian([0, 0], [[4, 1], [1, 1]]).variance
            array([4., 1.])
        """
        return shaped(frozen(diagonal(self._covariance.matrix)), np.shape(self.mean))

    @property
    def sd(self) -> Numbers:
        r"""The standard deviation of each attribute, $\sigma_j = \sqrt{\Sigma_{jj}}$.

        Examples:
            >>> Gaussian([0, 0], [[4, 1], [1, 1]]).sd
            array([2., 1.])
        """
        return shaped(self._covariance.sds.copy(), np.shape(self.mean))

    @property
    def correlation(self) -> Numbers:
        r"""The matrix of correlations, $\rho_{ij} = \Sigma_{ij} / (\sigma_i \sigma_j)$.

        Examples:
            >>> Gaussian([0, 0], [[4, 1], [1, 1]]).correlation[0]
            array([1. , 0.5])
        """
        return shaped(self.covariance / np.outer(self.sd, self.sd), np.shape(self.covariance))

    @property
    def precision(self) -> Numbers:
        r"""The inverse of the covariance, $\Lambda = \Sigma^{-1}$.

        Examples:
            >>> Gaussian([0, 0], [[4, 1], [1, 1]]).precision[0].round(2)
            array([ 0.33, -0.33])
        """
        whitener = self._covariance.whitener
        return shaped(in_full(times(transposed(whitener), whitener)), np.shape(self.mean) * 2)

    def log_densities(self, X: Floats) -> Floats:
        logs = self._for_each(X.T, lambda x: log_gaussian(x, self._mean, self._covariance))
        return np.fmax(logs, -np.inf, out=logs)  # an overflow may have left NaN

    def mahalanobis(self, x: ArrayLike) -> Numbers:
        r"""Return the distance from the mean, counted in standard deviations.

        $$\sqrt{(x - \mu)\T \Sigma^{-1} (x - \mu)}$$

        Examples:
            >>> Gaussian([0, 0], [4, 1]).mahalanobis([6, 4])
            5.0
        """
        columns, shape = self._as_points(x)
        whiten = self._covariance.whiten
        squares = self._for_each(columns, lambda x: squared_length(whiten(x - self._mean)))
        return shaped(np.sqrt(np.fmin(squares, np.inf)), shape)

    def cdf(self, x: ArrayLike) -> Numbers:
        r"""Return the probability of a value no greater than $x$, in one dimension.

        $$F(x) = \int_{-\infty}^x f(u)\,du$$

        Examples:
            >>> round(Gaussian(0, 1).cdf(1.96), 3)
            0.975
        """
        points, shape = self._on_the_line(x)
        return shaped(scipy.special.ndtr((points - self._mean[0]) / self.sd), shape)

    def sf(self, x: ArrayLike) -> Numbers:
        r"""Return the probability $1 - F(x)$ of a value greater than $x$, in one dimension.

        Examples:
            >>> f"{Gaussian(0, 1).sf(10):.2g}"
            '7.6e-24'
        """
        points, shape = self._on_the_line(x)
        return shaped(scipy.special.ndtr((self._mean[0] - points) / self.sd), shape)

    def quantile(self, q: ArrayLike) -> Numbers:
        r"""Return the value that has probability $q$ below it, in one dimension.

        $$\mu + \sigma\, \Phi^{-1}(q)$$

        Examples:
            >>> round(Gaussian(170, 100).quantile(0.975), 1)
            189.6
        """
        self._require_one_attribute()
        z = scipy.special.ndtri(as_probabilities(q, "q"))
        return plain(self._mean.item() + self._covariance.sds.item() * z)

    def sample(self, n: int, rng: Seed = None) -> Floats:
        r"""Draw $n$ independent observations, by stretching and shifting standard noise $z$.

        $$x = \mu + Cz, \qquad CC\T = \Sigma$$

        Examples:
            >>> Gaussian(170, 100).sample(3, rng=0).round(1)
            array([171.3, 168.7, 176.4])
        """
        noise = np.random.default_rng(rng).standard_normal((as_count(n, "n"), self.dimension))
        matrix = self._covariance.matrix
        stretched = noise * self.sd if is_diagonal(matrix) else noise @ np.linalg.cholesky(matrix).T
        draws: Floats = stretched + self.mean
        return draws if np.ndim(self.mean) else draws[:, 0]

    def marginal(self, columns: ArrayLike) -> Gaussian:
        r"""Return the Gaussian of one attribute, or of a list of them, ignoring the rest.

        $$x_j \sim \Normal(\mu_j, \Sigma_{jj})$$

        Choose the columns by position, by name, or with a mask of `True` and `False`.

        Examples:
            >>> Gaussian([3, 1], [[5, 1.5], [1.5, 0.5]]).marginal(0)
            Gaussian(mean=3, covariance=5)
        """
        kept, shape = column_positions(columns, self.dimension, self.column_names)
        matrix = self._covariance.matrix
        part = factor(matrix[kept] if is_diagonal(matrix) else matrix[np.ix_(kept, kept)])
        names = self.column_names and tuple(self.column_names[j] for j in kept)
        blank = Gaussian.__new__(Gaussian)
        return blank._fill(self._mean[kept], part, self.covariance_type, shape, names)

    def ellipse(self, r: float = 2) -> Ellipse:
        r"""Return the contour $r$ standard deviations out, whose axes are $\Sigma$'s eigenvectors.

        $$\Sigma u_j = \lambda_j u_j, \qquad r_j = r \sqrt{\lambda_j}$$

        Examples:
            >>> Gaussian([0, 0], [[5, 4], [4, 5]]).ellipse(2).radii.round(6)
            array([6., 2.])
        """
        variances, directions = accurate_axes(in_full(self._covariance.matrix))
        radii = as_positive(r, "r") * np.sqrt(variances)
        return Ellipse(self._mean[:, 0], frozen(radii), frozen(directions))

    def _for_each(self, x: Floats, formula: Callable[[Floats], Floats]) -> Floats:
        parts = each_block(lambda block: formula(block_of(x, block))[0], x.shape[1], len(x))
        values: Floats = joined(parts)
        return values

    def _free_part(self) -> Numbers:
        """Return what the constructor takes for the type: a matrix, a diagonal or one variance."""
        if self.covariance_type == "full":
            return self.covariance
        return self.variance if self.covariance_type == "diagonal" else self.variance[0]

    def _contents(self) -> tuple[Any, ...]:
        numbers = (*self._mean.ravel().tolist(), *self._covariance.matrix.ravel().tolist())
        return np.shape(self.mean), self.covariance_type, numbers

    def __repr__(self) -> str:
        return f"Gaussian(mean={brief(self.mean)}, covariance={brief(self._free_part())})"


def _as_covariance(values: ArrayLike, d: int) -> tuple[Floats, str]:
    """Return a symmetric matrix or a column of variances, and the type that the shape implies."""
    given = as_floats(values, "covariance")
    covariance_type = {(): "spherical", (d,): "diagonal", (d, d): "full"}.get(given.shape)
    if covariance_type is None:
        raise ValueError(
            f"covariance must be a number or have shape ({d},) or ({d}, {d}) to match the mean, "
            f"got {given.shape}"
        )
    matrix = given if covariance_type == "full" else np.full(d, given)[:, None]
    if (least := diagonal(matrix).min()) < TINY:
        raise ValueError(f"covariance must have positive variances, got {least:g}")
    if covariance_type != "full" or not (lopsided := matrix - matrix.T).any():
        return matrix.copy(), covariance_type
    sds = np.sqrt(diagonal(matrix))
    if (np.abs(lopsided) > 1e-6 * sds * sds.T).any():
        raise ValueError("covariance must be symmetric: entry (i, j) must equal entry (j, i)")
    return matrix - lopsided / 2, covariance_type


def _as_weights(values: ArrayLike, n: int) -> Floats:
    weights = as_floats(values, "weights")
    if weights.shape != (n,):
        raise ValueError(f"weights must have shape ({n},), one for each row, got {weights.shape}")
    if weights.min() < 0 or weights.max() == 0:
        raise ValueError("weights must be 0 or more, and at least one must be above 0")
    return weights / unit_of(weights)


def _require_estimate(table: Table, mean: Floats, covariance: Covariance, kind: str) -> None:
    """Refuse data whose likelihood has no maximum, because a Gaussian can be squeezed onto them."""
    d, n = table.x.shape
    if n == 1:
        raise ValueError("X has one row, so it is constant; put one observation in each row")
    if kind == "full" and n <= d:
        raise ValueError(
            f"a full covariance in {d} dimensions needs more than {d} rows, and X has {n}; "
            'give more rows, or use covariance_type="diagonal" or "spherical"'
        )
    remedy = 'leave it out, or use covariance_type="spherical"'
    require_spread(mean, covariance.matrix, table.names, remedy)
    if kind == "full" and d > 1 and covariance.is_singular(mean, table.resolution):
        raise ValueError(
            "the columns of X are collinear, so the covariance is singular (too few distinct rows, "
            "or one wild outlier, can do this too); leave out a redundant column, "
            'or use covariance_type="diagonal"'
        )
