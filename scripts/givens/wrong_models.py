"""Symbols for "When the model is wrong". The truth is g, and the model is f."""

from functools import cache
from typing import Any

import numpy as np
from scipy import special, stats

from estimation import (
    Bernoulli,
    BetaBinomial,
    Binomial,
    Exponential,
    Gamma,
    Gaussian,
    GaussianMixture,
    Laplace,
    StudentT,
    Uniform,
    aic,
    bic,
    critical_value,
    e_step,
    em_lower_bound,
    kl_divergence,
    newcomb_light,
)
from textbook.formulas import laws
from textbook.givens import Draw, Symbols

LEVEL = 0.95


def newcomb(rng: Draw) -> Symbols:
    """Newcomb's readings, and each model's fit to them."""
    x, fits = newcomb_light(), _newcomb_fits()
    tame, shares = np.sort(x)[2:], (np.arange(len(x)) + 0.5) / len(x)
    gaussian, far = fits["gaussian"], np.arange(2.0, 13)
    centres = gaussian.mean, tame.mean(), fits["laplace"].location, fits["student"].location
    return fits | {
        "n": len(x),
        "n_wild": np.sum(abs(x - np.median(x)) > 3 * tame.std()),
        "share_of_wild": 1 - tame.var() / x.var(),
        "centres": np.array(centres),
        "off_diagonal": np.sort(x) - gaussian.quantile(shares),
        "pulls": lambda model: (model.logpdf(far - 1e-3) - model.logpdf(far + 1e-3)) / 2e-3,
        "aic_charge": (aic(gaussian, x) + 2 * gaussian.log_likelihood(x)) / gaussian.n_parameters,
        "level": LEVEL,
        "readings": x,
        "wild": np.sort(x)[:2],
        "tame": tame,
        "scores": lambda fit: (fit.n_parameters, fit.log_likelihood(x), aic(fit, x), bic(fit, x)),
        "reaches": lambda fit: 1 - fit.sf(x.min()) ** len(x),
    }


def two_counts(rng: Draw) -> Symbols:
    """A true distribution g on a few outcomes, and a model f that is sometimes very near it."""
    m = rng.integer("m", 2, 5)
    g = BetaBinomial(m, *rng.uniform(1, 5, size=2) * rng.choice([1, 50]))
    f = Binomial(m, g.mean / m + rng.uniform(-0.1, 0.1) * rng.choice([0.1, 1]))
    outcomes, ratios = np.arange(m + 1), np.array([0.1, 0.9, 1.1, 10])
    return {
        "g": g,
        "f": f,
        "x": 1,
        "log_less_tangent": np.log(ratios) - (ratios - 1),
        "x_domain": range(m + 1),
        "H_g": stats.entropy(g.pmf(outcomes)),
        "H_g_f": stats.entropy(g.pmf(outcomes)) + kl_divergence(g.pmf(outcomes), f.pmf(outcomes)),
    }


def two_coins(rng: Draw) -> Symbols:
    """A true coin g with chance p, and a model f with chance q."""
    p, q = rng.pick("p", [0.2, 0.3, 0.4, 0.5]), rng.pick("q", [0.6, 0.7, 0.8, 0.9, 0.95])
    return {
        "g": Bernoulli(p),
        "f": Bernoulli(q),
        "terms": special.rel_entr([p, 1 - p], [q, 1 - q]),
        "forward": kl_divergence([p, 1 - p], [q, 1 - q]),
        "reverse": kl_divergence([q, 1 - q], [p, 1 - p]),
    }


def two_bells(rng: Draw) -> Symbols:
    """Gaussians of one sd: the truth g with mean mu_1, and the model f with mean mu_2."""
    sigma = rng.real("sigma", 0.5, 2)
    means = rng.real("mu_1", -2, 3), rng.real("mu_2", -2, 3)
    return {"g": Gaussian(means[0], sigma**2), "f": Gaussian(means[1], sigma**2)}


def bell_for_a_skewed_truth(rng: Draw) -> Symbols:
    """A Gamma truth g, of mean m and variance v, and any Gaussian f as its model."""
    g = Gamma(rng.real("shape", 2, 6), rng.real("rate", 0.5, 2))
    rng.real("mu", 1, 4)
    rng.real("sigma", 0.7, 3)
    # The Gaussian fitted to ever more data, for which a quadrature rule stands in.
    points, chances = np.transpose(laws.gauss_rule(g, 3))
    best = Gaussian.fit(points, weights=chances)
    return {"g": g, "x": g.mean, "m": g.mean, "v": g.variance, "Normal": Gaussian, "best": best}


def any_student(rng: Draw) -> Symbols:
    """A few numbers, a candidate t distribution, and the fit with its weights."""
    nu, x = rng.integer("nu", 2, 6), rng.standard_t(3, rng.integer("n", 5, 9))
    rng.real("mu", -1, 2)
    rng.real("sigma", 0.5, 2)
    rng.real("x", -3, 3)
    fit, standard, far = StudentT.fit(x, nu), StudentT(nu), np.arange(1.0, 9)
    return {
        "tail": lambda nu: StudentT(nu).sf(5),
        "tail_over_laplace": standard.logpdf(50) - Laplace(0, 1).logpdf(50),
        "sd_over_scale": standard.sd,
        "weight_by_distance": (standard.logpdf(far - 1e-3) - standard.logpdf(far + 1e-3)) / far,
        "x_seq": x,
        "f": lambda x, mu, sigma: StudentT(nu, mu, sigma).pdf(x),
        "ell": lambda mu, sigma: StudentT(nu, mu, sigma).log_likelihood(x),
        "mu_hat": fit.location,
        "sigma_hat": fit.scale,
    }


def any_scored_model(rng: Draw) -> Symbols:
    """A Gaussian fitted to n points, with its AIC and BIC."""
    X = rng.normal(size=(rng.integer("n", 10, 40), rng.integer("d", 2, 4)))
    fit = Gaussian.fit(X)
    scores: Symbols = {"AIC": aic(fit, X), "BIC": bic(fit, X)}
    off_centre = Gaussian(fit.mean + 1, fit.covariance)
    scores["gain_of_fitting"] = [score(fit, X) - score(off_centre, X) for score in (aic, bic)]
    return scores | {"k": fit.n_parameters, "ell_hat": fit.log_likelihood(X)}


def variance_of_a_laplace(rng: Draw) -> Symbols:
    """The mean square of n draws about a known mean of zero, from a Laplace or a Gaussian."""
    sigma = rng.real("sigma", 0.5, 2)
    rng.integer("i", 1, 2)
    laplace = Laplace(0, sigma / 2**0.5)
    law = Gaussian(0, sigma**2) if rng.value("gaussian", False) else laplace
    # The estimate is an average of squares, so it is Gaussian in the limit.
    too_narrow = np.sqrt((stats.laplace.stats(moments="k") + 2) / 2)
    return {
        "level": LEVEL,
        "x_seq": law.sample(rng.integer("n", 2, 3), rng),
        "x": sigma,
        "x_law": laws.gauss_rule(law, 3),  # the same first five moments, and quicker to sum over
        "sigma_hat_rule": lambda x_seq: np.sqrt(np.mean(x_seq**2)),
        "too_narrow": too_narrow,
        "covered": _within(critical_value(LEVEL) / too_narrow),
    }


def any_shares(rng: Draw) -> Symbols:
    """A mixture, its responsibilities r, any other shares q, and the lower bound F from those."""
    x, K = rng.normal(size=rng.integer("n", 3, 5)), rng.integer("K", 2, 3)
    parts = [Gaussian(mean, rng.uniform(0.5, 2)) for mean in rng.normal(size=K)]
    mixture = GaussianMixture(rng.dirichlet(np.full(K, 4)), parts)
    q = rng.dirichlet(np.full(K, 2), size=len(x))
    rng.integer("i", 1, len(x))
    rng.integer("j", 1, K)
    return {
        "x_seq": x,
        "theta": mixture,
        "q": q,
        "joint": mixture.weights * np.transpose([part.pdf(x) for part in parts]),
        "r": e_step(x, mixture),
        "f": lambda x: mixture.pdf(x),
        "ell": lambda theta: theta.log_likelihood(x),
        "F": lambda theta: em_lower_bound(x, theta, q),
    }


def five_readings(rng: Draw) -> Symbols:
    """Four readings that agree and one that does not, with their Laplace fit."""
    ranges = {
        "first": (1, 3),
        "second": (4, 5),
        "third": (6, 7),
        "fourth": (8, 10),
        "fifth": (30, 60),
    }
    return {"fit": Laplace.fit([rng.integer(name, *ends) for name, ends in ranges.items()])}


def quantile_gaps(rng: Draw) -> Symbols:
    """A Q–Q plot's heights above the diagonal, left to right, against a standard Gaussian."""
    shares = np.array([0.005, 0.5, 0.995])
    truths = {
        "heavy_tails": Laplace(0, 0.5**0.5).quantile(shares),
        "light_tails": Uniform(-(3**0.5), 3**0.5).quantile(shares),
        "shifted": Gaussian(1, 1).quantile(shares),
        "skewed": Exponential(1).quantile(shares) - 1,
    }
    return {name: each - Gaussian(0, 1).quantile(shares) for name, each in truths.items()}


def gamma_waits(rng: Draw) -> Symbols:
    """Waits that are really Gamma(alpha, beta), and an exponential model of rate lambda."""
    g = Gamma(rng.real("alpha", 1.5, 5), rng.real("beta", 0.5, 3))
    n = rng.integer("n", 2, 12)
    rng.real("lam", 0.3, 3)
    best = Exponential(1 / g.mean)
    return {
        "level": LEVEL,
        "g": g,
        "x": g.mean,
        "x_seq": g.sample(n, rng),
        "x_law": g,
        "x_sum_law": Gamma(n * g.shape, g.rate),
        "x_bar_rule": lambda x_seq: np.mean(x_seq),
        "f": lambda x, lam: Exponential(lam).pdf(x),
        "C": lambda lam: -Exponential(lam).logpdf(g.mean),  # the log-density is linear in x
        "lam_domain": (0, np.inf),
        "lam_star": best.rate,
        "best": best,
        "ratio_at": lambda shape: Gamma(shape, 1).variance / Exponential(1 / shape).variance,
        "R": g.variance / best.variance,
        "covered": _within(critical_value(LEVEL) * best.sd / g.sd),
    }


@cache
def _newcomb_fits() -> Symbols:
    x = newcomb_light()
    return {
        "gaussian": Gaussian.fit(x),
        "laplace": Laplace.fit(x),
        "student": StudentT.fit(x, df=3),
        "mixture": GaussianMixture.fit(x, 2, rng=0),
    }


def _within(z: Any) -> float:
    return float(1 - 2 * Gaussian(0, 1).sf(z))
