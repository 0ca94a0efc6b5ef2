"""Symbols for "Three point estimates"."""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import invgamma

from estimation import Beta, Exponential, Gamma
from scripts.givens.coin import any_coin
from textbook.givens import Draw, Symbols


def coin_with_odds(rng: Draw) -> Symbols:
    """`any_coin`, with the odds r of its p and their posterior density g."""
    symbols = any_coin(rng)
    posterior = symbols["posterior"]

    def tails_worth() -> int:
        """How many more tails would move the mode to the peak of the density of the odds."""
        odds = _peak(posterior.odds_pdf, 500)
        misses = [posterior.update(tails=t).mode - odds / (1 + odds) for t in range(5)]
        return int(np.argmin(np.abs(misses)))

    return symbols | {
        "tails_worth": tails_worth,
        "rescaling": lambda p: posterior.odds_pdf(p / (1 - p)) / posterior.pdf(p),
        "r": rng.drawn["p"] / (1 - rng.drawn["p"]),
        "p_rule": lambda r: r / (1 + r),
        "g": lambda r, posterior: posterior.odds_pdf(r),
    }


def weighted_coin(rng: Draw) -> Symbols:
    """`any_coin`, with the weight w that its tosses carry in the posterior mean."""
    symbols = any_coin(rng)
    return symbols | {"w": _weight(symbols["prior"], rng.drawn["n"])}


def settling_estimates(rng: Draw) -> Symbols:
    """`any_coin`, and how far MAP and the mean are from ML with some multiples of its tosses."""
    symbols, h, t = any_coin(rng), rng.drawn["h"], rng.drawn["t"]

    def gaps(multiples: list[int]) -> Any:
        beliefs = [symbols["prior"].update(k * h, tails=k * t) for k in multiples]
        return np.abs(np.array([(each.mode, each.mean) for each in beliefs]) - symbols["p_hat"])

    return symbols | {"gaps": gaps}


def friendly_belief(rng: Draw) -> Symbols:
    """`any_coin` with whole pseudo-counts and a handful of tosses."""
    rng.integer("alpha", 2, 6)
    rng.integer("beta", 2, 9)
    rng.integer("h", 2, 12)
    rng.integer("t", 2, 12)
    rng.pins |= rng.drawn
    return any_coin(rng)


def shop_ratings(rng: Draw) -> Symbols:
    """A prior of a given mean and strength, and a new seller's unbroken run of good reviews."""
    typical, strength = rng.pick("typical", [0.6, 0.7, 0.8]), rng.pick("strength", [10, 20, 30])
    rng.integer("n", 3, 8)
    alpha = round(typical * strength)
    return {"alpha": alpha, "beta": strength - alpha}


def weight_of_data(rng: Draw) -> Symbols:
    """A prior, and the first number of tosses at which the data's weight in the mean is w."""
    prior = Beta(rng.integer("alpha", 2, 9), rng.integer("beta", 2, 9))
    w = rng.pick("w", [0.75, 0.8, 0.9, 0.95])
    return {"n": bisect_left(range(1000), w - 1e-9, key=lambda n: _weight(prior, n))}


def batch_purities(rng: Draw) -> Symbols:
    """n draws from Beta(θ, 1), an exponential prior on θ, and the posterior density g of 1/θ."""
    x = np.asarray(rng.value("purities", rng.uniform(0.3, 0.99, size=rng.integers(3, 9))))
    prior, theta = Gamma(1, rng.real("beta", 0.3, 2)), rng.real("theta", 0.5, 5)
    rng.real("x", 0.1, 0.9)
    rng.integer("k", 0, 5)
    rng.real("c", 0.5, 3)
    waits = -np.log(x)  # These are exponential, with rate θ.
    posterior = prior.update(waits=waits)

    def g(phi: Any) -> Any:
        return invgamma.pdf(phi, posterior.shape, scale=posterior.rate)

    return {
        "n": len(x),
        "x_seq": x,
        "S": waits.sum(),
        "posterior": posterior,
        "theta_domain": (0, np.inf),
        "theta_hat": Exponential.fit(waits).rate,
        "theta_hat_MAP": posterior.mode,
        "theta_law_given_D": posterior,
        "ell": lambda theta: Beta(theta, 1).log_likelihood(x),
        "f_x_given_theta": lambda x, theta: Beta(theta, 1).pdf(x),
        "f_theta": lambda theta: prior.pdf(theta),
        "f_theta_given_D": lambda theta: posterior.pdf(theta),
        "purer": -np.log((1 + x) / 2),
        "phi": 1 / theta,
        "phi_hat_MAP": lambda: _peak(g, 20),
        "phi_domain": (0, np.inf),
        "g": g,
    }


def _peak(density: Callable[[Any], Any], limit: float) -> float:
    """Where a density is highest, on a fine grid up to the limit."""
    grid = np.geomspace(0.01, limit, 4000)
    return float(grid[np.argmax(density(grid))])


def _weight(prior: Beta, n: int) -> float:
    """How far the mean moves as the fraction of heads in n tosses goes from zero to one."""
    return prior.update(heads=n).mean - prior.update(tails=n).mean
