"""What a page states, as far as can be told without running anything."""

import ast
import doctest
import re
from contextlib import suppress
from functools import cache, cached_property, lru_cache

from textbook.formulas import FormulaError, Kind, kind_of
from textbook.givens import parse_given
from textbook.numerals import FRACTION_IN_TEX, IN_TEX
from textbook.problems import AuthorError
from textbook.project import Project
from textbook.scanner import Code, Directive, Excuse, Formula, Item, Numeral, Page, Tag, covers

_NOTEBOOK = re.compile(r"---[ \t]*\n(?:(?!---).*\n)*?(?:jupytext|jupyter):")
_HEADING = re.compile(r"^#{1,6}[ \t]", re.M)
_SUPPOSING = re.compile(
    r"\b(?:if|when|whenever|unless|whether|once|until|for|at|let|set|setting|put|take|case"
    r"|hypothesis|provided|suppose|assume|assuming)(?:\s+that)?[\s>*:]+"
    r"(?:\$[^$]+\$,?[\s>]+(?:and|or)[\s>]+)*$",
    re.I,
)
_RESULT_NEXT = re.compile(
    r"\b(?:is|are|mean|variance|deviation|error|probability|chance|density"
    r"|(?:divid|multipl)\w+\s(?:[^.,\n]{1,30}\s)?by)"
    r"(?:\s+(?:just|then|exactly|only|about))?[\s>*:]+$",
    re.I,
)
# A symbol with its accent and scripts, or a word, counts as one letter.
_SYMBOL = re.compile(
    r"(?:\\(?:hat|bar|tilde|math[a-z]+|text|operatorname)\s*)*"
    r"(?:\{[\w\\]+\}|\\[A-Za-z]+|[A-Za-z]|[\d.]+)(?:'|[_^](?:\{[^{}]*\}|\\[A-Za-z]+|.))*"
)
_ARITHMETIC = re.compile(r"[a)|!]\s*[-+]|/|^\W*a[\s{]*a")
_FUNCTION = re.compile(r"\be\^|\\(?:[dt]?frac|sqrt|log|exp|sum|prod|int)")
_NUMBER = rf"-?(?:{FRACTION_IN_TEX}|{IN_TEX})"
_AROUND_NUMBERS = r"(?:[][()\s.,+]|\\(?:pm|left|right|[$,; ]|(?:text|mathrm)\{[^}]*\}(?!\()))*"
# As in $25$, $[2, 5]$, $25\text{ mm}$ and $\Beta(2, 5)$: results, rather than algebra.
_NUMBERS_ALONE = re.compile(
    r"(?:(?:\\?[A-Z][a-z]+|\\(?:math|text|operator)[a-z]*(?:\{[^{}]+\}| \w))(?:\s|\\!|\\left)*\()?"
    rf"(?>{_AROUND_NUMBERS}{_NUMBER})+{_AROUND_NUMBERS}"
)


def is_lab(page: Page) -> bool:
    return bool(_NOTEBOOK.match(page.text))


def runnable(page: Page) -> list[Code]:
    return page.code("pycon", "python") if is_lab(page) else page.code("pycon")


def examples_in(code: Code) -> list[doctest.Example]:
    """A block's prompts. One that doctest cannot read has none; `flaws` reports it."""
    try:
        return doctest.DocTestParser().get_examples(code.source)
    except ValueError:
        return []


def output_rows(code: Code, example: doctest.Example) -> range:
    """The page's lines that hold an example's output, counted from 0."""
    lines = code.source.split("\n")
    first = example.lineno + 1
    while lines[first].lstrip().startswith("..."):
        first += 1
    return range(code.line + first, code.line + first + example.want.count("\n"))


def tag_parts(tag: Tag) -> list[ast.expr]:
    """The expressions between a tag's commas; none if it is not Python."""
    try:
        body = ast.parse(f"({tag.text}\n)", mode="eval").body
    except SyntaxError:
        return []
    return body.elts if isinstance(body, ast.Tuple | ast.List) else [body]


def tag_sources(tag: Tag) -> dict[Numeral, str]:
    """The Python that a tag gives for each of its last numerals, or `_` to pass over one."""
    return dict(zip(tag.numerals[::-1], map(ast.unparse, tag_parts(tag)[::-1]), strict=False))


def inventory_of(project: Project, page: Page) -> Inventory:
    return _inventory(page, project.macros)


class Inventory:
    def __init__(self, page: Page, macros: frozendict[str, str]) -> None:
        self.page = page
        self.kinds = {formula: _kind(formula.tex, macros) for formula in page.all(Formula)}
        after = {each.start: each for each in page.directives("equals")}
        self.equals = {f: after[f.end] for f in self.formulas(Kind.EXPRESSION) if f.end in after}
        """The lone expressions that a comment makes into claims, or passes over with `_`."""
        self.kinds |= {f: Kind.CLAIM for f, said in self.equals.items() if said.text != "_"}
        self.excuses: dict[Item, Excuse] = {excuse.target: excuse for excuse in page.all(Excuse)}
        self.tags = {numeral: tag for tag in page.all(Tag) for numeral in tag.numerals}
        """The only tag that could account for each numeral."""

    def formulas(self, *kinds: Kind) -> list[Formula]:
        return [formula for formula, kind in self.kinds.items() if kind in kinds]

    @cached_property
    def relations(self) -> set[Formula]:
        """The formulas that could turn out to be false."""
        return set(self.formulas(Kind.CLAIM, Kind.CONDITION, Kind.DEFINITION))

    @cached_property
    def lone_results(self) -> set[Formula]:
        """Expressions that the words before them offer as results, and that nothing checks."""
        text = self.page.text
        return {
            formula
            for formula in self.formulas(Kind.EXPRESSION)
            if (_ARITHMETIC.search(_SYMBOL.sub("a", formula.tex)) or _FUNCTION.search(formula.tex))
            and _RESULT_NEXT.search(text, max(formula.start - 60, 0), formula.start)
            and not (formula in self.equals or self.is_fully_tagged(formula))
            and not _NUMBERS_ALONE.fullmatch(formula.tex)
        }

    def is_supposed(self, formula: Formula) -> bool:
        return bool(_SUPPOSING.search(self.page.text, max(formula.start - 120, 0), formula.start))

    def tag_on(self, formula: Formula) -> Tag | None:
        return self.tags.get(formula.numerals[0]) if formula.numerals else None

    def is_fully_tagged(self, formula: Formula) -> bool:
        tag = self.tag_on(formula)
        return bool(tag and len(tag_parts(tag)) + bool(tag.fraction) >= len(formula.numerals))

    @cached_property
    def checked_formulas(self) -> list[Formula]:
        return [formula for formula in self.formulas(Kind.CLAIM) if formula not in self.excuses]

    @cached_property
    def numbers(self) -> dict[Numeral, Numeral | Formula]:
        """The numerals that need a source, each with the item that an excuse would be for."""
        numbers: dict[Numeral, Numeral | Formula] = {
            numeral: numeral for numeral in self.page.all(Numeral) if not numeral.structural
        }
        for formula in self.formulas(Kind.EXPRESSION):
            is_bare = _NUMBERS_ALONE.fullmatch(formula.tex)
            for numeral in formula.numerals:
                if "." in numeral.text or (is_bare and numeral.text not in ("0", "1")):
                    numbers[numeral] = formula
        return numbers

    @cached_property
    def checked_numbers(self) -> list[Numeral]:
        """On a page that passes. Of a tag that gives an array, some may be left uncounted."""
        checked = {numeral for numeral in self.numbers if not self.is_let_off(numeral)}
        for tag in self.page.all(Tag):
            checked |= {numeral for numeral, source in tag_sources(tag).items() if source != "_"}
        return sorted(checked, key=lambda numeral: numeral.start)

    @cached_property
    def echoes(self) -> list[Numeral]:
        """The checked numbers whose tags only repeat a numeral that is typed in their given."""
        echoes = []
        for tag in self.page.all(Tag):
            with suppress(AuthorError):
                typed = parse_given(given.text)[1] if (given := self.page.given_for(tag)) else {}
                for numeral, part in tag_sources(tag).items():
                    source = typed.get(part)
                    if source and not any(isinstance(n, ast.Name) for n in ast.walk(source)):
                        echoes.append(numeral)
        return echoes

    @cached_property
    def waivers(self) -> dict[Directive, range]:
        """Each `unchecked numbers:` directive, with the offsets over which it holds."""
        page, code = self.page, self.page.all(Code)
        marks = [match.start() for match in _HEADING.finditer(page.text)]
        headings = [mark for mark in marks if not covers(code, mark)]
        waivers = {}
        for directive in page.directives("unchecked numbers"):
            later = [heading for heading in headings if heading > directive.start]
            section = range(directive.start, min(later, default=len(page.text)))
            waivers[directive] = range(len(page.text)) if later == headings else section
        return waivers

    def is_let_off(self, numeral: Numeral) -> bool:
        waived = any(numeral.start in reach for reach in self.waivers.values())
        return waived or self.numbers[numeral] in self.excuses


_inventory = lru_cache(maxsize=256)(Inventory)


@cache
def _kind(tex: str, macros: frozendict[str, str]) -> Kind:
    try:
        return kind_of(tex, macros)
    except FormulaError:
        return Kind.CLAIM  # so that checking it reports what cannot be read
