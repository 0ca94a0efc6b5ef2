"""The questions of a page, and its problems, each of whose parts is a question too."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from string import ascii_lowercase

from textbook.checks.examples import examples_in_scope
from textbook.scanner import Block, Directive, Given, Item, Numeral, Page, Tag

CHOICES = ("right", "wrong")
HELP = (*CHOICES, "hint", "solution")
"""The blocks inside a question."""

_ID = re.compile(r"""attrs:\s*\{\s*id:\s+(["']?)(?P<id>[a-z][a-z0-9-]*)\1\s*\}""")
_MARKS = re.compile(r"marks:\s+([1-9]\d?)")


@dataclass(frozen=True)
class Exercise:
    """What a question and a problem have in common."""

    page: Page
    block: Block

    @property
    def id(self) -> str | None:
        options = _ID.fullmatch(self.block.options)
        return options["id"] if options else None

    @property
    def key(self) -> str:
        """The name under which a reader's browser remembers it."""
        return f"{PurePosixPath(self.page.path).stem}/{self.id}"


@dataclass(frozen=True)
class Question(Exercise):
    @property
    def answers(self) -> list[Tag]:
        return [tag for tag in self.page.all(Tag, self.block) if tag.is_answer and tag.numerals]

    @property
    def answer_numeral(self) -> Numeral | None:
        """What readers must find, if this is a numeric question."""
        return next((tag.fraction or tag.numerals[-1] for tag in self.answers), None)

    @property
    def answer(self) -> str | None:
        return numeral.text if (numeral := self.answer_numeral) else None

    @cached_property
    def given(self) -> Given | None:
        """The given that the question opens with, rather than one that it inherits."""
        return next(filter(self.asks, self.page.all(Given, self.block)), None)

    def blocks(self, *kinds: str) -> list[Block]:
        return self.page.blocks(*kinds, within=self.block)

    def directives(self, name: str) -> list[Directive]:
        return self.page.directives(name, self.block)

    def asks(self, item: Item) -> bool:
        """Whether the item is in what readers see before they ask for help."""
        return not any(block.holds(item) for block in self.blocks(*HELP))


@dataclass(frozen=True)
class ProblemPart(Question):
    problem: ExamProblem
    letter: str

    @property
    def id(self) -> str | None:
        return self.problem.id and f"{self.problem.id}.{self.letter}"

    @property
    def marks(self) -> int:
        """Zero if they are not given."""
        options = _MARKS.fullmatch(self.block.options)
        return int(options[1]) if options else 0


@dataclass(frozen=True)
class ExamProblem(Exercise):
    @property
    def parts(self) -> list[ProblemPart]:
        blocks = self.page.blocks("part", within=self.block)
        lettered = zip(blocks, ascii_lowercase, strict=False)
        return [ProblemPart(self.page, block, self, letter) for block, letter in lettered]


def exercises_in(page: Page) -> list[Question | ExamProblem]:
    return [
        Question(page, block) if block.kind == "question" else ExamProblem(page, block)
        for block in page.blocks("question", "problem")
    ]


def questions_in(page: Page) -> list[Question]:
    """All that takes one answer: the questions, and the parts of the problems."""
    return [
        question
        for exercise in exercises_in(page)
        for question in (exercise.parts if isinstance(exercise, ExamProblem) else [exercise])
    ]


def examples_above(page: Page, item: Item) -> tuple[str, ...]:
    """The code on which the names at an item may depend."""
    return tuple(code.source for code in examples_in_scope(page, item))
