"""`make grade SUBMISSIONS=folder`: each hole's text, in the book's own program."""

from __future__ import annotations

import json
import os
import re
from functools import lru_cache
from pathlib import Path, PurePosixPath

from .exercise import (
    DECLARATION,
    Hole,
    between_markers,
    chosen_exercise,
    exercise_names,
    files_with_holes,
    read_holes,
)
from .grade import Grader, grade_exercise, uncompiled
from .marks import Mark, chosen_table, printable, write_table
from .project import LIBRARY, TANGLED, BookError, chapter_files, write_text
from .submissions import ARCHIVE, Attempt, Unusable, attempts_in
from .workshop import DoesNotCompile

NOTHING = "No source file in UTF-8 has one of its holes, between // BEGIN and // END."


def line_directive(line: int, file: str) -> str:
    plain = re.sub(r'["\\]', "?", printable(file))
    return f"#line {line} {json.dumps(plain, ensure_ascii=False)}\n"


def failure(program: str, hole: str, why: object) -> Mark:
    mark = Mark(program, hole)
    mark.say("right", f"NO: {why}")
    return mark


def holes_of(program: str) -> list[Hole]:
    return read_holes(TANGLED / program / DECLARATION)


@lru_cache(maxsize=None)
def grader_of(program: str) -> Grader:
    return Grader(program)


@lru_cache(maxsize=None)
def around(program: str, name: str) -> tuple[Path, str, str]:
    """The file that has this hole, and the book's text before and after it."""
    (hole,) = [hole for hole in holes_of(program) if hole.name == name]
    for file, text in files_with_holes(chapter_files()[program], [hole]).items():
        if found := between_markers(text, hole):
            lines = text.splitlines(keepends=True)
            start = found[0] - 1
            end = start + found[1].count("\n")
            place = Path(file if file.startswith(LIBRARY) else f"{program}/{file}")
            resumed = line_directive(end + 1, f"the book's {place}")
            return place, "".join(lines[:start]), resumed + "".join(lines[end:])
    raise BookError(f"{program} has no hole {name}")


def grade_hole(entry: Path, attempt: Attempt, program: str, hole: Hole) -> Mark:
    """The other holes keep the book's code, so that each stands by itself."""
    place, before, after = around(program, hole.name)
    try:
        file, line, code = attempt.answer(hole, place.name)
    except Unusable as why:
        return failure(program, hole.name, why)
    grader = grader_of(program)
    filled = grader.shop.folder / "class" / place
    own = line_directive(line, str(PurePosixPath(entry.name) / file))
    write_text(filled, f"{before}{own}{code}\n{after}")
    grader.shop.reader = {**grader.shop.book, place: filled}
    try:
        return grader.grade(hole, code, strictly=True)
    except DoesNotCompile as error:
        return uncompiled(program, hole, error)


def grade_program(entry: Path, attempts: list[Attempt], program: str) -> list[Mark]:
    """Of several copies, one that has kept the program's name is the one meant."""
    meant = [each for each in attempts if each.folder.name == program] or attempts
    folders = " and ".join(str(each.folder) for each in meant)
    marks = []
    for hole in holes_of(program):
        print(f"{printable(entry.name)}: {program}, {hole.name}", flush=True)
        if len(meant) == 1:
            marks.append(grade_hole(entry, meant[0], program, hole))
        else:
            why = f"There are several copies: {folders}." if meant else NOTHING
            marks.append(failure(program, hole.name, why))
    return marks


def grade_submission(entry: Path, wanted: str) -> list[Mark]:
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
        for mark in grade_program(entry, attempts, program)
    ]


def student_of(entry: Path) -> str:
    return entry.name if entry.is_dir() else ARCHIVE.sub("", entry.name)


def entries_in(folder: Path) -> list[Path]:
    """Not a list of marks, nor the PDF that stands beside a student's archive."""
    if not folder.is_dir():
        raise BookError(f"SUBMISSIONS={folder} is not a folder")
    entries = sorted(p for p in folder.glob("[!.]*") if p.name != "__MACOSX")
    students = {student_of(p) for p in entries if p.is_dir() or ARCHIVE.search(p.name)}
    if not students:
        raise BookError(f"{folder} holds no folder, .tar.gz or .zip")
    return [
        path
        for path in entries
        if student_of(path) in students
        or not (path.stem in students or path.suffix.lower() == ".csv")
    ]


def grade() -> None:
    """`make grade`: a class if there is one, and otherwise the reader's exercise."""
    if not os.environ.get("SUBMISSIONS"):
        return grade_exercise()
    wanted = chosen_exercise() if os.environ.get("NAME") else ""
    table = chosen_table()
    entries = entries_in(Path(os.environ["SUBMISSIONS"]).expanduser())
    marks = [
        (entry.name, student_of(entry), mark)
        for entry in entries
        for mark in grade_submission(entry, wanted)
    ]
    if table:
        write_table(table, marks)
    passed = sum(mark.passed for _, _, mark in marks)
    print(f"{passed} of {len(marks)} holes passed, in {len(entries)} submissions")
