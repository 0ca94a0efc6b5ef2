import re

import pytest

from textbook.render import maths, placeholders
from textbook.render.derivations import side_by_side
from textbook.render.katex import Katex

KATEX = Katex({})


def displayed(tex):
    return maths.fill(placeholders.hide("display", tex), KATEX)


def test_a_wrapped_line_begins_with_its_operator():
    pieces = displayed("a = b + (c - d) - e").split('<span class="katex-base">')[1:]
    assert [re.sub("<.*?>", "", piece) for piece in pieces] == ["a", "=b", "+(c−d)", "−e"]


@pytest.mark.parametrize(
    ("tex", "statements"),
    [
        (r"a = 1, \qquad b = \frac{1}{2}", ["a = 1,", r"b = \frac{1}{2}"]),
        (r"\left( a \qquad b \right)", []),
        (r"a \qquad b \\ c", []),
        (r"\qquad a", []),
    ],
)
def test_statements_on_one_line_wrap_whole(tex, statements):
    assert side_by_side(tex) == statements
    assert ('class="statements"' in displayed(tex)) == bool(statements)


@pytest.mark.parametrize(
    ("right", "needs_a_line"),
    [
        (r"\frac{\alpha + h - 1}{\alpha + \beta + n - 2} + \frac{a + b}{c + d}", False),
        (r"\alpha + h - 1 + \beta + n - 2 + a + b + c + d", True),
    ],
)
def test_a_left_side_has_its_own_line_only_if_the_row_is_too_wide(right, needs_a_line):
    html = displayed(rf"\begin{{aligned}} P(x \mid a, b) &= {right} \\ y &= 1 \end{{aligned}}")
    assert ("wide-left" in html) == needs_a_line
