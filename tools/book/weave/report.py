"""`make report` and `make html`: the figures, and the book in each of its forms."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from book.project import (
    BOOK_PDF,
    CODE_PDF,
    REFERENCE,
    build_folder,
    chapter_files,
    machine_name,
    only,
    switch,
    write_folder,
    write_text,
)
from book.run import results
from book.weave import plots
from book.weave.chapters import weave, weave_chapter
from book.weave.document import Chapter, Figure
from book.weave.edition import for_students
from book.weave.formats import author, github, latex, readme, volumes, website
from book.weave.summary import summary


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


class Pdf(NamedTuple):
    file: str
    markdown: str
    subtitle: str = ""
    volume: str = ""


def pdfs_of(book: list[Chapter], machine: str, names: list[str]) -> list[Pdf]:
    """The two volumes, or one extract of the chapters that have these names."""
    students = switch("STUDENT")
    first = "students.pdf" if students else "report.pdf"
    if names:
        extract = latex.HandIn(book, names)
        titles = "; ".join(chapter.title for chapter in extract.chosen)
        return [Pdf(first, extract.document(), titles)]
    second = "students-code.pdf" if students else CODE_PDF
    teaching, code = volumes.divide(book)
    one = volumes.Volume(book, teaching, second)
    two = volumes.Volume(book, code, first if students else BOOK_PDF)
    return [
        Pdf(first, one.teaching(summary(one, machine, with_openings=False))),
        Pdf(second, two.code(), volume=volumes.CODE_TITLE),
    ]


def write_pdfs(pdfs: list[Pdf], strict: bool, readers_names: str) -> str:
    paths = [
        latex.write_pdf(text, strict, subtitle, readers_names, file, volume=volume)
        for file, text, subtitle, volume in pdfs
    ]
    if paths[-1].name == CODE_PDF:  # which links to the first by its installed name
        paths[0].with_name(BOOK_PDF).unlink(missing_ok=True)
        paths[0].with_name(BOOK_PDF).symlink_to(paths[0].name)
    return " with ".join(map(str, paths))


def write_book() -> None:
    names = only(list(chapter_files()))
    readers_names = author.names()
    machine = machine_to_report()
    book = for_students(weave(machine)) if switch("STUDENT") else weave(machine)
    printing = pdfs_of(book, machine, names), machine == REFERENCE, readers_names
    figures = draw_figures(book)
    if switch("STUDENT"):  # the committed pages stay whole
        return print(f"wrote {write_pdfs(*printing)}")
    write_folder(plots.FIGURES, figures)
    github.write_pages(book)
    readme.write_headlines(book)
    short = summary(github.GitHub(book, in_root=True), machine)
    write_text(Path("report.md"), f"{github.NOTICE}\n\n{short}\n")
    alone = f", which holds only {', '.join(names)}" if names else ""
    print(f"wrote figures/, report.md, docs/book/ and {write_pdfs(*printing)}{alone}")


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
    print(f"wrote {website.write_site(book, machine, folder)}")
