"""Running the programs that a release needs."""

import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXE = ".exe" if sys.platform == "win32" else ""


def run(*words: str | Path, folder: Path = ROOT, variables: Mapping[str, str] = {}) -> None:
    _run(words, folder, variables, stdout=None)


def output(*words: str | Path, folder: Path = ROOT, variables: Mapping[str, str] = {}) -> str:
    return _run(words, folder, variables, stdout=subprocess.PIPE)


def _run(
    words: tuple[str | Path, ...], folder: Path, variables: Mapping[str, str], stdout: int | None
) -> str:
    # Windows would not look on the path that `install_tools` sets.
    program = shutil.which(str(words[0]))
    if program is None:
        sys.exit(f"error: `{words[0]}` is missing; docs/releasing.md lists what a release needs")
    done = subprocess.run(
        [program, *words[1:]],
        cwd=folder,
        env={**os.environ, **variables},
        stdout=stdout,
        encoding="utf-8",
    )
    if done.returncode != 0:
        sys.exit(f"error: `{' '.join(map(str, words))}` failed")
    return done.stdout


def new_environment(folder: Path) -> Path:
    """Gives the folder of its programs."""
    venv.create(folder, with_pip=True, symlinks=sys.platform != "win32")
    return folder / ("Scripts" if sys.platform == "win32" else "bin")


def pip(programs: Path, *words: str | Path, variables: Mapping[str, str] = {}) -> None:
    quietly = ["--quiet", "--disable-pip-version-check"]
    run(programs / f"python{EXE}", "-m", "pip", "install", *quietly, *words, variables=variables)


def install_tools() -> None:
    programs = new_environment(ROOT / "target" / "release-tools")
    pip(programs, "--requirement", ROOT / "release" / "requirements.txt")
    os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
