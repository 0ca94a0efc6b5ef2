"""Marks a code question, in the browser and in the build alike, on the same random inputs."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from textbook.problems import AuthorError
from textbook.python import calls
from textbook.python.running import Outcome, captured, statements

TRIALS = 20
RELATIVE_TOLERANCE = 1e-6
LONGEST_SHOWN = 600

Names = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    inputs: Names
    expected: Any


@dataclass(frozen=True)
class Task:
    """A function to write. `inputs` draws its arguments, and `returns` is the package's answer."""

    function: str
    parameters: list[str]
    inputs: str
    returns: str
    slips: list[str]
    """Typical wrong answers."""


def mark_in_browser(code: str, task: dict[str, Any]) -> dict[str, Any]:
    return mark(calls.prelude, Task(**task), code)


def mark(prelude: Names, task: Task, code: str) -> dict[str, Any]:
    """The grade, what to show for it, and the number of the slip that the code makes, if any."""
    trials = trials_of(prelude, task)
    names = dict(prelude)
    with captured() as outcome:
        for _, statement in statements(code):
            exec(statement, names)
    if not (outcome.error or callable(names.get(task.function))):
        outcome.error = f"Define a function named {task.function}."
    if outcome.error:
        return {"grade": "unreadable", "text": outcome.text, "error": outcome.error}

    tolerance = 1e-9 * float(np.median([_largest(trial.expected) for trial in trials]))
    results = [_call(names[task.function], trial) for trial in trials]
    for trial, (value, called) in zip(trials, results, strict=True):
        if called.error or not _agree(value, trial.expected, tolerance):
            lines = [f"{name} = {_shown(each)}" for name, each in trial.inputs.items()]
            lines.append(f"Expected: {_shown(trial.expected)}")
            if not called.error:
                lines.append(f"Returned: {_shown(value)}" + _advice(value, trial.expected))
            values = [value for value, _ in results]
            return {
                "grade": "wrong",
                "text": outcome.text + called.text,
                "trial": "\n".join(lines),
                "error": called.error,
                "slip": _slip_made(prelude, task, trials, values, tolerance),
            }
    return {"grade": "right", "text": outcome.text, "error": ""}


def trials_of(prelude: Names, task: Task) -> list[Trial]:
    """The smallest first, as that is the easiest to work through by hand."""
    trials = []
    for seed in range(TRIALS):
        symbols = prelude | {"rng": np.random.default_rng(seed)}
        exec(task.inputs, symbols)
        if missing := [name for name in task.parameters if name not in symbols]:
            raise AuthorError(f"`inputs:` sets no `{missing[0]}`, which `{task.function}` takes.")
        inputs = {name: symbols[name] for name in task.parameters}
        trials.append(Trial(copy.deepcopy(inputs), eval(f"({task.returns}\n)", symbols)))
    return sorted(trials, key=lambda trial: len(repr(trial.inputs)))


def _call(function: Any, trial: Trial) -> tuple[Any, Outcome]:
    value = None
    with captured() as outcome:
        value = function(*copy.deepcopy(trial.inputs).values())
    return value, outcome


def _slip_made(
    prelude: Names, task: Task, trials: list[Trial], values: list[Any], tolerance: float
) -> int | None:
    for number, slip in enumerate(task.slips):
        names = dict(prelude)
        exec(slip, names)
        theirs = (_call(names[task.function], trial)[0] for trial in trials)
        if all(_agree(*pair, tolerance) for pair in zip(values, theirs, strict=True)):
            return number
    return None


def _agree(value: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(expected, tuple):
        is_alike = isinstance(value, tuple | list | np.ndarray) and _length(value) == len(expected)
        return is_alike and all(
            _agree(*pair, tolerance) for pair in zip(value, expected, strict=True)
        )
    try:
        return np.shape(value) == np.shape(expected) and np.allclose(
            value, expected, rtol=RELATIVE_TOLERANCE, atol=tolerance, equal_nan=True
        )
    except TypeError, ValueError, OverflowError:  # it is not made of numbers
        return False


def _length(value: Any) -> int | None:
    return None if getattr(value, "shape", None) == () else len(value)


def _largest(expected: Any) -> float:
    if isinstance(expected, tuple):
        return max(map(_largest, expected))
    try:
        sizes = np.abs(np.asarray(expected, float))
    except TypeError, ValueError:
        kind = type(expected).__name__
        raise AuthorError(
            f"`returns:` gives a {kind}. Give numbers, arrays or a tuple of them."
        ) from None
    return float(sizes[np.isfinite(sizes)].max(initial=0))


def _advice(value: Any, expected: Any) -> str:
    if value is None:
        return " (is a return missing?)"
    is_array = isinstance(value, np.ndarray) and not isinstance(expected, tuple)
    if is_array and value.shape != np.shape(expected):
        return f" (its shape is {value.shape}, and should be {np.shape(expected)})"
    return ""


def _shown(value: Any) -> str:
    """As it could be typed, to try it again."""
    if isinstance(value, tuple):
        return f"({', '.join(map(_shown, value))})"
    value = value.item() if isinstance(value, np.generic) else value
    text = repr(float(f"{value:.9g}") if isinstance(value, float) else value)
    text = f"np.{text}" if isinstance(value, np.ndarray) else text
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "…"
