"""Triton's kernels for the scripts beside this."""

import triton
import triton.language as tl


@triton.jit
def double(x, y, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, 2 * tl.load(x + at, mask=at < n, other=0))  # OVERRUN


@triton.jit
def total(x, out, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out, tl.load(out) + tl.sum(tl.load(x + at)))  # RACE


@triton.autotune([triton.Config({"T": 32}), triton.Config({"T": 64})], key=["n"])
@triton.jit
def product(a, b, c, n, T: tl.constexpr):
    i, j = tl.program_id(0) * T, tl.program_id(1) * T
    a = tl.make_tensor_descriptor(a, [n, n], [n, 1], [T, 32])
    b = tl.make_tensor_descriptor(b, [n, n], [n, 1], [32, T])
    sums = tl.zeros((T, T), tl.float32)
    for k in range(0, n, 32):
        sums = tl.dot(a.load([i, k]), b.load([k, j]), sums)
    tl.make_tensor_descriptor(c, [n, n], [n, 1], [T, T]).store([i, j], sums)
