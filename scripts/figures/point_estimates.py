"""Figures for "Three point estimates"."""

import numpy as np

from estimation import Beta, Binomial, coin_log_likelihood, coin_relative_likelihood
from scripts.figures.priors import BIAS_AXIS, BIASES, POSTERIOR, PRIOR
from textbook.figures import (
    Area,
    Axis,
    Choice,
    Figure,
    Line,
    Marks,
    Panel,
    Points,
    Readout,
    Segments,
    Slider,
    number,
    steps,
)


def balance_the_posterior() -> Figure:
    """The posterior on a pivot, which tips unless the pivot is under the mean."""
    density = POSTERIOR.pdf(BIASES)

    def seesaw(pivot: float) -> Marks:
        overhang = POSTERIOR.mean - pivot
        # It saturates, so that a near miss is visible and a wide one stays in the panel.
        plank = (pivot - BIASES) * np.tanh(25 * overhang)
        verdict = "tips right" if overhang > 0 else "tips left" if overhang < 0 else "balanced"
        top = np.interp(POSTERIOR.mode, BIASES, plank + density)
        return [
            Area(BIASES, plank + density, base=plank, colour="posterior"),
            Line(BIASES, plank, colour="grey"),
            Points(POSTERIOR.mode, top, shape="diamond", colour="posterior", label="peak"),
            Points(pivot, -0.2, shape="triangle", size=8),
            Readout("the posterior", verdict, colour="posterior"),
        ]

    return Figure(
        Panel(seesaw, x=BIAS_AXIS, y=(-0.9, 4.3), height=250),
        pivot=Slider(
            "pivot",
            sorted([*steps(0.4, 0.9, 0.0125), POSTERIOR.mode]),
            start=0.5,
            text=lambda pivot: number(pivot, 4),
        ),
    )


def awkward_modes() -> Figure:
    """Three Beta densities with no peak between the ends."""
    flat, u_shaped = Beta(1, 1).pdf(BIASES), Beta(0.5, 0.5).pdf(BIASES)
    falling = Beta(0.5, 0.5).update(tails=3).pdf(BIASES)
    return Figure(
        Panel(
            Line(BIASES, flat, colour="grey", label="Beta(1, 1)", label_at=0.62),
            Line(
                BIASES,
                u_shaped,
                colour="prior",
                dash="dotted",
                label="Beta(½, ½)",
                label_at=0.985,
                side="left",
            ),
            Line(
                BIASES,
                falling,
                colour="posterior",
                label="Beta(½, 3½)",
                label_at=0.09,
                side="right",
            ),
            x=BIAS_AXIS,
            y=Axis("density", 0, 4, ticks=range(5)),
            height=200,
        )
    )


def penalised_peak() -> Figure:
    """After three heads, the log prior pulls the peak in from the edge."""
    heads, inside = 3, BIASES[1:-1]
    fit, prior = coin_log_likelihood(inside, heads, 0), PRIOR.logpdf(inside)
    peak = PRIOR.update(heads).mode
    top = coin_log_likelihood(peak, heads, 0) + PRIOR.logpdf(peak)
    return Figure(
        Panel(
            Line(inside, prior, colour="prior", dash="dotted", label="log prior", label_at=0.3),
            Line(
                inside,
                fit,
                colour="likelihood",
                label="ℓ(p)",
                label_at=0.4,
                side="below right",
            ),
            Line(
                inside,
                fit + prior,
                colour="posterior",
                label="sum",
                label_at=0.5,
                side="above left",
            ),
            Points(peak, top, colour="posterior", shape="diamond", label="MAP", side="below"),
            Points(1, coin_log_likelihood(1, heads, 0), colour="estimate", label="ML"),
            x=BIAS_AXIS,
            y=Axis("logarithm", -4, 1, ticks=[-4, -2, 0]),
            height=240,
        )
    )


def three_estimates() -> Figure:
    """Maximum likelihood, MAP and the mean under the posterior, as prior and data compete."""
    grid = np.linspace(0, 1, 251)

    def scaled(belief: Beta) -> np.ndarray:
        density = np.asarray(belief.pdf(grid))
        return np.asarray(density / density.max())

    def before(strength: int) -> Marks:
        prior = Beta(strength / 2, strength / 2)
        return Line(grid, scaled(prior), colour="prior", dash="dotted", legend="prior")

    def data(n: int, share: float) -> Marks:
        heads = round(share * n)
        curve, ml = coin_relative_likelihood(grid, heads, n - heads), Binomial.fit(heads, n).p
        return [
            Line(grid, curve, colour="likelihood", thickness=1.5, legend="likelihood"),
            Segments(ml, -0.48, ml, 1, colour="estimate", thickness=1),
            Points(ml, -0.48, colour="estimate", label="ML", side="left"),
            Readout("ML", ml, digits=3, colour="estimate"),
        ]

    def after(strength: int, n: int, share: float) -> Marks:
        heads = round(share * n)
        posterior = Beta(strength / 2, strength / 2).update(heads, n - heads)
        curve, mode, mean = scaled(posterior), posterior.mode, posterior.mean
        return [
            Area(grid, curve, colour="posterior", legend="posterior"),
            Segments(mean, -0.14, mean, np.interp(mean, grid, curve), thickness=1),
            Points(mean, -0.14, shape="triangle", label="mean", side="left"),
            Readout("mean", mean, digits=3),
            Segments(mode, -0.31, mode, 1, colour="posterior", thickness=1),
            Points(mode, -0.31, colour="posterior", shape="diamond", label="MAP", side="left"),
            Readout("MAP", mode, digits=3, colour="posterior"),
        ]

    return Figure(
        Panel(before, after, data, x=BIAS_AXIS, y=(-0.6, 1.05), height=280),
        strength=Slider(
            "prior α + β", [2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100], start=4, colour="prior"
        ),
        n=Slider(
            "real tosses",
            [4, 8, 12, 16, 24, 32, 48, 64, 100, 160, 240, 400, 1000],
            start=12,
            colour="likelihood",
        ),
        share=Choice("Heads", {"Three in four": 0.75, "Every toss": 1.0}),
    )


def two_rulers() -> Figure:
    """One posterior drawn against p and against the odds, in slices of equal probability."""
    cuts = np.asarray(POSTERIOR.quantile(np.arange(1, 10) / 10))
    odds, odds_cuts = np.linspace(0, 7, 421), cuts / (1 - cuts)
    on_odds = np.asarray(POSTERIOR.odds_pdf(odds))
    odds_peak, map_odds = odds[on_odds.argmax()], POSTERIOR.mode / (1 - POSTERIOR.mode)
    p_peak = odds_peak / (1 + odds_peak)
    first, second = f"p = {number(POSTERIOR.mode, 3)}", f"p = {number(p_peak, 3)}"
    return Figure(
        [
            Panel(
                Area(BIASES, POSTERIOR.pdf(BIASES), colour="posterior"),
                Segments(cuts, 0, cuts, POSTERIOR.pdf(cuts), colour="posterior", thickness=0.7),
                Points(
                    POSTERIOR.mode,
                    POSTERIOR.pdf(POSTERIOR.mode),
                    shape="diamond",
                    colour="posterior",
                    label=first,
                ),
                Points(p_peak, POSTERIOR.pdf(p_peak), shape="square", label=second, side="left"),
                x=BIAS_AXIS,
                y=Axis("density", 0, 4.2, ticks=range(5)),
                height=200,
            ),
            Panel(
                Area(odds, on_odds, colour="posterior"),
                Segments(
                    odds_cuts,
                    0,
                    odds_cuts,
                    POSTERIOR.odds_pdf(odds_cuts),
                    colour="posterior",
                    thickness=0.7,
                ),
                Points(
                    map_odds,
                    POSTERIOR.odds_pdf(map_odds),
                    shape="diamond",
                    colour="posterior",
                    label=first,
                    side="above right",
                ),
                Points(odds_peak, on_odds.max(), shape="square", label=second),
                x=Axis("odds on heads, r", 0, 7, ticks=range(8)),
                y=Axis("density", 0, 0.46, ticks=[0, 0.2, 0.4]),
                height=200,
            ),
        ]
    )
