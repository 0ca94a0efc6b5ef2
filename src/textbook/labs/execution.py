"""Runs a lab's cells in a Jupyter kernel, with mkdocs-jupyter's executor."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from textbook.labs.outputs import Output, output_of
from textbook.problems import AuthorError
from textbook.project import Project

FAILURE = re.compile(r"cell (\d+), row (\d+): (.*)", re.S)
"""How `execute` words a cell's failure. Cells count from 0, and row 0 is the fence."""

_SET_UP = "import textbook.labs.kernel; textbook.labs.kernel.prepare(get_ipython()); del textbook"
_SET_UP_TIME_LIMIT = 60  # matplotlib's first import lists the machine's fonts
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def execute(project: Project, cells: tuple[str, ...], time_limit: int) -> list[list[Output]]:
    """Each cell's outputs. The first cell that fails raises an AuthorError."""
    with TemporaryDirectory() as folder, _kernel(project, Path(folder)) as executor:
        _run(executor, _SET_UP, _SET_UP_TIME_LIMIT)
        results = []
        for index, source in enumerate(cells):
            try:
                results.append([output_of(each) for each in _run(executor, source, time_limit)])
            except AuthorError as error:
                message, row = (*error.args, 0)[:2]
                raise AuthorError(f"cell {index}, row {row}: {message}") from None
        return results


@contextmanager
def _kernel(project: Project, folder: Path) -> Iterator[Any]:
    """This environment's Python in an empty folder, deaf to the user's Jupyter settings."""
    # Jupyter is slow to import, and a build that finds the outputs in its cache has no use for it.
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from mkdocs_jupyter.nbconvert2 import get_nbconvert_app
    from nbconvert.preprocessors.execute import ExecutePreprocessor

    environment = {
        "IPYTHONDIR": str(folder / "settings"),
        "JUPYTER_CONFIG_DIR": str(folder / "settings"),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": str(project.package.parent),
    }
    (folder / "lab").mkdir()
    with patch.dict(os.environ, environment):
        config = get_nbconvert_app(execute=True, allow_errors=False).config
        manager = AsyncKernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),  # leaves only ipykernel's own
            connection_file=str(folder / "kernel.json"),
            # Kernels that start together can pick the same port.
            transport="tcp" if sys.platform == "win32" else "ipc",
        )
        executor: Any = ExecutePreprocessor(  # type: ignore[no-untyped-call]
            config=config, km=manager, shutdown_kernel="immediate", coalesce_streams=True
        )
        executor.log.disabled = True  # failures are reported at their line instead
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with executor.setup_kernel(cwd=str(folder / "lab"), cleanup_kc=True, **quiet):
            yield executor


def _run(executor: Any, source: str, time_limit: int) -> list[Any]:
    """A cell's outputs, as Jupyter gives them. An AuthorError may add the row to its message."""
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
    from nbformat import from_dict

    cell = from_dict(  # type: ignore[no-untyped-call]
        {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}
    )
    executor.nb.cells, executor.timeout = [cell], time_limit
    try:
        executor.execute_cell(cell, 0)
    except CellExecutionError as error:
        trace = _COLOUR_CODE.sub("", error.traceback)
        rows = re.findall(rf"Cell In\[{cell.execution_count}\], line (\d+)", trace)
        reason = re.sub(r" \(\d+\.py, line \d+\)$|\.$", "", error.evalue)  # the kernel's own file
        message = f"this cell raises {error.ename}: {reason}. Correct the code."
        raise AuthorError(message, rows[-1] if rows else 0) from None
    except CellTimeoutError:
        raise AuthorError(f"this cell was stopped after {time_limit} s. Make it do less.") from None
    except DeadKernelError:
        raise AuthorError("Python died while running this cell. Correct the code.") from None
    return list(cell.outputs)
