"""Check a formula's statements over the draws of its given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

import numpy as np

from textbook.formulas import chance  # noqa: F401 (it adds to the evaluator)
from textbook.formulas.calculus import name_of
from textbook.formulas.chains import links_of, located, read_side, variable_of_proportion
from textbook.formulas.draws import Draws
from textbook.formulas.errors import FormulaError
from textbook.formulas.evaluate import assign, evaluate
from textbook.formulas.kinds import Kind, is_condition, kind_of_statement
from textbook.formulas.links import Link
from textbook.formulas.meaning import Reader
from textbook.formulas.scope import Scope
from textbook.formulas.statements import Chain, Statement
from textbook.formulas.tree import Node

_EQUALITIES = ("=", "equiv", "propto")
_ZERO = Node("number", text="0")
_ESTIMATES = ("hat", "star", "tilde", "new", "ML", "MAP")


def check_statements(statements: list[Statement], symbols: Sequence[Mapping[str, Any]]) -> None:
    reader = Reader(Scope(symbols[0]))
    conditions: list[Node] = []
    limit = None
    claims = []
    for statement in statements:
        chain = statement.chains[0]
        if kind_of_statement(statement) is not Kind.CONDITION:
            claims.append(statement)
        elif chain.relations[0].value == "to":
            limit = _approach(chain, reader)
        elif chain.relations[0].value != "sim":
            conditions.append(_as_node(chain, reader))
    draws = Draws(symbols, conditions=tuple(c for c in conditions if _is_supplied(c, reader)))
    # Definitions go first, since "where w := ..." follows what it explains.
    claims.sort(key=lambda statement: kind_of_statement(statement) is not Kind.DEFINITION)
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        for statement in claims:
            with located(statement.offset):
                _check(statement, reader, draws, limit)


def _approach(chain: Chain, reader: Reader) -> Link:
    if [relation.value for relation in chain.relations] != ["to"]:
        raise FormulaError(r'after "as" there must be a limit, such as n \to \infty')
    variable, target = (read_side(side, reader) for side in chain.sides)
    return Link(variable, "to", target, chain.relations[0].offset)


def _as_node(chain: Chain, reader: Reader) -> Node:
    sides = tuple(read_side(side, reader) for side in chain.sides)
    return Node("chain", sides, " ".join(relation.value for relation in chain.relations))


def _is_supplied(condition: Node, reader: Reader) -> bool:
    return all(name in reader.scope for name in condition.symbols())


def _check(statement: Statement, reader: Reader, draws: Draws, limit: Link | None) -> None:
    chains, arrows = list(statement.chains), [arrow.value for arrow in statement.arrows]
    while arrows and arrows[-1] in ("as", "impliedby"):
        qualifier = chains.pop()
        if arrows.pop() == "as":
            limit = _approach(qualifier, reader)
        elif qualifier.relations:  # A bare "for all p" restricts nothing.
            draws = _supposing(qualifier, reader, draws)
    if set(arrows) - {"implies", "iff"}:
        raise FormulaError('"if", "for" and "as" must come at the end of a statement')
    clauses = [links_of(chain, reader, limit) for chain in chains]
    if not arrows:
        _check_chain(clauses[0], draws)
    elif not all(clauses):
        raise FormulaError("a definition cannot be one side of an arrow")
    elif not is_condition(chains[0]) and _is_solved(clauses, draws):
        _check_solution(clauses, draws)
    else:
        for chain, arrow, (first, second) in zip(chains, arrows, pairwise(clauses), strict=False):
            if arrow == "iff":
                _check_equivalence(first, second, draws)
            else:
                _check_chain(second, _supposing(chain, reader, draws))


def _supposing(chain: Chain, reader: Reader, draws: Draws) -> Draws:
    if not is_condition(chain):
        return replace(draws, premises=(*draws.premises, *links_of(chain, reader)))
    condition = _as_node(chain, reader)
    return draws.supposing(condition) if _is_supplied(condition, reader) else draws


def _all_hold(links: Sequence[Link], scope: Scope) -> bool:
    return all(link.holds(scope) for link in links)


def _check_chain(links: list[Link], draws: Draws) -> None:
    expects_zero = any(_ZERO in link.both.parts for link in links)
    for link in links:
        scopes = list(islice(draws, _draws_needed(link)))
        for scope in scopes:
            if link.relation == "propto" and "varying" not in scope:
                scope = scope.varying("varying", variable_of_proportion(links[0], link, scope))
            if not link.holds(scope):
                raise link.refusal(scope)
        if link.relation == "=" and not expects_zero and all(_is_zero(link, s) for s in scopes):
            raise link.refusal(scopes[0], "tests nothing, for it compares zeros at every draw")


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


def _check_equivalence(first: list[Link], second: list[Link], draws: Draws) -> None:
    seen = set()
    for scope in draws:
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


def _is_solved(clauses: list[list[Link]], draws: Draws) -> bool:
    """Whether this is an equation, false at a random point, that ends solved for a symbol."""
    equation, solution = clauses[0][-1], clauses[-1][0]
    unknown = solution.left.parts[0] if solution.left.text == "power" else solution.left
    return (
        equation.relation == solution.relation == "="
        and unknown.kind in ("symbol", "entry")
        and not all(equation.holds(scope) for scope in islice(draws, 3))
    )


def _check_solution(clauses: list[list[Link]], draws: Draws) -> None:
    """In A = B = 0 ⟹ p̂ = C: A = B everywhere, every step holds at p = C, and p̂ is C."""
    solution = clauses[-1][0]
    estimate = name_of(solution.left)
    unknown = _renamed(solution.left, estimate, _without_hat(estimate))
    _check_chain(clauses[0][:-1], draws)
    for scope in islice(draws, 3):
        with located(solution.offset):
            value = evaluate(solution.right, scope)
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
