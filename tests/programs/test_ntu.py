"""The course's commands for transpose and conv2d."""

import random
import re

import pytest
from conftest import BUILD, complaint, rows, run

CONV = BUILD / "bin/conv2d"
TRANSPOSE = BUILD / "bin/transpose"
CORRECT = r"Correct!\nElapsed time: \d+\.\d\d us\n"
QUICKLY = ("--warm", "--repeat", 1)


def square(matrix):
    return f"{len(matrix)}\n" + "".join(" ".join(map(str, r)) + "\n" for r in matrix)


def files(folder, *texts):
    paths = [folder / f"it's {i}.txt" for i in range(len(texts))]
    for path, text in zip(paths, texts):
        path.write_bytes(text.encode())
    return paths


def convolve(m, k):
    w, p = len(m), len(k) // 2
    cells = [(a, b, x) for a, row in enumerate(k) for b, x in enumerate(row)]

    def at(i, j):
        return m[i][j] if 0 <= i < w and 0 <= j < w else 0

    return [
        [sum(x * at(i + a - p, j + b - p) for a, b, x in cells) for j in range(w)]
        for i in range(w)
    ]


@pytest.mark.parametrize("folder", ["bin", "sim"])
@pytest.mark.parametrize("w, k", [(1, 1), (3, 7), (20, 5), (33, 3)])
def test_every_rung_matches_the_definition(tmp_path, folder, w, k):
    rng = random.Random(w)
    m, f = (
        [[rng.randint(-999, 999) for _ in range(n)] for _ in range(n)] for n in (w, k)
    )
    paths = files(tmp_path, square(m), square(f), square(convolve(m, f)))
    done = run(BUILD / folder / "conv2d", *paths, "--rung", "all", "--csv", *QUICKLY)
    assert {row["verdict"] for row in rows(done)} == {"ok"}
    assert len({row["rung"] for row in rows(done)}) >= 8


def test_the_courses_convolution(course_data, tmp_path):
    matrix, three, five, answer = (
        course_data / f"conv2d/{name}.txt"
        for name in ("mat-256", "ker-3", "ker-5", "ans-256-3")
    )
    out = tmp_path / "out.txt"
    assert re.fullmatch(CORRECT, run(CONV, matrix, three, answer, "--out", out).stdout)
    assert out.read_bytes() == answer.read_bytes()
    assert run(CONV, matrix, five, answer, status=1).stdout == "Wrong!\n"
    for paths in ([matrix, three, answer], [matrix, five]):
        done = run(BUILD / "sim/conv2d", *paths, "--rung", "all")
        assert done.stdout == "Correct!\n"


def test_untidy_files_read_like_clean_ones(tmp_path):
    paths = files(tmp_path, "\ufeff2\r\n1\t2\r\n\r\n3  4", "1 -2", "2 -2 -4 -6 -8")
    assert re.fullmatch(CORRECT, run(CONV, *paths, *QUICKLY).stdout)


@pytest.mark.parametrize("answer", ["2 2 4 6 9", "1 2", "3" + " 2" * 9])
def test_a_wrong_answer_is_status_1_and_nothing_is_written(tmp_path, answer):
    paths = files(tmp_path, "2 1 2 3 4", "1 2", answer, "mine")
    done = run(CONV, *paths[:3], "--out", paths[3], status=1)
    assert done.stdout == "Wrong!\n" and paths[3].read_text() == "mine"


@pytest.mark.parametrize(
    "texts, cause",
    [
        (["1 1", "2 1 1 1 1"], "1.txt: the filter's side must be odd"),
        (["2 1 2 3      ", "1 1"], "0.txt:1: the file ends"),
        (["1 1 2", "1 1"], "expected the end of the file"),
        (["1 1.5", "1 1"], "found '1.5'"),
        (["0", "1 1"], "the length of a side"),
        (["100000 1", "1 1"], "too short"),
        (["1 1073741824", "1 2"], "cannot overflow"),
        (["1 -1", "1 -2147483648"], "cannot overflow"),
        (["1 1", "1 1", "2 1 x 1 1"], "found 'x'"),
        (["1 1"], "expected MATRIX FILTER"),
    ],
)
def test_bad_convolution_input_is_refused(tmp_path, texts, cause):
    done = run(CONV, *files(tmp_path, *texts), status=2)
    assert cause in complaint(done) and done.stdout == ""


def test_the_largest_sum_that_fits_is_allowed(tmp_path):
    paths = files(tmp_path, "1 -1", "1 2147483647", "1 -2147483647")
    assert run(CONV, *paths, *QUICKLY).stdout.startswith("Correct!")


def test_an_even_filter_is_not_generated():
    assert "must be odd" in complaint(run(CONV, "--size", "8x4", status=2))


def test_the_slower_ceiling_is_the_one_that_counts():
    chosen = "cpu_registers,cpu_copy,cpu_madds"
    done = run(CONV, "--size", "512x15", "--rung", chosen, *QUICKLY)
    ours, *ceilings = done.stdout.splitlines()[-3:]
    own, *bounds = (float(re.search(r"\d\.\d{7}", x)[0]) for x in (ours, *ceilings))
    share = float(ours.split()[-1].rstrip("%"))
    assert share == pytest.approx(100 * max(bounds) / own, rel=0.02, abs=0.1)


def test_transpose_ends_with_the_courses_two_lines():
    done = run(TRANSPOSE, 37, 3, "--warm")
    assert re.search(
        r"Correct!\nAverage conjugate transpose time: \d+\.\d\d us\n$", done.stdout
    )
    measured = rows(run(TRANSPOSE, 37, 3, "--warm", "--csv"))
    assert {(row["size"], row["samples"]) for row in measured} == {("37", "3")}


@pytest.mark.parametrize("arguments", ["0", "8 0", "8x8", "8 1 1", "1048576"])
def test_bad_transpose_arguments_are_refused(arguments):
    assert complaint(run(TRANSPOSE, *arguments.split(), status=2))


def test_the_transpositions_counts_are_those_worked_out_by_hand():
    chosen = "gpu_naive,gpu_shared,gpu_padded"
    done = run(BUILD / "sim/transpose", 32, "--count", "--csv", "--rung", chosen)
    names = ("load_sectors", "store_sectors", "shared_load_passes")
    each_warp = [[int(row[name]) / 32 for name in names] for row in rows(done)]
    assert each_warp == [[8, 32, 0], [8, 8, 32], [8, 8, 2]]
