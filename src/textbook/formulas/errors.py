"""What the formula checker raises."""


class FormulaError(Exception):
    """A formula is false or was not understood. `offset` is a position in its TeX."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


class FalseError(FormulaError):
    """A formula was understood, and is false."""


class MissingSymbolError(FormulaError):
    """The given does not supply something that the formula uses."""


class UndefinedError(FormulaError):
    """An expression has no value at this point, as 1/0 has none."""
