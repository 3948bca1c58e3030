"""Mark an assignment: is the file right, is it clean, and how fast is it?"""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Callable, Sequence

from book.grade import fence, guarded, sanitizers, speeds
from book.grade.answers import OWN, Work, at_line
from book.grade.assignments import COMMON, HIDDEN, Assignment, Level
from book.grade.marks import Mark, printable
from book.grade.trials import Failed, Outcome, Rungs, first_error, run
from book.grade.workshop import (
    NATIVE,
    SIMULATED,
    Built,
    DoesNotCompile,
    Files,
    Target,
    Workshop,
)
from book.project import TANGLED, BookError, digest, read_text
from book.run import machine, mpi

PROGRAM = "assignment"  # each is built under this name
HOME = TANGLED / PROGRAM
RENAMED = "#define solve your_solve\n"  # the harness has a solve of its own
# Whatever the machine and its owner's settings, the same run on the same card.
SIMULATOR = "--card h100 --workers 1"


def program_of(assignment: Assignment) -> Files:
    """The checker, around the file that the students start from."""
    shared = [COMMON / "assignment.h", *(COMMON / assignment.kind).iterdir()]
    own = [assignment.folder / name for name in ("solve.h", "job.def", "checker.c")]
    files = {HOME / path.name: read_text(path) for path in [*shared, *own]}
    start = read_text(assignment.start)
    files[HOME / f"yours{assignment.suffix}"] = RENAMED + start
    if assignment.kind == "openmp":
        files[HOME / "plain.c"] = f"#define solve plain_solve\n{start}"
    return files


class Marker:
    """Marks one assignment, for as many files as it is given."""

    def __init__(self, assignment: Assignment, scratch: Path) -> None:
        self.assignment, self.kind = assignment, assignment.kind
        has_gpu = self.kind == "cuda" and machine.describe()["gpu"] != "none"
        self.shop = Workshop(PROGRAM, has_gpu, scratch, program_of(assignment))
        self.has_gpu = has_gpu and "FOUND += cuda\n" in self.shop.settings
        if self.kind == "cuda" and not self.shop.can_simulate:
            raise BookError("this assignment needs the simulator; run make setup")
        if self.kind == "mpi" and not re.search(r"FOUND.* mpi\b", self.shop.settings):
            raise BookError("this assignment needs MPI; run make setup")
        self.target = SIMULATED if self.kind == "cuda" else NATIVE
        self.work, self.seeded = Work(), ["--seed", "1"]
        self.builds: dict[Target, Built] = {}
        self.found: dict[tuple[str, ...], speeds.Speed] = {}

    def take(self, file: str, text: str) -> None:
        for built in self.builds.values():
            shutil.rmtree(built.folder.parent)
        place = Path("answer", self.assignment.file)
        yours = HOME / f"yours{self.assignment.suffix}"
        files = {yours: RENAMED + at_line(1, OWN / place) + text, OWN / place: text}
        self.work = Work(files, {place: file}, objection=fence.misuse_in_file(text))
        self.builds, self.found = {}, {}
        # The same file always meets the same input, but cannot have it built in.
        self.seeded = ["--seed", str(int(digest(text), 16) % 10**9)]

    def mine(self, target: Target) -> Built:
        if self.work.objection:
            raise Failed(self.work.objection)
        if target not in self.builds:
            built = self.builds[target] = self.shop.build(self.work.files, target)
            if target == self.target:
                books = self.shop.books(target)
                self.work.objection = fence.misuse_by_file(built, books)
        return self.builds[target] if not self.work.objection else self.mine(target)

    def run(
        self,
        words: Sequence[str],
        rung: str = "yours",
        target: Target | None = None,
        simulator: str = SIMULATOR,
        sleepy: bool = False,
    ) -> Outcome:
        launch, arguments = mpi.split([*words])
        rungs = Rungs(rung, int(launch.get("ranks", 1)))
        built, settings = self.mine(target or self.target), {"GPUSIM": simulator}
        return run(built, rungs, *arguments, sleepy=sleepy, settings=settings)

    def checks(self) -> list[list[str]]:
        more = ["--threads", "1,3", "--sweep"] if self.kind == "openmp" else []
        lines: list[list[str]] = [[], *self.assignment.checks]
        return [
            [f"ranks={ranks}", "--check", *more, *words]
            for ranks in self.assignment.ranks
            for words in lines
        ]

    def hidden(self, unwatched: str) -> None:
        """Only the teacher hears how it failed, which might give the input away."""
        checks, built = self.assignment.hidden_checks, self.mine(self.target)
        if checks:
            shutil.copytree(self.assignment.folder / HIDDEN, built.folder / HIDDEN)
        try:
            for words in checks:
                launch, arguments = mpi.split(words)
                ranks = launch.get("ranks", self.assignment.ranks[-1])
                self.run([f"ranks={ranks}", "--check", *arguments], simulator=unwatched)
        except (Failed, guarded.Stopped) as why:
            print(f"  (hidden)   {printable(self.work.in_full(str(why)))}")
            raise Failed("It fails one of the hidden checks.") from None
        finally:
            shutil.rmtree(built.folder / HIDDEN, ignore_errors=True)

    def right(self) -> str:
        unwatched = f"{SIMULATOR} --no-check races,uninitialised"
        runs = [self.run(words, simulator=unwatched) for words in self.checks()]
        self.hidden(unwatched)
        return f"in {sum(len(each.rows) for each in runs)} awkward cases"

    def clean(self) -> str:
        if self.kind == "cuda":
            for words in self.checks():
                self.run(words)
            return "the simulator finds no race, and no use of an unset value"
        if self.kind == "mpi":
            self.run([f"ranks={self.assignment.ranks[-1]}", "--check"], "strictly")
            return "it needs no message to be buffered"
        kinds = list(filter(sanitizers.available, ["address", "thread"]))
        for kind in kinds:
            self.run(["--check", "--threads", "4"], target=Target("bin", kind))
        return f"under the sanitizers that work here: {', '.join(kinds) or 'none'}"

    def measure(self, level: Level) -> speeds.Speed:
        key = (level.measure, *level.run)
        if key not in self.found:
            words = [*level.run, *self.seeded, "--warm"]
            if level.measure == "busiest":
                self.found[key] = speeds.of_threads(self.run, words, level.limit)
            elif level.measure == "faster":
                own = self.mine(NATIVE).folder / "build/obj" / PROGRAM / "yours.c.o"
                self.found[key] = speeds.beside_plain(self.run, words, own)
            elif self.kind == "mpi":
                self.found[key] = speeds.on_network(self.run(words).rows[0])
            else:
                self.found[key] = self.estimate(level)
        return self.found[key]

    def estimate(self, level: Level) -> speeds.Speed:
        """The checks have been made, on smaller sizes, and would be slow here."""
        quickly = f"{SIMULATOR} --no-check races,uninitialised"
        words = [*level.run, *self.seeded, "--profile"]
        profile = self.run(words, simulator=quickly).rows
        real = self.run(level.run, target=NATIVE).rows[0] if self.has_gpu else None
        return speeds.by_estimate(profile, real)

    def fast_enough(self, level: Level) -> str:
        speed = self.measure(level)
        if speed.meets(level):
            return speed.words
        raise Failed(speeds.shortfall(speed, level))

    def judge(self, name: str, line: str, test: Callable[[], str]) -> Mark:
        mark = Mark(self.assignment.name, name, out_of=self.assignment.points[name])
        try:
            said, mark.passed = f"yes: {test()}", True
        except (Failed, guarded.Stopped) as why:
            said = f"NO: {why}"
        except DoesNotCompile as error:
            mark.compiler = self.work.in_full(str(error))
            said = f"NO: {first_error(mark.compiler)}"
        mark.say(line, self.work.in_full(said), label=name)
        return mark

    def mark(self, file: str, text: str) -> list[Mark]:
        """`file` is its name in messages. Speed counts once it is right and clean."""
        self.take(file, text)
        marks = [self.judge("right", "right", self.right)]
        marks += [self.judge("clean", "right", self.clean)] if marks[0].passed else []
        missed: set[tuple[str, ...]] = set()
        for level in self.assignment.levels if marks[-1].passed else []:
            if self.kind == "cuda" and missed - {level.run}:
                break  # so slow a kernel would take too long at another size
            marks.append(
                self.judge(level.name, "speed", lambda: self.fast_enough(level))
            )
            missed |= set() if marks[-1].passed else {level.run}
        return marks + untried(self.assignment, marks[-1].hole, len(marks))


def untried(assignment: Assignment, after: str, done: int) -> list[Mark]:
    why = {"right": f"NO: It is tried once the line {after} passes."}
    rest = [*assignment.points.items()][done:]
    return [Mark(assignment.name, name, said={**why}, out_of=n) for name, n in rest]


def mark_folder(assignment: Assignment, folder: Path, scratch: Path) -> list[Mark]:
    path = folder / assignment.file
    if not os.path.isfile(path):
        raise BookError(f"there is no {path}, which is the file that is graded")
    return Marker(assignment, scratch).mark(str(path), read_text(path))
