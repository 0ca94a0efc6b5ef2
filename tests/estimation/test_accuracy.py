"""Errors of density estimates, against SciPy's Gaussian and numerical integration."""

import numpy as np
import pytest
from scipy import stats

from estimation import (
    Gaussian,
    GaussianMixture,
    kernel_error,
    mean_kernel_estimate,
    total_variation,
)

TRUTH = GaussianMixture([0.7, 0.3], [Gaussian(-1, 0.25), Gaussian(2, 1)])
GRID = np.linspace(-15, 15, 601)


@pytest.mark.parametrize("shift", [0, 0.5, 3])
def test_total_variation_between_shifted_gaussians(shift):
    found = total_variation(Gaussian(shift, 1), Gaussian(0, 1), GRID)
    assert found == pytest.approx(2 * stats.norm.cdf(shift / 2) - 1, abs=2e-4)


@pytest.mark.parametrize(("n", "bandwidth"), [(1, 0.2), (50, 0.5), (1000, 1.5)])
def test_kernel_moments_match_integration(n, bandwidth):
    density = 0.7 * stats.norm.pdf(GRID, -1, 0.5) + 0.3 * stats.norm.pdf(GRID, 2, 1)
    bumps = stats.norm.pdf(GRID[:, None], GRID, bandwidth)
    mean = np.trapezoid(bumps * density, GRID)
    variance = (np.trapezoid(bumps**2 * density, GRID) - mean**2) / n
    expected = np.trapezoid([(mean - density) ** 2, variance], GRID)
    assert mean_kernel_estimate(TRUTH, bandwidth).pdf(GRID) == pytest.approx(mean, abs=1e-12)
    assert kernel_error(TRUTH, n, bandwidth) == pytest.approx(tuple(expected))


def test_bad_inputs_are_named():
    plane = GaussianMixture([1], [Gaussian([0, 0], 1)])
    with pytest.raises(ValueError, match="increasing"):
        total_variation(TRUTH, TRUTH, GRID[::-1])
    with pytest.raises(ValueError, match="estimate must model one attribute"):
        total_variation(plane, TRUTH, GRID)
    with pytest.raises(ValueError, match="truth must model one attribute"):
        kernel_error(plane, 10, 1)
    with pytest.raises(ValueError, match="bandwidth"):
        kernel_error(TRUTH, 10, 0)
