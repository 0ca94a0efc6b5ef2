"""Runs a page's `pycon` blocks as doctests, among the names that a lab's cells have set."""

import doctest
import io
import pickle
import re
import textwrap
from collections import deque
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from copy import deepcopy
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from textbook.checks.cells import start_cells
from textbook.checks.findings import Raised, Untrue
from textbook.checks.inventory import examples_in, is_lab, output_rows, runnable
from textbook.givens import Symbols, prelude
from textbook.jobs import JobRunner
from textbook.problems import Problem
from textbook.project import Project
from textbook.scanner import Code, Edit, Item, Page
from textbook.workers import announce

_NUMPY_NUMBER = re.compile(r"np\.(?:float|int)\d+\([^()]*\)\n")
_names_found: dict[object, Symbols] = {}


def examples_in_scope(page: Page, item: Item) -> list[Code]:
    """The code above an item, without that of the questions that it is not in."""
    others = [block for block in page.blocks("question", "problem") if not block.holds(item)]
    above = (code for code in runnable(page) if code.end < item.start)
    return [code for code in above if not any(other.holds(code) for other in others)]


def names_at(project: Project, page: Page, item: Item) -> Symbols:
    """The prelude, and all that the examples in scope define. Most questions share these."""
    codes = examples_in_scope(page, item)
    if (key := (project, *(code.source for code in codes))) not in _names_found:
        with running(project, page) as examples:
            examples.steps = deque((code.start, code) for code in codes)
            examples.run_until(item.start)
            _names_found[key] = examples.names()
    names = dict(_names_found[key])
    for name, value in names.items():  # or one question's draws would change the next one's
        with suppress(TypeError):  # as for a module
            names[name] = value if name.startswith("__") else deepcopy(value)
    return names


@contextmanager
def running(project: Project, page: Page) -> Iterator[Examples]:
    """A page's examples, ready to run. Their files and NumPy settings end with the page."""
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        np.printoptions(),
        np.errstate(),
        redirect_stdout(io.StringIO()),
    ):
        yield Examples(project, page)


class Examples:
    """Runs a page's code from the top, as far as it is asked to."""

    def __init__(self, project: Project, page: Page) -> None:
        self.project, self.page = project, page
        self.prelude = prelude(project)
        # A lab is also a notebook to download, so it must make its own imports.
        self.namespace: Symbols = {"__name__": "__main__"} if is_lab(page) else dict(self.prelude)
        self.outside_questions: list[Symbols] = []
        self.outputs: dict[int, str] = {}
        """What each passing example gave, by the line of its prompt."""
        self.cells = start_cells(page, JobRunner(project, in_worker=True))() if is_lab(page) else []
        questions = page.blocks("question", "problem")
        steps: list[tuple[int, Item]] = [(code.start, code) for code in runnable(page)]
        steps += [(edge, block) for block in questions for edge in (block.start, block.end)]
        self.steps = deque(sorted(steps, key=lambda step: step[0]))

    def names(self) -> Symbols:
        return self.prelude | self.namespace

    def run_until(self, offset: int) -> None:
        list(self.check_until(offset))

    def check_until(self, offset: int) -> Iterator[Problem]:
        """Each problem comes as soon as it is found, in case the next example hangs."""
        while self.steps and self.steps[0][0] < offset:
            position, item = self.steps.popleft()
            if isinstance(item, Code) and item.language == "pycon":
                yield from self.doctest(item)
            elif isinstance(item, Code):
                self.take_names_from(item)
            elif position == item.start:
                self.outside_questions.append(dict(self.namespace))
            else:  # in place, because functions defined earlier hold on to this dictionary
                self.namespace.clear()
                self.namespace.update(self.outside_questions.pop())

    def doctest(self, code: Code) -> Iterator[Problem]:
        for example in examples_in(code):
            test = doctest.DocTest([example], {}, self.page.path, None, code.line, None)
            test.globs = self.namespace  # the constructor would take a copy
            runner = _DoctestRunner(self, code)
            runner.run(test, clear_globs=False)
            yield from runner.problems

    def take_names_from(self, code: Code) -> None:
        if isinstance(self.cells, list):
            names = self.cells[self.page.code("python").index(code)].names
            self.namespace.update({name: pickle.loads(value) for name, value in names.items()})


class OutputChecker(doctest.OutputChecker):
    """Blind to trailing spaces and to tabs, as readers are."""

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        return super().check_output(_tidy(want), _tidy(got), optionflags)


class _DoctestRunner(doctest.DocTestRunner):
    """Collects failures instead of printing them."""

    def __init__(self, examples: Examples, code: Code) -> None:
        super().__init__(OutputChecker(), verbose=False)
        self.examples, self.page, self.code = examples, examples.page, code
        self.problems: list[Problem] = []

    def line_of(self, example: doctest.Example) -> int:
        return self.code.line + 1 + example.lineno

    def report_start(self, out: Any, test: Any, example: doctest.Example) -> None:
        announce(self.line_of(example))

    def report_success(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        self.examples.outputs[self.line_of(example)] = _exception_in(got) or got

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        message = f"this example shows{_shown(example.want)}but gives"
        if error := _exception_in(got):
            message += f"{_shown(error, '.')}Correct the example."
            fix = None
        elif _NUMPY_NUMBER.fullmatch(got) and not _NUMPY_NUMBER.match(example.want):
            message += f"{_shown(got, '.')}Wrap it in `print(...)`, to show the number alone."
            fix = None
        else:
            message += f"{_shown(got, '.')}If that is right, run `textbook check --update`."
            fix = self.replacing(example, got)
        self.problems.append(Untrue(self.page.path, self.line_of(example), message, fix))

    def report_unexpected_exception(
        self, out: Any, test: Any, example: doctest.Example, exc_info: Any
    ) -> None:
        error = self.examples.project.describe(exc_info[1]).rstrip(".")
        message = f"this example raises {error}. Correct the example."
        self.problems.append(Raised(self.page.path, self.line_of(example), message))

    def replacing(self, example: doctest.Example, got: str) -> Edit:
        """The edit that shows `got` as the output, indented and quoted like the prompt."""
        lines = self.page.text.split("\n")
        prompt_row = self.line_of(example) - 1
        typed = self.code.source.split("\n")[example.lineno]
        # The margin may itself be made of `>`, so count the prompts from the right.
        margin = lines[prompt_row].rsplit(">>>", typed.count(">>>"))[0]
        rows = output_rows(self.code, example)
        start, end = (sum(len(line) + 1 for line in lines[:row]) for row in (rows.start, rows.stop))
        output = _tidy(got).split("\n")[:-1]
        return start, end, "".join(f"{margin}{line or '<BLANKLINE>'}\n" for line in output)


def _exception_in(output: str) -> str:
    """The message that ends a traceback, if there is one."""
    *traceback_lines, message = re.split(r"^Traceback \(most.*\n(?:  .*\n)*", output, flags=re.M)
    return message if traceback_lines else ""


def _tidy(output: str) -> str:
    return "\n".join(line.expandtabs(4).rstrip() for line in output.split("\n"))


def _shown(output: str, stop: str = "") -> str:
    output = output.rstrip()
    if "\n" in output:
        return f"\n{textwrap.indent(output, '        ')}\n    "
    return f" `{output}`{stop} " if output else f" nothing{stop} "
