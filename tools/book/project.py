"""The project's layout, its settings, and safe ways to write and run things.

Paths are relative to the project's root, where make runs.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterable, Iterator, Sequence

CHAPTERS = Path("chapters")
TANGLED = Path("tangled")
RESULTS = Path("data/results")
REFERENCE = "h100"
BOOK_PDF, CODE_PDF = "book.pdf", "code.pdf"  # the volumes, as they name each other
LIBRARY = "parperf"  # any chapter may write files of this folder of tangled/
APPENDICES = ("harness", LIBRARY, "gpusim")  # folders of chapters/, in their order


class BookError(Exception):
    """A problem to report in one message, with no traceback."""


def switch(name: str) -> bool:
    """Whether a make variable such as FULL is on."""
    return os.environ.get(name, "") not in ("", "0")


def build_folder() -> Path:
    return Path(os.environ.get("BUILD") or "build")


def machine_name() -> str:
    name = os.environ.get("MACHINE") or "local"
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", name):
        raise BookError(
            f"MACHINE={name!r} names a folder: use letters, digits, '.', '_' and '-'"
        )
    return name


def only(names: list[str]) -> list[str]:
    """Those of the names that the setting ONLY lists; none if it is not set."""
    chosen = os.environ.get("ONLY", "").replace(",", " ").split()
    for name in chosen:
        if name not in names:
            raise BookError(f"ONLY={name!r} is not one of: {', '.join(names)}")
    return chosen


def chapter_files() -> dict[str, Path]:
    """Each chapter's file by its name, in the order of the book."""
    found: dict[str, Path] = {}
    folders = [CHAPTERS, *(CHAPTERS / name for name in APPENDICES)]
    for path in (path for each in folders for path in sorted(each.glob("[!.]*.nw"))):
        match = re.fullmatch(r"\d\d-([a-z][a-z0-9-]*)", path.stem)
        if not match:
            raise BookError(f"{path}: a chapter is named NN-name.nw, in lower case")
        if match[1] in found:
            raise BookError(f"{path} and {found[match[1]]} have the same name")
        found[match[1]] = path
    return found


def files_under(folder: Path) -> list[Path]:
    """At any depth, but none that is hidden or in a hidden folder."""
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(p for p in found if "/." not in f"/{p.relative_to(folder)}")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_text(path: Path) -> str:
    """A file's text, without its byte-order mark and with LF line ends."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise BookError(f"{path}: byte {error.start} is not UTF-8 text") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write a file, which takes the path's place once it is whole.

    A link, a pipe or a device is written through, and a read-only file refused.
    """
    if path.exists() and not path.is_file():
        yield path
        return
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise BookError(f"cannot write {path}: it is read-only")
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned(target.parent)
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        yield partial
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def remove_abandoned(folder: Path) -> None:
    """Delete the partial files of processes that were killed as they wrote."""
    for path in folder.glob(".*.*.partial"):
        if owner := re.search(r"\.(\d{1,8})\.partial$", path.name):
            try:
                os.kill(int(owner[1]), 0)
            except ProcessLookupError:
                path.unlink(missing_ok=True)
            except PermissionError:
                pass  # it is another user's, and alive


def write_text(path: Path, text: str) -> bool:
    """Replace a file whole, unless it is unchanged. Return whether it changed."""
    data = text.encode()
    if path.is_file() and path.read_bytes() == data:
        return False
    with replacing(path) as partial:
        partial.write_bytes(data)
    return True


def remove_others(paths: Iterable[Path], keep: Iterable[Path]) -> None:
    """Delete the generated files that nothing generates any more."""
    for path in set(paths) - set(keep):
        if path.is_file():
            path.unlink()


def write_folder(folder: Path, files: dict[Path, str]) -> None:
    """Write these files, and delete those of an earlier call that are not among them.

    A list in the folder says which those were. All else in it is the reader's own.
    """
    listing = folder / ".generated"
    before = read_text(listing).splitlines() if listing.exists() else []
    old = [folder / name for name in before if ".." not in Path(name).parts]
    remove_others((path for path in old if folder in path.parents), files)
    names = sorted(str(path.relative_to(folder)) for path in files)
    write_text(listing, "".join(f"{name}\n" for name in names))
    for path, text in files.items():
        write_text(path, text)


def call(
    command: Sequence[str], stdin: str = "", strict: bool = False, **options: Any
) -> str:
    """Run a tool without a shell and return what it printed.

    With `strict`, a complaint is a failure even if the exit status is zero.
    """
    if not shutil.which(command[0]):
        raise BookError(f"{command[0]} is not installed; run make setup")
    done = subprocess.run(
        command,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        **options,
    )
    if done.returncode or (strict and done.stderr):
        said = (done.stderr or done.stdout[-1500:]).strip()
        raise BookError(f"{command[0]} failed: {said}")
    return str(done.stdout)
