"""EM with a memory: the same climb, without the long crawl at the end.

EM's step is the gradient times a matrix that would be right if we knew which component made each
point. Where components overlap it is far too short. Limited-memory BFGS corrects that matrix from
how the gradient changed over the last few steps. Several runs climb at once, one to a row.
"""

from collections import deque
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from estimation._checks.inputs import Floats

MEMORY = 16
LEAST_STEP_SIZE = 0.01  # a corrected step that fails even at this length is given up for EM's own
TOLERANCE = 1e-11  # on the next step's gain in total log-likelihood; tiny, as ridges are long


class Evaluation(NamedTuple):
    """The log-likelihood and its gradient at several points, one to a row."""

    log_likelihoods: Floats  # the log-likelihood, or −∞ where a component has collapsed
    gradients: Floats
    em_steps: Floats
    em_is_fast: NDArray[np.bool_]  # whether EM is moving quickly, and needs no help


class Differentiable(Protocol):
    def evaluate(self, points: Floats) -> Evaluation: ...

    def precondition(self, points: Floats, gradients: Floats) -> Floats:
        """Multiply by EM's matrix, which turns gradients into steps."""


class Runs(NamedTuple):
    points: Floats
    log_likelihoods: Floats
    converged: NDArray[np.bool_]

    def take(self, which: Any) -> Runs:
        return Runs(self.points[which], self.log_likelihoods[which], self.converged[which])


def ascend(objective: Differentiable, starts: Floats, max_steps: int) -> Runs:
    """Climb from each start until it converges, collapses, or runs out of steps."""
    if not len(starts):
        return Runs(starts, np.empty(0), np.empty(0, dtype=bool))
    points, here = starts.copy(), objective.evaluate(starts)
    moving = here.log_likelihoods > -np.inf
    step_sizes = np.zeros(len(points))  # the multiple of the corrected step to try; 0 for plain EM
    memory: deque[tuple[Floats, Floats, Floats]] = deque(maxlen=MEMORY)
    for _ in range(max_steps):
        plain = (step_sizes < LEAST_STEP_SIZE) | here.em_is_fast
        if plain.any():
            for _, _, inverse_curvature in memory:
                inverse_curvature[plain] = 0
        steps = _corrected_steps(objective, points, here.gradients, memory)
        moving &= plain | (np.abs(np.vecdot(steps, here.gradients)) > TOLERANCE)
        if not moving.any():
            break
        steps = np.where(plain[:, None], here.em_steps, step_sizes[:, None] * steps)
        there = Evaluation._make(part.copy() for part in here)
        for whole, part in zip(there, objective.evaluate((points + steps)[moving]), strict=True):
            whole[moving] = part
        rose = there.log_likelihoods > here.log_likelihoods
        # EM itself fails to rise only at the top, or over the edge of a collapse.
        moving &= rose | ~plain
        here.log_likelihoods[plain & (there.log_likelihoods == -np.inf)] = -np.inf

        change = np.where(rose[:, None], here.gradients - there.gradients, 0)
        curvature = np.vecdot(steps, change)
        memory.append((steps, change, np.where(curvature > 0, 1 / curvature, 0)))
        still_steep = curvature < 0.1 * np.vecdot(steps, here.gradients)
        step_sizes = np.where(rose, np.maximum(3 * step_sizes * still_steep, 1), step_sizes / 4)
        points[rose] += steps[rose]
        for old, new in zip(here, there, strict=True):
            old[rose] = new[rose]
    return Runs(points, here.log_likelihoods, ~moving)


def _corrected_steps(
    objective: Differentiable,
    points: Floats,
    gradients: Floats,
    memory: deque[tuple[Floats, Floats, Floats]],
) -> Floats:
    """Apply L-BFGS's two loops, with EM's matrix in the middle."""
    shares = []
    for step, change, inverse_curvature in reversed(memory):
        shares.append(inverse_curvature * np.vecdot(step, gradients))
        gradients = gradients - shares[-1][:, None] * change
    steps = objective.precondition(points, gradients)
    for step, change, inverse_curvature in memory:
        steps += (shares.pop() - inverse_curvature * np.vecdot(change, steps))[:, None] * step
    return steps
