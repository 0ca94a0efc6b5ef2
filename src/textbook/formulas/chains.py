"""From a written chain of relations to links that can be tested."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from textbook.formulas.errors import FormulaError, MissingSymbolError
from textbook.formulas.evaluate import evaluate
from textbook.formulas.factors import Factor, factors_of
from textbook.formulas.links import Link, signed
from textbook.formulas.meaning import Reader
from textbook.formulas.parser import parse
from textbook.formulas.scope import Scope
from textbook.formulas.statements import Chain, split
from textbook.formulas.tokens import Token
from textbook.formulas.tree import Node, builtin, symbol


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


def variable_of_proportion(first: Link, link: Link, scope: Scope) -> str:
    """An argument of what the chain is about that the right side uses: a real one if possible."""
    arguments = first.left.symbols()
    sources = [source for name in arguments for source in scope.inputs(name) or [name]]
    used = scope.reach(link.right.symbols())
    for kind in ("f", "i"):
        for name in sources:
            if name in used and np.asarray(scope.uncalled(name)).dtype.kind == kind:
                return name
    raise FormulaError(
        'it is unclear in which symbol this is proportional. Name it in the given: varying = "p"',
        link.offset,
    )


def read_side(tokens: list[Token], reader: Reader) -> Node:
    if not tokens:
        raise FormulaError("a relation lacks one of its sides")
    with located(tokens[0].offset):
        return reader.read(parse(tokens))


def _side(tokens: list[Token], reader: Reader) -> Node:
    node = read_side(tokens, reader)
    if any(part.text == "pm" for part in node.walk()):
        return Node("list", (signed(node, "negative"), signed(node, "positive")), "±")
    return node


def _link(left: Node, relation: Token, right: Node, scope: Scope, limit: Link | None) -> Link:
    if relation.value == "=" and "const" not in scope:
        varying = [_without_constant(side) for side in (left, right)]
        if varying != [
            left,
            right,
        ]:  # Equal up to a constant: their exponentials are in proportion.
            left, right = (builtin("exp", side) for side in varying)
            return Link(left, "propto", right, relation.offset)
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


def _without_constant(side: Node) -> Node:
    terms = tuple(term for term in side.parts if term.text not in ("const", "constant"))
    return Node("add", terms) if side.kind == "add" and terms else side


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
        with located(sign.offset):
            _remember(factors_of(parse(name)), meaning, reader)
        return []
    return [Link(defined, "=", meaning, sign.offset)]


def _remember(name: list[Factor], meaning: Node, reader: Reader) -> None:
    """A symbol or a function can be used later. Anything else, such as P(A | B), cannot."""
    arguments = name[1].atom.parts[0] if name[1:] and name[1].is_bracketed else Node("items")
    if len(name) != 1 + bool(arguments.parts) or set(arguments.text.split()) - {","}:
        return
    head = reader.term(name[:1])
    if head.kind == "symbol":
        reader.defined[head.text] = (reader.items(arguments), meaning)
    elif head.text == "power":
        base, exponent = head.parts
        root = builtin("power", meaning, builtin("divide", Node("number", text="1"), exponent))
        reader.defined[base.text] = ([], root)
