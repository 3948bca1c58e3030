# Tangled from the chapter simulator; edit that.
from book.names import Row, Rows, claim, percent, results, settings, table

names = [
    "load_requests",
    "load_sectors",
    "store_requests",
    "store_sectors",
    "shared_load_passes",
    "shared_store_passes",
    "atomic_requests",
]


def both(p: str) -> tuple[Rows, Rows]:
    return (results(p + "/counts"), results(p + "/profile"))


pairs = [pair for p in ["probes", "matmul", "sgemm"] for pair in zip(*both(p))]


def total(r: Row, ends: str) -> int:
    return sum(r.get(n) for n in names if n.endswith(ends))


def gap(s: Row, h: Row) -> float:
    """How far the simulator's counts are from the hardware's."""
    differences: int = sum(abs(s.get(n) - h.get(n)) for n in names)
    return differences / total(h, "")


agreement_table = table(
    "agreement",
    sum((both(p)[1] for p in ["matmul", "sgemm"]), both("probes")[1]),
    [
        "Kernel",
        "Size and settings",
        "Requests",
        "GPU",
        "Sectors",
        "GPU",
        "Wavefronts",
        "GPU",
        "Gap",
    ],
    [
        (
            f"`{s.kernel}`",
            s.size + ("; " if s.params else "") + settings(s),
            *[
                total(r, ends)
                for ends in ["requests", "sectors", "passes"]
                for r in (s, h)
            ],
            percent(gap(s, h)) if gap(s, h) else "none",
        )
        for s, h in pairs
    ],
    left=2,
)
close = [s for s, h in pairs if gap(s, h) <= 0.02]
odd = [(s, h) for s, h in pairs if s.kernel == "tiled"][0]
launches = len(pairs)
close_launches = len(close)
equal_launches = sum(gap(s, h) == 0 for s, h in pairs)
all_but_one_agree = claim(len(close) == len(pairs) - 1)
merged_of_counted = percent(odd[1].shared_load_passes / odd[0].shared_load_passes)
loads_are_merged = claim(
    odd[1].shared_load_passes * 160 == odd[0].shared_load_passes * 120
)
