"""Whose work is in a class's folder, as Moodle, Canvas or a teacher has named it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from book.grade.contents import ARCHIVE
from book.project import BookError

BESIDE = (".pdf", ".txt", ".md", ".html")  # may stand beside a student's work
# Each gives a student's name, and the number by which that system knows them.
MOODLE = re.compile(r"(?s)(.+?)_(\d+)_assignsubmission_.*")
CANVAS = re.compile(r"(?is)(.+?)(?:[_-]late)?_(\d+)_\d+_.+")


@dataclass
class Entry:
    """One student's files and folders."""

    student: str
    system: str = ""  # moodle or canvas, if it was downloaded from one
    number: str = ""
    paths: list[Path] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.paths[0].name


def entry_for(path: Path) -> Entry:
    if found := MOODLE.fullmatch(path.name):
        return Entry(found[1], "moodle", found[2])
    if path.is_file() and (found := CANVAS.fullmatch(path.name)):
        return Entry(found[1], "canvas", found[2])
    if path.is_dir():
        return Entry(path.name)
    return Entry(re.sub(r"\.cu?$", "", ARCHIVE.sub("", path.name)))


def entries_in(folder: Path) -> list[Entry]:
    """Not a list of marks, nor the report that stands beside a student's archive."""
    if not folder.is_dir():
        packed = "; unpack it first" if folder.is_file() else ""
        raise BookError(f"SUBMISSIONS={folder} is not a folder{packed}")
    entries: dict[tuple[str, ...], Entry] = {}
    for path in sorted(p for p in folder.glob("[!.]*") if p.name != "__MACOSX"):
        entry = entry_for(path)
        key = (
            entry.system,
            entry.number,
            entry.student,
            "" if entry.system else path.name,
        )
        entries.setdefault(key, entry).paths.append(path)
    students = {
        x.student
        for x in entries.values()
        if x.system or x.paths[0].is_dir() or x.student != x.name
    }
    if not students:
        raise BookError(f"{folder} holds no folder, .tar.gz or .zip")

    def is_work(entry: Entry) -> bool:
        path = entry.paths[0]
        kind = "" if path.is_dir() or entry.system else path.suffix.lower()
        return kind != ".csv" and not (kind in BESIDE and path.stem in students)

    return list(filter(is_work, entries.values()))
