"""`make exercise` and `make grade`."""

import re
import shutil

import pytest
from conftest import PROGRAMS, ROOT

NAMES = sorted(path.parent.name for path in ROOT.glob("tangled/*/exercise.ini"))


def start(book, name):
    shutil.rmtree(book.root / "exercises" / name, ignore_errors=True)
    return book.make("exercise", f"NAME={name}").stdout


def grade(book, name, *settings, status):
    done = book.make("grade", f"NAME={name}", *settings, status=status)
    return " ".join((done.stdout + done.stderr).split())


def fill(book, file, hole, code):
    book.replace(f"exercises/{file}", f"// END {hole}\n", f"{code}\n// END {hole}\n")


def answer_as_the_book_does(book, name):
    """Only the files with holes change, so only they are compiled again."""
    folder = book.root / "exercises" / name
    for path in [*folder.glob("*.*"), *folder.glob("parperf/**/*")]:
        if path.is_file() and "// BEGIN" in path.read_text():
            home = name if path.parent == folder else path.parent.relative_to(folder)
            whole = book.read(f"tangled/{home}/{path.name}")
            path.write_text(whole.partition("\n")[2])


def test_every_programming_chapter_has_an_exercise():
    assert NAMES == [name for name in PROGRAMS if name not in ("estimates", "probes")]


@pytest.mark.parametrize("name", NAMES)
def test_untouched_holes_fail_and_the_books_answers_pass(book, name):
    holes = len(re.findall(rf"(?m)^exercises/{name}/\S+:\d+: ", start(book, name)))
    said = grade(book, name, status=2)
    assert holes and said.count("right NO:") == holes, said
    answer_as_the_book_does(book, name)
    said = grade(book, name, status=0)
    assert f"{holes} of {holes} holes passed" in said
    assert said.count("no GPU here") == said.count("no GPU here; estimated for an H100")


def test_a_right_but_uncoalesced_answer_fails_and_is_told_why(book):
    start(book, "transpose")
    direct = """if (i0 + y < n && j0 + x < n)
        out[(j0 + x) * n + i0 + y] = conjugate(in[(i0 + y) * n + j0 + x]);"""
    fill(book, "transpose/gpu.cu", "tile", direct)
    said = grade(book, "transpose", status=2)
    assert "right yes" in said and "technique NO: 4,096 sectors stored" in said
    assert "(the book: 1,024). The stores do not coalesce" in said


def test_one_hole_can_pass_before_another_is_started(book):
    start(book, "matmul")
    loops = """for (size_t i = i0; i < smaller(i0 + s, M); i++)
        for (size_t k = k0; k < smaller(k0 + s, K); k++)
            for (size_t j = j0; j < smaller(j0 + s, N); j++)
                job->c[i * N + j] += job->a[i * K + k] * job->b[k * N + j];"""
    fill(book, "matmul/cpu.c", "blocks", loops)
    said = grade(book, "matmul", status=2)
    assert "1 of 2 holes passed" in said
    assert re.search(r"speed [\d.]+ m?s at 512x512x512 .* the book's speed", said)


@pytest.mark.parametrize(
    "mistake, cause",
    [("no_such_name = 1;", "does not compile"), ("mask[-9] = 1;", "is outside")],
)
def test_errors_name_the_readers_own_line(book, mistake, cause):
    file = re.search(r"exercises/(\S+):\d+", start(book, "julia"))[1]
    fill(book, file, "pixel", mistake)
    line = book.line_of(f"exercises/{file}", mistake)
    said = grade(book, "julia", status=2)
    assert f"exercises/{file}:{line}:" in said and cause in said


@pytest.mark.parametrize(
    "mistake, cause",
    [
        ("for (;;) continue;", "still running"),
        ("__builtin_trap();", "It crashed"),
        ("__builtin_exit(0);", "ended before its results"),
        ('for (;;) __builtin_printf("%9999d", 1);', "printed more than 64 MiB"),
        (
            "for (;;) *(volatile char *)__builtin_malloc(999) = 1;",
            "more than 300 MB of memory",
        ),
    ],
)
def test_a_program_that_runs_wild_is_stopped_and_reported(book, mistake, cause):
    start(book, "dependence")
    fill(book, "dependence/stages.c", "interchange", mistake)
    limits = ["PATIENCE=2" if "continue" in mistake else "PATIENCE=60", "MEMORY=300"]
    assert cause in grade(book, "dependence", *limits, status=2)


@pytest.mark.parametrize(
    "mistake, cause",
    [
        ("memset(job->a, 0, 8 * M * N + 4000);", "a bad write (heap-buffer-overflow)"),
        ("volatile int big = 2147483647; big += (int)N;", "signed integer overflow"),
    ],
)
def test_a_fault_in_cpu_code_is_named_with_its_line(book, mistake, cause):
    start(book, "dependence")
    fill(book, "dependence/stages.c", "interchange", mistake)
    line = book.line_of("exercises/dependence/stages.c", mistake)
    said = grade(book, "dependence", status=2)
    assert f"right NO: exercises/dependence/stages.c:{line}: {cause}" in said


def test_a_right_answer_may_print(book):
    start(book, "julia")
    answer_as_the_book_does(book, "julia")
    line = "if (x < d && y < d)"
    printing = f'if (x + y == 0) printf("a, \\"b\\n at %d", (int)d);\n{line}'
    book.replace("exercises/julia/gpu.cu", line, printing)
    book.replace("exercises/julia/gpu.cu", "#include", "#include <stdio.h>\n#include")
    assert "1 of 1 holes passed" in grade(book, "julia", status=0)


def test_grading_may_build_in_another_folder(book):
    start(book, "julia")
    answer_as_the_book_does(book, "julia")
    assert "1 of 1 holes passed" in grade(book, "julia", "BUILD=other", status=0)


def test_a_rung_that_skips_itself_does_not_pass(book):
    start(book, "dependence")
    fill(book, "dependence/stages.c", "interchange", 'if (N > 1) skip_rung("no");')
    assert "right NO: It could not be run" in grade(book, "dependence", status=2)


def test_a_readers_work_is_never_overwritten(book):
    start(book, "julia")
    book.write("exercises/julia/notes.txt", "mine")
    assert "is kept" in book.make("exercise", "NAME=julia", "FORCE=1", status=2).stderr
    (book.root / "build").rename(book.root / "kept")
    book.make("clean")
    (book.root / "kept").rename(book.root / "build")
    assert book.read("exercises/julia/notes.txt") == "mine"


@pytest.mark.parametrize("name", ["", "../tools", "$(shell touch hacked)", "probes"])
def test_an_unknown_exercise_is_refused(book, name):
    for goal in ("exercise", "grade"):
        assert "one of: attention" in book.make(goal, f"NAME={name}", status=2).stderr
    assert not (book.root / "hacked").exists()


def test_grading_needs_an_exercise(book):
    shutil.rmtree(book.root / "exercises/tsp", ignore_errors=True)
    assert "run make exercise NAME=tsp" in grade(book, "tsp", status=2)
