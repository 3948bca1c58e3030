"""The book as Markdown that a code host can show: docs/book/."""

from __future__ import annotations

from pathlib import Path

from book.project import write_folder
from book.tangle.noweb import Use
from book.weave.document import Chapter, Chunk, Figure, Heading, Table
from book.weave.plots import svg_path
from book.weave.render import ANSWERS, INDEX, SUBJECTS, Renderer, quoted

PAGES = Path("docs/book")
NOTICE = "<!-- Woven from chapters/ by make report; edit those files. -->"


def page_name(chapter: Chapter) -> str:
    return f"{chapter.name}.md"


class GitHub(Renderer):
    def __init__(self, book: list[Chapter], in_root: bool) -> None:
        super().__init__(book)
        self.root, self.pages = ("", f"{PAGES}/") if in_root else ("../../", "")

    def link(self, words: str, chapter: Chapter, anchor: str = "") -> str:
        return f"[{words}]({self.pages}{page_name(chapter)}{anchor and '#'}{anchor})"

    def chunk(self, chapter: Chapter, chunk: Chunk) -> str:
        def link(other: Chunk) -> str:
            return f"[{other.number}](#{other.anchor})"

        code = [
            "".join(
                f"⟨{quoted(p.name, '')}⟩" if isinstance(p, Use) else p for p in line
            )
            for line in chunk.code.lines
        ]
        uses = [chapter.chunk(name) for _, name in chunk.code.uses()]
        notes = [
            f"{verb} {', '.join(dict.fromkeys(map(link, others)))}."
            for verb, others in (
                ("Uses", uses),
                ("Used in", chunk.used_in),
                ("Continued in", [chunk.continued] if chunk.continued else []),
            )
            if others
        ]
        return "\n".join(
            [
                f'<a id="{chunk.anchor}"></a>⟨*{quoted(chunk.code.name)}* '
                f"{chunk.number}⟩ {'≡' if chunk.first else '+≡'}",
                f"```{chunk.language}",
                "\n".join(code).strip("\n"),
                "```",
                *([f"<sub>{' '.join(notes)}</sub>"] if notes else []),
            ]
        )

    def figure(self, program: str, figure: Figure, caption: str, anchor: str) -> str:
        image = f"![{figure.name}]({self.root}{svg_path(program, figure.name)})"
        return f"{target(anchor)}{image}\n\n{caption}"

    def table(self, table: Table, caption: str, anchor: str) -> str:
        return f"{target(anchor)}{caption}\n\n{pipe_table(table)}"

    def heading(self, level: str, words: str, number: str, anchor: str) -> str:
        return f"{level} {words}"

    def heading_anchor(self, chapter: Chapter, heading: Heading) -> str:
        return heading.slug


def pipe_table(table: Table) -> str:
    rule = ["---" if i < table.left else "--:" for i in range(len(table.header))]
    rows = (table.header, rule, *table.cells)
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def target(anchor: str) -> str:
    return f'<a id="{anchor}"></a>' if anchor else ""


def contents(book: list[Chapter]) -> str:
    lines, part = ["# Contents", "", "- [The results in brief](../../report.md)"], ""
    for chapter in book:
        if chapter.part != part:
            part = chapter.part
            lines += ["", f"## {part}", ""]
        number = f"{chapter.number}. " if chapter.number else ""
        lines.append(f"- [{number}{chapter.title}]({page_name(chapter)})")
    lines += [f"- [{ANSWERS}](answers.md)", f"- [{SUBJECTS}](subjects.md)"]
    return "\n".join([*lines, f"- [{INDEX}](chunks.md)"])


def write_pages(book: list[Chapter]) -> None:
    renderer = GitHub(book, in_root=False)
    pages = {
        "README.md": contents(book),
        "answers.md": f"# {ANSWERS}\n\n{renderer.answers()}",
        "subjects.md": f"# {SUBJECTS}\n\n{renderer.subject_index()}",
        "chunks.md": f"# {INDEX}\n\n{renderer.index()}",
    }
    for chapter in book:
        number = f"{chapter.number}. " if chapter.number else ""
        pages[page_name(chapter)] = (
            f"# {number}{chapter.title}\n\n{renderer.body(chapter)}\n\n"
            "[Contents](README.md)"
        )
    write_folder(PAGES, {PAGES / n: f"{NOTICE}\n\n{p}\n" for n, p in pages.items()})
