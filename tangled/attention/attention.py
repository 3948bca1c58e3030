# Tangled from the chapter attention; edit that.
from book.names import (
    Row,
    Rows,
    bars,
    claim,
    curves,
    figures,
    fit_line,
    headline,
    ladder,
    log2,
    percent,
    results,
    seconds,
    table,
    times,
)

cpu = results("ladder", device="cpu")
ranks = cpu.cpu_fused.workers


def gain(a: Row, b: Row) -> str:
    return times(a.rate / b.rate)


fused_over_openblas = gain(cpu.cpu_fused, cpu.cpu_openblas)
fused_beats_openblas = claim(cpu.cpu_fused.rate > cpu.cpu_openblas.rate)
hybrid_over_pytorch = gain(cpu.cpu_hybrid, cpu.cpu_pytorch)
threads_beat_pytorch = claim(cpu.cpu_hybrid.rate > cpu.cpu_pytorch.rate)
ladder_figure = bars("cpu-ladder", cpu)
ladder_table = ladder("cpu", cpu, "workers")

# The course's versions, and the peer
shapes = results("dimensions")
base = shapes.smallest
keys_cost_more = claim(
    shapes.by("size")[3].cpu_serial.rate < shapes.by("size")[4].cpu_serial.rate
)
dimensions_table = table(
    "dimensions",
    shapes,
    [r"$m \times n \times d_k \times d_v$", "Flops", "Serial", "", "Fused", ""],
    [
        (
            s.size,
            times(s.first.work / base.first.work),
            *[
                c
                for r, b in zip(s, base)
                for c in (r.seconds, times(r.seconds / b.seconds))
            ],
        )
        for s in shapes.by("size")
    ],
)
mpi_over_serial = gain(cpu.cpu_mpi, cpu.cpu_serial)
mpi_traffic = figures(4 * cpu.cpu_mpi.rate / 1e9)
blocked_over_mpi = gain(cpu.cpu_blocked, cpu.cpu_mpi)
blocked_over_serial = gain(cpu.cpu_blocked, cpu.cpu_serial)
blocks_pay = claim(cpu.cpu_blocked.rate > 1.2 * cpu.cpu_mpi.rate)
simd_over_mpi = gain(cpu.cpu_simd, cpu.cpu_mpi)
both_over_blocked = gain(cpu.cpu_blocked_simd, cpu.cpu_blocked)
both_over_mpi = gain(cpu.cpu_blocked_simd, cpu.cpu_mpi)
vectors_gain_more_with_blocks = claim(
    cpu.cpu_blocked_simd.rate / cpu.cpu_blocked.rate
    > cpu.cpu_simd.rate / cpu.cpu_mpi.rate
)
blocks = results("blocks")
blocks_table = table(
    "blocks",
    blocks,
    ["Block", *[str(r.block) for r in blocks]],
    [("Time", *[r.seconds for r in blocks])],
)
openblas_over_both = gain(cpu.cpu_openblas, cpu.cpu_blocked_simd)
square_is_faster = claim(cpu.cpu_square_dgemm.rate > 1.2 * cpu.cpu_openblas.rate)

# The fused rung, and its scaling
strong = results("strong")


def phase(rows: Rows, name: str) -> Row:
    return rows.where(phase=name).best


most = strong.where(workers=max(r.workers for r in strong))
fused_of_square = percent(cpu.cpu_fused.rate / cpu.cpu_square_dgemm.rate)
fused_of_peak = percent(cpu.cpu_fused.rate / cpu.cpu_peak.rate)
share_of_messages = percent(
    1
    - phase(most, "compute").seconds / sum(r.seconds for r in most if r.phase != "all")
)
weak = results("weak")


def split(g: Rows) -> list[object]:
    return [
        (
            phase(g, name).seconds
            if g.first.workers > 1 or name in ("compute", "all")
            else "–"
        )
        for name in ("distribute", "compute", "gather", "all")
    ]


def whole(rows: Rows) -> float:
    return phase(rows, "all").seconds


one = strong.where(workers=1)
scaling_figure = curves(
    "scaling",
    sum(strong.by("workers")[1:], one.where(phase=["all", "compute"])),
    x="workers",
    y=lambda r, t: 1e3 * t,
    by=lambda r: r.phase,
)
strong_table = table(
    "strong",
    strong,
    [
        "Ranks",
        "Distribute",
        "Compute",
        "Gather",
        "All",
        "Speed-up",
        "Efficiency",
        "Over serial",
    ],
    [
        (
            g.first.workers,
            *split(g),
            times(whole(one) / whole(g)),
            percent(whole(one) / whole(g) / g.first.workers),
            times(cpu.cpu_serial.seconds / whole(g)),
        )
        for g in strong.by("workers")
    ],
)
weak_table = table(
    "weak",
    weak,
    ["Ranks", "$m$", "Distribute", "Compute", "Gather", "All", "Efficiency"],
    [
        (
            g.first.workers,
            g.first.dims[0],
            *split(g),
            percent(whole(weak.where(workers=1)) / whole(g)),
        )
        for g in weak.by("workers")
    ],
)
sent = phase(most, "distribute").seconds
computed = phase(one, "compute").seconds
distribution_grows = claim(sent > phase(strong.where(workers=2), "distribute").seconds)
ranks_at_balance = round(computed / sent)

# What a message costs
echoes = results("messages")


def fit(name: str) -> tuple[float, float]:
    return fit_line((r.work, r.seconds) for r in echoes.where(transport=name))


shared = fit("shared")
tcp = fit("tcp")


def cost(link: tuple[float, float], b: float) -> float:
    return link[0] + link[1] * b


messages_figure = curves(
    "messages",
    echoes,
    x="work",
    y="seconds",
    by=lambda r: "TCP" if r.transport == "tcp" else "shared memory",
    a0=shared[0],
    b0=shared[1],
    a1=tcp[0],
    b1=tcp[1],
)
shared_latency = seconds(shared[0])
shared_bandwidth = figures(1e-9 / shared[1])
tcp_latency = seconds(tcp[0])
tcp_bandwidth = figures(1e-9 / tcp[1])
tcp_is_slower = claim(tcp[0] > 2 * shared[0] and tcp[1] > shared[1])

# A model of a cluster
carried = results("transports")
dims = carried.first.dims
kv = 8 * dims[1] * (dims[2] + dims[3])
qr = 8 * dims[0] * (dims[2] + dims[3])


def talk(p: int, n: int, net: tuple[float, float]) -> float:
    """The messages of p ranks on n nodes, by the model."""
    return (
        log2(n) * cost(net, kv)
        + log2(p / n) * cost(shared, kv)
        + (p - p / n) * cost(net, qr / p)
        + (p / n - 1) * cost(shared, qr / p)
    )


def talked(name: str) -> float:
    return sum(
        r.seconds for r in carried.where(transport=name, phase=["distribute", "gather"])
    )


here = carried.first.workers
modelled_shared = seconds(talk(here, 1, tcp))
measured_shared = seconds(talked("shared"))
modelled_tcp = seconds(talk(here, here, tcp))
measured_tcp = seconds(talked("tcp"))
model_is_near = claim(
    0.5 < talk(here, 1, tcp) / talked("shared") < 1.5
    and 0.5 < talk(here, here, tcp) / talked("tcp") < 1.5
)
ethernet = (tcp[0], max(tcp[1], 8 / 10e9))


def modelled(p: int, n: int, net: tuple[float, float]) -> float:
    return computed / p + talk(p, n, net)


model_table = table(
    "model",
    None,
    ["Nodes", "Ranks", "Compute", "All, at TCP's rate here", "All, at 10 Gbit/s"],
    [
        (
            n,
            p,
            seconds(computed / p),
            seconds(modelled(p, n, tcp)),
            seconds(modelled(p, n, ethernet)),
        )
        for n, p in ((1, 16), (2, 16), (4, 16), (2, 32), (4, 64), (8, 128), (16, 256))
    ],
    left=0,
)
more_nodes_are_slower = claim(
    modelled(256, 16, ethernet) > modelled(64, 4, ethernet) > modelled(32, 2, ethernet)
)
hosts = results("hosts")
link = hosts.first.link
cable = fit_line((r.work, r.seconds) for r in results("links"))


def over_cables(g: Rows) -> tuple[float, float]:
    """The time of the messages, with a rank on each host: measured, and modelled."""
    (m, n, dk, dv), p = g.first.dims, g.first.nodes
    row = 8 * (dk + dv)
    measured = sum(r.seconds for r in g.where(phase=["distribute", "gather"]))
    return measured, log2(p) * cost(cable, n * row) + (p - 1) * cost(cable, m * row / p)


def miss_on(nodes: int) -> float:
    measured, model = over_cables(hosts.where(nodes=nodes))
    return abs(model / measured - 1)


hosts_table = table(
    "hosts",
    hosts,
    ["Hosts", "All", "Compute", "Messages", "Their model"],
    [
        (
            g.first.nodes,
            *(g.where(phase=phase).first.seconds for phase in ("all", "compute")),
            *(seconds(t) if g.first.nodes > 1 else "–" for t in over_cables(g)),
        )
        for g in hosts.by("nodes")
    ],
    left=0,
)
miss_on_two, miss_on_four = percent(miss_on(2)), percent(miss_on(4))
on_two, on_four = (over_cables(hosts.where(nodes=n))[0] for n in (2, 4))
four_over_two = times(on_four / on_two)
the_model_holds = claim(max(miss_on(2), miss_on(4)) < 0.15)
placed = results("nodes")
nodes_table = table(
    "nodes",
    placed,
    ["Nodes", "Ranks", "Distribute", "Compute", "Gather", "All"],
    [(g.first.nodes, g.first.workers, *split(g)) for g in placed.by("nodes")],
    left=0,
)

# One GPU
card = results("gpu-phases", rung="gpu_fused")
pytorch_alone = phase(results("gpu-phases", rung="gpu_pytorch"), "compute").seconds
gpu = results("ladder", device="gpu")
pytorch_with_transfers = gpu.gpu_pytorch.seconds
kernel_time = phase(card, "compute").seconds
kernel_rate = phase(card, "compute").rate
time_with_transfers = gpu.gpu_fused.seconds
worth_in_ranks = round(gpu.gpu_fused.rate / phase(one, "compute").rate)
gpu_beats_the_ranks = claim(phase(card, "all").rate > 16 * phase(one, "compute").rate)
moving = 1 - phase(card, "compute").seconds / phase(card, "all").seconds
moving_share = percent(moving)
transfers_cost_much = claim(moving > 1 / 3)

# For the README
readme = headline(
    f"Attention in doubles, {cpu.cpu_hybrid.workers} threads",
    cpu.cpu_hybrid,
    cpu.cpu_pytorch,
    "PyTorch, timed in turns with ours. "
    f"As {ranks} MPI ranks, with their messages, we have "
    + gain(cpu.cpu_fused, cpu.cpu_pytorch), in_readme=False)
