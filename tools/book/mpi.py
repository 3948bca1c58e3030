"""The words at the start of an experiment's line that send it through mpirun."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Dict

from .project import BookError, build_folder, read_text

Launch = Dict[str, str]

WORD = re.compile(r"ranks=(?:[1-9]\d*|all)|nodes=[1-9]\d*|transport=(?:shared|tcp)")
# Open MPI's names. Both stay on this host, TCP on its loopback interface.
TRANSPORTS = {
    "shared": {"pml": "ob1", "btl": "self,vader"},
    "tcp": {"pml": "ob1", "btl": "self,tcp", "btl_tcp_if_include": "127.0.0.0/8"},
}


def split(arguments: list[str]) -> tuple[Launch, list[str]]:
    launch = {}
    while arguments and WORD.fullmatch(arguments[0]):
        key, _, value = arguments[0].partition("=")
        launch[key], arguments = value, arguments[1:]
    if launch and "ranks" not in launch:
        raise BookError("nodes= and transport= go with ranks=")
    return launch, arguments


def hostfile(launch: Launch) -> Path | None:
    name = os.environ.get("HOSTFILE")
    return Path(name).absolute() if name and "transport" not in launch else None


def hosts_in(path: Path) -> set[str]:
    if not path.is_file():
        raise BookError(f"HOSTFILE: {path} is not a file")
    lines = (line.partition("#")[0].split() for line in read_text(path).splitlines())
    hosts = {words[0] for words in lines if words}
    if not hosts:
        raise BookError(f"HOSTFILE: {path} names no host")
    return hosts


def cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def has_mpi() -> bool:
    built = "FOUND += mpi" in read_text(build_folder() / "config.mk").splitlines()
    return built and bool(shutil.which("mpirun"))


def obstacle(launch: Launch) -> str:
    """Why the line cannot be measured here; empty if it can."""
    if not launch:
        return ""
    ranks, path = launch["ranks"], hostfile(launch)
    if not has_mpi():
        alone = ranks in ("1", "all") and len(launch) == 1
        return "" if alone else "several ranks need MPI"
    if int(launch.get("nodes", 1)) > (len(hosts_in(path)) if path else 1):
        return f"HOSTFILE does not name {launch['nodes']} hosts"
    if not path and ranks != "all" and int(ranks) > cpus():
        return f"ranks beyond this machine's {cpus()} CPUs would only take turns"
    return ""


def launcher(launch: Launch) -> list[str]:
    if not launch or not has_mpi():
        return []
    command = ["mpirun", "--oversubscribe", "--bind-to", "none"]
    command += ["--allow-run-as-root"] if os.geteuid() == 0 else []
    ranks, path = launch["ranks"], hostfile(launch)
    command += ["--hostfile", str(path)] if path else []
    if ranks == "all" and path:
        return command  # a rank for each of the file's slots
    count = cpus() if ranks == "all" else int(ranks)
    if "nodes" in launch:
        command += ["--map-by", f"ppr:{-(-count // int(launch['nodes']))}:node"]
    for name, value in TRANSPORTS.get(launch.get("transport", ""), {}).items():
        command += ["--mca", name, value]
    return [*command, "-np", str(count)]


def labels(launch: Launch) -> list[str]:
    """What the program cannot know about its own launch."""
    return [f"{key}={value}" for key, value in launch.items() if key != "ranks"]
