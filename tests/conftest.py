"""What the tests share: running things, and scratch copies of the project."""

import csv
import io
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from book.grade import sandbox
from book.project import APPENDICES, files_under

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / (os.environ.get("BUILD") or "build")
GPUSIM = BUILD / "gpusim"
CHAPTERS = {
    path.stem[3:]: path
    for folder in ("", *APPENDICES)
    for path in sorted((ROOT / "chapters" / folder).glob("*.nw"))
}
SHARED_CHAPTERS = {"basics", "harness", "parperf", "readers"}
PROGRAMS = sorted(path.parent.name for path in ROOT.glob("tangled/*/program.mk"))

# The settings of the make that started the tests must not steer the ones they start.
SETTINGS = """MAKEFLAGS MFLAGS MAKELEVEL MACHINE BUILD ONLY FULL AGAIN FORCE WITHOUT
SANITIZE GPU_ARCH CUDA LINT GPUSIM AUTHOR HOSTFILE EXTRAS
CUDA_VISIBLE_DEVICES ONLY_TESTS""".split()
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in SETTINGS}
ENVIRONMENT.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
ENVIRONMENT["UNCONFINED"] = "1" if sandbox.obstacle() else ""
# A copy of the project need not compile again the C that this one has compiled.
ENVIRONMENT.setdefault("CCACHE_DIR", str(ROOT / "build/ccache"))


def pytest_collection_modifyitems(config, items):
    """`make test ONLY=` keeps the tests whose folder, file or case has that name."""
    names = os.environ.get("ONLY_TESTS", "").replace(",", " ").replace("_", "-").split()
    kept = set()
    for name in names:
        word = re.compile(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])")
        for item in items:
            place = re.sub(r"::\w+", " ", item.nodeid).replace("_", "-")
            kept.update([item] if word.search(place) else [])
    if names:
        config.hook.pytest_deselected(items=[x for x in items if x not in kept])
        items[:] = [item for item in items if item in kept]


def chapter_of(tangled_file):
    return re.search(r"from the chapter ([\w-]+);", tangled_file.read_text())[1]


def configured(name):
    """A setting of the build under test; empty if there is none."""
    path = BUILD / "config.mk"
    text = path.read_text() if path.exists() else ""
    found = re.search(rf"(?m)^{name} := '?(.*?)'?$", text)
    return found[1] if found else ""


HAS_HOPPER = "cuda_11." not in (BUILD / "config.mk").read_text()
# A copy of the project has no .toolkit folder, so it is told where nvcc is.
NVCC = [f"NVCC={ROOT / path}" for path in [configured("SIM_NVCC")] if path]


def suits_the_toolkit(source):
    """A test's program may say, for instance, "// Needs CUDA 12.4." """
    ours = re.search(r"cuda_(\d+)\.(\d+)", (BUILD / "config.mk").read_text())
    least = re.search(r"// Needs CUDA (\d+)\.(\d+)", source.read_text())
    return not least or [*map(int, ours.groups())] >= [*map(int, least.groups())]


def run(*command, cwd=ROOT, status=0, env=None, **options):
    """Run a command and check its exit status; `status=None` accepts any."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**ENVIRONMENT, **(env or {})},
        capture_output=True,
        text=True,
        errors="replace",
        timeout=900,
        **options,
    )
    if status is not None:
        assert done.returncode == status, done.stdout[-2000:] + done.stderr[-2000:]
    return done


def rows(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


def complaint(done):
    """The one line of error that a program printed."""
    lines = [line for line in done.stderr.splitlines() if not line.startswith("skip")]
    assert len(lines) == 1 and lines[0].startswith("error: "), done.stderr
    return lines[0]


def library_test(name, folder):
    """Builds one of the programs of tests/library/ for the simulator."""
    linked = (f"-I{BUILD}/include", BUILD / "lib/libparperf-sim.a", "-lgomp")
    source = ROOT / f"tests/library/{name}.cu"
    run(GPUSIM, "--card", "t4", source, *linked, "-o", folder / name)
    return folder / name


class Project:
    """A copy of the project, with those chapters that a test will change.

    Other code comes ready tangled: that of the whole book, or only the shared code.
    """

    def __init__(self, root, *chapters, whole=False):
        self.root = root
        shutil.copytree(ROOT / "tools", root / "tools")
        for name in ("Makefile", "build.mk", ".clang-format"):
            shutil.copy(ROOT / name, root)
        (root / "chapters").mkdir()
        for path in (CHAPTERS[name] for name in chapters):
            for file in [path, *path.with_suffix("").glob("*.nw")]:
                self.write(file.relative_to(ROOT), file.read_text())
        wanted = {*CHAPTERS} - {*chapters} if whole or chapters else SHARED_CHAPTERS
        for path in files_under(ROOT / "tangled"):
            if path.name != "MANIFEST" and chapter_of(path) in wanted:
                self.write(path.relative_to(ROOT), path.read_text())

    def make(self, *arguments, **options):
        return run("make", "WITHOUT=cuda", *NVCC, *arguments, cwd=self.root, **options)

    def read(self, name):
        return (self.root / name).read_text()

    def write(self, name, text):
        assert self.root.resolve() in (self.root / name).resolve().parents
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new, 1))

    def line_of(self, name, text):
        return self.read(name).partition(text)[0].count("\n") + 1

    def add_program(self, name, folder, declared):
        """Make a chapter of the files in tests/FOLDER, a chunk for each."""
        files = {p.name: p.read_text() for p in (ROOT / "tests" / folder).iterdir()}
        files["program.mk"] = declared + "\n"
        chunks = [
            f"<<{file}>>=\n{text.replace('<<', '@<<')}@\n"
            for file, text in sorted(files.items())
        ]
        self.write(f"chapters/50-{name}.nw", f"# {name}\n\n" + "".join(chunks))


@pytest.fixture(scope="module")
def book():
    """A reader's checkout of the whole book, made of links, so not to be edited.

    All of them share the grader's builds of the book's own programs.
    """
    shared = BUILD / "tests"
    shared.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=shared) as scratch:
        project = Project.__new__(Project)
        project.root = Path(scratch, "my book")
        (project.root / "build/grade").mkdir(parents=True)
        linked = "Makefile build.mk tools chapters tangled build/tangle"
        linked += " assignments docs"
        for name in linked.split():
            (project.root / name).symlink_to(ROOT / name)
        for name in ("book-plain", "book-address", "book-thread"):
            (shared / name).mkdir(exist_ok=True)
            for file in (name, f"{name}.lock"):
                (project.root / "build/grade" / file).symlink_to(shared / file)
        yield project


@pytest.fixture(scope="session")
def web_edition(tmp_path_factory):
    build = tmp_path_factory.mktemp("site")
    run("make", "html", "MACHINE=h100", f"BUILD={build}")
    return build / "html"


TOY = "chapters/10-toy.nw"


@pytest.fixture(scope="session")
def built_toy(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("toy"))
    shutil.copy(ROOT / "tests/toy.nw", project.root / TOY)
    project.make("run", "MACHINE=h100", "FULL=1")
    return project.root


@pytest.fixture
def toy(built_toy, tmp_path):
    """A one-chapter book, built and with reference results, in an awkward folder."""
    project = Project.__new__(Project)
    project.root = tmp_path / "it's a $book; (really)"
    shutil.copytree(built_toy, project.root)
    return project


@pytest.fixture
def course_data():
    folder = os.environ.get("COURSE_DATA")
    if not folder:
        pytest.skip("COURSE_DATA does not name the courses' test files")
    return ROOT / folder
