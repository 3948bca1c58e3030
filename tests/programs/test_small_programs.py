"""The small programs are right, and their checks and barriers are needed."""

import re
import shutil

import pytest
from conftest import GPUSIM, HAS_HOPPER, ROOT, run

SMALL = ROOT / "tangled/examples/small"
# For each, a slip that a reader might make.
SLIPS = {
    "tile-sort": ("__popc(peers & ((1U << lane) - 1))", "__popc(peers >> lane) - 1"),
    "ring": ("wait_prior(1)", "wait_prior(2)"),
    "wgmma": ("8UL << 16", "16UL << 16"),
    "halves": ("mma(fresh, ", "mma(total, "),
    "mbarriers": ("wait(&empty[s], lap ^ 1);", ""),
    "split-k": ("k += 8", "k += 1"),
    "strip": ("y >= 2 * DEPTH", "y >= 2 * DEPTH - 1"),
    "online-softmax": ("total * rescale", "total"),
    "fragments": ("total[e] *= rescale, ", ""),
}


def test_every_one_is_listed():
    assert {path.stem for path in SMALL.glob("*.cu")} == set(SLIPS)


@pytest.mark.parametrize("name", SLIPS)
def test_it_is_right_and_a_slip_is_found(tmp_path, name):
    folder = shutil.copytree(SMALL, tmp_path / "small")
    path = folder / f"{name}.cu"
    source = path.read_text()
    if "Needs CUDA 12" in source and not HAS_HOPPER:
        pytest.skip("it needs CUDA 12")
    run(GPUSIM, path, "-o", folder / "right")
    done = run(folder / "right")
    assert done.stdout.startswith("right: ") and not done.stderr
    for barrier in re.finditer(r"__syncthreads\(\);", source):
        line = source.count("\n", 0, barrier.start()) + 1
        without = {"GPUSIM": f"--ignore-barrier {name}.cu:{line}"}
        run(folder / "right", env=without, status=1)
    assert SLIPS[name][0] in source
    path.write_text(source.replace(*SLIPS[name]))
    run(GPUSIM, path, status=1)
