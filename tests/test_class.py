"""`make grade` for a teacher: tables of marks, and a folder of submissions."""

import csv
import io
import shutil
import tarfile
import zipfile

import pytest
from conftest import CHAPTERS, Project

RIGHT = """// Größe: any comment
FOR (j, 0, M, SWAPPED_J)
    FOR (i, 0, N, SWAPPED_I) {
        B[i + 1][j + 1] = B[i][j] * A[i][2 * j];
        C[i][j + 1] = C[i][j] * A[i][2 * j + 1];
    }
"""
FILE = "stages.c"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("class") / "my book", *CHAPTERS)
    for name in ("dependence", "matmul"):
        project.make("exercise", f"NAME={name}")
    return project


def answered(book, code):
    text = book.read(f"exercises/dependence/{FILE}")
    return text.replace("// END interchange", f"{code}\n// END interchange")


def submit(book, folder, code, encoding="utf-8", newline="\n"):
    shutil.copytree(book.root / "exercises/dependence", folder)
    text = answered(book, code).replace("\n", newline)
    (folder / FILE).write_bytes(text.encode(encoding))
    return folder


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def marks(book, folder, *settings):
    out = folder / "marks $(x).csv"
    book.make("grade", f"SUBMISSIONS={folder}", f"CSV={out}", *settings)
    return table(out)


def verdicts(found):
    return {row["student"]: row["passed"] for row in found}


def test_a_readers_own_marks_go_to_a_table_even_when_they_fail(book, tmp_path):
    out = tmp_path / "mine.csv"
    book.make("grade", "NAME=dependence", f"CSV={out}", "AUTHOR==1+1", status=2)
    (row,) = table(out)
    assert (row["student"], row["program"]) == ("'=1+1", "dependence")
    assert (row["hole"], row["passed"]) == ("interchange", "no")


def test_a_table_is_never_written_over_a_source(book):
    source = f"exercises/dependence/{FILE}"
    said = book.make("grade", "NAME=dependence", f"CSV={source}", status=2)
    assert "is kept" in said.stderr and "BEGIN" in book.read(source)


def test_every_submission_gets_its_row_whatever_it_does(book, tmp_path):
    cases = {
        "hangs": ("for (;;) continue;", "still running"),
        "crashes": ("__builtin_trap();", "It crashed"),
        "greedy": ("for (;;) *(volatile char *)__builtin_malloc(999) = 1;", "memory"),
        "quits": (f"if (N > 9) __builtin_exit(0);\n{RIGHT}", "ended before"),
        "typo": ("no_such_name = 1;", f"does not compile: typo/{FILE}:"),
        "zoë": (RIGHT, "yes"),
    }
    for name, (code, _) in cases.items():
        submit(book, tmp_path / name, code)
    found = {r["student"]: r for r in marks(book, tmp_path, "PATIENCE=9", "MEMORY=300")}
    assert [name for name, row in found.items() if row["passed"] == "yes"] == ["zoë"]
    assert all(cause in found[name]["right"] for name, (_, cause) in cases.items())
    line = answered(book, "HERE").partition("HERE")[0].count("\n") + 1
    assert f"typo/{FILE}:{line}:" in found["typo"]["right"]


def test_only_the_text_of_the_hole_is_taken(book, tmp_path):
    rubric = submit(book, tmp_path / "rubric", "") / "exercise.ini"
    rubric.write_text("[interchange]\nchunk = x\ntask = x\nrung = cpu_distributed\n")
    checker = submit(book, tmp_path / "checker", RIGHT) / "main.c"
    checker.write_text(checker.read_text() + "#error this file is not used\n")
    (tmp_path / "link").mkdir()
    (tmp_path / "link" / FILE).symlink_to(tmp_path / "checker" / FILE)
    found = marks(book, tmp_path, "NAME=dependence")
    assert verdicts(found) == {"checker": "yes", "link": "no", "rubric": "no"}


def test_work_is_found_however_it_was_saved_and_packed(book, tmp_path):
    work = submit(book, tmp_path / "nested/exercises/dependence", RIGHT)
    submit(book, work.with_name("first try"), "")
    submit(book, tmp_path / "windows", RIGHT, "cp1252", "\r\n")
    submit(book, tmp_path / '=HYPERLINK("x")', RIGHT, "utf-8-sig")
    shutil.make_archive(tmp_path / "007", "zip", work)
    shutil.make_archive(tmp_path / "tarred", "gztar", work.parent)
    (tmp_path / "tarred.pdf").write_text("")
    expected = ["'007", '\'=HYPERLINK("x")', "nested", "tarred", "windows"]
    for _ in range(2):  # the second time, the table is in the folder
        assert verdicts(marks(book, tmp_path)) == dict.fromkeys(expected, "yes")


def test_what_cannot_be_graded_is_named_with_its_cause(book, tmp_path):
    submit(book, tmp_path / "twice/one", RIGHT)
    submit(book, tmp_path / "twice/two", "")
    submit(book, tmp_path / "wide", RIGHT, "utf-16")
    (tmp_path / "empty").mkdir()
    (tmp_path / "essay.docx").write_text("")
    whole = shutil.make_archive(tmp_path / "cut", "gztar", tmp_path / "twice/one")
    with open(whole, "r+b") as file:
        file.truncate(file.seek(-6, io.SEEK_END))
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr(FILE, " " * 2_000_000)
    with tarfile.open(tmp_path / "escape.tar", "w") as escape:
        escape.addfile(tarfile.TarInfo("../escaped.c"))
    causes = {
        "bomb": "larger than 1 MB",
        "cut": "cannot be read",
        "empty": "No source file",
        "escape": "No source file",
        "essay.docx": "not a folder",
        "twice": "several copies: one and two",
        "wide": "UTF-8",
    }
    found = marks(book, tmp_path, "NAME=dependence")
    assert verdicts(found) == dict.fromkeys(causes, "no")
    assert all(causes[row["student"]] in row["right"] for row in found)
    assert not list(tmp_path.parent.rglob("escaped.c"))


def test_a_hole_that_does_not_compile_costs_no_other(book, tmp_path):
    folder = shutil.copytree(book.root / "exercises/matmul", tmp_path / "ann")
    tile = """tile_a[y * t + x] = i < m && k0 + x < n ? A[i * n + k0 + x] : 0;
        tile_b[y * t + x] = k0 + y < n && j < p ? B[(k0 + y) * p + j] : 0;"""
    for path in folder.glob("*.c*"):
        text = path.read_text().replace("// END blocks", "oops\n// END blocks")
        path.write_text(text.replace("// END tiles", f"{tile}\n// END tiles"))
    found = marks(book, tmp_path)
    assert [(r["hole"], r["passed"]) for r in found] == [
        ("blocks", "no"),
        ("tiles", "yes"),
    ]


@pytest.mark.parametrize("name, cause", [("absent", "not a folder"), ("", "holds no")])
def test_a_folder_with_no_submissions_is_refused(book, tmp_path, name, cause):
    done = book.make("grade", f"SUBMISSIONS={tmp_path / name}", status=2)
    assert cause in done.stderr
