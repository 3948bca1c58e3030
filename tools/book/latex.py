"""The book as a PDF: Markdown with raw LaTeX, through pandoc and pdflatex."""

from __future__ import annotations

import os
import re
import shutil
import sys
from pathlib import Path

from .document import Chapter, Chunk, Figure, Table
from .noweb import Use
from .plots import pdf_path
from .project import BookError, build_folder, call, write_text
from .render import Renderer

STYLE = Path("tools/pdf")
# Pandoc highlights a use of a chunk as one identifier, which then becomes a link.
USE = re.compile(r"NWUSE([a-z0-9]+)X")
SPECIALS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\^{}"}
UNBROKEN_LINES = 19


def raw(latex: str) -> str:
    return f"`{latex}`{{=latex}}"


def block(latex: str) -> str:
    return f"```{{=latex}}\n{latex}\n```"


def chunk_name(name: str) -> str:
    name = re.sub(r"[\\~^#$%&_{}]", lambda m: SPECIALS.get(m[0], "\\" + m[0]), name)
    if re.fullmatch(r"\S+\.\w+", name):
        name = f"[[{name}]]"
    return re.sub(r"\[\[(.*?)\]\](?!\])", r"\\texttt{\\upshape \1}", name)


class Latex(Renderer):
    def link(self, words: str, chapter: Chapter, anchor: str = "") -> str:
        return f"[{words}](#{anchor or 'chapter-' + chapter.name})"

    def chunk(self, chapter: Chapter, chunk: Chunk) -> str:
        def links(others: list[Chunk]) -> str:
            return ", ".join(rf"\hyperlink{{{c.anchor}}}{{{c.number}}}" for c in others)

        code = "\n".join(
            "".join(
                f"NWUSE{chapter.chunk(p.name).anchor}X" if isinstance(p, Use) else p
                for p in line
            )
            for line in chunk.code.lines
        ).strip("\n")
        notes = [f"used in {links(chunk.used_in)}"] if chunk.used_in else []
        notes += [f"continued in {links([chunk.continued])}"] if chunk.continued else []
        lines = code.count("\n") + 1
        keep = lines if lines <= UNBROKEN_LINES else 5
        sign = r"\equiv" if chunk.first else r"\mathrel{+}\equiv"
        head = (
            rf"\chunkhead{{{chunk.anchor}}}{{{sign}}}{{{'; '.join(notes)}}}{{{keep}}}"
        )
        return f"{block(head)}\n\n```{chunk.language or 'default'}\n{code}\n```"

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
            for c in chapter.items
            if isinstance(c, Chunk)
        )

    def document(self, report: str) -> str:
        sections = [
            block(self.chunk_names()),
            block(r"\frontchapters"),
            re.sub(r"(?m)^(##+ .*)$", r"\1 {.unnumbered .unlisted}", report),
        ]
        part = ""
        for chapter in self.book.values():
            if chapter.part != part:
                sections += [] if part else [block(r"\mainchapters")]
                part = chapter.part
                start = r"\appendices" if part == "Appendices" else rf"\part{{{part}}}"
                sections.append(block(start))
            heading = f"# {chapter.title} {{#chapter-{chapter.name}}}"
            sections += [heading, self.body(chapter)]
        sections += [block(r"\frontchapters"), "# Answers to the exercises"]
        return "\n\n".join([*sections, self.answers()])


def small(caption: str) -> str:
    return raw(r"\begin{bookcaption}") + f" {caption} " + raw(r"\end{bookcaption}")


def floating(kind: str, anchor: str, *contents: str) -> str:
    """A float; or, with no anchor, a block that stays where it is put."""
    if anchor:
        start = rf"\begin{{{kind}}}[!htb]\centering\floattarget{{{anchor}}}"
        return "\n\n".join([block(start), *contents, block(rf"\end{{{kind}}}")])
    return "\n\n".join([block(r"\begin{inplace}"), *contents, block(r"\end{inplace}")])


def typeset(folder: Path) -> str:
    """Run pdflatex until the contents settle, and return its log."""
    environment = {"SOURCE_DATE_EPOCH": "0", **os.environ, "FORCE_SOURCE_DATE": "1"}
    environment["max_print_line"] = "1000"
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode"]
    command += ["-no-shell-escape", "book.tex"]
    for suffix in (".aux", ".toc", ".out"):
        (folder / f"book{suffix}").unlink(missing_ok=True)
    contents, log = None, ""
    for _ in range(4):
        log = call(command, cwd=folder, env=environment)
        before, contents = contents, (folder / "book.toc").read_bytes()
        if before == contents:
            break
    return log


def write_pdf(markdown: str, strict: bool) -> Path:
    """With `strict`, a line off the page is an error and not just a warning."""
    folder = build_folder() / "pdf"
    command = ["pandoc", "--from=markdown-raw_tex-raw_html-citations", "--to=latex"]
    command += ["--top-level-division=chapter", f"--template={STYLE}/book.tex"]
    command += ["--highlight-style=pygments"]
    command += [f"--syntax-definition={p}" for p in sorted(STYLE.glob("*.xml"))]
    tex = call(command, markdown)
    write_text(folder / "book.tex", USE.sub(r"\\chunkuse{\1}", tex))
    log = typeset(folder)
    if broken := re.findall(r"pdfTeX warning \(dest\).*|.*Reference .* undefined", log):
        raise BookError(f"a link in the PDF leads nowhere: {broken[0]}")
    overfull = re.findall(r"Overfull \\[hv]box \((\d+).*", log)
    if any(int(points) >= 2 for points in overfull):
        message = f"something runs off the page; see Overfull in {folder}/book.log"
        if strict:
            raise BookError(message)
        print(f"warning: {message}", file=sys.stderr)
    pdf = build_folder() / "report.pdf"
    shutil.copyfile(folder / "book.pdf", folder / "done.pdf")
    (folder / "done.pdf").replace(pdf)
    return pdf
