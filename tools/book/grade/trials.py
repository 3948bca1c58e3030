"""Run a hole's rungs, and say in a sentence what went wrong."""

from __future__ import annotations

import csv
import io
import re
import secrets
import signal
import struct
from typing import Mapping, NamedTuple

from book.grade import fence, guarded, sanitizers
from book.grade.exercise import Hole
from book.grade.workshop import Built
from book.run import mpi
from book.run.results import Record

ENDED_EARLY = "The program ended before its results were checked. Does it call exit?"
DEADLOCK = "Or is every rank waiting for another? A long send waits for its receive."
RANKS_PATIENCE = 15  # seconds; a deadlock is the likeliest mistake
# A thread that waits must sleep, or its waiting would count as work.
SLEEPY_THREADS = {"OMP_WAIT_POLICY": "passive", "GOMP_SPINCOUNT": "0"}


class Failed(Exception):
    """Says why a hole does not pass."""


class Rungs(NamedTuple):
    """What to run, where there is no hole to say."""

    rungs: str
    ranks: int


class Outcome(NamedTuple):
    rows: list[Record]
    busiest: float  # thread's share of the processor time


def unsealed(output: str, key: bytes) -> Outcome | None:
    """What the harness printed under its seal. The harness's chapter explains it."""
    found = re.match(r"(?s)(\d+)>(.*)</sealed>", output.rpartition("<sealed ")[2])
    if not found or len(found[2]) > 10**7:
        return None
    (point, mask), total = struct.unpack("=QQ", key), 1
    for byte in found[2].encode():
        total = (total + byte) * point % (2**61 - 1)
    if str(total ^ mask) != found[1]:
        return None
    table, _, busiest = found[2].rpartition("\n")
    return Outcome(list(csv.DictReader(io.StringIO(table))), float(busiest))


def complaint(status: int, errors: str) -> str:
    if found := sanitizers.finding(errors):
        return found
    if status - 128 in signal.valid_signals() and "error: " not in errors:
        return f"It crashed: {signal.strsignal(status - 128)}."
    said = [x for x in errors.splitlines() if not x.startswith("skipped")]
    ours = [x[x.index("error: ") + 7 :] for x in said if "error: " in x]
    ours += [x for x in said if " is wrong at " in x]
    return [*ours, *said, f"It ended with status {status}."][0]


def first_error(said: str) -> str:
    errors = [x for x in said.splitlines() if re.search("error|undefined ref", x)]
    first = [*errors, said][0]
    return fence.renamed_in(first) or f"It does not compile: {first}"


def run(
    built: Built,
    hole: Hole | Rungs,
    *arguments: str,
    sleepy: bool = False,
    settings: Mapping[str, str] = {},
) -> Outcome:
    command = [str(built.program), "--csv", "--rung", hole.rungs, *arguments]
    limits = guarded.Limits(guarded.patience(), guarded.most_megabytes())
    limits = limits._replace(sanitized=bool(built.target.sanitizer))
    if hole.ranks > 1:
        launcher = mpi.mpirun(built.folder / "build")
        if not launcher:
            raise Failed("It needs MPI, which is not here; run make setup.")
        command = [*mpi.on_this_host(launcher), "-np", str(hole.ranks), *command]
        limits = limits._replace(seconds=guarded.patience(RANKS_PATIENCE))
    environment = {"PARPERF_SEAL": "1", "HOME": "/tmp", **settings}
    environment.update(sanitizers.environment(limits.megabytes))
    environment.update(SLEEPY_THREADS if sleepy else {})
    key = secrets.token_bytes(16)
    try:
        done = built.run(command, limits, environment, key)
    except guarded.Stopped as why:
        stuck = hole.ranks > 1 and "still running" in str(why)
        raise Failed(f"{why} {DEADLOCK}" if stuck else str(why)) from None
    if skipped := re.search(r"(?m)^skipped(?::| (?=[cg]pu_)) ?(.*)", done.stderr):
        raise Failed(f"It could not be run: {skipped[1]}")
    if done.returncode:
        raise Failed(complaint(done.returncode, done.stderr))
    if "note: no loop with the number" in done.stderr:
        raise Failed("A loop that the task names never ran. Is it in a FOR?")
    outcome = unsealed(done.stdout, key)
    if not outcome or not outcome.rows:
        raise Failed(ENDED_EARLY)
    if any(row["verdict"] == "WRONG" for row in outcome.rows):
        raise Failed(complaint(1, done.stderr))
    return outcome


def checked(built: Built, hole: Hole, options: list[str]) -> list[Record]:
    rows = run(built, hole, *options).rows
    for more in hole.checks:
        try:
            rows += run(built, hole, *options, *more).rows
        except Failed as why:
            raise Failed(f"With {' '.join(more)}: {why}") from None
    return rows
