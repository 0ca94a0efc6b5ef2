"""Figures for "Non-parametric densities"."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from estimation import (
    Gaussian,
    GaussianMixture,
    Histogram,
    KernelDensity,
    NeighborDensity,
    kernel_error,
    leave_one_out_log_likelihood,
    mean_kernel_estimate,
    penguins,
    spread_rounded,
)
from textbook.figures import (
    Area,
    Axis,
    Band,
    Bars,
    Choice,
    Figure,
    Handles,
    Label,
    Line,
    Marks,
    Movable,
    Panel,
    Pasted,
    Points,
    Readout,
    Reveal,
    Rule,
    Segments,
    Slider,
    Steps,
    number,
    steps,
)

_FLIPPERS = Axis("flipper length (mm)", 165, 240, ticks=range(170, 241, 10))
_SHORT_FLIPPERS = Axis("flipper length (mm)", 170, 206, ticks=range(170, 206, 5))


def _five_birds() -> np.ndarray:
    return penguins().flipper_length[:5]


def _spread_flippers() -> np.ndarray:
    return spread_rounded(penguins().flipper_length, 1, rng=0)


def _per_mm(top: float, tick: float) -> Axis:
    return Axis("density (per mm)", 0, top, ticks=steps(0, top // tick * tick, tick))


def _in_mm(length: float) -> str:
    return f"{length:g} mm"


def _three_digits(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def _widths(low: float, high: float, count: int) -> list[float]:
    """Widths that grow by a steady factor, to two significant figures."""
    return sorted({float(f"{width:.2g}") for width in np.geomspace(low, high, count)})


def flippers_against_a_bell() -> Figure:
    """The fitted Gaussian peaks beside the data's valley."""
    flippers = penguins().flipper_length
    lengths, counts = np.unique(flippers, return_counts=True)
    grid = np.linspace(_FLIPPERS.low, _FLIPPERS.high, 101)
    expected = len(flippers) * Gaussian.fit(flippers).pdf(grid)

    def window(low: int) -> Marks:
        return [
            Band(x=(low - 0.3, low + 9.3), colour="grey"),
            Label(low + 4.5, 20, f"{low}\nto\n{low + 9}", side="centre"),
        ]

    def birds(shown: bool) -> Marks:
        return Bars(lengths, counts, colour="data") if shown else None

    return Figure(
        Panel(
            window(200),
            window(210),
            birds,
            Line(
                grid, expected, colour="estimate", label="Gaussian", label_at=177, side="above left"
            ),
            x=_FLIPPERS,
            y=Axis("birds", 0, 24, ticks=[0, 10, 20]),
            height=220,
        ),
        shown=Reveal("Show the birds", printed=True),
    )


def shifted_bins() -> Figure:
    """The same five birds and the same bin width give two different shapes."""

    def panel(origin: int) -> Panel:
        histogram = Histogram.with_width(_five_birds(), 10, origin)
        return Panel(
            Bars(
                histogram.edges[:-1] + 5,
                histogram.heights,
                width=9.8,
                colour="estimate",
                opacity=0.35,
            ),
            Points(_five_birds(), 0.005, colour="data", size=4),
            x=_SHORT_FLIPPERS,
            y=_per_mm(0.07, 0.02),
            title=f"Bins start at {origin}",
            height=150,
        )

    return Figure([panel(178), panel(174)])


def five_bumps() -> Figure:
    """A kernel estimate is the sum of one small bump for each bird."""
    grid = np.linspace(_SHORT_FLIPPERS.low, _SHORT_FLIPPERS.high, 181)

    def bumps(birds: np.ndarray, b: float) -> Iterator[Marks]:
        total = KernelDensity.fit(birds, b).pdf(grid)
        yield Area(grid, total, colour="estimate", label="their sum")
        for bird in birds:
            yield Line(
                grid, Gaussian(bird, b**2).pdf(grid) / len(birds), colour="data", thickness=1
            )

    return Figure(
        Panel(
            bumps,
            Handles("birds"),
            x=_SHORT_FLIPPERS,
            y=Axis("density (per mm)", -0.01, 0.14, ticks=[0, 0.05, 0.1]),
            height=200,
        ),
        b=Slider("bandwidth b", steps(0.8, 6, 0.1), start=2, colour="estimate", text=_in_mm),
        birds=Movable("bird", _five_birds(), most=20),
    )


def growing_window() -> Figure:
    """The window round x stretches until it holds two birds."""
    birds = _five_birds()
    model = NeighborDensity.fit(birds, 2)
    lengths = Axis(_FLIPPERS.label, 170, 217, ticks=range(170, 211, 10))
    grid = np.arange(lengths.low, lengths.high + 0.1, 0.125)

    def window(x: float) -> Marks:
        radius, height = float(model.radius(x)), float(model.pdf(x))
        return [
            Bars(x, height, width=2 * radius, colour="estimate", opacity=0.45),
            Segments(x, 0, x, height, colour="estimate", thickness=1),
            Points(x, height, colour="estimate"),
            Readout("width V", _in_mm(2 * radius)),
            Readout("height 2 / (5V)", height, colour="estimate"),
        ]

    return Figure(
        Panel(
            window,
            Line(grid, model.pdf(grid), colour="estimate"),
            Points(birds, 0, colour="data", size=4),
            x=lengths,
            y=_per_mm(0.22, 0.1),
            height=200,
        ),
        x=Slider("x", steps(178, 205, 0.25), start=185, colour="estimate", text=_in_mm),
    )


def three_smoothers() -> Figure:
    """The three estimates of the flipper lengths, each with its own smoothing."""
    flippers = _spread_flippers()
    grid = np.linspace(_FLIPPERS.low, _FLIPPERS.high, 376)

    def histogram(width: float) -> Marks:
        fit = Histogram.with_width(flippers, width, origin=169.5)
        return Steps(fit.edges, fit.heights, colour="estimate")

    def kernel(b: float) -> Marks:
        return Area(grid, KernelDensity.fit(flippers, b).pdf(grid), colour="rival")

    def neighbours(q: int) -> Marks:
        return Area(grid, NeighborDensity.fit(flippers, q).pdf(grid), colour="rival2")

    def panel(estimate: Callable[..., Marks], across: Axis | tuple[float, float]) -> Panel:
        y = Axis(estimate.__name__, 0, 0.06, ticks=[0, 0.05])
        return Panel(estimate, x=across, y=y, height=95)

    bare = (_FLIPPERS.low, _FLIPPERS.high)
    counts = sorted({round(count) for count in _widths(2, 300, 50)} | {50})
    return Figure(
        panel(histogram, bare),
        panel(kernel, bare),
        panel(neighbours, _FLIPPERS),
        width=Slider("bin width", steps(0.5, 30, 0.5), start=5, colour="estimate", text=_in_mm),
        b=Slider("bandwidth", _widths(0.3, 15, 45), start=2.5, colour="rival", text=_in_mm),
        q=Slider("neighbours", counts, start=50, colour="rival2"),
    )


def your_own_density(values: np.ndarray | None = None) -> Figure:
    """The three estimates, each beside a Gaussian, for a column that the reader may replace."""
    x = _spread_flippers() if values is None else values
    bell, usual_kernel, usual_bins = Gaussian.fit(x), KernelDensity.fit(x), Histogram.fit(x)
    bandwidth, width = float(usual_kernel.bandwidth), np.diff(usual_bins.edges)[0]
    low, high = x.min() - 2 * bandwidth, x.max() + 2 * bandwidth
    grid = np.linspace(low, high, 241)
    top = 1.4 * max(usual_bins.heights.max(), usual_kernel.pdf(grid).max())
    gaussian = Line(grid, bell.pdf(grid), colour="grey", dash="dotted", thickness=1.5)

    def histogram(smoothing: float) -> Marks:
        fit = Histogram.with_width(x, smoothing * width, origin=usual_bins.edges[0])
        return [
            Steps(fit.edges, fit.heights, colour="estimate"),
            Readout("bin width", _three_digits(smoothing * width), colour="estimate"),
        ]

    def kernel(smoothing: float) -> Marks:
        fit = KernelDensity.fit(x, smoothing * bandwidth)
        return [
            Area(grid, fit.pdf(grid), colour="rival"),
            Readout("bandwidth", _three_digits(smoothing * bandwidth), colour="rival"),
        ]

    def neighbours(smoothing: float) -> Marks:
        q = min(len(x), max(2, round(2 * smoothing * len(x) ** 0.5)))
        return [
            Area(grid, NeighborDensity.fit(x, q).pdf(grid), colour="rival2"),
            Readout("neighbours", q, colour="rival2"),
        ]

    def panel(estimate: Callable[[float], Marks], across: Axis | tuple[float, float]) -> Panel:
        y = Axis(estimate.__name__, 0, top, ticks=[])
        return Panel(gaussian, estimate, x=across, y=y, height=90)

    return Figure(
        panel(histogram, (low, high)),
        panel(kernel, (low, high)),
        panel(neighbours, Axis(_FLIPPERS.label if values is None else "your numbers", low, high)),
        smoothing=Slider(
            "smoothing", [0.125, 0.25, 0.5, 0.7, 1, 1.4, 2, 4], start=1, text=lambda s: f"× {s:g}"
        ),
        values=Pasted("Use your own numbers"),
    )


def blur_against_noise() -> Figure:
    """Kernel estimates from repeated samples of a known truth, and their exact error."""
    truth = GaussianMixture([0.6, 0.4], [Gaussian(191, 6.5**2), Gaussian(216, 7**2)])
    n, grid = 100, np.linspace(_FLIPPERS.low, _FLIPPERS.high, 151)
    samples = [truth.sample(n, rng=seed) for seed in range(10)]
    bandwidths = _widths(0.6, 12, 30)
    squared_bias, variance = np.transpose([kernel_error(truth, n, b) for b in bandwidths])
    total = squared_bias + variance

    def estimates(b: float) -> Iterator[Marks]:
        for sample in samples:
            curve = KernelDensity.fit(sample, b).pdf(grid)
            yield Line(grid, curve, colour="estimate", thickness=1, opacity=0.3)
        average = mean_kernel_estimate(truth, b).pdf(grid)
        yield Line(grid, average, colour="estimate", thickness=3, legend="average estimate")

    def marker(b: float) -> Marks:
        place = bandwidths.index(b)
        return [
            Points(b, total[place]),
            Readout("squared bias", squared_bias[place], digits=5, colour="rival"),
            Readout("variance", variance[place], digits=5, colour="rival2"),
            Readout("total", total[place], digits=5),
        ]

    return Figure(
        Panel(
            estimates,
            Line(grid, truth.pdf(grid), colour="truth", legend="truth"),
            x=_FLIPPERS,
            y=_per_mm(0.065, 0.02),
            height=200,
        ),
        Panel(
            Line(bandwidths, total, colour="grey", thickness=5, opacity=0.5, legend="total"),
            Line(bandwidths, squared_bias, colour="rival", dash="dashed", legend="squared bias"),
            Line(bandwidths, variance, colour="rival2", dash="dotted", legend="variance"),
            marker,
            x=Axis("bandwidth b (mm, log scale)", 0.5, 13, log=True, ticks=[0.5, 1, 2, 5, 10]),
            y=Axis("error", 0, 0.005, ticks=[0, 0.002, 0.004]),
            height=130,
        ),
        b=Slider("bandwidth b", bandwidths, start=1, colour="estimate", text=_in_mm),
    )


def flipper_comb() -> Figure:
    """Leave-one-out likelihood prefers a comb until the ties are spread."""
    data = {"as recorded": penguins().flipper_length, "spread": _spread_flippers()}
    bandwidths = sorted({*_widths(0.15, 10, 36), 0.22, 1.3})

    @cache
    def log_likelihoods(lengths: str) -> list[float]:
        return [leave_one_out_log_likelihood(data[lengths], b, keep_ties=True) for b in bandwidths]

    def estimate(lengths: str, b: float) -> Marks:
        # A comb needs several points to each tooth.
        grid = np.arange(_FLIPPERS.low, _FLIPPERS.high + 0.1, 0.125 if b < 0.6 else 0.5)
        curve = KernelDensity.fit(data[lengths], b).pdf(grid)
        return Area(grid, curve, colour="estimate", thickness=1.5)

    def curve(lengths: str) -> Marks:
        best = bandwidths[np.argmax(log_likelihoods(lengths))]
        return [
            Rule(x=best, colour="grey", dash="dotted", label="best"),
            Line(bandwidths, log_likelihoods(lengths)),
        ]

    def marker(lengths: str, b: float) -> Marks:
        height = log_likelihoods(lengths)[bandwidths.index(b)]
        return [
            Points(b, height, colour="estimate"),
            Readout("leave-one-out ℓ", number(height, 1)),
        ]

    return Figure(
        Panel(estimate, x=_FLIPPERS, y=_per_mm(0.15, 0.05), height=180),
        Panel(
            curve,
            marker,
            x=Axis(
                "bandwidth b (mm, log scale)", 0.14, 11, log=True, ticks=[0.2, 0.5, 1, 2, 5, 10]
            ),
            y=Axis("leave-one-out ℓ", -1465, -1280, ticks=[-1450, -1400, -1350, -1300]),
            height=160,
        ),
        lengths=Choice("lengths", list(data)),
        b=Slider("bandwidth b", bandwidths, start=0.22, colour="estimate", text=_in_mm),
    )
