"""The first chapters' whole programs do what is said and quoted of them."""

import re
import shutil

import pytest
from conftest import CHAPTERS, GPUSIM, ROOT, configured, run

EXAMPLES = ROOT / "tangled/examples"
CHAPTER = "".join(CHAPTERS[name].read_text() for name in ("first-program", "machine"))
TRANSCRIPTS = dict(re.findall(r"```text\n(?=\$ \./([\w-]+)\n)([^`]*)```", CHAPTER))
# What the simulator says of each, the answer's mend, and what it then prints.
BUGS = {
    "bug1": ("is outside", "&gpu_x, n)", "&gpu_x, n * sizeof(int))", "81"),
    "bug2": ("the host reads", "cudaMemcpyAsync", "cudaMemcpy", "81"),
    "bug3": ("without having waited", "ToHost, copy", "ToHost, compute", "81"),
    "bug4": ("race", "+= blockDim.x", "+= gridDim.x * blockDim.x", "1"),
    "bug5": ("race", "gpu_y = gpu_x", "cudaMalloc(&gpu_y, sizeof x)", "1"),
}


def simulate(name, folder=EXAMPLES, status=0):
    return run(GPUSIM, "--workers", 1, f"{name}.cu", cwd=folder, status=status)


def quotes(quotation, text):
    """Its words come in the text, in order, with others left out."""
    words = iter(text.split())
    return all(word == "..." or word in words for word in quotation.split())


def test_every_example_is_tested():
    assert {p.stem for p in EXAMPLES.glob("*.cu")} == {"first", *TRANSCRIPTS, *BUGS}


def test_the_first_program_needs_nothing_but_nvcc_or_the_simulator(tmp_path):
    shutil.copy(EXAMPLES / "first.cu", tmp_path)
    done = simulate("first", tmp_path)
    assert done.stdout.startswith("0 wrong of 1000000") and not done.stderr
    if nvcc := configured("NVCC"):
        host = ["-ccbin", configured("NVCC_HOST"), "-Werror=all-warnings"]
        run(ROOT / nvcc, *host, "-arch=sm_75", "-c", "first.cu", cwd=tmp_path)


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_a_transcript_is_what_the_tools_said(name):
    on_a_gpu, simulated = TRANSCRIPTS[name].split(f"$ gpusim {name}.cu\n")
    assert quotes(on_a_gpu, (ROOT / f"tests/examples/{name}.txt").read_text())
    assert quotes(simulated, simulate(name, status=1).stderr)


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_is_found_and_its_answer_mends_it(tmp_path, name):
    symptom, wrong, right, output = BUGS[name]
    assert symptom in simulate(name, status=1).stderr
    source = (EXAMPLES / f"{name}.cu").read_text()
    (tmp_path / f"{name}.cu").write_text(source.replace(wrong, right))
    done = simulate(name, tmp_path)
    assert (done.stdout, done.stderr) == (f"{output}\n", "")


RELAXED = "cuda::memory_order_relaxed"
RELEASE = (f"1, {RELAXED}", "1, cuda::memory_order_release")
ACQUIRE = (f"load({RELAXED}", "load(cuda::memory_order_acquire")
FENCES = [("= 42;", "= 42; __threadfence();"), ("printf(", "__threadfence(); printf(")]


@pytest.mark.parametrize(
    "changes, right",
    [
        ([RELEASE, ACQUIRE], True),
        (FENCES, True),
        ([RELEASE], False),
        ([ACQUIRE], False),
        ([RELEASE, ACQUIRE, ("scope_device", "scope_block")], False),
    ],
)
def test_a_message_needs_both_orders_and_the_scope(tmp_path, changes, right):
    source = (EXAMPLES / "stale.cu").read_text()
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    (tmp_path / "stale.cu").write_text(source)
    done = simulate("stale", tmp_path, status=0 if right else 1)
    assert done.stdout == "42\n" if right else "race" in done.stderr
