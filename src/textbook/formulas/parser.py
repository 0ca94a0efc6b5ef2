"""From tokens to a tree that mirrors how the expression is written."""

from collections.abc import Iterator
from functools import cache
from typing import Any

lazy import lark  # The build only counts formulas, and need not wait for this.

from textbook.formulas.errors import FormulaError
from textbook.formulas.syntax import Bracketed, Factor, Joined, Node, Prefixed, Tabular, Word
from textbook.formulas.tokens import Token

_CASE_WORDS = ("if", "for", "when")
_INSTEAD = {
    r"\underset": r"Write a subscript, as in \argmax_p",
    r"\sqrt[": "Write a power, as in x^{1/3}",
    r"\text": r"Set words off from the maths with \quad",
    r"\odot": r"Write the entries, or a product with \diag",
    r"\iint": r"Write \int twice",
}


def parse(tokens: list[Token]) -> Node:
    session = _parser().parse_interactive()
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
def _parser() -> Any:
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


def _node(tree: Any) -> Node:
    words = tuple(str(child) for child in tree.children if isinstance(child, str))
    parts: Any = tuple(_node(child) for child in tree.children if not isinstance(child, str))
    match tree.data:
        case "word":
            return Word(words[0])
        case "prefixed":
            return Prefixed(words[0], parts)
        case "bracketed":
            return Bracketed(" ".join(words), parts[0])
        case "tabular":
            return Tabular(words[0], parts)
        case "factor":
            return Factor(parts[0], parts[1:])
    return Joined(str(tree.data), parts, words)
