"""Figures, and the panels that they are made of."""

from collections.abc import Callable, Sequence

from textbook.figures.axes import Axis
from textbook.figures.controls import Control, Draw
from textbook.figures.data import Movable, Pasted
from textbook.figures.look import Marks
from textbook.problems import AuthorError

# Fixed marks, or a function whose parameters name the controls that its marks depend on.
Layer = Callable[..., Marks] | Marks


class Panel:
    """A plot. A pair (low, high) in place of an `Axis` gives a range with no axis drawn.

    `height` is in pixels on a wide screen; `share` is the panel's part of its row's width.
    With `equal`, a unit is as long on one axis as on the other.
    """

    def __init__(
        self,
        *layers: Layer,
        x: Axis | tuple[float, float] = (0, 1),
        y: Axis | tuple[float, float] = (0, 1),
        title: str = "",
        height: int | None = None,
        share: float = 1,
        equal: bool = False,
    ) -> None:
        self.layers = layers
        self.x = x if isinstance(x, Axis) else Axis("", *x, ticks=())
        self.y = y if isinstance(y, Axis) else Axis("", *y, ticks=())
        self.has_x_axis = isinstance(x, Axis)
        self.title = title
        self.height = height
        self.share = share
        self.aspect = (self.x.high - self.x.low) / (self.y.high - self.y.low) if equal else None


class Tray(Panel):
    """A place for `Coins`, and a `Box` beside them. Coins shrink when they outgrow the grid."""

    def __init__(
        self, *layers: Layer, columns: int = 12, rows: int = 1, title: str = "", share: float = 1
    ) -> None:
        if min(columns, rows) < 1:
            raise AuthorError("a Tray needs at least one column and one row")
        super().__init__(*layers, title=title, share=share)
        self.grid = (columns, rows)


class Figure:
    """Rows of panels, and controls by name. A list of panels is a row, which stacks on a phone."""

    def __init__(self, /, *rows: Panel | Sequence[Panel], **controls: Control) -> None:
        self.rows = [list(row) if isinstance(row, Sequence) else [row] for row in rows]
        self.panels = [panel for row in self.rows for panel in row]
        self.controls = controls
        if not self.panels or not all(isinstance(panel, Panel) for panel in self.panels):
            raise AuthorError("a Figure takes panels, or lists of them; put marks inside a Panel")
        for name, control in controls.items():
            if not isinstance(control, Control):
                raise AuthorError(f"a Figure's keywords are its controls, and {name}= is not one")
        if (
            self.named(Pasted)
            and len(self.named(Pasted) | self.named(Movable) | self.named(Draw)) > 1
        ):
            raise AuthorError("a figure with a Pasted can have no other Pasted, Movable or Draw")

    def named[Kind: Control](self, kind: type[Kind]) -> dict[str, Kind]:
        """The controls of one kind."""
        return {name: each for name, each in self.controls.items() if isinstance(each, kind)}
