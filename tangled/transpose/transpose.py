# Tangled from the chapter transpose; edit that.
from book.names import (
    Row,
    Rows,
    bars,
    claim,
    curves,
    headline,
    ladder,
    percent,
    results,
    table,
    times,
)

all_sizes = results("ladder", device="gpu")
gpu = all_sizes.where(size="4096")
odd = all_sizes.where(size="8191")
cpu = results("ladder", device="cpu")
COURSE_RUNGS = ["gpu_naive", "gpu_shared", "gpu_padded"]


def of_copy(row: Row) -> float:
    return row.rate / all_sizes.where(size=row.size).gpu_copy.rate


# The ladder, and the course's three versions.
ladder_figure = bars("gpu-ladder", gpu)
ladder_table = ladder("gpu", gpu)
tuned_of_copy = percent(of_copy(gpu.gpu_tuned))
tuned_beats_cublas = claim(gpu.gpu_tuned.rate > gpu.gpu_cublas.rate)
tiles_pay_on_a_cpu = claim(cpu.cpu_tiled.rate > 1.5 * cpu.cpu_plain.rate)
naive_of_copy = percent(of_copy(gpu.gpu_naive))
naive_is_below_prediction = claim(0.15 < of_copy(gpu.gpu_naive) < 0.4)
shared_over_naive = times(gpu.gpu_shared.rate / gpu.gpu_naive.rate)
shared_of_copy = percent(of_copy(gpu.gpu_shared))
shared_is_halfway = claim(of_copy(gpu.gpu_naive) < of_copy(gpu.gpu_shared) < 0.7)
padded_over_shared = times(gpu.gpu_padded.rate / gpu.gpu_shared.rate)
padded_of_copy = percent(of_copy(gpu.gpu_padded))
padding_pays = claim(gpu.gpu_padded.rate > 1.15 * gpu.gpu_shared.rate)

# What one warp of each version costs: predicted, simulated and profiled.
counted = results("counts")
profiled = results("profile")
PREDICTIONS = [
    ("Sectors loaded", "load_sectors", (8, 8, 8)),
    ("Sectors stored", "store_sectors", (32, 8, 8)),
    ("Wavefronts to write the tile", "shared_store_passes", (0, 2, 2)),
    ("Wavefronts to read it", "shared_load_passes", (0, 32, 2)),
    ("Conflicts in writing", "store_conflicts", (0, 0, 0)),
    ("Conflicts in reading", "load_conflicts", (0, 30, 0)),
]


def per_warp(rows: Rows, rung: str, count: str) -> float:
    row = rows.where(rung=rung).first
    return float(row.get(count) / row.load_requests)


def simulated(rung: str, count: str) -> float:
    """The simulator counts wavefronts. Those beyond two are conflicts."""
    if "conflicts" not in count:
        return per_warp(counted, rung, count)
    wavefronts = "shared_" + count.replace("conflicts", "passes")
    return max(0, per_warp(counted, rung, wavefronts) - 2)


costs = [
    (what, rung, due, simulated(rung, count), per_warp(profiled, rung, count))
    for what, count, predicted in PREDICTIONS
    for rung, due in zip(COURSE_RUNGS, predicted)
]
counts_table = table(
    "counts",
    profiled,
    ["For each warp", "Rung", "Predicted", "Simulator", "Nsight Compute"],
    [
        (
            what if rung == "gpu_naive" else "",
            f"`{rung}`",
            due,
            round(sim),
            f"{ncu:.2f}",
        )
        for what, rung, due, sim, ncu in costs
    ],
    left=2,
)
counts_are_as_predicted = claim(
    all(sim == due and abs(ncu - due) < 0.6 for _, _, due, sim, ncu in costs)
)

# Beyond the course.
loaded = results("machine/loaded")
enough = [r for r in loaded if r.rate > 0.9 * loaded.best.rate]
needed_in_flight = min(32 * r.warps * r.bytes for r in enough) // 1000
factors = results("coarsening")
coarse = {r.each: r.rate / factors.gpu_copy.rate for r in factors.where(role="beyond")}
coarsening_table = table(
    "coarsening",
    factors,
    ["Elements for each thread", *map(str, coarse)],
    [["Of a copy", *map(percent, coarse.values())]],
)
four_each_is_enough = claim(coarse[4] > max(1.15 * coarse[1], 0.97 * coarse[8]))
several_of_copy = percent(of_copy(gpu.gpu_several))
several_is_near_a_copy = claim(of_copy(gpu.gpu_several) > 0.9)
odd_several_of_copy = percent(of_copy(odd.gpu_several))
odd_size_is_slower = claim(of_copy(odd.gpu_several) < 0.85)
both_changes_pay = claim(odd.gpu_several.rate < odd.gpu_down.rate < odd.gpu_tuned.rate)


def of_cublas(rows: Rows) -> float:
    return rows.gpu_tuned.rate / rows.gpu_cublas.rate


def rates_at_one_size(rows: Rows) -> list[object]:
    shown = (
        rows.gpu_several,
        rows.gpu_down,
        rows.gpu_tuned,
        rows.gpu_cublas,
        rows.gpu_copy,
    )
    return [rows.size, *(row.rate / 1e9 for row in shown), f"{of_cublas(rows):.1%}"]


least_of_cublas = percent(min(map(of_cublas, all_sizes.by("size"))))
most_of_cublas = percent(max(map(of_cublas, all_sizes.by("size"))))
library_table = table(
    "library",
    all_sizes,
    [
        "$N$",
        "`gpu_several`",
        "`gpu_down`",
        "`gpu_tuned`",
        "cuBLAS",
        "Copy",
        "Tuned, of cuBLAS",
    ],
    [rates_at_one_size(rows) for rows in all_sizes.by("size")],
)

# Twelve sizes.
sweep = results("sizes", rung=[*COURSE_RUNGS, "gpu_tuned", "gpu_copy"])


def at(n: int) -> Rows:
    return sweep.where(size=str(n))


sizes_figure = curves("sizes", sweep, x=lambda row: row.dims[0], height=2.8)
time_at_32 = at(32).gpu_padded.seconds
time_at_256 = at(256).gpu_padded.seconds
small_sizes_take_as_long = claim(time_at_256 < 1.5 * time_at_32)
copy_peaks_early = claim(at(2048).gpu_copy.rate > at(4096).gpu_copy.rate)
warm_rate = results("warm").gpu_tuned.rate
cold_rate = at(1024).gpu_tuned.rate
warm_cache_flatters = claim(warm_rate > 1.2 * cold_rate)
ragged_rows_are_slower = claim(at(4095).gpu_padded.rate < at(4096).gpu_padded.rate)

# For the README
readme = headline(
    "Conjugate transpose, GPU", gpu.gpu_tuned, gpu.gpu_cublas, "cuBLAS", in_readme=False
)
