"""`make run`, `make stale`, `make pack` and the files that they keep."""

import os
import re
import tarfile

import pytest
from book.run import fingerprint, results
from conftest import TOY, run

REFERENCE = "data/results/h100/toy/ladder.csv"
LOCAL = "data/results/local/toy/ladder.csv"


def stale(toy):
    toy.make("tangle")
    return toy.make("-s", "stale", "MACHINE=h100").stdout


def test_a_run_goes_to_local_and_a_quick_one_never_replaces_a_full_one(toy):
    toy.make("run")
    assert ",7," in toy.read(LOCAL)
    toy.make("run", "FULL=1")
    full = toy.read(LOCAL)
    assert ",999," in full
    assert "never replaces" in toy.make("run").stdout
    assert toy.read(LOCAL) == full


def test_a_full_run_resumes(toy):
    full = ["run", "FULL=1", "MACHINE=h100"]
    assert "up to date" in toy.make(*full).stdout
    assert "wrote" in toy.make(*full, "AGAIN=1").stdout
    toy.replace(TOY, "2 * job->x;", "job->x * 2;")
    assert "wrote" in toy.make(*full).stdout
    assert stale(toy) == ""


def test_a_wrong_program_leaves_the_earlier_results(toy):
    before = toy.read(REFERENCE)
    toy.replace(TOY, "2 * job->x;", "3 * job->x;")
    said = toy.make("run", "FULL=1", "MACHINE=h100", status=2).stderr
    assert "cpu_twice is wrong" in said and toy.read(REFERENCE) == before


def test_a_run_without_the_gpu_keeps_results_that_had_it(toy):
    toy.replace(REFERENCE, "peer,cpu", "peer,gpu")
    before = toy.read(REFERENCE)
    assert "no gpu rows" in toy.make("run", "FULL=1", "AGAIN=1", "MACHINE=h100").stdout
    assert toy.read(REFERENCE) == before


def test_a_result_may_name_an_option_that_has_hyphens(toy):
    toy.replace(REFERENCE, "cache=warm", "in-a-row=300 cache=warm")
    assert "in-a-row=300" in toy.read(REFERENCE) and stale(toy) == ""


def test_another_machines_folder_is_refused(toy):
    toy.replace("data/results/h100/machine.json", '"cpu": "', '"cpu": "Other ')
    assert "another machine" in toy.make("run", "MACHINE=h100", status=2).stderr


def test_comments_and_layout_do_not_make_a_result_stale(toy):
    toy.replace(TOY, "job->y = 2 * job->x;", "job->y  =\n 2/* two */* job->x; // it's")
    assert stale(toy) == ""


def test_a_chapters_number_does_not_make_a_result_stale(toy):
    toy.replace(TOY, "<<program.mk>>=", "<<helper.py>>=\npass\n@\n<<program.mk>>=")
    toy.make("run", "FULL=1", "MACHINE=h100")
    (toy.root / TOY).rename(toy.root / "chapters/11-toy.nw")
    assert stale(toy) == ""


def test_a_renaming_does_not_make_a_time_stale(toy):
    text = toy.read(TOY)
    assert "size_t x" in text
    toy.write(TOY, re.sub(r"(size_t |job->)x\b", r"\1given", text))
    assert stale(toy) == ""


def test_a_call_of_another_function_is_no_renaming(tmp_path):
    digests = set()
    for call in ("floorf", "ceilf"):
        (tmp_path / "f.c").write_text(f"float f(float x) {{ return x * {call}(x); }}")
        digests.add(fingerprint.of_meaning([tmp_path / "f.c"]))
    assert len(digests) == 2


@pytest.mark.parametrize(
    "file, old, new, cause",
    [
        (TOY, "2 * job->x;", "job->x * 2;", "the program"),
        (TOY, "size_t x, y;", "size_t y, x;", "the program"),
        (TOY, "{size[0], seed};", "{size[0], seed + 1};", "the program"),
        (TOY, "--repeat 3 999", "--repeat 4 999", "the experiment"),
        ("tangled/harness/timing.h", "METHOD = ", "METHOD = 9", "the timing method"),
    ],
)
def test_a_real_change_makes_a_result_stale(toy, file, old, new, cause):
    toy.replace(file, old, new)
    assert stale(toy) == f"{REFERENCE}: {cause} has changed\n"


def test_the_math_mode_counts_for_a_program_that_calls_cublas(toy):
    toy.replace(TOY, "LIBRARIES = m", "LIBRARIES = m cublas")
    toy.make("run", "FULL=1", "MACHINE=h100")
    assert stale(toy) == ""
    toy.replace("tangled/harness/system/cublas.cu", "DEFAULT_MATH", "PEDANTIC_MATH")
    assert stale(toy) == f"{REFERENCE}: the program has changed\n"


@pytest.mark.parametrize(
    "setting", ["MACHINE=../up", "MACHINE=a;touch hacked", "ONLY=`touch hacked`"]
)
def test_a_bad_setting_is_refused_and_stays_text(toy, setting):
    assert setting.split("=")[0] in toy.make("run", setting, status=2).stderr
    assert not (toy.root / "hacked").exists()


def test_a_file_saved_by_a_spreadsheet_still_opens(toy):
    text = toy.read(REFERENCE).replace("\n", "\r\n") + ",,,\r\n"
    (toy.root / REFERENCE).write_bytes(text.encode("utf-8-sig"))
    assert stale(toy) == ""


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("rung,", "name,", ":1: the header, split at commas, needs one 'rung'"),
        ("cpu_library,", "", ":3: "),
        ("cpu_twice", "`rm x`", ":2: '`rm x`' is not a valid rung"),
        (",op,1,1,", ",op,1,7,", ":2: format '7' is not format 1"),
    ],
)
def test_a_damaged_file_is_named_and_left_alone(toy, old, new, cause):
    toy.replace(REFERENCE, old, new)
    before = toy.read(REFERENCE)
    said = toy.make("run", "FULL=1", "MACHINE=h100", status=2).stderr
    assert REFERENCE + cause in said and toy.read(REFERENCE) == before


def test_results_pack_into_one_file(toy):
    toy.make("pack", "MACHINE=h100")
    with tarfile.open(toy.root / "build/results-h100.tar.gz") as archive:
        assert archive.extractfile(REFERENCE).read().decode() == toy.read(REFERENCE)
        assert "data/results/h100/machine.json" in archive.getnames()


def test_an_experiment_that_needs_course_data_is_skipped_without_it(toy):
    toy.replace(TOY, "[ladder]", "[far]\nquick = COURSE_DATA/x\n\n[ladder]")
    said = toy.make("run", env={"COURSE_DATA": ""}).stdout
    assert "skipped: COURSE_DATA" in said and "wrote " + LOCAL in said


def test_stale_refuses_a_machine_that_has_no_results(toy):
    said = toy.make("stale", "MACHINE=nosuch", status=2).stderr
    assert "no results in data/results/nosuch" in said
    assert "no local results yet" in toy.make("stale").stderr


def test_results_are_written_through_a_link_and_not_over_a_read_only_file(toy):
    toy.make("run")
    local, kept = toy.root / LOCAL, toy.root / "kept.csv"
    local.rename(kept)
    local.symlink_to(kept)
    kept.chmod(0o444)
    assert "it is read-only" in toy.make("run", "FULL=1", status=2).stderr
    assert ",999," not in kept.read_text()
    kept.chmod(0o600)
    toy.make("run", "FULL=1")
    assert local.is_symlink() and ",999," in kept.read_text()
    assert kept.stat().st_mode & 0o777 == 0o600


def test_what_a_killed_run_left_is_removed_by_the_next(toy):
    dead = run("sh", "-c", "echo $$").stdout.strip()
    partial = "data/results/local/toy/.ladder.csv.{}.partial"
    ours, theirs = partial.format(dead), partial.format(os.getpid())
    toy.write(ours, "half")
    toy.write(theirs, "still being written")
    toy.make("run")
    assert not (toy.root / ours).exists() and (toy.root / theirs).exists()


FAKE_NCU = r"""#!/usr/bin/env python3
import os, sys
words = sys.argv
metrics = words[words.index("--metrics") + 1].split(",")
if "WarpStateStats" in words:
    metrics.append("smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio")
plain = (os.environ.get("LC_ALL") or os.environ["LANG"]) == "C"
table = [["ID", "Kernel Name", *metrics], ["0", "k"]]
table[1] += ["1,024" if plain else "1.024"] * len(metrics)
start = words.index("--log-file") + 2
with open(words[start - 1], "w") as log:
    log.writelines('"' + '","'.join(row) + '"\n' for row in table)
os.execv(words[start], words[start:])
"""


@pytest.mark.parametrize("locale", [{"LANG": "de_DE"}, {"LC_ALL": "de_DE"}])
def test_the_profilers_numbers_do_not_depend_on_the_locale(toy, tmp_path, locale):
    (tmp_path / "ncu").write_text(FAKE_NCU)
    (tmp_path / "ncu").chmod(0o755)
    section = "[counted]\ntool = ncu\nquick = --rung cpu_twice --size 7\n\n"
    toy.replace(TOY, "[ladder]", section + "[ladder]")
    path = f"{tmp_path}:{os.environ['PATH']}"
    toy.make("profile", env={"PATH": path, "LC_ALL": "", **locale})
    counted = toy.read("data/results/local/toy/counted.csv")
    assert ",k,1,1024,1024," in counted
    assert "issue_active=10.2400" in counted and "stall_barrier=1024.0000" in counted


def test_every_result_of_the_last_release_opens_whole(tmp_path):
    if run("git", "show", "-s", "8a58f8b", status=None).returncode:
        pytest.skip("the project's history is not here")
    run("git", "archive", "-o", tmp_path / "all.tar", "8a58f8b", "data/results")
    run("tar", "-xf", "all.tar", cwd=tmp_path)
    for path in tmp_path.glob("data/results/*/*/*.csv"):
        assert len(results.load(path)) == len(path.read_text().splitlines()) - 1
    folder = tmp_path / "data/results/h100"
    tiles = results.load(folder / "sgemm/tiles.csv")
    assert not (folder / "sgemm/tiles.csv").exists()
    names = {row["params"].partition("=")[0] for row in tiles}
    assert "tile" in names and "patch" not in names
    assert results.load(folder / "sgemm/wavefronts.csv")
    rungs = {row["rung"] for row in results.load(folder / "tensor-gemm/ladder.csv")}
    assert "gpu_promoted" in rungs and "gpu_drained" not in rungs
