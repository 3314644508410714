"""Times the Python package against d20, numpy and Icepool, in one process and on one thread.

Start it with `benches/peers/run python`.
"""

import math
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial

import d20
import numpy

import compare
from astragal import Die, Program

ROLLS = 20_000
SAMPLE = 1_000_000


def best(call: Callable[[], object], number: int) -> float:
    return min(timeit.repeat(call, number=number, repeat=7)) / number


def show(name: str, peer: str, theirs: float, ours: float) -> None:
    times = f"{theirs * 1e3:10.4f} ms   ours {ours * 1e3:8.4f} ms"
    print(f"{name:36} {peer:8} {times} {theirs / ours:5.1f}x")


def roll(text: str) -> None:
    """d20 keeps what it has parsed, as a `Die` does."""
    die = Die(text)
    theirs = best(lambda: d20.roll(text).total, ROLLS)
    show(f"roll {text}", "d20", theirs, best(lambda: die.roll().value, ROLLS))
    show(f"roll {text}, with each die", "d20", theirs, best(lambda: die.roll().dice, ROLLS))


def samples() -> None:
    rng, die = numpy.random.default_rng(), Die("4d6kh3")

    def by_numpy(kind: str) -> object:
        dice = rng.integers(1, 7, (SAMPLE, 4), dtype=numpy.dtype(kind))
        dice.sort(axis=1)
        return dice[:, 1:].sum(axis=1)

    ours = best(lambda: die.sample(SAMPLE, threads=1), 1)
    for kind in ("int64", "int8"):
        show(
            f"sample 4d6kh3, their dice in {kind}", "numpy", best(partial(by_numpy, kind), 1), ours
        )


def solve(text: str) -> compare.Timing:
    """Like Icepool, it finds every chance, and makes no `Fraction` of one until it is read."""
    start = time.perf_counter()
    odds = Program(text).odds()
    return time.perf_counter() - start, float(odds.mean())


def odds() -> None:
    for name, text, build in compare.AGAINST_ICEPOOL:
        theirs, their_mean = compare.best(partial(compare.with_icepool, build))
        ours, mean = compare.best(partial(solve, text))
        if not math.isclose(mean, their_mean, rel_tol=1e-5, abs_tol=1e-9):
            sys.exit(f"{name}: the means are {mean} and {their_mean}")
        show(f"odds {name}", "Icepool", theirs, ours)


if __name__ == "__main__":
    for each in ("1d20+5", "4d6kh3", "8d6"):
        roll(each)
    samples()
    odds()
