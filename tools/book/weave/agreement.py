"""Two tables that time the same thing on the reference machine must agree."""

from __future__ import annotations

from itertools import permutations

from book.project import REFERENCE, BookError
from book.run import programs, results
from book.weave import text

LEAST_SAMPLES = 3  # fewer give no range
WIDEST_GAP = 1.25  # between two ranges; a shared host's CPU varies by nearly this


def has_usual_input(experiment: programs.Experiment) -> bool:
    """A row does not say which file or seed its input came from."""
    words = [word for line in experiment.runs["full"] for word in line]
    return not any("/" in word or word == "--seed" for word in words)


def what_is_timed(
    experiment: programs.Experiment, row: results.Record
) -> tuple[str, ...]:
    settings = sorted(set(row["params"].split()) - set(experiment.implied))
    return (row["rung"], row["size"], row["workers"], *settings)


def check_agreement(program: str) -> None:
    timings: dict[tuple[str, ...], list[tuple[str, results.Record]]] = {}
    for experiment in filter(has_usual_input, programs.experiments(program)):
        if experiment.tool == "clock" and experiment.home == REFERENCE:
            for row in results.load(results.path_of(REFERENCE, experiment)):
                if int(row["samples"]) >= LEAST_SAMPLES:
                    key = what_is_timed(experiment, row)
                    timings.setdefault(key, []).append((str(experiment), row))
    for (rung, size, *_), found in timings.items():
        for (one, slow), (other, fast) in permutations(found, 2):
            gap = float(slow["seconds_low"]) / float(fast["seconds_high"])
            if one != other and gap > WIDEST_GAP:
                raise BookError(
                    f"{rung} at size {size} takes "
                    f"{text.seconds(float(slow['seconds']))} in {one}, but "
                    f"{text.seconds(float(fast['seconds']))} in {other}; "
                    "record both again in one run"
                )
