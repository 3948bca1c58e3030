"""Numbers and foreign text, written as Markdown."""

from __future__ import annotations

import math
import re
import unicodedata

NBSP = "\u00a0"
RATE_UNITS = {"flop": "FLOP", "op": "OP"}


def escape(text: str) -> str:
    """Make text from a results file or a machine inert in Markdown and LaTeX."""
    text = unicodedata.normalize("NFKD", " ".join(text.split()))
    text = "".join(c for c in text if not unicodedata.combining(c))
    text = re.sub(r"[^ -~]", "?", text)
    return re.sub(r"""[\\`*_{}\[\]<>#$|~^&@!"']|(?<=-)-|:(?=/)""", r"\\\g<0>", text)


def figures(x: float, digits: int = 3) -> str:
    """A number rounded to so many significant figures, without an exponent."""
    if x == 0 or not math.isfinite(x):
        return f"{x:g}"
    x = float(f"{x:.{digits}g}")
    places = digits - 1 - math.floor(math.log10(abs(x)))
    return f"{x:,.{max(places, 0)}f}"


def scientific(x: float) -> str:
    if x == 0 or not math.isfinite(x):
        return f"{x:g}"
    mantissa, exponent = f"{x:.1e}".split("e")
    return f"${mantissa} \\times 10^{{{int(exponent)}}}$"


def seconds(x: float) -> str:
    for unit, scale in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if x >= 0.9995 * scale:
            return f"{figures(x / scale)}{NBSP}{unit}"
    return f"{figures(x * 1e9)}{NBSP}ns"


def rate(x: float, unit: str) -> str:
    return f"{figures(x / 1e9)}{NBSP}G{RATE_UNITS.get(unit, unit)}/s"


def amount_of_bytes(x: float) -> str:
    power = min(int(math.log2(max(x, 1))) // 10, 3)
    unit = ("bytes", "KiB", "MiB", "GiB")[power]
    return f"{x / 1024**power:.4g}{NBSP}{unit}"


def times(ratio: float) -> str:
    return f"{figures(ratio, 2)}×" if ratio < 0.995 else f"{figures(max(ratio, 1))}×"


def percent(ratio: float) -> str:
    if ratio < 0.0005:
        return "\\<0.1%"
    return f"{100 * ratio:.0f}%" if ratio >= 0.095 else f"{100 * ratio:.1f}%"
