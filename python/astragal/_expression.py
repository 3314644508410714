"""Expressions of the dice language, which are joined as a tree and written out when asked.

Joining takes constant time, so a long sum takes linear time. What the language cannot write in
place, such as a text with a quote, is a setting that the written text has a name for.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeAlias

from . import _engine
from ._error import Error
from ._fractions import Terms

# The language's own limits.
MOST_LENGTH = 16 << 20
MOST_NESTING = 128
# An operand that is deeper is rolled by a `let` of its own, so no chain of calls nests too far.
MOST_DEPTH = 16


@dataclass(frozen=True)
class Code:
    code: str


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Faces:
    faces: tuple[tuple[int | str, Terms], ...]


Setting: TypeAlias = Code | Text | Faces

# The engine knows this one by its name, and explains its failure.
UNMAPPED = Code("1 // 0")


class Variable:
    """It gets a name that no other has."""


@dataclass(frozen=True)
class Earlier:
    """An operand that is rolled before the expression in which it stands."""

    expression: Expression


@dataclass(frozen=True)
class Apart:
    """An operand that may be rolled many times or never, so nothing in it can be rolled earlier."""

    expression: Expression


class Level(IntEnum):
    """How tightly an expression holds together."""

    BRANCH = 0
    QUESTION = 1
    SUM = 2
    PRODUCT = 3
    PREFIX = 4
    ATOM = 5


class Expression:
    __slots__ = ("depth", "length", "level", "nesting", "parts")

    def __init__(self, level: Level, *parts: Part) -> None:
        self.level = level
        self.parts = parts
        self.length = 0
        self.depth = 0
        """The brackets and branches around its innermost part."""
        self.nesting = 0
        """The same for operands that stand apart."""
        for part in parts:
            self._measure(part)
        if self.length > MOST_LENGTH or self.nesting > MOST_NESTING:
            raise Error("this die is made of too many others")._with_help(
                "each use of a die repeats its text; write what repeats as a loop in a `Program`"
            )

    def _measure(self, part: Part) -> None:
        if isinstance(part, Expression):
            continues_chain = part.level == self.level and self.level in (Level.SUM, Level.PRODUCT)
            self.depth = max(self.depth, part.depth + (not continues_chain))
            self.nesting = max(self.nesting, part.nesting)
            self.length += part.length
        elif isinstance(part, Earlier | Apart):
            self.nesting = max(self.nesting, part.expression.nesting + isinstance(part, Apart))
            self.length += part.expression.length
        else:
            self.length += len(part) if isinstance(part, str) else 1

    def within(self, level: Level) -> Expression:
        """In brackets, unless it holds together at this level."""
        return self if self.level >= level else Expression(Level.ATOM, "(", self, ")")

    def once(self, level: Level = Level.BRANCH) -> Expression:
        """As an operand that is rolled exactly once."""
        if self.depth > MOST_DEPTH:
            return Expression(Level.ATOM, Earlier(self))
        return self.within(level)

    def apart(self, level: Level = Level.BRANCH) -> Apart:
        return Apart(self.within(level))

    def leaves(self) -> list[Leaf]:
        """Its parts in the order in which they are written."""
        waiting: list[tuple[Variable, Expression]] = []
        value = _leaves(self, waiting)
        lets: list[list[Leaf]] = []
        while waiting:
            variable, expression = waiting.pop()
            lets.append(["let ", variable, " = ", *_leaves(expression, waiting), "; "])
        if not lets:
            return value
        return ["{ ", *(leaf for let in reversed(lets) for leaf in let), *value, " }"]

    def __reduce__(self) -> tuple[Any, ...]:
        # Flat, since pickle cannot follow a deep tree.
        return Expression, (self.level, *self.leaves())


Leaf: TypeAlias = str | Setting | Variable
Part: TypeAlias = Leaf | Expression | Earlier | Apart


def _leaves(expression: Expression, waiting: list[tuple[Variable, Expression]]) -> list[Leaf]:
    leaves: list[Leaf] = []
    stack: list[Part] = [expression]
    while stack:
        part = stack.pop()
        if isinstance(part, Expression):
            stack.extend(reversed(part.parts))
        elif isinstance(part, Apart):
            leaves.extend(part.expression.leaves())
        elif isinstance(part, Earlier):
            variable = Variable()
            waiting.append((variable, part.expression))
            leaves.append(variable)
        else:
            leaves.append(part)
    return leaves


class Writer:
    """Writes the expressions of one program, and collects the settings that they need."""

    def __init__(self, prefix: str = "_") -> None:
        """No name of the program itself may start with the prefix."""
        self._prefix = prefix
        self._names: dict[Setting | Variable, str] = {}

    def write(self, expression: Expression) -> str:
        return "".join(self.word(leaf) for leaf in expression.leaves())

    def word(self, leaf: Leaf) -> str:
        if isinstance(leaf, str):
            return leaf
        new_name = _engine.UNMAPPED if leaf == UNMAPPED else f"{self._prefix}{len(self._names) + 1}"
        return self._names.setdefault(leaf, new_name)

    def settings(self) -> list[tuple[str, Setting]]:
        """Each comes after those that it uses."""
        return [(name, it) for it, name in self._names.items() if not isinstance(it, Variable)]


def shown(expression: Expression) -> str:
    """For a reader: with its settings in place, as far as they can be written."""
    writer = Writer()
    return "".join(_shown(leaf) or writer.word(leaf) for leaf in expression.leaves())


def _shown(leaf: Leaf) -> str | None:
    if isinstance(leaf, Code):
        return f"{{ {leaf.code}\n}}" if "#" in leaf.code else f"{{ {leaf.code} }}"
    if isinstance(leaf, Text):
        return repr(leaf.text)
    return "d{…}" if isinstance(leaf, Faces) else None


def is_writable(text: str) -> bool:
    """A text of the language has no escapes."""
    return text.isprintable() and '"' not in text


def constant(value: int | str) -> Expression:
    if isinstance(value, int):
        return Expression(Level.ATOM if value >= 0 else Level.PREFIX, str(value))
    return Expression(Level.ATOM, f'"{value}"' if is_writable(value) else Text(value))


def joined(separator: str, items: list[list[Part]]) -> list[Part]:
    return [part for item in items for part in (separator, *item)][1:]
