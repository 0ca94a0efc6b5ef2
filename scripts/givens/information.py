"""Symbols for the score, the information and the errors that follow from them."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy import optimize, stats

from estimation import (
    Bernoulli,
    Binomial,
    Exponential,
    Gamma,
    Gaussian,
    Poisson,
    critical_value,
    maximum_likelihood,
    strike_lengths,
)
from scripts.givens.families import any_exponential, family
from textbook.formulas import derive
from textbook.givens import Draw, Symbols

_STEP = 1e-3
_WAITS, _CHANCES = np.polynomial.laguerre.laggauss(3)


def _slope(function: Callable[[float], Any], at: float) -> float:
    """A derivative to about ten digits, from four values."""
    step = _STEP * at
    values = [function(at + k * step) for k in (-2, -1, 1, 2)]
    return float(np.dot([1, -8, 8, -1], values) / (12 * step))


def _curvature(function: Callable[[float], Any], at: float) -> float:
    """Minus the second derivative."""
    return -_slope(lambda x: _slope(function, x), at)


def regular_model(rng: Draw) -> Symbols:
    """Statements about any regular model f(x; θ), to be tried on an exponential's mean.

    Its score is linear in x, so three of Gauss's points give the averages exactly.
    """
    theta, n = rng.real("theta", 0.5, 3), rng.integer("n", 2, 3)
    waits = Exponential(1 / theta).sample(n, rng=rng)

    def ell(theta: float, x_seq: Any) -> float:
        return sum(-math.log(theta) - x / theta for x in x_seq)

    return {
        "x": waits[0],
        "x_seq": waits,
        "x_domain": (0, np.inf),
        "x_law": lambda theta: list(zip(theta * _WAITS, _CHANCES, strict=True)),
        "f": lambda x, theta: math.exp(ell(theta, [x])),
        "ell": ell,
        "score": lambda theta: _slope(lambda theta: ell(theta, waits), theta),
        "theta_hat": Exponential.fit(waits).mean,
        "I_1": lambda theta: 1 / Exponential(1 / theta).variance,
        "I": lambda theta, n: n / Exponential(1 / theta).variance,
        "J": _curvature(lambda theta: ell(theta, waits), waits.mean()),
    }


def two_estimators(rng: Draw) -> Symbols:
    """Two Poisson counts, and an unbiased estimate of θ that weights them unequally."""
    rng.value("n", 2)
    weight = rng.real("w", 0.55, 0.9)
    symbols = family(rng, lambda theta: Poisson(theta), theta=(0.3, 1), fit=np.mean)
    return (
        symbols
        | {"I": lambda theta, n: n / Poisson(theta).variance, "over_bound": _over_bound}
        | derive(rng.drawn, theta_tilde=lambda x_seq: np.dot([weight, 1 - weight], x_seq))
    )


def _over_bound(p: float, n: int = 10) -> float:
    """The mean squared error of a coin's estimate with a head and a tail added, less the bound."""
    heads = np.arange(n + 1)
    error = Binomial(n, p).pmf(heads) @ ((heads + 1) / (n + 2) - p) ** 2
    return float(error - Bernoulli(p).variance / n)


def one_draw_estimator(rng: Draw) -> Symbols:
    """The data as one exponential wait D, which is itself an unbiased estimate of its mean θ."""
    wait = rng.real("D", 0.5, 3)
    rng.real("theta", 0.5, 3)
    return {
        "D_law": lambda theta: list(zip(theta * _WAITS, _CHANCES, strict=True)),
        "D_domain": (0, np.inf),
        "L": lambda theta, D: math.exp(-D / theta) / theta,
        "ell": lambda theta, D: -D / theta - math.log(theta),
        "theta_tilde": wait,
        "theta_tilde_rule": lambda D: D,
    }


def large_sample(rng: Draw) -> Symbols:
    """An exponential's rate θ from so many waits that the approximations hold to a few per cent."""
    theta, n = rng.real("theta", 0.5, 3), rng.integer("n", 20_000, 40_000)
    total = Gamma(n, theta)
    totals = total.mean + total.sd * np.arange(-6, 7)
    estimates, chances = n / totals, total.pdf(totals) / total.pdf(totals).sum()
    estimate = estimates[rng.pick("place", [5, 7])]

    def ell(theta: float) -> float:
        return float(n * math.log(theta) - theta * n / estimate)

    return {
        "tolerance": 0.03,
        "theta_hat": estimate,
        "theta_hat_law": list(zip(estimates, chances, strict=True)),
        "ell": ell,
        "I": lambda theta: n * Exponential(theta).variance,
        "I_1": lambda theta: Exponential(theta).variance,
        "J": _curvature(ell, estimate),
        "se": _curvature(ell, estimate) ** -0.5,
        "g": lambda theta: theta**-2,
        "bell_variance": _bell_variance,
        "estimate_skew": lambda n: stats.invgamma.stats(n, moments="s"),
    }


def _bell_variance(information: float) -> float:
    """The variance of the Gaussian whose log density drops along the parabola of that curvature."""

    def excess(log_variance: float) -> float:
        bell = Gaussian(0, math.exp(log_variance))
        return float(np.log(2 * (bell.logpdf(0) - bell.logpdf(1)) / information))

    return math.exp(optimize.brentq(excess, -20, 0))


def rate_information(rng: Draw) -> Symbols:
    """`any_exponential`, with both kinds of information, and the chance of a wait beyond c."""
    symbols = any_exponential(rng)
    waits, c = rng.drawn["x_seq"], rng.real("c", 0.5, 3)
    information = _curvature(lambda lam: symbols["ell"](lam, waits), symbols["lam_hat"])
    return symbols | {
        "S": waits.sum(),
        "S_rule": lambda x_seq: np.sum(x_seq),
        "J": information,
        "se": information**-0.5,
        "I": lambda lam, n: n * Exponential(lam).variance,
        "g": lambda lam: Exponential(lam).sf(c),
        "mean_estimate": lambda lam, n: stats.invgamma.mean(n, scale=n * lam),
    }


def the_strikes(rng: Draw) -> Symbols:
    """The exponential fit to the strikes, by its rate and by the chance of passing c days."""
    days, c = strike_lengths(), 100
    return {
        "x_seq": days,
        "n": len(days),
        "c": c,
        "level": 0.95,
        "z": critical_value(0.95),
        "lam_hat": Exponential.fit(days).rate,
        "chance": Exponential.fit(days).sf(c),
        "g": lambda lam: Exponential(lam).sf(c),
        **_strike_fits(),
    }


@cache
def _strike_fits() -> Symbols:
    days = strike_lengths()
    by_rate = maximum_likelihood(
        lambda rate: Exponential(rate).log_likelihood(days), {"rate": 0.02}, {"rate": (1e-9, None)}
    )
    by_chance = maximum_likelihood(
        lambda q: Exponential(-np.log(q) / 100).log_likelihood(days),
        {"q": 0.1},
        {"q": (1e-9, 0.99)},
    )
    return {
        "se": by_rate.standard_errors["rate"],
        "J": 1 / by_rate.covariance[0, 0],
        "chance_se": by_chance.standard_errors["q"],
        "chance_interval": by_chance.interval("q"),
    }


def weibull_waits(rng: Draw) -> Symbols:
    """A Weibull of shape a and scale b."""
    symbols = family(rng, lambda a, b: stats.weibull_min(a, scale=b), a=(0.7, 2), b=(1, 5))
    return symbols | {
        "beyond": stats.weibull_min.sf(rng.drawn["x"], rng.drawn["a"], 0, rng.drawn["b"]),
        "hazard": lambda x, a: stats.weibull_min.pdf(x, a) / stats.weibull_min.sf(x, a),
    }


def counted_events(rng: Draw) -> Symbols:
    """S events in n weeks, with the curvature of the Poisson log-likelihood."""
    n, total = rng.pick("n", [10, 20, 25, 40, 50]), rng.integer("S", 20, 90)
    counts = [total] + [0] * (n - 1)
    rate = Poisson.fit(counts).rate

    def ell(lam: float) -> float:
        return Poisson(lam).log_likelihood(counts)

    information = _curvature(ell, rate)
    rng.real("lam", 0.5, 5)
    return {"ell": ell, "lam_hat": rate, "J": information, "se": information**-0.5}


def geometric_waits(rng: Draw) -> Symbols:
    """Tosses up to the first head, n times over."""
    rng.real("p", 0.3, 0.9)
    n = rng.integer("n", 2, 12)
    symbols = family(
        rng,
        lambda p: stats.geom(p),
        p=(0.3, 0.9),
        total=lambda n, p: stats.nbinom(n, p, loc=n),
    )
    return symbols | {
        "S": rng.drawn["x_seq"].sum(),
        "S_rule": lambda x_seq: np.sum(x_seq),
        "I": lambda p: n * stats.geom(p).var() / (1 - p) ** 2,
    }


def log_odds(rng: Draw) -> Symbols:
    """h heads and t tails, with the standard error from the curvature in the log-odds."""
    h, t = rng.integer("h", 2, 30), rng.integer("t", 2, 30)
    n, p_hat = h + t, Binomial.fit(h, h + t).p

    def ell(shifted: float) -> float:
        return float(Binomial(n, 1 / (1 + np.exp(5 - shifted))).logpmf(h))

    return {
        "n": n,
        "p_hat": p_hat,
        "p": rng.real("p", 0.1, 0.9),
        "g": lambda p: Bernoulli(p).logpmf(1) - Bernoulli(p).logpmf(0),
        "se": _curvature(ell, 5 + np.log(h / t)) ** -0.5,
    }


def claimed_rate(rng: Draw) -> Symbols:
    """n waits of a given average, against a claim about their mean."""
    waits = np.full(rng.pick("n", [10, 20, 25, 40]), rng.pick("average", [6, 7, 8, 14, 15]))
    claimed = Exponential(1 / rng.pick("claim", [10, 12]))
    best, null = Exponential.fit(waits).log_likelihood(waits), claimed.log_likelihood(waits)
    at_rate = Exponential(rng.real("lam", 0.05, 0.2)).log_likelihood(waits)
    return {"best": best, "null": null, "S": waits.sum(), "at_rate": at_rate}


def centred_errors(rng: Draw) -> Symbols:
    """Gaussian errors with mean zero and standard deviation σ, whose squares add up to Q."""
    errors = rng.normal(0, rng.real("sigma", 0.5, 3), rng.integer("n", 2, 12))

    def ell(sigma: float) -> float:
        return Gaussian(0, sigma**2).log_likelihood(errors)

    estimate = Gaussian.fit([*errors, *-errors]).variance ** 0.5
    return {
        "Q": np.sum(errors**2),
        "ell": ell,
        "sigma_hat": estimate,
        "J": _curvature(ell, estimate),
    }


def bulbs_on_test(rng: Draw) -> Symbols:
    """n exponential lives, watched until time c: m of them end, in a total time on test of T."""
    n, rate, c = rng.integer("n", 3, 30), rng.real("lam", 0.3, 2), rng.real("c", 0.5, 3)
    lives = np.append(Exponential(rate).sample(n - 1, rng=rng), c / 2)
    ended = np.asarray(rng.value("failures", lives[lives < c]))
    m = len(ended)

    def log_likelihood(lam: float) -> float:
        law = Exponential(lam)
        return float(law.log_likelihood(ended) + (n - m) * np.log(law.sf(c)))

    total = ended.sum() + (n - m) * c
    estimate = Exponential.fit(np.full(m, total / m)).rate
    information = _curvature(log_likelihood, estimate)
    rng.real("x", 0.1, 3)
    return {
        "m": m,
        "T": total,
        "x_seq": ended,
        "ell": log_likelihood,
        "lam_domain": (0, np.inf),
        "lam_hat": estimate,
        "J": information,
        "se": information**-0.5,
        "g": lambda lam: Exponential(lam).quantile(0.5),
        "median_se": abs(_slope(lambda lam: Exponential(lam).quantile(0.5), estimate))
        / information**0.5,
        "m_law": lambda n, lam, c: Binomial(n, Exponential(lam).cdf(c)),
        "I": lambda lam, n, c: n * _censored_information(lam, c),
    }


def _censored_information(rate: float, c: float) -> float:
    """The mean square of one bulb's score, by Gauss's rule over the lives that end."""
    nodes, weights = np.polynomial.legendre.leggauss(20)
    law, x = Exponential(rate), c * (nodes + 1) / 2
    return float(c / 2 * weights @ ((law.mean - x) ** 2 * law.pdf(x)) + c**2 * law.sf(c))
