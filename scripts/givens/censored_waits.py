"""Symbols for the lab on censored waits."""

import numpy as np
from scipy import optimize, stats

from estimation import Exponential
from textbook.givens import Draw, Symbols


def censored_waits(rng: Draw) -> Symbols:
    """Exponential waits, of which `m` were seen to end, watched for a total time `T`."""
    m = rng.integer("m", 2, 6)
    times = Exponential(rng.real("lam", 0.3, 3)).sample(m + 3, rng)

    def ell(lam: float) -> float:
        model = Exponential(lam)
        return float(model.log_likelihood(times[:m]) + np.log(model.sf(times[m:])).sum())

    guess = 1 / times.mean()
    return {
        "t": times[0],
        "f": lambda t, lam: Exponential(lam).pdf(t),
        "S": lambda t, lam: Exponential(lam).sf(t),
        "T": times.sum(),
        "ell": ell,
        "lam_hat": optimize.brentq(lambda x: ell(x * 1.00001) - ell(x / 1.00001), guess / 9, guess),
    }


def weibull_by_median(rng: Draw) -> Symbols:
    a, theta = rng.real("a", 0.5, 2), rng.real("theta", 1, 4)
    rng.real("t", 0.5, 4)
    scale = theta / stats.weibull_min.median(a)
    return {
        "f": lambda t: stats.weibull_min.pdf(t, a, scale=scale),
        "S": lambda t: stats.weibull_min.sf(t, a, scale=scale),
        "H": lambda t: -stats.weibull_min.logsf(t, a, scale=scale),
    }
