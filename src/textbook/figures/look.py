"""What all marks share: colour, line style, labels, and their part in a growing run."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from textbook.figures.axes import Axis, Column
from textbook.problems import AuthorError

# Each is a CSS variable in browser/styles/figures/colours.css.
Colour = Literal[
    "data", "truth", "likelihood", "prior", "posterior", "estimate", "rival", "rival2", "miss",
    "group1", "group2", "group3", "group4", "group5", "group6", "ink", "grey",
]  # fmt: skip
Dash = Literal["solid", "dashed", "dotted"]
Side = Literal[
    "above", "below", "left", "right", "centre",
    "above left", "above right", "below left", "below right",
]  # fmt: skip
Shape = Literal["circle", "triangle", "square", "diamond", "cross", "plus", "ring", "tick"]

GROUPS: tuple[Colour, ...] = ("group1", "group2", "group3", "group4", "group5", "group6")
_ALLOWED = {
    "colour": get_args(Colour),
    "dash": get_args(Dash),
    "side": get_args(Side),
    "shape": get_args(Shape),
}

Look = dict[str, str | float | None]


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """Something drawn. `upto`, `at` and `ghosts` each name a control."""

    kind: ClassVar[str]  # which of the player's few ways of drawing it takes

    colour: Colour = "ink"
    dash: Dash | None = None
    thickness: float | None = None
    opacity: float | None = None
    label: str = ""
    side: Side | None = None
    legend: str = ""
    upto: str | None = None
    at: str | None = None
    ghosts: str | None = None

    def columns(self, x: Axis, y: Axis) -> list[Column]:
        """The mark's numbers, as positions on the panel."""
        raise NotImplementedError

    def words(self) -> str:
        """The text that changes from frame to frame."""
        return self.label

    def look(self) -> Look:
        """All else that the player needs, which many frames will share."""
        return {
            "kind": self.kind,
            "colour": self.colour,
            # The truth is dashed throughout the course, so that colour is not its only cue.
            "dash": self.dash or ("dashed" if self.colour == "truth" else None),
            "thickness": self.thickness,
            "opacity": self.opacity,
            "side": self.side,
            "upto": self.upto,
            "at": self.at,
            "ghosts": self.ghosts,
        }


type Marks = Mark | Iterable[Marks] | None


def check_option(option: str, value: object) -> None:
    """Refuse a colour, dash, side or shape that does not exist."""
    if option in _ALLOWED and value not in _ALLOWED[option]:
        raise AuthorError(f"there is no {option} {value!r}; use {', '.join(_ALLOWED[option])}")


def flatten(marks: Marks) -> list[Mark]:
    if marks is None:
        return []
    if isinstance(marks, Mark):
        return [marks]
    if isinstance(marks, str) or not isinstance(marks, Iterable):
        raise AuthorError(f"expected a mark, a list of marks or None, but got {marks!r}")
    return [mark for part in marks for mark in flatten(part)]
