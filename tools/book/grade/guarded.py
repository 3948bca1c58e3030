"""Run a reader's code, and stop it if it takes too much time, memory or output."""

from __future__ import annotations

import os
import re
import resource
import signal
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Mapping, NamedTuple, Sequence

from book.project import BookError

# CUDA, threads' stacks and the simulator reserve addresses that they never fill.
UNFILLED_MEGABYTES = 1000


class Stopped(Exception):
    """Says which limit a command passed."""


class Limits(NamedTuple):
    seconds: int
    megabytes: int
    file_mebibytes: int = 64  # of what it prints, or any other file
    sanitized: bool = False  # it reserves terabytes, and watches its own memory


def whole_setting(name: str, usual: int, unit: str) -> int:
    value = os.environ.get(name) or str(usual)
    if not re.fullmatch(r"[1-9][0-9]{0,5}", value):
        raise BookError(f"{name}={value!r} is not a whole number of {unit}")
    return int(value)


def patience(usual: int = 120) -> int:
    return whole_setting("PATIENCE", usual, "seconds")


def most_megabytes() -> int:
    half = os.sysconf("SC_PHYS_PAGES") * resource.getpagesize() // 2 // 10**6
    return whole_setting("MEMORY", min(half, 4000), "megabytes")


def impose(limits: Limits) -> None:
    most = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: limits.file_mebibytes << 20}
    if not limits.sanitized:
        most[resource.RLIMIT_DATA] = (limits.megabytes + UNFILLED_MEGABYTES) * 10**6
    for kind, value in most.items():
        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(kind, (value, value))


def end(group: int) -> None:
    """The first signal lets mpirun end its ranks, which have groups of their own."""
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGTERM)
        threading.Event().wait(1.5)
        os.killpg(group, signal.SIGKILL)


def wait_for(child: subprocess.Popen[bytes], limits: Limits) -> None:
    late = threading.Event()

    def give_up() -> None:
        late.set()
        end(child.pid)

    timer = threading.Timer(limits.seconds, give_up)
    timer.start()
    try:
        _, status, usage = os.wait4(child.pid, 0)
    except KeyboardInterrupt:
        end(child.pid)
        raise
    finally:
        timer.cancel()
    with suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)
    # A death by a signal is given as a shell gives it, with or without a sandbox.
    killed = os.WIFSIGNALED(status)
    child.returncode = 128 + os.WTERMSIG(status) if killed else os.WEXITSTATUS(status)
    if usage.ru_maxrss * 1024 > limits.megabytes * 10**6:
        raise Stopped(
            f"It took more than {limits.megabytes} MB of memory. "
            "MEMORY=megabytes allows more."
        )
    if late.is_set():
        raise Stopped(
            f"It was still running after {limits.seconds} s. Does a loop never end? "
            "PATIENCE=seconds allows longer."
        )


def run(
    command: Sequence[str],
    folder: Path,
    limits: Limits,
    environment: Mapping[str, str],
    given: bytes = b"",
) -> subprocess.CompletedProcess[str]:
    """`given` is its standard input, which can be read only once."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        reading, writing = os.pipe()
        os.write(writing, given)
        os.close(writing)
        with open(reading, "rb") as stdin:
            child = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=stdin,
                stdout=out,
                stderr=errors,
                start_new_session=True,
                preexec_fn=lambda: impose(limits),
            )
        wait_for(child, limits)
        said = []
        for file in (out, errors):
            if file.seek(0, os.SEEK_END) >= limits.file_mebibytes << 20:
                raise Stopped(f"It printed more than {limits.file_mebibytes} MiB.")
            file.seek(0)
            said.append(file.read().decode(errors="replace"))
        return subprocess.CompletedProcess(command, child.returncode, *said)
