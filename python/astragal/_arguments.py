"""Checks of arguments, so that the engine is only given what it can take."""

import errno
import operator
import os
import random
import reprlib
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

LEAST_NUMBER = -(2**63)
MOST_NUMBER = 2**63 - 1
MOST_SEED = 2**64 - 1
MOST_SHOWN = 10**80
MOST_THREADS = 1024
LEAST_BUDGET = 1e-9
MOST_BUDGET = 1e6

# Its own generator, so that rolls leave that of the module `random` alone.
_seeds = random.Random()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_seeds.seed)


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {shown(value)} ({type(value).__name__})")


def shown(value: object) -> str:
    # Python refuses to write out a very long number.
    if (
        isinstance(value, Rational)
        and abs(int(value.numerator) * int(value.denominator)) > MOST_SHOWN
    ):
        return "a number that long"
    return reprlib.repr(value)


def whole(name: str, value: object, least: int = LEAST_NUMBER, most: int = MOST_NUMBER) -> int:
    try:
        number = int(operator.index(value))  # type: ignore[arg-type]
    except TypeError:
        raise wrong_type(name, "a whole number", value) from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least:,} to {most:,}, not {shown(number)}")
    return number


def real(name: str, value: object, least: float, most: float) -> float:
    if not isinstance(value, Real):
        raise wrong_type(name, "a number", value)
    if not (value <= most and not value < least):
        raise ValueError(f"{name} must be from {least:g} to {most:g}, not {shown(value)}")
    return float(value)


def exact(name: str, value: object) -> Fraction:
    """A float is the shortest decimal that gives it, so 0.1 is a tenth."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, Real | Decimal):
        raise wrong_type(name, "a number", value)
    try:
        return Fraction(str(value))
    except ValueError:
        raise ValueError(f"{name} must be finite, not {value}") from None


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, "a str", value)
    # This refuses half of a surrogate pair, and makes a plain str of an enum's member.
    return value.encode().decode()


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise wrong_type(name, "True or False", value)
    return value


def face(name: str, value: object) -> int | str:
    if isinstance(value, str):
        return text(name, value)
    # numpy's bool is no integer until it is Python's.
    value = plain(value)
    if not hasattr(value, "__index__"):
        raise wrong_type(name, "an int, a str or a Die", value)
    return whole(name, value)


def plain(value: object) -> object:
    """Python's own numbers and lists for those of numpy or pandas."""
    return value.tolist() if hasattr(value, "tolist") else value


def items(name: str, wanted: str, value: object) -> list[object]:
    """What a loop over it gives, unless that is not what it stands for."""
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise wrong_type(name, wanted, value)
    if hasattr(value, "columns"):
        raise TypeError(f"{name} cannot be a whole table; give one of its columns")
    refuse_counts(name, value)
    return list(value)


def refuse_counts(name: str, value: object) -> None:
    # pandas gives these names to what `value_counts` finds.
    if hasattr(value, "to_dict") and getattr(value, "name", None) in ("count", "proportion"):
        raise TypeError(
            f"this column may hold counts; for {name}, pass its `.to_dict()` if its index has the "
            "faces, or else its `.tolist()`"
        )


def path(value: str | os.PathLike[str]) -> str:
    name = os.fsdecode(value)
    if os.path.isdir(name):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), name)
    return name


def seed(value: object) -> int:
    return _seeds.getrandbits(64) if value is None else whole("seed", value, 0, MOST_SEED)


def budget(value: object) -> float:
    return real("budget", value, LEAST_BUDGET, MOST_BUDGET)


def threads(value: object) -> int:
    """For the engine, 0 is one for each core."""
    return 0 if value is None else whole("threads", value, 1, MOST_THREADS)
