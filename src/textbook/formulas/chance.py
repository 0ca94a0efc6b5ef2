"""Probabilities and moments, as exact sums or integrals over the laws that the given declares."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial, reduce
from itertools import pairwise
from typing import Any

from textbook.formulas import numerics, values
from textbook.formulas.calculus import REAL_LINE, centre_of, declared_domain
from textbook.formulas.errors import FormulaError, MissingSymbolError, UndefinedError
from textbook.formulas.evaluate import (
    MOST_TERMS,
    assign,
    counting,
    equal,
    evaluate,
    evaluate_all,
    evaluates,
)
from textbook.formulas.scope import Scope
from textbook.formulas.tree import Node, symbol

Quantity = Callable[[Scope], Any]

_POINTS_IN_AN_INTEGRAL = 100


@dataclass(frozen=True)
class _Source:
    """A random variable: its outcomes with their probabilities, or a density on an interval."""

    variable: Node
    outcomes: list[tuple[Any, float]]
    density: Any = None
    interval: tuple[float, float] = REAL_LINE


@dataclass(frozen=True)
class _Experiment:
    """Independent random variables, and an event that is known to occur."""

    sources: list[_Source]
    scope: Scope
    known: tuple[Node, ...]
    edges: tuple[Node, ...]  # Comparisons at which a quantity may jump.

    def mean(self, quantity: Quantity) -> Any:
        total = self._total(quantity, self.sources, self.scope)
        return total / self._total(lambda _: 1, self.sources, self.scope) if self.known else total

    def occurs(self, event: tuple[Node, ...], outcome: Scope) -> bool:
        """A bare symbol stands for the event that it takes the value which it has in the draw."""
        for part in event:
            found = evaluate_all((part,), outcome)
            is_test = part.contains("chain")
            if not all(found if is_test else map(equal, found, evaluate_all((part,), self.scope))):
                return False
        return True

    def _total(self, quantity: Quantity, sources: list[_Source], scope: Scope) -> Any:
        if not sources:
            return scope.disturbed(quantity(scope) * self.occurs(self.known, scope))
        source, *others = sources

        def at(value: Any) -> Any:
            return self._total(quantity, others, assign(source.variable, value, scope))

        def passes(edge: Node, value: float) -> bool:
            return bool(evaluate(edge, assign(source.variable, value, scope)))

        def weighted(value: float) -> Any:
            found = at(value)
            return found if equal(found, 0) else found * scope.call(source.density, value)

        if source.density is None:
            return reduce(values.add, (chance * at(x) for x, chance in source.outcomes))
        cuts = set(source.interval)
        for edge in self.edges:
            cuts.update(numerics.switches(partial(passes, edge), *source.interval))
        centre = centre_of(source.variable.text, scope)
        return sum(
            numerics.integral(weighted, low, high, centre)
            for low, high in pairwise(sorted(cuts))
            if not all(equal(at(x), 0) for x in numerics.points_within(low, high, 2))
        )


def _source(variable: Node, name: str, law: Any, scope: Scope) -> _Source:
    if hasattr(law, "pdf"):
        if values.is_vector(values.from_python(scope.symbols.get(name))):
            raise FormulaError(f"`{name}` is a vector, so its law must list its outcomes")
        return _Source(variable, [], law.pdf, declared_domain(name, scope) or REAL_LINE)
    if hasattr(law, "pmf"):
        domain = scope[f"{name}_domain"]
        counting(1, len(domain))
        law = zip(domain, law.pmf(domain), strict=True)
    outcomes = [(value, float(chance)) for value, chance in law if chance]
    if not equal(total := math.fsum(chance for _, chance in outcomes), 1):
        raise FormulaError(f"the probabilities of `{name}` add up to {total}, not to 1")
    return _Source(variable, outcomes)


def _sources(name: str, law_name: str, uses: Node, scope: Scope) -> list[_Source]:
    """One source for a symbol; or, where `x_law` governs `x_seq`, one for each entry in use."""
    law = scope[law_name]
    if law_name.startswith(name):
        return [_source(symbol(name), name, law, scope)]
    entries = (
        Node("entry", (Node("number", text=str(place)),), name)
        for place in _places_used(name, uses, scope)
    )
    each = _source(symbol(name), name.removesuffix("_seq"), law, scope)
    return [_Source(entry, each.outcomes, each.density, each.interval) for entry in entries]


def _places_used(name: str, uses: Node, scope: Scope) -> Iterable[int]:
    mentions = [node for node in uses.walk() if name in scope.reach([node.text])]
    if uses.contains("sum", "prod", "run") or any(node.kind != "entry" for node in mentions):
        return range(1, len(scope[name]) + 1)
    return sorted({values.whole(evaluate(entry.parts[0], scope)) for entry in mentions})


def _random_symbols(names: Iterable[str], suffix: str, scope: Scope) -> dict[str, str]:
    """The symbols with a law that `names` depend on, each with the name of its law."""
    found: dict[str, str] = {}
    for name in names:
        choices = (f"{name}_law{suffix}", f"{name}_law", f"{name.removesuffix('_seq')}_law")
        laws = [law for law in choices if law in scope]
        found |= {name: laws[0]} if laws else _random_symbols(scope.inputs(name), suffix, scope)
    return found


def _experiment(subject: Node, conditions: Node, scope: Scope) -> _Experiment:
    both = Node("list", (subject, conditions))
    suffix = "_given_" + "_".join(part.text for part in conditions.parts if part.kind == "symbol")
    found = _random_symbols(both.symbols(), suffix, scope)
    labelled = {name: law for name, law in found.items() if law.endswith(suffix)}
    # A law's parameters are held fixed, and a symbol computed from a random one follows it.
    fixed = scope.reach(name for law in (labelled or found).values() for name in scope.inputs(law))
    laws = labelled or {
        name: law
        for name, law in found.items()
        if name not in fixed and found.keys().isdisjoint(scope.reach([name]) - {name})
    }
    if not laws and subject.symbols():
        name = subject.symbols()[0]
        if name not in scope:
            raise scope.lacking(name)
        raise MissingSymbolError(
            f"nothing here is random. Supply a law such as `{name}_law`, or the value itself "
            "under a name such as `P_D_given_p`"
        )
    known = []
    for condition in conditions.parts:
        if condition.kind == "symbol" and (labelled or condition.text in fixed):
            continue
        if not scope.reach(condition.symbols()).isdisjoint(laws):
            known.append(condition)
        elif condition.kind == "chain" and condition.text == "=":
            scope = assign(condition.parts[0], evaluate(condition.parts[1], scope), scope)
        else:
            raise MissingSymbolError(f"the given has no law such as `{min(laws)}_law{suffix}`")
    sources = [source for pair in sorted(laws.items()) for source in _sources(*pair, both, scope)]
    if math.prod(len(s.outcomes) or _POINTS_IN_AN_INTEGRAL for s in sources) > MOST_TERMS:
        raise FormulaError(
            "there are too many outcomes to add up. Pin a smaller size in the given, such as n = 4"
        )
    return _Experiment(sources, scope, tuple(known), _edges(Node("list", (subject, *known))))


def _edges(events: Node) -> tuple[Node, ...]:
    return tuple(
        Node("chain", pair, relation)
        for node in events.walk()
        if node.kind == "chain"
        for pair, relation in zip(pairwise(node.parts), node.text.split(), strict=True)
    )


@evaluates("P")
def _probability(node: Node, scope: Scope) -> Any:
    event, conditions = node.parts
    if not all(part.symbols() for part in event.parts):
        raise FormulaError("say what takes these values, as in P(x_1 = 1, x_2 = 0)")
    experiment = _experiment(event, conditions, scope)
    if any(source.density for source in experiment.sources) and not experiment.edges:
        raise UndefinedError("a continuous variable has a density: write f for it")
    return experiment.mean(lambda outcome: float(experiment.occurs(event.parts, outcome)))


@evaluates("E", "Var", "sd", "Cov")
def _moment(node: Node, scope: Scope) -> Any:
    subject, conditions = node.parts
    if len(subject.parts) > (2 if node.kind == "Cov" else 1):
        raise FormulaError(f"`{node.kind}` has too many arguments")
    experiment = _experiment(subject, conditions, scope)
    means = {part: experiment.mean(partial(evaluate, part)) for part in subject.parts}
    if node.kind == "E":
        return means[subject.parts[0]]

    def spread(outcome: Scope) -> Any:
        deviations = [evaluate(part, outcome) - mean for part, mean in means.items()]
        return values.multiply(deviations[0], values.transpose(deviations[-1]))

    covariance = experiment.mean(spread)
    return math.sqrt(covariance) if node.kind == "sd" else covariance


@evaluates("density")
def _density(node: Node, scope: Scope) -> Any:
    law, point = evaluate_all(node.parts, scope)
    return scope.call(law.pdf if hasattr(law, "pdf") else law.pmf, values.to_python(point))
