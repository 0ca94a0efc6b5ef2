"""Check a formula's statements over the draws of its given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from textbook.formulas import chance  # noqa: F401 (it adds to the evaluator)
from textbook.formulas.chains import links_of, located, read_side
from textbook.formulas.draws import Draws
from textbook.formulas.errors import FormulaError
from textbook.formulas.kinds import Kind, is_condition, kind_of_statement
from textbook.formulas.links import Link
from textbook.formulas.meaning import Reader
from textbook.formulas.scope import Scope
from textbook.formulas.statements import Chain, Statement
from textbook.formulas.tree import Node
from textbook.formulas.verdicts import check_chain, check_equivalence, check_solution, is_solved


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
        check_chain(clauses[0], draws)
    elif not all(clauses):
        raise FormulaError("a definition cannot be one side of an arrow")
    elif not is_condition(chains[0]) and is_solved(clauses, draws):
        check_solution(clauses, draws)
    else:
        for chain, arrow, (first, second) in zip(chains, arrows, pairwise(clauses), strict=False):
            if arrow == "iff":
                check_equivalence(first, second, draws)
            else:
                check_chain(second, _supposing(chain, reader, draws))


def _supposing(chain: Chain, reader: Reader, draws: Draws) -> Draws:
    if not is_condition(chain):
        return replace(draws, premises=(*draws.premises, *links_of(chain, reader)))
    condition = _as_node(chain, reader)
    return draws.supposing(condition) if _is_supplied(condition, reader) else draws
