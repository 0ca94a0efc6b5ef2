"""Quotes the package's source by name, so that a lesson cannot drift from it."""

import ast
from functools import lru_cache
from pathlib import Path
from textwrap import dedent

from textbook.problems import AuthorError, suggestion
from textbook.project import listed


def quoted(package: Path, name: str) -> str:
    """A function, class or `Class.method`, without its docstring."""
    known: dict[str, list[str]] = {}
    for module in listed(package.rglob("*.py")):
        try:
            definitions = _definitions(module.read_text("utf-8-sig"))
        except SyntaxError as error:
            raise AuthorError(f"{module.name}, line {error.lineno}: {error.msg}.") from None
        for found, source in definitions.items():
            known.setdefault(found, []).append(source)
            known.setdefault(f"{module.stem}.{found}", []).append(source)
    match known.get(name.removeprefix(f"{package.name}."), []):
        case [source]:
            return source
        case []:
            raise AuthorError(f"{package.name} defines no `{name}`.{suggestion(name, known)}")
    raise AuthorError(f"several modules define `{name}`. Write `module.{name}`.")


@lru_cache(maxsize=256)
def _definitions(text: str) -> dict[str, str]:
    lines = text.splitlines()
    found = {}
    pending = [("", node) for node in ast.parse(text).body]
    for owner, node in pending:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            first = min(each.lineno for each in (node, *node.decorator_list))
            rows = set(range(first, (node.end_lineno or first) + 1))
            if ast.get_docstring(node):
                docstring = node.body[0]
                rows -= set(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
            found[owner + node.name] = dedent("\n".join(lines[row - 1] for row in sorted(rows)))
        if isinstance(node, ast.ClassDef):
            pending += [(f"{node.name}.", member) for member in node.body]
    return found
