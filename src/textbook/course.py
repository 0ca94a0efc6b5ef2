"""The lessons in the order of `nav`, and the links to them, whose numbers the build supplies."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath
from posixpath import dirname, join, normpath

from textbook.problems import AuthorError, Problem, suggestion
from textbook.scanner import Code, Comment, Edit, Formula, Page, covers, scan

OPTIONAL = ("lessons/", "labs/")
"""A page in these folders that is left out of `nav` is left out of the book."""

_LINK = re.compile(
    r"(?<!!)\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\])*)\]"
    r"(?P<to>\((?P<file>[^\s():#]+\.(?:md|ipynb))[^()\n]*\)(?:\{[^{}\n]*\})?)"
)
_GLOSSARY_ENTRY = re.compile(r"^.*\{ *#([\w-]+).*\n:.*(?:\n +.*)*", re.M)
_NUMBER = re.compile(r"(?<=\b[Ll]esson\s)\d+\b|^\d+$")
_MENTION = re.compile(
    rf'(`+)[^`\n]+\1|{_LINK.pattern}|(?P<bare>(?<!["“])\b[Ll]essons?\s\d+\b(?![.,/]\d| ?%))'
)


@dataclass(frozen=True)
class Destination:
    """A lesson, or any page that is left out. Those have no number."""

    path: str
    title: str
    number: int | None

    @property
    def name(self) -> str:
        if self.number:
            return f"lesson {self.number}"
        return f"the omitted {'lab' if '/labs/' in self.path else 'lesson'} “{self.title}”"


@dataclass(frozen=True)
class Course:
    entries: tuple[Destination, ...]

    @classmethod
    def of(cls, lessons: list[Page], omitted: list[Page]) -> Course:
        numbered = (
            Destination(page.path, page.title, n) for n, page in enumerate(lessons, start=1)
        )
        return cls((*numbered, *(Destination(page.path, page.title, None) for page in omitted)))

    def number_of(self, path: str) -> int | None:
        return next((entry.number for entry in self.entries if entry.path == path), None)

    def omits(self, path: str) -> bool:
        return any(entry.path == path and not entry.number for entry in self.entries)

    def named(self, name: str) -> Destination:
        """The lesson whose file has this name, with or without its ending."""
        known = {PurePosixPath(entry.path).stem: entry for entry in self.entries}
        if (stem := PurePosixPath(name).stem) not in known:
            raise AuthorError(f"there is no lesson `{name}`.{suggestion(stem, known)}")
        return known[stem]

    def target(self, link: re.Match[str], path: str) -> Destination | None:
        file = normpath(join(dirname(path), link["file"]))
        return next((entry for entry in self.entries if entry.path == file), None)

    def in_tex(self, tex: str) -> str:
        """A formula cannot hold a link, so there it becomes words."""
        return _LINK.sub(lambda link: _words(link, self.named(link["file"]), short=True), tex)


def _words(link: re.Match[str], entry: Destination, short: bool = False) -> str:
    words = link["words"]
    if re.fullmatch(r"[Ll]esson(\s\d+)?", words):
        name = "an omitted lesson" if short and not entry.number else entry.name
        return name[0].upper() + name[1:] if words[0] == "L" else name
    return _NUMBER.sub(str(entry.number or f"“{entry.title}”"), words)


@lru_cache(maxsize=512)
def _mentions(page: Page) -> list[re.Match[str]]:
    """Links, and lessons named by number alone, outside comments and samples of Markdown."""
    hidden = [*page.all(Comment), *page.code("markdown")]
    return [m for m in _MENTION.finditer(page.text) if not m[1] and not covers(hidden, m.start())]


@lru_cache(maxsize=512)
def link_edits(page: Page, course: Course) -> list[Edit]:
    """`[lesson](priors.md)` gains its number. A link to what is left out becomes words."""
    verbatim = [*page.all(Code), *page.all(Formula)]
    return [
        (*link.span(), f"[{words}]{link['to']}" if entry.number else words)
        for link in _mentions(page)
        if link["file"] and (entry := course.target(link, page.path))
        if not covers(verbatim, link.start())
        if (words := _words(link, entry)) != link["words"] or not entry.number
    ]


def number_mistakes(page: Page, course: Course) -> Iterator[Problem]:
    """Typed numbers of lessons that are wrong, or that nothing would keep right."""
    for match in _mentions(page):
        place = match.start()
        if match["bare"] and "/contributing/" not in page.path:  # a guide may give an example
            message = "Write `[lesson](its-file.md)`, or leave the number out."
            yield page.problem_at(place, f"`{match[0]}` could go stale. {message}")
        elif match["file"] and (entry := course.target(match, page.path)) and entry.number:
            typed = _NUMBER.search(match["words"])
            if typed and int(typed[0]) != entry.number:
                advice = f"Write `[lesson]({match['file']})`, and the build supplies the number."
                yield page.problem_at(place, f"this is {entry.name}, not {typed[0]}. {advice}")


def without_omitted_terms(glossary: Page, course: Course, pages: Iterable[Page]) -> Page:
    """Blanks each entry that only omitted lessons explain, unless a page links to it."""
    linked = {anchor for page in pages for anchor in re.findall(r"#([\w-]+)\)", page.text)}

    def entry(match: re.Match[str]) -> str:
        lessons = [course.target(link, glossary.path) for link in _LINK.finditer(match[0])]
        is_omitted = lessons and all(lesson and not lesson.number for lesson in lessons)
        return "\n" * match[0].count("\n") if is_omitted and match[1] not in linked else match[0]

    return scan(_GLOSSARY_ENTRY.sub(entry, glossary.text), glossary.path)
