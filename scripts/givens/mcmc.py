"""Symbols for "Markov chain Monte Carlo". Statements about any posterior are tried on a coin's."""

from functools import cache
from typing import Any

import numpy as np
from scipy import special, stats

from estimation import (
    Beta,
    Exponential,
    Gamma,
    Gaussian,
    LogisticRegression,
    StickyBox,
    coin_likelihood,
    maximum_likelihood,
    shuttle_flights,
)
from textbook.givens import Draw, Symbols

_LAUNCH, _USUAL, _PRIOR_SD = 31, 70, 2.5


def shuttle_posterior(rng: Draw) -> Symbols:
    """The posterior of the flights' two weights, on a finer and wider grid than the lesson's."""
    degrees, damaged = shuttle_flights()
    w_0, w_1, _ = _grid()
    mass = _mass(_PRIOR_SD)
    slope_mean = np.sum(mass * w_1)
    return {
        "n": len(degrees),
        "launch": _LAUNCH,
        "usual": _USUAL,
        "tau": _PRIOR_SD,
        "narrow": 1,
        "wide": 5,
        "plug_in": LogisticRegression.fit(degrees, damaged).predict(_LAUNCH),
        "laplace": _laplace(),
        "slope_mean": slope_mean,
        "slope_sd": np.sqrt(np.sum(mass * (w_1 - slope_mean) ** 2)),
        "slope_for_cold": w_1[w_1 * (_LAUNCH - _USUAL) > 0].max(),  # where cold raises the risk
        "cold_harms": mass[w_1 < 0].sum(),
        "mean_risk": _risk_under(_PRIOR_SD),
        "usual_risk": np.sum(mass * special.expit(w_0)),
        "risk_under": _risk_under,
    }


def coin_with_no_formula(rng: Draw) -> Symbols:
    """Likelihood, prior, their product g, and the exact posterior and evidence."""
    h, t = rng.integer("h", 1, 9), rng.integer("t", 1, 9)
    prior = Beta(rng.real("alpha", 1.5, 4), rng.real("beta", 1.5, 4))
    posterior = prior.update(heads=h, tails=t)
    evidence = stats.betabinom.pmf(h, h + t, prior.alpha, prior.beta) / special.comb(h + t, h)
    rng.real("theta", 0.2, 0.8)
    return {
        "theta_domain": (0, 1),
        "L": lambda theta: coin_likelihood(theta, h, tails=t),
        "f": lambda theta: prior.pdf(theta),
        "g": lambda theta: evidence * posterior.pdf(theta),
        "f_theta_given_D": lambda theta: posterior.pdf(theta),
        "P_D": evidence,
    }


def near_a_sharp_peak(rng: Draw) -> Symbols:
    """A posterior from many tosses, and a point near its mode."""
    posterior = Beta(rng.integer("a", 3000, 4000), rng.integer("b", 5000, 6000))
    return {
        "theta": posterior.mode + rng.real("away", -1.5, 1.5) * posterior.sd,
        "theta_hat": posterior.mode,
        "J": _curvature(posterior.logpdf, posterior.mode),
        "g": lambda theta: posterior.pdf(theta),
        "f_theta_given_D": lambda theta: posterior.pdf(theta),
        "Normal": Gaussian,
        "tolerance": 0.02,
    }


def independent_draws(rng: Draw) -> Symbols:
    """M independent risks, each with three possible values, so that expectations are exact."""
    risks, M = rng.uniform(0, 1, 3), rng.integer("M", 2, 4)
    return {
        "r": risks[0],
        "r_seq": rng.choice(risks, M),
        "r_law": [(risk, 1 / 3) for risk in risks],
        "r_bar_rule": lambda r_seq: np.mean(r_seq),
    }


def any_proposal(rng: Draw) -> Symbols:
    """A Gaussian jump between two points of a coin's posterior."""
    size = rng.real("size", 0.2, 0.5)
    return _proposal(rng, lambda theta, theta_prime: Gaussian(theta, size**2).pdf(theta_prime))


def lopsided_proposal(rng: Draw) -> Symbols:
    """The same, with jumps that drift one way."""
    drift = rng.real("drift", 0.05, 0.2)
    symbols = _proposal(
        rng, lambda theta, theta_prime: Gaussian(theta + drift, 0.1).pdf(theta_prime)
    )
    # A move downhill and with the drift, against the chance that plain Metropolis would give it.
    g, peak = symbols["g"], Beta(rng.drawn["a"], rng.drawn["b"]).mode
    return symbols | {"easy_move_change": symbols["A"](peak, peak + 0.1) - g(peak + 0.1) / g(peak)}


def sticky_draws(rng: Draw) -> Symbols:
    """A long run of the sticky box, whose tosses k apart have the correlation copy ** k."""
    copy, M = rng.real("copy", 0.2, 0.5), rng.integer("M", 150, 200)
    return {
        "rho_seq": copy ** np.arange(1, 400),
        "M_eff": StickyBox(copy).effective_sample_size(M),
        "tolerance": 0.01,
    }


def on_the_log_scale(rng: Draw) -> Symbols:
    """A Gamma parameter θ, and its logarithm φ."""
    shape = rng.real("shape", 1.5, 5)
    rng.real("phi", -1, 1.5)
    return {
        "theta_rule": lambda phi: np.exp(phi),
        "f_theta": lambda theta: Gamma(shape, 1).pdf(theta),
        "f_phi": lambda phi: stats.loggamma.pdf(phi, shape),
    }


def two_heights(rng: Draw) -> Symbols:
    """The log density at a chain's present point, and at a lower proposal."""
    rng.pick("here", [-11.8, -12.1, -12.5])
    rng.pick("there", [-12.9, -13.3, -13.7, -14.4])
    return {}


def chain_to_plan(rng: Draw) -> Symbols:
    """A posterior's spread, the error wanted, and the draws that make one effective draw."""
    rng.pick("spread", [0.4, 0.6, 0.8, 1.2])
    rng.pick("error", [0.01, 0.02, 0.04])
    rng.pick("worth", [5, 10, 20])
    return {}


def coin_at_its_peak(rng: Draw) -> Symbols:
    """The mode of a coin's posterior under a uniform prior, and the curvature there."""
    h, t = rng.integer("h", 2, 12), rng.integer("t", 2, 12)

    def belief(copies: int) -> Beta:
        return Beta(1, 1).update(heads=copies * h, tails=copies * t)

    posterior = belief(1)
    return {
        "p_hat": posterior.mode,
        "J": _curvature(posterior.logpdf, posterior.mode),
        "belief": belief,
        "bell_variance": lambda copies: 1 / _curvature(belief(copies).logpdf, posterior.mode),
    }


def walk_on_a_bell(rng: Draw) -> Symbols:
    """A settled walk on a standard Gaussian: its share accepted and mean squared move, by step."""
    z = Gaussian(0, 1).quantile(np.arange(0.005, 1, 0.01))
    here, jump = np.meshgrid(z, z)

    def accepted(step: float) -> Any:
        return np.minimum(1, np.exp((here**2 - (here + step * jump) ** 2) / 2))

    return {
        "accepts": lambda step: accepted(step).mean(),
        "travel": lambda step: np.mean(accepted(step) * (step * jump) ** 2),
    }


def pump_lifetimes(rng: Draw) -> Symbols:
    """An exponential rate with a Gamma(1, 1) prior, and the posterior g of its logarithm u."""
    n, S = rng.integer("n", 3, 9), rng.real("S", 2, 6)
    posterior = Gamma(1, 1).update(waits=np.full(n, S / n))
    u = np.log(rng.real("lam", 0.5, 2))
    rng.real("x", 0.2, 3)

    def log_g(u: Any) -> Any:
        return stats.loggamma.logpdf(u + np.log(posterior.rate), posterior.shape)

    u_hat = np.log(posterior.mean)
    return {
        "u": u,
        "f_x_given_lam": lambda x, lam: Exponential(lam).pdf(x),
        "f_lam": lambda lam: Gamma(1, 1).pdf(lam),
        "f_lam_given_D": lambda lam: posterior.pdf(lam),
        "g": lambda u: np.exp(log_g(u)),
        "slope": lambda u: (log_g(u + 1e-4) - log_g(u - 1e-4)) / 2e-4,
        "u_hat": u_hat,
        "J": _curvature(log_g, u_hat),
        "R": np.exp(log_g(u + np.log(2)) - log_g(u)),
    }


def pump_chain(rng: Draw) -> Symbols:
    """M draws of that logarithm, whose correlations fall by the factor rho at each step."""
    spread = pump_lifetimes(rng)["J"] ** -0.5
    correlations = rng.real("rho", 0.5, 0.9) ** np.abs(np.arange(-500, 501))
    return {"spread": spread, "M_eff": rng.integer("M", 1000, 9000) / correlations.sum()}


def _proposal(rng: Draw, q: Any) -> Symbols:
    posterior = Beta(rng.real("a", 2, 6), rng.real("b", 2, 6))
    points = rng.real("theta", 0.1, 0.9), rng.real("theta_prime", 0.1, 0.9)
    low, high = sorted(points, key=lambda point: float(posterior.pdf(point)))

    def accepted(theta: float, theta_prime: float) -> float:
        """The share of the proposed flow that the flow proposed the other way can match."""
        out = posterior.pdf(theta) * q(theta, theta_prime)
        back = posterior.pdf(theta_prime) * q(theta_prime, theta)
        return float(min(out, back) / out)

    return {
        "g": lambda theta: 3 * posterior.pdf(theta),
        "q": q,
        "A": accepted,
        "leaving_high": accepted(high, low),
        "leaving_low": accepted(low, high),
    }


def _curvature(log_f: Any, at: Any, step: float = 2e-3) -> float:
    """Minus the second derivative, from a difference of high order."""
    weights = np.array([2, -27, 270, -490, 270, -27, 2]) / 180
    return float(-weights @ log_f(at + step * np.arange(-3, 4)) / step**2)


def _log_likelihood(w_0: Any, w_1: Any) -> Any:
    degrees, damaged = shuttle_flights()
    return sum(
        special.log_expit((2 * y - 1) * (w_0 + w_1 * (T - _USUAL) / 10))
        for T, y in zip(degrees, damaged, strict=True)
    )


@cache
def _grid() -> tuple[Any, Any, Any]:
    # No point has a slope of exactly zero, which would belong to neither side.
    w_0, w_1 = np.meshgrid(np.arange(-7, 4, 0.2), np.arange(-12.025, 4, 0.05))
    return w_0, w_1, _log_likelihood(w_0, w_1)


def _mass(tau: float) -> Any:
    w_0, w_1, ell = _grid()
    return special.softmax(ell - (w_0**2 + w_1**2) / (2 * tau**2))


@cache
def _risk_under(tau: float) -> float:
    w_0, w_1, _ = _grid()
    return float(np.sum(_mass(tau) * special.expit(w_0 + w_1 * (_LAUNCH - _USUAL) / 10)))


@cache
def _laplace() -> Gaussian:
    peak = maximum_likelihood(
        lambda w_0, w_1: _log_likelihood(w_0, w_1) - (w_0**2 + w_1**2) / (2 * _PRIOR_SD**2),
        {"w_0": -1, "w_1": -2},
    )
    return Gaussian(list(peak.estimate.values()), peak.covariance)
