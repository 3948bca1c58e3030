# Tangled from the chapter tsp; edit that.
from book.names import (
    Row,
    Rows,
    claim,
    curves,
    drawing,
    figures,
    ladder,
    percent,
    results,
    seconds,
    table,
    times,
)

sampled = results("ladder", device="gpu")
cpu = results("ladder", device="cpu")
both = results("ladder")
shapes = results("shapes")


def over_published(r: Row) -> str:
    return times(r.rate / shapes.best.rate)


# The opening
tabled_over_published = over_published(sampled.gpu_tabled)
tries = results("seeds", device="gpu")
hits = sum(not r.error for r in tries)
took = sorted(r.seconds for r in tries)
try_count = len(took)
quickest = took[0]
slowest = took[-1]
median = took[try_count // 2]
tours = results("tours")
tours_figure = drawing("tours", tours, 2.05)
random_tours = int(tours.cpu_serial.work)
searched_over_random = times(tours.cpu_serial.length / tours.cpu_search.length)
ladder_table = ladder("gpu", sampled)
trials = int(sampled.first.work)

# The published kernel's two tricks
plain = sampled.gpu_plain
pinned = sampled.gpu_pinned
shared = sampled.gpu_shared
pinned_of_plain = percent(pinned.seconds / plain.seconds)
sharing_share = percent(1 - shared.seconds / plain.seconds)
tricks_gain_little = claim(
    abs(pinned.rate / plain.rate - 1) < 0.02 and 1 < shared.rate / plain.rate < 1.2
)

# The shape of the launch
even = shapes.where(block=512, grid=264).first
uneven = shapes.where(block=512, grid=336).first
sparse = shapes.where(block=256, grid=132).first
resident = even.resident
occupancy = percent(resident * 512 / 2048)
wave = even.slots
shapes_figure = curves(
    "shapes",
    shapes,
    x="grid",
    y="seconds",
    by=lambda r: f"blocks of {r.block}",
    height=2.3,
)
uneven_over_even = times(uneven.seconds / even.seconds)
uneven_is_as_predicted = claim(1.13 < uneven.seconds / even.seconds < 1.23)
sparse_of_best = percent(sparse.rate / shapes.best.rate)

# A faster sampler
profile = results("profile")


def instructions(r: Row) -> int:
    return round(32 * int(r.warp_instructions) / r.work)


published_instructions = instructions(profile.gpu_published)
packed_instructions = instructions(profile.gpu_packed)
tabled_instructions = instructions(profile.gpu_tabled)
packed_over_published = over_published(sampled.gpu_packed)
tabled_is_far_ahead = claim(sampled.gpu_tabled.rate > 3 * shapes.best.rate)
issued_in_a_second = 132 * 4 * 1.98e9
time_to_issue = seconds(profile.gpu_tabled.warp_instructions / issued_in_a_second)
packed_over_serial = times(cpu.cpu_packed.rate / cpu.cpu_serial.rate)

# How many trials are enough?
luck = results("luck")


def chance(r: Row) -> float:
    return float(1 - (1 - 1 / 1814400) ** r.work)


def luck_line(g: Rows) -> tuple[object, ...]:
    return int(g.first.work), percent(chance(g.first)), *(percent(r.lucky) for r in g)


luck_table = table(
    "luck",
    luck,
    ["Trials", "Predicted", *(f"`{g.first.rung}`" for g in luck.by("rung"))],
    [luck_line(g) for g in luck.by("work")],
    left=0,
)
luck_is_as_predicted = claim(all(abs(r.lucky - chance(r)) < 0.035 for r in luck))
every = results("every", device="gpu")
optimum = f"{every.gpu_every.length:.3f}"
sampling = results("sampling")
sampling_table = table(
    "sampling",
    sampling,
    ["Instance", *(r.instance for r in sampling)],
    [("Gap", *(percent(r.error) for r in sampling))],
)

# Local search
runs = results("search")


def outcome(r: Row) -> tuple[str, float]:
    return f"{r.error:.2%}" if r.error else "0", r.seconds


def near_the_best(r: Row) -> bool:
    return r.error < (0.01 if r.dims[0] > 100 else 1e-12)


def kicks_over_cpu(g: Rows) -> str:
    return times(g.gpu_search.rate / g.cpu_search.rate)


search_table = table(
    "search",
    runs,
    ["Instance", "Optimum", "CPU: gap", "time", "GPU: gap", "time"],
    [
        (
            g.first.instance,
            g.first.optimum,
            *outcome(g.cpu_search),
            *outcome(g.gpu_search),
        )
        for g in runs.by("instance")
    ],
)
search_is_near_the_best = claim(all(map(near_the_best, runs.where(device="gpu"))))
gpu_kicks_over_cpu = kicks_over_cpu(runs.largest)

# A hundred thousand cities
many = results("many")
many_kicks_over_cpu = kicks_over_cpu(many)
many_shorter = percent(1 - many.gpu_search.length / many.cpu_search.length)
gpu_tour_is_shorter = claim(many.gpu_search.length < many.cpu_search.length)

# The exercises
days_for_twenty = figures(4.2e16 / sampled.gpu_packed.rate / 86400, 2)
