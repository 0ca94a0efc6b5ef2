"""Rewrites a page as Markdown that Python-Markdown reads as its author meant it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from textwrap import indent

from textbook.checks.examples import examples_in_scope
from textbook.problems import AuthorError
from textbook.render.copying import runnable
from textbook.render.equations import Equations
from textbook.render.placeholders import hide
from textbook.scanner import Comment, Dollar, Edit, Formula, Image, Item, Page, scan

_TRAILING_SPACE = re.compile(r"[ \t]+$", re.M)
_EXAMPLE_FENCE = re.compile(r"pycon[ \t]*(?=\n)")


@lru_cache(maxsize=1024)
def prepared(text: str, path: str, equations: Equations, prelude: tuple[str, ...]) -> str:
    """Maths and figures become placeholders, and comments go."""
    # Two spaces that nobody can see should not break a line; <br> does that.
    page = scan(_TRAILING_SPACE.sub("", text), path)
    edits = [
        *(_formula(page, formula, equations) for formula in page.all(Formula)),
        *(_figure(page, image, equations) for image in page.all(Image)),
        *(_without(page, comment) for comment in page.all(Comment)),
        *((dollar.start, dollar.end, "&#36;") for dollar in page.all(Dollar)),
        *_examples(page, prelude),
    ]
    return _TRAILING_SPACE.sub("", page.edited(edits))  # a comment may have left some


def in_place_of(page: Page, item: Item, markdown: str) -> Edit:
    """An edit that puts whole paragraphs where an item stands, indented as it is."""
    margin = re.sub(r"[^\t>]", " ", _line_before(page, item))
    return item.start, item.end, indent(f"\n\n{markdown}\n\n", margin, lambda _: True) + margin


def _line_before(page: Page, item: Item) -> str:
    return page.text[page.text.rfind("\n", 0, item.start) + 1 : item.start]


def _formula(page: Page, formula: Formula, equations: Equations) -> Edit:
    try:
        return formula.start, formula.end, equations.markdown(formula, page.path)
    except AuthorError:  # reported with the page's other mistakes
        return formula.start, formula.end, "(?)"


def _figure(page: Page, image: Image, equations: Equations) -> Edit:
    inside = [
        *(_formula(page, formula, equations) for formula in page.all(Formula, image)),
        *((comment.start, comment.end, "") for comment in page.all(Comment, image)),
    ]
    alt = page.edited(inside, image.start + 2, image.start + 2 + len(image.alt))
    return in_place_of(page, image, hide("figure", f"{image.name} {alt}"))


def _without(page: Page, comment: Comment) -> Edit:
    """A comment that has its lines to itself takes them along, so as not to split a paragraph."""
    before = _line_before(page, comment)
    rest = re.compile(r"[ \t]*\n?").match(page.text, comment.end)
    if rest and not before.strip(" \t>"):
        ends_line = rest[0].endswith("\n")
        return comment.start - len(before) * ends_line, rest.end(), ""
    return comment.start, comment.end, ""


def _examples(page: Page, prelude: tuple[str, ...]) -> Iterator[Edit]:
    for example in page.code("pycon"):
        if fence := _EXAMPLE_FENCE.search(page.text, example.start, example.end):
            earlier = [e.source for e in examples_in_scope(page, example) if e.language == "pycon"]
            code = hide("code", runnable(example.source, earlier, prelude))
            yield *fence.span(), f'{{ .pycon data-copy="{code}" }}'
