"""One play, with its dice."""

from functools import cached_property
from typing import NamedTuple

from . import _engine
from ._result import Outcome, Result


class RolledDie(NamedTuple):
    value: Outcome
    dropped: bool
    rerolled: bool
    """It was thrown again. Like a dropped die, it does not count."""
    exploded: bool
    success: bool
    failure: bool
    faces: list[int]
    """The faces behind the value, if it compounded, penetrated or was clamped."""


class Roll(Result):
    """What one play gave."""

    seed: int
    """It gives the same play again."""
    values: list[Outcome]
    """One for each of the program's `outputs`, or `None` where its own `given` fails."""

    def __init__(self, program: _engine.Program, seed: int, limit: int | None) -> None:
        self._program = program
        self._limit = limit
        self.seed = seed
        self.values = program.roll(seed, limit)

    @property
    def value(self) -> Outcome:
        if len(self.values) > 1:
            raise ValueError(f"this program has {len(self.values)} outputs; read `values` instead")
        return self.values[0]

    @property
    def dice(self) -> list[RolledDie]:
        """Every die in the order in which it fell, also those that do not count."""
        return self._traced[0]

    @property
    def truncated(self) -> bool:
        """Whether `dice` lacks the last ones. About 100,000 are recorded."""
        return self._traced[1]

    @cached_property
    def _traced(self) -> tuple[list[RolledDie], bool]:
        dice, is_truncated = self._program.dice_of_roll(self.seed, self._limit)
        return [RolledDie._make(fields) for fields in dice], is_truncated

    def _report(self) -> _engine.Report:
        return self._program.report_of_roll(self.seed, self._limit)
