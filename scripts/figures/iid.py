"""Figures for "Independent and identically distributed"."""

from functools import cache
from itertools import count

import numpy as np

from estimation import Bernoulli, Box, IidBox, ScheduledBox, StickyBox
from textbook.figures import (
    Axis,
    Bars,
    Coins,
    Draw,
    Figure,
    Label,
    Marks,
    Panel,
    Points,
    Readout,
    Tray,
    number,
)
from textbook.figures.layout import Layer

_BATCH = 60
_BOXES = {
    "A": IidBox(0.5),
    "B": ScheduledBox([0.2, 0.8], turn=_BATCH // 2),
    "C": StickyBox(copy=0.85),
}


def spot_the_fair_coin() -> Figure:
    """A batch from each box, all with the same count, so that only the order tells them apart."""

    def evenly_split(box: Box) -> np.ndarray:
        batches = (box.sample(_BATCH, rng=seed) for seed in count())
        return next(batch for batch in batches if batch.sum() == _BATCH // 2)

    places = {"top": "C", "middle": "A", "bottom": "B"}
    return Figure(
        *(_tray(_coins(evenly_split(_BOXES[name])), place) for place, name in places.items())
    )


def three_boxes() -> Figure:
    """A fresh batch from each box, beside the spread of the estimate over all batches."""
    return Figure(
        _box_row("A", "one fair coin"),
        _box_row("B", "a 0.2 coin, then a 0.8 coin"),
        _box_row("C", "often copies its last toss", x_label="p̂"),
        seed=Draw("Toss all three again", 80),
    )


def _box_row(name: str, description: str, x_label: str = "") -> list[Panel]:
    box = _BOXES[name]
    spread = box.sampling_distribution(_BATCH)

    @cache
    def tosses(seed: int) -> np.ndarray:
        return box.sample(_BATCH, rng=[seed, ord(name)])

    def estimate(seed: int) -> Marks:
        p_hat = Bernoulli.fit(tosses(seed)).p
        return [
            Points(p_hat, 0, colour="estimate", size=6),
            Readout(f"p̂ from {name}", p_hat, digits=2, colour="estimate"),
        ]

    return [
        _tray(lambda seed: _coins(tosses(seed)), f"{name}: {description}"),
        Panel(
            Bars(spread.estimates, spread.probabilities, colour="estimate", opacity=0.45),
            Label(0.85, 0.09, f"sd {number(float(spread.sd))}"),
            estimate,
            x=Axis(x_label, -0.02, 1.02, ticks=[0, 0.2, 0.5, 0.8, 1]),
            y=(0, 0.135),
            height=64,
        ),
    ]


def _coins(tosses: np.ndarray) -> Coins:
    return Coins(tosses, faces=("", ""))  # too small for letters on a phone


def _tray(coins: Layer, title: str) -> Tray:
    return Tray(coins, columns=_BATCH // 2, rows=2, title=title, share=1.5)
