"""Follows imports without running them, to learn which files some code depends on."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

MACHINERY = Path(__file__).parent

_IMPORT = re.compile(r"^[ \t]*(?:lazy +)?(?:from +([\w.]+) +)?import +(\([^)]*\)|[^#\n]*)", re.M)
_NAME = re.compile(r"(?:^|[(,])(?:\s|#.*)*([\w.]+|\*)")


@lru_cache(maxsize=1024)
def imports_in(source: str) -> list[tuple[str, int]]:
    r"""Each name that is imported, in full, with its line.

    >>> imports_in("lazy import os, a.b as c\nfrom . import (d,\n e)")
    [('os', 1), ('a.b', 1), ('.d', 2), ('.e', 2)]
    """
    return [
        (f"{module.removesuffix('.')}.{name}" if module else name, line)
        for found in _IMPORT.finditer(source)
        for module, line in [(found[1], source.count("\n", 0, found.start()) + 1)]
        for name in _NAME.findall(found[2])
    ]


def imported_files(source: str, folder: Path, root: Path) -> Iterator[Path]:
    """Those of the machinery and under `root`, with their packages' `__init__.py`."""
    for name, _ in imports_in(source):
        dots = len(name) - len(name.lstrip("."))
        is_ours = name.startswith(MACHINERY.name)
        path = [MACHINERY.parent if is_ours else root, folder, *folder.parents][dots]
        for part in name[dots:].split("."):
            if not (path := path / part).is_dir():
                break
            yield path / "__init__.py"
        if (module := path.with_suffix(".py")).is_file():
            yield module


def reached(files: Iterable[Path], named_by: Callable[[Path], Iterable[Path]]) -> list[Path]:
    """The files, those that they name, those that these name, and so on."""
    found = list(dict.fromkeys(files))
    for file in found:  # grows as it goes
        found += sorted(set(named_by(file)).difference(found))
    return found
