"""The PDF in two volumes: what teaches, and the rest of the code."""

from __future__ import annotations

import re
from dataclasses import replace

from book.weave.document import REST, Chapter, Chunk, Heading, Paragraph
from book.weave.formats.latex import Latex, block, raw
from book.weave.render import ANSWERS, INDEX, SUBJECTS, anchor_of

MAP = "A map of routes"
CODE_TITLE = "Volume 2: the rest of the code"


def divide(book: list[Chapter]) -> tuple[list[Chapter], list[Chapter]]:
    """A chapter is cut at its section REST. An appendix of code goes whole."""
    teaching, code = [], []
    for chapter in book:
        starts = [isinstance(x, Heading) and x.words == REST for x in chapter.items]
        cut = starts.index(True) if any(starts) else len(starts)
        if chapter.is_code:
            code.append(chapter)
            continue
        teaching.append(replace(chapter, items=chapter.items[:cut]))
        if cut < len(starts):
            code.append(replace(chapter, items=chapter.items[cut:]))
    return teaching, code


class Volume(Latex):
    """Some of the book. Links to what it lacks lead into the file `other`."""

    def __init__(self, book: list[Chapter], own: list[Chapter], other: str) -> None:
        super().__init__(book)
        self.own, self.other = own, other
        self.anchors = {anchor for each in own for anchor in self.anchors_in(each)}
        places = (place for entry in self.subjects for place in entry.places)
        self.marks = {id(place.paragraph): n for n, place in enumerate(places)}

    def anchors_in(self, chapter: Chapter) -> list[str]:
        whole = self.book[chapter.name].items
        begins = not whole or (chapter.items and chapter.items[0] is whole[0])
        anchors = [f"chapter-{chapter.name}"] if begins else []
        for item in chapter.items:
            if isinstance(item, Chunk):
                anchors.append(item.anchor)
            elif isinstance(item, Heading):
                anchors.append(self.heading_anchor(chapter, item))
            elif hasattr(item.lead, "name"):
                anchors.append(anchor_of(chapter, item))
        return anchors

    def link(self, words: str, chapter: Chapter, anchor: str = "") -> str:
        anchor = anchor or f"chapter-{chapter.name}"
        if anchor in self.anchors:
            return super().link(words, chapter, anchor)
        is_float = re.search("-(figure|table)-", anchor)
        name = anchor if is_float else f"far-{anchor}"
        return raw(rf"\elsewhere{{{name}}}{{") + words + raw("}")

    def heading(self, level: str, words: str, number: str, anchor: str) -> str:
        """A section keeps its number, although those before it may be elsewhere."""
        before = []
        if level == "##" and words == REST and number:
            count = int(number.partition(".")[2]) - 1
            before.append(block(rf"\setcounter{{section}}{{{count}}}"))
        if level == "##" and words == MAP:
            before.append(block(r"\clearpage"))  # so that it is all on one page
        heading = super().heading(level, words, number, anchor)
        return "\n\n".join([*before, heading, block(rf"\farmark{{{anchor}}}")])

    def chunk(self, chapter: Chapter, chunk: Chunk) -> str:
        return super().chunk(self.book[chapter.name], chunk)  # it may use any other

    def paragraph(self, chapter: Chapter, paragraph: Paragraph, copy: bool) -> str:
        """One that the subject index names gets a label, from which it has its page."""
        words = super().paragraph(chapter, paragraph, copy)
        if id(paragraph) not in self.marks:
            return words
        mark = rf"\subjectmark{{{self.marks[id(paragraph)]}}}"
        if words.startswith(("|", "```", "$$")):
            return f"{block(mark)}\n\n{words}"
        bullet = "- " if words.startswith("- ") else ""
        inline = raw(rf"\leavevmode{mark}\ignorespaces")
        return f"{bullet}{inline} {words[len(bullet):]}"

    def subject_index(self) -> str:
        lines = []
        for term, places, main, see in self.subjects:
            pages = "".join(
                rf"\subjectpage{{{self.marks[id(p.paragraph)]}}}{{{int(p is main)}}}"
                for p in places
            )
            ending = f", *see* {see}" if see else " " + raw(rf"\unskip{pages}")
            lines.append(raw(r"\subject") + f" {term}{ending}")
        key = "The page in bold explains the term."
        inside = [block(r"\begin{subjectindex}"), *lines, block(r"\end{subjectindex}")]
        return "\n\n".join([key, *inside]) if lines else ""

    def preamble(self) -> str:
        chunks = (c for chapter in self.book.values() for c in chapter.chunks())
        away = (c.anchor for c in chunks if c.anchor not in self.anchors)
        lines = [rf"\def\othervolume{{{self.other}}}", self.chunk_names()]
        return block("\n".join([*lines, *(rf"\chunkisaway{{{x}}}" for x in away)]))

    def chapters(self, with_parts: bool) -> list[str]:
        sections, part = [], ""
        for chapter in self.own:
            start = r"\mainchapters" if chapter.number else r"\frontchapters"
            if chapter.part != part and (with_parts or chapter.part == "Appendices"):
                part = chapter.part
                start += r"\appendix" if part == "Appendices" else ""
                start += rf"\startpart{{{part}}}"
            start += rf"\numberchapter{{{chapter.number}}}"
            anchor = f"chapter-{chapter.name}"
            sections += [block(start), self.heading("#", chapter.title, "", anchor)]
            sections += [self.body(chapter), self.pointer(chapter)]
        return [*sections, block(r"\frontchapters")]

    def pointer(self, chapter: Chapter) -> str:
        """Where a chapter that was cut goes on."""
        rest = [x for x in self.book[chapter.name].headings() if x.words == REST]
        if not rest or self.heading_anchor(chapter, rest[0]) in self.anchors:
            return ""
        stay = block(r"\nopagebreak\enlargethispage{2\baselineskip}\nopagebreak")
        place = f", {self.section(chapter, REST)}" if chapter.number else ""
        return f"{stay}\n\n*{REST} is in volume 2{place}.*"

    def teaching(self, results: str) -> str:
        answers = self.answers()
        ending = [f"# {ANSWERS}", answers] if answers else []
        ending += [f"# {SUBJECTS}", self.subject_index()] if self.subjects else []
        return "\n\n".join([self.preamble(), *self.chapters(True), results, *ending])

    def code(self) -> str:
        index = [f"# {INDEX}", self.index()]
        return "\n\n".join([self.preamble(), *self.chapters(False), *index])
