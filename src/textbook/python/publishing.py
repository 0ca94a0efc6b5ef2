"""What the site serves for Python in the page: the course's source, and a list of the rest."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from textbook.imports import MACHINERY, reached
from textbook.project import Project, listed, text_of
from textbook.python.runtime import fetch_runtime, runtime_folder

STAND_IN = "scipy_stand_in.py"
"""Beside the folders of figures and givens. In the browser it is `scipy`."""

_CALLED_FROM_PAGES = (
    "python/bytecode.py",
    "python/console.py",
    "python/marking.py",
    "figures/live.py",
)


def start_python(project: Project) -> Callable[[], dict[str, bytes]]:
    """Starts fetching the runtime. Call the result for the small files that go with it."""
    runtime = runtime_folder()
    fetched = None if runtime.exists() else ThreadPoolExecutor().submit(fetch_runtime)

    def assets() -> dict[str, bytes]:
        if fetched:
            fetched.result()
        course = {
            "runtime": runtime.name,
            "sizes": {file.stem: file.stat().st_size for file in sorted(runtime.glob("*.bin"))},
            "prelude": project.prelude,
            "sources": sources(project),
        }
        return {
            "python/course.json": json.dumps(course).encode(),
            "notices.txt": b"\n\n" + (runtime / "notices.txt").read_bytes(),
        }

    return assets


def sources(project: Project) -> dict[str, str]:
    """The package, the figures, what pages call, and all of ours that these import."""
    roots = (project.package.parent, MACHINERY.parent, project.root)
    needed = [MACHINERY / module for module in _CALLED_FROM_PAGES]
    for folder in (project.package, project.figures):
        needed += listed(file for file in folder.rglob("*.*") if file.suffix != ".pyc")
    texts = {file: text_of(file) for file in reached(needed, project.imported_by) if file.is_file()}
    if (stand_in := project.figures.parent / STAND_IN).exists():
        texts[project.root / "scipy.py"] = text_of(stand_in)
    return {
        next(file.relative_to(root).as_posix() for root in roots if root in file.parents): text
        for file, text in texts.items()
    }
