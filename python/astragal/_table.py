"""A table from the outcomes of some dice to results, as branches of the dice language."""

from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from ._by_outcome import cells
from ._expression import UNMAPPED, Expression, Level, Part, Variable, constant, joined
from ._result import Outcome

# Each is a level of nesting.
MOST_COLUMNS = 50

Row: TypeAlias = tuple[tuple[Outcome, ...], Expression]
Case: TypeAlias = tuple[Outcome, Expression]


@dataclass(frozen=True)
class Subject:
    """One of the dice."""

    expression: Expression
    fields: list[str]
    has_tail: bool
    """It can show more than the table has."""


def lookup(subjects: list[Subject], rows: list[Row]) -> Expression:
    """Each row has an outcome for each subject, and they ascend."""
    if len(subjects) == 1 and isinstance(rows[0][0][0], int):
        cases = [(outcomes[0], result) for outcomes, result in rows]
        return _by_number(subjects[0].expression.once(Level.QUESTION), cases, subjects[0].has_tail)

    lets: list[Part] = []
    columns: list[tuple[Expression, bool]] = []
    for subject in subjects:
        variable = Variable()
        lets += ["let ", variable, " = ", subject.expression.once(), "; "]
        paths = [field if field.startswith("[") else f".{field}" for field in subject.fields]
        for path in paths or [""]:
            columns.append((Expression(Level.ATOM, variable, path), subject.has_tail))
    if len(columns) > MOST_COLUMNS:
        raise ValueError(f"`map` takes at most {MOST_COLUMNS} dice or fields; use a `Program`")
    flat = [(cells(outcomes), result) for outcomes, result in rows]
    return Expression(Level.ATOM, "{ ", *lets, _decide(columns, 0, flat).apart(), " }")


def _decide(columns: list[tuple[Expression, bool]], place: int, rows: list[Row]) -> Expression:
    if place == len(columns):
        return rows[0][1]
    cases = []
    for value, alike in groupby(rows, key=lambda row: row[0][place]):
        cases.append((value, _decide(columns, place + 1, list(alike))))
    subject, has_tail = columns[place]
    branches = _by_text if isinstance(cases[0][0], str) else _by_number
    return branches(subject, cases, has_tail)


def _by_number(subject: Expression, cases: list[Case], has_tail: bool) -> Expression:
    arms, otherwise = _arms(cases, has_tail)
    parts: list[Part] = ["match ", subject, " { "]
    for result, values in arms.items():
        parts += [" | ".join(map(str, values)), " => ", result.apart(), ", "]
    return Expression(Level.BRANCH, *parts, "_ => ", otherwise.apart(), " }")


def _by_text(subject: Expression, cases: list[Case], has_tail: bool) -> Expression:
    """A pattern cannot be a setting, as some texts must be, so this compares."""
    arms, otherwise = _arms(cases, has_tail)
    if not arms:
        return otherwise
    parts: list[Part] = []
    for result, texts in arms.items():
        test = joined(" or ", [[subject, " == ", constant(text)] for text in texts])
        parts += ["if ", *test, " { ", result.apart(), " } else "]
    return Expression(Level.BRANCH, *parts, "{ ", otherwise.apart(), " }")


def _arms(cases: list[Case], has_tail: bool) -> tuple[dict[Expression, list[Outcome]], Expression]:
    """The values that give each result, and the result for all others."""
    arms: dict[Expression, list[Outcome]] = {}
    for value, result in cases:
        arms.setdefault(result, []).append(value)
    last = cases[-1][1]
    if has_tail:
        # No result would be true, so it fails. The arm only gives it its type.
        return arms, Expression(Level.BRANCH, "match ", UNMAPPED, " { _ => ", last.apart(), " }")
    del arms[last]
    return arms, last
