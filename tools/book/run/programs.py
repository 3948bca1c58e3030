"""What each program declares: its experiments, and the source they depend on."""

from __future__ import annotations

import configparser
import re
import shlex
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from book.project import (
    LIBRARY,
    REFERENCE,
    TANGLED,
    BookError,
    digest,
    files_under,
    read_text,
)
from book.run import fingerprint
from book.tangle.expand import C_LIKE
from book.tangle.noweb import HELPER

SHARED = ("basics", "harness", "readers")
SCALES = ("quick", "full")
TOOLS = ("clock", "simulator", "ncu", "estimate")
OTHER = "program="  # a line that begins so runs another chapter's program
# The parts of the simulator on which a tool's figures depend.
COUNTING = ("gpusim/device", "gpusim/engine", "gpusim/profile")


@dataclass(frozen=True)
class Experiment:
    program: str
    name: str
    runs: dict[str, list[list[str]]]  # the argument lists, at each scale
    tool: str  # one of TOOLS
    attach: str  # the option with which the program writes a file to keep, or ""
    home: str = REFERENCE  # the machine whose results of it the book keeps
    implied: tuple[str, ...] = ()  # settings that are the same as naming none

    def __str__(self) -> str:
        return f"{self.program}/{self.name}"

    def fingerprint(self, scale: str) -> str:
        return digest(repr(self.runs[scale]))

    def program_for(self, line: list[str]) -> tuple[str, list[str]]:
        """The program that a line runs, and its arguments."""
        if line[0].startswith(OTHER):
            return line[0][len(OTHER) :], line[1:]
        return self.program, line

    def source(self) -> str:
        """A digest of the code on which the results depend."""
        names = {self.program_for(x)[0] for lines in self.runs.values() for x in lines}
        hashes = [source_hash(name, self.tool == "clock") for name in sorted(names)]
        if self.tool in ("simulator", "estimate"):
            hashes.append(counting_hash())
        return digest(" ".join(hashes))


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
            home = parser.get(name, "machine", fallback=REFERENCE)
            if not re.fullmatch(r"\w[\w-]*", home):
                raise ValueError(f"[{name}]: {home!r} is not a machine's name")
            implied = tuple(parser.get(name, "implied", fallback="").split())
            found.append(Experiment(program, name, runs, tool, attach, home, implied))
    except (configparser.Error, ValueError) as error:
        raise BookError(f"{path}: {error}") from None
    return found


def declared(program: str, setting: str) -> list[str]:
    """The words of one setting in a program's program.mk."""
    text = read_text(TANGLED / program / "program.mk").replace("\\\n", " ")
    lines = re.findall(rf"(?m)^{setting} *[:+]?=([^#\n]*)", text)
    return " ".join(lines).split()


def kernel_files(program: str) -> list[Path]:
    """The sources that a program owns, borrows or calls, and their headers."""
    pending = files_under(TANGLED / program)
    pending += [TANGLED / name for name in declared(program, "BORROWS")]
    for part in declared(program, "CALLS"):
        pending += files_under(TANGLED / LIBRARY / part)
    files: set[Path] = set()
    while pending:
        path = pending.pop()
        shared = path.relative_to(TANGLED).parts[0] in SHARED
        if path.suffix in C_LIKE and path not in files and not shared:
            files.add(path)
            names = re.findall(r'#include "(.+/.+)"', read_text(path))
            pending += [TANGLED / name for name in names]
    return sorted(files)


@lru_cache(maxsize=None)
def source_hash(program: str, timed: bool) -> str:
    """A digest of the tokens that decide what a program computes.

    Of the shared files, those count that make the inputs or set up a peer. The
    rest can change only the timing, whose method has a version of its own. A time
    outlasts a renaming; counts do not, since they are listed by kernels' names.
    """
    files, shared = kernel_files(program), sorted(TANGLED.glob("basics/rand*"))
    files += sorted({h for path in files for h in path.parent.glob(HELPER)})
    if "cublas" in declared(program, "LIBRARIES"):
        shared += [TANGLED / "harness/system/cublas.cu", TANGLED / "harness/cublas.cuh"]
    own = (fingerprint.of_meaning if timed else fingerprint.of_tokens)(files)
    return digest(own + fingerprint.of_meaning(shared))


@lru_cache(maxsize=None)
def counting_hash() -> str:
    files = [path for part in COUNTING for path in files_under(TANGLED / part)]
    return fingerprint.of_meaning([path for path in files if path.suffix in C_LIKE])


def timing_method() -> str:
    match = re.search(r"TIMING_METHOD = (\d+)", read_text(TANGLED / "harness/timing.h"))
    if not match:
        raise BookError("tangled/harness/timing.h does not define TIMING_METHOD")
    return match[1]
