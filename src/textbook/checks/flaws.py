"""Mistakes that would let a statement slip past the checks. Finding them runs no code."""

import doctest
import re
from collections.abc import Iterator

from textbook.checks.inventory import inventory_of
from textbook.course import OPTIONAL
from textbook.givens import given_mistakes
from textbook.problems import Problem
from textbook.project import Project
from textbook.scanner import Code, Comment, Page, covers

_PROMPT = re.compile(r"^(?:[ \t]*>[ \t])*[ \t]*>>> ", re.M)


def flaws(project: Project, page: Page) -> Iterator[Problem]:
    yield from page.problems
    yield from _stray_prompts(page)
    for code in page.code("pycon"):
        yield from _ignored_lines(page, code)
    yield from given_mistakes(page, project)
    inventory = inventory_of(project, page)
    for formula in inventory.lone_results - inventory.excuses.keys():
        message = (
            f"${formula.tex}$ reads as a result, and nothing checks it. State a relation, or "
            "follow it with `<!-- equals: expression -->`, or `<!-- equals: _ -->` if it is none."
        )
        yield page.problem(formula, message)
    for each in page.directives("equals"):
        if each not in inventory.equals.values():
            yield page.problem(each, "put `equals:` straight after a formula that has no relation.")
    if any((project.root / page.path).is_relative_to(project.docs / f) for f in OPTIONAL):
        for waiver in inventory.waivers:
            message = "`unchecked numbers:` is not for lessons or labs. Tag or excuse each number."
            yield page.problem(waiver, message)


def _stray_prompts(page: Page) -> Iterator[Problem]:
    """Prompts outside `pycon` blocks. Those in a sample of Markdown are only being quoted."""
    homes = [*page.code("pycon", "markdown"), *page.all(Comment)]
    for prompt in _PROMPT.finditer(page.text):
        if not covers(homes, prompt.start()):
            message = "this `>>>` is never run. Put it in a ```pycon block."
            yield page.problem_at(prompt.start(), message)


def _ignored_lines(page: Page, code: Code) -> Iterator[Problem]:
    """Whatever doctest would pass over in a `pycon` block."""
    row = 0
    try:
        parts = doctest.DocTestParser().parse(code.source)
    except ValueError as error:
        number, reason = re.findall(r"line (\d+) of the .*? for <string> (.*)", str(error))[0]
        message = f"this example {reason}. Write `>>> code`, with its output straight beneath."
        yield Problem(page.path, code.line + int(number), message)
        return
    if not any(isinstance(part, doctest.Example) for part in parts):
        yield page.problem(code, "this pycon block runs nothing. Start its code with `>>> `.")
        return
    lines = code.source.split("\n")
    for part in parts:
        if isinstance(part, doctest.Example):
            row = part.lineno
            if part.options.get(doctest.SKIP):
                yield Problem(page.path, code.line + 1 + row, "every example runs. Remove +SKIP.")
        elif stray := part.strip().partition("\n")[0].strip():
            row = next(r for r in range(row, len(lines)) if lines[r].strip() == stray)
            message = (
                "this line is neither code nor output, so nothing checks it. Start it with `>>> `, "
                "or write <BLANKLINE> for the empty line of output above it."
            )
            yield Problem(page.path, code.line + 1 + row, message)
