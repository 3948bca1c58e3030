"""Find the text of the holes in what a student handed in. Nothing is unpacked."""

from __future__ import annotations

import gzip
import re
import tarfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Callable, Iterator, Tuple, cast

from .exercise import Hole, between_markers
from .expand import C_LIKE
from .project import LIBRARY

ARCHIVE = re.compile(r"\.(tar\.gz|tgz|tar|zip)$", re.I)
LARGEST_FILE, MOST_BYTES, MOST_FILES = 10**6, 10**8, 20_000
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


def members(path: Path) -> Iterator[Member]:
    """The plain files. A link might lead to another student's work."""
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.is_file() and not file.is_symlink():
                name = file.relative_to(path).as_posix()
                yield name, 0, lambda: file.open("rb")
    elif not ARCHIVE.search(path.name):
        raise Unusable("It is not a folder, a .tar.gz or a .zip.")
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            for info in zipped.infolist():
                name = info.filename.replace("\\", "/")
                yield name, info.file_size, lambda: zipped.open(info)
    else:
        with tarfile.open(path) as archive:
            yield from members_of_tar(archive)


def sources_in(path: Path) -> dict[PurePosixPath, str]:
    sources, total = {}, 0
    try:
        for count, (name, size, opened) in enumerate(members(path), 1):
            place, total = PurePosixPath(name), total + size
            if count > MOST_FILES or total > MOST_BYTES:
                raise Unusable("It holds over 20,000 files or 100 MB.")
            hidden = any(part.startswith((".", "__MACOSX")) for part in place.parts)
            if place.suffix in C_LIKE and not hidden:
                with opened() as file:
                    data = file.read(LARGEST_FILE + 1)
                if len(data) > LARGEST_FILE:
                    raise Unusable(f"{place} is larger than 1 MB.")
                total += len(data) - size
                sources[place] = data.decode("utf-8-sig", errors="replace")
    except UNREADABLE as error:
        raise Unusable(f"It cannot be read: {error}") from None
    return sources


@dataclass
class Attempt:
    """The files of one exercise folder."""

    folder: PurePosixPath
    files: dict[PurePosixPath, str]

    def program(self, known: list[str]) -> str:
        """As its main.c or its folder names it; empty if neither does."""
        main = self.files.get(self.folder / "main.c", "")
        names = [*re.findall(r'\.name = "(.*?)"', main), self.folder.name]
        return next((name for name in names if name in known), "")

    def answer(self, hole: Hole, file: str) -> tuple[PurePosixPath, int, str]:
        """The hole's file, first line and text. Its own file is tried first."""
        for path in sorted(self.files, key=lambda path: path.name != file):
            if found := between_markers(self.files[path], hole):
                return (path, *found)
        raise Unusable(
            f"No source file in UTF-8 has the lines // BEGIN {hole.name} and "
            f"// END {hole.name}."
        )


def attempts_in(path: Path) -> list[Attempt]:
    """Each folder that has a hole in it."""
    folders: dict[PurePosixPath, dict[PurePosixPath, str]] = {}
    for place, text in sources_in(path).items():
        home = place.parent.parent if place.parent.name == LIBRARY else place.parent
        folders.setdefault(home, {})[place] = text
    return [
        Attempt(folder, files)
        for folder, files in folders.items()
        if any("// BEGIN " in text for text in files.values())
    ]
