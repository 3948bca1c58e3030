"""Find the holes' text, or an assignment's file, among what a student handed in."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Callable, Sequence, TypeVar

from book.grade.answers import Answer, setting_of
from book.grade.assignments import ASSIGNMENTS, Assignment
from book.grade.contents import Contents, Unusable
from book.grade.exercise import EXERCISES, Hole, between_markers, holes_of, marker
from book.project import LIBRARY, read_text
from book.run.fingerprint import TOKEN

ANY_BEGIN = marker("BEGIN", r"([\w-]+)")
DECLARED = re.compile(r"(?mi)^\s*/[/*]+\s*ASSIGNMENT\s+([\w-]+)")
Copy = TypeVar("Copy")


def tokens_of(code: str) -> str:
    return "".join(TOKEN.findall(code))


@dataclass
class Attempt:
    """The files of one exercise folder."""

    submission: str
    folder: PurePosixPath
    files: dict[PurePosixPath, str]
    contents: Contents

    def program(self, known: list[str]) -> str:
        """As its main.c, its folder or its holes name it; empty if none does."""
        main = self.files.get(self.folder / "main.c", "")
        names: list[str] = [*re.findall(r'\.name = "(.*?)"', main), self.folder.name]
        if named := [name for name in names if name in known]:
            return named[0]
        text = "\n".join(self.files.values())
        marked = {*ANY_BEGIN.findall(text)}
        fitting = [x for x in known if marked <= {hole.name for hole in holes_of(x)}]
        fitting = [x for x in fitting if f'"{x}/' in text] or fitting
        return fitting[0] if len(fitting) == 1 else ""

    def written(self, program: str) -> list[str]:
        """The tokens in each hole, or none if it is as it was handed out."""
        found = []
        for hole in holes_of(program):
            texts = (between_markers(text, hole) for text in self.files.values())
            tokens = tokens_of(next((marked[1] for marked in texts if marked), ""))
            found.append("" if tokens == tokens_of(hole.start) else tokens)
        return found

    def answer(self, program: str, hole: Hole) -> Answer:
        """The hole's own file is preferred."""
        answers = {
            path: Answer(f"{self.submission}/{path}", text, *found)
            for path, text in self.files.items()
            if (found := between_markers(text, hole))
        }
        if not answers:
            raise self.contents.lacks(
                f"No source file has the lines // BEGIN {hole.name} and "
                f"// END {hole.name}"
            )
        file, blank = setting_of(program, hole.name).place.name, tokens_of(hole.start)
        paths = prefer([*answers], lambda path: tokens_of(answers[path].code) != blank)
        paths = prefer(paths, lambda path: path.name == file)
        require_alike(paths, [tokens_of(answers[path].code) for path in paths])
        return answers[paths[0]]


def prefer(copies: list[Copy], better: Callable[[Copy], object]) -> list[Copy]:
    return [each for each in copies if better(each)] or copies


def require_alike(places: Sequence[PurePosixPath], texts: Sequence[object]) -> None:
    if any(text != texts[0] for text in texts):
        listed = " and ".join(map(str, places))
        raise Unusable(f"There are several copies that differ: {listed}.")


def is_in_place(folder: PurePosixPath) -> bool:
    """Where make exercise put it, so not an earlier hand-in or a spare copy."""
    return folder.parent.name == EXERCISES.name


def attempts_in(name: str, contents: Contents) -> list[Attempt]:
    """Each folder that has a hole in it."""
    folders: dict[PurePosixPath, dict[PurePosixPath, str]] = {}
    programs = {place.parent for place in contents.sources if place.name == "main.c"}
    for place, text in contents.sources.items():
        near = [each for each in [*place.parents][:4] if each.name == LIBRARY]
        home = near[0].parent if near and place.parent not in programs else place.parent
        folders.setdefault(home, {})[place] = text
    return [
        Attempt(name, folder, files, contents)
        for folder, files in folders.items()
        if any(map(ANY_BEGIN.search, files.values()))
    ]


def meant_of(attempts: list[Attempt], program: str, contents: Contents) -> Attempt:
    """Of several copies: not a blank one, and then one that has kept its name."""
    if not attempts:
        raise contents.lacks(
            "No source file has one of its holes, between // BEGIN and // END"
        )
    started = [each for each in attempts if any(each.written(program))]
    if not started and contents.unread:
        raise contents.lacks("Its holes are blank")
    meant = prefer(started or attempts, lambda x: x.folder.name == program)
    meant = prefer(meant, lambda x: is_in_place(x.folder))
    require_alike([x.folder for x in meant], [x.written(program) for x in meant])
    return meant[0]


def assignment_in(place: PurePosixPath, text: str, known: Sequence[str]) -> str:
    """As a file's first line or its own name says; empty if neither does."""
    stem = re.sub(r"^.*_\d+_\d+_|^.*_file_|( ?\(\d+\)|-\d+)$", "", place.stem)
    names = [*DECLARED.findall(text), place.stem, stem]
    is_code = place.suffix in (".c", ".cu")
    return next((name for name in names if name in known and is_code), "")


def file_for(
    assignment: Assignment, contents: Contents, known: Sequence[str]
) -> PurePosixPath:
    """One that is named for it, or else any that is named for none and will do."""
    texts, plain = contents.sources, tokens_of(read_text(assignment.start))
    names = {place: assignment_in(place, text, known) for place, text in texts.items()}
    found = [place for place in texts if names[place] == assignment.name] or [
        place
        for place, text in texts.items()
        if not names[place] and place.suffix == assignment.suffix
        if '"solve.h"' in text and ASSIGNMENTS.name not in place.parts
    ]
    if not found:
        raise contents.lacks(f"It has no {assignment.file}")
    started = [place for place in found if tokens_of(texts[place]) != plain]
    if not started and contents.unread:
        raise contents.lacks(f"Its {found[0].name} is as it was handed out")
    meant = prefer(started or found, lambda place: place.name == assignment.file)
    meant = prefer(meant, lambda place: is_in_place(place.parent))
    require_alike(meant, [tokens_of(texts[place]) for place in meant])
    return meant[0]
