"""Fairness, from sequences, counts and files."""

import numpy
import pandas
import pytest

from astragal import Die, Error, check, d

# Rudolf Wolf's 20,000 throws of a white die.
WOLF = {1: 3246, 2: 3449, 3: 2897, 4: 2841, 5: 3635, 6: 3932}
CHI_SQUARE = sum((count - 20_000 / 6) ** 2 / (20_000 / 6) for count in WOLF.values())


def test_rolls_and_counts_give_one_result_in_any_form(tmp_path):
    rolls = numpy.random.default_rng(1).permutation(numpy.repeat(list(WOLF), list(WOLF.values())))
    path = tmp_path / "wolf.csv"
    path.write_text("face;white\r\n" + "\r\n".join(f"{k};{n}" for k, n in WOLF.items()), "utf-16")
    forms = [
        WOLF,
        rolls,
        rolls.tolist(),
        rolls.astype(float),
        pandas.Series(rolls),
        path,
        str(path),
    ]
    for form in forms:
        for die in (None, "d6", d(6)):
            found = check(form, die)
            assert (found.verdict, found.rolls, found.bias_detected) == ("off", 20_000, True)
            assert found.chi_square == pytest.approx(CHI_SQUARE)
    assert Die(found.fitted).odds()[6] * 20_006 == 3933


def test_a_die_with_texts():
    coin = Die(["H", "T", 'on its "edge"'])
    for rolls in ({"T": 30, "H": 60}, ["H", "H", "T"] * 30):
        assert [face["count"] for face in check(rolls, coin).counts] == [60, 30, 0]
    for rolls in ({"X": 1}, ["X"]):
        with pytest.raises(Error, match="cannot show"):
            check(rolls, coin)
    with pytest.raises(ValueError, match="name their die"):
        check(["H", "T"])


def test_several_dice_are_never_taken_for_one(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("red,blue\n1,6\n4,2\n6,3\n2,5\n3,3\n5,1\n1,4\n")
    found = check(path)
    assert [die.name for die in found.dice] == ["red", "blue"]
    with pytest.raises(AttributeError, match=r"\.dice"):
        _ = found.verdict
    assert check(path, pooled=True).rolls == 14
    assert check(path, column=2).name == "blue"


@pytest.mark.parametrize(
    ("rolls", "counted"),
    [
        ([1, 2, 3, 6, 5, 4, 2, 1, 6, 5, 3, 4] * 5 + [66], 60),
        ([-1, 0, 1, 1, 0], 5),
        ("evening,roll\n" + "".join(f"{n // 6 + 1},{n * n % 7 or 5}\n" for n in range(12)), 12),
    ],
)
def test_advice_works_when_it_is_pasted(tmp_path, rolls, counted):
    if isinstance(rolls, str):
        (tmp_path / "log.csv").write_text(rolls)
        rolls = tmp_path / "log.csv"
    with pytest.raises(Error) as caught:
        check(rolls)
    advised = [it.split("pass ")[1].strip("`") for it in caught.value.help if "pass " in it]
    results = [check(rolls, **eval(f"dict({it})")) for it in advised if "..." not in it]
    assert counted in [result.rolls for result in results]
