"""The last rungs of sgemm, and tensor-gemm's scaling, splitting and hand-over."""

import pytest
from conftest import BUILD, Project, complaint, rows, run

SGEMM, SIMULATED = BUILD / "bin/sgemm", BUILD / "sim/sgemm"
TENSOR = BUILD / "sim/tensor-gemm"
SPLIT = ("--check", "--csv", "--rung", "gpu_spelled_out")


@pytest.mark.parametrize(
    "vectors, name", [("portable", "portable"), ("avx2", "AVX2"), ("avx512", "AVX-512")]
)
def test_each_kind_of_vector_is_right_with_many_blocks(vectors, name):
    options = ["--check", "--csv", "--vectors", vectors, "--size", "103x37x197"]
    options += ["--rung", "cpu_registers,cpu_packed,cpu_cached"]
    options += ["--set", "terms=1,9,512", "--set", "columns=1,65"]
    done = run("sh", "-c", '"$0" "$@" || [ $? = 2 ]', SGEMM, *options)
    if "this processor has no" in done.stderr:
        pytest.skip(done.stderr.strip())
    checked = rows(done)
    assert [row["verdict"] for row in checked] == ["ok"] * 8
    assert {row["library"] for row in checked} == {f"{name} vectors"}


def test_every_candidate_is_right_on_tiles_that_overlap():
    plans = ",".join(map(str, range(1, 11)))
    options = ["--rung", "gpu_candidate", "--set", f"plan={plans}", "--csv"]
    options += ["--size", "131x19x260,130x16x259"]
    checked = rows(run(SIMULATED, "--check", *options))
    assert [row["verdict"] for row in checked] == ["ok"] * 20
    assert len({row["library"] for row in checked}) == 10


def test_the_last_band_of_tiles_may_be_short():
    options = ["--rung", "gpu_chosen", "--csv", "--size", "600x16x70"]
    assert rows(run(SIMULATED, "--check", *options))[0]["verdict"] == "ok"


def split(kind, size="9x200x18"):
    (row,) = rows(run(TENSOR, *SPLIT, "--inputs", kind, "--size", size))
    assert row["verdict"] == "ok"
    return row


@pytest.mark.parametrize("kind", "signed positive wide huge tiny sparse".split())
def test_halves_give_a_floats_accuracy(kind):
    row = split(kind, "9x400x18") if kind == "sparse" else split(kind)
    assert row["notes"] == "handed_over=0" and float(row["error"]) < 3e-7


def test_cancelling_terms_stay_within_the_bound():
    row = split("cancelling")
    assert row["notes"] == "handed_over=0" and 1e-5 < float(row["error"]) < 1e-3


@pytest.mark.parametrize(
    "kind, size",
    [
        ("too-wide", "9x200x18"),
        ("infinite", "9x200x18"),
        ("signed", "9x127x18"),
        ("sparse", "9x128x18"),
    ],
)
def test_input_outside_the_bound_is_handed_over(kind, size):
    assert split(kind, size)["notes"] == "handed_over=1"


def test_a_few_tiny_elements_are_not_handed_over():
    """Among a million uniform numbers, about four are below 2^-18."""
    assert split("signed", "1x500000x1")["notes"] == "handed_over=0"


def test_an_unknown_kind_of_input_is_refused():
    assert "too-wide" in complaint(run(TENSOR, "--inputs", "odd", status=2))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("tensor"), "tensor-gemm")


@pytest.mark.parametrize(
    "guard, kind",
    [
        ("f->few || f->infinite || (f->tiny && thin)", "infinite"),
        ("(f->tiny && thin)", "too-wide"),
        ("f->few", "identity"),
    ],
)
def test_without_its_guard_such_input_comes_out_wrong(project, guard, kind):
    files = project.root.glob("chapters/**/*.nw")
    path = next(path for path in files if f"|| {guard}" in path.read_text())
    original = project.read(path)
    assert original.count(f"|| {guard}") == 1
    project.write(path, original.replace(f"|| {guard}", f"|| (({guard}) && false)"))
    try:
        project.make("build/sim/tensor-gemm")
    finally:
        project.write(path, original)
    options = [*SPLIT, "--inputs", kind, "--size", "9x200x18"]
    done = run(project.root / "build/sim/tensor-gemm", *options, status=1)
    assert rows(done)[0]["verdict"] == "WRONG"
