"""Programs in the dice language, with values for their names."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from numbers import Rational, Real
from typing import SupportsFloat, SupportsIndex, TypeAlias

from . import _arguments, _engine
from ._die import Die, as_die
from ._error import Error
from ._expression import Code, Expression, Level, Part, Setting, Writer, constant, joined, shown
from ._faces import is_short
from ._rollable import USUAL_TAIL, Rollable, Source, warn

Argument: TypeAlias = (
    Die | SupportsIndex | SupportsFloat | str | Sequence["Argument"] | Mapping[str, "Argument"]
)

# A list of records.
MOST_LEVELS = 2
MOST_ITEMS = 10_000


class Program(Rollable):
    """A roll or a whole game in the dice language.

    Each keyword replaces a `def`, or supplies a name that the text leaves open. It is a Die, a
    number, a str for a text, a sequence for a list, or a mapping for a record.

    >>> Program("(n)d6kh1 >= 5", n=2).odds()[1]
    Fraction(5, 9)
    """

    def __init__(self, text: str, /, **settings: Argument) -> None:
        self._start(Source(_arguments.text("a program", text)), settings)

    @staticmethod
    def load(path: str | os.PathLike[str], /, **settings: Argument) -> Program:
        """From a file, with what it imports. One that ends in `.anydice` is in that language."""
        name = _arguments.path(path)
        is_anydice = name.lower().endswith(".anydice")
        text, imports = _engine.read_program(name, is_anydice)
        return _blank()._start(Source(text, name, is_anydice, imports), settings)

    @staticmethod
    def anydice(text: str, /) -> Program:
        """From AnyDice's language. Such a program has only odds."""
        return _blank()._start(Source(_arguments.text("a program", text), is_anydice=True), {})

    def _start(self, source: Source, settings: Mapping[str, object]) -> Program:
        try:
            self._bind(source, settings)
        except Error as error:
            raise _in_pythons_terms(error, source, settings) from None
        warn(self._compiled.notes, stacklevel=4)
        return self

    def _bind(self, source: Source, settings: Mapping[str, object]) -> None:
        prefix = _free_prefix(
            [source.text, *(text for _, text in source.imports.values()), *settings]
        )
        writer = Writer(prefix)
        own: list[tuple[str, Setting]] = []
        self._shown: list[tuple[str, str]] = []
        for name, value in settings.items():
            expression = _as_expression(name, value, MOST_LEVELS)
            code = Code(writer.write(expression))
            if isinstance(value, Real | Decimal):
                own.append((name, code))
            else:
                # What replaces a `def` sees the program's names, and a die must not.
                own.insert(0, (prefix + name, code))
                own.append((name, Code(prefix + name)))
            self._shown.append((name, shown(expression)))
        self._source, self._settings = source, writer.settings() + own
        self._compiled = self._compile()

    def _compile(self) -> _engine.Program:
        return _engine.Program(self._source, self._settings, self._shown)

    @property
    def outputs(self) -> list[str]:
        """The names of its results, in order. An AnyDice program is solved to find them."""
        return self._compiled.outputs or self._solve(USUAL_TAIL, 1).outputs

    def __str__(self) -> str:
        return self._source.text

    def __repr__(self) -> str:
        return f"<Program {_arguments.shown(self._source.name or self._source.text)}>"


def game(name: str, /, **settings: Argument) -> Program:
    """A bundled game, such as "delta". Print it to see its rules and what can be set."""
    games = dict(_engine.games())
    if _arguments.text("the name of a game", name) not in games:
        raise ValueError(f"there is no game {name!r}, only {', '.join(games)}")
    return _blank()._start(Source(games[name], name), settings)


def _blank() -> Program:
    return Program.__new__(Program)


def _free_prefix(texts: list[str]) -> str:
    """More underscores than any name in these starts with."""
    starts = re.findall(r"\b_+\B", " ".join(texts))
    return max(starts, default="") + "_"


def _as_expression(name: str, value: object, levels: int) -> Expression:
    if isinstance(value, Die):
        return value._expression
    if not isinstance(value, Real):
        _arguments.refuse_counts(name, value)
        value = _arguments.plain(value)
    if isinstance(value, Real | Decimal):
        return _number(name, value, may_be_weight=levels == MOST_LEVELS)
    if isinstance(value, str):
        return as_die(name, value)._expression
    if levels > 0 and isinstance(value, Mapping) and value:
        fields: list[list[Part]] = []
        for field, item in value.items():
            if not _arguments.text("the name of a field", field).isidentifier():
                raise ValueError(f"a field of {name} must be named as a variable is, not {field!r}")
            fields.append([f"{field}: ", _as_expression(name, item, levels - 1)])
        return Expression(Level.ATOM, "(", *joined(", ", fields), ")")
    if levels > 0 and isinstance(value, list | tuple | range):
        if not value or value[MOST_ITEMS:]:
            raise ValueError(f"{name} must have from 1 to {MOST_ITEMS:,} items")
        items: list[list[Part]] = [[_as_expression(name, item, levels - 1)] for item in value]
        return Expression(Level.ATOM, "[", *joined(", ", items), "]")
    wanted = "a Die, a number or a str, a dict with some of those, or a list of either"
    raise _arguments.wrong_type(name, wanted, value)


def _number(name: str, value: object, may_be_weight: bool) -> Expression:
    number = _arguments.exact(name, value)
    is_huge_float = isinstance(value, float) and abs(number) > _arguments.MOST_NUMBER
    if number.denominator == 1 and not is_huge_float:
        return constant(_arguments.whole(name, number.numerator))
    if not may_be_weight:
        raise TypeError(f"the numbers in {name} must be whole; for weights, pass a `Die.weighted`")
    if not is_short(number):
        raise ValueError(f"{name} is too long a fraction; make a `Die` with it, and pass that")
    if isinstance(value, Rational):
        # The decimal points make it an error anywhere but in a weight, instead of a division.
        return Expression(Level.PRODUCT, f"{number.numerator}.0/{number.denominator}.0")
    return Expression(Level.PREFIX, str(value))


def _in_pythons_terms(error: Error, source: Source, settings: Mapping[str, object]) -> Error:
    """With advice on the slips that only a caller in Python can make."""
    for name, value in settings.items():
        is_fraction = isinstance(value, Real | Decimal) and not hasattr(value, "__index__")
        if is_fraction and error.setting == name and "whole" in error.message:
            return Error(f"{name} must be whole where it is used, not {value}; pass an int")
    if source.name is None and source.text in dict(_engine.games()):
        return error._with_help(f"for the bundled game, use `game({source.text!r})`")
    if source.name is None and source.text.lower().endswith((".dice", ".anydice")):
        return error._with_help("for a file, use `Program.load`")

    texts = {name: value for name, value in settings.items() if isinstance(value, str)}
    if not texts:
        return error
    try:
        _blank()._bind(source, {**settings, **{name: Die(text) for name, text in texts.items()}})
    except ValueError:
        return error
    advice = ", ".join(f"{name}=Die({text!r})" for name, text in texts.items())
    return error._with_help(f"a str is a text; for dice, pass `{advice}`")
