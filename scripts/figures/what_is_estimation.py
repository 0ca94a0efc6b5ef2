"""Figures for "What is estimation?"."""

from functools import cache

import numpy as np

from estimation import (
    Bernoulli,
    Gaussian,
    coin_likelihood,
    count_tosses,
    running_fraction,
    twelve_tosses,
)
from textbook.figures import (
    Area,
    Arrow,
    Axis,
    Bars,
    Box,
    Coins,
    Draw,
    Ellipse,
    Figure,
    Label,
    Line,
    Marks,
    Panel,
    Points,
    Press,
    Readout,
    Reveal,
    Rule,
    Segments,
    Step,
    Tray,
    number,
    scientific,
    steps,
)


def sealed_box() -> Figure:
    """A box with a secret bias: toss it, watch the fraction of heads settle, then look inside."""
    lifetime = 1000
    counts = np.arange(1, lifetime + 1)
    secrets = np.random.default_rng(1).choice(steps(0.1, 0.9, 0.01), size=30, replace=False)

    @cache
    def tosses(box: int) -> np.ndarray:
        return Bernoulli(secrets[box]).sample(lifetime, rng=box)

    def lid(box: int, revealed: bool) -> Marks:
        secret = number(secrets[box], 2) if revealed else "?"
        return Box(f"p = {secret}", presses="n", sealed=not revealed)

    def pile(box: int) -> Marks:
        return [
            Coins(tosses(box), upto="n", label="Press the red button."),
            Readout("tosses", counts, at="n"),
            Readout("heads", np.cumsum(tosses(box)), at="n", colour="data"),
        ]

    def truth(box: int, revealed: bool) -> Marks:
        return Rule(y=secrets[box], colour="truth", label="the secret p") if revealed else None

    def estimate(box: int) -> Marks:
        fractions = running_fraction(tosses(box))
        # Rounding to half a pixel cannot be seen, and makes the frames far lighter.
        heights = np.round(fractions * 400) / 400
        return [
            Line(counts, heights, upto="n", colour="estimate"),
            Points(counts, heights, at="n", colour="estimate"),
            Readout("fraction of heads", fractions, digits=2, at="n", colour="estimate"),
        ]

    return Figure(
        Tray(lid, pile, columns=10, rows=4),
        Panel(
            truth,
            estimate,
            x=Axis("tosses (log scale)", 1, lifetime, log=True),
            y=Axis("fraction of heads so far", 0, 1, ticks=[0, 0.25, 0.5, 0.75, 1]),
            height=170,
        ),
        n=Press(
            {"Toss": 1, "×10": 10, "×100": 100},
            range(lifetime + 1),
            printed=80,
            done=f"This box is worn out after {lifetime:,} tosses. Try a new one.",
        ),
        revealed=Reveal(),
        box=Draw("New box", len(secrets)),
    )


def our_twelve_tosses() -> Figure:
    """The running example, as coins."""
    return Figure(Tray(Coins(twelve_tosses())))


def there_and_back() -> Figure:
    """Probability leads from a coin to its tosses, and estimation leads back."""
    return Figure(
        Panel(
            Label(0.12, 0.5, "the coin\np", boxed=True, colour="truth"),
            Label(0.87, 0.5, "the tosses\n1, 0, 1, …", boxed=True, colour="data"),
            Arrow(0.28, 0.62, 0.7, 0.62, colour="grey"),
            Label(0.49, 0.62, "probability", side="above"),
            Arrow(0.7, 0.38, 0.28, 0.38, colour="estimate"),
            Label(0.49, 0.38, "estimation", side="below", colour="estimate"),
            height=110,
        )
    )


def what_a_source_adds() -> Figure:
    """A cloud of points, and a fitted source that can judge points it has never seen."""
    cloud = Gaussian([0, 0], [[2.2, 0.75], [0.75, 0.45]]).sample(50, rng=8)
    source = Gaussian.fit(cloud)
    seen = Points(cloud[:, 0], cloud[:, 1], colour="data")

    def newcomers(along: str, across: str) -> Marks:
        return [
            Points(2.2, 0.75, shape="diamond", size=5),
            Segments(2.2, 0.75, 2.8, -0.9, colour="grey", thickness=1),
            Label(2.8, -0.9, along, side="below"),
            Points(-1.2, 1.4, shape="diamond", size=5, label=across, side="above"),
        ]

    def panel(title: str, *layers: Marks) -> Panel:
        return Panel(*layers, x=(-5, 5), y=(-2.4, 2.4), title=title, height=170)

    rings = [
        Ellipse(source.mean, source.covariance, radius=radius, colour="estimate", thickness=1)
        for radius in (0.9, 1.8, 2.7)
    ]
    return Figure(
        [
            panel("The points alone", seen, newcomers("?", "?")),
            panel("With a source behind them", rings, seen, newcomers("ordinary", "a surprise")),
        ]
    )


def own_box() -> Figure:
    """The fitted coin tosses batches of twelve, and each batch's head count joins a tally."""
    size, most = len(twelve_tosses()), 100
    coin = Bernoulli.fit(twelve_tosses())
    seen = count_tosses(twelve_tosses()).heads
    runs = [coin.sample(most * size, rng=run).reshape(most, size) for run in range(20)]
    tallest = max(np.bincount(batches.sum(axis=1)).max() for batches in runs)

    def latest(run: int) -> Marks:
        return Coins(runs[run], at="batches", label="Press for a batch.")

    def tally(run: int) -> Marks:
        heads = runs[run].sum(axis=1)
        # Each batch is a brick, laid on the earlier batches that had as many heads.
        level = np.tril(heads[:, None] == heads).sum(axis=1)
        matches = running_fraction(heads == seen)
        return [
            Bars(heads, level, base=level - 1, width=0.8, colour="data", upto="batches"),
            Bars(heads, level, base=level - 1, width=0.8, thickness=2, at="batches"),
            Readout("heads this time", heads, at="batches"),
            Readout("batches", np.arange(1, most + 1), at="batches"),
            Readout(f"share with {seen}", matches, digits=2, at="batches", colour="data"),
        ]

    return Figure(
        Tray(Box(f"p = {coin.p}", presses="batches", sealed=False), latest, columns=6, rows=2),
        Panel(
            Rule(x=seen, colour="grey", dash="dotted", label="our data"),
            tally,
            x=Axis(f"heads in a batch of {size}", -0.6, size + 0.6, ticks=range(size + 1)),
            y=Axis("batches", 0, int(tallest) + 1),
            height=220,
        ),
        batches=Press(
            {f"Toss {size}": 1, "10 batches": 10},
            range(most + 1),
            printed=60,
            done=f"That makes {most} batches. Start again for a fresh tally.",
        ),
        run=Draw("Start again", len(runs)),
    )


def candidate_coins() -> Figure:
    """How probable each candidate coin makes the twelve tosses."""
    twelve = count_tosses(twelve_tosses())
    heads, tails = twelve.heads, twelve.tails
    grid = np.linspace(0, 1, 201)
    names = {0: "0", 0.0001: "0.0001", 2 / 3: "2/3", 1: "1"}

    def candidate(p: float) -> Marks:
        probability = float(coin_likelihood(p, heads, tails=tails))
        # Plain decimals, as on the axis, until the zeros are too many to count.
        written = number(probability, 6) if probability >= 1e-4 else scientific(probability)
        return [
            Segments(p, 0, p, probability, colour="likelihood"),
            Points(p, probability, colour="likelihood", size=6),
            Readout("probability of these tosses", written, colour="likelihood"),
        ]

    curve = coin_likelihood(grid, heads, tails=tails)
    return Figure(
        Tray(Coins(twelve_tosses())),
        Panel(
            Area(grid, curve, colour="likelihood", label="p⁹(1 − p)³", label_at=0.58, side="left"),
            candidate,
            x=Axis("candidate p", 0, 1, ticks=[0, 0.25, 0.5, 0.75, 1]),
            y=Axis("probability of these tosses", 0, 0.00125),
            height=230,
        ),
        # Next and Back reach the single stops that a finger would slide past.
        p=Step(
            "p",
            steps(0, 1, 0.01, also=names),
            start=0.5,
            text=lambda p: names.get(p, number(p, 2)),
        ),
    )
