"""Fractions to and from the engine, which has their terms as bytes."""

from fractions import Fraction
from numbers import Rational
from typing import TypeAlias, cast

Terms: TypeAlias = tuple[bytes, bytes]
Figure: TypeAlias = tuple[float, Terms | None]


@Rational.register
class _Reduced:
    """`Fraction` takes the terms of any rational as they are. Reducing long ones again is slow."""

    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator = numerator
        self.denominator = denominator


def from_terms(terms: Terms) -> Fraction:
    numerator = int.from_bytes(terms[0], "little", signed=True)
    denominator = int.from_bytes(terms[1], "little")
    return Fraction(cast(Rational, _Reduced(numerator, denominator)))


def from_figure(figure: Figure) -> Fraction | float:
    rough, terms = figure
    return rough if terms is None else from_terms(terms)


def to_terms(fraction: Fraction) -> Terms:
    return _to_bytes(fraction.numerator), _to_bytes(fraction.denominator)


def _to_bytes(number: int) -> bytes:
    return number.to_bytes(number.bit_length() // 8 + 1, "little", signed=True)
