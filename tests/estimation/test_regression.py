"""Both regressions, against statsmodels, scikit-learn and NIST's certified values."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special
from sklearn import linear_model

import estimation as est
from estimation import LinearRegression, LogisticRegression

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(5, [1, 10, 0.1], (80, 3)), columns=["a", "b", "c"])
NUMBERS = X.a - 0.1 * X.b + RNG.normal(size=80)
OUTCOMES = NUMBERS > 4.5
BOTH = [(LinearRegression, NUMBERS), (LogisticRegression, OUTCOMES)]

POWERS = np.arange(21.0)[:, None] ** np.arange(1, 6)
WAMPLER_NOISE = [759, -2048, 2048, -2048, 2523, -2048, 2048, -2048, 1838, -2048, 2048]
WAMPLER_NOISE += WAMPLER_NOISE[-2::-1]
WAMPLER_ERRORS = [2152.32624678170, 2363.55173469681, 779.343524331583, 101.475507550350]
WAMPLER_ERRORS += [5.64566512170752, 0.112324854679312]
LONGLEY = [
    (-3482258.63459582, 890420.383607373),
    (15.0618722713733, 84.9149257747669),
    (-0.0358191792925910, 0.0334910077722432),
    (-2.02022980381683, 0.488399681651699),
    (-1.03322686717359, 0.214274163161675),
    (-0.0511041056535807, 0.226073200069370),
    (1829.15146461355, 455.478499142212),
]


def weights(model):
    return np.r_[model.intercept, model.coefficients]


def errors(model):
    return np.r_[model.intercept_standard_error, model.standard_errors]


def test_a_line_agrees_with_statsmodels():
    line, theirs = LinearRegression.fit(X, NUMBERS), sm.OLS(NUMBERS, sm.add_constant(X)).fit()
    assert_allclose(weights(line), theirs.params, rtol=1e-9)
    assert_allclose(line.covariance, theirs.cov_params(), rtol=1e-9)
    assert_allclose(line.robust_standard_errors(X, NUMBERS), theirs.HC0_se[1:], rtol=1e-9)
    predicted = theirs.get_prediction()
    assert_allclose(line.confidence_band(X, 0.9), predicted.conf_int(alpha=0.1).T)
    assert_allclose(line.prediction_band(X, 0.9), predicted.conf_int(obs=True, alpha=0.1).T)


def test_a_logistic_curve_agrees_with_statsmodels():
    curve = LogisticRegression.fit(X, OUTCOMES)
    theirs = sm.Logit(OUTCOMES, sm.add_constant(X)).fit(disp=0)
    assert_allclose(weights(curve), theirs.params, rtol=1e-9)
    assert_allclose(errors(curve), theirs.bse, rtol=1e-9)
    assert_allclose(curve.predict(X), theirs.predict())
    assert curve.log_likelihood(X, OUTCOMES) == pytest.approx(theirs.llf)


@pytest.mark.parametrize("rows", [3, 80])
@pytest.mark.parametrize("penalty", [0.01, 30])
def test_penalties_agree_with_scikit_learn_and_spare_the_intercept(penalty, rows):
    data, y = X[:rows].assign(twin=X.a), NUMBERS[:rows]
    theirs = linear_model.Ridge(penalty).fit(data, y)
    assert_allclose(LinearRegression.fit(data, y, penalty).predict(data), theirs.predict(data))
    y = y > y.median()
    theirs = linear_model.LogisticRegression(alpha=penalty, solver="newton-cholesky", tol=1e-13)
    expected = theirs.fit(data, y).predict_proba(data)[:, 1]
    assert_allclose(LogisticRegression.fit(data, y, penalty).predict(data), expected, rtol=1e-6)


def test_longley_has_its_certified_values():
    data = sm.datasets.longley.load_pandas()
    line = LinearRegression.fit(data.exog, data.endog)
    assert_allclose(np.c_[weights(line), errors(line)], LONGLEY, rtol=1e-10)


@pytest.mark.parametrize(
    ("ratio", "noise"), [(1, 0), (0.1, 0), (1, 1), (1, 100), (1, 10_000)], ids=list("12345")
)
def test_wampler_has_its_certified_values(ratio, noise):
    certified = ratio ** np.arange(6.0)
    y = np.round(1 + POWERS @ certified[1:], 5) + noise * np.array(WAMPLER_NOISE)
    line = LinearRegression.fit(POWERS, y)
    assert_allclose(weights(line), certified, rtol=1e-10)
    assert_allclose(errors(line), noise * np.array(WAMPLER_ERRORS), rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize(("model", "y"), BOTH)
@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e12, 0), (1, 1e8)])
def test_units_do_not_change_the_predictions(model, y, scale, shift):
    moved = X * scale + shift
    assert_allclose(model.fit(moved, y).predict(moved), model.fit(X, y).predict(X), rtol=1e-5)


@pytest.mark.parametrize(("model", "y"), BOTH)
def test_tables_are_matched_by_name_and_index(model, y):
    fitted = model.fit(X, y)
    assert_array_equal(fitted.predict(X[["c", "a", "b"]]), fitted.predict(X))
    assert_allclose(weights(model.fit(X.sample(frac=1, random_state=0), y)), weights(fitted))
    assert [row.split()[0] for row in repr(fitted).splitlines()[1:]] == ["intercept", *X]


@pytest.mark.parametrize(("model", "y"), BOTH)
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pd.get_dummies(np.resize(["red", "green", "blue"], 80)), "'red'.*'blue'.*'green'"),
        (X.assign(one=0.1), "'one' is constant"),
        (
            X.assign(hot=X.b * 1.8 + 32).astype("float32"),
            "'hot'.*from column 'b' and",
        ),
        (X.to_numpy()[:5], "5 rows and y has 80"),
        (np.eye(80), "too few"),
    ],
)
def test_inputs_that_fix_no_fit_are_named(model, y, data, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(data, y)


def test_two_points_fix_a_line_but_not_its_error():
    line = LinearRegression.fit([0, 1], [1, 3])
    assert_allclose(weights(line), [1, 2])
    assert np.isnan(errors(line)).all()


def test_separation_is_refused_exactly_when_linear_programming_finds_it():
    rng, verdicts = np.random.default_rng(3), []
    for _ in range(150):
        data = rng.integers(-2, 3, (12, rng.integers(1, 4))) * 0.1
        y = np.r_[0, 1, rng.random(10) < special.expit(20 * data[2:, 0])]
        gains = sm.add_constant(data) * (2 * y - 1)[:, None]
        best = optimize.linprog(-gains.sum(axis=0), -gains, np.zeros(12), bounds=(-1, 1))
        verdicts.append(best.fun < -1e-7)
        if verdicts[-1]:
            with pytest.raises(ValueError, match="penalty"):
                LogisticRegression.fit(data, y)
        else:
            assert_allclose(LogisticRegression.fit(data, y).predict(data).sum(), y.sum())
    assert 30 < sum(verdicts) < 120


def test_separation_with_a_tie_is_refused_and_a_penalty_mends_it():
    with pytest.raises(ValueError, match=r"separated.*penalty"):
        LogisticRegression.fit([-1, 0, 0, 1], [0, 0, 1, 1])
    assert 0 < LogisticRegression.fit([-1, 0, 0, 1], [0, 0, 1, 1], penalty=1).coefficients[0] < 1


def test_the_data_sets_match_statsmodels_copies():
    assert_array_equal(est.strike_lengths(), sm.datasets.strikes.load_pandas().endog)
    assert_allclose(np.transpose(est.engel_households()), sm.datasets.engel.load_pandas().data)
    heart = sm.datasets.heart.load_pandas().data
    assert sorted(zip(*est.transplant_survival(), strict=True)) == sorted(
        zip(heart.survival, heart.censors == 1, strict=True)
    )
