"""How large each plot is, on a wide screen and on a phone. The figures follow figures.css."""

from dataclasses import dataclass

from textbook.figures.controls import Choice, Press, Slider, Step
from textbook.figures.layout import Figure, Panel, Tray

WIDE, NARROW = 680, 343  # the text column, in pixels
_PHONE_SCREEN = 600  # what a 667-pixel screen has left under the site's header
_LINE_OF_CONTROLS = 46
_READOUTS = 56
_LEAST_HEIGHT = 72


@dataclass(frozen=True)
class Size:
    """A plot's width and height in pixels on each screen, and the margin for its y ticks."""

    wide: tuple[int, int]
    narrow: tuple[int, int]
    margin: int


def plot_sizes(figure: Figure) -> list[Size]:
    """Size the plots so that on a phone they fit on the screen together with their controls."""
    heights = [
        panel.height or (300 if panel.aspect else 250 if len(figure.panels) == 1 else 190)
        for panel in figure.panels
    ]
    shrink = 0.85
    plots = [
        h for h, panel in zip(heights, figure.panels, strict=True) if not isinstance(panel, Tray)
    ]
    if figure.controls and plots:
        room = _PHONE_SCREEN - _controls_height(figure) - sum(map(_surround, figure.panels))
        shrink = min(shrink, room / sum(plots))
    shares = [panel.share / sum(each.share for each in row) for row in figure.rows for panel in row]
    sizes = []
    for panel, height, share in zip(figure.panels, heights, shares, strict=True):
        margin = _margin(panel)
        low = max(height * shrink, min(height, _LEAST_HEIGHT))
        wide, narrow = WIDE * share - margin - 12, NARROW - margin - 12
        sizes.append(Size(_fit(panel, wide, height), _fit(panel, narrow, low), margin))
    return sizes


def y_ticks(panel: Panel) -> dict[float, str]:
    return panel.y.labelled_ticks(most=6 if (panel.height or 190) >= 150 else 4)


def _fit(panel: Panel, width: float, height: float) -> tuple[int, int]:
    if panel.aspect:
        width = min(width, height * panel.aspect)
        height = width / panel.aspect
    return round(width), round(height)


def _margin(panel: Panel) -> int:
    longest = max(map(len, y_ticks(panel).values()), default=0)
    return max(32, 7 * longest + 8) if longest else 12


def _surround(panel: Panel) -> float:
    """The height that a panel takes on a phone, apart from its plot."""
    heading = 22 * (bool(panel.title) + bool(panel.y.label))
    if isinstance(panel, Tray):
        columns, rows = panel.grid
        return heading + 12 + min(110, NARROW * rows / columns)
    return heading + 14 + 20 * panel.has_x_axis + 18 * bool(panel.x.label)


def _controls_height(figure: Figure) -> float:
    lines = buttons = 0
    for control in figure.controls.values():
        if isinstance(control, Slider | Choice):
            lines += 1
            buttons += 3 * isinstance(control, Step)
        else:
            buttons += len(control.buttons) if isinstance(control, Press) else 1
    return _READOUTS + _LINE_OF_CONTROLS * (lines + -(-buttons // 3))
