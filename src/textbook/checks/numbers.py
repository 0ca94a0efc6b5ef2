"""Checks numerals against the expressions that they come from."""

import ast
import math
import re
from collections.abc import Container, Iterator, Sequence

from textbook.checks.findings import Untrue, needless
from textbook.checks.inventory import Inventory, tag_parts
from textbook.givens import Symbols, names_in, tagged_values
from textbook.numerals import agrees, rewrite
from textbook.problems import AuthorError, Problem, suggestion
from textbook.project import Project
from textbook.scanner import Count, Formula, Numeral, Page, Tag

DRAWS_COMPARED = 8
_LITERAL = re.compile(r"[-+]?\d[\d.]*(?:e[-+]?\d+)?")


def check_tag(
    project: Project, page: Page, tag: Tag, draws: Sequence[Symbols]
) -> tuple[list[Numeral], list[Problem]]:
    """The numerals that a tag accounts for, and what is wrong with them."""
    try:
        _refuse_slips(tag)
        varying = _varying(names_in(tag.text), draws)
        results = [tagged_values(tag, draw) for draw in draws[: DRAWS_COMPARED if varying else 1]]
    except Exception as error:
        message = _explain(project, tag, error, draws[0])
        return list(tag.numerals), [page.problem(tag, message)]
    values: dict[Numeral, list[float]] = {}
    for result in results:
        for numeral, value in result:
            values.setdefault(numeral, []).append(value)
    problems = [
        _disagreement(page, tag, numeral, found, varying)
        for numeral, found in values.items()
        if not all(agrees(numeral.text, value) for value in found)
    ]
    return list(tag.numerals if tag.fraction in values else values), problems


def check_count(
    project: Project, page: Page, count: Count, draws: Sequence[Symbols], own: Container[str]
) -> Iterator[Problem]:
    """Where the given fixes h, a reader takes "we saw nine heads" for a fact."""
    name = dict(project.counted)[count.noun]
    if name in own and not _varying({name}, draws) and not agrees(count.text, draws[0][name]):
        message = (
            f"the page says {count.text} {count.noun}, but the given has {name} = {draws[0][name]}."
            " Correct it, or mark it as another case with `<!-- = _ -->` after the number."
        )
        yield Untrue(page.path, count.line, message)


def check_sources(inventory: Inventory, tagged: Container[Numeral]) -> Iterator[Problem]:
    """Each number needs a tag or an excuse, and only one of them."""
    page = inventory.page
    for numeral, item in inventory.numbers.items():
        if numeral not in tagged and not inventory.is_let_off(numeral):
            written = page.text[item.start : item.end]
            if written.strip("$") != numeral.text:
                written = f"the {numeral.text} in {written}"
            message = (
                f"{written} has no source. Follow it with `<!-- = expression -->`, or with "
                "`<!-- unchecked: reason -->` if nothing can compute it."
            )
            yield page.problem(numeral, message)
    untagged = {item for numeral, item in inventory.numbers.items() if numeral not in tagged}
    for target, excuse in inventory.excuses.items():
        if target not in {*untagged, *inventory.relations, *inventory.lone_results}:
            yield needless(page, excuse)


def _refuse_slips(tag: Tag) -> None:
    written = {numeral.text for numeral in (*tag.numerals, tag.fraction) if numeral}
    if "\\" in tag.text:
        raise AuthorError(r"a tag is Python, not TeX. Write `p_hat` for `\hat p`.")
    for part in tag_parts(tag):
        if any(isinstance(node, ast.BitXor) for node in ast.walk(part)):
            raise AuthorError("in Python a power is `**`, not `^`.")
        text = ast.unparse(part).replace(" ", "")
        if _LITERAL.fullmatch(text) or text in written:
            raise AuthorError(
                "a retyped number proves nothing. Compute it, or name it in the given "
                f"(`<!-- given: size = {text} -->`) and use that name."
            )


def _varying(names: set[str], draws: Sequence[Symbols]) -> list[str]:
    """The names that may not mean the same in every draw."""
    first, *others = draws[:DRAWS_COMPARED]
    return sorted(
        name for name in names & first.keys() if any(d.get(name) is not first[name] for d in others)
    )


def _explain(project: Project, tag: Tag, error: Exception, symbols: Symbols) -> str:
    said = project.describe(error).rstrip(".")
    if isinstance(error, NameError):
        name = error.name or ""
        guess = suggestion(name, symbols)
        if hasattr(symbols.get("np"), name):
            guess = f" Did you mean `np.{name}`?"
        said = f"`{error.name}` is unknown. Define it in the given or in an example above.{guess}"
        return f"in the tag `{tag.text}`, {said}"
    advice = "" if isinstance(error, AuthorError) else " Correct the expression."
    return f"in the tag `{tag.text}`: {said}.{advice}"


def _disagreement(
    page: Page, tag: Tag, numeral: Numeral, values: list[float], varying: list[str]
) -> Problem:
    said, value = f"the page says {numeral.text} but `{tag.text}`", values[0]
    if not all(map(math.isfinite, values)):
        return Untrue(page.path, numeral.line, f"{said} is not finite. Correct the tag.")
    in_tex = any(formula.holds(numeral) for formula in page.all(Formula))
    corrected = rewrite(numeral.text, value, tex=in_tex)
    if other := [v for v in values if rewrite(numeral.text, v, tex=in_tex) != corrected]:
        message = (
            f"{said} depends on a random draw: it gives {value:.6g}, then {other[0]:.6g}. "
            f"In the given, pin what `{'`, `'.join(varying)}` comes from. "
            "(A given's names hide those of examples.)"
        )
        return Untrue(page.path, numeral.line, message)
    if value and agrees(numeral.text, 100 * value):
        message = f"{said} gives {value:.8g}. For a percentage, put % straight after the number."
        return Untrue(page.path, numeral.line, message)
    if not agrees(corrected, value):
        message = f"{said} gives {value:.12g}, and a fraction must be exact. Write a decimal."
        return Untrue(page.path, numeral.line, message)
    if in_tex and page.text[numeral.start - 1] in "^_" and len(corrected) > 1:
        corrected = f"{{{corrected}}}"
    message = f"{said} gives {value:.8g}. Write {corrected}, or run `textbook check --update`."
    return Untrue(page.path, numeral.line, message, (numeral.start, numeral.end, corrected))
