"""`make handout`: all that a class needs, with no solution in it."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from book.grade import answerless, directives
from book.grade.answers import setting_of
from book.grade.assignments import (
    ASSIGNMENTS,
    COMMON,
    assignment_folders,
    read_assignment,
)
from book.grade.exercise import Hole, books_answer, exercise_names, holes_of
from book.grade.grader import Grader
from book.grade.workshop import SIMULATED, scratch_folder
from book.project import (
    BOOK_PDF,
    CODE_PDF,
    BookError,
    build_folder,
    call,
    chapter_files,
    files_under,
    only,
    read_text,
    replacing,
    write_text,
)
from book.ship.release import anonymous
from book.tangle import noweb
from book.tangle.noweb import Code, Use

NAME = "handout"
TOOLS = "Makefile build.mk LICENSE .gitignore tools packages/gpusim".split()
PAGES = "exercises assignments syllabus gpusim gpusim-python gpusim-builds".split()
VOLUMES = {"students.pdf": BOOK_PDF, "students-code.pdf": CODE_PDF}
README = """\
# Parallel Performance: the students' copy

Read `book.pdf`. On Debian or Ubuntu, with or without a GPU:

```sh
make setup
make exercise NAME=transpose
make grade NAME=transpose
```

[Exercises](docs/exercises.md) are holes in the book's programs, and
[assignments](docs/assignments.md) are whole files to write.
[The simulator](docs/gpusim.md) runs your kernels.
"""


def without_answers(name: str, chapter: Path) -> list[Code]:
    """A chapter's code. A chunk that only a hole uses goes with it."""
    chunks = noweb.chunks_of(noweb.parse(chapter))
    roots = noweb.roots(chapter, chunks)
    holes = {x.chunk: x for x in holes_of(name)} if name in exercise_names() else {}
    for number, chunk in enumerate(chunks):
        if hole := holes.get(chunk.name):
            lines = [f"// The hole {hole.name} is yours.", *hole.start.splitlines()]
            chunks[number] = replace(chunk, lines=[[line] for line in lines])
        elif any(chunk.name in hole.withheld for hole in holes.values()):
            chunks[number] = replace(chunk, lines=[["// This would give a hole away."]])
    used = {each for root in roots for each in noweb.reachable(root, chunks)}
    return [chunk for chunk in chunks if chunk.name in used]


def as_noweb(chunk: Code) -> str:
    def spelt(part: str | Use) -> str:
        return (
            f"<<{part.name}>>" if isinstance(part, Use) else part.replace("<<", "@<<")
        )

    lines = ["".join(map(spelt, line)) for line in chunk.lines]
    lines = ["@" * (x[:1] == "@" and x[:3] != "@<<") + x for x in lines]
    return "\n".join([f"<<{chunk.name}>>=", *lines, "@\n"])


def facts_of(name: str, hole: Hole, grader: Grader | None) -> dict[str, Any]:
    """What grading a hole would have learnt from the book's answer."""
    runs = [["--count", *words] for _, words in hole.counts]
    runs += [["--profile", *hole.estimate]] if hole.estimate and hole.time else []
    counted = grader if "gpu_" in hole.rungs else None
    if counted and runs and not counted.shop.can_simulate:
        raise BookError(
            f"counting the answers to {name} needs the simulator; run make setup"
        )
    wanted = ["kernel", "line", "size", "launches", "estimated_seconds"]
    wanted += [counter for counters, _ in hole.counts for counter in counters]
    rows = {
        answerless.key_of(words): [
            {column: row.get(column, "") for column in wanted}
            for row in counted.books_rows(SIMULATED, hole, *words)
            if not row.get("line")
        ]
        for words in runs
        if counted
    }
    clauses = directives.wanted_by(books_answer(name, hole)) if hole.clauses else []
    return {
        "forbidden": sorted(setting_of(name, hole.name).forbidden),
        "clauses": [*map(directives.veiled, clauses)],
        "runs": rows,
    }


def all_facts(counted: list[str]) -> dict[str, Any]:
    found = {}
    for name in exercise_names():
        with scratch_folder() as scratch:
            grader = Grader(name, scratch) if name in counted else None
            if grader:
                print(f"counting the book's answers to {name}", flush=True)
            found[name] = {x.name: facts_of(name, x, grader) for x in holes_of(name)}
    return {"format": 1, "holes": found}


def copy(source: Path, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, to)


def tool_files() -> list[Path]:
    found = [x for name in TOOLS for x in (Path(name), *files_under(Path(name)))]
    built = {"__pycache__", "build"}
    return [x for x in found if x.is_file() and not built & {*x.parts}]


def without_dead_links(page: str) -> str:
    """A link to a page that the handout lacks becomes its text."""
    kept = {f"{name}.md" for name in PAGES}
    link = re.compile(r"\[([^][]+)\]\((?!http)([^)#]+)[^)]*\)")
    return link.sub(lambda x: x[0] if x[2] in kept else x[1], page)


def assemble(root: Path, chosen: list[str]) -> None:
    for path in [*tool_files(), *files_under(COMMON)]:
        copy(path, root / path)
    for path in (Path("docs", f"{page}.md") for page in PAGES):
        write_text(root / path, without_dead_links(read_text(path)))
    for name, folder in assignment_folders().items():
        for path in read_assignment(folder).public_files if name in chosen else []:
            copy(path, root / ASSIGNMENTS / name / path.name)
    for name, chapter in chapter_files().items():
        code = "".join(map(as_noweb, without_answers(name, chapter)))
        write_text(root / chapter, f"# {name}\n\n{code}")
    write_text(root / "README.md", README)
    write_text(root / answerless.FACTS, json.dumps(all_facts(chosen)) + "\n")
    tangle = [sys.executable, "-B", "-m", "book", "tangle"]
    call(tangle, cwd=root, env={**os.environ, "PYTHONPATH": "tools"})
    shutil.rmtree(root / "build")
    for built, name in VOLUMES.items():
        if (build_folder() / built).exists():
            copy(build_folder() / built, root / name)


def write_handout() -> None:
    if answerless.is_handout():
        raise BookError("this is a handout already; make one from the whole project")
    names = [*exercise_names(), *assignment_folders()]
    archive = build_folder() / f"{NAME}.tar.gz"
    with tempfile.TemporaryDirectory() as folder:
        assemble(Path(folder, NAME), only(names) or names)
        with replacing(archive) as partial, tarfile.open(partial, "w:gz") as tar:
            tar.add(Path(folder, NAME), NAME, filter=anonymous)
    print(f"wrote {archive}")
