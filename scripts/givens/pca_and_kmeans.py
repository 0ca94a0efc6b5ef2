"""Symbols for "PCA and K-means"."""

from collections import deque
from functools import cache
from typing import Any

import numpy as np

from estimation import (
    Bernoulli,
    Clustering,
    Gaussian,
    GaussianMixture,
    count_labels,
    lloyd_steps,
    nearest_center,
    pca,
    penguins,
    projected_variance,
    standardize,
    within_cluster_sum_of_squares,
)
from scripts.figures.pca_and_kmeans import LLOYD_STARTS
from textbook.givens import Draw, Symbols


def cloud_and_direction(rng: Draw) -> Symbols:
    """A few points, a unit vector u, and the principal directions and variances."""
    X = _cloud(rng)
    fit, found = Gaussian.fit(X), pca(X)
    u = rng.normal(size=fit.dimension)
    u /= np.linalg.norm(u)
    rng.integer("i", 1, len(X))
    rng.integer("j", 1, fit.dimension)
    return {
        "x_seq": X,
        "mu_hat": fit.mean,
        "Sigma_hat": fit.covariance,
        "u": u,
        "y_seq": (X - fit.mean) @ u,
        "v": lambda u: projected_variance(X, u),
        "from_centre": lambda i: np.sum((X[i - 1] - fit.mean) ** 2),
        "from_line": lambda i: np.linalg.lstsq(u[:, None], X[i - 1] - fit.mean)[1].item(),
        "u_seq": found.directions,
        "lam_seq": found.variances,
        "a_seq": found.directions @ u,
    }


def cloud_and_point(rng: Draw) -> Symbols:
    """The same cloud, and any point x with its coordinates along the principal directions."""
    cloud = cloud_and_direction(rng)
    fit = Gaussian.fit(cloud["x_seq"])
    x = rng.normal(size=fit.dimension)
    return cloud | {"x": x, "a_seq": cloud["u_seq"] @ (x - fit.mean), "Delta": fit.mahalanobis(x)}


def cloud_and_centre(rng: Draw) -> Symbols:
    """A few points, and a spherical Gaussian with any centre."""
    X = _cloud(rng)
    sigma = rng.real("sigma", 0.5, 2)
    return {
        "x_seq": X,
        "mu": rng.normal(size=X.shape[1]),
        "mu_hat": Gaussian.fit(X).mean,
        "J": lambda mu: within_cluster_sum_of_squares(X, [mu]),
        "ell": lambda mu: Gaussian(mu, sigma**2).log_likelihood(X),
        "Normal": Gaussian,
    }


def cloud_and_clusters(rng: Draw) -> Symbols:
    """A few points, K centres, and equally likely spherical Gaussians around those centres."""
    X = _cloud(rng)
    K, sigma = rng.integer("K", 2, 4), rng.real("sigma", 0.7, 2)
    centres = rng.normal(size=(K, X.shape[1]))
    labels = nearest_center(X, centres)
    mixture = GaussianMixture([1 / K] * K, [Gaussian(centre, sigma**2) for centre in centres])
    rng.integer("i", 1, len(X))
    # The chance of a point and its label is the point's density times the label's responsibility.
    shares = mixture.responsibilities(X)[np.arange(len(X)), labels]
    return {
        "x_seq": X,
        "mu_seq": centres,
        "z_seq": labels + 1,
        "relabelling": lambda: (
            within_cluster_sum_of_squares(X, centres) - np.sum((X - centres[labels - 1]) ** 2)
        ),
        "cut_less_separated": _cut_less_separated,
        "J": within_cluster_sum_of_squares(X, centres),
        "ell": mixture.log_likelihood(X),
        "ell_hard": mixture.log_likelihood(X) + np.log(shares).sum(),
        "Normal": Gaussian,
    }


def clustered_penguins(rng: Draw) -> Symbols:
    """Where Lloyd's algorithm ends from each of the figure's starts."""
    Z = standardize(penguins().measurements("flipper_length", "bill_length"))
    ends = {name: deque(lloyd_steps(Z, start))[-1] for name, start in LLOYD_STARTS.items()}
    return {
        "final_J": {name: within_cluster_sum_of_squares(Z, ends[name].centers) for name in ends},
        "with_own_species": _with_own_species,
    }


def covariance_to_project(rng: Draw) -> Symbols:
    """A covariance matrix of small whole numbers, and the variance along (0.6, 0.8)."""
    a, b, c = rng.integer("a", 4, 9), rng.integer("b", 4, 9), rng.integer("c", 1, 3)
    covariance, u = np.array([[a, c], [c, b]]), np.array([0.6, 0.8])
    # These four points have exactly that covariance.
    half = np.sqrt(2) * np.linalg.cholesky(covariance).T
    return {"Sigma_hat": covariance, "u": u, "kept": projected_variance([*half, *-half], u)}


def ellipse_to_read(rng: Draw) -> Symbols:
    """The half-axes of a 2-sd ellipse, and the principal variances of data that have it."""
    radii = [2 * rng.integer("long_sd", 4, 9), 2 * rng.integer("short_sd", 1, 3)]
    half = np.diag(radii) / np.sqrt(2)
    found = pca([*half, *-half])
    return {"radii": radii, "lam_seq": found.variances, "share": found.explained[0]}


def points_to_cluster(rng: Draw) -> Symbols:
    """Four points on a line in two pairs, with both centres started on the first pair."""
    second, third = rng.pick("second", [2, 4]), rng.integer("third", 9, 12)
    points = [0, second, third, rng.integer("fourth", 13, 16)]
    first, last = lloyd_steps(points, points[:2])
    return {
        "points": points,
        "moved": first.centers,
        "settled": last.centers,
        "J": within_cluster_sum_of_squares(points, last.centers),
    }


def four_corners(rng: Draw) -> Symbols:
    """Four points with two mirror lines, and where Lloyd's algorithm takes two pairs of starts."""
    a, b = rng.real("a", 3, 6), rng.real("b", 0.5, 2.5)
    rng.real("v", 0.5, 3)
    X = np.array([[a, b], [b, a], [-a, -b], [-b, -a]])
    best, stuck = (deque(lloyd_steps(X, X[starts]))[-1] for starts in ([0, 2], [0, 1]))

    def gaps(clusters: Clustering) -> Any:
        return X - clusters.centers[clusters.labels]

    def variance(clusters: Clustering) -> float:
        return float(Gaussian.fit(gaps(clusters).ravel()).variance)

    def log_likelihood(clusters: Clustering, v: float) -> float:
        labels = Bernoulli(0.5).log_likelihood(clusters.labels)
        return labels + Gaussian([0, 0], v).log_likelihood(gaps(clusters))

    return {
        "x_seq": X,
        "Sigma_hat": Gaussian.fit(X).covariance,
        "lam_seq": pca(X).variances,
        "mu_seq": best.centers,
        "J": within_cluster_sum_of_squares(X, best.centers),
        "J_prime": within_cluster_sum_of_squares(X, stuck.centers),
        "v_hat": variance(best),
        "ell": lambda v: log_likelihood(best, v),
        "v_slope": lambda v: (log_likelihood(best, v + 1e-6) - log_likelihood(best, v)) / 1e-6,
        "partner": X[1:][stuck.labels[1:] == stuck.labels[0]][0],
        "memorised": lambda v: Gaussian([0, 0], v).log_likelihood(np.zeros_like(X)),
        "ell_stuck": log_likelihood(stuck, variance(stuck)),
    }


def _cloud(rng: Draw) -> Any:
    n, d = rng.integer("n", 6, 8), rng.integer("d", 2, 3)
    return rng.normal(1, 1.5, size=(n, d))


@cache
def _cut_less_separated() -> float:
    """For the figure's two long clusters, J when cut left from right, less J when kept whole."""
    X = GaussianMixture([0.5, 0.5], [Gaussian([0, y], [4, 0.06]) for y in (-1, 1)]).sample(
        300, rng=3
    )
    cut, separated = (
        within_cluster_sum_of_squares(X, [X[side].mean(axis=0), X[~side].mean(axis=0)])
        for side in (X > 0).T
    )
    return cut - separated


def _with_own_species(labels: Any) -> int:
    """How many penguins belong to the commonest species in their cluster."""
    species = penguins().species
    return sum(max(count_labels(species[labels == j])) for j in set(labels))
