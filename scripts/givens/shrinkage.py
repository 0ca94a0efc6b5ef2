"""Symbols for "Shrinkage". Posteriors and shrunken estimates are computed by `estimation`."""

from typing import Any

import numpy as np
from scipy import special
from scipy.optimize import brentq

from estimation import Gamma, Gaussian, Poisson, batting_records, james_stein
from textbook.formulas import derive
from textbook.givens import Draw, Symbols


def the_batters(rng: Draw) -> Symbols:
    """Efron and Morris's players, and their James–Stein forecasts."""
    batters, turns = batting_records(), 45
    x = batters.hits / turns
    variance = x.mean() * (1 - x.mean()) / turns
    return _shrunk(x, variance) | {
        "turns": turns,
        "hits": batters.hits,
        "later": batters.later_average,
        "best_share": np.polyfit(x, batters.later_average, 1)[0],
        "error": lambda forecasts: np.sum((forecasts - batters.later_average) ** 2),
    }


def belief_about_a_mean(rng: Draw) -> Symbols:
    """A Gaussian prior for theta, and n readings of it: one, unless the page says otherwise."""
    mu, tau, sigma = rng.real("mu", -2, 3), rng.real("tau", 0.5, 2), rng.real("sigma", 0.5, 2)
    n, x = rng.value("n", 1), rng.real("x", -2, 4)
    rng.real("theta", -1, 3)
    prior = Gaussian(mu, tau**2)
    posterior = prior.update(np.full(n, x), noise_variance=sigma**2)
    return {
        "x_bar": x,
        "varying": "theta",
        "m": posterior.mean,
        "v": posterior.variance,
        "c": prior.update(np.full(n, mu + 1), noise_variance=sigma**2).mean - mu,
        "weight_of_mu": Gaussian(1, tau**2).update(np.zeros(n), noise_variance=sigma**2).mean,
        "variance_of_mean": Gaussian(0, 1e12).update(np.zeros(n), noise_variance=sigma**2).variance,
        "x_star": rng.normal(),
        "Normal": Gaussian,
        "f_theta_given_x": lambda theta: posterior.pdf(theta),
    }


def several_readings(rng: Draw) -> Symbols:
    """`belief_about_a_mean`, with any number of readings."""
    rng.integer("n", 2, 30)
    return belief_about_a_mean(rng)


def weighed_parcel(rng: Draw) -> Symbols:
    """`belief_about_a_mean`, with numbers fit for a pencil."""
    choices = {"mu": [100, 200], "tau": [2, 3, 5], "sigma": [4, 6, 10], "n": [2, 4, 5]}
    for name, options in choices.items():
        rng.pick(name, options)
    rng.value("x", rng.drawn["mu"] + int(rng.integers(5, 15)))
    return belief_about_a_mean(rng)


def any_league(rng: Draw) -> Symbols:
    """k averages whose abilities came from one Gaussian, spread widely enough to be shrunk."""
    k, sigma, tau = rng.integer("k", 5, 20), rng.real("sigma", 0.5, 1), rng.real("tau", 0.5, 2)
    rng.integer("i", 1, k)
    x = rng.normal(size=k)
    x *= sigma * rng.uniform(1.2, 3) / x.std()
    S_law = Gamma((k - 1) / 2, 1 / (2 * (tau**2 + sigma**2)))
    mean_inverse = _mean_inverse(S_law)
    # Bayes' rule gives the marginal density at its centre, and that height fixes the variance.
    prior = Gaussian(0, tau**2)
    posterior = prior.update(0, noise_variance=sigma**2)
    height = prior.pdf(0) * Gaussian(0, sigma**2).pdf(0) / posterior.pdf(0)
    variance_of_x = 1 / (2 * np.pi * height**2)
    return _shrunk(x, sigma**2) | {
        "variance_of_x": variance_of_x,
        "mean_ratio": k * sigma**2 * mean_inverse,
        "fair_k": 1 / (mean_inverse * variance_of_x),  # the k that makes that ratio unbiased
        "c": Gaussian(0, tau**2).update(1, noise_variance=sigma**2).mean,
        "tau_hat": np.sqrt(Gaussian.fit(x).variance - sigma**2),
        "S_law": S_law,
    }


def schools_in_a_table(rng: Draw) -> Symbols:
    """k results with mean mu and squared deviations adding up to S, of which one is `yours`."""
    k, sigma = rng.pick("k", [11, 13, 15, 18]), rng.pick("sigma", [3, 4, 5])
    S, mu = rng.pick("S", [500, 600, 800, 1000]), rng.pick("mu", [50, 55, 60])
    gap = rng.pick("yours", [66, 68, 70]) - mu
    others = np.linspace(-1, 1, k - 1)
    others *= np.sqrt((S - gap**2 * k / (k - 1)) / (others @ others))
    return _shrunk(mu + np.r_[gap, others - gap / (k - 1)], sigma**2, "c_hat", "theta_hat_seq")


def fixed_shrinker(rng: Draw) -> Symbols:
    """One reading of a fixed theta, which keeps a fixed share c of its distance from mu."""
    mu, sigma = rng.real("mu", -1, 1), rng.real("sigma", 0.5, 2)
    rng.real("c", 0.05, 0.9)
    theta = rng.real("theta", -4, 4)

    def risk(c: float, sigma: float) -> float:
        """Two equally likely readings have all the moments that a square needs."""
        return float(np.mean((mu + c * (theta + np.array([-sigma, sigma]) - mu) - theta) ** 2))

    def best(sigma: float) -> Any:
        return brentq(lambda c: risk(c + 0.5, sigma) - risk(c - 0.5, sigma), -1, 2, xtol=1e-14)

    return {"MSE": lambda c: risk(c, sigma), "c_star": best(sigma), "c_star_at": best}


def fixed_abilities(rng: Draw) -> Symbols:
    """k fixed abilities, and the total risk of moving each reading by a (x - x̄) / S."""
    k, sigma, a = rng.integer("k", 5, 9), rng.real("sigma", 0.5, 2), rng.real("a", 0.5, 6)
    rng.integer("i", 1, k)
    theta = rng.normal(0, sigma, k)
    # S / σ² is chi-squared with k - 1 + 2J degrees of freedom, for a Poisson J. That gives the risk
    # by a route that does not use Stein's lemma.
    J = np.arange(80)
    chances = Poisson(k * theta.var() / sigma**2 / 2).pmf(J)
    inverse, overlap = chances @ (1 / (k - 3 + 2 * J)), chances @ (2 * J / (k - 3 + 2 * J))

    def risk(a: float) -> float:
        return float(k * sigma**2 - 2 * a * (1 - overlap) + a**2 * inverse / sigma**2)

    return {
        "raw_risk": Gamma(k / 2, 1 / (2 * sigma**2)).mean,
        "fair_count": lambda freedom: 1 / _mean_inverse(Gamma(freedom / 2, 1 / 2)),
        "best_a": brentq(lambda a: risk(a + 1) - risk(a - 1), 0, 1000, xtol=1e-13),
        "risk_change": risk((k - 3) * sigma**2) - risk(0),  # on taking up James–Stein
        "theta_seq": theta,
        "x_seq": rng.normal(theta, sigma),
        "x_bar_rule": lambda x_seq: np.mean(x_seq),
        "S_rule": lambda x_seq: len(x_seq) * np.var(x_seq),
        "g_seq_rule": lambda x_seq: a * (x_seq - np.mean(x_seq)) / (k * np.var(x_seq)),
        "R": risk(a),
        "Q": inverse / sigma**2,
    }


def gaussian_and_function(rng: Draw) -> Symbols:
    """One reading of theta, and a smooth function of it."""
    theta, sigma = rng.real("theta", -1, 2), rng.real("sigma", 0.5, 1.5)
    return {
        "x": 0.3,
        "x_law": Gaussian(theta, sigma**2),
        "g": lambda x: x**3 / 5 + x**2,
        "Normal": Gaussian,
    }


def accidents_at_junctions(rng: Draw) -> Symbols:
    """Poisson counts at k junctions, whose rates are exponential with mean mu."""
    drawn = rng.integers(1, 9, rng.integers(3, 20))
    counts = np.asarray(rng.value("counts", drawn))
    rates = Gamma(1, 1 / rng.real("mu", 0.5, 5))
    rng.integer("x", 0, 12)

    def ell(mu: float) -> Any:
        return np.sum(Gamma(1, 1 / mu).predictive().logpmf(counts))

    return {
        "k": len(counts),
        "rates": rates,
        "worst_rate": Gamma(1, 1 / counts.mean()).update(counts=[counts.max()]).mean,
        "T": counts.sum(),
        "x_seq": counts,
        "ell": ell,
        "mu_domain": (0, np.inf),
        "mu_hat": Poisson.fit(counts).rate,
        "P_x": lambda x, mu: Gamma(1, 1 / mu).predictive().pmf(x),
        "f_lam_given_x": lambda lam, x, mu: Gamma(1, 1 / mu).update(counts=[x]).pdf(lam),
        "lam": rng.uniform(0.5, 5),
    } | derive(rng.drawn, E_lam_given_x=lambda x, mu: Gamma(1, 1 / mu).update(counts=[x]).mean)


def _mean_inverse(law: Gamma) -> float:
    return float(law.rate * special.gamma(law.shape - 1) / special.gamma(law.shape))


def _shrunk(x: Any, variance: float, *only: str) -> Symbols:
    shrunk = james_stein(x, variance)
    symbols = {
        "k": len(x),
        "sigma": np.sqrt(variance),
        "x_seq": x,
        "x_bar": x.mean(),
        "S": len(x) * x.var(),
        "theta_hat_seq": shrunk,
        "c_hat": np.ptp(shrunk) / np.ptp(x),
    }
    return {name: symbols[name] for name in only or symbols}
