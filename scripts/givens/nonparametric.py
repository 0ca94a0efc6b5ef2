"""Symbols for "Non-parametric densities"."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy import stats
from scipy.optimize import brentq, minimize_scalar

from estimation import (
    Beta,
    Binomial,
    Gaussian,
    GaussianMixture,
    Histogram,
    KernelDensity,
    NeighborDensity,
    ball_volume,
    kernel_error,
    leave_one_out_bandwidth,
    leave_one_out_log_likelihood,
    mean_kernel_estimate,
    penguins,
)
from textbook.formulas import derive
from textbook.givens import Draw, Symbols

_TWO_HUMPS = GaussianMixture([0.6, 0.4], [Gaussian(191, 6.5**2), Gaussian(216, 7**2)])


@cache
def _comb_bandwidth() -> float:
    return float(leave_one_out_bandwidth(penguins().flipper_length, keep_ties=True))


@cache
def _bandwidth_without_copies() -> float:
    return float(leave_one_out_bandwidth(penguins().flipper_length))


def flipper_facts(rng: Draw) -> Symbols:
    """The recorded flipper lengths. A range of them includes both its ends."""
    flippers = penguins().flipper_length
    bell = Gaussian.fit(flippers)
    values, ties = np.unique(flippers, return_counts=True)
    return {
        "n": len(flippers),
        "bell": bell,
        "values": values,
        "ties": ties,
        "near": (200, 209),
        "far": (210, 219),
        "count": lambda low, high: np.sum((low <= flippers) & (flippers <= high)),
        "expected": lambda low, high: len(flippers) * np.diff(bell.cdf([low - 0.5, high + 0.5])),
        "scott": KernelDensity.fit(flippers, "scott").bandwidth,
        "silverman": KernelDensity.fit(flippers, "silverman").bandwidth,
        "robust": KernelDensity.fit(flippers, "robust").bandwidth,
        "comb": _comb_bandwidth(),
        "without_copies": _bandwidth_without_copies,
    }


def _neighbour_symbols(model: NeighborDensity, x: float) -> Symbols:
    return {
        "n": len(model.data),
        "V": ball_volume(model.radius(x), 1),
        "height": model.pdf(x),
        "f_hat": lambda x: model.pdf(x),
    }


def any_window(rng: Draw) -> Symbols:
    """The window round x that holds q of n random observations."""
    data = rng.normal(size=rng.integer("n", 8, 20))
    model = NeighborDensity.fit(data, rng.integer("q", 2, 7))
    return _neighbour_symbols(model, rng.real("x", -1, 1))


def any_radius(rng: Draw) -> None:
    rng.real("r", 0.2, 5)


def first_five_birds(rng: Draw) -> Symbols:
    """The first five birds, and the window round x that holds q of them."""
    five = penguins().flipper_length[:5]
    model = NeighborDensity.fit(five, rng.integer("q", 3, 4))
    return _neighbour_symbols(model, rng.integer("x", 180, 198)) | {"five": five}


def neighbour_tail(rng: Draw) -> Symbols:
    """Points u and v beyond all the data, whose qth largest is a."""
    data = np.sort(rng.uniform(0, 3, rng.integer("n", 8, 20)))
    rng.real("u", 4, 6)
    rng.real("v", 7, 20)
    model = NeighborDensity.fit(data, q := rng.integer("q", 2, 7))
    V = ball_volume(model.radius(rng.real("x", 4, 20)), 1)
    return {"a": data[-q], "V": V, "f_hat": lambda x: model.pdf(x)}


def any_kernel_estimate(rng: Draw) -> Symbols:
    """A kernel estimate of bandwidth b, and the estimates that each leave one observation out."""
    data = rng.normal(0, 2, rng.integer("n", 4, 7))
    rng.real("b", 0.3, 1.5)
    rng.real("x", -2, 2)
    rng.integer("i", 1, len(data))
    return {
        "x_seq": data,
        "Normal": Gaussian,
        "f_hat": lambda x, b: KernelDensity.fit(data, b).pdf(x),
        "f_hat_minus_i": lambda x, i, b: KernelDensity.fit(np.delete(data, i - 1), b).pdf(x),
        "ell_LOO": lambda b: leave_one_out_log_likelihood(data, b, keep_ties=True),
    }


def _two_bins(q: int, n: int, b: float) -> Histogram:
    """The first runs from 0 to b and holds q of the n observations."""
    return Histogram(b * np.arange(3.0), np.array([q, n - q]))


def any_bin(rng: Draw) -> Symbols:
    """A bin of width b and probability p, which catches a random count q of n observations."""
    n = rng.integer("n", 4, 9)
    rng.integer("q", 1, n)
    rng.real("p", 0.1, 0.6)
    rng.real("x", 0, rng.real("b", 1.5, 5))
    return {
        "q_law": lambda n, p: Binomial(n, p),
        "q_domain": range(n + 1),
        "f_hat": lambda x, q, n, b: _two_bins(q, n, b).pdf(x),
    }


def narrow_bin(rng: Draw) -> Symbols:
    """`any_bin`, so narrow that a Gaussian truth is nearly flat across it."""
    truth, b = Gaussian(rng.uniform(-1, 1), 1), rng.real("b", 0.005, 0.02)
    rng.pins |= {"b": b, "p": truth.cdf(b) - truth.cdf(0)}
    return any_bin(rng) | {"f": lambda x: truth.pdf(x)}


def two_humps(rng: Draw) -> Symbols:
    """What smoothing does to a truth like the flippers. Errors are for a hundred birds.

    An order is the product of powers of n and b that an error follows when b is small.
    """
    truth = _TWO_HUMPS

    def order(part: int, n: int, b: float) -> float:
        doubled = [_kernel_error(200, 0.05)[part], _kernel_error(100, 0.1)[part]]
        powers = np.log2(np.divide(doubled, _kernel_error(100, 0.05)[part])).round()
        return float(n ** powers[0] * b ** powers[1])

    return {
        "peak": 191,
        "valley": 205,
        "bin_bias": lambda x: (truth.cdf(x + 5) - truth.cdf(x - 5)) / 10 - truth.pdf(x),
        "kernel_bias": lambda x: mean_kernel_estimate(truth, 3).pdf(x) - truth.pdf(x),
        "squared_bias": lambda b: _kernel_error(100, b)[0],
        "variance": lambda b: _kernel_error(100, b)[1],
        "squared_bias_order": lambda n, b: order(0, n, b),
        "variance_order": lambda n, b: order(1, n, b),
        "best_width": _best_width,
    }


@cache
def _kernel_error(n: int, b: float) -> tuple[float, float]:
    return kernel_error(_TWO_HUMPS, n, b)


@cache
def _best_width(n: int) -> float:
    return float(minimize_scalar(lambda b: sum(_kernel_error(n, b)), bounds=(0.5, 12)).x)


def any_bump(rng: Draw) -> Symbols:
    """The log height of a Gaussian kernel of bandwidth b, at its top and at a distance u."""
    rng.real("b", 0.3, 1.5)
    return {
        "log_top": lambda b: KernelDensity.fit([0], b).logpdf(0),
        "log_bump": lambda u, b: KernelDensity.fit([0], b).logpdf(u),
    }


def one_bar(rng: Draw) -> Symbols:
    """A bin of width b that holds q of n observations."""
    q, n = rng.pick("q", [10, 20, 30, 40, 60]), rng.pick("n", [200, 250, 400, 500])
    return {"height": _two_bins(q, n, rng.pick("b", [2, 4, 5, 10])).heights[0]}


def two_bumps(rng: Draw) -> Symbols:
    """The kernel estimate from a pair of birds, and each one's bell, at the first of them."""
    pair, b = [190, rng.integer("second", 192, 196)], rng.integer("b", 2, 5)
    return {
        "pair": pair,
        "u": pair[1] - pair[0],
        "bells": [Gaussian(bird, b**2).pdf(pair[0]) for bird in pair],
        "height": KernelDensity.fit(pair, b).pdf(pair[0]),
    }


def any_scott(rng: Draw) -> Symbols:
    """Scott's bandwidth for n observations with sample standard deviation s."""
    data = np.arange(rng.pick("n", [50, 100, 200, 400, 1000]))
    return {"b": KernelDensity.fit(data / data.std(ddof=1) * rng.integer("s", 6, 20)).bandwidth}


def any_sample_to_smooth(rng: Draw) -> Symbols:
    """Silverman's bandwidth, for data with light tails or heavy ones."""
    data = rng.uniform(-1, 1, rng.integer("n", 20, 60)) ** rng.choice([1, 5])
    return {
        "s": data.std(ddof=1),
        "IQR": np.ptp(np.quantile(data, [0.25, 0.75])),
        "b": KernelDensity.fit(data, "robust").bandwidth,
    }


@cache
def _cauchy(n: int) -> np.ndarray:
    return np.random.default_rng(0).standard_cauchy(n)


@cache
def _cauchy_bandwidth(n: int) -> float:
    return float(leave_one_out_bandwidth(_cauchy(n)))


def cauchy_samples(rng: Draw) -> Symbols:
    """Two heavy-tailed samples, and their bandwidths by leaving one out and by Silverman's rule."""
    return {
        "cauchy": stats.cauchy,
        "few": _cauchy(100),
        "many": _cauchy(400),
        "chosen": lambda sample: _cauchy_bandwidth(len(sample)),
        "by_rule": lambda sample: KernelDensity.fit(sample, "robust").bandwidth,
    }


def cube_of_neighbours(rng: Draw) -> Symbols:
    """The side of the cube that holds a share of a unit cube's volume."""
    share, dimensions = rng.pick("share", [0.01, 0.05, 0.1, 0.2]), np.array([1, 2, 4, 10, 100])
    return {
        "side": share ** (1 / rng.pick("d", [3, 5, 6, 8, 20])),
        "dimensions": dimensions,
        "sides": share ** (1 / dimensions),
    }


def slight_blur(rng: Draw) -> Symbols:
    """A narrow bump on a draw y from a two-humped truth, seen from x near one of the peaks."""
    truth = GaussianMixture([0.6, 0.4], [Gaussian(0, 1), Gaussian(4, 2)])
    x, b = rng.real("x", 0.3, 0.6), rng.real("b", 0.02, 0.04)
    nodes, weights = np.polynomial.hermite_e.hermegauss(5)  # these have a Gaussian's first moments
    return {
        "y": x,
        "y_law": lambda: truth,
        "y_domain": (x - 10 * b, x + 10 * b),
        "u": rng.normal(),
        "u_law": list(zip(nodes, weights / weights.sum(), strict=True)),
        "Normal": Gaussian,
        "f": lambda x: truth.pdf(x),
        "f_hat": lambda x, y, b: KernelDensity.fit([y], b).pdf(x),
    }


def error_balance(rng: Draw) -> Symbols:
    """The error R of a kernel estimate in d dimensions, and the bandwidth that makes it least."""
    A, B, d = rng.real("A", 0.5, 3), rng.real("B", 0.5, 3), rng.integer("d", 1, 6)
    rng.integer("n", 5, 50)
    rng.real("b", 0.2, 2)

    def error(b: complex, n: int) -> complex:
        return A * b**4 + B / (n * b**d)

    return {"R": error} | derive(rng.drawn, b_star=lambda n: _least(lambda b: error(b, n)))


def box_on_a_parabola(rng: Draw) -> Symbols:
    """A window of width b round x, which catches q of n draws from the density 3x²."""
    truth, x, b = Beta(3, 1), rng.real("x", 0.3, 0.7), rng.real("b", 0.1, 0.5)
    n = rng.integer("n", 5, 30)
    rng.integer("q", 1, n)

    def chance(b: float) -> float:
        return float(truth.cdf(x + b / 2) - truth.cdf(x - b / 2))

    bias_at_unit_width = (chance(b) / b - truth.pdf(x)) / b**2
    return {
        "truth": truth,
        "p": chance(b),
        "f": lambda x: truth.pdf(x),
        "q_law": lambda n, p: Binomial(n, p),
        "q_domain": range(n + 1),
        "f_hat": lambda x, q, n, b: _two_bins(q, n, b).pdf(b / 2),
        "b_star": _least(lambda b: (bias_at_unit_width * b**2) ** 2 + truth.pdf(x) / (n * b)),
    }


def box_at_the_edge(rng: Draw) -> Symbols:
    """`box_on_a_parabola`, with half the window beyond the density's range."""
    rng.pins |= {"x": 1}
    symbols = box_on_a_parabola(rng)
    return symbols | {"narrowest": round(symbols["truth"].sf(1 - 0.5e-7) / 1e-7, 5)}


def _least(error: Callable[[complex], Any]) -> float:
    """Search for the width at which an error is flat. A complex step gives its exact slope."""
    return float(brentq(lambda b: error(complex(b, 1e-20)).imag, 0.01, 10, xtol=1e-14))
