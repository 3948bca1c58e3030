"""What the PDF and the web edition share: pandoc, and code for it to highlight."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Callable

from book.project import call
from book.tangle.noweb import Use
from book.weave.document import Chapter, Chunk

SYNTAXES = Path("tools/pdf")
# Pandoc highlights a use of a chunk as one identifier, which then becomes a link.
USE = re.compile(r"NWUSE([a-z0-9]+)X")


def code_block(chapter: Chapter, chunk: Chunk) -> str:
    code = "\n".join(
        "".join(
            f"NWUSE{chapter.chunk(p.name).anchor}X" if isinstance(p, Use) else p
            for p in line
        )
        for line in chunk.code.lines
    ).strip("\n")
    return f"```{chunk.language or 'default'}\n{code}\n```"


def notes(chunk: Chunk, link: Callable[[Chunk], str]) -> str:
    """Where a chunk is used and continued."""
    found = [f"used in {', '.join(map(link, chunk.used_in))}"] if chunk.used_in else []
    found += [f"continued in {link(chunk.continued)}"] if chunk.continued else []
    return "; ".join(found)


def convert(markdown: str, *options: str) -> str:
    command = ["pandoc", "--from=markdown-raw_tex-raw_html-citations", *options]
    command += ["--highlight-style=pygments"]
    command += [f"--syntax-definition={p}" for p in sorted(SYNTAXES.glob("*.xml"))]
    return call(command, markdown)


def highlighting_css() -> str:
    """The colours of code on the web. Pandoc gives them only to a page with code."""
    template = "--template=tools/web/code.template"
    return convert("```c\nx\n```", "--to=html5", "--metadata=title:code", template)
