# Tangled from the chapter ceilings; edit that.
from book.names import (
    Row,
    Rows,
    claim,
    curves,
    figures,
    percent,
    results,
    seconds,
    table,
    times,
)

gpu = results("ladder", device="gpu")
cpu = results("ladder", device="cpu")
roof = results("roofline", device="gpu")
gpu_roofline_figure = curves(
    "gpu-roofline",
    roof.where(rung="gpu_mix"),
    x=lambda r: r.madds / 4,
    bandwidth=roof.gpu_copy.rate / 1e9,
    peak=roof.gpu_fp32.rate / 1e9,
)
gpu_table = table(
    "gpu",
    gpu,
    ["GPU ceiling", "Rung", "Measured", "Spread"],
    [
        (
            what,
            f"`{r.rung}`",
            seconds(1 / r.rate) if r.unit == "launch" else r.rate,
            r.spread,
        )
        for what, r in [
            ("Copy, bytes read and written", gpu.gpu_copy),
            ("FP32 arithmetic", gpu.gpu_fp32),
            ("FP64 arithmetic", gpu.gpu_fp64),
            ("32-bit integer arithmetic", gpu.gpu_int32),
            ("Host to GPU, pageable memory", gpu.gpu_upload_plain),
            ("GPU to host, pageable memory", gpu.gpu_download_plain),
            ("Host to GPU, pinned memory", gpu.gpu_upload_pinned),
            ("GPU to host, pinned memory", gpu.gpu_download_pinned),
            ("One launch among many", gpu.gpu_launch),
            ("One launch, waited for", gpu.gpu_round_trip),
        ]
    ],
    left=2,
)
cpu_table = table(
    "cpu",
    cpu,
    ["CPU ceiling", "Rung", "Threads", "Measured", "Spread"],
    [
        (what, f"`{r.rung}`", r.workers, r.rate, r.spread)
        for what, r in [
            ("Copy, bytes read and written", cpu.cpu_copy),
            ("FP32 arithmetic", cpu.cpu_fp32),
            ("FP64 arithmetic", cpu.cpu_fp64),
            ("32-bit integer arithmetic", cpu.cpu_int32),
        ]
    ],
    left=2,
)

# What a time means
unawaited_over_copy = times(gpu.gpu_unawaited.rate / gpu.gpu_copy.rate)
unawaited_is_impossible = claim(gpu.gpu_unawaited.rate > 2 * gpu.gpu_copy.rate)
gpu_sizes = results("footprint", device="gpu")
cpu_sizes = results("footprint", device="cpu")


def state(r: Row) -> str:
    return "warm caches" if r.get("cache") else "cold caches"


def gain(rows: Rows) -> float:
    return max(
        s.where(cache="warm").best.rate / s.where(cache=None).best.rate
        for s in rows.by("size")
    )


gpu_footprint_figure = curves(
    "gpu-footprint", gpu_sizes, x=lambda r: r.work / 2**20, by=state
)
gpu_warm_gain = times(gain(gpu_sizes))
gpu_cache_flatters = claim(gain(gpu_sizes) > 1.1)
cpu_footprint_figure = curves(
    "cpu-footprint", cpu_sizes, x=lambda r: r.work / 2**20, by=state
)
cpu_warm_gain = times(gain(cpu_sizes))
cpu_cache_flatters = claim(gain(cpu_sizes) > 1.1)

# The speed of arithmetic
chains = results("chains")


def with_chains(n: int) -> float:
    return chains.where(chains=n).best.rate


one_chain = with_chains(1)
eight_over_one = times(with_chains(8) / with_chains(1))
twelve_over_one = times(with_chains(12) / with_chains(1))
eight_chains_suffice = claim(
    with_chains(8) > 5 * with_chains(1) and with_chains(12) < 1.25 * with_chains(8)
)
chains_figure = curves("chains", chains, x="chains")
fp64_of_fp32 = percent(gpu.gpu_fp64.rate / gpu.gpu_fp32.rate)
int32_of_fp32 = percent(gpu.gpu_int32.rate / gpu.gpu_fp32.rate)

# The roofline
cpu_roof = results("roofline", device="cpu")


def under(rows: Rows, copy: Row, peak: Row) -> list[float]:
    return [
        r.rate / min(peak.rate, copy.rate * r.madds / 4) for r in rows if r.get("madds")
    ]


gpu_ridge = roof.gpu_fp32.rate / roof.gpu_copy.rate
madds_in_a_fetch = round(2 * roof.gpu_fp32.rate / roof.gpu_copy.rate)
gpu_least_of_roof = percent(min(under(roof, roof.gpu_copy, roof.gpu_fp32)))
gpu_most_of_roof = percent(max(under(roof, roof.gpu_copy, roof.gpu_fp32)))
cpu_ridge = cpu_roof.cpu_fp32.rate / cpu_roof.cpu_copy.rate
cpu_least_of_roof = percent(min(under(cpu_roof, cpu_roof.cpu_copy, cpu_roof.cpu_fp32)))
cpu_most_of_roof = percent(max(under(cpu_roof, cpu_roof.cpu_copy, cpu_roof.cpu_fp32)))
cpu_roofline_figure = curves(
    "cpu-roofline",
    cpu_roof.where(rung="cpu_mix"),
    x=lambda r: r.madds / 4,
    bandwidth=cpu_roof.cpu_copy.rate / 1e9,
    peak=cpu_roof.cpu_fp32.rate / 1e9,
)

# The cost of using a GPU
pinning_pays = claim(gpu.gpu_upload_pinned.rate > gpu.gpu_upload_plain.rate)
memory_over_bus = times(gpu.gpu_copy.rate / gpu.gpu_upload_pinned.rate)
queued_launch = seconds(1 / gpu.gpu_launch.rate)
awaited_launch = seconds(1 / gpu.gpu_round_trip.rate)
waiting_costs = claim(gpu.gpu_launch.rate > gpu.gpu_round_trip.rate)
megabytes_in_a_launch = figures(gpu.gpu_copy.rate / gpu.gpu_round_trip.rate / 1e6, 2)

# Exercises
saxpy_time = seconds(12 * 2**28 / gpu.gpu_copy.rate)
saxpy_upload = seconds(4 * 2**28 / gpu.gpu_upload_pinned.rate)
threads = results("threads")


def scaling(rung: str) -> float:
    return (
        threads.where(rung=rung).best.rate
        / threads.where(rung=rung, workers=1).best.rate
    )


arithmetic_scaling = times(scaling("cpu_fp32"))
bandwidth_scaling = times(scaling("cpu_copy"))
