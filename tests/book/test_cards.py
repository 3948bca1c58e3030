"""The book runs on every supported card, and names what does not fit one."""

import re

import pytest
from conftest import BUILD, PROGRAMS, complaint, rows, run

CARDS = ["t4", "a100", "rtx4090"]
# These tiles are for cards with tensor cores for doubles, which have more room.
TOO_LARGE = {("flash-attention", "rtx4090"): {"gpu_mma precision=fp64"}}


def simulate(name, card, *arguments, **options):
    return run(BUILD / "sim" / name, "--card", card, "--csv", *arguments, **options)


def skipped(done):
    return set(re.findall(r"(?m)^skipped (\w+[ \w=]*?) at ", done.stderr))


def listed(name, card):
    """The words of each line of --list for a GPU rung."""
    lines = run(BUILD / "sim" / name, "--card", card, "--list").stdout.splitlines()
    return [line for line in lines if line.split()[2] == "gpu"]


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize("name", PROGRAMS)
def test_every_check_passes_and_no_course_rung_is_left_out(name, card):
    """The T4 gets the simulator's every check, and the others those of a launch."""
    off = "" if card == "t4" else "--no-check races,uninitialised"
    done = simulate(
        name, card, "--check", "--device", "gpu", "--may-skip", env={"GPUSIM": off}
    )
    lines = listed(name, card)
    runnable = {line.split()[0] for line in lines if "[skipped" not in line}
    assert {row["rung"] for row in rows(done)} == runnable
    assert {" ".join(x.split()[:2]) for x in skipped(done)} == TOO_LARGE.get(
        (name, card), set()
    )
    left_out = [x for x in lines if x.split()[1] == "course" and "[skipped" in x]
    assert all("no openacc]" in line for line in left_out)


# The largest blocks that a course's rungs can be asked for.
LARGEST = {
    "masked-matmul": "--rung gpu_naive,gpu_tiled 32 32 2",
    "julia": "--device gpu --set bx=32 --set by=32 --size 33",
    "matmul": "--device gpu --set tile=32 --size 33x33x33",
    "reduction": "--device gpu --block 1024 --size 2049",
    "scheduling": "--device gpu --size 1000x9",
    "sgemm": "--rung gpu_tiled --set tile=1,2,3,4,5,6,7,8 9 9 9",
}


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize("name", LARGEST)
def test_the_largest_blocks_launch(name, card):
    done = simulate(name, card, *LARGEST[name].split())
    assert rows(done) and not skipped(done)


PLANS = ["--rung", "gpu_candidate", "--size", "256x32x256", "--set"]


@pytest.mark.parametrize("card, lost", [("t4", [3, 6]), ("a100", []), ("rtx4090", [])])
def test_a_setting_that_does_not_fit_is_skipped_by_name(card, lost):
    done = simulate("sgemm", card, *PLANS, "plan=1,2,3,4,5,6,7,8,9,10")
    assert skipped(done) == {f"gpu_candidate plan={n}" for n in lost}
    assert done.stderr.count("shared memory, and this GPU has 65536") == len(lost)
    ran = [row["params"] for row in rows(done) if row["verdict"] == "ok"]
    assert ran == [f"plan={n}" for n in range(1, 11) if n not in lost]


@pytest.mark.parametrize("card", [*CARDS, "h100"])
def test_calibration_draws_only_plans_that_the_card_can_follow(card):
    draws = [f"draw={n}" for n in range(1, 9)]
    arguments = ["--rung", "gpu_rival", "--check", "--size", "128x32x128", "--set"]
    done = simulate("tensor-gemm", card, *arguments, "draw=1,2,3,4,5,6,7,8")
    assert [row["params"] for row in rows(done) if row["verdict"] == "ok"] == draws


def test_a_run_in_which_nothing_fits_is_no_success():
    assert "nothing was run" in complaint(
        simulate("sgemm", "t4", *PLANS, "plan=3", status=2)
    )
    assert rows(simulate("sgemm", "t4", *PLANS, "plan=3", "--may-skip")) == []


HUGE = "274877906944"


def test_an_experiment_skips_a_size_that_does_not_fit():
    command = [BUILD / "bin/histogram", "--csv", "--check", "--size"]
    sizes = f"{HUGE}x1000,35x1000"
    assert "GB of host memory" in complaint(run(*command, sizes, status=2))
    done = run(*command, sizes, "--may-skip")
    assert f"skipped: size {HUGE}x1000 needs" in done.stderr
    assert {row["size"] for row in rows(done)} == {"35x1000"}


def test_so_does_one_that_uses_the_courses_arguments():
    done = run(BUILD / "bin/julia", "--dim", 1 << 20, "--may-skip")
    assert "skipped: size 1048576 needs" in done.stderr and done.stdout == ""


def test_the_samplers_grid_follows_the_card():
    done = simulate("tsp", "t4", "--rung", "gpu_published", "--check", "--size", 5)
    assert [row["params"] for row in rows(done)] == ["block=1024 grid=4"]


def limited(kibibytes, *command, **options):
    script = f'ulimit -v {kibibytes}; exec timeout 60 "$@"'
    return run("sh", "-c", script, "sh", *command, **options)


@pytest.mark.parametrize("name", ["sgemm", "matmul"])
def test_a_limit_on_addresses_never_hangs_openblas(name):
    command = [BUILD / "bin" / name, "--rung", "cpu_openblas", "--warm", "--repeat", 1]
    command += ["--size", "200x200x200"]
    limits = [*range(100_000, 2_000_000, 60_000), 200_000_000]
    runs = [limited(limit, *command, status=None) for limit in limits]
    assert {done.returncode for done in runs} <= {0, 2, 127}  # 127: cannot be loaded
    assert any("skipped cpu_openblas" in done.stderr for done in runs)
    assert runs[-1].returncode == 0 and " ok " in runs[-1].stdout


def test_a_small_case_takes_little_memory(tmp_path):
    (tmp_path / "case").write_text("2 10\n" + "1 " * 20)
    command = [BUILD / "bin/scheduling", "case", "out", "--device", "cpu"]
    limited(40_000, *command, cwd=tmp_path, env={"OMP_NUM_THREADS": "1"})
    assert (tmp_path / "out").read_text().split() == [str(n) for n in range(1, 11)]
