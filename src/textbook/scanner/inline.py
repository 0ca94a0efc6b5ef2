"""The second pass: maths, figures, numerals and comments in the prose."""

import re
from bisect import bisect_left

from textbook.numerals import FRACTION_IN_TEX, IN_PROSE, IN_TEX, IN_WORDS, WORDS_START
from textbook.problems import suggestion
from textbook.scanner.items import (
    Comment,
    Count,
    Directive,
    Dollar,
    Excuse,
    Formula,
    Given,
    Image,
    Item,
    Numeral,
    Tag,
)
from textbook.scanner.structure import is_ratio, is_structural

DIRECTIVES = (
    "alt",
    "answer in",
    "equals",
    "generated",
    "inputs",
    "returns",
    "sheet",
    "sign",
    "source",
    "unchecked numbers",
)

# No span runs past the end of its paragraph, so one missing delimiter cannot swallow the page.
_WRAP = r"\n(?![ \t>]*(?:\n|\0|$))"
_ANY = rf"(?:[^\n\0]|{_WRAP})"
_INLINE_TEX = rf"(?:\\.|[^\\$`\n\0]|{_WRAP})+?"
_ENVIRONMENT = r"(?:align|alignat|aligned|equation|gather|gathered|split|cases)\*?"
_TOKEN = re.compile(
    # Nothing starts at a space or at most letters, and saying so saves most of the time.
    rf"(?=[^ \n\0A-Za-z]|(?<![a-z])(?:{WORDS_START}|http))(?:"
    + "|".join(
        [
            r"(?P<fence>`{3,}|~{3,})[ {.]*math\b.*(?P<fenced>\n[^\0]*?\n)[ \t>]*(?P=fence)",
            rf"(?P<code>(?P<ticks>`+)(?!`){_ANY}*?(?<!`)(?P=ticks)(?!`))",
            r"(?P<comment><!--(?P<said>(?:(?!<!--)[\s\S])*?)-->)",
            rf"(?P<display>\$\$(?P<dollars>{_ANY}+?)\$\$|\\\[(?P<brackets>{_ANY}+?)\\\]"
            rf"|(?P<bare>\\begin\{{(?P<name>{_ENVIRONMENT})\}}{_ANY}*?\\end\{{(?P=name)\}}))",
            # In "$5 or $10" the second dollar follows a space and precedes a digit.
            rf"(?P<inline>\$(?![\s$])(?P<tight>{_INLINE_TEX})(?<!\s)\$(?!\d)"
            rf"|\$`(?P<quoted>{_INLINE_TEX})`\$"
            rf"|(?<!\d )(?<!\d)\$ (?P<padded>{_INLINE_TEX}) \$(?!\d)"
            rf"|\\\((?P<parentheses>{_ANY}+?)\\\)|(?P<reference>\\(?:eq)?ref\{{[^{{}}\n]+\}}))",
            rf"(?P<unclosed>\$\$|\\[\[(]|<!--|(?<!\w)\$(?=[A-Za-z]| ?\\)"
            rf"|\\begin\{{{_ENVIRONMENT}\}})",
            r"(?P<escape>\\\$)",
            rf"(?=(?P<image>!\[(?P<alt>(?:(?!\]\(){_ANY})*)\]"
            r"\((?:[./\w-]*/)?figures/(?P<figure>[\w-]+)\.svg\)(?P<classes>\{[^}\n]*\})?))!",
            # Digits in addresses, tags, attributes, footnote marks and entities are not numbers.
            r"(?P<markup>\\.|\]\([^)\s]*\)|</?[A-Za-z][^<>$\n]*>|https?://[^\s)>]+"
            r"|\{:? *[#.][^}\n]*\}|\[\^[^]\n]+\]|&#?\w+;)",
            r"(?P<unreadable>\d+[⁻⁰¹²³⁴-⁹]+|[⅐-⅒⅕-⅞])",
            rf"(?P<numeral>{IN_PROSE})",
            rf"(?P<words>{IN_WORDS})",
        ]
    )
    + ")"
)
_TEX_GROUPS = (
    *("fenced", "dollars", "brackets", "bare"),
    *("tight", "quoted", "padded", "parentheses", "reference"),
)
_TEX_NUMERAL = re.compile(rf"\\(?:label|eqref|ref|tag\*?)\{{[^}}]*\}}|(?P<numeral>{IN_TEX})")
_LAST_FRACTION = re.compile(rf"({FRACTION_IN_TEX})[\s.,]*(?:[$`~]+|\\[])])\s*\Z")
_TAG_NEXT = re.compile(r"[*_]*<!--\s*(?:answer\s*)?=")
_REPORTING = re.compile(r"\b(?:our|these|those|held|had|saw|gave|got|showed)\s+\Z", re.I)
_NEXT_WORD = re.compile(r"\s+([a-z]+)")
_FURTHER = re.compile(r"\s+[a-z]+\s+(?:and|in)\s+")
_TAG = re.compile(r"(?P<answer>answer\s*)?=\s*(?P<text>.*)", re.S)
_NAMED = re.compile(r"(?P<name>[a-z ]+?)\s*:\s*(?P<text>.*)", re.S | re.I)
_PARAGRAPH_BREAK = re.compile(r"\n[ \t>]*(?:\n|\0)")


def scan_inline(prose: str) -> tuple[list[Item], list[tuple[int, str]]]:
    """Returns the items, and (line, message) problems."""
    scanner = _InlineScanner(prose)
    scanner.run()
    return sorted(scanner.items + scanner.counts, key=lambda item: item.start), scanner.problems


class _InlineScanner:
    def __init__(self, prose: str) -> None:
        self.prose = prose
        self.line_ends = [match.start() for match in re.finditer("\n", prose)]
        self.items: list[Item] = []
        self.counts: list[Item] = []  # apart, as tags and excuses look back past them
        self.problems: list[tuple[int, str]] = []
        self.waiting_excuse: Comment | None = None

    def run(self) -> None:
        for token in _TOKEN.finditer(self.prose):
            place = self.place(*token.span())
            if token["comment"]:
                self.comment(Comment(*place, token["said"].strip()))
            elif token["fenced"] or token["display"] or token["inline"]:
                self.add_statement(self.formula(token))
            elif token["numeral"]:
                structural = is_structural(self.prose, token.start())
                self.add_statement(Numeral(*place, token[0], structural))
            elif token["words"]:
                self.words(token)
            elif token["image"]:
                interactive = ".interactive" in (token["classes"] or "")
                place = self.place(*token.span("image"))
                self.items.append(Image(*place, token["figure"], token["alt"], interactive))
            elif token["escape"]:
                self.items.append(Dollar(*place))
            elif token["unreadable"]:
                message = f"{token[0]} cannot be checked. Write it as maths, between dollars."
                self.problems.append((place[0], message))
            elif token["unclosed"]:
                advice = " For a dollar sign, write \\$." if token[0] == "$" else ""
                message = f"this {token[0]} is never closed. Close it before the next blank line."
                self.problems.append((place[0], message + advice))
        if self.waiting_excuse:
            message = "there is no formula or number here to excuse. Remove this comment."
            self.problems.append((self.waiting_excuse.line, message))

    def place(self, start: int, end: int) -> tuple[int, int, int]:
        return bisect_left(self.line_ends, start) + 1, start, end

    def line_start(self, offset: int) -> int:
        return self.prose.rfind("\n", 0, offset) + 1

    def formula(self, token: re.Match[str]) -> Formula:
        group = next(name for name in _TEX_GROUPS if token[name])
        tex = token[group]
        if self.prose[self.line_start(token.start()) : token.start()].lstrip().startswith(">"):
            tex = re.sub(r"\n[ \t>]*", "\n", tex)
        numerals = tuple(
            Numeral(*self.place(*match.span()), match[0])
            for match in _TEX_NUMERAL.finditer(self.prose, *token.span(group))
            if match["numeral"]
        )
        return Formula(*self.place(*token.span()), tex, not token["inline"], numerals)

    def words(self, token: re.Match[str]) -> None:
        """Most numbers in words are no results: "the two models". Those are passed over."""
        start, end = token.span()
        needs_source = is_ratio(self.prose, start, end)
        if needs_source or _TAG_NEXT.match(self.prose, end):
            self.add_statement(Numeral(*self.place(start, end), token[0], not needs_source))
        elif (noun := _NEXT_WORD.match(self.prose, end)) and (
            _REPORTING.search(self.prose, max(0, start - 20), start)
            or (self.counts and _FURTHER.fullmatch(self.prose, self.counts[-1].end, start))
        ):
            self.counts.append(Count(*self.place(start, end), token[0], noun[1]))

    def add_statement(self, statement: Formula | Numeral) -> None:
        self.items.append(statement)
        if excuse := self.waiting_excuse:
            self.items.append(Excuse(**vars(excuse), target=statement))
            self.waiting_excuse = None

    def comment(self, comment: Comment) -> None:
        place = comment.line, comment.start, comment.end
        tag, named = _TAG.fullmatch(comment.text), _NAMED.fullmatch(comment.text)
        name, text = (named["name"].lower(), named["text"]) if named else (comment.text, "")
        known = ("given", "unchecked", *DIRECTIVES)
        if tag:
            numerals = self.numerals_before(comment.start)
            fraction = self.fraction_before(comment.start)
            self.items.append(Tag(*place, tag["text"], numerals, bool(tag["answer"]), fraction))
            if not numerals:
                self.problems.append((comment.line, "put this tag straight after its number."))
        elif name in known and not text:
            needed = "its reason" if name.startswith("unchecked") else "something"
            self.problems.append((comment.line, f"`{name}:` needs {needed} after the colon."))
        elif name == "given":
            self.items.append(Given(*place, text))
        elif name == "unchecked":
            self.excuse(Comment(*place, " ".join(text.split())))
        elif name in DIRECTIVES:
            self.items.append(Directive(*place, " ".join(text.split()), name))
        elif named and (guess := suggestion(name, known)):
            self.problems.append((comment.line, f"`{name}:` is not a known instruction.{guess}"))
        else:
            self.items.append(comment)

    @property
    def previous(self) -> Item | None:
        return self.items[-1] if self.items else None

    def excuse(self, comment: Comment) -> None:
        line_start = self.line_start(comment.start)
        if isinstance(self.previous, Formula | Numeral) and self.previous.end > line_start:
            self.items.append(Excuse(**vars(comment), target=self.previous))
        else:
            self.waiting_excuse = comment

    def fraction_before(self, offset: int) -> Numeral | None:
        if isinstance(self.previous, Formula) and (
            fraction := _LAST_FRACTION.search(self.prose, self.previous.start, offset)
        ):
            return Numeral(*self.place(*fraction.span(1)), fraction[1])
        return None

    def numerals_before(self, offset: int) -> tuple[Numeral, ...]:
        if isinstance(last := self.previous, Formula) and not self.prose[last.end : offset].strip():
            return last.numerals
        numerals: list[Numeral] = []
        for item in reversed(self.items):
            if isinstance(item, Tag) or _PARAGRAPH_BREAK.search(self.prose, item.end, offset):
                break
            if isinstance(item, Numeral):
                numerals.append(item)
            offset = item.end
        return tuple(reversed(numerals))
