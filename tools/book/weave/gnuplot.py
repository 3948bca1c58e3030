"""Run gnuplot, unless it has already been run on the very same files."""

from __future__ import annotations

import shutil
from functools import lru_cache
from pathlib import Path

from book.project import call, digest, write_text


@lru_cache(maxsize=None)
def version() -> str:
    return call(["gnuplot", "--version"])


def run(folder: Path, files: dict[str, str], scripts: list[str]) -> None:
    """Leave in the folder what the scripts write, each run by itself.

    The folder starts with `files` and nothing else, so they decide the outcome.
    """
    done = folder / f"done-{digest(repr((version(), sorted(files.items()), scripts)))}"
    if done.exists():
        return
    for mark in folder.glob("done-*"):
        mark.unlink()  # first, in case the rest is interrupted
    shutil.rmtree(folder, ignore_errors=True)
    for name, text in files.items():
        write_text(folder / name, text)
    for script in scripts:
        call(["gnuplot", "-d", script], cwd=folder)
    done.touch()
