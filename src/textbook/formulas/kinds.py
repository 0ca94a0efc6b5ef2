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
_SETTING = re.compile(r"a=F(_\{F\})?")
_FAMILY = re.compile(rf"[Fa](\({_LIST}\))?")
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec)(?![a-z])")
_NOT_PLAIN = ("top", "T", "norm", "nabla", "det", "tr", "sim", "P", "E", "Var", "sd", "Cov")
_RIGHT_SIDES = {"in": _SET, r"\notin": _SET, "sim": _FAMILY}


def kind_of(tex: str, macros: Mapping[str, str]) -> Kind:
    """The strongest kind among the formula's statements."""
    kinds = {kind_of_statement(statement) for statement in read_statements(tex, macros)}
    ranking = (Kind.CLAIM, Kind.DEFINITION, Kind.CONDITION)
    return next((kind for kind in ranking if kind in kinds), Kind.EXPRESSION)


def kind_of_statement(statement: Statement) -> Kind:
    chain = statement.chains[0]
    defines = chain.signs == [":="]
    if statement.arrows:
        with_proviso = all(arrow.value == "impliedby" for arrow in statement.arrows)
        return Kind.DEFINITION if defines and with_proviso else Kind.CLAIM
    if defines:
        return Kind.DEFINITION
    return Kind.CONDITION if is_condition(chain) else Kind.CLAIM


def is_condition(chain: Chain) -> bool:
    outlines = [_outline(side) for side in chain.sides]
    is_bare = bool(chain.signs) and all(
        map(_is_bare, outlines, chain.signs, outlines[1:], strict=False)
    )
    return is_bare or is_setting(chain)


def is_setting(chain: Chain) -> bool:
    """As in "at p = p̂", which names a point."""
    if chain.signs != ["="] or not _SETTING.fullmatch("=".join(map(_outline, chain.sides))):
        return False
    return chain.sides[1][0].value.startswith(f"{chain.sides[0][0].value}_hat")


def free_letters(tex: str, statements: list[Statement]) -> frozenset[str]:
    """The letters, and sequences such as `x_seq`, that can only be plain numbers.

    One that might be a function, a matrix or a random variable needs a given to say so.
    """
    chains = [chain for statement in statements for chain in statement.chains]
    tokens = [t for chain in chains for side in chain.sides for t in (*side, Token("", "", 0))]
    if _BOLD.search(tex) or any(token.value in _NOT_PLAIN for token in tokens):
        return frozenset()
    defined = {c.sides[0][0].value for c in chains if c.sides[0] and c.signs[:1] == [":="]}
    letters = set()
    for position, token in enumerate(tokens):
        following = "".join(each.value for each in tokens[position + 1 : position + 4])
        if token.type == "LETTER" and token.value.islower() and token.value not in defined:
            if re.match(r"_\{[ijkn]", following):
                letters.add(f"{token.value}_seq")
            elif not re.match(r"'*[(\[]", following):
                letters.add(token.value)
    return frozenset({*letters, "n"} - {"e", "pi"} - defined)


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
