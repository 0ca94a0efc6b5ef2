"""One build of the book: each page on its way into Markdown, and on its way out as HTML."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape

from textbook.checks.inventory import is_lab
from textbook.checks.report import report
from textbook.course import OPTIONAL, Course, link_edits, number_mistakes, without_omitted_terms
from textbook.givens import given_mistakes
from textbook.jobs import JobRunner
from textbook.labs.notebook import Addresses
from textbook.problems import AuthorError, Problem, suggestion
from textbook.questions import practice_markdown, split_questions, with_variants
from textbook.questions.withholding import is_withheld, public
from textbook.render import maths, placeholders, search, source
from textbook.render.contents import Contents
from textbook.render.copying import with_examples_marked
from textbook.render.equations import Equations
from textbook.render.figures import PageFigures
from textbook.render.glossary import (
    entry_mistakes,
    letter_index,
    passage_marks,
    terms_of,
    with_passages,
    with_terms_linked,
)
from textbook.render.katex import Katex, katex_with
from textbook.render.lab import Lab, output_places
from textbook.render.mistakes import layout_mistakes, opening_mistakes, tex_mistakes
from textbook.render.prepare import in_place_of, prepared
from textbook.render.sheet import sheet_anchor, sheet_markdown
from textbook.scanner import Directive, Edit, Page, read_page, scan

GLOSSARY = "glossary.md"

_TITLE = re.compile(r"^# .*\n", re.M)
_OPENING = re.compile(r'<p class="opening">.*?</p>', re.S)
_CODE = re.compile(placeholders.pattern("code"))
_TABLE = re.compile(r"<table>.*?</table>", re.S)
_MATHS_HEADING = re.compile(rf"(<th\b[^>]*>)({placeholders.pattern('inline')})</th>")
# The space in "3 kg" and "lesson 3" should not end a line.
_TIED = re.compile(
    r"(?P<code><code.*?</code>)| (?:(?<=[\dz] )(?=(?:kg|g|mm)\b)|(?<=esson )(?=\d))", re.S
)
_ATTRIBUTE = re.compile(r'(?:aria-label|alt|title)="[^"]*zzinline[^"]*"')


@dataclass
class Chapter:
    """A page, and all that the build has made of it so far."""

    page: Page
    basis: object
    """All that it is made from. While that stays the same, a later build can take it as it is."""
    figures: PageFigures
    variants: Callable[[], tuple[str, list[Problem]]]
    lab: Lab | None
    problems: list[Problem] = field(default_factory=list)
    markdown: str = ""
    html: str = ""
    sections: tuple[search.Section, ...] = ()
    files: dict[str, bytes] = field(default_factory=dict)
    """What is published beside the page."""

    def complain(self, about: str, message: str) -> None:
        """Report a mistake at the first line that holds the text that it is about."""
        self.problems.append(self.page.problem_at(self.page.text.find(about), message))


class Book:
    def __init__(
        self,
        runner: JobRunner,
        uris: Mapping[str, str],
        addresses: Addresses,
        earlier: Mapping[str, Chapter],
    ) -> None:
        """`uris` has the pages' paths within docs, in order, each with its heading in `nav`.

        `earlier` has the chapters of a build whose code and settings were the same.
        """
        self.project = project = runner.project
        self.katex = katex_with(project.macros)
        docs = project.relative(project.docs)
        written = {uri: read_page(project.docs / uri, f"{docs}/{uri}") for uri in uris}
        pages = {uri: public(page) for uri, page in written.items()}
        omitted = [
            read_page(file, f"{docs}/{uri}")
            for file in project.pages()
            if (uri := project.relative(file).removeprefix(f"{docs}/")).startswith(OPTIONAL)
            if uri not in uris
        ]
        self.lessons = [page for uri, page in pages.items() if uri.startswith("lessons/")]
        self.course = Course.of(self.lessons, omitted)
        if omitted and GLOSSARY in pages:
            pages[GLOSSARY] = without_omitted_terms(pages[GLOSSARY], self.course, pages.values())
        if GLOSSARY in pages:
            pages[GLOSSARY] = with_passages(pages[GLOSSARY], pages)
        self.terms = terms_of(pages[GLOSSARY]) if GLOSSARY in pages else ()
        self.repository = addresses.repository
        self.pages = list(pages.values())
        parts = {pages[uri].path: part for uri, part in uris.items()}
        self.contents = Contents(self.course, self.lessons, parts)
        self.equations = Equations.of(self.pages + omitted, self.course)
        self.withheld = {uri: page for uri, page in written.items() if is_withheld(page)}
        shared = self.equations, self.terms, addresses
        bases = {
            uri: (written[uri], page, shared, self.pages if _quotes_others(page) else None)
            for uri, page in pages.items()
        }
        kept = {
            uri: chapter
            for uri, chapter in earlier.items()
            if chapter.html and not chapter.problems and chapter.basis == bases.get(uri)
        }
        new = {uri: page for uri, page in pages.items() if uri not in kept}
        # The workers start on everything before anything is waited for, and on the longest first.
        labs = {uri: Lab(uri, page, runner, addresses) for uri, page in new.items() if is_lab(page)}
        variants = {uri: with_variants(self.withheld.get(uri, new[uri]), runner) for uri in new}
        self.chapters = kept | {
            uri: Chapter(page, bases[uri], PageFigures(page, runner), variants[uri], labs.get(uri))
            for uri, page in new.items()
        }
        for uri in new:
            self.chapters[uri].markdown = self._markdown(uri, self.chapters[uri])
        self.katex.learn(s for uri in new for s in maths.sources_in(self.chapters[uri].markdown))

    def finish(self, uri: str, html: str, glossary_url: str) -> None:
        """Fills the placeholders in a page's HTML, and links its terms to the glossary."""
        chapter = self.chapters[uri]
        page = chapter.page
        chapter.sections = _sections(_OPENING.sub("", html), self.katex)
        if uri.startswith(("lessons/", "labs/")):
            html = with_terms_linked(html, uri, self.terms, glossary_url)
        html = with_examples_marked(html, self.project.prelude)
        html, questions = _typeset(chapter.figures.place(html), page, self.katex)
        chapter.files = dict(chapter.figures.files)
        if questions:
            chapter.files["questions.json"] = questions.encode()
        if chapter.lab:
            html = chapter.lab.place(html)
            chapter.files |= chapter.lab.files(self.equations)
            chapter.problems += chapter.lab.problems
        chapter.problems += [
            *_mistakes(page, self.equations, self.katex),
            *given_mistakes(page, self.project),
            *chapter.figures.problems,
            *(entry_mistakes(page, self.chapters) if uri == GLOSSARY else ()),
        ]
        chapter.html = html

    def plain(self, html: str) -> str:
        return maths.as_plain_text(html, self.katex)

    def _markdown(self, uri: str, chapter: Chapter) -> str:
        text, problems = chapter.variants()
        chapter.problems += problems
        expanded = scan(text, chapter.page.path)
        edits = output_places(expanded) if chapter.lab else []
        edits += [*link_edits(expanded, self.course), *self._opening(chapter, expanded)]
        edits += passage_marks(expanded, uri, self.terms)
        for directive in expanded.all(Directive):
            try:
                if directive.name == "sheet":
                    edits.append(sheet_anchor(expanded, directive))
                elif markdown := self._expansion(directive, chapter):
                    edits.append(in_place_of(expanded, directive, markdown))
            except AuthorError as error:
                chapter.complain(text[directive.start : directive.end], str(error))
        return prepared(expanded.edited(edits), expanded.path, self.equations, self.project.prelude)

    def _opening(self, chapter: Chapter, expanded: Page) -> list[Edit]:
        title = _TITLE.search(expanded.text)
        if not (title and chapter.page in self.lessons):
            return []
        try:
            return [(title.end(), title.end(), f"\n{self.contents.opening(chapter.page)}\n\n")]
        except AuthorError as error:
            chapter.complain("needs:", str(error))
            return []

    def _expansion(self, directive: Directive, chapter: Chapter) -> str | None:
        if directive.name == "source":
            code = source.quoted(self.project.package, directive.text)
            return f"```{{ .python .source }}\n{code}\n```"
        if directive.name != "generated":
            return None
        if directive.text.startswith("route "):
            return self.contents.route(chapter.page, directive.text.removeprefix("route "))
        generators: dict[str, Callable[[], str]] = {
            "checks": lambda: report(self.project, self.pages),
            "contents": lambda: self.contents.table(chapter.page),
            "start": lambda: self.contents.start(chapter.page),
            "formulas": lambda: sheet_markdown(self.lessons),
            "install": lambda: _installing(self.repository),
            "letters": lambda: letter_index(chapter.page),
            "practice": lambda: practice_markdown(self.lessons),
        }
        if chapter.lab:
            generators["notebook"] = chapter.lab.offer
        if directive.text not in generators:
            guess = suggestion(directive.text, generators)
            raise AuthorError(f"nothing generates `{directive.text}`.{guess}")
        return generators[directive.text]()


def _quotes_others(page: Page) -> bool:
    return any(each.text not in ("notebook", "letters") for each in page.directives("generated"))


def _installing(repository: str) -> str:
    if not repository:
        return (
            "Clone this site's repository, and then:\n\n```sh\npip install path/to/the/clone\n```"
        )
    command = f"pip install git+{repository}"
    return f"Install it from [its repository]({repository}), with git:\n\n```sh\n{command}\n```"


@lru_cache(maxsize=1024)
def _mistakes(page: Page, equations: Equations, katex: Katex) -> list[Problem]:
    return [
        *page.problems,
        *opening_mistakes(page),
        *layout_mistakes(page),
        *number_mistakes(page, equations.course),
        *tex_mistakes(page, equations, katex),
    ]


@lru_cache(maxsize=512)
def _sections(html: str, katex: Katex) -> tuple[search.Section, ...]:
    katex.learn(maths.sources_in(html))
    without_figures = re.sub(placeholders.pattern("figure", "output"), "", html)
    return search.sections(maths.as_plain_text(without_figures, katex))


@lru_cache(maxsize=512)
def _typeset(html: str, page: Page, katex: Katex) -> tuple[str, str | None]:
    # Screen readers repeat a column's heading at each cell, and only as plain text.
    html = _MATHS_HEADING.sub(r'\1<span role="math" aria-label="\2">\2</span></th>', html)
    html = _ATTRIBUTE.sub(lambda attribute: maths.as_plain_text(attribute[0], katex), html)
    html = _TIED.sub(lambda match: match["code"] or "\u00a0", html)
    html = _CODE.sub(lambda code: escape(placeholders.content(code)), html)
    # A wide table scrolls inside its wrapper, and not the page with it.
    html = _TABLE.sub(r'<div class="table">\g<0></div>', html)
    return split_questions(maths.fill(html, katex), page)
