"""A chapter is NN-name.nw and then the files of the folder NN-name, read as one text.

Lines are numbered right through that text, and are given their own file's number only
when they are shown to a person.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import accumulate
from pathlib import Path

from book.project import read_text, write_text

BETWEEN = "@"  # so that no chunk runs on from one file into the next


class Source:
    def __init__(self, chapter: Path) -> None:
        self.files = [chapter, *sorted(chapter.with_suffix("").glob("[!.]*.nw"))]
        texts = [read_text(path) for path in self.files]
        self.lines = [
            text[: -1 if text[-1:] == "\n" else None].split("\n") for text in texts
        ]
        self.ends = list(accumulate(len(lines) + 1 for lines in self.lines))

    @property
    def text(self) -> str:
        return f"\n{BETWEEN}\n".join("\n".join(lines) for lines in self.lines) + "\n"

    def find(self, line: int) -> tuple[int, int]:
        """Which of the files has this line, and its number there."""
        index = min(bisect_left(self.ends, line), len(self.files) - 1)
        return index, line - (self.ends[index - 1] if index else 0)

    def place(self, line: int) -> str:
        index, number = self.find(line)
        return f"{self.files[index]}:{number}"

    def replace(self, changes: dict[int, tuple[int, list[str]]]) -> None:
        """At each line, put the new lines in the place of so many, and save."""
        for line, (count, new) in sorted(changes.items(), reverse=True):
            index, number = self.find(line)
            self.lines[index][number - 1 : number - 1 + count] = new
        for path, lines in zip(self.files, self.lines):
            write_text(path, "\n".join(lines) + "\n")


def place(chapter: Path, line: int) -> str:
    return Source(chapter).place(line)
