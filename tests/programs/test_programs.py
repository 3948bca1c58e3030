"""What every program promises on its command line."""

import re

import pytest
from conftest import BUILD, PROGRAMS, complaint, rows, run

SGEMM = BUILD / "bin/sgemm"
each_program = pytest.mark.parametrize("name", PROGRAMS)


@each_program
def test_every_rung_is_checked_or_named_as_skipped(name):
    listed = run(BUILD / "bin" / name, "--list").stdout.splitlines()
    done = run(BUILD / "bin" / name, "--check", "--csv", "--may-skip")
    assert all(r["verdict"] != "WRONG" and not r["seconds"] for r in rows(done))
    skipped = " ".join(re.findall(r"skipped \(.+\):(.*)", done.stderr)).split()
    checked = {row["rung"] for row in rows(done)}
    assert sorted([*checked, *skipped]) == sorted(line.split()[0] for line in listed)


@each_program
def test_help_names_the_common_options(name):
    text = run(BUILD / "bin" / name, "--help").stdout
    for option in "size list rung repeat seed csv check check-large".split():
        assert f"--{option} " in text


@pytest.fixture(scope="module")
def sanitized():
    """Without MPI, whose library leaks memory of its own."""
    run("make", "build", "SANITIZE=1", "WITHOUT=cuda mpi", "BUILD=build/sanitized")
    return BUILD.parent / "build/sanitized/bin"


@each_program
def test_host_code_is_clean_under_the_address_and_undefined_sanitizers(sanitized, name):
    done = run(sanitized / name, "--check", "--may-skip")
    assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr


def test_cases_are_clean_under_the_sanitizers(sanitized, tmp_path):
    done = run(sanitized / "matmul", "--warm", "--repeat", 1, 4, 2, cwd=tmp_path)
    assert "Sanitizer" not in done.stderr and done.stdout.count("cpu_naive") == 2


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("0 1 1", "from 1 to"),
        ("-- -1 1 1", "not '-1'"),
        ("1 1", "expected the arguments M K N"),
        ("1 2x 3", "not '2x'"),
        ("1.5 2 3", "not '1.5'"),
        ("99999999999999999999 1 1", "from 1 to"),
        ("--size 4x4", "3 parts"),
        ("--size 4x4x4x4", "3 parts"),
        ("--size 4x4x", "whole number"),
        ("--size 4x4x4,5", "3 parts"),
        ("--size=", "empty"),
        ("--size 4x4x4 4 4 4", "not both"),
        ("--size 2000000000x2000000000x2000000000", "GB of host memory"),
        ("--rung fastest", "no rung 'fastest'"),
        ("--rung", "needs a value"),
        ("--repeat 0", "--repeat"),
        ("--seed -3", "--seed"),
        ("--threads 1,,2", "--threads"),
        ("--device tpu", "cpu or gpu"),
        ("--set tile=9", "cannot take tile=9"),
        ("--set colour=1", "no chosen rung has the knob"),
        ("--set tile", "KNOB=N"),
        ("--frobnicate", "no option '--frobnicate'"),
        ("-z", "no option '-z'"),
        ("--rung cpu_plain --device gpu --check", "none of the chosen rungs"),
    ],
)
def test_bad_usage_gets_one_line_and_status_2(arguments, cause):
    done = run(SGEMM, *arguments.split(), status=2)
    assert cause in complaint(done) and done.stdout == ""


def errors(*arguments):
    return [r["error"] for r in rows(run(SGEMM, "--check", "--csv", *arguments))]


def test_the_seed_alone_decides_the_input():
    assert errors("--seed", 5) == errors("--seed", 5) != errors("--seed", 6)


def test_a_timed_row_describes_itself():
    options = ["--rung", "cpu_tiled", "--threads", "1,3", "--repeat", 4, "--csv"]
    one, three = rows(run(SGEMM, *options, 20, 30, 40))
    assert (one["workers"], three["workers"], one["samples"]) == ("1", "3", "4")
    assert (one["size"], one["role"], one["device"]) == ("20x30x40", "course", "cpu")
    assert float(one["seconds_low"]) <= float(one["seconds"])
    assert float(one["work"]) == 2 * 20 * 30 * 40
    assert one["hardware"] and "-O3" in one["build"]


def test_a_ladder_keeps_the_best_setting_and_a_sweep_keeps_all():
    command = [BUILD / "bin/matmul", "--rung", "cpu_blocked", "--size", "9x9x9"]
    command += ["--csv", "--warm", "--repeat", 1]
    assert len(rows(run(*command))) == 1
    swept = [row["params"].split()[-1] for row in rows(run(*command, "--sweep"))]
    assert swept == ["block=16", "block=32", "block=64"]


def test_a_full_disk_is_an_error():
    done = run("sh", "-c", '"$0" --list >/dev/full', SGEMM, status=2)
    assert "standard output" in complaint(done)
