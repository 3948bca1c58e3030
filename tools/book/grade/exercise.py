"""`make exercise`: a private copy of a chapter's program, with holes to fill."""

from __future__ import annotations

import configparser
import math
import os
import re
import shlex
import tempfile
import textwrap
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator

from book.grade.assignments import assignment_folders, assignment_named, blank_files
from book.project import (
    LIBRARY,
    TANGLED,
    BookError,
    chapter_files,
    files_under,
    read_text,
    write_text,
)
from book.run.results import COUNTERS
from book.tangle import expand, noweb
from book.tangle.noweb import Code

EXERCISES = Path("exercises")
DECLARATION = "exercise.ini"
FORMAT_FILE, FORMAT = ".format", 3
ONLY_SIMULATED = "atomics longest_warp shuffles chain_launches chain_bytes".split()
ANSWERS = "answers.md"
QUESTIONS = """\
## How does your code work?

## What limits its speed, and how do you know?
"""
OF_A_CHAPTER = "\n## Your answers to the chapter's exercises\n"
BEGIN, END = "// BEGIN", "// END"


@dataclass(frozen=True)
class Hole:
    """One section of exercise.ini. docs/writing.md describes the keys."""

    name: str
    chunk: str
    task: str
    start: str
    rungs: str
    without: list[str]
    counts: list[tuple[list[str], list[str]]]  # what to count, with which arguments
    kernel: str
    time: list[str]
    estimate: list[str]
    checks: list[list[str]]
    slowest: float
    ranks: int
    shared: list[str]
    breaks: list[str]
    clauses: bool
    withheld: list[str]  # other chunks, which would give the answer away
    program: str  # whose rungs they are, if not the chapter's own


def hole_in(section: configparser.SectionProxy) -> Hole:
    def arguments(key: str) -> list[str]:
        return shlex.split(section.get(key, ""))

    def needed(key: str) -> str:
        return section.parser.get(section.name, key)

    def lines(key: str) -> list[list[str]]:
        return [shlex.split(x) for x in section.get(key, "").splitlines() if x]

    runs = lines("count")
    counters = lines("counts") if len(runs) > 1 else [arguments("counts")]
    hole = Hole(
        name=section.name,
        chunk=needed("chunk"),
        task=needed("task"),
        start=section.get("start", ""),
        rungs=needed("rung"),
        without=arguments("without"),
        counts=list(zip(counters, runs)),
        kernel=section.get("kernel", ""),
        time=arguments("time"),
        estimate=arguments("estimate") or (runs[0] if runs else []),
        checks=lines("check"),
        slowest=section.getfloat("slowest", math.inf),
        ranks=section.getint("ranks", 1),
        shared=arguments("shared"),
        breaks=arguments("breaks"),
        clauses=section.get("clauses", "no") != "no",
        withheld=section.get("withheld", "").strip().splitlines(),
        program=section.get("program", ""),
    )
    if unknown := {*arguments("counts")} - {*COUNTERS, *ONLY_SIMULATED}:
        raise ValueError(f"[{hole.name}]: the simulator has no count {min(unknown)}")
    if arguments("counts") and len(counters) != len(runs):
        raise ValueError(f"[{hole.name}]: counts needs its arguments in count")
    if not hole.slowest >= 1 or (hole.slowest < math.inf and not hole.time):
        raise ValueError(f"[{hole.name}]: slowest is at least 1, and needs time")
    if not 1 <= hole.ranks <= 16:
        raise ValueError(f"[{hole.name}]: ranks is from 1 to 16")
    return hole


def read_holes(path: Path) -> list[Hole]:
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(read_text(path), str(path))
        holes = [hole_in(parser[name]) for name in parser.sections()]
    except (configparser.Error, ValueError) as error:
        raise BookError(f"{path}: {error}") from None
    if not holes:
        raise BookError(f"{path} declares no holes")
    return holes


def holes_of(program: str) -> list[Hole]:
    return read_holes(TANGLED / program / DECLARATION)


def exercise_names() -> list[str]:
    return sorted(path.parent.name for path in TANGLED.glob(f"*/{DECLARATION}"))


def chosen_exercise() -> str:
    if both := {*exercise_names()} & {*assignment_folders()}:
        raise BookError(f"the assignment {min(both)} needs a name that no chapter has")
    names = [*exercise_names(), *assignment_folders()]
    name = os.environ.get("NAME", "")
    if name not in names:
        problem = f"NAME={name!r} is not" if name else "give NAME=, with"
        raise BookError(f"{problem} one of: {', '.join(names)}")
    return name


def instructions(hole: Hole) -> list[str]:
    task = textwrap.wrap(" ".join(hole.task.split()), 64)
    return [
        f"{BEGIN} {hole.name}",
        *(f"// {line}" for line in task),
        *(hole.start.splitlines() or [""]),
        f"{END} {hole.name}",
    ]


def files_with_holes(chapter: Path, holes: list[Hole]) -> dict[str, str]:
    chunks = noweb.chunks_of(noweb.parse(chapter))
    roots = noweb.roots(chapter, chunks)
    # A program's subfolders have no holes, and the grader takes them from the book.
    roots = [root for root in roots if "/" not in root or root.startswith(LIBRARY)]
    for hole in holes:
        found: list[Code] = [chunk for chunk in chunks if chunk.name == hole.chunk]
        if len(found) != 1:
            raise BookError(f"{chapter}: a hole needs one definition of {hole.chunk!r}")
        emptied = replace(found[0], lines=[[line] for line in instructions(hole)])
        chunks[chunks.index(found[0])] = emptied
    files = {
        root: expand.plain(expand.expand_file(chapter, chunks, root))
        for root in roots
        if root == noweb.HELPER or not root.endswith((".gp", ".py", "experiments.ini"))
    }
    for hole in holes:
        if "".join(files.values()).count(f"{BEGIN} {hole.name}\n") != 1:
            raise BookError(f"{chapter}: a hole needs one use of {hole.chunk!r}")
    return files


def books_answer(program: str, hole: Hole) -> str:
    chunks = noweb.chunks_of(noweb.parse(chapter_files()[program]))
    lines = next(chunk.lines for chunk in chunks if chunk.name == hole.chunk)
    return "\n".join("".join(map(str, line)) for line in lines)


def marker(word: str, name: str) -> re.Pattern[str]:
    """It may have been spaced differently, or have a note after it."""
    return re.compile(rf"(?://+|/\*+)[ \t]*{word}[ \t:]+{name}(?![\w-])")


def between_markers(text: str, hole: Hole) -> tuple[int, str] | None:
    """The number of a hole's first line, and its lines."""
    lines = re.split(r"\r\n|\r|\n", text)
    begin, closing = (marker(x, re.escape(hole.name)) for x in ("BEGIN", "END"))
    begins, ends = (
        [n for n, line in enumerate(lines) if pattern.search(line)]
        for pattern in (begin, closing)
    )
    if not begins or not ends or ends[-1] <= begins[0]:
        return None
    start = begins[0] + 1
    end = next(n for n in ends if n >= start)
    last = closing.split(lines[end])[0]  # code may stand before the marker
    inside = [*lines[start:end], *([last] if last.strip() else [])]
    return start + 1, "".join(f"{line}\n" for line in inside)


def sources_in(folder: Path) -> list[Path]:
    """The chapter's own, and its part of the library."""
    found = [*sorted(folder.glob("[!.]*")), *files_under(folder / LIBRARY)]
    return [path for path in found if path.suffix in expand.C_LIKE and path.is_file()]


def locate(folder: Path, hole: Hole) -> tuple[str, str]:
    """Where a hole is, and its code. Without its markers, that is all its file."""
    texts = {path: read_text(path) for path in sources_in(folder)}
    for path, text in texts.items():
        if marked := between_markers(text, hole):
            return f"{path}:{marked[0] - 1}", marked[1]
    handed_out = files_with_holes(chapter_files()[folder.name], [hole])
    file = next(x for x, text in handed_out.items() if between_markers(text, hole))
    return str(folder), texts.get(folder / file, "")


def blank_folder(name: str) -> dict[str, str]:
    if assignment := assignment_named(name):
        files = blank_files(assignment)
    else:
        files = files_with_holes(chapter_files()[name], holes_of(name))
    questions = QUESTIONS + ("" if assignment else OF_A_CHAPTER)
    return {**files, ANSWERS: questions, FORMAT_FILE: f"{FORMAT}\n"}


@contextmanager
def new_folder(folder: Path, files: dict[str, str]) -> Iterator[Path]:
    """Write the files elsewhere. They get the folder's name once the block is done."""
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".new", dir=folder.parent) as scratch:
        for file, text in files.items():
            write_text(Path(scratch, folder.name, file), text)
        yield Path(scratch, folder.name)
        Path(scratch, folder.name).rename(folder)


def write_exercise() -> None:
    name = chosen_exercise()
    folder = EXERCISES / name
    if os.path.lexists(folder):
        raise BookError(f"{folder} exists and is kept; move it away to start again")
    with new_folder(folder, blank_folder(name)):
        pass
    if assignment := assignment_named(name):
        print(f"Read {folder}/task.md, and write {folder / assignment.file}.")
        print(f"Then run: make grade NAME={name}")
        return
    for hole in holes_of(name):
        print(f"{locate(folder, hole)[0]}: {hole.name}")
        print(textwrap.indent(textwrap.fill(" ".join(hole.task.split()), 74), "    "))
    print(f"Write between {BEGIN} and {END}, then run: make grade NAME={name}")
