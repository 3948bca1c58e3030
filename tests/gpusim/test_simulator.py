"""The simulator runs the book's kernels, catches planted faults, and counts."""

import csv
import re

import pytest
from book.run.results import COUNTERS
from conftest import (
    BUILD,
    HAS_HOPPER,
    PROGRAMS,
    ROOT,
    Project,
    complaint,
    rows,
    run,
)

CHAPTER = "chapters/50-kernels.nw"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the whole book with the planted kernels, built for the simulator."""
    project = Project(tmp_path_factory.mktemp("sim"), "probes")
    project.add_program("kernels", "kernels", "LIBRARIES = cuda")
    project.make("build/sim/kernels")
    return project


def kernels(project, rung, *more, **options):
    command = [project.root / "build/sim/kernels", "--rung", rung, "--csv", *more]
    return run(*command, **options)


@pytest.mark.parametrize("limit", [[], ["--grid-limit", 1, "--seed", 2]])
@pytest.mark.parametrize("name", sorted(set(PROGRAMS) - {"training"}))  # all PyTorch
def test_every_chapters_check_passes(name, limit):
    listed = run(BUILD / "sim" / name, "--list").stdout.splitlines()
    done = run(BUILD / "sim" / name, "--check", "--csv", *limit)
    left_out = [line for line in listed if "[skipped" in line]
    lacking = "cublas|cusparse|openacc" + ("" if HAS_HOPPER else "|hopper")
    assert all(re.search(f"no ({lacking})]|run PyTorch]| cpu ", x) for x in left_out)
    assert len({row["rung"] for row in rows(done)}) == len(listed) - len(left_out)


def test_it_never_reports_a_time():
    found = rows(run(BUILD / "sim/ceilings", "--csv", "--repeat", 3, 100))
    assert found and not any(row["seconds"] or row["rate"] for row in found)


def test_a_real_program_refuses_to_count():
    assert "make sim" in complaint(run(BUILD / "bin/sgemm", "--count", status=2))


def test_it_solves_a_case_from_files(tmp_path):
    run(BUILD / "sim/matmul", "--rung", "gpu_tiled", 4, cwd=tmp_path)
    case = tmp_path / "build/cases/4"
    assert (case / "result.raw").read_text() == (case / "output.raw").read_text()


FAULTS = {
    "past_global": r"\(63,0,0\).* load of 4 bytes at offset 1024 is outside a global",
    "before_global": r"\(0,0,0\).* store of 4 bytes at offset -4 is outside a global",
    "past_shared": r"\(63,0,0\).* outside shared array first, of 252 bytes",
    "past_row": r"\(32,0,0\).* race: a store .* since a store by thread \(31,0,0\)",
    "past_dynamic": r"\(0,0,0\).* outside shared array \(dynamic\), of 0 bytes",
    "misaligned": r"\(63,0,0\).* load of 16 bytes at offset 4 .* misaligned",
    "read_after_write": r"\(1,0,0\).* race: a load .* a store by thread \(0,0,0\)",
    "write_after_read": r"\(63,0,0\).* race: a store .* since a load",
    "write_after_write": r"\(1,0,0\).* race: a store .* since a store",
    "warp_barrier_for_two_warps": r"\(0,0,0\).* race: a load .* since a store",
    "read_after_atomic": r"\(63,0,0\).* race: a load .* since an atomic",
    "copy_without_barrier": r"\(32,0,0\).* before the asynchronous copy",
    "copy_without_wait": r"read_too_soon: .* before the asynchronous copy",
    "skipped_barrier": r"\(40,0,0\).* went round this barrier",
    "two_barriers": r"\(32,0,0\).* waits at this barrier, and thread \(0,0,0\) at",
    "absent_lane": r"\(0,0,0\).* a lane named in its mask never arrives",
    "host_pointer": r"copy: thread .* it is a host pointer",
    "freed_pointer": r"copy: thread .* that has been freed",
    "tall_grid": r"copy: .*the grid's y is 65536; it must be 1 to 65535",
    "empty_grid": r"copy: .*the grid's x is 0",
    "big_block": r"copy: .*a block has 1056 threads",
    "over_bounds": r"copy: .*a block has 256 threads; the most is 128",
    "much_shared": r"hoard: .*needs 52768 bytes of shared memory",
}


def blamed(project, fault):
    lines = enumerate(project.read(CHAPTER).split("\n"), 1)
    (number,) = (n for n, line in lines if re.search(rf"blames .*\b{fault}\b", line))
    return f"error: {CHAPTER}:{number}: kernel "


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_and_placed(project, fault):
    said = complaint(kernels(project, fault, status=1))
    assert said.startswith(blamed(project, fault)) and re.search(FAULTS[fault], said)
    assert FAULTS[fault][0] != "\\" or f"kernel {fault}_kernel: thread" in said
    kernels(project, fault, "--count", status=1)


@pytest.mark.parametrize(
    "rung, reason",
    [
        ("misfit_registers", r"1024 threads of \d+ registers each do not fit"),
        ("misfit_shared", "asks for 300000 bytes of shared memory"),
        ("misfit_scratch", "out of memory"),
    ],
)
def test_a_rung_that_does_not_fit_is_skipped_and_the_next_runs(project, rung, reason):
    done = kernels(project, f"{rung},ok_vectors", "--count", status=0)
    assert re.fullmatch(f"skipped {rung} at 1: .*{reason}.*\n", done.stderr)
    assert [(row["rung"], row["verdict"]) for row in rows(done)] == [
        ("ok_vectors", "ok")
    ]


def test_the_grid_limit_can_be_lowered(project):
    kernels(project, "three_high", status=0)
    for limit in ("2", "9,2,9"):
        said = complaint(
            kernels(project, "three_high", "--grid-limit", limit, status=1)
        )
        assert said.startswith(blamed(project, "three_high")) and "1 to 2" in said


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_relying_on_the_order_of_blocks_is_a_race_and_gives_a_wrong_answer(
    project, seed
):
    assert "race" in complaint(kernels(project, "block_order", status=1))
    unchecked = {"GPUSIM": "--no-check races"}
    done = kernels(project, "block_order", "--seed", seed, status=1, env=unchecked)
    assert rows(done)[0]["verdict"] == "WRONG"


FEATURES = re.findall(r"\((ok_\w+)", (ROOT / "tests/kernels/rungs.def").read_text())


@pytest.mark.parametrize("mode", ["--check", "--count"])
@pytest.mark.parametrize("rung", FEATURES)
def test_a_right_kernel_passes(project, rung, mode):
    assert rows(kernels(project, rung, mode, status=0))[0]["verdict"] == "ok"


def numbers(row, *columns):
    return [int(row[column]) for column in columns]


GLOBAL = ("load_requests", "load_sectors", "store_requests", "store_sectors")


def test_a_vector_access_counts_as_one(project):
    (row,) = rows(kernels(project, "ok_vectors", "--count", status=0))
    assert numbers(row, *GLOBAL) == [2, 32, 2, 32]


def test_lanes_that_branch_apart_make_two_requests_and_rejoin(project):
    (row,) = rows(kernels(project, "ok_two_callers", "--count", status=0))
    assert numbers(row, *GLOBAL) == [16, 32, 8, 32]


def test_atomics_are_counted_by_warp_and_by_thread(project):
    (row,) = rows(kernels(project, "ok_atomics", "--count", status=0))
    assert numbers(row, "atomic_requests", "atomics") == [4 * 8, 4 * 256]


def test_each_blocks_longest_warp_is_counted(project):
    (row,) = rows(kernels(project, "ok_atomics", "--count", status=0))
    # The first of the eight warps also clears the bins, and loads and stores them.
    assert numbers(row, "longest_warp") == [1 + 4 + 3]


@pytest.mark.parametrize(
    "arguments, column, by_hand",
    [
        ("gpu_strided --set stride=1 --set shift=32,1", "load_sectors", [4, 5]),
        ("gpu_strided --set stride=2,4,64 --set shift=32", "load_sectors", [8, 16, 32]),
        ("gpu_turns --set turns=1,5", "load_requests", [1, 5]),
        (
            "gpu_banks --set width=1 --set stride=2,32,33",
            "shared_load_passes",
            [2, 32, 1],
        ),
        ("gpu_banks --set stride=1", "shared_store_passes", [1, 2, 4]),
        ("gpu_groups --set group=2", "shared_load_passes", [1, 1, 2]),
    ],
)
def test_counts_match_those_worked_out_by_hand(arguments, column, by_hand):
    done = run(
        BUILD / "sim/probes", "--count", "--csv", "--rung", *arguments.split(), 1
    )
    assert [int(row[column]) for row in rows(done)] == by_hand


def test_counts_are_the_same_here_as_on_the_reference_machine(project):
    project.make("run", "ONLY=probes", "MACHINE=here")
    ours, theirs = (
        [
            [row[name] for name in ("kernel", *COUNTERS, "atomics")]
            for row in csv.DictReader(text.splitlines())
        ]
        for text in (
            project.read("data/results/here/probes/counts.csv"),
            (ROOT / "data/results/h100/probes/counts.csv").read_text(),
        )
    )
    assert ours == theirs and ours[0][0] == "strided"


def test_a_card_without_hoppers_instructions_skips_those_rungs():
    for card, skipped in [("t4", 9), ("a100", 6), ("h100", 1 if HAS_HOPPER else 6)]:
        listed = run(BUILD / "sim/tensor-gemm", "--card", card, "--list").stdout
        assert listed.count("[skipped") - listed.count("no cublas]") == skipped
    assert "not 'gtx'" in complaint(run(BUILD / "sim/julia", "--card", "gtx", status=2))
    assert "make sim" in complaint(run(BUILD / "bin/julia", "--card", "t4", status=2))
