"""Dice with listed faces, in the dice language."""

from collections.abc import Iterable
from fractions import Fraction

from . import _arguments
from ._expression import Faces, is_writable
from ._fractions import to_terms

# Well within the 400 digits that a written weight may have.
MOST_BITS = 1000


def checked_weights(weights: Iterable[object]) -> list[Fraction]:
    checked = [_arguments.exact("a weight", weight) for weight in weights]
    if not checked:
        raise ValueError("a die needs at least one face")
    if min(checked) < 0:
        raise ValueError("a weight cannot be negative; to leave out a face, give it 0")
    if max(checked) == 0:
        raise ValueError("a die needs a face with a weight above 0")
    return checked


def listed(faces: list[int | str], weights: list[Fraction]) -> str | Faces:
    """As `d{1, 6: 3}`, if the language can write it."""
    texts = [face for face in faces if isinstance(face, str)]
    if 0 < len(texts) < len(faces):
        raise TypeError("the faces of a die must be all numbers or all texts")
    pairs = list(zip(faces, weights, strict=True))
    if not all(map(is_writable, texts)) or not all(map(is_short, weights)):
        return Faces(tuple((face, to_terms(weight)) for face, weight in pairs))
    written = []
    for face, weight in pairs:
        word = f'"{face}"' if texts else str(face)
        written.append(word if weight == 1 else f"{word}: {weight}")
    return "d{" + ", ".join(written) + "}"


def numbered(weights: list[Fraction]) -> str | Faces:
    """As `dw{1, 1/2}`, if the language can write it."""
    if all(map(is_short, weights)):
        return "dw{" + ", ".join(map(str, weights)) + "}"
    return listed(list(range(1, len(weights) + 1)), weights)


def is_short(weight: Fraction) -> bool:
    return max(abs(weight.numerator), weight.denominator).bit_length() <= MOST_BITS
