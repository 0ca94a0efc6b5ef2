"""Finding a mixture's best fit: many starts, a race between them, and a wary eye on collapse.

The starts climb together, as rows of one array, because small problems cost NumPy more in calls
than in arithmetic. A row, or *place*, holds each component's weight, mean and covariance in turn.
"""

from dataclasses import dataclass, replace

import numpy as np

from estimation._ascent import Summits, Survey, ascend
from estimation._em import Parameters, expect, maximise
from estimation._inputs import Floats
from estimation._normal import check_covariance_type, constrain, squared_mahalanobis, whiten
from estimation._rows import blocks, middle, require_distinct, squared_distances
from estimation.clustering import spread_seeds
from estimation.covariance import mean_and_covariance, require_spread

STARTS, SEMI_FINALISTS, FINALISTS = 24, 8, 3
HEAT_STEPS, SEMI_FINAL_STEPS, MAX_STEPS = 12, 20, 10_000
ATTEMPTS = 4  # fresh sets of starts to try while every one collapses
HEAT_ROWS = 3_000  # large data run their heats on a sample of about this size, or more if d is high
BRISK = 0.1  # EM needs no help while it changes some variance by this share at each step
SLIVER = 5  # a small component this many times narrower than the typical one is suspect


def best_mixture(
    columns: Floats, K: int, covariance_type: str, rng: "np.random.Generator"
) -> Parameters | None:
    """Return the best converged fit to (d, n) columns, or None if every start collapses."""
    check_covariance_type(covariance_type)
    each = len(columns) + 1 if covariance_type == "full" else 2
    require_distinct(columns, K * each, f"fitting {K} components")
    mean, covariance = mean_and_covariance(columns)
    covariance = constrain(covariance, covariance_type)
    require_spread(mean, covariance, 'leave it out, or use covariance_type="spherical"')

    # Working in standard units makes the search blind to the data's own.
    origin, units = middle(columns)[:, 0], np.sqrt(covariance.diagonal())
    standard = np.subtract(columns, origin[:, None], order="C")
    standard /= units[:, None]
    likelihood = Likelihood(standard, np.ones(columns.shape[1]), origin / units, K, covariance_type)
    for _ in range(ATTEMPTS):
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            finish = _race(likelihood, whiten(covariance).matrix * units, rng)
        if not len(finish.places):
            continue
        if not finish.converged[0]:
            raise ValueError(
                f"EM had not converged after {MAX_STEPS:,} steps, as the data can hardly tell "
                f"{K} components apart; use fewer, or run em_steps and stop it yourself"
            )
        weights, means, covariances = likelihood.unpack(finish.places[0])
        fit = (weights, origin + means * units, covariances * np.outer(units, units))
        return Parameters(*(part[np.lexsort(means.T[::-1])] for part in fit))
    return None


@dataclass(frozen=True)
class Likelihood:
    """The log-likelihood of a mixture, as a landscape to ascend."""

    columns: Floats
    counts: Floats  # how many observations each column stands for
    origin: Floats  # what was subtracted from the columns, which limits how finely they are known
    K: int
    covariance_type: str

    def survey(self, places: Floats) -> Survey:
        batches = blocks(max(len(places), 1), self.K * len(self.counts))
        parts = zip(*(self._survey(places[batch]) for batch in batches), strict=True)
        return Survey._make(map(np.concatenate, parts))

    def _survey(self, places: Floats) -> Survey:
        weights, means, covariances = self.unpack(places)
        weights = weights / np.abs(weights.sum(axis=-1, keepdims=True))  # undoes rounding's drift
        whitening = whiten(covariances)
        collapsed = (weights <= 0) | whitening.is_singular(np.abs(means) + np.abs(self.origin))
        shares, log_densities = expect(self.columns, weights, means, whitening)
        heights = np.where(collapsed.any(axis=-1), -np.inf, np.vecdot(log_densities, self.counts))
        shares *= self.counts
        ahead = maximise(self.columns, shares, self.covariance_type)

        # The gradient comes free with the M step.
        n, precisions = self.counts.sum(), whitening.matrix.mT @ whitening.matrix
        sizes, shifts = n * ahead.weights[..., None, None], (ahead.means - means)[..., None]
        widening = (
            ahead.covariances + constrain(shifts * shifts.mT, self.covariance_type) - covariances
        )
        gradients = Parameters(
            n * (ahead.weights / weights - 1),
            (sizes * precisions @ shifts)[..., 0],
            sizes / 2 * precisions @ widening @ precisions,
        )
        reshaping = ((whitening.matrix @ widening @ whitening.matrix.mT) ** 2).sum(axis=(-2, -1))
        brisk = reshaping.max(axis=-1) > BRISK**2
        return Survey(heights, _pack(gradients), _pack(ahead) - places, brisk)

    def precondition(self, places: Floats, gradients: Floats) -> Floats:
        weights, _, covariances = self.unpack(places)
        for_weights, for_means, for_covariances = self.unpack(gradients)
        spreads = covariances / weights[..., None, None]
        stretch = spreads @ for_covariances @ covariances
        steps = Parameters(
            weights * (for_weights - np.vecdot(weights, for_weights)[..., None]),
            (spreads @ for_means[..., None])[..., 0],
            stretch + stretch.mT,
        )
        return _pack(steps) / float(self.counts.sum())

    def unpack(self, places: Floats) -> Parameters:
        d = len(self.columns)
        parts = places.reshape(*places.shape[:-1], self.K, 1 + d + d * d)
        weights = parts[..., 0]
        return Parameters(
            weights, parts[..., 1 : 1 + d], parts[..., 1 + d :].reshape(*weights.shape, d, d)
        )


def _race(likelihood: Likelihood, whitener: Floats, rng: "np.random.Generator") -> Summits:
    """Drop the laggards early, take the leaders to the top, and return these, best first."""
    rough = _thinned(likelihood, whitener, rng)
    heats = _ranked(rough, ascend(rough, _starts(rough, whitener, rng), HEAT_STEPS)).places
    semi = _ranked(rough, ascend(rough, heats[:SEMI_FINALISTS], SEMI_FINAL_STEPS)).places
    finish = _ranked(likelihood, ascend(likelihood, semi[:FINALISTS], MAX_STEPS))
    # The leaders may only have been on their way to collapse. Then the others get their turn.
    for reserves in (semi[FINALISTS:], heats[SEMI_FINALISTS:]):
        if len(finish.places) and not _luck(likelihood, finish.places[:1]).any():
            break
        pairs = zip(finish, ascend(likelihood, reserves, MAX_STEPS), strict=True)
        finish = _ranked(likelihood, Summits._make(map(np.concatenate, pairs)))
    return finish


def _thinned(likelihood: Likelihood, whitener: Floats, rng: "np.random.Generator") -> Likelihood:
    """Return a cheaper likeness from a weighted sample, in which distant points are kept."""
    d, n = likelihood.columns.shape
    size = max(HEAT_ROWS, 40 * likelihood.K * d)
    if n < 2 * size:
        return likelihood
    remoteness = squared_mahalanobis(likelihood.columns, np.zeros(d), whitener)
    chances = np.minimum(size / 2 * (1 / n + remoteness / remoteness.sum()), 1)
    kept = np.flatnonzero(rng.random(n) < chances)
    return replace(likelihood, columns=likelihood.columns.take(kept, 1), counts=1 / chances[kept])


def _starts(likelihood: Likelihood, whitener: Floats, rng: "np.random.Generator") -> Floats:
    """Cut the data into cells round K seeds, in varied ways, and fit a component to each cell."""
    columns, K = likelihood.columns, likelihood.K
    views, cells = (columns, whitener @ columns), []
    for start in range(STARTS):
        view = views[start % 2]
        # Well-spread seeds find small, distant clusters; plain random ones resist outliers.
        if start % 3 < 2:
            seeds = spread_seeds(view, K, rng)
        else:
            seeds = view[:, rng.choice(view.shape[1], K, replace=False)]
        distances = squared_distances(seeds, view)
        cells.append(distances == distances.min(axis=0))
    shares = cells * (likelihood.counts / np.sum(cells, axis=1, keepdims=True))
    weights, means, covariances = maximise(columns, shares, likelihood.covariance_type)
    # Borrowing spread from the other cells gives a tiny cell room to grow.
    return _pack(Parameters(weights, means, (covariances + _typical(weights, covariances)) / 2))


def _ranked(likelihood: Likelihood, runs: Summits) -> Summits:
    """Drop the runs that collapsed, and sort the rest from best to worst."""
    sound = np.flatnonzero(runs.heights > -np.inf)
    order = sound[np.argsort(_luck(likelihood, runs.places[sound]) - runs.heights[sound])]
    return Summits(runs.places[order], runs.heights[order], runs.converged[order])


def _luck(likelihood: Likelihood, places: Floats) -> Floats:
    """Return the part of each log-likelihood that a near-collapse may have won by chance.

    In any sample some d + 1 points lie almost in a plane, and a sliver of a component laid on them
    scores highly. So a small sliver gets no credit for its narrowness on d + 1 of its points,
    which a real, tight cluster can well afford.
    """
    weights, _, covariances = likelihood.unpack(places)
    whiteners, few = whiten(covariances).matrix, len(likelihood.columns) + 1
    narrowness = np.linalg.eigvalsh(whiteners @ _typical(weights, covariances) @ whiteners.mT)
    gains = np.log(np.maximum(narrowness / SLIVER**2, 1)).sum(axis=-1) / 2
    luck: Floats = few * np.vecdot(gains, weights * likelihood.counts.sum() < 4 * few)
    return luck


def _pack(parameters: Parameters) -> Floats:
    weights, means, covariances = parameters
    runs, K, d = means.shape
    parts = (weights[..., None], means, covariances.reshape(*weights.shape, d * d))
    return np.concatenate(parts, axis=-1).reshape(runs, K * (1 + d + d * d))


def _typical(weights: Floats, covariances: Floats) -> Floats:
    """Return the weighted average of the components' covariances, shape (..., 1, d, d)."""
    average: Floats = (weights[..., None, None] * covariances).sum(axis=-3, keepdims=True)
    return average
