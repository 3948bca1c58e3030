"""Describe the machine that a folder of results comes from."""

from __future__ import annotations

import json
import os
import platform
import re
from pathlib import Path

from .project import RESULTS, BookError, call, read_text, switch, write_text


def ask(*command: str) -> str:
    """The first line a tool prints, or "none" where there is no such tool."""
    try:
        return call(command).strip().partition("\n")[0]
    except BookError:
        return "none"


def field(file: str, pattern: str) -> str:
    path = Path(file)
    match = re.search(pattern, read_text(path)) if path.exists() else None
    return match[1] if match else "unknown"


def describe() -> dict[str, str]:
    smi = ("nvidia-smi", "--format=csv,noheader")
    return {
        "cpu": field("/proc/cpuinfo", r"model name\s*: (.*)"),
        "logical_cpus": str(os.cpu_count()),
        "memory": field("/proc/meminfo", r"MemTotal:\s*(.*)"),
        "gpu": ask(*smi, "--query-gpu=name"),
        "gpu_memory": ask(*smi, "--query-gpu=memory.total"),
        "gpu_top_clock": ask(*smi, "--query-gpu=clocks.max.sm"),
        "gpu_driver": ask(*smi, "--query-gpu=driver_version"),
        "system": field("/etc/os-release", r'PRETTY_NAME="(.*)"'),
        "architecture": platform.machine(),
    }


def claim_folder(name: str) -> None:
    """Write the description, unless the folder holds another machine's results."""
    path = RESULTS / name / "machine.json"
    here = describe()
    if path.exists() and not switch("FORCE"):
        try:
            there = json.loads(read_text(path))
            same = all(there[key] == here[key] for key in ("cpu", "gpu"))
        except (ValueError, KeyError, TypeError):
            raise BookError(f"{path} is damaged; FORCE=1 writes it again") from None
        if not same:
            raise BookError(
                f"{path.parent} holds results from another machine (CPU "
                f"{there['cpu']}, GPU {there['gpu']}). Name a new folder with "
                "MACHINE=name, or write into this one with FORCE=1."
            )
    write_text(path, json.dumps(here, indent=2) + "\n")
