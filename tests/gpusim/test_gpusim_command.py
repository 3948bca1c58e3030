"""The gpusim command: building, running, options, and what it refuses."""

import os
import pty
import re
import resource
import select
import signal
import subprocess
import sys
import textwrap
import time

import pytest
from book.ship.release import LIBRARY_FILES
from conftest import BUILD, ENVIRONMENT, GPUSIM, ROOT, Project, run

ECHO = r"""
#include <stdio.h>
#include <stdlib.h>
__global__ void greet(double x)
{
    printf("%5.1f|%-3d|%s|%c|%lld|%04x|%%\n", x, 7, "gpu", 'z', 1LL << 40, 255);
}
int main(int argc, char **argv)
{
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);
    greet<<<1, 1>>>(2.5);
    printf("%d.%d %d %s %c\n", p.major, p.minor, p.multiProcessorCount,
           argc > 1 ? argv[1] : "-", argc > 2 ? getchar() : '-');
    cudaDeviceSynchronize();
    return argc > 2 ? atoi(argv[2]) : 0;
}
"""
PRINTED = "  2.5|7  |gpu|z|1099511627776|00ff|%\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setitem(ENVIRONMENT, "TMPDIR", str(tmp_path / "tmp"))

    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(textwrap.dedent(text).encode())

    yield write
    assert not list((tmp_path / "tmp").iterdir())


def test_arguments_input_output_and_status_are_the_programs_own(write, tmp_path):
    write("it's my; é.cu", "\ufeff" + ECHO.replace("\n", "\r\n"))
    command = [GPUSIM, "it's my; é.cu", "-O2", "--", "--card", 42]
    done = run(*command, cwd=tmp_path, input="y", status=42)
    assert (done.stdout, done.stderr) == ("9.0 132 --card y\n" + PRINTED, "")


def test_a_built_program_keeps_its_card_unless_told_otherwise(write, tmp_path):
    write("a.cu", ECHO)
    assert run(GPUSIM, "--card", "t4", "a.cu", "-o", "a", cwd=tmp_path).stdout == ""
    for card, facts in [("", "7.5 40"), ("a100", "8.0 108"), ("rtx4090", "8.9 128")]:
        done = run(tmp_path / "a", env={"GPUSIM": card and f"--card {card}"})
        assert done.stdout == f"{facts} - -\n{PRINTED}"
    assert "not an option" in run(tmp_path / "a", env={"GPUSIM": "x"}, status=2).stderr


def test_limits_are_those_of_the_card(write, tmp_path):
    write(
        "a.cu",
        """\
        __global__ void k() {}
        int main()
        {
            cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000);
            k<<<1, 1, 90000>>>();
        }""",
    )
    run(GPUSIM, "--card=t4", "a.cu", "-o", "a", cwd=tmp_path)
    said = run(tmp_path / "a", status=1).stderr
    assert said.startswith("a.cu:4: ") and "the most on the T4 is 65536" in said
    run(tmp_path / "a", env={"GPUSIM": "--card rtx4090"})


def test_a_courses_makefile_builds_several_files(write, tmp_path):
    write(
        "Makefile",
        """\
        FLAGS = -O2 -G -arch=sm_35 -gencode arch=compute_52,code=sm_52 -Iinc
        app: main.o kernel.o twice.o
        \t$(NVCC) $(FLAGS) $^ -o $@ -lcudart -lcublas
        %.o: %.cu
        \t$(NVCC) $(FLAGS) -dc $< -o $@
        %.o: %.cpp
        \t$(NVCC) $(FLAGS) -c $<
        """,
    )
    write("inc/run.h", "int run(int threads);")
    write(
        "twice.cu",
        "__device__ int base = 10;\n__device__ int f(int *p)\n{return 2 * *p;}",
    )
    write(
        "kernel.cu",
        """\
        extern __device__ int base;
        __device__ int f(int *);
        __managed__ int x[2] = {3, 4};
        __global__ void k() { x[threadIdx.x] = f(x + threadIdx.x) + base; }
        int run(int n) { k<<<1, n>>>(); cudaDeviceSynchronize(); return x[1]; }""",
    )
    write(
        "main.cpp", '#include "run.h"\nint main(int n, char **) { return run(n + 1); }'
    )
    run("make", f"NVCC={GPUSIM}", cwd=tmp_path)
    run(tmp_path / "app", status=18)
    said = run(tmp_path / "app", "more", status=1).stderr
    assert said.startswith("twice.cu:3: kernel k: thread (2,0,0)")
    assert "outside variable x, of 8 bytes" in said


@pytest.mark.parametrize(
    "source, cause",
    [
        ("int f();\n__global__ void k() { f(); }\nint main() {}", "a.cu(2): error"),
        ("int f();\nint main() { return f(); }", "undefined reference to `f()'"),
        (
            "__global__ void k(int *p) { __shared__ int s[99999]; s[*p] = 1; "
            "*p = s[p[1]]; }\nint main() {}",
            "too much shared data",
        ),
    ],
)
def test_what_nvcc_rejects_is_rejected(write, tmp_path, source, cause):
    write("a.cu", source)
    assert cause in run(GPUSIM, "a.cu", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    "source, named",
    [
        (
            'extern "C" int cusparseSpMV(void *);\n' "int main() { cusparseSpMV(0); }",
            "a.cu:2: cusparseSpMV",
        ),
        ("#include <cutensor_absent.h>\nint main() {}", "cutensor_absent.h"),
        (
            "int main() { cudaIpcMemHandle_t h; cudaIpcGetMemHandle(&h, 0); }",
            "a.cu:1: cudaIpcGetMemHandle",
        ),
        (
            "__global__ void k(float *p) { *p = texCubemap<float>(1, 0, 0, 0); }\n"
            "int main() { k<<<1, 1>>>(0); }",
            "a.cu:1: kernel k: this operation (in PTX, tex.cube",
        ),
        (
            "__global__ void k(int *p) { cudaMemsetAsync(p, 0, 4); }\n"
            "int main() { k<<<1, 1>>>(0); }",
            "Memset",
        ),
    ],
)
def test_what_is_not_simulated_is_named(write, tmp_path, source, named):
    write("a.cu", source)
    said = run(GPUSIM, "a.cu", "-rdc=true", "-lcublas", cwd=tmp_path, status=3).stderr
    assert named in said and "not simulated" in said


def test_an_object_from_the_real_nvcc_is_refused(write, tmp_path):
    write("a.cu", ECHO)
    nvcc = re.search("SIM_NVCC := '(.*)'", (BUILD / "config.mk").read_text())[1]
    run(ROOT / nvcc, "-c", "a.cu", cwd=tmp_path)
    assert "with gpusim" in run(GPUSIM, "a.o", cwd=tmp_path, status=3).stderr


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("", "usage: gpusim"),
        ("--card gtx a.cu", "not 'gtx'"),
        ("a.cu --seed", "needs a value"),
        ("--seed -1 a.cu", "takes a number"),
        ("--workers 0 a.cu", "from 1 to 256"),
        ("--no-check race a.cu", "no check 'race'"),
        ("--ignore-barrier 12 a.cu", "FILE:LINE"),
        ("a.cu -o a -- 1", "nothing is run"),
        ("missing.cu", "missing.cu"),
        ("missing.ptx", "No such file"),
        ("--frobnicate a.cu", "frobnicate"),
    ],
)
def test_bad_usage_has_status_2(write, tmp_path, arguments, cause):
    write("a.cu", ECHO)
    done = run(GPUSIM, *arguments.split(), cwd=tmp_path, status=2)
    assert cause in done.stderr and done.stdout == ""


@pytest.mark.parametrize(
    "arguments",
    [
        "-o a.cu a.cu",
        "-o b.cu a.cu",
        "a.cu -c -o=link",
        "a.cu -o Makefile",
        "a.cu -ptx -o b.cu",
        "a.cu -E -o link",
        "a.cu -c -MD -MF sizes.h",
        "--csv sizes.h a.cu",
        "--csv roster.csv a.cu",
    ],
)
def test_no_file_of_the_users_is_written_over(write, tmp_path, arguments):
    files = {"a.cu": '#include "sizes.h"\n' + ECHO, "b.cu": "int b;", "sizes.h": "//"}
    files.update({"Makefile": "all:", "roster.csv": "name,mark\n"})
    for name, text in files.items():
        write(name, text)
    (tmp_path / "link").symlink_to("sizes.h")
    said = run(GPUSIM, *arguments.split(), cwd=tmp_path, status=2).stderr
    assert "would write over" in said
    assert {name: (tmp_path / name).read_text() for name in files} == files


def test_what_it_wrote_it_may_write_again(write, tmp_path):
    write("a.cu", "int main() {}")
    for _ in range(2):
        for arguments in ("-o a", "-ptx -o a.ptx", "-E -o b.cu", "--csv a.csv"):
            run(GPUSIM, "a.cu", *arguments.split(), cwd=tmp_path)
    assert (tmp_path / "a.csv").read_text().startswith("kernel,")


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_compile_leaves_nothing(write, tmp_path, how, kill):
    def wait_until(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    write("a.cu", "#include <thrust/sort.h>\n" + ECHO)
    with subprocess.Popen(
        [GPUSIM, "a.cu"], cwd=tmp_path, env=ENVIRONMENT, start_new_session=True
    ) as child:
        wait_until(lambda: list(tmp_path.glob("tmp/**/tmpxft*")))
        kill(child.pid, how)
    wait_until(lambda: not list((tmp_path / "tmp").iterdir()))


@pytest.mark.parametrize("name", ["a$(touch hacked)", "a`touch hacked`"])
def test_a_path_is_never_run_as_a_command(write, tmp_path, name):
    write(f"{name}.cu", ECHO)
    write(f"{name}/a.cu", ECHO)
    for folder, file in [(".", f"{name}.cu"), (".", f"{name}/a.cu"), (name, "a.cu")]:
        assert "rename it" in run(GPUSIM, file, cwd=tmp_path / folder, status=2).stderr
    assert not list(tmp_path.rglob("hacked"))


@pytest.mark.parametrize(
    "body, cause",
    [("volatile char a[999]; return main() + a[0];", "Segm"), ("throw 1;", "Abort")],
)
def test_a_crash_of_the_host_is_placed(write, tmp_path, body, cause):
    write("a.cu", f"int main()\n{{ {body} }}")
    said = run(GPUSIM, "-w", "a.cu", cwd=tmp_path, status=1).stderr
    assert f"a.cu:2: the host's code crashed: {cause}" in said


SWEEP = """\
    #include <stdlib.h>
    __global__ void add(int *x) { x[blockIdx.x * 256 + threadIdx.x] += 1; }
    int main(int, char **argv)
    {
        int *x;
        size_t bytes = atoll(argv[1]) << 20;
        cudaMalloc(&x, bytes);
        cudaMemset(x, 0, bytes);
        for (int i = 0; i < atoi(argv[2]); i++)
            add<<<bytes / 1024, 256>>>(x);
    }"""


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    """A program that takes a size in MiB, and a number of passes over it."""
    folder = tmp_path_factory.mktemp("sweep")
    (folder / "sweep.cu").write_text(SWEEP)
    run(GPUSIM, "sweep.cu", "-o", "sweep", cwd=folder)
    return folder / "sweep"


@pytest.mark.parametrize("options, multiple", [("", 5), ("--no-check races", 2)])
def test_memory_stays_within_the_stated_multiple(sweep, options, multiple):
    measure = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"""
    done = run(sys.executable, "-c", measure, sweep, 64, 2, env={"GPUSIM": options})
    assert 64 < int(done.stdout) <= multiple * 64 + 32


def test_a_program_too_large_for_the_machine_is_refused(sweep):
    def shrink():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    said = run(sweep, 1024, 1, status=3, preexec_fn=shrink).stderr
    assert said.startswith("sweep.cu:7: the program is too large for this machine")
    assert "--no-check races" in said


def test_a_long_run_shows_progress_on_a_terminal(sweep):
    ours, theirs = pty.openpty()
    with subprocess.Popen([sweep, "4", "9999999"], stderr=theirs) as child:
        shown = os.read(ours, 200) if select.select([ours], [], [], 60)[0] else b""
        child.kill()
    assert re.search(rb"gpusim: add: \d+ of 4096 blocks", shown)


def test_ctrl_c_prints_the_profile_so_far(sweep):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [sweep, "64", "9999999"],
        stderr=theirs,
        env={"GPUSIM": "--profile", "PATH": os.environ["PATH"]},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        assert select.select([ours], [], [], 60)[0]  # the line of progress
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT
    shown = b""
    while select.select([ours], [], [], 1)[0]:
        shown += os.read(ours, 4096)
    assert b"profile of kernel add" in shown and b"sweep.cu:2" in shown


def test_a_function_that_is_lacking_matters_only_if_it_is_called(write, tmp_path):
    write(
        "a.cu",
        'extern "C" int cusparseSpMV(void *);\n'
        "int main(int count, char **) { return count > 1 ? cusparseSpMV(0) : 7; }",
    )
    assert run(GPUSIM, "a.cu", "-lcublas", cwd=tmp_path, status=7).stderr == ""


DRIVEN = """\
    #include <cuda.h>
    #include <stdio.h>
    int main()
    {
        CUcontext context;
        CUmodule module;
        CUfunction add;
        CUdeviceptr x;
        int host[256] = {5};
        void *arguments[] = {&x};
        cuInit(0), cuDevicePrimaryCtxRetain(&context, 0);
        printf("%d ", cuMemAlloc(&x, sizeof host));
        cuCtxSetCurrent(context), cuMemAlloc(&x, sizeof host);
        cuModuleLoad(&module, "add.ptx"), cuModuleGetFunction(&add, module, "add");
        cuMemcpyHtoD(x, host, sizeof host);
        cuLaunchKernel(add, 1, 1, 1, 256, 1, 1, 0, 0, arguments, 0);
        cuMemcpyDtoH(host, x, sizeof host);
        printf("%d %d", host[0], host[255]);
    }"""


def test_a_program_may_call_the_driver_alone(write, tmp_path):
    write("add.cu", 'extern "C" __global__ void add(int *x) { x[threadIdx.x]++; }')
    write("a.cu", DRIVEN)
    run(GPUSIM, "-ptx", "add.cu", "-o", "add.ptx", cwd=tmp_path)
    assert run(GPUSIM, "a.cu", "-lcuda", cwd=tmp_path).stdout == "201 6 1"


def test_a_t4_gives_out_shared_memory_in_units_of_256_bytes(write, tmp_path):
    """So 6500 bytes take 6656, and nine blocks fit. Ten would at 6528."""
    write(
        "a.cu",
        "__global__ void k() {}\nint main() { int n; "
        "cudaOccupancyMaxActiveBlocksPerMultiprocessor(&n, k, 32, 6500); "
        "return n; }",
    )
    run(GPUSIM, "--card", "t4", "a.cu", cwd=tmp_path, status=9)


def test_the_readmes_example_prints_what_it_shows(tmp_path):
    readme = (ROOT / "README.md").read_text()
    source = re.search(r"```cuda\n(.*?)```", readme, re.DOTALL)[1]
    file, shown = re.search(r"\$ gpusim (\S+)\n(.*?)```", readme, re.DOTALL).groups()
    (tmp_path / file).write_text(source)
    assert run(GPUSIM, file, cwd=tmp_path, status=1).stderr.split() == shown.split()


def test_a_checkout_without_nvcc_is_told_to_run_setup(tmp_path):
    project = Project(tmp_path / "book", whole=True)
    done = project.make("build/gpusim", "NVCC=no-such-nvcc", status=2)
    assert "run make setup" in done.stderr
    assert "run make setup" in project.make("sim", "NVCC=no-such-nvcc").stdout


def test_the_installed_command_works_anywhere(write, tmp_path):
    prefix = tmp_path / "my $prefix"
    (tmp_path / "build").mkdir()
    for name in ("report.pdf", "code.pdf", *LIBRARY_FILES):
        write(f"build/{name}", "")
    for name in ("gpusim", "lib/libgpusim.a"):
        (tmp_path / "build" / name).symlink_to(GPUSIM.parent / name)
    settings = {"PREFIX": str(prefix), "PYTHONPATH": str(ROOT / "tools")}
    run(sys.executable, "-B", "-m", "book", "install", cwd=tmp_path, env=settings)
    write("elsewhere/a.cu", ECHO)
    done = run(prefix / "bin/gpusim", "a.cu", cwd=tmp_path / "elsewhere")
    assert done.stdout.endswith(PRINTED)
    run(sys.executable, "-B", "-m", "book", "uninstall", cwd=tmp_path, env=settings)
    assert not [path for path in prefix.rglob("*") if not path.is_dir()]
