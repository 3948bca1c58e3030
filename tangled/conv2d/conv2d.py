# Tangled from the chapter conv2d; edit that.
from book.names import (
    Row,
    Rows,
    bars,
    claim,
    curves,
    figures,
    ladder,
    percent,
    results,
    table,
    times,
)

cpu = results("ladder", device="cpu")
gpu = results("ladder", device="gpu")


def ceiling(rows: Rows) -> Row:
    return min(rows.where(role="ceiling"), key=lambda r: r.rate)


def of_ceiling(r: Row, rows: Rows) -> str:
    return percent(r.rate / ceiling(rows).rate)


collapsed_of_ceiling = of_ceiling(cpu.largest.cpu_collapsed, cpu.largest)
registers_of_ceiling = of_ceiling(cpu.largest.cpu_registers, cpu.largest)
cpu_figure = bars(
    "cpu-ladder",
    cpu.largest.where(
        rung=["cpu_serial", "cpu_collapsed", "cpu_tiled", "cpu_registers", "cpu_madds"]
    ),
)
registers_beat_tiles = claim(
    cpu.largest.cpu_registers.rate > 3 * cpu.largest.cpu_tiled.rate
)
gpu_table = ladder("gpu", gpu.largest)

# Serial, and under threads
sweep = results("threads")
serial = sweep.where(rung="cpu_serial")
widths = sorted({r.dims[0] for r in serial})


def each_k(rows: Rows, w: int) -> list[Row]:
    return [r for r in rows if r.dims[0] == w]


widest = each_k(serial, widths[-1])
nine_over_three = times(widest[-1].seconds / widest[0].seconds)
time_grows_slowly = claim(widest[-1].seconds < 7 * widest[0].seconds)
serial_table = table(
    "serial",
    serial,
    ["$w$", *["$k = %d$" % r.dims[1] for r in widest]],
    [
        (str(w), *["%s (%.2f)" % (r.seconds, 2e9 / r.rate) for r in each_k(serial, w)])
        for w in widths
    ],
)
team = sweep.where(rung="cpu_collapsed")


def alone(r: Row) -> Row:
    return serial.where(size=r.size).best


def speed_up(r: Row) -> float:
    return alone(r).seconds / r.seconds


def speed_ups(rows: Rows, w: int) -> str:
    each = [speed_up(r) for r in each_k(rows, w)]
    return f"{min(each):.1f}–{max(each):.1f}"


corners = [
    r.size
    for w in (widths[0], widths[-1])
    for r in each_k(serial, w)
    if r.dims[1] in (3, 9)
]
threads_figure = curves(
    "threads",
    team.where(size=corners),
    x="workers",
    y=lambda r, t: alone(r).seconds / t,
    by=lambda r: "w = %d, k = %d" % r.dims,
)
over = team.where(workers=32)
threads_table = table(
    "threads",
    team,
    ["$w$", "1 thread", "2", "4", "8", "16", "32"],
    [(str(w), *(speed_ups(g, w) for g in team.by("workers"))) for w in widths],
)
efficiency_of_4 = percent(speed_up(team.largest.where(workers=4).best) / 4)
efficiency_of_16 = percent(speed_up(team.largest.where(workers=16).best) / 16)
efficiency_of_32 = percent(speed_up(over.largest.best) / 32)
crowded_over_best = times(over.smallest.best.seconds / team.smallest.best.seconds)
crowding_costs = claim(over.smallest.best.seconds > 1.5 * team.smallest.best.seconds)

# Schedules and tiles
dealt = results("schedules")


def slower(r: Row) -> str:
    return times(r.seconds / dealt.cpu_collapsed.seconds)


schedules_figure = bars("schedules", dealt)
rows_cost = slower(dealt.cpu_rows)
dynamic_rows_cost = slower(dealt.cpu_dynamic_rows)
cyclic_cost = slower(dealt.cpu_cyclic)
dynamic_cost = slower(dealt.cpu_dynamic)
single_elements_are_slow = claim(
    dealt.cpu_dynamic.seconds
    > 2 * dealt.cpu_cyclic.seconds
    > 4 * dealt.cpu_collapsed.seconds
)
tiles = results("tiles")
tiles_table = table(
    "tiles",
    tiles,
    [
        "Size",
        "Rows",
        *["Tiles of %d" % r.tile for r in tiles.largest.where(rung="cpu_tiled")],
    ],
    [(s.size, *[r.seconds for r in s]) for s in tiles.by("size")],
)
tiled_over_rows = times(tiles.largest.cpu_tiled.rate / tiles.largest.cpu_rows.rate)
tiles_do_nothing = claim(
    0.8 < tiles.largest.cpu_tiled.rate / tiles.largest.cpu_rows.rate < 1.25
)

# Registers and strips
registers_of_copy = of_ceiling(cpu.smallest.cpu_registers, cpu.smallest)
registers_over_tiled = times(
    cpu.largest.cpu_registers.rate / cpu.largest.cpu_tiled.rate
)
ceilings_change_places = claim(
    ceiling(cpu.smallest).rung == "cpu_copy"
    and ceiling(cpu.largest).rung == "cpu_madds"
)


def both(name: str, rows: Rows) -> object:
    """A ladder with three columns for each filter."""
    header = ["Rung"]
    for s in rows.by("size"):
        header += [f"$k = {s.first.dims[1]}$", "Spread", "Of ceiling"]
    lines = []
    for rung in rows.by("rung"):
        line: list[object] = [f"`{rung.first.rung}`"]
        for r in rung:
            share = "–" if r.no_output else of_ceiling(r, rows.where(size=r.size))
            line += [r.seconds, r.spread, share]
        lines.append(line)
    return table(name, rows, header, lines)


cpu_both_table = both("cpu", cpu)
cpu_side = cpu.first.dims[0]
strips_of_copy = of_ceiling(gpu.smallest.gpu_strips, gpu.smallest)
strips_of_madds = of_ceiling(gpu.largest.gpu_strips, gpu.largest)
gpu_both_table = both("gpu-both", gpu)
gpu_side = gpu.first.dims[0]

# Exercises
roofs = results("ceilings/ladder", device="gpu")
integer_ridge = roofs.gpu_int32.rate / roofs.gpu_copy.rate
k_at_the_ridge = figures((4 * roofs.gpu_int32.rate / roofs.gpu_copy.rate) ** 0.5, 2)

# A halo, and constant memory
nine = gpu.largest
halo_gain = times(nine.gpu_halo.rate / nine.gpu_plain.rate)
the_halo_gains_a_little = claim(1.1 < nine.gpu_halo.rate / nine.gpu_plain.rate < 2)
constant_gain = times(nine.gpu_constant.rate / nine.gpu_halo.rate)
constants_of_madds = of_ceiling(nine.gpu_constant, nine)
constants_are_not_enough = claim(nine.gpu_constant.rate < 1.3 * nine.gpu_halo.rate)
