"""What all results have in common: a report, a chart, and a way to show in a notebook."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from . import _arguments, _engine

Outcome: TypeAlias = Any
"""An int or a str, or a tuple for a record or a list. Only the program's text says which."""

MOST_DIGITS = 10


@dataclass(frozen=True)
class View:
    at_least: bool = False
    at_most: bool = False
    all_rows: bool = False
    digits: int | None = None
    title: str | None = None

    def __post_init__(self) -> None:
        for name in ("at_least", "at_most", "all_rows"):
            _arguments.flag(name, getattr(self, name))
        if self.at_least and self.at_most:
            raise ValueError("choose one of `at_least` and `at_most`")
        if self.digits is not None:
            _arguments.whole("digits", self.digits, 0, MOST_DIGITS)
        if self.title is not None:
            _arguments.text("title", self.title)


class Chart(str):
    """The text of an SVG file. A notebook draws it."""

    def _repr_svg_(self) -> str:
        return str(self)


class Result(ABC):
    @abstractmethod
    def _report(self) -> _engine.Report: ...

    def report(
        self,
        format: Literal["table", "json", "csv", "markdown", "html"] = "table",
        *,
        at_least: bool = False,
        at_most: bool = False,
        all_rows: bool = False,
        digits: int | None = None,
        title: str | None = None,
    ) -> str:
        """What the command line writes, with the flags of these names."""
        view = View(at_least, at_most, all_rows, digits, title)
        return self._report().text(_arguments.text("format", format), view)

    def chart(
        self, *, at_least: bool = False, at_most: bool = False, title: str | None = None
    ) -> Chart:
        """What the command line draws with `--plot`."""
        return Chart(self._report().chart(View(at_least, at_most, title=title)))

    def __repr__(self) -> str:
        return self.report().rstrip("\n")

    def _repr_html_(self) -> str:
        return to_html(self._report())

    def __reduce__(self) -> Any:
        raise TypeError(
            "a result cannot be pickled or copied; keep its die or program, or plain data from "
            'it, such as `dict(odds)`, `roll.value` or `.report("json")`'
        )


def to_html(report: _engine.Report) -> str:
    try:
        chart = f'<div style="max-width: 40rem">{_fitted(report.chart(View()))}</div>'
    except ValueError:
        # A roll has no chart, and a strategy may have nothing to map.
        chart = ""
    # These classes keep a notebook from reading `$` in a name as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{chart}{report.text("html", View())}</div>'


def _fitted(svg: str) -> str:
    return svg.replace("<svg ", '<svg style="max-width: 100%; height: auto" ', 1)
