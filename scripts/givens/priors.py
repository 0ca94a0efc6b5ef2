"""Symbols for "Priors and posteriors"."""

import numpy as np
from scipy.stats import geom

from estimation import Beta, PickOnceBox, coin_likelihood
from scripts.givens.coin import any_coin
from textbook.givens import Draw, Symbols


def jar_of_coins(rng: Draw) -> Symbols:
    """The columns of the table for a jar of fair coins, one two-tailed and one two-headed."""
    fair, h = rng.pick("fair", [8, 18, 48, 98, 198]), rng.integer("h", 2, 7)
    candidates = np.array([0, 0.5, 1])
    shares = np.array([1, fair, 1]) / (fair + 2)
    likelihoods = coin_likelihood(candidates, h, tails=0)
    return {
        "coins": fair + 2,
        "candidates": candidates,
        "shares": shares,
        "likelihoods": likelihoods,
        "products": shares * likelihoods,
        "evidence": shares @ likelihoods,
    }


def one_trick_coin(rng: Draw) -> Symbols:
    """A coin from a jar of m fair ones and a two-headed one has shown h heads running."""
    m, h = rng.integer("m", 2, 99), rng.integer("h", 2, 8)
    jar = PickOnceBox([0.5] * m + [1])
    return {
        "P_D_given_fair": coin_likelihood(0.5, h, tails=0),
        "P_trick_given_D": jar.weights[-1] / jar.probability([1] * h),
    }


def gamma_arguments(rng: Draw) -> Symbols:
    """Any positive number, a whole one, and the two parameters of a Beta function."""
    rng.real("a", 0.6, 5)
    rng.integer("n", 1, 8)
    rng.real("alpha", 0.6, 5, edges=(0.2, 40))
    rng.real("beta", 1, 5, edges=(0.2, 40))
    return {}


def total_and_share(rng: Draw) -> Symbols:
    """`gamma_arguments`, and a point (u, v) described also by its total and u's share of it."""
    u, v = rng.real("u", 0.2, 2), rng.real("v", 0.2, 2)
    return gamma_arguments(rng) | {"r": u + v, "p": u / (u + v)}


def whole_prior(rng: Draw) -> Symbols:
    """`any_coin` with small whole numbers throughout."""
    rng.integer("alpha", 2, 4)
    rng.integer("beta", 2, 4)
    rng.integer("h", 2, 3)
    rng.integer("t", 2, 3)
    rng.pins |= rng.drawn
    return any_coin(rng)


def unbroken_run(rng: Draw) -> Symbols:
    """`any_coin` with a flat prior, a run of n heads, and a threshold c for the bias."""
    n = rng.integer("n", 3, 9)
    rng.pick("c", [0.6, 0.7, 0.8, 0.9])
    rng.pins |= {"n": n, "h": n, "alpha": 1, "beta": 1}
    return any_coin(rng)


def resent_messages(rng: Draw) -> Symbols:
    """The geometric numbers of attempts that n messages needed, and a Beta prior for p."""
    attempts = np.asarray(rng.value("attempts", rng.integers(1, 6, size=rng.integers(2, 7))))
    prior = posterior = Beta(rng.real("alpha", 1.2, 6), rng.real("beta", 1.2, 6))
    p = rng.real("p", 0.05, 0.95)
    rng.integer("x", 1, 6)
    rng.integer("c", 2, 6)
    for x in attempts:
        posterior = posterior.update(1, tails=x - 1)
    return {
        "n": len(attempts),
        "S": attempts.sum(),
        "x_seq": attempts,
        "prior": prior,
        "posterior": posterior,
        "a": posterior.alpha,
        "b": posterior.beta,
        "mean_attempts": geom.mean(p),
        "posterior_attempts": lambda: np.mean(1 / posterior.quantile(np.arange(0.005, 1, 0.01))),
        "p_domain": (0, 1),
        "p_law_given_D": posterior,
        "f_x_given_p": lambda x, p: geom.pmf(x, p),
        "f_p_given_D": lambda p: posterior.pdf(p),
        "P_D_given_p": lambda p: geom.pmf(attempts, p).prod(),
        "P_D": prior.evidence(len(attempts), tails=int(np.sum(attempts - 1))),
    }
