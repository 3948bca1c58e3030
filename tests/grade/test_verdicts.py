"""Plausible answers to the holes, and the line of the grade that each must fail.

A section of tests/answers/PROGRAM.ini is named for its hole. It has the `code` of an
answer, or says what to `replace` in the book's own and `by` what. `fails` names the
line, and is absent if the answer is right.
"""

import configparser
import csv
import io
import os
import re
from functools import lru_cache
from pathlib import Path

import pytest
from book.grade import sanitizers
from book.grade.exercise import read_holes
from book.tangle import noweb
from conftest import CHAPTERS, ROOT

HOLES = {
    (path.parent.name, hole.name): hole
    for path in ROOT.glob("tangled/*/exercise.ini")
    for hole in read_holes(path)
}
# Those of CASES that compute a wrong result.
WRONG = "never-shrinks plain-add no-reset power-of-two square-blocks".split()


def text_of(name, chunks):
    return "".join(
        text_of(part.name, chunks) if isinstance(part, noweb.Use) else part
        for chunk in chunks
        if chunk.name == name
        for line in chunk.lines
        for part in (*line, "\n")
    )


def changed(program, hole, old, new):
    chunks = noweb.chunks_of(noweb.parse(CHAPTERS[program]))
    code = text_of(HOLES[program, hole].chunk, chunks)
    pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", old)))
    code, count = re.subn(pattern, lambda _: new, code)
    assert count == 1, (program, hole, old)
    return code


def our_answers():
    for path in sorted(ROOT.glob("tests/answers/*.ini")):
        parser = configparser.ConfigParser(interpolation=None, comment_prefixes=["~"])
        parser.read(path)
        for name in parser.sections():
            program, hole, keys = path.stem, name.partition(":")[0], parser[name]
            code = keys.get("code") or (keys["replace"], keys["by"])
            yield f"{program} {name}", (program, hole, keys.get("fails", ""), code)


def outside_answers():
    folder = Path(ROOT, os.environ.get("CASES") or "absent")
    for path in sorted([*folder.glob("answers/*"), *folder.glob("misjudged/*")]):
        first, _, code = path.read_text().partition("\n")
        heading = re.match(r"// (.+), hole (.+?): must (\w+)", first)
        program, hole, must = heading.groups()
        line = "right" if path.stem.endswith(tuple(WRONG)) else "outside"
        yield path.stem, (program, hole, line if must == "fail" else "", code)


OURS = dict(our_answers())
ALL = {**OURS, **dict(outside_answers())}


@pytest.fixture(scope="module")
def mark_of(book):
    """The answers to one program are graded together, as a class."""

    @lru_cache(maxsize=None)
    def marks_for(program):
        for number, (of, hole, _, code) in enumerate(ALL.values()):
            if of == program:
                code = changed(of, hole, *code) if isinstance(code, tuple) else code
                marked = f"// BEGIN {hole}\n{code}\n// END {hole}\n"
                book.write(f"{program}/student{number}/{program}/answer.c", marked)
        book.make("grade", f"SUBMISSIONS={program}", f"NAME={program}", "CSV=marks.csv")
        rows = csv.DictReader(io.StringIO(book.read("marks.csv").lstrip("\ufeff")))
        return {(row["submission"], row["hole"]): row for row in rows}

    def mark_of(name):
        program, hole = ALL[name][:2]
        return marks_for(program)[f"student{[*ALL].index(name)}", hole]

    return mark_of


@pytest.mark.parametrize("program, hole", sorted(HOLES))
def test_every_hole_has_two_wrong_answers_and_a_right_one_of_its_own(program, hole):
    answers = [each[2:] for each in OURS.values() if each[:2] == (program, hole)]
    assert sum(bool(line) for line, _ in answers) >= 2
    assert any(not line and isinstance(code, str) for line, code in answers)


@pytest.mark.parametrize("name", ALL)
def test_an_answer_gets_its_verdict(mark_of, name):
    program, hole, line, _ = ALL[name]
    if line == "right" and HOLES[program, hole].shared:
        if not sanitizers.available("thread"):
            pytest.skip("only the thread sanitizer is sure to see a race")
    row = mark_of(name)
    said = " | ".join(row.values())
    assert row["passed"] == ("no" if line else "yes"), said
    if line != "outside":
        assert "does not compile" not in row["right"], said
    if line in row:
        assert row[line].startswith("NO:"), said


def test_a_race_is_told_with_the_students_line(mark_of):
    if not sanitizers.available("thread"):
        pytest.skip("there is no thread sanitizer here")
    said = mark_of("conv2d threads: the inner index is shared")["right"]
    assert re.search(r"student\d+/conv2d/answer.c:\d+: a race: .* be private", said)
