"""Tells readers how much is checked, and lists all that is not."""

import re
from collections.abc import Iterator
from functools import lru_cache
from os.path import relpath
from pathlib import Path
from typing import NamedTuple

from textbook.checks.inventory import Inventory, examples_in, inventory_of, runnable
from textbook.formulas import Kind
from textbook.project import Project
from textbook.scanner import Formula, Item, Page

_COLUMNS = ("Page", "Examples", "Numbers", "Echoes", "Formulas", "Assumed", "Excused")


class Counts(NamedTuple):
    examples: int = 0
    numbers: int = 0
    echoes: int = 0
    formulas: int = 0
    assumptions: int = 0
    excused_numbers: int = 0
    excused_formulas: int = 0

    @property
    def excused(self) -> int:
        return self.excused_numbers + self.excused_formulas


def count(project: Project, pages: list[Page]) -> Counts:
    each = (_count(inventory_of(project, page)) for page in pages)
    return Counts(*map(sum, zip(*each, strict=True)))


@lru_cache(maxsize=256)
def _count(inventory: Inventory) -> Counts:
    page, excused = inventory.page, inventory.excuses.keys()
    return Counts(
        examples=sum(len(examples_in(code)) or 1 for code in runnable(page)),
        numbers=len(inventory.checked_numbers),
        echoes=len(inventory.echoes),
        formulas=len(inventory.checked_formulas) + len(page.directives("sign")),
        assumptions=len(inventory.formulas(Kind.DEFINITION, Kind.CONDITION)),
        excused_numbers=len(inventory.numbers.keys() - set(inventory.checked_numbers)),
        excused_formulas=len(excused & {*inventory.relations, *inventory.lone_results}),
    )


def report(project: Project, pages: list[Page]) -> str:
    """Markdown for a page at the top of the site. Pages outside the site are left out."""
    links = {
        page: Path(relpath(project.root / page.path, project.docs))
        for page in pages
        if (project.root / page.path).is_relative_to(project.docs)
    }
    course = [
        page for folder in ("lessons", "labs") for page in links if links[page].parts[0] == folder
    ]
    others = [page for page in links if page not in course]
    titles = {
        page: f"[{page.title.replace('|', '&#124;')}]({link.as_posix()})"
        for page, link in links.items()
    }
    total = count(project, course)
    claims = total.formulas + total.excused_formulas
    share = _share(total.excused_formulas, claims)
    lines = [
        f"The lessons and labs state {claims:,} formulas and comparisons that could be false. "
        f"We excuse {total.excused_formulas:,} of them, or {share}.",
        "",
        f"| {' | '.join(_COLUMNS)} |",
        "|:--" + "|--:" * len(_COLUMNS[1:]) + "|",
        *(_row(titles[page], count(project, [page])) for page in course),
        _row("**Lessons and labs**", total),
        _row("Other pages", count(project, others)),
        _row("**In all**", count(project, list(links))),
        "",
        "## Every excused statement",
    ]
    excused = {page: list(_excused(inventory_of(project, page))) for page in course + others}
    for page, entries in excused.items():
        lines += ["", f"**{titles[page]}**", "", *entries] if entries else []
    return "\n".join(lines if any(excused.values()) else [*lines, "", "There are none."]) + "\n"


def _row(title: str, counts: Counts) -> str:
    checked = counts.examples, counts.numbers - counts.echoes, counts.echoes, counts.formulas
    cells = *checked, counts.assumptions, counts.excused
    share = _share(counts.excused, counts.numbers + counts.formulas + counts.excused)
    return f"| {title} | {' | '.join(f'{cell:,}' for cell in cells)}&nbsp;({share}) |"


def _share(part: int, whole: int) -> str:
    return f"{part / (whole or 1):.1%}"


def _excused(inventory: Inventory) -> Iterator[str]:
    for target, excuse in inventory.excuses.items():
        yield f"- {_quoted(inventory.page, target)}\n\n    {_as_text(excuse.text)}\n"
    checked = set(inventory.checked_numbers)
    for waiver, reach in inventory.waivers.items():
        waived = sum(n.start in reach and n not in checked for n in inventory.numbers)
        yield f"- A group of {waived:,} numbers\n\n    {_as_text(waiver.text)}\n"


def _quoted(page: Page, item: Item) -> str:
    if isinstance(item, Formula):
        # Equation numbers belong to the page that the formula is from.
        tex = re.sub(r"\\(?:label|tag\*?)\{[^}]*\}|(?<!\\)%.*", "", item.tex)
        tex = " ".join(re.sub(r"\\(?:eq)?ref\{[^}]*\}", r"(\\cdot)", tex).split())
        return f"$${tex}$$" if item.display else f"${tex}$"
    line_start = page.text.rfind("\n", 0, item.start) + 1
    before, after = page.text[line_start : item.start], page.text[item.end :].partition("\n")[0]
    before, after = (re.sub(r"<!--.*?(?:-->|$)|\]\(\S*\)|[][*]", "", s) for s in (before, after))
    # A few plain words on each side, stopping at maths and at the edge of a table cell.
    before = "".join(re.findall(r"\S+\s*", re.split(r"[$|]", before)[-1])[-6:])
    after = "".join(re.findall(r"\s*\S+", re.split(r"[$|]", after)[0])[:6])
    return f"…{_as_text(before)}**{page.text[item.start : item.end]}**{_as_text(after)}…"


def _as_text(words: str) -> str:
    """Words that Markdown, HTML and the maths scanner will all leave alone."""
    return re.sub(r"[][<>&*_`$\\{}#|]", lambda match: f"&#{ord(match[0])};", words)
