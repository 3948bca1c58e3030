# Tangled from the chapter primes; edit that.
from book.names import (
    Row,
    claim,
    curves,
    percent,
    results,
    score,
    seconds,
    table,
    times,
)


def limit(r: Row) -> int:
    return r.dims[0]


def busy_lanes(rung: str) -> str:
    """In the rung's longest kernel."""
    r = max(results("profile", rung=rung), key=lambda r: int(r.warp_instructions))
    return percent(r.thread_instructions / 32 / r.warp_instructions)


# The opening
task = results("task")
one = results("one-core").first
gpu = results("ladder", device="gpu").first


def task_line(method: str, place: str, r: Row) -> tuple[object, ...]:
    return method, place, r.seconds, times(r.rate / task.cpu_openmp.rate)


directive_over_cores = times(task.gpu_openacc.rate / task.cpu_openmp.rate)
one_core_over_directive = times(one.rate / task.gpu_openacc.rate)
algorithm_beats_machine = claim(one.rate > task.gpu_openacc.rate)
gpu_limit = limit(gpu)
task_limit = limit(task.first)
task_table = table(
    "task",
    task,
    ["Method", "Runs on", "Time", "Speed-up"],
    [
        task_line(
            "Trial division", f"{task.cpu_openmp.workers} threads", task.cpu_openmp
        ),
        task_line("", "GPU", task.gpu_openacc),
        task_line("Sieve", "1 thread", one),
        task_line("", f"{task.cpu_sieve.workers} threads", task.cpu_sieve),
        task_line("", "GPU", task.gpu_sieve),
    ],
    left=2,
)

# Trial division
sizes = results("sizes", device="cpu")
serial = sizes.where(rung="cpu_serial")
tenfold = (
    serial.where(size="6000001").best.seconds / serial.where(size="600001").best.seconds
)
growth = times(tenfold)
growth_is_as_predicted = claim(20 < tenfold < 32)
threads_over_serial = times(
    sizes.largest.cpu_openmp.rate / sizes.largest.cpu_serial.rate
)

# What the directive gains
every = results("sizes")
whole = results("serial", size=task.first.size).first
directive_over_serial = times(whole.seconds / task.gpu_openacc.seconds)
startup = task.gpu_openacc.startup
waking = seconds(startup)
gain_with_waking = times(whole.seconds / (task.gpu_openacc.seconds + startup))
sizes_figure = curves("sizes", every, x=limit, y=lambda r, t: t, by=lambda r: r.rung)

# Its idle lanes
tally = results("divisions").first
tally_limit = limit(tally)
busy_predicted = percent(tally.busy)
busy_counted = busy_lanes("gpu_openacc")

# Its clauses
clauses = results("clauses")
variants = [
    "As in the task",
    "Without `collapse`",
    "With an atomic for the `reduction`",
    "Without `private`",
]
clauses_table = table(
    "clauses",
    clauses,
    ["The directive", "Time", "Count"],
    [(what, r.seconds, r.count) for what, r in zip(variants, clauses)],
)
clause_times = [r.seconds for r in clauses]
clauses_do_not_matter = claim(max(clause_times) < 1.1 * min(clause_times))

# The sieve on the CPU
cpu = results("ladder", device="cpu")
cpu_limit = limit(cpu.first)
sieve_of_primesieve = percent(cpu.cpu_sieve.rate / cpu.cpu_primesieve.rate)

# The sieve in CUDA
small = results("small")
small_limit = limit(small.first)
small_table = table(
    "small",
    small,
    ["A warp for each prime below", *(str(r.small) for r in small)],
    [("Time in ms", *(1e3 * r.seconds for r in small))],
)
at_the_ends = [small.where(small=p).first.seconds for p in (64, 100000)]
both_ends_lose = claim(small.best.seconds < 0.8 * min(at_the_ends))
best_line = small.best.small
bottom_is_broad = claim(small.where(small=256).first.seconds < 1.1 * small.best.seconds)
sieve_busy = busy_lanes("gpu_sieve")
gpu_score = score(results("ladder", device="gpu"))
ladder_rows = results("ladder")
gpu_over_primesieve = times(gpu.rate / ladder_rows.cpu_primesieve.rate)
gpu_is_far_ahead = claim(gpu.rate > 10 * ladder_rows.cpu_primesieve.rate)
