"""Emulated hosts: their links, their isolation, and the results that they give."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from book.run import mpi
from conftest import BUILD, ENVIRONMENT, ROOT, TOY, rows, run

HOSTS = ["sh", ROOT / "tools/hosts.sh"]


@pytest.fixture
def mpirun():
    launcher = mpi.mpirun(BUILD)
    if not launcher or not mpi.is_open_mpi(launcher):
        pytest.skip("emulated hosts need Open MPI")
    tried = run(*HOSTS, 1, 1, status=None)
    if tried.returncode == 3:
        pytest.skip(tried.stderr)
    return launcher


def running(word):
    """The processes that have this word in their environment."""
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [path.parent.name] if word.encode() in path.read_bytes() else []
        except OSError:
            continue
    return found


def test_each_host_has_a_name_and_a_route_only_to_the_others(mpirun):
    said = run(*HOSTS, 3, 10, mpirun, "-np", 3, "sh", "-c", "uname -n; ip route").stdout
    lines = sorted(said.splitlines())
    assert lines[3:] == ["host1", "host2", "host3"]
    assert all(line.startswith("198.51.100.0/24 dev eth0") for line in lines[:3])


def test_no_message_is_faster_than_its_link(mpirun):
    echo = ["--rung", "cpu_echo", "--warm", "--repeat", 1, "--size", "1x64x128x1"]
    command = [*HOSTS, 2, 20, mpirun, "-np", 2, BUILD / "bin/attention", *echo]
    (row,) = rows(run(*command, "--csv"))
    assert 8 * float(row["rate"]) < 20e6


def test_arguments_stay_text_and_the_status_comes_back(mpirun):
    word = "a b; $(exit 9) 'c'"
    command = [*HOSTS, 2, 10, mpirun, "-np", 1, "sh", "-c", 'echo "$0"; exit 5', word]
    assert run(*command, status=5).stdout.startswith(f"{word}\n")


def test_nothing_outlives_a_run_that_is_killed(mpirun):
    mark = f"hosts-test-{os.getpid()}"
    command = [*HOSTS, "2", "10", mpirun, "-np", "2", "sh", "-c", "echo up; sleep 99"]
    environment = {**ENVIRONMENT, "MARK": mark}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
        assert child.stdout.readline() == b"up\n" and len(running(mark)) > 4
        child.send_signal(signal.SIGKILL)
    end = time.monotonic() + 30
    while running(mark) and time.monotonic() < end:
        time.sleep(0.1)
    assert not running(mark)


@pytest.mark.parametrize("arguments", ["", "0 10", "17 10", "2", "2 0", "2 1;true"])
def test_bad_usage_is_refused(arguments):
    assert run(*HOSTS, *arguments.split(), status=2).stderr.startswith("error: give")


def with_hosts(toy):
    toy.replace(TOY, "LIBRARIES =", "LIBRARIES = mpi")
    line = "quick = ranks=2 nodes=2 link=50 --size 8"
    toy.replace(TOY, "[ladder]", f"[hosts]\nmachine = emulated\n{line}\n[ladder]")


def test_their_results_have_a_machine_of_their_own(mpirun, toy):
    with_hosts(toy)
    assert "toy/hosts" not in toy.make("run", "MACHINE=h100").stdout
    toy.make("run", "MACHINE=emulated")
    (path,) = (toy.root / "data/results/emulated").glob("*/*.csv")
    assert path.name == "hosts.csv" and "nodes=2 link=50,2," in path.read_text()


def test_where_they_are_not_allowed_they_are_skipped_with_the_reason(mpirun, toy):
    with_hosts(toy)
    toy.write("fake/unshare", "#!/bin/sh\necho Operation not permitted >&2; exit 1\n")
    (toy.root / "fake/unshare").chmod(0o755)
    done = toy.make("run", env={"PATH": f"fake:{os.environ['PATH']}"})
    assert "skipped: namespaces are not allowed here: Operation not" in done.stdout
    assert not (toy.root / "data/results/local/toy/hosts.csv").exists()
