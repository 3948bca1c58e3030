"""What readers wrote against an earlier release still builds, runs and is graded."""

import os
import re
import shutil
from pathlib import Path

import pytest
from conftest import BUILD, CHAPTERS, ROOT, Project, configured, rows, run

RELEASE = "d4bd350"
# Between them: borrowed files, cases as text, counts and a GPU's scratch space.
EXERCISES = os.environ.get("EXERCISES", "coalescing scheduling").split()


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    if not shutil.which("git") or run("git", "show", RELEASE, status=None).returncode:
        pytest.skip("the project's history is not here")
    root = tmp_path_factory.mktemp("release")
    run("git", "archive", "-o", root / "all.tar", RELEASE)
    run("tar", "-xf", "all.tar", cwd=root)
    return root


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("today"), *CHAPTERS)
    project.make("tangle")
    return project


def test_every_released_c_file_compiles_with_todays_harness(release, tmp_path):
    """So every header, type, member and function that one of them used is kept."""
    for folder in (release / "tangled").iterdir():
        if (folder / "program.mk").exists():
            (tmp_path / folder.name).symlink_to(folder)
    libraries = configured("KNOWN").split()
    flags = [f"-DHAVE_{name}=0" for name in libraries] + ["-D_DEFAULT_SOURCE"]
    files = [p for f in tmp_path.iterdir() for p in f.glob("*.c")]
    files = [p for p in files if p.stem not in [*libraries, "helper"]]
    assert len(files) > 80
    strict = ["-std=c11", "-fopenmp", "-Wall", "-Werror", "-Wno-psabi"]
    run("cc", "-fsyntax-only", *strict, *flags, f"-I{tmp_path}", "-Itangled", *files)


def test_every_released_function_of_the_harness_is_still_defined(release):
    headers = [*release.glob("tangled/harness/*h"), *release.glob("tangled/readers/*h")]
    text = "".join(path.read_text() for path in headers)
    declared = set(re.findall(r"(?m)^C_LINKAGE [^(;]*?(\w+)\(", text))
    listing = run("nm", "--defined-only", BUILD / "sim/transpose").stdout
    defined = set(re.findall(r"(?m) T (\w+)$", listing))
    assert len(declared) > 40 and declared - defined == set()


@pytest.mark.parametrize("name", EXERCISES)
def test_a_released_exercise_is_still_graded(release, book, name):
    run("make", "exercise", f"NAME={name}", cwd=release)
    folder = book.root / "exercises" / name
    shutil.copytree(release / "exercises" / name, folder)
    assert "right      NO" in book.make("grade", f"NAME={name}", status=2).stdout
    for path in folder.glob("[!.]*"):
        shutil.copy(release / "tangled" / name / path.name, path)
    said = book.make("grade", f"NAME={name}").stdout
    assert re.search(r"(\d) of \1 holes passed", said)


def test_a_readers_chapter_still_builds_and_passes_and_is_woven(toy, book):
    chapter = Path(ROOT, os.environ.get("CASES") or "absent", "saxpy.nw")
    if not chapter.exists():
        pytest.skip("CASES does not name a folder with saxpy.nw")
    for project in (book, toy):
        shutil.copy(chapter, project.root / "chapters/30-saxpy.nw")
    book.make("build/sim/saxpy")
    found = rows(run(book.root / "build/sim/saxpy", "--check", "--csv"))
    assert found and {row["verdict"] for row in found} == {"ok"}
    toy.make("check", "ONLY=saxpy")
    assert "make run ONLY=saxpy" in toy.make("report", "MACHINE=h100").stderr
    assert "saxpy" in toy.read("docs/book/30-saxpy.md")
