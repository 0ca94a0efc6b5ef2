"""Checks a page from top to bottom, running its examples on the way."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence

from textbook.checks.comparisons import check_comparison
from textbook.checks.draws import Draws
from textbook.checks.examples import Examples, running
from textbook.checks.findings import needless
from textbook.checks.flaws import flaws
from textbook.checks.inventory import inventory_of
from textbook.checks.numbers import check_count, check_sources, check_tag
from textbook.checks.relations import check_relation
from textbook.givens import Symbols
from textbook.problems import AuthorError, Problem
from textbook.project import Project
from textbook.scanner import Count, Directive, Formula, Given, Item, Numeral, Page, Tag
from textbook.workers import announce

Stated = Tag | Formula | Directive
Visit = Callable[["Scope"], Iterable[Problem]]
"""A further check, made with the names and draws in force at some item of the page."""


def check_page(
    project: Project, page: Page, visits: Mapping[Item, Visit] | None = None
) -> Iterator[Problem]:
    """What is wrong with a page, some of it more than once. Only sound items get their visit."""
    yield from flaws(project, page)
    inventory, visits = inventory_of(project, page), visits or {}
    stated = set(statements(project, page))
    counts = [count for count in page.all(Count) if count.noun in dict(project.counted)]
    tagged: set[Numeral] = set()
    with running(project, page) as examples:
        if isinstance(examples.cells, Problem):  # every number below it would fail too
            yield examples.cells
            return
        scope = Scope(examples)
        for item in sorted({*stated, *counts, *visits}, key=lambda item: item.start):
            yield from examples.check_until(item.start)
            problems = []
            if isinstance(item, Stated) and item in stated:
                draws = scope.draws_for(item)
                announce(item.line)
                if isinstance(draws, Problem):
                    tagged.update(getattr(item, "numerals", ()))
                    problems = [draws]
                elif isinstance(item, Tag):
                    numerals, problems = check_tag(project, page, item, draws)
                    tagged.update(numerals)
                else:
                    problems = check_statement(project, page, item, draws, draws.own)
                    if excuse := inventory.excuses.get(item):
                        problems = [] if problems else [needless(page, excuse)]
            elif isinstance(item, Count) and isinstance(fixed := scope.draws_for(item), Draws):
                problems = [*check_count(project, page, item, fixed, fixed.own)]
            yield from problems
            if item in visits and not problems:
                announce(item.line)
                yield from visits[item](scope)
        yield from examples.check_until(len(page.text) + 1)
    yield from check_sources(inventory, tagged)


def statements(project: Project, page: Page) -> list[Stated]:
    """The tags, formulas and comparisons that could be false, in order."""
    tags = [tag for tag in page.all(Tag) if tag.numerals]
    stated: list[Stated] = [*tags, *inventory_of(project, page).relations, *page.directives("sign")]
    return sorted(stated, key=lambda item: item.start)


def check_statement(
    project: Project, page: Page, item: Stated, draws: Sequence[Symbols], own: Container[str]
) -> list[Problem]:
    """`own` holds the names that the given supplies."""
    if isinstance(item, Tag):
        return check_tag(project, page, item, draws)[1]
    if isinstance(item, Directive):
        return [*check_comparison(project, page, item, draws)]
    return check_relation(project, page, item, draws, own)


class Scope:
    """The draws in force as a page is read. They last until the given or the examples change."""

    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        self.key: tuple[Given | None, int] | None = None
        self.draws: Draws | Problem

    def draws_for(self, item: Item) -> Draws | Problem:
        examples, page = self.examples, self.examples.page
        given = page.given_for(item)
        if self.key != (key := (given, len(examples.steps))):
            self.key = key
            announce((given or item).line)
            try:
                self.draws = Draws(examples.project, given.text if given else "", examples.names())
            except AuthorError as error:
                self.draws = page.problem(given or item, str(error))
        return self.draws
