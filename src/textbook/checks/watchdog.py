"""Checks pages in the workers, and names the line of a check that hangs or crashes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from textbook.problems import Problem
from textbook.project import Project
from textbook.scanner import Page
from textbook.workers import Progress, Workers


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.path, problem.line))


def run_all[Finding](
    project: Project,
    job: Callable[[Project, Page], Iterable[Finding]],
    pages: Sequence[Page],
    time_limit: float | None = None,
) -> list[list[Finding | Problem]]:
    """What a job finds on each page, using every core."""
    with closing(Workers(project)) as workers:
        jobs = [(page, workers.submit(partial(job, project, page), time_limit)) for page in pages]
        return [list(findings(page, each.result())) for page, each in jobs]


def findings(page: Page, progress: Progress) -> Iterator[Any]:
    yield from progress.results
    if progress.raised:
        yield Problem(page.path, progress.line, f"this page cannot be checked: {progress.raised}")
    if progress.stopped:
        message = f"this check {progress.stopped} The rest of the page was not checked."
        yield Problem(page.path, progress.line, message)
