import pytest

from textbook.checks.draws import Draws
from textbook.checks.examples import names_at
from textbook.givens import Draw, draw_symbols, parse_given, tagged_values
from textbook.problems import AuthorError
from textbook.scanner import Formula, Tag, scan


def test_pins_steer_what_a_function_computes(toy):
    symbols = draw_symbols(toy, "coin, n = 12, h = n - 3, tails = 1 - p_hat", {}, seed=0)
    assert (symbols["h"], symbols["p_hat"], symbols["tails"]) == (9, 0.75, 0.25)


def test_unpinned_draws_are_free_and_seeded(toy):
    def sizes():
        return [draw_symbols(toy, "coin, n = 12", {}, s, pinned=False)["n"] for s in range(9)]

    assert len(set(sizes())) > 3
    assert sizes() == sizes()


def test_a_random_assignment_is_drawn_once(toy):
    symbols = draw_symbols(toy, "coin, q = rng.uniform(), p = q", {}, seed=0)
    assert symbols["p"] == symbols["q"]


def test_an_assignment_uses_drawn_symbols_before_those_of_examples(toy):
    symbols = draw_symbols(toy, "coin, twice = 2 * h", {"h": None}, seed=0)
    assert symbols["twice"] == 2 * symbols["h"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("coin, p_hat = 0.5", "Pin what it draws: n, h, p"), ("coin, n = 2 * h", "cannot be pinned")],
)
def test_impossible_pins_are_refused(toy, text, message):
    with pytest.raises(AuthorError, match=message):
        draw_symbols(toy, text, {}, seed=0)


@pytest.mark.parametrize(
    "text", ["n = 1, coin", "n = 1 h = 2", "n == 1", "n = 1, n = 2", "a) + f(b"]
)
def test_a_malformed_given_is_refused(text):
    with pytest.raises(AuthorError, match="cannot read"):
        parse_given(text)


def test_a_named_draw_is_made_once():
    rng = Draw(0, {"b": "pinned"})
    assert rng.real("a", 0, 1) == rng.real("a", 5, 6)
    assert rng.pick("b", ["x", "y"]) == "pinned"


@pytest.mark.parametrize(
    ("text", "length"),
    [("", 1), ("n = 3", 1), ("coin, n = 4, h = 1, p = 0.5", 1), ("coin, n = 4", 40)],
)
def test_there_is_one_draw_when_nothing_is_random(toy, text, length):
    assert len(Draws(toy, text, {})) == length


def test_draws_are_lazy_and_cached(toy):
    draws = Draws(toy, "coin", {})
    assert draws[-1] is draws[39]
    assert sorted(draws.made) == [0, 39]


def test_a_tag_accounts_for_the_last_numerals():
    (tag,) = scan("1, 2, 3, 4<!-- = [a, _], a + 1 -->", "page").all(Tag)
    assert [(n.text, value) for n, value in tagged_values(tag, {"a": 7})] == [("2", 7), ("4", 8)]


def test_what_one_question_draws_does_not_change_the_next(toy):
    page = scan("```pycon\n>>> gen = np.random.default_rng(0)\n```\n$a$ $b$", "docs/page.md")
    first, second = (names_at(toy, page, each)["gen"].random() for each in page.all(Formula))
    assert first == second
