"""Attention on real MPI ranks, and its case files."""

import math
import re
import struct

import pytest
from book.weave.models import fit_line
from conftest import BUILD, ROOT, complaint, rows, run

ATTENTION = BUILD / "bin/attention"
CORRECT = r"Correct!\nElapsed time: \d+\.\d\d us\n"
QUICKLY = ("--warm", "--repeat", 1)
Q, K, V = [1, 0, 0, 2], [1, 0, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6]
R = [3, 4, 3.674849645, 4.674849645]


def on(ranks, *arguments, status=0):
    launcher = ["mpirun", "--oversubscribe", "-np", ranks] if ranks else []
    return run(*launcher, ATTENTION, *arguments, status=status)


def case(header=(2, 3, 2, 2), numbers=Q + K + V + R):
    return struct.pack(f"<4i{len(numbers)}d", *header, *numbers)


def saved(folder, data):
    (folder / "it's a case.bin").write_bytes(data)
    return folder / "it's a case.bin"


@pytest.mark.parametrize("ranks", [1, 2, 3, 7])
def test_every_rung_is_right_on_any_number_of_ranks(ranks):
    """The sizes of --check have fewer rows than ranks, and scores over 710."""
    checked = rows(on(ranks, "--check", "--csv", "--device", "cpu"))
    unthreaded = [r for r in checked if r["rung"] not in ("cpu_hybrid", "cpu_pytorch")]
    assert {row["workers"] for row in unthreaded} == {str(ranks)}
    assert {row["verdict"] for row in checked} == {"ok", "-"}


def test_the_portable_loops_and_several_groups_are_right():
    options = ["--vectors", "portable", "--set", "group=5,33", "--set", "keys=1,7"]
    checked = rows(on(0, "--check", "--csv", *options))
    assert "portable vectors" in {row["library"] for row in checked}
    assert "WRONG" not in {row["verdict"] for row in checked}


@pytest.mark.parametrize("ranks", [0, 3])
def test_the_worked_example_is_correct(tmp_path, ranks):
    done = on(ranks, saved(tmp_path, case()), "--rung", "all", *QUICKLY)
    assert re.fullmatch(CORRECT, done.stdout)


@pytest.mark.parametrize("last", [R[3] + 1e-7, math.nan])
def test_a_wrong_expectation_names_the_first_bad_element(tmp_path, last):
    path = saved(tmp_path, case(numbers=Q + K + V + R[:3] + [last]))
    fault, verdict = on(2, path, status=1).stdout.splitlines()
    assert "R[1][1] is 4.6748496" in fault and verdict == "Wrong!"


def test_a_generated_case_matches_the_definition(tmp_path):
    path, (m, n, dk, dv) = tmp_path / "case.bin", (4, 13, 9, 3)
    on(0, "--generate", f"{m}x{n}x{dk}x{dv}", "--scores", "huge", path)
    data = path.read_bytes()
    assert struct.unpack_from("<4i", data) == (m, n, dk, dv)
    numbers = iter(struct.unpack(f"<{(m + n) * (dk + dv)}d", data[16:]))
    q, k, v, r = (
        [[next(numbers) for _ in range(width)] for _ in range(height)]
        for height, width in ((m, dk), (n, dk), (n, dv), (m, dv))
    )
    scores = [[math.fsum(map(math.prod, zip(x, y))) / 3 for y in k] for x in q]
    assert max(map(max, scores)) > 710
    for s, result in zip(scores, r):
        e = [math.exp(x - max(s)) for x in s]
        due = [sum(w * row[d] for w, row in zip(e, v)) / sum(e) for d in range(dv)]
        assert result == pytest.approx(due, abs=1e-11)
    assert re.fullmatch(CORRECT, on(7, path, *QUICKLY).stdout)
    assert "exists" in complaint(on(0, "--generate", "1x1x1x1", path, status=2))
    assert path.read_bytes() == data


@pytest.mark.parametrize(
    "data, cause",
    [
        (b"", "ends inside its 16-byte header"),
        (case()[:-1], "has 176 bytes, but this has 175"),
        (case() + b"\n", "has 176 bytes, but this has 177"),
        (case((2, 0, 2, 2)), "byte 4: n is 0"),
        (case((2, 3, 2, -2)), "byte 12: dv is -2"),
        (case((2**31 - 1,) * 4), "but this has 176"),
        (case(numbers=Q + [math.inf] + K[1:] + V + R), "K[0][0] is not a finite"),
        (case(numbers=[1e200] * 10 + V + R), "could overflow"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_case_is_refused(tmp_path, data, cause):
    assert cause in complaint(on(0, saved(tmp_path, data), status=2))


def test_bad_input_ends_every_rank_with_one_message(tmp_path):
    done = on(3, saved(tmp_path, case()[:-8]), status=2)
    (ours,) = re.findall(r"(?m)^error: .*", done.stderr)  # MPI adds its own notice
    assert "but this has 168" in ours and done.stdout == ""


def test_each_listed_phase_gets_its_own_row():
    options = ["--rung", "cpu_mpi", "--size", "64x512x32x32", "--csv", "--warm"]
    timed = rows(on(2, *options, "--repeat", 5, "--phase", "compute,gather"))
    assert [row["params"].split()[-1] for row in timed] == [
        "phase=compute",
        "phase=gather",
    ]
    assert "not 'rest'" in complaint(on(0, "--phase", "all,rest", status=2))


def test_a_fitted_line_heeds_the_small_points():
    points = [(x, 2 + 3 * x) for x in (0, 1, 10)]
    assert fit_line(points) == pytest.approx((2, 3))
    assert fit_line([*points, (1e6, 3.3e6)])[0] == pytest.approx(2, rel=0.05)
    with pytest.raises(ValueError):
        fit_line([(1, 2), (1, 3)])


def test_threads_within_ranks_share_uneven_groups():
    options = ["--rung", "cpu_hybrid", "--threads", "1,3", "--set", "group=7"]
    checked = rows(on(2, "--check", "--csv", *options))
    assert len({row["workers"] for row in checked}) == 2
    assert {row["verdict"] for row in checked} == {"ok"}


TORCH = ROOT / ".toolkit/pytorch/bin/python"
PEER = [ATTENTION, "--rung", "cpu_pytorch", "--csv", *QUICKLY]


@pytest.mark.skipif(not TORCH.exists(), reason="needs make setup EXTRAS=1")
def test_pytorch_is_given_each_job_and_is_checked():
    """The same size comes twice, with other scores."""
    options = ["--size", "35x79x19x21", "--scores", "usual,huge"]
    timed = rows(run(*PEER, *options, env={"TORCH_PYTHON": str(TORCH)}))
    assert [row["verdict"] for row in timed] == ["ok", "ok"]
    for row in timed:
        assert re.fullmatch(r"PyTorch \S+ (flash|math|unfused)", row["library"])
        assert 0 < float(row["seconds"]) < 1  # less than it takes to load


def test_without_pytorch_its_rung_is_skipped_by_name(tmp_path):
    absent = {"TORCH_PYTHON": str(tmp_path / "no python")}
    done = run(*PEER, "--size", "2x2x2x2", "--may-skip", env=absent)
    assert re.search(r"PyTorch is not installed.*cpu_pytorch", done.stderr)


def test_a_broken_pytorch_is_an_error_and_no_hang(tmp_path):
    (tmp_path / "torch.py").write_text("raise SystemExit")
    broken = {"TORCH_PYTHON": "", "PYTHONPATH": str(tmp_path)}
    done = run(*PEER, "--size", "64x2048x64x64", env=broken, status=1)
    assert "helper has stopped" in complaint(done)


def test_a_job_that_fits_only_without_the_helpers_copies_is_skipped(tmp_path):
    """The keys take 1 GB of the 2.6 allowed, and the helper would want 2 more."""
    (tmp_path / "torch.py").write_text("raise SystemExit")
    mock = {"TORCH_PYTHON": "", "PYTHONPATH": str(tmp_path), "OMP_NUM_THREADS": "1"}
    limited = ["sh", "-c", 'ulimit -d 2500000; exec "$@"', "sh", ATTENTION]
    options = ["--rung", "cpu_pytorch", "--check", "--size", "1x1000000x128x1"]
    done = run(*limited, *options, "--may-skip", env=mock)
    said = re.search(r"the helper needs ([\d.]+) GB", done.stdout + done.stderr)
    assert said and 2.06 < float(said[1]) < 4
