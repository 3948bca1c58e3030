"""Wrong rungs are planted, and the harness must catch each."""

import pytest
from conftest import Project, rows, run

PRODUCT = "BORROWS = matmul/product.c matmul/reference.c matmul/cpu.c"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("planted"), whole=True)
    project.add_program("planted", "planted", PRODUCT)
    project.add_program("ranks", "ranks", f"LIBRARIES = mpi\n{PRODUCT}")
    project.make("build/bin/planted", "build/bin/ranks")
    return project.root / "build/bin"


def planted(programs, rungs, size, *more, status):
    options = ["--rung", rungs, "--size", size, "--csv", "--warm", "--repeat", 5]
    return run(programs / "planted", *options, *more, status=status)


FAULTS = """one_nan one_infinity one_entry_off nothing_written last_row_skipped
last_term_skipped tf32 right_only_once""".split()


@pytest.mark.parametrize("size", ["1x1x1", "35x79x19", "300x64x300"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_wrong_rung_fails_and_gets_no_time(programs, fault, size):
    # The right rung goes first, and leaves the right answer behind it.
    done = planted(programs, f"right,{fault}", size, status=1)
    good, bad = rows(done)
    assert good["verdict"] == "ok" and float(good["seconds"]) > 0
    assert bad["verdict"] == "WRONG" and bad["seconds"] == bad["rate"] == ""
    assert f"{fault} is wrong at {size}" in done.stderr


@pytest.mark.parametrize("n", [4096, 65536])
def test_tf32_fails_where_the_worst_case_bound_would_pass_it(programs, n):
    done = planted(programs, "right,tf32", f"8x{n}x8", status=1)
    assert [row["verdict"] for row in rows(done)] == ["ok", "WRONG"]
    assert "less accurate than FP32" in done.stderr


def test_no_rung_is_timed_while_a_peers_threads_spin(programs):
    # On a crowded machine a thread that gets no core can be taken for a sleeping one.
    both = "spinning_peer,right_if_alone"
    tries = (planted(programs, both, "8x8x8", status=None) for _ in range(3))
    assert any(done.returncode == 0 for done in tries)


@pytest.mark.parametrize("seed", range(20))
def test_a_right_rung_never_fails_by_chance(programs, seed):
    sizes = "1x1x1,1x2x1,1x50000x1,20000x16x1,20000x2x3,9x500x9"
    done = planted(programs, "right", sizes, "--check", "--seed", seed, status=0)
    assert [row["verdict"] for row in rows(done)] == ["ok"] * 6


def test_a_demo_is_timed_with_its_error_and_is_no_failure(programs):
    (demo,) = rows(planted(programs, "tf32_demo", "8x8x8", status=0))
    assert demo["verdict"] == "demo" and demo["seconds"]
    assert float(demo["error"]) > 1e-5


def test_a_fast_setting_does_not_hide_a_wrong_one(programs):
    done = planted(programs, "wrong_at_one_setting", "8x8x8", status=1)
    wrong = [row["params"] for row in rows(done) if row["verdict"] == "WRONG"]
    assert wrong == ["cache=warm tile=2"]


def test_the_warm_up_is_dropped_and_the_median_and_quartiles_kept(programs):
    (row,) = rows(planted(programs, "helper", "2x2x2", status=0))
    assert [row[k] for k in ("seconds_low", "seconds", "seconds_high")] == list("234")
    assert float(row["rate"]) == pytest.approx(16 / 3, rel=1e-4)


def on_ranks(programs, *arguments, status):
    command = ["mpirun", "--oversubscribe", "-np", 3, programs / "ranks"]
    return run(*command, "--csv", "--warm", "--repeat", 2, *arguments, status=status)


def test_ranks_report_the_slowest_time_once(programs):
    (row,) = rows(on_ranks(programs, "--rung", "last_is_slow", 4, 4, 4, status=0))
    assert (row["seconds"], row["workers"]) == ("0.5", "3")


def test_one_wrong_rank_fails_them_all(programs):
    (row,) = rows(on_ranks(programs, "--rung", "last_is_wrong", 4, 4, 4, status=1))
    assert (row["verdict"], row["seconds"]) == ("WRONG", "")


@pytest.mark.parametrize("arguments", [("--rung", "last_dies", 4, 4, 4), (4, "x", 4)])
def test_an_error_ends_every_rank_with_one_message(programs, arguments):
    assert on_ranks(programs, *arguments, status=2).stderr.count("error: ") == 1
