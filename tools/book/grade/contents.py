"""The source files in what a student handed in. Nothing is unpacked to disk."""

from __future__ import annotations

import codecs
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Callable, Iterator, NamedTuple, cast

from book.tangle.expand import C_LIKE

# A second download of x.tar.gz is called x.tar (1).gz, or x.tar-1.gz.
ARCHIVE = re.compile(r"(\.tar[^.]{0,8})?\.(gz|bz2|xz)$|\.(tgz|tar|zip)$", re.I)
OTHER_ARCHIVE = re.compile(r"\.(7z|rar|zst)$", re.I)
LARGEST_FILE, MOST_BYTES, MOST_FILES, DEEPEST = 10**6, 10**8, 20_000, 3
MOST_NAMES = 200_000  # a whole project has a toolkit in it
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError)
# The last two are how zipfile refuses a password and a kind of compression.
UNREADABLE = (*DAMAGE, zipfile.BadZipFile, RuntimeError, NotImplementedError)


class Member(NamedTuple):
    name: str
    passed: int  # the bytes that it costs even to pass over it
    open: Callable[[], IO[bytes]]


class Unusable(Exception):
    """Says why a submission, or one hole of it, cannot be graded."""


def members_of_tar(archive: tarfile.TarFile) -> Iterator[Member]:
    for member in archive:
        if member.isfile():
            file = cast(IO[bytes], archive.extractfile(member))
            yield Member(member.name, member.size, lambda: file)
        else:
            yield Member(".", member.size, io.BytesIO)
    while isinstance(archive.fileobj, gzip.GzipFile) and archive.fileobj.read(1 << 20):
        if archive.fileobj.tell() > 2 * MOST_BYTES:
            break  # the checksum is tested at the end, which should have come


def members_of_archive(name: str, file: IO[bytes]) -> Iterator[Member]:
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(file) as zipped:
            for info in zipped.infolist():
                inner = info.filename.replace("\\", "/")
                yield Member(inner, 0, partial(zipped.open, info))
    else:
        with tarfile.open(fileobj=file) as archive:
            yield from members_of_tar(archive)


def member(file: Path, name: str) -> Iterator[Member]:
    """A link might lead to another student's work."""
    if file.is_file() and not file.is_symlink():
        yield Member(name, 0, lambda: file.open("rb"))


def members(paths: list[Path]) -> Iterator[Member]:
    for path in paths:
        within = f"{path.name}/" if len(paths) > 1 else ""
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                yield from member(file, within + file.relative_to(path).as_posix())
        elif within or path.suffix in C_LIKE:
            yield from member(path, path.name)
        elif not ARCHIVE.search(path.name):
            raise Unusable("It is not a folder, a source file, a .tar.gz or a .zip.")
        else:
            with path.open("rb") as opened:
                yield from members_of_archive(path.name, opened)


class Contents:
    """The source files of a submission, and of the archives inside it."""

    def __init__(self, paths: list[Path]) -> None:
        self.sources: dict[PurePosixPath, str] = {}
        self.unread: list[str] = []  # why not, for each file that might hold work
        self.names = self.count = self.total = 0
        try:
            self.read(members(paths), PurePosixPath(), 0)
        except UNREADABLE as error:
            raise Unusable(f"It cannot be read: {error}") from None

    def spend(self, names: int, files: int, size: int) -> None:
        self.names, self.count = self.names + names, self.count + files
        self.total += size
        if self.names > MOST_NAMES:
            raise Unusable("It holds over 200,000 files.")
        if self.count > MOST_FILES or self.total > MOST_BYTES:
            raise Unusable("It holds over 20,000 source files or 100 MB.")

    def read(self, found: Iterator[Member], within: PurePosixPath, depth: int) -> None:
        for name, passed, opened in found:
            place = within / name.lstrip("/")
            self.spend(1, 0, passed)
            if any(part.startswith((".", "__MACOSX")) for part in place.parts):
                continue
            is_source, is_archive = place.suffix in C_LIKE, ARCHIVE.search(name)
            if OTHER_ARCHIVE.search(name):
                self.unread.append(f"{place} cannot be opened")
            elif is_archive and depth == DEEPEST:
                self.unread.append(f"{place} is too many archives deep")
            elif is_source or is_archive:
                with opened() as file:
                    data = file.read((LARGEST_FILE if is_source else MOST_BYTES) + 1)
                self.spend(0, 1, max(0, len(data) - passed))
                if is_source:
                    self.read_source(place, data)
                else:
                    self.read_inner(place, data, depth + 1)

    def read_source(self, place: PurePosixPath, data: bytes) -> None:
        if len(data) > LARGEST_FILE:
            self.unread.append(f"{place} is larger than 1 MB")
        elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            self.unread.append(f"{place} is in UTF-16, and must be saved as UTF-8")
        else:
            text = data.decode("utf-8-sig", errors="replace")
            self.sources[place] = re.sub(r"\r\n?", "\n", text)

    def read_inner(self, place: PurePosixPath, data: bytes, depth: int) -> None:
        try:
            self.read(members_of_archive(place.name, io.BytesIO(data)), place, depth)
        except UNREADABLE:
            self.unread.append(f"{place} cannot be opened")

    def lacks(self, what: str) -> Unusable:
        """The likeliest cause is a file that could not be read."""
        cause = f", and {self.unread[0]}" if self.unread else ""
        return Unusable(f"{what}{cause}.")
