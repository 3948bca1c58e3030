"""gpusim --profile: counts by line, the limit that binds, samples and the CSV."""

import csv
import shutil

import pytest
from book.run.results import COUNTERS
from conftest import BUILD, GPUSIM, ROOT, complaint, rows, run

SOURCE = ROOT / "tests/profiled/kinds.cu"
OWN_STATUS = 7


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    built = tmp_path_factory.mktemp("profile") / "kinds"
    run(GPUSIM, "--card", "t4", SOURCE, "-o", built)
    return built


@pytest.fixture
def profile(program, tmp_path):
    """The report, the kernel's row, and a way to find a line's row by its comment."""

    def profiled(kind, options="--card h100"):
        settings = {"GPUSIM": f"--csv rows.csv {options}"}
        done = run(program, kind, cwd=tmp_path, env=settings, status=OWN_STATUS)
        assert done.stdout == "done\n"
        with open(tmp_path / "rows.csv", newline="") as file:
            kernel, *lines = csv.DictReader(file)
        assert (kernel["file"], kernel["line"]) == ("", "")
        for count in (*COUNTERS[1:], "atomics"):
            assert abs(int(kernel[count]) - sum(int(x[count]) for x in lines)) < 3
        source = SOURCE.read_text().splitlines()
        named = {source[int(x["line"]) - 1].partition("// ")[2]: x for x in lines}
        return done.stderr, kernel, named

    return profiled


def worst_line(report):
    return report.partition("the worst lines")[2].splitlines()[1]


def test_a_strided_load_is_the_worst_line_and_is_explained(profile):
    report, kernel, lines = profile("strided")
    load, store, warps = lines["the load"], lines["the store"], 4096 * 8
    assert int(load["load_sectors"]) == 32 * warps
    assert int(load["fewest_load_sectors"]) == int(store["store_sectors"]) == 4 * warps
    assert int(kernel["memory_bytes"]) == 36 * 32 * warps
    assert "float value = x[ME * stride];" in worst_line(report)
    assert report.count("not coalesced") == 1 and "chapter transpose" in report
    assert "occupancy: 100% (8 blocks, 64 warps), limited by threads; 3.88" in report
    assert "a model, not a measurement\n" in report
    # No GPU moves those bytes faster than its memory's 3.35 TB/s.
    least = int(kernel["memory_bytes"]) / 3.35e12
    assert kernel["limit"] == "memory"
    assert least < float(kernel["estimated_seconds"]) < 2 * least


def test_bank_conflicts(profile):
    report, kernel, lines = profile("banked")
    passes = int(lines["by columns"]["shared_load_passes"])
    assert int(lines["by columns"]["load_conflicts"]) == passes * 31 // 32 > 0
    assert lines["by rows"]["store_conflicts"] == "0"
    assert "by columns" in worst_line(report) and kernel["limit"] == "shared memory"


def test_contention(profile):
    report, kernel, lines = profile("contended")
    assert (kernel["atomics"], kernel["atomic_collisions"]) == ("65536", "63488")
    assert kernel["limit"] == "atomics" and "longest queue of atomics" in report


def test_idle_lanes_and_the_pipe_for_doubles(profile):
    report, kernel, lines = profile("doubles")
    line = lines["a quarter"]
    assert int(line["thread_instructions"]) == 8 * int(line["warp_instructions"])
    assert "75% of the lanes idle" in report and kernel["limit"] == "double arithmetic"
    report, slower, _ = profile("doubles", "--card t4")
    assert "unchecked for this card" in report
    assert float(slower["estimated_seconds"]) > 30 * float(kernel["estimated_seconds"])


def test_one_thread_is_bound_by_latency(profile):
    _, kernel, _ = profile("lonely")
    each = float(kernel["estimated_seconds"]) / 500
    assert kernel["limit"] == "latency" and 200e-9 < each < 600e-9


def test_a_table_that_fits_in_l2_comes_from_memory_once(profile):
    _, kernel, _ = profile("rereading")
    assert int(kernel["memory_bytes"]) == 4 * (2**18 + 528 * 256)
    assert int(kernel["l2_bytes"]) > 20 * int(kernel["memory_bytes"])
    assert kernel["limit"] == "L2"


def test_the_estimate_is_for_one_launch_and_the_counts_for_all(profile):
    _, kernel, _ = profile("small")
    assert (kernel["launches"], kernel["load_requests"]) == ("3", "6")
    assert kernel["limit"] == "launch" and float(kernel["estimated_seconds"]) < 7e-6


def test_a_sample_is_scaled_up_and_voids_the_results(profile):
    whole_report, whole, _ = profile("strided")
    report, sample, _ = profile("strided", "--card h100 --sample 100")
    assert "results are void" in report and "from a sample" in report
    assert "void" not in whole_report + profile("small", "--sample 100")[0]
    assert sample["load_sectors"] == whole["load_sectors"]
    seconds = [float(row["estimated_seconds"]) for row in (sample, whole)]
    assert seconds[0] == pytest.approx(seconds[1], rel=0.05)


def test_without_the_option_nothing_is_said(program):
    assert run(program, "small", status=OWN_STATUS).stderr == ""


@pytest.mark.parametrize("target", ["missing/rows.csv", "."])
def test_a_file_that_cannot_be_written_is_refused_at_once(program, tmp_path, target):
    settings = {"GPUSIM": f"--csv {target}"}
    done = run(program, "small", cwd=tmp_path, env=settings, status=2)
    assert f"cannot write {target}" in done.stderr and done.stdout == ""
    assert not list(tmp_path.iterdir())


def test_no_input_is_written_over(tmp_path):
    shutil.copy(SOURCE, tmp_path / "a.cu")
    (tmp_path / "data").write_text("kept")
    (tmp_path / "link").symlink_to("a.cu")
    for words in ("--csv a.cu", "--csv link a.cu", "--csv data a.cu -- data"):
        assert "--csv" in run(GPUSIM, *words.split(), cwd=tmp_path, status=2).stderr
    assert (tmp_path / "a.cu").read_text() == SOURCE.read_text()
    assert (tmp_path / "data").read_text() == "kept"


def test_a_path_and_a_line_stay_text(tmp_path):
    text = SOURCE.read_text().replace("// the load", "// \x1b[2J é")
    (tmp_path / "=1+1.cu").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    command = [GPUSIM, "--csv", "my rows.csv", "=1+1.cu", "--", "small"]
    said = run(*command, cwd=tmp_path, status=OWN_STATUS).stderr
    assert "//  [2J é\n" in said and "\x1b" not in said
    with open(tmp_path / "my rows.csv", newline="") as file:
        assert {row["file"] for row in csv.DictReader(file)} == {"", "./=1+1.cu"}


@pytest.mark.parametrize("name", ["transpose", "reduction"])
def test_a_books_program_has_the_same_counts_in_its_profile(name):
    command = [BUILD / "sim" / name, "--csv", "--size", 200, "--rung"]
    command += ["gpu_naive,gpu_shared" if name == "transpose" else "gpu_tree"]
    counted = rows(run(*command, "--count", "--check"))
    profiled = rows(run(*command, "--profile", "--check"))
    kernels = [row for row in profiled if not row["line"]]
    columns = ["rung", "kernel", *COUNTERS, "atomics", "longest_warp"]
    assert [[r[c] for c in columns] for r in kernels] == [
        [r[c] for c in columns] for r in counted
    ]
    assert len(profiled) > 2 * len(kernels)
    assert all(float(r["estimated_seconds"]) and not r["seconds"] for r in kernels)


def test_a_books_program_prints_a_profile_and_a_real_one_refuses():
    options = ["--profile", "--size", 64, "--rung", "gpu_shared"]
    said = run(BUILD / "sim/transpose", *options).stderr
    assert "gpu_shared" in said and "one bank" in said and "08-transpose.nw:" in said
    done = run(BUILD / "bin/transpose", *options, status=2)
    assert "needs the simulator" in complaint(done)
