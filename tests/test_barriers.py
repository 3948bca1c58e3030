"""Every barrier in the book is needed: the simulator ignores each in turn."""

import re

import pytest
from book.tangle.expand import expand
from conftest import BUILD, HAS_HOPPER, ROOT, library_test, run

# No rung runs the kernels of these files, so a test of the library does.
NO_RUNG = {"parperf/histogram.cu": "histogram"}
# This chapter has no program of its own.
PROGRAM_OF = {"any-shape": "tensor-gemm"}
# Its kernels call functions of these chapters, in which a fault may show.
BORROWS_FROM = {
    "21-any-shape.nw": ["17-sgemm.nw", "20-tensor-gemm.nw"],
    "14-sort.nw": ["13-scan.nw"],
    "26-flash-attention.nw": ["20-tensor-gemm.nw"],
}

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
    places = "|".join([chapter, *BORROWS_FROM.get(chapter, [])])
    said = re.search(rf"(?m)^(error: )?\S*chapters/({places}):.*", done.stderr)
    # A value that is read too soon may do harm before its writer has run.
    faults = "race|is misaligned|is outside|uninitialised|asynchronous"
    assert said and re.search(faults, said[0]), done.stderr
