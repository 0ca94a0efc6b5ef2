"""The parts of a figure's HTML that never change: rows, headings and axes."""

from textbook.figures.layout import Panel, Tray
from textbook.figures.sizes import Size, y_ticks
from textbook.figures.text import typeset


def panel_html(panel: Panel, size: Size, marks: str, legend: dict[str, str]) -> str:
    """A panel around its drawn `marks`. `legend` maps each name to its drawn sample."""
    title = _line("fig-title", typeset(panel.title))
    if isinstance(panel, Tray):
        columns, rows = panel.grid
        return (
            f'<div class="fig-panel" style="--share:{panel.share};--columns:{columns};'
            f'--rows:{rows}">{title}<div class="fig-marks fig-tray">{marks}</div></div>'
        )
    style = (
        f"--share:{panel.share};--margin:{size.margin}px;"
        f"--wide:{size.wide[1]}px;--narrow:{size.narrow[1]}px"
    )
    keys = "".join(
        f'<span class="fig-key"><span class="fig-sample">{sample}</span>{typeset(name)}</span>'
        for name, sample in legend.items()
    )
    y_label = f'<span class="fig-y-label">{typeset(panel.y.label)}</span>' if panel.y.label else ""
    if panel.aspect:
        style += f";--aspect:{panel.aspect:.5g}"
    return (
        f'<div class="fig-panel{" fig-equal" * bool(panel.aspect)}" style="{style}">'
        f"{title}{_line('fig-heading', y_label + keys)}"
        f'<div class="fig-plot{" fig-with-axis" * panel.has_x_axis}">{_ticks(panel, size)}'
        f'<div class="fig-marks">{marks}</div></div>'
        f"{_line('fig-x-label', typeset(panel.x.label))}</div>"
    )


def _ticks(panel: Panel, size: Size) -> str:
    across = panel.x.labelled_ticks(most=7 if size.narrow[0] > 200 else 5)
    return "".join(
        f'<span class="fig-{name}-tick" style="{edge}:{axis.fraction(value):z.2%}">'
        f"<span>{typeset(text)}</span></span>"
        for name, edge, axis, ticks in [
            ("x", "left", panel.x, across),
            ("y", "bottom", panel.y, y_ticks(panel)),
        ]
        for value, text in ticks.items()
    )


def _line(name: str, content: str) -> str:
    return f'<div class="{name}">{content}</div>' if content else ""
