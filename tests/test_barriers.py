"""Every barrier in the book is needed: the simulator ignores each in turn."""

import re

import pytest
from book.expand import expand
from conftest import BUILD, HAS_HOPPER, ROOT, library_test, run

# No rung runs the kernels of these files, so a test of the library does.
NO_RUNG = {"parperf/histogram.cu": "histogram"}
# This chapter has no program of its own.
PROGRAM_OF = {"any-shape": "tensor-gemm"}

BARRIERS = {
    (path.name, number): NO_RUNG.get(file, "")
    for path in sorted(ROOT.glob("chapters/*.nw"))
    for file, lines in expand(path).items()
    if HAS_HOPPER or not file.endswith("hopper.cu")
    for number, text in lines
    if text.strip() == "__syncthreads();"
}


@pytest.fixture(scope="module")
def library_tests(tmp_path_factory):
    folder = tmp_path_factory.mktemp("barriers")
    return {name: library_test(name, folder) for name in NO_RUNG.values()}


@pytest.mark.parametrize("chapter, number", BARRIERS)
def test_without_it_there_is_a_fault(library_tests, chapter, number):
    program = PROGRAM_OF.get(chapter[3:-3], chapter[3:-3])
    rungs = [BUILD / "sim" / program, "--check", "--device", "gpu"]
    name = BARRIERS[chapter, number]
    without = {"GPUSIM": f"--ignore-barrier {chapter}:{number}"}
    done = run(*([library_tests[name]] if name else rungs), status=1, env=without)
    # The place may be in a function that the kernel takes from another chapter.
    said = re.search(r"(?m)^(error: )?\S*chapters/[\w-]+\.nw:.*", done.stderr)
    # A value that is read too soon may do harm before its writer has run.
    faults = "race|is misaligned|is outside|uninitialised|asynchronous"
    assert said and re.search(faults, said[0]), done.stderr
