"""The short report: the scoreboard, each chapter's opening, and the sources."""

from __future__ import annotations

from itertools import takewhile

from book.project import REFERENCE
from book.run import programs, results
from book.weave import text
from book.weave.document import Chapter, Figure, Heading, Paragraph, Table
from book.weave.prose import BORROWED
from book.weave.render import Renderer
from book.weave.tables import headlines
from book.weave.views import Rows


def score_row(renderer: Renderer, chapter: Chapter, rows: Rows) -> list[str]:
    own = rows.best_in("course", "beyond")
    ranked = (rows.first, rows.best_in("course"), own, rows.peer, rows.ceiling)
    marks = "\\*" if any(row.stale for row in rows) else ""
    return [
        f"{renderer.link(chapter.name, chapter)}, {rows.first.device.upper()}{marks}",
        text.escape(rows.first.machine),
        rows.size,
        *(str(row.seconds) if row else "–" for row in ranked),
    ]


def scoreboard(renderer: Renderer) -> str:
    header = ["Program", "Machine", "Size", "First rung", "Course's best"]
    header += ["Our best", "Library", "Ceiling"]
    cells = [
        score_row(renderer, chapter, rows)
        for chapter in renderer.book.values()
        for rows in chapter.scores
    ]
    caption = (
        "**Scoreboard.** Median times with cold caches; less is better. The "
        "ceiling is the time the machine needs for the arithmetic alone, or for "
        "the traffic alone."
    )
    if any(row[0].endswith("*") for row in cells):
        caption += " A star marks results that are older than the code."
    return renderer.table(Table("scoreboard", header, cells, left=3), caption, "")


def beside_the_peers(renderer: Renderer) -> list[str]:
    every = [h for chapter in renderer.book.values() for h in chapter.headlines]
    about = (
        f"Each figure is from the machine {REFERENCE}, with ours and the peer in the "
        "same run. Below 1× we lose. The spreads are ours and the peer's, and a gain "
        "within them is a tie. A star marks a figure that is older than its code."
    )
    return ["## Beside the peers", about, headlines(every)] if every else []


def opening(renderer: Renderer, chapter: Chapter) -> list[str]:
    """A chapter's first paragraph, and the figures and tables before a heading."""
    before = takewhile(lambda item: not isinstance(item, Heading), chapter.items)
    lead_in = [item for item in before if isinstance(item, Paragraph)]
    shown = lead_in[:1] + [
        p for p in lead_in[1:] if isinstance(p.lead, (Figure, Table))
    ]
    return [
        f"## {chapter.title}",
        *(renderer.paragraph(chapter, paragraph, True) for paragraph in shown),
        f"The whole story is in {renderer.link(chapter.label, chapter)}.",
    ]


def sources(machine: str) -> list[str]:
    """What the numbers were measured on, and which are borrowed or stale."""
    used: dict[str, dict[str, None]] = {}
    borrowed, stale = [], []
    for name in programs.program_names():
        for experiment in programs.experiments(name):
            mine = results.load(results.path_of(machine, experiment))
            theirs = results.load(results.path_of(REFERENCE, experiment))
            devices = {r["device"] for r in theirs} - {r["device"] for r in mine}
            if devices:
                borrowed.append(f"{experiment} ({', '.join(sorted(devices)).upper()})")
            theirs = theirs if devices else []
            own = experiment.home if machine == REFERENCE else machine
            for owner, records in ((own, mine), (experiment.home, theirs)):
                if results.staleness(experiment, records):
                    stale.append(f"{experiment} on {owner}")
                for r in (r for r in records if r["hardware"] != "simulator"):
                    facts = used.setdefault(owner, {})
                    facts[f"{r['hardware']}, with {r['build']}"] = None
                    # One of our own GPU rungs may keep its plan in this column.
                    if r["library"] and (r["role"] == "peer" or r["device"] == "cpu"):
                        facts[r["library"]] = None
    lines = []
    for owner, facts in used.items():
        lines.append(f"The machine **{text.escape(owner)}** ran:")
        lines.append("\n".join(f"- {text.escape(fact)}" for fact in facts))
    if borrowed and machine in used:
        lines.append(
            f"These were not run on {text.escape(machine)}, or need a device that it "
            f"lacks, and come from {REFERENCE}: {', '.join(borrowed)}. "
            f"A paragraph whose numbers come from {REFERENCE} ends with {BORROWED}."
        )
    if stale:
        lines.append(f"**Older than the code:** {text.escape(', '.join(stale))}.")
    return lines


def summary(renderer: Renderer, machine: str, with_openings: bool = True) -> str:
    sections = [
        "# The results in brief",
        "Each chapter solves one problem several times over, from the plain loop to "
        "the fastest version we can write. These pages show where each one ends up.",
        scoreboard(renderer),
    ]
    sections += beside_the_peers(renderer) if with_openings else []
    for chapter in renderer.book.values():
        if with_openings and chapter.number.isdigit():
            sections += opening(renderer, chapter)
    return "\n\n".join([*sections, "## Where the numbers come from", *sources(machine)])
