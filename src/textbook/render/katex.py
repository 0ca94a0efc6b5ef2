"""Typesets TeX with KaTeX, many formulas to a process, and remembers the results."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import escape
from xml.etree.ElementTree import Element, fromstring

from textbook.deno import run_script
from textbook.macros import expand
from textbook.render.wrapping import estimated_width

Source = tuple[str, bool]
"""TeX, and whether it is displayed."""

_MATHML = re.compile(r"<math.*</math>", re.S)
_UNUSED = re.compile(r'<annotation .*?</annotation>| xmlns="[^"]*MathML"', re.S)
_BREAK = '</span><span class="katex-base">'
_LONGEST_BRACKET = 18
"""Brackets around more characters than this may be too wide for a phone, and so may break."""
_ACCENTS = {"^": "\u0302", "ˉ": "\u0304", "‾": "\u0304", "~": "\u0303"}
_RAISED = str.maketrans("0123456789+−()nihtdkT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱʰᵗᵈᵏᵀ")
_LOWERED = str.maketrans("0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ")


@dataclass(frozen=True)
class Typeset:
    html: str
    error: str = ""
    error_offset: int = 0

    @cached_property
    def plain(self) -> str:
        """The formula as ordinary text, for titles and search results."""
        return " ".join(_plain(self._mathml()).split())

    @cached_property
    def width(self) -> float:
        return estimated_width(self._mathml())

    def _mathml(self) -> Element:
        found = _MATHML.search(self.html)
        return fromstring(found[0]) if found else Element("math")


class Katex:
    def __init__(self, macros: Mapping[str, str]) -> None:
        self.macros = macros
        self._known: dict[Source, Typeset] = {}

    def learn(self, sources: Iterable[Source]) -> None:
        new = [source for source in dict.fromkeys(sources) if source not in self._known]
        written_out = [(expand(tex, self.macros)[0], display) for tex, display in new]
        results = run_script("katex.ts", written_out) if new else []
        for (tex, display), result in zip(new, results, strict=True):
            if "html" in result:
                typeset = Typeset(_brackets_unbroken(_UNUSED.sub("", result["html"])))
            else:
                origins = expand(tex, self.macros)[1]
                offset = origins[min(result["offset"], len(origins) - 1)]
                typeset = Typeset(f"<code>{escape(tex)}</code>", result["error"], offset)
            self._known[tex, display] = typeset

    def typeset(self, tex: str, display: bool = False) -> Typeset:
        if (tex, display) not in self._known:
            self.learn([(tex, display)])
        return self._known[tex, display]


@lru_cache(maxsize=1)
def katex_with(macros: frozendict[str, str]) -> Katex:
    """The same typesetter from one rebuild to the next, until the macros change."""
    return Katex(macros)


def _brackets_unbroken(html: str) -> str:
    """KaTeX lets a line break after any operator, even the one in (1 - p). Join those pieces."""
    mathml, mark, drawing = html.partition('class="katex-html"')
    pieces: list[str] = []
    for piece in drawing.split(_BREAK):
        opened = _open_bracket(pieces[-1]) if pieces else None
        closing = piece.partition('class="mclose')[0]
        if opened and len(_visible(f"<{opened}{closing}>")) <= _LONGEST_BRACKET:
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return mathml + mark + _BREAK.join(pieces)


def _open_bracket(html: str) -> str | None:
    """The HTML from the last bracket that is still open."""
    starts: list[int] = []
    for bracket in re.finditer(r'class="m(open|close)', html):
        starts = [*starts, bracket.start()] if bracket[1] == "open" else starts[:-1]
    return html[starts[-1] :] if starts else None


def _visible(html: str) -> str:
    return re.sub(r"<[^>]*>|\u200b", "", html)


def _plain(node: Element) -> str:
    parts = [_plain(child) for child in node]
    match node.tag, parts:
        case "mfrac", [top, bottom] if node.get("linethickness") == "0px":
            return f"{top} choose {bottom}"
        case "mfrac", [top, bottom]:
            return f"{_bracketed(top)}/{_bracketed(bottom)}"
        case "msqrt", _:
            return "√" + _bracketed("".join(parts))
        case "mover", [base, accent] if accent in _ACCENTS:
            return base + _ACCENTS[accent]
        case "msup" | "mover", [base, above]:
            return base + _script(above, "^", _RAISED)
        case "msub" | "munder", [base, below]:
            return base + _script(below, "_", _LOWERED)
        case "msubsup" | "munderover", [base, below, above]:
            return base + _script(below, "_", _LOWERED) + _script(above, "^", _RAISED)
        case "mtr" | "mtable" | "mspace", _:
            return " ".join(parts) + " "
    text = (node.text or "").replace("\u2061", "")
    if node.tag == "mo" and text and text in "=<>≤≥≈≠∝∈∼∣×⟹⟺→":
        return f" {text} "
    spaced = text == "," or (node.tag == "mi" and text in ("log", "exp", "max", "min"))
    return text + " " * spaced + "".join(parts)


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"[\w.\u0300-\u036f]+|.", text) else f"({text})"


def _script(text: str, mark: str, table: dict[int, int]) -> str:
    if text == "′" * len(text) or all(ord(character) in table for character in text):
        return text.translate(table)
    return mark + _bracketed(text)
