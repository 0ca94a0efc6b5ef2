"""K-means: centres that lie as close as they can to the data."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

from estimation._arithmetic.blocks import each_block, joined
from estimation._arithmetic.distances import is_nearest, squared_distances
from estimation._checks.inputs import Floats, Integers, Seed, as_count, as_counts
from estimation._checks.rows import Table, as_table, middle, require_distinct, unit_of
from estimation._checks.tables import align_rows
from estimation._value import Value, brief, frozen

RESTARTS = 10
TRIAL_STEPS = 25  # enough to tell which start is best; only that one runs to the end

type Flags = NDArray[np.uint8]


def lloyd_step(
    x: Floats,
    centers: Floats,
) -> tuple[Flags, Floats, Floats]:
    r"""Give each column of x to its nearest centre, and move each centre to its members' mean.

    $$z_i = \argmin_j \lVert x_i - \mu_j \rVert, \qquad
    \mu_j = \frac{1}{n_j} \sum_{i : z_i = j} x_i$$
    """
    members = is_nearest(centers, x)
    r = members.astype(float)  # 0 or 1
    sizes = r.sum(axis=1)
    sums = np.vecdot(x[:, None], r)
    return members, sizes, sums / sizes


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Value):
    r"""Some centres $\mu_1, \dots, \mu_K$, and the nearest one to each observation.

    $$z_i = \argmin_j \lVert x_i - \mu_j \rVert$$

    Attributes:
        centers: One centre to a row, or a flat array if the data were scalars.
        labels: For each observation, the position of its centre.

    Examples:
        >>> kmeans([1, 2, 3, 11, 12, 13], 2, rng=0)
        Clustering(centers=[2, 12], sizes=[3, 3])
    """

    centers: Floats
    labels: Integers

    @cached_property
    def sizes(self) -> Integers:
        """The number $n_j$ of observations in each cluster.

        Examples:
            >>> kmeans([1, 2, 3, 11], 2, rng=0).sizes
            array([3, 1])
        """
        return frozen(np.bincount(self.labels, minlength=len(self.centers)))

    def __repr__(self) -> str:
        return f"Clustering(centers={brief(self.centers)}, sizes={brief(self.sizes)})"


def kmeans(X: ArrayLike, n_clusters: int, rng: Seed = None) -> Clustering:
    r"""Run Lloyd's algorithm from ten well-spread starts, and keep the tightest clustering.

    $$\min_{\mu, z} \sum_{i=1}^n \lVert x_i - \mu_{z_i} \rVert^2$$

    Centres come in order of their first coordinate. The answer depends on each column's units:
    `standardize` columns that have different ones.

    Examples:
        >>> clustering = kmeans([1, 2, 3, 11, 12, 13], 2, rng=0)
        >>> clustering.centers, clustering.labels
        (array([ 2., 12.]), array([0, 0, 0, 1, 1, 1]))
    """
    K, generator = as_count(n_clusters, "n_clusters", minimum=1), np.random.default_rng(rng)
    data = _ScaledData(as_table(X))
    starts = (spread_seeds(data.x, K, generator) for _ in range(RESTARTS))
    trials = (_last(islice(data.lloyd(start), TRIAL_STEPS)) for start in starts)
    leader, _ = min(trials, key=lambda trial: _sum_of_squares(data.x, *trial))
    centers, _ = _last(data.lloyd(leader))
    centers = centers[:, np.lexsort(centers[::-1])]
    return data.clustering(centers, data.step(centers)[0])


def lloyd_steps(X: ArrayLike, centers: ArrayLike) -> Iterator[Clustering]:
    r"""Yield the clustering after each step of Lloyd's algorithm, until no centre moves.

    $$\mu_j \leftarrow \frac{1}{n_j} \sum_{i : z_i = j} x_i, \qquad
    z_i \leftarrow \argmin_j \lVert x_i - \mu_j \rVert$$

    A centre left with no observations moves to the one that is worst served.

    Examples:
        >>> for step in lloyd_steps([1, 2, 3, 11, 12, 13], centers=[1, 2]):
        ...     print(step)
        Clustering(centers=[1, 8.2], sizes=[3, 3])
        Clustering(centers=[2, 12], sizes=[3, 3])
    """
    data = _ScaledData(as_table(X))
    return (data.clustering(*step) for step in data.lloyd(data.scale(centers)))


def nearest_center(X: ArrayLike, centers: ArrayLike) -> Integers:
    r"""Return the position of the centre nearest to each observation, or the first if they tie.

    $$z_i = \argmin_j \lVert x_i - \mu_j \rVert$$

    Examples:
        >>> nearest_center([1, 2, 3, 11], centers=[0, 5])
        array([0, 0, 1, 1])
    """
    data = _ScaledData(as_table(X))
    return data.step(data.scale(centers))[0]


def within_cluster_sum_of_squares(
    X: ArrayLike, centers: ArrayLike, labels: ArrayLike | None = None
) -> float:
    r"""Return what K-means minimises. Without labels, each observation takes its nearest centre.

    $$J = \sum_{i=1}^n \lVert x_i - \mu_{z_i} \rVert^2$$

    Examples:
        >>> within_cluster_sum_of_squares([1, 2, 3, 11, 12, 13], centers=[2, 12])
        4.0
    """
    table = as_table(X)
    columns, means = table.x, as_table(centers, "centers", len(table.x), table.names).x
    if labels is None:

        def total(block: slice) -> float:
            return float(squared_distances(means, columns[:, block]).min(axis=0).sum())

        return sum(each_block(total, columns.shape[1], means.size))
    labels = align_rows(labels, X, "labels")
    z = as_counts(labels, "labels", maximum=means.shape[1] - 1).astype(np.int64)
    if z.shape != columns.shape[1:]:
        raise ValueError(f"labels must have shape {columns.shape[1:]}, one a row, got {z.shape}")
    return _sum_of_squares(columns, means, z)


def spread_seeds(columns: Floats, K: int, rng: np.random.Generator) -> Floats:
    """Pick K observations by k-means++: each is likely to be far from those before it."""
    require_distinct(columns, K, f"finding {K} clusters")
    chosen = [rng.integers(columns.shape[1])]
    gaps = squared_distances(columns[:, chosen], columns)[0]
    for _ in range(K - 1):
        running = gaps.cumsum()
        candidates = running.searchsorted((1 - rng.random(2 + int(np.log(K)))) * running[-1])
        options = np.minimum(squared_distances(columns[:, candidates], columns), gaps)
        best = options.sum(axis=1).argmin()
        chosen.append(candidates[best])
        gaps = options[best]
    return columns[:, chosen]


def _last(steps: Iterator[tuple[Floats, Integers]]) -> tuple[Floats, Integers]:
    return deque(steps, maxlen=1)[0]


def _sum_of_squares(columns: Floats, centers: Floats, labels: Integers) -> float:
    return float(_squared_errors(columns, centers, labels).sum())


def _squared_errors(columns: Floats, centers: Floats, labels: Integers) -> Floats:
    errors = np.zeros(len(labels))
    for column, center in zip(columns, centers, strict=True):
        errors += (column - center[labels]) ** 2
    return errors


class _ScaledData:
    """The data, centred and scaled so that squares stay accurate. Centres are (d, K) columns."""

    def __init__(self, table: Table) -> None:
        self.table, self.origin = table, middle(table.x)
        self.x = np.subtract(table.x, self.origin, order="C")
        self.unit = unit_of(self.x)
        self.x /= self.unit

    def scale(self, centers: ArrayLike) -> Floats:
        given = as_table(centers, "centers", len(self.x), self.table.names).x
        return (given - self.origin) / self.unit

    def clustering(self, centers: Floats, labels: Integers) -> Clustering:
        rows = (centers * self.unit + self.origin).T.reshape(-1, *self.table.shape)
        labels.flags.writeable = False
        return Clustering(frozen(rows), labels)

    def lloyd(self, centers: Floats) -> Iterator[tuple[Floats, Integers]]:
        """Yield the centres, and the labels that they give, until the centres stop moving."""
        require_distinct(self.x, centers.shape[1], f"finding {centers.shape[1]} clusters")
        _, centers = self.step(centers)
        visited = set()  # not just the last centres, in case rounding goes round in a circle
        while centers.tobytes() not in visited:
            visited.add(centers.tobytes())
            labels, moved = self.step(centers)
            yield centers, labels
            centers = moved

    def step(self, centers: Floats) -> tuple[Integers, Floats]:
        """Take `lloyd_step` a block at a time, and return the labels and the new centres."""
        n, K = self.x.shape[1], centers.shape[1]
        positions = np.arange(K, dtype=np.min_scalar_type(K))[:, None]

        def step_in(block: slice) -> tuple[Integers, Floats, Floats]:
            members, sizes, means = lloyd_step(self.x[:, block], centers)
            return (members * positions).max(axis=0), sizes, np.where(sizes > 0, means, 0)

        pieces, sizes, means = zip(*each_block(step_in, n, K), strict=True)
        labels, totals = joined(pieces).astype(np.intp), sum(sizes)
        moved = (np.array(means) * (np.array(sizes) / np.maximum(totals, 1))[:, None]).sum(axis=0)
        if len(empty := np.flatnonzero(totals == 0)[:n]):
            worst = np.argsort(-_squared_errors(self.x, moved, labels), kind="stable")
            moved[:, empty] = self.x[:, worst[: len(empty)]]
        return labels, moved
