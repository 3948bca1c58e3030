# Tangled from the chapter dependence; edit that.
from book.names import claim, results, table, times

orders = results("orders")
cpu = results("ladder")
loops = [
    "as written, $i$",
    "as written, $k$",
    "as written, $j$",
    "first nest, $i$",
    "second nest, $i$",
    "second nest, $k$",
    "third nest, $i$",
    "third nest, $j$",
    "interchanged, $j$",
    "interchanged, $i$",
]


def changed(n: int, order: int) -> int:
    return int(orders.where(loop=n, order=order).first.error)


def parallel(n: int) -> bool:
    return orders.where(loop=n).first.role != "demo"


orders_table = table(
    "orders",
    orders,
    ["Loop", "Verdict on paper", "Number", "Reversed", "Shuffled"],
    [
        (
            loops[n - 1],
            "parallel" if parallel(n) else "sequential",
            n,
            changed(n, 1),
            changed(n, 2),
        )
        for n in range(1, 11)
    ],
    left=2,
)
verdicts_hold = claim(
    all((changed(n, o) == 0) == parallel(n) for n in range(1, 11) for o in (1, 2))
)
interchanged_over_original = times(cpu.cpu_interchanged.rate / cpu.cpu_original.rate)
parallel_over_original = times(cpu.cpu_parallel.rate / cpu.cpu_original.rate)
times_table = table(
    "times",
    cpu,
    ["Stage", "Threads", "Time", "Spread", "Speed-up"],
    [
        (
            f"`{r.rung}`",
            r.workers,
            r.seconds,
            r.spread,
            times(r.rate / cpu.first.rate),
        )
        for r in cpu
    ],
)
