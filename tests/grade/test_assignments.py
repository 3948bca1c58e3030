"""The assignments: each threshold has a solution, and wrong files get nothing."""

import csv
import re
import shutil
import tarfile

import pytest
from book.grade import speeds
from book.grade.assignments import read_assignment
from conftest import CHAPTERS, ROOT, run

ALL = {
    path.parent.name: read_assignment(path.parent)
    for path in sorted(ROOT.glob("assignments/*/assignment.ini"))
}
# The solution to spoil, what to replace and by what, and the line that must fail.
WRONG = {
    "align": [("bits", "(m + 63) / 64", "m / 64 + (m < 64)", "right")],
    "all-reduce": [
        ("doubling", "extra == MPI_PROC_NULL ? 0 : n", "0", "right"),
        (
            "ring",
            "free(theirs);",
            "MPI_Send(sums, 1, MPI_UINT32_T, next, 7, MPI_COMM_WORLD);",
            "right",
        ),
    ],
    "k-means": [
        ("vectors", "counts[c] ?", "1 ?", "right"),
        ("threads", "calloc(k,", "calloc(k - (k == 37),", "clean"),
    ],
    "layer-norm": [("registers", "__syncthreads();", "", "right clean")],
    "median": [("sliding", "seen <= half", "seen < half", "right")],
    "merge": [("coalesced", "a[i] <= b[count", "a[i] < b[count", "right")],
    "n-body": [("threads", "(n + 3) / 4", "n / 4 + (n < 4)", "right")],
    "parallel-sort": [("neighbours", "round < ranks", "round < ranks / 2", "right")],
    "top-k": [("filter", " || (s->kept[j] == key && j < i)", "", "right")],
}


def marks(book, folder, *settings):
    out = folder / "marks.csv"
    book.make("grade", f"SUBMISSIONS={folder}", f"CSV={out}", "PATIENCE=60", *settings)
    found = {}
    with out.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            found.setdefault(row["student"], {})[row["hole"]] = row
    return found


def passed(lines):
    return [name for name, row in lines.items() if row["passed"] == "yes"]


def spoilt(path, old, new):
    pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", old)))
    text, count = re.subn(pattern, lambda _: new, path.read_text())
    assert count == 1, old
    return text


def solution(name, level):
    return ALL[name].folder / "solutions" / f"{level}{ALL[name].suffix}"


@pytest.mark.parametrize("name", ALL)
def test_each_solution_earns_its_thresholds_and_wrong_ones_none(book, tmp_path, name):
    task, levels = ALL[name], [level.name for level in ALL[name].levels]
    for path in [task.start, *(solution(name, level) for level in levels)]:
        shutil.copy(path, tmp_path)
    for number, (level, old, new, _) in enumerate(WRONG[name]):
        text = spoilt(solution(name, level), old, new)
        (tmp_path / f"wrong{number}{task.suffix}").write_text(text)
    found = marks(book, tmp_path, f"NAME={name}")

    assert 3 <= len(levels) <= 4 and passed(found["start"]) == ["right", "clean"]
    assert "Read " in found["start"][levels[0]]["speed"]
    for count, level in enumerate(levels, 1):
        due, got = ["right", "clean", *levels[:count]], passed(found[level])
        # A processor unlike ours may take a solution past the next threshold too.
        assert (got[: len(due)] if task.kind == "openmp" else got) == due, found[level]
    for number, (*_, fails) in enumerate(WRONG[name]):
        lines = found[f"wrong{number}"]
        first = next(line for line in lines if line not in passed(lines))
        assert first in fails.split() and not {*levels} & {*passed(lines)}, lines
        assert "compile" not in lines[first]["right"]


def test_a_send_that_must_be_buffered_is_right_but_not_clean(book, tmp_path):
    both_send_first = """int got = 0, from = (rank + ranks - 1) % ranks;
    MPI_Send(&n, 1, MPI_INT, next, 7, MPI_COMM_WORLD);
    MPI_Recv(&got, 1, MPI_INT, from, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);"""
    text = spoilt(solution("all-reduce", "ring"), "free(theirs);", both_send_first)
    (tmp_path / "ann.c").write_text(text)
    lines = marks(book, tmp_path, "NAME=all-reduce", "PATIENCE=20")["ann"]
    assert passed(lines) == ["right"] and "rank waiting" in lines["clean"]["right"]


def test_the_sections_to_read_exist():
    places = [level.read for task in ALL.values() for level in task.levels]
    for chapter, heading in (x.split("/") for x in [*places, *speeds.READING.values()]):
        path = CHAPTERS[chapter]
        text = "".join(
            x.read_text() for x in [path, *path.with_suffix("").glob("*.nw")]
        )
        assert re.search(rf"(?m)^#+ {re.escape(heading)}", text), heading


def test_the_syllabus_sets_every_assignment():
    syllabus = (ROOT / "docs/syllabus.md").read_text()
    assert all(f"`{name}`" in syllabus for name in ALL)


def test_the_estimate_is_not_fooled(book, tmp_path):
    for path in ROOT.glob("tests/tricks/*/*.cu"):
        marked = f"// ASSIGNMENT {path.parent.name}\n{path.read_text()}"
        (tmp_path / path.name).write_text(marked)
    copy = "float x[4]; cudaMemcpy(x, bodies, 16, cudaMemcpyDeviceToHost);\npull<<<"
    text = spoilt(ALL["n-body"].start, "pull<<<", copy)
    (tmp_path / "host.cu").write_text(f"// ASSIGNMENT n-body\n{text}")
    found = marks(book, tmp_path)
    assert "uses cudaMemcpy" in found["host"]["right"]["right"]
    for name in ("relay", "one-launch"):
        assert "waits for another block" in found[name]["right"]["right"]
    assert "bound by atomics" in found["atomics"]["floats"]["speed"]
    assert "threads" not in passed(found["one-lane"])


def test_a_file_may_not_call_the_checker_or_mpis_own_answer(book, tmp_path):
    start = ALL["all-reduce"].start.read_text().partition("{")[0]
    cases = {
        "MPI_Allreduce": "MPI_Allreduce(mine, sums, n, MPI_INT, MPI_SUM, 0);",
        "start_clock": "void start_clock(int); start_clock(0);",
        "fopen": 'void *fopen(const char *, const char *); *sums = !fopen("x", "r");',
    }
    for name, code in cases.items():
        (tmp_path / f"{name}.c").write_text(f"{start}{{ {code} }}\n")
    found = marks(book, tmp_path, "NAME=all-reduce")
    assert all(f"uses {name}," in found[name]["right"]["right"] for name in cases)


def test_a_reader_starts_grades_and_hands_in(book, tmp_path):
    book.make("exercise", "NAME=n-body")
    assert "| threads | 2 | at most" in book.read("exercises/n-body/task.md")
    mine = "exercises/n-body/n-body.cu"
    book.replace(mine, "if (i >= n)", "if (i > n)")
    said = " ".join(book.make("grade", "NAME=n-body", status=2).stdout.split())
    assert re.search(rf"right NO: {mine}:\d+: kernel pull", said)

    book.write(mine, solution("n-body", "floats").read_text())
    assert "6 of 10 points" in book.make("handin", "NAME=n-body", "AUTHOR=Ann").stdout
    pdf = run("pdftotext", book.root / "build/handin-n-body.pdf", "-").stdout
    assert "sqrtf(squared)" in pdf and "6 of 10 points" in pdf
    shutil.copy(book.root / "build/handin-n-body.tar.gz", tmp_path / "ann.tar.gz")
    assert passed(marks(book, tmp_path)["ann"]) == ["right", "clean", "floats"]


@pytest.fixture
def private(tmp_path):
    """A teacher's own, with a hidden input that its checker reads."""
    folder = shutil.copytree(ALL["n-body"].folder, tmp_path / "my $(course)/stars")
    reads = """
    FILE *file = stars ? fopen(stars, "r") : NULL;
    for (size_t e = 0; file && fscanf(file, "%f", j->bodies + e) == 1;)
        e++;
    for (size_t i = 0; i < j->n; i++)
        j->bodies"""
    checker = folder / "checker.c"
    text = spoilt(checker, "for (size_t i = 0; i < j->n; i++) j->bodies", reads)
    text = text.replace("static void call", "const char *stars;\nstatic void call")
    extra = 'ASSIGNMENT(.extras = {{"stars", "", &stars}}, '
    checker.write_text(text.replace("ASSIGNMENT(", extra))
    (folder / "assignment.ini").write_text("[assignment]\nkind = cuda\nright = 7\n")
    (folder / "hidden").mkdir()
    (folder / "hidden/far.txt").write_text("0 0 0 1\n31337 0 0 1\n")
    (folder / "hidden/checks.txt").write_text("--size 2 --stars hidden/far.txt\n")
    return folder


def test_a_teachers_own_has_hidden_inputs_that_stay_hidden(book, private, tmp_path):
    (tmp_path / "class").mkdir()
    shutil.copy(private / "start.cu", tmp_path / "class/ann.cu")
    lazy = spoilt(private / "start.cu", "+= d[t] * d[t]", "+= fmin(d[t] * d[t], 9.0)")
    (tmp_path / "class/bob.cu").write_text(lazy)
    found = marks(
        book, tmp_path / "class", "NAME=stars", f"ASSIGNMENTS={private.parent}"
    )
    assert [row["points"] for row in found["ann"].values()] == ["7", "1"]
    assert found["bob"]["right"]["right"] == "NO: It fails one of the hidden checks."
    assert not list(book.root.glob("build/grade/*/tangled/assignment"))

    settings = {"ASSIGNMENTS": str(private), "ONLY": "stars", "PYTHONPATH": "tools"}
    run("python3", "-B", "-m", "book", "handout", cwd=book.root, env=settings)
    with tarfile.open(book.root / "build/handout.tar.gz") as archive:
        names = [name for name in archive.getnames() if "/stars/" in name]
    assert len(names) == 6 and not re.search("hidden|solutions", " ".join(names))


@pytest.mark.parametrize(
    "declared, cause",
    [
        ("kind = hip", "kind is cuda, openmp or mpi"),
        ("kind = cuda\nright = many", "right is a whole number"),
        ("kind = cuda\n[fast]\nfaster = 2", "faster is not one of"),
        ("kind = cuda\n[fast]\nmicroseconds = 2", "arguments in run"),
        ("kind = cuda\nrun = 9\n[fast]\nmicroseconds = 2,5", "not a plain number"),
    ],
)
def test_a_mistake_in_a_declaration_is_named(book, private, declared, cause):
    (private / "assignment.ini").write_text(f"\ufeff[assignment]\r\n{declared}\r\n")
    done = book.make("exercise", "NAME=stars", f"ASSIGNMENTS={private}", status=2)
    assert cause in done.stderr and "assignment.ini" in done.stderr
