"""Measures the checks: falsifies the pages one small change at a time, and counts what is caught.

python -m scripts.mutate [--sample N] [PAGE...]
"""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textbook.checks.draws import Draws
from textbook.checks.examples import OutputChecker, running
from textbook.checks.findings import Untrue
from textbook.checks.inventory import examples_in, inventory_of, output_rows
from textbook.checks.page import Scope, check_statement
from textbook.checks.watchdog import in_order, run_all
from textbook.cli import check, find_pages
from textbook.problems import AuthorError, Problem
from textbook.project import Project
from textbook.scanner import Code, Comment, Formula, Item, Page, Tag, scan
from textbook.workers import announce

VERDICTS = ("false", "unreadable", "survived")
OPPOSITES = {"+": "-", "-": "+", "−": "", "<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}
OPPOSITES |= {r"\leq": r"\geq", r"\geq": r"\leq"}
OPERATORS = {"=": "<", r"\approx": "=", r"\propto": "=", r"\ne": "=", "/": r"\cdot "}
OPERATORS |= {r"\cdot": "+", r"\times": "+", r"\sum": r"\prod", r"\prod": r"\sum"}
OPERATORS |= {r"\max": r"\min", r"\min": r"\max", r"\argmax": r"\argmin", r"\argmin": r"\argmax"}
GREEK = "alpha|beta|gamma|delta|epsilon|theta|lambda|mu|nu|pi|rho|sigma|tau|phi|ell|Sigma|Lambda"
# Words, names and layout come first, so that nothing inside them is taken for mathematics.
PARTS = re.compile(
    r"\\(?:text\w*|mathrm|mathsf|operatorname\*?|begin|end|label|tag|eqref|hspace)\{[^}]*\}"
    r"|\\\\\[[^]]*\]|\n[ \t>]*|:="
    rf"|(?P<operator>[=/]|(?:{'|'.join(map(re.escape, OPERATORS))})(?![a-z]))"
    r"|(?P<digit>\d)|(?P<sign>[-−+<>]|\\[lg]eq?(?![a-z]))"
    rf"|(?P<symbol>\\(?:{GREEK})(?![A-Za-z])|[A-Za-z])|\\[A-Za-z]+|\\."
)


@dataclass(frozen=True)
class Mutant:
    path: str
    line: int
    statement: Tag | Formula | Code
    kind: str
    start: int
    end: int
    replacement: str

    @property
    def place(self) -> str:
        return {Tag: "number", Formula: "formula", Code: "output"}[type(self.statement)]


Outcome = tuple[Mutant, str]


def mutants_of(project: Project, page: Page) -> Iterator[Mutant]:
    """One change to each digit, sign, operator and symbol of each checked statement."""
    rng = random.Random(page.path)
    for statement, start, end in _claims(project, page):
        parts = [part for part in PARTS.finditer(page.text, start, end) if part.lastgroup]
        symbols = sorted({part[0] for part in parts if part["symbol"]})
        changes = []
        for part in parts:
            if part["digit"]:
                changes.append(
                    ("digit", *part.span(), str((int(part[0]) + rng.choice((1, -1))) % 10))
                )
            elif part["sign"] and (isinstance(statement, Formula) or part[0] in "+-−"):
                changes.append(("sign", *part.span(), _opposite(page.text, part, start)))
            elif isinstance(statement, Formula) and part["operator"]:
                changes.append(("operator", *part.span(), OPERATORS[part[0]]))
            elif isinstance(statement, Formula) and len(symbols) > 1:
                other = rng.choice([symbol for symbol in symbols if symbol != part[0]])
                changes.append(
                    ("symbol", *part.span(), f"{{{other}}}" if "\\" in part[0] + other else other)
                )
        if (
            isinstance(statement, Tag)
            and page.text[start].isdigit()
            and page.text[start - 1] in " $"
        ):
            changes.append(("sign", start, start, "-"))
        for change in changes:
            line = page.text.count("\n", 0, change[1]) + 1
            yield Mutant(page.path, line, statement, *change)


def _opposite(text: str, sign: re.Match[str], start: int) -> str:
    """A leading minus is dropped, since that is the slip that people make."""
    is_leading = sign.start() == start or text[: sign.start()].rstrip(" ")[-1] in "=([{,"
    return "" if sign[0] == "-" and is_leading else OPPOSITES[sign[0]]


def _claims(project: Project, page: Page) -> Iterator[tuple[Tag | Formula | Code, int, int]]:
    """Each stretch of text that is checked, with the statement whose check covers it."""
    inventory = inventory_of(project, page)
    for formula in inventory.checked_formulas:
        yield formula, formula.start, formula.end
    for numeral in inventory.checked_numbers:
        in_claim = any(formula.holds(numeral) for formula in inventory.checked_formulas)
        if numeral in inventory.tags and not in_claim:
            yield inventory.tags[numeral], numeral.start, numeral.end
    line_starts = [match.start() for match in re.finditer("^", page.text, re.M)]
    for code in page.code("pycon"):
        for example in examples_in(code):
            rows = output_rows(code, example)
            for row in rows[len(rows) - (example.exc_msg or example.want).count("\n") :]:
                yield code, line_starts[row], line_starts[row + 1] - 1


def try_mutants(mutants: Sequence[Mutant], project: Project, page: Page) -> Iterator[Outcome]:
    """Reads the page once, and rechecks only the statement that each mutant touches."""
    ours = [mutant for mutant in mutants if mutant.path == page.path]
    with running(project, page) as examples:
        scope = Scope(examples)
        for mutant in sorted(ours, key=lambda mutant: mutant.statement.start):
            statement = mutant.statement
            examples.run_until(statement.start + 1)
            announce(mutant.line)
            if isinstance(statement, Code):
                yield mutant, _output_verdict(page, statement, mutant, examples.outputs)
            elif isinstance(draws := scope.draws_for(statement), Draws):
                yield mutant, _verdict(project, page, statement, mutant, draws)


def _rescanned(page: Page, mutant: Mutant, start: int, end: int) -> Page:
    is_quoted = page.text[page.text.rfind("\n", 0, start) + 1 : start].lstrip().startswith(">")
    changed = page.edited([(mutant.start, mutant.end, mutant.replacement)], start, end)
    return scan("> " * is_quoted + changed, page.path)


def _verdict(
    project: Project, page: Page, statement: Tag | Formula, mutant: Mutant, draws: Draws
) -> str:
    if isinstance(statement, Formula):
        inventory = inventory_of(project, page)
        last: Item = inventory.equals.get(statement) or inventory.tag_on(statement) or statement
        fragment = _rescanned(page, mutant, statement.start, last.end)
        items: list[Tag | Formula] = [*fragment.all(Formula), *fragment.all(Tag)]
    else:
        numeral = statement.numerals[0]
        first = next((f for f in page.all(Formula) if f.holds(numeral)), numeral)
        fragment = _rescanned(page, mutant, first.start, statement.end)
        items = [*fragment.all(Tag)]
    problems = list(fragment.problems)
    for item in items:
        problems += check_statement(project, fragment, item, draws, draws.own)
    if any(isinstance(problem, Untrue) for problem in problems):
        return "false"
    return "unreadable" if problems else "survived"


def _output_verdict(page: Page, code: Code, mutant: Mutant, outputs: dict[int, str]) -> str:
    changed = _rescanned(page, mutant, code.start, code.end)
    examples = [example for block in changed.all(Code) for example in examples_in(block)]
    for example in examples:
        got = outputs[code.line + 1 + example.lineno]
        flags = sum(flag for flag, is_on in example.options.items() if is_on)
        if not OutputChecker().check_output(example.exc_msg or example.want, got, flags):
            return "false"
    return "survived" if examples else "unreadable"


def measure(
    project: Project, pages: list[Page], sample: int | None = None, kinds: Sequence[str] = ()
) -> list[Outcome]:
    """The fate of every mutant, or of a seeded sample. The pages must pass as they are."""
    mutants = [mutant for page in pages for mutant in mutants_of(project, page)]
    mutants = [mutant for mutant in mutants if not kinds or mutant.kind in kinds]
    if sample is not None:
        mutants = random.Random(0).sample(mutants, min(sample, len(mutants)))
    touched = [page for page in pages if any(mutant.path == page.path for mutant in mutants)]
    found = [f for each in run_all(project, partial(try_mutants, mutants), touched) for f in each]
    _stop_at([finding for finding in found if isinstance(finding, Problem)])
    return [finding for finding in found if not isinstance(finding, Problem)]


def _stop_at(problems: list[Problem]) -> None:
    if problems:
        raise AuthorError("\n".join([*map(str, in_order(problems)), "Correct these first."]))


def score_table(outcomes: list[Outcome]) -> Iterator[str]:
    rows: dict[str, Counter[str]] = {}
    for mutant, verdict in sorted(
        outcomes, key=lambda outcome: (outcome[0].kind, outcome[0].place)
    ):
        rows.setdefault(f"{mutant.kind} in {mutant.place}", Counter())[verdict] += 1
    rows["digits and signs"] = Counter(v for m, v in outcomes if m.kind in ("digit", "sign"))
    rows["all"] = Counter(verdict for _, verdict in outcomes)
    titles = ("mutants", *VERDICTS, "shown false", "refused")
    yield f"{'Change':20}" + "".join(f"{title:>12}" for title in titles)
    for title, row in rows.items():
        counts = (row.total(), *(row[verdict] for verdict in VERDICTS))
        shares = (row["false"], row["false"] + row["unreadable"])
        cells = [f"{n:12,}" for n in counts] + [f"{n / (row.total() or 1):12.1%}" for n in shares]
        yield f"{title:20}{''.join(cells)}"


def outside_claims(project: Project, pages: list[Page]) -> dict[str, tuple[int, int]]:
    """How many words, digits and formulas no check covers, and how many there are. Code is
    run rather than compared, so only its output is counted."""
    whole: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for page in pages:
        covered = {i for _, start, end in _claims(project, page) for i in range(start, end)}
        unseen = [*page.all(Comment), *page.all(Code)]
        hidden = {i for item in unseen for i in range(item.start, item.end)} - covered
        formulas = page.all(Formula)
        hidden_or_maths = hidden.union(*(range(f.start, f.end) for f in formulas))
        words = [word.start() for word in re.finditer(r"\w[\w'’.,]*", page.text)]
        starts = {
            "words": set(words) - hidden_or_maths,
            "digits": {digit.start() for digit in re.finditer(r"\d", page.text)} - hidden,
            "formulas": {formula.start for formula in formulas},
        }
        whole.update({unit: len(found) for unit, found in starts.items()})
        inside.update({unit: len(found & covered) for unit, found in starts.items()})
    return {unit: (whole[unit] - inside[unit], whole[unit]) for unit in whole}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m scripts.mutate", description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, metavar="PAGE")
    parser.add_argument("--sample", type=int, metavar="N", help="try only N mutants")
    options = parser.parse_args(arguments)
    if options.sample is not None and options.sample < 1:
        parser.error("--sample needs a positive number")
    try:
        project = Project.at(Path.cwd())
        pages = find_pages(project, options.pages)
        _stop_at([problem for problems in run_all(project, check, pages) for problem in problems])
        outcomes = measure(project, pages, options.sample)
    except AuthorError as error:
        print(error, file=sys.stderr)
        return 2
    texts = {page.path: page.text for page in pages}
    for mutant in (mutant for mutant, verdict in outcomes if verdict == "survived"):
        text, start, end = texts[mutant.path], mutant.start, mutant.end
        before, after = text[:start].rpartition("\n")[2][-30:], text[end:].partition("\n")[0][:30]
        change = f"«{text[start:end]} → {mutant.replacement}»"
        print(f"{mutant.path}:{mutant.line}: survived: {before}{change}{after}")
    print("", *score_table(outcomes), "", "Outside any checked statement:", sep="\n")
    for unit, (outside, whole) in outside_claims(project, pages).items():
        print(f"  {outside:,} of {whole:,} {unit} ({outside / (whole or 1):.1%})")
    return 0


if __name__ == "__main__":
    sys.exit(main())
