"""The best play of a game with choices."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias, overload

from . import _arguments, _engine
from ._fractions import Figure, from_figure
from ._result import Outcome, Result

MOST_RULES = 30

Held: TypeAlias = int | str | Iterable[int | str]


class Option(NamedTuple):
    option: Outcome
    value: float | None
    """The mean of the goal with best play from then on; `None` if the game then cannot end."""
    loss: float | None
    """How much worse that is than the best option."""


class Position(NamedTuple):
    choice: str
    """The name that `choose` gives the option."""
    player: int
    state: dict[str, Outcome]
    best: Outcome
    options: list[Option]


class Advice(Result, Sequence[Position]):
    """The positions that were asked about, each with its options."""

    def __init__(self, advice: _engine.Advice) -> None:
        self._advice = advice
        self._sizes = advice.sizes()

    def __len__(self) -> int:
        return sum(self._sizes)

    @overload
    def __getitem__(self, index: int) -> Position: ...
    @overload
    def __getitem__(self, index: slice) -> list[Position]: ...
    def __getitem__(self, index: int | slice) -> Position | list[Position]:
        places = range(len(self))[index]
        if isinstance(places, range):
            return [self._position(place) for place in places]
        return self._position(places)

    @property
    def best(self) -> Outcome:
        """The option to take, if this is one position."""
        return self._only().best

    @property
    def options(self) -> list[Option]:
        """Each option with its value and its loss, if this is one position."""
        return self._only().options

    @property
    def truncated(self) -> bool:
        """Whether the game has more such positions than are listed."""
        return self._advice.is_partial()

    def _position(self, place: int) -> Position:
        choice = 0
        while place >= self._sizes[choice]:
            place -= self._sizes[choice]
            choice += 1
        name, player, state, best, offers = self._advice.position(choice, place)
        options = [Option(*offer) for offer in offers]
        return Position(name, player, dict(state), options[best].option, options)

    def _only(self) -> Position:
        if len(self) == 1:
            return self[0]
        example = f", as in {self[0].state}" if self else ""
        raise ValueError(
            f"there are {len(self):,} positions; loop over them, or give each variable{example}"
        )

    def _report(self) -> _engine.Report:
        return self._advice.report()


class Rules(Result):
    """Rules for player 1, and what they are worth."""

    value: Fraction | float
    """The mean of the goal under them."""
    expressions: dict[str, str]
    """For each choice, its rule in the dice language."""

    def __init__(self, value: Figure, rules: list[tuple[str, str]], report: _engine.Report) -> None:
        self.value = from_figure(value)
        self.expressions = dict(rules)
        self._found = report

    def _report(self) -> _engine.Report:
        return self._found


class Strategy(Result):
    """The best play of a game."""

    def __init__(self, strategy: _engine.Strategy) -> None:
        self._strategy = strategy

    @property
    def value(self) -> Fraction | float:
        """The mean of the goal. It is a float, within `error`, if a fraction costs too much."""
        return from_figure(self._strategy.value())

    @property
    def error(self) -> float:
        return self._strategy.error()

    def advice(self, /, **position: Held) -> Advice:
        """The positions in which variables have these values: `advice(turn=12, hand=[1, 3, 3])`.

        A `range` stands for any of its numbers or, for a pool, for a die of each.
        """
        at = [(name, _written(name, value)) for name, value in position.items()]
        return Advice(self._strategy.advice(at))

    def simple_rules(self, most: int = 5, *, budget: float = 1) -> Rules:
        """Rules that a person can learn, with at most so many cases for each choice."""
        most = _arguments.whole("the number of rules", most, 1, MOST_RULES)
        return Rules(*self._strategy.simple_rules(most, _arguments.budget(budget)))

    def grade(self, /, *, budget: float = 1, **rules: str) -> Rules:
        """What your rules are worth: `grade(move='if turn < 20 { "roll" } else { "hold" }')`."""
        pairs = [(name, _arguments.text("a rule", rule)) for name, rule in rules.items()]
        if not pairs:
            raise TypeError("give a rule for some choice, by the name of that choice")
        return Rules(*self._strategy.grade(pairs, _arguments.budget(budget)))

    def _report(self) -> _engine.Report:
        return self._strategy.advice([]).report()


def _written(name: str, value: object) -> str:
    """As `--at` takes it."""
    if isinstance(value, str):
        return value
    if isinstance(value, range) and value and value.step == 1:
        return f"{value[0]}..{value[-1]}"
    if isinstance(value, Collection) and not isinstance(value, Mapping | bytes):
        return "[" + ", ".join(str(_arguments.face(f"a die of {name}", it)) for it in value) + "]"
    return str(_arguments.whole(name, value))
