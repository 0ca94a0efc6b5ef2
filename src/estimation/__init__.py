"""Statistical estimation, written to be read."""

from estimation.bernoulli import Bernoulli, count_tosses, running_fraction
from estimation.beta import Beta
from estimation.beta_binomial import BetaBinomial
from estimation.binomial import Binomial
from estimation.boxes import Box, IidBox, PickOnceBox, ScheduledBox, StickyBox
from estimation.categorical import Categorical, count_labels
from estimation.coin_data import euro_coin, paris_births, twelve_tosses
from estimation.comparison import bayes_factor, log_bayes_factor, p_value, probability_greater
from estimation.dirichlet import Dirichlet
from estimation.intervals import coverage, critical_value, proportion_interval, standard_error
from estimation.likelihood import (
    coin_likelihood,
    coin_log_likelihood,
    coin_relative_likelihood,
    coin_score,
)
from estimation.resampling import bootstrap, bootstrap_interval
from estimation.sampling import SamplingDistribution, sampling_distribution

__all__ = [
    "Bernoulli",
    "Beta",
    "BetaBinomial",
    "Binomial",
    "Box",
    "Categorical",
    "Dirichlet",
    "IidBox",
    "PickOnceBox",
    "SamplingDistribution",
    "ScheduledBox",
    "StickyBox",
    "bayes_factor",
    "bootstrap",
    "bootstrap_interval",
    "coin_likelihood",
    "coin_log_likelihood",
    "coin_relative_likelihood",
    "coin_score",
    "count_labels",
    "count_tosses",
    "coverage",
    "critical_value",
    "euro_coin",
    "log_bayes_factor",
    "p_value",
    "paris_births",
    "probability_greater",
    "proportion_interval",
    "running_fraction",
    "sampling_distribution",
    "standard_error",
    "twelve_tosses",
]
