# Tangled from the chapter training; edit that.
"""pp_sgemm_with, for tensors of any strides."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from functools import lru_cache
from typing import Tuple

from torch import Tensor, float32

from parperf import library
from parperf.library import SMALL_WORK, pp

Sizes = Tuple[int, ...]
pack = struct.Struct("3N3P2?3N?2fP4N?0N").pack  # a pp_sgemm_arguments
LARGE = 2e9  # multiply-adds that keep a GPU busy for longer than their launches


def layout(shape: Sizes, strides: Sizes) -> tuple[bool, int] | None:
    """Whether a matrix is stored transposed, and its leading dimension."""
    (rows, columns), (down, across) = shape[-2:], strides[-2:]
    if (across == 1 or columns == 1) and (down >= columns or rows == 1):
        return False, down if rows > 1 else columns
    if (down == 1 or rows == 1) and (across >= rows or columns == 1):
        return True, across if columns > 1 else rows
    return None


@dataclass
class Plan:
    shape: Sizes  # of the result
    sizes: Sizes  # m, n and k
    layouts: Sizes  # transpose_a, transpose_b, lda and ldb
    batch: Sizes  # the count, stride_a and stride_b
    large: bool
    rooms: Sizes  # bytes of working space, to be tried in turn
    copies: bool  # must a factor first be made contiguous?


@lru_cache(maxsize=4096)
def plan_for(a: Sizes, of_a: Sizes, b: Sizes, of_b: Sizes) -> Plan | None:
    """From two shapes and their strides. None if they are empty, or clash."""
    if len(a) != len(b) or len(a) not in (2, 3) or 0 in a or 0 in b:
        return None
    if a[-1] != b[-2] or a[:-2] != b[:-2]:
        return None
    sizes = m, n, k = a[-2], b[-1], a[-1]
    left, right = layout(a, of_a), layout(b, of_b)
    (turn_a, lda), (turn_b, ldb) = left or (False, k), right or (False, n)
    batch = (1, 0, 0)
    if len(a) == 3:
        batch = (a[0], of_a[0] if left else m * k, of_b[0] if right else k * n)
    least = pp.pp_sgemm_work(False, False, *sizes)
    rooms = (0, least, pp.pp_sgemm_work(turn_a, turn_b, *sizes))
    large, copies = m * n * k >= LARGE, not (left and right)
    layouts = (turn_a, turn_b, lda, ldb)
    return Plan((*a[:-1], n), sizes, layouts, batch, large, rooms, copies)


def readable(x: Tensor) -> Tensor:
    return x if layout(x.shape, x.stride()) else x.contiguous()


def multiply(
    plan: Plan,
    a: Tensor,
    b: Tensor,
    c: Tensor,
    bias: Tensor | None = None,
    alpha: float = 1,
    beta: float = 0,
) -> bool:
    """c = alpha a b + beta c + bias on a GPU, or False if nothing was done."""
    if plan.copies:
        a, b = readable(a), readable(b)
    address, (m, n, k) = library.address, plan.sizes
    factors = (m, n, k, address(a), address(b), address(c), *plan.layouts, n)
    terms = (True, alpha, beta, 0 if bias is None else address(bias))
    arguments = pack(*factors, *terms, *plan.batch, m * n, not plan.large)
    while True:
        rooms = plan.rooms
        status = library.call(pp.pp_sgemm_with, a, rooms[0], arguments)
        if status != SMALL_WORK or len(rooms) == 1:
            return not status or library.succeeded(status, library.card_of(a))
        plan.rooms = rooms[1:]


def multiply_on_cpu(plan: Plan, a: Tensor, b: Tensor) -> Tensor | None:
    a, b, c = readable(a), readable(b), a.new_empty(plan.shape)
    turn_a, turn_b, lda, ldb = plan.layouts
    factors = (1, a.data_ptr(), lda, b.data_ptr(), ldb)
    result = (0, c.data_ptr(), plan.shape[-1])
    status = pp.pp_sgemm_cpu(turn_a, turn_b, *plan.sizes, *factors, *result)
    return c if status == library.OK else None


def fits(plan: Plan, out: Tensor, card: int) -> bool:
    """Can the result go straight into this tensor?"""
    right = out.dtype is float32 and library.card_of(out) == card
    return right and out.shape == plan.shape and out.is_contiguous()
