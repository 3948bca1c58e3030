# Tangled from the chapter tensor-gemm; edit that.
"""Time Triton's tf32x3 for the program at the other end of a socket."""

from __future__ import annotations

import socket
import sys
from typing import Any

import torch
import triton
import triton.language as tl

link = socket.socket(fileno=sys.stdin.fileno()).makefile("rwb")
TILINGS = [
    triton.Config(dict(TALL=tall, WIDE=wide, STEP=step), warps, stages)
    for tall, wide, step, warps, stages in [
        (128, 128, 32, 8, 3),
        (128, 128, 32, 8, 4),
        (128, 128, 64, 8, 2),
        (128, 64, 32, 4, 3),
        (128, 64, 64, 8, 3),
        (64, 64, 32, 4, 3),
    ]
]


@triton.autotune(TILINGS, key=["M", "K", "N"])  # type: ignore
@triton.jit  # type: ignore
def product(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    M: tl.tensor,
    K: tl.tensor,
    N: tl.tensor,
    TALL: tl.constexpr,
    WIDE: tl.constexpr,
    STEP: tl.constexpr,
) -> None:
    down, across = tl.cdiv(M, TALL), tl.cdiv(N, WIDE)
    number = tl.program_id(0)
    y, x = tl.swizzle2d(number // across, number % across, down, across, 8)
    i = (y * TALL + tl.arange(0, TALL)).to(tl.int64)[:, None]
    j = (x * WIDE + tl.arange(0, WIDE)).to(tl.int64)[None, :]
    k = tl.arange(0, STEP)
    a, b = a + i % M * K + k[None, :], b + j % N * K + k[:, None]
    total = tl.zeros((TALL, WIDE), tl.float32)
    for done in range(0, K, STEP):
        left = tl.load(a + done, k[None, :] < K - done, 0.0)
        right = tl.load(b + done, k[:, None] < K - done, 0.0)
        total = tl.dot(left, right, total, input_precision="tf32x3")
    tl.store(c + i * N + j, total, (i < M) & (j < N))


def read(rows: int, columns: int) -> Any:
    data = bytearray(link.read(4 * rows * columns))
    return torch.frombuffer(data, dtype=torch.float32).view(rows, -1).cuda()


def answer(M: int, K: int, N: int, evict: int) -> None:
    a, b = read(M, K), read(K, N).T.contiguous()
    c = a.new_full((M, N), torch.nan)
    launch = product[
        lambda x: [triton.cdiv(M, x["TALL"]) * triton.cdiv(N, x["WIDE"])]
    ]
    launch(a, b, c, M, K, N)  # tunes, if it has not met this size
    cache = torch.cuda.get_device_properties(a.device).L2_cache_size
    start, end = (torch.cuda.Event(enable_timing=True) for _ in "ab")
    torch.cuda._sleep(2_000_000)
    a.new_zeros(cache if evict else 1).sum()
    start.record()
    launch(a, b, c, M, K, N)
    end.record()
    end.synchronize()
    seconds = start.elapsed_time(end) / 1e3
    link.write(f"Triton {triton.__version__}\n{seconds}\n".encode())
    link.write(c.cpu().numpy().tobytes())
    link.flush()


while line := link.readline():
    answer(*map(int, line.split()))
