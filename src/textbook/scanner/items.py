"""What the scanner finds in a page. Offsets index `Page.text`; lines count from 1."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any

from textbook.problems import Problem


@dataclass(frozen=True)
class Item:
    line: int
    start: int
    end: int

    def holds(self, other: Item) -> bool:
        return self.start <= other.start and other.end <= self.end and other is not self


@dataclass(frozen=True)
class Block(Item):
    """`/// kind | title` to its closing slashes. Indented `options` may follow the first line."""

    kind: str
    title: str
    options: str
    body_start: int
    body_end: int


@dataclass(frozen=True)
class Code(Item):
    """A fenced block. `source` starts on the line after `line`, without the fence's indent."""

    language: str
    source: str


@dataclass(frozen=True)
class Numeral(Item):
    """A number as written, in prose or in TeX. One that is `structural` needs no source: a year,
    "lesson 3", most numbers in words."""

    text: str
    structural: bool = False


@dataclass(frozen=True)
class Count(Item):
    """An untagged number in words that reports data, and what it counts: "saw nine heads"."""

    text: str
    noun: str


@dataclass(frozen=True)
class Formula(Item):
    """Maths with its delimiters. `tex` starts on `line`, and keeps its line breaks."""

    tex: str
    display: bool
    numerals: tuple[Numeral, ...]


@dataclass(frozen=True)
class Dollar(Item):
    """A dollar sign behind a backslash."""


@dataclass(frozen=True)
class Image(Item):
    """`![alt](figures/name.svg){ .interactive }`: a figure that a script draws."""

    name: str
    alt: str
    interactive: bool


@dataclass(frozen=True)
class Comment(Item):
    """An HTML comment. Readers see none of them."""

    text: str


@dataclass(frozen=True)
class Given(Comment):
    """`<!-- given: text -->`. It holds until the next one, or the end of its block."""


@dataclass(frozen=True)
class Tag(Comment):
    """`<!-- = text -->` or `<!-- answer = text -->`: where the numerals before it come from.

    An expression with k values accounts for the last k of `numerals`: those of the formula that
    the tag touches, or else those of the paragraph since its previous tag.
    """

    numerals: tuple[Numeral, ...]
    is_answer: bool
    fraction: Numeral | None = None
    """The fraction that ends the formula, if one does. A lone value accounts for all of it."""


@dataclass(frozen=True)
class Excuse(Comment):
    """`<!-- unchecked: text -->`, for what is just before it on its line, or else next after it."""

    target: Formula | Numeral


@dataclass(frozen=True)
class Directive(Comment):
    """`<!-- name: text -->`, for one of the names in `inline.DIRECTIVES`."""

    name: str


def covers(items: Iterable[Item], offset: int) -> bool:
    return any(item.start <= offset < item.end for item in items)


_START = attrgetter("start")
Edit = tuple[int, int, str]
"""Replace the text from a start offset to an end offset."""


@dataclass(frozen=True, eq=False)
class Page:
    path: str
    text: str
    """The file with plain line ends and no byte-order mark."""
    items: tuple[Item, ...]
    """In order of appearance. A formula's numerals are not listed apart from it."""
    problems: tuple[Problem, ...]
    _by_kind: dict[type, list[Any]] = field(default_factory=dict, init=False, repr=False)

    @property
    def title(self) -> str:
        """The first heading, as Markdown."""
        heading = re.search(r"^# +(.*?)\s*(?:\{[: ]*[#.].*\})?\s*$", self.text, re.M)
        return re.sub(r"<!--.*?-->", "", heading[1]) if heading else self.path

    def all[AnyItem: Item](self, kind: type[AnyItem], within: Item | None = None) -> list[AnyItem]:
        if kind not in self._by_kind:
            self._by_kind[kind] = [item for item in self.items if isinstance(item, kind)]
        items = self._by_kind[kind]
        if within is None:
            return list(items)
        first = bisect_left(items, within.start, key=_START)
        last = bisect_left(items, within.end, key=_START)
        return [item for item in items[first:last] if within.holds(item)]

    def blocks(self, *kinds: str, within: Item | None = None) -> list[Block]:
        return [block for block in self.all(Block, within) if block.kind in kinds]

    def code(self, *languages: str, within: Item | None = None) -> list[Code]:
        return [code for code in self.all(Code, within) if code.language in languages]

    def directives(self, name: str, within: Item | None = None) -> list[Directive]:
        return [each for each in self.all(Directive, within) if each.name == name]

    def problem(self, item: Item, message: str) -> Problem:
        return Problem(self.path, item.line, message)

    def problem_at(self, offset: int, message: str) -> Problem:
        """At the first line, if the offset is that of a `find` that failed."""
        return Problem(self.path, self.text.count("\n", 0, max(offset, 0)) + 1, message)

    def given_for(self, item: Item) -> Given | None:
        """The given in force at an item. After a block ends, the one before the block resumes."""
        before = bisect_left(self._given_ends, item.start, key=lambda each: each[0].start)
        for index in reversed(range(before)):
            given, end = self._given_ends[index]
            if item.start < end:
                return given
        return None

    @cached_property
    def _given_ends(self) -> list[tuple[Given, int]]:
        """Each given, with the end of the innermost block that holds it."""
        ends = dict.fromkeys(self.all(Given), len(self.text) + 1)
        for block in self.all(Block):
            ends |= dict.fromkeys(self.all(Given, block), block.end)
        return list(ends.items())

    def blanking(self, item: Item, text: str = "") -> Edit:
        """An edit that puts `text` in an item's place, and leaves every line its number."""
        return item.start, item.end, text + "\n" * self.text.count("\n", item.start, item.end)

    def edited(self, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
        """The text between two offsets after edits. An edit inside another one gives way to it."""
        end = len(self.text) if end is None else end
        pieces, position = [], start
        for first, last, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
            if position <= first and last <= end:
                pieces += [self.text[position:first], replacement]
                position = last
        return "".join([*pieces, self.text[position:end]])
