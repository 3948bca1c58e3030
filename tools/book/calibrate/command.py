"""make calibrate: measure what has not been measured, then fit and rewrite."""

from __future__ import annotations

import csv
import io
from pathlib import Path

from book.calibrate import products, profiler
from book.project import (
    BookError,
    chapter_files,
    machine_name,
    read_text,
    switch,
    write_text,
)
from book.run.instruments import Unavailable
from book.run.results import Record
from book.tangle import noweb
from book.tangle.source import Source
from book.tangle.tangled import tangle

CALIBRATION = Path("data/calibration")
MODELS = (products, profiler)


def save(path: Path, rows: list[Record]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_text(path, text.getvalue())


def load(path: Path) -> list[Record]:
    return list(csv.DictReader(io.StringIO(read_text(path)), restval=""))


def find_chunk(chapter: str, name: str) -> tuple[Source, noweb.Code]:
    path = chapter_files()[chapter]
    chunks = noweb.chunks_of(noweb.parse(path))
    return Source(path), next(each for each in chunks if each.name == name)


def text_of(chunk: noweb.Code) -> str:
    return "".join("".join(map(str, line)) + "\n" for line in chunk.lines)


def measure_missing(folder: Path) -> None:
    for model in MODELS:
        path = folder / model.DATA
        if switch("AGAIN") or not path.exists():
            try:
                rows = model.measure()
            except Unavailable as reason:
                raise BookError(f"cannot measure {path}: {reason}") from None
            if not rows:
                raise BookError(f"cannot measure {path}: no rung ran on a GPU")
            save(path, rows)
            print(f"wrote {path}")


def calibrate() -> None:
    folder = CALIBRATION / machine_name()
    measure_missing(folder)
    fitted = []
    for model in MODELS:
        source, chunk = find_chunk(model.CHAPTER, model.CHUNK)
        try:
            lines = model.fit(load(folder / model.DATA), text_of(chunk))
        except (ArithmeticError, csv.Error, LookupError, ValueError) as error:
            raise BookError(
                f"{folder / model.DATA} is not as it was measured ({error!r}); "
                "AGAIN=1 measures it again"
            ) from None
        fitted.append((source, chunk, lines))
    for source, chunk, lines in fitted:
        source.replace({chunk.line + 1: (len(chunk.lines), lines)})
        print(f"fitted {source.place(chunk.line)}")
    tangle()
