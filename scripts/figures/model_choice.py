"""Figures for "Choosing a model"."""

from functools import cache

import numpy as np

from estimation import (
    Beta,
    Binomial,
    Gaussian,
    GaussianMixture,
    bayes_factor,
    bic,
    count_parameters,
    euro_coin,
    hold_out,
    penguins,
)
from textbook.figures import (
    Area,
    Axis,
    Band,
    Bars,
    Choice,
    Colour,
    Draw,
    Ellipse,
    Figure,
    Label,
    Line,
    Marks,
    Panel,
    Points,
    Readout,
    Reveal,
    Rule,
    Slider,
)
from textbook.figures.look import Dash

_SHAPES: dict[str, Colour] = {"spherical": "rival2", "diagonal": "rival", "full": "estimate"}
_COMPONENTS = range(1, 8)
_FLIPPER = Axis("flipper length (mm)", 165, 237)
_BILL = Axis("bill length (mm)", 29, 62)


def more_components() -> Figure:
    """Each extra component raises the likelihood of the birds that it was fitted to."""

    def fitted(K: int) -> Marks:
        model = _mixture(K)
        return [
            [Ellipse(part.mean, part.covariance, colour="estimate") for part in model.components],
            Readout(
                "log-likelihood ℓ", model.log_likelihood(_birds()), digits=0, colour="estimate"
            ),
        ]

    birds = Points(*_birds().T, colour="data", size=2.5, opacity=0.8)
    return Figure(
        Panel(birds, fitted, x=_FLIPPER, y=_BILL, height=270),
        K=Slider("components K", _COMPONENTS, start=1, printed=6, colour="estimate"),
    )


def parameter_counts() -> Figure:
    """One Gaussian's free numbers as tiles, beside the count for a mixture of K."""
    dimensions = range(1, 21)

    def tiles(d: int, shape: str) -> Marks:
        rows, columns = np.indices((d, d)).reshape(2, -1)
        free = {
            "spherical": rows + columns == 0,
            "diagonal": rows == columns,
            "full": rows >= columns,
        }
        side = 1 / max(d, 5)

        def squares(
            left: float, j: np.ndarray, i: np.ndarray, colour: Colour, fade: float
        ) -> Marks:
            x, top = left + (j + 0.5) * side, 1 - i * side
            width = 0.82 * side
            return Bars(x, top, base=top - width, width=width, colour=colour, opacity=fade)

        kept = free[shape]
        return [
            squares(-0.08 - side, np.zeros(d), np.arange(d), _SHAPES[shape], 1),
            squares(0.04, columns[~kept], rows[~kept], "grey", 0.2),
            squares(0.04, columns[kept], rows[kept], _SHAPES[shape], 1),
            Label(-0.08 - side / 2, 1, "μ", side="above"),
            Label(0.04 + d * side / 2, 1, "Σ", side="above"),
            Readout("one Gaussian", count_parameters(d, shape)),
        ]

    def curves(K: int) -> Marks:
        return [
            Line(
                dimensions,
                [count_parameters(d, shape, K) for d in dimensions],
                colour=colour,
                label=shape,
                side="right",
            )
            for shape, colour in _SHAPES.items()
        ]

    def count(d: int, shape: str, K: int) -> Marks:
        k = count_parameters(d, shape, K)
        colour = _SHAPES[shape]
        return [Points(d, k, colour=colour), Readout("whole model k", k)]

    return Figure(
        [
            Panel(tiles, x=(-0.3, 1.06), y=(0, 1.14), equal=True, height=160),
            Panel(
                curves,
                count,
                x=Axis("dimension d", 0, 27, ticks=[1, 5, 10, 15, 20]),
                y=Axis("parameters k", 0, 950),
                height=230,
                share=1.4,
            ),
        ],
        shape=Choice("covariance", list(_SHAPES), start="full"),
        d=Slider("dimension d", dimensions, start=10),
        K=Slider("components K", range(1, 5), start=3),
    )


def hungry_covariance() -> Figure:
    """With few points the wrong, simple shapes predict better than the right, full one."""
    d, repeats = 10, 20
    sizes = [12, 15, 19, 24, 30, 40, 55, 75, 100, 140, 200, 300]
    sds = np.linspace(1, 2.5, d)
    truth = Gaussian(np.zeros(d), np.outer(sds, sds) * (0.3 + 0.7 * np.eye(d)))
    fresh = truth.sample(1000, rng=repeats)
    samples = [truth.sample(sizes[-1], rng=seed) for seed in range(repeats)]

    def held_out_fit(n: int, shape: str) -> float:
        fits = (Gaussian.fit(sample[:n], shape) for sample in samples)
        return float(np.mean([fit.logpdf(fresh) for fit in fits]))

    def curve(shape: str) -> Marks:
        heights = [held_out_fit(n, shape) for n in sizes]
        return Line(sizes, heights, colour=_SHAPES[shape], label=shape, side="below left")

    def full(shown: bool) -> Marks:
        return curve("full") if shown else None

    return Figure(
        Panel(
            Rule(y=np.mean(truth.logpdf(fresh)), colour="truth", label="the truth"),
            curve("spherical"),
            curve("diagonal"),
            full,
            x=Axis(
                "training points n (log scale)", 12, 300, log=True, ticks=[12, 25, 50, 100, 300]
            ),
            y=Axis("held-out ℓ per point", -23, -18),
            height=240,
        ),
        shown=Reveal("Show the full covariance", printed=True),
    )


def three_criteria() -> Figure:
    """Training fit, held-out fit and BIC for each K, over random splits of the penguins."""

    @cache
    def criteria(seed: int) -> np.ndarray:
        train, held_out = hold_out(_birds(), 0.5, rng=seed)
        fits = [GaussianMixture.fit(train, K, rng=0) for K in _COMPONENTS]
        rows = [
            [np.mean(f.logpdf(train)), np.mean(f.logpdf(held_out)), bic(f, train)] for f in fits
        ]
        return np.array(rows).T

    def verdict(name: str, values: np.ndarray, winner: np.intp, colour: Colour) -> Marks:
        dash: Dash = "dashed" if name == "training" else "solid"
        return [
            Line(_COMPONENTS, values, colour=colour, legend=name, dash=dash),
            Points(_COMPONENTS, values, colour=colour),
            Points(_COMPONENTS[winner], values[winner], colour=colour, shape="ring", size=8),
            Readout(f"{name} picks", _COMPONENTS[winner], colour=colour),
        ]

    def likelihoods(seed: int) -> Marks:
        train, held_out, _ = criteria(seed)
        return [
            verdict("training", train, train.argmax(), "estimate"),
            verdict("held-out", held_out, held_out.argmax(), "rival"),
        ]

    def criterion(seed: int) -> Marks:
        values = criteria(seed)[2]
        return verdict("BIC", values, values.argmin(), "rival2")

    components = Axis("components K", 0.6, 7.4, ticks=_COMPONENTS)
    return Figure(
        [
            Panel(
                likelihoods,
                x=components,
                y=Axis("ℓ per bird (higher is better)", -7.3, -6.1),
                height=230,
            ),
            Panel(criterion, x=components, y=Axis("BIC (lower is better)", 2265, 2435), height=230),
        ],
        seed=Draw("Split again"),
    )


def euro_evidence() -> Figure:
    """What "fair" and "biased" each predicted for the euro coin, and what happened."""
    heads, n = euro_coin().heads, euro_coin().n
    counts = np.arange(n + 1)
    fair = Binomial(n, 0.5)

    def biased(alpha: int) -> Marks:
        prior = Beta(alpha, alpha)
        chances = prior.predictive(n).pmf(counts)
        chance = prior.predictive(n).pmf(heads)
        return [
            Area(counts, chances, colour="prior", label="biased", label_at=97, side="above left"),
            Points(heads, chance, colour="prior", shape="square", size=4),
            Readout("biased", chance, digits=4, colour="prior"),
            Readout("Bayes factor", bayes_factor(heads, n, prior=prior), digits=2),
        ]

    return Figure(
        Panel(
            Rule(x=heads, colour="data", dash="dotted", label=f"{heads} seen", side="right"),
            Line(counts, fair.pmf(counts), label="fair", label_at=119, side="left"),
            Points(heads, fair.pmf(heads), size=4),
            Readout("fair", fair.pmf(heads), digits=4),
            biased,
            x=Axis(f"heads in {n} spins", 60, 190, ticks=[75, 100, 125, 150, 175]),
            y=Axis("probability", 0, 0.055),
            height=230,
        ),
        alpha=Slider(
            "prior",
            [*range(1, 10), *range(10, 50, 5), *range(50, 100, 10), *range(100, 501, 50), 1000],
            colour="prior",
            text=lambda alpha: f"Beta({alpha}, {alpha})",
        ),
    )


def penguin_line_up() -> Figure:
    """The real penguins hide among three colonies simulated from a fitted model."""
    corners = np.array([[0, 1], [1, 1], [0, 0], [1, 0]])

    def hiding_place(K: int, seed: int) -> int:
        return int(np.random.default_rng([K, seed]).integers(len(corners)))

    def colonies(K: int, seed: int) -> Marks:
        marks: list[Marks] = []
        for place, (left, bottom) in enumerate(corners):
            birds = _mixture(K).sample(len(_birds()), rng=[K, seed, place])
            flippers, bills = (_birds() if place == hiding_place(K, seed) else birds).T
            # Rounded like the real flippers, whose stripes would otherwise give them away.
            x, y = _FLIPPER.fraction(flippers.round()), _BILL.fraction(bills)
            x = np.where((np.minimum(x, y) > 0.02) & (np.maximum(x, y) < 0.98), x, np.nan)
            marks.append(Points(left + x, bottom + y, colour="data", size=1.7))
        return marks

    def answer(K: int, seed: int, revealed: bool) -> Marks:
        if not revealed:
            return None
        x, y = corners[hiding_place(K, seed)].tolist()
        return [
            Band(x=(x, x + 1), y=(y, y + 1), colour="truth"),
            Label(x + 0.02, y + 0.98, "real", colour="truth", side="below right"),
        ]

    return Figure(
        Panel(
            answer,
            Rule(x=1, colour="grey"),
            Rule(y=1, colour="grey"),
            colonies,
            x=(0, 2),
            y=(0, 2),
            height=340,
        ),
        K=Choice("fakes from", {"one Gaussian": 1, "a mixture of three": 3}, restarts=True),
        revealed=Reveal(printed=True),
        seed=Draw("Shuffle"),
    )


@cache
def _birds() -> np.ndarray:
    return penguins().measurements("flipper_length", "bill_length")


@cache
def _mixture(K: int) -> GaussianMixture:
    return GaussianMixture.fit(_birds(), K, rng=0)
