"""What every kind of check has in common."""

from collections.abc import Callable
from dataclasses import dataclass
from textwrap import shorten

from textbook.problems import Problem
from textbook.scanner import Edit, Excuse, Page

Announce = Callable[[int], object]
"""Told each line that is about to be checked, so that one which hangs can be named."""


def silently(line: int) -> None:
    """The `Announce` for when nobody is watching."""


@dataclass(frozen=True)
class Untrue(Problem):
    """A statement that was understood and is false. `fix` is what `--update` would write."""

    fix: Edit | None = None


class Raised(Problem):
    """Code that did not finish, so that no value found further down the page can be trusted."""


def needless(page: Page, excuse: Excuse) -> Problem:
    target = " ".join(page.text[excuse.target.start : excuse.target.end].split())
    return page.problem(excuse, f"{shorten(target, 60)} passes without this excuse. Remove it.")
