"""Each kernel that pp_sgemm chooses among, its choices, and the CPU's tasks."""

import random

import pytest
from book.run.programs import experiments
from conftest import BUILD, HAS_HOPPER, complaint, rows, run

SGEMM, TENSOR = BUILD / "bin/sgemm", BUILD / "sim/tensor-gemm"
DIRECT, SLICES, FUSED = [1, 2, 3, 4], [5, 6, 7], [8, 9, 10]
GROUPS, WARPS, PIPELINED = [11, 12, 13], 14, 15
EVERYDAY = "softmax,lognormal,gaussian,graded,triangular"
LARGE = "129x12100x130"  # just large enough for halves
on_hopper = pytest.mark.skipif(not HAS_HOPPER, reason="needs CUDA 12")


def checked(*options, races=True):
    env = {} if races else {"GPUSIM": "--no-check races"}
    found = rows(run(TENSOR, "--check", "--csv", *options, env=env))
    assert found and {row["verdict"] for row in found} == {"ok"}
    return found


def note(row, name):
    return float(dict(pair.split("=") for pair in row["notes"].split())[name])


def forced(kernel, pieces=1):
    settings = ["--set", f"kernel={kernel}", "--set", f"pieces={pieces}"]
    return ["--rung", "gpu_plan", *settings]


@pytest.mark.parametrize(
    "kernel", [*DIRECT, *SLICES, *(pytest.param(k, marks=on_hopper) for k in FUSED)]
)
def test_a_kernel_is_right_in_every_layout_and_in_pieces(kernel):
    options = ["--transposed", "none,a,b,both", "--size", "131x301x7,6x17x133,1x2100x3"]
    found = checked(*forced(kernel, "1,3,70"), *options)
    assert len(found) == 36 and {note(row, "used") for row in found} == {kernel}
    assert max(note(row, "cut_in") for row in found) > 1


@on_hopper
@pytest.mark.parametrize("pieces", [1, 3])
def test_thirds_keep_a_floats_accuracy_at_any_range(pieces):
    kinds = f"{EVERYDAY},wide,too-wide,huge,tiny,sparse,identity"
    options = [*forced(FUSED[0], pieces), "--size", "70x200x19"]
    found = checked(*options, "--inputs", kinds)
    assert all(float(r["error"]) < 2e-7 and note(r, "worst") < 8 for r in found)
    assert float(found[-1]["error"]) == 0
    checked(*options, "--inputs", "infinite")


@on_hopper
@pytest.mark.parametrize(
    "kernel, kind, layout",
    [(11, "too-wide", "none"), (12, "identity", "both"), (13, "infinite", "b")],
)
def test_what_the_halves_hand_over_is_done_in_thirds(kernel, kind, layout):
    options = ["--inputs", kind, "--transposed", layout, "--size", LARGE]
    checked(*forced(kernel), *options, races=kernel == 11)


PROVED = ["--rung", "gpu_witnessed", "--size", "300x300x140"]


@on_hopper
def test_proofs_let_through_what_the_census_refuses():
    kinds = ["--inputs", "softmax,lognormal,gaussian"]
    by_census = checked("--rung", "gpu_hopper", *PROVED[2:], *kinds, races=False)
    assert [note(row, "handed_over") for row in by_census] == [1, 1, 1]
    for row in checked(*PROVED, *kinds):
        assert note(row, "handed_over") == 0 and float(row["error"]) < 2e-7


@on_hopper
def test_nan_needs_no_hand_over_and_what_is_not_proved_gets_one():
    kinds = "nan,all-nan,too-wide,infinite,identity,triangular"
    found = checked(*PROVED, "--inputs", kinds)
    assert [note(row, "handed_over") for row in found] == [0, 0, 1, 1, 1, 1]


@on_hopper
def test_an_identity_is_exact_among_many_rows_of_zeros(tmp_path):
    (tmp_path / "a").write_text("300 130\n1" + " 0" * (300 * 130 - 1))
    (tmp_path / "b").write_text("1 3\n0.33333334 0.14285715 0.70710677\n")
    files = ["--a", tmp_path / "a", "--b", tmp_path / "b"]
    (row,) = checked("--rung", "gpu_witnessed", *files, "--size", "300x130x9")
    assert float(row["error"]) == 0


@pytest.mark.parametrize("kernel", [4, 7, pytest.param(9, marks=on_hopper)])
def test_one_launch_does_a_batch(kernel):
    checked(*forced(kernel), "--batch", "3", "--size", "131x70x37")


def test_a_file_is_repeated_to_fill_a_factor(tmp_path):
    (tmp_path / "a").write_text("2 3\n1 0 0\n0 0 2\n")
    (tmp_path / "b").write_text("1 1\n3\n")
    files = ["--a", tmp_path / "a", "--b", tmp_path / "b"]
    (row,) = checked("--rung", "gpu_library", *files, "--size", "5x70x4")
    assert float(row["error"]) == 0  # as sums of small whole numbers are
    (tmp_path / "b").write_text("2 1\n3\n")
    assert "b:" in complaint(run(TENSOR, *files, "--size", "5x70x4", status=2))


@pytest.mark.parametrize("kernel, kind", [(WARPS, "graded"), (PIPELINED, "signed")])
def test_an_older_card_straightens_its_factors(kernel, kind):
    options = ["--inputs", kind, "--transposed", "both", "--size", LARGE]
    checked("--card", "a100", *forced(kernel), *options, races=False)


def test_a_kernel_that_does_not_suit_is_skipped_by_name():
    done = run(TENSOR, "--card", "t4", *forced(WARPS), "--size", "9x200x9", status=2)
    assert "skipped gpu_plan kernel=14" in done.stderr


@pytest.mark.parametrize(
    "size, family, in_pieces",
    [
        ("1x2048x2048", DIRECT, False),
        ("2x400000x2", DIRECT, True),
        ("2000x8x2001", SLICES, False),
        pytest.param("64x16384x64", FUSED, True, marks=on_hopper),
    ],
)
def test_the_model_chooses_the_family_made_for_a_shape(size, family, in_pieces):
    (row,) = checked("--rung", "gpu_chosen", "--size", size, races=False)
    assert note(row, "used") in family and (note(row, "cut_in") > 1) == in_pieces


def test_the_order_of_the_blocks_changes_no_bit():
    def error(seed):
        options = ["--check", "--csv", *forced(SLICES[0], 40), "--size", "20x3000x20"]
        return rows(run(TENSOR, *options, env={"GPUSIM": f"--seed {seed}"}))[0]["error"]

    assert error(1) == error(2)


def test_a_rung_says_that_it_cannot_transpose():
    options = ["--rung", "gpu_spelled_out", "--transposed", "a", "--size", "9x9x9"]
    assert "it has no --transposed" in run(TENSOR, *options, status=2).stderr
    assert "both" in complaint(run(TENSOR, "--transposed", "c", status=2))


def test_the_random_shapes_are_those_of_their_seed():
    (sweep,) = [each for each in experiments("tensor-gemm") if each.name == "random"]
    draw = random.Random(1).random
    sides = [[round(16384 ** draw()) for _ in "mnp"] for _ in range(128)]
    assert sweep.runs["full"][0][-1] == ",".join("{}x{}x{}".format(*s) for s in sides)


@pytest.mark.parametrize("vectors", ["portable", "avx2", "avx512"])
def test_the_cpus_tasks_are_right_with_any_number_of_threads(vectors):
    sizes = "1x9001x4099,301x9001x1,7x700x1031,271x1300x261,1x300000x1,530x5x70"
    options = ["--check", "--csv", "--vectors", vectors, "--size", sizes]
    options += ["--rung", "cpu_apart", "--threads", "1,7"]
    done = run(SGEMM, *options, status=None)
    if "this processor has no" in done.stderr:
        pytest.skip(done.stderr.strip())
    found = rows(done)
    assert [row["verdict"] for row in found] == ["ok"] * 12
    errors = [row["error"] for row in found]
    assert errors[::2] == errors[1::2]
