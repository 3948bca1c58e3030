# Tangled from the chapter scan; edit that.
from book.names import (
    Row,
    Rows,
    bars,
    claim,
    curves,
    figures,
    headline,
    ladder,
    legend,
    percent,
    results,
    score,
    seconds,
    table,
    times,
)

sums = results("ladder", device="gpu", operation="sum")
kept = results("ladder", device="gpu", operation="select")
cpu = results("ladder", device="cpu")


def of_copy(rows: Rows, r: Row) -> float:
    return r.rate / rows.gpu_copy.rate


def over_cub(rows: Rows, r: Row) -> float:
    return r.rate / rows.gpu_cub.rate


# The opening
n = sums.first.dims[0]
sum_of_copy = percent(of_copy(sums, sums.gpu_library))
sum_over_cub = times(over_cub(sums, sums.gpu_library))
sum_beats_cub = claim(over_cub(sums, sums.gpu_library) > 1.05)
sum_figure = bars("sum-ladder", sums)
sum_score = score(sums)

# One block, and three passes
loads = results("machine/chase", rung="gpu_chase")
l2, memory = (1 / loads.where(bits=bits).best.rate for bits in (22, 30))
from_l2, from_memory = seconds(l2), seconds(memory)
one_block_at_most = figures(8192 / memory / 1e9, 2)
one_block_is_slow = claim(of_copy(sums, sums.gpu_one_block) < 0.01)
shuffles_of_copy = percent(of_copy(sums, sums.gpu_shuffles))
barriers_are_the_cost = claim(
    sums.gpu_shuffles.rate
    > 1.15 * max(sums.gpu_kogge_stone.rate, sums.gpu_brent_kung.rate)
)
rungs_table = legend(
    sums,
    gpu_kogge_stone="add up the tiles, scan their totals, scan each by Kogge–Stone",
    gpu_brent_kung="the same, by Brent–Kung",
    gpu_shuffles="the same, by shuffles",
    gpu_three_passes="the same, with 32 values for each thread",
    gpu_chained="one pass, in which each tile waits for the one before",
    gpu_totals="one pass, in which each tile adds up all the earlier totals",
    gpu_look_back="one pass that does some of each: decoupled look-back",
    gpu_prefetched="the same, and each tile prefetches a later one",
)
three_of_copy = percent(of_copy(sums, sums.gpu_three_passes))
three_passes_as_predicted = claim(0.6 < of_copy(sums, sums.gpu_three_passes) < 0.7)

# Blocks that wait
chain, walks = 16384 * 2 * l2, 16384 / 264 * 256 * l2
chain_at_least, totals_at_least = seconds(chain), seconds(walks)
latency_is_a_bound = claim(
    sums.gpu_chained.seconds > chain and sums.gpu_totals.seconds > walks
)
time_of_a_link = seconds(sums.gpu_chained.seconds * 16384 / n)
either_alone_loses = claim(
    max(sums.gpu_chained.rate, sums.gpu_totals.rate) < sums.gpu_three_passes.rate
)
look_back_over_cub = times(over_cub(sums, sums.gpu_look_back))
look_back_ties = claim(0.9 < over_cub(sums, sums.gpu_look_back) < 1.1)

# Prefetching
leads = results("ahead")
read_in_a_microsecond = figures(sums.gpu_copy.rate / 2e12, 2)
look_back_of_copy = percent(of_copy(sums, sums.gpu_look_back))
ahead_figure = curves("ahead", leads, x="ahead", height=1.9)
best_ahead = leads.best.ahead
too_far_fails = claim(leads.where(ahead=24).best.rate < 0.85 * leads.best.rate)
prefetching_pays = claim(sums.gpu_prefetched.rate > 1.1 * sums.gpu_look_back.rate)
sum_table = ladder("sum", sums)

# Compaction
flagged_of_copy = percent(of_copy(kept, kept.gpu_flagged))
flags_as_predicted = claim(0.15 < of_copy(kept, kept.gpu_flagged) < 0.24)
select_look_back_over_cub = times(over_cub(kept, kept.gpu_look_back))
select_over_cub = times(over_cub(kept, kept.gpu_library))
select_of_copy = percent(of_copy(kept, kept.gpu_library))
select_beats_cub = claim(over_cub(kept, kept.gpu_library) > 1.05)
select_table = ladder("select", kept)

# In the library
sizes = results("sizes")
sizes_table = table(
    "sizes",
    sizes,
    ["$N$", *(f"{g.first.dims[0]:,}" for g in sizes.by("size"))],
    [
        (
            each.first.operation,
            *(times(over_cub(g, g.gpu_library)) for g in each.by("size")),
        )
        for each in sizes.by("operation")
    ],
)


def worst(operation: str) -> str:
    groups = sizes.where(operation=operation).by("size")
    least = min(over_cub(g, g.gpu_library) for g in groups)
    return f"CUB. At our worst other size we have {times(least)}"


# For the README
readme = headline("Prefix sum, GPU", sums.gpu_library, sums.gpu_cub, worst("sum"))
readme_select = headline(
    "Compaction, keeping half",
    kept.gpu_library,
    kept.gpu_cub,
    worst("select"),
    in_readme=False,
)
