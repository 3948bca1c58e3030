"""The compiler's sanitizers, which say where a reader's CPU code went wrong."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import tempfile
from functools import lru_cache
from pathlib import Path

HINT = "Look at the limits of its loops, and at the last row or block."
RACE_HINT = "Should a variable be private, or a reduction?"


@lru_cache(maxsize=None)
def archer() -> Path | None:
    """LLVM's tool that tells ThreadSanitizer how OpenMP's threads are ordered."""
    return max(Path("/usr/lib").glob("llvm-*/lib/libarcher.so"), default=None)


def thread_link_flags() -> str:
    """Archer needs LLVM's OpenMP library, which serves gcc's code too."""
    path = archer()
    return f"-L{path.parent} -Wl,-rpath,{path.parent} -lomp" if path else ""


def environment(megabytes: int) -> dict[str, str]:
    """A leak is no fault in an answer. Archer does nothing in other programs."""
    most = f"hard_rss_limit_mb={megabytes}"
    return {
        "ASAN_OPTIONS": f"detect_leaks=0 {most}",
        "TSAN_OPTIONS": f"ignore_noninstrumented_modules=1 halt_on_error=1 {most}",
        "OMP_TOOL_LIBRARIES": str(archer() or ""),
    }


@lru_cache(maxsize=None)
def available(kind: str) -> bool:
    """They need libraries of their own, and more addresses than some systems allow.

    `kind` is "address" or "thread". This program has no race, if Archer works.
    """
    if kind == "thread" and not archer():
        return False
    source = b"""int a[64]; int main(void) {
        for (int t = 0; t < 2; t++) {
            _Pragma("omp parallel for num_threads(2)")
            for (int i = 0; i < 64; i++) a[t ? 63 - i : i]++;
        } }"""
    flags = ["-fsanitize=address,undefined"]
    if kind == "thread":
        flags = ["-fsanitize=thread", *thread_link_flags().split()]
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder, "nothing"))
        compiler = shlex.split(os.environ.get("CC") or "cc")
        build = [*compiler, "-fopenmp", "-xc", "-", "-o", program, *flags]
        try:
            for command in (build, [program]):
                subprocess.run(
                    command,
                    input=source,
                    env={**os.environ, **environment(1000)},
                    capture_output=True,
                    check=True,
                    timeout=60,
                )
        except (OSError, subprocess.SubprocessError):
            return False
    return True


def race(errors: str) -> str:
    """The two accesses of ThreadSanitizer's report."""
    pattern = r"(?mi)^  (?:previous )?(?:atomic )?(read|write) of .*\n"
    found = re.findall(pattern + r" +#0 \S+ (.*?:\d+)", errors)
    sides = [(kind.lower(), place) for kind, place in found]
    if len(sides) < 2:
        return f"Two threads race for the same memory. {RACE_HINT}"
    (first, place), (second, other) = sides[:2]
    return (
        f"{place}: a race: this {first} is unordered with another thread's {second} "
        f"at {other}. {RACE_HINT}"
    )


def finding(errors: str) -> str:
    """A sanitizer's report in one line; empty if there is none."""
    if "ThreadSanitizer: data race" in errors:
        return race(errors)
    if undefined := re.search(r"(?m)^(.*?:\d+):\d+: runtime error: (.*)", errors):
        return f"{undefined[1]}: {undefined[2]}."
    kind = re.search(r"ERROR: AddressSanitizer: ([\w-]+)", errors)
    if not kind:
        return ""
    frames = re.findall(r"(?m)^ +#\d+ \S+ in \S+ (.*?:\d+)(?::\d+)?$", errors)
    place = next((f for f in frames if "sanitizer" not in f and "fortif" not in f), "")
    access = re.search(r"\b(READ|WRITE)\b", errors)
    what = f"a bad {access[1].lower()}" if access else "a bad use of memory"
    return f"{place}{place and ': '}{what} ({kind[1]}). {HINT}"
