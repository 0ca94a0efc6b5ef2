"""Figures for "Maximum likelihood"."""

import numpy as np

from estimation import (
    Binomial,
    coin_likelihood,
    coin_log_likelihood,
    coin_relative_likelihood,
    coin_score,
    count_tosses,
    twelve_tosses,
)
from textbook.figures import (
    Area,
    Axis,
    Choice,
    Figure,
    Label,
    Line,
    Marks,
    Panel,
    Points,
    Readout,
    Slider,
    number,
    scientific,
    steps,
)

_CANDIDATES = Axis("candidate p", 0, 1, ticks=[0, 0.25, 0.5, 0.75, 1])


def find_the_peak() -> Figure:
    """One candidate on the likelihood and on its logarithm, with the slope there."""
    n = len(twelve_tosses())
    # The logarithm plunges at the ends, so the grid is finest there.
    grid = np.sin(np.linspace(0.001, np.pi / 2 - 0.001, 151)) ** 2

    def likelihood(h: int) -> Marks:
        return Area(grid, coin_likelihood(grid, h, n - h), colour="likelihood")

    def on_likelihood(h: int, p: float) -> Marks:
        height = float(coin_likelihood(p, h, n - h))
        return [
            Points(p, height, colour="likelihood", size=6),
            Readout("L(p)", scientific(height), colour="likelihood"),
        ]

    def log_likelihood(h: int) -> Marks:
        return Line(grid, coin_log_likelihood(grid, h, n - h), colour="likelihood")

    def on_log_likelihood(h: int, p: float) -> Marks:
        height, slope = coin_log_likelihood(p, h, n - h), coin_score(p, h, n - h)
        reach = np.array([-1, 1]) * 0.2 / np.hypot(1, slope / 30)  # a tangent of steady length
        return [
            Line(p + reach, height + slope * reach, thickness=1.5),
            Points(p, height, colour="likelihood", size=6),
            Readout("ℓ(p)", height, digits=3, colour="likelihood"),
            Readout("slope of ℓ", slope, digits=1),
        ]

    return Figure(
        [
            Panel(likelihood, on_likelihood, x=_CANDIDATES, y=Axis("likelihood L", 0, 0.00125)),
            Panel(
                log_likelihood,
                on_log_likelihood,
                x=_CANDIDATES,
                y=Axis("log-likelihood ℓ", -25, -4),
            ),
        ],
        p=Slider(
            "p",
            steps(0.01, 0.99, 0.01, also=[1 / 3]),
            start=0.45,
            colour="likelihood",
            text=lambda p: "1/3" if p == 1 / 3 else number(p, 2),
        ),
        h=Choice(f"heads in {n}", [4, 6, 9], start=9),
    )


def peak_on_the_edge() -> Figure:
    """Three heads in three tosses: the likelihood is still climbing when the candidates run out."""
    grid = np.linspace(0, 1, 101)
    return Figure(
        Panel(
            Area(
                grid,
                coin_likelihood(grid, 3, 0),
                colour="likelihood",
                label="L(p) = p³",
                label_at=0.6,
                side="above left",
            ),
            Points(1, coin_likelihood(1, 3, 0), size=6, colour="estimate"),
            Label(0.97, 1.03, "the maximum", side="left", colour="estimate"),
            x=_CANDIDATES,
            y=Axis("likelihood of three heads", 0, 1.15, ticks=[0, 0.5, 1]),
            height=170,
        )
    )


def sharpening_peak() -> Figure:
    """More tosses with the same share of heads, each curve measured against its own peak."""
    heads, tails = count_tosses(twelve_tosses())
    p_hat = Binomial.fit(heads, heads + tails).p
    grid = np.array(steps(0, 1, 0.005, also=steps(0.7, 0.8, 0.001)))
    rivals = np.array([0.5, 0.7])

    def relative(p: np.ndarray, n: int) -> np.ndarray:
        h = round(p_hat * n)
        return np.asarray(coin_relative_likelihood(p, h, n - h))

    def log_relative(p: np.ndarray, n: int) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(relative(p, n)))

    def likelihood(n: int) -> Marks:
        shares = relative(rivals, n)
        return [
            Area(grid, relative(grid, n), colour="likelihood", ghosts="n"),
            Points(rivals, shares, size=4.5),
            Readout("heads", round(p_hat * n), colour="data"),
            [Readout(f"L({p}) ÷ peak", _share(y)) for p, y in zip(rivals, shares, strict=True)],
        ]

    def log_likelihood(n: int) -> Marks:
        return [
            Line(grid, log_relative(grid, n), colour="likelihood", ghosts="n"),
            Points(rivals, log_relative(rivals, n), size=4.5),
        ]

    return Figure(
        [
            Panel(likelihood, x=_CANDIDATES, y=Axis("L ÷ its peak", 0, 1.05, ticks=[0, 0.5, 1])),
            Panel(log_likelihood, x=_CANDIDATES, y=Axis("ℓ − its peak", -10, 0.5)),
        ],
        n=Slider(
            "tosses n",
            [4, 8, 12, 16, 24, 32, 48, 64, 88, 120, 160, 240, 320, 480, 640, 880, 1200],
            start=12,
            printed=120,
            colour="likelihood",
        ),
    )


def _share(fraction: float) -> str:
    return number(fraction, 2) if fraction >= 0.01 else scientific(fraction, 1)
