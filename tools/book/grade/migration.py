"""Carry an exercise folder of an earlier release into today's program.

Such a folder is a copy of a program as it was then, and the harness and the library
have moved on. So we make a blank one, and bring over what the reader wrote: the text
of each hole, whatever they declared for it, and their own files. The old folder is
kept whole beside the new.
"""

from __future__ import annotations

import re
import shutil
from itertools import count
from pathlib import Path

from book.grade import fence
from book.grade.answers import Answer, helpers_of, setting_of
from book.grade.declarations import declarations, words_in
from book.grade.exercise import (
    DECLARATION,
    FORMAT,
    FORMAT_FILE,
    Hole,
    between_markers,
    blank_folder,
    holes_of,
    new_folder,
    sources_in,
)
from book.project import LIBRARY, TANGLED, BookError, files_under, read_text
from book.run.fingerprint import TOKEN
from book.run.programs import kernel_files
from book.tangle.expand import C_LIKE

# The names around each exercise's holes that have changed since formats 1 and 2.
SIZES = {"m": "M", "n": "K", "p": "N"}
SOFTMAX = {"top": "running_max", "shrink": "rescale"}
RENAMED = {
    "attention": SOFTMAX,
    "coalescing": {"patch": "tile"},
    "flash-attention": SOFTMAX,
    "matmul": SIZES,
    "sgemm": {**SIZES, "patch": "acc"},
}
OWN_HEADER = re.compile(r'\s*#\s*include\s*"(?:[\w-]+/)?([^"/]+)".*')


def is_current(folder: Path) -> bool:
    """Formats 1 and 2 had no file that gave their number."""
    if not (folder / FORMAT_FILE).exists():
        return False
    found = read_text(folder / FORMAT_FILE).strip()
    if found != str(FORMAT):
        raise BookError(
            f"{folder / FORMAT_FILE} says format {found[:20]!r}, and this release "
            f"reads formats 1 to {FORMAT}"
        )
    return True


def answer_in(texts: dict[Path, str], hole: Hole) -> Answer | None:
    for path, text in texts.items():
        if found := between_markers(text, hole):
            return Answer(str(path), text, *found)
    return None


def with_new_names(code: str, exercise: str) -> str:
    """Each pair is swapped, in case the reader used a new name for something else."""
    renamed = RENAMED.get(exercise, {})
    swaps = {**renamed, **{new: old for old, new in renamed.items()}}
    return TOKEN.sub(lambda token: swaps.get(token[0], token[0]), code)


def with_answer(text: str, hole: Hole, code: str, above: list[str]) -> str:
    """Fill the hole, and put those declarations that are new before its function."""
    marked = between_markers(text, hole)
    assert marked
    lines, first = text.splitlines(keepends=True), marked[0] - 1
    lines[first : first + marked[1].count("\n")] = [code]
    function = next(each for each in declarations(text) if each.last_line >= first)
    before = "".join(lines[: function.line - 1])
    new = [f"{each}\n\n" for each in dict.fromkeys(above) if each not in before]
    return "".join([before, *new, *lines[function.line - 1 :]])


def own_sources(folder: Path, texts: dict[Path, str], used: set[str]) -> list[Path]:
    """Of files that today's program lacks, those that declare what is used."""
    books = kernel_files(folder.name)
    known = {
        n for p in books for each in declarations(read_text(p)) for n in each.names
    }
    others = {
        path: {name for each in declarations(text) for name in each.names}
        for path, text in texts.items()
        if path.parent == folder and TANGLED / folder.name / path.name not in books
    }
    taken: list[Path] = []
    while more := [
        path
        for path, names in others.items()
        if path not in taken and names & used and not names & known
    ]:
        taken += more
        used = used.union(*(words_in(texts[path]) for path in more))
    return taken


def transplant(folder: Path, files: dict[str, str]) -> tuple[list[str], list[Path]]:
    """Fill the holes of `files`. Returns their names, and the sources they need."""
    texts = {path: read_text(path) for path in sources_in(folder)}
    answers = [(h, x) for h in holes_of(folder.name) if (x := answer_in(texts, h))]
    helpers = {
        hole.name: [
            each.text
            for each in helpers_of(answer, setting_of(folder.name, hole.name).known)
        ]
        for hole, answer in answers
    }
    written = [x.code for _, x in answers] + sum(helpers.values(), [])
    own = own_sources(folder, texts, words_in("\n".join(written)))
    for hole, answer in sorted(answers, key=lambda pair: pair[1].line):
        above = [
            line
            for line in answer.text.splitlines()
            if fence.SYSTEM_HEADER.fullmatch(line)
            or ((named := OWN_HEADER.fullmatch(line)) and folder / named[1] in own)
        ]
        file = next(x for x, text in files.items() if between_markers(text, hole))
        above += [with_new_names(each, folder.name) for each in helpers[hole.name]]
        code = with_new_names(answer.code, folder.name)
        files[file] = with_answer(files[file], hole, code, above)
    return [hole.name for hole, _ in answers], own


def is_the_readers(place: Path) -> bool:
    """Notes, data and written answers: all that is not part of a program."""
    in_program = len(place.parts) == 1 or place.parts[0] == LIBRARY
    declares = place.name in (DECLARATION, "program.mk", "helper.py")
    return not (in_program and (declares or place.suffix in C_LIKE))


def bring_up_to_date(folder: Path) -> None:
    if is_current(folder):
        return
    files = blank_folder(folder.name)
    filled, own = transplant(folder, files)
    files.update({p.name: with_new_names(read_text(p), folder.name) for p in own})
    others = [p for p in files_under(folder) if is_the_readers(p.relative_to(folder))]
    names = (folder.with_name(f"{folder.name}.original{n or ''}") for n in count())
    original = next(name for name in names if not name.exists())
    with new_folder(folder, files) as new:
        for path in others:
            copy = new / path.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
        folder.rename(original)
    blank = [hole.name for hole in holes_of(folder.name) if hole.name not in filled]
    print(
        f"{folder} was made by an earlier release, and is now today's program with "
        f"your answers ({', '.join(filled) or 'none'}), their helpers and your own "
        f"files. Any other change that you made is in {original}, which is the folder "
        "as you left it."
        + (f" It has no markers for {', '.join(blank)}." if blank else "")
    )
