"""The `textbook` command."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path

from textbook.checks.findings import Raised, Untrue
from textbook.checks.update import update
from textbook.checks.watchdog import in_order, run_all
from textbook.problems import AuthorError, Problem, suggestion
from textbook.project import Project, listed
from textbook.scanner import Page, read_page
from textbook.workers import LINE_LIMIT
lazy from textbook.checks.report import count
lazy from textbook.questions.verifying import check_with_questions


def main(arguments: Sequence[str] | None = None) -> int:
    """Exits with 0 if all is well, 1 if a page has problems and 2 if nothing could be checked."""
    options = _parser().parse_args(arguments)
    try:
        project = Project.at(Path.cwd())
        pages = find_pages(project, options.pages)
        with ThreadPoolExecutor() as beside:
            tally = beside.submit(_tally, project, pages)
            problems = project.macro_problems() + _check(project, pages, options.time_limit)
        if options.update and (updated := _update(project, pages, problems)):
            again = find_pages(project, [project.root / path for path in updated])
            problems = [problem for problem in problems if problem.path not in updated]
            problems = in_order(problems + _check(project, again, options.time_limit))
    except (AuthorError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    for problem in problems:
        print(problem)
    verdict = _counted(len(problems), "problem") if problems else "No problems"
    print(f"{verdict} in {tally.result()}")
    return 1 if problems else 0


def check(project: Project, page: Page) -> Iterator[Problem]:
    """A worker's job. Its imports are slow, so only workers make them."""
    return check_with_questions(project, page)


def find_pages(project: Project, paths: Sequence[Path]) -> list[Page]:
    """The pages in the given files and folders, or all of them if none is given."""
    files: list[Path] = []
    for path in paths:
        found = _pages_in(path, project) if path.is_dir() else [path]
        if not path.exists():
            guess = suggestion(project.relative(path), map(project.relative, project.pages()))
            advice = guess or " Give its path from the project's root."
            raise AuthorError(f"{path}: there is no such page.{advice}")
        if not found or found[0].suffix not in (".md", ".ipynb"):
            raise AuthorError(f"{path}: this is not a Markdown page, nor a folder that holds one.")
        files += [file.resolve() for file in found]
    unique = dict.fromkeys(files or project.pages())
    return [read_page(file, project.relative(file)) for file in unique]


def _pages_in(folder: Path, project: Project) -> list[Path]:
    notebooks = (p for p in project.pages() if p.is_relative_to(folder.resolve()))
    return listed({*folder.resolve().rglob("*.md"), *notebooks})


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="textbook", description="Tools for the course's pages.")
    about = "Check that the pages' examples, numbers and formulas are true."
    command = parser.add_subparsers(required=True, dest="command")
    add = command.add_parser("check", help=about, description=about).add_argument
    add("pages", nargs="*", type=Path, metavar="PAGE", help="a page or folder (default: all)")
    add("--update", action="store_true", help="rewrite stale outputs and tagged numbers")
    add(
        "--time-limit",
        type=_seconds,
        default=LINE_LIMIT,
        metavar="SECONDS",
        help="how long any one check may take (default: %(default)g)",
    )
    return parser


def _seconds(text: str) -> float:
    if not (text.replace(".", "", 1).isdecimal() and 0 < float(text) <= 86_400):
        raise argparse.ArgumentTypeError("give a number of seconds above 0 and at most 86400")
    return float(text)


def _check(project: Project, pages: list[Page], time_limit: float) -> list[Problem]:
    return in_order(p for problems in run_all(project, check, pages, time_limit) for p in problems)


def _update(project: Project, pages: list[Page], problems: list[Problem]) -> list[str]:
    """Applies the fixes, says which, and returns the paths of the pages that changed."""
    updated = []
    for page in pages:
        ours = (problem for problem in problems if problem.path == page.path)
        trusted = takewhile(lambda problem: not isinstance(problem, Raised), ours)
        fixes = {p.fix: p.line for p in trusted if isinstance(p, Untrue) and p.fix}
        if fixes and page.path.endswith(".ipynb"):
            print(f"{page.path}:1: not updated. Correct a notebook in Jupyter.")
        elif fixes:
            update(project.root / page.path, page, fixes)
            updated.append(page.path)
            for (start, end, new), line in fixes.items():
                old = page.text[start:end]
                change = "the output" if "\n" in old + new else f"{old} to {new}"
                print(f"{page.path}:{line}: updated {change}")
    return updated


def _tally(project: Project, pages: list[Page]) -> str:
    counts = count(project, pages)
    return (
        f"{_counted(len(pages), 'page')}: {_counted(counts.examples, 'example')}, "
        f"{_counted(counts.numbers, 'number')}, {_counted(counts.formulas, 'formula')}, "
        f"{counts.excused:,} excused."
    )


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
