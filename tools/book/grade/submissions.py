"""Find the text of the holes in what a student handed in. Nothing is unpacked."""

from __future__ import annotations

import gzip
import io
import re
import tarfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Callable, Iterator, Tuple, cast

from book.grade.answers import Answer, setting_of
from book.grade.exercise import Hole, between_markers, holes_of
from book.project import LIBRARY
from book.run.fingerprint import TOKEN
from book.tangle.expand import C_LIKE

ARCHIVE = re.compile(r"\.(tar\.gz|tgz|tar|zip)$", re.I)
OTHER_ARCHIVE = re.compile(r"\.(7z|rar|gz|bz2|xz|zst)$", re.I)
LARGEST_FILE, MOST_BYTES, MOST_FILES, DEEPEST = 10**6, 10**8, 20_000, 3
# The last two are how zipfile refuses a password and a kind of compression.
DAMAGE = (OSError, EOFError, zlib.error, tarfile.TarError, zipfile.BadZipFile)
UNREADABLE = (*DAMAGE, RuntimeError, NotImplementedError)

# A file's name, its size, and how to open it.
Member = Tuple[str, int, Callable[[], IO[bytes]]]


class Unusable(Exception):
    """Says why a submission, or one hole of it, cannot be graded."""


def members_of_tar(archive: tarfile.TarFile) -> Iterator[Member]:
    for member in archive:
        if member.isfile():
            file = cast(IO[bytes], archive.extractfile(member))
            yield member.name, member.size, lambda: file
    while isinstance(archive.fileobj, gzip.GzipFile) and archive.fileobj.read(1 << 20):
        if archive.fileobj.tell() > 2 * MOST_BYTES:
            break  # the checksum is tested at the end, which should have come


def members_of_archive(name: str, file: IO[bytes]) -> Iterator[Member]:
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(file) as zipped:
            for info in zipped.infolist():
                inner = info.filename.replace("\\", "/")
                yield inner, info.file_size, lambda: zipped.open(info)
    else:
        with tarfile.open(fileobj=file) as archive:
            yield from members_of_tar(archive)


def members(path: Path) -> Iterator[Member]:
    """The plain files. A link might lead to another student's work."""
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.is_file() and not file.is_symlink():
                name = file.relative_to(path).as_posix()
                yield name, 0, lambda: file.open("rb")
    elif not ARCHIVE.search(path.name):
        raise Unusable("It is not a folder, a .tar.gz or a .zip.")
    else:
        with path.open("rb") as opened:
            yield from members_of_archive(path.name, opened)


class Contents:
    """The source files of a submission, and of the archives inside it."""

    def __init__(self, path: Path) -> None:
        self.sources: dict[PurePosixPath, str] = {}
        self.unopened: list[str] = []
        self.count = self.total = 0
        try:
            self.read(members(path), PurePosixPath(), 0)
        except UNREADABLE as error:
            raise Unusable(f"It cannot be read: {error}") from None

    def spend(self, files: int, size: int) -> None:
        self.count, self.total = self.count + files, self.total + size
        if self.count > MOST_FILES or self.total > MOST_BYTES:
            raise Unusable("It holds over 20,000 files or 100 MB.")

    def read(self, found: Iterator[Member], within: PurePosixPath, depth: int) -> None:
        for name, size, opened in found:
            place = within / name.lstrip("/")
            self.spend(1, size)
            if any(part.startswith((".", "__MACOSX")) for part in place.parts):
                continue
            is_source = place.suffix in C_LIKE
            if not is_source and not (ARCHIVE.search(name) and depth < DEEPEST):
                if ARCHIVE.search(name) or OTHER_ARCHIVE.search(name):
                    self.unopened.append(str(place))
                continue
            with opened() as file:
                data = file.read((LARGEST_FILE if is_source else MOST_BYTES) + 1)
            self.spend(0, len(data) - size)
            if not is_source:
                self.read_inner(place, data, depth + 1)
            elif len(data) > LARGEST_FILE:
                raise Unusable(f"{place} is larger than 1 MB.")
            else:
                text = data.decode("utf-8-sig", errors="replace")
                self.sources[place] = re.sub(r"\r\n?", "\n", text)

    def read_inner(self, place: PurePosixPath, data: bytes, depth: int) -> None:
        try:
            self.read(members_of_archive(place.name, io.BytesIO(data)), place, depth)
        except UNREADABLE:
            self.unopened.append(str(place))


@dataclass
class Attempt:
    """The files of one exercise folder."""

    submission: str
    folder: PurePosixPath
    files: dict[PurePosixPath, str]
    unopened: list[str]  # archives elsewhere in the submission

    def program(self, known: list[str]) -> str:
        """As its main.c or its folder names it; empty if neither does."""
        main = self.files.get(self.folder / "main.c", "")
        names = [*re.findall(r'\.name = "(.*?)"', main), self.folder.name]
        return next((name for name in names if name in known), "")

    def written(self, program: str) -> list[str]:
        """The tokens in each hole, or none if it is as it was handed out."""
        found = []
        for hole in holes_of(program):
            texts = (between_markers(text, hole) for text in self.files.values())
            code = next((marked[1] for marked in texts if marked), "")
            tokens = "".join(TOKEN.findall(code))
            found.append("" if tokens == "".join(TOKEN.findall(hole.start)) else tokens)
        return found

    def answer(self, program: str, hole: Hole) -> Answer:
        """The hole's own file is tried first."""
        file = setting_of(program, hole.name).place.name
        for path in sorted(self.files, key=lambda path: path.name != file):
            if found := between_markers(self.files[path], hole):
                return Answer(f"{self.submission}/{path}", self.files[path], *found)
        raise Unusable(
            f"No source file in UTF-8 has the lines // BEGIN {hole.name} and "
            f"// END {hole.name}."
        )


def attempts_in(path: Path) -> list[Attempt]:
    """Each folder that has a hole in it."""
    folders: dict[PurePosixPath, dict[PurePosixPath, str]] = {}
    contents = Contents(path)
    beside: dict[PurePosixPath, list[PurePosixPath]] = {}
    for place in contents.sources:
        beside.setdefault(place.parent, []).append(place)
    for place, text in contents.sources.items():
        near = [each for each in [*place.parents][:3] if each.name == LIBRARY]
        library = near and "main.c" not in {p.name for p in beside[place.parent]}
        home = near[0].parent if library else place.parent
        folders.setdefault(home, {})[place] = text
    return [
        Attempt(path.name, folder, files, contents.unopened)
        for folder, files in folders.items()
        if any("// BEGIN " in text for text in files.values())
    ]


def meant_of(attempts: list[Attempt], program: str) -> Attempt:
    """Of several copies: not a blank one, and then one that has kept its name."""
    if not attempts:
        raise Unusable(
            "No source file in UTF-8 has one of its holes, between // BEGIN and // END."
        )
    started = [each for each in attempts if any(each.written(program))]
    if not started and attempts[0].unopened:
        raise Unusable(
            f"Its holes are blank, and {attempts[0].unopened[0]} cannot be opened."
        )
    meant = started or attempts
    meant = [each for each in meant if each.folder.name == program] or meant
    if any(each.written(program) != meant[0].written(program) for each in meant):
        folders = " and ".join(str(each.folder) for each in meant)
        raise Unusable(f"There are several copies that differ: {folders}.")
    return meant[0]
