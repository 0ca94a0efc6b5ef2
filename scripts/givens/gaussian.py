"""Symbols for "Fitting a Gaussian". Every estimate is computed by `estimation`."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from estimation import Gaussian, covariance_matrix, penguins, scatter_matrix
from textbook.formulas import derive
from textbook.givens import Draw, Symbols


def gentoo_colony(rng: Draw) -> Symbols:
    """The Gentoo penguins' flipper lengths."""
    birds = penguins()
    return _fitted_bell(birds.flipper_length[birds.species == "Gentoo"])


def two_gentoos(rng: Draw) -> Symbols:
    """The Gentoos' flippers and bills, their fit, and the made-up birds A and B."""
    birds = penguins()
    X = birds.measurements("flipper_length", "bill_length")[birds.species == "Gentoo"]
    cloud = Gaussian.fit(X)
    return {
        "n": len(X),
        "X": X,
        "cloud": cloud,
        "A": (226, 51),
        "B": (226, 44),
        "product": lambda points: np.prod(np.subtract(points, cloud.mean), axis=-1),
    }


def five_flippers(rng: Draw) -> Symbols:
    """The first five Gentoos."""
    return _fitted_bell(gentoo_colony(rng)["x_seq"][:5])


def any_bell(rng: Draw) -> Symbols:
    """A few numbers, their fit, and a candidate Gaussian with mean mu and sd sigma."""
    values = rng.normal(3, 2, rng.integers(5, 10))
    for name in ("mu", "sigma", "x"):
        rng.real(name, 1, 3)

    def ell(mu: float, sigma: float) -> float:
        return Gaussian(mu, sigma**2).log_likelihood(values)

    return _fitted_bell(values) | {
        "Normal": Gaussian,
        "ell": ell,
        "sigma_slope": lambda sigma: _slope(lambda s: ell(values.mean(), s), sigma),
    }


def any_gaussian(rng: Draw) -> Symbols:
    """A few points in d dimensions, their fits, and a candidate Gaussian (mu, Sigma)."""
    d, n = rng.integer("d", 2, 3), rng.integer("n", 6, 9)
    rng.integer("i", 1, n)
    rng.integer("j", 1, d)
    X = rng.normal(size=(n, d))
    x, v, mu = rng.normal(size=(3, d))
    fit, candidate = Gaussian.fit(X), Gaussian(mu, _any_covariance(rng, d))
    precision = np.asarray(candidate.precision)

    def along_less_across() -> Any:
        """The distance of a unit step along the longest axis, less that along the shortest."""
        axes = np.linalg.eigh(candidate.covariance).eigenvectors.T
        return candidate.mahalanobis(mu + axes[-1]) - candidate.mahalanobis(mu + axes[0])

    def whitened_length() -> Any:
        return np.linalg.norm(np.linalg.solve(np.linalg.cholesky(candidate.covariance), x - mu))

    def trace_slope(row: int, column: int) -> Any:
        """How far the trace of ΛS rises when one is added to an entry of Λ."""
        step = np.outer(np.eye(d)[row - 1], np.eye(d)[column - 1])
        return np.trace(step @ scatter_matrix(X))

    return {
        "x": x,
        "v": v,
        "A": _any_covariance(rng, d),
        "mu": mu,
        "Lambda": precision,
        **derive({"Lambda": precision}, Sigma=lambda Lambda: np.linalg.inv(Lambda)),
        "sigma_seq": candidate.sd,
        "rho": np.asarray(candidate.correlation)[0, 1],
        "Delta": candidate.mahalanobis(x),
        "C": _cofactors(precision),
        "gamma_seq": np.linalg.eigvals(precision @ fit.covariance).real,
        "x_seq": X,
        "delta_seq": X - fit.mean,
        "S": scatter_matrix(X),
        "mu_hat": fit.mean,
        "Sigma_hat": fit.covariance,
        "sigma_hat_seq": Gaussian.fit(X, "diagonal").sd,
        "sigma_hat": np.asarray(Gaussian.fit(X, "spherical").sd)[0],
        "Normal": Gaussian,
        "ell": lambda mu, Lambda: _with_precision(mu, Lambda).log_likelihood(X),
        "along_less_across": along_less_across,
        "whitened_length": whitened_length,
        "trace_slope": trace_slope,
        "further_out": lambda x: candidate.logpdf(2 * x - mu) - candidate.logpdf(x),
        "best_by_shape": lambda: [
            Gaussian.fit(X, shape).log_likelihood(X) for shape in ("spherical", "diagonal", "full")
        ],
    }


def two_by_two(rng: Draw) -> Symbols:
    """The lesson's small symmetric matrix, and any vector."""
    return {"A": np.array([[3, 1], [1, 2]]), "v": rng.normal(size=2)}


def four_entries(rng: Draw) -> Symbols:
    """A matrix with two rows and a positive determinant, which need not be symmetric."""
    a, g = (rng.real(name, 2, 4) for name in "ag")
    b, c = (rng.real(name, -1, 1) for name in "bc")
    return {"M": np.array([[a, b], [c, g]])}


def any_population(rng: Draw) -> Symbols:
    """Draws from three equally likely points, so that expectations are exact, finite sums."""
    points = rng.normal(size=(3, 2))

    def trace_bias() -> Any:
        """The bias of the fitted total variance, over every sample of two points."""
        fits = [covariance_matrix(np.array(pair)) for pair in product(points, repeat=2)]
        return np.trace(np.mean(fits, axis=0) - covariance_matrix(points))

    return {
        "trace_bias": trace_bias,
        "mu": points.mean(axis=0),
        "Sigma": covariance_matrix(points),
        "x_seq": points[: rng.integer("n", 2, 3)],
        "x_law": [(point, 1 / 3) for point in points],
        "mu_hat_rule": lambda x_seq: x_seq.mean(axis=0),
        "S_rule": lambda x_seq: scatter_matrix(x_seq),
        "Sigma_hat_rule": lambda x_seq: covariance_matrix(x_seq),
    }


def four_readings(rng: Draw) -> Symbols:
    """Four small whole numbers, and their fit."""
    ranges = {"first": (1, 3), "second": (4, 5), "third": (6, 8), "fourth": (9, 14)}
    return _fitted_bell([rng.integer(name, *ends) for name, ends in ranges.items()])


def three_points(rng: Draw) -> Symbols:
    """The corners of a right-angled triangle whose mean has whole coordinates."""
    right, top = (rng.pick(name, [3, 6, 9, 12, 15]) for name in ("right", "top"))
    X = np.array([[0, 0], [right, 0], [0, top]])
    fit = Gaussian.fit(X)
    return {"x_seq": X, "mu_hat": fit.mean, "Sigma_hat": fit.covariance}


def upright_gaussian(rng: Draw) -> Symbols:
    """A point's distance from a diagonal Gaussian at the origin."""
    variances = [rng.pick("across", [4, 9, 16]), rng.pick("up", [25, 36, 100])]
    point = [rng.integer("right", 2, 8), rng.integer("top", 4, 15)]
    return {"Delta": Gaussian([0, 0], variances).mahalanobis(point)}


def left_and_right(rng: Draw) -> Symbols:
    """Pairs (x, y) from a Gaussian with mean zero, one variance v and a correlation ρ."""
    v, rho = rng.real("v", 0.5, 4), rng.real("rho", -0.8, 0.8)
    pair = [rng.real(name, -3, 3) for name in "xy"]
    X = rng.normal(size=(rng.integer("n", 4, 12), 2))
    # With every pair's mirror images, a free fit has mean zero and equal variances.
    mirrored = np.vstack([X, -X, X[:, ::-1], -X[:, ::-1]])
    fit, model = covariance_matrix(mirrored), _equal_variances(v, rho)

    def best_variance(rho: float) -> Any:
        """The scale at which the squared distance averages 2, the number of dimensions."""
        return np.mean(_equal_variances(1, rho).mahalanobis(X) ** 2) / 2

    return {
        "model": model,
        "Sigma": model.covariance,
        "Delta": model.mahalanobis(pair),
        "x_seq": X[:, 0],
        "y_seq": X[:, 1],
        "A": np.sum(X**2),
        "B": X[:, 0] @ X[:, 1],
        "ell": lambda v, rho: _equal_variances(v, rho).log_likelihood(X),
        "g": lambda rho: _equal_variances(best_variance(rho), rho).log_likelihood(X),
        "v_slope": lambda v: _slope(lambda u: _equal_variances(u, rho).log_likelihood(X), v),
        "agreeing_less_opposed": lambda: np.diff(
            _equal_variances(v, abs(rho)).mahalanobis([[1, -1], [1, 1]])
        ),
        "rho_domain": (-1, 1),
        "v_star": best_variance(rho),
        "v_hat": fit[0, 0],
        "rho_hat": fit[0, 1] / fit[0, 0],
        "long_pair": [9, 9],
        "lopsided_pair": [3, -3],
    }


def pooled_flippers(rng: Draw) -> Symbols:
    """Pairs drawn from three points with that covariance, so that expectations are finite sums."""
    Sigma = _equal_variances(rng.real("v", 0.5, 4), rng.real("rho", -0.8, 0.8)).covariance
    angles = 2 * np.pi * np.arange(3) / 3
    triangle = np.sqrt(2) * np.column_stack([np.cos(angles), np.sin(angles)])
    points = rng.real("mu", 1, 5) + triangle @ np.linalg.cholesky(Sigma).T
    return {
        "Sigma": Sigma,
        "x_seq": points[np.arange(rng.integer("n", 2, 4)) % 3],
        "x_law": [(point, 1 / 3) for point in points],
        "mu_hat_rule": lambda x_seq: np.mean(x_seq),
        "v_hat_rule": lambda x_seq: np.var(x_seq),
    }


def _slope(function: Callable[[float], Any], at: float) -> Any:
    """The slope of a function at a positive argument, by a central difference."""
    return (function(1.001 * at) - function(0.999 * at)) / (0.002 * at)


def _equal_variances(v: float, rho: float) -> Gaussian:
    return Gaussian([0, 0], v * np.array([[1, rho], [rho, 1]]))


def _fitted_bell(values: Any) -> Symbols:
    fit = Gaussian.fit(values)
    return {
        "n": len(values),
        "x_seq": values,
        "mu_hat": fit.mean,
        "sigma_hat": fit.sd,
        "S": scatter_matrix(values).item(),
    }


def _any_covariance(rng: Draw, d: int) -> Any:
    root = rng.normal(size=(d, d))
    return root @ root.T / d + np.eye(d)


def _with_precision(mean: Any, precision: Any) -> Gaussian:
    # A derivative nudges one entry at a time, and a Gaussian needs a symmetric matrix.
    return Gaussian(mean, np.linalg.inv((precision + precision.T) / 2))


def _cofactors(matrix: Any) -> Any:
    def cofactor(row: int, column: int) -> Any:
        minor = np.delete(np.delete(matrix, row, axis=0), column, axis=1)
        return (-1) ** (row + column) * np.linalg.det(minor)

    places = range(len(matrix))
    return np.array([[cofactor(row, column) for column in places] for row in places])
