"""The browser's grader, run under Deno on answers as readers type them."""

import json

import pytest

from textbook import numerals
from textbook.deno import BROWSER, deno
from textbook.questions.precision import in_words, tolerance

REPLIES = {
    "0.75": {
        "right": [
            *["0.75", ".75", "0,75", ",75", "3/4", "75%", "7.5e-1", "  0.75 ", "+0.75", "0.75."],
            *["75\u202f%", "75 per cent", "9 / 12", "¾", "1.5/2", "7,5E−1", "= 0.75", "≈0.75"],
            *["7.5 × 10^-1", "7.5×10⁻¹", "7.5*10**(-1)", "０．７５", "0.7512", "0.750", "0,750"],
        ],
        "rough": ["0.8", "0.7", "1"],
        "wrong": ["0.76", "0.74", "75", "-0.75", "0.75%", "4/5", "0", "0.80", "0.756"],
        "unreadable": [
            *["", " ", ".", "-", "%", "abc", "3/0", "0/0", "1/2/3", "0.7.5", "0.5+0.25", "1e999"],
            *["0x10", "Infinity", "0.75 or 0.5", "7 5", "--0.75", "<b>0.75</b>", "e5", "3/"],
        ],
    },
    "2,501": {
        "right": ["2501", "2,501", "2 501", "2\u2009501", "2'501", "2.501,0", "2,501.0", "2.501e3"],
        "rough": ["2.5e3"],
        "wrong": ["2500", "2502", "25,01"],
    },
    "2.501": {"right": ["2,501"], "wrong": ["2501", "2 501"]},
    "750": {"wrong": ["0,750"]},
    "1,234,567": {"right": ["1.234.567", "12,34,567", "1 234 567"]},
    "−0.25": {"right": ["-0.25", "−0.25", "– 0,25", "-1/4", "−25%"], "wrong": ["0.25"]},
    "86%": {"right": ["86", "86%", "0.86", "86.47", "0.8647"], "rough": ["0.9"], "wrong": ["8.6"]},
    "0.050": {"right": ["0.05", "1/20", "5%", "0.049 75"], "wrong": ["0.051", "0", "0.0"]},
    "1.5": {"right": ["1 1/2", "1½", "3/2"], "wrong": ["11/2"]},
    "2/3": {"right": ["2/3", "4/6", "0.667", "66.67%"], "rough": ["0.67"], "wrong": ["0.666"]},
    "1.1e-42": {"right": ["1.146e-42", "1.1 x 10^-42"], "rough": ["1e-42"], "wrong": ["0"]},
    "0": {"right": ["0", "-0", "0.0"], "wrong": ["1"]},
}
CASES = [
    (answer, typed, grade)
    for answer, grades in REPLIES.items()
    for grade, replies in grades.items()
    for typed in replies
]


def test_replies_get_their_grades():
    requests = [
        [typed, {"value": float(value), "tolerance": tolerance(answer), "percent": "%" in answer}]
        for answer, typed, _ in CASES
        for value in [numerals.read(answer).value]
    ]
    script = (
        f"import {{ grade }} from '{(BROWSER / 'questions/grading.ts').as_uri()}';"
        "const requests = await new Response(Deno.stdin.readable).json();"
        "console.log(JSON.stringify(requests.map((request) => grade(...request))))"
    )
    grades = json.loads(deno("eval", script, stdin=json.dumps(requests)))
    graded = zip(CASES, grades, strict=True)
    assert [(*case, grade) for case, grade in graded if grade != case[2]] == []


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("0.5", "to one decimal place"),
        ("2{,}501", "as a whole number"),
        ("86.5 %", "in per cent, to one decimal place"),
        (r"1.15 \times 10^{-42}", "to three significant figures"),
        ("11/16", "as a fraction, or to three significant figures"),
    ],
)
def test_the_precision_is_put_into_words(answer, words):
    assert in_words(answer) == words
