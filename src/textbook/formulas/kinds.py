"""Tell, from its TeX alone, whether a formula asserts anything."""

import re
from collections.abc import Mapping
from enum import Enum

from textbook.formulas.statements import Chain, Statement, read_statements
from textbook.formulas.tokens import Token


class Kind(Enum):
    CLAIM = "claim"
    CONDITION = "condition"
    DEFINITION = "definition"
    EXPRESSION = "expression"


# A side is matched as an outline with a character for each token: see `_outline`.
_CHARACTERS = {"LETTER": "a", "NUMBER": "1", "NAME": "F", "TEXT": "F", "PAIR": "%", "DOTS": "1"}
_LETTER = r"(a(_\{[a1,+-]+\})?'?|s(_\{[a1]\})?(\^\{1\})?)"
_NUMBER = r"-?(1(/1)?|%\{1\}\{1\}|(1\*)?1\^\{-?1\})"
_ITEM = rf"({_LETTER}|{_NUMBER})"
_LIST = rf"{_ITEM}(,{_ITEM})*"
_PLAIN = re.compile(rf"{_LIST}|\({_LIST}\)")
_SET = re.compile(rf"(R|{_LETTER}|\(({_ITEM}|a[+-]1)(,({_ITEM}|a[+-]1))*\))(\^\{{[a1*]+\}})?")
_SETTING = re.compile(r"a=F(_\{F\})?")  # As in "at p = p̂", which names a point.
_FAMILY = re.compile(rf"[Fa](\({_LIST}\))?")
_RIGHT_SIDES = {"in": _SET, r"\notin": _SET, "sim": _FAMILY}


def kind_of(tex: str, macros: Mapping[str, str]) -> Kind:
    """The strongest kind among the formula's statements."""
    kinds = {kind_of_statement(statement) for statement in read_statements(tex, macros)}
    ranking = (Kind.CLAIM, Kind.DEFINITION, Kind.CONDITION)
    return next((kind for kind in ranking if kind in kinds), Kind.EXPRESSION)


def kind_of_statement(statement: Statement) -> Kind:
    chain = statement.chains[0]
    relations = [relation.value for relation in chain.relations]
    defines = relations == [":="]
    if statement.arrows:
        with_proviso = all(arrow.value == "impliedby" for arrow in statement.arrows)
        return Kind.DEFINITION if defines and with_proviso else Kind.CLAIM
    if defines:
        return Kind.DEFINITION
    return Kind.CONDITION if is_condition(chain) else Kind.CLAIM


def is_condition(chain: Chain) -> bool:
    relations = [relation.value for relation in chain.relations]
    outlines = [_outline(side) for side in chain.sides]
    if relations == ["="] and _SETTING.fullmatch("=".join(outlines)):
        variable, estimate = (side[0].value for side in chain.sides)
        return estimate.startswith(f"{variable}_hat")
    return bool(relations) and all(map(_is_bare, outlines, relations, outlines[1:]))


def _is_bare(left: str, relation: str, right: str) -> bool:
    if relation in ("approx", "propto", ":=") or not re.search("[as]", left + right):
        return False
    return bool(_PLAIN.fullmatch(left) and _RIGHT_SIDES.get(relation, _PLAIN).fullmatch(right))


def _outline(side: list[Token]) -> str:
    return "".join(map(_character, side))


def _character(token: Token) -> str:
    if token.type in ("OPEN", "CLOSE") and token.value in "()[]{}":
        return "(" if token.type == "OPEN" else ")"
    special = {"sigma": "s", "reals": "R", "cdot": "*", "binom": "F", "%": ""}  # σ² is a letter.
    return special.get(token.value, _CHARACTERS.get(token.type, token.value.upper()))
