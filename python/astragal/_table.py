"""A table from the outcomes of some dice to results, as branches of the dice language."""

from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from ._by_outcome import cells
from ._expression import UNMAPPED, Expression, Level, Part, Variable, constant, joined
from ._result import Outcome

# Each is a level of nesting.
MOST_FIELDS = 50

Case: TypeAlias = tuple[Outcome, Expression]


@dataclass(frozen=True)
class Subject:
    """One of the dice."""

    expression: Expression
    fields: list[str]
    outcomes: list[Outcome]
    has_tail: bool
    """It can show more than these."""


def lookup(subjects: list[Subject], results: list[Expression]) -> Expression:
    """There is a result for each combination of outcomes. The last subject varies fastest."""
    if len(subjects) == 1:
        return _of_one(subjects[0], results)
    # The place of the result is a sum of independent dice, which the engine solves at once.
    terms: list[list[Part]] = []
    stride = len(results)
    for subject in subjects:
        stride //= len(subject.outcomes)
        offsets = [constant(place * stride) for place in range(len(subject.outcomes))]
        terms.append([_of_one(subject, offsets).once(Level.PRODUCT)])
    return _by_number(Expression(Level.SUM, *joined(" + ", terms)), [*enumerate(results)], None)


def _of_one(subject: Subject, results: list[Expression]) -> Expression:
    beyond = None
    if subject.has_tail:
        # No result would be true there, so it fails. The arm only gives it its type.
        typed = min(results, key=lambda result: result.length).apart()
        beyond = Expression(Level.BRANCH, "match ", UNMAPPED, " { _ => ", typed, " }")
    cases = list(zip(subject.outcomes, results, strict=True))
    if isinstance(subject.outcomes[0], int):
        return _by_number(subject.expression.once(Level.QUESTION), cases, beyond)
    if len(subject.fields) > MOST_FIELDS:
        raise ValueError(f"`map` takes a die with at most {MOST_FIELDS} fields; use a `Program`")
    variable = Variable()
    paths = [field if field.startswith("[") else f".{field}" for field in subject.fields]
    columns = [Expression(Level.ATOM, variable, path) for path in paths or [""]]
    branches = _decide(columns, [(cells(outcome), result) for outcome, result in cases], beyond)
    let = Expression(Level.BRANCH, "let ", variable, " = ", subject.expression.once())
    return Expression(Level.ATOM, "{ ", let, "; ", branches.apart(), " }")


def _decide(columns: list[Expression], rows: list[Case], beyond: Expression | None) -> Expression:
    """Each row has a value for each column, and they ascend."""
    if not columns:
        return rows[0][1]
    cases = []
    for value, alike in groupby(rows, key=lambda row: row[0][0]):
        rest = [(values[1:], result) for values, result in alike]
        cases.append((value, _decide(columns[1:], rest, beyond)))
    branches = _by_text if isinstance(cases[0][0], str) else _by_number
    return branches(columns[0], cases, beyond)


def _by_number(subject: Expression, cases: list[Case], beyond: Expression | None) -> Expression:
    arms = _arms(cases)
    otherwise = beyond or arms.popitem()[0]
    parts: list[Part] = ["match ", subject, " { "]
    for result, values in arms.items():
        parts += [" | ".join(map(str, values)), " => ", result.apart(), ", "]
    return Expression(Level.BRANCH, *parts, "_ => ", otherwise.apart(), " }")


def _by_text(subject: Expression, cases: list[Case], beyond: Expression | None) -> Expression:
    """A pattern cannot be a setting, as some texts must be, so this compares."""
    arms = _arms(cases)
    otherwise = beyond or arms.popitem()[0]
    if not arms:
        return otherwise
    parts: list[Part] = []
    for result, texts in arms.items():
        test = joined(" or ", [[subject, " == ", constant(text)] for text in texts])
        parts += ["if ", *test, " { ", result.apart(), " } else "]
    return Expression(Level.BRANCH, *parts, "{ ", otherwise.apart(), " }")


def _arms(cases: list[Case]) -> dict[Expression, list[Outcome]]:
    """The values that give each result. Reports list texts in this order."""
    arms: dict[Expression, list[Outcome]] = {}
    for value, result in cases:
        arms.setdefault(result, []).append(value)
    return arms
