"""The numerals that a variant rewrites, and how each is written with a new value."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from textbook import numerals
from textbook.questions.precision import is_near_tie, significant_figures
from textbook.questions.reading import Question
from textbook.scanner import Edit, Formula, Numeral

EXTRA_DECIMALS = 3
LARGEST_DENOMINATOR = 1000
TIE_MARGIN = 0.05
"""In last digits. Nearer to a tie than this, rounding along the way could change the answer."""

_RELATION_BEFORE = re.compile(r"(?:(?<![:<>])(?P<equals>=)|\\approx|\$|\\[(\[])\s*\Z")
_SIDE_ENDS = re.compile(r"\s*[.,;]?\s*(?:\$|&|\\\\|\\[)\]]|\\end|\\q?quad|\\text)")


class UnusableDraw(Exception):
    """This draw would make a poor question. The message says why."""


@dataclass(frozen=True)
class Slot:
    """A tagged numeral, and all that its rewriting depends on."""

    text: str
    role: Literal["asked", "answer", "working"]
    setting: Literal["prose", "result", "term"]
    """In a formula, a `result` is the whole of its last side and a `term` is anything else."""

    def filled(self, old: float, new: float) -> str:
        """The numeral for `new`, where the question as written has `old`."""
        if new == old:
            return self.text
        if not math.isfinite(new):
            raise UnusableDraw(f"{self.text} becomes {new}")
        if self.setting == "term" and new < 0 <= old:
            raise UnusableDraw(f"{self.text} turns negative inside a formula")
        if self.setting == "prose" and self.role == "asked" and new == 1:
            raise UnusableDraw(f"{self.text} becomes 1, and a plural may follow it")
        if self.role == "answer":
            text = self._as_answer(new)
        elif numerals.is_exact(self.text, old):
            text = self._exactly(new)
        else:
            text = self._rounded(new, significant_figures(self.text))
        reading = numerals.read(text)
        awkward = not reading.step and reading.value.denominator > LARGEST_DENOMINATOR
        if awkward or not numerals.agrees(text, new):
            raise UnusableDraw(f"{self.text} becomes an awkward fraction")
        return text

    def _as_answer(self, value: float) -> str:
        text = self._written(value, 0)
        if not numerals.read(text).value:
            raise UnusableDraw(f"the answer rounds to zero in the format of {self.text}")
        if is_near_tie(text, value, TIE_MARGIN):
            raise UnusableDraw("the answer could be rounded either way")
        return text

    def _exactly(self, value: float) -> str:
        for extra in range(EXTRA_DECIMALS + 1):
            if numerals.is_exact(text := self._written(value, extra), value):
                return text
        if self.role == "asked" or self.setting == "term":
            raise UnusableDraw(f"{self.text} is exact, but its new value has too many decimals")
        return self._rounded(value, max(3, significant_figures(self.text)))

    def _rounded(self, value: float, figures: int) -> str:
        for extra in range(2 * EXTRA_DECIMALS):
            text = self._written(value, extra)
            if significant_figures(text) >= figures or numerals.is_exact(text, value):
                return text
        raise UnusableDraw(f"{self.text} becomes too small to show")

    def _written(self, value: float, extra: int) -> str:
        tex = self.setting != "prose"
        return numerals.rewrite(self.text, value, extra_decimals=extra, tex=tex)


def slot_for(question: Question, numeral: Numeral) -> Slot:
    page = question.page
    is_answer = numeral == question.answer_numeral
    formula = _formula_around(question, numeral)
    is_result = (
        formula is not None
        and _RELATION_BEFORE.search(page.text, formula.start, numeral.start)
        and _SIDE_ENDS.match(page.text, numeral.end)
    )
    return Slot(
        numeral.text,
        "answer" if is_answer else "asked" if question.asks(numeral) else "working",
        "result" if is_result else "term" if formula else "prose",
    )


def rewriting(question: Question, numeral: Numeral, text: str, exact: bool) -> list[Edit]:
    """Put `text` in a numeral's place. The `=` before a result that is now rounded becomes ≈."""
    formula = _formula_around(question, numeral)
    is_script = formula and question.page.text[numeral.start - 1] in "^_"
    edits = [(numeral.start, numeral.end, f"{{{text}}}" if is_script else text)]
    if formula and not exact and text != numeral.text:
        before = _RELATION_BEFORE.search(question.page.text, formula.start, numeral.start)
        if before and before["equals"] and slot_for(question, numeral).setting == "result":
            edits.append((*before.span("equals"), r"\approx "))
    return edits


def _formula_around(question: Question, numeral: Numeral) -> Formula | None:
    return next((f for f in question.page.all(Formula, question.block) if f.holds(numeral)), None)
