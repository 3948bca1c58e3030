"""The simulator's verdict does not depend on how the host schedules its workers."""

import shutil

import pytest
from conftest import GPUSIM, run

LOCK_KEPT = """
__global__ void hold_and_leave(int *lock, unsigned *out)
{
    while (atomicCAS(lock, 0, 1))
        continue;
    unsigned x = *out;
    for (int i = 0; i < 300000; i++)
        x = x * x + i;
    if (x == 1)
        *out = x;
}
int main()
{
    int *words;
    cudaMalloc(&words, 8);
    cudaMemset(words, 0, 8);
    hold_and_leave<<<3, 1>>>(words, (unsigned *)words + 1);
    cudaDeviceSynchronize();
}
"""
DELAY_THE_FIRST_END = """
set non-stop on
tbreak retire_cluster
commands
shell sleep 1
continue
end
run
"""


@pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
def test_a_hang_is_found_though_the_last_block_is_slow_to_leave(tmp_path):
    (tmp_path / "kept.cu").write_text(LOCK_KEPT)
    (tmp_path / "delay").write_text(DELAY_THE_FIRST_END)
    run(GPUSIM, "-o", "kept", "kept.cu", cwd=tmp_path)
    debugger = "gdb", "-batch", "-nx", "-x", "delay", "./kept"
    done = run("timeout", "-s", "KILL", 60, *debugger, cwd=tmp_path, status=None)
    if "ptrace" in done.stderr:
        pytest.skip("this system lets no debugger stop a program")
    assert "it waits for ever" in done.stderr
