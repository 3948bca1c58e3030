"""Keep an answer from the book's own rungs, its reference results and its checker.

Around the answer, macros give those things names that lead nowhere. Afterwards we look
at what the compiled answer links to, which no trick of spelling can hide.
"""

from __future__ import annotations

import re
from pathlib import Path

from book.grade.declarations import declarations, words_in
from book.grade.exercise import Hole
from book.grade.workshop import Built
from book.project import TANGLED, call, files_under, read_text
from book.run.programs import kernel_files
from book.tangle.expand import C_LIKE

RENAMED = "not_yours_"
FOR_ALL = set("allocate die knob now remark skip_rung team_rank team_size".split())
REFERENCES = {"expected", "expected_count", "due"}
ATTRIBUTES = "alias constructor destructor ifunc init_priority section weakref".split()
PROCESSES = re.compile(
    r"_?v?[Ff]ork|clone|daemon|system|popen|posix_spawnp?|exec\w+|syscall|ptrace"
    r"|dl\w+|gpusim_\w+|options|tally"
)
INLINE = {"static", "inline", "template", "__device__", "ANYWHERE", "INLINE"}
SYSTEM_HEADER = re.compile(
    r"\s*#\s*include\s*<((sys|cuda|cuda/std|cooperative_groups)/)?[\w.]+>.*", re.S
)


def refusal(name: str) -> str:
    return f"It uses {name}, which an answer to this hole may not use."


def renamed_in(message: str) -> str:
    """The cause of a compiler's complaint, if that is a name behind the fence."""
    found = re.search(rf"{RENAMED}(\w+)", message)
    return refusal(found[1]) if found else ""


def forbidden_names(program: str, hole: Hole, enclosing: str) -> set[str]:
    """`enclosing` is the function that has the hole, with the book's answer in it."""
    files = [*kernel_files(program), *files_under(TANGLED / "harness")]
    texts = [read_text(path) for path in files if path.suffix in C_LIKE]
    doers, allowed = set(), {*FOR_ALL, *words_in(enclosing)}
    for each in (each for text in texts for each in declarations(text)):
        if not each.function and "RUNG" not in each.text:
            allowed |= words_in(each.text)  # macros call them, or members share names
        elif {"job", "__global__"} & words_in(each.head) or not INLINE & {*each.outer}:
            doers.add(each.function if each.text.endswith("}") else "")
    entries = r"RUNG\(([cg]pu_\w+)|\b(pp_\w+)\("
    called = {a or b for text in texts for a, b in re.findall(entries, text)}
    named = (doers - allowed) | (called - words_in(enclosing)) | REFERENCES
    attributes = {form for name in ATTRIBUTES for form in (name, f"__{name}__")}
    return {*filter(str.isidentifier, named | attributes), *hole.without}


def fence(names: set[str]) -> tuple[str, str]:
    """The lines to put before an answer, and after it."""
    before = "".join(f"#define {name} {RENAMED}{name}\n" for name in sorted(names))
    return before, "".join(f"#undef {name}\n" for name in sorted(names))


def misuse_of_directives(code: str, names: set[str]) -> str:
    """An answer could otherwise lift the fence, or include a file of the book's."""
    spliced = re.sub(r"\\[ \t]*\n", "", code)
    spliced = re.sub(r"(?s)/\*.*?\*/", " ", spliced).replace("%:", "#")
    for line in re.findall(r"(?m)^\s*#.*", spliced.replace("??=", "#")):
        if re.match(r"\s*#\s*(include|import)", line):
            if not SYSTEM_HEADER.fullmatch(line):
                return f"It may include only the system's headers: {line.strip()}"
        elif re.match(r"\s*#\s*(undef|define|pragma)", line):
            if lifted := names & {*re.findall(r"\w+", line)[1:3]}:
                return refusal(min(lifted))
    return ""


def symbols(path: Path, *which: str) -> set[str]:
    listing = call(["nm", "--portability", "--extern-only", *which, str(path)])
    return set(re.findall(r"(?m)^([^ @]+)", listing))


def misuse_of_symbols(mine: Built, books: Built, names: set[str]) -> str:
    """Look at each object that was compiled again."""
    taken = symbols(books.folder / books.program)
    for path in sorted(mine.folder.glob("build/*obj/**/*.o")):
        original = books.folder / path.relative_to(mine.folder)
        if not original.exists() or path.samefile(original):
            continue
        for name in sorted(symbols(path, "-u") - symbols(original, "-u")):
            if name in names or PROCESSES.fullmatch(name):
                return refusal(name)
        defined = symbols(path, "--defined-only") - symbols(original, "--defined-only")
        if clash := {name for name in defined & taken if not name.startswith("_Z")}:
            return f"It defines {min(clash)}, which the program already has."
    return ""
