"""What a question must have. Nothing here runs any of the author's code."""

import re
from collections.abc import Iterator

from textbook import numerals
from textbook.problems import Problem
from textbook.questions.precision import FRACTION_FIGURES, significant_figures
from textbook.questions.reading import CHOICES, PARTS, Question, questions_in
from textbook.scanner import Block, Code, Item, Page, Tag

Complaint = tuple[Item, str]

_OUTPUT = re.compile(
    rf"^(?:np\.\w+\(|')?(?P<number>{numerals.IN_PROSE})[)']?$"
    r"|^Fraction\((?P<top>-?\d+), (?P<bottom>\d+)\)$",
    re.M,
)


def question_problems(page: Page) -> list[Problem]:
    complaints = list(_strays(page))
    lines: dict[str, int] = {}
    for question in questions_in(page):
        complaints += [*_heading(question), *_help(question), *_choices(question)]
        complaints += _answer(question)
        line = question.block.line
        if question.id and (first := lines.setdefault(question.id, line)) != line:
            message = f"the question on line {first} has the id `{question.id}`. Choose another."
            complaints.append((question.block, message))
    return sorted(page.problem(*complaint) for complaint in complaints)


def _strays(page: Page) -> Iterator[Complaint]:
    blocks = page.all(Block)
    for block in blocks:
        around = [outer.kind for outer in blocks if outer.holds(block)]
        if block.kind in PARTS and around[-1:] != ["question"]:
            yield block, f"put this {block.kind} block directly inside a `//// question` block."
        if block.kind == "question" and (around or page.text[block.start] != "/"):
            yield block, "a question cannot be indented or inside another block. Move it out."
    solutions = [block for block in blocks if block.kind == "solution"]
    for tag in page.all(Tag):
        if tag.is_answer and not any(solution.holds(tag) for solution in solutions):
            yield tag, "`answer =` belongs in a question's solution. Here, write `<!-- = ... -->`."


def _heading(question: Question) -> Iterator[Complaint]:
    if not question.block.title:
        yield question.block, "this question needs a title: `//// question | Title`."
    if not question.id:
        yield (
            question.block,
            "this question needs an id, in lower-case letters, digits and hyphens. Make its next "
            "line `attrs: {id: some-name}`, indented by four spaces, with a blank line after it.",
        )


def _help(question: Question) -> Iterator[Complaint]:
    for kind in ("hint", "solution"):
        if not question.parts(kind):
            yield question.block, f"this question has no {kind}. Add a `/// {kind}` block to it."
    for extra in question.parts("solution")[1:]:
        yield extra, "this question has a solution already. Join the two."
    for part in question.parts("hint", "solution"):
        if part.title:
            yield part, f"a {part.kind} has no title. Move these words to the next line."
        elif _is_empty(question.page, part):
            yield part, f"this {part.kind} is empty. Write it."
    for part in question.parts(*PARTS):
        if part.options:
            yield part, f"do not indent the text of this {part.kind} block."


def _choices(question: Question) -> Iterator[Complaint]:
    choices = question.parts(*CHOICES)
    if not choices:
        return
    if len(question.parts("right")) != 1 or not question.parts("wrong"):
        message = "multiple choice needs one `/// right` block and at least one `/// wrong` block."
        yield question.block, message
    for choice in choices:
        if not choice.title:
            yield choice, f"give this choice its text: `/// {choice.kind} | text`."
        if choice.kind == "wrong" and _is_empty(question.page, choice):
            yield choice, "say why this choice is wrong, between its slashes."
    for tag in question.answers:
        yield tag, "a question has choices or a numeric answer, not both. Remove `answer` here."


def _answer(question: Question) -> Iterator[Complaint]:
    if question.answer is None:
        return
    first, *others = question.answers
    for tag in others:
        yield tag, "this question has an answer already. Here, write `<!-- = ... -->`."
    if re.match(r"-?10\^", question.answer) or re.search(r"/0+$", question.answer):
        yield first, f"{question.answer} cannot be graded. Write digits, as in 0.25 or 1.0e-5."
    elif not any(_is_answer(output, question.answer) for output in _outputs(question)):
        yield (
            first,
            f"no example in this solution prints {question.answer}. Add a `pycon` block that "
            "computes the answer, with that number alone as its output.",
        )


def _outputs(question: Question) -> Iterator[str]:
    for solution in question.parts("solution"):
        for code in question.page.all(Code, solution):
            if code.language == "pycon":
                for output in _OUTPUT.finditer(re.sub(r"(?m) +$", "", code.source)):
                    yield output["number"] or f"{output['top']}/{output['bottom']}"


def _is_answer(output: str, answer: str) -> bool:
    printed, wanted = numerals.read(output), numerals.read(answer)
    if not wanted.step and significant_figures(output) >= FRACTION_FIGURES:
        return numerals.agrees(output, float(wanted.value))
    scales = (1, 100) if "%" in answer else (1,)
    return any(numerals.agrees(answer, float(printed.value / scale)) for scale in scales)


def _is_empty(page: Page, block: Block) -> bool:
    body = page.text[block.body_start : block.body_end]
    return not block.options and not re.sub(r"(?s)<!--.*?-->", "", body).strip()
