"""Symbols for "How wrong is an estimate?"."""

import numpy as np

from estimation import Beta, sampling_distribution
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
