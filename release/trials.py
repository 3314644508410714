"""Each part of a release, used as its user would, in an empty folder."""

import shutil
import sys
from pathlib import Path

from tools import EXE, ROOT, new_environment, output, pip, run

# The three founding programs.
PROGRAMS = """
from fractions import Fraction
from astragal import Die, d, game
assert Die.weighted([1, 2, 0.5, 1, 1.5, 2]).odds()[5] == Fraction(3, 16)
assert game("delta").odds().mean() == 7
assert sum((2 @ d(6)).stats(1000).values()) == 1000
"""
SAMPLE = "import astragal; assert astragal.d(6).sample(1000).max() == 6"


def wheel(file: Path, folder: Path) -> None:
    programs = new_environment(folder / "environment")
    pip(programs, "--no-index", file)
    _use_package(programs, folder)
    pip(programs, "numpy")
    run(programs / f"python{EXE}", "-I", "-c", SAMPLE, folder=folder)
    _require_notices(next(folder.rglob("LICENSE-THIRD-PARTY")), "pyo3")


def source(file: Path, folder: Path) -> None:
    programs = new_environment(folder / "environment")
    pip(programs, "--no-cache-dir", file)
    _use_package(programs, folder)


def command(file: Path, folder: Path) -> None:
    inside = _unpack(file, folder)
    _use_command(inside / f"astragal{EXE}", folder)
    _require_notices(inside / "LICENSE-THIRD-PARTY", "clap")
    for path in [inside / "astragal.1", *(inside / "completions").iterdir()]:
        _require("strategy" in path.read_text("utf-8"), f"{path.name} lacks a command")


def page(file: Path, folder: Path) -> None:
    inside = _unpack(file, folder)
    _require_notices(inside / "licences.txt", "preact")
    # These tests use both engines in a browser, online and offline.
    run("npm", "test", "--", "offline", folder=ROOT / "web", variables={"PAGE": str(inside)})


def _unpack(file: Path, folder: Path) -> Path:
    shutil.unpack_archive(file, folder)
    return next(folder.iterdir())


def _use_package(programs: Path, folder: Path) -> None:
    run(programs / f"python{EXE}", "-I", "-c", PROGRAMS, folder=folder)
    _use_command(programs / f"astragal{EXE}", folder)


def _use_command(astragal: Path, folder: Path) -> None:
    for words, wanted in [
        ("odds delta", "mean 7.00"),
        ("strategy threes --summary", "6.2540"),
        ("stats d6 -n 1000 --series rolls.csv", "1,000 rolls of d6"),
        ("check rolls.csv --plot rolls.svg", "tested as d6"),
    ]:
        report = output(astragal, *words.split(), folder=folder)
        _require(wanted in report, f"`astragal {words}` did not print {wanted!r}")


def _require_notices(path: Path, package: str) -> None:
    text = path.read_text("utf-8")
    for name in (package, "dashu-int", "astragal"):
        _require(f"\n{name} " in text, f"{path.name} has no notice of {name}")


def _require(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(f"error: {fault}")
