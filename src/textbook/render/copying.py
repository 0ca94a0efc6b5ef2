"""Marks examples as such, each with what its Copy button copies: code that runs by itself, and
prints what the page shows."""

import ast
import builtins
import doctest
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape, unescape
from textwrap import indent

_EXAMPLE_OR_HEADING = re.compile(
    r'<div class="highlight"(?P<copy> data-copy="[^"]*")?>(?P<code><pre>.*?</pre>)|doc-heading',
    re.S,
)
_PROMPT = '<span class="gp">&gt;&gt;&gt;'
# Numbers, truth values and collections look the same whether printed or echoed.
_PRINTS_AS_SHOWN = re.compile(r"[-\d([{]|True|False")
_SETTINGS = "NumPy's settings"


@dataclass(frozen=True)
class _PythonStatement:
    source: str
    shown: str
    raises: bool
    uses: frozenset[str]
    sets: frozenset[str]
    calls: frozenset[str]


@lru_cache(maxsize=512)
def with_examples_marked(html: str, prelude: tuple[str, ...]) -> str:
    """A page's own examples come with their code to copy. Those of docstrings get it here."""
    in_docstring: list[str] = []

    def marked(block: re.Match[str]) -> str:
        if not block["code"]:
            in_docstring.clear()
        # A sample of Markdown may hold a fenced example, which is no example itself.
        if _PROMPT not in (block["code"] or "") or "```" in block["code"]:
            return block[0]
        if not (copy := block["copy"]):
            example = unescape(re.sub(r"<[^>]*>", "", block["code"]))
            copy = f' data-copy="{escape(runnable(example, in_docstring, prelude))}"'
            in_docstring.append(example)
        return f'<div class="highlight example"{copy}>{block["code"]}'

    return _EXAMPLE_OR_HEADING.sub(marked, html)


def runnable(example: str, earlier: Sequence[str], prelude: Sequence[str]) -> str:
    """An example's code, after the imports and the earlier statements that it relies on."""
    own = _statements(example)
    before = [each for source in earlier for each in _statements(source) if not each.raises]
    printers = {"print"}.union(*(s.sets for s in [*before, *own] if "print" in s.calls))
    # To draw from a generator, of random numbers or of anything else, is to change it.
    generators = set[str]().union(
        *(s.sets for s in before if "default_rng" in s.calls),
        *(s.uses - {"next"} for s in before if "next" in s.calls),
    )
    unbound = {_SETTINGS}
    for statement in reversed(own):
        unbound = unbound - statement.sets | statement.uses
    needed: list[_PythonStatement] = []
    for statement in reversed(before):
        if (statement.sets | statement.uses & generators) & unbound:
            needed.insert(0, statement)
            unbound = unbound - statement.sets | statement.uses | {_SETTINGS}
    unbound -= {_SETTINGS, *dir(builtins)}
    imports = [_statement(line + "\n") for line in prelude]
    named = {name for statement in imports for name in statement.sets}
    wanted = unbound | ({"*"} if unbound - named else set())
    code = [
        *(statement.source for statement in imports if statement.sets & wanted),
        *(_silent(statement, printers) for statement in needed),
        *(["# The example\n"] if needed else []),  # browser/python/example.ts looks for this
        *(_printing(statement, printers) for statement in own),
    ]
    # At Python's prompt, only an empty line ends a block.
    return "".join(source + "\n" * _is_block(source) for source in code)


def _silent(statement: _PythonStatement, printers: set[str]) -> str:
    if not (statement.shown and statement.calls & printers):
        return statement.source
    return (
        f"import contextlib\nwith contextlib.redirect_stdout(None):\n{_indented(statement.source)}"
    )


def _printing(statement: _PythonStatement, printers: set[str]) -> str:
    """A script does not echo an expression's value, and a notebook echoes only the last."""
    source = statement.source
    if statement.raises:
        report = 'print(f"{type(error).__name__}: {error}")\n'
        return f"try:\n{_indented(source)}except Exception as error:\n{_indented(report)}"
    last: ast.AST = ast.parse(source)
    while body := getattr(last, "body", None):
        last = body[-1]
    if not statement.shown or statement.calls & printers or not isinstance(last, ast.Expr):
        return source
    echoed = ast.get_source_segment(source, last) or ""
    value = f"({echoed})" if isinstance(last.value, ast.Tuple) else echoed
    if not _PRINTS_AS_SHOWN.match(statement.shown):
        value = f"repr({value})"
    lines = source.encode().splitlines(keepends=True)  # `ast` counts columns in bytes
    head = b"".join([*lines[: last.lineno - 1], lines[last.lineno - 1][: last.col_offset]]).decode()
    return f"{head}print({value}){source.removeprefix(head + echoed)}"


def _indented(source: str) -> str:
    return indent(source, "    ")


def _is_block(source: str) -> bool:
    return any(hasattr(statement, "body") for statement in ast.parse(source).body)


@lru_cache(maxsize=4096)
def _statements(example: str) -> list[_PythonStatement]:
    try:
        parsed = doctest.DocTestParser().get_examples(example)
        return [_statement(each.source, each.want, each.exc_msg is not None) for each in parsed]
    except ValueError, SyntaxError:
        return []  # `textbook check` reports these


def _statement(source: str, shown: str = "", raises: bool = False) -> _PythonStatement:
    uses, sets, local, calls = set(), set(), set(), set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call):
            calls.add(ast.unparse(node.func).rpartition(".")[2])
        match node:
            case ast.Name(id=name, ctx=ast.Load()) | ast.AugAssign(target=ast.Name(id=name)):
                uses.add(name)
            case ast.Name(id=name) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                sets.add(name)
            case ast.alias(name=name, asname=alias):
                sets.add(alias or name.split(".")[0])
            case ast.arg(arg=name):
                local.add(name)
            case ast.comprehension(target=target) | ast.For(target=target):
                local |= {each.id for each in ast.walk(target) if isinstance(each, ast.Name)}
            case (
                ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append" | "extend"))
            ):
                sets.add(name)
    if "set_printoptions" in calls:
        sets.add(_SETTINGS)
    return _PythonStatement(
        source, shown, raises, frozenset(uses - local), frozenset(sets - local), frozenset(calls)
    )
