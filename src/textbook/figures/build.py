"""From an author's function to the figure's HTML and its frames."""

import gzip
import inspect
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from textbook.deno import run_script
from textbook.figures.bake import HOW_TO_CUT, Baker
from textbook.figures.data import Movable, Pasted
from textbook.figures.layout import Figure
from textbook.figures.markup import figure_html
from textbook.imports import imports_in, reached
from textbook.problems import AuthorError
from textbook.project import Project, text_of

MOST_BYTES = 300_000


@dataclass(frozen=True)
class BuiltFigure:
    html: str  # all that precedes the caption, with {{alt}} where the escaped alt text belongs
    samples: list[str]  # the player's JSON, for each seed or just once; none for a static figure
    is_live: bool


def build_figure(project: Project, name: str) -> BuiltFigure:
    function = project.load("figures", name)
    figure = function()
    if not isinstance(figure, Figure):
        kind = "None" if figure is None else f"a {type(figure).__module__}.{type(figure).__name__}"
        raise AuthorError(f"{name}() must return a Figure from textbook.figures, not {kind}.")
    for control in figure.named(Pasted):
        if control not in inspect.signature(function).parameters:
            raise AuthorError(f"{name}() must take the pasted numbers: add `{control}=None`.")
    if any(isinstance(control, Movable | Pasted) for control in figure.controls.values()):
        _refuse_what_the_browser_lacks(project, project.locate("figures", name))
    return render(figure, name, f"{function.__module__}:{name}")


def render(figure: Figure, name: str, source: str = "") -> BuiltFigure:
    """Bake the frames, and have the player's own drawing code draw the default one."""
    baker = Baker(figure)
    samples = [
        json.dumps(sample | {"source": source}, separators=(",", ":"), ensure_ascii=False)
        for sample in baker.samples(name)
    ]
    _refuse_too_large(max(samples, key=len), baker)
    legends = [list(legend.values()) for legend in baker.legends]
    still = run_script("figures/still.ts", {"frames": samples[0], "legends": legends})
    html = figure_html(baker, name, still)
    return BuiltFigure(html, samples if figure.controls else [], bool(figure.named(Movable)))


def _refuse_what_the_browser_lacks(project: Project, module: Path) -> None:
    scripts = project.figures.relative_to(project.root).parts[0]
    present = {*sys.stdlib_module_names, "numpy", "textbook", project.package.name, scripts}
    ours = set((project.root / scripts).rglob("*.py"))
    for file in reached([module], lambda file: project.imported_by(file) & ours):
        for name, line in imports_in(text_of(file)):
            if (package := name.partition(".")[0]) and package not in present:
                raise AuthorError(
                    f"it runs in the browser, where it cannot import `{package}` (at "
                    f"{project.relative(file)}:{line}). Use NumPy and `{project.package.name}`, "
                    "or move the figure to a module of its own."
                )


def _refuse_too_large(frames: str, baker: Baker) -> None:
    size = len(gzip.compress(frames.encode(), compresslevel=5))
    if size > MOST_BYTES:
        largest = "".join(
            f"; {layer} stores {count:,} numbers"
            for layer, count in baker.numbers_stored.most_common(1)
        )
        raise AuthorError(
            f"its frames take {size // 1000} kB gzipped, and the limit is {MOST_BYTES // 1000} kB"
            f"{largest}. Draw curves through fewer points. {HOW_TO_CUT}"
        )
