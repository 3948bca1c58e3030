"""Time Triton's kernels for the tensor cores, and print the times as CSV.

On a GPU they are measured. Under gpusim they are the model's, from a sample.
`compare.py` sets the two side by side.
"""

import sys

import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def product(a, b, c, n, k, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr):
    i = tl.program_id(1) * M + tl.arange(0, M)[:, None]
    j = tl.program_id(0) * N + tl.arange(0, N)[None, :]
    sums = tl.zeros((M, N), tl.float32)
    for first in range(0, k, K):
        terms = first + tl.arange(0, K)
        x = tl.load(a + i * k + terms[None, :])
        sums = tl.dot(x, tl.load(b + j * k + terms[:, None]), sums)
    tl.store(c + i * n + j, sums.to(tl.float16))


@triton.jit
def product_by_tma(a, b, c, n, k, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr):
    i, j = tl.program_id(1) * M, tl.program_id(0) * N
    sums = tl.zeros((M, N), tl.float32)
    for first in range(0, k, K):
        sums = tl.dot(a.load([i, first]), b.load([j, first]).T, sums)
    c.store([i, j], sums.to(tl.float16))


@triton.jit
def attend(q, k, v, out, n, M: tl.constexpr, N: tl.constexpr, D: tl.constexpr):
    head, across = tl.program_id(1) * n * D, tl.arange(0, D)[None, :]
    rows = head + (tl.program_id(0) * M + tl.arange(0, M)[:, None]) * D + across
    queries, sums = tl.load(q + rows), tl.zeros((M, D), tl.float32)
    most, total = tl.full((M,), -1e30, tl.float32), tl.zeros((M,), tl.float32)
    for first in range(0, n, N):
        keys = head + (first + tl.arange(0, N)[:, None]) * D + across
        scores = tl.dot(queries, tl.load(k + keys).T) * 0.1
        higher = tl.maximum(most, tl.max(scores, 1))
        weights, fade = tl.exp2(scores - higher[:, None]), tl.exp2(most - higher)
        most, total = higher, total * fade + tl.sum(weights, 1)
        sums = tl.dot(weights.to(tl.float16), tl.load(v + keys), sums * fade[:, None])
    tl.store(out + rows, (sums / total[:, None]).to(tl.float16))


def multiply(kind, m, k, n, M, K, N, **options):
    dtype = {"tf32": torch.float32, "fp8": torch.float8_e4m3fn}.get(kind, torch.half)
    a, b = (torch.randn(side, k, device="cuda").to(dtype) for side in (m, n))
    arrays = [a, b, torch.empty(m, n, device="cuda", dtype=torch.half)]
    if kind == "tma":
        boxes = [M, K], [N, K], [M, N]
        arrays = [*map(TensorDescriptor.from_tensor, arrays, boxes)]
    kernel = product_by_tma if kind == "tma" else product
    return lambda: kernel[n // N, m // M](*arrays, n, k, M, N, K, **options)


def attention(kind, heads, n, d, M, _, N, **options):
    arrays = [torch.randn(heads, n, d, device="cuda").half() for _ in range(4)]
    return lambda: attend[n // M, heads](*arrays, n, M, N, d, **options)


# The kind, three sizes, the tile's three, warps and stages.
SEEN = """fp16 2048 2048 2048 128 64 256 8 3, fp16 4096 1024 4096 128 64 128 4 4,
fp16 1024 1024 1024 64 32 64 4 2, fp16 2048 512 2048 32 32 64 2 3,
tma 2048 2048 2048 128 64 128 4 4, tf32 2048 1024 2048 128 32 128 8 3,
attention 32 1024 64 128 0 64 4 3, fp16 2048 2048 2048 128 32 128 4 1"""
UNSEEN = """fp16 4096 4096 4096 128 64 256 8 3, fp16 4096 4096 4096 64 32 128 4 4,
fp16 512 4096 512 64 64 64 4 4, fp16 8192 256 8192 128 64 128 8 3,
fp16 128 4096 8192 64 128 64 4 3, fp16 16 4096 8192 16 128 64 4 4,
fp16 3072 1536 3072 256 32 64 4 5, fp16 1024 2048 1024 32 64 32 2 2,
tma 4096 4096 4096 128 64 256 8 3, tma 1024 4096 1024 64 64 128 4 5,
tma 4096 512 4096 128 32 128 8 2, fp8 4096 4096 4096 128 128 128 8 3,
fp8 2048 2048 2048 64 64 128 4 4, tf32 4096 2048 4096 128 32 256 8 3,
tf32 1024 1024 1024 64 16 64 4 2, attention 16 4096 128 128 0 128 8 2,
attention 64 2048 64 64 0 64 4 2, attention 8 512 128 64 0 32 4 3"""

print("set,kernel,microseconds")
for name, cases in (("seen", SEEN), ("unseen", UNSEEN)):
    for case in cases.split(",") if name in sys.argv[1:] else ():
        kind, *numbers = case.split()
        *sizes, warps, stages = map(int, numbers)
        make = attention if kind == "attention" else multiply
        launch = make(kind, *sizes, num_warps=warps, num_stages=stages)
        took = triton.testing.do_bench(launch, 2, 10, return_mode="median")
        print(f"{name},{case.strip()},{1e3 * took:.1f}", flush=True)
