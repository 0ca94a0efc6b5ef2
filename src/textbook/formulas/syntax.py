"""An expression as it is written: a typed node for each rule of `grammar.lark`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

from textbook.formulas.errors import FormulaError


@dataclass(frozen=True)
class Node:
    """Its parts are the nodes in its fields, however deep in tuples they lie."""

    @cached_property
    def parts(self) -> list[Any]:
        found: list[Any] = []
        self.mapped(found.append)
        return found

    def mapped(self, change: Callable[[Any], Any]) -> Self:
        def changed(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(changed, value))
            return change(value) if isinstance(value, Node) else value

        return replace(self, **{f.name: changed(getattr(self, f.name)) for f in fields(self)})

    def walk(self) -> Iterator[Any]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def contains(self, *types: type) -> bool:
        return any(isinstance(node, types) for node in self.walk())


@dataclass(frozen=True)
class Joined(Node):
    """Members with a separator or a relation between each pair. A sum's have their own signs."""

    rule: str
    members: tuple[Node, ...]
    joints: tuple[str, ...] = ()


@dataclass(frozen=True)
class Word(Node):
    """A name or a numeral; or a sign of multiplication, a slash or dots."""

    text: str


@dataclass(frozen=True)
class Prefixed(Node):
    """A sign, a script, `frac`, `binom` or `sqrt`, with what it acts on; or a mark such as `!`."""

    text: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Bracketed(Node):
    brackets: str
    inside: Joined


@dataclass(frozen=True)
class Tabular(Node):
    shape: str
    rows: tuple[Joined, ...]


@dataclass(frozen=True)
class Factor(Node):
    atom: Node
    scripts: tuple[Prefixed, ...] = ()

    @property
    def name(self) -> str:
        return self.atom.text if isinstance(self.atom, Word) else ""

    @property
    def inside(self) -> Joined | None:
        """What the brackets hold, if this could be the argument of a function."""
        match self.atom:
            case Bracketed("( )" | "[ ]" | "{ }", inside):
                return inside
        return None

    def script(self, mark: str) -> Node | None:
        """The subscript for "_", the superscript for "^"."""
        return next((script.arguments[0] for script in self.scripts if script.text == mark), None)

    def without(self, *marks: str) -> Factor:
        return Factor(self.atom, tuple(s for s in self.scripts if s.text not in marks))

    def expect_only(self, *marks: str) -> None:
        for script in self.without(*marks).scripts:
            raise FormulaError(f"`{script.text}` is not understood on `{self.name or 'this'}`")


def factors_of(written: Node | None) -> list[Factor]:
    """The factors of a single term; none if `written` is anything more."""
    match written:
        case Joined("items", (only,)):
            return factors_of(only)
        case Joined("term"):
            return list(written.parts)
    return []


def spelling(written: Node | None) -> str:
    """A script as part of a Python name: `MAP`, `0`, `n_plus_1`."""
    signs = {"+": "_plus_", "-": "_minus_"}
    return "".join(
        node.text if isinstance(node, Word) else signs.get(node.text, "")
        for node in (written.walk() if written else ())
        if isinstance(node, Word | Prefixed)
    ).strip("_")
