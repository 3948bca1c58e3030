"""A user's tests, for gpusim --run pytest. Those named for a fault must fail."""

import math

import numpy as np
import pytest
import torch
import triton
from kernels import double, product, total
from numba import cuda

SCALE = """extern "C" __global__ void scale(float *x) { x[threadIdx.x] *= 3; }"""


def test_fault_overrun():
    x = torch.ones(1000, device="cuda")
    double[(4,)](x, torch.empty_like(x), 1000, 256)


def test_fault_race_whose_error_is_caught():
    with pytest.raises(RuntimeError):
        total[(4,)](torch.ones(512).cuda(), torch.zeros(1).cuda(), 128)


def test_fault_in_numba():
    @cuda.jit
    def shift(x):
        x[cuda.grid(1) + 1] = 1  # NUMBA

    shift[1, 32](cuda.device_array(32))


def test_a_view_is_used_in_place():
    x = torch.arange(1024.0).to("cuda")
    y = torch.zeros(1024, device=triton.runtime.driver.active.get_active_torch_device())
    double[(2,)](x[512:], y[256:], 512, 256)
    assert y.cpu().tolist() == [0] * 256 + [*range(1024, 2048, 2)] + [0] * 256


def test_tensors_know_their_side():
    host = torch.zeros(4)
    moved = host.cuda()
    moved += 1
    assert host.sum() == 0 and not host.is_cuda and host.device.type == "cpu"
    assert (moved * 2).is_cuda and moved.device == torch.device("cuda:0")
    assert not moved.cpu().is_cuda and torch.nn.Linear(2, 2).cuda().weight.is_cuda
    assert torch.cuda.get_device_capability() == (9, 0)
    with pytest.raises(ValueError):
        double[(1,)](host, moved, 4, 4)


def test_a_kernel_runs_in_the_backward_pass():
    class Double(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            y = torch.empty(x.shape, device="cuda")
            double[(1,)](x.contiguous(), y, 64, 64)
            return y

        backward = forward

    x = torch.ones(64, device="cuda", requires_grad=True)
    Double.apply(x).backward(torch.full_like(x, 5))
    assert x.grad.tolist() == [10] * 64


def test_tuning_and_maps_made_by_a_kernel():
    triton.set_allocator(lambda n, *_: torch.empty(n, dtype=torch.int8, device="cuda"))
    a, b = (torch.randint(-4, 5, (96, 96), device="cuda").half() for _ in "ab")
    c = torch.empty(96, 96, device="cuda")
    product[lambda tuned: (triton.cdiv(96, tuned["T"]),) * 2](a, b, c, 96)
    assert torch.equal(c, a.float() @ b.float())


def test_a_result_is_whole_after_a_benchmark():
    x = torch.ones(1 << 22, device="cuda")
    y = torch.zeros_like(x)
    took = triton.testing.do_bench(lambda: double[(4096,)](x, y, len(x), 1024))
    assert 0.011 < took < 0.022  # 32 MiB at 3 TB/s, and a launch
    assert y.min() == 2
    assert math.isnan(triton.testing.do_bench(lambda: x + x))


def test_a_sweep_of_benchmarks_frees_its_tensors(monkeypatch):
    from gpusim_hooks import storages

    def bench():
        x, y = torch.ones(2, 1 << 16, device="cuda").unbind()
        triton.testing.do_bench(lambda: double[(64,)](x, y, len(x), 1024))

    monkeypatch.setattr(storages, "MOST_LENT", 0)
    before = len(storages.lent)
    for _ in range(5):
        bench()
    assert len(storages.lent) <= before + 1


def test_numba_takes_a_tensor():
    @cuda.jit
    def count(x):
        cuda.atomic.add(x, 0, 1)

    x = torch.zeros(1, device="cuda")
    count[3, 64](x)
    assert x.item() == 192


def test_numba_has_a_barrier_of_the_grid():
    @cuda.jit
    def rotate(rows):
        i = cuda.grid(1)
        for row in range(1, 4):
            rows[row, i] = rows[row - 1, (i + 33) % 128]
            cuda.cg.this_grid().sync()

    rows = torch.arange(128.0, device="cuda").repeat(4, 1)
    rotate[4, 32](rows)
    assert rows[3].tolist() == [(i + 99) % 128 for i in range(128)]


def test_numba_calls_a_function_in_cuda_c():
    text = 'extern "C" __device__ int twice(int *y, int x) { *y = 2 * x; return 0; }'
    twice = cuda.declare_device("twice", "int32(int32)", link=cuda.CUSource(text))

    @cuda.jit
    def fill(x):
        x[cuda.grid(1)] = twice(cuda.grid(1))

    x = torch.zeros(32, device="cuda")
    fill[1, 32](x)
    assert x.tolist() == [*range(0, 64, 2)]


def test_nvrtc_compiles_to_machine_code():
    from cuda.core import Device, LaunchConfig, Program, ProgramOptions, launch

    device = Device()
    device.set_current()
    code = Program(SCALE, "c++", ProgramOptions(arch="sm_90")).compile("cubin")
    x = cuda.to_device(np.ones(32, np.float32))
    address = x.__cuda_array_interface__["data"][0]
    config = LaunchConfig(grid=1, block=32)
    launch(device.default_stream, config, code.get_kernel("scale"), address)
    device.sync()
    assert x.copy_to_host().sum() == 96
