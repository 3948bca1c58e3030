# Tangled from the chapter sort; edit that.
from book.names import (
    Row,
    Rows,
    bars,
    claim,
    figures,
    headline,
    ladder,
    percent,
    results,
    score,
    table,
    times,
)

gpu = results("ladder", device="gpu")
cpu = results("ladder", device="cpu")


def lead(rows: Rows) -> float:
    return rows.gpu_library.rate / rows.gpu_cub.rate


# The opening
n = gpu.first.dims[0]
over_cub = times(lead(gpu))
beats_cub = claim(lead(gpu) > 1.05)
ladder_figure = bars("gpu-ladder", gpu)
ladder_score = score(gpu)
cpu_n = cpu.first.dims[0]
radix_beats_qsort = claim(cpu.cpu_radix.rate > 3 * cpu.cpu_qsort.rate)

# The rungs
counts = results("counts")


def sectors(kernel: str) -> str:
    row = next(r for r in counts if r.kernel.startswith(kernel))
    return figures(row.store_sectors / row.store_requests, 2)


bits_over_ceiling = times(gpu.gpu_bits.seconds / gpu.gpu_copies.seconds)
bits_as_predicted = claim(26 < gpu.gpu_bits.seconds / gpu.gpu_copies.seconds < 40)
scattered_sectors = sectors("scatter")
scattered_of_ceiling = percent(gpu.gpu_scattered.rate / gpu.gpu_copies.rate)
scattering_is_slow = claim(gpu.gpu_scattered.rate < 0.25 * gpu.gpu_copies.rate)
staged_sectors = sectors("staged")
staging_pays = claim(gpu.gpu_staged.rate > 1.3 * gpu.gpu_scattered.rate)
staged_of_ceiling = percent(gpu.gpu_staged.rate / gpu.gpu_copies.rate)
ballots_of_ceiling = percent(gpu.gpu_ballots.rate / gpu.gpu_copies.rate)
ballots_pay = claim(gpu.gpu_ballots.rate > 1.5 * gpu.gpu_staged.rate)
sweep_saves = percent(1 - gpu.gpu_one_sweep.seconds / gpu.gpu_ballots.seconds)
sweep_pays = claim(gpu.gpu_one_sweep.rate > gpu.gpu_ballots.rate)
sweep_of_ceiling = percent(gpu.gpu_one_sweep.rate / gpu.gpu_copies.rate)
ladder_table = ladder("gpu", gpu)

# Why is CUB slower?
stalls = results("stalls")
ours = stalls.where(kernel="sweep").first
theirs = stalls.where(kernel="DeviceRadixSortOnesweepKernel").first
profiled_n = ours.dims[0]
WAITS = {
    "barrier": "Waiting at a barrier",
    "long_scoreboard": "For a load from global memory",
    "short_scoreboard": "For a load from shared memory",
    "wait": "For an instruction of fixed latency",
}


def stall(row: Row, reason: str) -> float:
    return float(getattr(row, f"stall_{reason}"))


def profile_of(row: Row) -> list[str]:
    return [
        f"{row.warp_instructions / 1e6:.0f}",
        f"{(row.load_sectors + row.store_sectors) / 1e6:.0f}",
        percent(row.issue_active),
        *(f"{stall(row, reason):.2f}" for reason in WAITS),
    ]


stalls_table = table(
    "stalls",
    stalls,
    ["Quantity", "`gpu_library`", "CUB"],
    list(
        zip(
            [
                "Instructions, in millions",
                "Sectors, in millions",
                "Cycles in which a scheduler issues",
                *WAITS.values(),
            ],
            profile_of(ours),
            profile_of(theirs),
        )
    ),
)
work = theirs.warp_instructions / ours.warp_instructions
pace = ours.issue_active / theirs.issue_active
more_instructions = times(work)
busier = times(pace)
predicted_lead = times(work * pace)
waiting_explains_it = claim(work < 1.1 and abs(work * pace / lead(gpu) - 1) < 0.1)
barriers_grow_most = claim(
    max(WAITS, key=lambda why: stall(theirs, why) - stall(ours, why)) == "barrier"
)
ablation = results("ablation")


def ablated(kib: int, window: int) -> float:
    return ablation.where(kib=kib, window=window).first.seconds


ablation_table = table(
    "ablation",
    ablation,
    ["Sort", "Keys in a tile", "Words loaded at once", "Time"],
    [
        *(
            ("Ours", f"{256 * r.kib:,}", r.window, r.seconds)
            for r in ablation.where(rung="gpu_one_sweep")
        ),
        ("CUB", "7,680", 1, ablation.gpu_cub.seconds),
    ],
)
share = (ablated(30, 1) - ablated(48, 4)) / (ablation.gpu_cub.seconds - ablated(48, 4))
explained = percent(share)
ablation_explains_some = claim(
    0.2 < share < 0.7 and ablated(30, 4) > ablated(48, 1) > ablated(48, 4)
)

# Other keys, and pairs
kinds = results("keys")
pairs = results("pairs")


def time_of(rows: Rows, rung: str) -> str:
    return next((str(r.seconds) for r in rows if r.rung == rung), "–")


keys_table = table(
    "keys",
    kinds,
    ["Keys", "`gpu_staged`", "`gpu_library`", "CUB"],
    [
        (
            g.first.keys,
            *(time_of(g, r) for r in ("gpu_staged", "gpu_library", "gpu_cub")),
        )
        for g in kinds.by("keys")
    ],
)
matching_likes_few = claim(
    kinds.where(keys="equal").gpu_staged.rate
    > 1.5 * kinds.where(keys="uniform").gpu_staged.rate
)
pairs_table = table(
    "pairs",
    pairs,
    ["Bytes", *(f"{g.first.dims[0]:,}" for g in pairs.by("size"))],
    [
        (each.first.values, *(times(lead(g)) for g in each.by("size")))
        for each in pairs.by("values")
    ],
)
long_pairs = pairs.where(values=4).largest
pairs_tie = claim(lead(long_pairs) < 1.05)

# Short arrays
short = results("short")
short_table = table(
    "short",
    short,
    ["Keys", "`gpu_library`", "CUB", "Ratio"],
    [
        (
            f"{g.first.dims[0]:,}",
            g.gpu_library.seconds,
            g.gpu_cub.seconds,
            times(lead(g)),
        )
        for g in short.by("size")
    ],
)
thousand = short.where(size="1000")
least_short = times(min(map(lead, short.by("size"))))
short_sorts_hold = claim(min(map(lead, short.by("size"))) > 0.9)

# For the README
worst = min(lead(g) for each in [short, *pairs.by("values")] for g in each.by("size"))
readme = headline(
    "Radix sort of random 32-bit keys",
    gpu.gpu_library,
    gpu.gpu_cub,
    f"CUB. With values of 4 bytes we have {times(lead(long_pairs))}, "
    f"and our worst is {times(worst)}",
)
