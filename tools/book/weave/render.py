"""What the outputs share: walking a chapter, and resolving its references."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from functools import cached_property

from book.project import BookError
from book.weave.document import (
    Answer,
    Chapter,
    Chunk,
    Exercise,
    Figure,
    Heading,
    Paragraph,
    Reference,
    Table,
)
from book.weave.subjects import Entry, Place, entries

ANSWERS, INDEX = "Answers to the exercises", "Index of chunks"
SUBJECTS = "Subject index"


class Renderer(ABC):
    """Writes the document model as one dialect of Markdown."""

    def __init__(self, book: list[Chapter]) -> None:
        self.book = {chapter.name: chapter for chapter in book}

    @abstractmethod
    def link(self, words: str, chapter: Chapter, anchor: str = "") -> str:
        """A link to a chapter, or to an anchor in it."""

    @abstractmethod
    def chunk(self, chapter: Chapter, chunk: Chunk) -> str:
        """A chunk of code with its heading and cross-references."""

    @abstractmethod
    def figure(self, program: str, figure: Figure, caption: str, anchor: str) -> str:
        """A figure and its caption."""

    @abstractmethod
    def table(self, table: Table, caption: str, anchor: str) -> str:
        """A table and its caption."""

    def heading(self, level: str, words: str, number: str, anchor: str) -> str:
        return f"{level} {words} {{#{anchor}}}"

    def heading_anchor(self, chapter: Chapter, heading: Heading) -> str:
        return f"{chapter.name}-{heading.slug.encode('ascii', 'ignore').decode()}"

    def section(self, chapter: Chapter, name: str) -> str:
        """A link to the first heading that starts with these words."""
        home, _, words = name.rpartition("/")
        target = self.book.get(home or chapter.name)
        for each in target.headings() if target else []:
            if target and each.words.startswith(words):
                anchor = self.heading_anchor(target, each)
                return self.link(f"§{each.number or each.words}", target, anchor)
        raise BookError(f"{chapter.path}: there is no section {name!r}")

    def reference(self, chapter: Chapter, to: Reference) -> str:
        if to.kind == "Section":
            return self.section(chapter, to.name)
        if to.kind == "Chapter" and to.name in self.book:
            target = self.book[to.name]
            return self.link(target.label.replace(" ", "\u00a0"), target)
        home, _, name = to.name.rpartition("/")
        target = self.book.get(home or chapter.name, chapter)
        for each in target.paragraphs(Figure if to.kind == "Figure" else Table):
            if to.kind != "Chapter" and getattr(each.lead, "name") == name:
                words = f"{to.kind}\u00a0{each.number}"
                return self.link(words, target, anchor_of(target, each))
        raise BookError(f"{chapter.path}: there is no {to.kind.lower()} {to.name!r}")

    def words(self, chapter: Chapter, paragraph: Paragraph) -> str:
        return "".join(
            piece if isinstance(piece, str) else self.reference(chapter, piece)
            for piece in paragraph.pieces
        ).strip()

    def paragraph(self, chapter: Chapter, paragraph: Paragraph, copy: bool) -> str:
        """`copy` is set when the report repeats it, and then it gets no anchor."""
        lead, words = paragraph.lead, self.words(chapter, paragraph)
        if isinstance(lead, Exercise):
            return f"**Exercise {paragraph.number}** ({lead.effort}). {words}"
        if isinstance(lead, Answer):
            return f"**{paragraph.number}** {words}"
        if lead is None:
            return words
        caption = f"**{type(lead).__name__} {paragraph.number}.** {words}"
        anchor = "" if copy else anchor_of(chapter, paragraph)
        if isinstance(lead, Figure):
            return self.figure(chapter.name, lead, caption, anchor)
        return self.table(lead, caption, anchor)

    def body(self, chapter: Chapter) -> str:
        parts = []
        for item in chapter.items:
            if isinstance(item, Chunk):
                parts.append(self.chunk(chapter, item))
            elif isinstance(item, Heading):
                anchor = self.heading_anchor(chapter, item)
                parts.append(self.heading(item.level, item.words, item.number, anchor))
            elif not isinstance(item.lead, Answer):
                parts.append(self.paragraph(chapter, item, False))
        return "\n\n".join(parts)

    def chunks_by_name(self) -> dict[str, list[tuple[Chapter, Chunk]]]:
        """Where each name is first defined in each chapter, in alphabetical order."""
        found: dict[str, list[tuple[Chapter, Chunk]]] = {}
        for chapter in self.book.values():
            for chunk in chapter.chunks():
                if chunk.first:
                    found.setdefault(chunk.code.name, []).append((chapter, chunk))
        order = sorted(found, key=lambda name: quoted(name, "").lower())
        return {name: found[name] for name in order}

    def index(self) -> str:
        return "\n".join(
            f"- {quoted(name)}: "
            + ", ".join(self.link(c.number, chapter, c.anchor) for chapter, c in places)
            for name, places in self.chunks_by_name().items()
        )

    @cached_property
    def subjects(self) -> list[Entry]:
        return entries(list(self.book.values()))

    def subject_index(self) -> str:
        def link(place: Place, main: bool) -> str:
            heading, words = place.heading, place.section
            anchor = self.heading_anchor(place.chapter, heading) if heading else ""
            return self.link(f"**{words}**" if main else words, place.chapter, anchor)

        lines = [
            (
                f"- {term}: "
                + ", ".join(link(place, place is main) for place in places)
                if places
                else f"- {term}: *see* {see}"
            )
            for term, places, main, see in self.subjects
        ]
        key = "The numbers are sections. The one in bold explains the term."
        return "\n".join([key, "", *lines]) if lines else ""

    def answers(self) -> str:
        return "\n\n".join(
            self.paragraph(chapter, answer, False)
            for chapter in self.book.values()
            for answer in chapter.paragraphs(Answer)
        )


def quoted(name: str, mark: str = "`") -> str:
    """A chunk's name, with its code between these marks."""
    return re.sub(r"\[\[(.*?)\]\](?!\])", rf"{mark}\1{mark}", name)


def anchor_of(chapter: Chapter, paragraph: Paragraph) -> str:
    kind = type(paragraph.lead).__name__.lower()
    return f"{chapter.name}-{kind}-{getattr(paragraph.lead, 'name')}"
