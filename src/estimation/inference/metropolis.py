"""Draws from any density that you can write down, up to a constant."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from estimation._checks.functions import Bounds, Objective
from estimation._checks.inputs import (
    Floats,
    Seed,
    as_count,
    as_positive,
    as_sample,
)
from estimation._summary import table
from estimation._value import frozen

MOST_DRAWS = 10_000_000


class Chain:
    """The draws of `metropolis`: an array for each parameter, looked up by its name.

    Attributes:
        draws: The arrays as a dictionary, which pandas can make a table of.
        acceptance_rate: The share of proposals that were taken.

    Examples:
        >>> chain = metropolis(
        ...     lambda x: -x**2 / 2, {"x": 0},
        ...     5000, rng=0)
        >>> chain["x"].shape
        (5000,)
    """

    def __init__(self, names: list[str], start: Floats, draws: Floats) -> None:
        self.draws: dict[str, Floats] = dict(zip(names, frozen(draws.T), strict=True))
        self.acceptance_rate = float(np.diff(draws, axis=0, prepend=[start]).any(axis=1).mean())

    def __getitem__(self, name: str) -> Floats:
        return self.draws[name]

    def __repr__(self) -> str:
        rows = [
            (name, draws.mean(), draws.std(), round(effective_sample_size(draws)))
            for name, draws in self.draws.items()
        ]
        summary = table(("mean", "sd", "effective"), rows)
        return f"{summary}\naccepted {self.acceptance_rate:.0%}"


def metropolis(
    log_density: Callable[..., float],
    start: Mapping[str, float],
    n: int,
    rng: Seed = None,
    *,
    bounds: Bounds | None = None,
    step: float | Mapping[str, float] | None = None,
) -> Chain:
    r"""Return $n$ dependent draws from a density, by a random walk that prefers to go uphill.

    Each proposal $\theta'$ is a Gaussian jump from $\theta$, and is taken with probability

    $$\min\left(1, \frac{g(\theta')}{g(\theta)}\right).$$

    Args:
        log_density: A function of named parameters that returns $\log g$, give or take a constant.
        start: A first value of each parameter.
        n: The number of draws, at most ten million.
        rng: A seed or a generator.
        bounds: `(low, high)` for any parameter that has limits, as for `maximum_likelihood`.
        step: The jumps' standard deviation: one number, or one for each name. The chain then
            begins at `start`. Without it, a warm-up walks in from the start and fits the jumps to
            the density's shape, and its draws are thrown away.

    Examples:
        >>> def log_g(p):
        ...     return np.log(p**10 * (1 - p)**4)
        >>> chain = metropolis(
        ...     log_g, {"p": 0.5}, 20_000, rng=0,
        ...     bounds={"p": (0, 1)})
        >>> print(chain["p"].mean().round(2))
        0.69
    """
    n = as_count(n, "n", minimum=1)
    if n > MOST_DRAWS:
        raise ValueError(f"n must be at most {MOST_DRAWS:,}, got {n:,}; run several chains")
    log_g = Objective(log_density, start, bounds, "log_density")
    generator = np.random.default_rng(rng)
    with np.errstate(all="ignore"):
        if step is None:
            theta, shape = _warm_up(log_g, generator)
        else:
            theta, shape = log_g.start, np.diag(_step_sizes(step, log_g.names))
        jumps = generator.normal(size=(n, len(theta))) @ shape
        draws = random_walk(log_g, theta, jumps, generator)
    return Chain(log_g.names, theta, draws)


def random_walk(
    log_g: Callable[[Floats], float],
    theta: Floats,
    jumps: Floats,
    rng: np.random.Generator,
) -> Floats:
    """Propose each jump in turn, and record where the walk stands after it."""
    draws = np.empty_like(jumps)
    u = rng.random(len(jumps))
    log_u = np.log(u)
    here = log_g(theta)
    for i, jump in enumerate(jumps):
        proposal = theta + jump
        there = log_g(proposal)
        if log_u[i] < there - here:
            theta = proposal
            here = there
        draws[i] = theta
    return draws


def effective_sample_size(draws: ArrayLike) -> float:
    r"""Return how many independent draws would fix a mean as well as these dependent ones do.

    $$\frac{n}{1 + 2 \sum_{k \ge 1} \rho_k}$$

    Here $\rho_k$ is the correlation of draws $k$ steps apart. The sum stops at the first pair of
    neighbouring terms that is not positive, since from there on the estimates are mostly noise.

    Examples:
        >>> rng = np.random.default_rng(0)
        >>> x = rng.normal(size=5000).repeat(4)
        >>> round(effective_sample_size(x), -3)
        5000.0
    """
    x = as_sample(draws, "draws")
    n = len(x)
    if x.min() == x.max():
        return 1.0
    spectrum = np.abs(np.fft.rfft((x - x.mean()) / np.ptp(x), 2 * n)) ** 2
    covariances = np.fft.irfft(spectrum)[: n - n % 2]
    pairs = (covariances / covariances[0]).reshape(-1, 2).sum(axis=1)
    kept = pairs[np.logical_and.accumulate(pairs > 0)]
    return float(n / max(2 * kept.sum() - 1, 1))


def _step_sizes(step: float | Mapping[str, float], names: list[str]) -> list[float]:
    if not isinstance(step, Mapping):
        return [as_positive(step, "step")] * len(names)
    if set(step) != set(names):
        raise ValueError(f"step must name {', '.join(names)}, or be one number; got {step!r:.60}")
    return [as_positive(step[name], f"the step of {name}") for name in names]


def _warm_up(log_g: Objective, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Return a typical point, and a matrix that turns standard Gaussian draws into good jumps."""
    theta, k = log_g.start, len(log_g.start)
    # One parameter at a time, with steps that grow or shrink fast enough to find any units.
    sizes = np.where(theta == 0, 1, np.abs(theta))
    for sweep in range(600):
        for j in range(k):
            jump = np.diag(sizes * rng.normal())[[j]]
            before, theta = theta[j], random_walk(log_g, theta, jump, rng)[0]
            sizes[j] *= (2 if sweep < 500 else 1.1) ** (1 if theta[j] != before else -1)
    # Then all together, with jumps shaped like the draws so far.
    shape = np.diag(sizes) / math.sqrt(k)
    for length in [100] * 10 + [200, 400, 600]:
        draws = random_walk(log_g, theta, rng.normal(size=(length * k, k)) @ shape, rng)
        spread = (draws - draws.mean(axis=0)) * 2.38 / math.sqrt(k * len(draws))
        # The QR factor is a square root of the covariance. A little of the old keeps it whole.
        theta, shape = draws[-1], np.linalg.qr(np.vstack([spread, shape / 4]), mode="r")
    if _has_run_away(log_g, draws):
        raise ValueError(
            f"the chain ran away to {log_g.describe(theta)}, so the density has no finite total. "
            "If log_density returns minus the log, drop the minus; if not, add a prior or bounds"
        )
    return theta, shape


def _has_run_away(log_g: Objective, draws: Floats) -> bool:
    """Tell whether the walk is stuck on an infinite spike, or the density is as high far away."""
    theta, ranges = draws[-1], np.ptp(draws, axis=0)
    if not (ranges > np.maximum(256 * np.spacing(np.abs(theta)), 1e-100)).all():
        return True
    far = 1e6 * np.diag(ranges + np.abs(theta))
    near_zero = theta * np.where(np.eye(len(theta)), 1e-20, 1)
    return any(log_g(theta + jump) >= log_g(theta) for jump in [*far, *-far]) or any(
        log_g(point) > log_g(theta) + math.log(1e20) for point in near_zero
    )
