"""The book's pages as Markdown with raw HTML, for the web edition."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, replace

from book.weave.document import REST, Chapter, Chunk, Figure, Table
from book.weave.formats import pandoc
from book.weave.formats.github import pipe_table
from book.weave.render import ANSWERS, INDEX, SUBJECTS, Renderer
from book.weave.summary import summary

CODE = "The rest of the code"  # the part of the sidebar that is folded


@dataclass
class Page:
    file: str
    title: str
    markdown: str
    part: str = ""


def block(markup: str) -> str:
    return f"```{{=html}}\n{markup}\n```"


def page_name(chapter: Chapter) -> str:
    return f"{chapter.name}.html"


def figure_name(program: str, name: str, narrow: bool = False) -> str:
    return f"figures/{program}-{name}{'.narrow' if narrow else ''}.svg"


def chunk_name(chunk: Chunk) -> str:
    name = html.escape(chunk.code.name)
    name = re.sub(r"\[\[(.*?)\]\](?!\])", r"<code>\1</code>", name)
    return f"⟨<i>{name}</i>&nbsp;<small>{chunk.number}</small>⟩"


class Web(Renderer):
    def __init__(self, book: list[Chapter]) -> None:
        super().__init__(book)
        self.folded = {
            self.heading_anchor(chapter, heading)
            for chapter in book
            for heading in chapter.headings()
            if heading.level == "##" and (chapter.is_code or heading.words == REST)
        }
        self.in_a_fold = False

    def link(self, words: str, chapter: Chapter, anchor: str = "") -> str:
        return f"[{words}]({page_name(chapter)}{anchor and '#'}{anchor})"

    def chunk(self, chapter: Chapter, chunk: Chunk) -> str:
        notes = pandoc.notes(chunk, lambda c: f'<a href="#{c.anchor}">{c.number}</a>')
        head = (
            f'<p class="chunk" id="{chunk.anchor}"><span>{chunk_name(chunk)} '
            f"{'≡' if chunk.first else '+≡'}</span> <small>{notes}</small></p>"
        )
        return f"{block(head)}\n\n{pandoc.code_block(chapter, chunk)}"

    def figure(self, program: str, figure: Figure, caption: str, anchor: str) -> str:
        """On a phone a chart is drawn again, and a diagram scrolls sideways."""
        words = html.escape(f"Figure: {figure.name.replace('-', ' ')}")
        image = f'<img src="{figure_name(program, figure.name)}" alt="{words}">'
        if figure.is_chart:
            narrow = figure_name(program, figure.name, narrow=True)
            source = f'<source media="(max-width: 34rem)" srcset="{narrow}">'
            image = f"<picture>{source}{image}</picture>"
        else:
            image = f'<div class="wide" tabindex="0">{image}</div>'
        return floating(anchor, block(image), f"::: caption\n{caption}\n:::")

    def table(self, table: Table, caption: str, anchor: str) -> str:
        body = as_cards(table) if table.name == "scoreboard" else pipe_table(table)
        return floating(anchor, f"::: caption\n{caption}\n:::", body)

    def heading(self, level: str, words: str, number: str, anchor: str) -> str:
        shown = f"{number} " if level == "##" and number else ""
        heading = f"{level} {shown}{words} {{#{anchor}}}"
        if anchor not in self.folded:
            return heading
        start = f"{self.end_fold()}\n\n{block('<details><summary>')}"
        self.in_a_fold = True
        return f"{start}\n\n{heading}\n\n{block('</summary>')}"

    def end_fold(self) -> str:
        was_in, self.in_a_fold = self.in_a_fold, False
        return block("</details>") if was_in else ""

    def page(self, chapter: Chapter) -> Page:
        title = f"{chapter.number}{chapter.number and '. '}{chapter.title}"
        body = f"{self.body(chapter)}\n\n{self.end_fold()}"
        part = CODE if chapter.is_code else chapter.part
        return Page(page_name(chapter), title, body, part)

    def pages(self, machine: str) -> list[Page]:
        """What teaches, and then the code."""
        every = [self.page(chapter) for chapter in self.book.values()]
        pages = [Page("report.html", *split_title(summary(self, machine)))]
        pages += [page for page in every if page.part != CODE]
        for file, title, body in (
            ("answers.html", ANSWERS, self.answers()),
            ("subjects.html", SUBJECTS, self.subject_index()),
        ):
            pages += [Page(file, title, body, "At the back")] if body else []
        pages += [page for page in every if page.part == CODE]
        return [*pages, Page("chunks.html", INDEX, self.index(), CODE)]


def as_cards(table: Table) -> str:
    """Each cell names its column, so that a phone can show a row as a card."""
    labels = [html.escape(name) for name in table.header]
    cells = [
        [f'[{cell}]{{data-label="{label}"}}' for cell, label in zip(row, labels)]
        for row in table.cells
    ]
    return f"::: cards\n{pipe_table(replace(table, cells=cells))}\n:::"


def split_title(markdown: str) -> tuple[str, str]:
    title, _, rest = markdown.partition("\n")
    return title[2:], rest


def floating(anchor: str, *contents: str) -> str:
    name = f" #{anchor}" if anchor else ""
    return "\n\n".join([f":::: {{.float{name}}}", *contents, "::::"])
