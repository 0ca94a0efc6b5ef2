"""Statistical estimation, written to be read."""

from estimation.accuracy import kernel_error, mean_kernel_estimate, total_variation
from estimation.bernoulli import Bernoulli, count_tosses, running_fraction
from estimation.beta import Beta
from estimation.beta_binomial import BetaBinomial
from estimation.binomial import Binomial
from estimation.boxes import Box, IidBox, PickOnceBox, ScheduledBox, StickyBox
from estimation.by_label import GaussianByLabel
from estimation.categorical import Categorical, count_labels
from estimation.clustering import (
    Clustering,
    kmeans,
    lloyd_steps,
    nearest_center,
    within_cluster_sum_of_squares,
)
from estimation.coin_data import euro_coin, paris_births, twelve_tosses
from estimation.comparison import bayes_factor, log_bayes_factor, p_value, probability_greater
from estimation.covariance import covariance_matrix, scatter_matrix, standardize
from estimation.density import Density
from estimation.dirichlet import Dirichlet
from estimation.ellipses import Ellipse, ball_volume, fitted_mass_within, mass_within
from estimation.em import e_step, em_lower_bound, em_steps, m_step
from estimation.gaussian import Gaussian
from estimation.histogram import Histogram
from estimation.intervals import coverage, critical_value, proportion_interval, standard_error
from estimation.kernel import KernelDensity, leave_one_out_bandwidth, leave_one_out_log_likelihood
from estimation.likelihood import (
    coin_likelihood,
    coin_log_likelihood,
    coin_relative_likelihood,
    coin_score,
)
from estimation.mixture import GaussianMixture
from estimation.model_choice import bic, count_parameters, hold_out
from estimation.neighbors import NeighborDensity
from estimation.palmer import Penguins, penguins
from estimation.principal_components import PrincipalComponents, pca, projected_variance
from estimation.resampling import bootstrap, bootstrap_interval
from estimation.rounding import spread_rounded
from estimation.sampling import SamplingDistribution, sampling_distribution

__all__ = [
    "Bernoulli",
    "Beta",
    "BetaBinomial",
    "Binomial",
    "Box",
    "Categorical",
    "Clustering",
    "Density",
    "Dirichlet",
    "Ellipse",
    "Gaussian",
    "GaussianByLabel",
    "GaussianMixture",
    "Histogram",
    "IidBox",
    "KernelDensity",
    "NeighborDensity",
    "Penguins",
    "PickOnceBox",
    "PrincipalComponents",
    "SamplingDistribution",
    "ScheduledBox",
    "StickyBox",
    "ball_volume",
    "bayes_factor",
    "bic",
    "bootstrap",
    "bootstrap_interval",
    "coin_likelihood",
    "coin_log_likelihood",
    "coin_relative_likelihood",
    "coin_score",
    "count_labels",
    "count_parameters",
    "count_tosses",
    "covariance_matrix",
    "coverage",
    "critical_value",
    "e_step",
    "em_lower_bound",
    "em_steps",
    "euro_coin",
    "fitted_mass_within",
    "hold_out",
    "kernel_error",
    "kmeans",
    "leave_one_out_bandwidth",
    "leave_one_out_log_likelihood",
    "lloyd_steps",
    "log_bayes_factor",
    "m_step",
    "mass_within",
    "mean_kernel_estimate",
    "nearest_center",
    "p_value",
    "paris_births",
    "pca",
    "penguins",
    "probability_greater",
    "projected_variance",
    "proportion_interval",
    "running_fraction",
    "sampling_distribution",
    "scatter_matrix",
    "spread_rounded",
    "standard_error",
    "standardize",
    "total_variation",
    "twelve_tosses",
    "within_cluster_sum_of_squares",
]
