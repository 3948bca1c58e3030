"""Turn a reader's own Markdown and code into LaTeX that can only be text."""

from __future__ import annotations

import re
import unicodedata

from book.project import call

FILTER = "tools/pdf/answers.lua"


def fenced(text: str, kind: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{kind}\n{text}\n{fence}"


def from_markdown(markdown: str) -> str:
    """A raw block for pandoc. CommonMark has no way to write LaTeX."""
    markdown = unicodedata.normalize("NFC", markdown)
    markdown = re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f]", "?", markdown)
    command = ["pandoc", "--from=commonmark+pipe_tables", "--to=latex"]
    command += [f"--lua-filter={FILTER}", "--top-level-division=chapter"]
    return fenced(call(command, markdown), "{=latex}")
