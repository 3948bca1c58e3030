"""gpusim lets right programs run, and names the fault in wrong ones."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import GPUSIM, ROOT, run, suits_the_toolkit

FOLDER = ROOT / "tests/gpusim"
TOO_OLD = pytest.mark.skip("it needs a newer CUDA")


def cases(kind):
    """Each case's file, its name, and the word that its report must hold."""
    return [
        pytest.param(path.relative_to(FOLDER), name, word, id=name, marks=skip)
        for path in sorted(FOLDER.glob(f"{kind}/*.cu"))
        for skip in [() if suits_the_toolkit(path) else TOO_OLD]
        for word, name in re.findall(
            r"(?m)^(?:// reports: (.*)\n)?CASE\((\w+)\)", path.read_text()
        )
    ]


def options_of(path):
    """A program may ask for some, as in "// Options: -rdc=true"."""
    return " ".join(re.findall(r"(?m)^//.* Options: (.*)", path.read_text())).split()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verdicts")
    sources = {c.values[0] for c in cases("right") + cases("faulty") if not c.marks}
    programs = {source: folder / "-".join(source.parts)[:-3] for source in sources}

    def build(source):
        options = ["-std=c++17", *options_of(FOLDER / source)]
        run(GPUSIM, *options, source, "-o", programs[source], cwd=FOLDER)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(build, sources))
    return programs


def faults(done):
    return re.findall(r"(?m)^\S+:\d+: .*", done.stderr)


@pytest.mark.parametrize("options", ["", "--seed 7 --workers 1"])
@pytest.mark.parametrize("source, name, word", cases("right"))
def test_a_right_program_draws_no_report(built, source, name, word, options):
    assert faults(run(built[source], name, env={"GPUSIM": options})) == []


@pytest.mark.parametrize("seed", [1, 7])
@pytest.mark.parametrize("source, name, word", cases("faulty"))
def test_a_fault_is_named_with_its_lines(built, source, name, word, seed):
    done = run(built[source], name, status=1, env={"GPUSIM": f"--seed {seed}"})
    assert re.match(r"\S+:\d+: ", done.stderr) and word and word in done.stderr
    lines = enumerate((FOLDER / source).read_text().split("\n"), 1)
    blamed = [n for n, line in lines if re.search(rf"blames .*\b{name}\b", line)]
    assert blamed
    for number in blamed:
        assert re.search(rf"{source}:{number}\b", done.stderr)


def program(built, name):
    (source,) = (c.values[0] for c in cases("faulty") + cases("right") if c.id == name)
    return built[source]


@pytest.mark.parametrize("checks", ["", "--no-check races,uninitialised"])
@pytest.mark.parametrize(
    "name", ["many_short_blocks", "whole_words", "whole_vectors", "whole_atomics"]
)
def test_workers_see_nothing_half_done(built, name, checks):
    """More workers than cores, so that some are set aside in the midst of a step."""
    options = {"GPUSIM": f"--workers 64 {checks}"}
    assert faults(run(program(built, name), name, env=options)) == []


@pytest.mark.parametrize(
    "check, name",
    [
        ("addresses", "no_guard"),
        ("alignment", "packed_int"),
        ("shared-races", "plain_histogram"),
        ("global-races", "plain_counter"),
        ("stream-races", "two_kernels"),
        ("stream-races", "pinned_early"),
        ("races", "unfenced_lock"),
        ("uninitialised", "no_memset"),
        ("async-copies", "short_wait"),
        ("barriers", "uneven_loop"),
        ("shuffles", "short_warp"),
        ("launches", "registers"),
        ("hangs", "later_block"),
        ("stack", "deep_recursion"),
        ("async-copies", "no_proxy_fence"),
        ("async-copies", "one_group_left"),
    ],
)
def test_each_check_can_be_turned_off_by_itself(built, check, name):
    other = "hangs" if check != "hangs" else "races"
    run(program(built, name), name, env={"GPUSIM": f"--no-check {other}"}, status=1)
    assert run(program(built, name), name, env={"GPUSIM": f"--no-check={check}"}).stdout


def test_a_race_names_both_threads_the_buffer_and_a_cure(built):
    said = run(program(built, "plain_counter"), "plain_counter", status=1).stderr
    first, buffer, cure = said.splitlines()
    assert len(set(re.findall(r"thread \(0,0,0\) of block \((\d+),0,0\)", first))) == 2
    assert "kernel append" in first and "allocated at faulty/blocks.cu" in buffer
    assert "atomic" in cure


def test_an_error_that_the_program_collects_is_explained(built):
    name = "refused_launch_handled"
    assert "the block's x is 2048" in run(program(built, name), name).stderr


def test_bytes_that_were_never_written_draw_a_warning(built):
    name = "partly_written_buffer"
    assert "nothing has written" in run(program(built, name), name).stderr


def outside_programs():
    folder = os.environ.get("CASES")
    if not folder:
        return [pytest.param(None, marks=pytest.mark.skip("CASES names no folder"))]
    return sorted(
        path
        for part in ("programs", "reported")
        for path in Path(ROOT, folder, part).glob("*.cu")
    )


@pytest.mark.parametrize("path", outside_programs(), ids=lambda p: p and p.stem)
def test_a_program_gets_the_verdict_in_its_first_line(path, tmp_path):
    lines = path.read_text().split("\n")
    printed = re.match(r'// Correct: prints "(.*?)"', lines[0])
    options = options_of(path)
    done = run(GPUSIM, *options, path, cwd=tmp_path, status=0 if printed else 1)
    if printed:
        assert (done.stdout, done.stderr) == (printed[1] + "\n", "")
    else:
        (number,) = (n for n, line in enumerate(lines, 1) if "// FAULT" in line)
        assert faults(done)[0].startswith(f"{path}:")
        assert re.search(rf"{re.escape(str(path))}:{number}\b", done.stderr)
