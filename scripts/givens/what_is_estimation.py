"""Symbols for the first questions about a coin, with numbers that are easy to work with by hand."""

from scipy.optimize import brentq

from estimation import Bernoulli, Binomial, coin_likelihood
from scripts.givens.coin import any_coin
from textbook.formulas import derive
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


def tosses_that_agree(rng: Draw) -> Symbols:
    """The chance that n tosses are all heads or all tails."""
    n, p = rng.integer("n", 2, 8), rng.real("p", 0.1, 0.9)
    return {"P_extreme": Binomial(n, p).pmf([0, n]).sum()}


def randomised_response(rng: Draw) -> Symbols:
    """n people, each a cheat with chance p, tell the truth with chance c, and h of them say yes."""
    c, n = rng.real("c", 0.6, 0.9), rng.integer("n", 10, 60)
    h = rng.integer("h", 1, n - 1)
    rng.real("p", 0.05, 0.95)

    def chance_of_yes(p: float, c: float) -> float:
        """A cheat who is truthful, or neither. It is a straight line in p, even beyond 0 and 1."""
        if_innocent, if_cheat = Bernoulli(c).pmf([0, 1])
        return float(if_innocent + p * (if_cheat - if_innocent))

    def estimate(h: int, c: float) -> float:
        share = Binomial.fit(h, n).p
        return float(brentq(lambda p: chance_of_yes(p, c) - share, -1e3, 1e3))

    def step(c: float) -> float:
        """How far one more yes moves the estimate."""
        return estimate(h + 1, c) - estimate(h, c)

    return derive(rng.drawn, q=chance_of_yes) | {
        "p_hat": estimate(h, c),
        "step": step,
        "chance_of_yes": chance_of_yes,
        "chance_of_answers": lambda p: coin_likelihood(chance_of_yes(p, c), h, tails=n - h),
    }
