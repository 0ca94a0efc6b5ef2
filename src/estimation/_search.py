"""Finding a mixture's best fit: many starts, a faster EM, and a wary eye on collapse.

All the starts climb together, as rows of one array, because small problems cost NumPy more in
calls than in arithmetic. A row holds each component's weight, mean and covariance in turn.
"""

from typing import NamedTuple

import numpy as np

from estimation._em import Parameters, expect, maximise
from estimation._inputs import Floats
from estimation._normal import whiten
from estimation._rows import TINY, blocks, middle, squared_distances
from estimation.clustering import spread_seeds

STARTS = 24
ATTEMPTS = 4  # fresh sets of starts to try if every one collapses
HEATS = ((4, 8), (10, 3))  # after so many more leaps, keep so many of the leading starts
MAX_LEAPS = 20_000
TOLERANCE = 1e-9  # a gain in total log-likelihood; small, as EM's last gains are many and slow
SLIVER = 5  # a component this many times narrower than the typical one is suspect


class Climbers(NamedTuple):
    """Several runs of EM, one to a row."""

    here: Floats  # (runs, K, 1 + d + d²)
    height: Floats  # the log-likelihood here, or −∞ once a component has collapsed
    ahead: Floats  # one step of EM from here
    reach: Floats  # the longest leap to try next
    gain: Floats  # what the last leap added to the height

    def take(self, which: np.ndarray) -> "Climbers":
        return Climbers(*(part[which] for part in self))


class Search:
    """The hunt for the best mixture, in standard units so that the data's own do not matter."""

    def __init__(self, columns: Floats, covariance: Floats, K: int, covariance_type: str) -> None:
        self.K, self.covariance_type = K, covariance_type
        self.origin, self.units = middle(columns)[:, 0], np.sqrt(covariance.diagonal())
        self.columns = np.subtract(columns, self.origin[:, None], order="C") / self.units[:, None]
        self.whitener = whiten(covariance).matrix * self.units

    def best(self, rng: "np.random.Generator") -> Parameters:
        """Return the best converged fit, in the data's own units."""
        for _ in range(ATTEMPTS):
            with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
                finishers = self.race(self.starts(rng))
            if len(finishers.here):
                weights, means, covariances = self.unpack(finishers.here[0])
                covariances = covariances * np.outer(self.units, self.units)
                return Parameters(weights, self.origin + means * self.units, covariances)
        raise ValueError(
            f"from every start, one of the {self.K} components collapsed onto an outlier, tied "
            "values or too few points, where the likelihood has no maximum; use fewer components, "
            "remove outliers, or spread_rounded the ties"
        )

    def starts(self, rng: "np.random.Generator") -> Floats:
        """Cut the data into cells round K seeds, in varied ways, and fit each cell."""
        views = (self.columns, self.whitener @ self.columns)
        n, rows = self.columns.shape[1], []
        for batch in blocks(STARTS, self.K * n // 4 + 1):
            cells = []
            for start in range(STARTS)[batch]:
                view = views[start % 2]
                # Well-spread seeds find small, distant clusters; plain random ones resist outliers.
                spread = start % 3 < 2
                seeds = (
                    spread_seeds(view, self.K, rng)
                    if spread
                    else view[:, rng.choice(n, self.K, replace=False)]
                )
                distances = squared_distances(seeds, view)
                cells.append(distances == distances.min(axis=0))
            shares = np.divide(cells, np.sum(cells, axis=1, keepdims=True))
            weights, means, covariances = maximise(self.columns, shares, self.covariance_type)
            # Borrowing spread from the other cells gives a tiny cell room to grow.
            covariances = (covariances + _typical(weights, covariances)) / 2
            rows.append(_pack(Parameters(weights, means, covariances)))
        return np.concatenate(rows)

    def race(self, starts: Floats) -> Climbers:
        """Drop the laggards early and take the leaders to the top. Return these, best first."""
        ones = np.ones(len(starts))
        field, reserves = Climbers(starts, *self.step(starts), 4 * ones, np.inf * ones), []
        for leaps, places in HEATS:
            ranked = self.ranked(self.climb(field, leaps))
            field = ranked.take(np.arange(len(ranked.here))[:places])
            reserves.append(ranked.take(np.arange(len(ranked.here))[places:]))
        # A leader may only have been on its way to collapse.
        for group in (field, *reversed(reserves)):
            field = self.ranked(self.climb(group, MAX_LEAPS))
            if len(field.here):
                break
        if (field.gain[:1] > TOLERANCE).any():
            raise ValueError(
                f"EM had not converged after {3 * MAX_LEAPS} steps, as the data can hardly tell "
                f"{self.K} components apart; use fewer, or run em_steps and stop it yourself"
            )
        return field

    def climb(self, climbers: Climbers, leaps: int) -> Climbers:
        """Advance each run until it converges, collapses, or has made so many leaps."""
        for _ in range(leaps):
            moving = np.flatnonzero((climbers.gain > TOLERANCE) & (climbers.height > -np.inf))
            if not len(moving):
                break
            for part, moved in zip(climbers, self.leap(climbers.take(moving)), strict=True):
                part[moving] = moved
        return climbers

    def leap(self, climbers: Climbers) -> Climbers:
        """Follow the curve through two EM steps much further, unless that turns out worse.

        This is the squared extrapolation (SQUAREM) of Varadhan and Roland.
        """
        here, height, ahead, reach, _ = climbers
        plain_height, further = self.step(ahead)
        velocity, bend = ahead - here, further - 2 * ahead + here
        ratio = np.sqrt((velocity**2).sum(axis=(1, 2)) / ((bend**2).sum(axis=(1, 2)) + TINY))
        length = np.clip(ratio, 1, reach)
        t = length[:, None, None]
        _, landing = self.step(here + 2 * t * velocity + t**2 * bend)
        leap_height, beyond = self.step(landing)
        better = leap_height > plain_height
        new_height = np.where(better, leap_height, plain_height)
        return Climbers(
            np.where(better[:, None, None], landing, ahead),
            new_height,
            np.where(better[:, None, None], beyond, further),
            np.where(better, np.maximum(reach, 4 * length), np.maximum(length / 4, 2)),
            new_height - height,
        )

    def step(self, rows: Floats) -> tuple[Floats, Floats]:
        """Return each mixture's log-likelihood, and the mixture one EM step on."""
        heights, ahead = np.full(len(rows), -np.inf), np.zeros(rows.shape)
        for batch in blocks(len(rows), self.K * self.columns.shape[1]):
            weights, means, covariances = self.unpack(rows[batch])
            whitening = whiten(covariances)
            singular = whitening.is_singular(np.abs(means) + np.abs(self.origin / self.units))
            sound = ((weights > 0) & ~singular).all(axis=-1)
            shares, log_densities = expect(self.columns, weights, means, whitening)
            stepped = _pack(maximise(self.columns, shares, self.covariance_type))
            heights[batch][sound] = log_densities.sum(axis=-1)[sound]
            ahead[batch][sound] = stepped[sound]
        return heights, ahead

    def ranked(self, climbers: Climbers) -> Climbers:
        """Drop the collapsed runs, and sort the rest from best to worst.

        In any sample some d + 1 points lie almost in a plane, and a sliver of a component laid on
        them wins a high likelihood by luck. So a sliver gets no credit for d + 1 of its points,
        which a real, tight cluster can well afford.
        """
        climbers = climbers.take(climbers.height > -np.inf)
        weights, _, covariances = self.unpack(climbers.here)
        whiteners = whiten(covariances).matrix
        narrowness = np.linalg.eigvalsh(whiteners @ _typical(weights, covariances) @ whiteners.mT)
        luck = np.log(np.maximum(narrowness / SLIVER**2, 1)).sum(axis=(1, 2)) / 2
        return climbers.take(np.argsort((len(self.units) + 1) * luck - climbers.height))

    def unpack(self, rows: Floats) -> Parameters:
        d = len(self.units)
        covariances = rows[..., 1 + d :].reshape(*rows.shape[:-1], d, d)
        return Parameters(rows[..., 0], rows[..., 1 : 1 + d], covariances)


def _pack(parameters: Parameters) -> Floats:
    weights, means, covariances = parameters
    return np.concatenate([weights[..., None], means, covariances.reshape(*weights.shape, -1)], -1)


def _typical(weights: Floats, covariances: Floats) -> Floats:
    """Return the weighted average of the components' covariances, shape (..., 1, d, d)."""
    average: Floats = (weights[..., None, None] * covariances).sum(axis=-3, keepdims=True)
    return average
