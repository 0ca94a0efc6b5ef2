"""Symbols for "Choosing a model". Every count and criterion is computed by `estimation`."""

from functools import cache

import numpy as np
from scipy.optimize import brentq

from estimation import (
    Bernoulli,
    Beta,
    Binomial,
    Categorical,
    Gaussian,
    GaussianMixture,
    bic,
    coin_likelihood,
    count_parameters,
    euro_coin,
    hold_out,
    penguins,
    standard_error,
)
from textbook.givens import Draw, Symbols


def penguin_mixtures(rng: Draw) -> Symbols:
    """The size, log-likelihood and BIC of a mixture of K, fitted to flippers and bills."""
    birds = _birds()

    def size(K: int) -> int:
        return _mixture(K).n_parameters

    def fitted(K: int) -> float:
        return _mixture(K).log_likelihood(birds)

    return {
        "n": len(birds),
        "size": size,
        "fitted": fitted,
        "picked": lambda: min(range(1, 6), key=lambda K: bic(_mixture(K), birds)),
        "row": lambda K: (K, size(K), fitted(K), bic(_mixture(K), birds)),
    }


def any_model_sizes(rng: Draw) -> Symbols:
    """The parameter counts in d dimensions of each shape, and of a mixture of K full Gaussians."""
    d, K = rng.integer("d", 3, 12), rng.integer("K", 2, 6)
    shapes = {shape: count_parameters(d, shape) for shape in ("spherical", "diagonal", "full")}
    die = Categorical.fit(range(rng.integer("m", 2, 9)))
    return shapes | {"mixture": count_parameters(d, "full", K), "die": die}


def one_full_gaussian(rng: Draw) -> Symbols:
    """The parameter count of one full Gaussian, fitted to n points."""
    rng.pick("n", [200, 500, 1000, 2000])
    return {"k": count_parameters(rng.integer("d", 2, 9), "full")}


def diagonal_mixture(rng: Draw) -> Symbols:
    """The parameter count of K diagonal Gaussians in d dimensions."""
    return {"k": count_parameters(rng.integer("d", 2, 10), "diagonal", rng.integer("K", 2, 6))}


def any_held_out(rng: Draw) -> Symbols:
    """A Gaussian fitted to some numbers, and tested on s others."""
    train, held_out = hold_out(rng.normal(size=rng.integers(12, 30)), rng=rng)
    fit = Gaussian.fit(train)
    return {
        "s": len(held_out),
        "y_seq": held_out,
        "f_hat": lambda y: fit.pdf(y),
        "ell_held": fit.log_likelihood(held_out) / len(held_out),
    }


def covariance_shapes(rng: Draw) -> Symbols:
    """How far a full covariance from n correlated points out-predicts each simpler shape."""

    def full_lead(n: int) -> list[float]:
        return [_held_out(n, "full") - _held_out(n, shape) for shape in ("spherical", "diagonal")]

    return {"full_lead": full_lead}


@cache
def _held_out(n: int, shape: str) -> float:
    sds = np.linspace(1, 2.5, 10)
    truth = Gaussian(np.zeros(10), np.outer(sds, sds) * (0.3 + 0.7 * np.eye(10)))
    fresh = truth.sample(1000, rng=20)
    fits = (Gaussian.fit(truth.sample(n, rng=seed), shape) for seed in range(20))
    return float(np.mean([fit.logpdf(fresh) for fit in fits]))


def any_fitted_model(rng: Draw) -> Symbols:
    """A Gaussian fitted to n points, and its BIC."""
    X = rng.normal(size=(rng.integer("n", 10, 40), rng.integer("d", 2, 4)))
    fit = Gaussian.fit(X)
    return {
        "k": fit.n_parameters,
        "ell_hat": fit.log_likelihood(X),
        "BIC": bic(fit, X),
        "break_even": _break_even(len(X)),
        "table": X,
        **_bic_prices(len(X)),
    }


def larger_rival(rng: Draw) -> Symbols:
    """How far BIC rises when `extra` parameters buy a `gain` in log-likelihood."""
    n = rng.pick("n", [100, 200, 500, 1000])
    extra, gain = rng.integer("extra", 3, 7), rng.integer("gain", 5, 25)
    return {"bic_gap": _bic_gap(extra, gain, n)}


def any_coin_models(rng: Draw) -> Symbols:
    """What a fair coin, and a coin with a uniform prior, predict for h heads in n tosses."""
    n = rng.integer("n", 5, 30)
    h = rng.integer("h", 1, n - 1)
    tosses = np.repeat([1, 0], [h, n - h])
    fit, uniform = Bernoulli.fit(tosses), Beta(1, 1)
    return {
        "t": n - h,
        "p_hat": fit.p,
        "sigma": standard_error(h, n),
        "L": lambda p: coin_likelihood(p, h, tails=n - h),
        "ell_hat": fit.log_likelihood(tosses),
        "P_D": uniform.evidence(h, tails=n - h),
        "P_h_given_biased": uniform.predictive(n).pmf(h),
        "P_h_given_fair": Binomial(n, 0.5).pmf(h),
        "BIC": bic(fit, tosses),
        "bic_gap": bic(fit, tosses) + 2 * Bernoulli(0.5).log_likelihood(tosses),
        **_bic_prices(n),
    }


def euro_models(rng: Draw) -> Symbols:
    """`any_coin_models` for the euro coin."""
    heads, tails = euro_coin().heads, euro_coin().tails
    rng.pins |= {"n": heads + tails, "h": heads}
    return any_coin_models(rng)


def short_run_of_spins(rng: Draw) -> None:
    """Few enough tosses to work out a Bayes factor by hand."""
    n = rng.integer("n", 4, 8)
    rng.integer("h", n // 2, n)


def long_run_of_spins(rng: Draw) -> Symbols:
    """`any_coin_models` with enough tosses for the likelihood to be close to a bell."""
    n = rng.integer("n", 300, 400)
    rng.integer("h", n // 3, 2 * n // 3)
    return any_coin_models(rng)


def two_runs_of_tosses(rng: Draw) -> Symbols:
    """Two days' tosses, under one chance of heads for both and under one for each."""
    counts = [(rng.integer(f"h_{day}", 1, 9), rng.integer(f"t_{day}", 1, 9)) for day in (1, 2)]
    days = [np.repeat([1, 0], count) for count in counts]
    both, uniform = np.concatenate(days), Beta(1, 1)
    ell_one = Bernoulli.fit(both).log_likelihood(both)
    ell_two = sum(Bernoulli.fit(day).log_likelihood(day) for day in days)
    one = uniform.evidence(both.sum(), tails=len(both) - both.sum())
    two = np.prod([uniform.evidence(heads, tails=tails) for heads, tails in counts])
    rng.real("p", 0.1, 0.9)
    return {
        "n": len(both),
        "p_hat": Bernoulli.fit(both).p,
        "ell": lambda p: Bernoulli(p).log_likelihood(both),
        "ell_one": ell_one,
        "ell_two": ell_two,
        "G": _break_even(len(both)),
        "bic_gap": _bic_gap(1, ell_two - ell_one, len(both)),
        "P_D_given_one": one,
        "P_D_given_two": two,
        "factor": two / one,
        "k": Bernoulli.fit(both).n_parameters,
        "ell_hat": ell_one,
        "BIC": bic(Bernoulli.fit(both), both),
        **_bic_prices(len(both)),
    }


def _bic_prices(n: int) -> Symbols:
    """What one more parameter adds to BIC, and what a gain in log-likelihood does."""
    return {"fee": _bic_gap(1, 0, n), "bic_change": lambda gain: _bic_gap(0, gain, n)}


def _bic_gap(extra: int, gain: float, n: int) -> float:
    return bic(_Fitted(extra, gain), range(n)) - bic(_Fitted(0, 0), range(n))


def _break_even(n: int) -> float:
    """The gain in log-likelihood that just pays for one more parameter."""
    return float(brentq(lambda gain: _bic_gap(1, gain, n), 0, 100))


class _Fitted:
    """A model of which only the size and the log-likelihood are known."""

    def __init__(self, n_parameters: int, maximum: float) -> None:
        self.n_parameters = n_parameters
        self.log_likelihood = lambda _: maximum


def _birds() -> np.ndarray:
    return penguins().measurements("flipper_length", "bill_length")


@cache
def _mixture(K: int) -> GaussianMixture:
    return GaussianMixture.fit(_birds(), K, rng=0)
