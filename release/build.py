#!/usr/bin/env python3
"""Builds a release for this machine into dist/, and tries each part outside the checkout."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import trials
from tools import EXE, ROOT, install_tools, output, run

DIST = ROOT / "dist"
THIRD_PARTY = "LICENSE-THIRD-PARTY"
COMPLETIONS = {
    "bash": "astragal.bash",
    "elvish": "astragal.elv",
    "fish": "astragal.fish",
    "powershell": "_astragal.ps1",
    "zsh": "_astragal",
}
# zig links against this old glibc, whatever this machine has.
USES_ZIG = sys.platform == "linux"


def version() -> str:
    # As in `path+file:///folder#astragal@0.2.0`, or without the name if the folder has it.
    return output("cargo", "pkgid", "--locked").strip().split("#")[-1].split("@")[-1]


def host() -> str:
    return output("rustc", "--print", "host-tuple").strip()


def write_notices(crate: str, path: Path) -> None:
    tool = ["--package=astragal-notices", "--example=notices", "--target-dir=target/notices"]
    path.write_text(output("cargo", "run", "--locked", "-q", *tool, "--", crate, host()), "utf-8")


def wheel(scratch: Path) -> Path:
    linking = ["--zig", "--compatibility=manylinux2014"] if USES_ZIG else []
    # pyproject.toml takes it from there.
    notices = ROOT / THIRD_PARTY
    try:
        write_notices("astragal-python", notices)
        run("maturin", "build", "--release", *linking, "--target", host(), "--out", scratch)
    finally:
        notices.unlink(missing_ok=True)
    return next(scratch.glob("*.whl"))


def source(scratch: Path) -> Path:
    run("maturin", "sdist", "--out", scratch)
    return next(scratch.glob("*.tar.gz"))


def command(scratch: Path) -> Path:
    build, target = ("zigbuild", f"{host()}.2.17") if USES_ZIG else ("build", host())
    built = ROOT / "target" / "command"
    stripped = '--config=profile.release.strip="symbols"'
    run(
        "cargo", build, "--release", "--locked", stripped, "--target", target, "--target-dir", built
    )

    folder = scratch / f"astragal-{version()}-{host()}"
    (folder / "completions").mkdir(parents=True)
    binary = shutil.copy(built / host() / "release" / f"astragal{EXE}", folder)
    (folder / "astragal.1").write_text(output(binary, "man"), "utf-8")
    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_text(output(binary, "completions", shell), "utf-8")
    for name in ("README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"):
        shutil.copy(ROOT / name, folder)
    for name in ("docs", "examples", "games"):
        shutil.copytree(ROOT / name, folder / name)
    write_notices("astragal", folder / THIRD_PARTY)
    return pack(folder, "zip" if sys.platform == "win32" else "gztar")


def page(scratch: Path) -> Path:
    run("bash", "web/build")
    folder = scratch / f"astragal-{version()}-page"
    return pack(shutil.copytree(ROOT / "web" / "dist", folder), "zip")


def pack(folder: Path, kind: str) -> Path:
    return Path(shutil.make_archive(str(folder), kind, folder.parent, folder.name))


PARTS: dict[str, tuple[Callable[[Path], Path], Callable[[Path, Path], None]]] = {
    "wheel": (wheel, trials.wheel),
    "source": (source, trials.source),
    "command": (command, trials.command),
    "page": (page, trials.page),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; by default, all")
    parser.add_argument("--tag", help="refuse unless this is `v` and the version")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}, only {', '.join(PARTS)}")
    if arguments.tag not in (None, f"v{version()}"):
        parser.error(f"the tag is {arguments.tag}, but Cargo.toml has the version {version()}")

    install_tools()
    DIST.mkdir(exist_ok=True)
    for name in arguments.parts or PARTS:
        build, attempt = PARTS[name]
        with tempfile.TemporaryDirectory() as building, tempfile.TemporaryDirectory() as trying:
            file = build(Path(building))
            attempt(file, Path(trying))
            # Only what has passed its trial gets there.
            print(f"Built and tried {shutil.copy(file, DIST)}", flush=True)


if __name__ == "__main__":
    main()
