"""Finding a mixture's best fit: many starts, of which only the most promising climb to the end.

The starts climb together, as rows of one array, because small problems cost NumPy more in calls
than in arithmetic.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from estimation._arithmetic.distances import squared_length
from estimation._arithmetic.matrices import (
    Covariance,
    diagonal,
    factor,
    is_diagonal,
    sandwich,
    transposed,
)
from estimation._checks.inputs import Floats
from estimation._checks.rows import Table, middle
from estimation._mixture_search.lbfgs import Runs, ascend
from estimation._mixture_search.likelihood import Likelihood
from estimation._mixture_search.starts import (
    fresh_starts,
    nudged,
    random_starts,
    split_and_merge,
    typical_covariance,
)
from estimation.geometry.covariance import moments, require_spread


class Plan(NamedTuple):
    """How many runs take part in each of three rounds, and how many steps they get."""

    starts: int
    lloyd_steps: int  # of K-means, to improve each start
    first_steps: int
    second_round: int
    second_steps: int
    last_round: int


USUAL_PLAN = Plan(18, lloyd_steps=0, first_steps=12, second_round=8, second_steps=20, last_round=3)
# Among very many independent columns each point's component is soon certain, and runs settle early.
WIDE_PLAN = Plan(10, lloyd_steps=10, first_steps=2, second_round=3, second_steps=2, last_round=1)
WIDE = 100  # columns
MAX_STEPS = 10_000  # in the last round
RUGGED = 20  # peaks that differ by this much in log-likelihood hint at others not yet found
EXTRA_STARTS, EXTRA_STEPS = 72, 100
EXTRA_WORK = 4_000_000  # the limit on extra starts × components × numbers in the data
ATTEMPTS = 8  # fresh sets of starts to try while every one collapses
SAMPLE_ROWS = 3_000  # large data run the first two rounds on about this many, or more if d is high
NARROW = 5  # a small component this many times narrower than the typical one is suspect
SMALL = 8  # a component is small with under this many times the d + 1 points that it needs
SAME_HEIGHT = 1e-5  # log-likelihoods that are this close belong to one maximum


def best_mixture(
    table: Table, K: int, covariance_type: str, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats] | None:
    """Return the best fit's weights, means and covariances, or None if every start collapses."""
    x, (mean, overall) = table.x, moments(table, covariance_type)
    require_spread(mean, overall, table.names, 'leave it out, or use covariance_type="spherical"')

    # Working in standard units makes the search blind to the data's own.
    origin, units = middle(x), np.sqrt(diagonal(overall))
    standard = np.subtract(x, origin, order="C")
    standard /= units
    squared_units = units * units if is_diagonal(overall) else units * units.T
    correlation = factor(overall / squared_units)
    likelihood = Likelihood(
        standard, np.ones(x.shape[1]), origin / units, table.resolution, K, covariance_type
    )
    for _ in range(ATTEMPTS):
        with np.errstate(all="ignore"):
            runs = _search(likelihood, correlation, rng)
        if not len(runs.points):
            continue
        if not runs.converged[0]:
            raise ValueError(
                f"EM had not converged after {MAX_STEPS:,} steps, as the data can hardly tell "
                f"{K} components apart; use fewer, or run em_steps and stop it yourself"
            )
        weights, means, matrices = (part[:, 0] for part in likelihood.unpack(runs.points[:1]))
        weights, matrices = weights / weights.sum(), (matrices + transposed(matrices)) / 2
        order = np.lexsort(means[..., 0].T[::-1])
        return weights[order], origin + means[order] * units, matrices[order] * squared_units
    return None


def _search(likelihood: Likelihood, correlation: Covariance, rng: np.random.Generator) -> Runs:
    """Drop the laggards early, take the leaders to the top, and return these, best first."""
    wide = likelihood.covariance_type != "full" and len(likelihood.x) >= WIDE
    plan, rough = WIDE_PLAN if wide else USUAL_PLAN, _subsample(likelihood, correlation, rng)
    whitened = correlation.whiten(rough.x.copy())
    starts = fresh_starts(rough, whitened, plan.starts, plan.lloyd_steps, rng)
    first = _ranked(rough, ascend(rough, starts, plan.first_steps))
    for _ in range(rough.K - 2 if len(first.points) else 0):
        record, moves = first.log_likelihoods[0], split_and_merge(rough, first.points[0])
        first = _ranked(rough, first, ascend(rough, moves, plan.first_steps))
        if first.log_likelihoods[0] < record + 2:
            break
    second = _ranked(rough, ascend(rough, first.points[: plan.second_round], plan.second_steps))
    if not wide and _is_rugged(rough, second):
        # The highest peak is often the slowest to climb, so no run is dropped early here.
        half = min(EXTRA_STARTS, EXTRA_WORK // (rough.K * rough.x.size)) // 2 + 1
        more = fresh_starts(rough, whitened, half, 0, rng), random_starts(rough, half, rng)
        starts = np.concatenate([second.points, first.points[plan.second_round :], *more])
        second = _ranked(rough, ascend(rough, starts, EXTRA_STEPS))
    runs = _ranked(likelihood, ascend(likelihood, second.points[: plan.last_round], MAX_STEPS))
    runs = _off_saddles(likelihood, runs, rng)
    # The leaders may only have been on their way to collapse. Then the others get their turn.
    for reserves in (second.points[plan.last_round :], first.points[plan.second_round :]):
        if len(runs.points) and not _overfit_penalty(likelihood, runs.points[:1]).any():
            break
        runs = _ranked(likelihood, runs, ascend(likelihood, reserves, MAX_STEPS))
        runs = _off_saddles(likelihood, runs, rng)
    return runs


def _is_rugged(likelihood: Likelihood, runs: Runs) -> bool:
    """Tell whether even the leading runs are on their way to very different peaks."""
    heights = runs.log_likelihoods / likelihood.counts.mean()
    return bool(len(heights) and np.ptp(heights) > RUGGED)


def _off_saddles(likelihood: Likelihood, runs: Runs, rng: np.random.Generator) -> Runs:
    """Nudge the leader, and put where that leads in its place, until a leader climbs back."""
    while len(runs.points) and runs.converged[0]:
        again = ascend(likelihood, nudged(likelihood, runs.points[0], rng), MAX_STEPS)
        higher = again.log_likelihoods > runs.log_likelihoods[0] + SAME_HEIGHT
        collapsed = again.log_likelihoods == -np.inf
        if not (higher.any() or collapsed.any() or _has_twins(likelihood, runs.points[:1])):
            break
        others = runs.take(slice(1, None))
        runs = _ranked(likelihood, others, again.take(higher))
    return runs


def _has_twins(likelihood: Likelihood, point: Floats) -> bool:
    """Tell whether two components are the same, which makes a flat spot and never a peak."""
    _, means, matrices = likelihood.unpack(point)
    covariances = factor(matrices)
    apart = np.abs(covariances.whiten(means - means.swapaxes(0, 1))).max(axis=(-2, -1))
    unlike = np.abs(sandwich(covariances.whitener, matrices - matrices.swapaxes(0, 1)))
    return bool(np.count_nonzero(apart + unlike.max(axis=(-2, -1)) < 1e-3) > likelihood.K)


def _subsample(
    likelihood: Likelihood, correlation: Covariance, rng: np.random.Generator
) -> Likelihood:
    """Return a cheaper likeness from a weighted sample, in which distant points are kept."""
    d, n = likelihood.x.shape
    size = max(SAMPLE_ROWS, 40 * likelihood.K * d)
    if n < 2 * size:
        return likelihood
    remoteness = squared_length(correlation.whiten(likelihood.x.copy()))[0]
    chances = np.minimum(size / 2 * (1 / n + remoteness / remoteness.sum()), 1)
    kept = np.flatnonzero(rng.random(n) < chances)
    return replace(likelihood, x=likelihood.x.take(kept, 1), counts=1 / chances[kept])


def _ranked(likelihood: Likelihood, *groups: Runs) -> Runs:
    """Pool the runs, drop those that collapsed, and sort the rest from best to worst."""
    runs = Runs._make(map(np.concatenate, zip(*groups, strict=True)))
    runs = runs.take(runs.log_likelihoods > -np.inf)
    return runs.take(np.argsort(_overfit_penalty(likelihood, runs.points) - runs.log_likelihoods))


def _overfit_penalty(likelihood: Likelihood, points: Floats) -> Floats:
    """Return the part of each log-likelihood that a near-collapse may have won by chance.

    In any sample a few points lie almost in a plane, and a narrow component laid on them scores
    highly. So a small, narrow one is charged twice what its narrowness earns on d + 1 points,
    which a real cluster, with more points or standing apart, can afford.
    """
    weights, _, matrices = likelihood.unpack(points)
    few = len(likelihood.x) + 1
    ratios = sandwich(factor(matrices).whitener, typical_covariance(weights, matrices))
    narrowness = ratios[..., 0] if is_diagonal(ratios) else np.linalg.eigvalsh(ratios)
    gains = np.log(np.maximum(narrowness / NARROW**2, 1)).sum(axis=-1) / 2
    small = weights[..., 0, 0] * likelihood.counts.sum() < SMALL * few
    penalty: Floats = 2 * few * (gains * small).sum(axis=0)
    return penalty
