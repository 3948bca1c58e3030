"""Choosing a toolkit, a host compiler and an architecture; kernels that fail to build.

The driver is played by a script, and so are the toolkits that are not installed.
"""

import os
import re
import shutil

import pytest
from conftest import BUILD, ROOT, TOY, Project, run

UNSIMULATED = ["-o", "build/gpusim", "-o", "sim", "-o", "build/lib/libparperf-sim.a"]
SMI = """#!/bin/sh
for card in $CARD; do case $1 in
*compute_cap) echo "$card" ;;
*uuid) echo "GPU-of-$card" ;;
*driver_version) echo "$DRIVER.1.2" ;;
esac; done
"""
NVCC = """#!/bin/sh
case $1 in
--version) echo "Cuda compilation tools, release $RELEASE, V$RELEASE.1"; exit ;;
--list-gpu-code) printf 'sm_%s\\n' 70 75 80 86 89 90; exit ;;
esac
[ "$2" = "${TAKES:-g++}" ] || { echo "h:1: error: unsupported GNU version!"; exit 1; }
while [ $# != 0 ]; do [ "$1" != -o ] || : >"$2"; shift; done
"""
# Every package is installed, and a fetch leaves the stand-in for nvcc.
DPKG_QUERY = "#!/bin/sh\necho install ok installed\n"
FETCH = """#!/bin/sh
[ $# = 1 ] || shift 3
mkdir -p "$1/bin" && cp fake/nvcc "$1/bin"
"""


@pytest.fixture
def book(tmp_path):
    project = Project(tmp_path)
    project.write("tangled/x/program.mk", "LIBRARIES = cuda hopper\n")
    project.write("tangled/gpusim/runtime/x.c", "")
    scripts = {"nvidia-smi": SMI, "nvcc": NVCC, "dpkg-query": DPKG_QUERY}
    scripts.update({"micromamba": FETCH, "g++-9": "#!/bin/sh\necho g++ 9\n"})
    for name, text in scripts.items():
        project.write(f"fake/{name}", text)
        (tmp_path / "fake" / name).chmod(0o755)
    project.write("tools/setup_cuda11.sh", FETCH)
    shutil.copy(tmp_path / "fake/g++-9", tmp_path / "fake/g++-11")
    shutil.copy(tmp_path / "fake/g++-9", tmp_path / "fake/apt-cache")
    return project


def script(book, name, status=0, **machine):
    usual = {"CARD": "7.5", "DRIVER": "580", "RELEASE": "13.0", "NVCC": "", "CXX": ""}
    path = {"PATH": f"{book.root}/fake:{os.environ['PATH']}"}
    environment = {**usual, **path, **machine}
    return run("sh", f"tools/{name}.sh", cwd=book.root, env=environment, status=status)


@pytest.mark.parametrize(
    "card, driver, fetched",
    [
        ("7.5", "580", "13.0"),
        ("8.9", "535", "12.4"),
        ("8.0", "470", "11.8"),
        ("12.0", "570", "12.9"),
    ],
)
def test_setup_fetches_the_toolkit_that_the_driver_runs(book, card, driver, fetched):
    script(book, "setup", CUDA="1", CARD=card, DRIVER=driver, TAKES="nothing")
    assert os.readlink(book.root / ".toolkit/cuda") == f"cuda-{fetched}"


def test_setup_replaces_a_toolkit_only_if_it_does_not_suit(book):
    script(book, "setup", CUDA="1", DRIVER="535", RELEASE="12.2")
    assert not (book.root / ".toolkit").exists()
    assert "CUDA 12.4" in script(book, "setup", CUDA="1", DRIVER="535").stdout


@pytest.mark.parametrize("glibc, release", [("2.36", "13.0"), ("2.43", "13.2")])
def test_setup_fetches_an_nvcc_if_the_systems_compiles_nothing(book, glibc, release):
    book.write("fake/getconf", f"#!/bin/sh\necho glibc {glibc}\n")
    book.write("fake/micromamba", '#!/bin/sh\necho "$@"\n')
    (book.root / "fake/getconf").chmod(0o755)
    assert f"cuda-version={release}" in script(book, "setup", TAKES="nothing").stdout
    assert "cuda-version" not in script(book, "setup").stdout


@pytest.mark.parametrize("given, due", [([], "0"), (["LINT=1"], "1")])
def test_setup_installs_the_linters_only_when_asked(tmp_path, given, due):
    Project(tmp_path).write("tools/setup.sh", 'echo "${LINT:-0}"\n')
    done = run("make", "-f", ROOT / "build.mk", "setup", *given, cwd=tmp_path)
    assert done.stdout.strip() == due


def test_make_test_takes_a_name_that_is_no_program(toy):
    toy.write("tools/test.sh", 'echo "testing $ONLY_TESTS"\n')
    assert "testing grade" in toy.make("test", "ONLY=grade", *UNSIMULATED).stdout


def test_setup_says_when_no_toolkit_will_do(book):
    assert "need 7.5" in script(book, "setup", CUDA="1", CARD="6.1").stderr
    assert "418 is too old" in script(book, "setup", 2, CUDA="1", DRIVER="418").stderr
    assert "such as 12.4" in script(book, "setup", 2, CUDA="../1.0").stderr
    assert not (book.root / ".toolkit").exists()


@pytest.mark.parametrize(
    "machine, arch, words",
    [
        ({"CARD": "9.0", "RELEASE": "12.4"}, "90a", ""),
        ({"CARD": "9.0", "RELEASE": "11.8"}, "90", "need hopper are left out"),
        ({"GPU_ARCH": "sm_90a", "RELEASE": "11.8"}, "90", "need hopper are left out"),
        ({"CARD": "12.0", "RELEASE": "12.4"}, "90", "older than this GPU"),
        ({"CARD": "7.0"}, None, "capability 7.0, and the GPU rungs need 7.5"),
        ({"CARD": "6.1 8.6 8.0"}, "86", ""),
        ({"CARD": "6.1 8.6 8.0", "CUDA_VISIBLE_DEVICES": "0,2"}, "80", ""),
        ({"CARD": "8.0 8.6", "CUDA_VISIBLE_DEVICES": "GPU-of-8.0"}, "80", ""),
        ({"CARD": "8.0 8.6", "CUDA_VISIBLE_DEVICES": "0,-1,1"}, "80", ""),
        ({"CARD": "8.0 8.6", "CUDA_VISIBLE_DEVICES": ""}, "75", ""),
        ({"CARD": "6.1 8.6", "CUDA_VISIBLE_DEVICES": "0"}, None, "capability 6.1"),
        ({"DRIVER": "535"}, "75", "needs driver 580, and this is 535"),
        ({"TAKES": "g++-9"}, "75", ""),
        ({"TAKES": "nothing"}, None, "unsupported GNU version"),
        ({"TAKES": "g++-9", "CXX": "g++"}, None, "unsupported GNU version"),
    ],
)
def test_configuration_says_early_what_it_leaves_out(book, machine, arch, words):
    said = script(book, "configure", **machine).stderr
    settings = book.read("build/config.mk")
    assert words in said if words else said == ""
    assert re.findall(r"GPU_ARCH_FOUND := (.*)", settings) == [arch][: bool(arch)]
    assert ("\nFOUND += hopper" in settings) == (arch == "90a")
    assert not arch or f"NVCC_HOST := '{machine.get('TAKES', 'g++')}'" in settings


def test_sanitize_does_not_blame_the_programs_for_what_is_missing(tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in ("sh", "sed", "dirname", "tr", "awk"):
        (tools / name).symlink_to(shutil.which(name))
    (tmp_path / "config.mk").touch()
    (tools / "dependence").symlink_to(BUILD / "bin/dependence")
    environment = {"PATH": str(tools), "BUILD": str(tmp_path), "ONLY": "dependence"}
    for cause in ("compute-sanitizer is not installed", "no GPU rung can run here"):
        done = run(tools / "sh", "tools/sanitize.sh", env=environment, status=2)
        assert cause in done.stderr and done.stdout == ""
        (tools / "compute-sanitizer").touch(0o755)


def test_sanitize_gives_all_our_rungs_of_training_every_tool(tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    (tmp_path / "config.mk").touch()
    listed = run(BUILD / "bin/training", "--list").stdout.splitlines()
    (tmp_path / "list").write_text("\n".join(x.split("[skipped")[0] for x in listed))
    for name, script in {
        "training": 'cat "$BUILD/list"',
        "compute-sanitizer": 'echo "$@" >> "$BUILD/calls"; [ "$2" != racecheck ]',
    }.items():
        (tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (tools / name).chmod(0o755)
    environment = {
        "PATH": f"{tools}:/usr/bin:/bin",
        "BUILD": str(tmp_path),
        "ONLY": "training",
    }
    done = run("/bin/sh", "tools/sanitize.sh", env=environment, status=1)
    assert "training: racecheck FAILED" in done.stdout
    calls = [line.split() for line in (tmp_path / "calls").read_text().splitlines()]
    ours = "gpu_products,gpu_library"
    assert {call[1]: call[-1] for call in calls} == {
        "memcheck": f"gpu_tf32,{ours}",
        "racecheck": f"gpu_tf32,{ours}",
        "synccheck": f"gpu_tf32,{ours}",
        "initcheck": ours,
    }
    assert [call[1] for call in calls if "kns=fmha_cutlass" in call] == ["racecheck"]


KERNELS = """
<<gpu.cu>>=
extern "C" void gpu_plain(struct job *) {}
@
<<cub.cu>>=
extern "C" void gpu_cub(struct job *) {}
@
<<rungs.def>>=
RUNG(gpu_plain, COURSE, GPU, cuda, .about = "")
RUNG(gpu_cub, PEER, GPU, cub, .about = "")
@
"""


@pytest.mark.parametrize(
    "file, lost", [("cub", {"gpu_cub"}), ("gpu", {"gpu_cub", "gpu_plain"})]
)
def test_a_kernel_that_does_not_compile_costs_only_its_rungs(tmp_path, file, lost):
    if "FOUND += cuda" not in (BUILD / "config.mk").read_text():
        pytest.skip("there is no CUDA Toolkit (make setup CUDA=1)")
    book = Project(tmp_path)
    toy = (ROOT / "tests/toy.nw").read_text()
    book.write("chapters/11-zoo.nw", toy.replace("toy", "zoo"))
    book.write(TOY, toy.replace("LIBRARIES = m", "LIBRARIES = m cuda cub") + KERNELS)
    book.replace(TOY, f"<<{file}.cu>>=\n", f"<<{file}.cu>>=\n#error too old\n")

    def left_out():
        listed = run(tmp_path / "build/bin/toy", "--list").stdout
        return set(re.findall(r"(?m)^(\w+) .*built without", listed))

    done = book.make("run", "WITHOUT=", "STRICT=0")
    assert f"toy/{file}.cu does not compile" in done.stderr and left_out() == lost
    for name in ("toy", "zoo"):
        assert "cpu_twice" in book.read(f"data/results/local/{name}/ladder.csv")
    book.make("build", "WITHOUT=", "STRICT=0", status=2)
    book.replace(TOY, "#error too old\n", "")
    book.make("build", "WITHOUT=", "STRICT=0")
    assert left_out() == set()
    book.replace(TOY, "job->y = 2", "mistake = 2")
    assert "mistake" in book.make("run", "WITHOUT=", "STRICT=0", status=2).stderr
