"""What the discrete models share as values: checked fields and a short repr."""

from dataclasses import dataclass, fields


@dataclass(frozen=True, repr=False)
class Value:
    """An immutable value that prints as the call that would build it."""

    def _store(self, **checked: object) -> None:
        """Replace what was passed to the constructor with its checked form."""
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        shown = (f"{field.name}={_brief(getattr(self, field.name))}" for field in fields(self))
        return f"{type(self).__name__}({', '.join(shown)})"


def _brief(value: object) -> str:
    if isinstance(value, tuple):
        shown = [_brief(item) for item in value[:8]] + ["..."] * (len(value) > 8)
        return f"({', '.join(shown)}{',' * (len(value) == 1)})"
    if not isinstance(value, float):
        return repr(value)
    # Four digits, and more where those would round away counts or pass 0.99999 off as certainty.
    roundings = (float(f"{value:.{digits}g}") for digits in range(4, 16))
    return f"{next((each for each in roundings if not each.is_integer()), value):.15g}"
