"""Symbols for "How wrong is an estimate?"."""

import numpy as np
from scipy.stats import geom, nbinom

from estimation import Beta, Binomial, coin_log_likelihood, sampling_distribution
from scripts.givens.coin import any_coin
from textbook.formulas import derive
from textbook.givens import Draw, Symbols


def _smoothed(h: int, n: int) -> float:
    return Beta(1, 1).update(heads=h, tails=n - h).mean


def rival_estimators(rng: Draw) -> Symbols:
    """`any_coin`, with the smoothed estimator p̃ and the one that always says ½."""
    symbols = any_coin(rng)
    return symbols | derive(
        symbols | rng.drawn,
        p_tilde=_smoothed,
        plain=lambda n, p: sampling_distribution(n, p),
        smoothed=lambda n, p: sampling_distribution(n, p, _smoothed),
        stubborn=lambda n, p: sampling_distribution(n, p, lambda *_: 0.5),
        bias_p_tilde=lambda smoothed: smoothed.bias,
    )


def any_estimator(rng: Draw) -> Symbols:
    """An arbitrary table from head counts to estimates of a coin's bias θ."""
    n, theta = rng.integer("n", 3, 8), rng.real("theta", 0.1, 0.9)
    rng.real("epsilon", 0.1, 0.4)
    table = np.clip(theta + rng.normal(0.1, 0.2, n + 1), 0, 1)
    law = sampling_distribution(n, theta, lambda h, _: table[h])
    return {
        "bias_theta_hat": law.bias,
        "MSE_theta_hat": law.mse,
        "theta_hat": rng.choice(table),
        "theta_hat_law": list(zip(law.estimates, law.probabilities, strict=True)),
        "mu": law.mean,
    }


def friendly_experiment(rng: Draw) -> Symbols:
    """`rival_estimators` at round numbers."""
    rng.pick("n", [8, 18, 23, 48, 98])
    rng.pick("p", [0.1, 0.2, 0.3, 0.7, 0.8, 0.9])
    return rival_estimators(rng)


def target_spread(rng: Draw) -> Symbols:
    """A standard deviation to aim for, and the tosses of a fair coin that give exactly that."""
    target = rng.pick("target", [0.005, 0.01, 0.02, 0.025, 0.05, 0.1])
    needed = round(sampling_distribution(1, 0.5).variance / target**2)
    return {"n": needed, "needed": needed, "reached": sampling_distribution(needed, 0.5).sd}


def _saving(n: int, m: int, fish: int) -> float:
    """The mean squared error of the MLE of the number of fish, less that of the shrunken one."""
    mean, variance = nbinom.stats(n, m / fish, loc=n)
    mle, shrunken = (k**2 * variance + (k * mean - fish) ** 2 for k in (m / n, m / (n + 1)))
    return float(mle - shrunken)


def fish_until_tagged(rng: Draw) -> Symbols:
    """Of N fish, m are tagged. It takes S catches, each put back, to find a tag n times."""
    m, n = rng.integer("m", 20, 40), rng.integer("n", 2, 8)
    fish = rng.integer("N", 50, 150)
    rng.integer("S", n + 1, 6 * n)
    return {
        "p": m / fish,
        "x": 1,
        "saving": _saving,
        "x_law": geom(m / fish),
        "S_law": lambda n, m, N: nbinom(n, m / N, loc=n),
        "ell": lambda N, m, n, S: coin_log_likelihood(m / N, n, tails=S - n),
    } | derive(
        rng.drawn,
        N_hat=lambda m, n, S: m / Binomial.fit(n, S).p,
        N_tilde=lambda m, n, S: m * S / (n + 1),
    )


def a_vast_lake(rng: Draw) -> Symbols:
    """The variance of one wait for a tag, over its squared mean, when hardly any fish has one."""
    wait = geom(1e-13)
    return {"relative_variance": wait.var() / wait.mean() ** 2}
