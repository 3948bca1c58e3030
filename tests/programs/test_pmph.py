"""What the dependence, histogram and masked-matmul chapters promise beyond --check."""

import pytest
from book.tangle.source import Source
from conftest import BUILD, CHAPTERS, ROOT, Project, complaint, rows, run


def checked(program, *arguments, folder="bin"):
    return rows(run(BUILD / folder / program, "--check", "--csv", *arguments))


@pytest.mark.parametrize(
    "program, size, parallel, sequential",
    [("dependence", "9x6", 3, 7), ("operators", "10", 1, 2)],
)
def test_parallel_loops_survive_reordering_and_sequential_ones_break(
    program, size, parallel, sequential
):
    found = checked(program, "--size", size)
    kept = [float(r["error"]) for r in found if r["rung"] == "cpu_reordered"]
    broken = [float(r["error"]) for r in found if r["rung"] == "cpu_broken"]
    assert kept == [0] * 2 * parallel
    assert len(broken) == 2 * sequential and min(broken) > 0


def test_two_rows_that_share_the_scalars_go_wrong():
    (row,) = checked("operators", "--rung", "cpu_interleaved", 2)
    assert float(row["error"]) > 64


def test_dependence_says_when_it_overflows():
    assert run(BUILD / "bin/dependence", "--check").stderr == ""
    assert "overflow" in run(BUILD / "bin/dependence", "--check", 50, 100).stderr


def test_histogram_asks_each_device_for_its_cache_unless_told():
    rungs = ["--rung", "cpu_read,gpu_one_pass"]
    cpu, gpu = checked("histogram", *rungs, 10, folder="sim")
    assert gpu["size"] == "10x65536" and int(cpu["size"].split("x")[1]) > 2**18
    told = checked("histogram", *rungs, 10, 500, folder="sim")
    assert [row["size"] for row in told] == ["10x500"] * 2


@pytest.mark.parametrize("indices", ["uniform", "skewed", "awkward"])
def test_histogram_takes_every_pattern_of_indices(indices):
    found = checked("histogram", "--indices", indices, 50021, 30011, folder="sim")
    assert all(f"indices={indices}" in row["params"] for row in found)
    assert [row["verdict"] for row in found].count("ok") == 5


def test_a_table_too_large_for_one_round_takes_several():
    options = ["--rung", "gpu_partitioned", "--set", "widest=1", "--indices", "uniform"]
    (row,) = checked("histogram", *options, 5000, 2600, folder="sim")
    assert row["verdict"] == "ok"


def test_masked_matmul_takes_every_k():
    sizes = ",".join(f"33x{k}x5" for k in range(1, 33))
    found = checked("masked-matmul", "--size", sizes, folder="sim")
    assert [r["verdict"] for r in found if r["rung"] == "gpu_table"] == ["ok"] * 32


@pytest.mark.parametrize(
    "program, arguments, cause",
    [
        ("histogram", "10 95", "from 96"),
        ("histogram", "10 100 1", "expected the arguments N L"),
        ("histogram", "--indices odd 10 100", "one of uniform,skewed,awkward"),
        ("masked-matmul", "4 33 4", "K must be at most 32"),
    ],
)
def test_illegal_input_is_refused(program, arguments, cause):
    assert cause in complaint(
        run(BUILD / "bin" / program, *arguments.split(), status=2)
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    names = "dependence operators coalescing histogram masked-matmul".split()
    return Project(tmp_path_factory.mktemp("pmph"), *names)


@pytest.mark.parametrize(
    "chapter, old, new",
    [
        (
            "dependence",
            "A[k] = sqrtf(A[k - 1] * i * k);\n        for",
            "A[k] = sqrtf(A[k - 1] * (i * k));\n        for",
        ),
        ("operators", "accum += a[e] * a[e];", "accum += a[e] * a[e] * 1.00001F;"),
        (
            "coalescing",
            "sqrtf(accum) + at[e] * at[e];",
            "sqrtf(accum) * 1.000001F + at[e] * at[e];",
        ),
        (
            "histogram",
            "if (job->ind[i] - first < count) {\n#",
            "if (job->ind[i] - first < count && i != 20000 && i != 20001) {\n#",
        ),
        (
            "masked-matmul",
            "sums[t] += ab * (float)(h.x[i * h.n + q] != 0);",
            "sums[t] += ab * (float)(h.x[i * h.n + q] & 1);",
        ),
    ],
)
def test_a_slight_fault_fails_the_check(project, chapter, old, new):
    program = f"build/bin/{chapter}"
    files = Source(project.root / CHAPTERS[chapter].relative_to(ROOT)).files
    project.replace(next(x for x in files if old in x.read_text()), old, new)
    project.make(program)
    assert "is wrong" in run(project.root / program, "--check", status=1).stderr
