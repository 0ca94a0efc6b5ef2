"""Read the operators that act on the rest of a term: sums, integrals, derivatives and the like."""

from typing import TYPE_CHECKING

from textbook.formulas.errors import FormulaError
from textbook.formulas.factors import Factor, factors_of, spelling
from textbook.formulas.scope import is_function, parameters
from textbook.formulas.tree import Node, symbol, where

if TYPE_CHECKING:
    from textbook.formulas.meaning import Reader

RANGING = ("sum", "prod", "max", "min", "argmax", "argmin")
_DIFFERENTIALS = ("d", "partial")
_UNWRITTEN = Node("list")


def read_operator(reader: "Reader", head: Factor, rest: list[Factor]) -> Node | None:
    """The meaning of `head` if it is an operator. What it acts on is taken out of `rest`."""
    if head.name == "arg" and rest:
        head = Factor(Node("name", text=f"arg{rest[0].name}"), rest.pop(0).scripts)
    if head.name == "int":
        return _integral(reader, head, rest)
    if head.name in RANGING and head.scripts:
        return _ranging(reader, head, reader.term(_take(rest)))
    if head.name == "nabla":
        head.expect_only("_")
        if (below := head.script("_")) is None:
            raise FormulaError(r"write the variable of a gradient, as in \nabla_\mu")
        return _derivative(reader, reader.term(_take(rest)), [reader.read(below)])
    return _leibniz(reader, head, rest)


def read_change(reader: "Reader", brackets: Factor) -> Node:
    """[...]_a^b, in the one symbol that the given leaves free."""
    brackets.expect_only("_", "^")
    body = reader.read(brackets.atom)
    free = {name for name in body.symbols() if name not in reader.scope}
    ends = [reader.read(end) for end in map(brackets.script, "_^") if end is not None]
    if len(free) != 1 or len(ends) != 2:
        raise FormulaError("[...]_a^b needs both limits, and one symbol that the given leaves free")
    return Node("change", (body, symbol(free.pop()), *ends))


def _take(rest: list[Factor], count: int | None = None) -> list[Factor]:
    """The first `count` factors, or all of them."""
    taken, rest[:count] = rest[:count], []
    return taken


def _ranging(reader: "Reader", head: Factor, body: Node) -> Node:
    """Parts: the body, the variable, its domain as written, and any conditions on it."""
    head.expect_only("_", "^")
    below, above = head.script("_"), head.script("^")
    if below is None:
        raise FormulaError(f"write the variable below `{head.name}`")
    first, *others = reader.items(below)
    provisos = [item for item in others if item.kind == "chain"]
    variables = [first, *(item for item in others if item.kind != "chain")]
    domain = _UNWRITTEN
    if first.kind == "chain":
        relations = first.text.split()
        variables[0] = first.parts[0]
        if relations == ["="] and above is not None:
            domain = Node("list", (first.parts[1], reader.read(above)), "counting")
            above = None
        elif relations == ["in"] and first.parts[1].kind == "list":
            domain = first.parts[1]
        elif len(relations) == 2 and set(relations) <= {"<", "<="}:
            variables[0] = first.parts[1]
            domain = Node("list", first.parts[::2], "counting" * (head.name in ("sum", "prod")))
            provisos += [first] * (head.name in ("sum", "prod"))
        else:
            provisos.append(first)
    if above is not None:
        raise FormulaError(f"`{head.name}` has an upper limit but no lower one")
    if len(variables) > 1 and "arg" in head.name:
        raise FormulaError(f"`{head.name}` is checked over one variable at a time")
    for variable in variables[:0:-1]:
        body = Node(head.name, (body, variable, _UNWRITTEN, *provisos))
        provisos = []
    return Node(head.name, (body, variables[0], domain, *provisos))


def _integral(reader: "Reader", head: Factor, rest: list[Factor]) -> Node:
    head.expect_only("_", "^")
    depth = 1
    for position, factor in enumerate(rest[:-1]):
        is_differential = factor.name == "d" and not factor.scripts and rest[position + 1].name
        depth += (factor.name == "int") - bool(is_differential)
        if depth == 0:
            body = reader.term(_take(rest, position)) if position else Node("number", text="1")
            variable = reader.term(_take(rest, 2)[1:])
            limits = [reader.read(end) for end in map(head.script, "_^") if end is not None]
            if len(limits) == 1:
                raise FormulaError("write both limits of the integral, or neither")
            return Node("int", (body, variable, Node("list", tuple(limits))))
    raise FormulaError("end the integral with its variable, as in dp, and bracket any sum in it")


def _leibniz(reader: "Reader", head: Factor, rest: list[Factor]) -> Node | None:
    """A derivative written as a fraction, or with a slash as dℓ/dp."""
    names = [factor.name for factor in rest]
    if head.atom.text == "frac":
        top, bottom = map(factors_of, head.atom.parts)
        used = 0
    elif head.name in _DIFFERENTIALS and "/" in names:
        slash = names.index("/")
        top, bottom, used = [head, *rest[:slash]], rest[slash + 1 : slash + 3], slash + 3
    else:
        return None
    marks = [*top[:1], *bottom[::2]]
    if not (top and bottom) or len(bottom) % 2 or any(m.name not in _DIFFERENTIALS for m in marks):
        return None
    if head.atom.text == "frac":
        head.expect_only()
    _take(rest, used)
    power = top[0].script("^")
    order = int(spelling(power)) if power and spelling(power).isdigit() else 1
    variables = bottom[1::2]
    if order > len(variables) == 1 and variables[0].script("^") == power:
        variables = [variables[0].without("^")] * order
    if order != len(variables) or (power and order == 1):
        raise FormulaError("the orders above and below the derivative differ")
    body = reader.term(top[1:] or _take(rest))
    return _derivative(reader, body, [reader.term([variable]) for variable in variables])


def _derivative(reader: "Reader", body: Node, variables: list[Node]) -> Node:
    point: list[Node] = []
    if body.kind == "call" and is_function(function := reader.given(body.parts[0].text)):
        # In dℓ(p̂)/dp the argument is the point at which ℓ is differentiated.
        arguments = list(body.parts[1:])
        for position, name in enumerate(parameters(function)[: len(arguments)]):
            if symbol(name) in variables and name not in arguments[position].symbols():
                point += [symbol(name), arguments[position]]
                arguments[position] = symbol(name)
        body = Node("call", (body.parts[0], *arguments))
    for variable in variables:
        body = Node("derivative", (body, variable))
    return where(body, *point) if point else body
