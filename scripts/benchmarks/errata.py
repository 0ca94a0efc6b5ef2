"""Counts the realistic misprints that the checks catch: `python -m scripts.benchmarks.errata`.

A language model wrote `errata.json` from the lessons' text, without sight of the checker or of the
comments that guide it. Mending a lesson so as to catch one of them would spoil the measurement.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from scripts.spelling import british_linter, misspellings
from textbook.checks.watchdog import run_all
from textbook.cli import check, find_pages
from textbook.problems import Problem
from textbook.project import Project
from textbook.scanner import Page, scan

ERRATA: list[dict[str, str]] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
_COMMENTS = r"(?:<!--(?:(?!-->).)*-->)*"


def _shared(first: str, second: str) -> int:
    """How many characters two strings start with in common."""
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def misprinted(page: Page, old: str, new: str) -> Page | None:
    """The page with one slip in it and its comments in place, unless it has been reworded."""
    kept = _shared(old, new)
    end = _shared(old[kept:][::-1], new[kept:][::-1])
    before, wrong, after = (
        _COMMENTS.join(map(re.escape, part))
        for part in (old[:kept], old[kept : len(old) - end], old[len(old) - end :])
    )
    if not (found := re.search(f"{before}{_COMMENTS}?({wrong}){_COMMENTS}{after}", page.text)):
        return None
    return scan(page.edited([(*found.span(1), new[kept : len(new) - end])]), page.path)


def verdicts(project: Project, page: Page) -> Iterator[tuple[str, str, str]]:
    linter = british_linter()

    def is_refused(page: Page) -> bool:
        return any(misspellings(page, linter)) or any(check(project, page))

    if is_refused(page):
        raise ValueError("it has problems already")
    for erratum in ERRATA:
        if erratum["file"] == Path(page.path).name:
            changed = misprinted(page, erratum["old"], erratum["new"])
            verdict = "reworded" if not changed else "caught" if is_refused(changed) else "missed"
            yield erratum["kind"], verdict, f"{page.path}: {erratum['old']} → {erratum['new']}"


def main() -> None:
    project = Project.at(Path.cwd())
    tally: Counter[tuple[str, str]] = Counter()
    for results in run_all(project, verdicts, find_pages(project, [Path("docs/lessons")])):
        for result in results:
            if isinstance(result, Problem):
                raise SystemExit(str(result))
            kind, verdict, change = result
            tally.update([(kind, verdict), ("all", verdict)])
            if verdict != "caught":
                print(f"{verdict}: {change}")
    for kind in sorted({kind for kind, _ in tally}):
        caught, missed = tally[kind, "caught"], tally[kind, "missed"]
        print(f"| {kind} | {caught + missed} | {caught} |")


if __name__ == "__main__":
    main()
