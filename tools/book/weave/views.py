"""Recorded results as the objects that a chapter's `{{...}}` works with."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any, Callable, Iterator

from book.run.results import COUNTERS, OPTIONAL_COUNTERS, Record
from book.weave import text


class NotMeasured(Exception):
    """These results have no such row."""


class Value(float):
    """A number that prints with its unit. Arithmetic gives plain numbers."""

    shown = ""

    def __str__(self) -> str:
        return self.shown


def value(number: float, show: Callable[[float], str]) -> Value:
    result = Value(number)
    result.shown = show(number)
    return result


class Row:
    """One rung at one size and setting. Its params and notes read as attributes too."""

    def __init__(self, record: Record, machine: str, stale: bool, path: Path) -> None:
        self.record, self.machine, self.stale, self.path = record, machine, stale, path
        self.program = path.parent.name
        self.rung, self.role = record["rung"], record["role"]
        self.device, self.unit = record["device"], record["unit"]
        self.dims = tuple(int(n) for n in record["size"].split("x"))
        self.size = record["size"].replace("x", "×")
        self.workers = int(record["workers"])
        self.work = float(record["work"])
        if "kernel" in record:
            self.kernel = record["kernel"]
            counts = filter(record.get, (*COUNTERS, *OPTIONAL_COUNTERS))
            self.__dict__.update({name: int(record[name]) for name in counts})
            if estimate := record.get("estimated_seconds"):
                self.estimated_seconds = value(float(estimate), text.seconds)
                self.limit = record.get("limit", "")
        else:
            self.read_times(record)
        self.no_output = record["error"] == ""
        self.error = value(float(record["error"] or "nan"), text.scientific)
        self.hardware = text.escape(record["hardware"])
        self.library = text.escape(record["library"])
        pairs = (pair.split("=") for pair in record["params"].split())
        self.params = {k: int(v) if v.isdigit() else v for k, v in pairs}
        notes = (note.split("=") for note in record.get("notes", "").split())
        self.notes = {k: int(v) if v.isdigit() else float(v) for k, v in notes}

    def read_times(self, record: Record) -> None:
        self.seconds = value(float(record["seconds"]), text.seconds)
        self.low = float(record["seconds_low"])
        self.high = float(record["seconds_high"])
        show = text.percent if record["samples"] != "1" else lambda _: "one run"
        self.spread = value((self.high - self.low) / self.seconds, show)
        self.rate = value(self.work / self.seconds, lambda x: text.rate(x, self.unit))

    def __getattr__(self, name: str) -> Any:
        if (found := self.get(name)) is None:
            raise NotMeasured(f"{self.rung} has no column or setting named {name}")
        return found

    def get(self, name: str) -> Any:
        """An attribute, or None where this row has no such setting."""
        return self.__dict__.get(name, self.params.get(name, self.notes.get(name)))


class Rows:
    """Some rows of one experiment; never none. `rows.NAME` is a rung's fastest."""

    def __init__(self, rows: list[Row], wanted: str = "rows") -> None:
        if not rows:
            raise NotMeasured(f"no {wanted}")
        self.rows = rows

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __add__(self, other: Rows) -> Rows:
        return Rows(self.rows + other.rows)

    def __getattr__(self, rung: str) -> Row:
        return self.where(rung=rung).best

    def where(self, **wanted: Any) -> Rows:
        """The rows with these values. A list stands for any of its members."""
        allowed = {k: v if isinstance(v, list) else [v] for k, v in wanted.items()}
        return Rows(
            [r for r in self if all(r.get(k) in v for k, v in allowed.items())],
            f"row with {wanted}",
        )

    def by(self, name: str) -> list[Rows]:
        """One group for each value of a column or setting, in order of appearance."""
        keys = dict.fromkeys(row.get(name) for row in self)
        return [Rows([r for r in self if r.get(name) == key]) for key in keys]

    @property
    def best(self) -> Row:
        return max(self, key=lambda row: float(row.get("rate") or 0))

    @property
    def first(self) -> Row:
        return self.rows[0]

    @property
    def largest(self) -> Rows:
        return max(self.by("size"), key=lambda rows: math.prod(rows.first.dims))

    @property
    def smallest(self) -> Rows:
        return min(self.by("size"), key=lambda rows: math.prod(rows.first.dims))

    @property
    def size(self) -> str:
        sizes = self.by("size")
        if len(sizes) > 1:
            raise ValueError("these rows have several sizes")
        return self.first.size

    @property
    def peer(self) -> Row | None:
        """The fastest library that solves the problem."""
        rows = [row for row in self if row.role == "peer" and not row.no_output]
        return Rows(rows).best if rows else None

    @property
    def ceiling(self) -> Row | None:
        """The tightest bound: the slowest ceiling, each at its best."""
        rows = [g.best for g in self.by("rung") if g.first.role == "ceiling"]
        return max(rows, key=lambda row: row.seconds) if rows else None

    def best_in(self, *roles: str) -> Row | None:
        rows = [row for row in self if row.role in roles]
        return Rows(rows).best if rows else None
