"""What the grader found for each hole, and the same as a table for a teacher."""

from __future__ import annotations

import csv
import os
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, List

from book.project import BookError, replacing

TESTS = ("right", "technique", "speed")
FIRST_COLUMNS = ("submission", "student", "program", "hole", "passed", *TESTS)
COLUMNS = (*FIRST_COLUMNS, "points", "out_of", "graded")
Rows = List[List[str]]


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
    out_of: int = 1

    @property
    def points(self) -> int:
        return self.out_of if self.passed else 0

    def say(self, test: str, words: str, label: str = "") -> None:
        self.said[test] = words
        wrapper = textwrap.TextWrapper(80, f"  {label or test:<10} ", " " * 13)
        wrapper.break_on_hyphens = wrapper.break_long_words = False
        print(wrapper.fill(printable(words)), flush=True)


def printable(text: str) -> str:
    """One line, without what would drive a terminal or is not Unicode."""
    return re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", "?", " ".join(text.split()))


def cell(text: str) -> str:
    """A spreadsheet would run a formula, and turn 007 or 1-2 into something else."""
    text = printable(text)
    return f"'{text}" if re.match(r"[-=+@]|\d[-\d.,:/eE]*$", text) else text


def rows_in(path: Path) -> Rows:
    """A file's rows, as far as it is a table. One without points gets empty cells."""
    if not path.is_file():
        return []
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        if file.readline(200).rstrip() not in map(",".join, (COLUMNS, FIRST_COLUMNS)):
            return []
        rows = [row + [""] * (len(COLUMNS) - len(row)) for row in csv.reader(file)]
        return [list(COLUMNS), *rows]


def chosen_file(setting: str, is_ours: Callable[[Path], object]) -> Path | None:
    """The file that a setting names. It is refused now, and not after the grading."""
    if not os.environ.get(setting):
        return None
    path = Path(os.environ[setting]).expanduser()
    if path.is_dir() or (path.is_file() and path.stat().st_size and not is_ours(path)):
        raise BookError(
            f"{setting}={path} exists and is kept, for it is not a table that make "
            "grade wrote. Choose another name"
        )
    if not path.exists() and not os.access(path.parent, os.W_OK):
        raise BookError(
            f"{setting}={path}: there is no folder {path.parent} to write in"
        )
    if path.exists() and not os.access(path, os.W_OK):
        raise BookError(f"cannot write {path}: it is read-only")
    return path


def chosen_table() -> Path | None:
    return chosen_file("CSV", rows_in)


def row_of(submission: str, student: str, mark: Mark, graded: str = "") -> list[str]:
    cells = [submission, student, mark.program, mark.hole]
    cells += ["yes" if mark.passed else "no"]
    cells += [mark.said.get(test, "")[:1000] for test in TESTS]
    return [*map(cell, cells), str(mark.points), str(mark.out_of), graded]


def total_of(rows: Rows) -> tuple[int, int]:
    """The points, and what they are out of. A teacher may have edited the table."""
    try:
        got, most = (
            sum(int(row[COLUMNS.index(column)] or 0) for row in rows)
            for column in ("points", "out_of")
        )
    except ValueError as error:
        raise BookError(f"the table's points must be whole numbers: {error}") from None
    return got, most


def write_table(path: Path, rows: Rows) -> None:
    # Excel reads UTF-8 only after a byte-order mark.
    with replacing(path) as partial:
        with partial.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([COLUMNS, *rows])
