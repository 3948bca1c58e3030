"""The files under data/results/; docs/results.md describes their format."""

from __future__ import annotations

import csv
import io
import math
import re
from pathlib import Path
from typing import Dict

from book.project import REFERENCE, RESULTS, BookError, read_text, write_text
from book.run import migration
from book.run.programs import SCALES, Experiment, timing_method

Record = Dict[str, str]

FORMAT = "1"
NUMBER = r"\d+\.?\d*(?:[eE][+-]?\d+)?"
# What each column must look like. The others are free text.
PATTERNS = {
    "format": r"\d+",
    "rung": r"\w+",
    "role": "course|beyond|peer|ceiling|demo",
    "device": "cpu|gpu",
    "size": r"\d+(?:x\d+)*",
    "params": r"(?:[\w-]+=[\w.-]+(?: [\w-]+=[\w.-]+)*)?",
    "workers": r"\d+",
    "samples": r"\d+",
    "error": f"(?:{NUMBER}|inf|nan)?",
    "work": NUMBER,
    "unit": "[A-Za-z]+",
    "scale": "|".join(SCALES),
}
TIMED = dict.fromkeys(("seconds", "seconds_low", "seconds_high"), NUMBER)
COUNTERS = """launches load_requests load_sectors store_requests store_sectors
shared_load_passes shared_store_passes atomic_requests""".split()
OPTIONAL_COUNTERS: tuple[str, ...] = ("atomics", "load_conflicts", "store_conflicts")
OPTIONAL_COUNTERS += ("warp_instructions", "thread_instructions", "longest_warp")
COUNTED = {
    "kernel": r"[\w:]*",
    **dict.fromkeys(COUNTERS, r"\d+"),
    **dict.fromkeys(OPTIONAL_COUNTERS, r"\d*"),
}
NOTE = rf"\w+=-?(?:{NUMBER}|inf|nan)"
OPTIONAL = {
    "notes": f"(?:{NOTE}(?: {NOTE})*)?",
    "estimated_seconds": f"(?:{NUMBER})?",
    "limit": "[A-Za-z0-9 ]*",
}
REQUIRED = (*PATTERNS, *TIMED, "hardware", "build", "library")
REQUIRED += ("method", "source", "commands")


def path_of(machine: str, experiment: Experiment) -> Path:
    machine = experiment.home if machine == REFERENCE else machine
    return RESULTS / machine / experiment.program / f"{experiment.name}.csv"


def exist_for(machine: str) -> bool:
    """Only the default machine may have none: any other name is then a mistake."""
    found = any((RESULTS / machine).glob("*/*.csv"))
    if not found and machine != "local":
        raise BookError(f"there are no results in {RESULTS / machine}")
    return found


def check(record: Record) -> None:
    if record["format"] != FORMAT:
        raise ValueError(
            f"format {record['format']!r} is not format {FORMAT}, which this "
            "release reads"
        )
    counted = "kernel" in record
    patterns = {**PATTERNS, **OPTIONAL, **(COUNTED if counted else TIMED)}
    for column, pattern in patterns.items():
        if not re.fullmatch(pattern, record.get(column, ""), re.ASCII):
            raise ValueError(f"{record.get(column, '')!r} is not a valid {column}")
    for column in () if counted else (*TIMED, "work"):
        if not 0 < float(record[column]) < math.inf:
            raise ValueError(f"{column} must be above zero, not {record[column]}")


def load(path: Path) -> list[Record]:
    """The rows of a results file, checked; none if there is no such file."""
    path = migration.stored_at(path)
    if not path.exists():
        return []
    reader = csv.reader(io.StringIO(read_text(path)), strict=True)
    rows = ([cell.strip() for cell in row] for row in reader if "".join(row).strip())
    records = []
    try:
        header: list[str] = next(rows, [])
        for column in REQUIRED:
            if header.count(column) != 1:
                raise ValueError(f"the header, split at commas, needs one {column!r}")
        for row in rows:
            if len(row) != len(header):
                raise ValueError(f"{len(row)} fields, but the header has {len(header)}")
            records.append(dict(zip(header, row)))
            check(records[-1])
        if not records:
            raise ValueError("no rows follow the header")
    except (csv.Error, ValueError) as error:
        raise BookError(f"{path}:{max(reader.line_num, 1)}: {error}") from None
    return [migration.translated(record, path.parent.name) for record in records]


def load_attachment(path: Path) -> str:
    """The numbers kept beside a results file, with tabs between them."""
    beside = path.with_suffix(".dat")
    lines = [line.split() for line in read_text(beside).splitlines()]
    word = re.compile(f"-?{NUMBER}", re.ASCII)
    for number, line in enumerate(lines, 1):
        if not all(map(word.fullmatch, line)):
            raise BookError(f"{beside}:{number}: expected only numbers")
    if not any(lines):
        raise BookError(f"{beside}: the file has no numbers")
    return "".join("\t".join(line) + "\n" for line in lines)


def save(path: Path, records: list[Record]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    write_text(path, text.getvalue())


def staleness(experiment: Experiment, records: list[Record]) -> str:
    """What has changed since these rows were recorded; empty if nothing has."""
    for record in records:
        if record["source"] != experiment.source():
            return "the program has changed"
        if record["method"] != timing_method():
            return "the timing method has changed"
        if record["commands"] != experiment.fingerprint(record["scale"]):
            return "the experiment has changed"
    return ""
