"""From tokens to a tree that mirrors how the expression is written."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import lark

from textbook.formulas.errors import FormulaError
from textbook.formulas.tokens import Token
from textbook.formulas.tree import Node

_CASE_WORDS = ("if", "for", "when")
_INSTEAD = {
    r"\over": r"Write \frac{a}{b}",
    r"\choose": r"Write \binom{n}{h}",
    r"\underset": r"Write a subscript, as in \argmax_p",
    r"\sqrt[": "Write a power, as in x^{1/3}",
    r"\underbrace": r"Label a brace with \text{words} alone",
    r"\text": r"Set words off from the maths with \quad",
    "_": r"To evaluate at a point, write \ell'(\hat p)",
}


def parse(tokens: list[Token]) -> Node:
    session: Any = _parser().parse_interactive()
    token = tokens[0]
    try:
        for token in _for_grammar(tokens):
            session.feed_token(lark.Token(token.type, token.value))
        return _node(session.feed_eof())
    except lark.UnexpectedToken as error:
        if token.type == "UNKNOWN":
            problem = f"the checker does not know `{token.value}`"
        elif error.token.type == "$END":
            problem = f"the expression is unfinished after `{token.value}`"
        else:
            problem = f"`{token.value}` was not expected here"
        advice = _INSTEAD.get(token.value, "See Notation in docs/contributing/formulas.md")
        raise FormulaError(f"{problem}. {advice}", token.offset) from None


@cache
def _parser() -> lark.Lark:
    return lark.Lark.open("grammar.lark", rel_to=__file__, parser="lalr", start="items")


def _for_grammar(tokens: list[Token]) -> Iterator[Token]:
    """Drop spacing, and the words and punctuation that surround the conditions of `cases`."""
    kept = [token for token in tokens if token.type != "GAP"]
    for token, following in zip(kept, [*kept[1:], None], strict=True):
        ends_cell = following is not None and following.type in ("CELL", "ROW", "_END")
        if token.type in ("CELL", "ROW"):
            yield token._replace(type=f"_{token.type}")
        elif not (ends_cell and token.value in (",", ".", ";")) and token.value not in _CASE_WORDS:
            yield token


def _node(tree: lark.Tree[Any]) -> Node:
    parts = tuple(_node(child) for child in tree.children if isinstance(child, lark.Tree))
    text = " ".join(child for child in tree.children if isinstance(child, lark.Token))
    return Node(str(tree.data), parts, text)
