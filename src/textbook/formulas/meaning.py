"""From an expression as it is written to what it means, given the symbols that exist."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from textbook.formulas.dots import DOTS, with_runs
from textbook.formulas.errors import FormulaError, MissingSymbolError
from textbook.formulas.factors import Factor, factors_of, spelling
from textbook.formulas.lookup import look_up
from textbook.formulas.operators import RANGING, read_change, read_operator
from textbook.formulas.scope import Scope, is_function, parameters
from textbook.formulas.tree import INFINITY, Node, builtin, negated, symbol, where

_FUNCTIONS = ("log", "exp", "det", "tr")  # These need no brackets.
_BRACKETED_FUNCTIONS = ("Gamma", "B", "max", "min")
_RANDOM = ("P", "E", "Var", "sd", "Cov")
_ENDS_ARGUMENT = (*_FUNCTIONS, *RANGING, "int", "cdot", "/")
_CONSTANTS = {
    "e": Node("number", text=repr(math.e)),
    "pi": Node("number", text=repr(math.pi)),
    "I": builtin("identity", symbol("d")),
    "reals": Node("list", (negated(INFINITY), INFINITY), "( )"),
}
_SIGNS = {"-": "negative", "pm": "pm"}


@dataclass
class Reader:
    """`defined` holds what `:=` has named so far."""

    scope: Scope
    defined: dict[str, Node] = field(default_factory=dict)

    def read(self, written: Node) -> Node:
        match written.kind:
            case "items":
                parts = self.items(written)
                if set(written.text.split()) - {","}:
                    raise FormulaError("`|`, `;` and `:` belong inside the brackets of a function")
                return parts[0] if len(written.parts) == 1 else Node("list", tuple(parts))
            case "chain":
                return Node("chain", tuple(map(self.read, written.parts)), written.text)
            case "sum":
                return Node("add", with_runs(list(map(self.read, written.parts))))
            case "signed":
                term = self.read(written.parts[0])
                return builtin(_SIGNS[written.text], term) if written.text in _SIGNS else term
            case "term":
                return self.term(factors_of(written))
            case "number":
                return Node("number", text=written.text.replace(",", ""))
            case "dots":
                return DOTS
            case "root":
                return builtin("sqrt", self.read(written.parts[0]))
            case "pair":
                name = "divide" if written.text == "frac" else written.text
                return builtin(name, *map(self.read, written.parts))
            case "brackets":
                return self._brackets(written)
            case "table":
                return Node(
                    written.text, tuple(self._row(row, written.text) for row in written.parts)
                )
        raise FormulaError(f"`{written.text}` is out of place")

    def items(self, written: Node) -> list[Node]:
        return list(with_runs(list(map(self.read, written.parts))))

    def given(self, name: str) -> Any:
        return self.scope.symbols.get(name)

    def term(self, factors: list[Factor]) -> Node:
        rest = list(factors)
        parts: list[Node] = []
        while rest:
            if rest[0].name in ("/", "cdot"):
                self._join(rest.pop(0), parts, rest)
            else:
                if parts and parts[-1].kind == "number" and _is_numerals(rest[0].atom):
                    raise FormulaError(r"two numerals stand side by side. Put \cdot between them")
                parts.append(self._next(rest))
        return _product(parts)

    def _join(self, operator: Factor, parts: list[Node], rest: list[Factor]) -> None:
        if not (parts and rest):
            raise FormulaError("a product or quotient lacks one of its sides")
        operand = self._next(rest)
        if operator.name == "cdot":
            parts.append(operand)
        elif rest and rest[0].name != "cdot":
            raise FormulaError(r"a/bc is ambiguous. Use brackets, or \frac")
        else:
            parts[:] = [builtin("divide", _product(parts), operand)]

    def _next(self, rest: list[Factor]) -> Node:
        """The meaning of the first factor, together with whatever it acts on."""
        head = rest.pop(0)
        if operator := read_operator(self, head, rest):
            return operator
        if head.atom.kind == "name":
            return self._named(head, rest)
        if head.script("_") and head.atom.text == "[ ]":
            return read_change(self, head)
        return self._scripted(self.read(head.atom), head)

    def _named(self, head: Factor, rest: list[Factor]) -> Node:
        if head.name in _FUNCTIONS:
            return self._function(head, rest)
        if head.name == "star":
            raise FormulaError(r"write \cdot or \times for a product")
        base, head = self._symbol(head)
        primes = sum(script.text == "'" for script in head.scripts)
        head = head.without("'")
        if rest and rest[0].is_bracketed and (call := self._call(base, rest[0].atom, primes)):
            if (power := head.script("^")) and spelling(power) != "2":
                raise FormulaError(f"a power between `{head.name}` and its argument is ambiguous")
            return self._scripted(self._scripted(call, head), rest.pop(0))
        if primes:
            return self._scripted(self._primed(base, [], primes), head)
        if base.kind == "symbol" and base.text not in self.scope:
            base = self.defined.get(base.text) or _CONSTANTS.get(base.text, base)
        return self._scripted(base, head)

    def _symbol(self, head: Factor) -> tuple[Node, Factor]:
        """The symbol, having absorbed the scripts that are part of its name; and what is left."""
        name, above, below = head.name, head.script("^"), head.script("_")
        label = factors_of(above) if above else []
        suffix = ""
        if Node("mark", text="'") in head.scripts and not is_function(self.given(name)):
            suffix, head = "_prime", head.without("'")
        elif above and len(label) == 1 and (label[0].is_bracketed or len(label[0].name) > 1):
            stems = [name, f"{name}_{spelling(below)}"] if below else [name]
            word = spelling(above)
            if word == "star" or any(self._exists(f"{stem}_{word}") for stem in stems):
                suffix, head = f"_{word}", head.without("^")
        if below is None:
            return symbol(name + suffix), head
        flat = f"{name}_{spelling(below)}{suffix}"
        sequences = [n for n in (f"{name}{suffix}_seq", name + suffix) if n in self.scope]
        has_entries = sequences and hasattr(self.scope.uncalled(sequences[0]), "__len__")
        if self._exists(flat) or not has_entries:
            return symbol(flat), head.without("_")
        return Node(
            "entry", self._indices(below, self.scope.uncalled(sequences[0])), sequences[0]
        ), head.without("_")

    def _exists(self, name: str) -> bool:
        return name in self.scope or f"{name}_seq" in self.scope or name in self.defined

    def _indices(self, below: Node, entries: Any) -> tuple[Node, ...]:
        factors, digits = factors_of(below), spelling(below)
        is_small_matrix = len(getattr(entries, "shape", ())) == 2 and len(entries) < 10
        if is_small_matrix and len(factors) == 1 and re.fullmatch(r"\d\d", digits):
            return tuple(Node("number", text=digit) for digit in digits)
        if len(factors) > 1 and all(factor.atom.kind == "name" for factor in factors):
            return tuple(self.term([factor]) for factor in factors)
        return tuple(self.items(below))

    def _scripted(self, node: Node, factor: Factor) -> Node:
        factor.expect_only("^", "!", "%")
        for script in factor.scripts:
            if script.text == "!":
                node = builtin("factorial", node)
            elif script.text == "%":
                node = builtin("percent", node)
            elif (word := spelling(script.parts[0])) == "top" or (
                word == "T" and "T" not in self.scope
            ):
                node = builtin("transpose", node)
            else:
                node = builtin("power", node, self.read(script.parts[0]))
        return node

    def _function(self, head: Factor, rest: list[Factor]) -> Node:
        head.expect_only("_" if head.name == "log" else "^", "^")
        outer = Factor(head.atom)
        if rest and rest[0].is_bracketed:
            outer = rest.pop(0)
            if outer.scripts and head.name == "log":
                raise FormulaError(r"\log(x)^a is ambiguous. Write \log[(x)^a] or (\log x)^a")
            argument = self.read(outer.atom)
        else:
            argument = self._bare_argument(head, rest)
        node = builtin(head.name, argument)
        if base := head.script("_"):
            node = builtin("divide", node, builtin("log", self.read(base)))
        return self._scripted(self._scripted(node, head.without("_")), outer)

    def _bare_argument(self, head: Factor, rest: list[Factor]) -> Node:
        """What follows, up to the next function: log 2πσ² is the logarithm of all three."""
        if not rest:
            raise FormulaError(f"`{head.name}` has nothing to act on")
        parts = [self._next(rest)]
        while rest and rest[0].name not in _ENDS_ARGUMENT and rest[0].atom.kind != "dots":
            parts.append(self._next(rest))
        divided = [factor.name for factor in rest[:1]] == ["/"] and rest[1:]
        if (divided and rest[1].name not in _FUNCTIONS) or (
            len(parts) > 1 and any(part.contains("add", "call", "where") for part in parts)
        ):
            raise FormulaError(f"it is unclear how far `{head.name}` reaches. Use brackets")
        return _product(parts)

    def _call(self, head: Node, brackets: Node, primes: int) -> Node | None:
        """The meaning of `head` followed by brackets, or None if that is a product."""
        name, (inside,) = head.text, brackets.parts
        separators = inside.text.split()
        cut = next((i + 1 for i, s in enumerate(separators) if s != ","), len(inside.parts))
        before = self.items(Node("items", inside.parts[:cut]))
        after = self.items(Node("items", inside.parts[cut:]))
        function = self.given(name)
        if head.kind == "entry":
            function = self.scope[name][0]
        if primes:
            return self._primed(head, before + after, primes)
        if callable(function) and not after:
            return Node("call", (head, *before))
        is_event = name == "P" and not after and self._is_event(before[0])
        if not is_event and (found := look_up(name, before, after, self.scope)):
            return found
        if isinstance(function, type):
            point = before[0] if len(before) == 1 else Node("list", tuple(before))
            return Node("density", (Node("call", (head, *after)), point))
        if callable(function):
            return Node("call", (head, *before, *after))
        if name in _RANDOM and name not in self.scope:
            subject = Node("list", tuple(before))
            return Node(name, (subject, Node("list", tuple(after))))
        if name in _BRACKETED_FUNCTIONS and name not in self.scope and not after:
            return builtin(name, *before)
        if after:
            slots = ["_".join(x.symbols()[0] for x in xs if x.symbols()) for xs in (before, after)]
            raise self.scope.lacking(f"{name}_{'_given_'.join(slots)}")
        return None

    def _is_event(self, node: Node) -> bool:
        """P(h = 9) is found from the law of h, even if the given has a P(h) of its own."""
        laws = (f"{name.removesuffix('_seq')}_law" for name in node.symbols())
        return node.kind == "chain" and any(law in self.scope for law in laws)

    def _primed(self, head: Node, arguments: list[Node], primes: int) -> Node:
        function = self.given(head.text)
        if not is_function(function):
            raise MissingSymbolError(f"supply `{head.text}` as a function to differentiate it")
        variable = symbol(parameters(function)[0])
        node = Node("call", (head, variable, *arguments[1:]))
        for _ in range(primes):
            node = Node("derivative", (node, variable))
        return where(node, variable, arguments[0]) if arguments else node

    def _brackets(self, written: Node) -> Node:
        opening, closing = written.text.split()
        inside = self.read(written.parts[0])
        if inside.kind == "list" and not inside.text and opening in "([{" and closing in ")]}":
            return Node("list", inside.parts, written.text)
        if written.text in ("( )", "[ ]", "{ }"):
            return inside
        if opening != closing:
            raise FormulaError(f"the bracket `{opening}` is closed by `{closing}`")
        return builtin(opening, inside)

    def _row(self, row: Node, table: str) -> Node:
        if table == "matrix":
            return Node("list", tuple(map(self.read, row.parts)))
        value, *conditions = row.parts
        tests = [self.read(test) for test in conditions if spelling(test) != "otherwise"]
        if not conditions or any(test.kind != "chain" for test in tests):
            raise FormulaError(r"each case needs a condition, or \text{otherwise}")
        return Node("list", (self.read(value), *tests))


def _is_numerals(atom: Node) -> bool:
    """A numeral, or a fraction of two, which after another could be read as in 2½."""
    is_fraction = atom.text == "frac" and all(spelling(part).isdigit() for part in atom.parts)
    return atom.kind == "number" or is_fraction


def _product(parts: list[Node]) -> Node:
    if not parts:
        raise FormulaError("an operator has nothing to act on")
    return parts[0] if len(parts) == 1 else Node("product", with_runs(parts))
