"""Symbols for counts, waits and uniform draws, and for the models of the lesson's questions."""

import math
from collections.abc import Callable

import numpy as np
from scipy import stats

from estimation import Bernoulli, Beta, Exponential, Gamma, Poisson, Uniform
from scripts.givens.families import any_exponential, any_poisson, any_uniform, family
from textbook.formulas import derive
from textbook.givens import Draw, Symbols


def poisson_counts(rng: Draw) -> Symbols:
    """`any_poisson`, with the total S and the posterior Gamma(a, b)."""
    return _with_total(any_poisson(rng), rng)


def exponential_waits(rng: Draw) -> Symbols:
    """`any_exponential`, with the total S and the posterior Gamma(a, b)."""
    return _with_total(any_exponential(rng), rng)


def _with_total(symbols: Symbols, rng: Draw) -> Symbols:
    return symbols | derive(
        rng.drawn | symbols,
        S=lambda x_seq: np.sum(x_seq),
        a=lambda posterior: posterior.shape,
        b=lambda posterior: posterior.rate,
    )


def uniform_waits(rng: Draw) -> Symbols:
    """`any_uniform`, with the estimate by moments."""
    symbols = any_uniform(rng)
    return symbols | derive(
        rng.drawn, theta_tilde=lambda x_seq: np.mean(x_seq) / Uniform(0, 1).mean
    )


def uniform_errors(rng: Draw) -> Symbols:
    """The typical misses of the two estimates of a uniform's end, as shares of it.

    `mle_order` is the power of n that the MLE's miss follows in large samples.
    """

    def mle_miss(n: int) -> float:
        return float(np.hypot(Beta(n, 1).sd, 1 - Beta(n, 1).mean))

    rng.integer("n", 2, 40)
    return {
        "moments_miss": lambda n: Uniform(0, 1).sd / Uniform(0, 1).mean / n**0.5,
        "average": lambda n: Gamma(n, n),  # of n draws of variance one
        "mle_miss": mle_miss,
        "mle_order": lambda n: n ** np.log2(mle_miss(2000) / mle_miss(1000)).round(),
    }


def longest_wait(rng: Draw) -> Symbols:
    """The largest of n uniform draws, as a random variable of its own, and c to unbias it."""
    n, theta = rng.integer("n", 2, 12, edges=(1, 40)), rng.real("theta", 1, 9)
    rng.real("u", 0, theta)
    largest = stats.beta(n, 1, scale=theta)
    return {
        "theta_hat": rng.uniform(0, theta),
        "theta_hat_law": largest,
        "c": theta / largest.mean(),
    }


def exponential_family(rng: Draw) -> Symbols:
    """A coin, a count or a wait, by its natural parameter η. Each has the statistic T(x) = x."""
    laws: dict[str, Callable[[float], Bernoulli | Poisson | Exponential]] = {
        "coin": lambda eta: Bernoulli(1 / (1 + np.exp(-eta))),
        "count": lambda eta: Poisson(np.exp(eta)),
        "wait": lambda eta: Exponential(-eta),
    }
    law = laws[rng.pick("kind", list(laws))]
    eta, n = rng.real("eta", -1.5, -0.3), rng.integer("n", 3, 9)
    sample = np.append(law(eta).sample(n - 2, rng=rng), [0, 1])

    def log_f(x: float, eta: float) -> float:
        return float(law(eta).log_likelihood([x]))

    def log_normaliser(eta: float) -> float:
        return -log_f(0, eta)

    return {
        "x": sample[0],
        "x_seq": sample,
        "x_law": law,
        "f": lambda x, eta: np.exp(log_f(x, eta)),
        "ell": lambda eta: law(eta).log_likelihood(sample),
        "T": lambda x: x,
        "A": log_normaliser,
        "r": lambda x: np.exp(log_f(x, -1) + x + log_normaliser(-1)),
    }


def a_few_counts(rng: Draw) -> Symbols:
    """S events in n weeks, and the Poisson that fits them."""
    n, total = rng.pick("n", [4, 5, 8, 10, 20]), rng.integer("S", 3, 12)
    fit = Poisson.fit([total] + [0] * (n - 1))
    return {"fit": fit, "lam": fit.rate}


def a_few_waits(rng: Draw) -> Symbols:
    """A Gamma prior in whole numbers, updated by n waits that add up to S."""
    prior = Gamma(rng.integer("alpha", 2, 4), rng.pick("beta", [5, 10, 20]))
    n, total = rng.integer("n", 3, 8), rng.pick("S", [15, 20, 30, 40])
    return {"posterior": prior.update(waits=np.full(n, total / n))}


def unequal_exposures(rng: Draw) -> Symbols:
    """Poisson counts from stretches of different lengths t_i, which add up to T."""
    n, rate = rng.integer("n", 2, 8), rng.real("lam", 0.5, 3)
    lengths = rng.uniform(0.5, 4, n)
    counts = rng.poisson(rate * lengths) + 1

    def ell(lam: float) -> float:
        return float(stats.poisson.logpmf(counts, lam * lengths).sum())

    def road_term(i: int) -> float:
        """Road i's log probability, without the factorial."""
        x = counts[i - 1]
        return float(Poisson(rate * lengths[i - 1]).logpmf(x) + math.lgamma(x + 1))

    return {
        "road_term": road_term,
        "x_seq": counts,
        "t_seq": lengths,
        "i": rng.integer("i", 1, n),
        "S": counts.sum(),
        "T": lengths.sum(),
        "ell": ell,
        "lam_domain": (0, np.inf),
        "lam_hat": Poisson.fit(counts).rate / lengths.mean(),
    }


def gamma_by_moments(rng: Draw) -> Symbols:
    """The Gamma whose mean and variance are those of a sample."""
    matched = Gamma(rng.real("alpha_tilde", 1, 9), rng.real("beta_tilde", 0.3, 3))
    rng.real("alpha", 1, 9)
    rng.real("beta", 0.3, 3)
    return {"x_bar": matched.mean, "v": matched.variance}


def rayleigh_speeds(rng: Draw) -> Symbols:
    """Rayleigh draws of scale σ, with both estimates of it."""
    rng.integer("n", 2, 30)
    symbols = family(
        rng,
        lambda sigma: stats.rayleigh(scale=sigma),
        sigma=(1, 6),
        fit=lambda x: stats.rayleigh.fit(x, floc=0)[1],
    )
    speeds = rng.drawn["x_seq"]
    return symbols | {
        "Q": np.sum(speeds**2),
        "R": np.log(speeds).sum(),
        "sigma_tilde": speeds.mean() / stats.rayleigh.mean(),
    }


def rayleigh_belief(rng: Draw) -> Symbols:
    """A Gamma prior on τ = 1/σ². Half a squared Rayleigh draw is an exponential wait of rate τ."""
    n, tau = rng.integer("n", 2, 12), rng.real("tau", 0.3, 2)
    prior = Gamma(rng.real("alpha", 1.2, 6), rng.real("beta", 0.5, 3))
    speeds = stats.rayleigh.rvs(scale=tau**-0.5, size=n, random_state=rng)
    posterior = prior.update(waits=speeds**2 / 2)
    return {
        "D": speeds,
        "Q": np.sum(speeds**2),
        "L": lambda tau: stats.rayleigh.pdf(speeds, scale=tau**-0.5).prod(),
        "f_tau": lambda tau: prior.pdf(tau),
        "f_tau_given_D": lambda tau: posterior.pdf(tau),
        "tau_domain": (0, np.inf),
        "tau_law": prior,
        "tau_law_given_D": posterior,
    }
