# Tangled from the chapter julia; edit that.
from book.names import (
    Row,
    Rows,
    claim,
    curves,
    drawing,
    percent,
    results,
    score,
    table,
    times,
)

gpu = results("ladder", device="gpu")
cpu = results("ladder", device="cpu")
both = results("ladder")

# The opening, and the serial loop
kernel_over_serial = times(both.gpu_pixels.rate / both.cpu_serial.rate)
kernel_over_threads = times(both.gpu_pixels.rate / both.cpu_threads.rate)
trip_over_threads = times(
    both.cpu_threads.seconds
    / (both.gpu_pixels.seconds + both.gpu_download_mask.seconds)
)
useful_share = percent(gpu.gpu_pixels.busy)
fetching_takes_longer = claim(
    gpu.gpu_download_mask.seconds > 3 * gpu.gpu_pixels.seconds
)
picture = drawing("picture", results("picture"), 3.3)
steps = int(cpu.cpu_serial.work)
cpu_score = score(cpu.where(role=["course", "beyond"]))
origin_steps = cpu.cpu_serial.origin + 1

# A first kernel
sizes = results("sizes")
big = results("sizes", device="gpu").largest
parts = {
    "gpu_pixels": "the kernel",
    "gpu_download_mask": "copying the mask",
    "cpu_write_points": "writing the file",
}


def in_order(g: Rows) -> bool:
    copy = g.gpu_download_mask
    return g.gpu_pixels.seconds < copy.seconds < g.cpu_write_points.seconds


gpu_score = score(gpu.where(role="course"))
sizes_figure = curves(
    "sizes", sizes, x=lambda r: r.dims[0], y="seconds", by=lambda r: parts[r.rung]
)
kernel_is_the_least = claim(all(map(in_order, sizes.by("size"))))
smallest_rate = results("sizes", device="gpu").smallest.gpu_pixels.rate

# Warps and divergence
shapes = results("shapes")
profile = results("profile")


def counted(r: Row) -> float:
    return float(r.thread_instructions / (32 * r.warp_instructions))


def shape_line(r: Row) -> tuple[object, ...]:
    block, warp = f"{r.bx}×{r.by}", f"{r.bx}×{32 // r.bx}"
    time = shapes.where(bx=r.bx).first.seconds
    return block, warp, percent(r.busy), percent(counted(r)), time


shapes_table = table(
    "shapes",
    profile,
    ["Block", "Warp", "Busy, predicted", "Busy, counted", "Time"],
    [shape_line(r) for r in profile],
    left=2,
)
count_is_just_above = claim(all(0 < counted(r) - r.busy < 0.07 for r in profile))
square = shapes.where(bx=8).first
flat = shapes.where(bx=32).first
square_over_flat = times(square.rate / flat.rate)
square_is_faster = claim(square.rate > flat.rate)
big_busy = percent(big.gpu_pixels.busy)

# The same bits on both processors
fused_over_unfused = times(gpu.gpu_fused.rate / gpu.gpu_pixels.rate)
