"""`make grade NAME=x`: a reader's own exercise or assignment."""

from __future__ import annotations

import os
from pathlib import Path

from book.grade.assignments import assignment_named
from book.grade.exercise import EXERCISES, chosen_exercise
from book.grade.grader import grade_folder
from book.grade.marker import mark_folder
from book.grade.marks import Mark, chosen_table, row_of, write_table
from book.grade.migration import bring_up_to_date
from book.grade.workshop import scratch_folder
from book.project import BookError


def started_exercise() -> Path:
    folder = EXERCISES / chosen_exercise()
    if not folder.is_dir():
        raise BookError(f"there is no {folder}; run make exercise NAME={folder.name}")
    if not assignment_named(folder.name):
        bring_up_to_date(folder)
    return folder


def marks_of(folder: Path) -> list[Mark]:
    if assignment := assignment_named(folder.name):
        with scratch_folder() as scratch:
            return mark_folder(assignment, folder, scratch)
    return grade_folder(folder)


def in_short(folder: Path, marks: list[Mark]) -> str:
    got, most = sum(x.points for x in marks), sum(x.out_of for x in marks)
    what = "points" if assignment_named(folder.name) else "holes passed"
    return f"{got} of {most} {what}"


def grade_exercise() -> None:
    """It fails if a hole does, or if an assignment is not right and clean."""
    folder, table = started_exercise(), chosen_table()
    marks = marks_of(folder)
    if table:
        student = os.environ.get("AUTHOR", "")
        write_table(table, [row_of(str(folder), student, mark) for mark in marks])
    needed = marks[:2] if assignment_named(folder.name) else marks
    if not all(mark.passed for mark in needed):
        said = [
            f"{folder} does not compile:\n{m.compiler}" for m in marks if m.compiler
        ]
        raise BookError([*said, in_short(folder, marks)][0])
    print(in_short(folder, marks))
