"""What the coins and the densities have in common: values, generators, and models as arguments."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import estimation as est

X = [1.0, 2, 4, 11, 12, 15]
LABELS = ["a", "a", "a", "b", "b", "b"]
BELL = est.Gaussian(0, 1)
PAIR = est.GaussianMixture([0.5, 0.5], [est.Gaussian([0, 1], 1), est.Gaussian([5, 5], 1)])


@pytest.mark.parametrize(
    "use",
    [
        lambda wrap: est.Bernoulli.fit(wrap([1, 0, 1])),
        lambda wrap: est.Categorical.fit(wrap(["a", 1, 1]), wrap([1, "a"])),
        lambda wrap: est.Dirichlet(wrap([1, 1])).update(wrap([3, 4])),
        lambda wrap: est.Gaussian.fit(wrap(X), weights=wrap(X)),
        lambda wrap: est.Histogram.fit(wrap(X), wrap([0, 5, 20])),
        lambda wrap: est.KernelDensity.fit(wrap(X), "leave-one-out"),
        lambda wrap: est.GaussianMixture.fit(wrap(X), 2, rng=0),
        lambda wrap: est.GaussianByLabel.fit(wrap(LABELS), wrap(X)),
        lambda wrap: est.bic(est.GaussianByLabel.fit(LABELS, X), wrap(LABELS), wrap(X)),
        lambda wrap: est.within_cluster_sum_of_squares(wrap(X), wrap([2, 12])),
        lambda wrap: est.bootstrap_interval(wrap(X), np.mean, resamples=50, rng=0),
        lambda wrap: est.hold_out(wrap(X), rng=0)[1].tolist(),
        lambda wrap: PAIR.marginal(wrap([1, 0])),
    ],
)
def test_generators_and_dictionary_values_work_as_lists_do(use):
    assert use(iter) == use(lambda values: dict(enumerate(values)).values()) == use(list)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
@pytest.mark.parametrize(
    ("value", "array"),
    [
        (PAIR, "weights"),
        (PAIR.components[0], "mean"),
        (est.kmeans(X, 2, rng=0), "labels"),
        (est.sampling_distribution(3, [0.1, 0.5]), "probabilities"),
    ],
)
def test_a_copy_is_equal_and_as_immutable(duplicate, value, array):
    twin = duplicate(value)
    assert {twin} == {value}
    with pytest.raises(ValueError, match="read-only"):
        getattr(twin, array)[0] = 0


@pytest.mark.parametrize(
    "model",
    [
        est.Bernoulli(0.3),
        est.Binomial(5, 0.3),
        est.BetaBinomial(5, 2, 3),
        est.Beta(2, 3),
        BELL,
        PAIR.marginal(0),
        est.KernelDensity.fit(X),
        est.Histogram.fit(X),
    ],
)
def test_a_cdf_runs_from_zero_to_one_over_the_whole_line(model):
    assert_array_equal(model.cdf([-np.inf, np.inf]), [0, 1])
    with pytest.raises(ValueError, match="missing"):
        model.cdf([np.inf, np.nan])


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: est.em_steps(X, 2), "must be a GaussianMixture, got int"),
        (lambda: est.em_steps(X, PAIR), "shape"),
        (lambda: est.em_steps(X, PAIR.marginal(0), "diag"), '"diagonal"'),
        (lambda: est.e_step(X, BELL), "must be a GaussianMixture"),
        (lambda: est.em_lower_bound(X, BELL, [[1]] * 6), "must be a GaussianMixture"),
        (lambda: est.kernel_error(BELL, 10, 1), "must be a GaussianMixture"),
        (lambda: est.total_variation(est.Beta(1, 1), BELL, X), "must be a Density"),
        (lambda: est.KernelDensity(X, 1.5), "must be a Gaussian"),
        (lambda: est.GaussianByLabel(LABELS, X), "must be a Categorical"),
        (lambda: est.probability_greater(0.5, est.Beta(1, 1)), "must be a Beta"),
        (lambda: est.bayes_factor(3, 10, prior=(1, 1)), "must be a Beta"),
        (lambda: est.bic(X, BELL), "model first"),
        (lambda: est.bootstrap_interval(X, "median"), "must be a function"),
        (lambda: est.sampling_distribution(3, 0.5, 0.5), "must be a function"),
        (lambda: est.Gaussian.fit(X, np.ones(6)), "covariance_type must be"),
        (lambda: est.Gaussian.fit([X]), "one row"),
        (lambda: est.Histogram.fit([-1e308, 1e308]), "larger units"),
    ],
)
def test_the_wrong_kind_of_argument_is_named_at_once(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()
