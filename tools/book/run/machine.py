"""Describe the machine that a folder of results comes from."""

from __future__ import annotations

import json
import os
import platform
import re
from pathlib import Path

from book.project import RESULTS, BookError, call, read_text, switch, write_text


def card_fact(name: str) -> str:
    """What the driver says of the card that the programs use, or "none"."""
    asked = ["sh", "-c", '. tools/card.sh; card_fact "$1"', "sh", name]
    return call(asked).strip() or "none"


def field(file: str, pattern: str) -> str:
    path = Path(file)
    match = re.search(pattern, read_text(path)) if path.exists() else None
    return match[1] if match else "unknown"


def describe() -> dict[str, str]:
    return {
        "cpu": field("/proc/cpuinfo", r"model name\s*: (.*)"),
        "logical_cpus": str(os.cpu_count()),
        "memory": field("/proc/meminfo", r"MemTotal:\s*(.*)"),
        "gpu": card_fact("name"),
        "gpu_memory": card_fact("memory.total"),
        "gpu_top_clock": card_fact("clocks.max.sm"),
        "gpu_driver": card_fact("driver_version"),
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
