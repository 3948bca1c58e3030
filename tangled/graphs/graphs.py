# Tangled from the chapter graphs; edit that.
from book.names import (
    Row,
    Rows,
    bars,
    claim,
    figures,
    log2,
    percent,
    results,
    score,
    seconds,
    table,
    times,
)

everything = results("ladder")
power = results("ladder", graph="power-law", device="gpu")
road = results("ladder", graph="road", device="gpu")
power_cpu = results("ladder", graph="power-law", device="cpu")
road_cpu = results("ladder", graph="road", device="cpu")


def gain(after: Row, before: Row) -> float:
    return after.rate / before.rate


# The opening
vertices = int(power.first.vertices)
scale = round(log2(vertices))
last_over_first = times(gain(power.gpu_cooperative, power.gpu_vertices))
the_ladder_is_tall = claim(gain(power.gpu_cooperative, power.gpu_vertices) > 10)
ladder_figure, ladder_score = bars("ladder", power_cpu + power), score(power)
cpu_workers = power_cpu.cpu_threads.workers


def line(rung: Rows) -> list[object]:
    return [f"`{rung.first.rung}`", *(r.seconds * 1e3 for r in rung)]


kinds = everything.by("graph")
graphs_table = table(
    "graphs",
    everything,
    ["", *(f"`{g.first.graph}`" for g in kinds)],
    [
        ["Million edges", *(g.first.work / 1e6 for g in kinds)],
        ["Levels", *(g.first.levels for g in kinds)],
        *map(line, everything.by("rung")),
    ],
)

# The graphs
power_levels, road_levels = power.first.levels, road.first.levels
entries = 2 * power.first.work
widest_share = percent(power.first.widest / entries)
greatest_degree = int(power.first.degree)
power_entries = f"{entries / 1e6:.0f} million"
road_vertices = f"{road.first.vertices / 1e6:.0f} million"

# Pushing
copy = results("ceilings/ladder", device="gpu").largest.gpu_copy.rate
scanning = road_levels * 4 * road.first.vertices / copy
scanning_bound, hub_bound = seconds(scanning), seconds(greatest_degree * 0.5e-6)
both_are_as_predicted = claim(
    road.gpu_vertices.seconds > scanning
    and 0.5 < power.gpu_vertices.seconds / (greatest_degree * 0.5e-6) < 2
)
a_queue_helps_roads = claim(gain(road.gpu_queue, road.gpu_vertices) > 2)
product = results("sparse/matrices", matrix="uniform-4", precision="fp32").gpu_library
gathers = product.entries / product.seconds
gather_rate, gather_bound = figures(gathers / 1e9, 2), seconds(entries / gathers)
balance_gain = times(gain(power.gpu_edges, power.gpu_queue))
balance_pays = claim(gain(power.gpu_edges, power.gpu_queue) > 5)

# Pulling
looked_at_share = percent(power_cpu.cpu_both_ways.looked_at / entries)
most_edges_are_skipped = claim(power_cpu.cpu_both_ways.looked_at < entries / 5)
pulling_gain = times(gain(power.gpu_both_ways, power.gpu_edges))
pulling_pays = claim(gain(power.gpu_both_ways, power.gpu_edges) > 3)

# One launch
level_by_host = seconds(road.gpu_both_ways.seconds / road_levels)
level_on_gpu = seconds(road.gpu_cooperative.seconds / road_levels)
one_launch_pays = claim(gain(road.gpu_cooperative, road.gpu_both_ways) > 1.5)
road_over_cpu = times(gain(road.gpu_cooperative, road_cpu.best))
power_over_cpu = times(gain(power.gpu_cooperative, power_cpu.best))

# The CPU
cpu_threads_gain = times(gain(power_cpu.cpu_threads, power_cpu.cpu_serial))
cpu_pulling_gain = times(gain(power_cpu.cpu_both_ways, power_cpu.cpu_threads))
the_cpu_pulls_too = claim(gain(power_cpu.cpu_both_ways, power_cpu.cpu_threads) > 2)
