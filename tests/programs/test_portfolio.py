"""The programs julia, reduction and primes, called as their tasks call them."""

import pytest
from conftest import BUILD, complaint, rows, run

BIN, SIM = BUILD / "bin", BUILD / "sim"
FAST = ["--repeat", 1, "--warm"]


def notes(row):
    return {k: float(v) for k, v in (note.split("=") for note in row["notes"].split())}


@pytest.mark.parametrize("side, pixels", [(64, 209), (256, 3114), (1000, 47612)])
def test_julia_has_the_known_number_of_survivors(side, pixels):
    said = run(BIN / "julia", "--dim", side, "--rung", "cpu_serial", *FAST).stdout
    assert f"pixels: {pixels}\n" in said
    assert side != 1000 or "iterations: 24406277\n" in said


def test_julia_writes_the_same_mask_in_both_files(tmp_path):
    points, image = tmp_path / "julia.dat", tmp_path / "julia.pgm"
    run(SIM / "julia", "--dim", 64, "--block", 5, 7, "--out", points, "--pgm", image)
    header, pixels = image.read_bytes()[:-4096], image.read_bytes()[-4096:]
    assert header == b"P5\n64 64\n255\n"
    white = [f"{e % 64} {e // 64} \n" for e in range(4096) if pixels[e]]
    assert len(white) == 209 and points.read_text() == "".join(white)


@pytest.mark.parametrize("width, share", [(32, 51), (16, 57), (8, 61)])
def test_julia_predicts_the_share_of_busy_lanes(width, share):
    options = ["--dim", 1000, "--block", width, 256 // width, "--csv"]
    (row,) = rows(run(SIM / "julia", "--rung", "gpu_pixels", *options))
    assert round(100 * notes(row)["busy"]) == share


def test_doubles_change_the_julia_set():
    (row,) = rows(run(BIN / "julia", "--rung", "cpu_doubles", "--csv", *FAST))
    assert (row["verdict"], notes(row)["changed"]) == ("demo", 1642)


def test_the_serial_sum_is_the_tasks():
    said = run(BIN / "reduction", "--rung", "cpu_serial", *FAST).stdout
    assert "sum: 1048429.812500\nrelative error: 1.39e-05\n" in said


def test_a_sum_that_sticks_is_a_demo_and_not_a_result():
    options = ["--device", "cpu", "--n", 2**26, "--csv", *FAST]
    serial, threads = rows(run(BIN / "reduction", *options))
    assert (serial["role"], notes(serial)["sum"]) == ("demo", 2**24)
    assert abs(notes(threads)["sum"] - 33551866.484) <= 1


def test_only_the_last_rung_is_blind_to_the_order_of_the_blocks():
    options = ["--rung", "gpu_shuffled,gpu_repeatable", "--n", 40000, "--reruns", 9]
    atomic, fixed = rows(run(SIM / "reduction", *options, "--csv"))
    assert notes(atomic)["different"] > notes(fixed)["different"] == 1


def test_the_tree_takes_any_size_of_block():
    options = ["--rung", "gpu_tree", "--block", "1,3,100,1000", "--size", 2501]
    found = rows(run(SIM / "reduction", "--check", "--csv", *options))
    assert [row["error"] for row in found] == ["0"] * 4


@pytest.mark.parametrize("kmax, count", [(1, 2), (1000, 781), (10**6, 412847)])
def test_primes_prints_the_tasks_two_lines(kmax, count):
    first, second = run(BIN / "primes", "--kmax", kmax, *FAST).stdout.splitlines()
    assert first == f"N_primes: {count}" and second.startswith("time: ")


@pytest.mark.parametrize(
    "limit, count",
    [(0, 0), (2, 1), (10, 4), (10**4, 1229), (10**8, 5761455), (2**32, 203280221)],
)
def test_primes_counts_up_to_a_limit(limit, count):
    said = run(BIN / "primes", "--limit", limit, *FAST).stdout
    assert said.startswith(f"N_primes: {count}\n")


def test_every_small_limit_agrees_with_a_count_made_here():
    limits = [*range(1, 460), 11**2 * 13**2, 6720 * 4, 6720 * 4 + 1]
    primes = [x for x in range(2, 27000) if all(x % y for y in range(2, min(x, 165)))]
    options = ["--check", "--csv", "--size", ",".join(map(str, limits))]
    found = rows(run(BIN / "primes", "--rung", "cpu_serial,cpu_sieve", *options))
    assert len(found) == 2 * len(limits)
    for row in found:
        assert notes(row)["count"] == sum(p <= int(row["size"]) for p in primes)


def test_the_gpus_sieve_uses_all_three_kinds_of_prime():
    options = ["--rung", "gpu_sieve", "--set", "small=256", "--limit", 10**7]
    assert run(SIM / "primes", *options).stdout == "N_primes: 664579\n"


def test_a_loop_that_ran_on_the_host_is_never_a_gpu_time(tmp_path):
    if "without openacc" in run(BIN / "primes", "--list").stdout:
        pytest.skip("the compiler has no OpenACC")
    helper = tmp_path / "a helper; $HOME"
    helper.write_text("#!/bin/sh\necho host 25 1 1 cc\n")
    helper.chmod(0o755)
    options = ["--rung", "gpu_openacc", "--size", 100, "--csv"]
    env = {"PRIMES_HELPER": str(helper)}
    done = run(BIN / "primes", *options, env=env, status=2)
    assert "on the host" in done.stderr and not done.stdout


@pytest.mark.parametrize(
    "command, cause",
    [
        ("julia --dim 1", "--dim must be"),
        ("julia --size 1", "at least 2"),
        ("julia --block 64 32", "BY"),
        ("julia --block 16", "BX BY"),
        ("julia --dim 8 --out no/such/folder", "cannot write"),
        ("reduction --n 0", "N must be"),
        ("reduction --block 1025", "cannot take block=1025"),
        ("primes --kmax 0", "--kmax must be"),
        ("primes --limit 1e9", "not '1e9'"),
        ("primes --kmax 5 --limit 5", "--kmax K or --limit X"),
        ("primes --kmax 357913942 --rung cpu_serial", "none of the chosen rungs"),
    ],
)
def test_bad_usage_is_refused(command, cause):
    name, *arguments = command.split()
    assert cause in complaint(run(BIN / name, *arguments, *FAST, status=2))
