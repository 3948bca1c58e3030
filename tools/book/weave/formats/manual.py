"""The manual, docs/*.md, as pages of the web edition."""

from __future__ import annotations

import re
from pathlib import Path

from book.project import read_text
from book.weave.formats.web import Page, split_title

PART = "Manual"
LINK = re.compile(r"\[([^][]*)\]\(([^)#\s]*)(#[^)\s]*)?\)")


def relink(match: re.Match[str]) -> str:
    """Point a link at the web's page. A file that has none is only named."""
    words, file, anchor = match[1], Path(match[2]), match[3] or ""
    if not match[2]:
        return match[0]
    if file.suffix != ".md" or ".." in file.parts:
        return words
    if file.parent.name != "book":
        return f"[{words}](manual-{file.stem}.html{anchor})"
    return f"[{words}]({file.stem}.html{anchor.replace('#', f'#{file.stem}-')})"


def pages() -> list[Page]:
    found = []
    for path in sorted(Path("docs").glob("*.md")):
        title, body = split_title(LINK.sub(relink, read_text(path)))
        found.append(Page(f"manual-{path.stem}.html", title, body, PART))
    return sorted(found, key=lambda page: page.file != "manual-running.html")
