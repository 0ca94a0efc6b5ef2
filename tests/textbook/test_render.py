import pytest

from textbook.render.copying import runnable
from textbook.render.derivations import Step, steps_of
from textbook.render.glossary import terms_of, with_terms_linked
from textbook.render.katex import Katex
from textbook.render.source import quoted
from textbook.scanner import scan

PRELUDE = ("import numpy as np", "from estimation import *")


@pytest.mark.parametrize(
    ("example", "earlier", "copied"),
    [
        (">>> 1 + 1\n2\n", [], "1 + 1\n"),
        (">>> Beta(1, 1)\nBeta\n", [], "from estimation import *\nBeta(1, 1)\n"),
        (">>> np.e\n2.7\n", [], "import numpy as np\nnp.e\n"),
        (">>> b\n2\n", [">>> a = 1\n>>> c = 5\n", ">>> b = a + 1\n"], "a = 1\nb = a + 1\nb\n"),
        (">>> a += 1\n", [">>> a = 0\n>>> a = 1\n"], "a = 1\na += 1\n"),
        (">>> for i in range(2):\n...     i\n0\n1\n", [], "for i in range(2):\n    i\n"),
        (">>> 1 / 0\nTraceback (most recent call last):\nZeroDivisionError\n>>> 2\n", [], "2\n"),
    ],
)
def test_copied_code_stands_alone(example, earlier, copied):
    assert runnable(example, earlier, PRELUDE) == copied


def test_a_derivation_is_split_only_at_its_own_ampersands():
    matrix = r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}"
    tex = rf"\begin{{aligned}} A &= {matrix} && \text{{by $x$ itself}} \\[2pt] &= B \end{{aligned}}"
    assert steps_of(tex) == [Step("A", f"= {matrix}", ("by ", "x", " itself")), Step("", "= B", ())]
    assert steps_of(r"\begin{aligned} a &= b & c &= d \end{aligned}") is None
    assert steps_of(r"\begin{aligned} a \end{aligned} \begin{aligned} b \end{aligned}") is None


def test_source_is_quoted_without_its_docstring(tmp_path):
    (tmp_path / "m.py").write_text('class A:\n    def f(self):\n        """Doc."""\n        pass\n')
    assert quoted(tmp_path, "A.f") == "def f(self):\n    pass"


def test_a_term_is_linked_once_a_section_and_only_in_running_text():
    glossary = "Prior { #prior }\n:   Belief. [Lesson](lessons/home.md)\n"
    terms = terms_of(scan(glossary, "glossary.md"))
    html = (
        '<h2>Prior</h2><p><a href="x">prior</a> priority, two priors, a prior</p>'
        '<h2>Next</h2><div class="question"><div></div>prior</div><p>Prior</p>'
    )
    linked = with_terms_linked(html, "lessons/other.md", terms, "g/")
    term = '<a class="term" href="g/#prior">{}</a>'
    assert linked == html.replace("priors", term.format("priors")).replace(
        "<p>Prior", "<p>" + term.format("Prior")
    )
    assert with_terms_linked(html, "lessons/home.md", terms, "g/") == html


@pytest.mark.parametrize(
    ("tex", "pieces"),
    [("p(1 - p)", 1), ("a + (b - c) + d", 3), ("(abcdefghij + klmnopqrstuvwxyz)", 2)],
)
def test_a_line_never_breaks_inside_short_brackets(tex, pieces):
    assert Katex({}).typeset(tex).html.count('class="katex-base"') == pieces
