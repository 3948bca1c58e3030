"""What a reader's OpenMP or OpenACC directive does, beyond giving the right answer."""

from __future__ import annotations

import re

WHY = {
    "loop": "Without it, every gang runs all the iterations.",
    "collapse": "Without it, only the outer loop is shared out.",
    "private": "On a GPU the threads of a gang would share that variable.",
    "reduction": "Each thread needs a total of its own.",
}
SERIAL = {"seq", "serial", "self", "if(0)", "if(false)", "num_gangs(1)"}


def clauses_in(directive: str) -> list[str]:
    """One for each variable: private(x, y) is private(x) and private(y)."""
    clauses = []
    for name, inside in re.findall(r"(\w+)\s*(?:\(([^()]*)\))?", directive):
        operator, colon, names = "".join(inside.split()).rpartition(":")
        each = [f"{name}({operator}{colon}{x})" for x in names.split(",") if x]
        clauses += each or [name]
    return clauses


def missing_clauses(wanted: str, text: str) -> str:
    """On the host OpenACC runs one thread, so only its directive shows what it asks.

    `text` is the answer once it is preprocessed: no comments, no code left out.
    """
    each = map(clauses_in, re.findall(r"(?m)^\s*#pragma acc (.*)", text))
    given = {
        clause for clauses in each if not SERIAL & {*clauses} for clause in clauses
    }
    if not {"parallel", "kernels"} & given:
        return "No directive asks for the loops to run in parallel."
    lacking = [clause for clause in clauses_in(wanted) if clause not in given]
    if not lacking:
        return ""
    why = WHY.get(lacking[0].partition("(")[0], "")
    return f"The directive lacks {lacking[0]}. {why}".strip()
