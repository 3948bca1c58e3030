"""Assignments: whole files to write, as their folders declare them."""

from __future__ import annotations

import configparser
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from book.project import BookError, read_text

ASSIGNMENTS = Path("assignments")
COMMON = ASSIGNMENTS / "common"
DECLARATION, HIDDEN = "assignment.ini", "hidden"
MARKER = "// ASSIGNMENT"
# What each kind of assignment can be judged by.
MEASURES = {
    "cuda": ("microseconds",),
    "mpi": ("microseconds",),
    "openmp": ("faster", "busiest"),
}
KEYS = {"kind", "right", "clean", "check", "ranks", "run"}
KEYS_OF_LEVEL = {"points", "run", "idea", "read"}


@dataclass(frozen=True)
class Level:
    """A threshold of speed."""

    name: str
    points: int
    run: tuple[str, ...]
    measure: str
    limit: float
    idea: str
    read: str


@dataclass(frozen=True)
class Assignment:
    name: str
    folder: Path
    kind: str
    for_right: int
    for_clean: int
    checks: list[list[str]]
    ranks: list[int]
    levels: list[Level]

    @property
    def suffix(self) -> str:
        return ".cu" if self.kind == "cuda" else ".c"

    @property
    def file(self) -> str:
        """The one that a student writes."""
        return self.name + self.suffix

    @property
    def start(self) -> Path:
        return self.folder / f"start{self.suffix}"

    @property
    def public_files(self) -> list[Path]:
        """All that students may see. Whatever else is in the folder stays there."""
        names = [DECLARATION, "task.md", "solve.h", "job.def", "checker.c"]
        return [self.start, *(self.folder / name for name in names)]

    @property
    def points(self) -> dict[str, int]:
        each = {level.name: level.points for level in self.levels}
        return {"right": self.for_right, "clean": self.for_clean, **each}

    @property
    def hidden_checks(self) -> list[list[str]]:
        path = self.folder / HIDDEN / "checks.txt"
        try:
            return lines_of(read_text(path)) if path.exists() else []
        except ValueError as error:
            raise BookError(f"{path}: {error}") from None


def lines_of(text: str) -> list[list[str]]:
    return list(filter(None, (shlex.split(x, True) for x in text.splitlines())))


def whole(section: configparser.SectionProxy, key: str, usual: int) -> int:
    value = section.get(key, str(usual))
    if not re.fullmatch(r"[0-9]{1,4}", value):
        raise ValueError(f"[{section.name}]: {key} is a whole number, not {value!r}")
    return int(value)


def refuse_others(section: configparser.SectionProxy, known: set[str]) -> None:
    if unknown := {*section} - known:
        listed = ", ".join(sorted(known))
        raise ValueError(f"[{section.name}]: {min(unknown)} is not one of {listed}")


def level_in(section: configparser.SectionProxy, kind: str, run: str) -> Level:
    refuse_others(section, {*KEYS_OF_LEVEL, *MEASURES[kind]})
    given = [key for key in MEASURES[kind] if key in section]
    words = shlex.split(section.get("run", run))
    if section.name in ("right", "clean"):
        raise ValueError(f"[{section.name}]: give this threshold another name")
    if len(given) != 1 or not words:
        wanted = " or ".join(MEASURES[kind])
        raise ValueError(f"[{section.name}] needs {wanted}, and arguments in run")
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", section[given[0]]):
        raise ValueError(f"[{section.name}]: {given[0]} is not a plain number")
    return Level(
        section.name,
        whole(section, "points", 2),
        tuple(words),
        given[0],
        section.getfloat(given[0]),
        " ".join(section.get("idea", "").split()),
        section.get("read", ""),
    )


def read_assignment(folder: Path) -> Assignment:
    path, parser = folder / DECLARATION, configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(read_text(path), str(path))
        kind, head = parser.get("assignment", "kind"), parser["assignment"]
        refuse_others(head, KEYS)
        if kind not in MEASURES:
            raise ValueError(f"kind is cuda, openmp or mpi, not {kind!r}")
        ranks = head.get("ranks", "1 3" if kind == "mpi" else "1").split()
        if not ranks or not {*ranks} <= {*map(str, range(1, 17))}:
            raise ValueError("ranks are numbers from 1 to 16")
        others = [parser[name] for name in parser.sections() if name != head.name]
        found = Assignment(
            folder.name,
            folder,
            kind,
            whole(head, "right", 3),
            whole(head, "clean", 1),
            lines_of(head.get("check", "")),
            [*map(int, ranks)],
            [level_in(each, kind, head.get("run", "")) for each in others],
        )
    except (configparser.Error, ValueError) as error:
        raise BookError(f"{path}: {error}") from None
    if missing := [file.name for file in found.public_files if not file.is_file()]:
        raise BookError(f"{folder} has no {missing[0]}")
    return found


def private_folders() -> list[Path]:
    """The teacher's own: ASSIGNMENTS names one, or a folder of them."""
    if not os.environ.get("ASSIGNMENTS"):
        return []
    root = Path(os.environ["ASSIGNMENTS"]).expanduser().resolve()
    found = [*root.glob(DECLARATION), *sorted(root.glob(f"[!.]*/{DECLARATION}"))]
    if not found:
        raise BookError(f"ASSIGNMENTS={root} holds no {DECLARATION}")
    for path in found:
        if not re.fullmatch(r"[a-z][a-z0-9-]*", path.parent.name):
            raise BookError(
                f"{path.parent}: name an assignment's folder with lower-case "
                "letters, digits and '-'"
            )
    return [path.parent for path in found]


def assignment_folders() -> dict[str, Path]:
    """By name. A teacher's takes the place of one of ours."""
    ours = [path.parent for path in sorted(ASSIGNMENTS.glob(f"*/{DECLARATION}"))]
    return {folder.name: folder for folder in [*ours, *private_folders()]}


def assignment_named(name: str) -> Assignment | None:
    folder = assignment_folders().get(name)
    return read_assignment(folder) if folder else None


def asks(level: Level, kind: str) -> str:
    if level.measure == "busiest":
        return f"the busiest of four threads does at most {level.limit:.0%} of the work"
    if level.measure == "faster":
        return f"{level.limit:g} times the speed of the plain file, on one thread"
    judge = "the simulator's estimate" if kind == "cuda" else "the network's model"
    return f"at most {level.limit:g} µs by {judge}"


def rubric(assignment: Assignment) -> str:
    rows = [
        ("right", assignment.for_right, "right on awkward inputs"),
        ("clean", assignment.for_clean, "no fault under the checkers"),
    ]
    for level in assignment.levels:
        at = " ".join(level.run)
        rows += [(level.name, level.points, f"{asks(level, assignment.kind)}: `{at}`")]
    lines = [f"| {name} | {points} | {words} |\n" for name, points, words in rows]
    return "| Line | Points | For |\n|---|--:|---|\n" + "".join(lines)


def blank_files(assignment: Assignment) -> dict[str, str]:
    folder, name = assignment.folder, assignment.name
    how = f"Write `{assignment.file}`, and run `make grade NAME={name}`."
    task = read_text(folder / "task.md").rstrip()
    files = {
        assignment.file: f"{MARKER} {name}\n{read_text(assignment.start)}",
        "solve.h": read_text(folder / "solve.h"),
        "task.md": f"{task}\n\n## Marks\n\n{how}\n\n{rubric(assignment)}",
    }
    if assignment.kind == "mpi":
        files["network.h"] = read_text(COMMON / "mpi/network.h")
    return files
