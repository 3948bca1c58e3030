"""`make report`: the figures, report.md, docs/book/ and the PDF."""

from __future__ import annotations

from pathlib import Path

from . import github, latex, plots
from .document import Chapter, Figure
from .project import (
    REFERENCE,
    RESULTS,
    BookError,
    machine_name,
    remove_others,
    write_text,
)
from .summary import summary
from .weave import weave


def draw_figures(book: list[Chapter]) -> None:
    drawn = []
    for chapter in book:
        for paragraph in chapter.paragraphs(Figure):
            assert isinstance(paragraph.lead, Figure)
            plots.draw(chapter.name, paragraph.lead)
            drawn.append(plots.svg_path(chapter.name, paragraph.lead.name))
    remove_others(plots.FIGURES.glob("*/*.svg"), drawn)


def write_book() -> None:
    machine = machine_name()
    if not any((RESULTS / machine).glob("*/*.csv")):
        if machine != "local":
            raise BookError(f"there are no results in {RESULTS / machine}")
        print(f"no local results yet (make run takes them); using those of {REFERENCE}")
        machine = REFERENCE
    book = weave(machine)
    printed = latex.Latex(book)
    markdown = printed.document(summary(printed, machine))
    draw_figures(book)
    github.write_pages(book)
    short = summary(github.GitHub(book, in_root=True), machine)
    write_text(Path("report.md"), f"{github.NOTICE}\n\n{short}\n")
    pdf = latex.write_pdf(markdown, strict=machine == REFERENCE)
    print(f"wrote figures/, report.md, docs/book/ and {pdf}")
