"""From a written chain of relations to links that can be tested."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from textbook.formulas.errors import FormulaError, MissingSymbolError
from textbook.formulas.evaluate import evaluate
from textbook.formulas.factors import factors_of
from textbook.formulas.links import Link, signed
from textbook.formulas.meaning import Reader
from textbook.formulas.parser import parse
from textbook.formulas.scope import Scope
from textbook.formulas.statements import Chain, split
from textbook.formulas.tokens import Token
from textbook.formulas.tree import Node, symbol


@contextmanager
def located(offset: int) -> Iterator[None]:
    """Give this position to any error that has none."""
    try:
        yield
    except FormulaError as error:
        error.offset = error.offset or offset
        raise


def links_of(chain: Chain, reader: Reader, limit: Link | None = None) -> list[Link]:
    """`limit` is the n → ∞ of "as n → ∞", where the formula has one."""
    links = []
    sides, relations = list(chain.sides), list(chain.relations)
    for side, relation in zip(sides, [*relations[:1], *relations], strict=False):
        if not side:
            raise FormulaError(f"this `{relation.value}` lacks a side", relation.offset)
    if not relations:
        raise FormulaError("an arrow needs a relation on either side")
    if relations[0].value == ":=":
        links += _define(sides.pop(0), relations.pop(0), sides[0], reader)
    if relations and relations[-1].value == "=:":
        links += _define(sides.pop(), relations.pop(), sides[-1], reader)
    if relations and relations[0].value == "sim":
        first = _law_of(sides[0], reader)
    else:
        first = _side(sides[0], reader)
    nodes = [first, *(_side(side, reader) for side in sides[1:])]
    for left, relation, right in zip(nodes, relations, nodes[1:], strict=False):
        links.append(_link(left, relation, right, reader.scope, limit))
    return links


def variable_of_proportion(links: list[Link], scope: Scope) -> str:
    """The first continuous symbol among the arguments of the quantity that the chain is about."""
    left = links[0].left
    names = left.symbols()[left.kind == "call" :]
    for name in (source for name in names for source in scope.inputs(name) or [name]):
        if name in scope and np.asarray(scope.uncalled(name)).dtype.kind == "f":
            return name
    raise FormulaError(
        'it is unclear in which symbol this is proportional. Name it in the given: varying = "p"',
        links[0].offset,
    )


def read_side(tokens: list[Token], reader: Reader) -> Node:
    with located(tokens[0].offset):
        return reader.read(parse(tokens))


def _side(tokens: list[Token], reader: Reader) -> Node:
    node = read_side(tokens, reader)
    if any(part.text == "pm" for part in node.walk()):
        return Node("list", (signed(node, "negative"), signed(node, "positive")), "±")
    return node


def _link(left: Node, relation: Token, right: Node, scope: Scope, limit: Link | None) -> Link:
    if relation.value == "to" and limit is not None:
        approach = (limit.left, limit.right)
    elif relation.value == "to":
        name, target = scope.symbols.get("limit", ("n", math.inf))
        approach = (symbol(name), Node("number", text=str(target)))
    else:
        return Link(
            left, "=" if relation.value == "sim" else relation.value, right, relation.offset
        )
    if approach[0].text not in scope.reach(left.symbols()):
        raise FormulaError(
            f"what tends here does not depend on `{approach[0].text}`", relation.offset
        )
    if approach[0].text in scope.reach(right.symbols()):
        right = Node("lim", (right, *approach))
    return Link(Node("lim", (left, *approach)), "=", right, relation.offset)


def _law_of(tokens: list[Token], reader: Reader) -> Node:
    """In p | D ~ ..., the left side stands for `p_law_given_D`."""
    parts, _ = split(tokens, "SEPARATOR")
    name, *labels = ("_".join(read_side(part, reader).symbols()[:1]) for part in parts if part)
    name = name.removesuffix("_seq")
    law = f"{name}_law"
    if labels and not set(labels) <= set(reader.scope.inputs(law)):
        law += "_given_" + "_".join(labels)
    return symbol(law)


def _define(name: list[Token], sign: Token, body: list[Token], reader: Reader) -> list[Link]:
    """Compare with the given's own value if it has one; otherwise remember the definition."""
    meaning = _side(body, reader)
    try:
        defined = read_side(name, reader)
        evaluate(defined, reader.scope)
    except MissingSymbolError:
        head, *brackets = factors_of(parse(name)) or [None]
        if head is not None:
            with located(sign.offset):
                variables = reader.items(brackets[0].atom.parts[0]) if brackets else []
                key = reader.term([head]).symbols()[0]
            reader.defined[key] = (variables, meaning)
        return []
    return [Link(defined, "=", meaning, sign.offset)]
