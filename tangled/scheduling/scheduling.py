# Tangled from the chapter scheduling; edit that.
from book.names import Row, bars, claim, curves, ladder, results, seconds, times

rows = results("ladder")
cpu = results("ladder", device="cpu")
gpu = results("ladder", device="gpu")


def step(r: Row) -> str:
    return seconds(r.seconds / r.work)


def cycles(r: Row) -> int:
    return round(1.98e9 * r.seconds / r.work)


def nanoseconds_a_task(r: Row, time: float) -> float:
    return 1e9 * time / r.work


# The opening
serial_over_warp = times(rows.cpu_serial.rate / rows.gpu_warp.rate)
cpu_is_far_ahead = claim(rows.cpu_serial.rate > 5 * rows.gpu_warp.rate)
ladder_figure = bars("ladder", rows, nanoseconds_a_task)
tasks = int(rows.first.work)
ladder_table = ladder("ladder", rows)

# Work and span
cpu_tasks = int(cpu.first.work)
work_over_span = times(1 + cpu.first.looks / cpu_tasks)
cpu_step = step(cpu.first)

# A thread for each core
cores = results("cores")
cores_step = step(gpu.gpu_cores)
cores_cycles = cycles(gpu.gpu_cores)
lone_step = step(results("cores", device="gpu").smallest.gpu_cores)
cores_figure = curves(
    "cores",
    cores,
    x=lambda r: r.dims[0],
    y=nanoseconds_a_task,
    by=lambda r: r.rung,
    height=2,
)
more_cores_are_slower = claim(
    cores.largest.gpu_cores.seconds > 1.2 * cores.smallest.gpu_cores.seconds
)

# One warp
warp_over_cores = times(gpu.gpu_warp.rate / gpu.gpu_cores.rate)
warp_cycles = cycles(gpu.gpu_warp)
warp_is_ahead = claim(gpu.gpu_warp.rate > 2 * gpu.gpu_cores.rate)
