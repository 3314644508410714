"""Programs in the dice language, with values for their names."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import SupportsFloat, SupportsIndex, TypeAlias

from . import _arguments, _engine
from ._die import Die, as_die
from ._error import Error
from ._expression import Code, Expression, Level, Part, Setting, Writer, joined
from ._rollable import USUAL_TAIL, Rollable, Source, warn

Argument: TypeAlias = (
    Die | SupportsIndex | SupportsFloat | str | Sequence["Argument"] | Mapping[str, "Argument"]
)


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
        name = os.fsdecode(path)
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
            raise _with_advice_on_texts(error, source, settings) from None
        warn(self._checked.notes, stacklevel=4)
        return self

    def _bind(self, source: Source, settings: Mapping[str, object]) -> None:
        writer = Writer()
        own: list[tuple[str, Setting]] = []
        for name, value in settings.items():
            own.append((name, Code(writer.write(_expression(name, value)))))
        self._source, self._settings = source, writer.settings() + own
        self._checked = self._check()

    def _check(self) -> _engine.Program:
        return _engine.Program(self._source, self._settings)

    @property
    def outputs(self) -> list[str]:
        """The names of its results, in order. An AnyDice program is solved to find them."""
        return self._checked.outputs or self._solve(USUAL_TAIL, 1).outputs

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


def _expression(name: str, value: object) -> Expression:
    if isinstance(value, Mapping):
        fields: list[list[Part]] = []
        for field, item in value.items():
            if not _arguments.text("the name of a field", field).isidentifier():
                raise ValueError(f"a field of {name} must be named as a variable is, not {field!r}")
            fields.append([f"{field}: ", _expression(name, item)])
        return Expression(Level.ATOM, "(", *joined(", ", fields), ")")
    if isinstance(value, list | tuple | range):
        _arguments.whole(f"the length of {name}", len(value), 1, 10_000)
        items: list[list[Part]] = [[_expression(name, item)] for item in value]
        return Expression(Level.ATOM, "[", *joined(", ", items), "]")
    if isinstance(value, Real | Decimal) and not isinstance(value, SupportsIndex):
        # The decimal point makes it an error anywhere but in a weight, instead of a division.
        weight = _arguments.exact(name, value)
        return Expression(Level.PRODUCT, f"{weight.numerator}.0/{weight.denominator}")
    return as_die(name, value)._expression


def _with_advice_on_texts(error: Error, source: Source, settings: Mapping[str, object]) -> Error:
    """A str is a text, but may have been meant as dice."""
    texts = {name: value for name, value in settings.items() if isinstance(value, str)}
    if not texts:
        return error
    try:
        _blank()._bind(source, {**settings, **{name: Die(text) for name, text in texts.items()}})
    except ValueError:
        return error
    advice = ", ".join(f"{name}=Die({text!r})" for name, text in texts.items())
    return error._with_help(f"a str is a text; for dice, pass `{advice}`")
