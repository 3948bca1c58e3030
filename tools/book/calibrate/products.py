"""The times of pp_sgemm's cost model, by least squares.

tensor-gemm's rung gpu_rival says how often its plan pays each cost, so all that we
need know of the model is how its four parts are combined.
"""

from __future__ import annotations

import math
import random
import re
from statistics import median

from book.project import BookError
from book.run.instruments import clock
from book.run.results import Record

DATA, CHAPTER, CHUNK = "products.csv", "any-shape", "the fitted times"
SHAPES, DRAWS = 260, 18
ALONE, ISSUING, WAITING, MOVING = range(4)
# As in `enum cost`. Each kernel has its own times for the first OWN of them.
COSTS = {
    "start": ALONE,
    "tile": ISSUING,
    "step": ISSUING,
    "wait": WAITING,
    "scattered_load": ISSUING,
    "read": MOVING,
    "write": MOVING,
    "part_sector": MOVING,
    "tree_level": ALONE,
    "ragged_rows": ALONE,
    "turned": ALONE,
    "splitting": ALONE,
    "second_kernel": ALONE,
    "partial_sums": ALONE,
}
OWN, KERNELS = 4, 15
FAMILIES = {1: "DIRECT", 5: "SLICES", 8: "FUSED", 11: "GROUPS", 14: "WARPS"}
FAMILIES[KERNELS] = "PIPELINED"


def shapes() -> list[str]:
    """Random sides. The seed is not that of the shapes on which we test the model."""
    draw, found = random.Random(2).random, list[str]()
    while len(found) < SHAPES:
        least = 1 if len(found) % 4 else 128  # or few would suit the largest kernels
        m, k, n = (round(least * (16384 / least) ** draw()) for _ in range(3))
        if m * n <= 1 << 23 and (m + n) * k <= 1 << 25:
            found.append(f"{m}x{k}x{n}")
    return found


def measure() -> list[Record]:
    draws = ",".join(str(each + 1) for each in range(DRAWS))
    rows = {}
    for number, size in enumerate(shapes(), 1):
        print(f"    shape {number} of {SHAPES}: {size}", flush=True)
        arguments = ["--rung", "gpu_rival", "--set", f"draw={draws}", "--repeat", "7"]
        for row in clock("tensor-gemm", [*arguments, "--size", size])[0]:
            kernel, *counts = row["library"].split()
            rows[size, row["library"]] = {
                "size": size,
                "kernel": kernel,
                "microseconds": f"{1e6 * float(row['seconds']):.4g}",
                **dict(zip(COSTS, counts)),
            }
        if not rows:
            break
    return list(rows.values())


def terms_of(row: Record) -> list[tuple[int, int, float]]:
    """For each cost that is paid: its part, its place among the times, its count."""
    kernel = int(row["kernel"]) - 1
    if not 0 <= kernel < KERNELS:
        raise ValueError(f"there is no kernel {row['kernel']}")
    return [
        (part, cost + OWN * (kernel if cost < OWN else KERNELS - 1), float(row[name]))
        for cost, (name, part) in enumerate(COSTS.items())
        if float(row[name])
    ]


def parts_of(terms: list[tuple[int, int, float]], times: list[float]) -> list[float]:
    parts = [0.0] * 4
    for part, place, count in terms:
        parts[part] += count * times[place]
    return parts


def estimate(terms: list[tuple[int, int, float]], times: list[float]) -> float:
    alone, *overlapping = parts_of(terms, times)
    return alone + math.pow(sum(x**3 for x in overlapping), 1 / 3)


def times_in(chunk: str) -> list[float]:
    return [float(each) for each in re.findall(r"\d+\.\d+", chunk)]


def least_squares(rows: list[Record], start: list[float]) -> list[float]:
    """Errors are relative. A time that no row depends on stays as it was."""
    try:
        from scipy import optimize
    except ImportError:
        raise BookError("fitting needs SciPy; run make setup EXTRAS=1") from None
    cases = [(terms_of(row), float(row["microseconds"])) for row in rows]
    free = sorted({place for terms, _ in cases for _, place, _ in terms})
    column = {place: number for number, place in enumerate(free)}

    def times_for(values: list[float]) -> list[float]:
        return [values[column[p]] if p in column else x for p, x in enumerate(start)]

    def errors(values: list[float]) -> list[float]:
        times = times_for([*map(float, values)])
        return [math.log(estimate(terms, times) / took) for terms, took in cases]

    def slopes(values: list[float]) -> list[list[float]]:
        times = times_for([*map(float, values)])
        matrix = [[0.0] * len(free) for _ in cases]
        for line, (terms, _) in zip(matrix, cases):
            parts, whole = parts_of(terms, times), estimate(terms, times)
            for part, place, count in terms:
                share = (parts[part] / (whole - parts[ALONE])) ** 2 if part else 1
                line[column[place]] = count * share / whole
        return matrix

    best = optimize.least_squares(
        errors, [start[p] for p in free], slopes, (1e-4, math.inf), x_scale="jac"
    )
    typical = median(abs(float(error)) for error in best.fun)
    print(f"{len(rows)} plans: the median error of pp_sgemm's model is {typical:.1%}")
    return times_for([*map(float, best.x)])


def fit(rows: list[Record], present: str) -> list[str]:
    times = least_squares(rows, times_in(present))
    lines = ["//                    start     tile     step     wait"]
    lines += ["static const double own_times[PIPELINED + 1][OWN_COSTS] = {"]
    for kernel in range(1, KERNELS + 1):
        label = f"[{FAMILIES[kernel]}] =" if kernel in FAMILIES else ""
        own = ", ".join(f"{x:7.4f}" for x in times[OWN * (kernel - 1) :][:OWN])
        lines += [f"    {label:15}{{{own}}},"]
    lines += ["};", "static const double shared_times[COSTS] = {"]
    for name, time in zip([*COSTS][OWN:], times[OWN * KERNELS :]):
        lines += [f"    [FOR_{name.upper()}] = {time:.4f},"]
    return [*lines, "};"]
