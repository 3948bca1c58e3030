"""The package for PyTorch. The checks in tests/package/ run in a Python that has it."""

import shutil

import pytest
from conftest import BUILD, ROOT, run

PYTHON = ROOT / ".toolkit/kernels/bin/python"
CHECKS = sorted(ROOT.glob("tests/package/check_*.py"))
pytestmark = pytest.mark.skipif(not PYTHON.exists(), reason="needs make setup EXTRAS=1")


def check(folder, *files, **settings):
    command = [PYTHON, "-B", "-m", "pytest", "--noconftest", "-x", *files]
    return run(*command, env={"PYTHONPATH": str(folder), **settings}).stdout


def test_the_functions_work_on_this_machine():
    assert " passed" in check(BUILD / "helpers", *CHECKS)


@pytest.mark.parametrize("checks", CHECKS, ids=lambda path: path.stem)
def test_everything_works_on_the_simulator(tmp_path, checks):
    shutil.copytree(ROOT / "tangled/parperf/python", tmp_path / "parperf")
    archives = [BUILD / "lib" / f"lib{name}.a" for name in ("parperf-sim", "gpusim")]
    whole = ["-Wl,--whole-archive", *archives, "-Wl,--no-whole-archive"]
    library = tmp_path / "parperf/libparperf.so.1"
    run("g++", "-shared", "-fopenmp", "-Wl,-Bsymbolic", *whole, "-o", library)
    assert " passed" in check(tmp_path, checks, SIMULATED="1", GPUSIM="--card h100")


def test_the_manuals_example_runs():
    manual = (ROOT / "docs/pytorch.md").read_text()
    example = manual.split("```python\n")[1].split("```")[0]
    done = run(PYTHON, "-B", "-c", example, env={"PYTHONPATH": str(BUILD / "helpers")})
    assert done.stdout.startswith("tensor(True")
