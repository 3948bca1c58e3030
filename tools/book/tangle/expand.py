"""Expand a chapter's chunks into files, remembering where each line came from."""

from __future__ import annotations

import re
from pathlib import Path
from typing import List, Tuple

from book.project import BookError, call
from book.tangle import noweb
from book.tangle.noweb import Code, Use

# A file's lines, each with its line in the chapter (0 if the tangler added it).
Lines = List[Tuple[int, str]]

C_LIKE = (".c", ".cu", ".h", ".cuh", ".cpp", ".def")
TAG = "\x01"


def tagged_stream(chunks: list[Code], comment: str) -> str:
    """The chunks in noweb's pipeline form, each line ending in its number.

    A use that stands alone inside a function is preceded by its name as a
    comment, so that the tangled file keeps the chapter's outline.
    """
    tokens: list[str] = []
    for index, chunk in enumerate(chunks):
        tokens += [f"@begin code {index}", f"@defn {chunk.name}", "@nl"]
        for number, line in enumerate(chunk.lines, chunk.line + 1):
            if len(line) == 2 and str(line[0]).isspace() and isinstance(line[1], Use):
                name = re.sub(r"\[\[(.*?)\]\](?!\])", r"\1", line[1].name)
                tokens += [f"@text {line[0]}{comment} {name}", "@nl"]
            tokens += [
                f"@use {part.name}" if isinstance(part, Use) else f"@text {part}"
                for part in line
            ]
            tokens += [f"@text {TAG}{number}{TAG}", "@nl"]
        tokens.append(f"@end code {index}")
    return "\n".join(tokens) + "\n"


def expand_file(path: Path, chunks: list[Code], root: str) -> Lines:
    stream = tagged_stream(chunks, "#" if root.endswith(".py") else "//")
    try:
        text = call(["notangle", "-markup", "cat", f"-R{root}"], stream)
    except BookError as error:
        raise BookError(f"{path}: {error}") from None
    lines: Lines = []
    for line in text.split("\n")[:-1]:
        # Nested chunks leave several tags on a line; the first is innermost.
        pieces = line.split(TAG)
        origin = int(pieces[1]) if len(pieces) > 1 else 0
        code = "".join(pieces[::2]).rstrip()
        if root.endswith(C_LIKE) and code.lstrip().startswith("#"):
            code = code.lstrip()  # a directive keeps to the margin at any depth
        lines.append((origin, code))
    return lines


def expand(path: Path) -> dict[str, Lines]:
    """Every file that a chapter defines."""
    chunks = noweb.chunks_of(noweb.parse(path))
    files: dict[str, Lines] = {}
    for root in noweb.roots(path, chunks):
        comment = "//" if root.endswith(C_LIKE) else "--" if ".fut" in root else "#"
        notice = (0, f"{comment} Tangled from the chapter {path.stem[3:]}; edit that.")
        files[root] = [notice, *expand_file(path, chunks, root)]
    return files


def plain(lines: Lines) -> str:
    return "".join(f"{text}\n" for _, text in lines)
