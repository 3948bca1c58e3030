# Tangled from the chapter machine; edit that.
from book.names import (
    Row,
    claim,
    curves,
    figures,
    percent,
    results,
    seconds,
    table,
    times,
)

SMS, LANES = 132, 128  # of the H100


def step(row: Row) -> float:
    return row.seconds / row.dims[0]


def cycles(row: Row) -> float:
    return float(step(row) * row.megahertz * 1e6)


# Hiding latency
chains = results("ladder", rung="gpu_chain")
chain_table = table(
    "chain",
    chains,
    ["Threads", *(str(r.threads) for r in chains)],
    [
        ["Cycles for a step", *(f"{cycles(r):.1f}" for r in chains)],
        ["Multiply-adds in a cycle", *(r.threads / cycles(r) for r in chains)],
    ],
)
chain_latency = f"{cycles(chains.first):.1f}"
four_warps_hide_it = claim(
    step(chains.where(threads=512).first) < 1.1 * step(chains.first)
)

# Occupancy
lingering = results("waves")
FIT = {1: 8, 40: 5, 100: 2}
waves_figure = curves(
    "waves",
    lingering,
    x="blocks",
    y=lambda r, t: t / lingering.first.seconds,
    by=lambda r: f"{r.shared} KiB of shared memory",
    height=2.2,
)
waves_are_as_predicted = claim(
    all(
        round(r.seconds / lingering.first.seconds) == -(-r.blocks // FIT[r.shared])
        for r in lingering
    )
)
juggling = results("ladder", rung="gpu_juggle")
spills_table = table(
    "spills",
    juggling,
    ["Values", *(str(r.values) for r in juggling)],
    [
        ["Registers", *(r.registers for r in juggling)],
        ["Bytes of local memory", *(r.spilled for r in juggling)],
        ["Multiply-adds in a cycle", *(1024 * r.values / cycles(r) for r in juggling)],
    ],
)
most_values = max(r.values for r in juggling)
spilled = juggling.where(values=most_values).first.rate / juggling.best.rate
spilled_share = percent(spilled)
spills_are_costly = claim(spilled < 0.3)

# Caches
chases = results("chase")
gpu = {r.bits: r for r in results("chase", device="gpu")}
cpu = {r.bits: r for r in results("chase", device="cpu")}
chase_figure = curves(
    "chase",
    chases,
    x=lambda r: 2.0 ** (r.bits - 10),
    y=lambda r, t: t / r.dims[0] * 1e9,
    by=lambda r: r.device.upper(),
)
a_gpu_waits_longer = claim(
    all(step(gpu[bits]) > step(cpu[bits]) for bits in (13, 20, 30))
)
memory_latency = seconds(step(gpu[30]))
madds_in_a_wait = figures(cycles(gpu[30]) * SMS * LANES / 1e6, 2)
l1_cycles, l2_cycles, memory_cycles = (
    round(cycles(gpu[bits])) for bits in (13, 22, 30)
)
three_levels = claim(8 * l1_cycles < 2 * l2_cycles < memory_cycles)
cpu_l1, cpu_memory = seconds(step(cpu[13])), seconds(step(cpu[30]))

# Latency under load
loaded = results("loaded")
wide = loaded.where(bytes=16)


def in_flight(row: Row) -> float:
    return float(32 * row.warps * row.bytes / 1e3)


idle_need = figures(3000e9 * step(gpu[30]) / SMS / 1e3, 2)
loaded_figure = curves(
    "loaded",
    loaded,
    x=in_flight,
    by=lambda r: f"{r.bytes} bytes for each thread",
    best=loaded.best.rate / 1e9,
    need=loaded.best.rate * step(gpu[30]) / SMS / 1e3,
)
shown = wide.where(warps=[1, 4, 8, 16, 24, 32, 48, 64])
loaded_table = table(
    "loaded",
    shown,
    ["Warps on each SM", *(str(r.warps) for r in shown)],
    [
        ["KB in flight on each", *(f"{in_flight(r):.1f}" for r in shown)],
        ["Latency, ns", *(round(step(r) * 1e9) for r in shown)],
        ["Bandwidth, GB/s", *(round(r.rate / 1e9) for r in shown)],
    ],
)
knee = min((r for r in loaded if r.rate > 0.9 * loaded.best.rate), key=in_flight)
knee_share, knee_latency = percent(knee.rate / loaded.best.rate), seconds(step(knee))
knee_bytes = int(in_flight(knee))
load_raises_latency = claim(step(knee) > 1.3 * step(gpu[30]))
one_float = loaded.where(bytes=4, warps=64).first.rate / loaded.best.rate
one_float_share = percent(one_float)
one_float_is_too_little = claim(one_float < 0.8)

# Scopes, and false sharing
rallies = [step(r) for r in results("ladder", rung="gpu_rally")]
in_block, in_device, in_system = map(seconds, rallies)
wider_scopes_cost_more = claim(3 * rallies[0] < rallies[1] < rallies[2])
counters = results("ladder", rung="cpu_counters")
cpu_workers = counters.first.workers
sharing_table = table(
    "sharing",
    counters,
    ["Bytes from counter to counter", *(str(r.apart) for r in counters)],
    [["Nanoseconds", *(step(r) * 1e9 for r in counters)]],
)
sharing_cost = times(counters.best.rate / counters.first.rate)
false_sharing_hurts = claim(counters.best.rate > 2 * counters.first.rate)
