"""The book as a PDF: Markdown with raw LaTeX, through pandoc and TeX.

pdflatex is the quicker, but knows few alphabets. So a document that has a reader's
names in it, and perhaps their words, is set by LuaLaTeX.
"""

from __future__ import annotations

import json
import os
import re
import sys
from pathlib import Path

from book.project import BookError, build_folder, call, replacing, write_text
from book.weave.document import Chapter, Chunk, Figure, Table
from book.weave.formats import fonts, pandoc
from book.weave.plots import pdf_path
from book.weave.render import Renderer

TEMPLATE = Path("tools/pdf/book.tex")
SPECIALS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\^{}"}
UNBROKEN_LINES = 19


def raw(latex: str) -> str:
    return f"`{latex}`{{=latex}}"


def block(latex: str) -> str:
    return f"```{{=latex}}\n{latex}\n```"


def escape(text: str) -> str:
    return re.sub(r"[\\~^#$%&_{}]", lambda m: SPECIALS.get(m[0], "\\" + m[0]), text)


def chunk_name(name: str) -> str:
    name = escape(name)
    if re.fullmatch(r"\S+\.\w+", name):
        name = f"[[{name}]]"
    return re.sub(r"\[\[(.*?)\]\](?!\])", r"\\texttt{\\upshape \1}", name)


def chunk_link(chunk: Chunk) -> str:
    return rf"\chunklink{{{chunk.anchor}}}{{{chunk.number}}}"


class Latex(Renderer):
    def link(self, words: str, chapter: Chapter, anchor: str = "") -> str:
        return f"[{words}](#{anchor or 'chapter-' + chapter.name})"

    def chunk(self, chapter: Chapter, chunk: Chunk) -> str:
        code = pandoc.code_block(chapter, chunk)
        lines = code.count("\n") - 1
        keep = lines if lines <= UNBROKEN_LINES else 5
        sign = r"\equiv" if chunk.first else r"\mathrel{+}\equiv"
        notes = pandoc.notes(chunk, chunk_link)
        head = rf"\chunkhead{{{chunk.anchor}}}{{{sign}}}{{{notes}}}{{{keep}}}"
        return f"{block(head)}\n\n{code}"

    def figure(self, program: str, figure: Figure, caption: str, anchor: str) -> str:
        image = rf"\includegraphics{{{pdf_path(program, figure.name).name}}}"
        return floating("figure", anchor, block(image), small(caption))

    def table(self, table: Table, caption: str, anchor: str) -> str:
        def row(cells: list[str]) -> str:
            return f" {raw('&')} ".join(cells) + " " + raw(r"\\")

        columns = "l" * table.left + "r" * (len(table.header) - table.left)
        header = [raw(r"\bfseries") + " " + cell for cell in table.header]
        lines = [
            raw(rf"\begin{{booktable}}{{{columns}}}"),
            row(header),
            raw(r"\midrule"),
            *map(row, table.cells),
            raw(r"\end{booktable}"),
        ]
        return floating("table", anchor, small(caption), "\n".join(lines))

    def chunk_names(self) -> str:
        return "\n".join(
            rf"\namechunk{{{c.anchor}}}{{{chunk_name(c.code.name)}}}{{{c.number}}}"
            for chapter in self.book.values()
            for c in chapter.chunks()
        )

    def index(self) -> str:
        entries = (
            rf"\item {chunk_name(name)}\quad "
            + ", ".join(chunk_link(chunk) for _, chunk in places)
            for name, places in self.chunks_by_name().items()
        )
        return block("\n".join([r"\begin{chunkindex}", *entries, r"\end{chunkindex}"]))


class HandIn(Latex):
    """One chapter by itself. The others are named but not linked."""

    def __init__(self, book: list[Chapter], names: list[str]) -> None:
        super().__init__(book)
        self.chosen = [chapter for chapter in book if chapter.name in names]

    def link(self, words: str, chapter: Chapter, anchor: str = "") -> str:
        inside = any(chapter is each for each in self.chosen)
        return super().link(words, chapter, anchor) if inside else words

    def document(self) -> str:
        sections = [block(self.chunk_names())]
        for chapter in self.chosen:
            start = r"\mainchapters" if chapter.number else r"\frontchapters"
            start += rf"\renewcommand{{\thechapter}}{{{chapter.number}}}"
            heading = f"# {chapter.title} {{#chapter-{chapter.name}}}"
            sections += [block(start), heading, self.body(chapter)]
        return "\n\n".join(sections)


def small(caption: str) -> str:
    return raw(r"\begin{bookcaption}") + f" {caption} " + raw(r"\end{bookcaption}")


def floating(kind: str, anchor: str, *contents: str) -> str:
    """A float; or, with no anchor, a block that stays where it is put."""
    if anchor:
        start = rf"\begin{{{kind}}}[!htb]\centering\floattarget{{{anchor}}}"
        return "\n\n".join([block(start), *contents, block(rf"\end{{{kind}}}")])
    return "\n\n".join([block(r"\begin{inplace}"), *contents, block(r"\end{inplace}")])


def typeset(folder: Path, engine: str) -> str:
    """Run the engine until the contents settle, and return its log."""
    environment = {"SOURCE_DATE_EPOCH": "0", **os.environ, "FORCE_SOURCE_DATE": "1"}
    environment["max_print_line"] = "1000"
    command = [engine, "-halt-on-error", "-interaction=nonstopmode"]
    command += ["-no-shell-escape", "book.tex"]
    for suffix in (".aux", ".toc", ".out"):
        (folder / f"book{suffix}").unlink(missing_ok=True)
    (folder / "book.toc").touch()  # an extract writes none
    contents, log = None, ""
    for _ in range(4):
        log = call(command, cwd=folder, env=environment)
        before, contents = contents, (folder / "book.toc").read_bytes()
        if before == contents:
            break
    return log


def write_pdf(
    markdown: str,
    strict: bool,
    subtitle: str = "",
    names: str = "",
    file: str = "report.pdf",
    volume: str = "",
) -> Path:
    """With `strict`, a line off the page is an error and not just a warning.

    A subtitle marks an extract, which has no table of contents. `names` go on the
    first page.
    """
    folder = build_folder() / "pdf"
    cover = {"named": bool(names), "subtitle": subtitle, "volume": volume}
    write_text(folder / "cover.json", json.dumps({k: v for k, v in cover.items() if v}))
    options = ["--to=latex", "--top-level-division=chapter", f"--template={TEMPLATE}"]
    tex = pandoc.convert(markdown, *options, f"--metadata-file={folder}/cover.json")
    if names:
        fallbacks = fonts.fallbacks(names + tex, "the text")
        write_text(folder / "fallbacks.txt", "".join(f"{x}\n" for x in fallbacks))
        write_text(folder / "names.tex", escape(names))
    write_text(folder / "book.tex", pandoc.USE.sub(r"\\chunkuse{\1}", tex))
    log = typeset(folder, "lualatex" if names else "pdflatex")
    if broken := re.findall(r"pdfTeX warning \(dest\).*|.*Reference .* undefined", log):
        raise BookError(f"a link in the PDF leads nowhere: {broken[0]}")
    overfull = re.findall(r"Overfull \\[hv]box \((\d+).*", log)
    if any(int(points) >= 2 for points in overfull):
        message = f"something runs off the page; see Overfull in {folder}/book.log"
        if strict and not names:  # LuaLaTeX's fonts break the lines elsewhere
            raise BookError(message)
        print(f"warning: {message}", file=sys.stderr)
    pdf = build_folder() / file
    with replacing(pdf) as partial:
        partial.write_bytes((folder / "book.pdf").read_bytes())
    return pdf
