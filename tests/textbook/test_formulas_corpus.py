"""The course's formulas as a lecturer would set them, each with false twins that must be refused.

In the corpus, «a¦b¦c» marks a place where the true formula has a, and a false twin has b or c.
"""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy import special, stats

import estimation
from estimation import Categorical, Dirichlet, Gaussian, GaussianMixture, KernelDensity
from scripts.givens import coin, families
from textbook.checks.draws import EDGE_DRAWS, MOST_DRAWS
from textbook.formulas import FormulaError, Kind, check_formula, derive, kind_of
from textbook.givens import Draw

HERE = Path(__file__).parent
MACROS = dict(
    re.findall(
        r"\\newcommand\{(\\\w+)\}\{(.*)\}", (HERE / "../../docs/macros.tex").read_text("utf-8")
    )
)
CHOICE = re.compile("«(.*?)»", re.DOTALL)


def any_die(rng):
    m = rng.integer("m", 3, 5)
    counts, alphas = rng.integers(1, 9, m), rng.uniform(1.5, 4, m)
    rng.integer("j", 1, m)
    return {
        "n": int(counts.sum()),
        "n_seq": counts,
        "alpha_seq": alphas,
        "p_seq": rng.dirichlet(np.full(m, 5)),
        "p_hat_seq": Categorical.fit(np.repeat(range(m), counts)).probabilities,
        "p_tilde_seq": Dirichlet(alphas).update(counts=counts).mean,
        "L": lambda p_seq, n_seq: np.prod(p_seq**n_seq),
        "f_p_seq_given_D": lambda p_seq: Dirichlet(alphas).update(counts=counts).pdf(p_seq),
    }


def any_line(rng):
    xs = rng.normal(3, 2, rng.integer("n", 5, 9))
    fit, kernel = Gaussian.fit(xs), KernelDensity.fit(xs, bandwidth=rng.real("w", 0.5, 1))
    for name in ("mu", "sigma", "x"):
        rng.real(name, 1, 3)
    return {
        "x_seq": xs,
        "x_bar": xs.mean(),
        "mu_hat": fit.mean,
        "sigma_hat": fit.sd,
        "Normal": Gaussian,
        "f": lambda x, mu, sigma: Gaussian(mu, sigma**2).pdf(x),
        "f_hat": lambda x: kernel.pdf(x),
        "x_law": lambda mu, sigma: Gaussian(mu, sigma**2),
        "ell": lambda mu, sigma: Gaussian(mu, sigma**2).log_likelihood(xs),
    }


def covariance(rng, d):
    root = rng.normal(size=(d, d))
    return root @ root.T / d + np.eye(d)


def any_cloud(rng):
    d, n = rng.integer("d", 2, 3), rng.integer("n", 6, 9)
    X = rng.normal(size=(n, d))
    fit = Gaussian.fit(X)
    symbols = {name: rng.normal(size=d) for name in ("x", "v", "mu")}
    symbols |= {name: covariance(rng, d) for name in ("A", "Sigma")}
    symbols |= derive(symbols, Lambda=lambda Sigma: np.linalg.inv(Sigma))
    return symbols | {
        "x_seq": X,
        "mu_hat": fit.mean,
        "Sigma_hat": fit.covariance,
        "S": estimation.scatter_matrix(X),
        "Normal": Gaussian,
        "lam_seq": estimation.pca(X).variances,
        "u_seq": estimation.pca(X).directions,
        "ell": lambda mu, Lambda: Gaussian(mu, np.linalg.inv(Lambda)).log_likelihood(X),
    }


def any_population(rng):
    points = rng.normal(size=(3, 2))
    n = rng.integer("n", 2, 3)
    return {
        "mu": points.mean(axis=0),
        "Sigma": np.cov(points.T, bias=True),
        "x_seq": points[:n],
        "x_law": [(point, 1 / 3) for point in points],
        "mu_hat_rule": lambda x_seq: x_seq.mean(axis=0),
        "Sigma_hat_rule": lambda x_seq: np.cov(x_seq.T, bias=True),
    }


def any_mixture(rng):
    K, d, n = rng.integer("K", 2, 3), rng.integer("d", 2, 3), rng.integer("n", 20, 25)
    X, means = rng.normal(size=(n, d)), rng.normal(size=(K, d)) / 2
    weights, covariances = rng.dirichlet(np.full(K, 9)), [covariance(rng, d) for _ in range(K)]
    model = GaussianMixture(weights, list(map(Gaussian, means, covariances, strict=True)))
    rng.integer("i", 1, n)
    rng.integer("k", 1, K)
    joint = np.array([w * part.pdf(X) for w, part in zip(weights, model.components, strict=True)])
    r = (joint / joint.sum(axis=0)).T
    return {
        "x_seq": X,
        "x": X[0],
        "pi_seq": weights,
        "mu_seq": means,
        "Sigma_seq": np.array(covariances),
        "r_seq": r,
        "mu_new_seq": r.T @ X / r.sum(axis=0)[:, None],
        "c_seq": estimation.nearest_center(X, means) + 1,
        "Normal": Gaussian,
        "f": lambda x: model.pdf([x]),
        "ell": model.log_likelihood(X),
        "BIC": estimation.bic(model, X),
        "size": model.n_parameters,
    }


def any_regression(rng):
    n, d = rng.integer("n", 6, 8), rng.value("d", 2)
    rng.integer("j", 1, d)
    X, y, c = np.c_[np.ones(n), rng.normal(size=n)], rng.normal(size=n), rng.integers(0, 2, n)
    line = stats.linregress(X[:, 1], y)
    symbols = {"X": X, "x_seq": X, "y": y, "c": c, "w": rng.normal(size=d)}
    symbols |= {name: rng.real(name, 0.5, 2) for name in ("a", "b", "z", "lam")}
    return symbols | {
        "w_hat": np.array([line.intercept, line.slope]),
        "se": [line.intercept_stderr, line.stderr],
        "s": np.std(y - line.intercept - line.slope * X[:, 1], ddof=2),
        "sigma": lambda z: special.expit(z),
        "p_rule": lambda w: special.expit(X @ w),
        "ell": lambda w: np.sum(special.log_expit((2 * c - 1) * (X @ w))),
    }


def any_weibull(rng):
    return families.family(rng, stats.weibull_min, c=(0.8, 3)) | {"Weibull": stats.weibull_min}


def no_given(rng):
    return {}


@cache
def draws_of(given):
    name, _, assignments = given.partition(",")
    pins = eval(f"dict({assignments})", {"np": np})
    function = (globals() | vars(coin) | vars(families))[name]

    def draw(seed):
        rng = Draw(seed, pins, seed in EDGE_DRAWS and name in vars(families))
        returned = function(rng)
        return vars(estimation) | pins | rng.drawn | returned

    return [draw(seed) for seed in range(MOST_DRAWS)]


def corpus():
    for paragraph in (HERE / "formulas_corpus.tex").read_text("utf-8").split("\n\n"):
        heading, *lines = paragraph.strip().split("\n")
        for formula in re.split(r"\n(?=\S)", "\n".join(lines)):
            yield heading.removeprefix("% "), formula


def true_form(formula):
    return CHOICE.sub(lambda choice: choice[1].split("¦")[0], formula)


def false_twins(formula):
    for choice in CHOICE.finditer(formula):
        for wrong in choice[1].split("¦")[1:]:
            yield true_form(formula[: choice.start()] + wrong + formula[choice.end() :])


@pytest.mark.parametrize(("given", "formula"), list(corpus()))
def test_a_true_formula_passes_and_its_false_twins_are_refused(given, formula):
    assert kind_of(true_form(formula), MACROS) is Kind.CLAIM
    check_formula(true_form(formula), draws_of(given), MACROS)
    twins = list(false_twins(formula))
    assert twins
    for twin in twins:
        with pytest.raises(FormulaError):
            check_formula(twin, draws_of(given), MACROS)
            pytest.fail(f"accepted {twin}")
