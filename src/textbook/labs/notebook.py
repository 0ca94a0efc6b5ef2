"""A lab as an `.ipynb` file, in which nothing relies on the site to be read."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from posixpath import dirname, join, normpath
from typing import Any

from textbook.course import Course, link_edits
from textbook.scanner import Block, Comment, Edit, Formula, Page, scan
from textbook.scanner.lines import FRONT_MATTER

_LINK = re.compile(r"(`+).*?\1|\[(?P<words>[^\[\]]*)\]\((?P<to>[^):#]*)(?P<anchor>#[^)]*)?\)")
_FOLDED = ("guess", "details")
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


@dataclass(frozen=True)
class Addresses:
    """Where the book is published, as far as that is known."""

    repository: str = ""
    pages: Mapping[str, str] = field(default_factory=dict)
    """Whole addresses, by each page's path within the docs folder."""


def installation(repository: str) -> str:
    """How to run a notebook, in Markdown."""
    source = f"git+{repository}" if repository else "."
    where = "With git installed" if repository else "In your clone of these notes' repository"
    return (
        f"You need Python 3.15 or newer. {where}, run these commands, preferably in a "
        "[virtual environment](https://docs.python.org/3/library/venv.html):\n\n"
        f"```text\npip install {source}\npip install matplotlib pandas\n"
        "pip install notebook\n```\n\n"
        "Then run `jupyter notebook` in the folder where you saved the notebook. "
        "The course's package is not on PyPI, so do not ask pip for it by name."
    )


def notebook(
    page: Page, uri: str, written_out: Callable[[str], str], course: Course, addresses: Addresses
) -> bytes:
    """`written_out` frees TeX of the course's macros and labels."""
    edits = [
        *(_formula(formula, written_out(formula.tex).strip()) for formula in page.all(Formula)),
        *link_edits(page, course),
        *(_comment(page, comment, addresses) for comment in page.all(Comment)),
        *(edit for block in page.all(Block) for edit in _block(block, written_out(block.title))),
    ]
    settings = FRONT_MATTER.match(page.text)
    plain = scan(page.edited(edits, start=settings.end() if settings else 0), page.path)
    cells: list[dict[str, Any]] = []

    def add(kind: str, source: str, **more: Any) -> None:
        if source := source.strip("\n"):
            lines = source.splitlines(keepends=True)
            cell = {"cell_type": kind, "id": f"cell-{len(cells)}", "metadata": {}, "source": lines}
            cells.append(cell | more)

    def add_prose(markdown: str) -> None:
        markdown = _linked(re.sub(r"\n{3,}", "\n\n", markdown), uri, addresses)
        for section in re.split(r"^(?=## )", markdown, flags=re.M):
            add("markdown", section)

    position = 0
    for code in plain.code("python"):
        add_prose(plain.text[position : code.start])
        add("code", code.source, execution_count=None, outputs=[])
        position = code.end
    add_prose(plain.text[position:])
    content = {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(content, indent=1, ensure_ascii=False).encode()


def _formula(formula: Formula, tex: str) -> Edit:
    return formula.start, formula.end, f"$$\n{tex}\n$$" if formula.display else f"${tex}$"


def _comment(page: Page, comment: Comment, addresses: Addresses) -> Edit:
    if re.fullmatch(r"<!--\s*generated:\s*notebook\s*-->", page.text[comment.start : comment.end]):
        return comment.start, comment.end, installation(addresses.repository)
    has_own_line = page.text[comment.start - 1] + page.text[comment.end :][:1] == "\n\n"
    return comment.start, comment.end + has_own_line, ""


def _block(block: Block, title: str) -> Iterator[Edit]:
    title = title and f"**{title}**\n\n"
    if block.kind in _FOLDED:
        opening, closing = f"{title}<details><summary>Show</summary>\n\n", "\n\n</details>\n"
    else:
        opening, closing = f"<blockquote>\n\n{title}", "\n\n</blockquote>\n"
    if block.kind == "task":
        closing += "\n```python\n# Your attempt\n```\n"
    yield block.start, block.body_start, opening
    yield block.body_end, block.end, closing


def _linked(markdown: str, uri: str, addresses: Addresses) -> str:
    """A saved notebook has no neighbours, so a link needs a whole address or must go."""

    def link(match: re.Match[str]) -> str:
        if match["words"] is None:  # code
            return match[0]
        target = normpath(join(dirname(uri), match["to"])) if match["to"] else uri
        address = addresses.pages.get(target)
        return (
            f"[{match['words']}]({address}{match['anchor'] or ''})" if address else match["words"]
        )

    return _LINK.sub(link, markdown)
