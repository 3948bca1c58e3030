"""No program loses a file: what every reader and writer promises."""

import gzip
import os
import resource
import signal
import stat
import subprocess
import threading
import time
from pathlib import Path

import pytest
from conftest import BUILD, complaint, run

BIN = BUILD / "bin"
CASE, FINISHES = "2 3\n4 5 6\n0 1 0\n", "4 5 10\n"
TOUR = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\n"
TOUR += "NODE_COORD_SECTION\n1 0 0\n2 3 0\n3 3 4\n"
# Each reads the file "in", and writes where its last word says.
WRITERS = {
    "scheduling": (CASE, "in"),
    "matrix-chain": ("2 2 2 2\n" + "1 2 3 4\n" * 4, "in"),
    "conv2d": ("1\n7\n", "in filter --out"),
    "tsp": (TOUR, "--tsplib in --seconds 0.01 --out"),
}


def complaint_of(done):
    return done.stderr.splitlines()[-1]


def schedule(folder, output, **options):
    (folder / "case").write_text(CASE)
    return run(BIN / "scheduling", "case", output, cwd=folder, **options)


@pytest.mark.parametrize("alias", ["in", "./sub/../in", "soft", "hard"])
@pytest.mark.parametrize("name", WRITERS)
def test_an_input_is_never_an_output(tmp_path, name, alias):
    text, words = WRITERS[name]
    (tmp_path / "in").write_text(text)
    (tmp_path / "filter").write_text("1\n1\n")
    (tmp_path / "sub").mkdir()
    (tmp_path / "soft").symlink_to("in")
    os.link(tmp_path / "in", tmp_path / "hard")
    done = run(BIN / name, *words.split(), alias, cwd=tmp_path, status=2)
    assert f"cannot write {alias}: it is also an input (in)" in done.stderr
    assert (tmp_path / alias).read_text() == text
    run(BIN / name, *words.split(), "out", cwd=tmp_path)


def test_standard_input_is_an_input_too(tmp_path):
    case = tmp_path / "kernel3.txt"
    case.write_text("2 2\n1 2 3 4\n5 6 7 8\n")
    with case.open() as file:
        done = run(BIN / "elementwise", cwd=tmp_path, stdin=file, status=2)
    assert "also an input (standard input)" in complaint(done)
    assert list(tmp_path.iterdir()) == [case] and "5 6 7 8" in case.read_text()


def test_a_result_that_is_a_link_to_a_factor_is_refused(tmp_path):
    for name in ("input0.raw", "input1.raw"):
        (tmp_path / name).write_text("1 1\n3")
    (tmp_path / "output.raw").write_text("1 1\n9")
    (tmp_path / "result.raw").symlink_to("input0.raw")
    assert "also an input" in run(BIN / "matmul", "--warm", tmp_path, status=2).stderr
    assert (tmp_path / "input0.raw").read_text() == "1 1\n3"


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_written_through(tmp_path, exists):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/second").symlink_to("../end")
    (tmp_path / "first").symlink_to("sub/second")
    if exists:
        (tmp_path / "end").write_text("old")
    schedule(tmp_path, "first")
    assert (tmp_path / "first").is_symlink() and (tmp_path / "sub/second").is_symlink()
    assert (tmp_path / "end").read_text() == FINISHES


def test_a_loop_of_links_is_refused(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    assert "symbolic links" in complaint_of(schedule(tmp_path, "loop", status=2))


def test_a_pipe_is_written_through(tmp_path):
    pipe, got = tmp_path / "pipe", []
    os.mkfifo(pipe)
    far_end = threading.Thread(target=lambda: got.append(pipe.read_text()), daemon=True)
    far_end.start()
    schedule(tmp_path, "pipe")
    far_end.join(10)
    assert got == [FINISHES] and pipe.is_fifo()


def test_a_device_is_written_through(tmp_path):
    try:
        for name in ("null", "full"):
            number = os.stat(f"/dev/{name}").st_rdev
            os.mknod(tmp_path / name, stat.S_IFCHR | 0o666, number)
        (tmp_path / "null").write_text("")
    except PermissionError:
        pytest.skip("this user cannot make a device of its own")
    schedule(tmp_path, "null")
    assert "No space left" in complaint_of(schedule(tmp_path, "full", status=2))
    assert (tmp_path / "null").is_char_device() and (tmp_path / "full").is_char_device()


def test_a_file_that_the_shell_opened_is_added_to(tmp_path):
    (tmp_path / "case").write_text(CASE)
    (tmp_path / "log").write_text("before\n")
    run("sh", "-c", '"$0" case /dev/fd/1 >>log', BIN / "scheduling", cwd=tmp_path)
    assert (tmp_path / "log").read_text().startswith(f"before\n{FINISHES}time: ")


def test_a_read_only_file_is_refused_and_a_private_one_stays_private(tmp_path):
    out = tmp_path / "out"
    out.write_text("old")
    out.chmod(0o444)
    assert "it is read-only" in complaint(schedule(tmp_path, "out", status=2))
    assert out.read_text() == "old"
    out.chmod(0o600)
    schedule(tmp_path, "out")
    assert (out.read_text(), stat.S_IMODE(out.stat().st_mode)) == (FINISHES, 0o600)


# Hides /proc, without which the writer cannot use a file that has no name.
NO_NAMELESS_FILES = """#include <errno.h>
int access(const char *path, int mode) { errno = ENOENT; return -(path[1] == 'p'); }
"""


def is_writing(process, folder):
    try:
        links = map(os.readlink, Path(f"/proc/{process.pid}/fd").iterdir())
        return any(link.startswith(f"{folder}/") for link in links)
    except FileNotFoundError:
        return False


@pytest.mark.parametrize(
    "number, named",
    [(signal.SIGKILL, False), (signal.SIGTERM, True), (signal.SIGHUP, True)],
)
def test_an_interrupted_run_leaves_the_old_file_and_no_other(tmp_path, number, named):
    folder, shim = tmp_path / "folder", tmp_path / "shim.so"
    folder.mkdir()
    (folder / "out").write_text("old")
    run("cc", "-shared", "-fPIC", "-xc", "-", "-o", shim, input=NO_NAMELESS_FILES)
    command = [BIN / "julia", "--dim", "3000", "--rung", "cpu_threads"]
    command += ["--warm", "--repeat", "1", "--times", folder / "out"]
    with subprocess.Popen(
        command,
        env={"LD_PRELOAD": str(shim) if named else ""},
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        while not is_writing(process, folder):
            assert process.poll() is None
            time.sleep(0.002)
        assert len(list(folder.iterdir())) == 1 + named
        process.send_signal(number)
    assert process.returncode == -number
    assert {p.name: p.read_text() for p in folder.iterdir()} == {"out": "old"}


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4, 4))
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

    (tmp_path / "out").write_text("old")
    done = schedule(tmp_path, "out", status=2, preexec_fn=limit)
    assert "too large" in complaint_of(done) and (tmp_path / "out").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["case", "out"]


@pytest.mark.parametrize(
    "saved, cause",
    [
        (lambda text: gzip.compress(text.encode()), "compressed"),
        (lambda text: text.encode("utf-16"), "UTF-16"),
        (lambda text: text.encode("utf-16-le"), "UTF-16"),
        (lambda text: text.encode("utf-16-be"), "UTF-16"),
    ],
)
@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_is_not_plain_text_is_named_as_such(tmp_path, name, saved, cause):
    text, words = WRITERS[name]
    (tmp_path / "in").write_bytes(saved(text))
    done = run(BIN / name, *words.split(), "out", cwd=tmp_path, status=2)
    assert "error: in:" in done.stderr and cause in done.stderr
