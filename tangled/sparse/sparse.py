# Tangled from the chapter sparse; edit that.
from statistics import geometric_mean

from book.names import (
    Row,
    Rows,
    bars,
    claim,
    figures,
    headline,
    percent,
    results,
    score,
    table,
    times,
)

# The ladder
gpu = results("ladder", device="gpu")
even, road, huge = (gpu.where(matrix=m) for m in ("stencil-27", "road", "huge-rows"))
products = Rows([r for r in even if r.role != "demo"])
ladder_figure, ladder_score = bars("gpu-ladder", products), score(products)


def by_matrix(name: str, rows: Rows, unit: float) -> object:
    kinds = [g.first.matrix for g in rows.by("matrix")]
    lines = []
    for rung in rows.by("rung"):
        found = {r.matrix: float(r.seconds / unit) for r in rung}
        if rung.first.role != "demo":
            lines.append([f"`{rung.first.rung}`", *(found.get(k, "–") for k in kinds)])
    return table(name, rows, ["Rung", *(f"`{k}`" for k in kinds)], lines)


def share(rows: Rows, rung: str) -> float:
    return rows.where(rung=rung).best.rate / rows.gpu_copy.rate


formats_table = by_matrix("formats", gpu, 1e-6)
coo_of_ceiling = percent(share(even, "gpu_coo"))
coo_is_slow = claim(share(even, "gpu_coo") < 0.75)
longest_row = int(huge.first.longest)
thread_of_ceiling = percent(share(even, "gpu_csr_thread"))
thread_on_road = percent(share(road, "gpu_csr_thread"))
a_long_row_ruins_it = claim(share(huge, "gpu_csr_thread") < 0.01)
warp_of_ceiling = percent(share(even, "gpu_csr_warp"))
warp_on_road = percent(share(road, "gpu_csr_warp"))
warps_do_not_cure_it = claim(max(share(g, "gpu_csr_warp") for g in (road, huge)) < 0.2)
ell_of_ceiling = percent(share(even, "gpu_ell"))
ell_is_good = claim(share(even, "gpu_ell") > 0.85)
ell_terabytes = figures(12 * huge.first.rows * longest_row / 1e12, 2)
sliced_of_ceiling = percent(share(even, "gpu_sliced"))
merge_of_ceiling = percent(share(even, "gpu_merge"))
merging_balances = claim(all(share(g, "gpu_merge") > 0.1 for g in gpu.by("matrix")))
tiles_of_ceiling = percent(share(even, "gpu_tiles"))
tiles_are_good_everywhere = claim(
    all(g.gpu_tiles.rate > g.gpu_merge.rate for g in gpu.by("matrix"))
)

# The CPU
cpu = results("ladder", device="cpu")
cpu_table = by_matrix("cpu", cpu, 1e-3)
cpu_workers = cpu.cpu_csr.workers
skewed = cpu.where(matrix="power-law-sorted")
cpu_merge_gain = times(skewed.cpu_merge.rate / skewed.cpu_csr.rate)
the_cpu_gains_too = claim(skewed.cpu_merge.rate > 1.2 * skewed.cpu_csr.rate)

# Every matrix
matrices = results("matrices")
cases = [g for each in matrices.by("matrix") for g in each.by("precision")]
ABOUT = {
    "stencil-5": "A square grid: each cell and its four neighbours",
    "stencil-7": "A cubic grid, and six neighbours",
    "stencil-27": "A cubic grid, and all 26",
    "blocks-3": "A solid's finite elements, with 3 unknowns at a point",
    "blocks-6": "A shell's, with 6",
    "mesh": "An irregular solid, with 1",
    "road": "A square grid with a third of its links missing",
    "banded": "Random columns within 4096 of the diagonal",
    "uniform-4": "Random columns",
    "uniform-16": "The same, with longer rows",
    "power-law": "A social network: most rows short, a few long",
    "power-law-sorted": "The same, with the long rows near the top",
    "huge-rows": "Banded, but for four rows and columns",
}


def described(row: Row) -> list[object]:
    sizes = [f"{row.rows / 1e6:.1f}", f"{row.entries / row.rows:.1f}", int(row.longest)]
    return [f"`{row.matrix}`", ABOUT[row.matrix], *sizes]


kinds_table = table(
    "kinds",
    matrices,
    ["Name", "Like", "Million rows", "Average row", "Longest"],
    [described(g.gpu_library) for g in matrices.by("matrix")],
    left=2,
)


def lead(rows: Rows) -> float:
    return rows.gpu_library.rate / rows.gpu_cusparse.rate


def plan_cost(rows: Rows) -> float:
    return rows.gpu_planning.seconds / rows.gpu_library.seconds


def compared(rows: Rows) -> list[object]:
    way = ["CSR", "CSR", "COO", "COO", "sliced"][rows.gpu_cusparse.algorithm - 1]
    over_copy = times(share(rows, "gpu_library"))
    return [times(lead(rows)), way, over_copy, f"{plan_cost(rows):.1f}"]


matrices_table = table(
    "matrices",
    matrices,
    ["Matrix", "Doubles", "Peer's", "Copy", "Plan", "Floats", "Peer's", "Copy", "Plan"],
    [
        [
            f"`{each.first.matrix}`",
            *(x for g in each.by("precision") for x in compared(g)),
        ]
        for each in matrices.by("matrix")
    ],
)
matrix_count = len(matrices.by("matrix"))
mean_over_cusparse = times(geometric_mean(map(lead, cases)))
least_over_cusparse = times(min(map(lead, cases)))
beats_cusparse = claim(geometric_mean(map(lead, cases)) > 1.1)
unplanned_over_cusparse = times(
    geometric_mean(g.gpu_tiles.rate / g.gpu_cusparse.rate for g in cases)
)
doubles, floats = matrices.where(matrix="stencil-27").by("precision")
over_copy_fp64 = times(share(doubles, "gpu_library"))
over_copy_fp32 = times(share(floats, "gpu_library"))
least_plan_cost = f"{min(map(plan_cost, cases)):.1f}"
most_plan_cost = f"{max(map(plan_cost, cases)):.1f}"
saved = doubles.gpu_tiles.seconds - doubles.gpu_library.seconds
plan_pays_after = int(doubles.gpu_planning.seconds / saved) + 1
the_plan_pays = claim(saved > 0.2 * doubles.gpu_tiles.seconds)

# Conjugate gradients
solvers = results("solvers")
ranks = results("ranks")


def iteration(row: Row) -> float:
    return float(row.seconds / row.iterations * 1e6)


def grid(rows: Rows) -> str:
    side = round(rows.first.rows**0.5)
    return f"{side}×{side}"


solvers_table = table(
    "solvers",
    solvers,
    ["Grid", *map(grid, solvers.by("size"))],
    [
        ["Iterations", *(g.gpu_cg_waiting.iterations for g in solvers.by("size"))],
        *([f"`{g.first.rung}`", *map(iteration, g)] for g in solvers.by("rung")),
    ],
)
small, large = solvers.smallest, solvers.largest
small_grid = grid(small)
queueing_gain = times(small.gpu_cg_queued.rate / small.gpu_cg_waiting.rate)
graph_gain = times(small.gpu_cg_graph.rate / small.gpu_cg_queued.rate)
launches_matter = claim(
    small.gpu_cg_waiting.rate < small.gpu_cg_queued.rate < small.gpu_cg_graph.rate
)
graph_gain_large = times(large.gpu_cg_graph.rate / large.gpu_cg_queued.rate)
ranks_table = table(
    "ranks",
    ranks,
    ["Ranks", *(str(r.workers) for r in ranks.smallest)],
    [[grid(g), *map(iteration, g)] for g in ranks.by("size")],
)
gains = [g.where(workers=16).first.rate / g.first.rate for g in ranks.by("size")]
ranks_gain_small, ranks_gain_large = map(times, gains)
small_grids_scale_worse = claim(gains[0] < gains[1])

# For the README
readme = headline(
    "Sparse matrix times vector, 27 points, doubles",
    doubles.gpu_library,
    doubles.gpu_cusparse,
    f"cuSPARSE's best format, both planned. Over {len(cases)} generated cases the "
    f"geometric mean is {mean_over_cusparse}, and the worst {least_over_cusparse}",
)
