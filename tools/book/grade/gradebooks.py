"""A class's totals, in the forms that Moodle, Canvas and Gradescope read."""

from __future__ import annotations

import csv
import html
import json
import os
from datetime import datetime
from pathlib import Path
from typing import List, Tuple

from book.grade.marks import COLUMNS, TESTS, Rows, cell, chosen_file, total_of
from book.grade.roster import Entry
from book.project import BookError, replacing, write_text

Graded = List[Tuple[Entry, Rows]]
# Moodle's importer needs the last two of these beside the identifier.
MOODLE = ["Identifier", "Full name", "Grade", "Last modified (grade)"]
CANVAS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


def lines_of(rows: Rows) -> list[dict[str, str]]:
    """Each row by its columns, with all that was said as its feedback."""
    found = [dict(zip(COLUMNS, row)) for row in rows]
    for row in found:
        row["feedback"] = " / ".join(filter(None, (row[test] for test in TESTS)))
    return found


def for_moodle(_: str, graded: Graded) -> Rows:
    """Moodle keeps a grade that was changed after the time given here."""
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    table = [[*MOODLE, "Feedback comments"]]
    for entry, rows in graded:
        said = (f"{x['hole']}: {x['feedback']}" for x in lines_of(rows))
        comments = "".join(f"<p>{html.escape(each)}</p>" for each in said)
        who = [f"Participant {entry.number}", cell(entry.student)]
        table.append([*who, str(total_of(rows)[0]), now, comments])
    return table


def for_canvas(name: str, graded: Graded) -> Rows:
    most = max(total_of(rows)[1] for _, rows in graded)
    table = [[*CANVAS, name], ["Points Possible", "", "", "", "", str(most)]]
    return table + [
        [cell(entry.student), entry.number, "", "", "", str(total_of(rows)[0])]
        for entry, rows in graded
    ]


FORMS = {"moodle": (MOODLE, for_moodle), "canvas": (CANVAS, for_canvas)}


def is_ours(system: str, name: str, path: Path) -> bool:
    """A gradebook that was exported from the system has other columns."""
    header = [*FORMS[system][0], name if system == "canvas" else "Feedback comments"]
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline(300).rstrip() == ",".join(header)


def chosen(entries: list[Entry], name: str) -> dict[str, Path]:
    """The files that MOODLE and CANVAS name. They are refused before the grading."""
    found = {}
    for system in FORMS:
        if path := chosen_file(system.upper(), lambda p: is_ours(system, name, p)):
            found[system] = path
            if not name:
                raise BookError(
                    f"{system.upper()}= needs NAME=, for it has one mark each"
                )
            if not any(entry.system == system for entry in entries):
                raise BookError(
                    f"{system.upper()}= needs the students' numbers, and no submission "
                    f"is named as {system.title()} names its downloads"
                )
    named = [*map(str, found.values()), *filter(None, [os.environ.get("CSV", "")])]
    if len({os.path.realpath(os.path.expanduser(x)) for x in named}) < len(named):
        raise BookError("give CSV=, MOODLE= and CANVAS= a file each")
    return found


def for_gradescope(rows: Rows) -> str:
    tests = [
        {
            "name": row["hole"],
            "score": int(row["points"]),
            "max_score": int(row["out_of"]),
            "status": "passed" if row["passed"] == "yes" else "failed",
            "output": row["feedback"],
            "output_format": "text",
        }
        for row in lines_of(rows)
    ]
    return json.dumps({"score": total_of(rows)[0], "tests": tests}, indent=1) + "\n"


def write(books: dict[str, Path], name: str, graded: Graded) -> None:
    for system, path in books.items():
        known = [each for each in graded if each[0].system == system]
        with replacing(path) as partial:
            with partial.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(FORMS[system][1](name, known))
        left = ", ".join(cell(x.name) for x, _ in graded if x.system != system)
        print(
            f"wrote {path}"
            + (f", without {left}, for want of a number" if left else "")
        )
    if results := os.environ.get("GRADESCOPE_RESULTS"):
        write_text(Path(results), for_gradescope(graded[0][1]))
