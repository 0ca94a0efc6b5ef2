"""Answers that are formulas. The browser compares a reply with values that are baked here."""

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from textbook.checks.examples import names_at
from textbook.checks.inventory import inventory_of
from textbook.checks.page import Scope
from textbook.deno import run_script
from textbook.formulas import FormulaError, read_expression
from textbook.givens import Symbols, draw_symbols
from textbook.jobs import JobRunner
from textbook.problems import AuthorError, Problem
from textbook.project import Project
from textbook.questions.answers.kind import (
    AnswerKind,
    Complaint,
    Version,
    Versions,
    add_text_field,
    sources_of,
)
from textbook.questions.reading import Question, examples_above
from textbook.scanner import Block, Directive, Formula

POINTS, DRAWS, DIGITS, FEWEST_VALUES = 8, 24, 10, 3

_COMMENT = re.compile(r"<!--.*?-->", re.S)
_PYTHON_NAME = re.compile(r"[A-Za-z]{2}|\w_(?:hat|bar|tilde)")
_REASON = re.compile(r"&&.*?(?=\\\\|\\end|\Z)", re.S)
_LAYOUT = re.compile(r"\\(?:begin|end|label|tag)\{[^{}]*\}|\\\\(?:\[\w+\])?|&|\\q?quad")


@dataclass(frozen=True)
class _Formulas:
    """All that the baked values depend on. Its repr is their cache key."""

    question: Question = field(repr=False)
    symbols: tuple[str, ...]
    answer: str
    slips: tuple[str, ...]
    given: str
    examples: tuple[str, ...]
    macros: frozendict[str, str]


class FormulaAnswer(AnswerKind):
    name = "formula"

    def anchor(self, question: Question) -> Directive | None:
        return next(iter(question.directives("answer in")), None)

    def complaints(self, question: Question) -> Iterator[Complaint]:
        first, *others = question.directives("answer in")
        for other in others:
            yield other, "there is an answer already. For a second one, make another part."
        if not _marked(question):
            yield (
                first,
                "put `answer in:` straight after the solution's formula that ends `= answer`.",
            )
        for choice in question.blocks("right"):
            yield choice, "a question has choices or a formula as its answer, not both."
        for slip in question.blocks("wrong"):
            if not _title_tex(question, slip):
                yield slip, "title this with the likely wrong formula alone: `/// wrong | $n/h$`."
            if not question.page.text[slip.body_start : slip.body_end].strip():
                yield slip, "say what is wrong with this formula, between its slashes."

    def verify(self, question: Question, scope: Scope) -> Iterator[Problem]:
        project, page = scope.examples.project, question.page
        if not (formula := _marked(question)):
            return
        if formula not in inventory_of(project, page).checked_formulas:
            message = "an answer must be checked. Equate it to something that the given computes."
            yield page.problem(formula, message)
            return
        formulas = _formulas(project, question, formula)
        try:
            marking = _marking(project, formulas, scope.examples.names())
        except AuthorError as error:
            yield page.problem(formula, str(error))
            return
        # Whatever the solution shows, a reader must be able to type.
        replies = [(tex, marking) for tex in (formulas.answer, *formulas.slips)]
        answer, *slips = run_script("questions/algebra/rehearsal.ts", replies)
        if answer["grade"] != "right":
            told = answer.get("message", "Not quite.")
            yield page.problem(formula, f"a reader who types `{formulas.answer}` is told: {told}")
        for number, (block, slip) in enumerate(zip(_slips(question), slips, strict=True)):
            if slip.get("slip") != number:
                otherwise = "Right." if slip["grade"] == "right" else "another formula's remark."
                told = slip.get("message", otherwise)
                yield page.problem(block, f"a reader who types this formula is told: {told}")

    def start_baking(self, question: Question, runner: JobRunner) -> Versions:
        project, page = runner.project, question.page
        if not (formula := _marked(question)):
            return list
        formulas = _formulas(project, question, formula)
        sources = sources_of(project, page.given_for(formula))
        name = f"answers/{page.path}/{question.id}"
        marking = runner.submit(name, _marking_in_scope, project, formulas, sources=sources)
        *others, last = (f"${symbol}$" for symbol in formulas.symbols)
        prompt = f"Answer with a formula in {', '.join(others)}{' and ' * bool(others)}{last}."
        return lambda: [Version(prompt, marking())]

    def add_field(self, form: Element, label: Element, marking: dict[str, Any]) -> None:
        form.set("data-marking", json.dumps(marking, separators=(",", ":")))
        add_text_field(label)


def last_side(tex: str) -> str | None:
    r"""What follows a formula's last equals sign, without its layout.

    >>> last_side(r"\ell &= \sum_{i=1}^n y_i \\ &= h \log p && \text{since } h = s")
    'h \\log p'
    """
    tex = _LAYOUT.sub(" ", _REASON.sub(" ", tex))
    signs = [
        sign.end()
        for sign in re.finditer("(?<!:)=", tex)
        if tex.count("{", 0, sign.start()) == tex.count("}", 0, sign.start())
    ]
    return " ".join(tex[signs[-1] :].split()).rstrip(".,; \\") if signs else None


def _marked(question: Question) -> Formula | None:
    """The equation that `answer in:` follows."""
    page, directive = question.page, question.directives("answer in")[0]
    for solution in question.blocks("solution"):
        for formula in page.all(Formula, solution):
            between = _COMMENT.sub("", page.text[formula.end : directive.start])
            if formula.end <= directive.start and not between.strip(".,; \n"):
                return formula if last_side(formula.tex) else None
    return None


def _title_tex(question: Question, block: Block) -> str | None:
    formulas = question.page.all(Formula, block)
    is_alone = formulas and _COMMENT.sub("", block.title).strip() == f"${formulas[0].tex}$"
    return formulas[0].tex if is_alone else None


def _slips(question: Question) -> list[Block]:
    return [block for block in question.blocks("wrong") if _title_tex(question, block)]


def _formulas(project: Project, question: Question, formula: Formula) -> _Formulas:
    given = question.page.given_for(formula)
    return _Formulas(
        question,
        tuple(symbol.strip("$ ") for symbol in question.directives("answer in")[0].text.split(",")),
        last_side(formula.tex) or "",
        tuple(_title_tex(question, block) or "" for block in _slips(question)),
        given.text if given else "",
        examples_above(question.page, formula),
        project.macros,
    )


def _marking_in_scope(project: Project, formulas: _Formulas) -> dict[str, Any]:
    question = formulas.question
    return _marking(
        project, formulas, names_at(project, question.page, question.directives("answer in")[0])
    )


def _marking(project: Project, formulas: _Formulas, names: Symbols) -> dict[str, Any]:
    """The `Marking` of `browser/questions/algebra/marking.ts`."""
    for symbol in filter(_PYTHON_NAME.match, formulas.symbols):
        raise AuthorError(rf"write `{symbol}` in TeX, as in `answer in: \mu, \bar x, n`.")
    columns, count = (*formulas.symbols, formulas.answer, *formulas.slips), len(formulas.symbols)
    rows, setbacks = {}, []
    draws = [draw_symbols(project, formulas.given, names, seed) for seed in range(DRAWS)]
    read = cache(partial(read_expression, symbols=draws[0], macros=formulas.macros))
    for draw in draws:
        try:
            row = [_value(tex, draw, read) for tex in columns]
            rows[tuple(row[:count])] = row
        except AuthorError as setback:
            setbacks.append(setback)
    if len(setbacks) > DRAWS / 2:
        raise setbacks[0]
    # An answer that all but cancels is mostly rounding error.
    largest = max(abs(row[count]) for row in rows.values())
    table = [row for row in rows.values() if abs(row[count]) >= 1e-9 * largest]
    table = (table if len(table) >= POINTS else [*rows.values()])[:POINTS]
    by_column = np.transpose(table).tolist()
    for symbol, values in zip(formulas.symbols, by_column, strict=False):
        if len(set(values)) < FEWEST_VALUES:
            raise AuthorError(
                f"`{symbol}` takes too few values to tell formulas apart. Have the given draw it "
                "from a wider range, and pin it only in the parts that have numbers."
            )
    return {
        "symbols": formulas.symbols,
        "points": [row[:count] for row in table],
        "answer": by_column[count],
        "slips": by_column[count + 1 :],
    }


def _value(tex: str, draw: Symbols, read: Callable[[str], Callable[[Symbols], Any]]) -> float:
    try:
        with np.errstate(all="ignore"):
            value = np.asarray(read(tex)(draw))
    except (FormulaError, ArithmeticError) as error:
        raise AuthorError(f"`{tex}` has no value: {error}") from None
    if value.size != 1 or value.dtype.kind not in "iuf" or not math.isfinite(value.item()):
        raise AuthorError(f"`{tex}` must be one finite number. Ask for an entry, or name a sum.")
    rounded = float(f"{value.item():.{DIGITS}g}")
    return int(rounded) if rounded.is_integer() and abs(rounded) < 10**DIGITS else rounded
