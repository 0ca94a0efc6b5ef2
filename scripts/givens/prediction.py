"""Symbols for "Predicting the next tosses"."""

from typing import Any

import numpy as np
from scipy.integrate import fixed_quad
from scipy.optimize import brentq
from scipy.stats import pareto

from estimation import Beta, Binomial, PickOnceBox, Uniform, coin_likelihood
from scripts.givens.coin import any_coin
from textbook.formulas import derive
from textbook.givens import Draw, Symbols


def future_tosses(rng: Draw) -> Symbols:
    """`any_coin`, which is about to be tossed s more times for y heads."""
    s = rng.integer("s", 3, 12)
    rng.integer("y", 0, s)
    coin = any_coin(rng)
    forecasts = derive(
        coin | rng.drawn,
        mu=lambda posterior: posterior.mean,
        full=lambda posterior, s: posterior.predictive(s),
        plug_in=lambda mu, s: Binomial(s, mu),
    )

    def excess(copies: int, s: int) -> float:
        """The full variance over the plug-in's, less one, after copies of our tosses."""
        belief = coin["prior"].update(copies * rng.drawn["h"], tails=copies * rng.drawn["t"])
        return float(belief.predictive(s).variance / Binomial(s, belief.mean).variance - 1)

    return coin | forecasts | _FUTURE | {"excess": excess, "bend": _bend}


def any_forecast(rng: Draw) -> Symbols:
    """A model to stand for any: theta is a coin's bias, and x the heads in its next s tosses."""
    h, t, s = rng.integer("h", 1, 9), rng.integer("t", 1, 9), rng.integer("s", 2, 6)
    x = rng.integer("x", 0, s)
    rng.real("theta", 0.1, 0.9)
    posterior = Beta(2, 2).update(h, tails=t)
    forecast = posterior.predictive(s).pmf(x)
    orders = Binomial(s, 0.5).pmf(x) / coin_likelihood(0.5, x, tails=s - x)
    return {
        "theta_domain": (0, 1),
        "f_x_given_D": forecast,
        "f_theta_given_D": lambda theta: posterior.pdf(theta),
        "f_x_given_theta": lambda theta: Binomial(s, theta).pmf(x),
        "f_x_theta_given_D": lambda theta: forecast * posterior.update(x, tails=s - x).pdf(theta),
        "f_x_given_theta_D": lambda theta: (
            orders
            * coin_likelihood(theta, h + x, tails=t + s - x)
            / coin_likelihood(theta, h, tails=t)
        ),
    }


def jar_after_three_heads(rng: Draw) -> Symbols:
    """The jar of coins, and its chance of a run of s more heads once three have been seen."""
    rng.value("s", 10)
    jar = PickOnceBox([0, 0.5, 1], weights=[0.01, 0.98, 0.01])
    seen = [1, 1, 1]
    return {
        "two_headed": jar.weights[-1] / jar.probability(seen),
        "run": lambda s: jar.probability(seen + [1] * s) / jar.probability(seen),
    }


def short_record(rng: Draw) -> Symbols:
    """`future_tosses` with a flat prior and numbers small enough for a pencil."""
    rng.pins.setdefault("alpha", 1)
    rng.pins.setdefault("beta", 1)
    rng.integer("h", 2, 9)
    rng.integer("t", 2, 5)
    rng.pick("s", [20, 30, 50, 100])
    rng.pins |= rng.drawn
    return future_tosses(rng)


def perfect_record(rng: Draw) -> Symbols:
    """A flat prior, n successes in n trials, and s trials to come."""
    n, s = rng.pick("n", [9, 14, 19, 24, 49]), rng.pick("s", [10, 20, 30, 40])
    posterior = Beta(1, 1).update(heads=n)
    rng.integer("i", 1, 10)
    return {"posterior": posterior, "P_y_given_D": lambda y: posterior.predictive(s).pmf(y), "y": s}


def untossed_coin(rng: Draw) -> Symbols:
    """The chance of y heads in s tosses, under a flat prior and no data."""
    s = rng.integer("s", 3, 14)
    rng.integer("y", 0, s)
    return {"P_y": lambda y, s: Beta(1, 1).predictive(s).pmf(y)}


def numbered_taxis(rng: Draw) -> Symbols:
    """n numbers uniform up to θ, the largest m, and a Pareto prior. θ, x and c are above m."""
    seen = np.asarray(rng.value("seen", rng.uniform(1.5, 9, size=rng.integers(2, 7))))
    n, m = len(seen), float(seen.max())
    rng.real("theta", 2 * m, 3 * m)
    rng.real("x", 1.1 * m, 2 * m)
    rng.real("c", 1.1 * m, 2 * m)
    posterior = pareto(n + 1, scale=m)

    def predictive(x: float) -> float:
        """Average 1/θ over the θ above x. Writing θ = x/u makes the range that of u, 0 to 1."""
        return float(fixed_quad(lambda u: posterior.pdf(x / u) / u, 0, 1)[0])

    def beyond(c: float) -> float:
        """The chance that the next number exceeds c."""
        return float(fixed_quad(lambda u: (1 - u) * posterior.pdf(c / u) * c / u**2, 0, 1)[0])

    return {
        "n": n,
        "m": m,
        "L": lambda theta: np.prod(Uniform(0, theta).pdf(seen)),
        "f_theta": lambda theta: pareto.pdf(theta, 1),
        "f_x_given_theta": lambda x, theta: Uniform(0, theta).pdf(x),
        "f_theta_given_D": lambda theta: posterior.pdf(theta),
        "theta_law_given_D": posterior,
        "f_x_given_D": predictive,
        "peak": lambda: Uniform.fit(seen).high,
        "upper_limit": lambda level: brentq(lambda c: beyond(c) - (1 - level), m, 9 * m),
    }


def _bend(one: float, other: float, s: int) -> Any:
    """The chance of s heads for the coin midway between two, less the average of their chances."""
    first, middle, last = (Binomial(s, p).pmf(s) for p in (one, (one + other) / 2, other))
    return middle - (first + last) / 2


_FUTURE: Symbols = {
    "y_domain_rule": lambda s: range(s + 1),
    "y_law_given_D": lambda full: full,
    "y_law_given_p": lambda s, p: Binomial(s, p),
    "P_y_given_D": lambda y, full: full.pmf(y),
    "P_y_given_p": lambda y, s, p: Binomial(s, p).pmf(y),
    "P_HH_given_D_rule": lambda posterior: posterior.evidence(heads=2, tails=0),
    "P_ten_heads_given_D_rule": lambda posterior: posterior.evidence(heads=10, tails=0),
    "P_HT_given_D_rule": lambda posterior: posterior.evidence(heads=1, tails=1),
}
