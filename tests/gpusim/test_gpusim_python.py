"""Triton, Numba and cuda-python on the simulator, with PyTorch for the CPU."""

import csv
import json
import os
import re
from pathlib import Path

import pytest
from conftest import BUILD, GPUSIM, ROOT, rows, run

PYTHON = Path(os.environ.get("KERNELS_PYTHON") or ROOT / ".toolkit/kernels/bin/python")
SCRIPTS = ROOT / "tests/gpusim/scripts"
pytestmark = pytest.mark.skipif(not PYTHON.exists(), reason="make setup EXTRAS=1")


@pytest.fixture(scope="module")
def simulate(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    names = {"XDG_CACHE_HOME": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
    names["TRITON_CACHE_DIR"] = str(cache / "real")

    def simulate(*words, **options):
        return run(GPUSIM, "--python", PYTHON, *words, env=names, **options)

    yield simulate
    assert not (cache / "real").exists()


def line_of(name, mark):
    return (SCRIPTS / name).read_text().split(f"# {mark}")[0].count("\n") + 1


def test_under_pytest_a_fault_fails_its_own_test(simulate, tmp_path):
    command = [PYTHON, "-m", "pytest", "-c", os.devnull, "-p", "no:cacheprovider"]
    command += ["--noconftest"]
    options = ["--json", tmp_path / "r.json", "--run", *command, "suite.py"]
    said = simulate(*options, cwd=SCRIPTS, status=1).stdout
    failed = re.findall(r"(?m)^FAILED \S*::(\w+)", said)
    assert failed == re.findall(
        r"test_fault\w+", (SCRIPTS / "suite.py").read_text()
    ), said
    assert "3 failed, 10 passed" in said
    report = json.loads((tmp_path / "r.json").read_text())
    race = report["findings"].pop(1)  # either of its two accesses may come second
    assert race["kernel"] == "total"
    assert f"kernels.py:{line_of('kernels.py', 'RACE')}" in race["message"]
    assert [(x["file"], x["line"], x["kernel"]) for x in report["findings"]] == [
        ("kernels.py", line_of("kernels.py", "OVERRUN"), "double"),
        ("suite.py", line_of("suite.py", "NUMBA"), "shift"),
    ]
    assert {"double", "product", "count", "scale"} <= {
        x["kernel"] for x in report["kernels"]
    }


def test_a_script_has_its_arguments_its_output_and_its_status(simulate, tmp_path):
    (tmp_path / "a b.py").write_text("import sys; print(sys.argv[1:]); sys.exit(7)")
    done = simulate("a b.py", "--", "--run", "$x", cwd=tmp_path, status=7)
    assert done.stdout == "['--run', '$x']\n"


@pytest.mark.parametrize(
    "name, status, said",
    [
        ("correct-triton-product", 0, "True"),
        ("numba-missing-barrier", 1, "numba-missing-barrier.py:10"),
        ("triton-overrun", 1, "triton-overrun.py:10: kernel double: "),
    ],
)
def test_a_reported_script(simulate, name, status, said):
    folder = Path(os.environ.get("CASES") or "absent", "python")
    if not folder.is_dir():
        pytest.skip("CASES is not set")
    done = simulate(f"{name}.py", cwd=folder, status=status)
    assert said in done.stdout + done.stderr


SOFTMAX = (ROOT / "tangled/examples/softmax.py").read_text()


@pytest.mark.parametrize("n, requests", [(1000, 32), (1024, 8)])
def test_the_books_softmax_has_the_counts_that_it_says(simulate, tmp_path, n, requests):
    (tmp_path / "softmax.py").write_text(SOFTMAX.replace("1000", str(n)))
    done = simulate("--csv", "p.csv", "softmax.py", cwd=tmp_path)
    assert done.stdout == "right\n"
    triton = next(csv.DictReader((tmp_path / "p.csv").read_text().splitlines()))
    how = ["--count", "--csv", "--rung", "gpu_softmax", "--size", f"1x{n}x8"]
    counted = rows(run(BUILD / "sim/flash-attention", *how))
    (ours,) = (row for row in counted if "in_registers" in row["kernel"])
    for way in ("load", "store"):
        assert int(triton[f"{way}_requests"]) == requests * n
        assert int(ours[f"{way}_requests"]) == 32 * n
        assert int(triton[f"{way}_sectors"]) == int(ours[f"{way}_sectors"]) == n * n / 8


def test_the_books_softmax_needs_its_mask(simulate, tmp_path):
    unmasked = SOFTMAX.replace("tl.sum(x), mask=j < n", "tl.sum(x)")
    (tmp_path / "softmax.py").write_text(unmasked)
    said = simulate("softmax.py", cwd=tmp_path, status=1).stderr
    assert re.search(r"(?m)^softmax.py:1[35]: .*(race|is outside)", said), said
