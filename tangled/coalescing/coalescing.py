# Tangled from the chapter coalescing; edit that.
from book.names import Row, Rows, bars, claim, ladder, percent, results, table, times

gpu = results("ladder", device="gpu")
cpu = results("ladder", device="cpu")


def of_copy(r: Row) -> str:
    return percent(r.rate / gpu.gpu_copy.rate)


naive_of_copy = of_copy(gpu.gpu_naive)
wide_of_copy = of_copy(gpu.gpu_wide)
ladder_figure = bars("gpu-ladder", gpu)
wide_is_near_a_copy = claim(gpu.gpu_wide.rate > 0.9 * gpu.gpu_copy.rate)
gpu_table = ladder("gpu", gpu)
cpu_table = ladder("cpu", cpu)

# On the CPU
parallel_over_original = times(cpu.cpu_parallel.rate / cpu.cpu_original.rate)
shared_over_original = times(cpu.cpu_shared.rate / cpu.cpu_original.rate)
sharing_is_slow = claim(cpu.cpu_shared.rate < cpu.cpu_parallel.rate / 2)
reloaded = results("reloaded").first
reloaded_error = times(float(reloaded.error))
reloading_is_wrong = claim(reloaded.error > 0.01)
gpu_style_over_parallel = times(cpu.cpu_gpu_style.rate / cpu.cpu_parallel.rate)
gpu_style_is_slow = claim(cpu.cpu_gpu_style.rate < cpu.cpu_parallel.rate / 3)

# On the GPU
counts = results("counts")
naive_sectors = counts.gpu_naive.load_sectors // counts.gpu_naive.load_requests
naive_touches_32 = claim(naive_sectors == 32)
naive_is_below_an_eighth = claim(gpu.gpu_naive.rate < gpu.gpu_copy.rate / 8)
alone = results("transposes")
tiles_pay = claim(alone.gpu_turn_tiled.rate > 2 * alone.gpu_turn_direct.rate)
transposed_over_naive = times(gpu.gpu_transposed.rate / gpu.gpu_naive.rate)
transposed_of_copy = of_copy(gpu.gpu_transposed)
transposed_has_a_third = claim(
    0.25 < gpu.gpu_transposed.rate / gpu.gpu_copy.rate < 0.36
)
staged_over_transposed = times(gpu.gpu_staged.rate / gpu.gpu_transposed.rate)
staged_of_copy = of_copy(gpu.gpu_staged)
staging_pays = claim(gpu.gpu_staged.rate > 1.3 * gpu.gpu_transposed.rate)


def wavefronts(r: Row) -> int:
    return int(r.shared_load_passes + r.shared_store_passes)


def totals(kernels: Rows) -> tuple[object, ...]:
    requests = sum(r.load_requests + r.store_requests for r in kernels)
    sectors = sum(r.load_sectors + r.store_sectors for r in kernels)
    shared = sum(map(wavefronts, kernels))
    return f"`{kernels.first.rung}`", requests, sectors, sectors // requests, shared


wide_asks_for_least = claim(
    4 * counts.gpu_wide.load_requests == counts.gpu_staged.load_requests
    and counts.gpu_wide.load_sectors == 8 * counts.first.dims[0]
)
wide_has_no_conflicts = claim(wavefronts(counts.gpu_wide) == 8 * counts.first.dims[0])
counts_table = table(
    "counts",
    counts,
    ["Rung", "Requests", "Sectors", "Sectors a request", "Wavefronts"],
    [totals(kernels) for kernels in counts.by("rung")],
)
wide_over_naive = times(gpu.gpu_wide.rate / gpu.gpu_naive.rate)
