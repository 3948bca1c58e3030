"""What a reader's OpenMP or OpenACC directive does, beyond giving the right answer."""

from __future__ import annotations

import re

from book.project import digest

WHY = {
    "loop": "Without it, every gang runs all the iterations.",
    "collapse": "Without it, only the outer loop is shared out.",
    "private": "On a GPU the threads of a gang would share that variable.",
    "reduction": "Each thread needs a total of its own.",
}
SERIAL = {"seq", "serial", "self", "if(0)", "if(false)", "num_gangs(1)"}


def clauses_in(directive: str) -> list[str]:
    """One for each variable: private(a, b) is private(a) and private(b)."""
    clauses = []
    for name, inside in re.findall(r"(\w+)\s*(?:\(([^()]*)\))?", directive):
        operator, colon, names = "".join(inside.split()).rpartition(":")
        each = [f"{name}({operator}{colon}{x})" for x in names.split(",") if x]
        clauses += each or [name]
    return clauses


def wanted_by(answer: str) -> list[str]:
    """The clauses of the book's own directive. `kernels` may stand for `parallel`."""
    found = clauses_in(answer.replace("\\\n", " ").partition("acc")[2])
    return [clause for clause in found if clause != "parallel"]


def veiled(clause: str) -> str:
    """Enough to know it again, and to say what kind it is."""
    return f"{clause.partition('(')[0]} {digest(clause)}"


def missing_clauses(wanted: list[str], text: str) -> str:
    """On the host OpenACC runs one thread, so only its directive shows what it asks.

    `text` is the answer once it is preprocessed: no comments, no code left out.
    """
    each = map(clauses_in, re.findall(r"(?m)^\s*#pragma acc (.*)", text))
    given = {
        clause for clauses in each if not SERIAL & {*clauses} for clause in clauses
    }
    if not {"parallel", "kernels"} & given:
        return "No directive asks for the loops to run in parallel."
    given |= {*map(veiled, given)}
    lacking = [clause for clause in wanted if clause not in given]
    if not lacking:
        return ""
    kind = re.split("[( ]", lacking[0])[0]
    return f"The directive lacks a clause {kind}, or part of one. {WHY.get(kind, '')}"
