"""Times `astragal`, as a whole process, against a peer's computation alone.

Start it with `benches/peers/run [PART OF A NAME]`.
"""

import json
import math
import multiprocessing
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import icepool
import stormpy

Timing = tuple[float, float]  # Seconds, and the mean.

VOLLEY = """
def wound = if d6 >= 4 and d6 < 5 { (d6 + 1) of (d6 < 5) } else { 0 }
def shot = match d6ro1 { 6 => 2 of wound, 3..5 => wound, _ => 0 }
20d6 of shot"""
DUEL = """
var a = 100; var b = 100
while a > 0 and b > 0 { if d20 >= 11 { b -= 1 }; if b > 0 and d20 >= 10 { a -= 1 } }
b == 0"""
DUEL_MODEL = """
a : [0..100] init 100; b : [0..100] init 100; turn : [0..1] init 0;
[] turn=0 & a>0 & b>0 -> 1/2:(b'=b-1)&(turn'=1) + 1/2:(turn'=1);
[] turn=1 & a>0 & b>0 -> 11/20:(a'=a-1)&(turn'=0) + 9/20:(turn'=0);"""
CANCELLING = """
let a = 6d20; let b = 6d20
count(a > highest(1, b)) - count(b > highest(1, a))"""
SET_OR_RUN = """
let r = 15d10; var best = 0; var run = 0; var sum = 0
for face in 1..10 {
  let dice = count(r == face)
  if dice > 0 { run += 1; sum += face } else { run = 0; sum = 0 }
  best = max(best, face * dice, if run >= 3 { sum } else { 0 })
}
best"""
PIG_ALONE = """
var score = 0; var turns = 0
while score < 500 {
  turns += 1
  var turn = 0
  repeat {
    let roll = d6
    turn = if roll == 1 { 0 } else { turn + roll }
    choose move in {"hold", "roll"} where move == "hold" or roll > 1 and score + turn < 500
  } until move == "hold"
  score += turn
}
minimize turns"""
LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
CHUTES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


def astragal(name: str, *arguments: str) -> Timing:
    command = ["target/release/astragal", name, *arguments, "--format", "json"]
    start = time.perf_counter()
    output = subprocess.check_output(command)
    seconds, report = time.perf_counter() - start, json.loads(output)
    return seconds, report["value"] if name == "strategy" else report["results"][0]["mean"]


def xdy(roll: str) -> Timing:
    peer = "target/peers/release/examples/xdy-peer"
    seconds, mean = subprocess.check_output([peer, roll]).split()
    return float(seconds), float(mean)


def with_icepool(build: Callable[[], Any]) -> Timing:
    start = time.process_time()
    die = build()
    return time.process_time() - start, float(die.mean())


def exploding_keep() -> Any:
    return icepool.d10.explode(depth=12).highest(10, 9)


def opposed_pools() -> Any:
    return icepool.d10.pool(20).sort_pair(">", icepool.d10.pool(20)).size()


def walked(step: Callable[..., tuple[int, ...]], start: tuple[int, ...], *pools: Any) -> Any:
    """The first number of a state that goes up through the faces."""

    def initial_state(_: Any, order: int, *rest: Any) -> tuple[int, ...]:
        if order < 0:
            raise icepool.UnsupportedOrder()
        return start

    methods = {
        "initial_state": initial_state,
        "next_state": lambda _, state, order, face, *counts: step(state, face, *counts),
        "final_outcome": lambda _, state, *rest: state[0],
    }
    return type("Walk", (icepool.MultisetEvaluator,), methods)().evaluate(*pools)


def cancelling() -> Any:
    def step(state: tuple[int, ...], face: int, ours: int, theirs: int) -> tuple[int, ...]:
        if ours and theirs:
            return (0,)
        if ours:
            return (max(state[0], 0) + ours,)
        return (min(state[0], 0) - theirs,) if theirs else state

    return walked(step, (0,), icepool.d20.pool(6), icepool.d20.pool(6))


def set_or_run() -> Any:
    def step(state: tuple[int, ...], face: int, dice: int) -> tuple[int, ...]:
        run, total = (state[1] + 1, state[2] + face) if dice else (0, 0)
        return max(state[0], face * dice, total if run >= 3 else 0), run, total

    return walked(step, (0, 0, 0), icepool.d10.pool(15))


def volley() -> Any:
    d6 = icepool.d6
    wound = ((d6 >= 4) & (d6 < 5)).if_else((d6 + 1) @ (d6 < 5), 0).simplify()
    wounds = d6.reroll([1], depth=1).map({1: 0, 2: 0, 3: 1, 4: 1, 5: 1, 6: 2})
    return (20 @ d6) @ (wounds @ wound).simplify()


def chutes_and_ladders() -> Any:
    def move(square: int, spin: int) -> int:
        return square if square + spin > 100 else jumps.get(square + spin, square + spin)

    jumps = LADDERS | CHUTES
    return icepool.Die([0]).map_and_time(move, icepool.d6, time_limit=700).marginals[1]


AGAINST_ICEPOOL: list[tuple[str, str, Callable[[], Any]]] = [
    ("exploding keep", "10d10!!kh9", exploding_keep),
    ("opposed pools", "beats(20d10, 20d10)", opposed_pools),
    ("cancelling", CANCELLING, cancelling),
    ("set or run", SET_OR_RUN, set_or_run),
    ("volley", VOLLEY, volley),
]


def risk_model(armies: int) -> str:
    """The PRISM commands of a battle, with the odds of each round by brute force."""
    lines = [f"a : [0..{armies}] init {armies}; b : [0..{armies}] init {armies};"]
    for attack, defence in product((1, 2, 3), (1, 2)):
        wins: Counter[int] = Counter()
        for dice in product(range(6), repeat=attack + defence):
            ours, theirs = sorted(dice[:attack], reverse=True), sorted(dice[attack:], reverse=True)
            wins[sum(a > b for a, b in zip(ours, theirs, strict=False))] += 1
        moves = " + ".join(
            f"{ways}/{wins.total()}:(a'=a-{min(attack, defence) - won})&(b'=b-{won})"
            for won, ways in wins.items()
        )
        lines.append(f"[] min(a,3)={attack} & min(b,2)={defence} -> {moves};")
    return "\n".join(lines)


def storm(commands: str) -> Timing:
    """The exact chance that `b` falls to 0 before `a` does."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "game.pm"
        path.write_text(f"dtmc\nmodule game\n{commands}\n[] a=0 | b=0 -> true;\nendmodule\n")
        start = time.process_time()
        program = stormpy.parse_prism_program(str(path))
    question = stormpy.parse_properties("P=? [F b=0]", program)
    model = stormpy.build_model[stormpy.Rational](program, question)
    result = stormpy.model_checking(model, question[0], only_initial_states=True)
    return time.process_time() - start, float(result.get_value(model.initial_states[0]))


def storm_pig() -> Timing:
    """The least mean number of turns, by a method that bounds its error."""
    throw = " + ".join(["1/6:(t'=0)", *(f"1/6:(t'=t+{face})" for face in range(2, 7))])
    commands = f"""s : [0..505] init 0; t : [0..505] init 0;
        [begin] t=0 & s<500 -> {throw};
        [] t>0 & s+t<500 -> {throw};
        [] t>0 -> (s'=min(s+t,500))&(t'=0);
        [] t=0 & s=500 -> true;"""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pig.nm"
        path.write_text(f"mdp module pig {commands} endmodule rewards [begin] true : 1; endrewards")
        start = time.process_time()
        program = stormpy.parse_prism_program(str(path))
    question, sound = stormpy.parse_properties("Rmin=? [F s=500]", program), stormpy.Environment()
    sound.solver().force_soundness = True
    model = stormpy.build_model(program, question)
    result = stormpy.model_checking(model, question[0], only_initial_states=True, environment=sound)
    return time.process_time() - start, float(result.get_value(model.initial_states[0]))


def best(run: Callable[[], Timing]) -> Timing:
    """The best of three runs, each in a new process so that no cache is warm."""
    timings: list[Timing] = []
    while len(timings) < 3 and sum(seconds for seconds, _ in timings) < 10:
        with multiprocessing.Pool(1) as pool:
            timings.append(pool.apply(run))
    return min(timings)


def main() -> None:
    armies = ["--set", "attackers=300", "--set", "defenders=300"]
    workloads: list[tuple[str, list[str], str, Callable[[], Timing]]] = [
        ("1000d6", ["1000d6"], "xdy", partial(xdy, "1000D6")),
        ("100d100", ["100d100"], "xdy", partial(xdy, "100D100")),
        ("100d20kh50", ["100d20kh50"], "xdy", partial(xdy, "100D20 drop lowest 50")),
        *(
            (name, [text], "Icepool", partial(with_icepool, build))
            for name, text, build in AGAINST_ICEPOOL
        ),
        ("Risk", ["risk", *armies], "Storm", partial(storm, risk_model(300))),
        ("duel", [DUEL], "Storm", partial(storm, DUEL_MODEL)),
        ("Chutes", ["chutes-and-ladders"], "Icepool", partial(with_icepool, chutes_and_ladders)),
        ("Pig alone", [PIG_ALONE], "Storm", storm_pig),
    ]
    for name, arguments, peer, run in workloads:
        if all(word in name for word in sys.argv[1:]):
            # Icepool's answer for Chutes and Ladders is the whole distribution, so print ours.
            summary = [] if name == "Chutes" else ["--summary"]
            theirs, their_mean = best(run)
            command = "strategy" if name == "Pig alone" else "odds"
            ours, mean = best(partial(astragal, command, *arguments, *summary))
            if not math.isclose(mean, their_mean, rel_tol=1e-5, abs_tol=1e-9):
                sys.exit(f"{name}: the means are {mean} and {their_mean}")
            print(f"{name:15} {peer:8} {theirs:7.3f} s   ours {ours:6.3f} s {theirs / ours:5.0f}x")


if __name__ == "__main__":
    main()
