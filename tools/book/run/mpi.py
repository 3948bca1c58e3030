"""The words at the start of an experiment's line that send it through mpirun."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from functools import lru_cache
from pathlib import Path
from typing import Dict

from book.project import BookError, build_folder, call, read_text, write_text

Launch = Dict[str, str]

WORD = re.compile(r"(?:ranks|nodes|link)=[1-9]\d*|ranks=all|transport=(?:shared|tcp)")
EMULATOR = ["sh", "tools/hosts.sh"]
# Open MPI's names. Both stay on this host, TCP on its loopback interface.
TRANSPORTS = {
    "shared": {"pml": "ob1", "btl": "self,vader"},
    "tcp": {"pml": "ob1", "btl": "self,tcp", "btl_tcp_if_include": "127.0.0.0/8"},
}
# A host, then its slots as MPICH or as Open MPI writes them.
HOST = re.compile(r"(\w[\w.@-]*)(?::([1-9]\d*))?((?:\s+[\w-]+\s*=\s*\S+)*)", re.ASCII)


def split(arguments: list[str]) -> tuple[Launch, list[str]]:
    launch = {}
    while arguments and WORD.fullmatch(arguments[0]):
        key, _, value = arguments[0].partition("=")
        launch[key], arguments = value, arguments[1:]
    if launch and "ranks" not in launch:
        raise BookError("nodes=, link= and transport= go with ranks=")
    if "link" in launch and ("nodes" not in launch or "transport" in launch):
        raise BookError("link= goes with nodes=, and not with transport=")
    return launch, arguments


def hostfile(launch: Launch) -> Path | None:
    name = os.environ.get("HOSTFILE")
    return Path(name).absolute() if name and "transport" not in launch else None


def hosts_in(path: Path) -> list[tuple[str, str]]:
    """Each line's host, and its settings in Open MPI's words."""
    if not path.is_file():
        raise BookError(f"HOSTFILE: {path} is not a file")
    hosts = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        line = " ".join(line.partition("#")[0].split())
        if found := HOST.fullmatch(line):
            slots = f" slots={found[2]}" if found[2] else ""
            hosts.append((found[1], slots + re.sub(" ?= ?", "=", found[3])))
        elif line:
            raise BookError(
                f"{path}:{number}: expected a host, as in 'node1 slots=16', "
                f"found {line!r}"
            )
    if not hosts:
        raise BookError(f"HOSTFILE: {path} names no host")
    return hosts


def clean_copy(path: Path) -> str:
    """The host file as this MPI reads it, whatever editor saved it."""
    lines = []
    for host, settings in hosts_in(path):
        if not is_open_mpi(mpirun()):
            slots = re.search(r" slots=(\d+)", settings)
            settings = f":{slots[1]}" if slots else ""
        lines.append(f"{host}{settings}\n")
    copy = build_folder() / "hosts-for-mpirun"
    write_text(copy, "".join(lines))
    return os.path.relpath(copy)  # Open MPI 5 splits a path at its commas


def cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def mpirun(folder: Path | None = None) -> str:
    """The launcher of the MPI that the programs were built with; empty if none."""
    settings = read_text((folder or build_folder()) / "config.mk")
    found = re.search(r"(?m)^MPIRUN := (.*)", settings)
    return found[1] if found and shutil.which(found[1]) else ""


@lru_cache(maxsize=None)
def is_open_mpi(program: str) -> bool:
    """If not, we take it for Hydra, the launcher of MPICH and its relatives."""
    return bool(re.search("Open MPI|OpenRTE", call([program, "--version"])))


@lru_cache(maxsize=None)
def why_no_emulation() -> str:
    if not is_open_mpi(mpirun()):
        return "emulated hosts need Open MPI"
    done = subprocess.run([*EMULATOR, "1", "1"], capture_output=True, text=True)
    return done.stderr.strip().replace("error: ", "", 1) if done.returncode else ""


def obstacle(launch: Launch) -> str:
    """Why the line cannot be measured here; empty if it can."""
    if not launch:
        return ""
    ranks, path = launch["ranks"], hostfile(launch)
    if not mpirun():
        alone = ranks in ("1", "all") and len(launch) == 1
        return "" if alone else "several ranks need MPI, with its mpirun"
    if "link" in launch:
        return why_no_emulation()
    if int(launch.get("nodes", 1)) > (len(dict(hosts_in(path))) if path else 1):
        return f"HOSTFILE does not name {launch['nodes']} hosts"
    if not path and ranks != "all" and int(ranks) > cpus():
        return f"ranks beyond this machine's {cpus()} CPUs would only take turns"
    if launch.get("transport") == "tcp" and not is_open_mpi(mpirun()):
        return "only Open MPI can be told to use TCP within one host"
    return ""


def on_this_host(program: str) -> list[str]:
    """A launcher, with leave to start more ranks than there are cores."""
    if not is_open_mpi(program):
        return [program]
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    return [program, "--oversubscribe", "--bind-to", "none", *as_root]


def launcher(launch: Launch) -> list[str]:
    if not launch or not mpirun():
        return []
    if "link" in launch:
        hosts = [*EMULATOR, launch["nodes"], launch["link"], mpirun()]
        return [*hosts, "-np", launch["ranks"].replace("all", launch["nodes"])]
    command, open_mpi = on_this_host(mpirun()), is_open_mpi(mpirun())
    if open_mpi:
        for name, value in TRANSPORTS.get(launch.get("transport", ""), {}).items():
            command += ["--mca", name, value]
    ranks, path = launch["ranks"], hostfile(launch)
    command += ["--hostfile" if open_mpi else "-f", clean_copy(path)] if path else []
    if ranks == "all" and path:
        return command  # a rank for each of the file's slots
    count = cpus() if ranks == "all" else int(ranks)
    if "nodes" in launch:
        each = -(-count // int(launch["nodes"]))
        command += ["--map-by", f"ppr:{each}:node"] if open_mpi else ["-ppn", str(each)]
    return [*command, "-np", str(count)]


def labels(launch: Launch) -> list[str]:
    """What the program cannot know about its own launch."""
    return [f"{key}={value}" for key, value in launch.items() if key != "ranks"]
