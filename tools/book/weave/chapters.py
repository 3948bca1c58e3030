"""Read the chapters into the document model, and number what is in them."""

from __future__ import annotations

import re
import sys
from collections import Counter
from pathlib import Path
from string import ascii_uppercase
from typing import Iterator

from book.project import BookError, chapter_files
from book.tangle import noweb
from book.tangle.source import place
from book.weave.agreement import check_agreement
from book.weave.document import Answer, Chapter, Chunk, Exercise, Heading
from book.weave.prose import Weaver, drop_dead_links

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
    python = [code for code in codes if code.is_python]
    codes = [code for code in codes if not code.is_python]
    if long := noweb.long_lines(codes):
        places = ", ".join(place(path, line) for line in long)
        raise BookError(f"{places}: over {noweb.COLUMNS} columns, so off the page")
    check_agreement(name)
    chunks = link_chunks(chapter, codes)
    weaver = Weaver(chapter, machine)
    for code in python:
        weaver.run_python(code)
    for block in blocks:
        if isinstance(block, noweb.Prose):
            weaver.add_prose(block)
        elif not block.is_python:
            chapter.items.append(next(chunks))
    if weaver.lacks:
        drop_dead_links(chapter)
        advice = f"make run ONLY={name} && make report fills in this chapter"
        print(f"warning: {weaver.lacks}; {advice}", file=sys.stderr)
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
