"""What an example's copy button copies: code that runs by itself, without prompts or output."""

import ast
import builtins
import doctest
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class _Statement:
    source: str
    uses: frozenset[str]
    sets: frozenset[str]


def runnable(example: str, earlier: Sequence[str], prelude: Sequence[str]) -> str:
    """An example's code, after the imports and the earlier statements that it relies on."""
    own = _statements(example)
    unbound: set[str] = set()
    for statement in reversed(own):
        unbound = unbound - statement.sets | statement.uses
    needed: list[_Statement] = []
    for statement in reversed([each for source in earlier for each in _statements(source)]):
        if statement.sets & unbound:
            needed.insert(0, statement)
            unbound = unbound - statement.sets | statement.uses
    unbound -= set(dir(builtins))
    imports = [_statement(line + "\n") for line in prelude]
    named = {name for statement in imports for name in statement.sets}
    wanted = unbound | ({"*"} if unbound - named else set())
    code = [*(statement for statement in imports if statement.sets & wanted), *needed, *own]
    return "".join(statement.source for statement in code)


def _statements(example: str) -> list[_Statement]:
    try:
        parsed = doctest.DocTestParser().get_examples(example)
        # A line that is there to show an error would stop the reader's script.
        return [_statement(each.source) for each in parsed if each.exc_msg is None]
    except (ValueError, SyntaxError):
        return []  # `textbook check` reports these


def _statement(source: str) -> _Statement:
    uses, sets, local = set(), set(), set()
    for node in ast.walk(ast.parse(source)):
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
    return _Statement(source, frozenset(uses - local), frozenset(sets - local))
