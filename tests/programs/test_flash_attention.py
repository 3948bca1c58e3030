"""flash-attention on the simulator: what its --check leaves out."""

import pytest
from conftest import BUILD, HAS_HOPPER, rows, run

PROGRAM = BUILD / "sim/flash-attention"
TENSOR = "gpu_mma,gpu_hopper" if HAS_HOPPER else "gpu_mma"


def checked(*arguments):
    return rows(run(PROGRAM, "--check", "--csv", *arguments))


def test_floats_from_halves_are_as_accurate_as_floats_on_every_input():
    kinds = "flat,peaked,huge,wide,outlier"
    options = ["--precision", "fp32", "--inputs", kinds, "--size", "1x40x64"]
    found = checked("--rung", f"gpu_fused,{TENSOR}", "--keys", 300, *options)
    assert {row["verdict"] for row in found} == {"ok"}
    assert len({row["params"] for row in found}) == 2 * len(kinds.split(","))
    assert max(float(row["error"]) for row in found) < 1e-6


@pytest.mark.parametrize("kind, redone", [("wide", False), ("outlier", True)])
def test_only_an_input_that_halves_cannot_hold_is_done_again(kind, redone):
    options = ["--precision", "fp32", "--mask", "none", "--inputs", kind]
    done = run(
        PROGRAM, "--count", "--csv", "--rung", "gpu_mma", "--size", "1x40x16", *options
    )
    (plain,) = [row for row in rows(done) if row["kernel"].startswith("fused")]
    assert (int(plain["store_requests"]) > 0) == redone


def test_a_mask_across_several_tiles_and_splits():
    options = ["--mask", "causal", "--size", "1x900x8", "--precision", "fp16"]
    found = checked("--rung", TENSOR, "--inputs", "peaked", *options)
    assert {row["verdict"] for row in found} == {"ok"}


def test_precision_mask_and_keys_are_recorded_even_by_default():
    (row,) = rows(run(PROGRAM, "--csv", "--rung", "gpu_fused", "--keys", 9, 2, 3, 4))
    assert (row["size"], row["notes"]) == ("2x3x4", "keys=9")
    assert {"precision=fp32", "mask=none"} <= set(row["params"].split())


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("--keys 0", "--keys"),
        ("--keys many", "--keys"),
        ("--precision bf16", "fp16,fp32,fp64"),
        ("--size 65536x65536x1", "at most 2^31 - 1"),
        ("--size 1x1x257 --rung gpu_mma", "takes this size"),
    ],
)
def test_bad_usage_is_named(arguments, cause):
    done = run(PROGRAM, *arguments.split(), status=2)
    assert cause in done.stderr.splitlines()[-1] and done.stdout == ""
