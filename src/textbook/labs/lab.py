"""Has a lab's cells run, and puts their outputs after them."""

import re
from html import escape
from pathlib import PurePosixPath

from textbook.labs.execution import FAILURE, execute
from textbook.labs.notebook import Addresses, cells_of, installation, notebook
from textbook.labs.outputs import Output
from textbook.problems import AuthorError, Problem
from textbook.render import placeholders
from textbook.render.equations import Equations
from textbook.scanner import Code, Directive, Edit, Page
from textbook.workshop import Workshop

CELL_TIME_LIMIT = 30
"""Seconds that any one cell may take."""

_OUTPUT = re.compile(rf"<p>{placeholders.pattern('output')}</p>")


class Lab:
    """Making one starts the kernel; `place` waits for it."""

    def __init__(self, uri: str, page: Page, workshop: Workshop, addresses: Addresses) -> None:
        self.problems: list[Problem] = []
        self._uri, self._page, self._addresses = uri, page, addresses
        self._project = project = workshop.project
        self._file_name = PurePosixPath(uri).with_suffix(".ipynb").name
        self._cells = cells_of(page)
        sources = tuple(cell.source for cell in self._cells)
        self._job = workshop.submit(
            f"cells/{uri}", execute, project, sources, CELL_TIME_LIMIT, sources=[project.package]
        )

    def offer(self) -> str:
        """The link to the notebook and how to run it, in Markdown."""
        name = escape(self._file_name)
        return (
            f'<p><a class="button primary" href="{name}" download>Download the notebook</a></p>\n\n'
            f"/// details | How to run it\n{installation(self._addresses)}\n///"
        )

    def files(self, equations: Equations) -> dict[str, bytes]:
        macros = self._project.macros
        return {
            self._file_name: notebook(self._page, self._uri, macros, equations, self._addresses)
        }

    def place(self, html: str) -> str:
        try:
            outputs = self._job()
        except AuthorError as error:
            self.problems.append(self._located(str(error)))
            return _OUTPUT.sub("", html)

        def place_one(match: re.Match[str]) -> str:
            index = int(placeholders.content(match))
            return self._shown(self._cells[index], outputs[index])

        return _OUTPUT.sub(place_one, html)

    def _located(self, message: str) -> Problem:
        if failure := FAILURE.match(message):
            line = self._cells[int(failure[1])].line + int(failure[2])
            return Problem(self._page.path, line, failure[3])
        return Problem(self._page.path, 1, f"this lab could not be run: {message}")

    def _shown(self, cell: Code, outputs: list[Output]) -> str:
        following = next((c.start for c in self._cells if c.start > cell.start), float("inf"))
        alts = [
            " ".join(directive.text.split())
            for directive in self._page.all(Directive)
            if directive.name == "alt"
            and directive.text
            and cell.end <= directive.start < following
        ]
        if len(alts) != (plots := sum(output.is_plot for output in outputs)):
            message = (
                f"this cell draws {plots} and describes {len(alts)}. "
                "Put one `<!-- alt: what it shows -->` below it for each plot."
            )
            self.problems.append(self._page.problem(cell, message))
        descriptions = iter(alts)
        html = "".join(
            f'<div class="plot" role="img" aria-label="{escape(next(descriptions, ""))}">'
            f"{output.html}</div>"
            if output.is_plot
            else output.html
            for output in outputs
        )
        return html and f'<div class="output">{html}</div>'


def output_places(page: Page) -> list[Edit]:
    """Edits that leave a placeholder after each cell."""
    edits = []
    for index, cell in enumerate(cells_of(page)):
        end = len(page.text[: cell.end].rstrip("\n"))
        margin = re.split("[`~]", page.text[page.text.rfind("\n", 0, end) + 1 : end])[0]
        placeholder = placeholders.hide("output", str(index))
        edits.append((end, end, f"\n{margin}\n{margin}{placeholder}\n{margin}"))
    return edits
