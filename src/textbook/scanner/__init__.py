"""Reads a page into items that know their line. The build and the checks both start here."""

from functools import lru_cache
from pathlib import Path

from textbook.problems import Problem
from textbook.scanner.inline import scan_inline
from textbook.scanner.items import (
    Block,
    Code,
    Comment,
    Count,
    Directive,
    Dollar,
    Edit,
    Excuse,
    Formula,
    Given,
    Image,
    Item,
    Numeral,
    Page,
    Tag,
    covers,
)
from textbook.scanner.lines import scan_lines
from textbook.scanner.notebooks import as_markdown
from textbook.scanner.slips import slips

__all__ = [
    "Block",
    "Code",
    "Comment",
    "Count",
    "Directive",
    "Dollar",
    "Edit",
    "Excuse",
    "Formula",
    "Given",
    "Image",
    "Item",
    "Numeral",
    "Page",
    "Tag",
    "covers",
    "read_page",
    "scan",
]


def read_page(file: Path, path: str) -> Page:
    """Scan a file. `path` is how complaints name it."""
    try:
        text = file.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = Problem(path, line, "this file is not UTF-8. Save it again with that encoding.")
        return Page(path, "", (), (problem,))
    try:
        text = as_markdown(text) if file.suffix == ".ipynb" else text
    except ValueError, KeyError, TypeError:
        problem = Problem(path, 1, "this notebook is damaged. Save it again from Jupyter.")
        return Page(path, "", (), (problem,))
    return scan(text, path)


@lru_cache(maxsize=1024)
def scan(text: str, path: str) -> Page:
    structure, prose, line_problems = scan_lines(text)
    inline, inline_problems = scan_inline(prose)
    problems = [*line_problems, *inline_problems, *slips(prose, inline)]
    return Page(
        path,
        text,
        tuple(sorted([*structure, *inline], key=lambda item: item.start)),
        tuple(sorted(Problem(path, *problem) for problem in problems)),
    )
