"""Keep the README's table of headline figures in step with the reference results."""

from __future__ import annotations

import re
from pathlib import Path

from book.project import read_text, write_text
from book.weave.document import Chapter
from book.weave.tables import headlines

README = Path("README.md")
TABLE = re.compile(r"(?ms)^(<!-- Headlines[^\n]*-->\n).*?^(<!-- End of)")


def write_headlines(book: list[Chapter]) -> None:
    """A README without the two marks is left alone."""
    if README.exists():
        chosen = [h for chapter in book for h in chapter.headlines if h.in_readme]
        table = f"\n{headlines(chosen)}\n\n"
        write_text(README, TABLE.sub(lambda m: m[1] + table + m[2], read_text(README)))
