"""The students' edition: the book without the holes' code or the answers."""

from __future__ import annotations

import textwrap
from dataclasses import replace

from book.grade.exercise import DECLARATION, exercise_names, read_holes
from book.project import TANGLED
from book.weave.document import Answer, Chapter, Chunk


def blank(chunk: Chunk, words: str) -> None:
    lines = textwrap.wrap(" ".join(words.split()), 72)
    chunk.code = replace(chunk.code, lines=[[f"// {line}"] for line in lines])


def hide_holes(chapter: Chapter) -> None:
    """A chunk that only a hole uses is part of the answer too."""
    hidden = []
    for hole in read_holes(TANGLED / chapter.name / DECLARATION):
        hidden.append(chapter.chunk(hole.chunk))
        blank(hidden[-1], f"Yours to write, as the hole {hole.name}. {hole.task}")
        for name in hole.withheld:
            blank(chapter.chunk(name), f"This would give away the hole {hole.name}.")
    for _ in hidden:  # the list grows as we go
        for chunk in chapter.chunks():
            used = chunk.used_in and all(user in hidden for user in chunk.used_in)
            if used and chunk not in hidden:
                hidden.append(chunk)
                blank(chunk, "This is part of a hole that is yours to write.")


def for_students(book: list[Chapter]) -> list[Chapter]:
    for chapter in book:
        answers = {id(answer) for answer in chapter.paragraphs(Answer)}
        chapter.items = [item for item in chapter.items if id(item) not in answers]
        if chapter.name in exercise_names():
            hide_holes(chapter)
    return book
