"""Where the search starts: fresh partitions of the data, and variations on a good fit."""

import numpy as np

from estimation._arithmetic.distances import squared_distances
from estimation._arithmetic.matrices import factor, is_diagonal
from estimation._checks.inputs import Floats
from estimation._mixture_search.likelihood import Likelihood, pack
from estimation.densities.em import expect_in_blocks
from estimation.geometry.clustering import lloyd_step, spread_seeds

MOVES = 12
NUDGE = 0.03  # in standard deviations


def fresh_starts(
    likelihood: Likelihood,
    whitened: Floats,
    count: int,
    lloyd_steps: int,
    rng: np.random.Generator,
) -> Floats:
    """Cut the data into cells round K seeds, in varied ways, and fit a component to each cell."""
    K, views, cells = likelihood.K, (likelihood.x, whitened), []
    for start in range(count):
        view = views[start % 2]
        # Well-spread seeds find small, distant clusters; plain random ones resist outliers.
        if start % 3 < 2:
            seeds = spread_seeds(view, K, rng)
        else:
            seeds = view[:, rng.choice(view.shape[1], K, replace=False)]
        for _ in range(lloyd_steps):
            _, sizes, centers = lloyd_step(view, seeds)
            if np.array_equal(centers, seeds) or not sizes.all():
                break
            seeds = centers
        distances = squared_distances(seeds, view)
        nearest = distances == distances.min(axis=0)
        cells.append(nearest / nearest.sum(axis=0))
    return _fitted(likelihood, cells)


def random_starts(likelihood: Likelihood, count: int, rng: np.random.Generator) -> Floats:
    """Share out the data at random, which finds components that differ in more than position."""
    K, n = likelihood.K, likelihood.x.shape[1]
    return _fitted(likelihood, [rng.dirichlet(np.ones(K), n).T for _ in range(count)])


def split_and_merge(likelihood: Likelihood, point: Floats) -> Floats:
    """Vary a good fit: take one component away, and spend it on cutting another in two.

    A poor local optimum usually has two components on one cluster, and one on two.
    """
    weights, means, matrices = (part[:, 0] for part in likelihood.unpack(point[None]))
    x, covariances = likelihood.x, factor(matrices)
    r = expect_in_blocks(x, weights, means, covariances)[0][:, 0]
    # The components that can best be spared are those whose points the others share.
    spare, largest = np.argsort(np.vecdot(r, r) / r.sum(axis=1)), np.argsort(-weights.ravel())
    pairs = [(taken, cut) for taken in spare for cut in largest if cut != taken]
    moves = []
    for taken, cut in pairs[:MOVES]:
        others = weights * (np.arange(likelihood.K) != taken)[:, None, None]
        left = expect_in_blocks(x, others, means, covariances)[0][:, 0]
        axis = _longest_axis(matrices[cut])
        left[taken] = left[cut] * (axis @ x > axis @ means[cut])
        left[cut] -= left[taken]
        moves.append(left)
    return _fitted(likelihood, moves)


def nudged(likelihood: Likelihood, point: Floats, rng: np.random.Generator) -> Floats:
    """Return two points a little to either side of one: from a saddle, at least one leads away."""
    weights, means, matrices = likelihood.unpack(point[None])
    sides = NUDGE * np.array([1, -1])[:, None, None]
    shifts = factor(matrices).sds * rng.normal(size=means.shape) / np.sqrt(len(likelihood.x))
    growth, swelling = np.exp(sides * rng.normal(size=(2, *weights.shape)))
    weights = weights * growth
    return pack(weights / weights.sum(axis=0), means + sides * shifts, matrices * swelling)


def typical_covariance(weights: Floats, matrices: Floats) -> Floats:
    """Return the weighted average of the components' covariances."""
    average: Floats = (weights * matrices).sum(axis=0)
    return average


def _longest_axis(matrix: Floats) -> Floats:
    if is_diagonal(matrix):
        return np.eye(1, len(matrix), int(matrix.argmax())).ravel()
    axis: Floats = np.linalg.eigh(matrix)[1][:, -1]
    return axis


def _fitted(likelihood: Likelihood, responsibilities: list[Floats]) -> Floats:
    """Turn each (K, n) set of responsibilities into a point to start from."""
    fits = [pack(*likelihood.maximise(r[:, None, None])) for r in responsibilities]
    weights, means, matrices = likelihood.unpack(np.concatenate(fits))
    # Borrowing spread from the other components gives a tiny one room to grow.
    return pack(weights, means, (matrices + typical_covariance(weights, matrices)) / 2)
