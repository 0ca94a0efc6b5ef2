"""Checks a page from top to bottom, running its examples on the way."""

from collections.abc import Container, Iterator, Sequence

from textbook.checks.draws import Draws
from textbook.checks.examples import Examples, running
from textbook.checks.findings import Announce, Untrue, needless, silently
from textbook.checks.flaws import flaws
from textbook.checks.inventory import inventory_of
from textbook.checks.numbers import check_sources, check_tag
from textbook.formulas import FalseError, FormulaError, Kind, check_formula
from textbook.givens import Symbols
from textbook.problems import AuthorError, Problem
from textbook.project import Project
from textbook.questions import question_problems
from textbook.questions.baking import bake, recipe_for
from textbook.questions.reading import Question, questions_in
from textbook.questions.staleness import stale_problems
from textbook.questions.verifying import as_page, tie_problems
from textbook.scanner import Formula, Given, Numeral, Page, Tag

_ADVICE = {
    Kind.CONDITION: ". Or mark it as another case, with `<!-- = _ -->` after it",
    Kind.DEFINITION: ". The given has a value of its own for what this defines: make them agree",
}


def check_page(project: Project, page: Page, announce: Announce = silently) -> Iterator[Problem]:
    """All that is wrong with a page. A problem may come up more than once."""
    yield from flaws(project, page)
    yield from question_problems(page)
    numeric = {question.answers[0]: question for question in questions_in(page) if question.answer}
    inventory = inventory_of(project, page)
    tagged: set[Numeral] = set()
    with running(project, page, announce) as examples:
        scope = Scope(examples)
        for item in statements(project, page):
            yield from examples.check_until(item.start)
            draws = scope.draws_for(item)
            announce(item.line)
            if isinstance(draws, Problem):
                tagged.update(item.numerals)
                yield draws
            elif isinstance(item, Tag):
                numerals, problems = check_tag(project, page, item, draws)
                tagged.update(numerals)
                yield from problems
                if item in numeric and not problems:
                    yield from tie_problems(numeric[item], draws[0])
                    names = examples.prelude | examples.outside_questions[-1]
                    yield from check_variants(project, numeric[item], names)
            elif excuse := inventory.excuses.get(item):
                if not check_statement(project, page, item, draws, draws.own):
                    yield needless(page, excuse)
            else:
                yield from check_statement(project, page, item, draws, draws.own)
        yield from examples.check_until(len(page.text) + 1)
    yield from check_sources(inventory, tagged)


def check_variants(project: Project, question: Question, names: Symbols) -> Iterator[Problem]:
    """Bakes what the build would, and checks it as a page. Each line is reported only once."""
    try:
        variants = bake(project, recipe, names) if (recipe := recipe_for(question)) else []
    except Exception as error:
        message = f"cannot vary this question: {project.describe(error)}"
        yield question.page.problem(question.block, message)
        return
    yield from stale_problems(project, question, variants)
    lines: set[int] = set()
    for variant in variants:
        page, draws = as_page(question, variant), Draws(project, variant.given, names)
        excused, given = inventory_of(project, page).excuses, page.all(Given)[0]
        for item in statements(project, page):
            if item.line not in lines and item not in excused and page.given_for(item) == given:
                for problem in check_statement(project, page, item, draws, draws.own):
                    lines.add(item.line)
                    message = f"in the variant `{variant.given}`, {problem.message}"
                    yield Problem(page.path, problem.line, message)


def statements(project: Project, page: Page) -> list[Tag | Formula]:
    """The tags and the formulas that could be false, in order."""
    tags = [tag for tag in page.all(Tag) if tag.numerals]
    return sorted([*tags, *inventory_of(project, page).relations], key=lambda item: item.start)


def check_statement(
    project: Project, page: Page, item: Tag | Formula, draws: Sequence[Symbols], own: Container[str]
) -> list[Problem]:
    """`own` holds the names that the given supplies."""
    inventory = inventory_of(project, page)
    if isinstance(item, Tag):
        return check_tag(project, page, item, draws)[1]
    kind = inventory.kinds[item]
    if kind is Kind.CONDITION and inventory.is_fully_tagged(item):
        return []
    try:
        check_formula(item.tex, draws, project.macros, own)
    except FormulaError as error:
        line = item.line + item.tex.count("\n", 0, error.offset)
        finding = Untrue if isinstance(error, FalseError) else Problem
        return [finding(page.path, line, f"{error}{_ADVICE.get(kind, '')}")]
    except Exception as error:
        return [page.problem(item, f"this formula cannot be checked: {project.describe(error)}")]
    return []


class Scope:
    """The draws in force as a page is read. They last until the given or the examples change."""

    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        self.key: tuple[Given | None, int] | None = None
        self.draws: Draws | Problem

    def draws_for(self, item: Tag | Formula) -> Draws | Problem:
        examples, page = self.examples, self.examples.page
        given = page.given_for(item)
        if self.key != (key := (given, len(examples.steps))):
            self.key = key
            examples.announce((given or item).line)
            try:
                self.draws = Draws(examples.project, given.text if given else "", examples.names())
            except AuthorError as error:
                self.draws = page.problem(given or item, str(error))
        return self.draws
