# Tangled from the chapter preface; edit that.
from book.names import Row, Rows, curves, results


def ends(name: str, *rungs: str) -> Rows:
    return results(name + "/ladder", device="gpu", rung=[*rungs]).largest


limits = results("ceilings/ladder", device="gpu").largest


def needs(r: Row) -> tuple[float, float]:
    """The operations of a row's problem, and the fewest bytes that it can move."""
    n = r.dims[0]
    return {
        "reduction": (n, 4 * n),
        "histogram": (n, 8 * n),
        "coalescing": (3 * r.work / 8, r.work),
        "conv2d": (r.work, 8 * n**2),
    }.get(r.program, (r.work, 12 * n**2))


kernels = (
    ends("histogram", "gpu_one_pass", "gpu_partitioned")
    + ends("reduction", "gpu_tree", "gpu_repeatable")
    + ends("coalescing", "gpu_naive", "gpu_wide")
    + results("conv2d/ladder", rung=["gpu_plain", "gpu_strips"])
    + ends("sgemm", "gpu_naive", "gpu_tiled", "gpu_chosen")
    + ends("tensor-gemm", "gpu_hopper")
)
roofline_figure = curves(
    "roofline",
    kernels,
    x=lambda r: needs(r)[0] / needs(r)[1],
    y=lambda r, t: needs(r)[0] / t / 1e9,
    by=lambda r: r.program + (f", k = {r.dims[1]}" if r.program == "conv2d" else ""),
    height=2.9,
    bandwidth=limits.gpu_copy.rate / 1e9,
    fp32=limits.gpu_fp32.rate / 1e9,
    integers=limits.gpu_int32.rate / 1e9,
    halves=ends("tensor-gemm", "gpu_three_products").best.rate / 1e9,
)
