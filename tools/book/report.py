"""`make report` and `make html`: the figures, and the book in each of its forms."""

from __future__ import annotations

from pathlib import Path

from . import author, github, latex, plots, readme, results, web
from .document import Chapter, Figure
from .edition import for_students
from .project import (
    REFERENCE,
    build_folder,
    chapter_files,
    machine_name,
    only,
    remove_others,
    switch,
    write_text,
)
from .summary import summary
from .weave import weave, weave_chapter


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
    if results.exist_for(machine):
        return machine
    print(f"no local results yet (make run takes them); using those of {REFERENCE}")
    return REFERENCE


def write_book() -> None:
    names = only(list(chapter_files()))
    names_picture = author.set_names()
    machine = machine_to_report()
    book = for_students(weave(machine)) if switch("STUDENT") else weave(machine)
    printed = latex.Latex(book)
    markdown, subtitle = printed.document(summary(printed, machine)), ""
    if names:
        extract = latex.HandIn(book, names)
        markdown = extract.document()
        subtitle = "; ".join(chapter.title for chapter in extract.chosen)
    figures = draw_figures(book)
    cover = (machine == REFERENCE, subtitle, names_picture)
    if switch("STUDENT"):  # the committed pages stay whole
        pdf = latex.write_pdf(markdown, *cover, "students.pdf")
        return print(f"wrote {pdf}")
    for path, svg in figures.items():
        write_text(path, svg)
    remove_others(plots.FIGURES.glob("*/*.svg"), figures)
    github.write_pages(book)
    readme.write_headlines(book)
    short = summary(github.GitHub(book, in_root=True), machine)
    write_text(Path("report.md"), f"{github.NOTICE}\n\n{short}\n")
    pdf = latex.write_pdf(markdown, *cover)
    alone = f", which holds only {', '.join(names)}" if names else ""
    print(f"wrote figures/, report.md, docs/book/ and {pdf}{alone}")


def write_figures() -> None:
    """Only the figures, and not into figures/. Each is listed with its machine."""
    chapters, machine = chapter_files(), machine_to_report()
    for name in only(list(chapters)) or chapters:
        chapter = weave_chapter(name, chapters[name], machine)
        for figure in (paragraph.lead for paragraph in chapter.paragraphs(Figure)):
            assert isinstance(figure, Figure)
            path = build_folder() / plots.svg_path(name, figure.name)
            write_text(path, plots.draw(name, figure))
            print(f"{path}: {figure.rows.first.machine if figure.rows else 'diagram'}")


def write_html() -> None:
    machine = machine_to_report()
    book, folder = weave(machine), build_folder() / "html"
    if switch("STUDENT"):
        book, folder = for_students(book), build_folder() / "students-html"
    print(f"wrote {web.write_site(book, machine, draw_figures(book), folder)}")
