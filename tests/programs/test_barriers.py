"""Every barrier in the book is needed: the simulator ignores each in turn."""

import re

import pytest
from book.project import files_under
from book.tangle.tangled import origins_beside
from conftest import BUILD, HAS_HOPPER, ROOT, chapter_of, library_test, run

# No rung runs the kernels of these files, so a test of the library does.
NO_RUNG = {"parperf/histogram/histogram.cu": "histogram"}
# These chapters' kernels are run by another's program.
PROGRAM_OF = {"any-shape": "tensor-gemm", "training": "flash-attention"}
# Its kernels call functions of these chapters, in which a fault may show.
BORROWS_FROM = {
    "any-shape": ["sgemm", "tensor-gemm"],
    "sort": ["scan"],
    "tensor-gemm": ["any-shape"],
    "flash-attention": ["tensor-gemm", "parperf"],
    "training": ["flash-attention", "tensor-gemm", "parperf"],
}

TANGLED = ROOT / "tangled"
# Each barrier's place in a chapter, and the file that it is tangled into.
BARRIERS = {
    origin.partition("chapters/")[2]: path
    for path in files_under(TANGLED)
    if path.suffix in (".cu", ".cuh", ".h")
    and path.relative_to(TANGLED).parts[0] != "examples"
    if HAS_HOPPER or not path.name.endswith("hopper.cu")
    for text, origin in zip(
        path.read_text().split("\n"), origins_beside(path).read_text().split("\n")
    )
    if text.strip() == "__syncthreads();"
}


@pytest.fixture(scope="module")
def library_tests(tmp_path_factory):
    folder = tmp_path_factory.mktemp("barriers")
    return {name: library_test(name, folder) for name in NO_RUNG.values()}


@pytest.mark.parametrize("place", sorted(BARRIERS))
def test_without_it_there_is_a_fault(library_tests, place):
    chapter = chapter_of(BARRIERS[place])
    program = PROGRAM_OF.get(chapter, chapter)
    rungs = [BUILD / "sim" / program, "--check", "--device", "gpu"]
    name = NO_RUNG.get(str(BARRIERS[place].relative_to(TANGLED)))
    without = {"GPUSIM": f"--ignore-barrier {place}"}
    done = run(*([library_tests[name]] if name else rungs), status=1, env=without)
    places = "|".join([chapter, *BORROWS_FROM.get(chapter, [])])
    line = rf"(?m)^(error: )?\S*chapters/(\w+/)?\d\d-({places})[./].*"
    said = re.search(line, done.stderr)
    # A value that is read too soon may do harm before its writer has run.
    faults = "race|is misaligned|is outside|uninitialised|asynchronous"
    assert said and re.search(faults, said[0]), done.stderr
