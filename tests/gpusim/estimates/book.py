"""The estimates of the book's own kernels for the tensor cores, against the H100.

usage, after `make sim`: python3 tests/gpusim/estimates/book.py [gpusim's options]

The model was not adjusted to any of them. The times are the recorded results.
"""

import csv
import os
import subprocess
import sys
from statistics import median

# A program, one of its experiments, a rung, and the sizes to take from that.
CASES = """
tensor-gemm sizes gpu_promoted 512x512x512 1024x1024x1024
tensor-gemm tiles gpu_hopper_tile 512x512x512 1024x1024x1024
tensor-gemm shapes gpu_fused 16x4096x4096 512x512x512 65536x64x256 1025x1025x1025
masked-matmul shapes gpu_tensor 32000x3x512 32000x8x500 8000x16x512
matrix-chain ladder gpu_tensor 1024x1024x1024x1024
flash-attention shapes gpu_library 96x197x64 256x256x128
"""


def estimate(program, row):
    command = [f"build/sim/{program}", "--profile", "--csv", "--rung", row["rung"]]
    command += ["--size", row["size"]]
    for name, value in (pair.split("=") for pair in row["params"].split()):
        command += (
            ["--set", f"tile={value}"] if name == "tile" else [f"--{name}", value]
        )
    options = " ".join(["--no-check races,uninitialised", *sys.argv[1:]])
    names = {**os.environ, "GPUSIM": options}
    done = subprocess.run(command, env=names, capture_output=True, text=True)
    assert done.stdout, done.stderr  # its status says that a sample's result is wrong
    kernels = (x for x in csv.DictReader(done.stdout.splitlines()) if not x["line"])
    return sum(float(x["estimated_seconds"]) * int(x["launches"]) for x in kernels)


errors = []
for program, experiment, rung, *sizes in map(str.split, CASES.strip().splitlines()):
    with open(f"data/results/h100/{program}/{experiment}.csv", newline="") as file:
        rows = [x for x in csv.DictReader(file) if x["rung"] == rung]
    for row in (x for x in rows if x["size"] in sizes):
        errors.append(estimate(program, row) / float(row["seconds"]) - 1)
        print(program, rung, row["size"], row["params"], f"{errors[-1]:+.0%}")
print(f"the median error of {len(errors)} is {median(map(abs, errors)):.1%}")
