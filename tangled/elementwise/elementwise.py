# Tangled from the chapter elementwise; edit that.
from book.names import Row, bars, claim, ladder, percent, results, seconds, table, times

gpu = results("ladder", device="gpu")
cpu = results("ladder", device="cpu")


def of_copy(r: Row) -> str:
    return percent(r.rate / gpu.gpu_copy.rate)


fastest_over_slowest = times(gpu.gpu_elements.rate / gpu.gpu_rows.rate)
tiled_of_copy = of_copy(gpu.gpu_tiled)
tiled_matches_a_copy = claim(gpu.gpu_tiled.rate > 0.95 * gpu.gpu_copy.rate)
ladder_figure = bars("gpu-ladder", gpu)
ladder_table = ladder("gpu", gpu)
counts = results("counts")


def sectors(r: Row) -> int:
    return int(r.load_sectors + r.store_sectors) // int(r.store_requests)


rows_sectors = sectors(counts.gpu_rows)
columns_sectors = sectors(counts.gpu_columns)
elements_sectors = sectors(counts.gpu_elements)
sectors_are_as_predicted = claim([sectors(r) for r in counts] == [72, 48, 48, 24])
rows_of_copy = of_copy(gpu.gpu_rows)
columns_of_copy = of_copy(gpu.gpu_columns)
elements_of_copy = of_copy(gpu.gpu_elements)
long_loops_are_far_slower = claim(
    gpu.gpu_rows.rate < gpu.gpu_columns.rate < 0.3 * gpu.gpu_elements.rate
)
shapes = results("shapes")
spread_over_columns = times(gpu.gpu_spread.rate / gpu.gpu_columns.rate)
spreading_gains_little = claim(1 < gpu.gpu_spread.rate / gpu.gpu_columns.rate < 3)
time_of_a_turn = seconds(gpu.gpu_spread.seconds / 8192)
shapes_table = table(
    "shapes",
    shapes,
    ["Rung", *(g.size for g in shapes.by("size"))],
    [("`" + g.first.rung + "`", *(r.seconds for r in g)) for g in shapes.by("rung")],
)
narrow_is_hardly_quicker = claim(
    shapes.where(size="8192×64").gpu_columns.seconds
    > 0.5 * shapes.largest.gpu_columns.seconds
)
tiled_sectors = sectors(counts.gpu_tiled)
tiled_over_elements = times(gpu.gpu_tiled.rate / gpu.gpu_elements.rate)
ragged_of_copy = percent(shapes.largest.gpu_tiled.rate / shapes.largest.gpu_copy.rate)
both = results("ladder")
gpu_over_serial = times(both.gpu_elements.rate / both.cpu_serial.rate)
gpu_over_threads = times(both.gpu_elements.rate / both.cpu_tiled.rate)
small = results("small")
small_table = table(
    "small",
    small,
    ["Rung", *(g.size for g in small.by("size"))],
    [(f"`{g.first.rung}`", *(r.seconds for r in g)) for g in small.by("rung")],
)
level = small.where(size="32×32")
small_cases_favour_the_cpu = claim(2 * level.cpu_serial.rate > level.gpu_elements.rate)
