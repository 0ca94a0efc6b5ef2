"""Probabilities and moments, as sums or integrals over the laws that the given declares."""

import math
import operator
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from types import SimpleNamespace
from typing import Any

import numpy as np

from textbook.formulas import laws, numerics, values
from textbook.formulas.bindings import Bindings
from textbook.formulas.calculus import Accumulation, Optimum, edges_in, name_of, pieces_of
from textbook.formulas.errors import FormulaError, MissingSymbolError, UndefinedError
from textbook.formulas.tree import (
    MOST_TERMS,
    Comparison,
    Entry,
    Expression,
    Listing,
    Number,
    Run,
    Symbol,
    assign,
    each_at,
)
from textbook.formulas.values import equal

Quantity = Callable[[Bindings], Any]

_POINTS_IN_AN_INTEGRAL = 100
_FEW_OUTCOMES = 500


@dataclass(frozen=True)
class _Variate:
    """A random variable: its outcomes with their chances, or else the cuts of its integral."""

    variable: Expression
    law: Any
    outcomes: list[tuple[Any, float]]
    cuts: Iterable[float] = ()


@dataclass(frozen=True)
class _Experiment:
    """Independent random variables, an event that is known to occur, and all that is asked."""

    variates: list[_Variate]
    scope: Bindings
    known: tuple[Expression, ...]
    asked: Listing

    @property
    def size(self) -> int:
        return math.prod(len(each.outcomes) or _POINTS_IN_AN_INTEGRAL for each in self.variates)

    def mean(self, quantity: Quantity) -> Any:
        total = self._total(quantity, self.variates, self.scope)
        return total / self._total(lambda _: 1, self.variates, self.scope) if self.known else total

    def occurs(self, event: tuple[Expression, ...], outcome: Bindings) -> bool:
        """A bare symbol stands for the event that it takes the value which it has in the draw."""
        for part in event:
            found = each_at([part], outcome)
            is_test = isinstance(part, Comparison) or part.contains(Comparison)
            if not all(
                found if is_test else map(equal, found, each_at([part], self.scope), strict=True)
            ):
                return False
        return True

    def _total(self, quantity: Quantity, variates: list[_Variate], scope: Bindings) -> Any:
        if not variates:
            return scope.disturbed(quantity(scope) * self.occurs(self.known, scope))
        first, *others = variates

        def at(value: Any) -> Any:
            return self._total(quantity, others, assign(first.variable, value, scope))

        def weighted(value: float) -> Any:
            density = values.exp(float(scope.call(laws.log_density, first.law, value)))
            return values.narrow(values.multiply(at(value), density))

        if first.outcomes:
            return reduce(values.add, (chance * at(x) for x, chance in first.outcomes))
        return sum(
            numerics.integral(weighted, *piece, scope.centre(name_of(first.variable)))
            for piece in pieces_of(first.cuts, self.asked, first.variable, scope)
            if not numerics.vanishes(at, *piece)
        )


@dataclass(frozen=True)
class Chance(Expression):
    """`P`, `E`, `Var`, `sd` or `Cov`. `over` is a variable and its law, if they are written."""

    name: str
    subjects: tuple[Expression, ...]
    conditions: tuple[Expression, ...] = ()
    over: tuple[Symbol, Expression] | None = None
    is_costly = True

    def averages_over(self, scope: Bindings) -> str:
        if self.over:
            return f"`{self.name}` averaged over `{self.over[0].name}` alone"
        pairs = ", ".join(f"`{name}` by `{law}`" for name, law in self._laws(scope)[0].items())
        return f"`{self.name}` averaged over {pairs or 'nothing'}, and held all else fixed"

    def _value(self, scope: Bindings) -> Any:
        experiment = self._experiment(scope)
        if len(experiment.variates) > 1 and experiment.size > _FEW_OUTCOMES:
            if smaller := _through_statistic(experiment):
                return self._of(smaller)
            with suppress(FormulaError, AttributeError):  # Two rules agree on a polynomial.
                first, second = (self._of(_by_moments(experiment, size)) for size in (3, 4))
                if equal(first, second, noise=1e-12):
                    return second * (np.abs(second) > 1e-12)
        if experiment.size > MOST_TERMS:
            raise FormulaError(
                "there are too many outcomes to add up. Pin a smaller size in the given, such as "
                "n = 4, or supply the law of the statistic, such as `x_sum_law` or `T_law`"
            )
        return self._of(experiment)

    def _of(self, experiment: _Experiment) -> Any:
        if self.name == "P":
            if not all(part.symbols() for part in self.subjects):
                raise FormulaError("say what takes these values, as in P(x_1 = 1, x_2 = 0)")
            if not (self.contains(Comparison) or all(v.outcomes for v in experiment.variates)):
                raise UndefinedError("a continuous variable has a density: write f for it")
            return experiment.mean(lambda outcome: float(experiment.occurs(self.subjects, outcome)))
        if len(self.subjects) > (2 if self.name == "Cov" else 1):
            raise FormulaError(f"`{self.name}` has too many arguments")
        means = [experiment.mean(part.at) for part in self.subjects]
        if self.name == "E":
            return means[0]

        def spread(outcome: Bindings) -> Any:
            gaps = list(map(operator.sub, each_at(self.subjects, outcome), means, strict=False))
            return values.multiply(gaps[0], values.transpose(gaps[-1]))

        covariance = experiment.mean(spread)
        return math.sqrt(covariance) if self.name == "sd" else covariance

    def _laws(self, scope: Bindings) -> tuple[dict[str, str], list[Expression]]:
        """What is random, with the name of its law; and the conditions that no law takes in."""
        suffix = "_given_" + "_".join(c.name for c in self.conditions if isinstance(c, Symbol))
        found = _random_symbols(self.symbols(), suffix, scope)
        labelled = {name: law for name, law in found.items() if law.endswith(suffix)}
        # A law's parameters are held fixed, and a symbol computed from a random one follows it.
        fixed = scope.reach(x for law in (labelled or found).values() for x in scope.inputs(law))
        chosen = labelled or {
            name: law
            for name, law in found.items()
            if name not in fixed and found.keys().isdisjoint(scope.reach([name]) - {name})
        }
        return chosen, [
            condition
            for condition in self.conditions
            if not (isinstance(condition, Symbol) and (labelled or condition.name in fixed))
        ]

    def _experiment(self, scope: Bindings) -> _Experiment:
        asked = Listing((*self.subjects, *self.conditions))
        if self.over:
            variable, law = self.over
            variate = _variate(variable, law.at(scope), scope)
            return _Experiment([variate], scope, self.conditions, asked)
        chosen, conditions = self._laws(scope)
        if not chosen and asked.symbols():
            if (name := name_of(asked)) not in scope:
                raise scope.lacking(name)
            raise MissingSymbolError(
                f"nothing here is random. Supply a law such as `{name}_law`, or the value itself "
                "under a name such as `P_D_given_p`"
            )
        known = []
        for condition in conditions:
            match condition:
                case _ if not scope.reach(condition.symbols()).isdisjoint(chosen):
                    known.append(condition)
                case Comparison((left, right), ("=",)):
                    scope = assign(left, right.at(scope), scope)
                case _:
                    label = "_".join(condition.symbols())
                    raise scope.lacking(f"{min(chosen, default='x')}_law_given_{label}")
        variates = [v for pair in sorted(chosen.items()) for v in _variates(*pair, asked, scope)]
        return _Experiment(variates, scope, tuple(known), asked)

    def _bound(self) -> list[str]:
        return [self.over[0].name] if self.over else []


@dataclass(frozen=True)
class LawOf(Expression):
    """The distribution of an expression, known by the chance that it lies below each point."""

    subject: Expression
    conditions: tuple[Expression, ...]
    is_costly = True

    def _value(self, scope: Bindings) -> Any:
        def cdf(x: float) -> Any:
            below = Comparison((self.subject, Number(repr(float(x)))), ("<=",))
            return Chance("P", (below,), self.conditions).at(scope)

        return SimpleNamespace(cdf=cdf)


def _random_symbols(names: Iterable[str], suffix: str, scope: Bindings) -> dict[str, str]:
    """The symbols with a law that `names` depend on, each with the name of its law."""
    found: dict[str, str] = {}
    for name in names:
        choices = (f"{name}_law{suffix}", f"{name}_law", f"{name.removesuffix('_seq')}_law")
        known = [law for law in choices if law in scope]
        found |= {name: known[0]} if known else _random_symbols(scope.inputs(name), suffix, scope)
    return found


def _variate(variable: Symbol, law: Any, scope: Bindings) -> _Variate:
    name, domain = variable.name, scope.domain(variable.name)
    if hasattr(law, "pdf") and not hasattr(law, "pmf"):
        if values.is_vector(values.from_python(scope.symbols.get(name))):
            raise FormulaError(f"`{name}` is a vector, so its law must list its outcomes")
        is_bounded = domain is not None and all(map(math.isfinite, domain))
        return _Variate(variable, law, [], domain if is_bounded else laws.cuts(law))
    pairs = law
    if hasattr(law, "pmf"):
        is_listed = domain is not None and not (isinstance(domain, tuple) and math.inf in domain)
        pairs = zip(*((domain, law.pmf(domain)) if is_listed else laws.tabulated(law)), strict=True)
    outcomes = [(values.from_python(value), float(chance)) for value, chance in pairs if chance]
    if not equal(total := math.fsum(chance for _, chance in outcomes), 1):
        raise FormulaError(f"the probabilities of `{name}` add up to {total}, not to 1")
    return _Variate(variable, law, outcomes)


def _variates(name: str, law_name: str, asked: Listing, scope: Bindings) -> list[_Variate]:
    """One for a symbol; or, where `x_law` governs `x_seq`, one for each entry in use."""
    if law_name.startswith(name):
        return [_variate(Symbol(name), scope[law_name], scope)]
    each = _variate(Symbol(name.removesuffix("_seq")), scope[law_name], scope)
    uses = [
        n for n in asked.walk() if isinstance(n, Symbol | Entry) and name in scope.reach([n.name])
    ]
    places: Iterable[int] = range(1, len(scope[name]) + 1)
    entries = [use for use in uses if isinstance(use, Entry) and use.name == name]
    if entries == uses and not asked.contains(Accumulation, Optimum, Run):
        places = sorted({values.whole(entry.indices[0].at(scope)) for entry in entries})
    return [replace(each, variable=Entry(name, (Number(str(place)),))) for place in places]


def _by_moments(experiment: _Experiment, size: int) -> _Experiment:
    """The experiment with a few outcomes for each variable, and the same moments."""
    if any(edges_in(experiment.asked)) or size ** len(experiment.variates) > MOST_TERMS:
        raise FormulaError("this is no small polynomial")
    variates = [replace(v, outcomes=laws.gauss_rule(v.law, size)) for v in experiment.variates]
    return replace(experiment, variates=variates)


def _through_statistic(experiment: _Experiment) -> _Experiment | None:
    """The experiment on a sample's sum or maximum alone, if nothing asked can tell the change."""
    scope, asked, first = experiment.scope, experiment.asked, experiment.variates[0]
    name = name_of(first.variable)
    for kind, statistic in (("sum", np.sum), ("max", np.max)):
        law = f"{name.removesuffix('_seq')}_{kind}_law"
        if law not in scope or any(name_of(v.variable) != name for v in experiment.variates):
            continue
        size = len(scope[name])
        spread = partial(_sample_with, kind, size, bool(first.outcomes))
        varied = {key: value for key, value in scope.varied.items() if key != name}
        rules = {f"{name}_rule": lambda statistic, spread=spread: spread(statistic)}
        inner = replace(scope, symbols={**scope.symbols, **rules}, varied=varied)
        probes = Listing((*asked.members, *(side for e in edges_in(asked) for side in e.sides)))
        with suppress(UndefinedError):
            if all(
                equal(
                    probes.at(scope.varying(name, sample)),
                    probes.at(inner.varying("statistic", statistic(sample))),
                    1e-7,
                )
                for sample in np.reshape(laws.sample(first.law, 8 * size), (8, size))
            ):
                variate = _variate(Symbol("statistic"), scope[law], scope)
                return replace(experiment, variates=[variate], scope=inner)
    return None


def _sample_with(kind: str, size: int, is_whole: bool, value: Any) -> Any:
    """Some sample whose sum or maximum is `value`."""
    if is_whole:
        return (value + np.arange(size)) // size if kind == "sum" else np.full(size, value)
    if kind == "sum":
        return value / size * np.linspace(0.5, 1.5, size)
    return value - abs(value) * np.linspace(0.01, 0, size)
