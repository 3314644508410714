"""Programs, their settings and files, and the results that they give."""

import json
import math
import pickle
import subprocess
import sys
from collections import Counter
from fractions import Fraction as F

import numpy
import pytest

from astragal import Die, Error, Program, d, game

TURN = """
var turn = 0
repeat {
  choose move in {"hold", "roll"}
  let roll = if move == "roll" { d6 } else { 0 }
  turn = if roll == 1 { 0 } else { turn + roll }
} until roll <= 1
maximize turn"""


def command(*arguments):
    words = [sys.executable, "-m", "astragal", *arguments]
    return subprocess.run(words, capture_output=True, check=True, encoding="utf-8").stdout


def test_settings_of_every_kind():
    assert Program("(n)d6", n=numpy.int32(3)).odds().mean() == F(21, 2)
    assert Program("hp[d3] + r.x", hp=[1, 2, d(4)], r={"x": 2}).odds().mean() == F(23, 6)
    assert Program("count(a == 6)", a=3 @ d(6)).odds().mean() == F(1, 2)
    assert Program("text + self", text=1, self=True).roll().value == 2
    assert Program("a[2] + n", a=numpy.array([1, 2]), n=2.0).roll().value == 4
    for share in (0.3, 1 / 3000, 1e-20, numpy.float32(0.1), F(1, 6**30)):
        assert Program("d{1: p, 0: 1 - p}", p=share).odds()[1] == F(str(share))
        with pytest.raises(Error, match="pass an int"):
            Program("d6 + p", p=share)


def test_a_die_means_the_same_in_any_program():
    text = "def highest(k, p) = 0; def x = 1; def a = d6; output a"
    assert Program(text, a=(d(6) + 1).highest(2)).odds().mean() == F(161, 36) + 1
    assert Program(text, a=Die("{ let x = d2; x * x }")).odds().mean() == F(5, 2)
    assert (
        Program("def _1 = 5; def a = 1; a + _1 + _a", a=d(1).map(str).map(len), _a=1).roll().value
        == 7
    )
    assert Program("a + abs", abs=1, a=abs(d(3) - 2)).odds().mean() == F(5, 3)


def test_a_str_is_a_text_and_the_error_says_so():
    assert Program("a", a="d8").roll().value == "d8"
    with pytest.raises(Error, match=r"a=Die\('d8'\)"):
        game("delta", a="d8")


def test_one_output_is_picked_by_name_or_place():
    program = Program('output "a": d4; output "b": 10 + d2')
    assert program.outputs == ["a", "b"]
    assert program.odds("b") == program.odds(1) == {11: F(1, 2), 12: F(1, 2)}
    assert set(program.stats(99, 1, output="b")) == set(program.sample(99, 1, output=1)) == {11, 12}
    assert str(program.odds("b")).startswith("b\n")
    assert len(program.roll().values) == 2
    for call in (program.odds, lambda: program.odds("c"), lambda: program.stats(10**15)):
        with pytest.raises(ValueError, match="'a', 'b'"):
            call()
    with pytest.raises(ValueError, match="values"):
        _ = program.roll().value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_loaded_program_keeps_its_imports(tmp_path, encoding):
    (tmp_path / "lib").mkdir()
    main, library = tmp_path / "main.dice", tmp_path / "lib" / "weapons.dice"
    main.write_text('import "lib/weapons.dice"\nsword + bonus # épée\n', encoding, newline="\r\n")
    library.write_text("def sword = d8")
    saved = pickle.dumps(Program.load(main, bonus=d(2)))
    main.unlink()
    library.unlink()
    assert pickle.loads(saved).odds().mean() == 6


def test_a_text_reads_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lib.dice").write_text("def a = 1")
    with pytest.raises(Error, match=r"Program\.load"):
        Program('import "lib.dice"; a')
    with pytest.raises(FileNotFoundError, match=r"none\.dice"):
        Program.load("none.dice")


def test_anydice_programs_have_odds(tmp_path):
    text = 'loop N over {2..3} { output [highest 1 of Nd6] named "best of [N]" }'
    (tmp_path / "old.anydice").write_text(text)
    for program in (Program.anydice(text), Program.load(tmp_path / "old.anydice")):
        assert program.outputs == ["best of 2", "best of 3"]
        assert program.odds("best of 2")[6] == F(11, 36)
        with pytest.raises(Error, match=r"\.odds\(\)"):
            program.stats(1)


def test_a_doubtful_text_warns_at_the_line_that_gave_it():
    for make in (Die, Program):
        with pytest.warns(UserWarning, match="rounds down") as caught:
            make("d6 / 2")
        assert caught[0].filename == __file__


def test_the_figures_of_odds():
    odds = (2 @ d(6)).odds()
    assert odds.outcomes() == list(range(2, 13))
    assert odds.probabilities() == [F(6 - abs(7 - total), 36) for total in range(2, 13)]
    assert (odds.at_least(10), odds.at_most(1), odds.probability(13)) == (F(1, 6), 0, 0)
    assert (odds.mean(), odds.variance(), odds.sd()) == (7, F(35, 6), math.sqrt(35 / 6))
    assert (odds.unresolved, odds.never_ends, odds.given, odds.percentile(50)) == (0, 0, 1, 7)
    assert 13 not in odds
    assert Program("let r = d6; given r > 2; r").odds().given == F(2, 3)
    assert Program("let r = d3; while r == 1 {}; r").odds().never_ends == F(1, 3)
    assert (-d(1)).odds().mean() == -1
    assert (0 * d(2)).odds().mean() == 0


def test_a_long_fraction_is_whole():
    assert (20_000 @ d(2) == 20_001).odds()[1] == F(20_000, 2**20_000)


def test_a_figure_that_does_not_exist_is_refused():
    words = Die(["a", "b"]).odds()
    for figure in (words.mean, words.sd, lambda: words.at_least(1)):
        with pytest.raises(TypeError, match="map"):
            figure()
    with pytest.raises(Error, match="unresolved"):
        Program("var x = 1; while d100 <= 49 { x = x * 2 }; x").odds().mean()


def test_data_frames():
    frame = Die([1, 1, 2]).odds().to_pandas()
    assert frame.to_dict("list") == {
        "value": [1, 2],
        "probability": [2 / 3, 1 / 3],
        "fraction": [F(2, 3), F(1, 3)],
    }
    counts = Die("(count: 1, side: d1)").stats(5).to_pandas()
    assert counts.to_dict("list") == {"field_count": [1], "side": [1], "count": [5]}


@pytest.mark.parametrize(
    "text", ["4d6kh3", 'd{"a", "b"}', "(a: d2, b: d3)", '(a: d2, b: d{"x", "y"})', "[d2, d2]"]
)
def test_a_sample_is_the_plays_that_stats_counts(text):
    plays = Die(text).sample(200_000, seed=3)
    keys = plays.tolist() if plays.ndim == 1 else map(tuple, plays.tolist())
    assert Die(text).sample(0).shape == (0, *plays.shape[1:])
    assert Counter(keys) == dict(Die(text).stats(200_000, seed=3, threads=1))
    assert (plays == Die(text).sample(200_000, seed=3, threads=1)).all()


def test_a_sample_leaves_out_plays_that_fail_its_outputs_condition():
    plays = Program("let r = d6; output r given r > 4").sample(6000, seed=1)
    assert plays.dtype == numpy.int64
    assert set(plays) == {5, 6}
    assert 1800 < len(plays) < 2200


def test_reports_are_those_of_the_command():
    for result, arguments in [
        (Die("4d6!kh3").roll(7), ["roll", "4d6!kh3", "--seed", "7"]),
        ((2 @ d(6)).stats(1000, 7), ["stats", "2d6", "-n", "1000", "--seed", "7"]),
        (game("delta", a=d(4)).odds(), ["odds", "delta", "--set", "a=d4"]),
    ]:
        assert json.loads(result.report("json")) == json.loads(command(*arguments, "--format=json"))


def test_a_result_has_the_seed_that_repeats_it():
    roll, stats = Die("100d100").roll(), d(100).stats(1000)
    assert Die("100d100").roll(roll.seed).dice == roll.dice
    assert d(100).stats(1000, stats.seed) == stats
    assert stats.mean() == pytest.approx(sum(face * n for face, n in stats.items()) / 1000)


def test_a_long_roll_is_the_same_as_that_of_the_command():
    text = "var t = 0; repeat 1000000 { t += d6 }; t"
    roll = Die(text).roll(5)
    assert roll.truncated
    assert f"\nt = {roll.value}\n" in command("roll", text, "--seed", "5")


def test_best_play_of_one_turn_of_pig():
    # Rolling at t gains (20 - t) / 6 on average.
    strategy = Program(TURN).strategy()
    assert strategy.advice(turn=19).best == "roll"
    hold, roll = strategy.advice(turn=26).options
    assert (hold.option, hold.value, hold.loss) == ("hold", pytest.approx(26), 0)
    assert roll.loss == pytest.approx(1)
    some = strategy.advice(turn=range(18, 23))
    assert [it.state["turn"] for it in some] == [18, 19, 20, 21, 22]
    assert some[-1].best == "hold"
    with pytest.raises(ValueError, match="5 positions"):
        _ = some.best
    with pytest.raises(Error, match="`turn`"):
        strategy.advice(total=3)


def test_rules_are_found_and_graded():
    strategy = Program(TURN).strategy()
    simple = strategy.simple_rules(2)
    assert simple.value == pytest.approx(strategy.value)
    assert strategy.grade(**simple.expressions).value == pytest.approx(strategy.value)
    assert strategy.grade(move='if turn == 0 { "roll" } else { "hold" }').value == F(20, 6)


def test_a_pool_in_a_position_is_any_collection():
    strategy = game("shut-the-box").strategy()
    for up in (range(1, 10), set(range(1, 10)), numpy.arange(1, 10), "1..9"):
        assert strategy.advice(up=up, total=8).best == (8,)
