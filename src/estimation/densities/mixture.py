"""Mixtures of Gaussians."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from estimation._arithmetic.blocks import block_of, each_block, joined
from estimation._arithmetic.matrices import (
    COVARIANCE_TYPES,
    Covariance,
    check_covariance_type,
    factor,
    in_full,
)
from estimation._checks.inputs import Floats, Integers, Numbers, Seed, as_count, as_shares, reusable
from estimation._checks.rows import Table, as_table, require_distinct, shaped
from estimation._mixture_search.search import best_mixture
from estimation._value import brief
from estimation.densities.density import Density
from estimation.densities.em import expect_in_blocks, expectation
from estimation.densities.rounding import merge_ties
from estimation.distributions.distribution import ContinuousDistribution
from estimation.distributions.gaussian import Gaussian


@dataclass(frozen=True, eq=False, repr=False, init=False)
class GaussianMixture(Density, ContinuousDistribution):
    r"""A weighted average of $K$ Gaussians: pick one by its weight, then draw from it.

    $$f(x) = \sum_{j=1}^K w_j\, \Normal(x; \mu_j, \Sigma_j)$$

    Attributes:
        weights: The chances $w_j$, which add up to 1.

    Examples:
        >>> mixture = GaussianMixture([0.75, 0.25], [Gaussian(0, 1), Gaussian(4, 1)])
        >>> round(mixture.pdf(0), 4)
        0.2992
    """

    weights: Floats
    _means: Floats  # stacked as in `em`, like the covariances
    _covariances: Covariance
    _covariance_type: str
    _shape: tuple[int, ...]  # of one observation

    def __init__(self, weights: ArrayLike, components: Iterable[Gaussian]) -> None:
        shares = as_shares(weights, "weights")
        parts = tuple(components) if isinstance(components, Iterable) else ()
        if len(parts) != len(shares) or not all(isinstance(part, Gaussian) for part in parts):
            raise ValueError(f"components must be a list of {len(shares)} Gaussians, one a weight")
        if len({np.shape(part.mean) for part in parts}) > 1:
            raise ValueError("components must share one dimension; give means of the same shape")
        if len(names := {part.column_names for part in parts} - {None}) > 1:
            raise ValueError("components must have the same column names, in the same order")
        kind = max((part.covariance_type for part in parts), key=COVARIANCE_TYPES.index)
        matrices = [part._covariance.matrix for part in parts]
        self._store(
            weights=shares,
            components=parts,
            column_names=names.pop() if names else None,
            _means=np.array([part._mean for part in parts]),
            _covariances=factor(
                np.array([*map(in_full, matrices)] if kind == "full" else matrices)
            ),
            _covariance_type=kind,
            _shape=np.shape(parts[0].mean),
        )

    @classmethod
    def _fitted_to(
        cls, table: Table, weights: Floats, means: Floats, covariances: Covariance, kind: str
    ) -> Self:
        """Build a mixture from stacked parameters that are known to be sound."""
        mixture = cls.__new__(cls)
        mixture._store(
            weights=weights.ravel(),
            column_names=table.names,
            _means=means,
            _covariances=covariances,
            _covariance_type=kind if table.shape else "full",
            _shape=table.shape,
        )
        return mixture

    @classmethod
    def fit(
        cls, X: ArrayLike, n_components: int, covariance_type: str = "full", rng: Seed = None
    ) -> Self:
        r"""Run EM from many starts, and return the best fit in which no component has collapsed.

        $$\ell = \sum_{i=1}^n \log \sum_{j=1}^K w_j\, \Normal(x_i; \mu_j, \Sigma_j)$$

        The result is a local maximum of $\ell$, reached to within 0.0001 and nudged to make sure
        that it is no saddle; no method can promise the highest one. A maximum that owes its height
        to a thin component on a handful of points is passed over if a sounder one comes close.
        Components come in order of their means' first coordinate. If every start collapses, or EM
        does not converge, a `ValueError` says so.

        Examples:
            >>> mixture = GaussianMixture.fit([1, 2, 3, 11, 12, 13], 2, rng=0)
            >>> mixture
            GaussianMixture(weights=[0.5, 0.5], means=[2, 12])
            >>> mixture.components[0]
            Gaussian(mean=2, covariance=0.666667)
        """
        check_covariance_type(covariance_type)
        table, K = as_table(X), as_count(n_components, "n_components", minimum=1)
        if K == 1:
            return cls([1], [Gaussian._fit(table, covariance_type)])
        x = merge_ties(table.x)
        each = len(x) + 1 if covariance_type == "full" else 2
        require_distinct(x, K * each, f"fitting {K} components")
        best = best_mixture(table._replace(x=x), K, covariance_type, np.random.default_rng(rng))
        if best is None:
            Gaussian._fit(table, covariance_type)  # names the cause, if it is collinear columns
            raise ValueError(
                f"from every start, one of the {K} components collapsed onto an outlier, tied "
                "values or too few points, where the likelihood has no maximum; use fewer "
                "components, remove outliers, or spread_rounded the ties"
            )
        weights, means, covariances = best
        return cls._fitted_to(table, weights, means, factor(covariances), covariance_type)

    @cached_property
    def components(self) -> tuple[Gaussian, ...]:
        """The Gaussians.

        Examples:
            >>> GaussianMixture.fit([1, 3, 40, 44], 2, rng=0).components
            (Gaussian(mean=2, covariance=1), Gaussian(mean=42, covariance=4))
        """
        form = self._covariance_type, self._shape, self.column_names
        return tuple(
            Gaussian.__new__(Gaussian)._fill(mean, factor(matrix), *form)
            for mean, matrix in zip(self._means, self._covariances.matrix, strict=True)
        )

    @property
    def dimension(self) -> int:
        """The number $d$ of attributes in one observation.

        Examples:
            >>> GaussianMixture([0.5, 0.5], [Gaussian(0, 1), Gaussian(4, 1)]).dimension
            1
        """
        return int(self._means.shape[1])

    @property
    def means(self) -> Floats:
        r"""The components' means $\mu_j$, one to a row.

        Examples:
            >>> GaussianMixture([0.5, 0.5], [Gaussian(0, 1), Gaussian(4, 1)]).means
            array([0., 4.])
        """
        return self._means.reshape(-1, *self._shape).copy()

    @property
    def mean(self) -> Numbers:
        r"""The mean of the whole mixture, $\mu = \sum_j w_j \mu_j$."""
        return shaped(self.weights @ self._means[..., 0], self._shape)

    @property
    def variance(self) -> Numbers:
        r"""The variance of each attribute, $\sum_j w_j (\sigma_j^2 + (\mu_j - \mu)^2)$."""
        squares = self._covariances.sds[..., 0] ** 2 + (self._means[..., 0] - self.mean) ** 2
        return shaped(self.weights @ squares, self._shape)

    @property
    def covariance_type(self) -> str:
        """The most general type among the components.

        Examples:
            >>> GaussianMixture([0.5, 0.5], [Gaussian(0, 1), Gaussian(4, 1)]).covariance_type
            'full'
        """
        return self._covariance_type

    @property
    def n_parameters(self) -> int:
        """The number $k$ of free parameters: the components', and all the weights but one.

        Examples:
            >>> GaussianMixture([0.5, 0.5], [Gaussian(0, 1), Gaussian(4, 1)]).n_parameters
            5
        """
        return sum(part.n_parameters for part in self.components) + len(self.weights) - 1

    def responsibilities(self, x: ArrayLike) -> Floats:
        r"""Return the chance that each component produced each point: a column for each component.

        $$r_j(x) = \frac{w_j\, \Normal(x; \mu_j, \Sigma_j)}{f(x)}$$

        Examples:
            >>> mixture = GaussianMixture([0.75, 0.25], [Gaussian(0, 1), Gaussian(4, 1)])
            >>> mixture.responsibilities(2).round(6)
            array([0.75, 0.25])
        """
        columns, shape = self._as_points(x)
        return self._responsibilities(columns)[:, 0].T.reshape(*shape, len(self.weights))

    def cdf(self, x: ArrayLike) -> Numbers:
        r"""Return the probability of a value no greater than $x$, in one dimension.

        $$F(x) = \sum_{j=1}^K w_j F_j(x)$$

        Examples:
            >>> GaussianMixture([0.5, 0.5], [Gaussian(0, 1), Gaussian(40, 1)]).cdf(0)
            0.25
        """
        points, shape = self._on_the_line(x)
        total = self.weights @ [component.cdf(points) for component in self.components]
        return shaped(np.minimum(total, 1), shape)

    def sf(self, x: ArrayLike) -> Numbers:
        points, shape = self._on_the_line(x)
        total = self.weights @ [component.sf(points) for component in self.components]
        return shaped(np.minimum(total, 1), shape)

    def sample(self, n: int, rng: Seed = None) -> Floats:
        r"""Draw $n$ independent observations.

        $$P(z = j) = w_j, \qquad x \mid z \sim \Normal(\mu_z, \Sigma_z)$$

        Examples:
            >>> mixture = GaussianMixture([0.5, 0.5], [Gaussian(0, 1), Gaussian(40, 1)])
            >>> mixture.sample(5, rng=0).round(1)
            array([39.3,  0.4,  1.3,  0.9, 38.7])
        """
        return self.sample_with_sources(n, rng)[1]

    def sample_with_sources(self, n: int, rng: Seed = None) -> tuple[Integers, Floats]:
        r"""Draw $n$ observations, and return the components that made them, then the values.

        $$(z_i, x_i), \qquad i = 1, \dots, n$$

        Examples:
            >>> mixture = GaussianMixture([0.5, 0.5], [Gaussian(0, 1), Gaussian(40, 1)])
            >>> sources, x = mixture.sample_with_sources(100, rng=0)
            >>> bool(x[sources == 1].min() > 30)
            True
        """
        generator = np.random.default_rng(rng)
        sources = generator.choice(len(self.weights), as_count(n, "n"), p=self.weights)
        draws = np.empty((len(sources), *self._shape))
        for j, component in enumerate(self.components):
            rows = np.flatnonzero(sources == j)
            draws[rows] = component.sample(len(rows), generator)
        return sources, draws

    def marginal(self, columns: ArrayLike) -> GaussianMixture:
        r"""Return the mixture for one attribute, or for a list of them, ignoring the rest.

        $$f(x_1) = \int f(x_1, x_2)\,dx_2$$

        Examples:
            >>> GaussianMixture([0.5, 0.5], [Gaussian([0, 1], 1), Gaussian([4, 5], 1)]).marginal(1)
            GaussianMixture(weights=[0.5, 0.5], means=[1, 5])
        """
        columns = reusable(columns)
        return GaussianMixture(self.weights, [part.marginal(columns) for part in self.components])

    def log_densities(self, X: Floats) -> Floats:
        def in_block(block: slice) -> Floats:
            return expectation(block_of(X.T, block), *self._parameters())[1].ravel()

        logs: Floats = joined(each_block(in_block, len(X), self._means.size))
        return np.fmax(logs, -np.inf, out=logs)  # an overflow may have left NaN

    def _parameters(self) -> tuple[Floats, Floats, Covariance]:
        return self.weights[:, None, None], self._means, self._covariances

    def _responsibilities(self, x: Floats) -> Floats:
        r, log_densities = expect_in_blocks(x, *self._parameters())
        # This far out, rounding swamps any close contest between components.
        near = log_densities >= -1e12
        if not (near.all() or (r[:, ~near].max(axis=0) == 1).all()):
            raise ValueError(
                "a point is too far from every component to tell which is likelier; "
                "remove it, or check its units"
            )
        return r

    def _contents(self) -> tuple[Any, ...]:
        return *self.weights.tolist(), *self.components

    def __repr__(self) -> str:
        return f"GaussianMixture(weights={brief(self.weights)}, means={brief(self.means)})"
