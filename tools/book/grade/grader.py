"""`make grade`: is each hole right, does it use the technique, and is it fast?"""

from __future__ import annotations

import math
import re
import shutil
from pathlib import Path
from typing import Callable

from book.grade import answerless, directives, fence, guarded, sanitizers
from book.grade.answers import Work, setting_of, whole_folder
from book.grade.exercise import (
    DECLARATION,
    EXERCISES,
    Hole,
    books_answer,
    exercise_names,
    holes_of,
    locate,
    read_holes,
)
from book.grade.marks import Mark, Measure
from book.grade.speeds import estimated, kernels_in
from book.grade.trials import ENDED_EARLY, Failed, checked, first_error, run
from book.grade.workshop import (
    NATIVE,
    SIMULATED,
    Built,
    DoesNotCompile,
    Target,
    Workshop,
    scratch_folder,
)
from book.project import TANGLED, BookError, build_folder, replacing
from book.run import machine
from book.run.programs import kernel_files
from book.run.results import Record
from book.weave import text

ALLOWANCE = 1.25  # times the book's count
# There are many fair ways to share the work, or to pass values round a warp.
ALLOWANCES = {"longest_warp": 2.0, "shuffles": 2.0}
BUSIEST_THREAD = 0.65  # of the time of all four; a fair share is 0.25
TRIES = 3  # for code that seems too slow, in case the machine was busy
COALESCE = "Neighbouring lanes of a warp should {} neighbouring addresses."
BANKS = "Either it {}s more often, or lanes of a warp want different words of one bank."
WIDER = "{} each number once, and several at a time if they are adjacent."
COMBINE = "Combine values within a thread, a warp or a block first."
OVERLAP = "Give a piece's three steps one stream, and the next piece another."
ADVICE = {
    "launches": ("launches", "Do more in each kernel."),
    "load_requests": ("loads from global memory", WIDER.format("Load")),
    "store_requests": ("stores to global memory", WIDER.format("Store")),
    "load_sectors": (
        "sectors loaded",
        f"The loads do not coalesce, or some are not needed. {COALESCE.format('read')}",
    ),
    "store_sectors": (
        "sectors stored",
        f"The stores do not coalesce. {COALESCE.format('write')}",
    ),
    "shared_load_passes": ("wavefronts to read shared memory", BANKS.format("read")),
    "shared_store_passes": ("wavefronts to write shared memory", BANKS.format("write")),
    "atomic_requests": ("atomic requests", COMBINE),
    "atomics": ("atomic operations", COMBINE),
    "shuffles": ("shuffles", "Double the distance at each step."),
    "chain_launches": ("kernels that must run in turn", OVERLAP),
    "chain_bytes": ("bytes that must be copied in turn", OVERLAP),
    "longest_warp": (
        "requests by the busiest warps",
        "A block ends with its busiest warp. Share the work among all the threads.",
    ),
}


def cases_in(rows: list[Record]) -> list[tuple[str, ...]]:
    return [(row["rung"], row["size"], row["params"]) for row in rows]


class NoAnswer(Failed):
    """The book's own answer is not in a handout."""


class Grader:
    def __init__(self, name: str, scratch: Path) -> None:
        self.name = name
        self.has_gpu = machine.describe()["gpu"] != "none"
        self.shop = Workshop(holes_of(name)[0].program or name, self.has_gpu, scratch)
        self.has_gpu &= "FOUND += cuda\n" in self.shop.settings
        self.books = self.shop.books
        self.due: dict[str, list[Record]] = {}  # the book's own checks of each hole
        self.work = Work()
        self.builds: dict[Target, Built] = {}

    def take(self, work: Work) -> None:
        """Judge this from now on, and remove what was built of the last."""
        for built in self.builds.values():
            shutil.rmtree(built.folder.parent)
        self.work, self.builds = work, {}

    def mine(self, target: Target) -> Built:
        work = self.work
        if work.objection:
            raise Failed(work.objection)
        if target not in self.builds:
            built = self.builds[target] = self.shop.build(work.files, target)
            if work.forbidden:
                books = self.books(target)
                if found := fence.misuse_of_symbols(built, books, work.forbidden):
                    raise Failed(found)
        return self.builds[target]

    def books_rows(self, target: Target, hole: Hole, *words: str) -> list[Record]:
        """A run of the book's answer. A handout has only the rows of some."""
        if not answerless.is_handout():
            return run(self.books(target), hole, *words).rows
        runs = answerless.facts_of(self.name, hole.name)["runs"]
        if answerless.key_of(words) not in runs:
            raise NoAnswer("this copy has no answer to compare with")
        return list(runs[answerless.key_of(words)])

    def target_for(self, hole: Hole) -> Target:
        """The simulator checks a kernel more strictly than a GPU does."""
        on_gpu = "gpu_" in hole.rungs
        if on_gpu and not self.shop.can_simulate and not self.has_gpu:
            raise BookError("a kernel needs the simulator or a GPU; run make setup")
        return SIMULATED if on_gpu and self.shop.can_simulate else NATIVE

    def right(self, hole: Hole, code: str) -> str:
        """A lone answer must make the very checks that the book's program does."""
        target = self.target_for(hole)
        options = ["--check", *(["--grid-limit", "2"] if target == SIMULATED else [])]
        unwatched = self.sanitize(hole, code, options)
        rows = checked(self.mine(target), hole, options)
        if self.work.forbidden:
            if hole.name not in self.due:
                self.due[hole.name] = checked(self.books(target), hole, options)
            if cases_in(rows) != cases_in(self.due[hole.name]):
                raise Failed(ENDED_EARLY)
        return f"yes: on {len({row['size'] for row in rows})} awkward sizes{unwatched}"

    def sanitize(self, hole: Hole, code: str, options: list[str]) -> str:
        """Run CPU code under the sanitizers, and say what could not be looked for."""
        if re.search("gpu_|_openacc", hole.rungs) or hole.ranks > 1:
            return ""
        kinds = ["address", *(["thread"] if hole.shared or "omp" in code else [])]
        for kind in filter(sanitizers.available, kinds):
            threads = ["--threads", "4"] if kind == "thread" else []
            checked(self.mine(Target("bin", kind)), hole, options + threads)
        missing = " or ".join(kind for kind in kinds if not sanitizers.available(kind))
        return f" (there is no {missing} sanitizer here)" if missing else ""

    def technique(self, hole: Hole, code: str, mark: Mark) -> str:
        found = [self.clauses(hole, code)] if hole.clauses else []
        found += [self.shared(hole)] if hole.shared else []
        found += [self.breaks(hole)] if hole.breaks else []
        for counters, arguments in hole.counts if self.shop.can_simulate else []:
            try:
                found += self.counts(hole, counters, arguments, mark)
            except NoAnswer as why:
                found.append(f"not counted, for {why}")
        if hole.counts and not self.shop.can_simulate:
            found.append("not counted, for there is no simulator here")
        return f"yes: {'; '.join(found) or 'this hole asks only for the right answer'}"

    def clauses(self, hole: Hole, code: str) -> str:
        command = ["cc", "-E", "-P", "-fopenacc", "-xc", "-"]
        given = re.sub(r"(?m)^\s*#\s*include.*", "", code).encode()[:60_000]
        limits = guarded.Limits(guarded.patience(), guarded.most_megabytes())
        seen = self.mine(NATIVE).run(command, limits, {}, given).stdout
        if answerless.is_handout():
            wanted = answerless.facts_of(self.name, hole.name)["clauses"]
        else:
            wanted = directives.wanted_by(books_answer(self.name, hole))
        if lacking := directives.missing_clauses(wanted, seen):
            raise Failed(lacking)
        return "its directive has the clauses that a GPU needs"

    def shared(self, hole: Hole) -> str:
        arguments = [*hole.shared, "--warm", "--threads", "4"]
        busiest = run(self.mine(NATIVE), hole, *arguments, sleepy=True).busiest
        found = f"the busiest of four threads does {busiest:.0%} of the work"
        if busiest > BUSIEST_THREAD:
            raise Failed(f"{found}. Is the loop shared among them?")
        return found

    def breaks(self, hole: Hole) -> str:
        rows = run(self.mine(NATIVE), hole, "--check", *hole.breaks).rows
        if any(float(row["error"]) == 0 for row in rows):
            raise Failed("The loop named as sequential can run in any order.")
        return "its sequential loop needs its order"

    def counts(
        self, hole: Hole, counters: list[str], arguments: list[str], mark: Mark
    ) -> list[str]:
        books = self.books_rows(SIMULATED, hole, "--count", *arguments)
        mine = run(self.mine(SIMULATED), hole, "--count", *arguments).rows
        books, mine = (
            [row for row in rows if row["kernel"].startswith(hole.kernel)]
            for rows in (books, mine)
        )
        found, faults = [], []
        for counter in counters:
            ours, theirs = (sum(int(r[counter]) for r in x) for x in (mine, books))
            what, advice = ADVICE[counter]
            mark.counts.append(Measure(what, ours, theirs))
            found.append(f"{ours:,} {what} (the book: {theirs:,})")
            if ours > ALLOWANCES.get(counter, ALLOWANCE) * theirs:
                faults.append(f"{found[-1]}. {advice}")
        if faults:
            raise Failed(" ".join(faults))
        return found

    def estimate(self, hole: Hole) -> str:
        """The simulator's guess at the two times. Only a wrong result fails here."""
        if not hole.estimate:
            return ""
        try:
            words = ["--profile", *hole.estimate]
            books = kernels_in(self.books_rows(SIMULATED, hole, *words))
            mine = kernels_in(run(self.mine(SIMULATED), hole, *words).rows)
        except Failed as why:
            if " is wrong at " in str(why):
                raise
            return f"; nor estimated: {why}"
        ours, theirs = (sum(map(estimated, rows)) for rows in (mine, books))
        return (
            f"; estimated for an H100 at {books[0]['size']}: {text.seconds(ours)}, "
            f"bound by {max(mine, key=estimated)['limit'] or 'nothing'} "
            f"(the book: {text.seconds(theirs)})"
        )

    def speed(self, hole: Hole, mark: Mark) -> str:
        if not hole.time:
            return "not timed"
        if "gpu_" in hole.rungs and not self.has_gpu:
            return f"not timed, for there is no GPU here{self.estimate(hole)}"
        ours = theirs = math.inf
        for _ in range(TRIES):
            try:
                books = self.books_rows(NATIVE, hole, *hole.time)[0]
            except NoAnswer as why:
                mine = run(self.mine(NATIVE), hole, *hole.time).rows[0]
                taken = text.seconds(float(mine["seconds"]))
                return f"{taken} at {mine['size']}; not judged, for {why}"
            except Failed as why:
                return f"not timed, for the book's own version cannot run here: {why}"
            mine = run(self.mine(NATIVE), hole, *hole.time).rows[0]
            ours = min(ours, float(mine["seconds"]))
            theirs = min(theirs, float(books["seconds"]))
            if ours <= hole.slowest * theirs:
                break
        mark.seconds = Measure(f"time at {mine['size']}", ours, theirs)
        found = (
            f"{text.seconds(ours)} at {mine['size']} against {text.seconds(theirs)}, "
            f"which is {text.times(theirs / ours)} the book's speed"
        )
        if ours > hole.slowest * theirs:
            raise Failed(
                f"{found}. It may take {hole.slowest:g} times as long at most. Does it "
                "work as the task describes, and can its innermost loop use vectors?"
            )
        return found

    def grade(self, hole: Hole, code: str) -> Mark:
        """Judge one hole of the work that was last taken. `code` is its text."""
        mark = Mark(self.name, hole.name)
        tests: dict[str, Callable[[], str]] = {
            "right": lambda: self.right(hole, code),
            "technique": lambda: self.technique(hole, code, mark),
            "speed": lambda: self.speed(hole, mark),
        }
        for name, test in tests.items():
            try:
                mark.say(name, test())
            except (Failed, guarded.Stopped) as why:
                mark.say(name, f"NO: {self.work.in_full(str(why))}")
                return mark
            except DoesNotCompile as error:
                mark.compiler = self.work.in_full(str(error))
                mark.say(name, f"NO: {first_error(mark.compiler)}")
                return mark
        mark.passed = True
        return mark


def drawn_on(name: str) -> list[str]:
    """The other exercises whose holes are in files that this one compiles."""
    files = kernel_files(holes_of(name)[0].program or name)
    return [
        other
        for other in exercise_names()
        if other != name
        if any(
            TANGLED / setting_of(other, x.name).place in files for x in holes_of(other)
        )
    ]


def work_in(folder: Path, grader: Grader) -> Work:
    """In a handout, other chapters' holes are filled by the reader's own answers."""
    work = whole_folder(folder, grader.shop.book)
    for other in drawn_on(folder.name) if answerless.is_handout() else []:
        if (EXERCISES / other).is_dir():
            theirs = whole_folder(EXERCISES / other, grader.shop.book)
            work.files.update(theirs.files)
            work.shown.update(theirs.shown)
    return work


def grade_folder(folder: Path) -> list[Mark]:
    """The reader's own program, with whatever they have changed in it."""
    holes, marks = read_holes(folder / DECLARATION), []
    with scratch_folder() as scratch:
        grader = Grader(folder.name, scratch)
        grader.take(work_in(folder, grader))
        for hole in holes:
            place, code = locate(folder, hole)
            print(f"{hole.name} ({place})", flush=True)
            marks.append(grader.grade(hole, code))
        if built := grader.builds.get(SIMULATED):
            with replacing(build_folder() / "grade/sim" / folder.name) as partial:
                shutil.copy(built.folder / built.program, partial)
    if answerless.is_handout() and not all(mark.passed for mark in marks):
        if others := drawn_on(folder.name):
            print(f"This program also uses your answers to: {', '.join(others)}.")
    return marks
