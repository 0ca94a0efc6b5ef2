"""One Gaussian, its ellipses, and PCA."""

import math

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats
from sklearn.decomposition import PCA

from estimation import (
    Gaussian,
    ball_volume,
    fitted_mass_within,
    mass_within,
    pca,
    projected_variance,
    scatter_matrix,
    standardize,
)


def cloud(n, d, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)) @ (rng.normal(size=(d, d)) + 2 * np.eye(d)) + rng.normal(size=d)


@pytest.mark.parametrize(("n", "d"), [(5, 1), (30, 2), (50_000, 3), (9_000, 12)])
def test_fit_and_density_agree_with_scipy(n, d):
    X = cloud(n, d)
    mean, covariance = stats.multivariate_normal.fit(X)
    model, oracle = Gaussian.fit(X), stats.multivariate_normal(mean, covariance)
    assert_allclose(model.mean, mean)
    assert_allclose(model.covariance, covariance)
    assert_allclose(scatter_matrix(X), n * covariance)
    assert_allclose(model.precision, np.linalg.inv(covariance))
    assert_allclose(model.correlation, np.corrcoef(X.T))
    assert_allclose(model.logpdf(X), oracle.logpdf(X))
    assert_allclose(model.log_likelihood(X), oracle.logpdf(X).sum())
    assert_allclose(
        model.mahalanobis(X) ** 2, 2 * (oracle.logpdf(mean) - oracle.logpdf(X)), atol=1e-9
    )


def test_a_model_of_scalars_speaks_in_plain_floats():
    model = Gaussian.fit([1, 2, 6])
    found = [model.mean, model.covariance, model.sd, model.pdf(1), model.cdf(1), model.precision]
    assert {type(value) for value in found} == {float}
    assert_allclose(model.cdf([0, 4]), stats.norm.cdf([0, 4], 3, math.sqrt(14 / 3)))
    assert model.sample(4).shape == (4,)
    assert Gaussian.fit([[1], [2], [6]]).sample(4).shape == (4, 1)


def test_a_grid_of_points_keeps_its_shape():
    assert Gaussian([0, 0], 1).pdf(np.zeros((4, 3, 2))).shape == (4, 3)
    assert Gaussian(0, 1).pdf([]).shape == (0,)


def test_restricted_covariances():
    X = cloud(3, 5)  # fewer rows than columns
    diagonal, spherical = Gaussian.fit(X, "diagonal"), Gaussian.fit(X, "spherical")
    assert_allclose(diagonal.covariance, np.diag(X.var(axis=0)))
    assert_allclose(spherical.covariance, X.var(axis=0).mean() * np.eye(5))
    assert (diagonal.n_parameters, spherical.n_parameters) == (10, 6)
    assert Gaussian.fit([[1, 7], [3, 7]], "spherical") == Gaussian([2, 7], 0.5)


@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
@pytest.mark.parametrize("d", [2, 8])
def test_weights_count_rows(scale, d):
    X, counts = cloud(40, d), np.arange(40) % 4
    expected = np.cov(X.repeat(counts, axis=0).T, bias=True)
    X[counts == 0] = 1e200  # a row of weight 0 has no say, however wild
    assert_allclose(Gaussian.fit(X, weights=counts * scale).covariance, expected)


@pytest.mark.parametrize("weights", [None, np.full(60_000, 0.1)])
@pytest.mark.parametrize("shift", [1e9, 1e14])
def test_a_large_shift_costs_no_accuracy(shift, weights):
    model = Gaussian.fit(np.tile([1, 2, 3, 11, 12, 13], 10_000) + shift, weights=weights)
    assert (model.mean, model.variance) == (shift + 7, pytest.approx(77 / 3, rel=1e-12))


def test_mixed_units_are_not_singular():
    assert Gaussian([0, 0], np.diag([1e6, 1e-6])).logpdf([0, 0]) == pytest.approx(-1.837877)


def test_far_tails():
    assert Gaussian(0, 1).logpdf(1e150) == pytest.approx(-5e299)
    assert Gaussian(0, 1).cdf(-30) == pytest.approx(float(mpmath.ncdf(-30)), rel=1e-12, abs=0)
    assert Gaussian([0, 0], [[2e-9, 1e-9], [1e-9, 2e-9]]).logpdf([1e308, 1e308]) == -math.inf


def test_samples_have_the_right_law():
    model = Gaussian([1, -2], [[4, -3], [-3, 9]])
    assert (
        stats.kstest(model.mahalanobis(model.sample(5000, 0)) ** 2, stats.chi2(2).cdf).pvalue > 0.01
    )


def test_the_ellipse_is_a_contour_that_holds_the_stated_mass():
    model = Gaussian([1, -2], [[4, -3], [-3, 4]])
    assert_allclose(model.mahalanobis(model.ellipse(1.5).outline()), 1.5)
    assert model.ellipse().angle == pytest.approx(-45)
    assert Gaussian([0, 0], [1, 4]).ellipse().angle == 90
    for d in (1, 2, 10):
        assert_allclose(mass_within([0, 1, 2], d), stats.chi2.cdf([0, 1, 4], d))


def test_the_fitted_ellipse_holds_less():
    rng, truth = np.random.default_rng(0), Gaussian([0, 0, 0], 1)
    fits = (Gaussian.fit(truth.sample(8, rng)) for _ in range(1000))
    inside = np.mean([fit.mahalanobis(truth.sample(100, rng)) < 2 for fit in fits])
    assert fitted_mass_within(2, 3, 8) == pytest.approx(inside, abs=0.015)


def test_a_marginal_integrates_the_rest_away():
    model = Gaussian([1, -2], [[4, -3], [-3, 9]])
    area, _ = integrate.quad(lambda x: model.pdf([x, 0.5]), -30, 30)
    assert model.marginal(1).pdf(0.5) == pytest.approx(area)


def test_ball_volume_in_many_dimensions():
    exact = mpmath.pi**500 / mpmath.factorial(500) * mpmath.mpf(8) ** 1000
    assert ball_volume(8, 1000) == pytest.approx(float(exact))
    assert ball_volume(0, 3) == 0


@pytest.mark.parametrize(("n", "d"), [(200, 4), (3, 5)])
def test_pca_agrees_with_scikit_learn(n, d):
    X, rank = cloud(n, d), min(n - 1, d)
    ours, theirs = pca(X), PCA(rank).fit(X)
    assert_allclose(ours.variances[:rank], theirs.explained_variance_ * (n - 1) / n)
    assert_allclose(ours.directions[:rank], theirs.components_)
    assert_allclose(ours.project(X, rank), theirs.transform(X))
    assert_allclose(projected_variance(X, 3 * ours.directions), ours.variances, atol=1e-12)
    assert (ours.variances >= 0).all()


def test_pca_centres_before_squaring():
    X = np.tile([[1, 1], [-1, -1], [0.5, -0.5], [-0.5, 0.5]], (5, 1)) + 1e8
    assert_allclose(pca(X).variances, [1, 0.25], rtol=1e-14)


def test_pca_keeps_small_variances_beside_huge_ones():
    X = cloud(50, 4) * [1e-8, 1e8, 1e-3, 1]
    with mpmath.workdps(60):
        exact = mpmath.eigsy(mpmath.matrix(np.cov(X.T, bias=True).tolist()), eigvals_only=True)
    assert_allclose(pca(X).variances, sorted(map(float, exact), reverse=True))


def test_standardize():
    X = cloud(20, 3)
    assert_allclose(standardize(X * [1e-150, 1, 1e150]), stats.zscore(X))
