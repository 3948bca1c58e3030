"""Run the programs and keep their results. Needs no noweb, gnuplot or pandoc."""

from __future__ import annotations

import datetime
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from book.project import (
    REFERENCE,
    RESULTS,
    BookError,
    build_folder,
    machine_name,
    only,
    read_text,
    replacing,
    switch,
    write_text,
)
from book.run import machine, results
from book.run.instruments import INSTRUMENTS, Unavailable
from book.run.programs import TOOLS, Experiment, experiments, program_names
from book.run.results import Record


def chosen_programs() -> list[str]:
    names = program_names()
    return only(names) or names


def with_data_folders(arguments: list[str]) -> list[str]:
    """An argument may start with the name of a setting that names a folder."""
    found = []
    for word in arguments:
        head, _, rest = word.partition("/")
        if head in ("COURSE_DATA", "MODEL_DATA"):
            folder = os.environ.get(head)
            if not folder or not Path(folder, rest).is_file():
                raise Unavailable(f"{head} does not name a folder with {rest}")
            word = str(Path(folder, rest).absolute())
        found.append(word)
    return found


def run_line(
    experiment: Experiment, arguments: list[str]
) -> tuple[list[Record], str, str]:
    """The rows, the remarks, and the text of the attached file if there is one."""
    program, arguments = experiment.program_for(arguments)
    built = (build_folder() / "bin" / program).exists()
    if program != experiment.program and not built:
        raise Unavailable(f"it needs {program} too; run make build sim")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "attached"
        more = [experiment.attach, str(file)] if experiment.attach else []
        instrument = INSTRUMENTS[experiment.tool]
        rows, remarks = instrument(program, [*arguments, *more])
        for row in rows if program != experiment.program else []:
            row["params"] = f"of={program} {row['params']}".strip()
        return rows, remarks, read_text(file) if file.exists() else ""


def measure(
    experiment: Experiment, scale: str, said: set[str]
) -> tuple[list[Record], list[str]]:
    """Run one experiment. `said` holds the remarks that were already shown."""
    stamp = {
        "scale": scale,
        "date": datetime.date.today().isoformat(),
        "source": experiment.source(),
        "commands": experiment.fingerprint(scale),
    }
    records, files = [], []
    for arguments in experiment.runs[scale]:
        print(f"    {experiment.program} {' '.join(arguments)}", flush=True)
        rows, remarks, attached = run_line(experiment, with_data_folders(arguments))
        files += [attached] if attached else []
        for remark in remarks.splitlines():
            if remark not in said:
                said.add(remark)
                print(f"      {remark}", flush=True)
        records += [{**row, **stamp} for row in rows]
    return records, files


def reason_to_keep(experiment: Experiment, old: list[Record], scale: str) -> str:
    if not old or old[0]["scale"] != "full":
        return ""
    if scale == "quick":
        return "a quick run never replaces a full one"
    if switch("AGAIN") or results.staleness(experiment, old):
        return ""
    return "it is up to date; AGAIN=1 measures it again"


def record(experiment: Experiment, said: set[str]) -> str:
    """Bring one results file up to date, and say what became of it."""
    scale = "full" if switch("FULL") else "quick"
    path = results.path_of(machine_name(), experiment)
    old = results.load(path)
    if why := reason_to_keep(experiment, old, scale):
        return f"kept {path}: {why}"
    start = time.monotonic()
    try:
        new, files = measure(experiment, scale, said)
    except Unavailable as reason:
        return f"skipped: {reason}"
    if not new:
        return "nothing in it can run here"
    lost = {row["device"] for row in old} - {row["device"] for row in new}
    if lost and not switch("FORCE"):
        return f"kept {path}: this run has no {lost.pop()} rows; FORCE=1 replaces it"
    if files:
        write_text(path.with_suffix(".dat"), "\n\n".join(files))
    results.save(path, new)
    return f"wrote {path} in {time.monotonic() - start:.0f} s"


def run_experiments(tools: tuple[str, ...] = TOOLS) -> None:
    declared = (each for name in chosen_programs() for each in experiments(name))
    todo = [each for each in declared if each.tool in tools]
    if machine_name() in {REFERENCE, *(each.home for each in todo)}:
        todo = [each for each in todo if each.home == machine_name()]
    machine.claim_folder(machine_name())
    failed = []
    said: set[str] = set()
    for number, experiment in enumerate(todo, 1):
        print(f"[{number}/{len(todo)}] {experiment}", flush=True)
        try:
            print(f"    {record(experiment, said)}", flush=True)
        except (BookError, OSError) as error:
            print(f"    failed: {error}", file=sys.stderr, flush=True)
            failed.append(str(experiment))
    if failed:
        raise BookError(f"failed, with any earlier results kept: {', '.join(failed)}")


def check_programs(option: str) -> None:
    """Check the real programs, and on small sizes the simulated ones too."""
    folders = ("bin", "sim") if option == "--check" else ("bin",)
    binaries = [
        build_folder() / f / name for name in chosen_programs() for f in folders
    ]
    failed = []
    for binary in binaries:
        if binary.parent.name == "bin" or binary.exists():
            print(f"\n{binary} {option}", flush=True)
            if subprocess.run([binary, option, "--may-skip"]).returncode:
                failed.append(str(binary))
    if failed:
        raise BookError(f"{option} failed for {', '.join(failed)}")


def list_stale() -> None:
    if not results.exist_for(machine_name()):
        print("no local results yet; make run takes them", file=sys.stderr)
    for name in chosen_programs():
        for experiment in experiments(name):
            path = results.path_of(machine_name(), experiment)
            if reason := results.staleness(experiment, results.load(path)):
                print(f"{path}: {reason}")


def pack_results() -> None:
    folder = RESULTS / machine_name()
    if not folder.is_dir():
        raise BookError(f"there is no {folder} to pack; run make run first")
    archive = build_folder() / f"results-{folder.name}.tar.gz"
    with replacing(archive) as partial, tarfile.open(partial, "w:gz") as tar:
        tar.add(folder)
    print(f"wrote {archive}; unpack it in the project's root with tar -xzf")
