"""From algebra as it is written to what it means, given the symbols that exist."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from textbook.formulas.bindings import Bindings, is_function
from textbook.formulas.chance import Chance
from textbook.formulas.dots import DOTS, with_runs
from textbook.formulas.errors import FormulaError
from textbook.formulas.laws import is_family, is_law
from textbook.formulas.lookup import look_up
from textbook.formulas.syntax import (
    Bracketed,
    Factor,
    Joined,
    Node,
    Prefixed,
    Tabular,
    Word,
    factors_of,
    spelling,
)
from textbook.formulas.tokens import FUNCTIONS
from textbook.formulas.tree import (
    INFINITY,
    Builtin,
    Call,
    Cases,
    Comparison,
    Density,
    Entry,
    Expression,
    Listing,
    Number,
    Symbol,
    Where,
    builtin,
    is_builtin,
)

RANDOM = ("P", "E", "Var", "sd", "Cov")
RANGING = ("sum", "prod", "max", "min", "argmax", "argmin")
_BRACKETED_FUNCTIONS = ("Gamma", "B", "max", "min", "diag", "Phi", "sign", "median")
_ENDS_ARGUMENT = (*FUNCTIONS, *RANGING, "int", "cdot", "/", "dots", "at")
_CONSTANTS = {
    "e": Number(repr(math.e)),
    "pi": Number(repr(math.pi)),
    "I": builtin("identity", Symbol("d")),
    "ones": builtin("ones", Symbol("n")),
    "reals": Listing((builtin("negative", INFINITY), INFINITY), "( )"),
}
_X_IS_K = Comparison((Symbol("x"), Symbol("k")), ("=",))  # P(k; λ) is P(x = k; λ).
_PREFIXES = {"-": "negative", "frac": "divide"}


@dataclass
class Algebra:
    """`defined` holds what `:=` has named so far."""

    scope: Bindings
    defined: dict[str, Expression] = field(default_factory=dict)

    def read(self, written: Node) -> Expression:
        match written:
            case Joined("items", members, joints):
                if set(joints) - {","}:
                    raise FormulaError("`|`, `;` and `:` belong inside the brackets of a function")
                items = self.items(members)
                return items[0] if len(members) == 1 else Listing(items)
            case Joined("chain", sides, relations):
                return Comparison(tuple(map(self.read, sides)), relations)
            case Joined("sum", terms):
                return Builtin("add", self.items(terms))
            case Joined("term"):
                return self.term(factors_of(written))
            case Prefixed("+", (term,)):
                return self.read(term)
            case Prefixed(name, arguments):
                return builtin(_PREFIXES.get(name, name), *map(self.read, arguments))
            case Word(text):
                return DOTS if text == "dots" else Number(text.replace(",", ""))
            case Bracketed(brackets, inside):
                return _bracketed(brackets, self.read(inside))
            case Tabular("matrix", rows):
                return builtin("matrix", *(Listing(self.items(row.members)) for row in rows))
            case Tabular(_, rows):
                return Cases(tuple(self._case(*row.members) for row in rows))
        raise FormulaError("something here is out of place")

    def items(self, members: tuple[Node, ...]) -> tuple[Expression, ...]:
        return with_runs(list(map(self.read, members)))

    def given(self, name: str) -> Any:
        return self.scope.symbols.get(name)

    def term(self, factors: list[Factor]) -> Expression:
        rest = list(factors)
        parts: list[Expression] = []
        while rest:
            if rest[0].name in ("/", "cdot"):
                self._join(rest.pop(0), parts, rest)
            elif parts and isinstance(parts[-1], Number) and _is_numerals(rest[0].atom):
                raise FormulaError(r"two numerals stand side by side. Put \cdot between them")
            else:
                parts.append(self._next(rest))
        return _product(parts)

    def _join(self, operator: Factor, parts: list[Expression], rest: list[Factor]) -> None:
        if not (parts and rest):
            raise FormulaError("a product or quotient lacks one of its sides")
        operand = self._next(rest)
        if operator.name == "cdot":
            parts.append(operand)
        elif rest and rest[0].name != "cdot":
            raise FormulaError(r"a/bc is ambiguous. Write a/(bc), or use \frac")
        else:
            parts[:] = [builtin("divide", _product(parts), operand)]

    def _next(self, rest: list[Factor]) -> Expression:
        """The meaning of the first factor, together with whatever it acts on."""
        head = rest.pop(0)
        if head.name in FUNCTIONS:
            return self._function(head, rest)
        if head.name == "star":
            raise FormulaError(r"write \cdot or \times for a product")
        if head.name.isidentifier() and head.name not in ("dots", "inf"):
            return self._named(head, rest)
        node, below = self.read(head.atom), head.script("_")
        if is_builtin(node, "norm") and below:
            order = Number("-2") if spelling(below) == "F" else self.read(below)
            return self._scripted(builtin("norm", *node.arguments, order), head.without("_"))
        return self._scripted(node, head)

    def _named(self, head: Factor, rest: list[Factor]) -> Expression:
        base, head = self._symbol(head)
        if isinstance(base, Symbol | Entry) and rest and (inside := rest[0].inside):
            power = spelling(head.script("^"))
            if (base.name, power) == ("Phi", "minus_1"):
                return self._scripted(builtin("probit", self.read(inside)), rest.pop(0))
            if call := self._call(base, inside):
                if power not in ("", "2"):
                    raise FormulaError(f"a power on `{head.name}` is ambiguous. Bracket the call")
                return self._scripted(self._scripted(call, head), rest.pop(0))
        if isinstance(base, Symbol) and base.name not in self.scope:
            root = base.name.removesuffix("_bar")
            if root != base.name and self.scope.can_give(f"{root}_seq"):
                base = self.defined.get(base.name) or builtin("mean", Symbol(f"{root}_seq"))
            else:
                base = self.defined.get(base.name) or _CONSTANTS.get(base.name, base)
        return self._scripted(base, head)

    def _symbol(self, head: Factor) -> tuple[Expression, Factor]:
        """The symbol, having absorbed the scripts that are part of its name; and what is left."""
        name, above, below = head.name, head.script("^"), head.script("_")
        label, word, suffix = factors_of(above), spelling(above), ""
        if head.without("'") != head:
            suffix, head = "_prime", head.without("'")
        elif len(label) == 1 and (label[0].inside or len(label[0].name) > 1):
            stems = [name, f"{name}_{spelling(below)}"]
            if word == "star" or any(self._exists(f"{stem}_{word}") for stem in stems):
                suffix, head = f"_{word}", head.without("^")
        flat, head = f"{name}_{spelling(below)}{suffix}", head.without("_")
        if below is None or self._exists(flat) or flat == "D_KL":
            return Symbol(flat if below else name + suffix), head
        for sequence in (f"{name}{suffix}_seq", name + suffix):
            entries = self.scope.uncalled(sequence) if self.scope.can_give(sequence) else None
            if hasattr(entries, "__len__"):
                if [factor.inside is not None for factor in factors_of(below)] == [True]:
                    return builtin("ranked", Symbol(sequence), self.read(below)), head
                return Entry(sequence, self._indices(below, entries)), head
        if name == "ones":
            return builtin(name, self.read(below)), head
        if is_function(self.given(name)) or is_family(self.given(name)):
            return Call(Symbol(name), self.items(tuple(below.parts))), head
        return builtin("identity", self.read(below)) if name == "I" else Symbol(flat), head

    def _exists(self, name: str) -> bool:
        return name in self.scope or f"{name}_seq" in self.scope or name in self.defined

    def _indices(self, below: Node, entries: Any) -> tuple[Expression, ...]:
        factors, digits = factors_of(below), spelling(below)
        is_matrix = entries is None or len(getattr(entries, "shape", ())) == 2
        if is_matrix and re.fullmatch(r"\d\d", digits) and (entries is None or len(entries) < 10):
            return tuple(map(Number, digits))
        names = [f.name.isidentifier() or (is_matrix and f.name.isdigit()) for f in factors]
        if len(factors) > 1 and all(names) and not {"cdot", "/"} & {f.name for f in factors}:
            return tuple(self.term([factor]) for factor in factors)
        return self.items(tuple(below.parts))

    def _scripted(self, node: Expression, factor: Factor) -> Expression:
        for script in factor.scripts:
            word = spelling(script)
            if script.text in ("!", "%") or (script.text == "_+" and factor.inside):
                node = builtin(script.text, node)
            elif script.text in ("'", "+", "-", "_+"):
                raise FormulaError(f"`{script.text}` is not understood here. Give this a name")
            elif script.text == "^" and (word == "top" or (word == "T" and "T" not in self.scope)):
                node = builtin("transpose", node)
            elif script.text == "^":
                node = builtin("power", node, self.read(script.arguments[0]))
        if below := factor.script("_"):
            return builtin("entry", node, *self._indices(below, None))
        return node

    def _function(self, head: Factor, rest: list[Factor]) -> Expression:
        head.expect_only("_" if head.name == "log" else "^", "^")
        outer = Factor(head.atom)
        if rest and rest[0].inside:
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

    def _bare_argument(self, head: Factor, rest: list[Factor]) -> Expression:
        """What follows, up to the next function: log 2πσ² is the logarithm of all three."""
        if not rest:
            raise FormulaError(f"`{head.name}` has nothing to act on")
        parts = [self._next(rest)]
        while rest and rest[0].name not in _ENDS_ARGUMENT:
            parts.append(self._next(rest))
        divided = len(rest) > 1 and rest[0].name == "/" and rest[1].name not in FUNCTIONS
        inner = (node for part in parts for node in part.walk())
        is_long = any(isinstance(n, Call | Where) or is_builtin(n, "add") for n in inner)
        if divided or (len(parts) > 1 and is_long):
            raise FormulaError(f"it is unclear how far `{head.name}` reaches. Bracket its argument")
        return _product(parts)

    def _arguments(self, inside: Joined) -> tuple[tuple[Expression, ...], tuple[Expression, ...]]:
        """Those before a bar or a semicolon, and those after it."""
        cut = next((i + 1 for i, s in enumerate(inside.joints) if s != ","), len(inside.members))
        return self.items(inside.members[:cut]), self.items(inside.members[cut:])

    def _call(self, head: Symbol | Entry, inside: Joined) -> Expression | None:
        """The meaning of `head` followed by brackets, or None if that is a product."""
        name, (before, after) = head.name, self._arguments(inside)
        function = self.scope[name][0] if isinstance(head, Entry) else self.given(name)
        point = before[0] if len(before) == 1 else Listing(before)
        is_unclaimed = name not in self.scope or (name == "Gamma" and len(before) == 1)
        if name == "ones":
            return builtin(name, point) if point.contains(Comparison) else None
        if name in _BRACKETED_FUNCTIONS and is_unclaimed and not after:
            return Builtin(name, before)
        if callable(function) and not after:
            return Call(head, before)
        is_event = name == "P" and not after and self._is_event(before[0])
        if not is_event and (found := look_up(name, before, after, self.scope)):
            return found
        if point == Symbol("k") and (found := look_up(name, [_X_IS_K], after, self.scope)):
            return found
        if is_family(function) or (is_law(function) and not after):
            return Density(Call(head, after) if after else head, point)
        if callable(function):
            return Call(head, before + after)
        if name in RANDOM and is_unclaimed:
            return Chance(name, before, after)
        if name in ("KL", "D_KL") and len(before + after) == 2:
            return Builtin("KL", before + after)
        if name in ("bias", "MSE") and isinstance(point, Symbol) and "_" in point.name:
            error = builtin("add", point, builtin("negative", Symbol(point.name.split("_")[0])))
            return Chance("E", (error if name == "bias" else builtin("power", error, Number("2")),))
        if after:
            slots = ["_".join(x.symbols()[0] for x in xs if x.symbols()) for xs in (before, after)]
            raise self.scope.lacking(f"{name}_{'_given_'.join(slots)}")
        return None

    def _is_event(self, node: Expression) -> bool:
        """P(h = 9) is found from the law of h, even if the given has a P(h) of its own."""
        named = (f"{name.removesuffix('_seq')}_law" for name in node.symbols())
        return isinstance(node, Comparison) and any(law in self.scope for law in named)

    def _case(self, value: Node, *conditions: Node) -> tuple[Expression, ...]:
        tests = [self.read(test) for test in conditions if spelling(test) != "otherwise"]
        if not conditions or not all(isinstance(test, Comparison) for test in tests):
            raise FormulaError(r"each case needs a condition, or \text{otherwise}")
        return (self.read(value), *tests)


def _bracketed(brackets: str, inside: Expression) -> Expression:
    opening, closing = brackets.split()
    can_hold_a_list = opening in "([{" and closing in ")]}"
    if isinstance(inside, Listing) and not inside.brackets and can_hold_a_list:
        return Listing(inside.members, brackets)
    if brackets in ("( )", "[ ]", "{ }"):
        return inside
    if opening != closing:
        raise FormulaError(f"the bracket `{opening}` is closed by `{closing}`")
    return builtin(opening, inside)


def _is_numerals(atom: Node) -> bool:
    """A numeral, or a fraction of two, which after another could be read as in 2½."""
    if isinstance(atom, Prefixed):
        return atom.text == "frac" and all(spelling(part).isdigit() for part in atom.arguments)
    return isinstance(atom, Word) and not atom.text.isidentifier()


def _product(parts: list[Expression]) -> Expression:
    if not parts:
        raise FormulaError("an operator has nothing to act on")
    return parts[0] if len(parts) == 1 else Builtin("product", with_runs(parts))
