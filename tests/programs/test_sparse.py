"""`sparse` and `graphs` on Matrix Market files, and the solver over MPI."""

import math
import os
import random
from collections import deque
from pathlib import Path

import pytest
from book.run.mpi import on_this_host
from conftest import BUILD, complaint, configured, rows, run

SAMPLES = sorted(
    Path(os.environ.get("COURSE_DATA") or "/absent").glob("matrices/*.mtx")
)
BANNER = "%%MatrixMarket matrix "
both_builds = pytest.mark.parametrize("build", ["bin", "sim"])


def column(numbers):
    return f"array real general\n{len(numbers)} 1\n" + "".join(
        f"{x}\n" for x in numbers
    )


def numbers_in(path):
    banner, sizes, *lines = path.read_text().splitlines()
    assert banner.startswith(BANNER + "array") and banner.endswith(" general")
    assert math.prod(map(int, sizes.split())) == len(lines)
    return [float(line) for line in lines]


def save(folder, name, text):
    data = text if isinstance(text, bytes) else (BANNER + text).encode()
    (folder / name).write_bytes(data)
    return folder / name


def multiply(folder, matrix, vector, build="bin", status=0):
    files = save(folder, "a.mtx", matrix), save(folder, "x.mtx", vector)
    done = run(BUILD / build / "sparse", *files, folder / "y.mtx", status=status)
    return numbers_in(folder / "y.mtx") if status == 0 else done


@both_builds
@pytest.mark.parametrize(
    "matrix, due",
    [
        (
            "coordinate real general\n2 3 4\n2 3 1.5\n1 2 -2\n2 3 .5\n2 1 1e0\n",
            [-20, 201],
        ),
        ("coordinate integer symmetric\n3 3 3\n1 1 2\n3 1 -1\n2 3 4\n", [-98, 400, 39]),
        ("coordinate pattern general\n1 3 3\n1 3\n1 1\n1 3\n", [201]),
        ("coordinate real skew-symmetric\n3 3 2\n2 1 3\n3 3 0\n", [-30, 3, 0]),
        ("coordinate real general\n2 3 0\n", [0, 0]),
        ("array real general\n2 3\n1\n2\n3\n4\n5\n6\n", [531, 642]),
        ("array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", [321, 542, 653]),
        ("array real skew-symmetric\n3 3\n1\n2\n3\n", [-210, -299, 32]),
        (
            "coordinate real general\n2 3 2\n1 1 -inf\n2 2 1e-320\n",
            [-math.inf, 10 * 1e-320],
        ),
    ],
)
def test_each_form_gives_its_product(tmp_path, build, matrix, due):
    assert multiply(tmp_path, matrix, column([1, 10, 100]), build) == due


ONE = "coordinate real general\n1 2 1\n1 2 0.1\n"


@pytest.mark.parametrize(
    "vector",
    [
        "coordinate real general\n2 1 1\n2 1 3\n",
        "array integer general\n1 2\n7\n3\n",
        "array real general\n2 1\nnan\n3\n",
        b"\xef\xbb\xbf%%matrixmarket MATRIX Array Real General\r\n"
        b"%\xe9\r\n\r\n 2\t1\r\n7\r\n+3.",
        b"%%MatrixMarket matrix array real general\r2 1\r7\r% between\r3\r\r",
    ],
)
def test_a_vector_as_people_save_it(tmp_path, vector):
    assert multiply(tmp_path, ONE, vector) == [0.1 * 3]


def test_the_order_of_repeats_changes_no_bit(tmp_path):
    lines = ["1 1 1e16\n", "1 1 1\n", "1 1 -1e16\n", "1 1 0.1\n"]
    answers = set()
    for seed in range(4):
        random.Random(seed).shuffle(lines)
        matrix = "coordinate real general\n1 1 4\n" + "".join(lines)
        answers.update(multiply(tmp_path, matrix, column([1])))
    assert len(answers) == 1


@pytest.mark.parametrize(
    "matrix, cause",
    [
        ("coordinate complex general\n2 2 0\n", "a.mtx:1: 'complex' is not supported"),
        ("coordinate real hermitian\n2 2 0\n", "'hermitian' is not supported"),
        (b"%%MatrixMarket vector array real general\n2\n", "'vector' is not supported"),
        ("array pattern general\n2 2\n", "a pattern cannot be 'array'"),
        ("coordinate real\n2 2 0\n", "banner in 5 words, found 4"),
        (b"2 2 1\n1 1 1\n", "does not begin with %%MatrixMarket"),
        (b"", "does not begin with"),
        ((BANNER + ONE).encode("utf-16"), "UTF-16"),
        ("coordinate real general\n% no more\n", "ends where its sizes"),
        ("coordinate real symmetric\n3 2 0\n", "not square"),
        ("coordinate real general\n2 2 1\n0 1 1\n", "a.mtx:3: expected a row"),
        ("coordinate real general\n2 2 1\n1 3 1\n", "from 1 to 2), found '3'"),
        (
            "coordinate real general\n2 2 2\n1 1\n1 2 2 2\n",
            ":3: expected an entry in 3",
        ),
        ("coordinate real general\n2 2 1\n1 1 1,5\n", "found '1,5'"),
        ("coordinate real general\n2 2 1\n1 1 1e999\n", "that a double can hold"),
        ("coordinate real general\n2 2 1\n1 1 " + "1" * 200, "too long"),
        ("coordinate integer general\n2 2 1\n1 1 1.5\n", "a whole number"),
        ("coordinate real skew-symmetric\n2 2 1\n1 1 4\n", "4 on its diagonal"),
        ("coordinate real general\n2 2 2\n1 1 1\n", "ends after 1 of 2"),
        ("coordinate real general\n2 2 1\n1 1 1\n2 2 1\n", "more entries than the 1"),
        ("coordinate real general\n2 2 2000000000\n1 1 1\n", "too short"),
        ("array real general\n2000000000 2000000000\n1\n", "too short"),
        ("coordinate real general\n9999999999 2 0\n", "expected the rows"),
        ("coordinate real general\n2 3 0\n", "is 2 by 1, but"),
    ],
)
def test_a_bad_file_is_named_and_the_old_output_is_kept(tmp_path, matrix, cause):
    (tmp_path / "y.mtx").write_text("kept")
    assert cause in complaint(multiply(tmp_path, matrix, column([1, 2]), status=2))
    assert (tmp_path / "y.mtx").read_text() == "kept"


def test_the_output_is_never_an_input(tmp_path):
    a = save(tmp_path, "a", "array real general\n1 1\n2\n")
    for command in (["sparse", a, a, a], ["graphs", a, 1, a]):
        done = run(BUILD / "bin" / command[0], *command[1:], status=2)
        assert "also an input" in complaint(done)


def entries_of(path):
    """Its shape, and its (row, column, value)s from 0. Arrays must be general."""
    text = path.read_text()
    _, _, form, _, symmetry = text.split()[:5]
    sizes, *lines = (x.split() for x in text.splitlines() if x.strip() and x[0] != "%")
    m, n = map(int, sizes[:2])
    if form == "array":
        return m, n, [(k % m, k // m, float(x)) for k, (x,) in enumerate(lines)]
    listed = [(int(i) - 1, int(j) - 1, float(*x or [1])) for i, j, *x in lines]
    sign = {"general": 0, "symmetric": 1, "skew-symmetric": -1}[symmetry]
    return m, n, listed + [(j, i, sign * x) for i, j, x in listed if sign and i != j]


@both_builds
@pytest.mark.parametrize("path", SAMPLES, ids=[path.stem for path in SAMPLES])
def test_a_public_matrix(tmp_path, build, path):
    m, n, entries = entries_of(path)
    x, due = [math.sin(j + 1) for j in range(n)], [0.0] * m
    for i, j, value in entries:
        due[i] += value * x[j]
    got = multiply(tmp_path, path.read_bytes(), column(x), build)
    assert got == pytest.approx(due, abs=1e-12)


def search(folder, path, source, build="bin"):
    run(BUILD / build / "graphs", path, source, folder / "tree.mtx")
    both = numbers_in(folder / "tree.mtx")
    return both[: len(both) // 2], both[len(both) // 2 :]


@both_builds
def test_edges_go_both_ways_and_an_island_is_not_reached(tmp_path, build):
    path = save(
        tmp_path, "g", "coordinate pattern general\n5 5 4\n1 2\n3 2\n3 3\n4 5\n"
    )
    assert search(tmp_path, path, 3, build) == ([2, 1, 0, -1, -1], [2, 3, 3, -1, -1])


@both_builds
@pytest.mark.parametrize("path", SAMPLES, ids=[path.stem for path in SAMPLES])
def test_a_public_graph(tmp_path, build, path):
    m, n, entries = entries_of(path)
    if m != n:
        done = run(BUILD / build / "graphs", path, 1, tmp_path / "tree", status=2)
        assert "square" in complaint(done)
        return
    near = [set() for _ in range(n)]
    for i, j, _ in entries:
        near[i].add(j), near[j].add(i)
    due, queue = {1: 0}, deque([1])
    while queue:
        v = queue.popleft()
        for u in near[v] - due.keys():
            due[u] = due[v] + 1
            queue.append(u)
    depths, parents = search(tmp_path, path, 2, build)
    assert depths == [due.get(v, -1) for v in range(n)]
    for v in due.keys() - {1}:
        assert parents[v] - 1 in near[v] and due[parents[v] - 1] == due[v] - 1


@pytest.mark.skipif(not configured("MPIRUN"), reason="there is no MPI")
@pytest.mark.parametrize("ranks", [2, 5])
def test_the_solver_takes_as_many_iterations_on_several_ranks(ranks):
    how = ["--rung", "cpu_cg,cpu_cg_ranks", "--matrix", "poisson", "--check", "--csv"]
    command = [BUILD / "bin/sparse", *how, "--size", "1,45,845"]
    launcher = [*on_this_host(configured("MPIRUN")), "-n", ranks]
    found = rows(run(*launcher, *command, env={"OMP_NUM_THREADS": "1"}))
    assert [row["verdict"] for row in found] == ["ok"] * 6
    counts = [int(row["notes"].partition("iterations=")[2]) for row in found]
    assert all(abs(a - b) <= 1 for a, b in zip(counts[::2], counts[1::2]))
