"""Build the book's version of a program and a reader's, apart from each other.

The book's is built in a folder that every run shares, one run at a time. Each answer
then gets a copy of its own, made of hard links, in which only what it changes is
compiled again.
"""

from __future__ import annotations

import fcntl
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, Iterator

from book.grade import guarded, sandbox, sanitizers
from book.project import (
    TANGLED,
    BookError,
    build_folder,
    call,
    files_under,
    read_text,
    write_folder,
    write_text,
)
from book.tangle.expand import C_LIKE
from book.tangle.noweb import HELPER

Files = Dict[Path, str]  # texts, by their places in a build's folder

COMPILING = guarded.Limits(900, 4000, file_mebibytes=1024)


class DoesNotCompile(Exception):
    """Holds what the compiler said."""


@dataclass(frozen=True)
class Target:
    kind: str  # "sim" for the simulator, or "bin"
    sanitizer: str = ""  # "address" or "thread"


SIMULATED, NATIVE = Target("sim"), Target("bin")


@dataclass(frozen=True)
class Built:
    folder: Path
    name: str
    target: Target

    @property
    def program(self) -> Path:
        return Path("build", self.target.kind, self.name)

    @property
    def settings(self) -> str:
        return read_text(self.folder / "build/config.mk")

    def run(
        self,
        command: list[str],
        limits: guarded.Limits,
        environment: dict[str, str],
        given: bytes = b"",
    ) -> subprocess.CompletedProcess[str]:
        """Run a command in the folder. Only the compiler may write there."""
        writable = command[0] == "make"
        gpu = self.target == Target("bin") and not writable
        confined = sandbox.around(self.folder, self.settings, writable, gpu)
        environment = {**sandbox.environment(), **environment}
        done = guarded.run(
            [*confined, *command], self.folder, limits, environment, given
        )
        for home in (sandbox.INSIDE, self.folder.resolve()):
            done.stderr = re.sub(rf"(?<!\w){re.escape(str(home))}/", "", done.stderr)
        return done

    def make(self, goal: str = "") -> list[str]:
        words = ["make", "-s", f"-j{os.cpu_count() or 1}", "-f", "tools/compile.mk"]
        words += ["BUILD=build", "WARNINGS=-Wall -Wno-unused"]
        words += ["SIM=1" if self.target.kind == "sim" else "SIM=", "SIM_ARCHS=80"]
        words += ["STRICT=", f"SANITIZE={self.target.sanitizer}"]
        if self.target.sanitizer == "thread":
            words.append(f"LDFLAGS={sanitizers.thread_link_flags()}")
        return [*words, goal or str(self.program)]


def books_files() -> Files:
    paths = files_under(TANGLED)
    compiled = (p for p in paths if p.suffix in (*C_LIKE, ".mk") or p.name == HELPER)
    return {path: read_text(path) for path in compiled}


def link_tree(source: Path, copy: Path) -> None:
    """A file is only ever replaced whole, so neither tree can change the other."""
    shutil.copytree(source, copy, symlinks=True, copy_function=os.link)


class Workshop:
    """One run's builds of one program. They are in `scratch`, which is its alone.

    A program that is not the book's comes as `private` files. Nothing of it is left
    in the shared folder.
    """

    def __init__(
        self, name: str, with_cuda: bool, scratch: Path, private: Files = {}
    ) -> None:
        self.name, self.with_cuda, self.scratch = name, with_cuda, scratch
        self.book, self.private = books_files(), private
        self.books_builds: dict[Target, Built] = {}
        self.configured: dict[str, str] = {}
        with self.shared_folder(""):
            self.settings = self.configured[""]
        self.can_simulate = "CAN_SIMULATE" in self.settings

    @contextmanager
    def shared_folder(self, sanitizer: str) -> Iterator[Path]:
        folder = build_folder() / "grade" / f"book-{sanitizer or 'plain'}"
        folder.mkdir(parents=True, exist_ok=True)
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if sanitizer not in self.configured:
                self.configured[sanitizer] = self.configure(folder, sanitizer)
            write_text(folder / "build/config.mk", self.configured[sanitizer])
            yield folder

    def configure(self, folder: Path, sanitizer: str) -> str:
        without = [os.environ.get("WITHOUT", ""), "openblas primesieve cublas cusparse"]
        without += [] if self.with_cuda and not sanitizer else ["cuda"]
        without += ["mpi openacc"] if sanitizer else []
        settings = {"BUILD": str(folder / "build"), "WITHOUT": " ".join(without)}
        settings.update(STRICT="", SANITIZE=sanitizer)
        call(["sh", "tools/configure.sh"], env={**os.environ, **settings})
        return read_text(folder / "build/config.mk")

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch), "work")

    def books(self, target: Target) -> Built:
        if target in self.books_builds:
            return self.books_builds[target]
        built = Built(self.new_folder(), self.name, target)
        with self.shared_folder(target.sanitizer) as folder:
            kinds = (".mk", ".awk", ".flags", ".sh")
            rules = [path for path in Path("tools").iterdir() if path.suffix in kinds]
            files = {**self.book, **{path: read_text(path) for path in rules}}
            write_folder(folder, {folder / p: text for p, text in files.items()})
            (folder / ".toolkit").unlink(missing_ok=True)
            (folder / ".toolkit").symlink_to(Path(".toolkit").absolute())
            cache = os.environ.get("CCACHE_DIR") or Path("build/ccache").absolute()
            environment = {**sandbox.environment(), "CCACHE_DIR": str(cache)}
            try:
                goal = "harness" if self.private else ""
                call(built.make(goal), cwd=folder, env=environment)
            except BookError as error:
                raise BookError(f"the book's own version fails: {error}") from None
            link_tree(folder, built.folder)
        try:
            if self.private:
                self.compile(built, self.private)
        except DoesNotCompile as error:
            raise BookError(
                f"the assignment itself does not compile:\n{error}"
            ) from None
        self.books_builds[target] = built
        return built

    def build(self, files: Files, target: Target) -> Built:
        """The book's program, with these files in the place of its own."""
        built = Built(self.new_folder(), self.name, target)
        link_tree(self.books(target).folder, built.folder)
        try:
            self.compile(built, files)
        except DoesNotCompile:
            shutil.rmtree(built.folder.parent)
            raise
        return built

    def compile(self, built: Built, files: Files) -> None:
        for place, text in files.items():
            write_text(built.folder / place, text)
        try:
            uncached = ["CACHED_CC=$(CC)", "CACHED_NVCC=$(NVCC)"]
            done = built.run([*built.make(), *uncached], COMPILING, {})
        except guarded.Stopped as why:
            raise DoesNotCompile(f"The compiler was stopped. {why}") from None
        if done.returncode:
            said = (x for x in done.stderr.splitlines() if not x.startswith("make"))
            # nvcc writes FILE(LINE), where other tools write FILE:LINE.
            placed = (re.sub(r"^(\S.*?)\((\d+)\):", r"\1:\2:", x) for x in said)
            raise DoesNotCompile("\n".join(placed))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """It is beside the shared folders, since a hard link cannot leave its disk."""
    (build_folder() / "grade").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix="run-", dir=build_folder() / "grade"
    ) as name:
        yield Path(name)
