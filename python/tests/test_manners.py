"""How the package behaves in a Python process: errors, signals, threads and display."""

import multiprocessing
import os
import pickle
import random
import re
import signal
import subprocess
import sys
import threading
from fractions import Fraction as F
from html.parser import HTMLParser
from pathlib import Path

import pandas
import pytest

import astragal
from astragal import Die, Error, Program, check, d, game

on_unix = pytest.mark.skipif(os.name != "posix", reason="it needs signals or fork")

# Each would take many minutes.
ENDLESS = [
    "game('delta').stats(10**15)",
    "Die('1000d6kh500').sample(10**8)",
    "Die('beats(300d20, 300d20)').odds(budget=30)",
    "Program('var t = 0; while t >= 0 { t += d2 - 1 }; t').roll(limit=10**13)",
    "game('yahtzee-solitaire').strategy()",
    "game('yahtzee-solitaire').roll()",
]


@pytest.mark.parametrize(
    "call",
    [
        "d(2.5)",
        "d('6')",
        "Die(6)",
        "Die(b'd6')",
        "Die([1.5])",
        "Die([1, 'a'])",
        "Die({1: 'a'})",
        "Die.weighted('123')",
        "Die.weighted({1: 2})",
        "d(6) + 0.5",
        "d(6) + 'a'",
        "d(6) == 0.5",
        "d(6) / 2",
        "2 < d(6) < 5",
        "Die(['a']) * 2",
        "Die(['a']).highest(2)",
        "d(6).map(3)",
        "d(6).map(lambda x: x / 2)",
        "d(6).map(lambda x: None)",
        "d(6).map({1: 'a'})",
        "astragal.map(max)",
        "d(6).roll(seed='a')",
        "d(6).stats(1.5)",
        "d(6).odds(budget='a')",
        "Program(None)",
        "Program('a', a=None)",
        "Program('a', a=game('delta'))",
        "Program('a', a=[[[1]]])",
        "Die(pandas.Series([1, 1, 6]).value_counts())",
        "check(pandas.Series([1, 1, 6]).value_counts())",
        "check([Fraction(10**400)])",
        "d(6).odds().report(at_least=4)",
        "Program('a', a=[0.5])",
        "Program('a', a={})",
        "check(6)",
        "check({1, 2})",
        "check([1.5])",
        "check([1, 2], die=6)",
        "check(pandas.DataFrame([[1, 2]]))",
        "pickle.dumps(d(6).odds())",
    ],
)
def test_a_wrong_kind_of_argument_is_a_type_error(call):
    with pytest.raises(TypeError):
        eval(call, {**globals(), "pandas": pandas, "Fraction": F, "astragal": astragal})


@pytest.mark.parametrize(
    "call",
    [
        "d(0)",
        "d(10**5000)",
        "Die('')",
        "Die('\\ud800')",
        "Die([])",
        "Die([2**63])",
        "Die({1: -1})",
        "Die('output d4; output d6')",
        "Die('def a = d6; a') + 1",
        "Die.weighted([0, 0])",
        "Die.weighted([float('inf')])",
        "d(6) + 2**63",
        "-1 @ d(6)",
        "d(6).highest(3, 4)",
        "astragal.map(max, d(2000), d(2000))",
        "d(6).roll(seed=-1)",
        "d(6).roll(seed=2**64)",
        "d(6).roll(limit=0)",
        "d(6).stats(0)",
        "d(6).sample(-1)",
        "d(6).stats(1, threads=0)",
        "d(6).odds(1)",
        "d(6).odds(tail=1)",
        "d(6).odds(budget=float('nan'))",
        "d(6).odds(budget=10**400)",
        "d(6).odds().report('xml')",
        "d(6).odds().report(digits=300)",
        "d(6).odds().percentile(101)",
        "d(6).roll().chart()",
        "d(6).strategy()",
        "Program('size(a)', a=range(10**30))",
        "Program('d{1: p, 0}', p=F(1, 10**5000))",
        "game('chess')",
        "game('delta', c=1)",
        "check([])",
        "check({1: 0})",
        "check({1: -1})",
        "check([1, 2], tolerance=0)",
        "check([1, 2], layout='any')",
        "check([1, 2], die='d6!')",
    ],
)
def test_a_wrong_value_is_a_value_error(call):
    with pytest.raises(ValueError):
        eval(call)


def test_an_error_keeps_its_caret_and_help():
    with pytest.raises(Error) as caught:
        Die("2 + d6r1")
    error = pickle.loads(pickle.dumps(caught.value))
    assert "2 + d6r1" in str(error)
    assert "^" in str(error)
    assert str(error).startswith(error.message)
    assert any("d6ro1" in line for line in error.help)


@pytest.mark.parametrize(
    "call",
    [
        lambda **advice: Program("d20 + bonus", **advice),
        lambda **advice: Die("2000d6").roll(**{"limit": 1000, **advice}),
        lambda **advice: Die("beats(12d10, 12d10)").odds(**{"budget": 1e-4, **advice}),
    ],
)
def test_advice_works_when_it_is_pasted(call):
    with pytest.raises(Error) as caught:
        call()
    advice = re.search("pass `(.*?)`", str(caught.value))[1]
    assert call(**eval(f"dict({advice})")) is not None


@on_unix
@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_stops_long_work_while_other_threads_run(call):
    # The timer's thread could not send the signal if the work held the interpreter.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        eval(call, {**globals(), "game": game})
    assert d(6).odds().mean() == F(7, 2)


@on_unix
def test_the_command_ends_quietly_at_ctrl_c():
    words = [Path(sys.executable).with_name("astragal"), "stats"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, **pipes) as process:
        assert b"Dice Roll Stats Calculator" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (1, b"")


def test_a_deep_program_needs_no_large_stack():
    code = """
import threading
from astragal import Die
threading.stack_size(256 * 1024)
deep = "if d1 == 1 {" * 120 + "7" + "} else { 2 }" * 120
threading.Thread(target=lambda: print((Die(deep) + 1).roll().value)).start()"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "8\n"


def long_roll(_):
    return d(10**18).roll().value


@on_unix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_processes_roll_differently():
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        assert len(set(pool.map(long_roll, range(4), chunksize=1))) == 4


def test_rolls_leave_the_module_random_alone():
    state = random.getstate()
    d(6).roll()
    assert random.getstate() == state


def test_numpy_and_pandas_wait_until_they_are_needed():
    code = "import astragal, sys; str(astragal.d(6).stats(9)); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "astragal" in modules
    assert not {"numpy", "pandas"} & set(modules)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_results_show_a_chart_and_a_table_and_texts_stay_text():
    name = "<script>&amp;"
    die = Die([name, "b"])
    choosing = Program(f'let r = d6; choose x in {{"{name}", "b"}}; maximize (x == "b") == (r > 3)')
    for shown in (die, die.odds(), die.stats(99), check([name, "b"], die), choosing.strategy()):
        page = Page(shown._repr_html_())
        assert {"svg", "table"} <= page.tags
        assert "script" not in page.tags
        assert name in page.text
    assert name in Page(Die([name]).roll()._repr_html_()).text


def test_a_die_that_is_slow_to_solve_shows_as_its_text():
    assert Die("1000d1000kh500")._repr_html_() is None
