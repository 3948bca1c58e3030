"""How fast an assignment's file is, and what holds it back."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from book.grade.assignments import Level
from book.grade.trials import Outcome
from book.project import call
from book.run.results import Record
from book.weave import text

Runner = Callable[..., Outcome]
TRIES = 3
# Where the book deals with each of the limits that a profile can name.
READING = {
    "instruction issue": "sgemm/What the naive kernel waits for",
    "integer arithmetic": "conv2d/On the GPU",
    "float arithmetic": "ceilings/The roofline",
    "double arithmetic": "ceilings/The speed of arithmetic",
    "special functions": "estimates/The model",
    "shared memory": "transpose/Version 3",
    "memory": "ceilings/The speed of memory",
    "L2": "transpose/Coalescing",
    "atomics": "reduction/A tree in each block",
    "latency": "reduction/Many values for each thread",
    "launch": "ceilings/The cost of using a GPU",
}
# A multiply-add, or another operation on all the lanes of a wide register.
WIDE = re.compile(r"\bv(p\w+|\w+p[sd])\b.*%[yz]mm|\bv\d+\.(16b|8h|4s|2d)")


@dataclass(frozen=True)
class Speed:
    value: float  # in the units of its level
    words: str
    binding: str = ""  # what holds it back

    def meets(self, level: Level) -> bool:
        at_least = level.measure == "faster"
        return self.value >= level.limit if at_least else self.value <= level.limit


def section_named(place: str) -> str:
    chapter, _, heading = place.partition("/")
    return f'"{heading}" in the chapter {chapter}' if heading else place


def shortfall(speed: Speed, level: Level) -> str:
    wanted = {
        "microseconds": f"it may take {level.limit:g} µs",
        "faster": f"it must have {level.limit:g}×",
        "busiest": f"it may do {level.limit:.0%}",
    }
    words = [f"{speed.words}, and {wanted[level.measure]}.", speed.binding, level.idea]
    words += [f"Read {section_named(level.read)}."] if level.read else []
    return " ".join(filter(None, words))


def kernels_in(profile: list[Record]) -> list[Record]:
    return [row for row in profile if not row["line"]]


def estimated(kernel: Record) -> float:
    return float(kernel["estimated_seconds"] or 0) * int(kernel["launches"] or 0)


def by_estimate(profile: list[Record], real: Record | None) -> Speed:
    kernels = kernels_in(profile)
    seconds, worst = sum(map(estimated, kernels)), max(kernels, key=estimated)
    words = f"an estimated {text.seconds(seconds)} on an H100 at {worst['size']}"
    if real:
        words += f" (on this GPU, {text.seconds(float(real['seconds']))})"
    launches = f", in {worst['launches']} launches," if worst["launches"] != "1" else ""
    binding = (
        f"The kernel {worst['kernel']}{launches} has {estimated(worst) / seconds:.0%} "
        f"of that, and is bound by {worst['limit']}"
    )
    if worst["limit"] in READING:
        binding += f" (see {section_named(READING[worst['limit']])})"
    return Speed(1e6 * seconds, words, f"{binding}.")


def on_network(row: Record) -> Speed:
    seconds = float(row["seconds"])
    messages = int(float(row["notes"].partition("messages=")[2].split()[0]))
    binding = (
        f"Its longest chain has {messages} messages, which take {2 * messages} µs to "
        "start. The rest is their bytes."
    )
    words = f"a modelled {text.seconds(seconds)} on {row['workers']} ranks"
    return Speed(1e6 * seconds, words, binding)


def of_threads(run: Runner, words: list[str], limit: float) -> Speed:
    """On a busy machine one thread may get all of a dynamic schedule, so try again."""
    for _ in range(TRIES):
        share = run([*words, "--threads", "4"], sleepy=True).busiest
        if share <= limit:
            break
    return Speed(share, f"the busiest of four threads does {share:.0%} of the work")


def beside_plain(run: Runner, words: list[str], compiled: Path) -> Speed:
    """The two take turns, and each is given its best time."""
    runs = [run([*words, "--threads", "1"], "plain,yours").rows for _ in range(TRIES)]
    plain, own = (min(float(rows[e]["seconds"]) for rows in runs) for e in (0, 1))
    wide = WIDE.search(call(["objdump", "--disassemble", str(compiled)]))
    return Speed(
        plain / own,
        f"{text.times(plain / own)} the speed of the plain file, on one thread",
        "" if wide else "The compiler has made no wide vectors of it.",
    )
