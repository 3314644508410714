"""Dice as objects. Their operators write a program, which the engine answers."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Iterable, Mapping, Set
from functools import cached_property
from numbers import Number
from typing import Any, ClassVar, NoReturn, SupportsFloat, SupportsIndex, TypeAlias

from . import _arguments, _engine, _faces, _table
from ._error import Error
from ._expression import UNMAPPED, Code, Expression, Faces, Level, Variable, Writer, constant, shown
from ._odds import Odds
from ._result import Outcome
from ._rollable import Rollable, Source, warn

# `map` sees outcomes as rare as the engine follows when it has to round. Odds stop far earlier.
TAIL_OF_MAP = 1e-27
MOST_MAPPED = 500_000
LONGEST_REPR = 200
CAP_ADVICE = 'cap what has no end in the dice language, as in `Die("min(d6!, 20)")`'


class Die(Rollable):
    """Anything that gives one value when it is rolled. Each use of it is a new roll.

    >>> Die("4d6kh3"), Die([1, 1, 2]), Die({"hit": 3, "miss": 1})
    (Die('4d6kh3'), Die('d{1, 1, 2}'), Die('d{"hit": 3, "miss"}'))
    """

    _is_number: bool
    _term: str | None = None
    """Its text, if that is one die before which a count can stand."""
    _text: str | None = None
    """The program that it was made from, if any."""

    # Makes numpy's numbers leave their operators to ours.
    __array_ufunc__: ClassVar[None] = None

    def __init__(self, faces: str | Iterable[Face] | Mapping[Any, SupportsFloat], /) -> None:
        """From the dice language, from equally likely faces, or from faces with their weights."""
        if isinstance(faces, str):
            self._read(_arguments.text("a die", faces))
        else:
            die = _from_faces(faces)
            self._expression, self._is_number, self._term = (
                die._expression,
                die._is_number,
                die._term,
            )

    def _read(self, text: str) -> None:
        self._text = text
        if len(self._compiled.outputs) > 1:
            raise ValueError("a die has one output; for several, use `Program`")
        warn(self._compiled.notes, stacklevel=4)
        self._is_number = self._compiled.is_number
        self._term = text if re.fullmatch(r"d[0-9]+", text) else None

    @cached_property
    def _expression(self) -> Expression:
        """Only a die that was made from a text lacks one at first."""
        text = str(self).strip()
        if _engine.is_expression(text):
            is_one_term = re.fullmatch(r"[0-9]*d[0-9][0-9a-z!]*", text)
            return Expression(Level.ATOM if is_one_term else Level.BRANCH, text)
        try:
            _engine.Program(Source("_1"), [("_1", Code(text))], [])
        except Error:
            raise ValueError(
                f"{self!r} is a whole program, with `def`, `output`, `given` or the like, so it "
                "cannot be a part of another; write all of it in one `Program`"
            ) from None
        return Expression(Level.ATOM, Code(text))

    @staticmethod
    def weighted(weights: Iterable[SupportsFloat]) -> Die:
        """A die with the faces from 1 up, each with its relative weight."""
        if isinstance(weights, Mapping | Set):
            raise TypeError("the weights must be in order; for a mapping from faces, use `Die`")
        listed = _arguments.items("the weights", "a sequence of numbers", weights)
        return _one_die(_faces.numbered(_faces.checked_weights(listed)))

    def highest(self, rolls: int, keep: int = 1) -> Die:
        """Rolls so many times, and adds up the highest `keep` of them."""
        return self._keep("highest", "kh", rolls, keep)

    def lowest(self, rolls: int, keep: int = 1) -> Die:
        """Rolls so many times, and adds up the lowest `keep` of them."""
        return self._keep("lowest", "kl", rolls, keep)

    def _keep(self, function: str, modifier: str, rolls: int, keep: int) -> Die:
        rolls, keep = _arguments.whole("rolls", rolls, 0), _arguments.whole("keep", keep, 0)
        if keep > rolls:
            raise ValueError(f"cannot keep {keep} of {rolls} rolls; the rolls come first")
        item = self._number().apart(Level.ATOM)
        if self._term:
            return _die(Expression(Level.ATOM, f"{rolls}{self._term}{modifier}{keep}"))
        return _die(Expression(Level.ATOM, f"{function}({keep}, {rolls} of ", item, ")"))

    def explode(self) -> Die:
        """On its highest outcome it is rolled again, without limit, and the rolls add up."""
        item = self._number().apart()
        if self._term and not self._term.endswith("!!"):
            die = _one_die(self._term + "!!")
            _ = die._compiled  # A die with one face is refused now, and not when it is used.
            return die
        odds = self.odds()
        if odds.unresolved:
            raise ValueError(f"a die with an unresolved tail cannot explode; {CAP_ADVICE}")
        if len(odds) < 2:
            raise ValueError("a die with one outcome would explode for ever")
        total, last = Variable(), Variable()
        body = Expression(Level.ATOM, "{ let ", last, " = ", item, "; ", total, " += ", last, " }")
        loop = Expression(Level.BRANCH, "repeat ", body, " until ", last, f" != {max(odds)}")
        return _die(Expression(Level.ATOM, "{ var ", total, " = 0; ", loop, "; ", total, " }"))

    def map(self, rule: Rule, /) -> Die:
        """Replaces each outcome by what a function gives for it: an int, a str or a Die.

        With a mapping in place of the function, the outcomes that it lacks stay as they are.
        """
        return map(rule, self)

    def __add__(self, other: Operand) -> Die:
        return _binary(self, "+", other, Level.SUM)

    def __radd__(self, other: Operand) -> Die:
        # `sum` starts from 0, which need not show.
        return self if type(other) is int and other == 0 else _binary(other, "+", self, Level.SUM)

    def __sub__(self, other: Operand) -> Die:
        return _binary(self, "-", other, Level.SUM)

    def __rsub__(self, other: Operand) -> Die:
        return _binary(other, "-", self, Level.SUM)

    def __mul__(self, other: Operand) -> Die:
        return _binary(self, "*", other, Level.PRODUCT)

    def __rmul__(self, other: Operand) -> Die:
        return _binary(other, "*", self, Level.PRODUCT)

    def __floordiv__(self, other: Operand) -> Die:
        return _binary(self, "//", other, Level.PRODUCT)

    def __rfloordiv__(self, other: Operand) -> Die:
        return _binary(other, "//", self, Level.PRODUCT)

    def __mod__(self, other: Operand) -> Die:
        return _binary(self, "%", other, Level.PRODUCT)

    def __rmod__(self, other: Operand) -> Die:
        return _binary(other, "%", self, Level.PRODUCT)

    def __truediv__(self, other: NoReturn) -> NoReturn:
        raise TypeError("outcomes are whole numbers; to divide and round down, use `//`")

    __rtruediv__ = __truediv__

    def __matmul__(self, other: Operand) -> Die:
        return _repeated(self, other)

    def __rmatmul__(self, other: Operand) -> Die:
        return _repeated(other, self)

    def __neg__(self) -> Die:
        return _die(Expression(Level.PREFIX, "-", self._number().once(Level.ATOM)))

    def __pos__(self) -> Die:
        return self

    def __abs__(self) -> Die:
        return _die(Expression(Level.ATOM, "abs(", self._number().once(), ")"))

    def __lt__(self, other: Operand) -> Die:
        return _binary(self, "<", other, Level.QUESTION)

    def __le__(self, other: Operand) -> Die:
        return _binary(self, "<=", other, Level.QUESTION)

    def __gt__(self, other: Operand) -> Die:
        return _binary(self, ">", other, Level.QUESTION)

    def __ge__(self, other: Operand) -> Die:
        return _binary(self, ">=", other, Level.QUESTION)

    def __eq__(self, other: Face) -> Die:  # type: ignore[override]
        return _binary(self, "==", other, Level.QUESTION)

    def __ne__(self, other: Face) -> Die:  # type: ignore[override]
        return _binary(self, "!=", other, Level.QUESTION)

    def __hash__(self) -> int:
        return id(self)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a die is neither true nor false; ask for its `.odds()` or `.roll().value`, or test "
            "its outcomes with `map`, as in `die.map(lambda x: 2 < x < 5)`"
        )

    def __str__(self) -> str:
        return self._text or shown(self._expression)

    def __repr__(self) -> str:
        text = str(self)
        return f"Die({text if len(text) <= LONGEST_REPR else text[:LONGEST_REPR] + '…'!r})"

    def _number(self) -> Expression:
        if not self._is_number:
            raise TypeError(f"{self!r} gives no number; turn its outcomes into some with `map`")
        return self._expression

    def _compile(self) -> _engine.Program:
        if self._text is not None:
            return _engine.Program(Source(self._text), [], [])
        writer = Writer()
        text = writer.write(self._expression)
        settings = writer.settings()
        named = [
            (name, shown(Expression(Level.ATOM, it))) for name, it in settings if it != UNMAPPED
        ]
        return _engine.Program(Source(text), settings, named)


Operand: TypeAlias = Die | SupportsIndex
Face: TypeAlias = Die | SupportsIndex | str
Rule: TypeAlias = Callable[..., Face] | Mapping[Any, Face]


def d(sides: int, /) -> Die:
    """A fair die with the faces from 1 to `sides`."""
    return _one_die(f"d{_arguments.whole('the number of sides', sides, 1)}")


def map(rule: Rule, /, *dice: Face) -> Die:
    """Rolls each die, and gives what a function does for their outcomes: an int, a str or a Die.

    The function is called once for each combination, and not when the result is rolled.
    """
    if not dice:
        raise TypeError("give at least one die after the function")
    if not callable(rule) and not isinstance(rule, Mapping):
        raise _arguments.wrong_type("the rule", "a function or a mapping", rule)
    arguments = [as_die("an argument", die) for die in dice]
    odds = [Odds(die._compiled.odds(TAIL_OF_MAP, 1)) for die in arguments]
    count = math.prod(len(each) for each in odds)
    if not 0 < count <= MOST_MAPPED:
        raise ValueError(
            f"`map` takes from 1 to {MOST_MAPPED:,} combinations of outcomes, not {count:,}; "
            'write the rule as a program, as in `Program("max(a, a, a)", a=die)`'
        )
    table: list[Expression] = []
    # Equal results are one die, and so get one arm.
    results: dict[object, Die] = {}
    for outcomes in itertools.product(*odds):
        result = _apply(rule, outcomes)
        key = result._expression if isinstance(result, Die) else result
        if key not in results:
            results[key] = as_die("a result", result)
        table.append(results[key]._expression)
    kinds = {die._is_number for die in results.values()}
    if len(kinds) > 1:
        raise TypeError("the outcomes of a die must be all numbers or all texts")
    subjects = [
        _table.Subject(die._expression, each.fields, each.outcomes(), has_tail=each.unresolved > 0)
        for die, each in zip(arguments, odds, strict=True)
    ]
    return _die(_table.lookup(subjects, table), is_number=kinds.pop())


def _apply(rule: Rule, outcomes: tuple[Outcome, ...]) -> Die | int | str:
    key = outcomes[0] if len(outcomes) == 1 else outcomes
    result = rule.get(key, key) if isinstance(rule, Mapping) else rule(*outcomes)
    if isinstance(result, Die):
        return result
    if isinstance(result, tuple):
        raise TypeError('`map` gives no tuples; write a record, as in `Die("(a: d6, b: d8)")`')
    return _arguments.face(f"the result for {key!r}", result)


def as_die(name: str, value: object) -> Die:
    """A number or a text becomes a die that always shows it."""
    if isinstance(value, Die):
        return value
    face = _arguments.face(name, value)
    return _die(constant(face), is_number=isinstance(face, int))


def _die(expression: Expression, *, is_number: bool = True) -> Die:
    die = Die.__new__(Die)
    die._expression, die._is_number = expression, is_number
    return die


def _one_die(term: str | Faces, *, is_number: bool = True) -> Die:
    die = _die(Expression(Level.ATOM, term), is_number=is_number)
    die._term = term if isinstance(term, str) else None
    return die


def _from_faces(given: object) -> Die:
    if isinstance(given, Odds) and (given.unresolved or given.never_ends):
        raise ValueError(f"these odds do not add up to 1; {CAP_ADVICE}")
    if isinstance(given, range) and given and given.step == 1:
        low, high = (_arguments.whole("a face", end) for end in (given[0], given[-1]))
        return _one_die(f"d{{{low}..{high}}}")
    wanted = "a text, a sequence of faces or a mapping to weights (for a fair die, use `d`)"
    items = _arguments.items("a die", wanted, given)
    weights = _faces.checked_weights(
        given.values() if isinstance(given, Mapping) else [1] * len(items)
    )
    if any(isinstance(item, Die) for item in items):
        return _one_die(_faces.numbered(weights)).map(
            lambda face: as_die("a face", items[face - 1])
        )
    faces = [_arguments.face("a face", item) for item in items]
    return _one_die(_faces.listed(faces, weights), is_number=isinstance(faces[0], int))


def _binary(left: object, sign: str, right: object, level: Level) -> Die:
    if not all(isinstance(it, Die | Number | str) for it in (left, right)):
        return NotImplemented  # type: ignore[no-any-return]
    first, second = as_die("an operand", left), as_die("an operand", right)
    if sign in ("==", "!=") and first._is_number != second._is_number:
        raise TypeError(f"cannot compare {first} with {second}, since only one is a number")
    compares_texts = sign in ("==", "!=") and not first._is_number
    a, b = (it._expression if compares_texts else it._number() for it in (first, second))
    # Operators group to the left, but comparisons do not chain.
    tighter = Level(level + 1)
    a = a.once(tighter if level == Level.QUESTION else level)
    # A sum needs no brackets after a plus, so it stays flat from whichever side it grows.
    b = b.once(level if sign == "+" else tighter)
    return _die(Expression(level, a, f" {sign} ", b))


def _repeated(count: object, item: object) -> Die:
    """Rolls `count`, and adds up so many rolls of `item`."""
    die = as_die("an operand", item)
    each = die._number().apart(Level.ATOM)
    if isinstance(count, Die):
        times = Expression(Level.ATOM, "(", count._number().once(), ")")
    else:
        times = constant(_arguments.whole("the number of dice", count, 0))
    if die._term:
        return _die(Expression(Level.ATOM, times, die._term))
    return _die(Expression(Level.PREFIX, times, " of ", each))
