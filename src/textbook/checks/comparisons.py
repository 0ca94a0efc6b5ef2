"""Checks a word such as "wider" or "falls" against the sign of the difference that it reports."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from textbook.checks.findings import Untrue
from textbook.checks.numbers import DRAWS_COMPARED
from textbook.givens import Symbols, names_in
from textbook.problems import Problem
from textbook.project import Project
from textbook.scanner import Directive, Page

_OPPOSITES = """
    positive/negative above/below over/under up/down upwards/downwards right/left more/less
    more/fewer most/least most/fewest many/few much/little large/small larger/smaller
    largest/smallest bigger/smaller greater/less high/low higher/lower highest/lowest wide/narrow
    wider/narrower widest/narrowest broader/narrower long/short longer/shorter taller/shorter
    heavy/light heavier/lighter steeper/flatter sharper/flatter faster/slower later/earlier
    further/closer farther/nearer better/worse best/worst wins/loses rise/fall rises/falls rose/fell
    climbs/drops grow/shrink grows/shrinks widens/narrows raises/lowers increase/decrease
    increases/decreases overestimates/underestimates overstates/understates outside/inside
    rising/falling risen/fallen win/lose noisier/steadier
"""
SIGNS = {
    word: sign
    for pair in _OPPOSITES.split()
    for word, sign in zip(pair.split("/"), (1, -1), strict=True)
}
_LAST_WORD = re.compile(r"([A-Za-z]+)[*_]*\Z")
_NOISE = 1e-12


def check_comparison(
    project: Project, page: Page, comment: Directive, draws: Sequence[Symbols]
) -> Iterator[Problem]:
    found = _LAST_WORD.search(page.text, max(comment.start - 30, 0), comment.start)
    if not (found and (sign := SIGNS.get(found[1].lower()))):
        yield page.problem(comment, f"`sign:` must touch one of these: {', '.join(SIGNS)}.")
        return
    try:
        values = np.hstack([np.ravel(eval(comment.text, {**d})) for d in draws[:DRAWS_COMPARED]])
    except Exception as error:
        yield page.problem(comment, f"in `sign: {comment.text}`: {project.describe(error)}")
        return
    is_computed = names_in(comment.text) & draws[0].keys() - {"np"}
    if not (is_computed and values.size and values.dtype.kind in "iuf"):
        yield page.problem(comment, "`sign:` needs a computed difference, such as `new - old`.")
    elif (against := values[~(sign * values.astype(float) > _NOISE)]).size:
        wanted = "positive" if sign > 0 else "negative"
        message = f'"{found[1]}" needs `{comment.text}` to be {wanted}, but it is {against[0]:.6g}.'
        advice = " That may be rounding: compare logarithms." * bool(0 < abs(against[0]) <= _NOISE)
        yield Untrue(page.path, comment.line, message + advice)
