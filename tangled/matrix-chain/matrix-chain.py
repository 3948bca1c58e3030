# Tangled from the chapter matrix-chain; edit that.
from book.names import (
    Row,
    bars,
    claim,
    headline,
    ladder,
    percent,
    results,
    seconds,
    table,
    times,
)

gpu = results("ladder", device="gpu")
cpu = results("ladder", device="cpu")


def of_peer(r: Row) -> str:
    return times(r.rate / gpu.gpu_cublas.rate)


tiled_over_naive = times(gpu.gpu_tiled.rate / gpu.gpu_naive.rate)
tensor_over_cublas = of_peer(gpu.gpu_tensor)
tensor_beats_cublas = claim(gpu.gpu_tensor.rate > 2 * gpu.gpu_cublas.rate)
ladder_figure = bars("gpu-ladder", gpu)
ladder_table = ladder("gpu", gpu)
stages = results("stages")


def at(rung: str, stage: int) -> float:
    return stages.where(rung=rung, stage=stage).first.seconds


def gain(stage: int) -> float:
    return at("gpu_naive", stage) / at("gpu_tiled", stage)


stages_table = table(
    "stages",
    stages,
    ["Rung", "The sum", "First product", "Last product"],
    [(f"`{g.first.rung}`", *(r.seconds for r in g)) for g in stages.by("rung")],
)
sum_gain = times(gain(1))
first_gain = times(gain(2))
last_gain = times(gain(3))
last_stage_gains_most = claim(
    gain(3) > 5 * max(gain(1), gain(2)) and min(gain(1), gain(2)) > 1
)
order = results("order")
thin = order.where(size="1024×32×1024×1024")
ordered_over_tiled = times(thin.gpu_ordered.rate / thin.gpu_tiled.rate)
order_pays = claim(2 < thin.gpu_ordered.rate / thin.gpu_tiled.rate < 16)
two_stages_in_bytes = seconds(at("gpu_bytes", 2) + at("gpu_bytes", 3))
bytes_over_tiled = times(gpu.gpu_bytes.rate / gpu.gpu_tiled.rate)
bytes_over_cublas = of_peer(gpu.gpu_bytes)
bytes_tie_with_cublas = claim(0.9 < gpu.gpu_bytes.rate / gpu.gpu_cublas.rate < 1.3)
extreme = results("extreme")
share_of_factors = percent(
    at("gpu_tensor", 1) / sum(at("gpu_tensor", s) for s in (1, 2, 3))
)
lead = gpu.gpu_tensor.rate / gpu.gpu_cublas_int8.rate
tensor_over_int8 = times(lead)
int8_is_close = claim(1 < lead < 1.3)
readme = headline(
    "Exact chain of integer products, GPU",
    gpu.gpu_tensor,
    gpu.gpu_cublas_int8,
    "cuBLAS on the same bytes and digits", in_readme=False)

# WMMA
wmma_over_bytes = times(gpu.gpu_wmma.rate / gpu.gpu_bytes.rate)
wmma_pays = claim(gpu.gpu_bytes.rate < gpu.gpu_wmma.rate < gpu.gpu_tensor.rate)
