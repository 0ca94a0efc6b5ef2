"""Check a formula's statements over the draws of its given."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from textbook.formulas import chance  # noqa: F401 (it adds to the evaluator)
from textbook.formulas.chains import links_of, located, read_side
from textbook.formulas.draws import Draws
from textbook.formulas.errors import FalseError, FormulaError, UndefinedError
from textbook.formulas.kinds import Kind, is_condition, kind_of_statement
from textbook.formulas.meaning import Reader
from textbook.formulas.scope import Scope
from textbook.formulas.statements import Chain, Statement
from textbook.formulas.tree import Node
from textbook.formulas.verdicts import check_chain, check_equivalence, check_solution, is_solved

_LIMITING_CASES = ("0", "1")


def check_statements(statements: list[Statement], symbols: Sequence[Mapping[str, Any]]) -> None:
    """Beside a claim, even a bare relation is asserted, unless "if" or "for" comes before it."""
    reader = Reader(Scope(symbols[0]))
    statements = [statement for statement in statements if not _is_range(statement)]
    # Definitions go first, since "where w := ..." follows what it explains.
    for statement in sorted(statements, key=lambda s: kind_of_statement(s) is not Kind.DEFINITION):
        with located(statement.offset), np.errstate(divide="raise", invalid="raise", over="raise"):
            _check(statement, reader, Draws(symbols))


def _is_range(statement: Statement) -> bool:
    """As in i = 1, ..., n."""
    has_dots = any(token.type == "DOTS" for token in statement.chains[0].sides[-1])
    return has_dots and kind_of_statement(statement) is Kind.CONDITION


def check_assumptions(
    statements: list[Statement], symbols: Sequence[Mapping[str, Any]], own: Container[str]
) -> None:
    """Conditions and definitions need not be understood, but must not contradict the given."""
    for statement in statements:
        try:
            if _is_settled(statement, Draws(symbols), own):
                check_statements([statement], symbols)
        except (FalseError, UndefinedError):
            raise
        except FormulaError:
            continue


def _is_settled(statement: Statement, draws: Draws, own: Container[str]) -> bool:
    """Whether the given has its own word on this: t := n - h, h ~ Binomial(n, p), n = 12."""
    chain = statement.chains[0]
    links = links_of(chain, Reader(Scope(draws.symbols[0])))
    relations = {relation.value for relation in chain.relations}
    numerals = [token.value for side in chain.sides for token in side if token.type == "NUMBER"]
    if relations == {":="} or (relations == {"sim"} and not numerals):
        return all(name in own for link in links for name in link.left.symbols())
    is_limiting = len(numerals) == 1 and numerals[0] in _LIMITING_CASES
    names = [name for link in links for name in link.both.symbols()]
    is_setting = relations == {"="} and bool(numerals) and not is_limiting
    return is_setting and all(name in own for name in names) and draws.fix(names)


def _as_node(chain: Chain, reader: Reader) -> Node:
    sides = tuple(read_side(side, reader) for side in chain.sides)
    return Node("chain", sides, " ".join(relation.value for relation in chain.relations))


def _is_supplied(condition: Node, reader: Reader) -> bool:
    return all(name in reader.scope for name in condition.symbols())


def _check(statement: Statement, reader: Reader, draws: Draws) -> None:
    chains, arrows = list(statement.chains), [arrow.value for arrow in statement.arrows]
    while arrows and arrows[-1] == "impliedby":
        arrows.pop()
        if (proviso := chains.pop()).relations:  # A bare "for all p" restricts nothing.
            draws = _supposing(proviso, reader, draws)
    if set(arrows) - {"implies", "iff"}:
        raise FormulaError('"if" and "for" must come at the end of a statement')
    clauses = [links_of(chain, reader) for chain in chains]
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
