"""Keep the README's table of headline figures in step with the reference results."""

from __future__ import annotations

import re
from pathlib import Path

from book.project import read_text, write_text
from book.weave import text
from book.weave.document import Chapter

README = Path("README.md")
TABLE = re.compile(r"(?ms)^(<!-- Headlines[^\n]*-->\n).*?^(<!-- End of)")


def write_headlines(book: list[Chapter]) -> None:
    """Largest first. A README without the two marks is left alone."""
    if not README.exists():
        return
    lines = [
        "| Problem | Size | Our speed | Spreads | Against |",
        "|---|---|--:|--:|---|",
    ]
    every = [line for chapter in book for line in chapter.headlines]
    for h in sorted(every, key=lambda h: h.ours.seconds / h.peer.seconds):
        ratio = text.times(h.peer.seconds / h.ours.seconds)
        ratio += "\\*" if h.ours.stale else ""
        spreads = f"{h.ours.spread}, {h.peer.spread}"
        lines.append(
            f"| {h.problem} | {h.ours.size} | {ratio} | {spreads} | {h.against} |"
        )
    table = "\n" + "\n".join(lines) + "\n\n"
    write_text(README, TABLE.sub(lambda m: m[1] + table + m[2], read_text(README)))
