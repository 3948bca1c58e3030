# Tangled from the chapter estimates; edit that.
from itertools import combinations
from statistics import median

from book.names import (
    Row,
    Rows,
    claim,
    curves,
    log2,
    percent,
    results,
    seconds,
    table,
    times,
)

seen = results("seen")
unseen = results("unseen")
kernels = results("seen-estimated") + results("unseen-estimated")


def kernels_of(row: Row) -> Rows:
    return kernels.where(rung=row.rung, size=row.size, params=row.params)


def in_all(kernel: Row) -> float:
    return float(kernel.estimated_seconds * kernel.launches)


def estimate(row: Row) -> float:
    return sum(map(in_all, kernels_of(row)))


def ratio(row: Row) -> float:
    return estimate(row) / row.seconds


def error(rows: Rows) -> float:
    return median(abs(ratio(row) - 1) for row in rows)


def close(rows: Rows) -> list[bool]:
    return [0.5 <= ratio(row) <= 2 for row in rows]


def ordered(rows: Rows) -> list[bool]:
    return [
        estimate(a) < estimate(b)
        for a, b in combinations(sorted(rows, key=lambda row: row.seconds), 2)
        if (a.of, a.size) == (b.of, b.size) and b.seconds >= 1.5 * a.seconds
    ]


def share(verdicts: list[bool]) -> str:
    return f"{sum(verdicts)} of {len(verdicts)}"


both = seen + unseen
unseen_error = percent(error(unseen))
overall_error = percent(error(both))
model_is_useful = claim(error(unseen) <= 0.25 and error(both) <= 0.2)
agreement_figure = curves(
    "agreement",
    both,
    x=lambda row: 1e6 * row.seconds,
    y=lambda row, _: 1e6 * estimate(row),
    by=lambda row: "seen" if row in seen.rows else "unseen",
    height=3.2,
)
summary_table = table(
    "summary",
    both,
    ["Rungs", "Median error", "Within a factor of two", "Pairs in order"],
    [
        (name, percent(error(rows)), share(close(rows)), share(ordered(rows)))
        for name, rows in (("Seen", seen), ("Unseen", unseen), ("All", both))
    ],
)
misses_table = table(
    "misses",
    both,
    ["Program", "Rung", "Limit", "Measured", "Estimated", "Ratio"],
    [
        (
            row.of,
            f"`{row.rung}`",
            max(kernels_of(row), key=in_all).limit,
            row.seconds,
            seconds(estimate(row)),
            times(ratio(row)),
        )
        for row in sorted(both, key=lambda row: -abs(log2(ratio(row))))[:10]
    ],
    left=3,
)

# The probes
CLOCK, MULTIPROCESSORS = 1.98e9, 132
chains = results("latencies")
rates = results("rates")


def cycles(row: Row) -> float:
    return (row.seconds - rates.where(size="1").gpu_launches.seconds) * CLOCK / row.work


def of_request(rung: str, bits: int, run: int) -> float:
    row = rates.where(rung=rung, bits=bits, run=run).best
    return 32 * MULTIPROCESSORS * cycles(row)


wider = of_request("gpu_float_atomics", 5, 32) / of_request("gpu_float_atomics", 8, 32)
wider_gain = times(wider)
two_queues = claim(1.5 < wider < 3)
floats_cost = times(
    of_request("gpu_float_atomics", 1, 1) / of_request("gpu_int_atomics", 1, 1)
)
links = {
    "Float": chains.gpu_float_chain,
    "Double": chains.gpu_double_chain,
    "Special": chains.gpu_special_chain,
    "Shuffle": chains.gpu_shuffle_chain,
    "Shared": chains.gpu_shared_chain,
    "Barrier": chains.gpu_barrier_chain,
    "L1": chains.where(bits=10).best,
    "L2": chains.where(bits=18).best,
    "Memory": chains.where(bits=28).best,
}
waits_table = table(
    "waits", chains, [*links], [[round(cycles(x)) for x in links.values()]], left=0
)
rates_table = table(
    "rates",
    rates,
    ["Request", "Scattered", "Neighbours"],
    [
        (name, of_request(rung, bits, 1), of_request(rung, bits, 32))
        for name, rung, bits in (
            ("Load from L2", "gpu_loads", 21),
            ("Store to L2", "gpu_stores", 21),
            ("Atomic in L2", "gpu_float_atomics", 21),
            ("Load from memory", "gpu_loads", 28),
            ("Store to memory", "gpu_stores", 28),
            ("Atomic on 32 words of L2", "gpu_float_atomics", 5),
            ("Atomic on 256 words of L2", "gpu_float_atomics", 8),
            ("Atomic on 1024 shared integers", "gpu_shared_ints", 10),
            ("Atomic on 1024 shared floats", "gpu_shared_floats", 10),
        )
    ],
)
