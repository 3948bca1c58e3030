"""What the grader found for each hole, and the same as a table for a teacher."""

from __future__ import annotations

import csv
import os
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from book.project import BookError, replacing

TESTS = ("right", "technique", "speed")
COLUMNS = ("submission", "student", "program", "hole", "passed", *TESTS)


@dataclass
class Measure:
    what: str
    readers: float
    books: float


@dataclass
class Mark:
    program: str
    hole: str
    passed: bool = False
    said: dict[str, str] = field(default_factory=dict)  # by those TESTS that ran
    counts: list[Measure] = field(default_factory=list)
    seconds: Measure | None = None
    compiler: str = ""  # all that it said, if it refused the answer

    def say(self, test: str, words: str) -> None:
        self.said[test] = words
        wrapper = textwrap.TextWrapper(80, f"  {test:<11}", " " * 13)
        wrapper.break_on_hyphens = wrapper.break_long_words = False
        print(wrapper.fill(printable(words)), flush=True)


def printable(text: str) -> str:
    """One line, without what would drive a terminal or is not Unicode."""
    return re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", "?", " ".join(text.split()))


def cell(text: str) -> str:
    """A spreadsheet would run a formula, and turn 007 or 1-2 into something else."""
    text = printable(text)
    return f"'{text}" if re.match(r"[-=+@]|\d[-\d.,:/eE]*$", text) else text


def rows_in(path: Path) -> list[list[str]]:
    """A file's rows, as far as it is a table."""
    if not path.is_file():
        return []
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        if file.readline(200).rstrip() != ",".join(COLUMNS):
            return []
        return [list(COLUMNS), *csv.reader(file)]


def chosen_table() -> Path | None:
    """The file that CSV names. It is refused now, and not after the grading."""
    if not os.environ.get("CSV"):
        return None
    path = Path(os.environ["CSV"]).expanduser()
    if path.is_dir() or (path.is_file() and path.stat().st_size and not rows_in(path)):
        raise BookError(
            f"CSV={path} exists and is kept, for it is not a table that make grade "
            "wrote. Choose another name"
        )
    if not path.exists() and not os.access(path.parent, os.W_OK):
        raise BookError(f"CSV={path}: there is no folder {path.parent} to write in")
    if path.exists() and not os.access(path, os.W_OK):
        raise BookError(f"cannot write {path}: it is read-only")
    return path


def row_of(submission: str, student: str, mark: Mark) -> list[str]:
    cells = [submission, student, mark.program, mark.hole]
    cells += ["yes" if mark.passed else "no"]
    cells += [mark.said.get(test, "")[:1000] for test in TESTS]
    return list(map(cell, cells))


def write_table(path: Path, rows: list[list[str]]) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    with replacing(path) as partial:
        with partial.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([COLUMNS, *rows])
