r"""Equation numbers. KaTeX lacks `\label` and `\eqref`, so they are resolved before it runs."""

import re
from dataclasses import dataclass
from functools import lru_cache
from posixpath import dirname, relpath

from textbook.course import Course
from textbook.problems import AuthorError, suggestion
from textbook.render.placeholders import Kind, hide
from textbook.scanner import Formula, Page

_LABEL = re.compile(r"\\label\{([^{}]+)\}")
_REFERENCE = re.compile(r"\\(?P<bracketed>eq)?ref\{(?P<label>[^{}]+)\}")
_TAG = re.compile(r"\\tag\*?\{([^{}]*)\}")
_SELF_NUMBERING = re.compile(r"(\\(?:begin|end)\{(?:align|alignat|equation|gather))\}")
_EQUATION = re.compile(r"\\(?:begin|end)\{equation\*\}")


@dataclass(frozen=True)
class Equation:
    label: str
    number: str
    path: str


@dataclass(frozen=True)
class Equations:
    """Every labelled equation in the book. Lesson 3's are numbered 3.1, 3.2 and so on."""

    labelled: tuple[Equation, ...]
    course: Course

    @classmethod
    def of(cls, pages: list[Page], course: Course) -> Equations:
        numbered = (e for page in pages for e in _numbered(page, course.number_of(page.path)))
        return cls(tuple(numbered), course)

    def find(self, label: str, path: str) -> Equation:
        """A page's own labels come first."""
        named = [equation for equation in self.labelled if equation.label == label]
        match [equation for equation in named if equation.path == path] or named:
            case [equation]:
                return equation
            case []:
                guess = suggestion(label, (equation.label for equation in self.labelled))
                advice = guess or rf" Put \label{{{label}}} in the equation that it means."
                raise AuthorError(f"unknown label `{label}`.{advice}")
            case several:
                places = " and ".join(equation.path for equation in several)
                raise AuthorError(f"the label `{label}` is used in {places}. Rename one.")

    def resolved(self, tex: str, path: str) -> str:
        """TeX that KaTeX accepts, in which only labelled or tagged rows have a number."""

        def number_row(row: re.Match[str]) -> str:
            has_tag = _TAG.search(_reach(row, tex))
            return "" if has_tag else rf"\tag{{{self.find(row[1], path).number}}}"

        numbered = _LABEL.sub(number_row, tex)
        referring = _REFERENCE.sub(lambda ref: self._shown(ref, path), self.course.in_tex(numbered))
        return _EQUATION.sub("", _SELF_NUMBERING.sub(r"\1*}", referring))

    def markdown(self, formula: Formula, path: str) -> str:
        """A formula's placeholder and anchors, or a link if all it holds is a reference."""
        if reference := _REFERENCE.fullmatch(formula.tex.strip()):
            target = self.find(reference["label"], path)
            if self.course.omits(target.path):
                return f"(an equation of {self.course.named(target.path).name})"
            file = "" if target.path == path else relpath(target.path, dirname(path))
            return f"[{self._shown(reference, path)}]({file}#{anchor(target.label)})"
        anchors = (f'<span id="{anchor(label)}"></span>' for label in _LABEL.findall(formula.tex))
        kind: Kind = "display" if formula.display else "inline"
        return "".join(anchors) + hide(kind, self.resolved(formula.tex, path))

    def _shown(self, reference: re.Match[str], path: str) -> str:
        target = self.find(reference["label"], path)
        number = "omitted" if self.course.omits(target.path) else target.number
        return f"({number})" if reference["bracketed"] else number


def anchor(label: str) -> str:
    return "eq-" + re.sub(r"\W+", "-", label.removeprefix("eq:"))


def _reach(label: re.Match[str], tex: str) -> str:
    """The part of a formula that shares a label's number: its row, where rows are numbered."""
    if not re.search(r"\\begin\{(?:align|alignat|gather)\*?\}", tex):
        return tex
    return tex[: label.start()].split("\\\\")[-1] + tex[label.end() :].split("\\\\")[0]


@lru_cache(maxsize=1024)
def _numbered(page: Page, lesson: int | None) -> list[Equation]:
    equations, count = [], 0
    for formula in page.all(Formula):
        for label in _LABEL.finditer(formula.tex):
            tag = _TAG.search(_reach(label, formula.tex))
            count += not tag
            number = tag[1] if tag else f"{lesson}.{count}" if lesson else str(count)
            equations.append(Equation(label[1], number, page.path))
    return equations
