"""Counts the realistic misprints that the checks catch: `python -m scripts.benchmarks.errata`.

A language model wrote `errata.json` from the lessons' text, without sight of the checker or of the
comments that guide it. Mending a lesson so as to catch one of them would spoil the measurement.
"""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from scripts.benchmarks.editing import project_copy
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
    return sum(takewhile(bool, map(str.__eq__, first, second, strict=False)))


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


def verdicts(project: Project, page: Page) -> Iterator[tuple[dict[str, str], str]]:
    linter = british_linter()

    def is_refused(page: Page) -> bool:
        return any(misspellings(page, linter)) or any(check(project, page))

    if is_refused(page):
        raise ValueError("it has problems already")
    for erratum in ERRATA:
        if erratum["file"] == Path(page.path).name:
            changed = misprinted(page, erratum["old"], erratum["new"])
            verdict = "reworded" if not changed else "caught" if is_refused(changed) else "missed"
            yield erratum, verdict


def builds(root: Path, page: Page) -> bool:
    """Whether the strict build, which follows links, accepts this in place of the page."""
    file = root / page.path
    original = file.read_bytes()
    file.write_text(page.text, "utf-8")
    try:
        build(load_config(str(root / "mkdocs.yml"), strict=True))
    except Abort:
        return False
    finally:
        file.write_bytes(original)
    return True


def main() -> None:
    project = Project.at(Path.cwd())
    pages = find_pages(project, [Path("docs/lessons")])
    tally: Counter[tuple[str, str]] = Counter()
    logging.getLogger("mkdocs").addHandler(logging.NullHandler())
    with project_copy() as root:
        if not builds(root, pages[0]):
            raise SystemExit("the strict build fails already")
        for page, results in zip(pages, run_all(project, verdicts, pages), strict=True):
            for result in results:
                if isinstance(result, Problem):
                    raise SystemExit(str(result))
                erratum, verdict = result
                kind, old, new = erratum["kind"], erratum["old"], erratum["new"]
                if verdict == "missed" and not builds(root, misprinted(page, old, new) or page):
                    verdict = "caught"
                tally.update([(kind, verdict), ("all", verdict)])
                if verdict != "caught":
                    print(f"{verdict}: {page.path}: {old} → {new}")
    for kind in sorted({kind for kind, _ in tally}):
        caught, missed = tally[kind, "caught"], tally[kind, "missed"]
        print(f"| {kind} | {caught + missed} | {caught} |")


if __name__ == "__main__":
    main()
