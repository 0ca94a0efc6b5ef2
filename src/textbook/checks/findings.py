"""What every kind of check has in common."""

from dataclasses import dataclass
from textwrap import shorten

from textbook.problems import Problem
from textbook.scanner import Edit, Excuse, Page


@dataclass(frozen=True)
class Untrue(Problem):
    """A statement that was understood and is false. `fix` is what `--update` would write."""

    fix: Edit | None = None


class Raised(Problem):
    """Code that did not finish, so that no value found further down the page can be trusted."""


def needless(page: Page, excuse: Excuse) -> Problem:
    target = " ".join(page.text[excuse.target.start : excuse.target.end].split())
    return page.problem(excuse, f"{shorten(target, 60)} passes without this excuse. Remove it.")
