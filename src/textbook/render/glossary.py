"""Links a term to its definition, where each section of a lesson or lab first uses it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from textbook.problems import Problem
from textbook.scanner import Page

_ENTRY = re.compile(
    r'^(?P<term>[^\n{]+?) *\{ *#(?P<anchor>[\w-]+)(?: +data-used-as="(?P<uses>[^"]*)")? *\} *\n'
    r":(?P<definition>.*(?:\n +.*)*)",
    re.M,
)
_TAG = re.compile(r"(</?[a-zA-Z][^>]*>|<!--.*?-->)", re.S)
_LEFT_ALONE = re.compile(
    r"<(a|code|pre|strong|summary|figure|table|svg|h[1-6])\b"
    r'|<(\w+) [^>]*class="(?:question|admonition-title)\b'
)


@dataclass(frozen=True)
class Term:
    name: str
    anchor: str
    uses: tuple[str, ...]
    definition: str


@lru_cache(maxsize=1)
def terms_of(glossary: Page) -> tuple[Term, ...]:
    """Entries are `Term { #anchor }` over `: definition`. `data-used-as` lists what to link."""
    return tuple(
        Term(
            entry["term"],
            entry["anchor"],
            tuple(
                use.strip().replace("'", "&rsquo;")  # as the page will have it
                for use in (entry["term"] if entry["uses"] is None else entry["uses"]).split(",")
                if use.strip()
            ),
            entry["definition"],
        )
        for entry in _ENTRY.finditer(glossary.text)
    )


def entry_mistakes(glossary: Page) -> Iterator[Problem]:
    """Definitions that `terms_of` would pass over."""
    known = {entry.start("definition") for entry in _ENTRY.finditer(glossary.text)}
    for colon in re.finditer(r"^:", glossary.text, re.M):
        if colon.end() not in known:
            line = glossary.text.count("\n", 0, colon.start()) + 1
            message = "put `Term { #anchor }` on the line straight above this definition."
            yield Problem(glossary.path, line, message)


def letter_index(glossary: Page) -> str:
    """Markdown that links each letter to the first entry under it."""
    first = {term.name[0].upper(): term.anchor for term in reversed(terms_of(glossary))}
    links = " ".join(f"[{letter}](#{anchor})" for letter, anchor in sorted(first.items()))
    return f"{links}\n{{ .letters }}"


@lru_cache(maxsize=512)
def with_terms_linked(html: str, uri: str, terms: tuple[Term, ...], glossary_url: str) -> str:
    """The lesson that a definition links to explains the term itself, and gets no link."""
    by_use = {use.lower(): term for term in terms for use in term.uses}
    if not by_use:
        return html
    longest_first = sorted(by_use, key=len, reverse=True)
    uses = "|".join(re.escape(use).replace(r"\ ", r"\s+") for use in longest_first)
    pattern = re.compile(rf"(?<![\w-])({uses})s?(?![\w-])", re.I)
    linked: set[Term] = set()

    def link(match: re.Match[str]) -> str:
        term = by_use[" ".join(match[1].lower().split())]
        if term in linked or f"]({uri}" in term.definition:
            return match[0]
        linked.add(term)
        return f'<a class="term" href="{glossary_url}#{term.anchor}">{match[0]}</a>'

    pieces = _TAG.split(html)
    inside, depth = "", 0
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            pieces[index] = piece if depth else pattern.sub(link, piece)
        elif depth:
            depth += bool(re.match(rf"<{inside}\b", piece)) - (piece == f"</{inside}>")
        elif opening := _LEFT_ALONE.match(piece):
            inside, depth = opening[1] or opening[2], 1
            if inside == "h2":
                linked.clear()
    return "".join(pieces)
