"""`make handout`: it has no solution, and a student can still work in it."""

import re
import tarfile
from pathlib import Path

import pytest
from book.grade.exercise import books_answer, exercise_names, holes_of
from conftest import NVCC, ROOT, Project, run


def pack(book, *settings, **options):
    given = ["ONLY=transpose,primes,n-body", "PYTHONPATH=tools", *settings]
    command = ["env", *given, "python3", "-B", "-m", "book", "handout"]
    return run(*command, cwd=book.root, **options)


def test_none_is_made_that_could_not_judge_technique(book, tmp_path):
    done = pack(book, "NVCC=/no/nvcc", f"BUILD={tmp_path}", status=1)
    assert "needs the simulator" in done.stderr


@pytest.fixture(scope="module")
def handout(book, tmp_path_factory):
    pack(book, *NVCC)
    project, folder = Project.__new__(Project), tmp_path_factory.mktemp("student")
    with tarfile.open(book.root / "build/handout.tar.gz") as archive:
        archive.extractall(folder)
    project.root = folder / "handout"
    return project


def test_no_answer_is_anywhere_in_it(handout):
    files = [path for path in handout.root.rglob("*") if path.is_file()]
    squeezed = {x: re.sub(r"[\s\\@]", "", x.read_text(errors="replace")) for x in files}
    for name in exercise_names():
        for hole in holes_of(name):
            parts = re.split(r"Use\(name=.*\)", books_answer(name, hole))
            answer = re.sub(r"[\s\\]", "", max(parts, key=len))
            leaks = [str(path) for path, text in squeezed.items() if answer in text]
            assert len(answer) > 20 and not leaks, (name, hole.name)
    assert not [path for path, text in squeezed.items() if "private(x" in text]
    assert not [
        x
        for x in files
        if {"solutions", "tests"} & {*x.relative_to(handout.root).parts}
    ]


def test_its_pages_link_only_to_what_it_has(handout):
    links = [
        page.parent / target
        for page in [handout.root / "README.md", *handout.root.glob("docs/*.md")]
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    ]
    assert len(links) > 5 and [x for x in links if not x.exists()] == []


def fill(handout, file, hole, code):
    handout.replace(file, f"// END {hole}\n", f"{code}\n// END {hole}\n")


def test_a_student_is_still_judged_against_the_books_counts(handout):
    handout.make("exercise", "NAME=transpose")
    file = "exercises/transpose/gpu.cu"
    direct = """if (i0 + y < n && j0 + x < n)
        out[(j0 + x) * n + i0 + y] = conjugate(in[(i0 + y) * n + j0 + x]);"""
    fill(handout, file, "tile", direct)
    said = " ".join(handout.make("grade", "NAME=transpose", status=2).stdout.split())
    assert "technique NO: 4,096 sectors stored (the book: 1,024)" in said

    for path in (handout.root / "exercises/transpose").rglob("*.cu*"):
        place = path.relative_to(handout.root / "exercises/transpose")
        home = Path("" if len(place.parts) > 1 else "transpose", place)
        path.write_text((ROOT / "tangled" / home).read_text())
    said = " ".join(handout.make("grade", "NAME=transpose").stdout.split())
    assert "2 of 2 holes passed" in said and "estimated for an H100" in said


def test_a_directive_is_judged_by_clauses_that_it_cannot_read(handout):
    handout.make("exercise", "NAME=primes")
    file, start = "exercises/primes/helper.c", "#pragma acc parallel loop"
    handout.replace(file, start, f"{start} collapse(2) reduction(+ : count)")
    said = " ".join(handout.make("grade", "NAME=primes", status=2).stdout.split())
    assert "lacks a clause private" in said
    handout.replace(file, "collapse(2)", "private(prime, x, y, ymax) collapse(2)")
    assert "1 of 3 holes" in handout.make("grade", "NAME=primes", status=2).stderr


def test_assignments_work_in_it(handout):
    handout.make("exercise", "NAME=n-body")
    assert "4 of 10 points" in handout.make("grade", "NAME=n-body").stdout
