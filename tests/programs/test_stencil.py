"""The stencil on several ranks, on large grids, and as a picture."""

import pytest
from book.run import mpi
from conftest import BUILD, complaint, rows, run

STENCIL = BUILD / "bin/stencil"


def on_ranks(count, *arguments):
    launcher = mpi.mpirun(BUILD)
    if not launcher:
        pytest.skip("the programs were built without MPI")
    command = [*mpi.on_this_host(launcher), "-np", count, STENCIL, "--check", "--csv"]
    return rows(run(*command, *arguments))


@pytest.mark.parametrize("count", [2, 5, 6])
def test_every_way_of_sharing_is_right(count):
    found = on_ranks(count)
    ran = {(row["rung"], int(row["workers"]) % count) for row in found}
    assert {("cpu_squares", 0), ("cpu_combined", 0), ("cpu_overlapped", 0)} < ran


def test_a_deep_halo_carries_its_corners():
    arguments = ["--rung", "cpu_squares", "--set", "halo=2,7,999", "--size", "41x17"]
    assert [row["verdict"] for row in on_ranks(9, *arguments)] == ["ok"] * 3


def test_blocking_sends_stick_only_when_the_rows_are_long():
    short, long = on_ranks(2, "--rung", "cpu_unsafe", "--size", "8x1,6000x1")
    assert (short["notes"], long["notes"]) == ("stuck=0", "stuck=1")
    assert float(long["error"]) < 1e-6


def test_a_grid_of_many_periods_is_checked_against_a_small_one():
    sizes = "503x2,504x2,1300x30,2100x9"
    found = rows(run(STENCIL, "--check", "--csv", "--device", "cpu", "--size", sizes))
    assert all(0 < float(row["error"]) < 1e-6 for row in found if row["error"])


def test_a_picture_is_a_square_of_numbers(tmp_path):
    command = [STENCIL, "--check", "--rung", "cpu_library", "--out", "plate"]
    run(*command, 40, 3, cwd=tmp_path)
    lines = [line.split() for line in (tmp_path / "plate").read_text().splitlines()]
    assert [len(line) for line in lines] == [40] * 40 and set(lines[0]) == {"0"}
    assert 90 < max(int(word) for line in lines for word in line) <= 100
    assert "at most 1024" in complaint(run(*command, 1025, 1, cwd=tmp_path, status=2))
