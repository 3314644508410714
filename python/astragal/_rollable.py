"""The questions that a die and a program both answer."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from . import _arguments, _engine
from ._by_outcome import cells
from ._error import Error
from ._odds import Odds
from ._result import to_html
from ._roll import Roll
from ._stats import Stats
from ._strategy import Strategy

if TYPE_CHECKING:
    from numpy.typing import NDArray

USUAL_TAIL = 1e-12
LEAST_TAIL = 1e-300
MOST_TAIL = 0.99
MOST_STEPS = 10**13
# A notebook shows the odds of a die only if they take no more than this, or about half a second.
BUDGET_TO_SHOW = 0.02


@dataclass(frozen=True)
class Source:
    text: str
    name: str | None = None
    """That of its file or game."""
    is_anydice: bool = False
    imports: dict[tuple[str | None, str], tuple[str, str]] = field(default_factory=dict)


class Rollable(ABC):
    """A die or a program."""

    _solved: tuple[tuple[float, float], _engine.Results] | None = None
    """The last odds of all the outputs, with their tail and budget."""

    @abstractmethod
    def _compile(self) -> _engine.Program: ...

    @cached_property
    def _compiled(self) -> _engine.Program:
        return self._compile()

    def odds(
        self, output: str | int | None = None, *, tail: float = USUAL_TAIL, budget: float = 1
    ) -> Odds:
        """The exact odds. Of several outputs, give the name or the place of one.

        An explosion has no last value, so a chance of at most `tail` is left unresolved. A
        `budget` of 1 allows about 30 seconds and 2 GiB.
        """
        if self._compiled.outputs:
            # Before the work. Only an AnyDice program must run to know its outputs.
            _place(output, self._compiled.outputs)
        results = self._solve(tail, budget)
        return Odds(results.only(_place(output, results.outputs)))

    def roll(self, seed: int | None = None, limit: int | None = None) -> Roll:
        """Plays once, in at most `limit` dice, rerolls and loop passes; by default, 10**7."""
        seed = _arguments.seed(seed)
        if limit is not None:
            limit = _arguments.whole("limit", limit, 1, MOST_STEPS)
        return Roll(self._compiled, seed, limit)

    def stats(
        self,
        n: int,
        seed: int | None = None,
        *,
        output: str | int | None = None,
        budget: float = 1,
        threads: int | None = None,
    ) -> Stats:
        """Plays n times, and counts the outcomes. The threads do not change them."""
        n, seed = _arguments.whole("n", n, 1), _arguments.seed(seed)
        place = self._played_output(output)
        results = self._compiled.stats(
            n, seed, _arguments.budget(budget), _arguments.threads(threads)
        )
        return Stats(results.only(place), seed)

    def sample(
        self,
        n: int,
        seed: int | None = None,
        *,
        output: str | int | None = None,
        budget: float = 1,
        threads: int | None = None,
    ) -> NDArray[Any]:
        """The plays that `stats` counts, in order, as a numpy array.

        A record or a list is a row. Numbers are `int64`, and an array with texts holds objects.
        """
        import numpy

        n, seed = _arguments.whole("n", n, 0), _arguments.seed(seed)
        place = self._played_output(output)
        # Even an empty array gets its shape from a play.
        plays, outcomes = self._compiled.sample(
            place, max(n, 1), seed, _arguments.budget(budget), _arguments.threads(threads)
        )
        plays = plays[:n]
        if not outcomes:
            return plays
        has_texts = any(isinstance(cell, str) for cell in cells(outcomes[0]))
        table: NDArray[Any] = numpy.array(outcomes, dtype=object if has_texts else numpy.int64)
        return table[plays]

    def strategy(self, *, budget: float = 1) -> Strategy:
        """The best play of a game with a goal. The other methods play by it too."""
        return Strategy(self._compiled.strategy(_arguments.budget(budget)))

    def _solve(self, tail: float, budget: float) -> _engine.Results:
        asked = _arguments.real("tail", tail, LEAST_TAIL, MOST_TAIL), _arguments.budget(budget)
        solved = self._solved
        if solved is None or solved[0] != asked:
            solved = self._solved = asked, self._compiled.odds(*asked)
            warn((it for it in solved[1].notes if it not in self._compiled.notes), stacklevel=4)
        return solved[1]

    def _played_output(self, output: str | int | None) -> int:
        # An AnyDice program has none yet, and the engine says why it cannot be played.
        return _place(output, self._compiled.outputs) if self._compiled.outputs else 0

    def _repr_html_(self) -> str | None:
        try:
            return to_html(self._compiled.odds(USUAL_TAIL, BUDGET_TO_SHOW).report())
        except Error:
            return None

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            """Says where the methods are that a die has in Icepool."""
            missing = f"{type(self).__name__!r} object has no attribute {name!r}"
            if name in ("mean", "variance", "sd", "outcomes", "probability", "probabilities"):
                missing += f"; its odds have, as in `.odds().{name}`"
            elif name in ("pool", "reroll"):
                missing += '; use the dice language, as in `Program("count(5 of a >= 8)", a=die)`'
            raise AttributeError(missing)

    def __getstate__(self) -> dict[str, Any]:
        return {name: it for name, it in vars(self).items() if name not in ("_compiled", "_solved")}


def warn(notes: Iterable[str], stacklevel: int) -> None:
    """Of valid text that may not mean what its writer expects."""
    for note in notes:
        warnings.warn(note, stacklevel=stacklevel)


def _place(output: object, names: list[str]) -> int:
    if output is None and len(names) == 1:
        return 0
    if output is None:
        raise ValueError(f"there are several outputs; pass one of {_listed(names)} as `output`")
    if not isinstance(output, str):
        return _arguments.whole("output", output, 0, len(names) - 1)
    if output not in names:
        raise ValueError(f"there is no output {output!r}, only {_listed(names)}")
    if names.count(output) > 1:
        raise ValueError(f"several outputs are called {output!r}; give the place of one, from 0")
    return names.index(output)


def _listed(names: list[str]) -> str:
    most = 20
    return ", ".join(map(repr, names[:most])) + (" and others" if len(names) > most else "")
