"""What each program declares: its experiments, and the source they depend on."""

from __future__ import annotations

import configparser
import re
import shlex
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from .expand import C_LIKE
from .project import TANGLED, BookError, digest, read_text

SCALES = ("quick", "full")
TOOLS = ("clock", "simulator", "ncu")
TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\S)""", re.DOTALL
)


@dataclass(frozen=True)
class Experiment:
    program: str
    name: str
    runs: dict[str, list[list[str]]]  # the argument lists, at each scale
    tool: str  # one of TOOLS
    attach: str  # the option with which the program writes a file to keep, or ""

    def __str__(self) -> str:
        return f"{self.program}/{self.name}"

    def fingerprint(self, scale: str) -> str:
        return digest(repr(self.runs[scale]))


def program_names() -> list[str]:
    return sorted(path.parent.name for path in TANGLED.glob("*/program.mk"))


def experiments(program: str) -> list[Experiment]:
    path = TANGLED / program / "experiments.ini"
    if not path.exists():
        return []
    parser = configparser.ConfigParser(
        interpolation=configparser.ExtendedInterpolation()
    )
    found = []
    try:
        parser.read_string(read_text(path), str(path))
        for name in parser.sections():
            if not re.fullmatch(r"[a-z][a-z0-9-]*", name):
                raise ValueError(f"[{name}] is not a lower-case name")
            tool = parser.get(name, "tool", fallback="clock")
            if tool not in TOOLS:
                raise ValueError(f"[{name}]: the tool is one of {', '.join(TOOLS)}")
            source = parser.get(name, "same", fallback=name)
            quick = parser.get(source, "quick")
            lines = {"quick": quick, "full": parser.get(source, "full", fallback=quick)}
            runs = {
                scale: [shlex.split(run) for run in text.splitlines() if run]
                for scale, text in lines.items()
            }
            attach = parser.get(name, "attach", fallback="")
            found.append(Experiment(program, name, runs, tool, attach))
    except (configparser.Error, ValueError) as error:
        raise BookError(f"{path}: {error}") from None
    return found


def kernel_files(program: str) -> list[Path]:
    """The program's own and borrowed sources, and the headers they include.

    main.c only handles arguments, and the harness has a version of its own
    for the timing method, so neither makes a result stale.
    """
    declared = read_text(TANGLED / program / "program.mk")
    borrowed = re.findall(r"[\w-]+/[\w-]+\.cu?\b", declared)
    files = {path for path in (TANGLED / program).iterdir() if path.suffix in C_LIKE}
    pending = [*files, *(TANGLED / name for name in borrowed)]
    while pending:
        files.add(path := pending.pop())
        for name in re.findall(r'#include "(.+/.+)"', read_text(path)):
            shared = name.startswith(("harness/", "readers/"))
            if not shared and TANGLED / name not in files:
                pending.append(TANGLED / name)
    return sorted(path for path in files if path.name != "main.c")


@lru_cache(maxsize=None)
def source_hash(program: str) -> str:
    """A digest of the kernels' tokens, blind to comments and layout."""
    text = "\n".join(read_text(path) for path in kernel_files(program))
    return digest(" ".join(token for token in TOKEN.findall(text) if token))


def timing_method() -> str:
    match = re.search(r"TIMING_METHOD = (\d+)", read_text(TANGLED / "harness/timing.h"))
    if not match:
        raise BookError("tangled/harness/timing.h does not define TIMING_METHOD")
    return match[1]
