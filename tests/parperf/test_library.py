"""The library: its functions' contracts on the simulator, and its manual's example."""

import re
import shutil

import pytest
from book.run import machine
from conftest import BUILD, ROOT, TOY, Project, configured, library_test, run

PARTS = "tangled/parperf"
NAMES = sorted(path.stem for path in ROOT.glob("tests/library/*.cu"))


def test_every_function_works_in_a_graph(tmp_path):
    if not configured("NVCC"):
        pytest.skip("there is no CUDA Toolkit (make setup CUDA=1)")
    compiler = [ROOT / configured("NVCC"), "-ccbin", configured("NVCC_HOST")]
    source = ["-std=c++17", f"-I{BUILD}/include", "tests/library/graphs.cu"]
    run(*compiler, *source, "-c", "-o", tmp_path / "graphs.o")
    if machine.describe()["gpu"] == "none":
        pytest.skip("it compiles, but there is no GPU to run it")
    run("make", "lib", f"BUILD={BUILD}")
    linked = [tmp_path / "graphs.o", BUILD / "lib/libparperf.a", "-lgomp"]
    run(*compiler, *linked, "-o", tmp_path / "graphs")
    assert run(tmp_path / "graphs").stdout == "ok\n"


@pytest.mark.parametrize("name", sorted({*NAMES} - {"graphs"}))
def test_a_function_keeps_its_contract_on_every_card(name, tmp_path):
    program = library_test(name, tmp_path)
    for card in ("t4", "a100", "h100"):
        assert run(program, env={"GPUSIM": f"--card {card}"}).stdout == "ok\n"


def example(language):
    manual = (ROOT / "docs/library.md").read_text()
    return re.search(rf"(?ms)^```{language}\n(.*?)^```", manual)[1]


def exported(library, *how):
    listing = run("nm", "--defined-only", "--portability", *how, library).stdout
    return set(re.findall(r"(?m)^(\w+) [A-Z]", listing))


def test_the_manuals_example_runs_from_an_installed_copy(tmp_path):
    book, prefix = Project(tmp_path / "book"), tmp_path / "prefix"
    shutil.copy(ROOT / "tests/toy.nw", book.root / TOY)
    shutil.copytree(ROOT / PARTS, book.root / PARTS, dirs_exist_ok=True)
    book.make("run", "install", f"PREFIX={prefix}")
    shutil.rmtree(book.root)

    (tmp_path / "product.c").write_text(example("c"))
    done = run("sh", "-ec", example("sh"), cwd=tmp_path, env={"PREFIX": str(prefix)})
    assert done.stdout == example("text")

    header = (prefix / "include/parperf.h").read_text()
    promised = set(re.findall(r"(?m)^PP_API [^(]*?(\w+)\(", header))
    assert {"pp_sgemm", "pp_sgemm_cpu", "pp_histogram_work"} <= promised
    assert exported(prefix / "lib/libparperf.so", "--dynamic") == promised
    assert exported(prefix / "lib/libparperf.a") == promised
