"""Turn rows into gnuplot's data files, and run the chapters' scripts on them."""

from __future__ import annotations

import re
import shutil
from pathlib import Path
from typing import Callable, Union

from book.project import TANGLED, BookError, build_folder, read_text, replacing
from book.run import results
from book.weave import gnuplot, text
from book.weave.document import Figure
from book.weave.views import Row, Rows

Measure = Union[str, Callable[[Row, float], float]]

FIGURES = Path("figures")
WIDTH = 6.1  # inches: the width of the printed text
NARROW = 420  # pixels, of a chart for a phone
PALETTE = (0x1F6FB2, 0xE08214, 0x2A9D6F, 0x8E63B8, 0x56B4E9, 0xB5651D, 0xD1609C)
PEER, CEILING, DEMO = 0x3A3A3A, 0xB8B8B8, 0xC0392B


def colour(program: str, row: Row) -> int:
    """A rung's colour is fixed by its place in its program's table."""
    special = {"peer": PEER, "demo": DEMO}.get(row.role)
    if special or row.no_output:
        return CEILING if row.no_output or not special else special
    table = read_text(TANGLED / program / "rungs.def")
    names = re.findall(rf"RUNG\((\w+), (?!PEER|DEMO)\w+, {row.device.upper()}", table)
    return PALETTE[names.index(row.rung) % len(PALETTE) if row.rung in names else 0]


def with_quartiles(row: Row, y: Measure) -> list[float]:
    """A rate in thousands of millions a second, or a time in microseconds.

    A function gives any other measure, from the row and one of its times.
    """
    if callable(y):
        times = (row.seconds, row.low, row.high)
        middle, *ends = (float(y(row, t)) for t in times)
        return [middle, *sorted(ends)]
    if y == "rate":
        return [row.work / t / 1e9 for t in (row.seconds, row.high, row.low)]
    if y == "seconds":
        return [t * 1e6 for t in (row.seconds, row.low, row.high)]
    raise ValueError(f"y is 'rate' or 'seconds', not {y!r}")


def line(*cells: object) -> str:
    return "\t".join(f"{c:.6g}" if isinstance(c, float) else str(c) for c in cells)


def bars(program: str, name: str, rows: Rows, y: Measure = "rate") -> Figure:
    lines = []
    for row in rows:
        values = with_quartiles(row, y)
        label = text.figures(values[0])
        lines.append(line(row.rung, *values, colour(program, row), label))
    longest = {"longest": float(max(len(row.rung) for row in rows))}
    height = 0.65 + 0.24 * len(lines)
    return Figure(name, "\n".join(lines) + "\n", rows, height, longest, is_chart=True)


def drawing(name: str, rows: Rows, height: float) -> Figure:
    """A figure of the numbers that the program attached to its results."""
    return Figure(name, results.load_attachment(rows.first.path), rows, height)


def curves(
    program: str,
    name: str,
    rows: Rows,
    x: str | Callable[[Row], float],
    y: Measure = "rate",
    by: Callable[[Row], str] | None = None,
    height: float = 2.4,
    **numbers: float,
) -> Figure:
    """One curve for each rung, or for each value of `by`."""

    def place(row: Row) -> float:
        return float(getattr(row, x) if isinstance(x, str) else x(row))

    series: dict[str, list[Row]] = {}
    for row in rows:
        series.setdefault(by(row) if by else row.rung, []).append(row)
    blocks = []
    for index, (title, members) in enumerate(series.items()):
        ink = PALETTE[index % len(PALETTE)] if by else colour(program, members[0])
        body = [
            line(place(row), *with_quartiles(row, y), ink)
            for row in sorted(members, key=place)
        ]
        blocks.append("\n".join([line(title, "y", "low", "high", "colour"), *body]))
    numbers["blocks"] = len(blocks)
    data = "\n\n\n".join(blocks) + "\n"
    return Figure(name, data, rows, height, numbers, is_chart=True)


def svg_path(program: str, name: str) -> Path:
    return FIGURES / program / f"{name}.svg"


def pdf_path(program: str, name: str) -> Path:
    return build_folder() / "pdf" / f"{program}-{name}.pdf"


def gnuplot_inputs(script: Path, figure: Figure) -> dict[str, str]:
    """Every file that gnuplot is given, by its name."""
    files = {p.name: read_text(p) for p in (TANGLED / "harness/plots").glob("*.gp")}
    files.update({f"own-{script.name}": read_text(script), "data.tsv": figure.data})
    svg = 'svg size {:.0f},{:.0f} dynamic font "sans-serif,13" background "white"'
    terminals = {
        "svg": svg.format(WIDTH * 120, figure.height * 120),
        "narrow.svg": svg.format(NARROW, figure.height * 120),
        "pdf": f"pdfcairo size {WIDTH},{figure.height:.2f} linewidth 1.3 "
        'font "Latin Modern Sans,14"',
    }
    for kind, terminal in terminals.items():
        commands = [
            "set encoding utf8",
            f"set terminal {terminal}",
            f'set output "figure.{kind}"',
            'data = "data.tsv"',
            f"narrow = {int(kind == 'narrow.svg')}",
            *(f"{key} = {float(number)!r}" for key, number in figure.numbers.items()),
            'load "style.gp"',
            f'load "own-{script.name}"',
        ]
        files[f"as-{kind}.gp"] = "\n".join(commands) + "\n"
    return files


def run_script(program: str, figure: Figure, *kinds: str) -> Path:
    """Returns the folder that has the figure in these forms."""
    script = TANGLED / program / f"{figure.name}.gp"
    if not script.exists():
        raise BookError(f"chapter {program} has no chunk <<{script.name}>>")
    name = figure.name if "pdf" in kinds else f"{figure.name}.narrow"
    folder = build_folder() / "drawn" / program / name
    try:
        scripts = [f"as-{kind}.gp" for kind in kinds]
        gnuplot.run(folder, gnuplot_inputs(script, figure), scripts)
    except BookError as error:
        raise BookError(f"{script}: {error}") from None
    return folder


def narrow(program: str, figure: Figure) -> str:
    """A chart as SVG for a phone, on which its words stay large enough to read."""
    return read_text(run_script(program, figure, "narrow.svg") / "figure.narrow.svg")


def draw(program: str, figure: Figure) -> str:
    """Write the figure as PDF for the book, and return it as SVG for the web."""
    folder = run_script(program, figure, "svg", "pdf")
    with replacing(pdf_path(program, figure.name)) as partial:
        shutil.copyfile(folder / "figure.pdf", partial)
    return read_text(folder / "figure.svg")
