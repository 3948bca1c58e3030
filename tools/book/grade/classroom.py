"""`make grade SUBMISSIONS=folder`: each student's work, in the book's own program."""

from __future__ import annotations

import os
import sys
import time
from dataclasses import replace
from pathlib import Path

from book.grade import gradebooks, sandbox
from book.grade.answers import Answer, lone_answer
from book.grade.assignments import (
    COMMON,
    Assignment,
    assignment_folders,
    assignment_named,
)
from book.grade.contents import Contents, Unusable
from book.grade.exercise import Hole, chosen_exercise, exercise_names, holes_of
from book.grade.grader import Grader
from book.grade.marker import Marker
from book.grade.marks import (
    COLUMNS,
    Mark,
    Rows,
    cell,
    chosen_table,
    printable,
    row_of,
    rows_in,
    total_of,
    write_table,
)
from book.grade.migration import with_new_names
from book.grade.own import grade_exercise
from book.grade.roster import Entry, entries_in
from book.grade.submissions import (
    Attempt,
    assignment_in,
    attempts_in,
    file_for,
    meant_of,
)
from book.grade.workshop import scratch_folder
from book.project import TANGLED, digest, files_under, switch

NOT_GRADED = "Not graded: the run was stopped first."


def failures(program: str, why: object, hole: Hole | None = None) -> list[Mark]:
    """A mark of nothing for one hole, or else for all that there is."""
    if assignment := assignment_named(program):
        points = assignment.points
    else:
        holes = [hole] if hole else holes_of(program) if program else []
        points = {each.name: 1 for each in holes} or {"": 0}
    said = {"right": f"NO: {why}"}
    marks = [Mark(program, x, said={**said}, out_of=n) for x, n in points.items()]
    marks[0].say("right", said["right"])
    return marks


class Classroom:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.graders: dict[str, Grader] = {}
        self.markers: dict[str, Marker] = {}
        self.assignments = [*assignment_folders()]

    def grade_program(
        self, name: str, contents: Contents, attempts: list[Attempt], program: str
    ) -> list[Mark]:
        marks = []
        for hole in holes_of(program):
            print(f"{printable(name)}: {program}, {hole.name}", flush=True)
            try:
                answer = meant_of(attempts, program, contents).answer(program, hole)
            except Unusable as why:
                marks += failures(program, why, hole)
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

    def mark_file(self, name: str, contents: Contents, task: Assignment) -> list[Mark]:
        print(f"{printable(name)}: {task.name}", flush=True)
        try:
            place = file_for(task, contents, self.assignments)
        except Unusable as why:
            return failures(task.name, why)
        if task.name not in self.markers:
            self.markers[task.name] = Marker(task, self.scratch)
        shown = name if str(place) == name else f"{name}/{place}"
        return self.markers[task.name].mark(shown, contents.sources[place])

    def grade_contents(self, name: str, contents: Contents, wanted: str) -> list[Mark]:
        """With no program `wanted`, all those that it holds."""
        found: dict[str, list[Attempt]] = {wanted: []} if wanted else {}
        for attempt in (
            [] if wanted in self.assignments else attempts_in(name, contents)
        ):
            program = attempt.program(exercise_names()) or wanted
            if program and wanted in ("", program):
                found.setdefault(program, []).append(attempt)
        for place, text in [] if wanted else contents.sources.items():
            if program := assignment_in(place, text, self.assignments):
                found[program] = []
        if not found:
            hint = "" if contents.unread else "; NAME= may help"
            raise contents.lacks(f"It holds no exercise that can be told{hint}")
        marks = []
        for program, attempts in sorted(found.items()):
            if task := assignment_named(program):
                marks += self.mark_file(name, contents, task)
            else:
                marks += self.grade_program(name, contents, attempts, program)
        return marks

    def rows_for(self, entry: Entry, wanted: str, rules: str, old: Rows) -> Rows:
        """The old ones stand if neither the work nor the rules have changed."""
        seal = ""
        try:
            contents = Contents(entry.paths)
            seal = "v" + digest(ascii([rules, contents.sources, contents.unread]))
            if not switch("AGAIN") and {row[-1] for row in old} == {seal}:
                return old
            marks = self.grade_contents(entry.name, contents, wanted)
        except Unusable as why:
            print(printable(entry.name), flush=True)
            marks = failures(wanted, why)
        return [row_of(entry.name, entry.student, mark, seal) for mark in marks]


def rules_for(wanted: str) -> str:
    """A digest of all that a mark depends on, beside the work itself."""
    folders = [Path(__file__).parent, COMMON, *assignment_folders().values()]
    files = [TANGLED / "MANIFEST", *(x for each in folders for x in files_under(each))]
    files = [x for x in files if not {"__pycache__", "solutions"} & {*x.parts}]
    settings = [wanted, *map(os.environ.get, ("PATIENCE", "MEMORY"))]
    return digest(ascii([settings, *(path.read_bytes() for path in files)]))


def rows_until_graded(entry: Entry, earlier: Rows) -> Rows:
    """A run that is stopped loses no mark that the table already had."""
    kept = [row for row in earlier if row[0] == cell(entry.name)]
    blank = [cell(entry.name), cell(entry.student), "", "", "", NOT_GRADED]
    return kept or [blank + [""] * (len(COLUMNS) - len(blank))]


def show_progress(done: int, count: int, seconds: list[float]) -> None:
    """The first one pays for building the book's program, so it is no guide."""
    usual = seconds[1:] or seconds
    left = sum(usual) / len(usual) * (count - done) / 60
    rest = f"; about {left:.0f} min to go" if left >= 1 else ""
    print(f"-- {done} of {count} submissions{rest}", flush=True)


def summary(rows: Rows, count: int) -> str:
    got, most = total_of(rows)
    are_holes = not {row[2] for row in rows} & {*assignment_folders()}
    what = "holes passed" if are_holes else "points"
    return f"{got} of {most} {what}, in {count} submissions"


def grade() -> None:
    """`make grade`: a class if there is one, and otherwise the reader's exercise."""
    if not os.environ.get("SUBMISSIONS"):
        return grade_exercise()
    wanted = chosen_exercise() if os.environ.get("NAME") else ""
    table = chosen_table()
    entries = entries_in(Path(os.environ["SUBMISSIONS"]).expanduser())
    books = gradebooks.chosen(entries, wanted)
    sandbox.require()
    earlier, rules = rows_in(table) if table else [], rules_for(wanted)
    rows, seconds = [rows_until_graded(entry, earlier) for entry in entries], []
    with scratch_folder() as scratch:
        room = Classroom(scratch)
        for done, entry in enumerate(entries):
            old, start = rows[done], time.monotonic()
            try:
                rows[done] = room.rows_for(entry, wanted, rules, old)
            except KeyboardInterrupt:
                where = f"are in {table}; run this again to go on"
                where = where if table else "are above, and in no file"
                print(f"\nthe marks of {done} submissions {where}", file=sys.stderr)
                raise
            finally:
                last = done + 1 == len(entries)
                if table and (table.is_file() or not table.exists() or last):
                    write_table(table, [row for each in rows for row in each])
            if rows[done] is not old:
                seconds.append(time.monotonic() - start)
                show_progress(done + 1, len(entries), seconds)
    if kept := len(entries) - len(seconds):
        print(f"{kept} had not changed, and keep their marks; AGAIN=1 grades them too")
    gradebooks.write(books, wanted, [*zip(entries, rows)])
    print(summary([row for each in rows for row in each], len(entries)))
