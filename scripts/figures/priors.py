"""Figures for "Priors"."""

from functools import cache

import numpy as np

from estimation import Bernoulli, Beta
from textbook.figures import (
    Area,
    Axis,
    Box,
    Choice,
    Coins,
    Draw,
    Figure,
    Line,
    Marks,
    Panel,
    Points,
    Press,
    Readout,
    Reveal,
    Rule,
    Segments,
    Slider,
    Tray,
    number,
    steps,
)

# Closer together at the ends, where a Beta density can be steep.
BIASES = (1 - np.cos(np.linspace(0, np.pi, 121))) / 2
BIAS_AXIS = Axis("chance of heads, p", 0, 1, ticks=[0, 0.25, 0.5, 0.75, 1])


def beta_shapes() -> Figure:
    """The Beta density, by its two parameters."""
    values = steps(0.2, 1.5, 0.1, also=[*steps(1.5, 4, 0.25), *steps(4, 10, 0.5)])

    def density(alpha: float, beta: float) -> Marks:
        prior = Beta(alpha, beta)
        return [
            Area(BIASES, prior.pdf(BIASES), colour="prior"),
            Points(prior.mean, 0, shape="triangle", colour="prior", label="mean"),
            Readout("mean", prior.mean, colour="prior"),
            Readout("standard deviation", prior.sd, colour="prior"),
        ]

    return Figure(
        Panel(density, x=BIAS_AXIS, y=Axis("density", 0, 4.2)),
        alpha=Slider("α", values, start=2.5, colour="prior"),
        beta=Slider("β", values, start=5, colour="prior"),
    )


def belief_update() -> Figure:
    """Choose a prior, toss a coin of secret bias, and watch the posterior move."""
    lifetime = 50
    secrets = [0.7, 0.25, 0.55, 0.8, 0.4, 0.15, 0.65, 0.35, 0.85, 0.5]
    runs = [Bernoulli(p).sample(lifetime, rng=coin) for coin, p in enumerate(secrets)]
    priors = {
        "Flat": Beta(1, 1),
        "Fairish": Beta(4, 4),
        "Surely fair": Beta(25, 25),
        "Favours tails": Beta(2, 8),
    }

    def lid(coin: int, revealed: bool) -> Marks:
        secret = number(secrets[coin], 2) if revealed else "?"
        return Box(f"p = {secret}", presses="n", sealed=not revealed)

    def pile(coin: int) -> Marks:
        return Coins(runs[coin], upto="n", label="Press to toss.")

    def before(prior: Beta) -> Marks:
        return [
            Line(BIASES, prior.pdf(BIASES), colour="prior", dash="dotted", legend="prior"),
            Readout("prior", _name(prior), colour="prior"),
        ]

    @cache  # many runs lead to the same posterior
    def belief(posterior: Beta) -> Marks:
        low, high = posterior.interval(0.95)
        density = posterior.pdf(BIASES)
        return [
            Area(BIASES, density, colour="posterior", legend="posterior", ghosts="n"),
            Segments(low, 0, high, 0, colour="posterior", thickness=5, legend="95% interval"),
            Readout("posterior", _name(posterior), colour="posterior"),
            Readout("95% interval", f"{number(low, 2)} to {number(high, 2)}", colour="posterior"),
        ]

    def after(prior: Beta, coin: int, n: int) -> Marks:
        heads = int(runs[coin][:n].sum())
        return belief(prior.update(heads=heads, tails=n - heads))

    def truth(coin: int, revealed: bool) -> Marks:
        return Rule(x=secrets[coin], colour="truth", label="the secret p") if revealed else None

    return Figure(
        Tray(lid, pile, columns=13, rows=4),
        Panel(before, after, truth, x=BIAS_AXIS, y=Axis("density", 0, 10), height=230),
        prior=Choice("Prior", priors, start="Fairish"),
        n=Press(
            {"Toss": 1, "×10": 10},
            range(lifetime + 1),
            printed=12,
            done=f"That makes {lifetime} tosses. Try another prior on them, or a new box.",
        ),
        revealed=Reveal(),
        coin=Draw("New box", len(secrets)),
    )


def _name(belief: Beta) -> str:
    return f"Beta({belief.alpha:g}, {belief.beta:g})"
