"""From an author's function to the figure's HTML and its frames."""

import gzip
import json
from dataclasses import dataclass

from textbook.deno import run_script
from textbook.figures.bake import HOW_TO_CUT, Bakery
from textbook.figures.controls import Draw
from textbook.figures.layout import Figure, Tray
from textbook.figures.markup import panel_html
from textbook.figures.sizes import plot_sizes
from textbook.figures.widgets import controls_html
from textbook.problems import AuthorError
from textbook.project import Project

MOST_BYTES = 300_000


@dataclass(frozen=True)
class BuiltFigure:
    html: str  # all that precedes the caption, with {{alt}} where the escaped alt text belongs
    frames: str | None  # JSON for the player; None for a static figure


def build_figure(project: Project, name: str) -> BuiltFigure:
    figure = project.load("figures", name)()
    if not isinstance(figure, Figure):
        kind = "None" if figure is None else f"a {type(figure).__module__}.{type(figure).__name__}"
        raise AuthorError(f"{name}() must return a Figure from textbook.figures, not {kind}.")
    return render(figure, name)


def render(figure: Figure, name: str) -> BuiltFigure:
    """Bake the frames, and have the player's own drawing code draw the default one."""
    bakery = Bakery(figure)
    sizes = plot_sizes(figure)
    frames = bakery.frames() | {
        "name": name,
        "panels": [
            {
                "sizes": [size.wide, size.narrow],
                "grid": panel.grid if isinstance(panel, Tray) else None,
            }
            for panel, size in zip(figure.panels, sizes, strict=True)
        ],
    }
    text = json.dumps(frames, separators=(",", ":"), ensure_ascii=False)
    _refuse_too_large(text, bakery)

    legends = [list(legend.values()) for legend in bakery.legends]
    still = run_script("figures/still.ts", {"frames": text, "legends": legends})
    panels = (
        panel_html(panel, size, marks, dict(zip(legend, samples, strict=True)))
        for panel, size, marks, legend, samples in zip(
            figure.panels, sizes, still["panels"], bakery.legends, still["samples"], strict=True
        )
    )
    rows = "".join(
        f'<div class="fig-row">{"".join(next(panels) for _ in row)}</div>' for row in figure.rows
    )
    controls = figure.controls.values()
    replaced = any(isinstance(each, Draw) or each.printed != each.start for each in controls)
    live = ' role="status"' if controls else ""
    html = (
        f'<div class="fig{" fig-replaced" * replaced}">'
        f'<div class="fig-panels" role="img" aria-label="{{{{alt}}}}">{rows}</div>'
        f'<div class="fig-readouts"{live}>{still["readouts"]}</div>'
        f"{controls_html(name, figure.controls) if controls else ''}</div>"
    )
    return BuiltFigure(html, text if controls else None)


def _refuse_too_large(frames: str, bakery: Bakery) -> None:
    size = len(gzip.compress(frames.encode(), compresslevel=5))
    if size > MOST_BYTES:
        largest = "".join(
            f"; {layer} stores {count:,} numbers"
            for layer, count in bakery.numbers_stored.most_common(1)
        )
        raise AuthorError(
            f"its frames take {size // 1000} kB gzipped, and the limit is {MOST_BYTES // 1000} kB"
            f"{largest}. Draw curves through fewer points. {HOW_TO_CUT}"
        )
