"""Check a formula's statements over the draws of its given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from textbook.formulas import chance  # noqa: F401 (it adds to the evaluator)
from textbook.formulas.calculus import name_of
from textbook.formulas.chains import links_of, located, read_side, variable_of_proportion
from textbook.formulas.errors import FormulaError, MissingSymbolError
from textbook.formulas.evaluate import assign, evaluate
from textbook.formulas.kinds import Kind, kind_of_statement
from textbook.formulas.links import Link
from textbook.formulas.meaning import Reader
from textbook.formulas.scope import Scope
from textbook.formulas.statements import Chain, Statement
from textbook.formulas.tree import Node

_EQUALITIES = ("=", "equiv", "propto")
_ZERO = Node("number", text="0")


@dataclass
class Draws:
    """The draws at which the conditions that stand beside a claim hold."""

    symbols: Sequence[Mapping[str, Any]]
    conditions: list[Node] = field(default_factory=list)

    def __iter__(self) -> Iterator[Scope]:
        any_found = False
        for position in range(len(self.symbols)):
            scope = Scope(self.symbols[position])
            if all(evaluate(condition, scope) for condition in self.conditions):
                any_found = True
                yield scope
        if not any_found:
            raise FormulaError("no draw meets the formula's conditions. Pin them in the given")


def check_statements(statements: list[Statement], symbols: Sequence[Mapping[str, Any]]) -> None:
    reader = Reader(Scope(symbols[0]))
    draws = Draws(symbols)
    limit = None
    claims = []
    for statement in statements:
        chain = statement.chains[0]
        if kind_of_statement(statement) is not Kind.CONDITION:
            claims.append(statement)
        elif chain.relations[0].value == "to":
            limit = _approach(chain, reader)
        elif chain.relations[0].value != "sim":
            draws.conditions += _as_condition(chain, reader)
    # Definitions go first, since "where w := ..." follows what it explains.
    claims.sort(key=lambda statement: kind_of_statement(statement) is not Kind.DEFINITION)
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        for statement in claims:
            with located(next(side[0].offset for side in _sides(statement))):
                _check(statement, reader, draws, limit)


def _sides(statement: Statement) -> list[list[Any]]:
    sides = [side for chain in statement.chains for side in (*chain.sides, chain.relations)]
    return [side for side in (*sides, statement.arrows) if side]


def _approach(chain: Chain, reader: Reader) -> Link:
    if [relation.value for relation in chain.relations] != ["to"] or not all(chain.sides):
        raise FormulaError(r'after "as" there must be a limit, such as n \to \infty')
    variable, target = (read_side(side, reader) for side in chain.sides)
    return Link(variable, "to", target, chain.relations[0].offset)


def _as_condition(chain: Chain, reader: Reader) -> list[Node]:
    """The condition, unless it speaks of symbols that the given leaves out."""
    sides = tuple(read_side(side, reader) for side in chain.sides)
    condition = Node("chain", sides, " ".join(relation.value for relation in chain.relations))
    return [condition] if all(name in reader.scope for name in condition.symbols()) else []


def _check(statement: Statement, reader: Reader, draws: Draws, limit: Link | None) -> None:
    chains, arrows = list(statement.chains), [arrow.value for arrow in statement.arrows]
    if arrows[-1:] == ["as"]:
        limit = _approach(chains.pop(), reader)
        arrows.pop()
    clauses = [links_of(chain, reader, limit) for chain in chains]
    if not arrows:
        _check_chain(clauses[0], draws)
    elif "as" in arrows:
        raise FormulaError('"as" and its limit must end the statement')
    elif "impliedby" not in arrows and _is_solved(chains, clauses, draws):
        _check_solution(clauses, draws)
    else:
        for first, arrow, second, chain in zip(
            clauses, arrows, clauses[1:], chains[1:], strict=False
        ):
            if arrow == "iff":
                _check_equivalence(first, second, draws)
            elif arrow == "implies":
                _check_chain(second, draws, first)
            else:
                _check_chain(
                    first, Draws(draws.symbols, draws.conditions + _proviso(chain, reader)), []
                )


def _proviso(chain: Chain, reader: Reader) -> list[Node]:
    condition = _as_condition(chain, reader)
    if not condition and kind_of_statement(Statement([chain], [])) is not Kind.CONDITION:
        raise MissingSymbolError("the given does not supply all the symbols of this proviso")
    return condition


def _all_hold(links: Sequence[Link], scope: Scope) -> bool:
    return all(link.holds(scope) for link in links)


def _check_chain(links: list[Link], draws: Draws, premise: Sequence[Link] = ()) -> None:
    for link in links:
        scopes = list(
            islice((s for s in draws if _all_hold(premise, s)), _draws_needed(link, premise))
        )
        if not scopes:
            problem = "holds at no draw, so nothing is tested. Pin it in the given. At one draw"
            raise premise[-1].refusal(next(iter(draws)), problem)
        for scope in scopes:
            if link.relation == "propto" and "varying" not in scope:
                scope = scope.varying("varying", variable_of_proportion(links, scope))
            if not link.holds(scope):
                raise link.refusal(scope)
        expects_zero = any(_ZERO in other.both.parts for other in links)
        if link.relation == "=" and not expects_zero and all(_is_zero(link, s) for s in scopes):
            raise link.refusal(scopes[0], "tests nothing, for it compares zeros at every draw")


def _is_zero(link: Link, scope: Scope) -> bool:
    """A float's zero where none is written has probably underflowed."""
    side = min(link.both.parts, key=lambda side: len(list(side.walk())))
    value = evaluate(side, scope)
    return isinstance(value, float) and value == 0


def _draws_needed(link: Link, premise: Sequence[Link]) -> int | None:
    """An identity that fails does so almost everywhere; an inequality, only in some region."""
    if link.relation in _EQUALITIES:
        return 3 if link.is_costly else 6
    return 8 if link.is_costly and not premise else None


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


def _is_solved(chains: list[Chain], clauses: list[list[Link]], draws: Draws) -> bool:
    """Whether this is an equation, false at a random point, that ends solved for a symbol."""
    if not all(clauses):
        raise FormulaError("a definition cannot be one side of an arrow")
    equation, solution = clauses[0][-1], clauses[-1][0]
    unknown = solution.left.parts[0] if solution.left.text == "power" else solution.left
    return (
        equation.relation == solution.relation == "="
        and unknown.kind in ("symbol", "entry")
        and kind_of_statement(Statement(chains[:1], [])) is not Kind.CONDITION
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
    if rest.startswith(("hat", "star", "tilde", "new", "ML", "MAP")):
        return f"{root}_seq" if name.endswith("_seq") else root
    return name


def _renamed(node: Node, old: str, new: str) -> Node:
    parts = tuple(_renamed(part, old, new) for part in node.parts)
    return Node(node.kind, parts, new if node.text == old else node.text)
