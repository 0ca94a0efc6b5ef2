"""Belief about a die's probabilities."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from estimation._arithmetic.numerics import in_blocks, log_gamma_density, log_product, plain
from estimation._checks.inputs import (
    Floats,
    Numbers,
    Seed,
    as_count,
    as_counts,
    as_probabilities,
    as_pseudo_count,
    flat,
)
from estimation._checks.labels import (
    ByFace,
    Faces,
    as_named,
    face_numbers,
    in_face_order,
    split_labelled,
)
from estimation._checks.tables import align_columns
from estimation._value import Value
from estimation.distributions.beta import Beta
from estimation.distributions.categorical import Categorical, FaceCounts, count_labels

type Data = ByFace | None


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Dirichlet(Value):
    r"""A belief about a die's $m$ probabilities, worth $\alpha_j$ imagined rolls of face $j$.

    $$f(p) = \Gamma(A) \prod_{j=1}^m \frac{p_j^{\alpha_j - 1}}{\Gamma(\alpha_j)}, \qquad
    A = \sum_{j=1}^m \alpha_j$$

    The faces are numbered from 0, unless `categories` names them, or `alpha` is a dictionary or a
    pandas series.

    Examples:
        >>> posterior = Dirichlet([1, 1, 1]).update(counts=[4, 1, 0])
        >>> posterior.mean
        (0.625, 0.25, 0.125)
        >>> posterior.mode
        (0.8, 0.2, 0.0)
    """

    alpha: tuple[float, ...]
    categories: Faces

    def __init__(self, alpha: ByFace, categories: ArrayLike | None = None) -> None:
        values, faces = as_named(alpha, categories, "alpha")
        if len(values) < 2:
            raise ValueError("alpha has one entry; give one for each face, and at least two")
        for extreme in (values.min(), values.max()):
            as_pseudo_count(extreme, "every alpha")
        self._store(alpha=tuple(values.tolist()), categories=faces or tuple(range(len(values))))

    def update(self, data: Data = None, /, *, counts: Data = None, rolls: Data = None) -> Self:
        r"""Return the posterior after seeing each face $j$ come up $c_j$ times.

        $$p \mid D \sim \Dirichlet(\alpha_1 + c_1, \dots, \alpha_m + c_m)$$

        Give the `rolls` themselves, or their `counts`. A bare list is counts, and is refused if it
        could be rolls too. Counts in a dictionary or a series are matched by label, and give their
        labels to a prior that has none and treats all faces alike.

        Examples:
            >>> Dirichlet([1, 1, 1]).update(counts=[4, 1, 0])
            Dirichlet(alpha=(5, 2, 1))
            >>> Dirichlet({"sun": 1, "rain": 1}).update(rolls=["rain", "sun", "sun"])
            Dirichlet(alpha=(3, 2), categories=('sun', 'rain'))
        """
        c, faces = self._counts_and_faces(data, counts, rolls)
        return type(self)(self.alpha + c, faces)

    @property
    def mean(self) -> tuple[float, ...]:
        r"""The expected probability of each face, $\E[p_j] = \alpha_j / A$."""
        return _normalised(np.array(self.alpha))

    @property
    def mode(self) -> tuple[float, ...]:
        r"""The probabilities of highest density: for a posterior, the MAP estimate.

        $$\frac{\alpha_j - 1}{A - m} \quad \text{if every } \alpha_j \ge 1 \text{ and } A > m$$

        Where there is no single mode, this raises a `ValueError`.
        """
        if min(self.alpha) >= 1 and max(self.alpha) > 1:
            return _normalised(np.array(self.alpha) - 1)
        if len(self.alpha) == 2:
            return tuple(self.marginal(face).mode for face in self.categories)
        shape = "flat" if min(self.alpha) == 1 else "unbounded, as an alpha is below 1"
        raise ValueError(f"{self} has no single mode: its density is {shape}; use its mean")

    @property
    def variance(self) -> tuple[float, ...]:
        r"""The variance of each face's probability.

        $$\Var(p_j) = \frac{\alpha_j (A - \alpha_j)}{A^2 (A + 1)}$$
        """
        alpha = np.array(self.alpha)
        others, total = _sum_before(alpha) + _sum_after(alpha), alpha.sum()
        return tuple((alpha / total * (others / total) / (total + 1)).tolist())

    @property
    def n_parameters(self) -> int:
        """The number of free parameters, $k = m$."""
        return len(self.alpha)

    def marginal(self, face: Any) -> Beta:
        r"""Return the belief about one face, given by its name, or by its number if it has none.

        $$p_j \sim \Beta(\alpha_j, A - \alpha_j)$$

        Examples:
            >>> Dirichlet([5, 2, 1]).marginal(0)
            Beta(alpha=5, beta=3)
        """
        j = face_numbers(face, self.categories, "face")
        if j.ndim or j < 0:
            raise ValueError(f"face must be one of {self.categories!r:.80}, got {face!r}")
        return Beta(self.alpha[j], np.delete(self.alpha, j).sum())

    def predictive(self, categories: ArrayLike | None = None) -> Categorical:
        r"""Return the distribution of the next roll, averaged over every die.

        $$P(x = j) = \E[p_j] = \frac{\alpha_j}{A}$$

        Examples:
            >>> Dirichlet([5, 2, 1]).predictive(["a", "b", "c"]).pmf("c")
            0.125
        """
        if self._is_named:
            return Categorical(dict(zip(self.categories, self.mean, strict=True)), categories)
        return Categorical(self.mean, categories)

    def log_evidence(
        self, data: Data = None, /, *, counts: Data = None, rolls: Data = None
    ) -> float:
        r"""Return the log probability of one sequence of rolls, averaged over every die.

        $$P(D) = \frac{\Gamma(A)}{\Gamma(A + n)}
        \prod_{j=1}^m \frac{\Gamma(\alpha_j + c_j)}{\Gamma(\alpha_j)}$$

        It takes `counts` or `rolls`, as `update` does.

        Examples:
            >>> round(Dirichlet([1, 1, 1]).log_evidence(counts=[4, 1, 0]), 3)
            -4.654
        """
        alpha, (c, _) = np.array(self.alpha), self._counts_and_faces(data, counts, rolls)
        # A roll is a chain of coin tosses: "this face, or one of the later ones?"
        coins = zip(alpha[:-1], _sum_after(alpha), c, _sum_after(c), strict=False)
        return sum(Beta(a, b).log_evidence(heads, tails=tails) for a, b, heads, tails in coins)

    def pdf(self, p: ArrayLike) -> Numbers:
        """Return the density $f(p)$ at one die's probabilities, or at each row of them.

        Examples:
            >>> round(Dirichlet([2, 2, 2]).pdf([0.5, 0.25, 0.25]), 3)
            3.75
        """
        return plain(np.exp(self.logpdf(p)))

    def logpdf(self, p: ArrayLike) -> Numbers:
        r"""Return the log density $\log f(p)$ at one die's probabilities, or at each row of them.

        Examples:
            >>> round(Dirichlet([2, 2, 2]).logpdf([0.5, 0.25, 0.25]), 3)
            1.322
        """
        p = align_columns(p, self.categories if self._is_named else None, "p")
        p, m = as_probabilities(p, "p"), len(self.alpha)
        if p.shape[-1:] != (m,):
            raise ValueError(f"p must have {m} probabilities a row, got shape {p.shape}")
        return plain(in_blocks(self._log_density, p, width=m))

    def log_likelihood(self, data: ArrayLike) -> float:
        r"""Return the log density $\sum_i \log f(p_i)$ of independent dice, a row each.

        Examples:
            >>> round(Dirichlet([2, 2]).log_likelihood([[0.25, 0.75], [0.5, 0.5]]), 3)
            0.523
        """
        return float(log_product(flat(np.ravel(self.logpdf(data)), "data")))

    def sample(self, n: int, rng: Seed = None) -> Floats:
        """Draw the probabilities of $n$ dice, a row each.

        Examples:
            >>> Dirichlet([5, 2, 1]).sample(1, rng=0).round(2)
            array([[0.61, 0.32, 0.07]])
        """
        return np.random.default_rng(rng).dirichlet(self.alpha, as_count(n, "n"))

    def _attributes(self) -> dict[str, Any]:
        return super()._attributes() if self._is_named else {"alpha": self.alpha}

    @property
    def _is_named(self) -> bool:
        return self.categories != tuple(range(len(self.alpha)))

    def _counts_and_faces(self, data: Data, counts: Data, rolls: Any) -> tuple[Floats, Faces]:
        """Return a count for each face, and the faces, from whichever argument was given."""
        if sum(each is not None for each in (data, counts, rolls)) != 1:
            raise TypeError("give either counts= (one for each face) or rolls= (the faces seen)")
        given = count_labels(rolls, self.categories) if rolls is not None else counts
        given, labels = split_labelled(data if given is None else given)
        c = flat(as_counts(given, "counts"), "counts")
        if self._is_named and isinstance(given, FaceCounts):
            labels = given.categories
        if labels:
            faces = self._faces_for(labels)
            return in_face_order(c, labels, faces, "counts"), faces
        if len(c) != len(self.alpha):
            raise ValueError(
                f"expected {len(self.alpha)} counts, one for each face, got {len(c)}; "
                "if these are the faces seen, write rolls="
            )
        could_be_rolls = set(c.tolist()) <= set(self.categories)
        if data is not None and could_be_rolls and not isinstance(given, FaceCounts):
            raise ValueError("these numbers could be counts or rolls; write counts= or rolls=")
        return c, self.categories

    def _faces_for(self, labels: Faces) -> Faces:
        """Return the faces to match labelled counts against."""
        if self._is_named or set(labels) == set(self.categories):
            return self.categories
        if len(labels) == len(self.alpha) and len(set(self.alpha)) == 1:
            return labels
        raise ValueError(
            "the counts have labels, and the prior does not say which face is which; "
            "name its faces, as in Dirichlet(alpha, categories), or pass a plain list of counts"
        )

    def _log_density(self, dice: Floats) -> Numbers:
        faces, total = np.ascontiguousarray(dice.T), math.fsum(self.alpha)
        sums = faces.sum(axis=0)
        if (abs(sums - 1) > 1e-6).any():
            raise ValueError("each row of p must add up to 1; divide it by its sum")
        factors = log_gamma_density(faces / sums, np.array(self.alpha)[:, np.newaxis], total)
        return log_product(factors, axis=0) - log_gamma_density(1, total, total)


def _normalised(weights: Floats) -> tuple[float, ...]:
    return tuple((weights / weights.sum()).tolist())


def _sum_before(values: Floats) -> Floats:
    return np.append(0, np.cumsum(values[:-1]))


def _sum_after(values: Floats) -> Floats:
    return _sum_before(values[::-1])[::-1]
