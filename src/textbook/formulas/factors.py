"""The parts of a factor as it is written: an atom, with what is attached to it."""

from dataclasses import dataclass, replace

from textbook.formulas.errors import FormulaError
from textbook.formulas.tree import Node

_SIGN_WORDS = {"+": "_plus_", "-": "_minus_"}


@dataclass(frozen=True)
class Factor:
    atom: Node
    scripts: tuple[Node, ...] = ()

    @property
    def name(self) -> str:
        """The atom's name, or the operator if this is × or /."""
        return self.atom.text if self.atom.kind in ("name", "operator") else ""

    @property
    def is_bracketed(self) -> bool:
        return self.atom.kind == "brackets" and self.atom.text in ("( )", "[ ]", "{ }")

    def script(self, mark: str) -> Node | None:
        """The subscript for "_", the superscript for "^"."""
        return next((script.parts[0] for script in self.scripts if script.text == mark), None)

    def without(self, *marks: str) -> "Factor":
        return replace(self, scripts=tuple(s for s in self.scripts if s.text not in marks))

    def expect_only(self, *marks: str) -> None:
        for script in self.without(*marks).scripts:
            raise FormulaError(f"`{script.text}` is not understood on `{self.name}`")


def factors_of(written: Node) -> list[Factor]:
    """The factors of a single term; none if `written` is anything more."""
    while written.kind == "items" and len(written.parts) == 1:
        written = written.parts[0]
    if written.kind != "term":
        return []
    return [
        Factor(part) if part.kind == "operator" else Factor(part.parts[0], part.parts[1:])
        for part in written.parts
    ]


def spelling(written: Node) -> str:
    """A script as part of a Python name: `MAP`, `0`, `n_plus_1`."""
    return _spelt(written).strip("_")


def _spelt(written: Node) -> str:
    own = written.text if written.kind in ("name", "number") else _SIGN_WORDS.get(written.text, "")
    return own + "".join(map(_spelt, written.parts))
