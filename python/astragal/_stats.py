"""How often each outcome came up."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from . import _engine
from ._by_outcome import ByOutcome
from ._result import Outcome

if TYPE_CHECKING:
    import pandas


class Stats(ByOutcome[int]):
    """A mapping from each outcome that came up to its count."""

    seed: int
    """It gives the same counts again."""

    def __init__(self, results: _engine.Results, seed: int) -> None:
        super().__init__(results)
        self._counts = dict(results.counts())
        self.seed = seed

    def __getitem__(self, outcome: Outcome) -> int:
        return self._counts[outcome]

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def mean(self) -> float:
        return self._moments()[0]

    def variance(self) -> float:
        """Divided by the number of plays."""
        return self._moments()[1]

    def sd(self) -> float:
        return math.sqrt(self.variance())

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each outcome, with its `value` or fields, and its `count`."""
        return self._to_pandas({"count": list(self.values())})

    def _moments(self) -> tuple[float, float]:
        self._require_numbers("a mean and a variance")
        moments = self._results.moments()
        if moments is None:
            raise ValueError("no play gave this output; ask for more plays")
        return moments
