"""The tables that every chapter shares."""

from __future__ import annotations

import re
from itertools import compress
from typing import Any, Collection, Iterable

from book.project import TANGLED, read_text
from book.weave import text
from book.weave.document import Headline, Table
from book.weave.views import Row, Rows, Value


def show(thing: Any) -> str:
    """What a `{{...}}` or a table cell prints."""
    if isinstance(thing, (str, Value)):
        return str(thing)
    if isinstance(thing, bool) or not isinstance(thing, (int, float)):
        raise ValueError(f"a {type(thing).__name__} cannot be printed")
    if isinstance(thing, int):
        return f"{thing:,}"
    return text.figures(thing)


def table(
    name: str,
    rows: Rows | None,
    header: list[str],
    cells: Iterable[Iterable[Any]],
    left: int = 1,
) -> Table:
    shown = [[show(cell) for cell in line] for line in cells]
    if any(len(line) != len(header) for line in shown):
        raise ValueError(f"every row of table {name} needs {len(header)} cells")
    return Table(name, header, shown, rows, left)


def share(row: Row, other: Row | None) -> str:
    comparable = other and row.role != "demo" and not row.no_output
    return text.percent(row.rate / other.rate) if other and comparable else "–"


def settings(row: Row, workers: str = "threads", but: Collection[str] = ()) -> str:
    parts = [f"{key} {value}" for key, value in row.params.items() if key not in but]
    parts += [f"{row.workers} {workers}"] if row.workers > 1 else []
    return text.escape(", ".join(parts))


def legend(rows: Rows, **fuller: str) -> Table:
    """What each rung does, as `rungs.def` says, unless it is given fuller words."""
    listing = read_text(TANGLED / rows.first.program / "rungs.def")
    about = dict(
        re.findall(r'(?s)RUNG\((\w+),(?:(?!RUNG).)*?\.about = "(.*?)"', listing)
    )
    names = dict.fromkeys(row.rung for row in rows)
    words = {name: text.escape(about.get(name, "")) for name in names} | fuller
    cells = [[f"`{name}`", words[name]] for name in names]
    return table("rungs", None, ["Rung", "What it does"], cells, left=2)


def headlines(every: list[Headline]) -> str:
    """As GitHub's Markdown, largest first."""
    lines = [
        "| Problem | Size | Our speed | Spreads | Against |",
        "|---|---|--:|--:|---|",
    ]
    for h in sorted(every, key=lambda h: h.ours.seconds / h.peer.seconds):
        ratio = text.times(h.peer.seconds / h.ours.seconds)
        ratio += "\\*" if h.ours.stale else ""
        spreads = f"{h.ours.spread}, {h.peer.spread}"
        lines.append(
            f"| {h.problem} | {h.ours.size} | {ratio} | {spreads} | {h.against} |"
        )
    return "\n".join(lines)


def ladder(name: str, rows: Rows, workers: str = "threads") -> Table:
    """Every rung at one size, beside the first, the peer and the ceiling."""
    if len(rows.by("size")) > 1:
        raise ValueError("a ladder has one size")
    first, peer, ceiling = rows.first, rows.peer, rows.ceiling
    unit = str(first.rate).split(text.NBSP)[1]
    header = ["Rung", "", "Time", "Spread", unit, "Speed-up", "Of peer", "Of ceiling"]
    # What even the peer or the ceiling shares is the problem's, and no rung's choice.
    yardstick = peer or ceiling
    shared = [
        key
        for key, value in (yardstick.params.items() if yardstick else ())
        if all(row.params.get(key) == value for row in rows)
    ]
    cells = [
        [
            f"`{row.rung}`",
            settings(row, workers, shared),
            row.seconds,
            row.spread,
            row.rate / 1e9,
            (
                "–"
                if row.role == "demo" or row.no_output
                else text.times(row.rate / first.rate)
            ),
            share(row, peer),
            share(row, ceiling),
        ]
        for row in rows
    ]
    wanted = [True] * (len(header) - 2) + [bool(peer), bool(ceiling)]
    kept = (compress(line, wanted) for line in cells)
    return table(name, rows, list(compress(header, wanted)), kept, left=2)
