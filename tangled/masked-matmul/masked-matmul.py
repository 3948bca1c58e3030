# Tangled from the chapter masked-matmul; edit that.
from book.names import (
    bars,
    claim,
    figures,
    ladder,
    percent,
    results,
    seconds,
    table,
    times,
)

gpu = results("ladder", device="gpu")
cpu = results("ladder", device="cpu")
tensor_over_bf16 = times(gpu.gpu_tensor.rate / gpu.gpu_cublas_bf16.rate)
fusion_wins = claim(gpu.gpu_tensor.rate > 2 * gpu.gpu_cublas_bf16.rate)
table_over_cublas = times(gpu.gpu_table.rate / gpu.gpu_cublas.rate)
ladder_figure = bars("gpu-ladder", gpu)
gpu_ladder = ladder("gpu", gpu)
cpu_ladder = ladder("cpu", cpu)
strips_over_plain = times(cpu.cpu_strips.rate / cpu.cpu_plain.rate)
counts = results("counts")


def requests(rung: str) -> int:
    return sum(r.load_requests + r.store_requests for r in counts.where(rung=rung))


naive_requests = requests("gpu_naive")
tiled_requests = requests("gpu_tiled")
fewer_requests = figures(requests("gpu_naive") / requests("gpu_tiled"), 2)
requests_are_as_predicted = claim(
    20 < requests("gpu_naive") / requests("gpu_tiled") < 31
)
tiled_over_naive = times(gpu.gpu_tiled.rate / gpu.gpu_naive.rate)
gain_is_below_prediction = claim(2 < gpu.gpu_tiled.rate / gpu.gpu_naive.rate < 6)
peak = results("ceilings/ladder", device="gpu").gpu_fp32.rate
time_at_peak = seconds(2 * gpu.first.work / 3 / peak)
table_beats_cublas = claim(gpu.gpu_table.rate > gpu.gpu_cublas.rate)
tensor_over_cublas = times(gpu.gpu_tensor.rate / gpu.gpu_cublas.rate)
tensor_over_tiled = times(gpu.gpu_tensor.rate / gpu.gpu_tiled.rate)
tensor_of_ceiling = percent(gpu.gpu_tensor.rate / gpu.gpu_move.rate)
tensor_beats_cublas = claim(gpu.gpu_tensor.rate > 2 * gpu.gpu_cublas.rate)
tensor_is_more_accurate = claim(gpu.gpu_tensor.error < gpu.gpu_cublas.error)
shapes = results("shapes")
shown = ["gpu_tiled", "gpu_table", "gpu_tensor", "gpu_cublas", "gpu_cublas_bf16"]
shapes_table = table(
    "shapes",
    shapes,
    ["$M \\times K \\times N$", *(f"`{rung}`" for rung in shown)],
    [
        (s.size, *(s.where(rung=rung).best.seconds for rung in shown))
        for s in shapes.by("size")
    ],
)
