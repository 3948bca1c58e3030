"""Digests of source code, by which a stored result knows that it is stale."""

from __future__ import annotations

import re
from pathlib import Path

from book.project import digest, read_text

TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\S)""", re.DOTALL
)
# Neither where a header is kept nor which chapter wrote a file changes the program.
UNCOMPILED = re.compile(r'(?m)^\s*#\s*(include ".*|Tangled from .*)')
KEYWORDS = set(
    """auto bool char const constexpr double float int long short signed unsigned
    void volatile restrict operator""".split()
)
BEFORE_A_USE = set(
    """case const constexpr defined do else goto ifdef ifndef if new operator restrict
    return sizeof static volatile""".split()
)


def tokens_of(path: Path) -> list[str]:
    return [each for each in TOKEN.findall(UNCOMPILED.sub("", read_text(path))) if each]


def declared_names(path: Path) -> set[str]:
    """Those that follow a type, as in `float sum;` or `const float *in,`.

    A name that is missed here only makes its renaming count as a change.
    """
    text = re.sub(r"(?m)^\s*#(.*\\\n)*.*", "", read_text(path))
    tokens = ["", "", *filter(None, TOKEN.findall(text))]
    found = set()
    for first, before, name, after in zip(tokens, tokens[1:], tokens[2:], tokens[3:]):
        pointer = before in "*&" and (first in KEYWORDS or first.endswith("_t"))
        typed = before.isidentifier() and before not in BEFORE_A_USE
        if (pointer or typed) and name.isidentifier() and after in set("=;,()[{"):
            found.add(name)
    return {name for name in found - KEYWORDS if not name.startswith("__")}


def numbered(tokens: list[str], names: set[str]) -> str:
    """Each of the names becomes the number of its first appearance."""
    order: dict[str, int] = {}
    return " ".join(
        f"#{order.setdefault(token, len(order))}" if token in names else token
        for token in tokens
    )


def of_tokens(files: list[Path]) -> str:
    """The same whatever the comments, the spacing and the files' names."""
    return digest(" ".join(sorted(" ".join(tokens_of(path)) for path in files)))


def of_meaning(files: list[Path]) -> str:
    """The same, too, whatever the files call the things that they declare."""
    names = {name for p in files if p.suffix != ".py" for name in declared_names(p)}
    each = sorted(map(tokens_of, files), key=lambda tokens: numbered(tokens, names))
    return digest(numbered([token for tokens in each for token in tokens], names))
