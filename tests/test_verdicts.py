"""Plausible answers to the holes, and the line of the grade that each must fail.

A section of tests/answers/PROGRAM.ini is named for its hole. It has the `code` of an
answer, or says what to `replace` in the book's own and `by` what. `fails` names the
line, and is absent if the answer is right.
"""

import configparser
import csv
import os
import re
from pathlib import Path

import pytest
from book.grade import sanitizers
from book.grade.exercise import read_holes
from book.tangle import noweb
from conftest import CHAPTERS, ROOT, Project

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
    chapter = next(ROOT.glob(f"chapters/??-{program}.nw"))
    chunks = noweb.chunks_of(noweb.parse(chapter))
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
def book(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("verdicts") / "book", *CHAPTERS)
    project.make("tangle")
    return project


def mark_of(book, program, hole, code):
    if isinstance(code, tuple):
        code = changed(program, hole, *code)
    marked = f"// BEGIN {hole}\n{code}\n// END {hole}\n"
    book.write(f"{program}/student/{program}/answer.c", marked)
    book.make("grade", f"SUBMISSIONS={program}", f"NAME={program}", "CSV=marks.csv")
    rows = csv.DictReader(book.read("marks.csv").splitlines())
    return next(row for row in rows if row["hole"] == hole)


@pytest.mark.parametrize("program, hole", sorted(HOLES))
def test_every_hole_has_two_wrong_answers_and_a_right_one_of_its_own(program, hole):
    answers = [each[2:] for each in OURS.values() if each[:2] == (program, hole)]
    assert sum(bool(line) for line, _ in answers) >= 2
    assert any(not line and isinstance(code, str) for line, code in answers)


@pytest.mark.parametrize("name", ALL)
def test_an_answer_gets_its_verdict(book, name):
    program, hole, line, code = ALL[name]
    if line == "right" and HOLES[program, hole].shared:
        if not sanitizers.available("thread"):
            pytest.skip("only the thread sanitizer is sure to see a race")
    row = mark_of(book, program, hole, code)
    said = " | ".join(row.values())
    assert row["passed"] == ("no" if line else "yes"), said
    if line != "outside":
        assert "does not compile" not in row["right"], said
    if line in row:
        assert row[line].startswith("NO:"), said


def test_a_race_is_told_with_the_students_line(book):
    if not sanitizers.available("thread"):
        pytest.skip("there is no thread sanitizer here")
    program, hole, _, code = OURS["conv2d threads: the inner index is shared"]
    said = mark_of(book, program, hole, code)["right"]
    assert re.search(r"student/conv2d/answer.c:\d+: a race: .* be private", said)
