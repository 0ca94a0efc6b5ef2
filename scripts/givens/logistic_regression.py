"""Symbols for "Logistic regression"."""

from typing import Any

import numpy as np
from scipy import special, stats

from estimation import (
    Bernoulli,
    Beta,
    Gaussian,
    LogisticRegression,
    Poisson,
    shuttle_flights,
    sigmoid,
)
from estimation.regression.logistic import newton_step
from textbook.givens import Draw, Symbols


def shuttle_fit(rng: Draw) -> Symbols:
    """The flights, and their fit with the input in tens of degrees above the usual."""
    degrees, damaged = shuttle_flights()
    tens = (degrees - 70) / 10
    fit = LogisticRegression.fit(tens, damaged)
    steep, warm = _model([fit.intercept, -10]), (damaged == 1) & (degrees > 65)
    return {
        "launch": 31,
        "freezing": 32,
        "cool": 65,
        "usual": 70,
        "n": len(degrees),
        "degrees": degrees,
        "y": damaged,
        "w_hat": np.r_[fit.intercept, fit.coefficients],
        "p_hat": fit.predict(tens),
        # What the damage on warm days adds to the gradient of a steep curve's slope, turned round.
        "pull_on_steepness": -tens[warm] @ (1 - steep.predict(tens[warm])),
    }


def on_a_cold_day(rng: Draw) -> Symbols:
    """The fitted log-odds z at a temperature T, where they are well clear of zero."""
    chance = LogisticRegression.fit(*shuttle_flights()).predict(rng.value("T", 50))
    return {"z": special.logit(chance), "tolerance": 0.005}


def any_logistic(rng: Draw) -> Symbols:
    """A few examples and any weights. A bare z is any log-odds, and p its chance."""
    symbols = _examples(rng)
    X, w = symbols["X"], symbols["w"]

    def chances(scale: float) -> Any:
        """Of the outcomes that w separates, under a multiple of w."""
        p = _model(scale * w).predict(X[:, 1:])
        return np.where(X @ w > 0, p, 1 - p)

    return symbols | {
        "chances": chances,
        "flight": Bernoulli(_model(w).predict(X[:, 1:])[rng.drawn["i"] - 1]),
        "p": sigmoid(rng.real("z", -3, 3)),
        "sigma": lambda z: sigmoid(z),
        "p_seq_rule": lambda w: _model(w).predict(X[:, 1:]),
        "z_seq_rule": lambda w: special.logit(_model(w).predict(X[:, 1:])),
    }


def logistic_in_matrices(rng: Draw) -> Symbols:
    """The same, where p is the column of chances, with a direction v and Newton's step."""
    symbols = _examples(rng)
    X, y, w = symbols["X"], symbols["y"], symbols["w"]
    p = _model(w).predict(X[:, 1:])
    J = X.T * [Bernoulli(chance).variance for chance in p] @ X
    return symbols | {
        "p_rule": lambda w: _model(w).predict(X[:, 1:]),
        "v": rng.normal(size=len(w)),
        "eta": rng.real("eta", 0.1, 1),
        "J": J,
        "G": lambda v: v @ X.T @ (y - p) - v @ J @ v / 2,
        "w_Newton": w + newton_step(X, y, w, np.zeros_like(J)),
    }


def slope_prior(rng: Draw) -> Symbols:
    """A Gaussian prior on a slope, and its precision."""
    prior = Gaussian(0, rng.real("variance", 0.3, 4))
    return {"prior": prior, "lam": prior.precision}


def spam_filter(rng: Draw) -> Symbols:
    """Emails in all, with "free" and with "meeting"; and naive Bayes with add-one smoothing."""
    spam, genuine = (18, 11, 1), (38, 3, 19)
    a, b = (
        np.array([Beta(1, 1).update(heads=h, tails=n - h).mean for h in counts])
        for n, *counts in (spam, genuine)
    )
    share = spam[0] / (spam[0] + genuine[0])
    return {
        "spam": spam,
        "genuine": genuine,
        "a": a,
        "b": b,
        "chance_of_spam": lambda x: _chance_of_spam(x, share, a, b),
    }


def any_naive_bayes(rng: Draw) -> Symbols:
    """An email's words x, whose chances are a in spam and b in genuine mail."""
    a, b = rng.uniform(0.1, 0.9, (2, 4))
    x, s = rng.permutation(np.r_[1, 0, 1, rng.integers(2)]), rng.real("s", 0.1, 0.9)
    rng.integer("j", 1, 4)
    return {
        "x_seq": x,
        "a_seq": a,
        "b_seq": b,
        "z": special.logit(_chance_of_spam(x, s, a, b)),
        "w_0": special.logit(_chance_of_spam(0 * x, s, a, b)),
    }


def revision_curve(rng: Draw) -> Symbols:
    """A curve with round weights, and its chance after x hours."""
    curve = _model([rng.integer("w_0", -4, -2), rng.pick("w_1", [0.4, 0.6, 0.8])])
    return {"p": curve.predict(rng.integer("x", 2, 8))}


def raised_odds(rng: Draw) -> Symbols:
    """A chance before and after an input with this odds ratio goes from 0 to 1."""
    before, ratio = rng.pick("before", [0.1, 0.2, 0.3, 0.4, 0.6]), rng.integer("ratio", 2, 5)
    return {"after": _model([special.logit(before), np.log(ratio)]).predict(1)}


def any_threshold(rng: Draw) -> Symbols:
    """Any curve, an input x, and the chance p there."""
    curve = _model([rng.real("w_0", -2, 1), rng.real("w_1", 0.3, 1.5)])
    return {"curve": curve, "p": curve.predict(rng.real("x", -1, 2))}


def junction_counts(rng: Draw) -> Symbols:
    """Poisson counts that total R at m junctions with input 0, and S at n with input 1."""
    m, n = rng.integer("m", 2, 6), rng.integer("n", 2, 6)
    R, S = rng.integer("R", 5, 30), rng.integer("S", 5, 30)
    x = np.repeat([0, 1], [m, n])
    y = np.r_[rng.multinomial(R, np.ones(m) / m), rng.multinomial(S, np.ones(n) / n)]
    a, b = rng.real("a", 0.2, 1.5), rng.real("b", -1, 1)
    rng.real("lam", 0.5, 4)
    rng.integer("y", 0, 5)
    rng.integer("i", 1, m + n)
    rates = np.array([Poisson.fit(y[x == group]).mean for group in (0, 1)])
    X = np.c_[np.ones(m + n), x]
    J = X.T * rates[x] @ X
    return {
        "x_seq": x,
        "y_seq": y,
        "means": np.exp(X @ [a, b]),
        # The roundabouts' part of the log-likelihood, had they no collisions.
        "none_at": lambda b: Poisson(np.exp(a + b)).log_likelihood(np.zeros(n)),
        "C": special.gammaln(y + 1).sum(),
        "P_y_given_lam": lambda y, lam: Poisson(lam).pmf(y),
        "lam_seq_rule": lambda a, b: np.exp(X @ [a, b]),
        "ell": lambda a, b: stats.poisson.logpmf(y, np.exp(X @ [a, b])).sum(),
        "a_hat": np.log(rates[0]),
        "b_hat": np.log(rates[1] / rates[0]),
        "J": J,
        "se": np.sqrt(np.linalg.inv(J)[1, 1]),
    }


def _examples(rng: Draw) -> Symbols:
    n = rng.integer("n", 5, 7)
    rng.integer("i", 1, n)
    X, y = np.c_[np.ones(n), rng.normal(size=n)], rng.permutation(np.arange(n) % 2)
    return {
        "X": X,
        "x_seq": X,
        "y": y,
        "w": rng.normal(size=2),
        "ell": lambda w: _model(w).log_likelihood(X[:, 1:], y),
    }


def _model(w: Any) -> LogisticRegression:
    return LogisticRegression(w[0], w[1:])


def _chance_of_spam(x: Any, share: float, a: Any, b: Any) -> float:
    spam = share * stats.bernoulli.pmf(x, a).prod()
    return float(spam / (spam + (1 - share) * stats.bernoulli.pmf(x, b).prod()))
