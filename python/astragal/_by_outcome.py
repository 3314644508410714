"""What exact odds and counted plays have in common."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from . import _engine
from ._result import Outcome, Result

if TYPE_CHECKING:
    import pandas

Share = TypeVar("Share")


class ByOutcome(Result, Mapping[Outcome, Share]):
    """A mapping from the outcomes of one output, ascending. Those that never occur are not keys."""

    def __init__(self, results: _engine.Results) -> None:
        self._results = results

    @property
    def fields(self) -> list[str]:
        """The names of the parts of a record or a list, such as `hits` or `[2]`."""
        return self._results.fields

    def outcomes(self) -> list[Outcome]:
        return list(self)

    def _report(self) -> _engine.Report:
        return self._results.report()

    def _require_numbers(self, figure: str) -> None:
        if not self._results.is_number:
            raise TypeError(
                f"only numbers have {figure}; make the outcomes numbers with `map`, or in a "
                "program with `match` or a field"
            )

    def _to_pandas(self, figures: dict[str, list[Any]]) -> pandas.DataFrame:
        """A column for the value or for each field, and then the figures."""
        import pandas

        names = [f"field_{name}" if name in figures else name for name in self.fields]
        frame = pandas.DataFrame([cells(it) for it in self], columns=names or ["value"])
        return frame.assign(**figures)


def cells(outcome: Outcome) -> tuple[Outcome, ...]:
    """The numbers and texts in it, in the order of its fields."""
    if isinstance(outcome, tuple):
        return tuple(cell for part in outcome for cell in cells(part))
    return (outcome,)
