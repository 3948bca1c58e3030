"""The text of the web edition by sections, for tools/web/search.js."""

from __future__ import annotations

import json
from html.parser import HTMLParser


class Sections(HTMLParser):
    """Cuts a page's body at its headings."""

    def __init__(self, file: str, title: str, body: str) -> None:
        super().__init__()
        self.file, self.title = file, title
        self.found = [{"link": file, "page": title, "heading": "", "text": ""}]
        self.field = "text"  # where data go; nowhere if it is empty
        self.feed(body)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("h2", "h3"):
            link = f"{self.file}#{dict(attrs)['id']}"
            self.found.append({**self.found[0], "link": link, "text": ""})
            self.field = "heading"
        elif tag == "annotation":  # a formula's LaTeX
            self.field = ""

    def handle_endtag(self, tag: str) -> None:
        if tag in ("h2", "h3", "annotation"):
            self.field = "text"

    def handle_data(self, data: str) -> None:
        if self.field:
            self.found[-1][self.field] += data


def index_script(sections: list[dict[str, str]]) -> str:
    """A script and not JSON, which a page that is opened as a file may not fetch."""
    tidy = [{k: " ".join(v.split()) for k, v in each.items()} for each in sections]
    return f"const SECTIONS = {json.dumps(tidy)};\n"
