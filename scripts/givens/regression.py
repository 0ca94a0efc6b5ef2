"""Symbols for "Linear regression". Every fit is computed by `estimation`."""

from typing import Any

import numpy as np

from estimation import Gaussian, LinearRegression, engel_households
from textbook.formulas import derive
from textbook.givens import Draw, Symbols


def engel_line(rng: Draw) -> Symbols:
    """Engel's households, their line, and the line that the richest of them is left out of."""
    income, food = engel_households()
    line, others = LinearRegression.fit(income, food), income < income.max()
    fifths = np.array_split(line.residuals(income, food)[income.argsort()], 5)
    without_richest = LinearRegression.fit(income[others], food[others])
    misses = line.residuals(income, food)
    low, high = line.confidence_band(income)
    leverages = _leverages(income[:, None])
    return {
        "line_sd": np.sqrt(line.noise_variance),
        "within_two_sd": 1 - 2 * Gaussian(0, 1).sf(2),
        "held": np.mean(abs(misses) < (high - low) / 2),
        "held_with_more": np.mean(abs(misses) < (high - low) / 4),  # from four times the data
        "noise_with_leverage": np.corrcoef(misses**2, leverages)[0, 1],
        "richest_miss": abs(misses[income.argmax()]),
        "richest_miss_left_out": abs(without_richest.residuals(income, food)[income.argmax()]),
        "share_trend": np.corrcoef(income, food / income)[0, 1],
        "n": len(income),
        "income": income,
        "food": food,
        "line": line,
        "slope": line.coefficients[0],
        "se": line.standard_errors[0],
        "robust_se": line.robust_standard_errors(income, food)[0],
        "spread_by_fifth": [fifth.std() for fifth in fifths],
        "below_by_fifth": [np.mean(fifth < 0) for fifth in fifths],
        "leverages": leverages,
        "without_richest": without_richest,
        "in_logs": LinearRegression.fit(np.log(income), np.log(food)),
        "held_by": lambda band: (band(income)[0] < food) & (food < band(income)[1]),
    }


def any_linear_model(rng: Draw) -> Symbols:
    """A few rows with k weights, their fit, and candidates w and sigma that serve as the truth."""
    n, k = rng.integer("n", 6, 8), rng.integer("k", 2, 3)
    rng.integer("i", 1, n)
    sigma = rng.real("sigma", 0.5, 2)
    inputs, y = rng.normal(1, 1, size=(n, k - 1)), rng.normal(size=n)
    X, fit = np.c_[np.ones(n), inputs], LinearRegression.fit(inputs, y)
    others = [np.arange(n) != row for row in range(n)]
    without = [LinearRegression.fit(inputs[kept], y[kept]) for kept in others]
    H = np.array([X @ _weights(inputs, unit) for unit in np.eye(n)]).T
    r = fit.residuals(inputs, y)
    e = np.array([each.residuals(inputs, y)[row] for row, each in enumerate(without)])
    return {
        "followed": e - r,  # how far the fit rises at each point, when that point is put back
        "mean_mle_variance": sigma**2 * np.sum((np.eye(n) - H) ** 2) / n,
        "X": X,
        "x_seq": X,
        "y": y,
        "w": rng.normal(size=k),
        "I": np.eye(n),
        "H": H,
        "r": r,
        "e_seq": e,
        "Normal": Gaussian,
        "RSS": lambda w, y: np.sum((y - X @ w) ** 2),
        "ell": lambda w, sigma: Gaussian(0, sigma**2).log_likelihood(y - X @ w),
        "sigma_domain": (0, np.inf),
        "y_law": lambda w, sigma: _with_moments(X @ w, sigma * np.eye(n)),
    } | derive(
        {"y": y},
        w_hat=lambda y: _weights(inputs, y),
        s=lambda y: np.sqrt(LinearRegression.fit(inputs, y).noise_variance),
        sigma_hat=lambda y, w_hat: Gaussian.fit(y - X @ w_hat).sd,
    )


def any_straight_line(rng: Draw) -> Symbols:
    """One input u, with the fitted intercept and slope under their own names."""
    n, sigma = rng.integer("n", 4, 7), rng.real("sigma", 0.5, 2)
    rng.integer("i", 1, n)
    u, y = rng.normal(3, 2, n), rng.normal(size=n)
    return {
        "u_seq": u,
        "u_bar": u.mean(),
        "y": y,
        "y_bar": y.mean(),
        "H": np.diag(_leverages(u[:, None])),
        "y_law": _with_moments(1 + 2 * u, sigma * np.eye(n)),
    } | derive({"y": y}, w_hat_0=lambda y: _weights(u, y)[0], w_hat_1=lambda y: _weights(u, y)[1])


def weights_with_prior(rng: Draw) -> Symbols:
    """A Gaussian prior on every weight, and the posterior that conditioning on y leaves."""
    n, k = rng.integer("n", 4, 6), rng.integer("k", 2, 3)
    sigma, tau = rng.real("sigma", 0.5, 2), rng.real("tau", 0.5, 2)
    X, y = np.c_[np.ones(n), rng.normal(size=(n, k - 1))], rng.normal(size=n)
    w, x_star = rng.normal(size=(2, k))
    # From the joint Gaussian of w and y, which shares no step with the lesson's derivation.
    gain = tau**2 * X.T @ np.linalg.inv(tau**2 * X @ X.T + sigma**2 * np.eye(n))
    mean, V = gain @ y, tau**2 * (np.eye(k) - gain @ X)
    V = (V + V.T) / 2
    lines = _with_moments(mean, np.linalg.cholesky(V))
    return {
        "X": X,
        "y": y,
        "D": y,
        "w": w,
        "x_star": x_star,
        "y_star": 0.0,
        "I": np.eye(k),
        "V": V,
        "variance_change": sigma**2 * np.sum(gain**2 - np.linalg.pinv(X) ** 2, axis=1),
        "lam": (sigma / tau) ** 2,
        "w_hat_MAP": mean,
        "Normal": Gaussian,
        "RSS": lambda w: np.sum((y - X @ w) ** 2),
        "f_w_given_D": lambda w: Gaussian(mean, V).pdf(w),
        "y_star_law_given_D": [
            (x_star @ line + noise, chance / 2)
            for line, chance in lines
            for noise in (-sigma, sigma)
        ],
    }


def three_outputs(rng: Draw) -> Symbols:
    """Whole outputs at the inputs 0, 1 and 5, and their line."""
    ranges = {"first": (1, 3), "second": (4, 7), "third": (8, 14)}
    y = np.array([rng.integer(name, *ends) for name, ends in ranges.items()])
    u = np.array([0, 1, 5])
    return {"u": u, "y": y, "line": LinearRegression.fit(u, y)}


def two_doubts(rng: Draw) -> Symbols:
    """Independent errors, of the line's height and of one new output about it."""
    sds = [rng.pick("of_line", [3, 4, 5, 6, 8]), rng.pick("of_noise", [10, 12, 15, 20])]
    return {"total": np.sqrt(np.sum(Gaussian([0, 0], np.square(sds)).covariance))}


def inputs_at_both_ends(rng: Draw) -> Symbols:
    """Half of n inputs are at -a and half at a."""
    n, a = rng.pick("n", [4, 6, 8, 10]), rng.real("a", 0.5, 4)
    u = np.repeat([-a, a], n // 2)
    return {
        "y": rng.normal(size=n),
        "y_law": _with_moments(1 + 2 * u, rng.real("sigma", 0.5, 2) * np.eye(n)),
        "w_hat_1_rule": lambda y: _weights(u, y)[1],
    }


def centred_ridge(rng: Draw) -> Symbols:
    """One input whose mean is zero, with a penalty on the slope."""
    u, y = rng.normal(size=(2, rng.integers(4, 9)))
    u -= u.mean()
    fit = LinearRegression.fit(u, y, penalty=rng.real("lam", 0.5, 4))

    def slope(penalty: float) -> Any:
        return LinearRegression.fit(u, y, penalty).coefficients[0]

    return {
        "u_seq": u,
        "y_seq": y,
        "A": u @ u,
        "B": u @ y,
        "w_hat": fit.coefficients[0],
        "plain": slope(0),
        "pulled_by": lambda penalty: abs(slope(penalty) - slope(0)),
    }


def fuel_for_trips(rng: Draw) -> Symbols:
    """A line through the origin, whose noise has a variance in proportion to x."""
    x = np.asarray(rng.value("trips", rng.uniform(0.5, 6, rng.integers(3, 13))), dtype=float)
    w, sigma, tau = (rng.real(name, 0.5, 2) for name in ("w", "sigma", "tau"))
    y = rng.normal(w * x, sigma * np.sqrt(x))

    def through_origin(inputs: Any, outputs: Any) -> Any:
        """Each point's mirror image holds the intercept at zero, and leaves the slope alone."""
        return _weights(np.r_[inputs, -inputs], np.r_[outputs, -outputs])[1]

    def weighted(y: Any) -> Any:
        return through_origin(np.sqrt(x), y / np.sqrt(x))

    def variance_of(estimator: Any) -> Any:
        return sigma**2 * x @ np.square([estimator(unit) for unit in np.eye(len(x))])

    def posterior_mean(tau: float) -> Any:
        outputs = Gaussian(np.zeros(len(x)), tau**2 * np.outer(x, x) + sigma**2 * np.diag(x))
        return tau**2 * x @ outputs.precision @ y

    rng.integer("i", 1, len(x))
    return {
        "n": len(x),
        "x_seq": x,
        "y": y,
        "D": y,
        "T": y.sum(),
        **{f"S_{power}": np.sum(x**power) for power in (1, 2, 3)},
        "ell": lambda w: Gaussian(w * x, sigma**2 * x).log_likelihood([y]),
        "y_law": _with_moments(w * x, sigma * np.diag(np.sqrt(x))),
        "E_w_given_D": posterior_mean(tau),
        "shrunk_by": lambda tau: abs(posterior_mean(tau) - weighted(y)),
        "Normal": Gaussian,
        "variance_ratio": variance_of(lambda y: through_origin(x, y)) / variance_of(weighted),
    } | derive({"y": y}, w_hat=weighted, w_tilde=lambda y: through_origin(x, y))


def _weights(inputs: Any, y: Any) -> Any:
    fit = LinearRegression.fit(inputs, y)
    return np.r_[fit.intercept, fit.coefficients]


def _leverages(inputs: Any) -> Any:
    orthonormal = np.linalg.qr(np.c_[np.ones(len(inputs)), inputs])[0]
    return np.square(orthonormal).sum(axis=1)


def _with_moments(mean: Any, root: Any) -> list[tuple[Any, float]]:
    """A few equally likely vectors with this mean, and the covariance root @ root.T."""
    size = len(mean)
    steps = np.sqrt(size) * np.vstack([root.T, -root.T])
    return [(mean + step, 1 / (2 * size)) for step in steps]
