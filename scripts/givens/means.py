"""Symbols for "Means and Student's t". Tests and power come from the package or from SciPy."""

from bisect import bisect_left
from functools import cache
from typing import Any

import numpy as np
from scipy import optimize, stats

from estimation import (
    Gamma,
    Gaussian,
    StudentT,
    critical_value,
    mean_interval,
    mean_standard_error,
    sleep_gains,
    t_test,
)
from scripts.givens.families import any_normal
from textbook.formulas import derive
from textbook.givens import Draw, Symbols

LEVEL = 0.95


def sleep_trial(rng: Draw) -> Symbols:
    """The ten patients' differences, and what ignoring their pairing would give."""
    first, second = sleep_gains()
    unpaired = stats.ttest_ind(second, first, equal_var=False)
    return _summary(second - first, 0) | {
        "first": first,
        "second": second,
        "unpaired_se": (second - first).mean() / unpaired.statistic,
        "unpaired_interval": tuple(unpaired.confidence_interval(LEVEL)),
        "unpaired_df": unpaired.df,
        "pooled_df": lambda *sizes: stats.ttest_ind(*map(np.arange, sizes)).df,
        "dragged": second - first + 2 * (second - first == max(second - first)),
    }


def any_sample(rng: Draw) -> Symbols:
    """A few numbers, and a supposed mean that is often a hair from an end of their interval."""
    x = rng.normal(2, 1.5, rng.integer("n", 3, 12))
    end = mean_interval(x)[rng.integers(2)]
    return _summary(x, end + rng.normal() * rng.choice([1e-3, 1]))


def any_source(rng: Draw) -> Symbols:
    """A few draws from three lopsided values, so that expectations are exact, finite sums."""
    values = rng.normal(2, 2, size=3)
    return {
        "mu": values.mean(),
        "sigma": values.std(),
        "x_seq": rng.choice(values, rng.integer("n", 2, 4)),
        "x_law": [(value, 1 / 3) for value in values],
        "x_bar_rule": lambda x_seq: np.mean(x_seq),
        "s_rule": lambda x_seq: np.std(x_seq, ddof=1),
    }


def gaussian_sample(rng: Draw) -> Symbols:
    """`any_normal`, with the statistics that make up t. The laws of V and t are SciPy's."""
    symbols = any_normal(rng)
    x, mu, sigma, n = (rng.drawn[name] for name in ("x_seq", "mu", "sigma", "n"))
    return symbols | {
        **derive(rng.drawn, Z=lambda x_seq, mu, sigma, n: (np.mean(x_seq) - mu) * n**0.5 / sigma),
        "s": np.std(x, ddof=1),
        "t": t_test(x, mean=mu).t,
        "V": n * Gaussian.fit(x).variance / sigma**2,
        "t_law": stats.t(n - 1),
        "V_law": stats.chi2(n - 1),
    }


def small_samples(rng: Draw) -> Symbols:
    """What the z and t intervals cover, by sample size."""
    z = critical_value(LEVEL)
    return {
        "level": LEVEL,
        "z": z,
        "multiplier": lambda n: stats.t(n - 1).interval(LEVEL)[1],
        "z_coverage": lambda n: 1 - 2 * stats.t(n - 1).sf(z),
        "median_s": lambda n: stats.chi.median(n - 1) / (n - 1) ** 0.5,  # in units of sigma
        "exponential_skewness": float(stats.expon.stats(moments="s")),
        "exponential_misses": _exponential_misses,
    }


def any_pair(rng: Draw) -> Symbols:
    """One patient's results u and v, from three equally likely pairs."""
    outcomes = rng.normal(size=(3, 2)) @ rng.normal(size=(2, 2))
    law = [(pair, 1 / 3) for pair in outcomes]
    return {
        "pair": outcomes[0],
        "pair_law": law,
        "u_rule": lambda pair: pair[0],
        "v_rule": lambda pair: pair[1],
        "sigma_u": outcomes[:, 0].std(),
        "sigma_v": outcomes[:, 1].std(),
        "rho": np.ravel(np.corrcoef(outcomes.T))[1],
    }


def two_groups(rng: Draw) -> Symbols:
    """Two independent samples, and the standard error of Welch's test."""
    u, v = (rng.normal(size=rng.integer(name, 3, 12)) for name in ("n_u", "n_v"))
    t = stats.ttest_ind(v, u, equal_var=False).statistic
    return {"s_u": u.std(ddof=1), "s_v": v.std(ddof=1), "se": (v.mean() - u.mean()) / t}


def equally_variable_pairs(rng: Draw) -> Symbols:
    """The mean difference of n pairs, whose members have one sd and a correlation."""
    n, sigma, rho = rng.integer("n", 3, 20), rng.real("sigma", 0.5, 3), rng.real("rho", 0.1, 0.9)
    covariance = np.kron(np.eye(n), sigma**2 * np.array([[1, rho], [rho, 1]]))
    weights = np.tile([-1, 1], n) / n
    return {
        "Var_x_bar": weights @ covariance @ weights,
        "Var_unpaired": weights**2 @ np.diag(covariance),
        "covariance": covariance,
    }


def any_design(rng: Draw) -> Symbols:
    """A z test of n values with sd sigma and true mean delta, and how often it finds the effect."""
    n, sigma = rng.integer("n", 5, 30), rng.real("sigma", 1, 2)
    delta, z = rng.real("delta", 0.2, 0.9), critical_value(LEVEL)
    threshold = Gaussian(0, sigma**2 / n).interval(LEVEL)[1]
    power = Gaussian(delta, sigma**2 / n).sf(threshold)

    def power_at(delta: float, n: float) -> float:
        return float(Gaussian(delta, sigma**2 / n).sf(z * Gaussian(0, sigma**2 / n).sd))

    return {
        "level": LEVEL,
        "z": z,
        "power": power,
        "z_power": stats.norm.ppf(power),
        "x_bar": delta,
        "x_bar_law": Gaussian(delta, sigma**2 / n),
        "z_test_size": lambda wanted: _smallest(lambda n: _z_power(delta / sigma, n), wanted),
        "t_test_size": lambda wanted: _smallest(lambda n: _t_power(delta / sigma, n), wanted),
        "power_at": power_at,
        "size_for": lambda delta: optimize.brentq(lambda n: power_at(delta, n) - power, 1, 200),
        "t_test_power": _t_power(delta / sigma, n),
    }


def summarised_sample(rng: Draw) -> Symbols:
    """A sample that is known by its size, mean and standard deviation."""
    n = rng.pick("n", [4, 9, 16, 25])
    x_bar, s = rng.integer("x_bar", 491, 498), rng.pick("s", [3, 4, 6, 8, 9])
    shape = stats.zscore(np.arange(n), ddof=1)
    return _summary(x_bar + s * shape, 500) | {"x_bar": x_bar, "s": s}


def wanted_margin(rng: Draw) -> Symbols:
    """The margin m of a z interval from n values of known sd."""
    n, sigma = rng.integer("n", 5, 200), rng.real("sigma", 0.5, 4)
    level = rng.real("level", 0.8, 0.99)
    return {"z": critical_value(level), "m": Gaussian(0, sigma**2 / n).interval(level)[1]}


def two_balances(rng: Draw) -> Symbols:
    """n readings of one mass on each of two balances, whose errors have known sds."""
    n, mu = rng.integer("n", 2, 9), rng.real("mu", 1, 9)
    sds = rng.real("sigma_1", 0.5, 2), rng.real("sigma_2", 1, 4)
    x, y = (rng.normal(mu, sd, n) for sd in sds)
    x, y = (a - a.mean() + rng.value(name, a.mean()) for name, a in (("x_bar", x), ("y_bar", y)))

    def fitted(n: int) -> Gaussian:
        """The law of the estimate, from weighted least squares on all 2n readings."""
        weights = np.linalg.pinv(np.repeat(np.divide(1, sds), n)[:, None])[0]
        readings = np.repeat([x.mean() / sds[0], y.mean() / sds[1]], n)
        return Gaussian(weights @ readings, weights @ weights)

    def ell(mu: float) -> float:
        return sum(Gaussian(mu, sd**2).log_likelihood(a) for sd, a in zip(sds, (x, y), strict=True))

    return {
        "level": LEVEL,
        "z": critical_value(LEVEL),
        "x_seq": x,
        "y_seq": y,
        "ell": ell,
        "mu_hat": fitted(n).mean,
        "Var_mu_hat": fitted(n).variance,
        "fitted": fitted(n),
        "power_with": lambda n, gap: _z_power(gap / float(fitted(n).sd), 1),
        "readings_for": lambda gap, wanted: _smallest(
            lambda n: _z_power(gap / float(fitted(n).sd), 1), wanted
        ),
    }


def correlated_balances(rng: Draw) -> Symbols:
    """The variance V of a weighted mean of two correlated readings, and the best weight."""
    first, second = rng.real("sigma_1", 0.5, 2), rng.real("sigma_2", 2.1, 4)

    def covariance_at(rho: float) -> Any:
        return np.outer([first, second], [first, second]) * [[1, rho], [rho, 1]]

    def best_weights(rho: float) -> Any:
        best = np.linalg.solve(covariance_at(rho), np.ones(2))
        return best / best.sum()

    covariance = covariance_at(rho := rng.real("rho", 0.1, 0.9))
    rng.real("w", 0.1, 0.9)
    return {
        "V": lambda w: np.array([w, 1 - w]) @ covariance @ [w, 1 - w],
        "w_hat": best_weights(rho)[0],
        "covariance": covariance,
        "noisier_weight": lambda rho: best_weights(rho)[1],
    }


def _summary(x: Any, supposed: float) -> Symbols:
    n, (t, p) = len(x), t_test(x, mean=supposed)
    return {
        "n": n,
        "level": LEVEL,
        "x_seq": x,
        "x_bar": x.mean(),
        "s": x.std(ddof=1),
        "se": mean_standard_error(x),
        "z": critical_value(LEVEL),
        "t_star": StudentT(n - 1).interval(LEVEL)[1],
        "interval": mean_interval(x, LEVEL),
        "mu_0": supposed,
        "t": t,
        "p": p,
        "df": lambda: stats.ttest_1samp(x, supposed).df,
    }


@cache
def _exponential_misses(n: int) -> tuple[float, float]:
    """The shares of simulated t intervals that fall below the true mean, and above it."""
    x = Gamma(1, 1).sample(100_000 * n, rng=0).reshape(-1, n)
    t = (x.mean(axis=1) - 1) / stats.sem(x, axis=1)
    low, high = stats.t(n - 1).interval(LEVEL)
    return float(np.mean(t < low)), float(np.mean(t > high))


def _z_power(effect: float, n: int) -> float:
    low, high = Gaussian(0, 1 / n).interval(LEVEL)
    mean = Gaussian(effect, 1 / n)
    return float(mean.cdf(low) + mean.sf(high))


def _t_power(effect: float, n: int) -> float:
    low, high = StudentT(n - 1).interval(LEVEL)
    shift = effect * n**0.5
    return float(stats.nct.sf(-low, n - 1, -shift) + stats.nct.sf(high, n - 1, shift))


def _smallest(power: Any, wanted: float) -> int:
    return bisect_left(range(200), wanted, lo=2, key=power)
