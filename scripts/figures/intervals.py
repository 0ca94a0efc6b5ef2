"""Figures for "Confidence intervals"."""

from functools import cache

import numpy as np

from estimation import (
    Binomial,
    coverage,
    critical_value,
    euro_coin,
    penguins,
    proportion_interval,
    sampling_distribution,
)
from textbook.figures import (
    Arrow,
    Axis,
    Band,
    Bars,
    Choice,
    Draw,
    Figure,
    Label,
    Line,
    Marks,
    Panel,
    Points,
    Press,
    Readout,
    Rule,
    Segments,
    Slider,
    number,
    percent,
    steps,
)

_QUARTERS = [0, 0.25, 0.5, 0.75, 1]
_LEVEL = 0.95
_METHODS = {"Wald": "wald", "Wilson": "wilson", "Clopper–Pearson": "clopper-pearson"}
_COVERAGE = Axis("coverage", 0.6, 1.005, ticks={y: percent(y) for y in (0.6, 0.8, _LEVEL)})


def _range(heads: int, n: int, method: str) -> str:
    low, high = map(float, proportion_interval(heads, n, _LEVEL, method))
    return f"{number(low, 2)} to {number(high, 2)}"


def hundred_intervals() -> Figure:
    """A hundred experiments' intervals around one truth, beside the exact coverage at every p."""
    experiments = 100

    @cache
    def ends(n: int, method: str) -> np.ndarray:
        return np.array(proportion_interval(np.arange(n + 1), n, _LEVEL, method))

    @cache
    def chances_up_to(p: float, n: int) -> np.ndarray:
        return np.asarray(Binomial(n, p).cdf(np.arange(n)))

    @cache
    def outcomes(p: float, n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """Each experiment's place in the row and its head count, fewest heads first.

        An experiment keeps its random number as the sliders move, so the picture changes smoothly.
        In this order the ends of the intervals form long runs, which compress well.
        """
        uniforms = np.random.default_rng(seed).random(experiments)
        places = np.argsort(uniforms)
        return places + 1, np.searchsorted(chances_up_to(p, n), uniforms[places])

    def intervals(method: str, n: int, p: float, seed: int) -> Marks:
        places, heads = outcomes(p, n, seed)
        low, high = ends(n, method)[:, heads]
        missed = (p < low) | (high < p)
        misses = places[missed]
        return [
            Segments(places, low, places, high, colour="grey", opacity=0.55),
            Segments(misses, low[missed], misses, high[missed], colour="miss", thickness=2.5),
            Points(misses, 1.06, colour="miss", shape="cross", size=3),
            Readout("misses", f"{len(misses)} of {experiments}", colour="miss"),
        ]

    def truth(p: float) -> Marks:
        return Rule(y=p, colour="truth")

    def curve(method: str, n: int) -> Marks:
        # Coverage jumps wherever p passes the end of an interval, so look on both sides of each.
        jumps = ends(n, method).ravel()
        grid = np.unique(np.r_[jumps - 1e-9, jumps + 1e-9, np.linspace(0, 1, 101)])
        grid = grid[(grid > 0) & (grid < 1)]
        return Line(grid, coverage(n, grid, _LEVEL, method), colour="estimate", thickness=1.25)

    def here(method: str, p: float, n: int) -> Marks:
        exact = float(coverage(n, p, _LEVEL, method))
        off_the_chart = Arrow(p, _COVERAGE.low + 0.12, p, _COVERAGE.low, colour="miss", thickness=3)
        return [
            Rule(x=p, colour="truth"),
            Points(p, exact, colour="estimate") if exact >= _COVERAGE.low else off_the_chart,
            Readout("exact coverage", percent(exact, 1), colour="estimate"),
        ]

    promise = Rule(y=_LEVEL, colour="grey", dash="dotted")
    return Figure(
        Panel(
            intervals,
            truth,
            x=(0, experiments + 1),
            y=Axis("a hundred intervals for p", -0.02, 1.1, ticks=[0, 0.5, 1]),
            height=250,
        ),
        Panel(
            promise,
            curve,
            here,
            x=Axis("true p", 0, 1, ticks=_QUARTERS),
            y=_COVERAGE,
            height=150,
        ),
        method=Choice("method", _METHODS),
        p=Slider("true p", steps(0.05, 0.95, 0.05), start=0.5, colour="truth"),
        n=Slider("tosses n", [12, 20, 50, 100], start=50),
        seed=Draw("Another hundred"),
    )


def wald_cliff() -> Figure:
    """For a rare outcome, one more toss can send Wald's coverage over a cliff."""
    p, brink = 0.005, 591
    counts = sorted({*range(200, 1251, 2), brink, brink + 1})
    before, after = (float(coverage(n, p, _LEVEL, "wald")) for n in (brink, brink + 1))
    return Figure(
        Panel(
            Rule(y=_LEVEL, colour="grey", dash="dotted"),
            Line(counts, [coverage(n, p, _LEVEL, "wald") for n in counts], colour="estimate"),
            Points(brink, before, colour="estimate", label=f"{brink} tosses", side="above"),
            Points(brink + 1, after, colour="miss", label=f"{brink + 1} tosses", side="below"),
            x=Axis("tosses n", 200, 1250, ticks=range(200, 1201, 200)),
            y=_COVERAGE,
            height=230,
        )
    )


def wilson_candidates() -> Figure:
    """Each candidate p reaches some way along the axis of estimates. Keep those that reach ours."""
    n = 12
    candidates = np.array(steps(0.025, 0.975, 0.025))
    reach = critical_value(_LEVEL) * sampling_distribution(n, candidates).sd
    bottom, top = np.maximum(candidates - reach, 0), np.minimum(candidates + reach, 1)

    def survivors(heads: int) -> Marks:
        low, high = map(float, proportion_interval(heads, n, _LEVEL, "wilson"))
        kept = (low <= candidates) & (candidates <= high)
        return [
            Band(x=(low, high), colour="estimate"),
            Segments(
                candidates[kept], bottom[kept], candidates[kept], top[kept], colour="estimate"
            ),
            Rule(y=heads / n, colour="data", legend="our p̂"),
            Label((low + high) / 2, 1.07, "kept", colour="estimate"),
            Readout("Wilson", _range(heads, n, "wilson"), colour="estimate"),
            Readout("Wald", _range(heads, n, "wald")),
        ]

    return Figure(
        Panel(
            Segments(candidates, bottom, candidates, top, colour="grey", opacity=0.7),
            survivors,
            x=Axis("candidate p", 0, 1, ticks=_QUARTERS),
            y=Axis("estimates within reach", -0.02, 1.14, ticks=_QUARTERS),
            height=290,
        ),
        heads=Slider(f"heads in {n}", range(n + 1), start=9, colour="data"),
    )


def euro_tails() -> Figure:
    """A fair coin's head counts, with those at least as lopsided as the euro's picked out."""
    heads, tails = euro_coin().heads, euro_coin().tails
    fair = Binomial(heads + tails, 0.5)
    counts = np.arange(97, 154)
    chances = np.asarray(fair.pmf(counts))
    extreme = (counts <= tails) | (counts >= heads)
    few, many = float(fair.cdf(tails)), float(fair.sf(heads - 1))
    return Figure(
        Panel(
            Bars(counts, np.where(extreme, np.nan, chances), colour="grey", opacity=0.5),
            Bars(counts, np.where(extreme, chances, np.nan), colour="data"),
            Label(103, 0.01, f"{tails} or fewer\n{percent(few, 1)}", side="above", colour="data"),
            Label(147, 0.01, f"{heads} or more\n{percent(many, 1)}", side="above", colour="data"),
            x=Axis(f"heads in {fair.n} spins of a fair coin", 94, 156, ticks=[tails, 125, heads]),
            y=Axis("probability", 0, 0.055, ticks=[0, 0.02, 0.04]),
            height=210,
        )
    )


def candidate_on_trial() -> Figure:
    """A candidate survives if our count is in neither of its tails."""
    heads, n = 9, 12
    counts = np.arange(n + 1)
    low, high = map(float, proportion_interval(heads, n, _LEVEL, "clopper-pearson"))

    def trial(p: float) -> Marks:
        law = Binomial(n, p)
        chances = np.asarray(law.pmf(counts))
        tail = counts >= heads if law.mean <= heads else counts <= heads
        verdict = "too small" if p < low else "too large" if p > high else "survives"
        return [
            Bars(counts[~tail], chances[~tail], width=0.8, colour="grey", opacity=0.5),
            Bars(counts[tail], chances[tail], width=0.8, colour="data"),
            Readout(f"{heads} or more", percent(float(law.sf(heads - 1)), 1)),
            Readout(f"{heads} or fewer", percent(float(law.cdf(heads)), 1)),
            Readout("verdict", verdict, colour="ink" if low <= p <= high else "miss"),
        ]

    return Figure(
        Panel(
            trial,
            Rule(x=heads, colour="data", dash="dotted", label="our count"),
            x=Axis(f"heads in {n} tosses of the candidate", -0.6, n + 0.6, ticks=counts[::3]),
            y=Axis("probability", 0, 0.62, ticks=[0, 0.2, 0.4, 0.6]),
            height=270,
        ),
        p=Slider("candidate p", steps(0.3, 0.96, 0.01), start=0.5),
    )


def bootstrap_penguins() -> Figure:
    """Resample the chinstrap penguins, and collect each resample's median mass."""
    birds = penguins()
    mass = birds.body_mass[birds.species == "Chinstrap"]
    presses = [*range(31), 100, 1000, 10_000]
    seeds = range(20)

    @cache
    def run(seed: int) -> tuple[dict[int, np.ndarray], np.ndarray]:
        """The resamples that are shown, and the medians of them all."""
        resamples = np.random.default_rng(seed).choice(mass, size=(presses[-1], len(mass)))
        shown = {count: resamples[count - 1].copy() if count else mass for count in presses}
        return shown, np.median(resamples, axis=1)

    def stacked(masses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        columns = (masses + 50) // 100 * 100
        return columns, np.tril(columns[:, None] == columns).sum(axis=1)

    tallest = max(stacked(shown)[1].max() for seed in seeds for shown in run(seed)[0].values())

    def flock(seed: int, count: int) -> Marks:
        shown = run(seed)[0][count]
        name = f"resample {count:,}" if count else f"the {len(mass)} penguins"
        return [
            Points(*stacked(shown), colour="data"),
            Rule(x=np.median(shown), colour="estimate", label="median"),
            Label(4900, 0.8 * tallest, name, side="left", colour="data"),
            Readout("this median", f"{np.median(shown):,g} g", colour="estimate"),
        ]

    def tally(seed: int, count: int) -> Marks:
        if not count:
            return Label(3725, 0.6, "Each resample’s median will land here.", colour="grey")
        _, medians = run(seed)
        values, times = np.unique(medians[:count], return_counts=True)
        heights = times / times.max(initial=4)
        latest = values == medians[count - 1]
        return [
            Bars(values, heights, width=10, colour="estimate"),
            Points(values[latest], heights[latest] + 0.08, colour="estimate", size=3),
        ]

    def middle(seed: int, count: int) -> Marks:
        if count < presses[-1]:
            return None
        low, high = np.quantile(run(seed)[1], [(1 - _LEVEL) / 2, (1 + _LEVEL) / 2])
        return [
            Band(x=(low, high), colour="estimate"),
            Label((low + high) / 2, 1.2, f"middle {percent(_LEVEL)}", colour="estimate"),
        ]

    return Figure(
        Panel(
            Points(*stacked(mass), colour="grey", shape="ring", opacity=0.4),
            flock,
            x=Axis("body mass (g)", 2600, 4900, ticks=range(3000, 4501, 500)),
            y=(0, tallest + 1),
            height=170,
        ),
        Panel(
            middle,
            tally,
            x=Axis("medians of the resamples (g)", 3500, 3950, ticks=range(3500, 3901, 100)),
            y=(0, 1.3),
            height=150,
        ),
        count=Press(
            {"Resample": 1, "Skip to the end": len(presses)},
            presses,
            printed=presses[-1],
            done=f"That makes {presses[-1]:,} resamples.",
        ),
        seed=Draw("Start again", seeds),
    )
