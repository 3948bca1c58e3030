"""Read a chapter through noweb's own parser, and check its chunks."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from book.project import APPENDICES, BookError, call
from book.tangle.source import Source, place

COLUMNS = 80
HELPER = "helper.py"
EXAMPLES = "examples"  # whole programs that use nothing else of the book
FILE_NAME = re.compile(
    r"([\w-]+/)*[\w-]+\.(c|cu|h|cuh|cpp|def|mk|ini|gp|fut|awk|py)", re.ASCII
)


def place_of(root: str, chapter: str) -> Path:
    """Within tangled/. A file is its chapter's own unless it names a shared folder."""
    shared = root.partition("/")[0] in (*APPENDICES, EXAMPLES)
    return Path(root) if shared else Path(chapter, root)


@dataclass(frozen=True)
class Use:
    """A reference to a chunk from inside another."""

    name: str


@dataclass
class Prose:
    line: int
    text: str = ""


@dataclass
class Code:
    """One definition of a chunk; `line` is that of its `<<name>>=`."""

    line: int
    name: str = ""
    lines: list[list[str | Use]] = field(default_factory=list)

    @property
    def is_python(self) -> bool:
        """Run by the weave, and not printed: no helper, and no file in a folder."""
        python = bool(FILE_NAME.fullmatch(self.name)) and self.name.endswith(".py")
        return python and self.name != HELPER and "/" not in self.name

    def uses(self) -> list[tuple[int, str]]:
        return [
            (number, part.name)
            for number, line in enumerate(self.lines, self.line + 1)
            for part in line
            if isinstance(part, Use)
        ]


def parse(path: Path) -> list[Prose | Code]:
    """Split a chapter into prose and code, with the line each starts on."""
    source = Source(path).text
    try:
        # noweave appends its options to the back end; `sh -c cat` ignores them.
        stream = call(["noweave", "-n", "-backend", "sh -c cat"], source, strict=True)
    except BookError as error:
        said = str(error).replace("noweave failed: ", "")
        line = re.match(r":(\d+)(.*)", said, re.DOTALL)
        said = f"{place(path, int(line[1]))}{line[2]}" if line else f"{path}: {said}"
        raise BookError(said) from None
    blocks: list[Prose | Code] = []
    number = 1
    parts: list[str | Use] = []
    for token in stream.split("\n"):
        keyword, _, value = token.partition(" ")
        if keyword == "@begin":
            blocks.append(Code(number) if value.startswith("code") else Prose(number))
        elif blocks and isinstance(blocks[-1], Prose):
            marks = {"@text": value, "@nl": "\n", "@quote": "`", "@endquote": "`"}
            blocks[-1].text += marks.get(keyword, "")
        elif blocks and isinstance(blocks[-1], Code):
            if keyword == "@defn":
                blocks[-1].name = value
            elif keyword == "@use":
                parts.append(Use(value))
            elif keyword == "@text" and value:
                parts.append(value)
            elif keyword == "@nl" and number > blocks[-1].line:
                blocks[-1].lines.append(parts)
                parts = []
        number += keyword == "@nl"
    return blocks


def chunks_of(blocks: list[Prose | Code]) -> list[Code]:
    return [block for block in blocks if isinstance(block, Code)]


def roots(path: Path, chunks: list[Code]) -> list[str]:
    """The chapter's files. Any other chunk must be both defined and used."""
    defined = {chunk.name: chunk.line for chunk in reversed(chunks)}
    files = sorted(name for name in defined if FILE_NAME.fullmatch(name))
    problems = [
        f"{place(path, line)}: <<{name}>> is used but never defined"
        for chunk in chunks
        for line, name in chunk.uses()
        if name not in defined
    ]
    used = {name for root in files for name in reachable(root, chunks)}
    problems += [
        f"{place(path, line)}: <<{name}>> is defined but no file uses it"
        for name, line in defined.items()
        if name not in used
    ]
    if problems:
        raise BookError("\n".join(problems))
    return files


def reachable(root: str, chunks: list[Code]) -> set[str]:
    """The names of the chunks that make up one file."""
    found = {root}
    while True:
        more = {name for c in chunks if c.name in found for _, name in c.uses()}
        if more <= found:
            return found
        found |= more


def long_lines(chunks: list[Code]) -> list[int]:
    """The lines of code that would run off the printed page."""
    return [
        number
        for chunk in chunks
        for number, line in enumerate(chunk.lines, chunk.line + 1)
        if sum(len(p.name) + 4 if isinstance(p, Use) else len(p) for p in line)
        > COLUMNS
    ]
