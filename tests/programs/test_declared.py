"""What the harness does for a program that only declares its buffers."""

import pytest
from conftest import BUILD, Project, complaint, rows, run


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("declared"))
    project.add_program("declared", "declared", "")
    project.make("build/bin/declared", "SANITIZE=1")
    return project.root / "build/bin/declared"


def test_the_inputs_follow_the_seed(program):
    command = [program, "--rung", "idle", "--size", "5x7", "--check", "--seed"]
    one, again, other = (run(*command, seed, status=1).stderr for seed in (1, 1, 2))
    assert one == again != other


def test_the_work_is_the_bytes_of_the_inputs_and_outputs(program):
    (row,) = rows(run(program, "--rung", "right", "--size", "5x7", "--csv", "--warm"))
    assert (float(row["work"]), row["unit"]) == (4 * (35 + 35 + 5), "B")


@pytest.mark.parametrize(
    "rung, cause",
    [
        ("idle", "thirds[0][0] is -nan, not"),
        ("not_a_number", "thirds[1][2] is nan, not"),
        ("past_the_bound", "thirds[4][6] is "),
        ("second_output", "positive[3] is -1, not"),
    ],
)
def test_a_wrong_element_is_found_and_named(program, rung, cause):
    # The right rung goes first, and leaves the right answer behind it.
    options = ["--rung", f"right,{rung}", "--size", "5x7", "--check", "--csv"]
    done = run(program, *options, status=1)
    assert [row["verdict"] for row in rows(done)] == ["ok", "WRONG"]
    assert cause in done.stderr


@pytest.mark.parametrize(
    "size, cause",
    [("2x13", "13 columns are unlucky"), (f"{2**30}x{2**30}", "GB of host memory")],
)
def test_a_size_is_refused_before_anything_is_allocated(program, size, cause):
    assert cause in complaint(run(program, "--size", size, status=2))


def test_a_program_with_no_usual_size_says_so(program):
    assert "list of sizes is empty" in complaint(run(program, status=2))


@pytest.mark.parametrize("name, rung", [("matmul", "gpu_tiled"), ("reduction", "all")])
def test_pinned_arrays_give_the_same_answers_and_are_recorded(name, rung):
    options = [BUILD / "sim" / name, "--check", "--device", "gpu", "--rung", rung]
    plain, pinned = (rows(run(*options, "--csv", *x)) for x in ([], ["--pinned"]))
    assert [row["verdict"] for row in pinned] == [row["verdict"] for row in plain]
    assert all("memory=pinned" in row["params"] for row in pinned)


def test_a_job_with_no_declared_arrays_cannot_be_pinned():
    done = run(BUILD / "bin/tsp", "--pinned", "--check", status=2)
    assert "does not apply" in complaint(done)


def test_a_program_with_no_large_sizes_is_checked_on_its_small_ones(program):
    options = [program, "--rung", "right", "--csv"]
    assert rows(run(*options, "--check-large")) == rows(run(*options, "--check")) != []
