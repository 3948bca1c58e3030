"""The subject index: where the teaching explains each term, and where it uses it."""

from __future__ import annotations

import re
from typing import Iterator, NamedTuple

from book.project import BookError
from book.weave.document import REST, Chapter, Heading, Paragraph

MOST_PLACES = 5
# These only name what is taught elsewhere.
PASSED_OVER = ("Summary", "Exercises", "Sources", "**You ", "**Run it.")


class Place(NamedTuple):
    chapter: Chapter
    heading: Heading | None
    paragraph: Paragraph
    text: str

    @property
    def section(self) -> str:
        return self.heading.number if self.heading else self.chapter.number


class Entry(NamedTuple):
    term: str
    places: list[Place]  # in the book's order
    main: Place | None = None  # the one that explains the term
    see: str = ""  # the entry to go to instead


def teaching(book: list[Chapter]) -> Iterator[Place]:
    for chapter in (each for each in book if each.number.isdigit()):
        heading = None
        for item in chapter.items:
            if isinstance(item, Heading):
                heading = item
            if heading and heading.words == REST:
                break
            if not isinstance(item, Paragraph) or item.lead:
                continue
            pieces = (piece for piece in item.pieces if isinstance(piece, str))
            words = " ".join("".join(pieces).split())
            starts = (words, heading.words if heading else "")
            if not any(start.startswith(PASSED_OVER) for start in starts):
                yield Place(chapter, heading, item, words)


def pattern_for(spellings: list[str]) -> str:
    """A spelling with no capital matches in any case. Plurals match too.

    One between asterisks matches only in italics, which suits an everyday word.
    """
    each = (f"(?i:{re.escape(s)})" if s.islower() else re.escape(s) for s in spellings)
    return rf"(?<![\w-])(?:{'|'.join(each)})(?:e?s)?(?![A-Za-z0-9])"


def start_of(section: str, places: list[Place]) -> Place:
    name, _, words = section.partition("/")
    for place in places:
        if place.chapter.name == name and place.heading:
            if place.heading.words.startswith(words):
                return place
    raise BookError(f"the subject index names {section!r}, which is no section")


def locate(term: str, spellings: list[str], home: str, places: list[Place]) -> Entry:
    """A term is explained at `home`, or where it is first in italics, or first used.

    Beside that we list the sections that use it most, or have it in a heading.
    """
    pattern = pattern_for(spellings)
    used = re.compile(pattern)
    found = [place for place in places if used.search(place.text)]
    if not found:
        raise BookError(f"the subject index lists {term!r}, which no chapter uses")
    italic = re.compile(rf"(?<!\*)\*{pattern}\*|(?=\*){pattern}")
    main = next((place for place in found if italic.search(place.text)), found[0])
    main = start_of(home, places) if home else main
    sections: dict[str, list[Place]] = {}
    for place in found:
        sections.setdefault(place.section, []).append(place)

    def weight(members: list[Place]) -> int:
        headed = any(p.heading and used.search(p.heading.words) for p in members)
        return 4 * headed + sum(len(used.findall(p.text)) for p in members)

    others = [members for name, members in sections.items() if name != main.section]
    best = sorted(others, key=weight, reverse=True)[: MOST_PLACES - 1]
    chosen = [main, *(members[0] for members in best)]
    return Entry(term, [p for p in places if any(p is c for c in chosen)], main)


def entries(book: list[Chapter]) -> list[Entry]:
    """The chapters' terms, in alphabetical order. docs/writing.md has their form."""
    lines = (line.strip() for c in book for line in c.subjects.splitlines())
    places, found = list(teaching(book)), []
    for line in filter(None, lines):
        term, _, other = line.partition(" -> ")
        term, _, home = term.partition(" @ ")
        term, _, spellings = term.partition(": ")
        words = (spellings or term.strip("`")).split(", ")
        found.append(
            Entry(term, [], see=other) if other else locate(term, words, home, places)
        )
    for entry in found:
        if entry.see and not any(x.term == entry.see and x.places for x in found):
            raise BookError(f"the subject index has no entry {entry.see!r} to see")
    return sorted(found, key=lambda entry: entry.term.strip("`_").lower())
