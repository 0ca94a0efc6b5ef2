"""Symbols for "Mixtures and EM"."""

from functools import cache
from itertools import islice, product
from typing import Any

import numpy as np
from scipy.optimize import brentq

from estimation import (
    Binomial,
    Gaussian,
    GaussianMixture,
    e_step,
    em_lower_bound,
    em_steps,
    m_step,
    penguins,
)
from scripts.figures.mixtures import EM_ROUNDS, EM_STARTS
from textbook.givens import Draw, Symbols


def em_round(rng: Draw) -> Symbols:
    """One round of EM, from θ_old to θ_new. The plain symbols belong to θ_old."""
    X, old = _points_and_mixture(rng)
    return _round_from(X, old) | _parameters(X, old)


def em_round_and_rival(rng: Draw) -> Symbols:
    """`em_round`, but the plain symbols belong to some other mixture θ."""
    X, old = _points_and_mixture(rng)
    symbols = _round_from(X, old)
    # Rivals near θ_old and θ_new are where the proof's inequalities come closest to failing.
    near = (old, symbols["theta_new"])[rng.integers(2)]
    rival = _disturbed(near, 10 ** rng.uniform(-2, 0), rng)
    symbols |= _parameters(X, rival)
    j = rng.drawn["j"] - 1
    part, best = rival.components[j], symbols["theta_new"].components[j]
    return (
        symbols
        | _complete_data(X, symbols["r"], rng)
        | {
            "delta_seq": X - best.mean,
            "v": best.mean - part.mean,
            "mu": part.mean,
            "Sigma": part.covariance,
            "Lambda": part.precision,
            "A": part.precision @ best.covariance,
            "gamma_seq": np.linalg.eigvals(part.precision @ best.covariance).real,
            "G": lambda mu, Sigma: symbols["r"][:, j] @ Gaussian(mu, Sigma).logpdf(X),
        }
    )


def any_positive_number(rng: Draw) -> Symbols:
    return {"u": np.exp(rng.normal() * rng.choice([0.1, 2]))}


def two_equal_bells(rng: Draw) -> Symbols:
    """A point shared by two equally likely spherical Gaussians of one variance."""
    x, *means = rng.normal(size=(3, 2))
    sigma = rng.real("sigma", 0.7, 2)
    mixture = GaussianMixture([0.5, 0.5], [Gaussian(mean, sigma**2) for mean in means])
    first, second = mixture.responsibilities(x)

    def lead(sigma: float) -> float:
        """The log of the nearer mean's responsibility over the other's."""
        bells = [Gaussian(m, sigma**2) for m in sorted(means, key=lambda m: np.linalg.norm(x - m))]
        nearer, other = GaussianMixture([0.5, 0.5], bells).responsibilities(x)
        return float(np.log(nearer / other))

    return {"x_i": x, "mu_seq": means, "r_i1": first, "r_i2": second, "lead": lead}


def five_points_spiked(rng: Draw) -> Symbols:
    """The log-likelihood of the five points, with a component of a chosen sd on the last."""
    x = np.array([1, 2, 3, 6, 8])

    def spiked(sd: float) -> float:
        parts = [Gaussian.fit(x[:-1]), Gaussian(x[-1], sd**2)]
        return GaussianMixture([0.8, 0.2], parts).log_likelihood(x)

    return {"spiked": spiked}


def spike_on_a_point(rng: Draw) -> Symbols:
    """A mixture of two whose second component sits on the last observation."""
    x, w = rng.normal(size=rng.integer("n", 3, 6)), rng.real("w", 0.1, 0.9)
    broad, sd = Gaussian(rng.normal(), rng.uniform(0.5, 2)), 10 ** rng.uniform(-4, 0)
    rng.integer("i", 1, len(x))
    mixture = GaussianMixture([1 - w, w], [broad, Gaussian(x[-1], sd**2)])
    return {
        "x_seq": x,
        "w_seq": mixture.weights,
        "mu_seq": mixture.means,
        "sigma_seq": [broad.sd, sd],
        "f": mixture.pdf,
        "Normal": Gaussian,
    }


def em_endings(rng: Draw) -> Symbols:
    """The log-likelihood where each of the figure's runs is cut off, and long afterwards."""
    X = penguins().measurements("flipper_length", "bill_length")

    @cache
    def after(start: str, rounds: int) -> float:
        *_, mixture = islice(em_steps(X, EM_STARTS[start], "full"), rounds)
        return mixture.log_likelihood(X)

    return {
        "final": {start: after(start, EM_ROUNDS) for start in EM_STARTS},
        "much_later": lambda start: after(start, 400),
    }


def point_to_share(rng: Draw) -> Symbols:
    """Two weights, the two components' densities at a point, and the first one's responsibility."""
    w = rng.pick("w", [0.6, 0.7, 0.8, 0.9])
    heights = [rng.pick("low", [0.01, 0.02, 0.03]), rng.pick("high", [0.04, 0.05, 0.06])]
    # A Gaussian's height at its own mean is in inverse proportion to its sd.
    bells = [Gaussian(0, (Gaussian(0, 1).pdf(0) / height) ** 2) for height in heights]
    mixture = GaussianMixture([w, 1 - w], bells)
    return {"density": mixture.pdf(0), "share": mixture.responsibilities(0)[0]}


def shares_to_refit(rng: Draw) -> Symbols:
    """Three points, one component's responsibilities for them, and that component after M."""
    points = [rng.integer("first", 1, 3), rng.integer("second", 4, 6), rng.integer("third", 8, 10)]
    shares = np.array([0.9, rng.pick("middle", [0.2, 0.5, 0.6]), 0.1])
    fit = m_step(points, np.column_stack([shares, 1 - shares]))
    return {"points": np.array(points), "shares": shares, "mean": fit.means[0]}


def two_hidden_coins(rng: Draw) -> Symbols:
    """Sessions of s tosses, each by one of two coins, and one round of EM from w, p₁ and p₂."""
    s, w = rng.integer("s", 3, 8), rng.real("w", 0.2, 0.8)
    start = rng.real("p_1", 0.5, 0.85), rng.real("p_2", 0.15, 0.45)
    heads = np.asarray(rng.value("heads", rng.integers(1, s, rng.integers(3, 9))))

    def joint(h: Any, p_1: float) -> Any:
        return np.array([w * Binomial(s, p_1).pmf(h), (1 - w) * Binomial(s, start[1]).pmf(h)])

    def shares(h: Any) -> Any:
        return joint(h, start[0]) / joint(h, start[0]).sum(axis=0)

    frozen = shares(heads)

    def Q(p_1: float) -> float:
        return float((frozen * np.log(joint(heads, p_1))).sum())

    return {
        "n": len(heads),
        "h_seq": heads,
        "r": shares(rng.integer("h", 0, s))[0],
        "r_seq": frozen[0],
        "r_if_alike": joint(heads[0], start[1])[0] / joint(heads[0], start[1]).sum(),
        "m": frozen[0].sum(),
        "H": frozen[0] @ heads,
        "Q": Q,
        "p_1_domain": (0, 1),
        "p_hat_1": brentq(lambda p: Q(p + 2e-6) - Q(p - 2e-6), 0.01, 0.99),
        "w_hat": frozen[0].sum() / frozen.sum(),
    }


def _complete_data(X: Any, shares: Any, rng: Draw) -> Symbols:
    """The log-likelihood with some tags z, its average Q over all tags, and the Lagrangian."""
    n, K = shares.shape
    rows, every_z = np.arange(n), np.array(list(product(range(K), repeat=n)))
    z, chances = rng.integers(K, size=n), shares[rows, every_z].prod(axis=1)

    def complete(theta: GaussianMixture, z: Any) -> Any:
        logs = np.array([part.logpdf(X) for part in theta.components])
        return (np.log(theta.weights[z]) + logs[z, rows]).sum(axis=-1)

    def lagrangian(w_seq: Any, lam: float) -> Any:
        return (shares @ np.log(w_seq)).sum() - lam * (sum(w_seq) - 1)

    def flat_at(j: int, lam: float) -> float:
        """The jth weight at which the Lagrangian's slope, by a complex step, is zero."""
        step = 1e-30j * np.eye(K)[j - 1]
        return float(brentq(lambda w: lagrangian(w + step, lam).imag, 1e-12, 99, xtol=1e-20))

    return {
        "z_seq": z + 1,
        "ell_c": lambda theta: complete(theta, z),
        "Q": lambda theta: chances @ complete(theta, every_z),
        "lam": rng.uniform(1, 9),
        "L_cal": lagrangian,
        "flat_at": flat_at,
    }


def _points_and_mixture(rng: Draw) -> tuple[Any, GaussianMixture]:
    n, d, K = rng.integer("n", 5, 6), rng.integer("d", 2, 3), rng.integer("K", 2, 3)
    rng.integer("i", 1, n)
    rng.integer("j", 1, K)
    unit = rng.choice([0.05, 1])  # small units make log densities positive
    plain = GaussianMixture([1 / K] * K, [Gaussian(np.zeros(d), 2 * unit**2 * np.eye(d))] * K)
    return unit * rng.normal(size=(n, d)), _disturbed(plain, 0.5, rng)


def _disturbed(mixture: GaussianMixture, size: float, rng: Draw) -> GaussianMixture:
    d = mixture.dimension
    weights = mixture.weights * np.exp(size * rng.normal(size=len(mixture.weights)))
    parts = []
    for part in mixture.components:
        step = size * np.sqrt(np.trace(part.covariance) / (2 * d))
        shift, spread = step * rng.normal(size=d), step * rng.normal(size=(d, d))
        parts.append(Gaussian(part.mean + shift, part.covariance + spread @ spread.T))
    return GaussianMixture(weights / weights.sum(), parts)


def _round_from(X: Any, old: GaussianMixture) -> Symbols:
    shares = e_step(X, old)
    new = m_step(X, shares)
    return {
        "x_seq": X,
        "r": shares,
        "n_seq": len(X) * new.weights,
        "w_hat_seq": new.weights,
        "mu_hat_seq": new.means,
        "Sigma_hat_seq": [part.covariance for part in new.components],
        "theta_old": old,
        "theta_new": new,
        "ell": lambda theta: theta.log_likelihood(X),
        "F": lambda theta: em_lower_bound(X, theta, shares),
        "Normal": Gaussian,
    }


def _parameters(X: Any, mixture: GaussianMixture) -> Symbols:
    return {
        "theta": mixture,
        "x": X.mean(axis=0),
        "w_seq": mixture.weights,
        "mu_seq": mixture.means,
        "Sigma_seq": [part.covariance for part in mixture.components],
        "f": lambda x: mixture.pdf(x),
        "g": mixture.weights * np.column_stack([part.pdf(X) for part in mixture.components]),
    }
