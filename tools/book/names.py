"""What a chapter's Python imports, and its `{{...}}` can use without importing.

docs/writing.md describes each name.
"""

from __future__ import annotations

from contextvars import ContextVar
from math import log2
from typing import Any

from book.project import REFERENCE
from book.run import programs
from book.run import results as files
from book.weave import plots
from book.weave.document import (
    Answer,
    Claim,
    Exercise,
    Figure,
    Headline,
    Part,
    Reference,
    Score,
    Subjects,
)
from book.weave.models import fit_line
from book.weave.plots import Measure, drawing
from book.weave.tables import ladder, legend, settings, table
from book.weave.text import amount_of_bytes as in_bytes
from book.weave.text import figures, percent, scientific, seconds, times
from book.weave.views import NotMeasured, Row, Rows

__all__ = [
    "Row",
    "Rows",
    "answer",
    "bars",
    "chapter",
    "claim",
    "curves",
    "diagram",
    "drawing",
    "exercise",
    "figures",
    "fit_line",
    "headline",
    "in_bytes",
    "ladder",
    "legend",
    "log2",
    "part",
    "percent",
    "reference_only",
    "results",
    "scientific",
    "score",
    "seconds",
    "section",
    "see_figure",
    "see_table",
    "settings",
    "subjects",
    "table",
    "times",
]

# The chapter that is being filled in, and the machine whose results it reads.
READING: ContextVar[tuple[str, str]] = ContextVar("reading")

answer, exercise, headline, part, score = Answer, Exercise, Headline, Part, Score
subjects = Subjects


class NoResults(NotMeasured):
    """The machine has not recorded this experiment at all."""


def results(name: str, **wanted: Any) -> Rows:
    """The rows of the experiment `name` or `program/name`."""
    own, machine = READING.get()
    program, _, name = name.rpartition("/")
    declared = programs.experiments(program or own)
    experiment = next((each for each in declared if each.name == name), None)
    if not experiment:
        raise NameError(f"no experiment named {name} is declared")
    path = files.path_of(machine, experiment)
    records = files.load(path)
    if not records:
        raise NoResults(f"there is no {path}")
    stale = bool(files.staleness(experiment, records))
    machine = path.parent.parent.name
    return Rows([Row(r, machine, stale, path) for r in records]).where(**wanted)


def reference_only() -> str:
    """Marks a paragraph that is true only of the reference machine's card."""
    if READING.get()[1] != REFERENCE:
        raise NotMeasured(f"this is about the {REFERENCE}")
    return ""


def claim(holds: object) -> Claim:
    return Claim(bool(holds))


def bars(name: str, rows: Rows, y: Measure = "rate") -> Figure:
    return plots.bars(READING.get()[0], name, rows, y)


def curves(name: str, rows: Rows, *how: Any, **named: Any) -> Figure:
    return plots.curves(READING.get()[0], name, rows, *how, **named)


def diagram(
    name: str, height: float, rows: Rows | None = None, **numbers: float
) -> Figure:
    return Figure(name, rows=rows, height=height, numbers=numbers)


def chapter(name: str) -> Reference:
    return Reference("Chapter", name)


def section(name: str) -> Reference:
    return Reference("Section", name)


def see_figure(name: str) -> Reference:
    return Reference("Figure", name)


def see_table(name: str) -> Reference:
    return Reference("Table", name)
