"""A woven book before it takes the form of any one output."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Union

from book.project import APPENDICES
from book.tangle.noweb import Code
from book.weave.views import Row, Rows

REST = "The rest of the program"  # the heading at which a chapter's teaching ends


@dataclass
class Figure:
    name: str  # the chapter has a chunk NAME.gp
    data: str = ""
    rows: Rows | None = None
    height: float = 2.6  # inches
    numbers: dict[str, float] = field(default_factory=dict)
    is_chart: bool = False  # it has axes, and can be drawn at any width


@dataclass
class Table:
    name: str
    header: list[str]
    cells: list[list[str]]
    rows: Rows | None = None
    left: int = 1  # how many columns hold words rather than numbers


@dataclass
class Exercise:
    effort: str


@dataclass
class Answer:
    """Marks a paragraph as the answer to the exercise before it."""


@dataclass
class Part:
    title: str


@dataclass
class Score:
    rows: Rows


@dataclass
class Subjects:
    """Terms for the subject index, one to a line."""

    terms: str


@dataclass
class Headline:
    """A row of the table of our speed beside the peers'."""

    problem: str
    ours: Row
    peer: Row
    against: str
    in_readme: bool = True


@dataclass
class Claim:
    holds: bool


@dataclass
class Reference:
    kind: str  # "Chapter", "Section", "Figure" or "Table"
    name: str


Lead = Union[Figure, Table, Exercise, Answer]


@dataclass
class Paragraph:
    """Markdown text. After a figure or table, that text is its caption."""

    pieces: list[str | Reference]
    lead: Lead | None = None
    number: str = ""


@dataclass
class Heading:
    level: str  # "##" or "###"
    words: str
    slug: str = ""  # as a code host would make it
    number: str = ""  # that of the section that it starts, or is in


@dataclass(eq=False)  # chunks refer to one another
class Chunk:
    code: Code
    number: str
    anchor: str
    language: str
    first: bool  # whether this begins its chunk, or continues one
    used_in: list[Chunk] = field(default_factory=list)
    continued: Chunk | None = None


@dataclass
class Chapter:
    name: str
    path: Path
    number: str  # "3" or "B"; empty for front matter
    title: str = ""
    part: str = ""  # the part that the chapter belongs to
    items: list[Paragraph | Heading | Chunk] = field(default_factory=list)
    scores: list[Rows] = field(default_factory=list)
    headlines: list[Headline] = field(default_factory=list)
    subjects: str = ""

    def paragraphs(self, *kinds: type) -> list[Paragraph]:
        """Those whose lead is of one of these kinds."""
        return [
            item
            for item in self.items
            if isinstance(item, Paragraph) and isinstance(item.lead, kinds)
        ]

    def headings(self) -> list[Heading]:
        return [item for item in self.items if isinstance(item, Heading)]

    def chunks(self) -> list[Chunk]:
        return [item for item in self.items if isinstance(item, Chunk)]

    def chunk(self, name: str) -> Chunk:
        return next(chunk for chunk in self.chunks() if chunk.code.name == name)

    @property
    def is_code(self) -> bool:
        """Whether this is an appendix of source code."""
        return self.path.parent.name in APPENDICES and bool(self.chunks())

    @property
    def label(self) -> str:
        if not self.number:
            return self.title
        return f"{'Chapter' if self.number.isdigit() else 'Appendix'} {self.number}"
