"""Keep tangled/ in step with chapters/, without losing a reader's edits.

tangled/MANIFEST holds a digest of every file as it was last generated, and of
the chapters it came from. A file that differs from its digest has been edited,
unless it matches the journal, which lists what an unfinished tangle meant to write.

Beside each source file is a hidden list of the chapter's line for each of its own, by
which the compilers' and the simulator's messages name the chapter. The source itself
holds no line numbers, so an edit to the prose recompiles nothing.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
from itertools import count
from pathlib import Path

from book.project import (
    CHAPTERS,
    TANGLED,
    BookError,
    chapter_files,
    digest,
    read_text,
    remove_others,
    switch,
    write_text,
)
from book.tangle import expand, noweb
from book.tangle.expand import C_LIKE, Lines, plain
from book.tangle.source import Source

MANIFEST = TANGLED / "MANIFEST"
JOURNAL = TANGLED / ".journal"
CACHE = Path("build/tangle")


def read_digests(file: Path) -> list[tuple[Path, str]]:
    text = read_text(file) if file.exists() else ""
    rows = (line.split() for line in text.splitlines())
    return [(Path(row[1]), row[0]) for row in rows if len(row) == 2]


def write_digests(file: Path, digests: dict[Path, str]) -> None:
    write_text(file, "".join(f"{digests[path]}  {path}\n" for path in sorted(digests)))


def read_manifest() -> dict[Path, str]:
    """The digest of each file as it was last generated."""
    found = dict(read_digests(MANIFEST))
    for path, meant in read_digests(JOURNAL):
        if path.is_file() and digest(read_text(path)) == meant:
            found[path] = meant
    return found


def expanded(chapter: Path, source: Source) -> dict[str, Lines]:
    """A chapter's files; noweb runs only if it, or the tangler, has changed."""
    tangler = (Path(expand.__file__), Path(noweb.__file__))
    key = digest(source.text + "".join(map(read_text, tangler)))
    cache = CACHE / f"{chapter.stem}.{key}.json"
    if not cache.exists():
        write_text(cache, json.dumps(expand.expand(chapter)))
        remove_others(CACHE.glob(f"{chapter.stem}.*"), [cache])
    files = json.loads(read_text(cache))
    return {name: [(n, text) for n, text in lines] for name, lines in files.items()}


def set_aside(path: Path) -> None:
    names = (path.with_name(f"{path.name}.edited{n}") for n in count(1))
    saved = next(name for name in names if not name.exists())
    path.rename(saved)
    print(f"your edit of {path} is saved as {saved}")


def edits_to_keep(new: dict[Path, str], old: dict[Path, str]) -> set[Path]:
    """The edited files to leave alone. Stop if a chapter would overwrite one."""
    edited = [
        path
        for path in sorted({*new, *old})
        if TANGLED in path.parents
        and path.exists()
        and digest(read_text(path)) not in (new.get(path), old.get(path))
    ]
    if switch("FORCE"):
        for path in edited:
            set_aside(path)
        return set()
    clashes = [str(path) for path in edited if new.get(path) != old.get(path)]
    if clashes:
        raise BookError(
            f"{', '.join(clashes)}: edited by hand, and the chapter has changed too. "
            "Nothing was written. Move the edit into the chapter, or run "
            "`make tangle FORCE=1` to save it beside a fresh copy."
        )
    for path in edited:
        print(f"note: {path} was edited by hand; using it as it is", file=sys.stderr)
    return set(edited)


def origins_beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.lines")


def origins(path: Path, lines: Lines, source: Source) -> str:
    root = os.path.relpath(".", path.parent)
    return "".join(f"{root}/{source.place(n)}\n" if n else "\n" for n, _ in lines)


def tangle() -> None:
    texts: dict[Path, str] = {}
    maps: dict[Path, str] = {}
    sources = {}
    for name, chapter in chapter_files().items():
        source = sources[name] = Source(chapter)
        for root, lines in expanded(chapter, source).items():
            path = TANGLED / noweb.place_of(root, name)
            if path in texts:
                raise BookError(f"{chapter}: another chapter also writes {path}")
            texts[path] = plain(lines)
            # An example is a program by itself, whose own lines the reader sees.
            if root.endswith(C_LIKE) and not root.startswith(f"{noweb.EXAMPLES}/"):
                maps[path] = origins(path, lines, source)
    old = read_manifest()
    new = {path: digest(text) for path, text in texts.items()}
    kept = edits_to_keep(new, old)
    if any(old.get(path) != new[path] for path in new):
        write_digests(MANIFEST, old)  # with what any earlier journal added
        write_digests(JOURNAL, new)
    for path, text in texts.items():
        if path not in kept and write_text(path, text):
            print(f"  tangle {path}")
    remove_others((path for path in old if TANGLED in path.parents), new)
    maps = {origins_beside(p): text for p, text in maps.items() if p not in kept}
    for path, text in maps.items():
        write_text(path, text)
    remove_others(TANGLED.rglob(".*.lines"), maps)
    for folder in sorted({path.parent for path in old} - {p.parent for p in new})[::-1]:
        if TANGLED in folder.parents and folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
    new.update({CHAPTERS / name: digest(each.text) for name, each in sources.items()})
    write_digests(MANIFEST, new)
    JOURNAL.unlink(missing_ok=True)


def prepare_sources() -> None:
    """Tangle if noweb is here; if not, build from tangled/ as it stands."""
    if shutil.which("notangle"):
        tangle()
        return
    old = read_manifest()
    for name, chapter in chapter_files().items():
        if old.get(CHAPTERS / name) != digest(Source(chapter).text):
            print(
                f"warning: {chapter} has changed, but there is no noweb here to "
                "tangle it; compiling tangled/ as it stands",
                file=sys.stderr,
            )
