"""What counts as a claim, what is refused, and that the evaluator agrees with Python."""

import math

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from scripts.givens.coin import any_coin
from textbook.formulas import FormulaError, Kind, check_formula, kind_of
from textbook.givens import Draw

MACROS = {r"\E": r"\operatorname{E}", r"\Beta": r"\operatorname{Beta}", r"\R": r"\mathbb{R}"}
MACROS |= {r"\MSE": r"\operatorname{MSE}", r"\argmax": r"\operatorname*{arg\,max}"}
SEEDED = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def coin(seed, **pins):
    rng = Draw(seed, pins)
    returned = any_coin(rng)
    return rng.drawn | returned


COINS = [coin(seed) | {"v": np.array([1.0, 2.0]), "A": np.eye(2)} for seed in range(10)]

KINDS = {
    Kind.CONDITION: [
        *("p = 0", r"n \le d", "0 < p < 1", "x_i = 1", r"a, b \ge 1", r"x \in \{0, 1\}"),
        *(r"x \sim \Beta(2, 2)", r"n \to \infty", r"p = \tfrac12", r"x \in \R^d", r"\sigma^2 > 0"),
        *(r"i = 1, \dots, n", r"n = 2{,}500, \quad p = 10^{-4}.", r"\mu = \hat\mu"),
    ],
    Kind.CLAIM: [
        *(r"\hat p = 0.75", "t = n - h", "9/12 = 3/4", "p = 9/12 = 3/4", "p^2 < p", "a := b = c"),
        *(r"z \approx 1.96", r"p \mid D \sim \Beta(a, b)", r"p = 0 \implies q = 1", r"n = \hat p"),
        *(r"p = 0, \quad L(p) = 0", r"\text{since $2 + 2 = 5$}", "f(x = 1", r"\unknown = 1"),
        *(r"\underbrace{1 + 1}_{= 3}", r"(\hat p = 1)", r"\hat p ≈ 1", r"\hat p \approxeq 1"),
    ],
    Kind.DEFINITION: ["q := 1 - p", r"q := 1/p \quad\text{for } p > 0"],
    Kind.EXPRESSION: ["", "p(1-p)", "P(x = 1)", r"\sum_{i=1}^n x_i", r"\propto", "{{", "\\"],
}


@pytest.mark.parametrize(("tex", "kind"), [(tex, kind) for kind in KINDS for tex in KINDS[kind]])
def test_kinds(tex, kind):
    assert kind_of(tex, MACROS) is kind


@pytest.mark.parametrize(
    ("tex", "complaint"),
    [
        (r"1/2\pi = \pi/2", "ambiguous"),
        (r"\log(1-p)^2 = 2\log(1-p)", "ambiguous"),
        (r"\log p(1-p) = \log p + \log(1-p)", "how far"),
        (r"2 \frac12 = 1", "side by side"),
        (r"q + 1 = 2q", "tried at any value, as the given does not supply `q`"),
        (r"g(1 + p) = g(1) + g(p)", "does not supply `g`"),
        (r"UV = VU", "does not supply `[UV]`"),
        (r"u w^T = u^T w", "does not supply `u`"),
        (r"\E[\hat p] = h/n", "averaged over `h` by `h_law`, and held all else fixed"),
        (r"\aleph + 1 = 2", r"does not know `\\aleph`"),
        (r"p + = 1", "unfinished"),
        (r"\approx 0.86", "lacks a side"),
        (r"n + 1 \ll 10^9", "cannot be checked"),
        (r"v + 1 = 1 + v", "cannot add"),
        (r"vv = vv", "cannot multiply"),
        (r"|v| = |v|", "square matrix"),
        (r"\frac{0}{0} = \frac{0}{0}", "no value"),
        (r"\sqrt{-p} = \sqrt{-p}", "no value"),
        (r"\log 0 = 2 \log 0", "infinite"),
        (r"p^{99999} = p^{88888}", "is false"),
        (r"0.5^{2000} \approx 1.1 \times 10^{-600}", "beyond floating point"),
        (r"\sum_{k=1}^\infty 1/k > 0", "series diverges"),
        (r"\sum_{i=n+1}^n x_i = 0", "no terms"),
        (r"\sum_{k=1}^{10^9} k > 0", "too many"),
        (r"\E[\sum_i i x_i] = np", "too many outcomes"),
        (r"x_0 + 1 > 0", "no entry 0"),
        (r"\int_0^1 \frac1p \, dp > 0", "diverges"),
        (r"\frac{d\hat p}{dp} = 0", "as a function of `p`"),
        (r"\E[n] = n", "nothing here is random"),
        (r"g(p \mid D) = 1", "`g_p_given_D`"),
        (r"p > 2 \implies 1 + 1 = 3", "true at no draw"),
        (r"2n > 1 \iff 3n > 7", "true at every draw"),
        (r"0 \cdot p = 0 \implies \hat p = h/t", "is false"),
        (r"\hat p \approx \hat p_{\text{MAP}}", "tolerance"),
        (r"1/3 = 0.333", r"write \\approx"),
        (r"\hat p \to 0", r"Add .*text\{as \}"),
        (r"n² = n^2", "does not know `²`"),
        (r"n_+ + 1 = h + 1", "Give this a name"),
        (r"\hat p \nleq 2", "cannot be checked"),
        (r"\lim_{n \to \infty} (-1)^n = 1", "no limit"),
        (r"\lim_{n \to \infty} 1/\log n = 0", "does not settle"),
        (r"\sum_{i : x_i > 1} x_i = \sum_{i : x_i > 2} x_i", "only compares zeros"),
        (r"\argmax_v v^T v = v", "no single optimum"),
        (r"\hat p = \underbrace{h/n}_{0.3}", "is false"),
        (r"\hat p = h/n \quad \text{so 1 + 1 = 3}", "words are not checked"),
        (r"\MSE(h/n) = (h/n - p)^2", "does not supply"),
        (r"1 + 3 + \dots + 5 = 13", "steps of one"),
        (r"1 - 2 + \dots + 3 = 4", "signs"),
        (r"\hat p = h/N", "Did you mean `n`"),
        (r"P(X_i = 1) = p", "Did you mean `x`"),
        (r"\hat p_{MLE} = h/n", "Did you mean `p_hat_ML`"),
        (r"2 * p = p + p", r"\\cdot"),
        (r"50^2 = 2,500", "thousands"),
        (r"{1 + 1} \cdot 2 = 4", "is false"),
    ],
)
def test_what_is_unclear_or_empty_is_refused(tex, complaint):
    with pytest.raises(FormulaError, match=complaint):
        check_formula(tex, COINS, MACROS)


def test_a_failure_names_its_line_its_values_and_its_draw():
    tex = "\\begin{aligned}\nt &= n - h \\\\\n&= n + h \\\\\n&= h + n\n\\end{aligned}"
    with pytest.raises(FormulaError) as failure:
        check_formula(tex, [{"n": 12, "h": 9, "t": 3}], MACROS)
    assert tex.count("\n", 0, failure.value.offset) == 2
    assert "the left side is 3, the right is 21 (at h = 9, n = 12)" in str(failure.value)


def test_a_definition_is_compared_with_the_value_that_the_given_has():
    check_formula(r"\hat p := h/n = 1 - t/n", COINS, MACROS)
    with pytest.raises(FormulaError, match="is false"):
        check_formula(r"\hat p := t/n = 1 - h/n", COINS, MACROS)


@pytest.mark.parametrize(
    "pins", [{"h": 9, "t": 3}, {"n": 12, "t": 3}, {"tosses": [1] * 9 + [0] * 3}, {"n": 12, "h": 9}]
)
def test_the_coin_agrees_with_its_pins(pins):
    symbols = coin(0, **pins)
    assert [symbols[name] for name in ("n", "h", "t", "p_hat")] == [12, 9, 3, 0.75]
    assert symbols["x_seq"].sum() == 9


# Each rule writes one operation in TeX and in Python, bracketing only what TeX needs bracketed.
ATOMS = st.sampled_from([("x", "x"), (r"\mu ", "mu"), (r"\hat p", "p_hat"), ("y_2", "y[1]")])
NUMERALS = st.integers(1, 99).map(lambda number: (str(number / 10), str(number / 10)))
RULES = [
    ("#1 + #2", "#1 + #2"),
    ("#1 - (#2)", "#1 - (#2)"),
    (r"\left(#1\right)\bigl[#2\bigr]", "(#1) * (#2)"),
    (r"x(#1) \cdot (#2)", "x * (#1) * (#2)"),
    (r"\frac{#1}{#2}", "(#1) / (#2)"),
    ("(#1)/(#2)", "(#1) / (#2)"),
    ("(-(#1)^2)", "(-(#1) ** 2)"),
    (r"\mu^{1/(1 + |#1|)}", "mu ** (1 / (1 + abs(#1)))"),
    (r"\sqrt{|#1|}", "sqrt(abs(#1))"),
    (r"x \log |#1| \exp(-\mu)", "x * log(abs(#1)) * exp(-mu)"),
    (r"\sum_{k=1}^3 k (#1)", "sum(k * (#1) for k in (1, 2, 3))"),
]


def combine(rule, first, second):
    return tuple(
        template.replace("#1", a).replace("#2", b)
        for template, a, b in zip(rule, first, second, strict=True)
    )


EXPRESSIONS = st.recursive(
    ATOMS | NUMERALS,
    lambda parts: st.builds(combine, st.sampled_from(RULES), parts, parts),
    max_leaves=8,
)


@SEEDED
@given(EXPRESSIONS)
@example((r"|x \log |\mu||", "abs(x * log(abs(mu)))"))
def test_the_evaluator_agrees_with_python(expression):
    tex, python = expression
    symbols = {"x": 1.37, "mu": 0.61, "p_hat": 0.29, "y": [4.1, 2.3]}
    try:
        value = eval(python, vars(math) | symbols)
    except ArithmeticError, ValueError:
        value = 0
    assume(abs(value) > 1e-6)
    check_formula(rf"{tex} = \text{{value}}", [symbols | {"value": value}], {})
    with pytest.raises(FormulaError, match="is false"):
        check_formula(rf"{tex} = \text{{value}}", [symbols | {"value": value * 1.00001}], {})


FRAGMENTS = r"""p n h x_i 1 0 = = < + - / ^ _ ' | , ; ( ) [ ] { } & \\ \mid \frac \sum \int d \log
    \hat \E P L \dots \to \propto \approx \implies \text{if} \quad \max \nabla \in := \pm"""


@SEEDED
@given(st.lists(st.sampled_from(FRAGMENTS.split()), max_size=9).map(" ".join))
def test_nonsense_gets_a_formula_error_and_nothing_else(nonsense):
    tex = f"{nonsense} \\\\ 1 + 1 = 3"
    kind_of(nonsense, MACROS)
    if kind_of(tex, MACROS) is Kind.CLAIM:
        with pytest.raises(FormulaError):
            check_formula(tex, COINS[:2], MACROS)
