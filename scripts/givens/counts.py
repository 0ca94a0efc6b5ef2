"""Symbols for "Counts and dice"."""

from math import comb
from typing import Any

import numpy as np
from scipy.stats import multinomial

from estimation import (
    Bernoulli,
    Beta,
    Binomial,
    Categorical,
    Dirichlet,
    coin_log_likelihood,
    count_labels,
)
from scripts.givens.coin import any_coin
from textbook.formulas import derive
from textbook.givens import Draw, Symbols

TEN_ROLLS = (3, 6, 1, 3, 5, 6, 3, 2, 6, 3)


def counted_coin(rng: Draw) -> Symbols:
    """`any_coin` as seen by someone who is told only h, and who predicts y heads in s tosses."""
    s = rng.integer("s", 2, 9)
    rng.integer("y", 0, s)
    return any_coin(rng) | {
        "C": _orders,
        "P_y_given_p": lambda y, s, p: Binomial(s, p).pmf(y),
        "P_y_given_D": lambda y, s, posterior: posterior.predictive(s).pmf(y),
        "P_y_given_h": _predicted_from_count,
    }


def short_tally(rng: Draw) -> Symbols:
    """`any_coin` with numbers small enough for a pencil."""
    rng.integer("n", 5, 8)
    rng.integer("h", 2, 3)
    rng.pick("p", [0.2, 0.3, 0.4, 0.6])
    rng.pins |= rng.drawn
    return counted_coin(rng)


def any_die(rng: Draw) -> Symbols:
    """A die with m faces, each of which has come up, and a Dirichlet prior."""
    m = rng.integer("m", 3, 6)
    counts = rng.integers(1, 7, m)
    rolls = rng.permutation(np.repeat(np.arange(1, m + 1), counts))
    return _die(rng, rolls, rng.uniform(1.2, 4, m))


def priced_die(rng: Draw) -> Symbols:
    """`any_die`, with chances that need not add up to one and a price λ on the excess."""
    die = any_die(rng)
    rng.real("lam", 1, 20)
    return die | {
        "p_seq": die["p_seq"] * rng.uniform(0.6, 0.9),
        "L_cal_rule": lambda p_seq, lam: die["ell"](p_seq) - lam * (np.sum(p_seq) - 1),
    }


def evenly_smoothed_die(rng: Draw) -> Symbols:
    """A die with some faces perhaps unseen, and the same pseudo-count alpha for each."""
    m = rng.integer("m", 3, 6)
    rolls = rng.integers(1, m + 1, 8)
    die = _die(rng, rolls, np.full(m, rng.real("alpha", 1, 4)))

    def map_for_add_one() -> int:
        """The pseudo-count at which the posterior's mode is the uniform prior's prediction."""
        beliefs = {k: Dirichlet([k] * m).update(counts=[3, *[0] * (m - 1)]) for k in range(1, 5)}
        return next(k for k, each in beliefs.items() if np.allclose(each.mode, beliefs[1].mean))

    return die | {"map_for_add_one": map_for_add_one}


def ten_rolls(rng: Draw) -> Symbols:
    """The lesson's ten rolls, with one pseudo-count for each face."""
    m, n = rng.value("m", 6), len(TEN_ROLLS)
    # By inclusion and exclusion, over the sets of k faces that a fair die might miss.
    missed = sum((-1) ** (k + 1) * comb(m, k) * Binomial(n, k / m).pmf(0) for k in range(1, m))
    return _die(rng, np.array(TEN_ROLLS), np.ones(m)) | {"some_face_missed": missed}


def many_sided_die(rng: Draw) -> Symbols:
    """n rolls of m faces, of which the first came up c times and the last never did."""
    m, n = rng.pick("m", [4, 8, 12, 20]), rng.pick("n", [10, 15, 20, 30])
    c, alpha = rng.integer("c", 2, 7), rng.pick("alpha", [2, 3, 4])
    return {"posterior": Dirichlet([alpha] * m).update(counts=[c, n - c, *[0] * (m - 2)])}


def symmetric_spinner(rng: Draw) -> Symbols:
    """Counts of three colours, of which the first two have the same chance p."""
    counts = rng.integers(1, 12, 3)
    spins = np.repeat([0, 1, 2], counts)
    rng.real("p", 0.05, 0.45)
    return {
        "c_seq": counts,
        "p_domain": (0, 0.5),
        "p_hat": Bernoulli.fit(spins < 2).p / 2,
        "ell": lambda p: Categorical([p, p, 1 - 2 * p], range(3)).log_likelihood(spins),
    }


def genotype_counts(rng: Draw) -> Symbols:
    """Counts of AA, AB and BB, when each of a plant's two copies is an A with chance θ."""
    counts = np.asarray(rng.value("counts", rng.integers(1, 6, 3)))
    n, theta = int(counts.sum()), rng.real("theta", 0.1, 0.9)
    a_copies = np.array([2, 1, 0])
    heads, tails = int(counts @ a_copies), int(counts @ a_copies[::-1])

    def chances(theta: float) -> Any:
        return Binomial(2, theta).pmf(a_copies)

    def every_count(n: int, theta: float) -> list[tuple[Any, float]]:
        ways = np.array([(i, j, n - i - j) for i in range(n + 1) for j in range(n + 1 - i)])
        return list(zip(ways, multinomial.pmf(ways, n, chances(theta)), strict=True))

    def estimate(c_seq: Any) -> Any:
        return np.average(a_copies, weights=c_seq) / 2

    return derive({"c_seq": counts}, theta_hat=estimate) | {
        "n": n,
        "c_seq": counts,
        "c_seq_law": every_count,
        "p_seq": chances(theta),
        "theta_domain": (0, 1),
        "ell": lambda theta: multinomial.logpmf(counts, n, chances(theta)),
        "copies": (heads, tails),
        "posterior": Beta(1, 1).update(heads=heads, tails=tails),
        "expected": n * chances(estimate(counts)),
    }


def _orders(n: int, h: int) -> int:
    """A fair coin's sequences are equally probable, so a count's probability counts them."""
    return round(float(Binomial(n, 0.5).pmf(h)) * 2.0**n)


def _predicted_from_count(y: int, s: int, prior: Beta, n: int, h: int) -> Any:
    """The chance of both counts over that of the first, with no use of the sequence's posterior."""
    both = _orders(n, h) * _orders(s, y) * prior.evidence(h + y, tails=n - h + s - y)
    return both / prior.predictive(n).pmf(h)


def _die(rng: Draw, rolls: np.ndarray, alphas: np.ndarray) -> Symbols:
    faces = range(1, len(alphas) + 1)
    rng.integer("j", 1, len(faces))
    counts = np.array(count_labels(rolls, faces))
    prior = Dirichlet(alphas)
    posterior = prior.update(counts=counts)
    chances = rng.dirichlet(np.full(len(faces), 5))

    def likelihood(p_seq: Any) -> Any:
        return np.exp(Categorical(p_seq, faces).log_likelihood(rolls))

    def log_likelihood(p_seq: Any) -> Any:
        # Face by face, so that one chance can be varied while the rest stay put.
        return sum(coin_log_likelihood(p, c, tails=0) for p, c in zip(p_seq, counts, strict=True))

    return {
        "n": len(rolls),
        "x_seq": rolls,
        "c_seq": counts,
        "alpha_seq": alphas,
        "A": alphas.sum(),
        "p_seq": chances,
        "p_hat_seq": np.array(Categorical.fit(rolls, faces).probabilities),
        "p_hat_MAP_seq": np.array(posterior.mode),
        "posterior": posterior,
        "updated": np.array(posterior.alpha),
        "free_chances": np.linalg.matrix_rank(np.eye(len(faces)) - chances),
        "merged": lambda: alphas.sum() * sum(prior.mean[:2]),
        "bend": lambda u, v: np.diff([log_likelihood(p) for p in (u, (u + v) / 2, v)], 2),
        "L": likelihood,
        "ell": log_likelihood,
        "f_p_seq": lambda p_seq: prior.pdf(p_seq),
        "f_p_seq_given_D": lambda p_seq: posterior.pdf(p_seq),
        "P_x_given_D": lambda x: posterior.predictive(faces).pmf(x),
    }
