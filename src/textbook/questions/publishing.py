"""Adds variants to a page's Markdown, and takes them out of its HTML again."""

import json
import re
from collections.abc import Callable

from textbook.checks.examples import names_at
from textbook.givens import parse_given
from textbook.problems import AuthorError, Problem
from textbook.project import Project
from textbook.questions.baking import Recipe, Variant, bake, recipe_for, tagged_numerals
from textbook.questions.reading import Question, questions_in
from textbook.questions.slots import rewriting
from textbook.questions.staleness import stale_problems
from textbook.scanner import Code, Edit, Page
from textbook.workshop import Workshop

_SECTION = re.compile(
    r'<section class="question"[^>]*? data-key="[^"]*/(?P<id>[^"]*)".*?</section>\n?', re.S
)


def with_variants(page: Page, workshop: Workshop) -> Callable[[], tuple[str, list[Problem]]]:
    """Start baking. The result keeps the page's lines in place, and ends with the variants."""
    questions = [question for question in questions_in(page) if question.id]
    jobs, problems = {}, []
    for question in questions:
        try:
            jobs[question] = _submit(question, workshop)
        except AuthorError as error:
            problems.append(page.problem(question.given or question.block, str(error)))

    def finish() -> tuple[str, list[Problem]]:
        edits, added, found = [], [], list(problems)
        for question in questions:
            try:
                variants = jobs.get(question, list)()
            except AuthorError as error:
                variants = []
                found.append(page.problem(question.block, f"cannot vary this question: {error}"))
            found += stale_problems(workshop.project, question, variants)
            edits.append(_options(question, question.answer, varies=bool(variants)))
            added += [_markdown(question, variant) for variant in variants]
        return "\n\n".join([page.edited(edits), *added]) + "\n" * bool(added), found

    return finish


def variant_edits(question: Question, variant: Variant) -> list[Edit]:
    """What turns the question into its variant, with every line left in its place."""
    page, places = question.page, tagged_numerals(question)
    edits = [
        edit
        for place, (text, exact) in variant.numerals.items()
        for edit in rewriting(question, places[place], text, exact)
    ]
    blanked = [(code, "") for code in page.all(Code, question.block) if code.language == "pycon"]
    for item, text in [*blanked, (question.given, f"<!-- given: {variant.given} -->")]:
        assert item is not None
        line_ends = "\n" * page.text.count("\n", item.start, item.end)
        edits.append((item.start, item.end, text + line_ends))
    return edits


def split_questions(html: str, page: Page) -> tuple[str, str | None]:
    """The HTML without the variants, and JSON that lists each question's versions by its id."""
    versions: dict[str, list[str]] = {}

    def collect(section: re.Match[str]) -> str:
        versions.setdefault(section["id"], []).append(section[0].rstrip())
        return section[0] if len(versions[section["id"]]) == 1 else ""

    if not questions_in(page):
        return html, None
    return _SECTION.sub(collect, html), json.dumps(versions, ensure_ascii=False)


def _submit(question: Question, workshop: Workshop) -> Callable[[], list[Variant]]:
    project = workshop.project
    functions = parse_given(question.given.text)[0] if question.given else []
    modules = [project.locate("givens", function) for function in functions]
    if not (recipe := recipe_for(question)):
        return list
    sources = [source for module in modules for source in project.sources_of(module)]
    name = f"variants/{question.page.path}/{question.id}"
    return workshop.submit(name, _bake_in_scope, project, recipe, sources=sources)


def _bake_in_scope(project: Project, recipe: Recipe) -> list[Variant]:
    question = recipe.question
    return bake(project, recipe, names_at(project, question.page, question.block))


def _markdown(question: Question, variant: Variant) -> str:
    options = _options(question, variant.answer, varies=True, is_variant=True)
    edits = [options, *variant_edits(question, variant)]
    return question.page.edited(edits, question.block.start, question.block.end)


def _options(
    question: Question, answer: str | None, *, varies: bool, is_variant: bool = False
) -> Edit:
    """Replace the line that holds the id by one that tells `blocks` all it needs."""
    options: dict[str, object] = {"key": question.key, "answer": answer or "", "varies": varies}
    if not is_variant:
        options["attrs"] = {"id": question.id}
    start = question.page.text.index("\n", question.block.start) + 1
    return start, question.block.body_start, f"    {json.dumps(options, ensure_ascii=False)}\n"
