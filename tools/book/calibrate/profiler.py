"""The constants of gpusim's model, each from the probe that isolates it.

The chapter "estimates" explains the probes, and the sum that is done for each.
"""

from __future__ import annotations

from math import comb

from book.run import experiments
from book.run.programs import experiments as experiments_of
from book.run.results import Record

DATA, CHAPTER, CHUNK = "probes.csv", "sim-profile", "the measured constants"
KEPT = ("hardware", "build", "rung", "size", "params", "seconds", "library")
CHAINS = {
    "ARITHMETIC": "float",
    "DOUBLE": "double",
    "SPECIAL": "special",
    "SHUFFLE": "shuffle",
    "SHARED": "shared",
    "BARRIER": "barrier",
}
TABLE_BITS = {"L1": 10, "L2": 18, "MEMORY": 28}
IN_L2, IN_MEMORY, SCATTERED, ADJACENT = 21, 28, 1, 32
STEPS_OF_AN_ADDRESS = 4  # that a chain of loads takes between them


def measure() -> list[Record]:
    probes = [
        x for x in experiments_of("estimates") if x.name in ("rates", "latencies")
    ]
    rows = [row for x in probes for row in experiments.measure(x, "full", set())[0]]
    return [{column: row[column] for column in KEPT} for row in rows]


def rivals(power: int) -> float:
    """When 32 lanes each pick one of two words: the mean of the crowd's size^power."""
    return float(sum(comb(32, n) * max(n, 32 - n) ** power for n in range(33)) / 2**32)


class Probes:
    def __init__(self, rows: list[Record]) -> None:
        self.rows = {(r["rung"][4:], r["params"]): r for r in rows}  # the largest size
        single = [r for r in rows if (r["rung"], r["size"]) == ("gpu_launches", "1")][0]
        self.launch = float(single["seconds"])
        self.sms, self.clock, self.bus = map(float, single["library"].split()[::2])

    def seconds(self, rung: str, params: str = "") -> float:
        """For each operation."""
        row = self.rows[rung, params]
        return (float(row["seconds"]) - self.launch) / int(row["size"])

    def request(self, rung: str, bits: int, run: int) -> float:
        """The cycles between the requests of any two warps, on the whole GPU."""
        return 32 * self.clock * self.seconds(rung, f"bits={bits} run={run}")


def waits(probes: Probes) -> dict[str, float]:
    found = {
        name: probes.clock * probes.seconds(f"{chain}_chain")
        for name, chain in CHAINS.items()
    }
    address = STEPS_OF_AN_ADDRESS * found["ARITHMETIC"]
    for name, bits in TABLE_BITS.items():
        cycles = probes.clock * probes.seconds("load_chain", f"bits={bits}")
        found[name] = cycles - address
    return found


def rates(probes: Probes) -> dict[str, list[float]]:
    def of_an_sm(rung: str, bits: int, run: int) -> float:
        return probes.sms * probes.request(rung, bits, run)

    moves = ("loads", "stores")
    stream = probes.request("loads", IN_MEMORY, ADJACENT)  # of 128 bytes
    load, store = (4 * probes.request(x, IN_MEMORY, SCATTERED) / stream for x in moves)
    alone = of_an_sm("shared_floats", 10, ADJACENT)
    crowded = of_an_sm("shared_floats", 1, SCATTERED)
    retry = (crowded - alone * rivals(1)) / (rivals(2) - rivals(1))
    start = probes.sms * probes.clock * probes.seconds("blocks", "threads=256")
    return {
        "L2_LINE[]": [of_an_sm(x, IN_L2, SCATTERED) / 32 for x in moves],
        "L2_SECTOR[]": [of_an_sm(x, IN_L2, ADJACENT) / 4 for x in moves],
        "LINE_AS_BYTES[]": [load, store - load],
        "STREAM_SHARE": [128 * probes.clock / stream / probes.bus],
        "ATOMIC_TURN": [of_an_sm("float_atomics", IN_L2, SCATTERED) / 32],
        "QUEUE_TURN": [probes.request("int_atomics", 1, SCATTERED) / rivals(1)],
        "FLOAT_TURN": [probes.request("float_atomics", 1, SCATTERED) / rivals(1)],
        "SWAP_CYCLES": [alone - retry],
        "RETRY_CYCLES": [retry],
        "BLOCK_START": [start],
        "LAUNCH_SECONDS": [probes.launch],
    }


def fit(rows: list[Record], present: str) -> list[str]:
    probes = Probes(rows)
    lines = [f"    {name}_WAIT = {round(x)}," for name, x in waits(probes).items()]
    lines = ["enum {", *lines, "};"]
    for name, values in rates(probes).items():
        value = ", ".join(f"{x:.3g}" for x in values)
        value = f"{{{value}}}" if name.endswith("[]") else value
        lines += [f"static const double {name} = {value};"]
    return lines
