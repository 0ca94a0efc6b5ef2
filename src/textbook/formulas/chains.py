"""From a written chain of relations to links that can be tested."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from textbook.formulas.errors import FormulaError, MissingSymbolError
from textbook.formulas.evaluate import evaluate
from textbook.formulas.links import Link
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


def links_of(chain: Chain, reader: Reader) -> list[Link]:
    links = []
    sides, relations = list(chain.sides), list(chain.relations)
    for side, relation in zip(sides, [*relations[:1], *relations], strict=False):
        if not side:
            raise FormulaError(f"this `{relation.value}` lacks a side", relation.offset)
    if not relations:
        raise FormulaError("an arrow needs a relation on either side")
    if relations[0].value == ":=":
        links += _define(sides.pop(0), relations.pop(0), sides[0], reader)
    if relations and relations[0].value == "sim":
        first = _law_of(sides[0], reader)
    else:
        first = _side(sides[0], reader)
    nodes = [first, *(_side(side, reader) for side in sides[1:])]
    for left, relation, right in zip(nodes, relations, nodes[1:], strict=False):
        sign = "=" if relation.value == "sim" else relation.value
        links.append(Link(left, sign, right, relation.offset))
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
        return Node("list", (_signed(node, "negative"), _signed(node, "positive")), "±")
    return node


def _signed(node: Node, sign: str) -> Node:
    """The expression with each ± read as "negative" or as "positive"."""
    parts = tuple(_signed(part, sign) for part in node.parts)
    return builtin(sign, *parts) if node.text == "pm" else Node(node.kind, parts, node.text)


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
    with suppress(MissingSymbolError):
        defined = read_side(name, reader)
        if defined.kind == "symbol" and defined.text not in reader.scope:
            reader.defined[defined.text] = meaning
        evaluate(defined, reader.scope)
        return [Link(defined, "=", meaning, sign.offset)]
    return []
