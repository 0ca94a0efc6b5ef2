"""An answer that is code: a function that must return what the package does."""

import ast
import inspect
import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from markdown.util import AtomicString

from textbook.checks.page import Scope
from textbook.givens import prelude
from textbook.jobs import JobRunner
from textbook.problems import AuthorError, Problem
from textbook.project import Project
from textbook.python.marking import TRIALS, Task, mark, trials_of
from textbook.questions.answers.kind import AnswerKind, Complaint, Version, Versions
from textbook.questions.reading import Question
from textbook.scanner import Block, Code, Directive, Edit

FEWEST_ROWS = 5


class CodeAnswer(AnswerKind):
    name = "code"
    marks = 3

    def anchor(self, question: Question) -> Directive | None:
        return next(iter(question.directives("returns")), None)

    def complaints(self, question: Question) -> Iterator[Complaint]:
        first, *others = question.directives("returns")
        for other in others:
            yield other, "there is a `returns:` already. For a second function, make another part."
        if not _function(_starter(question)):
            yield (
                first,
                "give the starting code before the hint: a `python` block that ends in a `def`.",
            )
        if not any(_code_in(question, block) for block in question.blocks("solution")):
            yield first, "give the model answer in the solution, as a `python` block."
        if len(question.directives("inputs")) != 1:
            yield first, "draw the function's arguments in one `<!-- inputs: x = rng.random() -->`."
        if not question.blocks("wrong"):
            yield (
                first,
                "add a `/// wrong` block, with a typical wrong answer and what is wrong with it.",
            )
        for slip in question.blocks("wrong"):
            if not _code_in(question, slip):
                yield slip, "put the wrong answer in this block, as a `python` block."
        for choice in question.blocks("right"):
            yield choice, "a question has choices or code as its answer, not both."

    def verify(self, question: Question, scope: Scope) -> Iterator[Problem]:
        if not any(self.complaints(question)):
            yield from _problems(question, _faults(scope.examples.project, *_exercise(question)))

    def start_baking(self, question: Question, runner: JobRunner) -> Versions:
        if any(self.complaints(question)):
            return list
        project, page = runner.project, question.page
        task, starter, solution = _exercise(question)
        sources = [project.package]
        name = f"answers/{page.path}/{question.id}"
        faults = runner.submit(name, _faults, project, task, starter, solution, sources=sources)
        prompt = "Answer in Python. You have `np` and the package."
        version = Version(prompt, {"task": asdict(task), "starter": starter}, [*_edits(question)])
        return lambda: [version, *_problems(question, faults())]

    def add_field(self, form: Element, label: Element, marking: dict[str, Any]) -> None:
        form.set("data-task", json.dumps(marking["task"], separators=(",", ":")))
        rows = max(marking["starter"].count("\n") + 2, FEWEST_ROWS)
        field = SubElement(label, "textarea", name="reply", rows=str(rows), spellcheck="false")
        field.attrib.update(autocomplete="off", autocapitalize="off", autocorrect="off")
        field.text = AtomicString(marking["starter"])


def _code_in(question: Question, block: Block) -> Code | None:
    return next(iter(question.page.code("python", within=block)), None)


def _starter(question: Question) -> Code | None:
    codes = question.page.code("python", within=question.block)
    return next(filter(question.asks, reversed(codes)), None)


def _function(starter: Code | None) -> ast.FunctionDef | None:
    try:
        *_, last = ast.parse(starter.source if starter else "").body
    except SyntaxError, ValueError:
        return None
    return last if isinstance(last, ast.FunctionDef) else None


def _edits(question: Question) -> Iterator[Edit]:
    """The starting code is marked, to give way to the field. Wrong code is never shown."""
    if starter := _starter(question):
        language = question.page.text.index("python", starter.start)
        yield language, language + len("python"), "{ .python .starter }"
    for slip in question.blocks("wrong"):
        if code := _code_in(question, slip):
            yield code.start, code.end, ""


def _exercise(question: Question) -> tuple[Task, str, str]:
    """The task, the starting code and the model answer of a question that has no complaints."""
    returns, starter = question.directives("returns")[0], _starter(question)
    function = _function(starter)
    assert starter and function
    drawing = question.directives("inputs")[0]  # its own `text` has lost the line breaks
    comment = question.page.text[drawing.start : drawing.end]
    inputs = inspect.cleandoc(comment.partition(":")[2].removesuffix("-->")).strip()
    solutions, slips = (
        [
            code.source.rstrip()
            for block in question.blocks(kind)
            if (code := _code_in(question, block))
        ]
        for kind in ("solution", "wrong")
    )
    parameters = [parameter.arg for parameter in function.args.args]
    task = Task(function.name, parameters, inputs, returns.text, slips)
    return task, starter.source.rstrip(), solutions[0]


def _faults(project: Project, task: Task, starter: str, solution: str) -> list[str]:
    """Marks the author's own answers as a reader's would be."""
    names = prelude(project)
    try:
        if len({repr(trial.inputs) for trial in trials_of(names, task)}) < TRIALS // 2:
            return ["`inputs:` must draw the function's arguments at random, with `rng`."]
        model, start, *slips = (
            mark(names, task, code) for code in (solution, starter, *task.slips)
        )
    except Exception as error:
        cause = "" if isinstance(error, AuthorError) else "`inputs:` or `returns:` raises "
        return [cause + project.describe(error)]
    faults = []
    if model["grade"] != "right":
        faults.append(
            f"the model answer fails:\n{model.get('trial', '')}\n{model['error']}".strip()
        )
    if start["grade"] != "wrong":
        faults.append(f"the starting code must run, and fail. {start['error'] or 'It passes.'}")
    for number, slip in enumerate(slips):
        if slip.get("slip") != number:
            why = "It passes." if slip["grade"] == "right" else "It returns nothing of its own."
            faults.append(f"wrong answer {number + 1} must run, and fail. {slip['error'] or why}")
    return faults


def _problems(question: Question, faults: list[str]) -> list[Problem]:
    return [question.page.problem(question.directives("returns")[0], fault) for fault in faults]
