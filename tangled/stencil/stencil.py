# Tangled from the chapter stencil; edit that.
from book.names import (
    Row,
    Rows,
    bars,
    claim,
    curves,
    drawing,
    fit_line,
    ladder,
    percent,
    results,
    score,
    seconds,
    table,
    times,
)

gpu = results("ladder", device="gpu")
cpu = results("ladder", device="cpu")


def gain(rows: Rows, rung: str) -> float:
    copies = rows.where(rung=["cpu_copies", "gpu_copies"]).first
    return rows.where(rung=rung).best.rate / copies.rate


# The opening
side, steps = gpu.first.dims
gpu_over_copies = times(gain(gpu, "gpu_library"))
cpu_over_copies = times(gain(cpu, "cpu_library"))
both_pass_the_ceiling = claim(
    gain(gpu, "gpu_library") > 3 and gain(cpu, "cpu_library") > 2
)
picture = drawing("plate", results("picture"), 2.05)
gpu_figure = bars("gpu-ladder", gpu)
gpu_score = score(gpu)

# One step
gpu_step = results("step", device="gpu")
cpu_step = results("step", device="cpu")
plain_of_copy = percent(gain(gpu_step, "gpu_plain"))
columns_of_copy = percent(gain(gpu_step, "gpu_columns"))
gpu_step_is_a_copy = claim(gain(gpu_step, "gpu_columns") > 0.9)
cpu_plain_of_copy = percent(gain(cpu_step, "cpu_plain"))
cpu_streamed_of_copy = percent(gain(cpu_step, "cpu_streamed"))
plain_of_streamed = percent(cpu_step.cpu_plain.rate / cpu_step.cpu_streamed.rate)
cpu_step_is_a_copy = claim(gain(cpu_step, "cpu_streamed") > 0.9)

# Several steps in one trip
depths = results("depths")
tiled_over_copies = times(gain(gpu, "gpu_tiled"))
tiles_gain_little = claim(gain(gpu, "gpu_tiled") < 2)
depths_figure = curves(
    "depths",
    depths.where(rung=["gpu_tiled", "gpu_pipelined"]),
    x="depth",
    y=lambda r, t: depths.gpu_copies.seconds / t,
    height=2.1,
)
registers_win = claim(gain(gpu, "gpu_library") > 2 * gain(gpu, "gpu_tiled"))
cpu_over_streamed = times(cpu.cpu_library.rate / cpu.cpu_streamed.rate)
cpu_steps = cpu.first.dims[1]
cpu_table = ladder("cpu", cpu)
cpu_score = score(cpu)

# Among processes
tries = results("unsafe")
WAYS = {"shared": "Shared memory", "tcp": "TCP"}
unsafe_table = table(
    "unsafe",
    tries,
    ["Transport", *(f"{4 * g.first.dims[0]:,}" for g in tries.by("size"))],
    [
        (WAYS[g.first.transport], *("stuck" if r.stuck else "no" for r in g))
        for g in tries.by("transport")
    ],
)
long_rows_stick = claim(
    all(r.stuck for r in tries.largest) and not any(r.stuck for r in tries.smallest)
)
scaling = results("scaling")
echoes = results("attention/messages", transport="shared")
alpha, beta = fit_line((r.work, r.seconds) for r in echoes)


def per_step(r: Row) -> float:
    return r.seconds / r.dims[1]


def with_messages(g: Rows) -> float:
    talk = 2 * (alpha + 4 * g.first.dims[0] * beta) if g.first.workers > 1 else 0
    return per_step(g.cpu_silent) + talk


def scaling_row(g: Rows) -> tuple[object, ...]:
    parts = per_step(g.cpu_silent), with_messages(g), per_step(g.cpu_strips)
    return g.first.workers, g.first.dims[0], *map(seconds, parts)


by_ranks = scaling.by("workers")
scaling_table = table(
    "scaling",
    scaling,
    ["Scaling", "Ranks", "Side", "Computing", "Model", "Measured"],
    [("Strong", *scaling_row(g.largest)) for g in by_ranks]
    + [("Weak", *scaling_row(g.smallest)) for g in by_ranks],
)
messages_add_little = claim(
    all(
        per_step(g.largest.cpu_strips) < 1.15 * with_messages(g.largest)
        for g in by_ranks[:-1]
    )
)


def way(r: Row) -> str:
    return f"`{r.rung}`" + (f", halo {r.halo}" if r.get("halo") else "")


near = results("latency", transport="shared")
far = results("latency", transport="tcp")
latency_ranks = far.first.workers
latency_table = table(
    "latency",
    near + far,
    ["Rung", *WAYS.values()],
    [(way(a), seconds(per_step(a)), seconds(per_step(b))) for a, b in zip(near, far)],
)
deep_gain = times(far.cpu_deep.rate / far.cpu_strips.rate)
latency_decides = claim(
    far.cpu_deep.rate > 1.3 * far.cpu_strips.rate
    and far.where(halo=1).cpu_squares.rate < far.cpu_strips.rate
)

# On emulated hosts. A packet of 1514 bytes carries 1448.
hosts = results("hosts")
link, hosts_side = hosts.first.link, hosts.first.dims[0]
a_row = 32 * hosts_side * 1514 / 1448 / (1e6 * link)
row_time = seconds(a_row)


def modelled(r: Row) -> float:
    computing = per_step(hosts.where(nodes=r.nodes).cpu_silent)
    if r.rung == "cpu_overlapped":
        return float(max(computing, min(r.nodes - 1, 2) * a_row))
    return float(computing + (2 * a_row if r.nodes > 1 else 0))


sharing = hosts.where(role="beyond")
hosts_table = table(
    "hosts",
    hosts,
    ["Rung", "One host", "Two", "Model", "Four", "Model"],
    [
        (
            way(one),
            seconds(per_step(one)),
            *(seconds(f(r)) for r in more for f in (per_step, modelled)),
        )
        for one, *more in zip(*sharing.by("nodes"))
    ],
)
miss = max(abs(modelled(r) / per_step(r) - 1) for r in sharing.where(nodes=[2, 4]))
hosts_miss = percent(miss)
hosts_fit = claim(miss < 0.35)
one_host_wins = claim(sharing.best.nodes == 1)

# In the library
sizes = results("sizes")
sizes_table = table(
    "sizes",
    sizes,
    ["Side and steps", *(g.size for g in sizes.by("size"))],
    [("Speed", *(times(gain(g, "gpu_library")) for g in sizes.by("size")))],
)
gpu_table = ladder("gpu", gpu)
