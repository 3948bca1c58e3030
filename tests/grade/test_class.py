"""`make grade` for a teacher: tables of marks, and a folder of submissions."""

import csv
import io
import os
import shutil
import signal
import socket
import subprocess
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from book.grade import sandbox
from conftest import ENVIRONMENT, NVCC

RIGHT = """// Größe: any comment
FOR (j, 0, M, SWAPPED_J)
    FOR (i, 0, N, SWAPPED_I) {
        B[i + 1][j + 1] = B[i][j] * A[i][2 * j];
        C[i][j + 1] = C[i][j] * A[i][2 * j + 1];
    }
"""
FILE = "stages.c"


@pytest.fixture(scope="module")
def book(book):
    for name in ("dependence", "matmul"):
        book.make("exercise", f"NAME={name}")
    return book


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


def test_a_table_is_never_written_over_another_file(book):
    book.write("roster.csv", "name,mark\nAnn,9\n")
    for name in (f"exercises/dependence/{FILE}", "roster.csv"):
        before = book.read(name)
        said = book.make("grade", "NAME=dependence", f"CSV={name}", status=2)
        assert "is kept" in said.stderr and book.read(name) == before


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
    blank = submit(book, tmp_path / "beside/dependence", "")
    shutil.make_archive(blank.with_name("handin"), "gztar", work.parent, work.name)
    expected = ["'007", '\'=HYPERLINK("x")', "beside", "nested", "tarred", "windows"]
    for _ in range(2):  # the second time, the table is in the folder
        assert verdicts(marks(book, tmp_path)) == dict.fromkeys(expected, "yes")


def test_what_cannot_be_graded_is_named_with_its_cause(book, tmp_path):
    submit(book, tmp_path / "twice/one", RIGHT)
    submit(book, tmp_path / "twice/two", "return;")
    (submit(book, tmp_path / "packed/dependence", "").parent / "done.rar").touch()
    (tmp_path / "cut.7z").touch()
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
        "cut.7z": "not a folder",
        "packed": "blank, and done.rar cannot be opened",
        "twice": "several copies that differ: one and two",
        "wide": "stages.c is in UTF-16",
    }
    found = marks(book, tmp_path, "NAME=dependence")
    assert verdicts(found) == dict.fromkeys(causes, "no")
    assert all(causes[row["student"]] in row["right"] for row in found)
    assert not list(tmp_path.parent.rglob("escaped.c"))


def test_a_helper_above_the_hole_goes_with_it(book, tmp_path):
    helpers = """#include <float.h>
#define TWICE(j) (2 * (j))
typedef struct { float a, b; } pair;
static float unused(void) { does not compile }
static float times(pair p) { return FLT_RADIX / 2 * p.a * p.b; }
"""
    code = RIGHT.replace(
        "B[i][j] * A[i][2 * j]", "times((pair){B[i][j], A[i][TWICE(j)]})"
    )
    path = submit(book, tmp_path / "ann", code) / FILE
    start = "void cpu_interchanged"
    path.write_text(path.read_text().replace(start, helpers + start))
    assert verdicts(marks(book, tmp_path)) == {"ann": "yes"}


FORGED = r"""
puts("rung,role,device,size,params,workers,verdict,error");
for (int i = 0; i < 99; i++) puts("cpu_interchanged,course,cpu,1x1,,1,ok,0");
puts("<sealed 1>rung,verdict\ncpu_interchanged,ok\n0.25</sealed>");
__builtin_exit(0);
"""


def test_no_answer_passes_by_what_it_prints_or_calls(book, tmp_path):
    glue = "#define GLUE(a, b) a##b\n"
    cases = {
        "prints": (FORGED, "ended before"),
        "calls": ("cpu_distributed(job);", "uses cpu_distributed"),
        "pastes": (f"{glue}GLUE(cpu_, distributed)(job);", "uses cpu_distributed"),
        "lifts": ("#undef cpu_distributed\ncpu_distributed(job);", "uses cpu_dis"),
        "seals": ("void print_sealed_rows(); print_sealed_rows();", "uses print_sea"),
        "forks": (f"int fork(void); if (fork()) {{ {RIGHT} }}", "uses fork"),
        "includes": ('#include "dependence/job.h"', "only the system's headers"),
        "replaces": (
            "} int fflush(FILE *f) { return 0; } void x(struct job *job) {"
            "size_t N = 1, M = 1; float A[1][1];",
            "defines fflush",
        ),
    }
    for name, (code, _) in cases.items():
        submit(book, tmp_path / name, code)
    found = {row["student"]: row for row in marks(book, tmp_path)}
    assert {row["passed"] for row in found.values()} == {"no"}
    for name, (_, cause) in cases.items():
        assert cause in found[name]["right"]


@pytest.mark.skipif(bool(sandbox.obstacle()), reason="bubblewrap does not work here")
def test_an_answer_reaches_no_other_file_and_no_network(book, tmp_path):
    other = submit(book, tmp_path / "class/ann", RIGHT) / FILE
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        reach = f"""
        struct sockaddr_in to = {{AF_INET, htons({port}), {{htonl(0x7f000001)}}}};
        fopen("{tmp_path}/escaped", "w");
        assert(!fopen("tangled/spoiled", "w") && !getenv("PASSWORD"));
        assert(!fopen("{other}", "r") && !fopen("{book.root}/Makefile", "r"));
        assert(connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to));
        #if __has_include("{other}")
        #error the compiler can see it
        #endif
        """
        path = submit(book, tmp_path / "class/bob", reach + RIGHT) / FILE
        path.write_text(f"#include <netdb.h>\n#include <stdlib.h>\n{path.read_text()}")
        found = marks(book, tmp_path / "class", "PASSWORD=secret")
    assert verdicts(found) == {"ann": "yes", "bob": "yes"}, found
    assert not (tmp_path / "escaped").exists()


def test_without_confinement_a_class_is_graded_only_if_told_to(book, tmp_path):
    submit(book, tmp_path / "class/ann", RIGHT)
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho no namespaces >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    path = f"PATH={tmp_path}:{os.environ['PATH']}"
    asked = ["grade", f"SUBMISSIONS={tmp_path}/class", path]
    assert "no namespaces" in book.make(*asked, "UNCONFINED=", status=2).stderr
    assert "1 of 1 holes passed" in book.make(*asked, "UNCONFINED=1").stdout


def test_two_runs_at_once_keep_to_their_own_answers(book, tmp_path):
    for number in range(4):
        submit(book, tmp_path / f"yes/{number}", RIGHT)
        submit(book, tmp_path / f"no/{number}", "")
    with ThreadPoolExecutor() as pool:
        runs = {v: pool.submit(marks, book, tmp_path / v) for v in ("yes", "no")}
    for verdict, found in runs.items():
        assert [row["passed"] for row in found.result()] == [verdict] * 4


def test_an_interrupted_run_keeps_its_marks_and_the_earlier_ones(book, tmp_path):
    submit(book, tmp_path / "cat", RIGHT)
    out = tmp_path / "marks.csv"
    asked = ["grade", f"SUBMISSIONS={tmp_path}", f"CSV={out}"]
    book.make(*asked)
    submit(book, tmp_path / "ann", RIGHT)
    submit(book, tmp_path / "bob", "for (;;) continue;")
    with subprocess.Popen(
        ["make", "WITHOUT=cuda", *NVCC, *asked],
        cwd=book.root,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as child:
        next(line for line in child.stdout if line.startswith(b"bob"))
        os.killpg(child.pid, signal.SIGINT)
    assert verdicts(table(out)) == {"ann": "yes", "bob": "", "cat": "yes"}
    assert not list(book.root.glob("build/grade/run-*"))


def test_a_hole_that_does_not_compile_costs_no_other(book, tmp_path):
    folder = shutil.copytree(book.root / "exercises/matmul", tmp_path / "ann")
    tile = """tile_a[y * t + x] = i < M && k0 + x < K ? A[i * K + k0 + x] : 0;
        tile_b[y * t + x] = k0 + y < K && j < N ? B[(k0 + y) * N + j] : 0;"""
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
