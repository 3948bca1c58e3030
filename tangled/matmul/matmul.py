# Tangled from the chapter matmul; edit that.
from book.names import (
    Row,
    claim,
    curves,
    in_bytes,
    ladder,
    percent,
    results,
    seconds,
    table,
    times,
)

cpu = results("ladder", device="cpu")
gpu = results("ladder", device="gpu")
sizes = results("sizes")


def beats(rung: str, by: float) -> list[int]:
    """The sides at which the GPU is so many times faster than this rung."""
    return [
        s.first.dims[0]
        for s in sizes.by("size")
        if by * s.gpu_tiled.seconds < s.where(rung=rung).best.seconds
    ]


sizes_figure = curves(
    "sizes",
    sizes.where(
        rung=["cpu_naive", "cpu_parallel", "cpu_openblas", "gpu_tiled", "gpu_transfers"]
    ),
    x=lambda r: r.dims[0],
    y="seconds",
    height=3.1,
)
first_side_won = min(beats("cpu_parallel", 1))
openblas_keeps_up = claim(not beats("cpu_openblas", 3))
cpu_table = ladder("cpu", cpu)
gpu_table = ladder("gpu", gpu)


# Three loops
def naive_at(n: int) -> Row:
    return results("sizes", rung="cpu_naive", size=f"{n}×{n}×{n}").best


naive_at_256 = naive_at(256).rate
large_is_slower = claim(cpu.cpu_naive.rate < naive_at(256).rate)
naive_at_64 = naive_at(64).rate
small_beats_prediction = claim(naive_at(64).rate > 1.5e9)

# Blocks and threads
blocks = results("blocks")


def block(side: int) -> Row:
    return blocks.where(block=side).best


blocked_over_naive = times(cpu.cpu_blocked.rate / cpu.cpu_naive.rate)
blocking_gains = claim(cpu.cpu_blocked.rate > 2 * cpu.cpu_naive.rate)
best_block_is_large = claim(blocks.best.block > 64)
unblocked_of_best = percent(block(1024).rate / blocks.best.rate)
order_matters_most = claim(
    block(1024).rate / cpu.cpu_naive.rate > blocks.best.rate / block(1024).rate
)
blocks_figure = curves("blocks", blocks, x="block")
threads = results("threads")
threads_gain = times(threads.best.rate / threads.where(workers=1).best.rate)
threads_figure = curves("threads", threads, x="workers")

# The trip to the GPU
bus = results("ceilings/ladder", device="gpu")
m = gpu.first.dims[0]
trip = 8 * m * m / bus.gpu_upload_plain.rate + 4 * m * m / bus.gpu_download_plain.rate
trip_bytes = in_bytes(12 * m * m)
trip_time = seconds(trip)
arithmetic_time = seconds(gpu.first.work / bus.gpu_fp32.rate)
transfers_dominate = claim(gpu.gpu_transfers.seconds > gpu.gpu_naive.seconds / 2)

# Tiles
counts = results("counts")


def loads(r: Row) -> int:
    return int(r.load_requests + r.shared_load_passes)


t16 = counts.where(tile=16).first
loads_fall_sixteenfold = claim(counts.gpu_naive.load_requests == 16 * t16.load_requests)
loads_in_all_do_not = claim(loads(t16) >= loads(counts.gpu_naive))
trips = results("tiles")
alone = results("kernels")
gain = alone.gpu_naive.seconds / alone.gpu_tiled.seconds
tiled_over_naive = times(gain)
tiling_gains_little = claim(1 < gain < 2 and alone.gpu_tiled.tile >= 16)


def trip_of(r: Row) -> Row:
    return trips.where(rung=r.rung, size=r.size, tile=r.get("tile")).first


tiles_table = table(
    "tiles",
    alone,
    ["Rung", "Tile width", "Kernel alone", "Spread", "Whole trip"],
    [
        (
            "`" + r.rung + "`",
            r.get("tile") or "–",
            r.seconds,
            r.spread,
            trip_of(r).seconds,
        )
        for r in alone
    ],
)

# The course's cases
cases = results("cases")


def six_places(r: Row) -> str:
    return f"{r.seconds:.6f}"


cases_table = table(
    "cases",
    cases,
    [
        "Case",
        "$M \\times K \\times N$",
        "Naive CPU",
        "Blocked CPU",
        "Parallel CPU",
        "Naive CUDA",
        "Tiled CUDA",
        "vs naive CUDA",
        "vs parallel",
    ],
    [
        (
            c.first.case,
            c.size,
            six_places(c.cpu_naive),
            six_places(c.cpu_blocked),
            six_places(c.cpu_parallel),
            six_places(c.gpu_naive),
            six_places(c.gpu_tiled),
            times(c.gpu_naive.seconds / c.gpu_tiled.seconds),
            times(c.cpu_parallel.seconds / c.gpu_tiled.seconds),
        )
        for c in cases.by("case")
    ],
    left=2,
)
cpu_cases_table = table(
    "cpu-cases",
    cases.where(device="cpu"),
    [
        "Case",
        "$M \\times K \\times N$",
        "Best block",
        "Blocked vs naive",
        "Threads",
        "Parallel vs naive",
    ],
    [
        (
            c.first.case,
            c.size,
            c.cpu_blocked.block,
            times(c.cpu_naive.seconds / c.cpu_blocked.seconds),
            c.cpu_parallel.workers,
            times(c.cpu_naive.seconds / c.cpu_parallel.seconds),
        )
        for c in cases.by("case")
    ],
    left=2,
)
kernel_gain = [c.gpu_naive.seconds / c.gpu_tiled.seconds for c in cases.by("case")]
trip_share = [c.gpu_transfers.seconds / c.gpu_tiled.seconds for c in cases.by("case")]
least_kernel_gain = times(min(kernel_gain))
most_kernel_gain = times(max(kernel_gain))
least_trip_share = percent(min(trip_share))
trips_are_mostly_transfers = claim(min(trip_share) > 0.5)

# The libraries
openblas_over_ours = times(cpu.cpu_openblas.rate / cpu.where(role="course").best.rate)
openblas_wins = claim(cpu.cpu_openblas.rate > cpu.where(role="course").best.rate)
tiled_of_cublas = percent(gpu.gpu_tiled.rate / gpu.gpu_cublas.rate)
pinned = results("pinned")
middling = pinned.where(size="1024×1024×1024")
pinned_gain = times(middling.gpu_cublas.rate / middling.cpu_openblas.rate)
pinning_makes_it_pay = claim(middling.gpu_cublas.rate > 3 * middling.cpu_openblas.rate)
trippers = ["cpu_openblas", "gpu_tiled", "gpu_cublas", "gpu_transfers"]
pinned_table = table(
    "pinned",
    pinned,
    ["Side", *(f"`{rung}`" for rung in trippers)],
    [
        (s.first.dims[0], *(s.where(rung=rung).best.seconds for rung in trippers))
        for s in pinned.by("size")
    ],
)
