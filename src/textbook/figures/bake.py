"""Baking: call each layer for every setting of its own controls, and store each result once.

The browser's frames.ts describes the result, and reads it.
"""

import inspect
import itertools
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from textbook.figures.axes import Column
from textbook.figures.controls import Control, Press, Restart
from textbook.figures.layout import Figure, Layer, Panel, Tray
from textbook.figures.look import Look, Mark, Marks, check_option, flatten
from textbook.figures.marks import Box, Coins, Readout
from textbook.figures.text import typeset
from textbook.problems import AuthorError

MOST_CALLS = 20_000
HOW_TO_CUT = (
    "Give the controls fewer values or seeds, split a layer so that each part takes only the "
    "controls it needs, or bake a run once and show it with upto= or at="
)


@dataclass(frozen=True)
class _Job:
    """A layer, its panel, and the names of the controls that it depends on."""

    draw: Callable[..., Marks]
    panel: int
    controls: list[str]

    def __str__(self) -> str:
        return f"{getattr(self.draw, '__name__', 'layer')}({', '.join(self.controls)})"


class Bakery:
    """Bakes a figure on construction. The results are `frames()` and `legends`."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.legends: list[dict[str, Look]] = [{} for _ in figure.panels]
        self.numbers_stored: Counter[str] = Counter()  # by layer
        self._arrays: dict[bytes, int] = {}
        self._looks: dict[tuple[tuple[str, Any], ...], int] = {}
        self._marks: dict[tuple[int | str, ...], int] = {}
        self._counts: dict[str, list[int]] = {}  # of the controls that reveal a run

        jobs = [
            self._job(layer, place)
            for place, panel in enumerate(figure.panels)
            for layer in panel.layers
        ]
        self._refuse_too_many_calls(jobs)
        self._layers = [self._bake(job) for job in jobs]
        self._refuse_idle_controls(jobs)

    def frames(self) -> dict[str, Any]:
        return {
            "controls": {name: self._control(name) for name in self.figure.controls},
            "layers": self._layers,
            "marks": list(self._marks),
            "looks": [dict(look) for look in self._looks],
            "arrays": [_differenced(np.frombuffer(array, np.int64)) for array in self._arrays],
        }

    def _job(self, layer: Layer, panel: int) -> _Job:
        if not callable(layer):
            return _Job(lambda: layer, panel, [])
        names = [
            name
            for name, parameter in inspect.signature(layer).parameters.items()
            if parameter.default is parameter.empty
            or (name in self.figure.controls and parameter.kind is not parameter.KEYWORD_ONLY)
        ]
        for name in names:
            self._named(name)
        return _Job(layer, panel, names)

    def _named(self, name: str) -> Control:
        if name not in self.figure.controls:
            known = ", ".join(self.figure.controls) or "none"
            raise AuthorError(f"there is no control named {name!r}; the figure's controls: {known}")
        return self.figure.controls[name]

    def _refuse_too_many_calls(self, jobs: list[_Job]) -> None:
        calls = [math.prod(len(self._named(name).values) for name in job.controls) for job in jobs]
        if sum(calls) > MOST_CALLS:
            raise AuthorError(
                f"it has {sum(calls):,} frames to compute, and the limit is {MOST_CALLS:,}; "
                f"{jobs[calls.index(max(calls))]} has {max(calls):,}. {HOW_TO_CUT}"
            )

    def _refuse_idle_controls(self, jobs: list[_Job]) -> None:
        used = set(self._counts).union(*(job.controls for job in jobs))
        for name, control in self.figure.controls.items():
            if name not in used and not isinstance(control, Restart):
                raise AuthorError(f"nothing depends on the control {name!r}; use it or remove it")

    def _bake(self, job: _Job) -> dict[str, Any]:
        frames = []
        stored: dict[Mark, int] = {}  # a layer that caches its marks has them placed only once
        for values in itertools.product(*(self._named(name).values for name in job.controls)):
            setting = dict(zip(job.controls, values, strict=True))
            try:
                marks = flatten(job.draw(**setting))
                stored |= {mark: self._store(mark, job) for mark in marks if mark not in stored}
            except Exception as error:
                if not setting:
                    raise
                raise _in_frame(setting, error) from None
            frames.append([stored[mark] for mark in marks])
        return {"panel": job.panel, "controls": job.controls, "frames": frames}

    def _store(self, mark: Mark, job: _Job) -> int:
        panel = self.figure.panels[job.panel]
        columns = mark.columns(panel.x, panel.y)
        _check_fit(mark, columns, panel)
        look = {option: value for option, value in mark.look().items() if value is not None}
        key = tuple(look.items())
        if key not in self._looks:
            self._check_look(look)
        if mark.ghosts and mark.ghosts not in job.controls:
            raise AuthorError(f"ghosts={mark.ghosts!r} must name a parameter of the mark's layer")
        if mark.legend:
            self.legends[job.panel].setdefault(mark.legend, dict(look))
        record: tuple[int | str, ...] = (
            self._looks.setdefault(key, len(self._looks)),
            typeset(mark.words()),
            *(self._store_array(column, job) for column in columns),
        )
        return self._marks.setdefault(record, len(self._marks))

    def _store_array(self, column: Column, job: _Job) -> int:
        key = column.tobytes()
        if key not in self._arrays:
            self._arrays[key] = len(self._arrays)
            self.numbers_stored[str(job)] += len(column)
        return self._arrays[key]

    def _check_look(self, look: dict[str, Any]) -> None:
        for option, value in look.items():
            check_option(option, value)
        if "presses" in look and not isinstance(self._named(look["presses"]), Press):
            raise AuthorError(f"presses={look['presses']!r} must name a Press")
        for name in filter(None, [look.get("upto"), look.get("at")]):
            self._counts[name] = _differenced(np.array(self._named(name).counts()))

    def _control(self, name: str) -> dict[str, Any]:
        control = self.figure.controls[name]
        return {
            "kind": control.kind,
            "size": len(control.values),
            "start": control.start,
            "printed": control.printed,
            "restarts": control.restarts,
            "texts": [typeset(text) for text in control.texts],
            "counts": self._counts.get(name),
            "done": typeset(control.done) if isinstance(control, Press) else None,
        }


def _check_fit(mark: Mark, columns: list[Column], panel: Panel) -> None:
    name = type(mark).__name__
    if not isinstance(mark, Readout) and isinstance(mark, Coins | Box) != isinstance(panel, Tray):
        raise AuthorError(f"{name} is misplaced: a Tray holds Coins and a Box, a Panel the rest")
    lengths = {len(column) for column in columns} - {1}
    if len(lengths) > 1:
        raise AuthorError(f"the coordinates of {name} differ in length: {sorted(lengths)}")


def _in_frame(setting: dict[str, Any], error: Exception) -> AuthorError:
    """Say which frame failed. The traceback still leads to the author's line."""
    values = ", ".join(f"{name}={value!r}" for name, value in setting.items())
    cause = error if isinstance(error, AuthorError) else f"{type(error).__name__}: {error}"
    return AuthorError(f"with {values}: {cause}").with_traceback(error.__traceback__)


def _differenced(column: Column) -> list[int]:
    """How often differences were taken, then the result. Smooth curves become tiny numbers."""
    order = 0
    while order < 2 and len(column) > 4:
        differences = column.copy()
        differences[1:] -= column[:-1]
        if np.abs(differences).sum() >= np.abs(column).sum():
            break
        order, column = order + 1, differences
    return [order, *column.tolist()]
