"""`make handin`: a reader's own code, marks and answers, as a PDF and an archive."""

from __future__ import annotations

import os
import shutil
import tarfile
import textwrap
from pathlib import Path

from book.grade import answerless
from book.grade.assignments import Assignment, assignment_named
from book.grade.classroom import Classroom
from book.grade.contents import Contents, Unusable
from book.grade.exercise import ANSWERS, Hole, holes_of, locate
from book.grade.marks import Mark, row_of, write_table
from book.grade.own import in_short, marks_of, started_exercise
from book.grade.workshop import scratch_folder
from book.project import BookError, build_folder, read_text, replacing
from book.run import machine
from book.weave import gnuplot, plots, text
from book.weave.document import Figure, Table
from book.weave.formats import author, fonts, latex, readers_text
from book.weave.formats.github import pipe_table

SCRIPT = Path("tools/pdf/handin.gp")


def hole_section(folder: Path, hole: Hole, mark: Mark) -> list[str]:
    """The code is shown without the instructions that the hole came with."""
    lines = textwrap.dedent(locate(folder, hole)[1].expandtabs(4)).splitlines()
    task = " ".join(hole.task.split())
    while lines and lines[0].strip()[:3] == "// " and lines[0].strip()[3:] in task:
        del lines[0]
    code = "\n".join(lines).strip("\n") or "(empty)"
    verdict = "passed" if mark.passed else "not passed"
    return [
        f"## The hole {text.escape(hole.name)}: {verdict}",
        f"*The task.* {text.escape(task)}",
        readers_text.from_markdown(readers_text.fenced(code, "")),
        "\n".join(f"- **{k}**: {words_of(said)}" for k, said in mark.said.items()),
    ]


def assignment_sections(folder: Path, task: Assignment, marks: list[Mark]) -> list[str]:
    code = read_text(folder / task.file).expandtabs(4).strip("\n")
    lines = [
        f"- **{text.escape(x.hole)}**, {x.points} of {x.out_of}: "
        + words_of(" ".join(x.said.values()))
        for x in marks
    ]
    return [
        "\n".join(lines),
        f"## {text.escape(task.file)}",
        readers_text.from_markdown(readers_text.fenced(code, "")),
    ]


def teachers_marks(folder: Path) -> list[Mark]:
    """A handout has no answers of the book's to put in the other holes."""
    if assignment_named(folder.name) or answerless.is_handout():
        return marks_of(folder)
    print("Each hole is graded by itself, in the book's program, as a teacher will.")
    with scratch_folder() as scratch:
        write_archive(scratch / "handin.tgz", folder, {})
        try:
            contents = Contents([scratch / "handin.tgz"])
        except Unusable as why:
            raise BookError(f"{folder} could not be graded: {why}") from None
        return Classroom(scratch).grade_contents("handin.tgz", contents, folder.name)


def words_of(said: str) -> str:
    return text.escape(said.replace("×", " times").replace("µs", "microseconds"))


def figure(ratios: list[tuple[str, float]]) -> str:
    data = "".join(plots.line(label, ratio) + "\n" for label, ratio in ratios)
    drawn = Figure("handin", data, height=0.8 + 0.28 * len(ratios))
    folder = build_folder() / "drawn" / "handin"
    gnuplot.run(folder, plots.gnuplot_inputs(SCRIPT, drawn), ["as-pdf.gp"])
    shutil.copyfile(folder / "figure.pdf", build_folder() / "pdf" / "handin.pdf")
    return latex.block(r"\noindent\includegraphics{handin.pdf}")


def whole(count: float) -> str:
    return f"{count:,.0f}"


def measurements(marks: list[Mark]) -> list[str]:
    cells, ratios = [], []
    for mark in marks:
        for each in [*mark.counts, *([mark.seconds] if mark.seconds else [])]:
            show = text.seconds if each is mark.seconds else whole
            words = [text.escape(mark.hole), text.escape(each.what)]
            cells.append([*words, show(each.readers), show(each.books)])
            if each.books:
                ratios.append((f"{mark.hole}: {each.what}", each.readers / each.books))
    if not cells:
        return ["Nothing was counted or timed."]
    here = machine.describe()
    gpu = "no GPU" if here["gpu"] == "none" else here["gpu"]
    return [
        "Counts are the simulator's. Both times were taken on this machine: "
        + text.escape(f"{here['cpu']}, with {gpu}."),
        pipe_table(Table("", ["Hole", "Measure", "Mine", "The book's"], cells, left=2)),
        *([figure(ratios)] if ratios else []),
    ]


def written_answers(folder: Path) -> str:
    path = folder / ANSWERS
    if not path.exists():
        print(f"there is no {path}, so the hand-in has no written answers")
        return "None were written."
    return readers_text.from_markdown(read_text(path))


def write_archive(archive: Path, folder: Path, others: dict[str, Path]) -> None:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    with replacing(archive) as partial:
        with tarfile.open(partial, "w:gz", dereference=True) as tar:
            for name, path in {folder.name: folder, **others}.items():
                tar.add(path, name, filter=anonymous)


def write_handin() -> None:
    """A hole that fails is reported, and handed in all the same."""
    folder, names = started_exercise(), author.names()
    if not names:
        raise BookError('give your name, as in AUTHOR="Ada Lovelace"')
    answers = written_answers(folder)
    fonts.fallbacks(answers, str(folder / ANSWERS))  # before the long step
    marks = teachers_marks(folder)
    passed = in_short(folder, marks)
    sections = [latex.block(r"\frontchapters"), "# My code"]
    # Pandoc defines the macros for listings only if it sees one of its own.
    command = readers_text.fenced(
        f"make grade SUBMISSIONS=... NAME={folder.name}", "sh"
    )
    sections += [f"{passed}, as they will be judged by this command:", command]
    if task := assignment_named(folder.name):
        sections += assignment_sections(folder, task, marks)
    else:
        for hole, mark in zip(holes_of(folder.name), marks):
            sections += hole_section(folder, hole, mark)
        sections += ["## Measurements", *measurements(marks)]
    sections += ["# My answers", answers]
    markdown, stem = "\n\n".join(sections), f"handin-{folder.name}"
    title = f"A hand-in for the exercise {folder.name}"
    pdf = latex.write_pdf(markdown, False, title, names, f"{stem}.pdf")
    archive, student = build_folder() / f"{stem}.tar.gz", os.environ["AUTHOR"]
    with scratch_folder() as scratch:
        table = scratch / "marks.csv"
        write_table(table, [row_of(str(folder), student, mark) for mark in marks])
        write_archive(archive, folder, {pdf.name: pdf, table.name: table})
    print(f"{passed}; wrote {pdf} and {archive}")
