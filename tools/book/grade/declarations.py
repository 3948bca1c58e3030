"""Cut a C or CUDA file into its outermost declarations, without compiling it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Iterator

COMMENT = r"//(?:\\\n|[^\n])*|/\*.*?\*/"
STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
DIRECTIVE = rf"^[ \t]*#(?:\\\n|{COMMENT}|[^\n])*"
PIECE = re.compile(rf"(?ms){COMMENT}|({DIRECTIVE}|{STRING}|\w+|\S)")
WORD = re.compile(rf"(?s){COMMENT}|{STRING}|([A-Za-z_]\w*)")
OPENING, CLOSING = "({[", ")}]"
NOT_A_NAME = re.compile(r"__\w+__|alignas|decltype")


def words_in(text: str) -> set[str]:
    """The identifiers, apart from those in comments and strings."""
    return set(filter(None, WORD.findall(text.replace("\\\n", ""))))


@dataclass(frozen=True)
class Declaration:
    line: int
    last_line: int
    text: str
    outer: list[str]  # its tokens, without what is inside any brackets

    @property
    def is_directive(self) -> bool:
        return self.text.lstrip().startswith("#")

    @property
    def function(self) -> str:
        """Its name, if it is a function."""
        for word, following in zip(self.outer, self.outer[1:]):
            if following == "=" and self.outer[0] != "template":
                break
            if following == "(" and not NOT_A_NAME.fullmatch(word):
                return word
        return ""

    @property
    def head(self) -> str:
        return self.text.partition("{")[0]

    @property
    def names(self) -> set[str]:
        """What it declares."""
        if self.is_directive:
            return set(re.findall(r"^\s*#\s*define\s+(\w+)", self.text))
        if self.function:
            return {self.function}
        pairs = zip(self.outer, self.outer[1:])
        names = {word for word, following in pairs if following in "=,;[{:"}
        if "enum" in self.outer:
            names |= set(re.findall(r"[{,]\s*(\w+)", self.text))
        return {name for name in names if name.isidentifier()} - {"enum", "struct"}


def declarations(text: str) -> Iterator[Declaration]:
    outer: list[str] = []
    start = depth = 0
    for piece in PIECE.finditer(text):
        token = piece[1]
        is_directive = token is not None and token.lstrip().startswith("#")
        if token is None or (is_directive and outer):
            continue
        start = start if outer else piece.start()
        depth -= token in CLOSING and depth > 0
        outer += [] if depth else [token]
        depth += token in OPENING
        if not depth and (is_directive or token in ";}"):
            line, body = text.count("\n", 0, start) + 1, text[start : piece.end()]
            found = Declaration(line, line + body.count("\n"), body, outer)
            if token != "}" or found.function or outer[0] == "namespace":
                yield found
                outer = []
