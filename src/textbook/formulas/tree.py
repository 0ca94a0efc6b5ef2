"""The tree of an expression."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Node:
    """`text` holds a name, a numeral, or the operators between the parts, separated by spaces."""

    kind: str
    parts: tuple["Node", ...] = ()
    text: str = ""

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def symbols(self) -> list[str]:
        """The names used, in order of appearance."""
        return [node.text for node in self.walk() if node.kind in ("symbol", "entry")]

    def contains(self, *kinds: str) -> bool:
        return any(node.kind in kinds for node in self.walk())


INFINITY = Node("number", text="inf")


def symbol(name: str) -> Node:
    return Node("symbol", text=name)


def builtin(name: str, *arguments: Node) -> Node:
    return Node("builtin", arguments, name)


def where(body: Node, *variables_and_values: Node) -> Node:
    """`body`, with each variable set to the value that follows it."""
    return Node("where", (body, *variables_and_values))


def negated(node: Node) -> Node:
    return builtin("negative", node)
