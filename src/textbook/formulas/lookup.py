"""Find the name under which the given supplies a quantity such as P(D | p)."""

import re

from textbook.formulas.errors import FormulaError
from textbook.formulas.evaluate import evaluate
from textbook.formulas.scope import Scope
from textbook.formulas.tree import Node, symbol, where


def look_up(head: str, before: list[Node], after: list[Node], scope: Scope) -> Node | None:
    """P(D | p) is `P_D_given_p`; so are P(D | p̂), P(D | p = ½) and P(D | ½), with p set."""
    if len(before) > 1 and all(argument.kind == "number" for argument in before):
        before = [Node("list", tuple(before))]
    if any(map(_is_calculated, before)):  # MSE(h/n) is not the MSE of some constant.
        return None
    _refuse_known_entries(before, after, scope)
    arguments = [*before, *after]
    slots = [f"({_spellings(argument)})" for argument in arguments]
    slots[len(before) : len(before)] = ["given"] if after else []
    pattern = re.compile("_".join([re.escape(head), *slots]))
    names = {name.removesuffix("_rule") for name in scope.symbols if name.startswith(f"{head}_")}
    found: dict[str, list[Node]] = {}
    for name in sorted(names):
        if match := pattern.fullmatch(name):
            settings = _settings(arguments, match.groups())
            if {variable.text for variable in settings[::2]} <= scope.reach([name]):
                found[name] = settings
    fewest = min(map(len, found.values()), default=0)
    best = [name for name, settings in found.items() if len(settings) == fewest]
    if len(best) > 1:
        raise FormulaError(f"this could be `{'` or `'.join(best)}`. Name its arguments: p = 0.5")
    return where(symbol(best[0]), *found[best[0]]) if best else None


def _is_calculated(argument: Node) -> bool:
    return argument.kind in ("add", "product", "builtin") and bool(argument.symbols())


def _refuse_known_entries(before: list[Node], after: list[Node], scope: Scope) -> None:
    """In P(x_i | D), x_i stands for a new x only if it lies beyond the end of D."""
    known = [scope.symbols.get(node.text) for node in after if node.kind == "symbol"]
    for entry in (node for argument in before for node in argument.walk() if node.kind == "entry"):
        entries = scope[entry.text]
        is_known = any(entries is each for each in known)
        if is_known and evaluate(entry.parts[0], scope) <= len(entries):
            raise FormulaError("this entry is among those that are given. The next is x_{n+1}")


def _spellings(argument: Node) -> str:
    """A pattern for the names that this argument can stand in for."""
    if argument.kind == "chain":
        return _spellings(argument.parts[0]) if argument.text == "=" else "(?!)"
    if argument.kind == "list":
        return "[A-Za-z]+_seq"
    if argument.kind == "run":
        return argument.parts[0].text if argument.parts[0].kind == "entry" else "(?!)"
    if argument.kind in ("symbol", "entry"):
        root = argument.text.split("_")[0]
        return root if argument.kind == "entry" else f"{argument.text}|{root}"
    return f"{argument.text}|[A-Za-z]+" if argument.text.isdigit() else "[A-Za-z]+"


def _settings(arguments: list[Node], names: tuple[str, ...]) -> list[Node]:
    settings = []
    for argument, name in zip(arguments, names, strict=True):
        if argument.kind == "run":
            settings += [symbol(name), Node("list", (argument,))]
        elif argument.kind == "entry" or argument.text != name:
            settings += [symbol(name), argument.parts[1] if argument.kind == "chain" else argument]
    return settings
