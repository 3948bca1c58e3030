"""`make grade SUBMISSIONS=folder`: each hole's text, in the book's own program."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from pathlib import Path

from book.grade import sandbox
from book.grade.answers import Answer, lone_answer
from book.grade.exercise import Hole, chosen_exercise, exercise_names, holes_of
from book.grade.grader import Grader, grade_exercise
from book.grade.marks import (
    Mark,
    cell,
    chosen_table,
    printable,
    row_of,
    rows_in,
    write_table,
)
from book.grade.migration import with_new_names
from book.grade.submissions import ARCHIVE, Attempt, Unusable, attempts_in, meant_of
from book.grade.workshop import scratch_folder
from book.project import BookError

BESIDE = (".pdf", ".txt", ".md", ".html")  # may stand beside a student's work
NOT_GRADED = "Not graded: the run was stopped first."


def failure(program: str, hole: str, why: object) -> Mark:
    mark = Mark(program, hole)
    mark.say("right", f"NO: {why}")
    return mark


class Classroom:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.graders: dict[str, Grader] = {}

    def grade_program(
        self, entry: Path, attempts: list[Attempt], program: str
    ) -> list[Mark]:
        marks = []
        for hole in holes_of(program):
            print(f"{printable(entry.name)}: {program}, {hole.name}", flush=True)
            try:
                answer = meant_of(attempts, program).answer(program, hole)
            except Unusable as why:
                marks.append(failure(program, hole.name, why))
                continue
            marks.append(self.grade_in_any_names(program, hole, answer))
        return marks

    def grade_answer(self, program: str, hole: Hole, answer: Answer) -> Mark:
        if program not in self.graders:
            self.graders[program] = Grader(program, self.scratch)
        self.graders[program].take(lone_answer(program, hole, answer))
        return self.graders[program].grade(hole, answer.code)

    def grade_in_any_names(self, program: str, hole: Hole, answer: Answer) -> Mark:
        """Work begun with an earlier release has its names, and may not say so."""
        mark = self.grade_answer(program, hole, answer)
        text, code = (with_new_names(x, program) for x in (answer.text, answer.code))
        if not mark.compiler or code == answer.code:
            return mark
        again = self.grade_answer(program, hole, replace(answer, text=text, code=code))
        return mark if again.compiler else again

    def grade_submission(self, entry: Path, wanted: str) -> list[Mark]:
        """With no program `wanted`, all those that it holds."""
        try:
            found: dict[str, list[Attempt]] = {wanted: []} if wanted else {}
            for attempt in attempts_in(entry):
                program = attempt.program(exercise_names()) or wanted
                if program and wanted in ("", program):
                    found.setdefault(program, []).append(attempt)
            if not found:
                raise Unusable("It holds no exercise that can be told; NAME= may help.")
        except Unusable as why:
            print(printable(entry.name), flush=True)
            holes = [hole.name for hole in holes_of(wanted)] if wanted else [""]
            return [failure(wanted, hole, why) for hole in holes]
        return [
            mark
            for program, attempts in sorted(found.items())
            for mark in self.grade_program(entry, attempts, program)
        ]


def student_of(entry: Path) -> str:
    return entry.name if entry.is_dir() else ARCHIVE.sub("", entry.name)


def entries_in(folder: Path) -> list[Path]:
    """Not a list of marks, nor the report that stands beside a student's archive."""
    if not folder.is_dir():
        raise BookError(f"SUBMISSIONS={folder} is not a folder")
    entries = sorted(p for p in folder.glob("[!.]*") if p.name != "__MACOSX")
    students = {student_of(p) for p in entries if p.is_dir() or ARCHIVE.search(p.name)}
    if not students:
        raise BookError(f"{folder} holds no folder, .tar.gz or .zip")

    def is_work(path: Path) -> bool:
        kind = "" if path.is_dir() else path.suffix.lower()
        return kind != ".csv" and not (kind in BESIDE and path.stem in students)

    return list(filter(is_work, entries))


def rows_until_graded(entry: Path, earlier: list[list[str]]) -> list[list[str]]:
    """A run that is stopped loses no mark that the table already had."""
    names = [cell(entry.name), cell(student_of(entry))]
    kept = [row for row in earlier if row[:2] == names]
    return kept or [[*names, "", "", "", NOT_GRADED, "", ""]]


def grade() -> None:
    """`make grade`: a class if there is one, and otherwise the reader's exercise."""
    if not os.environ.get("SUBMISSIONS"):
        return grade_exercise()
    wanted = chosen_exercise() if os.environ.get("NAME") else ""
    table = chosen_table()
    entries = entries_in(Path(os.environ["SUBMISSIONS"]).expanduser())
    sandbox.require()
    earlier = rows_in(table) if table else []
    rows = {entry: rows_until_graded(entry, earlier) for entry in entries}
    marks: list[Mark] = []
    with scratch_folder() as scratch:
        room = Classroom(scratch)
        for done, entry in enumerate(entries):
            try:
                new = room.grade_submission(entry, wanted)
                rows[entry] = [row_of(entry.name, student_of(entry), m) for m in new]
                marks += new
            except KeyboardInterrupt:
                where = f"are in {table}" if table else "are above, and in no file"
                print(f"\nthe marks of {done} submissions {where}", file=sys.stderr)
                raise
            finally:
                if table and (
                    table.is_file() or not table.exists() or entry == entries[-1]
                ):
                    write_table(table, [row for each in rows.values() for row in each])
    passed = sum(mark.passed for mark in marks)
    print(f"{passed} of {len(marks)} holes passed, in {len(entries)} submissions")
