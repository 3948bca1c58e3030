"""`make html`: the book and the manual as a site that needs no network."""

from __future__ import annotations

import html
import re
from itertools import groupby
from pathlib import Path

from book.project import read_text, write_folder
from book.weave import plots
from book.weave.document import Chapter, Chunk, Figure
from book.weave.formats import manual, pandoc, search
from book.weave.formats.web import CODE, Page, Web, chunk_name, figure_name

SOURCES = Path("tools/web")
COPIED = ("style.css", "site.js", "search.js")
SEARCH = Page(
    "search.html",
    "Search",
    """```{=html}
<p id="count" role="status"></p>
<ol id="hits"></ol>
<noscript>Searching needs JavaScript. The subject index does not.</noscript>
<script src="search-index.js" defer></script>
<script src="search.js" defer></script>
```""",
)


def contents(pages: list[Page]) -> Page:
    lines = ["A literate workbook in C and CUDA."]
    for part, members in groupby(pages, lambda page: page.part):
        lines += ["", f"## {part}" if part else "", ""]
        lines += [f"- [{page.title}]({page.file})" for page in members]
    return Page("index.html", "Parallel Performance", "\n".join(lines))


def body_of(page: Page, chunks: dict[str, Chunk]) -> str:
    def use(match: re.Match[str]) -> str:
        return f'<a class="use" href="#{match[1]}">{chunk_name(chunks[match[1]])}</a>'

    options = ["--to=html5", "--mathml", "--columns=10000", "--wrap=none"]
    options += ["--from=gfm-raw_html"] if page.part == manual.PART else []
    markup = pandoc.USE.sub(use, pandoc.convert(page.markdown, *options))
    markup = markup.replace("<table", '<div class="wide"><table')
    return markup.replace("</table>", "</table></div>")


def sidebar(pages: list[Page], here: Page, sections: list[dict[str, str]]) -> str:
    """Every page, and under this one its sections."""

    def item(page: Page) -> str:
        title = html.escape(page.title)
        if page is not here:
            return f'<li><a href="{page.file}">{title}</a></li>'
        inner = "".join(
            f'<li><a href="{each["link"]}">{html.escape(each["heading"])}</a></li>'
            for each in sections
        )
        link = f'<a href="{page.file}" aria-current="page">{title}</a>'
        return f"<li>{link}<ul>{inner}</ul></li>"

    parts = []
    for part, members in groupby(pages, lambda page: page.part):
        name, items = html.escape(part), "<ul>" + "".join(map(item, members)) + "</ul>"
        if part == CODE:
            start = "<details open>" if here.part == CODE else "<details>"
            parts.append(f"{start}<summary>{name}</summary>{items}</details>")
        else:
            parts.append(f"<p>{name}</p>{items}" if name else items)
    return "\n".join(parts)


def neighbours(pages: list[Page], here: Page) -> str:
    def link(step: int, relation: str, words: str) -> str:
        place = pages.index(here) + step if here in pages else -1
        if not 0 <= place < len(pages):
            return "<span></span>"
        file, title = pages[place].file, html.escape(pages[place].title)
        return f'<a rel="{relation}" href="{file}">{words.format(title)}</a>'

    return link(-1, "prev", "← {}") + link(1, "next", "{} →")


def figure_files(book: list[Chapter]) -> dict[str, str]:
    files = {}
    for chapter in book:
        for figure in (paragraph.lead for paragraph in chapter.paragraphs(Figure)):
            assert isinstance(figure, Figure)
            name = chapter.name, figure.name
            files[figure_name(*name)] = plots.draw(chapter.name, figure)
            if figure.is_chart:
                files[figure_name(*name, True)] = plots.narrow(chapter.name, figure)
    return files


def write_site(book: list[Chapter], machine: str, folder: Path) -> Path:
    own = Web(book).pages(machine)
    code = [page for page in own if page.part == CODE]
    pages = [*(page for page in own if page.part != CODE), *manual.pages(), *code]
    pages.insert(0, contents(pages))
    chunks = {c.anchor: c for chapter in book for c in chapter.chunks()}
    files = {name: read_text(SOURCES / name) for name in COPIED} | figure_files(book)
    template = read_text(SOURCES / "page.html")
    files["code.css"] = pandoc.highlighting_css()
    searched = []
    for page in [*pages, SEARCH]:
        body = body_of(page, chunks)
        sections = search.Sections(page.file, page.title, body).found
        if page.file not in ("index.html", "chunks.html", "subjects.html", SEARCH.file):
            searched += sections
        major = [s for s in sections if f'<h2 id="{s["link"].split("#")[-1]}"' in body]
        files[page.file] = template.format(
            title=html.escape(page.title),
            sidebar=sidebar(pages[1:], page, major),
            body=body,
            neighbours=neighbours(pages, page),
        )
    files["search-index.js"] = search.index_script(searched)
    write_folder(folder, {folder / name: text for name, text in files.items()})
    return folder / "index.html"
