"""Cuts pages into the sections that search looks through."""

from html.parser import HTMLParser
from typing import TypedDict

_HEADINGS = ("h1", "h2", "h3", "dt")
_INLINE = ("a", "b", "code", "em", "i", "span", "strong")
_SKIPPED_TAGS = ("pre", "script", "style", "svg")
# Results should not give answers away.
_SKIPPED_CLASSES = {"question", "guess", "headerlink", "fig", "doc-labels", "footnote"}


class Section(TypedDict):
    anchor: str
    heading: str
    text: str


def sections(html: str) -> list[Section]:
    parser = _Sections()
    parser.feed(html)
    return [
        Section(anchor=anchor, heading=_tidy(heading), text=_tidy(text))
        for anchor, heading, text in parser.sections
    ]


def _tidy(pieces: list[str]) -> str:
    return " ".join("".join(pieces).split())


class _Sections(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sections: list[tuple[str, list[str], list[str]]] = []
        self.text: list[str] = []
        self.skipping: list[str] = []  # the skipped tag, once for each level that it is open

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if self.skipping:
            self.skipping += [tag] * (tag == self.skipping[0])
        elif tag in _SKIPPED_TAGS or _SKIPPED_CLASSES & {*(attributes.get("class") or "").split()}:
            self.skipping = [tag]
        elif tag in _HEADINGS and (anchor := attributes.get("id")):
            self.text = []
            self.sections.append(("" if tag == "h1" else anchor, self.text, []))

    def handle_endtag(self, tag: str) -> None:
        if self.skipping:
            if tag == self.skipping[0]:
                self.skipping.pop()
        elif tag in _HEADINGS and self.sections:
            self.text = self.sections[-1][2]
        elif tag not in _INLINE:
            self.text.append(" ")

    def handle_data(self, data: str) -> None:
        if not self.skipping:
            self.text.append(data)
