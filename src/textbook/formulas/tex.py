"""TeX as a tree of commands and braced groups, with macros expanded and decoration removed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from textbook.macros import expand

GROUP = "{"
TEXT = r"\text"

_PIECE = re.compile(
    r"(?P<comment>%[^\n]*)"
    r"|\\(?:text(?:rm|it|bf|sf|normal)?|mbox)\s*\{(?P<words>(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
    r"|\\(?:begin|end)\{\w+\*?\}|\\\\(?:\[[-\d.]+\w\w\])?|\\[a-zA-Z]+|\\.|:=|&\s*&|\{,\}|\S",
    re.DOTALL,
)
_INVISIBLE = re.compile(
    r"~|\\([,;:!\s]|[bB]igg?[lrm]?|left|right|middle|(display|text|script)style|(no)?limits"
    r"|nonumber|notag|(en|thin)space|small|footnotesize|boxed|mathrel|mathbin|mathop|smash"
    r"|mathclap|mathrlap|mathllap|substack)"
)
_INVISIBLE_WITH_ARGUMENT = re.compile(r"\\(label|tag|[hv]?phantom|hspace|(text)?color)")


class Piece(NamedTuple):
    """A character or command; a GROUP with its `inside`; or TEXT with its `words`."""

    text: str
    offset: int
    inside: tuple[Piece, ...] = ()
    words: str = ""


def read_tex(tex: str, macros: Mapping[str, str]) -> tuple[Piece, ...]:
    """The visible pieces of a formula. Unbalanced braces are KaTeX's to report."""
    return _grouped(*expand(tex, macros))


def _grouped(tex: str, origins: Sequence[int]) -> tuple[Piece, ...]:
    groups: list[list[Piece]] = [[]]
    for piece in _pieces(tex, origins):
        if piece.text == "{":
            groups.append([piece])
        elif piece.text == "}" and len(groups) > 1:
            opening, *inside = groups.pop()
            groups[-1].append(Piece(GROUP, opening.offset, _visible(inside)))
        else:
            groups[-1].append(piece)
    return _visible([piece for group in groups for piece in group])


def _pieces(tex: str, origins: Sequence[int]) -> Iterator[Piece]:
    for match in _PIECE.finditer(tex):
        text, offset = match[0], origins[match.start()]
        if match["words"] is not None:
            maths = tuple(
                Piece(GROUP, offset, _grouped(found[1], [offset] * len(found[1])))
                for found in re.finditer(r"\$([^$]+)\$", match["words"])
            )
            yield Piece(TEXT, offset, maths, match["words"])
        elif text.startswith("\\\\"):
            yield Piece("\\\\", offset)
        elif not match["comment"]:
            yield Piece("&&" if text.count("&") == 2 else text, offset)


def _visible(pieces: list[Piece]) -> tuple[Piece, ...]:
    kept: list[Piece] = []
    lefts: list[int | None] = []
    previous = ""
    for piece in pieces:
        if _INVISIBLE_WITH_ARGUMENT.fullmatch(previous):
            previous = previous if piece.text == "*" else ""
            continue
        no_delimiter = piece.text == "." and previous in (r"\left", r"\right")
        if previous == r"\left":
            lefts.append(len(kept) if no_delimiter else None)
        start = lefts.pop() if previous == r"\right" and lefts else None
        if start is not None and piece.text in ("|", r"\vert", r"\rvert"):  # "Evaluated at".
            kept.insert(start, Piece(r"\left.", piece.offset))
            piece = piece._replace(text=r"\right.")
        previous = piece.text
        hidden = _INVISIBLE.fullmatch(previous) or _INVISIBLE_WITH_ARGUMENT.fullmatch(previous)
        if not (hidden or no_delimiter):
            kept.append(piece)
    return tuple(kept)
