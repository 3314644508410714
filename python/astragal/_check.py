"""Is this die fair?"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias, TypedDict

from . import _arguments, _engine
from ._die import Die
from ._result import Outcome, Result, View
from ._rollable import USUAL_TAIL, Rollable

Column: TypeAlias = str | int

LEAST_TOLERANCE = 1e-6
MOST_COUNT = 10**13


class FaceCount(TypedDict):
    value: Outcome
    count: int
    probability: float
    interval: list[float]
    """Bounds on the face's true chance."""


class Findings:
    """The fields of one die in the JSON report."""

    name: str
    model: str
    rolls: int
    counts: list[FaceCount]
    chi_square: float
    df: int
    p_value: float
    p_method: Literal["chi-square", "simulation"]
    p_adjusted: float
    bias_detected: bool
    tolerance: float
    verdict: Literal["within", "off", "undecided"]
    smallest_tolerance: float
    rolls_to_certify: int | None
    rolls_needed: int | None
    fitted: str
    """The die as it was measured, for `Die`."""
    warnings: list[Literal["sorted", "repeats", "drift"]]


class DieCheck(Findings):
    """What the rolls say about one die."""

    def __init__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)

    def __repr__(self) -> str:
        return f"<DieCheck {self.name!r} as {self.model!r}: {self.verdict}>"


class Check(Result, Findings):
    """What the rolls say about each die. If there is one, its fields are here too."""

    dice: list[DieCheck]
    notes: list[str]
    """How the rolls were read, and what was left out."""

    def __init__(self, report: _engine.Report) -> None:
        self._found = report
        fields = json.loads(report.text("json", View()))
        self.notes = fields["notes"]
        self.dice = [DieCheck(die) for die in fields["dice"]]
        if len(self.dice) == 1:
            vars(self).update(vars(self.dice[0]))

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            if name in Findings.__annotations__:
                raise AttributeError(f"there are several dice; read `{name}` on each of `.dice`")
            raise AttributeError(f"'Check' object has no attribute {name!r}")

    def _report(self) -> _engine.Report:
        return self._found


@dataclass(frozen=True)
class Reading:
    column: Sequence[str] = ()
    by: Sequence[str] = ()
    faces: str | None = None
    sides: str | None = None
    layout: str | None = None
    skip_rows: int = 0
    last_row: int | None = None
    header: bool | None = None
    separator: str | None = None
    sheet: str | None = None
    skip_invalid: bool = False
    pooled: bool = False


def check(
    rolls: str | os.PathLike[str] | Iterable[Outcome] | Mapping[Outcome, int],
    die: str | Rollable | None = None,
    *,
    tolerance: float = 0.1,
    column: Column | Sequence[Column] = (),
    by: Column | Sequence[Column] = (),
    faces: Column | None = None,
    sides: Column | None = None,
    layout: Literal["rolls", "columns", "tally", "counts", "digits"] | None = None,
    skip_rows: int = 0,
    last_row: int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    sheet: Column | None = None,
    skip_invalid: bool = False,
    pooled: bool = False,
) -> Check:
    """Tests real rolls: a sequence in order, a mapping from faces to counts, or the path of a log.

    `die` is what they should follow; without it, a common die that fits is assumed. `tolerance` is
    how far a face's chance may stray, as a share of it. The other keywords say how to read a log,
    as the command's flags of those names do.
    """
    reading = Reading(
        column=_columns("column", column),
        by=_columns("by", by),
        faces=None if faces is None else _column("faces", faces),
        sides=None if sides is None else _column("sides", sides),
        layout=None if layout is None else _arguments.text("layout", layout),
        skip_rows=_arguments.whole("skip_rows", skip_rows, 0),
        last_row=None if last_row is None else _arguments.whole("last_row", last_row, 1),
        header=None if header is None else _arguments.flag("header", header),
        separator=separator,
        sheet=None if sheet is None else _column("sheet", sheet),
        skip_invalid=_arguments.flag("skip_invalid", skip_invalid),
        pooled=_arguments.flag("pooled", pooled),
    )
    if separator is not None and len(_arguments.text("separator", separator)) != 1:
        raise ValueError(f"separator must be one character, not {separator!r}")
    tolerance = _arguments.real("tolerance", tolerance, LEAST_TOLERANCE, 1)
    model = _model(die)
    if isinstance(rolls, str | os.PathLike):
        return Check(_engine.check_file(_arguments.path(rolls), model, reading, tolerance))
    return Check(_check_data(rolls, model, reading, tolerance))


def _check_data(
    rolls: object, model: _engine.Results | None, reading: Reading, tolerance: float
) -> _engine.Report:
    wanted = "a sequence, a mapping of counts or a path"
    if isinstance(rolls, Set):
        raise _arguments.wrong_type("the rolls", wanted, rolls)
    faces = [_face(roll) for roll in _arguments.items("the rolls", wanted, rolls)]
    counts = None
    if isinstance(rolls, Mapping):
        counts = [_arguments.whole("a count", count, 0, MOST_COUNT) for count in rolls.values()]
    if not faces:
        raise ValueError("there are no rolls to check")

    words = [face for face in faces if isinstance(face, str)]
    if words:
        if len(words) < len(faces):
            raise TypeError("the rolls must be all numbers or all texts")
        if model is None or model.is_number:
            raise ValueError(
                "these rolls are texts; convert them with `int`, or name their die, as in "
                '`die=Die(["H", "T"])`'
            )
        if reading != Reading():
            raise ValueError("rolls that are texts take no keyword but `die` and `tolerance`")
        return _engine.check_words(words, counts, model, tolerance)

    # Numbers go to the reader of logs, which knows which dice may be assumed.
    if counts is None:
        lines = [str(face) for face in faces]
        reading = replace(reading, layout=reading.layout or "rolls", column=["1"])
    else:
        lines = [f"{face},{count}" for face, count in zip(faces, counts, strict=True)]
        reading = replace(reading, layout="tally", faces="1", column=["2"])
    reading = replace(reading, header=False, separator=",")
    return _engine.check_text("\n".join(lines), model, reading, tolerance)


def _face(roll: object) -> int | str:
    if isinstance(roll, str):
        return _arguments.text("a roll", roll)
    # numpy and pandas often hold whole numbers as floats.
    roll = _arguments.plain(roll)
    if isinstance(roll, float) and roll.is_integer():
        roll = int(roll)
    return _arguments.whole("a roll", roll)


def _model(die: object) -> _engine.Results | None:
    if die is None:
        return None
    if isinstance(die, str):
        die = Die(die)
    if not isinstance(die, Rollable):
        raise _arguments.wrong_type("die", 'a Die, or a text such as "d6"', die)
    return die._solve(USUAL_TAIL, 1)


def _columns(name: str, columns: object) -> tuple[str, ...]:
    several = columns if isinstance(columns, list | tuple | range) else [columns]
    return tuple(_column(name, column) for column in several)


def _column(name: str, column: object) -> str:
    return column if isinstance(column, str) else str(_arguments.whole(name, column, 1))
