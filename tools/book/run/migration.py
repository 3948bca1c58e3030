"""Results that an earlier release stored, under today's names.

The files are left as they are, and are translated each time they are read.
"""

from __future__ import annotations

import re
from pathlib import Path

# By program: today's name of an experiment, and the one that it had.
EXPERIMENTS = {"sgemm": {"tiles": "patches", "wavefronts": "passes"}}
RUNGS = {"gpu_long_patches": "gpu_long_tiles", "gpu_drained": "gpu_promoted"}
PROGRAMS = ("estimates", "sgemm", "tensor-gemm")  # whose results have those rungs


def stored_at(path: Path) -> Path:
    """The file that holds these results, if it is not the one that a run writes."""
    old = EXPERIMENTS.get(path.parent.name, {}).get(path.stem, path.stem)
    earlier = path.with_name(old + path.suffix)
    return earlier if earlier.exists() and not path.exists() else path


def translated(record: dict[str, str], program: str) -> dict[str, str]:
    if program not in PROGRAMS:
        return record
    return {
        **record,
        "rung": RUNGS.get(record["rung"], record["rung"]),
        "params": re.sub(r"\bpatch=", "tile=", record["params"]),
    }
