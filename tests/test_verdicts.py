"""Plausible answers to the holes, and the line of the grade that each must fail."""

import csv
import os
import re
from pathlib import Path

import pytest
from conftest import CHAPTERS, ROOT, Project

COUNTED = """unsigned standing_here = 0;
for (unsigned w = t; w < (s.bits + 31) / 32; w += THREADS)
    standing_here += __popc(standing(crossed[w], w, s.bits));
"""
# The program, the hole, the line that fails (none if it passes), and the code.
ANSWERS = {
    "one thread adds": (
        "reduction",
        "tree",
        "technique",
        "for (unsigned k = 1; t == 0 && k < blockDim.x; k++) part[0] += part[k];",
    ),
    "from a power of two": (
        "reduction",
        "tree",
        "",
        """unsigned half = 1;
        while (2 * half < blockDim.x) half *= 2;
        for (; half; half /= 2) {
            if (t < half && t + half < blockDim.x) part[t] += part[t + half];
            __syncthreads();
        }""",
    ),
    "one warp loads": (
        "transpose",
        "four-each",
        "technique",
        """for (unsigned r = 0; y == 0 && r < ROWS; r++) {
            unsigned i = i0 + r;
            bool inside = i < s.rows && j0 + x < s.columns;
            tile[r][x] = inside ? conjugate(in[i * s.ld_in + j0 + x]) : T{};
        }""",
    ),
    "an atomic for each thread": (
        "primes",
        "count",
        "technique",
        COUNTED + "atomicAdd(total, (unsigned long long)standing_here);",
    ),
    "another shuffle": (
        "operators",
        "scan",
        "",
        """for (unsigned gap = 1, me = threadIdx.x % 32; gap < 32; gap *= 2) {
            auto below = __shfl_sync(~0U, x, me >= gap ? me - gap : 0);
            if (me >= gap) x += below;
        }""",
    ),
    "plain loops": (
        "sgemm",
        "block",
        "speed",
        """if (0) one_tile(0, 0, 0, 0, 0, 0, 0, 0, 0);
        for (size_t i = i0; i < smaller(m, i0 + tall); i++)
            for (size_t j = j0; j < smaller(p, j0 + wide); j++) {
                float dot = k0 ? g->c[i * g->ldc + j] : 0;
                for (size_t k = k0; k < k0 + depth; k++)
                    dot += g->a[i * g->lda + k] * g->b[k * g->ldb + j];
                g->c[i * g->ldc + j] = dot;
            }""",
    ),
}
# Those of CASES that compute a wrong result.
WRONG = "never-shrinks plain-add no-reset power-of-two".split()


def outside_answers():
    folder = Path(ROOT, os.environ.get("CASES") or "absent", "answers")
    for path in sorted(folder.glob("*.txt")):
        first, _, code = path.read_text().partition("\n")
        heading = re.match(r"// (.+), hole (.+?): must (\w+)", first)
        program, hole, must = heading.groups()
        line = "right" if path.stem.endswith(tuple(WRONG)) else "any"
        yield path.stem, (program, hole, line if must == "fail" else "", code)


ALL = {**ANSWERS, **dict(outside_answers())}


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    root = tmp_path_factory.mktemp("verdicts")
    book = Project(root / "book", *CHAPTERS)
    for name, (program, hole, _, code) in ALL.items():
        marked = f"// BEGIN {hole}\n{code}\n// END {hole}\n"
        book.write(f"class/{name}/{program}/answer.c", marked)
    book.make("tangle", "grade", "SUBMISSIONS=class", "CSV=marks.csv")
    rows = csv.DictReader(book.read("marks.csv").splitlines())
    return {(row["student"], row["hole"]): row for row in rows}


@pytest.mark.parametrize("name", ALL)
def test_an_answer_gets_its_verdict(marks, name):
    _, hole, line, _ = ALL[name]
    row = marks[name, hole]
    assert row["passed"] == ("no" if line else "yes"), row
    if line not in ("", "any"):
        assert row[line].startswith("NO:") and "compile" not in row[line], row
