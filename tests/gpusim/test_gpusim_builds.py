"""gpusim in other people's builds: CMake, g++, libraries, MPI and pip."""

import shutil
import sys

import pytest
from conftest import GPUSIM, ROOT, configured, run

INCLUDE = ROOT / configured("SIM_INCLUDE")
RACE = """__global__ void add(int *x) { *x += threadIdx.x; }
int main(int argc, char **) {
    int *x;
    cudaMalloc(&x, 4), cudaMemset(x, 0, 4);
    add<<<1, argc>>>(x);
    return cudaDeviceSynchronize();
}
"""
PROJECT = """cmake_minimum_required(VERSION 3.18)
project(p LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(p a.cu)
set_target_properties(p PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 70)
target_link_libraries(p CUDA::cudart CUDA::cuda_driver)
enable_testing()
add_test(NAME racy COMMAND p two)
"""
RANKS = """#include <mpi.h>
#include <stdio.h>
__global__ void set(int *x, int value) { x[threadIdx.x] = value; }
int main(int argc, char **argv) {
    int rank, *x, *y, last;
    MPI_Init(&argc, &argv), MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    cudaMalloc(&x, 128), cudaMalloc(&y, 128);
    set<<<1, 32>>>(x, rank + 1);
    if (argc == 1) cudaDeviceSynchronize();
    MPI_Allreduce(x, y, 32, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    cudaMemcpy(&last, y + 31, 4, cudaMemcpyDefault);
    printf("%d\\n", last);
    return MPI_Finalize();
}
"""


@pytest.fixture
def here(tmp_path):
    (tmp_path / "a.cu").write_text(RACE)

    def here(*words, env={}, **options):
        names = {"XDG_CACHE_HOME": str(tmp_path / "cache"), **env}
        return run(*words, cwd=tmp_path, env=names, **options)

    return here


@pytest.mark.skipif(not shutil.which("cmake"), reason="no CMake")
def test_cmake_takes_it_as_its_compiler_and_ctest_shows_the_fault(here, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    here("cmake", "-B", "b", f"-DCMAKE_CUDA_COMPILER={GPUSIM}")
    here("cmake", "--build", "b"), here("b/p")
    said = here(GPUSIM, "--run", "ctest", "--test-dir", "b", status=1).stderr
    assert "a.cu:1: kernel add" in said


@pytest.mark.skipif(not shutil.which("cmake"), reason="no CMake")
def test_under_cmake_a_kernel_may_launch_a_kernel(here, tmp_path):
    parent = "\n__global__ void parent(int *x, int n) { add<<<1, n>>>(x); }\nint main"
    source = RACE.replace("add<<<1, argc>>>(x)", "parent<<<1, 1>>>(x, argc)")
    (tmp_path / "a.cu").write_text(source.replace("\nint main", parent))
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    here(GPUSIM, "--run", "sh", "-c", "cmake -B b && cmake --build b && b/p")
    assert "a.cu:1: kernel add" in here("b/p", "two", status=1).stderr


def test_gxx_links_with_the_toolkit_and_the_real_runtime_is_named(here):
    toolkit = here(GPUSIM, "--toolkit").stdout.strip()
    here(f"{toolkit}/bin/nvcc", "-c", "a.cu")
    here("g++", "a.o", f"-L{toolkit}/lib64", "-lcudart", "-lcublas", "-o", "ours")
    assert "race" in here("./ours", "two", status=1).stderr
    real = [*INCLUDE.parent.glob("lib*/libcudart_static.a")][0]
    here("g++", "a.o", real, "-ldl", "-lrt", "-lpthread", "-o", "theirs")
    assert "NVIDIA's own runtime" in here("./theirs", status=2).stderr


@pytest.mark.skipif(not (INCLUDE / "curand.h").exists(), reason="no libraries' headers")
def test_the_libraries_compute_and_their_use_is_checked(here):
    here(GPUSIM, ROOT / "tests/gpusim/scripts/libraries.cu", "-lcublas", "-o", "p")
    assert here("./p").stdout == "0 0 0 0 3.0\n"
    assert "cublasSgemm of 2884 bytes" in here("./p", "l", status=1).stderr
    said = here("./p", "r", status=1).stderr
    assert "race" in said and "cublasSgemm" in said
    assert "cublasSrotg" in here("./p", "n", status=3).stderr


@pytest.mark.skipif(not shutil.which("mpicxx.openmpi"), reason="no Open MPI")
def test_mpi_takes_device_pointers_and_does_not_wait_for_kernels(here, tmp_path):
    (tmp_path / "m.cu").write_text(RANKS)
    flags = run("mpicxx.openmpi", "--showme").stdout.split()
    here(GPUSIM, "m.cu", *(x for x in flags if x[:2] in ("-I", "-L", "-l")), "-o", "m")
    start = ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "-n", "2"]
    assert here(*start, "./m").stdout == "3\n3\n"
    said = here(GPUSIM, "--run", *start, "./m", "early", status=1).stderr
    assert "race" in said and "MPI_Allreduce" in said


def test_pip_installs_a_simulator_that_needs_no_other_nvcc(here, tmp_path):
    if run(sys.executable, "-m", "venv", tmp_path / "v", status=None).returncode:
        pytest.skip("this Python has no venv")
    for folder in ("packages", "tangled/gpusim", "tools"):
        shutil.copytree(ROOT / folder, tmp_path / "clone" / folder)
    if here("v/bin/pip", "download", "--no-deps", "setuptools", status=None).returncode:
        pytest.skip("no package index can be reached")
    here("v/bin/pip", "install", "./clone/packages/gpusim", env={"CFLAGS": "-O0"})
    shutil.rmtree(tmp_path / "clone")
    bare = {"PATH": "/usr/bin:/bin"}
    said = here("v/bin/gpusim", "--profile", "a.cu", env=bare).stderr
    assert "profile of kernel add" in said
    assert (
        "race" in here("v/bin/gpusim", "a.cu", "--", "two", env=bare, status=1).stderr
    )
