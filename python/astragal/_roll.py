"""One play, with its dice."""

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

    def __init__(self, roll: _engine.Roll, seed: int) -> None:
        self._roll = roll
        self.seed = seed

    @property
    def value(self) -> Outcome:
        values = self._roll.values
        if len(values) > 1:
            raise ValueError(f"this program has {len(values)} outputs; read `values` instead")
        return values[0]

    @property
    def values(self) -> list[Outcome]:
        """One for each of the program's `outputs`, or `None` where its own `given` fails."""
        return self._roll.values

    @property
    def dice(self) -> list[RolledDie]:
        """Every die in the order in which it fell, also those that do not count."""
        return [RolledDie(*fields) for fields in self._roll.dice()]

    @property
    def truncated(self) -> bool:
        """Whether `dice` lacks the last ones. About 100,000 are recorded."""
        return self._roll.is_truncated

    def _report(self) -> _engine.Report:
        return self._roll.report()
