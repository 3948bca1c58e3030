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


# An assignment's file may call only these, beside the compiler's own helpers. So it
# reads no file, starts no process, and cannot bring a GPU's data to the host.
FOR_A_FILE = re.compile(
    r"(__)?(m|c|re|aligned_)alloc|posix_memalign|free|(__)?(mem|str)\w+|qsort\w*"
    r"|(__)?(f?printf|f?puts|f?putc|putchar|fwrite|fflush)(_chk)?|std(out|err)"
    r"|(sqrt|cbrt|pow|exp2?|log2?|log10|a?(sin|cos|tan)h?|sincos|atan2|hypot|erfc?"
    r"|[fl]?abs|floor|ceil|l?l?round|l?l?rint|trunc|fm(a|in|ax|od)|ldexp|frexp)[fl]?"
    r"|abort|exit|bsearch|s?rand(_r)?|clock(_gettime)?|__errno_location"
    r"|G?OMP_\w+|omp_\w+|timed_\w+|o?mpi_\w+|MPI_(Get_count|Comm_rank|Comm_size)"
    r"|MPI_STATUS\w+|cuda(LaunchKernel\w*|Func[GS]etAttributes?"
    r"|GetLastError|PeekAtLastError|GetErrorString|DeviceSynchronize|GetDevice"
    r"|DeviceGetAttribute|GetDeviceProperties\w*|Occupancy\w+|Memset|MemsetAsync)"
    r"|__cuda\w+|__(assert_fail|stack_chk_fail|dso_handle|popcount\w+|u?(div|mod)ti3)"
    r"|atexit|__cxa_\w+|__gxx_\w+|_Unwind_Resume|_GLOBAL_OFFSET_TABLE_|_Z(n|d)[wal]\w+"
)
WHY_NOT = {
    "cuda": "Only kernels may work on the data, in the memory that you are given.",
    "MPI": "Use the messages between two ranks that network.h lists.",
}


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


def misuse_in_file(text: str) -> str:
    """An assignment's file, before it is compiled."""
    own = re.sub(r'(?m)^\s*#\s*include\s*"(solve|network)\.h".*', "", text)
    return misuse_of_directives(own, set())


def waits_for_others(ptx: str) -> bool:
    """Is there a loop that only looks at one word of global memory, again and again?"""
    loops = re.findall(
        r"(?ms)^(\$L__\w+):$((?:(?!^\$L__BB).)*?)\bbra(?:\.uni)?\s+\1;", ptx
    )
    looks = r"\b(ld\.(volatile|acquire|relaxed)|atom)(?![.\w]*\.(shared|cas))"
    moves_on = r"\b(st\.|add\.s64|mad\.wide|mul\.wide|ld\.global|ld\.shared)"
    return any(re.search(looks, x) and not re.search(moves_on, x) for _, x in loops)


def misuse_by_file(mine: Built, books: Built) -> str:
    """The same once it is, whichever way it spelt a name."""
    (path,) = mine.folder.glob("build/*obj/assignment/yours.c*.o")
    for name in sorted(symbols(path, "-u")):
        if not FOR_A_FILE.fullmatch(name) or PROCESSES.fullmatch(name):
            why = [words for start, words in WHY_NOT.items() if start in name]
            return " ".join([f"It uses {name}, which an assignment may not.", *why])
    original = books.folder / path.relative_to(mine.folder)
    taken = symbols(books.folder / books.program) - symbols(original, "--defined-only")
    if clash := {x for x in symbols(path, "--defined-only") & taken if x[:2] != "_Z"}:
        return f"It defines {min(clash)}, which the program already has."
    if waits_for_others(path.read_bytes().decode(errors="replace")):
        return (
            "A loop in one of its kernels waits for another block. The estimate "
            "cannot see such waiting, so end the kernel there and launch another."
        )
    code = call(["objdump", "--disassemble", str(path)])
    if re.search(r"(?m)\t(syscall|sysenter|svc|int +\$0x80)\b", code):
        return "It calls the operating system directly, which an assignment may not."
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
