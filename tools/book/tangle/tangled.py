"""Keep tangled/ in step with chapters/, without losing a reader's edits.

tangled/MANIFEST holds a digest of every file as it was last generated, and of
the chapters it came from. A file that differs from its digest has been edited,
unless it matches the journal, which lists what an unfinished tangle meant to write.
build/src/ is a second copy with #line directives, which is what gets compiled.
"""

from __future__ import annotations

import json
import shutil
import sys
from itertools import count
from pathlib import Path

from book.project import (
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
from book.tangle.expand import C_LIKE, Lines, plain, with_line_directives

MANIFEST = TANGLED / "MANIFEST"
JOURNAL = TANGLED / ".journal"
STAGE = Path("build/src")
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


def expanded(chapter: Path) -> dict[str, Lines]:
    """A chapter's files; noweb runs only if it, or the tangler, has changed."""
    sources = (chapter, Path(expand.__file__), Path(noweb.__file__))
    key = digest("".join(map(read_text, sources)))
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


def tangle() -> None:
    texts: dict[Path, str] = {}
    staged: dict[Path, str] = {}
    chapters = chapter_files()
    for name, chapter in chapters.items():
        for root, lines in expanded(chapter).items():
            path = TANGLED / root if "/" in root else TANGLED / name / root
            if path in texts:
                raise BookError(f"{chapter}: another chapter also writes {path}")
            texts[path] = plain(lines)
            if root.endswith(C_LIKE):
                staged[path] = with_line_directives(lines, chapter)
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
    new.update({path: digest(read_text(path)) for path in chapters.values()})
    write_digests(MANIFEST, new)
    JOURNAL.unlink(missing_ok=True)
    sources = {path.relative_to(TANGLED): path for path in TANGLED.glob("*/[!.]*")}
    stage(STAGE, sources, {p: text for p, text in staged.items() if p not in kept})


def stage(folder: Path, sources: dict[Path, Path], directed: dict[Path, str]) -> None:
    """Copy the sources to their places in a folder, with #line directives.

    Those name the source itself, unless `directed` has a text for it.
    """
    copies = {
        folder / place: path
        for place, path in sources.items()
        if path.suffix in (*C_LIKE, ".mk") or path.name == noweb.HELPER
    }
    for copy, path in copies.items():
        name = json.dumps(str(path), ensure_ascii=False)
        blame = f"#line 1 {name}\n" if path.suffix in C_LIKE else ""
        write_text(copy, directed.get(path) or blame + read_text(path))
    remove_others(folder.glob("*/*"), copies)


def prepare_sources() -> None:
    """Tangle if noweb is here; if not, build from tangled/ as it stands."""
    if shutil.which("notangle"):
        tangle()
        return
    shutil.rmtree(STAGE, ignore_errors=True)
    old = read_manifest()
    for chapter in chapter_files().values():
        if old.get(chapter) != digest(read_text(chapter)):
            print(
                f"warning: {chapter} has changed, but there is no noweb here to "
                "tangle it; compiling tangled/ as it stands",
                file=sys.stderr,
            )
