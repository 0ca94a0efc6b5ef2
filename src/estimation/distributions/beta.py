"""Belief about a coin's bias."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from estimation._arithmetic.numerics import (
    beta_below,
    beta_quantile,
    in_blocks,
    log_gamma_density,
    log_product,
    plain,
)
from estimation._checks.inputs import (
    Floats,
    Numbers,
    Seed,
    as_count,
    as_floats,
    as_level,
    as_probabilities,
    as_pseudo_count,
    flat,
)
from estimation.distributions.beta_binomial import BetaBinomial
from estimation.distributions.distribution import ContinuousDistribution
from estimation.inference.sampling import sampling_distribution


@dataclass(frozen=True, eq=False, repr=False)
class Beta(ContinuousDistribution):
    r"""A belief about a coin's bias $p$, worth $\alpha$ imagined heads and $\beta$ imagined tails.

    $$f(p) = \frac{p^{\alpha-1} (1-p)^{\beta-1}}{B(\alpha, \beta)}, \qquad
    B(\alpha, \beta) = \frac{\Gamma(\alpha)\,\Gamma(\beta)}{\Gamma(\alpha+\beta)}$$

    Examples:
        >>> posterior = Beta(2, 2).update(heads=9, tails=3)
        >>> posterior.mean, round(posterior.mode, 4), round(posterior.sd, 4)
        (0.6875, 0.7143, 0.1124)
    """

    alpha: float
    beta: float

    support = (0.0, 1.0)

    def __post_init__(self) -> None:
        self._store(
            alpha=as_pseudo_count(self.alpha, "alpha"), beta=as_pseudo_count(self.beta, "beta")
        )

    def update(self, heads: int = 0, *, tails: int = 0) -> Self:
        r"""Return the posterior after seeing some tosses.

        $$p \mid D \sim \Beta(\alpha + h, \beta + t)$$

        Examples:
            >>> Beta(2, 2).update(heads=9, tails=3)
            Beta(alpha=11, beta=5)
        """
        h = as_count(heads, "heads")
        t = as_count(tails, "tails")
        return type(self)(self.alpha + h, self.beta + t)

    @property
    def mean(self) -> float:
        r"""The expected bias, $\E[p] = \alpha / (\alpha + \beta)$."""
        return self.alpha / (self.alpha + self.beta)

    @property
    def mode(self) -> float:
        r"""The bias of highest density: for a posterior, the MAP estimate.

        $$\frac{\alpha - 1}{\alpha + \beta - 2} \quad \text{if } \alpha, \beta > 1$$

        A density that only falls has its mode at 0, and one that only rises at 1. A flat or
        U-shaped one has no single mode, and raises a `ValueError`.

        Examples:
            >>> Beta(10, 4).mode, Beta(0.5, 3.5).mode
            (0.75, 0.0)
        """
        a, b = self.alpha, self.beta
        if a > 1 and b > 1:
            return (a - 1) / ((a - 1) + (b - 1))
        if a == b == 1 or max(a, b) < 1:
            shape = "flat" if a == 1 else "unbounded at both 0 and 1"
            raise ValueError(f"{self} has no single mode: its density is {shape}; use its mean")
        return 0.0 if a < b else 1.0

    @property
    def variance(self) -> float:
        r"""The variance of the bias.

        $$\Var(p) = \frac{\alpha\beta}{(\alpha+\beta)^2 (\alpha+\beta+1)}$$
        """
        total = self.alpha + self.beta
        return self.mean * (self.beta / total) / (total + 1)

    @property
    def n_parameters(self) -> int:
        """The number of free parameters, $k = 2$."""
        return 2

    def pdf(self, p: ArrayLike) -> Numbers:
        """Return the density $f(p)$ at each bias.

        Examples:
            >>> Beta(2, 2).pdf([0, 0.25, 0.5])
            array([0.   , 1.125, 1.5  ])
        """
        return plain(np.exp(self.logpdf(p)))

    def logpdf(self, p: ArrayLike) -> Numbers:
        r"""Return the log density $\log f(p)$ at each bias.

        Examples:
            >>> round(Beta(1000, 1000).logpdf(0.01), 1)
            -3222.1
        """
        return plain(in_blocks(self._log_density, as_floats(p, "p")))

    def odds_pdf(self, odds: ArrayLike) -> Numbers:
        r"""Return the density of the same belief on the scale of the odds, $r = p / (1-p)$.

        $$g(r) = f(p)\,\frac{dp}{dr} = f(p)\,(1-p)^2$$

        Examples:
            >>> Beta(1, 1).odds_pdf([0, 1, 3])  # flat in p is not flat in the odds
            array([1.    , 0.25  , 0.0625])
        """
        odds = as_floats(odds, "odds")
        r = np.abs(odds)
        tails = 1 / (1 + r)
        # Of p and 1 - p, only the smaller keeps all its digits.
        mirrored = Beta(self.beta, self.alpha)
        log_density = np.where(r < 1, self.logpdf(r * tails), mirrored.logpdf(tails))
        return plain(np.where(odds >= 0, np.exp(log_density - 2 * np.log1p(r)), 0))

    def cdf(self, p: ArrayLike) -> Numbers:
        r"""Return the probability $\int_0^p f(u)\,du$ that the bias is below $p$.

        Examples:
            >>> round(Beta(11, 5).cdf(0.5), 3)
            0.059
        """
        p = as_floats(p, "p", allow_infinite=True).clip(0, 1)
        return plain(beta_below(self.alpha, self.beta, p))

    def sf(self, p: ArrayLike) -> Numbers:
        r"""Return the probability $\int_p^1 f(u)\,du$ that the bias is above $p$, however small.

        Examples:
            >>> girls = Beta(1, 1).update(heads=241_945, tails=251_527)
            >>> print(f"{girls.sf(0.5):.4g}")
            1.146e-42
        """
        p = as_floats(p, "p", allow_infinite=True).clip(0, 1)
        return plain(scipy.special.betaincc(self.alpha, self.beta, p))

    def quantile(self, q: ArrayLike) -> Numbers:
        r"""Return the bias $p$ that has probability $q$ below it, $\int_0^p f(u)\,du = q$.

        Examples:
            >>> round(Beta(11, 5).quantile(0.5), 3)
            0.695
        """
        q = as_probabilities(q, "q")
        p, upper = np.empty(q.shape), q > 0.5
        p[~upper] = beta_quantile(self.alpha, self.beta, q[~upper])
        p[upper] = beta_quantile(self.alpha, self.beta, 1 - q[upper], upper=True)
        return plain(p)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        r"""Return the credible interval that leaves $(1 - \text{level})/2$ on each side.

        Examples:
            >>> low, high = Beta(11, 5).interval(0.95)
            >>> round(low, 3), round(high, 3)
            (0.449, 0.882)
        """
        tail = (1 - as_level(level)) / 2
        low = beta_quantile(self.alpha, self.beta, tail)
        high = beta_quantile(self.alpha, self.beta, tail, upper=True)
        return float(low), float(high)

    def coverage(self, n: int, p: ArrayLike, level: float = 0.95) -> Numbers:
        r"""Return how often the credible interval after $n$ tosses holds a true bias $p$.

        $$\sum_{h \,:\, \text{low}(h) \le p \le \text{high}(h)} \binom{n}{h} p^h (1-p)^{n-h}$$

        Averaged over this prior it is `level`, but for one coin it can be anything. The limit on
        $n$ is ten thousand.

        Examples:
            >>> Beta(2, 2).coverage(12, [0.01, 0.5]).round(3)
            array([0.   , 0.961])
        """
        n = as_count(n, "n", minimum=1)
        if n > 10_000:
            raise ValueError(f"n must be at most 10,000 for an exact coverage, but it is {n:,}")
        p_hat = sampling_distribution(n, p)
        low, high = np.transpose(
            [self.update(h, tails=n - h).interval(level) for h in range(n + 1)]
        )
        truth = np.expand_dims(p_hat.truth, -1)
        return plain(np.vecdot(p_hat.probabilities, (low <= truth) & (truth <= high)).clip(0, 1))

    def predictive(self, n: int = 1) -> BetaBinomial:
        r"""Return the distribution of the heads in $s$ = `n` future tosses, averaged over biases.

        $$P(y \text{ heads in } s \text{ tosses})
        = \int_0^1 \binom{s}{y} p^y (1-p)^{s-y} f(p)\,dp$$

        Examples:
            >>> Beta(11, 5).predictive(10)
            BetaBinomial(n=10, alpha=11, beta=5)
        """
        return BetaBinomial(n, self.alpha, self.beta)

    def evidence(self, heads: int, *, tails: int) -> float:
        r"""Return the probability of one sequence of tosses, averaged over every bias.

        $$P(D) = \int_0^1 p^h (1-p)^t f(p)\,dp = \frac{B(\alpha+h, \beta+t)}{B(\alpha, \beta)}$$

        For the probability of the count, in any order, use `predictive`.

        Examples:
            >>> round(Beta(1, 1).evidence(heads=2, tails=1), 4)
            0.0833
        """
        return math.exp(self.log_evidence(heads, tails=tails))

    def log_evidence(self, heads: int, *, tails: int) -> float:
        r"""Return $\log P(D)$ for one sequence of tosses, which stays finite for long ones.

        Examples:
            >>> round(Beta(1, 1).log_evidence(heads=1400, tails=1100), 1)
            -1718.5
        """
        heads, tails = as_count(heads, "heads"), as_count(tails, "tails")
        n = heads + tails
        log_orders = -math.log1p(n) - scipy.special.betaln(heads + 1, tails + 1)  # log C(n, h)
        return float(self.predictive(n).logpmf(heads) - log_orders)

    def log_likelihood(self, data: ArrayLike) -> float:
        r"""Return the log density $\sum_i \log f(p_i)$ of independent biases (not of tosses).

        Examples:
            >>> round(Beta(2, 2).log_likelihood([0.25, 0.5]), 3)
            0.523
        """
        return float(log_product(self.logpdf(flat(as_probabilities(data, "data"), "data"))))

    def sample(self, n: int, rng: Seed = None) -> Floats:
        """Draw the biases of $n$ coins.

        Examples:
            >>> Beta(11, 5).sample(3, rng=0).round(2)
            array([0.64, 0.53, 0.71])
        """
        return np.random.default_rng(rng).beta(self.alpha, self.beta, as_count(n, "n"))

    def _log_density(self, p: Floats) -> Floats:
        inside, total = p.clip(0, 1), self.alpha + self.beta
        heads = log_gamma_density(inside, self.alpha, total)
        tails = log_gamma_density(1 - inside, self.beta, total)
        logs: Floats = heads + tails - log_gamma_density(1, total, total)
        return np.where(p == inside, logs, -np.inf)
