"""What `textbook check` needs in order to verify a numeric question and its variants."""

from collections.abc import Iterator

from textbook.givens import Symbols, tagged_values
from textbook.problems import Problem
from textbook.questions.baking import Variant
from textbook.questions.precision import is_near_tie
from textbook.questions.publishing import variant_edits
from textbook.questions.reading import Question
from textbook.scanner import Page, scan

_EXACT_TIE = 1e-9


def tie_problems(question: Question, symbols: Symbols) -> Iterator[Problem]:
    """A reader who rounds a tie the other way would be marked wrong."""
    for numeral, value in tagged_values(question.answers[0], symbols):
        if numeral == question.answer_numeral and is_near_tie(numeral.text, value, _EXACT_TIE):
            message = f"the answer, {value:.12g}, can be rounded either way. Show one more digit."
            yield question.page.problem(numeral, message)


def as_page(question: Question, variant: Variant) -> Page:
    """The variant alone, scanned afresh, on the lines of the question that it comes from."""
    page, block = question.page, question.block
    text = page.edited(variant_edits(question, variant), block.start, block.end)
    return scan("\n" * (block.line - 1) + text, page.path)
