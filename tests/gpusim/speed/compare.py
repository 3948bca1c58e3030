"""Compare two builds of gpusim on kernels.cu: compare.py OLD NEW [CASE...]

The two run in turns, and the time is the processor's, as the median of three.
It includes starting the program and preparing its data, but not compiling it.
"""

import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("kernels.cu")
MODES = {"all checks": "", "fewer": "--no-check races,uninitialised"}


def timed(program: Path, case: str, options: str) -> tuple[float, bytes]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    said = subprocess.check_output(
        [program, case], env={**os.environ, "GPUSIM": options}
    )
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, said


def medians(programs: list[Path], case: str, options: str) -> list[float]:
    rounds = [[timed(each, case, options) for each in programs] for _ in range(3)]
    if len({said for runs in rounds for _, said in runs}) > 1:
        sys.exit(f"the two give different results for {case}")
    return [statistics.median(time for time, _ in runs) for runs in zip(*rounds)]


def compare(programs: list[Path], cases: list[str]) -> None:
    print(" " * 18 + "".join(f"{mode + ': old, new, ratio':>30}" for mode in MODES))
    ratios: dict[str, list[float]] = {mode: [] for mode in MODES}
    for case in cases:
        row = f"{case:18}"
        for mode, options in MODES.items():
            old, new = medians(programs, case, options)
            ratios[mode].append(old / new)
            row += f"{old:14.3f}{new:8.3f}{old / new:8.1f}"
        print(row, flush=True)
    means = map(statistics.geometric_mean, ratios.values())
    print(f"{'geometric mean':18}" + "".join(f"{mean:30.1f}" for mean in means))


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        programs = [Path(folder, "old"), Path(folder, "new")]
        for simulator, program in zip(sys.argv[1:], programs):
            subprocess.check_call(
                [simulator, "-std=c++17", "-O2", SOURCE, "-o", program]
            )
        cases = re.findall(r"(?m)^CASE\((\w+)\)", SOURCE.read_text())
        compare(programs, sys.argv[3:] or cases)


if __name__ == "__main__":
    main()
