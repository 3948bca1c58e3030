"""What the tests share: running things, and scratch copies of the project."""

import csv
import io
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from book.grade import sandbox

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / (os.environ.get("BUILD") or "build")
GPUSIM = BUILD / "gpusim"
CHAPTERS = [path.stem[3:] for path in ROOT.glob("chapters/*.nw")]
PROGRAMS = sorted(path.parent.name for path in ROOT.glob("tangled/*/program.mk"))

# The settings of the make that started the tests must not steer the ones they start.
SETTINGS = """MAKEFLAGS MFLAGS MAKELEVEL MACHINE BUILD ONLY FULL AGAIN FORCE WITHOUT
SANITIZE GPU_ARCH CUDA LINT GPUSIM AUTHOR HOSTFILE EXTRAS
CUDA_VISIBLE_DEVICES""".split()
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in SETTINGS}
ENVIRONMENT.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
ENVIRONMENT["UNCONFINED"] = "1" if sandbox.obstacle() else ""
# A copy of the project need not compile again the C that this one has compiled.
ENVIRONMENT.setdefault("CCACHE_DIR", str(ROOT / "build/ccache"))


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
    """A copy of the project, with the harness and whichever chapters a test wants."""

    def __init__(self, root, *chapters):
        self.root = root
        shutil.copytree(ROOT / "tools", root / "tools")
        for name in ("Makefile", "build.mk", ".clang-format"):
            shutil.copy(ROOT / name, root)
        (root / "chapters").mkdir()
        if "simulator" in chapters:
            chapters += tuple(p.stem[3:] for p in ROOT.glob("chapters/*-sim-*.nw"))
        for name in chapters:
            path = next(ROOT.glob(f"chapters/??-{name}.nw"))
            # The chapters that it refers to may not be in this copy.
            text = re.sub(r'\{\{chapter\(".*?"\)\}\}', "a chapter", path.read_text())
            self.write(f"chapters/{path.name}", text)
        # The shared code comes ready tangled: its pages would be most of every PDF.
        for name in {"basics", "harness", "parperf", "readers"} - {*chapters}:
            for path in ROOT.glob(f"tangled/{name}/*"):
                if f"-{name}.nw; edit" in path.read_text():
                    self.write(path.relative_to(ROOT), path.read_text())

    def make(self, *arguments, **options):
        return run("make", "WITHOUT=cuda", *NVCC, *arguments, cwd=self.root, **options)

    def read(self, name):
        return (self.root / name).read_text()

    def write(self, name, text):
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
