"""The exact odds of one output."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from . import _arguments, _engine
from ._by_outcome import ByOutcome
from ._error import Error
from ._fractions import Figure, from_figure, from_terms
from ._result import Outcome

if TYPE_CHECKING:
    import pandas


class Odds(ByOutcome[Fraction]):
    """A mapping from each possible outcome to its chance.

    The chances, `unresolved` and `never_ends` add up to exactly 1.
    """

    def __init__(self, results: _engine.Results) -> None:
        super().__init__(results)
        self._odds = results.odds()

    @cached_property
    def _places(self) -> dict[Outcome, int]:
        return {outcome: place for place, outcome in enumerate(self._odds.outcomes())}

    def __getitem__(self, outcome: Outcome) -> Fraction:
        # A long fraction costs much to reduce, so that waits until it is read.
        return from_terms(self._odds.chance(self._places[outcome]))

    def __contains__(self, outcome: object) -> bool:
        return outcome in self._places

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def probabilities(self) -> list[Fraction]:
        """The chances, in the order of `outcomes()`."""
        return list(self.values())

    def probability(self, outcome: Outcome) -> Fraction:
        """The chance of one outcome, which is 0 if it cannot come up."""
        return self.get(outcome, Fraction(0))

    def at_least(self, number: int) -> Fraction:
        self._require_numbers("an order")
        return from_terms(self._odds.at_least(_arguments.whole("the bound", number)))

    def at_most(self, number: int) -> Fraction:
        self._require_numbers("an order")
        return from_terms(self._odds.at_most(_arguments.whole("the bound", number)))

    def percentile(self, percent: float) -> int:
        """The least value whose cumulative chance reaches so many percent."""
        self._require_numbers("percentiles")
        value = self._odds.percentile(_arguments.real("percent", percent, 0, 100))
        if value is None:
            raise self._withheld("percentile")
        return value

    def mean(self) -> Fraction | float:
        """Of the plays that end. It is a float if an unresolved tail keeps it from being exact."""
        return self._figure("mean", self._odds.mean())

    def variance(self) -> Fraction | float:
        return self._figure("variance", self._odds.variance())

    def sd(self) -> float:
        """The standard deviation."""
        return math.sqrt(self.variance())

    @property
    def unresolved(self) -> Fraction:
        """The chance that is in no outcome: a tail that was cut off, and what rounding lost."""
        return from_terms(self._odds.unresolved())

    @property
    def never_ends(self) -> Fraction:
        """The chance that a play goes on for ever."""
        return from_terms(self._odds.never_ends())

    @property
    def given(self) -> Fraction | float:
        """The chance that a play meets its `given`. All other chances are among those plays."""
        figure = self._odds.given()
        return Fraction(1) if figure is None else from_figure(figure)

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each outcome, with its `value` or fields, `probability` and `fraction`."""
        chances = self.probabilities()
        return self._to_pandas({"probability": [float(it) for it in chances], "fraction": chances})

    def _figure(self, name: str, figure: Figure | None) -> Fraction | float:
        self._require_numbers(f"a {name}")
        if figure is None:
            raise self._withheld(name)
        return from_figure(figure)

    def _withheld(self, name: str) -> Error:
        if not self.unresolved:
            return Error(f"there is no {name}, since no play ends")
        error = Error(f"the {name} is not known, since the unresolved plays could change it")
        return error._with_help("cap the result with `min`, or try a smaller `tail` in `odds`")
