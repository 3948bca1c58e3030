"""`make dist`, `make install` and `make uninstall`."""

from __future__ import annotations

import json
import os
import shutil
import tarfile
from pathlib import Path

from book.project import (
    BOOK_PDF,
    CODE_PDF,
    REFERENCE,
    BookError,
    build_folder,
    read_text,
    replacing,
    write_text,
)
from book.run.programs import program_names

PACKAGE = "parallel-performance"
SHIPPED = f""".ci .clang-format .clang-tidy .gitattributes .gitignore LICENSE Makefile
CHANGELOG.md README.md assignments build.mk chapters colab.ipynb data/calibration
data/inputs docs data/results/{REFERENCE} data/results/emulated figures packages
report.md setup.cfg tangled tests tools""".split()
VOLUMES = {"report.pdf": BOOK_PDF, CODE_PDF: CODE_PDF}
SIMULATOR = "gpusim"
COMMAND = "parperf-"  # a program's own name, such as sort, may be the system's too
SONAME = "libparperf.so.1"
LIBRARY_FILES = f"""include/parperf.h lib/libparperf.a lib/{SONAME}
lib/pkgconfig/parperf.pc""".split()
PRIVATE = Path("lib", PACKAGE)
DOCUMENTS = Path("share/doc", PACKAGE)


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    name = Path(member.name)
    if name.name == "__pycache__" or name.suffix.startswith((".edited", ".lines")):
        return None
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def write_tarball() -> None:
    archive = build_folder() / f"{PACKAGE}.tar.gz"
    with replacing(archive) as partial, tarfile.open(partial, "w:gz") as tar:
        for name in filter(os.path.exists, SHIPPED):
            tar.add(name, f"{PACKAGE}/{name}", filter=anonymous)
        for built, name in VOLUMES.items():
            tar.add(build_folder() / built, f"{PACKAGE}/{name}", filter=anonymous)
    print(f"wrote {archive}")


def prefix() -> Path:
    path = Path(os.environ.get("PREFIX") or "/usr/local").expanduser().absolute()
    staging = os.environ.get("DESTDIR")
    return Path(staging, *path.parts[1:]) if staging else path


def installed(root: Path) -> list[Path]:
    """What an earlier installation put under this prefix."""
    record = root / PRIVATE / "installed.json"
    if not record.exists():
        return []
    try:
        paths = list(map(Path, json.loads(read_text(record))))
        if any(path.is_absolute() or ".." in path.parts for path in paths):
            raise ValueError
    except (ValueError, TypeError):
        raise BookError(f"{record} is damaged") from None
    return paths


def is_ours(root: Path, path: Path) -> bool:
    """A name in bin/ may have been taken by another package since."""
    if path.parts[0] != "bin":
        return True
    return (root / path).is_symlink() and PACKAGE in os.readlink(root / path)


def remove(root: Path, paths: list[Path]) -> None:
    for path in paths:
        if is_ours(root, path):
            (root / path).unlink(missing_ok=True)


def install() -> None:
    """The programs stay together, for some look for other files beside them."""
    root, build, names = prefix(), build_folder(), program_names()
    built = [Path(kind, name) for kind in ("bin", "sim", "helpers") for name in names]
    built += [Path("helpers", f"{name}.py") for name in names]
    built += [Path(SIMULATOR), Path("lib", f"lib{SIMULATOR}.a")]
    beside = [
        *(build / "lib" / SIMULATOR).rglob("[!.]*"),
        *(build / "helpers/parperf").glob("[!.]*"),
    ]
    built += [
        p.relative_to(build) for p in beside if p.is_file() and p.suffix != ".pyc"
    ]
    copies = {PRIVATE / p: build / p for p in built if (build / p).exists()}
    copies.update({Path(name): build / name for name in LIBRARY_FILES})
    copies.update({DOCUMENTS / name: build / built for built, name in VOLUMES.items()})
    copies.update({DOCUMENTS / path: path for path in Path().glob("LICENSE")})
    pages = (path for path in (build / "html").rglob("*") if path.is_file())
    copies.update({DOCUMENTS / path.relative_to(build): path for path in pages})
    links = {Path("bin", f"{COMMAND}{name}"): PRIVATE / "bin" / name for name in names}
    links[Path("lib/libparperf.so")] = Path("lib", SONAME)
    if PRIVATE / SIMULATOR in copies:
        links[Path("bin", SIMULATOR)] = PRIVATE / SIMULATOR
    taken = [p for p in links if os.path.lexists(root / p) and not is_ours(root, p)]
    if taken:
        raise BookError(
            f"{root / taken[0]} is another package's. Nothing was installed; "
            "choose another PREFIX"
        )
    remove(root, [*installed(root), *copies, *links])
    listing = json.dumps(sorted(map(str, [*copies, *links])), indent=0)
    write_text(root / PRIVATE / "installed.json", f"{listing}\n")
    for path in [*copies, *links]:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        if path in copies:
            with replacing(root / path) as partial:
                shutil.copy(copies[path], partial)
        else:
            (root / path).symlink_to(".." / links[path])
    print(f"installed the programs as {root}/bin/{COMMAND}NAME")
    print(f"installed the library in {root}/lib")
    print(f"installed the book in {root / DOCUMENTS}")


def uninstall() -> None:
    root = prefix()
    paths = installed(root)
    if not paths:
        raise BookError(f"nothing is installed under {root}")
    remove(root, [*paths, PRIVATE / "installed.json"])
    folders = {root / up for p in paths for up in p.parents if PACKAGE in up.parts}
    for folder in sorted(folders, reverse=True):
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
    print(f"removed the programs, the library and the book from {root}")
