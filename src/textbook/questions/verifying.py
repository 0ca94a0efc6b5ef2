"""What `textbook check` does with a page: the usual checks, and those of its questions."""

from collections.abc import Iterator
from functools import partial

from textbook.checks.page import Visit, check_page
from textbook.problems import Problem
from textbook.project import Project
from textbook.questions.answers import kinds_of
from textbook.questions.reading import questions_in
from textbook.questions.rules import question_problems
from textbook.scanner import Item, Page


def check_with_questions(project: Project, page: Page) -> Iterator[Problem]:
    yield from question_problems(page)
    visits: dict[Item, Visit] = {
        anchor: partial(kind.verify, question)
        for question in questions_in(page)
        for kind in kinds_of(question)
        if (anchor := kind.anchor(question))
    }
    yield from check_page(project, page, visits)
