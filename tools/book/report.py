"""`make report` and `make html`: the figures, and the book in each of its forms."""

from __future__ import annotations

from pathlib import Path

from . import github, latex, plots, web
from .document import Chapter, Figure
from .project import (
    REFERENCE,
    RESULTS,
    BookError,
    chapter_files,
    machine_name,
    only,
    remove_others,
    write_text,
)
from .summary import summary
from .weave import weave


def draw_figures(book: list[Chapter]) -> dict[Path, str]:
    drawn = {}
    for chapter in book:
        for paragraph in chapter.paragraphs(Figure):
            assert isinstance(paragraph.lead, Figure)
            path = plots.svg_path(chapter.name, paragraph.lead.name)
            drawn[path] = plots.draw(chapter.name, paragraph.lead)
    return drawn


def machine_to_report() -> str:
    machine = machine_name()
    if any((RESULTS / machine).glob("*/*.csv")):
        return machine
    if machine != "local":
        raise BookError(f"there are no results in {RESULTS / machine}")
    print(f"no local results yet (make run takes them); using those of {REFERENCE}")
    return REFERENCE


def write_book() -> None:
    names = only(list(chapter_files()))
    machine = machine_to_report()
    book = weave(machine)
    printed = latex.Latex(book)
    markdown, subtitle = printed.document(summary(printed, machine)), ""
    if names:
        extract = latex.HandIn(book, names)
        markdown = extract.document()
        subtitle = "; ".join(chapter.title for chapter in extract.chosen)
    figures = draw_figures(book)
    for path, svg in figures.items():
        write_text(path, svg)
    remove_others(plots.FIGURES.glob("*/*.svg"), figures)
    github.write_pages(book)
    short = summary(github.GitHub(book, in_root=True), machine)
    write_text(Path("report.md"), f"{github.NOTICE}\n\n{short}\n")
    pdf = latex.write_pdf(markdown, machine == REFERENCE, subtitle)
    alone = f", which holds only {', '.join(names)}" if names else ""
    print(f"wrote figures/, report.md, docs/book/ and {pdf}{alone}")


def write_html() -> None:
    machine = machine_to_report()
    book = weave(machine)
    print(f"wrote {web.write_site(book, machine, draw_figures(book))}")
