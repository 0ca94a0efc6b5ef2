"""Where the course keeps its pages and code, as `[tool.textbook]` in pyproject.toml says."""

import ast
import importlib
import re
import sys
import tomllib
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from textbook.imports import imported_files
from textbook.problems import AuthorError, Problem, suggestion

Folder = Literal["figures", "givens"]

_PUBLIC_FUNCTION = re.compile(r"^def ([A-Za-z]\w*)\(", re.M)
_MACRO = re.compile(r"^\\newcommand\{(\\[A-Za-z]+)\}\{((?:\\.|[^#%\\\n])*)\}\s*(?:%.*)?$", re.M)
_LITTER = re.compile(r"[.#].*|.*(?:~|\.bak|\.orig|\.swp)|__pycache__")


def is_litter(path: Path) -> bool:
    """Whether this is a hidden file, an editor's backup or lock, or a link to nothing."""
    return bool(_LITTER.fullmatch(path.name)) or not path.exists()


def listed(paths: Iterable[Path]) -> list[Path]:
    """The paths in order, without the litter."""
    return sorted(path for path in paths if not is_litter(path))


def text_of(file: Path) -> str:
    return file.read_text("utf-8-sig", errors="replace")


@dataclass(frozen=True)
class Project:
    """A snapshot: it reads each thing once, so make a new one after files have changed."""

    root: Path
    docs: Path
    figures: Path
    givens: Path
    package: Path
    macros_file: Path
    prelude: tuple[str, ...]
    """Imports that every example, given and number may take for granted."""
    counted: tuple[tuple[str, str], ...] = ()
    """Nouns, each with the symbol that counts it: "nine heads" is h."""

    @classmethod
    def at(cls, root: Path) -> Project:
        root = root.resolve()
        try:
            settings = tomllib.loads((root / "pyproject.toml").read_text("utf-8-sig"))
            ours = settings["tool"]["textbook"]
        except FileNotFoundError, KeyError:
            raise AuthorError(
                f"{root} has no pyproject.toml with [tool.textbook]. Run from the project's root."
            ) from None
        paths = (root / ours[key] for key in ("docs", "figures", "givens", "package", "macros"))
        docs, figures, givens, package, macros = paths
        counted = tuple(ours.get("counted", {}).items())
        return cls(root, docs, figures, givens, package, macros, tuple(ours["prelude"]), counted)

    def __getstate__(self) -> dict[str, Any]:
        """Each job is sent its project, and has no use for what that has read."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def cache(self) -> Path:
        return self.root / ".cache" / "textbook"

    @cached_property
    def macros(self) -> frozendict[str, str]:
        return frozendict(_MACRO.findall(text_of(self.macros_file)))

    def macro_problems(self) -> list[Problem]:
        message = r"write `\newcommand{\name}{TeX}`, alone on its line. A macro takes no arguments."
        lines = text_of(self.macros_file).split("\n")
        return [
            Problem(self.relative(self.macros_file), number, message)
            for number, line in enumerate(lines, start=1)
            if line.partition("%")[0].strip() and not _MACRO.match(line)
        ]

    def pages(self) -> list[Path]:
        """Every file that is checked: the Markdown, the notebooks in `nav`, and the README."""
        nav = "".join(map(text_of, self.root.glob("mkdocs.yml")))
        notebooks = (file for file in self.docs.rglob("*.ipynb") if file.name in nav)
        return [*listed([*self.docs.rglob("*.md"), *notebooks]), *self.root.glob("README.md")]

    def relative(self, path: Path) -> str:
        """A path as complaints show it."""
        path = path.resolve()
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def make_importable(self) -> None:
        for folder in (self.root, self.package.parent):
            if str(folder) not in sys.path:
                sys.path.insert(0, str(folder))

    def locate(self, folder: Folder, name: str) -> Path:
        """The module that defines a figure or given, found without importing anything."""
        defined = self._functions[folder]
        match defined.get(name, []):
            case [module]:
                if error := _syntax_error(text_of(module), module):
                    raise AuthorError(self.describe(error))
                return module
            case []:
                where = self.relative(getattr(self, folder))
                raise AuthorError(
                    f"unknown {folder[:-1]} `{name}`: no function in {where}/ has that name."
                    + (suggestion(name, defined) or " Add one, or correct the name.")
                )
            case modules:
                both = " and ".join(self.relative(module) for module in modules)
                raise AuthorError(f"`{name}` is defined in both {both}. Rename one.")

    def load(self, folder: Folder, name: str) -> Any:
        """Import a figure or given."""
        if (folder, name) not in self._module_names:
            self.make_importable()
            module = self.locate(folder, name).relative_to(self.root).with_suffix("")
            self._module_names[folder, name] = ".".join(module.parts)
        return getattr(importlib.import_module(self._module_names[folder, name]), name)

    def sources_of(self, module: Path) -> list[Path]:
        """What a figure or given module may depend on, beside all that it imports."""
        return [module, *self._shared_sources]

    def imported_by(self, file: Path) -> set[Path]:
        if file not in self._imports:
            source = text_of(file) if file.suffix == ".py" else ""
            self._imports[file] = {
                *filter(Path.exists, imported_files(source, file.parent, self.root))
            }
        return self._imports[file]

    def describe(self, error: BaseException) -> str:
        """An exception from an author's code in one line, with the script line that raised it."""
        if isinstance(error, SyntaxError) and (file := Path(error.filename or "")).is_absolute():
            return f"SyntaxError: {error.msg} (at {self.relative(file)}:{error.lineno})"
        frames = [
            f" (at {self.relative(path)}:{frame.lineno})"
            for frame in traceback.extract_tb(error.__traceback__)
            if (path := Path(frame.filename)).parent in (self.figures, self.givens)
        ]
        kind = "" if isinstance(error, AuthorError) else f"{type(error).__name__}: "
        return f"{kind}{error}{frames[-1] if frames else ''}"

    @cached_property
    def _module_names(self) -> dict[tuple[Folder, str], str]:
        return {}

    @cached_property
    def _imports(self) -> dict[Path, set[Path]]:
        return {}

    @cached_property
    def _shared_sources(self) -> list[Path]:
        """The package, and whatever lies beside the scripts without being one of them."""
        beside = {
            path
            for folder in (self.figures, self.givens)
            for path in (*folder.iterdir(), folder.parent / "__init__.py")
            if path.suffix != ".py" or path.stem == "__init__"
        }
        return [self.package, *listed(beside)]

    @cached_property
    def _functions(self) -> dict[Folder, dict[str, list[Path]]]:
        found: dict[Folder, dict[str, list[Path]]] = {"figures": {}, "givens": {}}
        for folder in found:
            for module in listed(getattr(self, folder).glob("*.py")):
                for name in _PUBLIC_FUNCTION.findall(text_of(module)):
                    found[folder].setdefault(name, []).append(module)
        return found


@lru_cache(maxsize=256)
def _syntax_error(source: str, module: Path) -> SyntaxError | None:
    try:
        ast.parse(source, module)
    except SyntaxError as error:
        return error
    return None
