"""Dice and their operators, against brute force in plain Python."""

import itertools
import operator
import pickle
import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction as F

import numpy
import pytest

import astragal
from astragal import Die, Error, Program, d

ODD_TEXTS = ['say "hi"', "a\nb", "“x” × 2 # no", "", " ", "\\", "<b>", "é\u00a0", "}", "\0"]


def fair(sides):
    return {face: F(1, sides) for face in range(1, sides + 1)}


def brute(function, *tables):
    """The odds of what a function gives, be it a value or a table of its own."""
    found = Counter()
    for combination in itertools.product(*(table.items() for table in tables)):
        chance = F(1)
        for _, own in combination:
            chance *= own
        result = function(*(value for value, _ in combination))
        for value, share in result.items() if isinstance(result, dict) else [(result, 1)]:
            found[value] += chance * share
    return dict(found)


def random_die(rng, depth):
    """A die, with its odds."""
    if depth == 0:
        sides, shift = rng.randint(1, 3), rng.randint(-2, 2)
        return rng.choice(
            [
                (d(sides), fair(sides)),
                (Die(f"d{sides} - {abs(shift)}"), brute(lambda x: x - abs(shift), fair(sides))),
                (Die("let r = d2 # twice\nr * r"), {1: F(1, 2), 4: F(1, 2)}),
                (Die({shift: 1, 3: 2}), {shift: F(1, 3), 3: F(2, 3)}),
            ]
        )
    (a, of_a), (b, of_b) = random_die(rng, depth - 1), random_die(rng, rng.randrange(depth))
    number = rng.choice([-3, -1, 2, 3])
    names = ["add", "sub", "mul", "lt", "le", "gt", "ge", "eq", "ne"]
    both = getattr(operator, rng.choice(names))
    divide = rng.choice([operator.floordiv, operator.mod])
    forms = [
        lambda: (both(a, b), brute(both, of_a, of_b)),
        lambda: (both(b, a), brute(both, of_b, of_a)),
        lambda: (both(number, a), brute(lambda x: both(number, x), of_a)),
        lambda: (divide(a, number), brute(lambda x: divide(x, number), of_a)),
        lambda: (divide(a, abs(b) + 1), brute(lambda x, y: divide(x, abs(y) + 1), of_a, of_b)),
        lambda: (-a, brute(operator.neg, of_a)),
        lambda: (2 @ a, brute(operator.add, of_a, of_a)),
        lambda: ((b > 1) @ a, brute(lambda y: of_a if y > 1 else 0, of_b)),
        lambda: (a.highest(2), brute(max, of_a, of_a)),
        lambda: (b.lowest(3, 2), brute(lambda *all: sum(sorted(all)[:2]), of_b, of_b, of_b)),
        lambda: (a.map(lambda x: b if x % 2 else x), brute(lambda x: of_b if x % 2 else x, of_a)),
        lambda: (astragal.map(min, a, b), brute(min, of_a, of_b)),
        lambda: (pickle.loads(pickle.dumps(a)) - a, brute(operator.sub, of_a, of_a)),
    ]
    return rng.choice(forms)()


@pytest.mark.parametrize("most_depth", [2, 16])
def test_random_expressions_have_the_odds_of_brute_force(most_depth, monkeypatch):
    monkeypatch.setattr("astragal._expression.MOST_DEPTH", most_depth)
    rng = random.Random(most_depth)
    for seed in range(300):
        die, expected = random_die(rng, rng.randint(1, 4))
        assert dict(die.odds()) == expected, die
        assert dict(Program("a + 0", a=die).odds()) == expected, die
        assert die.roll(seed).value in expected, die


@pytest.mark.parametrize(
    ("die", "expected"),
    [
        (Die([1, 1, 2]), {1: F(2, 3), 2: F(1, 3)}),
        (Die(x * x for x in (-1, 1, 0)), {0: F(1, 3), 1: F(2, 3)}),
        (Die(range(-1, 1)), {-1: F(1, 2), 0: F(1, 2)}),
        (Die(numpy.array([5, 7])), {5: F(1, 2), 7: F(1, 2)}),
        (
            Die({1: 0.1, 2: Decimal("0.2"), 3: F(7, 10), 4: 0}),
            {1: F(1, 10), 2: F(1, 5), 3: F(7, 10)},
        ),
        (Die({-(2**63): 1, 2**63 - 1: 1}), {-(2**63): F(1, 2), 2**63 - 1: F(1, 2)}),
        (Die([d(2), 3]), {1: F(1, 4), 2: F(1, 4), 3: F(1, 2)}),
        (Die.weighted(numpy.array([0.1, 0.3], dtype="float32")), {1: F(1, 4), 2: F(3, 4)}),
        (Die.weighted([1, 10**5000]), {1: F(1, 10**5000 + 1), 2: F(10**5000, 10**5000 + 1)}),
        (numpy.int64(2) @ d(1) + numpy.int8(1), {3: 1}),
        (d(2) @ 3, {3: F(1, 2), 6: F(1, 2)}),
        (0 @ d(6), {0: 1}),
    ],
    ids=range(12),
)
def test_ways_to_make_a_die(die, expected):
    assert dict(die.odds()) == expected


def test_odds_make_a_die_again():
    odds = (2000 @ d(2)).odds()
    assert Die(odds).odds()[2001] == F(2000, 2**2000)
    with pytest.raises(ValueError, match="add up"):
        Die(d(6).explode().odds())


@pytest.mark.parametrize("text", ODD_TEXTS)
def test_any_text_stays_itself(text):
    die = Die({text: 1, "other": 3})
    assert dict(die.odds()) == {text: F(1, 4), "other": F(3, 4)}
    assert (die == text).odds()[1] == F(1, 4)
    assert die.map({text: 7, "other": 0}).odds()[7] == F(1, 4)
    assert d(2).map(lambda x: text if x == 1 else die).odds()[text] == F(5, 8)
    assert Program("a", a=text).roll().value == text


def test_long_chains_stay_within_the_limit_on_nesting():
    left = right = mixed = mapped = d(2)
    expected = fair(2)
    for _ in range(999):
        left, right, mixed = left + d(2), d(2) + right, (mixed * 2 + d(2)) % 5
        expected = brute(lambda x, y: (x * 2 + y) % 5, expected, fair(2))
    for _ in range(150):
        mapped = mapped.map(lambda x: 3 - x)
    assert left.odds().mean() == right.odds().mean() == 1500
    assert dict(pickle.loads(pickle.dumps(mixed)).odds()) == expected
    assert dict(mapped.odds()) == fair(2)


@pytest.mark.parametrize("grow", [lambda die: die + die, lambda die: 1 @ (die + 1)])
def test_a_die_that_outgrows_the_language_is_refused(grow):
    die = d(2)
    with pytest.raises(Error, match="loop"):
        for _ in range(1000):
            die = grow(die)


def test_explosions_add_up():
    # A die with mean m that goes on with chance p has the mean m / (1 - p).
    assert d(6).explode().odds().mean() == F(7, 2) / F(5, 6)
    assert (2 @ d(6)).explode().odds().mean() == 7 / F(35, 36)
    for die in (d(1), d(1) + 1, d(6).explode()):
        with pytest.raises(ValueError):
            die.explode()


@pytest.mark.parametrize("die", [d(6), Die("d6"), d(6).explode(), Die.weighted([1, 0.5])])
def test_the_dice_that_are_kept_make_the_value(die):
    for seed in range(20):
        roll = die.highest(4, 3).roll(seed)
        values = sorted(each.value for each in roll.dice)
        assert roll.value == sum(values[1:]) == sum(it.value for it in roll.dice if not it.dropped)


def test_map_keeps_a_tail_and_invents_nothing_past_it():
    doubled = d(6).explode().map(lambda x: 2 * x)
    odds = doubled.odds()
    assert odds[14] == F(1, 36)
    assert 0 < odds.unresolved <= 1e-12
    assert sum(odds.values()) + odds.unresolved == 1
    assert (50 @ doubled).odds().mean() == pytest.approx(420)
    with pytest.raises(Error, match="too rare"):
        doubled.odds(tail=1e-40)


def test_map_takes_records_mappings_and_many_outcomes():
    pair = Die("let r = 2d6; (high: nth(1, r), low: nth(2, r))")
    gap = brute(lambda a, b: abs(a - b), fair(6), fair(6))
    assert dict(pair.map(lambda it: it[0] - it[1]).odds()) == gap
    assert dict(d(3).map({1: 3}).odds()) == {2: F(1, 3), 3: F(2, 3)}
    assert astragal.map(lambda a, b, c: a * b + c, d(4), 10, d(2)).odds().mean() == F(53, 2)
    assert d(30_000).map(lambda x: x * x).odds().mean() == F(30_001 * 60_001, 6)


def test_map_over_many_dice_of_every_kind():
    assert (
        astragal.map(lambda *all: sum(sorted(all)[1:]), *[d(6)] * 6).odds() == Die("6d6kh5").odds()
    )
    pair, word = Die("(a: d2, b: d2)"), Die(['"', "b"])
    odds = astragal.map(
        lambda p, w, n: sum(p) + len(w) + (n > 6), pair, word, d(6).explode()
    ).odds()
    assert odds[6] == pytest.approx(1 / 24)
    assert odds.unresolved > 0
    assert d(6).map(lambda x: numpy.int64(x) > 4).odds()[1] == F(1, 3)


def test_map_over_many_fields_with_a_tail():
    die = Die("[for i in 1..20: if i == 1 { d20! } else { 1 }]")
    assert die.map(sum).odds()[19 + 21] == F(1, 400)


def test_mapped_texts_are_in_the_order_of_their_first_outcomes():
    report = d(4).map({1: "low", 2: "mid", 3: "top", 4: "low"}).odds().report()
    assert [line.split()[0] for line in report.splitlines()[2:5]] == ["low", "mid", "top"]


def test_a_die_can_be_a_key():
    die = d(6)
    assert {die: 1}[die] == 1
    assert die not in (None, object())
