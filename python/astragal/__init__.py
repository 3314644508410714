"""Dice, fair or loaded: roll them, get exact odds, solve games, and test real dice for fairness.

>>> from astragal import d
>>> (d(20) + 5 >= 15).odds()[1]
Fraction(11, 20)
"""

from . import _engine
from ._check import Check, DieCheck, FaceCount, check
from ._die import Die, d
from ._die import map as map
from ._error import Error
from ._odds import Odds
from ._program import Program, game
from ._result import Chart
from ._roll import Roll, RolledDie
from ._rollable import Rollable
from ._stats import Stats
from ._strategy import Advice, Option, Position, Rules, Strategy

__version__: str = _engine.VERSION

# `map` is left out, so that `import *` does not hide the built-in.
__all__ = [
    "Advice",
    "Chart",
    "Check",
    "Die",
    "DieCheck",
    "Error",
    "FaceCount",
    "Odds",
    "Option",
    "Position",
    "Program",
    "Roll",
    "Rollable",
    "RolledDie",
    "Rules",
    "Stats",
    "Strategy",
    "check",
    "d",
    "game",
]
