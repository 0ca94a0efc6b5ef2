"""Symbols for formulas about boxes whose tosses may or may not be independent and identical."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from estimation import Box, IidBox, PickOnceBox, ScheduledBox, StickyBox
from textbook.givens import Draw, Symbols


def _short_run(box: Box, n: int, rng: Draw) -> Symbols:
    """A few tosses of a box, with the probability of every sequence that it could have given."""
    i = rng.integer("i", 2, n)
    rng.integer("j", 1, i - 1)
    rng.integer("a", 0, 1)
    rng.integer("b", 0, 1)
    sequences = map(np.array, product([0, 1], repeat=n))
    return {
        "box": box,
        "n": n,
        "x_seq": rng.integers(0, 2, n),
        "x_seq_law": [(tosses, box.probability(tosses)) for tosses in sequences],
        "h_rule": lambda x_seq: int(np.sum(x_seq)),
        "p_hat_rule": lambda x_seq: float(np.mean(x_seq)),
    }


def one_coin_box(rng: Draw) -> Symbols:
    """Four i.i.d. tosses, with a chance of heads that is easy to work with by hand."""
    p = rng.pick("p", [0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9])
    return _short_run(IidBox(p), 4, rng) | {
        "p_seq": np.full(4, p),
        "P_D_given_p": lambda p, x_seq: IidBox(p).probability(x_seq),
    }


def many_coin_box(rng: Draw) -> Symbols:
    """Four independent tosses, each of a different coin."""
    coins = rng.uniform(0.1, 0.9, 4)
    return _short_run(ScheduledBox(coins), 4, rng) | {"p_seq": coins}


def copying_box(rng: Draw) -> Symbols:
    """Four tosses of a box that copies its last toss with probability c, or else tosses fairly."""
    copy = rng.pick("c", [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9])
    run = _short_run(StickyBox(copy), 4, rng)
    return run | {"p_seq": sum(chance * tosses for tosses, chance in run["x_seq_law"])}


def any_four_tosses(rng: Draw) -> Symbols:
    """Four tosses that are neither independent nor identical: each sequence has its own chance."""
    sequences = np.array(list(product([0, 1], repeat=4)))
    chances = rng.dirichlet(np.ones(len(sequences)))
    first, second = sequences.T[:2]
    return many_coin_box(rng) | {
        "x_seq_law": list(zip(sequences, chances, strict=True)),
        "covariance": np.cov(first, second, aweights=chances, ddof=0)[0, 1],
        # What a first head adds to the chance of a second.
        "lift": np.average(second, weights=chances * first) - chances @ second,
        "p_seq": chances @ sequences,
    }


def two_coin_box(rng: Draw) -> Symbols:
    """A box that picks the `low` coin with probability w, or else the `high` one, and keeps it."""
    coins = [rng.pick("low", [0.1, 0.2, 0.3, 0.4]), rng.pick("high", [0.6, 0.7, 0.8, 0.9])]
    weight = rng.pick("w", [0.1, 0.2, 0.3, 0.4, 0.6, 0.7])
    return _short_run(PickOnceBox(coins, [weight, 1 - weight]), 2, rng)


def two_bits_and_their_xor(rng: Draw) -> Symbols:
    """Two fair tosses, and a third that is heads when they differ."""
    fair = IidBox(0.5)
    law = [(np.array([a, b, a ^ b]), fair.probability([a, b])) for a, b in product([0, 1], [0, 1])]
    return {"x_seq": law[0][0], "x_seq_law": law}


@dataclass(frozen=True)
class _Weather(Box):
    """A two-state Markov chain: it starts wet with chance p, turns wet with a, and dry with b."""

    p: float
    a: float
    b: float

    def chance_of_heads(self, tossed: Any, heads: Any, last: Any) -> Any:
        return np.where(tossed == 0, self.p, np.where(last, 1 - self.b, self.a))


def wet_and_dry_days(rng: Draw) -> Symbols:
    """Five days of any such chain."""
    weather = _Weather(*(rng.real(name, 0.1, 0.9) for name in "pab"))
    sequences = np.array(list(product([0, 1], repeat=5)))
    return {
        "x_seq": rng.choice(sequences),
        "x_seq_law": [(days, weather.probability(days)) for days in sequences],
        "P_x_seq": lambda x_seq: weather.probability(x_seq),
    }


def _settled(a: float, b: float) -> float:
    """The chance of rain long after the start."""
    steps = np.array([[1 - a, a], [b, 1 - b]])
    return float(np.linalg.matrix_power(steps, 1000)[0, 1])


def settled_days(rng: Draw) -> Symbols:
    """`wet_and_dry_days`, starting from the chance of rain that the chain settles on."""
    a, b = rng.real("a", 0.1, 0.9), rng.real("b", 0.1, 0.9)
    rng.value("p", _settled(a, b))
    return wet_and_dry_days(rng) | {"settled": _settled}


def forgetful_days(rng: Draw) -> Symbols:
    """`settled_days` that are i.i.d."""
    rng.value("b", IidBox(rng.real("a", 0.1, 0.9)).probability([0]))
    return settled_days(rng)
