# Tangled from the chapter reduction; edit that.
from book.names import (
    Row,
    bars,
    claim,
    curves,
    headline,
    ladder,
    percent,
    results,
    score,
    seconds,
    table,
    times,
)

gpu = results("ladder", device="gpu").smallest
big = results("ladder", device="gpu").largest
both = results("ladder").smallest


def of_read(r: Row) -> str:
    return percent(r.rate / big.gpu_read.rate)


def length(r: Row) -> int:
    return r.dims[0]


# The opening
ranked = big.where(role=["course", "beyond", "peer", "ceiling"])
big_n = length(big.first)
atomics_lose_to_one_core = claim(both.gpu_atomic.rate < both.cpu_serial.rate)
repeatable_of_read = of_read(big.gpu_repeatable)
ladder_figure = bars("gpu-ladder", ranked)
big_score = score(ranked)
ladder_table = ladder("gpu", gpu)

# Atomics, and the tree
blocks = results("blocks")


def time_with(block: int) -> float:
    return blocks.where(block=block).first.seconds


time_of_a_small_atomic = seconds(both.gpu_atomic.seconds / length(both.first))
tree_over_atomic = times(gpu.gpu_tree.rate / gpu.gpu_atomic.rate)
blocks_table = table(
    "blocks",
    blocks,
    ["Threads in a block", *(str(r.block) for r in blocks)],
    [
        ("Atomics", *(length(r) // r.block for r in blocks)),
        ("Time", *(r.seconds for r in blocks)),
    ],
)
time_follows_the_atomics = claim(
    time_with(32) > 1.5 * time_with(64) > 2 * time_with(128)
)
tree_of_read = of_read(big.gpu_tree)

# Shuffles
counts = results("counts")


def wavefronts(r: Row) -> int:
    return int(r.shared_load_passes + r.shared_store_passes)


fewer_wavefronts = times(wavefronts(counts.gpu_tree) / wavefronts(counts.gpu_shuffled))
shuffles_gain_nothing = claim(0.9 < big.gpu_shuffled.rate / big.gpu_tree.rate < 1.1)
time_of_a_block = seconds(big.gpu_shuffled.seconds * 256 / big_n)
time_of_an_atomic = seconds(big.gpu_atomic.seconds / big_n)

# Many values for each thread
wide_of_read = of_read(big.gpu_wide)
wide_matches_reading = claim(big.gpu_wide.rate > 0.95 * big.gpu_read.rate)

# The same bits every time
reruns = results("reruns")


def of_cub(r: Row) -> str:
    return f"{r.rate / big.gpu_cub.rate:.1%}"


reruns_n = length(reruns.first)
reruns_table = table(
    "reruns",
    reruns,
    ["Rung", "Different sums", "Error of one"],
    [(f"`{r.rung}`", r.different, r.error) for r in reruns],
)
only_the_last_repeats = claim(
    reruns.gpu_repeatable.different == 1 < reruns.gpu_tree.different
)
repeatable_of_cub = of_cub(big.gpu_repeatable)
read_of_cub = of_cub(big.gpu_read)
ties_with_cub = claim(big.gpu_repeatable.rate > 0.98 * big.gpu_cub.rate)
small_of_cub = percent(gpu.gpu_repeatable.rate / gpu.gpu_cub.rate)
ties_when_small = claim(0.9 < gpu.gpu_repeatable.rate / gpu.gpu_cub.rate < 1.1)

# In the library
library_of_cub = of_cub(big.gpu_library)
small_library_of_cub = percent(gpu.gpu_library.rate / gpu.gpu_cub.rate)
library_ties_with_cub = claim(big.gpu_library.rate > 0.98 * big.gpu_cub.rate)

# Speed at every size
sizes = results("sizes")
task = sizes.where(size="2097152")
times_figure = curves(
    "times", sizes, x=length, y="seconds", by=lambda r: r.rung, height=2.3
)
upload_spoils_the_gain = claim(
    sizes.largest.gpu_uploaded.rate < 10 * sizes.largest.cpu_serial.rate
)
ahead = [g for g in sizes.by("size") if g.gpu_repeatable.seconds < g.cpu_serial.seconds]
first_size_ahead = length(ahead[0].first)
pinned = results("pinned", size="2097152")
threads_keep_up = claim(pinned.cpu_threads.seconds < 1.2 * pinned.gpu_uploaded.seconds)

# Error at every size
kept = sizes.where(rung=["cpu_serial", "gpu_atomic", "gpu_tree", "gpu_repeatable"])
errors_figure = curves(
    "errors", kept, x=length, y=lambda r, t: r.error, by=lambda r: r.rung, height=2.3
)
last_stays_accurate = all(r.error < 2e-7 for r in kept.where(rung="gpu_repeatable"))
only_totals_stick = claim(kept.largest.cpu_serial.sum == 2**24 and last_stays_accurate)

# For the README
readme = headline(
    "Sum of floats, GPU", big.gpu_library, big.gpu_cub, "CUB", in_readme=False
)
