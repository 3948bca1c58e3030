"""AddressSanitizer and UBSan, which say where a reader's CPU code went wrong."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import tempfile
from functools import lru_cache
from pathlib import Path

# A leak is no fault in an answer.
ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0"}
HINT = "Look at the limits of its loops, and at the last row or block."


@lru_cache(maxsize=None)
def available() -> bool:
    """They need libraries of their own, and more addresses than some systems allow."""
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder, "nothing"))
        compiler = shlex.split(os.environ.get("CC") or "cc")
        build = [*compiler, "-fsanitize=address,undefined", "-xc", "-", "-o", program]
        try:
            for command in (build, [program]):
                subprocess.run(
                    command,
                    input=b"int main(void) { return 0; }",
                    env={**os.environ, **ENVIRONMENT},
                    capture_output=True,
                    check=True,
                    timeout=60,
                )
        except (OSError, subprocess.SubprocessError):
            return False
    return True


def finding(errors: str) -> str:
    """A sanitizer's report in one line; empty if there is none."""
    if undefined := re.search(r"(?m)^(.*?:\d+):\d+: runtime error: (.*)", errors):
        return f"{undefined[1]}: {undefined[2]}."
    kind = re.search(r"ERROR: AddressSanitizer: ([\w-]+)", errors)
    if not kind:
        return ""
    frames = re.findall(r"(?m)^ +#\d+ \S+ in \S+ (.*?:\d+)(?::\d+)?$", errors)
    place = next((f for f in frames if "sanitizer" not in f and "fortif" not in f), "")
    place = place.replace(f"{Path.cwd()}/", "")
    access = re.search(r"\b(READ|WRITE)\b", errors)
    what = f"a bad {access[1].lower()}" if access else "a bad use of memory"
    return f"{place}{place and ': '}{what} ({kind[1]}). {HINT}"
