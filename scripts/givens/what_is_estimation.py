"""Symbols for the first questions about a coin, with numbers that are easy to work with by hand."""

from scripts.givens.coin import any_coin
from textbook.givens import Draw, Symbols


def round_coin(rng: Draw) -> Symbols:
    """`any_coin`, with a chance of heads in tenths."""
    rng.pick("p", [0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9])
    return any_coin(rng)


def round_batch(rng: Draw) -> Symbols:
    """`round_coin`, tossed a round number of times, with at least two of each outcome."""
    n = rng.pick("n", [20, 25, 40, 50, 80, 200])
    rng.integer("h", 2, n - 2)
    return round_coin(rng)
