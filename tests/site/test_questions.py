"""Self-checks and the practice page in a browser, on whichever questions the lessons hold."""

import json

import pytest
from playwright.sync_api import expect

STORED = "textbook.progress.v1:"
VARYING, CHOICE, OPEN = "question-another", "question-choice", "question-report"


@pytest.fixture
def open_question(site, visit):
    """Opens the first question that has a part of the given class."""

    def open_first(part, **settings):
        for file in sorted(site.glob("lessons/*/questions.json")):
            for name, versions in json.loads(file.read_text("utf-8")).items():
                if part in versions[0]:
                    return visit(f"lessons/{file.parent.name}/", **settings).locator(f"#{name}")
        pytest.fail(f"no lesson has a question with a .{part}")

    return open_first


def answer_of(question):
    return float(question.locator("form").get_attribute("data-value"))


def reply(question, text):
    question.get_by_role("textbox").fill(str(text))
    question.get_by_role("textbox").press("Enter")
    return question.get_by_role("status")


def status(question):
    return question.locator(".question-status")


def stored(page):
    return page.evaluate("({...localStorage})")


def test_a_numeric_answer_is_graded_and_remembered(open_question):
    question = open_question(VARYING)
    expect(reply(question, "<img src=x>")).to_contain_text("Type one number")
    expect(status(question)).to_be_empty()
    expect(reply(question, abs(answer_of(question)) * 1000 + 77)).to_contain_text("Not quite")
    expect(status(question)).to_have_text("To revisit")
    expect(reply(question, f" {answer_of(question) * 4}/4 ")).to_have_text("Right.")
    question.page.reload()
    expect(status(question)).to_have_text("Solved")
    assert stored(question.page)[STORED + question.get_attribute("data-key")] == "solved"


def test_after_reading_the_solution_only_another_variant_counts(open_question):
    question = open_question(VARYING)
    first = answer_of(question)
    question.locator(".question-solution > summary").click()
    expect(reply(question, first)).to_contain_text("Right.")
    expect(status(question)).to_be_empty()

    question.get_by_role("button", name="Try another").click()
    expect(question).to_be_focused()
    expect(question.locator("details[open]")).to_have_count(0)
    expect(reply(question, first)).not_to_contain_text("Right.")
    expect(reply(question, answer_of(question))).to_have_text("Right.")
    expect(status(question)).to_have_text("Solved")


def test_a_variant_that_fails_to_load_can_be_asked_for_again(open_question):
    question = open_question(VARYING)
    question.page.route("**/questions.json", lambda route: route.fulfill(body="<html>"), times=1)
    question.get_by_role("button", name="Try another").click()
    expect(question.get_by_role("status")).to_contain_text("Could not load")
    question.get_by_role("button", name="Try another").click()
    expect(question).to_be_focused()


def test_only_the_first_choice_counts(open_question):
    question = open_question(CHOICE)
    wrong, right = question.locator(".wrong").first, question.locator(".right")
    wrong.locator("summary").press("Enter")
    expect(wrong.locator("> :last-child")).to_be_visible()
    right.locator("summary").click()
    expect(status(question)).to_have_text("To revisit")
    question.page.reload()
    right.locator("summary").click()
    expect(status(question)).to_have_text("Solved")


def test_an_open_question_is_marked_by_the_reader_in_every_tab(open_question):
    question = open_question(OPEN)
    other_tab = question.page.context.new_page()
    other_tab.goto(question.page.url)
    question.locator(".question-solution > summary").click()
    question.get_by_role("button", name="I had it").click()
    expect(status(other_tab.locator(f"#{question.get_attribute('id')}"))).to_have_text("Solved")
    other_tab.close()


def test_without_javascript_help_is_hidden_until_asked_for_or_printed(open_question):
    question = open_question(VARYING, javascript=False)
    hint, solution = (question.locator(f".question-{n} > p").first for n in ("hint", "solution"))
    expect(question.locator(".question-precision")).to_be_visible()
    for hidden in (hint, solution, question.locator("input")):
        expect(hidden).to_be_hidden()
    question.locator(".question-hint > summary").first.click()
    expect(hint).to_be_visible()

    details = question.locator(".question-solution")
    assert details.bounding_box()["height"] < 50
    question.page.emulate_media(media="print")
    assert details.bounding_box()["height"] > 100


def test_grading_works_with_storage_blocked(open_question):
    question = open_question(VARYING)
    question.page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})"
    )
    question.page.reload()
    expect(reply(question, answer_of(question))).to_have_text("Right.")
    expect(status(question)).to_have_text("Solved")


def test_practice_deals_missed_then_untried_questions_and_resets(visit):
    page = visit("practice/")
    row = page.locator(".practice li").last
    missed, damaged, *solved = keys = row.locator("a").get_attribute("data-keys").split()
    newer = {f"textbook.progress.v2:{missed}": "kept"}
    entries = {STORED + key: "solved" for key in solved} | newer
    entries |= {STORED + missed: "missed", STORED + damaged: "{\0"}
    page.evaluate("(entries) => { Object.assign(localStorage, entries) }", entries)
    page.reload()
    page.get_by_role("button", name="Choose none").click()
    row.get_by_role("checkbox").check()
    total = page.locator(".practice-total")
    expect(total).to_have_text(f"{len(solved)} of {len(keys)} solved, 1 to revisit")

    question = page.locator(".question")
    page.get_by_role("button", name="Deal a question").click()
    expect(question).to_have_attribute("data-key", missed)
    page.get_by_role("button", name="Next question").click()
    expect(question).to_have_attribute("data-key", damaged)

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Reset my progress").click()
    expect(total).to_have_text(f"0 of {len(keys)} solved")
    assert stored(page) == newer


def test_without_javascript_the_practice_page_links_to_the_questions(visit):
    page = visit("practice/", javascript=False)
    expect(page.get_by_role("button", name="Deal a question")).to_be_hidden()
    page.locator(".practice li a").first.click()
    expect(page.locator(".question:target")).to_be_visible()
