"""Read the chapters into the document model, with their numbers filled in.

Every paragraph is filled twice, from the reference machine and from the chosen
one. The first must work, and its claims must hold. The second is printed if it
is complete, so a paragraph's numbers never come from two machines.
"""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path
from string import ascii_uppercase
from typing import Any, Iterator

from . import noweb, text
from .document import (
    Answer,
    Chapter,
    Chunk,
    Claim,
    Exercise,
    Figure,
    Heading,
    Paragraph,
    Part,
    Score,
    Table,
)
from .fill import DIRECTIVE, Filler, NoResults
from .project import REFERENCE, RESULTS, BookError, chapter_files
from .views import Rows

LANGUAGES = {
    ".c": "c",
    ".h": "c",
    ".def": "c",
    ".cu": "cuda",
    ".cuh": "cuda",
    ".cpp": "cpp",
    ".mk": "makefile",
    ".ini": "ini",
    ".gp": "gnuplot",
    ".awk": "awk",
    ".fut": "haskell",
}
PARAGRAPH = re.compile(r"^```.*?^```[^\n]*|(?:^[^\n]*\S[^\n]*\n?)+", re.M | re.S)
BORROWED = "†"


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


class Weaver:
    """Weaves one chapter."""

    def __init__(self, chapter: Chapter, machine: str) -> None:
        self.chapter = chapter
        self.reference = Filler(chapter.name, REFERENCE)
        mine = machine != REFERENCE and any((RESULTS / machine).glob("*/*.csv"))
        self.local = Filler(chapter.name, machine) if mine else None

    def fail(self, line: int, source: str, index: int, problem: object) -> BookError:
        match = list(DIRECTIVE.finditer(source))[index // 2]
        line += source.count("\n", 0, match.start())
        shown = " ".join(match[0].split())
        return BookError(f"{self.chapter.path}:{line}: {shown}: {problem}")

    def choose(self, line: int, source: str) -> tuple[list[Any], list[Any]]:
        """The filled paragraph to print, and the reference machine's."""
        reference = self.reference.paragraph(source)
        local = self.local.paragraph(source) if self.local else reference
        for index, (theirs, ours) in enumerate(zip(reference, local)):
            if isinstance(ours, BookError):
                raise ours
            if isinstance(theirs, Claim) and not theirs.holds:
                raise self.fail(line, source, index, "false on the reference machine")
            if isinstance(theirs, NoResults) and isinstance(ours, Exception):
                advice = f"{ours}; try make run ONLY={self.chapter.name}"
                raise self.fail(line, source, index, advice)
            if isinstance(theirs, Exception) and not isinstance(theirs, NoResults):
                raise self.fail(line, source, index, theirs)
        complete = not any(isinstance(piece, Exception) for piece in local)
        return local if complete else reference, reference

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


def link_chunks(chapter: Chapter, codes: list[noweb.Code]) -> Iterator[Chunk]:
    """Number the chunks, and find where each is used and continued."""
    languages = {
        name: LANGUAGES.get(Path(root).suffix, "")
        for root in noweb.roots(chapter.path, codes)
        for name in noweb.reachable(root, codes)
    }
    chunks: list[Chunk] = []
    for index, code in enumerate(codes, 1):
        earlier = [chunk for chunk in chunks if chunk.code.name == code.name]
        # A link to an anchor with a hyphen in it fails inside LaTeX's verbatim.
        anchor = f"{chapter.name.replace('-', '')}chunk{index}"
        chunks.append(
            Chunk(code, str(index), anchor, languages[code.name], not earlier)
        )
        if earlier:
            earlier[-1].continued = chunks[-1]
    for chunk in chunks:
        name = chunk.code.name
        chunk.used_in = [c for c in chunks if name in (n for _, n in c.code.uses())]
    return iter(chunks)


def number_items(chapter: Chapter) -> None:
    prefix = f"{chapter.number}." if chapter.number else ""
    counts: Counter[type] = Counter()
    slugs: Counter[str] = Counter()
    for item in chapter.items:
        if isinstance(item, Heading):
            counts[Heading] += item.level == "##"
            item.number = prefix and f"{prefix}{counts[Heading]}"
            slug = re.sub(r"[^\w -]", "", item.words.lower()).replace(" ", "-")
            item.slug = f"{slug}-{slugs[slug]}" if slugs[slug] else slug
            slugs[slug] += 1
        elif isinstance(item, Chunk):
            item.number = prefix + item.number
        elif item.lead:
            kind = Exercise if isinstance(item.lead, Answer) else type(item.lead)
            counts[kind] += not isinstance(item.lead, Answer)
            item.number = f"{prefix}{counts[kind]}"


def weave_chapter(name: str, path: Path, machine: str) -> Chapter:
    chapter = Chapter(name, path, "")
    blocks = noweb.parse(path)
    codes = noweb.chunks_of(blocks)
    if long := noweb.long_lines(codes):
        places = ", ".join(f"{path}:{line}" for line in long)
        raise BookError(f"{places}: over {noweb.COLUMNS} columns, so off the page")
    chunks = link_chunks(chapter, codes)
    weaver = Weaver(chapter, machine)
    for block in blocks:
        if isinstance(block, noweb.Prose):
            weaver.add_prose(block)
        else:
            chapter.items.append(next(chunks))
    if not chapter.title:
        raise BookError(f"{path}: a chapter needs a title, as in '# Title'")
    return chapter


def weave(machine: str) -> list[Chapter]:
    """All the chapters. Those before the first part are front matter."""
    book = [weave_chapter(name, p, machine) for name, p in chapter_files().items()]
    numbers, letters = iter(range(1, 100)), iter(ascii_uppercase)
    part = ""
    for chapter in book:
        part = chapter.part = chapter.part or part
        if part:
            chapter.number = str(next(letters if part == "Appendices" else numbers))
        number_items(chapter)
    return book
