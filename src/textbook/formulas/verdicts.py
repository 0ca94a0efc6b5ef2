"""The kinds of claim: a chain, an equivalence, and an equation with its solution."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from textbook.formulas.calculus import declared_domain, name_of
from textbook.formulas.chains import located, variable_of_proportion
from textbook.formulas.draws import Draws
from textbook.formulas.errors import FalseError, FormulaError
from textbook.formulas.evaluate import assign, evaluate
from textbook.formulas.links import Link
from textbook.formulas.numerics import peak_between, switches
from textbook.formulas.scope import Scope
from textbook.formulas.tree import Node
from textbook.formulas.values import show

_EQUALITIES = ("=", "propto")
_ORDERS = ("<", "<=", ">", ">=")
_BESIDE = 1e-4
_ZERO = Node("number", text="0")
_ESTIMATES = ("hat", "star", "tilde", "new", "ML", "MAP")


def check_chain(links: list[Link], draws: Draws) -> None:
    expects_zero = any(_ZERO in link.both.parts for link in links)
    for link in links:
        scopes = list(islice(draws, _draws_needed(link)))
        for scope in chain(scopes, _tightest(link, draws)):
            if link.relation == "propto" and "varying" not in scope:
                scope = scope.varying("varying", variable_of_proportion(links[0], link, scope))
            if not link.holds(scope):
                raise link.refusal(scope)
        if link.relation == "=" and not expects_zero and all(_is_zero(link, s) for s in scopes):
            raise FormulaError(
                "this `=` tests nothing: it compares zeros at every draw", link.offset
            )


def _is_zero(link: Link, scope: Scope) -> bool:
    """A float's zero, where none is written, has probably underflowed."""
    side = min(link.both.parts, key=lambda side: len(list(side.walk())))
    value = evaluate(side, scope)
    return isinstance(value, float) and value == 0


def _draws_needed(link: Link) -> int | None:
    """An identity that fails does so almost everywhere; an inequality, only in some region."""
    if link.relation in _EQUALITIES:
        return 3 if link.is_costly else 6
    return 8 if link.is_costly else None


def _all_hold(links: Sequence[Link], scope: Scope) -> bool:
    return all(link.holds(scope) for link in links)


def check_equivalence(first: list[Link], second: list[Link], draws: Draws) -> None:
    seen = set()
    for scope in (*draws, *_astride([*first, *second], draws)):
        truth = _all_hold(first, scope)
        if truth != _all_hold(second, scope):
            failing = next(link for link in (*first, *second) if not link.holds(scope))
            raise failing.refusal(scope, "is false where the other side of the ⟺ is true")
        seen.add(truth)
    are_identities = all(link.relation == "=" for link in (*first, *second))
    if True not in seen or (False not in seen and not are_identities):
        raise FormulaError(
            f"both sides of the ⟺ are {str(seen.pop()).lower()} at every draw. "
            "Make the given draw from either side of the boundary",
            second[0].offset,
        )


def _lone_reals(links: list[Link], draws: Draws) -> Iterator[tuple[Scope, str, float, float]]:
    """A draw, if one real symbol is all that could move in it; with its name and its domain.

    With a second real symbol, the given may have computed one from the other, so neither is moved.
    """
    for scope in islice(draws, 1) if draws == Draws(draws.symbols) else ():
        names = scope.reach(name for link in links for name in link.both.symbols())
        reals = [
            n for n in names if not scope.inputs(n) and isinstance(scope.symbols.get(n), float)
        ]
        if len(reals) == 1 and not draws.fix(reals):
            domain = declared_domain(reals[0], scope)
            if isinstance(domain, tuple):
                yield scope, reals[0], domain[0], domain[1]


def _tightest(link: Link, draws: Draws) -> Iterator[Scope]:
    """Where an inequality comes nearest to failing, as p(1-p) < 1/4 does at no random p."""
    if link.relation in _ORDERS and not link.is_costly:
        for scope, name, low, high in _lone_reals([link], draws):
            with suppress(FormulaError):  # There need be no such place.
                peak = peak_between(partial(_excess, link, scope, name), low, high)
                if low + _BESIDE < peak < high - _BESIDE:
                    yield scope.varying(name, peak)


def _excess(link: Link, scope: Scope, name: str, value: float) -> Any:
    left, right = (evaluate(side, scope.varying(name, value)) for side in link.both.parts)
    return left - right if link.relation[0] == "<" else right - left


def _astride(links: list[Link], draws: Draws) -> Iterator[Scope]:
    """Points just either side of each inequality's boundary."""
    for scope, name, low, high in _lone_reals(links, draws):
        moved = partial(scope.varying, name)
        for link in links:
            if link.relation in _ORDERS and not link.is_costly:
                for edge in switches(partial(_holds_at, link, moved), low, high, _BESIDE / 10):
                    beside = (edge * (1 - _BESIDE), edge * (1 + _BESIDE))
                    yield from (moved(x) for x in beside if low < x < high)


def _holds_at(link: Link, moved: Callable[[float], Scope], value: float) -> bool:
    return link.holds(moved(value))


def is_solved(clauses: list[list[Link]], draws: Draws) -> bool:
    """Whether this is an equation, false at a random point, that ends solved for a symbol."""
    equation, solution = clauses[0][-1], clauses[-1][0]
    unknown = solution.left.parts[0] if solution.left.text == "power" else solution.left
    return (
        equation.relation == solution.relation == "="
        and unknown.kind in ("symbol", "entry")
        and not all(equation.holds(scope) for scope in islice(draws, 3))
    )


def check_solution(clauses: list[list[Link]], draws: Draws) -> None:
    """In A = B = 0 ⟹ p̂ = C: A = B everywhere, every step holds at p = C, and p̂ is C."""
    solution = clauses[-1][0]
    estimate = name_of(solution.left)
    unknown = _renamed(solution.left, estimate, _without_hat(estimate))
    check_chain(clauses[0][:-1], draws)
    for scope in islice(draws, 3):
        with located(solution.offset):
            value = evaluate(solution.right, scope)
            domain = declared_domain(unknown.text, scope)
            if isinstance(domain, tuple) and not np.all(np.clip(value, *domain) == value):
                raise FalseError(f"the solution {show(value)} is outside `{unknown.text}_domain`")
            solved = assign(unknown, value, scope)
            if estimate not in scope:
                solved = assign(solution.left, value, solved)
        for link in (link for clause in clauses for link in clause):
            if not link.holds(solved):
                raise link.refusal(solved, f"is false at the solution for `{name_of(unknown)}`")


def _without_hat(name: str) -> str:
    """The variable that an estimate stands for: p for p̂, p̂_MAP and p*."""
    root, _, rest = name.partition("_")
    if rest.startswith(_ESTIMATES):
        return f"{root}_seq" if name.endswith("_seq") else root
    return name


def _renamed(node: Node, old: str, new: str) -> Node:
    parts = tuple(_renamed(part, old, new) for part in node.parts)
    return Node(node.kind, parts, new if node.text == old else node.text)
