"""What readers stored with an earlier release is carried forward whole."""

import os
import re
import shutil
from pathlib import Path

import pytest
from book.grade.exercise import between_markers, holes_of
from book.project import files_under
from conftest import ROOT, Project, rows, run

FORMAT_1, FORMAT_2 = "d4bd350", "8a58f8b"
EXERCISES = os.environ.get("EXERCISES", "coalescing matmul primes").split()
HELPED = """#include <stdint.h>
#include "julia/mine.h"
static __device__ size_t place_of(size_t x, size_t y, size_t d)
{
    return AT(x, y, d);
}
"""


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    if not shutil.which("git") or run("git", "show", FORMAT_1, status=None).returncode:
        pytest.skip("the project's history is not here")
    roots = {commit: tmp_path_factory.mktemp(commit) for commit in (FORMAT_1, FORMAT_2)}
    for commit, root in roots.items():
        run("git", "archive", "-o", root / "all.tar", commit)
        run("tar", "-xf", "all.tar", cwd=root)
    return roots


def old_folder(release, book, name):
    """As that release made it, and with its own answers between the markers."""
    shutil.rmtree(book.root / "exercises", ignore_errors=True)
    environment = {"PYTHONPATH": "tools", "NAME": name}
    if not (release / "exercises" / name).exists():
        run("python3", "-B", "-m", "book", "exercise", cwd=release, env=environment)
    folder = book.root / "exercises" / name
    shutil.copytree(release / "exercises" / name, folder)
    chapter = next(release.glob(f"chapters/??-{name}.nw"))
    chunks = dict(
        re.findall(r"(?ms)^\[(\w+)\]$.*?^chunk = (.*?)$", read(folder / "exercise.ini"))
    )
    for path in files_under(folder):
        for hole in re.findall(r"// BEGIN (\w+)", read(path)):
            use = f"{read(chapter)}\n@\n<<answer>>=\n<<{chunks[hole]}>>\n"
            code = run("notangle", "-Ranswer", input=use).stdout
            marked = rf"(?s)(// BEGIN {hole}\n).*?( *// END {hole})"
            path.write_text(re.sub(marked, lambda x: x[1] + code + x[2], read(path)))
    return folder


def read(path):
    return path.read_text()


def contents(folder):
    return {
        p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


@pytest.mark.parametrize(
    "commit, name", [(FORMAT_1, "coalescing"), *((FORMAT_2, x) for x in EXERCISES)]
)
def test_a_right_answer_passes_and_its_folder_is_kept(releases, book, commit, name):
    folder = old_folder(releases[commit], book, name)
    (folder / "answers.md").write_text("My words.\n")
    (folder / "notes").mkdir()
    (folder / "notes/try.c").write_text("not a program")
    before = contents(folder)
    said = book.make("grade", f"NAME={name}", status=None).stdout
    assert contents(folder.with_suffix(".original")) == before
    assert read(folder / "answers.md") == "My words.\n"
    assert read(folder / "notes/try.c") == "not a program"
    carried = re.search(r"your answers \((.*?)\)", said)[1].split(", ")
    assert commit == FORMAT_1 or carried == [hole.name for hole in holes_of(name)]
    assert said.count("technique  yes") == len(carried), said


def test_helpers_and_their_header_are_carried_over_once(releases, book):
    folder = old_folder(releases[FORMAT_2], book, "julia")
    (folder / "mine.h").write_text("#define AT(x, y, d) ((x) + (y) * (d))\n")
    text = read(folder / "gpu.cu").replace("#include", HELPED + "#include", 1)
    used = "(void)place_of(0, 0, d);\n// END pixel"
    (folder / "gpu.cu").write_text(text.replace("// END pixel", used))
    assert "1 of 1 holes passed" in book.make("grade", "NAME=julia").stdout
    assert "place_of" in between_markers(read(folder / "gpu.cu"), *holes_of("julia"))[1]
    assert "earlier release" not in book.make("grade", "NAME=julia").stdout


def test_a_released_hand_in_is_still_graded(releases, book, tmp_path):
    folder = old_folder(releases[FORMAT_2], book, "primes")
    shutil.make_archive(tmp_path / "ann", "gztar", folder.parent, "primes")
    book.make("grade", f"SUBMISSIONS={tmp_path}", "CSV=marks.csv")
    assert book.read("marks.csv").count(",yes,") == len(holes_of("primes"))


def test_a_later_format_is_refused_and_left_alone(book):
    shutil.rmtree(book.root / "exercises", ignore_errors=True)
    book.make("exercise", "NAME=julia")
    book.write("exercises/julia/.format", "99\n")
    assert "format '99'" in book.make("grade", "NAME=julia", status=2).stderr
    assert [path.name for path in (book.root / "exercises").iterdir()] == ["julia"]


def test_a_readers_chapter_still_builds_and_passes_and_is_woven(toy, tmp_path):
    chapter = Path(ROOT, os.environ.get("CASES") or "absent", "saxpy.nw")
    if not chapter.exists():
        pytest.skip("CASES does not name a folder with saxpy.nw")
    whole = Project(tmp_path / "whole", whole=True)
    for project in (whole, toy):
        shutil.copy(chapter, project.root / "chapters/30-saxpy.nw")
    whole.make("build/sim/saxpy")
    found = rows(run(whole.root / "build/sim/saxpy", "--check", "--csv"))
    assert found and {row["verdict"] for row in found} == {"ok"}
    toy.make("check", "ONLY=saxpy")
    assert "make run ONLY=saxpy" in toy.make("report", "MACHINE=h100").stderr
    assert "saxpy" in toy.read("docs/book/saxpy.md")
