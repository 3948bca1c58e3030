# Tangled from the chapter sgemm; edit that.
from math import ceil
from typing import NamedTuple

from book.names import (
    Row,
    Rows,
    bars,
    claim,
    curves,
    headline,
    ladder,
    legend,
    percent,
    results,
    table,
    times,
)

gpu = results("ladder", device="gpu").largest
cpu = results("ladder", device="cpu").largest
naive_of_cublas = percent(gpu.gpu_naive.rate / gpu.gpu_cublas.rate)
chosen_of_cublas = percent(gpu.gpu_chosen.rate / gpu.gpu_cublas.rate)
ladder_figure = bars("gpu-ladder", gpu)
first_three_rise = claim(gpu.gpu_naive.rate < gpu.gpu_tiled.rate < gpu.gpu_tuned.rate)
gpu_table = ladder("gpu", gpu)
cpu_table = ladder("cpu", cpu)
naive_of_peak = percent(gpu.gpu_naive.rate / gpu.gpu_peak.rate)
naive_is_within_bound = claim(gpu.gpu_naive.rate < gpu.gpu_peak.rate / 8)

# A register tile for each thread
counts = results("counts")
naive = counts.gpu_naive
tiled = counts.gpu_tiled
fewer_requests = naive.load_requests // tiled.load_requests
sectors_of_a_load = tiled.load_sectors // tiled.load_requests
counts_are_as_predicted = claim(
    naive.load_requests == 80 * tiled.load_requests
    and tiled.load_sectors == 4 * tiled.load_requests
)
sectors_of_a_store = tiled.store_sectors // tiled.store_requests
counts_table = table(
    "counts",
    counts,
    [
        "Rung",
        "Global loads",
        "Their sectors",
        "Global stores",
        "Their sectors",
        "Load wavefronts",
    ],
    [
        (
            "`" + r.rung + "`",
            r.load_requests,
            r.load_sectors,
            r.store_requests,
            r.store_sectors,
            r.shared_load_passes,
        )
        for r in counts
    ],
)
course = results("ladder", device="gpu").by("size")[0]
errors_are_equal = claim(course.gpu_tiled.error == course.gpu_naive.error)
course_speedup = times(course.gpu_tiled.rate / course.gpu_naive.rate)
course_of_peak = percent(course.gpu_tiled.rate / course.gpu_peak.rate)
speedup_follows_f = claim(3 < course.gpu_tiled.rate / course.gpu_naive.rate < 8)
by_tile = results("tiles")


def with_tile(r: int) -> Row:
    return by_tile.where(tile=r).best


tile_1_of_peak = percent(with_tile(1).rate / by_tile.gpu_peak.rate)
tile_2_of_peak = percent(with_tile(2).rate / by_tile.gpu_peak.rate)
small_tiles_fit_model = claim(0.2 < with_tile(2).rate / by_tile.gpu_peak.rate < 0.27)
best_tile_of_peak = percent(by_tile.gpu_tiled.rate / by_tile.gpu_peak.rate)
large_tiles_fall_short = claim(by_tile.gpu_tiled.rate < 0.6 * by_tile.gpu_peak.rate)
tiles_figure = curves(
    "tiles",
    by_tile.where(rung="gpu_tiled"),
    x="tile",
    peak=by_tile.gpu_peak.rate / 1e9,
)

# Wide loads, and the pipeline
tuned_over_tiled = times(gpu.gpu_tuned.rate / gpu.gpu_tiled.rate)
tuned_of_peak = percent(gpu.gpu_tuned.rate / gpu.gpu_peak.rate)
tuned_falls_short = claim(gpu.gpu_tuned.rate < 0.8 * gpu.gpu_peak.rate)
cublas_of_peak = percent(gpu.gpu_cublas.rate / gpu.gpu_peak.rate)
wavefronts = results("wavefronts")


def gain(new: Row, old: Row) -> str:
    return percent(new.rate / old.rate - 1)


staged_gain = gain(gpu.gpu_staged, gpu.gpu_tuned)
staging_gains = claim(gpu.gpu_staged.rate > gpu.gpu_tuned.rate)
unpadded_loss = percent(1 - gpu.gpu_unpadded.rate / gpu.gpu_staged.rate)
padding_is_worth_more = claim(gpu.gpu_unpadded.rate < gpu.gpu_tuned.rate)
counters = results("counters")
wavefronts_table = table(
    "wavefronts",
    counters,
    ["Rung", "Stores", "Loads", "Loads, GPU", "Instructions, GPU"],
    [
        (
            "`" + s.rung + "`",
            s.shared_store_passes,
            s.shared_load_passes,
            h.shared_load_passes,
            h.warp_instructions,
        )
        for s, h in zip(wavefronts, counters)
    ],
)
wavefronts_differ_by = max(
    abs(s.shared_load_passes / h.shared_load_passes - 1)
    for s, h in zip(wavefronts, counters)
)
wavefronts_gap = percent(wavefronts_differ_by)
wavefronts_match_the_gpu = claim(wavefronts_differ_by < 0.01)

# Six small steps
warp_tiles_gain = gain(gpu.gpu_warp_tiles, gpu.gpu_staged)
warp_tiles_gain_little = claim(
    gpu.gpu_staged.rate < gpu.gpu_warp_tiles.rate < 1.05 * gpu.gpu_staged.rate
)
long_tiles_loss = percent(1 - gpu.gpu_long_tiles.rate / gpu.gpu_warp_tiles.rate)
long_tiles_lose = claim(gpu.gpu_long_tiles.rate < gpu.gpu_warp_tiles.rate)
spread_gain = gain(gpu.gpu_spread, gpu.gpu_long_tiles)
long_tiles_now_pay = claim(gpu.gpu_spread.rate > gpu.gpu_warp_tiles.rate)
snaking_gain = gain(gpu.gpu_snaking, gpu.gpu_spread)
snaking_of_cublas = percent(gpu.gpu_snaking.rate / gpu.gpu_cublas.rate)
snaking_gains = claim(gpu.gpu_snaking.rate > gpu.gpu_spread.rate)
banded_of_snaking = percent(gpu.gpu_banded.rate / gpu.gpu_snaking.rate)
bands_change_nothing = claim(
    abs(gpu.gpu_banded.rate / gpu.gpu_snaking.rate - 1) < 0.015
)
wide_of_banded = percent(gpu.gpu_wide_stores.rate / gpu.gpu_banded.rate)
wide_stores_change_little = claim(
    abs(gpu.gpu_wide_stores.rate / gpu.gpu_banded.rate - 1) < 0.03
)

# The tuning sweep
plans = results("plans")
sizes = plans.by("size")
plans_table = table(
    "plans",
    plans,
    ["Plan", "Tile", "Register tile", "Depth", "Stages", "Lanes in"]
    + [str(s.first.dims[0]) for s in sizes],
    [
        (
            r.plan,
            *r.library.replace("x", "×").split(),
            *[
                percent(s.where(plan=r.plan).best.rate / s.gpu_cublas.rate)
                for s in sizes
            ],
        )
        for r in sizes[0].where(rung="gpu_candidate")
    ],
)


def plan(size: int, k: int) -> Row:
    return sizes[size].where(plan=k).best


plan_1_gain = gain(plan(0, 1), plan(0, 2))
plan_1_wins = claim(plan(0, 1).rate == max(plan(0, k).rate for k in range(1, 11)))
no_plan_always_wins = claim(
    plan(1, 1).rate < plan(1, 7).rate / 2 and plan(2, 7).rate < plan(2, 10).rate
)
chosen_of_peak = percent(gpu.gpu_chosen.rate / gpu.gpu_peak.rate)
chosen_matches_cublas = claim(gpu.gpu_chosen.rate > 0.97 * gpu.gpu_cublas.rate)
chosen_error_is_naive = claim(gpu.gpu_chosen.error == gpu.gpu_naive.error)

# The CPU
transposed_over_plain = times(cpu.cpu_transposed.rate / cpu.cpu_plain.rate)
transposed_of_peak = percent(cpu.cpu_transposed.rate / cpu.cpu_peak.rate)
transposing_gains_little = claim(
    cpu.cpu_plain.rate < cpu.cpu_transposed.rate < 0.06 * cpu.cpu_peak.rate
)
cpu_tiled_over_plain = times(cpu.cpu_tiled.rate / cpu.cpu_plain.rate)
cpu_tiled_of_peak = percent(cpu.cpu_tiled.rate / cpu.cpu_peak.rate)
cpu_tiled_falls_short = claim(
    cpu.cpu_transposed.rate < cpu.cpu_tiled.rate < 0.7 * cpu.cpu_peak.rate
)
large = results("large")
registers_of_peak = percent(large.cpu_registers.rate / large.cpu_peak.rate)
registers_do_not_pay_yet = claim(
    large.cpu_registers.rate
    < min(0.5 * large.cpu_peak.rate, 1.5 * large.cpu_tiled.rate)
)
packed_over_registers = times(large.cpu_packed.rate / large.cpu_registers.rate)
packed_of_peak = percent(large.cpu_packed.rate / large.cpu_peak.rate)
packing_is_not_enough = claim(large.cpu_packed.rate < 0.5 * large.cpu_peak.rate)
terms = results("terms")
terms_have_a_top = claim(
    terms.first.rate < terms.best.rate > terms.where(terms=4096).best.rate
)
cached_over_packed = times(large.cpu_cached.rate / large.cpu_packed.rate)
cached_of_peak = percent(large.cpu_cached.rate / large.cpu_peak.rate)
blocks_gain = claim(large.cpu_cached.rate > large.cpu_packed.rate)
blocks_lower_the_error = claim(large.cpu_cached.error < large.cpu_packed.error)
terms_figure = curves("terms", terms, x="terms", height=2.0)

# Beside the libraries
shapes = results("ladder", device="gpu") + results("shapes")
shapes_table = table(
    "shapes",
    shapes,
    [
        "$M \\times K \\times N$",
        "`gpu_tiled`",
        "`gpu_tuned`",
        "`gpu_chosen`",
        "cuBLAS",
        "Chosen / cuBLAS",
    ],
    [
        (
            s.size,
            s.gpu_tiled.rate / 1e9,
            s.gpu_tuned.rate / 1e9,
            s.gpu_chosen.rate / 1e9,
            s.gpu_cublas.rate / 1e9,
            percent(s.gpu_chosen.rate / s.gpu_cublas.rate),
        )
        for s in shapes.by("size")
    ],
)
level_at_every_shape = claim(
    all(s.gpu_chosen.rate > 0.98 * s.gpu_cublas.rate for s in shapes.by("size"))
)
large_table = ladder("large", large)
cached_of_openblas = percent(large.cpu_cached.rate / large.cpu_openblas.rate)
near_openblas = claim(large.cpu_cached.rate > 0.85 * large.cpu_openblas.rate)

# Every size
sweep = results("sizes")


class Tile(NamedTuple):
    """One choice of the rule that picks a tile, on the H100."""

    tall: int
    wide: int
    speed: float
    together: int


MULTIPROCESSORS = 132
TILES = [Tile(128, 128, 1, 2), Tile(64, 128, 0.97, 1), Tile(32, 64, 0.68, 1)]


def tiles(n: int, t: Tile) -> int:
    return ceil(n / t.tall) * ceil(n / t.wide)


def most(n: int, t: Tile) -> int:
    return ceil(tiles(n, t) / (MULTIPROCESSORS * t.together)) * t.together


def useful(n: int, t: Tile) -> float:
    return n * n / (MULTIPROCESSORS * most(n, t) * t.tall * t.wide)


def tile_for(n: int) -> Tile:
    return max(TILES, key=lambda t: useful(n, t) * t.speed)


def share(n: int) -> float:
    return useful(n, tile_for(n)) * tile_for(n).speed


def side(s: Rows) -> int:
    return s.first.dims[0]


def model(n: int) -> float:
    return share(n) * sweep.largest.gpu_chosen.rate / share(side(sweep.largest))


each = sweep.by("size")
worst = min(each, key=lambda s: s.gpu_chosen.rate / s.gpu_cublas.rate)
dips = [
    s
    for before, s in zip(each, each[1:])
    if s.gpu_chosen.rate < max(before.gpu_chosen.rate, 0.97 * s.gpu_cublas.rate)
]
sizes_figure = curves(
    "sizes", sweep, x=lambda r: r.dims[0], by=lambda r: r.rung, height=2.7
)
dips_are_quantization = claim(
    all(useful(side(s), tile_for(side(s))) < 0.93 for s in dips)
)
dips_table = table(
    "dips",
    sweep,
    [
        "Side",
        "Tile",
        "Tiles",
        "On the busiest",
        "Useful",
        "Model",
        "Measured",
        "cuBLAS",
    ],
    [
        (
            side(s),
            f"{t.tall}×{t.wide}",
            tiles(side(s), t),
            most(side(s), t),
            percent(useful(side(s), t)),
            model(side(s)) / 1e9,
            s.gpu_chosen.rate / 1e9,
            s.gpu_cublas.rate / 1e9,
        )
        for s in dips
        for t in [tile_for(side(s))]
    ],
)
model_is_too_high = claim(all(s.gpu_chosen.rate < model(side(s)) for s in dips))
worst_side = side(worst)
worst_of_cublas = percent(worst.gpu_chosen.rate / worst.gpu_cublas.rate)

# For the README
readme_gpu = headline(
    "FP32 matrix product, GPU",
    gpu.gpu_chosen,
    gpu.gpu_cublas,
    "cuBLAS FP32",
    in_readme=False,
)
readme_cpu = headline(
    f"FP32 matrix product, {large.cpu_cached.workers} threads",
    large.cpu_cached,
    large.cpu_openblas,
    "OpenBLAS. Either can win, depending on how busy the host is",
    in_readme=False,
)

# Asking the profiler
rungs_table = legend(
    gpu,
    gpu_tiled="each thread keeps a small tile of the result in registers",
    gpu_tuned="tiles of 8 by 8, wide loads and double buffering",
    gpu_unpadded="`gpu_staged` without its padding, to show bank conflicts",
    gpu_staged="asynchronous copies into a ring of three stages",
    gpu_warp_tiles="a warp covers a squarer part of the block's tile",
    gpu_spread="the copies start one by one, between the multiply-adds",
    gpu_snaking="the multiply-adds go back and forth, to reuse operands",
    gpu_banded="the blocks take their tiles in an order that suits L2",
)
stalls = results("stalls")
reasons = {
    "long_scoreboard": "Long sc.",
    "short_scoreboard": "Short sc.",
    "barrier": "Barrier",
    "mio_throttle": "MIO",
    "dispatch_stall": "Dispatch",
    "not_selected": "Not sel.",
}


def stall(rung: str, reason: str) -> float:
    return float(getattr(stalls.where(rung=rung).first, f"stall_{reason}"))


def falls(reason: str, *rungs: str) -> bool:
    return all(stall(a, reason) > stall(b, reason) for a, b in zip(rungs, rungs[1:]))


stalls_table = table(
    "stalls",
    stalls,
    ["Rung", "Issue", *reasons.values()],
    [
        (
            f"`{r.rung}`",
            percent(r.issue_active),
            *(f"{stall(r.rung, reason):.2f}" for reason in reasons),
        )
        for r in stalls
    ],
)
naive_waits_for_loads = claim(stall("gpu_naive", "long_scoreboard") > 10)
buffering_hides_loads = claim(
    stall("gpu_tuned", "long_scoreboard") < 0.1 * stall("gpu_tiled", "long_scoreboard")
)
conflicts_show = claim(
    falls("short_scoreboard", "gpu_unpadded", "gpu_staged", "gpu_warp_tiles")
    and falls("mio_throttle", "gpu_unpadded", "gpu_staged", "gpu_warp_tiles")
)
no_queue_is_full = claim(
    stall("gpu_long_tiles", "not_selected") < 1
    and stall("gpu_long_tiles", "mio_throttle") < 0.05
    and stall("gpu_long_tiles", "lg_throttle") < 0.05
)
snaking_cuts_dispatch = claim(falls("dispatch_stall", "gpu_spread", "gpu_snaking"))
