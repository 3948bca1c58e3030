"""Confine a command with bubblewrap: no network, and no files but its own."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
from functools import lru_cache
from pathlib import Path

from book.project import BookError, switch

INSIDE = "/book"  # where the command's folder appears
SYSTEM = """/usr /bin /sbin /lib /lib32 /lib64 /sys/devices/system /sys/bus/pci
/etc/alternatives /etc/ld.so.cache /etc/openmpi /etc/pmix /etc/nvcc.profile""".split()
# A teacher's environment may hold passwords, and an answer's words reach the marks.
PASSED_ON = re.compile(
    r"PATH|LANG|LC_\w+|(LD_)?LIBRARY_PATH|CPATH|(C|LD|NVCC)FLAGS|CUDA_[A-Z_]*DEVICE\w+"
    r"|OMP_\w+|OMPI_\w+|GPUSIM"
)
# The first process of a sandbox ignores signals, so a shell takes that place.
ISOLATION = """bwrap --unshare-all --hostname localhost --die-with-parent --new-session
--as-pid-1 --cap-drop ALL --proc /proc --dev /dev --tmpfs /tmp""".split()
FIRST_PROCESS = ["/bin/sh", "-c", '"$@"; exit $?', "sh"]


def environment() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if PASSED_ON.fullmatch(k)}


def readable(paths: list[str]) -> list[str]:
    return [word for path in paths for word in ("--ro-bind-try", path, path)]


@lru_cache(maxsize=None)
def obstacle() -> str:
    """Why nothing can be confined here; empty if it can."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed (make setup installs it)"
    command = [*ISOLATION, *readable(SYSTEM), *FIRST_PROCESS, "true"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    return done.stderr.strip() or "bwrap failed" if done.returncode else ""


def require() -> None:
    if not switch("UNCONFINED") and obstacle():
        raise BookError(
            f"the students' code cannot be confined here: {obstacle()}\n"
            "Nothing was graded. UNCONFINED=1 runs it as you, with your files and "
            "your network; see docs/teaching.md"
        )


def private_folders() -> list[Path]:
    names = [
        ".",
        "~",
        *(os.environ.get(x) or "." for x in ("SUBMISSIONS", "ASSIGNMENTS")),
    ]
    return [Path(name).expanduser().resolve() for name in names]


def toolchain(settings: str) -> list[str]:
    """The folders of the compilers and libraries that a build's settings name."""
    words = re.findall(r"(?m)^(?:\w*(?:CC|CXX|HOST|MPIRUN)) := (.*)", settings)
    tools = [shutil.which(shlex.split(each)[0]) for each in [*words, "make"]]
    folders = [Path(t).absolute().parent for t in tools if t]
    folders += [Path(t).resolve().parent for t in tools if t]
    folders += [folder.parent for folder in folders if folder.name == "bin"]
    named = re.findall(r"(?<=-[IL])/\S+", settings)
    named += os.environ.get("LD_LIBRARY_PATH", "").split(":")
    folders += [Path(name) for name in named if name.startswith("/")]
    folders.append(Path(".toolkit").absolute())
    private = {up for path in private_folders() for up in (path, *path.parents)}
    shown = {str(f) for f in folders if f.resolve() not in private}
    return sorted(shown)


def outermost(paths: list[str]) -> list[str]:
    return [p for p in paths if not any(p.startswith(f"{up}/") for up in paths)]


def around(folder: Path, settings: str, writable: bool, gpu: bool) -> list[str]:
    """What to put before a command; nothing if it is not to be confined."""
    if switch("UNCONFINED") or obstacle():
        return []
    tools = toolchain(settings)
    words = [*ISOLATION, *readable(outermost(sorted({*SYSTEM, *tools})))]
    for path in sorted(set(private_folders())):  # one may lie under /usr
        if any(Path(shown) in path.parents for shown in [*SYSTEM, *tools]):
            inner = [tool for tool in tools if path in Path(tool).parents]
            words += ["--tmpfs", str(path), *readable(outermost(inner))]
    for device in [*Path("/dev").glob("nvidia*"), Path("/dev/dxg")] if gpu else []:
        words += ["--dev-bind-try", str(device), str(device)]
    words += ["--bind" if writable else "--ro-bind", str(folder.absolute()), INSIDE]
    return [*words, "--chdir", INSIDE, *FIRST_PROCESS]
