"""`make html`: the book as pages that need no network and no scripts."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass
from pathlib import Path

from . import pandoc
from .document import Chapter, Chunk, Figure, Table
from .github import pipe_table
from .pandoc import USE
from .project import read_text, remove_others, write_text
from .render import ANSWERS, INDEX, Renderer
from .summary import summary

STYLE = Path("tools/web")


@dataclass
class Page:
    file: str
    title: str
    markdown: str
    part: str = ""


def block(markup: str) -> str:
    return f"```{{=html}}\n{markup}\n```"


def page_name(chapter: Chapter) -> str:
    return f"{chapter.path.stem}.html"


def chunk_name(chunk: Chunk) -> str:
    name = html.escape(chunk.code.name)
    name = re.sub(r"\[\[(.*?)\]\](?!\])", r"<code>\1</code>", name)
    return f"⟨<i>{name}</i>&nbsp;<small>{chunk.number}</small>⟩"


class Web(Renderer):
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
        file = f"figures/{program}-{figure.name}.svg"
        words = html.escape(f"Figure: {figure.name.replace('-', ' ')}")
        image = block(f'<a href="{file}"><img src="{file}" alt="{words}"></a>')
        return floating(anchor, image, f"::: caption\n{caption}\n:::")

    def table(self, table: Table, caption: str, anchor: str) -> str:
        return floating(anchor, f"::: caption\n{caption}\n:::", pipe_table(table))

    def pages(self, machine: str) -> list[Page]:
        pages = [Page("report.html", *split_title(summary(self, machine)))]
        for chapter in self.book.values():
            title = f"{chapter.number}{chapter.number and '. '}{chapter.title}"
            body = self.body(chapter)
            pages.append(Page(page_name(chapter), title, body, chapter.part))
        if answers := self.answers():
            pages.append(Page("answers.html", ANSWERS, answers, "At the back"))
        pages.append(Page("chunks.html", INDEX, self.index(), "At the back"))
        return pages

    def heading(self, level: str, words: str, number: str, anchor: str) -> str:
        shown = f"{number} " if level == "##" and number else ""
        return f"{level} {shown}{words} {{#{anchor}}}"


def split_title(markdown: str) -> tuple[str, str]:
    title, _, rest = markdown.partition("\n")
    return title[2:], rest


def floating(anchor: str, *contents: str) -> str:
    name = f" #{anchor}" if anchor else ""
    return "\n\n".join([f":::: {{.float{name}}}", *contents, "::::"])


def contents(pages: list[Page]) -> Page:
    lines, part = ["A literate workbook in C and CUDA.", ""], ""
    for page in pages:
        if page.part != part:
            part = page.part
            lines += ["", f"## {part}", ""]
        lines.append(f"- [{page.title}]({page.file})")
    return Page("index.html", "Parallel Performance", "\n".join(lines))


def navigation(before: Page | None, after: Page | None) -> str:
    def link(page: Page | None, relation: str, words: str) -> str:
        if not page:
            return "<span></span>"
        title = html.escape(page.title)
        return f'<a rel="{relation}" href="{page.file}" title="{title}">{words}</a>'

    middle = '<a href="index.html">Contents</a>'
    return link(before, "prev", "← Previous") + middle + link(after, "next", "Next →")


def to_html(page: Page, links: str, chunks: dict[str, Chunk]) -> str:
    def use(match: re.Match[str]) -> str:
        return f'<a class="use" href="#{match[1]}">{chunk_name(chunks[match[1]])}</a>'

    options = ["--to=html5", "--mathml", "--columns=10000", "--wrap=none"]
    options += [f"--template={STYLE}/page.html", f"--metadata=title:{page.title}"]
    options += [f"--variable=navigation:{links}", "--toc", "--toc-depth=2"]
    markup = USE.sub(use, pandoc.convert(page.markdown, *options))
    markup = markup.replace("<table", '<div class="wide"><table')
    return markup.replace("</table>", "</table></div>")


def write_site(
    book: list[Chapter], machine: str, figures: dict[Path, str], folder: Path
) -> Path:
    """`figures` holds each SVG by its path under figures/."""
    pages = Web(book).pages(machine)
    pages.insert(0, contents(pages))
    chunks = {c.anchor: c for chapter in book for c in chapter.chunks()}
    files = {"style.css": read_text(STYLE / "style.css")}
    files.update({f"figures/{p.parent.name}-{p.name}": s for p, s in figures.items()})
    for before, page, after in zip([None, *pages], pages, [*pages[1:], None]):
        files[page.file] = to_html(page, navigation(before, after), chunks)
    for name, text in files.items():
        write_text(folder / name, text)
    made = (folder.glob(pattern) for pattern in ("*.html", "figures/*.svg"))
    remove_others((p for each in made for p in each), (folder / n for n in files))
    return folder / "index.html"
