"""Run a program once under the clock, the simulator or Nsight Compute."""

from __future__ import annotations

import csv
import io
import os
import re
import shutil
import subprocess
import tempfile
from itertools import chain
from pathlib import Path

from book.project import BookError, build_folder, read_text
from book.run import mpi
from book.run.results import Record

# These pin OpenBLAS to a kernel that may not be this processor's best.
UNSET = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")

# The hardware's counters that add up to each of the simulator's.
METRICS = {
    "load_requests": ["l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"],
    "load_sectors": ["l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"],
    "store_requests": ["l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"],
    "store_sectors": ["l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"],
    "shared_load_passes": ["l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"],
    "shared_store_passes": ["l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"],
    "atomic_requests": [
        "l1tex__t_requests_pipe_lsu_mem_global_op_red.sum",
        "l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum",
        "smsp__inst_executed_op_shared_atom.sum",
    ],
    # The simulator has no counterpart of the rest.
    "load_conflicts": ["l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum"],
    "store_conflicts": ["l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum"],
    "warp_instructions": ["smsp__inst_executed.sum"],
    "thread_instructions": ["smsp__thread_inst_executed.sum"],
}
SHARES = {
    "issue_active": "smsp__issue_active.avg.pct_of_peak_sustained_active",
    "tensor_active": "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active",
}
# The reasons differ from card to card, so we ask for their whole section.
STALL = re.compile(r"smsp__average_warps_issue_stalled_(\w+)_per_issue_active\.ratio")


class Unavailable(Exception):
    """This machine cannot use the instrument, which is no failure."""


def execute(command: list[str], **settings: str) -> tuple[list[Record], str]:
    """The rows that a program prints, and its remarks."""
    done = subprocess.run(
        [*command, "--csv", "--may-skip"],
        env={**{k: v for k, v in os.environ.items() if k not in UNSET}, **settings},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise BookError(f"exit status {done.returncode}: {done.stderr.strip()}")
    return list(csv.DictReader(io.StringIO(done.stdout))), done.stderr


def clock(program: str, arguments: list[str]) -> tuple[list[Record], str]:
    launch, arguments = mpi.split(arguments)
    if why := mpi.obstacle(launch):
        return [], f"skipped: {why}"
    binary = (build_folder() / "bin" / program).absolute()
    rows, remarks = execute([*mpi.launcher(launch), str(binary), *arguments])
    for row in rows:
        row["params"] = " ".join([*row["params"].split(), *mpi.labels(launch)])
    return rows, remarks


def simulated(program: str) -> str:
    binary = build_folder() / "sim" / program
    if not binary.exists():
        raise Unavailable("the simulator is not built")
    return str(binary)


def simulator(program: str, arguments: list[str]) -> tuple[list[Record], str]:
    return execute([simulated(program), *arguments, "--count"])


def estimate(program: str, arguments: list[str]) -> tuple[list[Record], str]:
    """The kernels' own rows of a profile, without those of their lines."""
    command = [simulated(program), *arguments, "--profile"]
    rows, remarks = execute(command, GPUSIM="--no-check races,uninitialised")
    return [row for row in rows if not row["line"]], remarks


def number(launch: Record, metric: str) -> float:
    return float(launch[metric].replace(",", ""))


def stall_notes(launch: Record) -> list[str]:
    """How busy one launch kept the schedulers, and what its warps waited for."""
    shares = {name: number(launch, metric) / 100 for name, metric in SHARES.items()}
    reasons = filter(None, map(STALL.fullmatch, launch))
    stalls = {f"stall_{match[1]}": number(launch, match[0]) for match in reasons}
    return [f"{name}={value:.4f}" for name, value in {**shares, **stalls}.items()]


def totals(row: Record, launches: list[Record]) -> Record:
    counts = {
        counter: str(round(sum(number(each, m) for each in launches for m in metrics)))
        for counter, metrics in METRICS.items()
    }
    kernel = re.sub(r"[^\w:]", "_", launches[0]["Kernel Name"])
    notes = " ".join([*row.get("notes", "").split(), *stall_notes(launches[-1])])
    named = {**row, "notes": notes, "kernel": kernel, "launches": str(len(launches))}
    return {**named, **counts, "atomics": ""}


def with_counters(rows: list[Record], log: str) -> list[Record]:
    """Join the program's rows to the launches in the profiler's log."""
    table = csv.DictReader(line for line in log.splitlines() if line.startswith('"'))
    launches = [launch for launch in table if launch["ID"]]  # not the row of units
    if len(rows) == 1:
        kernels = dict.fromkeys(launch["Kernel Name"] for launch in launches)
        groups = [[x for x in launches if x["Kernel Name"] == k] for k in kernels]
        return [totals(rows[0], group) for group in groups]
    if len(rows) != len(launches):
        raise BookError("a profiled run needs one row, or one launch for each row")
    return [totals(row, [launch]) for row, launch in zip(rows, launches)]


def ncu(program: str, arguments: list[str]) -> tuple[list[Record], str]:
    if not shutil.which("ncu"):
        raise Unavailable("Nsight Compute (ncu) is not installed")
    metrics = ",".join(chain(*METRICS.values(), SHARES.values()))
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        command = ["ncu", "--clock-control", "none", "--csv", "--page", "raw"]
        command += ["--print-units", "base", "--print-kernel-base", "function"]
        command += ["--metrics", metrics, "--section", "WarpStateStats"]
        command += ["--log-file", str(log)]
        command += [str(build_folder() / "bin" / program), *arguments, "--check"]
        try:
            # In another locale, 1024.5 may be written 1.024,5.
            rows, remarks = execute(command, LC_ALL="C")
        except BookError as error:
            said = read_text(log) if log.exists() else ""
            if "ERR_NVGPUCTRPERM" in said:
                raise Unavailable("this user may not read the GPU's counters") from None
            if "skipped" in str(error):
                raise Unavailable("there is no GPU to profile") from None
            raise BookError(f"{error} {said[-500:]}") from None
        return with_counters(rows, read_text(log) if rows else ""), remarks


INSTRUMENTS = {"clock": clock, "simulator": simulator, "ncu": ncu, "estimate": estimate}
