"""Carry clang-format's changes to the tangled files back into the chapters."""

from __future__ import annotations

import difflib
import re
from pathlib import Path

from book.project import BookError, call, chapter_files
from book.tangle.expand import C_LIKE, Lines, expand, plain
from book.tangle.source import Source


def translate(chapter: list[str], old: Lines, new: list[str]) -> list[str] | None:
    """The chapter lines that would give `new`, if `old` is one stretch of a chunk."""
    first = old[0][0]
    if not first or [n for n, _ in old] != list(range(first, first + len(old))):
        return None
    sources = [chapter[n - 1].replace("@<<", "<<") for n, _ in old]
    # The enclosing chunks supply the first `depth` spaces.
    depth = len(old[0][1]) - len(sources[0])
    if [text[depth:] for _, text in old] != sources:
        return None
    if any(line[:depth].strip() for line in new):
        return None
    return [re.sub(r"<<(?=.*>>)", "@<<", line[depth:]) for line in new]


def format_chapter(path: Path) -> list[str]:
    """Rewrite one chapter, and return the places that need a person."""
    source = Source(path)
    chapter = source.text.split("\n")
    changes: dict[int, tuple[int, list[str]]] = {}
    left = []
    for root, lines in expand(path).items():
        if not root.endswith(C_LIKE):
            continue
        command = ["clang-format", f"--assume-filename={Path(root).name}"]
        new = call(command, plain(lines)).splitlines()
        matcher = difflib.SequenceMatcher(None, [t for _, t in lines], new, False)
        for kind, i0, i1, j0, j1 in matcher.get_opcodes():
            if kind == "equal":
                continue
            text = translate(chapter, lines[i0:i1], new[j0:j1]) if i1 > i0 else None
            if text is None:
                left.append(source.place(next((n for n, _ in lines[i0:] if n), 1)))
            else:
                changes[lines[i0][0]] = (i1 - i0, text)
    source.replace(changes)
    return left


def format_chapters() -> None:
    left = []
    for path in chapter_files().values():
        # Changes move lines, so only a second pass has the right numbers.
        left += format_chapter(path) and format_chapter(path)
    if left:
        raise BookError("format these by hand: " + ", ".join(left))
