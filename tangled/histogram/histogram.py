# Tangled from the chapter histogram; edit that.
from book.names import Row, claim, curves, ladder, results, table, times

gpu = results("ladder", device="gpu").largest
cpu = results("ladder", device="cpu").largest
tables = results("tables")


def bins(r: Row) -> int:
    return 3 * r.dims[1] // 7 - 10


partitioned_over_one_pass = times(gpu.gpu_partitioned.rate / gpu.gpu_one_pass.rate)
tables_figure = curves(
    "tables",
    tables.where(role=["course", "beyond"]),
    x=lambda r: 4 * bins(r) / 2**20,
    height=2.7,
)
partitioning_always_wins = claim(
    all(
        s.where(role=["course", "beyond"]).best.rung == "gpu_partitioned"
        for s in tables.by("size")
    )
)
gpu_table = ladder("gpu", gpu)
cpu_table = ladder("cpu", cpu)

# One pass, and several
one_pass_times_ceiling = times(gpu.gpu_one_pass.seconds / gpu.gpu_read.seconds)
one_pass_is_as_slow_as_predicted = claim(
    gpu.gpu_one_pass.seconds > 9 * gpu.gpu_read.seconds
)
error_is_in_limit = claim(gpu.gpu_multi_pass.error < 1e-6)
four_over_one = times(gpu.gpu_multi_pass.rate / gpu.gpu_one_pass.rate)
four_passes_pay = claim(gpu.gpu_multi_pass.rate > 1.5 * gpu.gpu_one_pass.rate)
cached = tables.smallest
four_passes_times_ceiling = times(gpu.gpu_multi_pass.seconds / gpu.gpu_read.seconds)
cached_times_ceiling = times(cached.gpu_one_pass.seconds / cached.gpu_read.seconds)
hits_are_not_free = claim(cached.gpu_one_pass.seconds > 3 * cached.gpu_read.seconds)
passes = results("passes")
passes_figure = curves("passes", passes, x="passes", y="seconds")
cpu_four_over_one = times(cpu.cpu_multi_pass.rate / cpu.cpu_one_pass.rate)

# Partitioning
partitioned_over_four = times(gpu.gpu_partitioned.rate / gpu.gpu_multi_pass.rate)
partitioned_times_ceiling = times(gpu.gpu_partitioned.seconds / gpu.gpu_read.seconds)
partitioning_pays = claim(gpu.gpu_partitioned.rate > 1.5 * gpu.gpu_multi_pass.rate)
skewed = results("skewed")
skewed_pairs = skewed.first.dims[0]

# Small tables
few = results("few")
few_pairs = few.first.dims[0]
few_table = table(
    "few",
    few,
    ["Bins", "`gpu_one_pass`", "`gpu_private`", "Reading the input"],
    [(3 * g.first.dims[1] // 7 - 10, *(r.seconds for r in g)) for g in few.by("size")],
)
some = few.by("size")[1]
private_gain = times(some.gpu_private.rate / some.gpu_one_pass.rate)
privatizing_pays = claim(some.gpu_private.rate > 10 * some.gpu_one_pass.rate)
