"""From pieces of TeX to the grammar's tokens. This is where symbols get their Python names."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from textbook.formulas.errors import FormulaError
from textbook.formulas.tex import GROUP, TEXT, Piece
from textbook.formulas.values import ANGULAR


class Token(NamedTuple):
    type: str
    value: str
    offset: int


def _table(type_: str, spellings: str) -> dict[str, tuple[str, str]]:
    """Commands by type and value: `a~b~c` says that b and c are other ways to write a."""
    groups = [group.split("~") for group in spellings.split()]
    return {spelling: (type_, group[0].lstrip("\\")) for group in groups for spelling in group}


_COMMANDS = {
    **_table("LETTER", r"\alpha \beta \gamma \delta \epsilon~\varepsilon \zeta \eta \iota \kappa"),
    **_table("LETTER", r"\theta~\vartheta lam~\lambda \mu \nu \xi \pi \rho \sigma \tau \chi \psi"),
    **_table("LETTER", r"\phi~\varphi \omega \ell \Delta \Theta \Lambda \Pi \Sigma \Phi \Psi"),
    **_table("LETTER", r"\Omega \Gamma"),
    **_table("NAME", r"\log~\ln \exp \det \sum \prod \int \max \min \arg \partial \nabla P~\Pr"),
    **_table("NAME", r"\lim \sin \cos \tan \tanh \arctan"),
    **_table("NAME", r"\top~\intercal star~\star~\ast~*"),
    **_table("NUMBER", r"inf~\infty"),
    **_table("RELATION", r"= <~\lt >~\gt <=~\le~\leq~\leqslant~≤ >=~\ge~\geq~\geqslant~≥"),
    **_table("RELATION", r"!=~\ne~\neq~≠ \approx~≈ \propto~∝ \sim \in~∈ :=~\coloneqq~\triangleq"),
    **_table("RELATION", r"\to~\rightarrow~\longrightarrow~→"),
    **_table("ARROW", r"\implies~\Longrightarrow~\Rightarrow \impliedby~\Longleftarrow~\Leftarrow"),
    **_table("ARROW", r"\iff~\Longleftrightarrow~\Leftrightarrow"),
    **_table("SIGN", r"+ -~− \pm~±"),
    **_table("TIMES", r"\cdot~\times~×~·"),
    **_table("SLASH", r"/~\div"),
    **_table("DOTS", r"\dots~\ldots~\cdots~\dotsb~\dotsc~\dotsm"),
    **_table("MARK", r"! ' \%"),
    **_table("SEPARATOR", r", ; \mid :"),
    **_table("OPEN", r"( [ \{ abs~\lvert norm~\lVert .~\left."),
    **_table("CLOSE", r") ] \} abs~\rvert norm~\rVert .~\right."),
    **_table("BAR", r"abs~|~\vert norm~\|~\Vert"),
    **_table("GAP", r"\quad~\qquad"),
    **_table("CELL", "& &&"),
    **_table("STOP", "."),
    "\\\\": ("ROW", ""),
}
_TWO_ARGUMENTS = _table("PAIR", r"\frac~\tfrac~\dfrac \binom~\tbinom~\dbinom")
_INFIX_PAIRS = {r"\over": r"\frac", r"\choose": r"\binom"}
_ACCENTS = _table("", r"\hat~\widehat \bar~\overline \tilde~\widetilde cal~\mathcal")
_BOLD = (r"\mathbf", r"\boldsymbol", r"\bm", r"\vec", r"\mathbb")
_UPRIGHT = (r"\operatorname", r"\mathrm", r"\mathsf", r"\mathit")
_SPECIAL_NAMES = {"N_cal": "Normal"}
_LAYOUT = re.compile(r"\\(begin|end)\{(align(ed)?|split|gather(ed)?|equation|multline)\*?\}")
_TABLE = re.compile(r"\\(begin|end)\{([pb]matrix|d?cases)\}")
# No claim may use these, but each must be known for a relation, or its formula would go unread.
_OTHER_RELATION = re.compile(
    r"\\(gets|ll|gg|not|notin|perp|asymp|eqqcolon|\w*[aA]rrow"
    r"|n?(leq|geq|less|gtr|sim|approx|prec|succ|su[bp]set|equiv|cong|doteq)\w*)|[←-⇿∉∼-⊋⟵-⟿]"
)
_STATED_IN_WORDS = re.compile(r"[=<>≤≥≈≠]|\d\.\d")

OPENERS = ("OPEN", "BEGIN", "_LEFT")
CLOSERS = ("CLOSE", "_END", "_RIGHT")
OPERAND_ENDS = ("LETTER", "NAME", "TEXT", "NUMBER", "MARK", *CLOSERS)
FUNCTIONS = ("log", "exp", "det", "tr", "logit", *ANGULAR)  # These need no brackets.


def tokenise(pieces: Iterable[Piece], asides: list[list[Token]]) -> list[Token]:
    """The tokens of a formula. Maths set inside text or above a relation is added to `asides`."""
    return _pair_bars(list(_Tokeniser(asides).tokens(pieces)))


def python_name(words: str) -> str:
    return re.sub(r"\W+", "_", words).strip("_")


class _Tokeniser:
    def __init__(self, asides: list[list[Token]]) -> None:
        self.asides = asides

    def tokens(self, pieces: Iterable[Piece]) -> Iterator[Token]:
        rest = deque(pieces)
        while rest:
            yield from self._next(rest.popleft(), rest)

    def _next(self, piece: Piece, rest: deque[Piece]) -> Iterator[Token]:
        text, offset = piece.text, piece.offset
        infix = [at for at, part in enumerate(piece.inside) if part.text in _INFIX_PAIRS]
        if text == GROUP and infix:
            halves = (piece.inside[: infix[0]], piece.inside[infix[0] + 1 :])
            command = Piece(_INFIX_PAIRS[piece.inside[infix[0]].text], offset)
            yield from self.tokens([command, *(Piece(GROUP, offset, half) for half in halves)])
        elif text == GROUP:  # The reader cannot see braces, so they group nothing.
            yield from self.tokens(piece.inside)
        elif text.isdecimal() or (text == "." and rest and rest[0].text.isdecimal()):
            yield Token("NUMBER", _numeral(text, rest), offset)
        elif text.isalpha() and text.isascii():
            yield Token("LETTER", text, offset)
        elif text == TEXT:
            yield self._words(piece, rest)
        elif text == "^" and rest and (side := _side(rest[0])):
            yield Token("MARK", side, rest.popleft().offset)
        elif text == "_" and rest and _side(rest[0]) == "+":
            yield Token("MARK", "_+", rest.popleft().offset)
        elif text in ("^", "_", r"\sqrt"):
            if text == r"\sqrt" and rest and rest[0].text == "[":
                yield Token("UNKNOWN", r"\sqrt[", offset)
            yield Token("ROOT" if text == r"\sqrt" else "SCRIPT", text.lstrip("\\"), offset)
            yield from self._braced(rest, offset)
        elif text in _TWO_ARGUMENTS:
            yield Token(*_TWO_ARGUMENTS[text], offset)
            yield from self._braced(rest, offset)
            yield from self._braced(rest, offset)
        elif text in _ACCENTS or text in _BOLD or text in _UPRIGHT:
            yield from self._styled(piece, rest)
        elif text in (r"\underbrace", r"\overbrace"):
            yield from self._labelled(rest)
        elif text in (r"\overset", r"\stackrel"):  # A note on top of a relation.
            self.asides.append(self._argument(rest))
        elif table := _TABLE.fullmatch(text):
            shape = "cases" if "cases" in text else "matrix"
            yield Token("BEGIN" if table[1] == "begin" else "_END", shape, offset)
        elif text in _COMMANDS:
            yield Token(*_COMMANDS[text], offset)
        elif not _LAYOUT.fullmatch(text):
            yield Token("RELATION" if _OTHER_RELATION.fullmatch(text) else "UNKNOWN", text, offset)

    def _words(self, text: Piece, rest: deque[Piece]) -> Token:
        if stated := _STATED_IN_WORDS.search(re.sub(r"\$[^$]+\$", "", text.words)):
            raise FormulaError(
                rf"words are not checked, so move `{stated[0]}` out of the \text", text.offset
            )
        self.asides += [tokenise(maths.inside, self.asides) for maths in text.inside]
        is_called = text.words.isalpha() and rest and rest[0].text in ("(", "[")
        return Token("NAME" if is_called else "TEXT", python_name(text.words), text.offset)

    def _argument(self, rest: deque[Piece]) -> list[Token]:
        if not rest:
            return []
        piece = rest.popleft()
        return list(self._next(piece, deque() if piece.text.isdigit() else rest))

    def _braced(self, rest: deque[Piece], offset: int) -> list[Token]:
        return [Token("_LEFT", "{", offset), *self._argument(rest), Token("_RIGHT", "}", offset)]

    def _styled(self, style: Piece, rest: deque[Piece]) -> list[Token]:
        if rest and rest[0].text == "*":
            rest.popleft()
        inside = self._argument(rest)
        spelling = "".join(token.value for token in inside)
        if (style.text in _BOLD and spelling == "1") or (style.text, spelling) == (r"\mathbb", "I"):
            return [Token("NAME", "ones", style.offset)]
        if style.text in _BOLD:
            is_reals = (style.text, spelling) == (r"\mathbb", "R")
            return [Token("NAME", "reals", style.offset)] if is_reals else inside
        if style.text in _UPRIGHT:
            name = "top" if (style.text, spelling) == (r"\mathsf", "T") else python_name(spelling)
            return [Token("NAME", name, style.offset)]
        is_one = len(inside) == 1 or [token.value for token in inside[1:2]] == ["_"]
        if not is_one or not inside[0].value.isidentifier():
            return [Token("UNKNOWN", f"{style.text} over anything but one symbol", style.offset)]
        name = f"{inside[0].value}_{_ACCENTS[style.text][1]}"
        return [Token("NAME", _SPECIAL_NAMES.get(name, name), style.offset), *inside[1:]]

    def _labelled(self, rest: deque[Piece]) -> list[Token]:
        """Words under a brace are a caption. Any other label is a definition or a claim."""
        body = self._argument(rest)
        if not (rest and rest[0].text in ("_", "^")):
            return body
        offset = rest.popleft().offset
        label = self._argument(rest)
        if label and label[0].type == "RELATION":
            self.asides.append([*body, *label])
        elif label and label[0].type in ("LETTER", "NAME"):
            self.asides.append([*label, Token("RELATION", ":=", offset), *body])
        elif not all(token.type == "TEXT" for token in label):
            self.asides.append([*body, Token("RELATION", "=", offset), *label])
        return body


def _side(script: Piece) -> str:
    """The + of 0⁺."""
    text = "".join(piece.text for piece in script.inside or [script])
    return text if text in ("+", "-") else ""


def _numeral(digits: str, rest: deque[Piece]) -> str:
    while rest:
        if rest[0].text.isdecimal():
            digits += rest.popleft().text
        elif rest[0].text in (".", "{,}") and len(rest) > 1 and rest[1].text.isdigit():
            digits += rest.popleft().text.strip("{}")
        else:
            break
    return digits


def _pair_bars(tokens: list[Token]) -> list[Token]:
    """Decide whether each bar opens, closes or means "given"."""
    open_bars: list[list[int]] = [[]]
    for position, token in enumerate(tokens):
        following = [each.value for each in tokens[position + 1 : position + 2]]
        if token.type in OPENERS:
            open_bars.append([])
        elif token.type in CLOSERS and len(open_bars) > 1:
            open_bars.pop()
        elif token.type == "BAR" and token.value == "abs" and following == ["_"]:
            tokens[position] = Token("NAME", "at", token.offset)
        elif token.type == "BAR":
            bars, before = open_bars[-1], tokens[position - 1]
            if bars and before.type in OPERAND_ENDS and before.value not in FUNCTIONS:
                opening = bars.pop()
                tokens[opening] = Token("OPEN", token.value, tokens[opening].offset)
                tokens[position] = token._replace(type="CLOSE")
            else:
                tokens[position] = Token("SEPARATOR", "mid", token.offset)
                bars.append(position)
    return tokens
