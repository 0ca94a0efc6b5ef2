"""How the machinery tells an author that something is wrong."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


class AuthorError(Exception):
    """A mistake in a page, figure or given. The message says what to do about it."""


@dataclass(frozen=True, order=True)
class Problem:
    """A mistake, and where it is."""

    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


def suggestion(name: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' if `name` is close to a known one, else nothing."""
    close = get_close_matches(name, sorted(known), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""
