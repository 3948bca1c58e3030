# Tangled from the chapter flash-attention; edit that.
"""A softmax to base two, of each row of a matrix, in Triton."""

import torch
import triton
import triton.language as tl


@triton.jit
def softmax(scores: tl.tensor, n: int, WIDTH: tl.constexpr) -> None:
    row = scores + tl.program_id(0).to(tl.int64) * n
    j = tl.arange(0, WIDTH)
    x = tl.load(row + j, mask=j < n, other=float("-inf"))
    x = tl.exp2(x - tl.max(x))
    tl.store(row + j, x / tl.sum(x), mask=j < n)


scores = torch.randn(1000, 1000, device="cuda")
due = torch.softmax(scores.double() * 0.6931471805599453, dim=1)
softmax[(1000,)](scores, 1000, WIDTH=1024, num_warps=2)
print("right" if torch.allclose(scores.double(), due) else "wrong")
