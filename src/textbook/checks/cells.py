"""Has mkdocs-jupyter run a lab's cells. The build shows that run, and the checks read its names."""

import json
import os
import pickle
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
lazy from unittest.mock import patch

# Jupyter is slow to import, and a build that finds the outputs in its cache has no use for it.
lazy from bs4 import BeautifulSoup
lazy from mkdocs_jupyter.convert import nb2html
lazy from nbclient.exceptions import CellExecutionError, DeadKernelError
lazy from nbformat.v4 import new_code_cell, new_notebook

from textbook.checks.findings import Raised
from textbook.imports import MACHINERY
from textbook.jobs import JobError, JobRunner
from textbook.project import Project
from textbook.scanner import Code, Page
from textbook.workers import announce

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_SET_UP = "import textbook.checks.kernel as _; _.prepare(get_ipython()); del _"
_SETTINGS = """
from textbook.workers import announce
c.NotebookClient.on_cell_execute = lambda cell, **_: announce(cell.metadata["line"])
c.NotebookClient.shutdown_kernel = "immediate"
"""


@dataclass(frozen=True)
class Cell:
    outputs: tuple[tuple[str, str], ...]
    """Each with its media type."""
    names: dict[str, bytes]
    """Those that the cell set or changed, pickled."""


@dataclass(frozen=True)
class _Cells:
    """Its repr is their cache key."""

    sources: list[str]
    lines: list[int] = field(repr=False)


def start_cells(page: Page, runner: JobRunner) -> Callable[[], list[Cell] | Raised]:
    """Call the result to wait for the cells, or for the first that fails."""
    project, codes = runner.project, page.code("python")
    given = _Cells([_SET_UP, *(code.source for code in codes)], [1, *map(_line_before, codes)])
    name = f"cells/{Path(page.path).stem}"
    job = runner.submit(name, _execute, project, given, sources=[project.package])

    def cells() -> list[Cell] | Raised:
        try:
            return job()
        except JobError as error:
            return Raised(page.path, error.line, re.sub("^its code", "this cell", str(error)))

    return cells


def _line_before(code: Code) -> int:
    """IPython counts a cell's rows from the first that is not blank."""
    return code.line + code.source.removesuffix(code.source.lstrip()).count("\n")


def _execute(project: Project, cells: _Cells) -> list[Cell]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        try:
            with patch.dict(os.environ, _jupyter_in(folder, project, cells)):
                lab = str(folder / "lab/.lab.ipynb")
                html = nb2html(lab, execute=True, kernel_name="textbook", allow_errors=False)
        except (CellExecutionError, DeadKernelError) as error:
            started, row = len(list(folder.glob("*.names"))), "0"
            message = "Python died while running this cell. Correct the code."
            if isinstance(error, CellExecutionError):
                trace = _COLOUR_CODE.sub("", error.traceback)
                row = [row, *re.findall(rf"Cell In\[{started + 1}\], line (\d+)", trace)][-1]
                reason = re.sub(r" \(\d+\.py, line \d+\)$|\.$", "", error.evalue)
                message = f"this cell raises {error.ename}: {reason}. Correct the code."
            announce(line := cells.lines[started] + int(row))
            raise JobError(message, line) from None
        shown = BeautifulSoup(html, "html.parser").select(".jp-CodeCell:not(:has(.jp-CodeCell))")
        return [
            Cell(
                tuple(
                    (kind, out.decode_contents() if kind == "text/html" else out("pre")[0].text)
                    for out in cell.select("[data-mime-type]")
                    if (kind := str(out["data-mime-type"])) == "text/html" or out.pre
                ),
                pickle.loads((folder / f"{number}.names").read_bytes()),
            )
            for number, cell in enumerate(shown[1:], start=1)
        ]


def _jupyter_in(folder: Path, project: Project, cells: _Cells) -> dict[str, str]:
    """Writes a notebook, and the settings to run it in this Python whatever the user's own are."""
    made = [
        new_code_cell(source.rstrip() or "pass", metadata={"line": line})  # type: ignore[no-untyped-call]
        for source, line in zip(cells.sources, cells.lines, strict=True)
    ]
    kernel = {
        # matplotlib's first import lists the machine's fonts, which no cell should pay for.
        "argv": [
            *(sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"),
            "--IPKernelApp.exec_lines=import matplotlib.pyplot",
        ],
        "display_name": "Python",
        "language": "python",
    }
    no_ports = f"c.KernelManager.update(transport='ipc', ip={str(folder / 'k')!r})"
    files = {
        "lab/.lab.ipynb": json.dumps(new_notebook(cells=made)),  # type: ignore[no-untyped-call]
        "kernels/textbook/kernel.json": json.dumps(kernel),
        # Two kernels could pick the same port.
        "jupyter_nbconvert_config.py": _SETTINGS + no_ports * (sys.platform != "win32"),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    return dict.fromkeys(["IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_PATH"], str(folder)) | {
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join([str(project.package.parent), str(MACHINERY.parent)]),
    }
