"""Put what a reader wrote into the book's program, ready to be compiled."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Callable

from book.grade import answerless, fence
from book.grade.declarations import Declaration, declarations, words_in
from book.grade.exercise import (
    Hole,
    between_markers,
    files_with_holes,
    holes_of,
    sources_in,
)
from book.grade.workshop import Files
from book.project import TANGLED, BookError, chapter_files, read_text
from book.run.programs import kernel_files

OWN = Path("yours")  # a reader's files as they wrote them, for the simulator to quote
# An answer is taken without the rest of its file, and often prints or asserts.
USUAL_HEADERS = "#include <assert.h>\n#include <stdio.h>\n"
HOLE = re.compile(
    r"(?s)/[/*]+[ \t]*BEGIN[ \t:]+([\w-]+).*?/[/*]+[ \t]*END[ \t:]+\1[^\n]*"
)


@dataclass(frozen=True)
class Answer:
    file: str  # as messages name it
    text: str  # all of that file
    line: int
    code: str


@dataclass
class Work:
    """Files to lay over the book's, and what messages are to call them."""

    files: Files = field(default_factory=dict)
    shown: dict[Path, str] = field(default_factory=dict)
    forbidden: set[str] = field(default_factory=set)  # if it is a stranger's
    objection: str = ""  # why it is not even to be compiled

    def in_full(self, message: str) -> str:
        """The simulator names a file by its last folder only."""
        for place, name in self.shown.items():
            forms = (OWN / place, Path(*place.parts[-2:]))
            either = "|".join(re.escape(str(form)) for form in forms)
            named = rf"(?<![\w/-])(?:{either})(?=:\d)"
            message = re.sub(named, lambda _: name, message)
        return re.sub(rf"(?<![\w/-]){TANGLED}/(?=\S+:\d)", "the book's ", message)


@dataclass(frozen=True)
class Setting:
    """Where a hole is in the book's program."""

    place: Path
    lines: list[str]  # of its file, with the hole empty
    function: int  # the lines before the function that has it
    begin: int  # the lines up to its marker
    end: int  # the lines before its other marker
    known: set[str]  # what the file and the program's headers declare
    forbidden: set[str]


def enclosing(text: str, line: int) -> Declaration:
    return next(each for each in declarations(text) if each.last_line >= line)


@lru_cache(maxsize=None)
def setting_of(program: str, name: str) -> Setting:
    (hole,) = [hole for hole in holes_of(program) if hole.name == name]
    for file, text in files_with_holes(chapter_files()[program], [hole]).items():
        if found := between_markers(text, hole):
            place = Path(file if "/" in file else f"{program}/{file}")
            whole = read_text(TANGLED / place)
            forbidden = fence.forbidden_names(
                program, hole, enclosing(whole, found[0]).text
            )
            forbidden |= (
                {"asm", "__asm", "__asm__"} if "cu" not in place.suffix else set()
            )
            if answerless.is_handout():
                forbidden = {*answerless.facts_of(program, name)["forbidden"]}
            headers = [p for p in kernel_files(program) if p.suffix in (".h", ".cuh")]
            texts = [whole, *map(read_text, filter(included_by(place), headers))]
            known = {n for t in texts for each in declarations(t) for n in each.names}
            begin = found[0] - 1
            lines = text.splitlines(keepends=True)
            function = enclosing(text, begin).line - 1
            end = begin + found[1].count("\n")
            return Setting(place, lines, function, begin, end, known, forbidden)
    raise BookError(f"{program} has no hole {name}")


def included_by(place: Path) -> Callable[[Path], bool]:
    found: set[Path] = set()
    pending = [TANGLED / place]
    while pending:
        names = re.findall(r'#include "(.+/.+)"', read_text(pending.pop()))
        pending += {TANGLED / name for name in names} - found
        found.update(pending)
    return found.__contains__


def helpers_of(answer: Answer, known: set[str]) -> list[Declaration]:
    """What the reader has declared above the hole, and the answer needs."""
    text = HOLE.sub(lambda hole: "\n" * hole[0].count("\n"), answer.text)
    above = [each for each in declarations(text) if each.last_line < answer.line]
    own = [each for each in above if each.names and not each.names & known]
    needed, taken = words_in(answer.code), []
    for each in reversed(own):
        if each.names & needed:
            needed |= words_in(each.text)
            taken.append(each)
    return taken[::-1]


def at_line(line: int, path: Path) -> str:
    return f'#line {line} "{path}"\n'


def lone_answer(program: str, hole: Hole, answer: Answer) -> Work:
    """The other holes keep the book's code, so that each stands by itself."""
    s = setting_of(program, hole.name)
    own, books = OWN / "answer" / s.place.name, TANGLED / s.place
    helpers = helpers_of(answer, s.known)
    shut, opened = fence.fence(s.forbidden)
    includes = filter(fence.SYSTEM_HEADER.fullmatch, answer.text.splitlines())
    pieces = [
        at_line(1, books),
        *s.lines[: s.function],
        USUAL_HEADERS,
        *(f"{line[: line.index('>') + 1]}\n" for line in includes),
        shut,
        *(f"{at_line(each.line, own)}{each.text}\n" for each in helpers),
        opened + at_line(s.function + 1, books),
        *s.lines[s.function : s.begin],
        f"{shut}{at_line(answer.line, own)}{answer.code}\n{opened}",
        at_line(s.end + 1, books),
        *s.lines[s.end :],
    ]
    written = "\n".join([*(each.text for each in helpers), answer.code])
    return Work(
        {books: "".join(pieces), own: answer.text},
        {own.relative_to(OWN): answer.file},
        s.forbidden,
        fence.misuse_of_directives(written, s.forbidden),
    )


def with_fences(program: str, text: str, own: Path) -> str:
    """A reader's whole file. What they declared themselves is theirs to call."""
    lines = text.splitlines(keepends=True)
    declared = {name for each in declarations(text) for name in each.names}
    for hole in holes_of(program):
        if found := between_markers(text, hole):
            s, first = setting_of(program, hole.name), found[0]
            shut, opened = fence.fence(s.forbidden - (declared - s.known))
            last = first - 1 + found[1].count("\n")
            lines[first - 2] += shut + at_line(first, own)
            lines[last - 1] += opened + at_line(last + 1, own)
    return USUAL_HEADERS + at_line(1, own) + "".join(lines)


def whole_folder(folder: Path, book: Files) -> Work:
    """The reader's files take the place of the chapter's; a deleted one stays out."""
    paths = {
        Path(
            folder.name if path.parent == folder else "", path.relative_to(folder)
        ): path
        for path in [*sources_in(folder), *folder.glob("[!.]*.mk")]
    }
    work = Work()
    for place, path in paths.items():
        if path.is_file():
            text, books = read_text(path), book.get(TANGLED / place, "")
            if text in (books, books.partition("\n")[2]):
                continue
            work.files[OWN / place], work.shown[place] = text, str(path)
            if path.suffix != ".mk":
                text = with_fences(folder.name, text, OWN / place)
            work.files[TANGLED / place] = text
    for place in (path.relative_to(TANGLED) for path in book):
        deleted = place.parent == Path(folder.name) and place not in paths
        if deleted and place.suffix in (".c", ".cu"):
            work.files[TANGLED / place] = ""
    return work
