"""Jobs for the models of continuous data. Where no library has a function, the peer is a recipe.

`python -m scripts.benchmarks.densities` checks time and memory at ten times the large size.
"""

import sys
import time
import tracemalloc
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, spatial, special, stats
from sklearn import cluster, decomposition, metrics, mixture, model_selection, preprocessing
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning

import estimation as est
from estimation._inputs import Floats
from scripts.benchmarks.timing import Job, close

K = 5
STEPS = 10
MEMORY_LIMIT = 12  # times the data's size
SLOWDOWN_LIMIT = 25  # for ten times the data, which no longer fit in any cache


def jobs() -> Iterator[Job]:
    warnings.simplefilter("ignore", ConvergenceWarning)  # the peers are stopped early on purpose
    yield from _single_answers()
    for large in (False, True):
        many, several = (1_000_000, 100_000) if large else (100, 100)
        for d in (2, 10):
            yield from _gaussian(many, d)
            yield from _clusters(several, d)
        for d, target in ((2, 6), (10, 3), (50, 2)) if large else ((2, None),):
            yield _em(several, d, target)
        yield from _tables(many)
        yield from _mixtures(several)
        yield from _smoothers(several)
        yield from _histograms(many)
    for n in (100, 2_000):
        yield from _leave_one_out(n)


def blobs(n: int, d: int, spread: float = 4) -> Floats:
    """Return n points from K Gaussians, in turn, whose means lie a few sds apart."""
    rng = np.random.default_rng(0)
    means = rng.normal(size=(K, d)) * spread * np.sqrt(2 / d)
    points: Floats = means[np.arange(n) % K] + rng.normal(size=(n, d))
    return points


def _agree(ours: Any, theirs: Any) -> bool:
    return bool(np.allclose(ours, theirs, rtol=1e-6, atol=1e-9))


def _same_law(ours: Any, theirs: Any) -> bool:
    return bool(stats.ks_2samp(np.ravel(ours), np.ravel(theirs), method="asymp").pvalue > 1e-4)


def _job(
    name: str,
    X: Floats,
    peer_name: str,
    ours: Callable[[], Any],
    peer: Callable[[], Any],
    target: float | None = None,
    agree: Callable[[Any, Any], bool] = _agree,
    note: Callable[[Any, Any], str] | None = None,
) -> Job:
    """Name a job by its data's shape. Targets are for large inputs only."""
    name = f"{name}, n = {len(X):,}, d = {X[0].size}"
    return Job(name, peer_name, ours, peer, agree, target if len(X) > 100 else None, note)


def _single_answers() -> Iterator[Job]:
    mean, covariance = np.zeros(2), np.array([[2.0, 1], [1, 2]])
    gaussian, table = est.Gaussian(mean, covariance), est.palmer.TABLE
    yield Job(
        "Build a Gaussian, one pdf",
        "SciPy",
        lambda: est.Gaussian(mean, covariance).pdf(mean),
        lambda: stats.multivariate_normal(mean, covariance).pdf(mean),
    )
    yield Job(
        "Ellipse",
        "NumPy",
        lambda: gaussian.ellipse(1).radii,
        lambda: np.sqrt(np.linalg.eigh(covariance)[0][::-1]),
    )
    yield Job("Mass within", "SciPy", lambda: est.mass_within(2, 3), lambda: stats.chi2.cdf(4, 3))
    yield Job(
        "Fitted mass within",
        "SciPy",
        lambda: est.fitted_mass_within(2, 2, 10),
        lambda: stats.f.cdf(4 * 8 / 22, 2, 8),
    )
    yield Job(
        "Ball volume",
        "SciPy",
        lambda: est.ball_volume(2, 5),
        lambda: np.pi**2.5 / special.gamma(3.5) * 2**5,
    )
    yield Job(
        "Read the penguins",
        "pandas",
        lambda: est.penguins.__wrapped__().body_mass,
        lambda: pd.read_csv(table)["body_mass_g"].dropna(),
    )


def _gaussian(n: int, d: int) -> Iterator[Job]:
    X = blobs(n, d)
    ours = est.Gaussian.fit(X)
    theirs = stats.multivariate_normal(ours.mean, ours.covariance)
    yield _job(
        "Gaussian fit",
        X,
        "SciPy",
        lambda: est.Gaussian.fit(X).covariance,
        lambda: stats.multivariate_normal.fit(X)[1],
        1.5,
    )
    yield _job("Gaussian logpdf", X, "SciPy", lambda: ours.logpdf(X), lambda: theirs.logpdf(X), 2)
    yield _job(
        "PCA",
        X,
        "scikit-learn",
        lambda: est.pca(X).variances,
        lambda: decomposition.PCA().fit(X).explained_variance_ * (n - 1) / n,
        1.5,
    )


def _tables(n: int) -> Iterator[Job]:
    X, rng = blobs(n, 2), np.random.default_rng(0)
    x, model, fitted = X[:, 0].copy(), est.Gaussian.fit(X), est.pca(X)
    peer = decomposition.PCA().fit(X)
    yield _job(
        "Gaussian cdf",
        x,
        "SciPy",
        lambda: est.Gaussian(1, 4).cdf(x),
        lambda: stats.norm.cdf(x, 1, 2),
    )
    yield _job(
        "Gaussian sample",
        X,
        "NumPy",
        lambda: model.sample(n, rng),
        lambda: rng.multivariate_normal(model.mean, model.covariance, n),
        agree=_same_law,
    )
    yield _job(
        "Mahalanobis distance",
        X,
        "SciPy",
        lambda: model.mahalanobis(X),
        lambda: spatial.distance.cdist([model.mean], X, "mahalanobis", VI=model.precision)[0],
    )
    yield _job(
        "Covariance matrix",
        X,
        "NumPy",
        lambda: est.covariance_matrix(X),
        lambda: np.cov(X.T, bias=True),
    )
    yield _job(
        "Scatter matrix",
        X,
        "NumPy",
        lambda: est.scatter_matrix(X),
        lambda: n * np.cov(X.T, bias=True),
    )
    yield _job(
        "Projected variance",
        X,
        "NumPy",
        lambda: est.projected_variance(X, [0.6, 0.8]),
        lambda: np.var(X @ [0.6, 0.8]),
    )
    yield _job("Project", X, "scikit-learn", lambda: fitted.project(X), lambda: peer.transform(X))
    yield _job(
        "Standardize",
        X,
        "scikit-learn",
        lambda: est.standardize(X),
        lambda: preprocessing.StandardScaler().fit_transform(X),
    )
    yield _job(
        "Hold out",
        X,
        "scikit-learn",
        lambda: est.hold_out(X, rng=0)[1],
        lambda: model_selection.train_test_split(X, random_state=0)[1],
        agree=_same_law,
    )
    yield _job(
        "Spread rounded values",
        x,
        "NumPy",
        lambda: est.spread_rounded(x, 1, 0),
        lambda: x + np.random.default_rng(0).uniform(-0.5, 0.5, n),
    )


def _start(X: Floats) -> est.GaussianMixture:
    return est.GaussianMixture([1 / K] * K, [est.Gaussian(x, np.eye(len(x))) for x in X[:K]])


def _peer_em(X: Floats) -> Any:
    return mixture.GaussianMixture(
        K, tol=0, reg_covar=0, max_iter=STEPS, init_params="random_from_data", random_state=0,
        weights_init=[1 / K] * K, means_init=X[:K], precisions_init=[np.eye(X.shape[1])] * K,
    ).fit(X)  # fmt: skip


def _last_em(X: Floats) -> est.GaussianMixture:
    return next(islice(est.em_steps(X, _start(X)), STEPS - 1, None))


def _em(n: int, d: int, target: float | None) -> Job:
    X = blobs(n, d)

    def ours() -> Floats:
        fitted = _last_em(X)
        est.e_step(X, fitted)  # scikit-learn ends with one more E step, so we do too
        return fitted.means

    return _job(f"EM, {STEPS} steps", X, "scikit-learn", ours, lambda: _peer_em(X).means_, target)


def _mixtures(n: int) -> Iterator[Job]:
    X, labels = blobs(n, 2), np.arange(n) % K
    ours, theirs = _last_em(X), _peer_em(X)
    yield _job(
        "Mixture logpdf", X, "scikit-learn", lambda: ours.logpdf(X), lambda: theirs.score_samples(X)
    )
    yield _job(
        "E step", X, "scikit-learn", lambda: est.e_step(X, ours), lambda: theirs.predict_proba(X)
    )
    shares = est.e_step(X, ours)
    yield _job(
        "M step",
        X,
        "NumPy",
        lambda: [part.covariance for part in est.m_step(X, shares).components],
        lambda: [np.cov(X.T, aweights=column, bias=True) for column in shares.T],
    )
    yield _job(
        "EM's lower bound",
        X,
        "scikit-learn",
        lambda: est.em_lower_bound(X, ours, shares),
        lambda: n * theirs.score(X),
    )
    yield _job(
        "Mixture sample",
        X,
        "scikit-learn",
        lambda: ours.sample(n, 0),
        lambda: theirs.sample(n)[0],
        agree=_same_law,
    )
    yield _job("BIC", X, "scikit-learn", lambda: est.bic(ours, X), lambda: theirs.bic(X))
    yield _job(
        "Gaussian by label",
        X,
        "scikit-learn",
        lambda: est.GaussianByLabel.fit(labels, X).marginal.means,
        lambda: QuadraticDiscriminantAnalysis().fit(X, labels).means_,
    )
    for restarts, name in ((1, "scikit-learn, defaults"), (10, "scikit-learn, 10 starts")):
        peer = mixture.GaussianMixture(K, n_init=restarts, random_state=0)
        yield _job(
            "Default mixture fit",
            X,
            name,
            lambda: est.GaussianMixture.fit(X, K, rng=0),
            partial(peer.fit, X),
            agree=lambda a, b: a.log_likelihood(X) >= n * b.score(X) - 1e-4,
            note=lambda a, b: (
                f"log-likelihood {a.log_likelihood(X):.2f} against {n * b.score(X):.2f}"
            ),
        )


def _clusters(n: int, d: int) -> Iterator[Job]:
    X = blobs(n, d, spread=2)
    centers = X[:K]
    peer = cluster.KMeans(K, init=centers, n_init=1, tol=0, max_iter=10_000)
    yield _job(
        "K-means, same start",
        X,
        "scikit-learn",
        lambda: _last_lloyd(X).centers,
        lambda: peer.fit(X).cluster_centers_,
        0.8,
    )
    if d > 2:
        return
    cost = partial(est.within_cluster_sum_of_squares, X)
    yield _job(
        "K-means, 10 starts",
        X,
        "scikit-learn",
        lambda: est.kmeans(X, K, rng=0).centers,
        lambda: cluster.KMeans(K, n_init=10, random_state=0).fit(X).cluster_centers_,
        agree=lambda a, b: cost(a) <= 1.01 * cost(b),
        note=lambda a, b: f"sum of squares {cost(a):.2f} against {cost(b):.2f}",
    )
    yield _job(
        "Nearest centre",
        X,
        "scikit-learn",
        lambda: est.nearest_center(X, centers),
        lambda: metrics.pairwise_distances_argmin(X, centers),
    )
    yield _job(
        "Sum of squares",
        X,
        "SciPy",
        lambda: cost(centers),
        lambda: spatial.distance.cdist(centers, X, "sqeuclidean").min(axis=0).sum(),
    )


def _last_lloyd(X: Floats, steps: int | None = None) -> est.Clustering:
    return deque(islice(est.lloyd_steps(X, X[:K]), steps), maxlen=1)[0]


def _smoothers(n: int) -> Iterator[Job]:
    for d in (1, 2, 10):
        yield _kernel(blobs(n, d))
    X = blobs(n, 2)
    x = X[:, 0].copy()
    ours, theirs = est.KernelDensity.fit(x), stats.gaussian_kde(x)
    yield _job(
        "Kernel cdf at 20 points",
        x,
        "SciPy",
        lambda: ours.cdf(x[:20]),
        lambda: [theirs.integrate_box_1d(-np.inf, point) for point in x[:20]],
    )
    yield _job(
        "Kernel sample",
        x,
        "SciPy",
        lambda: ours.sample(n, 0),
        lambda: theirs.resample(n, 1),
        agree=_same_law,
    )
    yield _neighbors(X[:, :1].copy(), 10)
    yield _neighbors(X, None)


def _kernel(X: Floats) -> Job:
    points = X[:200] + 0.1
    return _job(
        f"Kernel density at {len(points)} points",
        X,
        "gaussian_kde",
        lambda: est.KernelDensity.fit(X).pdf(points),
        lambda: stats.gaussian_kde(X.T)(points.T),
        2,
        close,
    )


def _neighbors(X: Floats, target: float | None) -> Job:
    (n, d), points = X.shape, X + 0.1

    def peer() -> Any:
        radii = spatial.KDTree(X).query(points, k=[10])[0][:, 0]
        return 10 / (n * (2 * radii if d == 1 else np.pi * radii**2))

    return _job(
        "Nearest-neighbour density",
        X,
        "KDTree",
        lambda: est.NeighborDensity.fit(X).pdf(points),
        peer,
        target,
    )


def _histograms(n: int) -> Iterator[Job]:
    x = blobs(n, 1)[:, 0]
    ours = est.Histogram.fit(x)
    theirs = stats.rv_histogram((ours.counts, ours.edges), density=False)
    points = x * 0.99
    yield _job(
        "Histogram fit",
        x,
        "NumPy",
        lambda: est.Histogram.fit(x).counts,
        lambda: np.histogram(x, "auto")[0],
    )
    yield _job("Histogram pdf", x, "SciPy", lambda: ours.pdf(points), lambda: theirs.pdf(points))
    yield _job("Histogram cdf", x, "SciPy", lambda: ours.cdf(points), lambda: theirs.cdf(points))
    yield _job(
        "Histogram sample",
        x,
        "SciPy",
        lambda: ours.sample(n, 0),
        lambda: theirs.rvs(size=n, random_state=0),
        agree=_same_law,
    )


def _leave_one_out(n: int) -> Iterator[Job]:
    x = blobs(n, 1)[:, 0]

    def score(sd: float) -> float:
        bumps = np.exp(-0.5 * ((x[:, None] - x) / sd) ** 2) / (sd * np.sqrt(2 * np.pi))
        np.fill_diagonal(bumps, 0)
        return float(np.log(bumps.sum(axis=1) / (n - 1)).sum())

    yield _job(
        "Leave-one-out likelihood",
        x,
        "NumPy",
        lambda: est.leave_one_out_log_likelihood(x, 0.5),
        lambda: score(0.5),
    )
    yield _job(
        "Leave-one-out bandwidth",
        x,
        "SciPy",
        lambda: est.leave_one_out_bandwidth(x),
        lambda: optimize.minimize_scalar(lambda sd: -score(sd), bounds=(0.05, 5)).x,
        agree=lambda a, b: abs(a / b - 1) < 1e-3,
    )


def check_scaling() -> bool:
    """Print time and peak memory at the large size and at ten times it. Return if all is well."""
    work: dict[str, tuple[int, Callable[[Floats], object]]] = {
        "Gaussian fit and logpdf": (1_000_000, lambda X: est.Gaussian.fit(X).logpdf(X)),
        "PCA": (1_000_000, est.pca),
        "Histogram": (1_000_000, lambda X: est.Histogram.fit(X[:, 0])),
        "EM steps": (100_000, _last_em),
        "Default mixture fit": (100_000, lambda X: est.GaussianMixture.fit(X, K, rng=0)),
        "Lloyd's steps": (100_000, lambda X: _last_lloyd(X, STEPS)),
        "K-means": (100_000, lambda X: est.kmeans(X, K, rng=0)),
        "Kernel density": (100_000, lambda X: est.KernelDensity.fit(X).pdf(X[:200])),
        "Nearest-neighbour density": (
            100_000,
            lambda X: est.NeighborDensity.fit(X[:, 0]).pdf(X[:, 1]),
        ),
    }
    print("| Job, d = 2 | n | Time | At 10n | Peak memory at 10n, as a multiple of the data |")
    print("|---|--:|--:|--:|--:|")
    passed = True
    for name, (n, run) in work.items():
        run(blobs(100, 2))  # loads what is imported lazily
        (before, _), (after, memory) = (_cost(run, blobs(size, 2)) for size in (n, 10 * n))
        print(f"| {name} | {n:,} | {before:.3f} s | {after:.3f} s | {memory:.1f} |", flush=True)
        passed = passed and after < SLOWDOWN_LIMIT * before and memory < MEMORY_LIMIT
    return passed


def _cost(run: Callable[[Floats], object], X: Floats) -> tuple[float, float]:
    tracemalloc.start()
    start = time.process_time()
    run(X)
    seconds, (_, peak) = time.process_time() - start, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, peak / X.nbytes


if __name__ == "__main__":
    sys.exit(not check_scaling())
