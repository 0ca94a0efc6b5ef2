"""Formulas as whole pages state them, against the course's own givens."""

from pathlib import Path

import pytest

from textbook.checks.inventory import inventory_of
from textbook.checks.page import check_page
from textbook.project import Project
from textbook.scanner import Excuse, Given, Numeral, scan

HERE = Path(__file__).parent
COURSE = Project.at(HERE / "../..")


def problems(text):
    return [problem.message for problem in check_page(COURSE, scan(text, "docs/page.md"))]


def test_a_poisson_lesson_needs_next_to_no_givens():
    text = (HERE / "poisson_lesson.md").read_text("utf-8")
    page = scan(text, "docs/page.md")
    assert problems(text) == []
    assert len(inventory_of(COURSE, page).checked_formulas) >= 40
    assert (len(page.all(Given)), len(page.all(Excuse))) == (3, 1)


@pytest.mark.parametrize(
    ("given", "true", "false", "words"),
    [
        ("any_coin", r"$\hat p := h/n$", r"$\hat p := \lim_k n/h$", "tends to"),
        ("any_coin", r"$q := 1/p$", r"$q := \aleph/p$", "does not know"),
        ("any_coin", r"$\hat p := h/n$", r"$\hat p := h/N$", "does not supply `N`"),
        ("any_coin", r"$q := 1/p$", r"$q := \log(-p)$", "no value"),
        (
            "any_coin",
            r"Let $x_1, \dots, x_n \sim \Bernoulli(p)$",
            r"Let $x_1, \dots, x_n \sim \Beta(p, n)$",
            "is false",
        ),
        ("any_coin", r"$p \sim \Beta(2, 2)$", r"$x \sim \Beta(2, 2)$", "is false"),
        ("any_coin", r"$h \sim \Binomial(n, p)$", r"$t \sim \Binomial(n, p)$", "another law"),
        ("any_coin", r"$h \sim \Binomial(n, p)$", r"$2h \sim \Binomial(n, p)$", "another law"),
        ("any_coin", r"$x \sim \Bernoulli(p)$", r"$x \sim \operatorname{Coin}(p)$", "`Coin`"),
        ("any_coin", "with $t = n - h$", "with $t = n$", "only supposed"),
        ("any_coin", "If $h = 0$ and $t = n$", "So $t = n$", "only supposed"),
        ("any_gaussian", r"$\Lambda = \Sigma^{-1}$", r"$\Lambda = \Sigma$", "is false"),
        ("any_coin", r"$\hat p \le 1$", r"$\hat p < 1$", "extreme case"),
        ("any_coin", r"$\hat p < 1 \text{ if } t > 0$", r"$\max(h, 1) = h$", "extreme case"),
        ("any_coin", r"$B(\alpha, \beta) > 0$", r"$B(\alpha, \beta) \le 1$", "is false"),
        ("gamma_arguments", r"$B(\alpha, \beta) > 0$", r"$B(\alpha, \beta) \le 1$", "is false"),
        (
            "any_coin",
            r"its mean is $\alpha/(\alpha+\beta)$<!-- equals: prior.mean -->",
            r"its mean is $\beta/(\alpha+\beta)$<!-- equals: prior.mean -->",
            "is false",
        ),
        (
            "any_population",
            r"divide by $n - 1$<!-- equals: $\tr \E[S] / \tr\Sigma$ -->",
            r"divide by $n + 1$<!-- equals: $\tr \E[S] / \tr\Sigma$ -->",
            "is false",
        ),
        ("any_coin", r"split $\alpha + \beta$", r"its mean is $\beta/(\alpha+\beta)$", "a result"),
        ("any_coin", "it is $x_{n-1}$", "dividing $S$ by $n + 1$ removes the bias", "a result"),
        ("any_coin", "it is $1/n$<!-- equals: _ -->", "it is $1/n$", "a result"),
        ("any_coin", "it is $1/n$<!-- unchecked: a guess -->", "it is\n$1/n$", "a result"),
        ("any_coin", "more<!-- sign: n - h -->", "fewer<!-- sign: n - h -->", "to be negative"),
        ("any_coin", "*Falls*<!-- sign: [-n, -p] -->", "falls<!-- sign: [-n, p] -->", "negative"),
        ("any_coin", "above<!-- sign: p -->", "above<!-- sign: p - 0.5 -->", "to be positive"),
        ("any_coin", "above<!-- sign: n -->", "above<!-- sign: n - n -->", "but it is 0"),
        ("any_coin", "above<!-- sign: n -->", "above<!-- sign: n * np.nan -->", "but it is nan"),
        ("any_coin", "above<!-- sign: n -->", "above<!-- sign: n > 0 -->", "difference"),
        ("any_coin", "above<!-- sign: n -->", "above<!-- sign: 1 -->", "difference"),
        ("any_coin", "above<!-- sign: n -->", "above<!-- sign: size -->", "NameError"),
        ("any_coin", "above<!-- sign: n -->", "above it<!-- sign: n -->", "must touch"),
        ("any_coin", "above<!-- sign: n -->", "above<!-- sign: np.abs(-1) -->", "difference"),
        ("any_coin", "above<!-- sign: n -->", "below<!-- sign: np.uint64(n) -->", "negative"),
        ("any_coin", "above<!-- sign: n -->", "above<!-- sign: 0.1**50 * n -->", "logarithms"),
        ("any_coin", r"it is $\hat\sigma^2_{n-1}$", "it is $2np$", "a result"),
        ("any_coin", "it is $L(p)$", r"it is $\exp(-p)$", "a result"),
        ("any_coin", r"it is $P(D \mid p)$", r"it is about **$n \cdot p$**", "a result"),
        ("any_coin", r"it is $\mathrm{se}$", "> it is:\n> $\\ln n$", "a result"),
        ("any_coin", "$h$<!-- equals: n - t -->", "$h$ heads<!-- equals: n - t -->", "straight"),
    ],
)
def test_a_slip_is_caught(given, true, false, words):
    assert problems(f"<!-- given: {given} -->\n{true}") == []
    assert words in "".join(problems(f"<!-- given: {given} -->\n{false}"))


def test_a_tag_that_repeats_its_given_is_an_echo():
    page = scan(
        "<!-- given: n = 12, h = 9, t = n - h -->\n12, 9, 3, 0.75<!-- = n, h, t, h / n -->", "a.md"
    )
    assert set(inventory_of(COURSE, page).echoes) == set(page.all(Numeral)[:2])
