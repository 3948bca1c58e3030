"""Tangling, and building with and without the book's tools."""

import os
import shutil
from pathlib import Path

import pytest
from conftest import TOY, run

RUNGS = "tangled/toy/rungs.c"


def test_nothing_is_rewritten_or_rebuilt_without_a_change(toy):
    toy.make("build")
    toy.replace(TOY, "What is twice two?", "What is two twice?")
    assert toy.make("build").stdout == ""


def test_a_change_touches_only_its_own_file(toy):
    toy.make("build")
    toy.replace(TOY, "job->y = 2 * job->x;", "job->y = job->x * 2;")
    done = toy.make("build").stdout.split()
    assert done == ["tangle", RUNGS, "cc", "toy/rungs.c", "link", "build/bin/toy"]


@pytest.mark.parametrize(
    "old, new, place, cause",
    [
        ("    <<double the", "    <<triple the", "<<triple", "never defined"),
        ("<<m.c>>=", "<<spare>>=\nx\n@\n<<m.c>>=", "<<spare", "no file uses it"),
        ("<<m.c>>=", "<<../m.c>>=", "<<../m.c", "no file uses it"),
        ("The library took", "a << b", "a << b", "unescaped <<"),
    ],
)
def test_a_bad_chunk_is_fatal_and_nothing_is_written(toy, old, new, place, cause):
    before = toy.read(RUNGS)
    toy.replace(TOY, "2 * job->x;", "job->x * 2;")
    toy.replace(TOY, old, new)
    said = toy.make("tangle", status=2).stderr
    assert f"{TOY}:{toy.line_of(TOY, place)}: " in said and cause in said
    assert toy.read(RUNGS) == before


def test_a_chunk_that_uses_itself_is_fatal(toy):
    toy.replace(TOY, "job->y = 2 * job->x;", "<<double the number>>")
    assert "Cyclic" in toy.make("tangle", status=2).stderr


@pytest.mark.parametrize("old", ["job->y = 2", "job->y = job->x +", "job->x = 0"])
def test_the_compiler_blames_the_chapter_line(toy, old):
    toy.replace(TOY, old, f"undeclared = {old}")
    line = toy.line_of(TOY, "undeclared")
    assert f"{TOY}:{line}:" in toy.make("build", status=2).stderr


def test_warnings_stop_only_a_strict_build(toy):
    toy.replace(TOY, "job->y = 2", "int unused; job->y = 2")
    assert "warning" in toy.make("build", "STRICT=0").stderr
    toy.make("build", "STRICT=1", status=2)


def test_windows_line_ends_in_a_chapter_change_nothing(toy):
    path = toy.root / TOY
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert toy.make("tangle").stdout == ""


def test_an_edit_in_tangled_is_kept_and_compiled(toy):
    toy.replace(RUNGS, "2 * job", "3 * job")
    assert "edited by hand" in toy.make("build").stderr
    run(toy.root / "build/bin/toy", "--check", status=1)


def test_a_clash_stops_the_tangle_until_forced_and_the_edit_survives(toy):
    toy.replace(RUNGS, "2 * job", "3 * job")
    toy.replace(TOY, "2 * job->x;", "job->x * 2;")
    assert RUNGS in toy.make("tangle", status=2).stderr
    assert "3 * job" in toy.read(RUNGS)
    toy.make("tangle", "FORCE=1")
    assert "job->x * 2" in toy.read(RUNGS) and "3 * job" in toy.read(RUNGS + ".edited1")


def test_a_renamed_file_is_removed_unless_edited(toy):
    toy.replace(TOY, "<<rungs.c>>", "<<other.c>>")
    toy.make("build")
    assert not (toy.root / RUNGS).exists()
    toy.replace("tangled/toy/other.c", "2 * job", "3 * job")
    toy.replace(TOY, "<<other.c>>", "<<rungs.c>>")
    assert "other.c" in toy.make("tangle", status=2).stderr


def test_make_format_mends_the_chapter(toy):
    if not shutil.which("clang-format"):
        pytest.skip("clang-format is not installed (make setup LINT=1)")
    toy.make("format")
    before = toy.read(TOY)
    toy.replace(TOY, "job->y = 2 * job->x;", "job->y=2*\n job->x;")
    toy.make("format")
    assert toy.read(TOY) == before


def test_a_host_without_the_book_tools_builds_and_runs(toy, tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for program in Path("/usr/bin").iterdir():
        if not program.name.startswith(("not", "now", "noroots", "gnuplot", "pandoc")):
            (tools / program.name).symlink_to(program)
    shutil.rmtree(toy.root / "build")
    for path in toy.root.glob("tangled/*/*"):
        os.utime(path, (1, 1))
    toy.make("run", "check", env={"PATH": str(tools)})
    assert "cpu_twice" in toy.read("data/results/local/toy/ladder.csv")
    toy.replace(TOY, "2 * job->x;", "job->x * 2;")
    assert "no noweb here" in toy.make("build", env={"PATH": str(tools)}).stderr
    said = toy.make("tangle", env={"PATH": str(tools)}, status=2).stderr
    assert "run make setup" in said


def test_a_missing_library_costs_only_its_rungs(toy):
    assert "built without: m" in toy.make("build", "WITHOUT=m").stdout
    done = run(toy.root / "build/bin/toy", "--check")
    assert "skipped (built without m): cpu_library" in done.stderr
    assert "cpu_twice" in done.stdout


def test_an_unknown_cpu_is_refused(toy):
    assert "CPU_ARCH=z80" in toy.make("build", "CPU_ARCH=z80", status=2).stderr


KILLED_TANGLE = """import os, book.tangle.tangled as t
write = t.write_text
def write_and_die(path, text):
    if write(path, text) and path.name == "rungs.c":
        os._exit(9)
t.write_text = write_and_die
t.tangle()
"""


def test_a_killed_tangle_is_not_taken_for_the_readers_edit(toy):
    for old, new in [("2 * job->x;", "job->x * 2;"), ("job->x * 2;", "job->x * 3;")]:
        toy.replace(TOY, old, new)
        environment = {"PYTHONPATH": "tools"}
        run("python3", "-Bc", KILLED_TANGLE, cwd=toy.root, env=environment, status=9)
        assert new in toy.read(RUNGS)
    toy.replace(TOY, "job->x * 3;", "job->x + job->x;")
    assert toy.make("tangle").stderr == "" and "x + job" in toy.read(RUNGS)
    assert not (toy.root / "tangled/.journal").exists()


# Starts its output if that matches, and then kills make as a closed terminal would.
DYING_COMPILER = """#!/bin/sh
for word in "$@"; do
    case $before:$word in -o:$VICTIM) : >"$word"; kill -9 0 ;; esac
    before=$word
done
exec cc "$@"
"""


@pytest.mark.parametrize("victim", ["*bin/*toy*", "*rungs.c.o*"])
def test_a_killed_build_is_finished_by_the_next(toy, tmp_path, victim):
    compiler = tmp_path / "dying-cc"
    compiler.write_text(DYING_COMPILER)
    compiler.chmod(0o755)
    build = ["build", f"CC={compiler}"]
    toy.make(*build, env={"VICTIM": victim}, start_new_session=True, status=-9)
    toy.make(*build, env={"VICTIM": "none"})
    assert "cpu_twice" in run(toy.root / "build/bin/toy", "--check").stdout


@pytest.mark.parametrize("goal", ["run", "check", "profile", "build"])
def test_only_builds_only_the_program_that_it_names(toy, goal):
    toy.write("chapters/11-other.nw", toy.read(TOY).replace("toy", "other"))
    toy.make(goal, "ONLY=other")
    assert (toy.root / "build/bin/other").exists()
    toy.write("chapters/12-third.nw", toy.read(TOY).replace("toy", "third"))
    toy.make(goal, "ONLY=toy,other")
    assert not (toy.root / "build/obj/third").exists()
