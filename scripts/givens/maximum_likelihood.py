"""Symbols for the recipe of maximum likelihood, and for boxes that report a coin indirectly."""

from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.stats import pareto

from estimation import (
    Bernoulli,
    Binomial,
    coin_likelihood,
    coin_log_likelihood,
    coin_relative_likelihood,
    coin_score,
    count_tosses,
)
from scripts.givens.coin import any_coin
from textbook.givens import Draw, Symbols


def coin_as_any_model(rng: Draw) -> Symbols:
    """Statements about any model f(x; θ), to be tried on a coin."""
    coin = any_coin(rng)
    tosses = coin["x_seq"]
    return {
        "x_seq": tosses,
        "theta": rng.drawn["p"],
        "theta_domain": (0, 1),
        "theta_hat": Bernoulli.fit(tosses).p,
        "f": lambda x, theta: Bernoulli(theta).pmf(x),
        "L": lambda theta: coin_likelihood(theta, rng.drawn["h"], tails=rng.drawn["t"]),
        "ell": lambda theta: Bernoulli(theta).log_likelihood(tosses),
    }


def any_peak(rng: Draw) -> Symbols:
    """`any_coin`, with the width of a likelihood at half its height."""

    def width(h: int, t: int) -> float:
        return float(np.mean(coin_relative_likelihood(np.linspace(0, 1, 501), h, tails=t) > 0.5))

    return any_coin(rng) | {"width": width}


def coin_by_its_odds(rng: Draw) -> Symbols:
    """`any_coin`, with g for the odds of heads, and a search for the best odds."""
    coin = any_coin(rng)

    def slope(odds: float) -> float:
        return float(coin_score(odds / (1 + odds), rng.drawn["h"], tails=rng.drawn["t"]))

    return coin | {
        "theta_hat": coin["p_hat"],
        "g": lambda theta: theta / (1 - theta),
        "best_odds": lambda: brentq(slope, 0.01, 100),
    }


def tosses_all_alike(rng: Draw) -> Symbols:
    """`any_coin` that has shown only heads, or only tails."""
    n = rng.integer("n", 2, 9)
    rng.pick("h", [0, n])
    return any_coin(rng)


def waits_for_heads(rng: Draw) -> Symbols:
    """A box tosses until heads appears, n times over, and reports how long each wait was."""
    waits = np.asarray(rng.value("waits", rng.integers(2, 8, size=rng.integers(2, 8))))
    rng.real("p", 0.05, 0.95)
    rng.integer("x", 1, 6)

    def one_wait(x: int) -> list[int]:
        return [0] * (int(x) - 1) + [1]

    def behind(waits: Any) -> Any:
        return np.concatenate([one_wait(wait) for wait in waits])

    tosses = behind(waits)
    return {
        "n": len(waits),
        "S": waits.sum(),
        "t": count_tosses(tosses).tails,
        "x_seq": waits,
        "one_wait": one_wait,
        "fit_waits": lambda waits: Bernoulli.fit(behind(waits)).p,
        "p_domain": (0, 1),
        "p_hat": Bernoulli.fit(tosses).p,
        "f": lambda x, p: np.prod(Bernoulli(p).pmf(one_wait(x))),
        "ell": lambda p: Bernoulli(p).log_likelihood(tosses),
    }


def lamp_for_two_heads(rng: Draw) -> Symbols:
    """A box tosses twice a press and lights a lamp for two heads: h flashes in n presses."""
    n = rng.pick("n", [20, 25, 40, 50, 100])
    h = rng.integer("h", 2, n - 2)
    rng.real("p", 0.05, 0.95)

    def flash(p: float) -> float:
        return float(Binomial(2, p).pmf(2))

    return {
        "p_domain": (0, 1),
        "P_flash_rule": flash,
        "p_hat": brentq(lambda p: coin_score(flash(p), h, tails=n - h), 0.01, 0.999),
        "ell": lambda p: coin_log_likelihood(flash(p), h, tails=n - h),
    }


def off_the_peak(rng: Draw) -> Symbols:
    """`any_coin` with counts and a candidate p whose two pulls are easy to work out by hand."""
    rng.pick("p", [0.2, 0.25, 0.4, 0.5, 0.6, 0.75])
    rng.pick("n", [20, 24, 30])
    rng.pick("h", [6, 9, 12, 15, 18])
    return any_coin(rng)


def two_candidates(rng: Draw) -> Symbols:
    """`any_coin` with a handful of tosses, and a candidate p to set against a fair coin."""
    rng.pick("p", [0.6, 0.7, 0.8, 0.9])
    rng.integer("t", 2, 3)
    rng.value("n", rng.integer("h", 3, 7) + rng.drawn["t"])
    return any_coin(rng)


def pareto_incomes(rng: Draw) -> Symbols:
    """n incomes from a Pareto density with index α, none of them below the threshold c."""
    c = rng.real("c", 2, 40)
    rng.real("alpha", 1.2, 4)
    rng.real("x", c, 5 * c)
    drawn = pareto(2, scale=c).rvs(rng.integers(3, 30), random_state=rng)
    incomes = np.asarray(rng.value("incomes", drawn))
    return {
        "n": len(incomes),
        "x_seq": incomes,
        "S": np.log(incomes / c).sum(),
        "alpha_domain": (0, np.inf),
        "alpha_hat": pareto.fit(incomes, floc=0, fscale=c)[0],
        "fit_index": lambda incomes: pareto.fit(incomes, floc=0, fscale=c)[0],
        "f": lambda x, alpha, c: pareto.pdf(x, alpha, scale=c),
        "ell": lambda alpha, c: pareto.logpdf(incomes, alpha, scale=c).sum(),
        "share_above": lambda x, alpha, c: pareto.sf(x, alpha, scale=c),
    }
