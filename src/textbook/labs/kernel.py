"""Runs inside a lab's kernel before the first cell, to have plots drawn to the page's measure."""

import io
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

SIZES = {"wide": (640, 300), "narrow": (343, 270)}
"""In pixels. Each plot is drawn at both, because shrinking it would shrink its text."""

_STYLE: dict[Any, Any] = {
    "axes.edgecolor": "grey",
    "axes.labelpad": 6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.constrained_layout.use": True,
    "font.size": 11.5,  # takes as much room as the page's narrower typeface does at 13.5 px
    "legend.frameon": False,
    "lines.linewidth": 2,
    "svg.fonttype": "none",
    "svg.hashsalt": "labs",
    "xtick.color": "grey",
    "ytick.color": "grey",
}


def prepare(shell: Any) -> None:
    shell.run_line_magic("matplotlib", "inline")
    mpl.rcdefaults()  # whatever this machine's own settings are
    mpl.rcParams.update(_STYLE)
    formatters = shell.display_formatter.formatters
    formatters["image/png"].pop(Figure)
    register: Callable[..., None] = formatters["application/json"].for_type
    register(Figure, _drawings)


def _drawings(figure: Figure) -> dict[str, dict[str, str]]:
    drawings = {}
    for name, (width, height) in SIZES.items():
        figure.set_size_inches(width / 72, height / 72)
        figure.savefig(svg := io.StringIO(), format="svg", transparent=True)
        drawings[name] = svg.getvalue()
    return {"drawings": drawings}
