"""Fill one chapter's prose with its numbers.

Every paragraph is filled twice, from the reference machine and from the chosen
one. The first must work, and its claims must hold. The second is printed if it
is complete, so a paragraph's numbers never come from two machines.
"""

from __future__ import annotations

import ast
import re
from typing import Any

from book.names import NoResults
from book.project import REFERENCE, RESULTS, BookError
from book.tangle import noweb
from book.tangle.source import Source
from book.weave import text
from book.weave.document import (
    Answer,
    Chapter,
    Claim,
    Exercise,
    Figure,
    Heading,
    Headline,
    Paragraph,
    Part,
    Reference,
    Score,
    Subjects,
    Table,
)
from book.weave.fill import DIRECTIVE, Filler, assigned
from book.weave.views import NotMeasured, Rows

PARAGRAPH = re.compile(r"^```.*?^```[^\n]*|(?:^[^\n]*\S[^\n]*\n?)+", re.M | re.S)
BORROWED = "†"
GAP = "*(not measured)*"


def provenance(rows: Rows) -> str:
    """Where, and at what size, a figure or table was measured."""
    hardware = " and ".join(dict.fromkeys(row.hardware for row in rows))
    size = f", size {rows.size}" if len(rows.by("size")) == 1 else ""
    stale = any(row.stale for row in rows)
    warning = " **These results are older than the code.**" if stale else ""
    return f" Machine: {text.escape(rows.first.machine)} ({hardware}){size}.{warning}"


def left_out(chosen: Rows, reference: Any) -> str:
    """Name the rungs that the reference machine shows and this one does not."""
    if not isinstance(reference, (Figure, Table)) or not reference.rows:
        return ""
    here = {row.rung for row in chosen}
    names = dict.fromkeys(f"`{r.rung}`" for r in reference.rows if r.rung not in here)
    note = f" Not run here, for want of a library or device: {', '.join(names)}."
    return note if names else ""


def with_gaps(source: str, pieces: list[Any]) -> list[Any]:
    """A paragraph of a new chapter, whose experiments have not all been run."""
    sources = DIRECTIVE.split(source)
    for index, piece in enumerate(pieces):
        if isinstance(piece, Exception):
            silent = re.match(r"\s*(let\s|claim\(|score\()", sources[index])
            pieces[index] = "" if silent else GAP
    return pieces


def drop_dead_links(chapter: Chapter) -> None:
    """A figure or table with no results is not there to be linked to."""
    leads = (paragraph.lead for paragraph in chapter.paragraphs(Figure, Table))
    there = {(type(x).__name__, getattr(x, "name")) for x in leads}
    for item in chapter.items:
        for index, piece in enumerate(getattr(item, "pieces", [])):
            if isinstance(piece, Reference) and piece.kind in ("Figure", "Table"):
                if "/" not in piece.name and (piece.kind, piece.name) not in there:
                    getattr(item, "pieces")[index] = f"{piece.kind} {GAP}"


class Weaver:
    """Weaves one chapter."""

    def __init__(self, chapter: Chapter, machine: str) -> None:
        self.chapter, self.place = chapter, Source(chapter.path).place
        self.lacks = ""  # the first number that no machine has measured
        self.reference = Filler(chapter.name, REFERENCE)
        mine = machine != REFERENCE and any((RESULTS / machine).glob("*/*.csv"))
        self.local = Filler(chapter.name, machine) if mine else None

    def run_python(self, code: noweb.Code) -> None:
        """A statement that lacks its results costs only the paragraphs that use it."""
        if code.uses():
            raise BookError(
                f"{self.place(code.uses()[0][0])}: Python cannot use a chunk"
            )
        lines = ("".join(map(str, line)) for line in code.lines)
        try:
            statements = ast.parse("\n" * code.line + "\n".join(lines)).body
        except SyntaxError as error:
            raise BookError(f"{self.place(error.lineno or 1)}: {error.msg}") from None
        for statement in statements:
            defined = sorted(assigned(statement))
            place = ": ".join([self.place(statement.lineno), *defined, ""])
            problem = self.reference.execute(statement)
            if problem and not isinstance(problem, NoResults):
                raise BookError(f"{place}{problem}")
            values = [self.reference.names.get(name) for name in defined]
            self.chapter.headlines += [v for v in values if isinstance(v, Headline)]
            if any(isinstance(value, Claim) and not value.holds for value in values):
                raise BookError(f"{place}false on the reference machine")
            problem = self.local.execute(statement) if self.local else None
            if isinstance(problem, BookError):
                raise problem

    def fail(self, line: int, source: str, index: int, problem: object) -> BookError:
        match = list(DIRECTIVE.finditer(source))[index // 2]
        line += source.count("\n", 0, match.start())
        shown = " ".join(match[0].split())
        return BookError(f"{self.place(line)}: {shown}: {problem}")

    def choose(self, line: int, source: str) -> tuple[list[Any], list[Any]]:
        """The filled paragraph to print, and the reference machine's."""
        reference = self.reference.paragraph(source)
        local = self.local.paragraph(source) if self.local else reference
        for index, (theirs, ours) in enumerate(zip(reference, local)):
            if isinstance(ours, BookError):
                raise ours
            if isinstance(theirs, Claim) and not theirs.holds:
                raise self.fail(line, source, index, "false on the reference machine")
            if isinstance(theirs, Exception) and not isinstance(theirs, NoResults):
                raise self.fail(line, source, index, theirs)
            if isinstance(theirs, NoResults) and isinstance(ours, Exception):
                if not isinstance(ours, NotMeasured):
                    raise self.fail(line, source, index, ours)
                self.lacks = self.lacks or str(self.fail(line, source, index, ours))
        complete = not any(isinstance(piece, Exception) for piece in local)
        shown = local if complete else reference
        if any(isinstance(piece, Exception) for piece in shown):
            return with_gaps(source, local), reference
        return shown, reference

    def add_paragraph(self, line: int, source: str) -> None:
        if source.startswith("```"):
            self.chapter.items.append(Paragraph([source]))
            return
        pieces, reference = self.choose(line, source.rstrip())
        paragraph = Paragraph([])
        for piece in pieces:
            if isinstance(piece, (Figure, Table, Exercise, Answer)):
                paragraph.lead = piece
            elif isinstance(piece, Part):
                self.chapter.part = piece.title
            elif isinstance(piece, Score):
                self.chapter.scores.append(piece.rows)
            elif isinstance(piece, Subjects):
                self.chapter.subjects += f"{piece.terms}\n"
            elif isinstance(piece, Claim):
                disputed = " **(Not so in this machine's run.)**"
                paragraph.pieces.append("" if piece.holds else disputed)
            else:
                paragraph.pieces.append(piece)
        lead = paragraph.lead
        if isinstance(lead, (Figure, Table)) and lead.rows:
            notes = provenance(lead.rows) + left_out(lead.rows, reference[1])
            paragraph.pieces.append(notes)
        elif self.local and pieces is reference and visible(paragraph):
            paragraph.pieces.append(BORROWED)
        if lead or visible(paragraph):
            self.chapter.items.append(paragraph)

    def add_prose(self, prose: noweb.Prose) -> None:
        for match in PARAGRAPH.finditer(prose.text):
            if match[0].startswith("# ") and not self.chapter.title:
                self.chapter.title = match[0][2:].strip()
            elif heading := re.fullmatch(r"(###?) (.*)\n?", match[0]):
                self.chapter.items.append(Heading(heading[1], heading[2]))
            else:
                line = prose.line + prose.text.count("\n", 0, match.start())
                self.add_paragraph(line, match[0])


def visible(paragraph: Paragraph) -> bool:
    return any(not isinstance(p, str) or p.strip() for p in paragraph.pieces)
