# Tangled from the chapter operators; edit that.
from book.names import claim, percent, results, score, table, times

cpu = results("ladder", device="cpu")
gpu = results("ladder", device="gpu")
cpu_table = table(
    "cpu",
    cpu,
    ["Rung", "Computes", "Threads", "Time", "Spread", "GB/s"],
    [
        (f"`{r.rung}`", what, r.workers, r.seconds, r.spread, r.rate / 1e9)
        for r, what in [
            (cpu.cpu_original, "the recurrence"),
            (cpu.cpu_private, "the recurrence"),
            (cpu.cpu_sums, "running sums"),
            (cpu.cpu_copy, "a copy"),
        ]
    ],
    left=2,
)
recurrence_score = score(cpu.where(rung=["cpu_original", "cpu_private", "cpu_copy"]))
orders = results("orders")


def changed(n: int, order: int) -> int:
    return int(orders.where(loop=n, order=order).first.error)


private_over_original = times(cpu.cpu_private.rate / cpu.cpu_original.rate)
orders_table = table(
    "orders",
    orders,
    ["Loop", "Verdict on paper", "Reversed", "Shuffled", "Interleaved"],
    [
        (
            "as written, $i$",
            "sequential",
            changed(1, 1),
            changed(1, 2),
            int(orders.cpu_interleaved.error),
        ),
        ("as written, $j$", "sequential", changed(2, 1), changed(2, 2), "–"),
        ("privatized, $i$", "parallel", changed(3, 1), changed(3, 2), "–"),
    ],
    left=2,
)
verdicts_hold = claim(
    changed(1, 1) == changed(1, 2) == 1
    and changed(2, 1) > 1
    and changed(2, 2) > 1
    and changed(3, 1) == changed(3, 2) == 0
    and orders.cpu_interleaved.error > 1
)
gpu_rows = gpu.first.dims[0]
scan_of_copy = percent(gpu.gpu_scan.rate / gpu.gpu_copy.rate)
scan_is_near_a_copy = claim(gpu.gpu_scan.rate > 0.8 * gpu.gpu_copy.rate)
