# Tangled from the chapter tensor-gemm; edit that.
from book.names import (
    Row,
    Rows,
    bars,
    claim,
    curves,
    headline,
    in_bytes,
    ladder,
    legend,
    percent,
    results,
    seconds,
    table,
    times,
)

gpu = results("ladder").largest


def over(row: Row, rows: Rows) -> str:
    return times(row.rate / rows.gpu_cublas.rate)


library_over_cublas = over(gpu.gpu_library, gpu)
error_is_smaller_by = times(gpu.gpu_cublas.error / gpu.gpu_hopper.error)
more_accurate_than_cublas = claim(gpu.gpu_hopper.error < gpu.gpu_cublas.error)
LATER = ["gpu_witnessed", "gpu_direct", "gpu_slices", "gpu_fused", "gpu_plan"]
LATER += ["gpu_rival", "gpu_chosen", "gpu_whole_tiles"]
shown = Rows([r for r in gpu if r.rung not in [*LATER, "gpu_split_alone"]])
rungs_table = legend(
    shown,
    gpu_fp32="the best product on the ordinary FP32 units",
    gpu_spelled_out="three products of halves, in plain CUDA",
    gpu_inside="those three on the tensor cores, which keep the sums: not accurate",
    gpu_promoted="the same, but the sums leave the tensor cores every 64 terms",
    gpu_hopper_tile="the same on Hopper, where one thread copies and the rest multiply",
    gpu_hopper="the same, with the tile chosen by size",
)
ladder_figure = bars("ladder", shown)
ladder_table = ladder("gpu", shown)
ceiling_over_cublas = times(gpu.gpu_three_products.rate / gpu.gpu_cublas.rate)

tf32x3_over_cublas = over(gpu.gpu_tf32x3, gpu)
over_tf32x3 = times(gpu.gpu_library.rate / gpu.gpu_tf32x3.rate)
tf32x3_is_slower = claim(gpu.gpu_library.rate > 1.3 * gpu.gpu_tf32x3.rate)

# The split
moved = 8 * (gpu.first.dims[0] + gpu.first.dims[2]) * gpu.first.dims[1]
split_bytes = in_bytes(moved)
split_time = seconds(moved / 3e12)
split_is_near_memory_speed = claim(gpu.gpu_split_alone.seconds < 1.5 * moved / 3e12)
split_of_products = percent(
    gpu.gpu_split_alone.seconds / gpu.gpu_three_products.seconds
)
spelled_out_is_accurate = claim(gpu.gpu_spelled_out.error < gpu.gpu_cublas.error / 2)

# The last wave
waves = results("waves")
waves_table = table(
    "waves",
    waves,
    ["Size", "`gpu_whole_tiles`", "`gpu_hopper`", "cuBLAS"],
    [
        (s.size, s.gpu_whole_tiles.seconds, s.gpu_hopper.seconds, s.gpu_cublas.seconds)
        for s in waves.by("size")
    ],
)
cut = waves.where(size="768×8192×3072")
wave_gain = times(cut.gpu_whole_tiles.seconds / cut.gpu_hopper.seconds)
last_wave_pays = claim(cut.gpu_whole_tiles.seconds > 1.15 * cut.gpu_hopper.seconds)

# The tensor cores of any GPU
tf32_over_cublas = over(gpu.gpu_tf32, gpu)
tf32_error_ratio = times(gpu.gpu_tf32.error / gpu.gpu_cublas.error)
tf32_is_inaccurate = claim(gpu.gpu_tf32.error > 100 * gpu.gpu_cublas.error)
inside_error_ratio = times(gpu.gpu_inside.error / gpu.gpu_cublas.error)
inside_is_inaccurate = claim(gpu.gpu_inside.error > 3 * gpu.gpu_cublas.error)
lengths = results("lengths")


def growth(rung: str) -> float:
    return (
        lengths.largest.where(rung=rung).best.error
        / lengths.where(rung=rung).by("size")[1].best.error
    )


longer = lengths.largest.first.dims[1] // lengths.by("size")[1].first.dims[1]
cublas_growth = times(growth("gpu_cublas"))
inside_growth = times(growth("gpu_inside"))
inside_drifts = claim(growth("gpu_inside") > 0.8 * longer > 1.5 * growth("gpu_cublas"))
lengths_figure = curves(
    "lengths",
    lengths,
    x=lambda r: r.dims[1],
    y=lambda r, t: r.error,
    by=lambda r: r.rung,
)
promotion_cost = percent(gpu.gpu_promoted.seconds / gpu.gpu_inside.seconds - 1)
promotion_cures = claim(gpu.gpu_promoted.error < 1.2 * gpu.gpu_spelled_out.error)
promoted_over_cublas = over(gpu.gpu_promoted, gpu)
promoted_of_ceiling = percent(gpu.gpu_promoted.rate / gpu.gpu_three_products.rate)

# Hopper
tiles = results("tiles")


def tile(rows: Rows, k: int) -> Row:
    return rows.where(tile=k).best


tiles_table = table(
    "tiles",
    tiles,
    [
        "$M \\times K \\times N$",
        "256×128, 2 stages",
        "128×128, 3 stages",
        "128×64, 4 stages",
    ],
    [(s.size, *[tile(s, k).seconds for k in (1, 2, 3)]) for s in tiles.by("size")],
)
largest_tile_wins = claim(
    tile(tiles.largest, 1).rate
    > tile(tiles.largest, 2).rate
    > tile(tiles.largest, 3).rate
)
time_without_split = seconds(gpu.gpu_hopper.seconds - gpu.gpu_split_alone.seconds)
level_with_three_products = claim(
    gpu.gpu_hopper.seconds - gpu.gpu_split_alone.seconds
    < 1.05 * gpu.gpu_three_products.seconds
)
sizes = results("sizes")
sizes_table = table(
    "sizes",
    sizes,
    [
        "$M \\times K \\times N$",
        "cuBLAS",
        "`gpu_promoted`",
        "`gpu_hopper`",
        "Speed-up",
        "Split",
        "Error",
        "cuBLAS's",
    ],
    [
        (
            s.size,
            s.gpu_cublas.rate / 1e12,
            s.gpu_promoted.rate / 1e12,
            s.gpu_hopper.rate / 1e12,
            over(s.gpu_hopper, s),
            percent(s.gpu_split_alone.seconds / s.gpu_hopper.seconds),
            s.gpu_hopper.error,
            s.gpu_cublas.error,
        )
        for s in sizes.by("size")
    ],
)
small_loses = claim(sizes.smallest.gpu_hopper.rate < sizes.smallest.gpu_cublas.rate)
small_library_over_cublas = over(sizes.smallest.gpu_library, sizes.smallest)

# Trying to break it
KINDS = "signed positive wide cancelling huge tiny sparse too-wide infinite"
inputs = results("inputs", inputs=KINDS.split())


def kind(name: str) -> Rows:
    return inputs.where(inputs=name)


four = ["signed", "positive", "wide", "cancelling"]
errors_figure = curves(
    "errors",
    inputs.where(
        inputs=four, rung=["gpu_tf32", "gpu_inside", "gpu_cublas", "gpu_hopper"]
    ),
    x=lambda r: four.index(r.inputs),
    y=lambda r, t: r.error,
    by=lambda r: r.rung,
)
most_accurate_on_each = claim(
    all(kind(k).gpu_hopper.error < kind(k).gpu_cublas.error for k in four)
)
inputs_table = table(
    "inputs",
    inputs,
    ["Input", "Error", "cuBLAS's", "Time", "cuBLAS's", "Handed over"],
    [
        (
            "`" + s.first.inputs + "`",
            s.gpu_hopper.error,
            s.gpu_cublas.error,
            s.gpu_hopper.seconds,
            s.gpu_cublas.seconds,
            "yes" if s.gpu_hopper.handed_over else "no",
        )
        for s in inputs.by("inputs")
    ],
)
cost_of_handing_over = percent(
    max(
        kind(k).gpu_hopper.seconds / kind(k).gpu_cublas.seconds - 1
        for k in ("too-wide", "infinite")
    )
)
last_two_are_handed_over = claim(
    [s.gpu_hopper.handed_over for s in inputs.by("inputs")] == [0] * 7 + [1] * 2
)
short_sums_are_level = claim(
    lengths.smallest.gpu_promoted.error < 1.5 * lengths.smallest.gpu_cublas.error
)

# For the README
many = results("sustained").by("in-a-row")[-1]
readme = headline(
    "FP32 matrix product from halves, on tensor cores",
    gpu.gpu_library,
    gpu.gpu_cublas,
    f"cuBLAS FP32, whose error is {error_is_smaller_by} ours. With 300 in a row we "
    f"have {over(many.gpu_library, many)}", in_readme=False)
