# Tangled from the chapter training; edit that.
"""Attention's two passes, for tensors of any strides."""

from __future__ import annotations

import math
import struct
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Callable, Sequence

import torch
from torch import Tensor

from parperf import library
from parperf.library import SMALL_WORK, pp
from parperf.products import Sizes

PRECISIONS = {torch.float16: 0, torch.float32: 1, torch.float64: 2}
# A pp_attention_arguments, with what is not an address packed beforehand.
pack = struct.Struct("48s4P128s2P24s2PN?0N").pack
pack_gradients = struct.Struct("4P3N72sPN2?0N").pack
MODEST = 40 << 20  # bytes; enough for a call that copies nothing


def agree(shapes: Sequence[Sizes]) -> bool:
    """Are these those of q, k, v and perhaps a mask, for tensor cores?"""
    if any(len(x) != 4 or 0 in x for x in shapes):
        return False
    (batch, heads, m, dk), k, (sequences, of_keys, n, dv) = shapes[:3]
    pairs = [x for mask in shapes[3:] for x in zip(mask, (batch, heads, m, n))]
    if heads % of_keys or max(dk, dv) > 128 or sequences != batch:
        return False
    return k == (batch, of_keys, n, dk) and all(x in (1, y) for x, y in pairs)


def by_tokens(shape: Sizes, d: int) -> tuple[Sizes, Sizes]:
    """The shape and the strides of a result with so many columns."""
    batch, heads, rows, _ = shape
    return (batch, heads, rows, d), (rows * heads * d, d, heads * d, 1)


def is_readable(shape: Sizes, strides: Sizes) -> bool:
    """To the library, a stride of 0 between rows means no gaps."""
    (_, _, rows, columns), (_, _, down, across) = shape, strides
    return (down > 0 or rows == 1) and (across == 1 or columns == 1)


def three(strides: Sizes) -> Sizes:
    return strides[0], strides[1], strides[2] or 1


@dataclass
class Plan:
    sizes: Sizes  # as pp_attention_work wants them
    packed: tuple[bytes, bytes, bytes, bytes]
    results: list[tuple[Sizes, Sizes]]  # r, and the gradients of q, k and v
    copied: list[int]  # which of the inputs cannot be read as they lie
    grouped: bool
    rooms: list[int]  # bytes of working space that each pass has needed


@lru_cache(maxsize=4096)
def _plan(
    kind: torch.dtype, causal: bool, scale: float | None, *layouts: Sizes
) -> Plan | None:
    shapes, strides = layouts[::2], [*layouts[1::2]]
    if not agree(shapes) or not (scale is None or 0 < scale < math.inf):
        return None
    (batch, heads, m, dk), _, (_, of_keys, n, dv) = shapes[:3]
    results = [by_tokens(shapes[0], dv)]
    results += [by_tokens(x, x[3]) for x in shapes[:3]]
    copied = [e for e in range(3) if not is_readable(shapes[e], strides[e])]
    for e in copied:
        _, many, rows, columns = shapes[e]
        strides[e] = (many * rows * columns, rows * columns, columns, 1)
    of_mask: Sizes = (0, 0, 0)
    if len(shapes) == 4:
        (_, many, rows, columns), given = shapes[3], strides[3]
        if n > 1 and (columns == 1 or given[3] != 1):
            copied, given = [*copied, 3], (many * rows * n, rows * n, n)
        of_mask = tuple(y if x > 1 else 0 for x, y in zip(shapes[3][:3], given))
    every = [x for y in (*strides[:3], results[0][1]) for x in three(y)]
    packed = (
        struct.pack("i5N", PRECISIONS[kind], heads, m, n, dk, dv),
        struct.pack("2Nd?12N", batch, of_keys, scale or 0, causal, *every),
        struct.pack("3N", *of_mask),
        struct.pack("9N", *[x for _, y in results[1:] for x in y[:3]]),
    )
    sizes = (PRECISIONS[kind], batch * heads, m, n, dk, dv)
    return Plan(sizes, packed, results, copied, of_keys < heads, [0, 0])


def plan_for(
    given: Sequence[Tensor], causal: bool, scale: float | None
) -> Plan | None:
    """For q, k, v and perhaps a mask. None if the library cannot take them."""
    q, card_of = given[0], library.card_of
    kind, card = q.dtype, card_of(q)
    layouts: list[Sizes] = []
    for x in given:
        is_mask = len(layouts) == 6 and x.dtype is torch.bool
        if (x.dtype is not kind and not is_mask) or card_of(x) != card:
            return None
        layouts += [x.shape, x.stride()]
    return _plan(kind, causal, scale, *layouts)


def _readable(plan: Plan, given: Sequence[Tensor]) -> Sequence[Tensor]:
    found = [*given]
    for e in plan.copied:
        columns = plan.sizes[3] if e == 3 else -1
        found[e] = given[e].expand(-1, -1, -1, columns).contiguous()
    return found


def _describe(
    plan: Plan, given: Sequence[Tensor], r: Tensor, log_sums: Tensor | None
) -> bytes:
    sizes, options, of_mask, _ = plan.packed
    q, k, v, *mask = map(library.address, given)
    masks, sums = (0, 0), (0, 0, False)
    if mask:
        masks = (mask[0], 0) if given[3].dtype is torch.bool else (0, mask[0])
    if log_sums is not None:
        is_long = log_sums.dtype is torch.float64
        sums = (library.address(log_sums), log_sums.shape[2], is_long)
    places = q, k, v, library.address(r)
    return pack(sizes, *places, options, *masks, of_mask, 0, *sums)


def _run(
    plan: Plan, back: bool, like: Tensor, most: Callable[[], Any], *packed: Any
) -> bool:
    function = pp.pp_attention_backward if back else pp.pp_attention_with
    while True:
        room = plan.rooms[back]
        status = library.call(function, like, room, *packed)
        if status != SMALL_WORK or room >= most():
            return not status or library.succeeded(
                status, library.card_of(like)
            )
        plan.rooms[back] = min(most(), MODEST) if room < MODEST else most()


def forward(
    plan: Plan, given: Sequence[Tensor], log_sums: Tensor | None
) -> Tensor | None:
    """Fills in log_sums too. None if PyTorch should do it."""
    given = _readable(plan, given) if plan.copied else given
    r = given[0].new_empty_strided(*plan.results[0])
    packed = _describe(plan, given, r, log_sums)
    done = _run(
        plan, False, r, lambda: pp.pp_attention_work(*plan.sizes), packed
    )
    return r if done else None


def backward(
    plan: Plan,
    given: Sequence[Tensor],
    r: Tensor,
    log_sums: Tensor,
    of_r: Tensor,
    of_bias: Tensor | None,
) -> list[Tensor] | None:
    """The gradients of q, k and v. Fills in of_bias too."""
    given = _readable(plan, given) if plan.copied else given
    if r.stride() != plan.results[0][1]:
        r = r.new_empty_strided(*plan.results[0]).copy_(r)
    if not is_readable(of_r.shape, of_r.stride()):
        of_r = of_r.contiguous()
    log_sums = log_sums.contiguous()
    found = [r.new_empty_strided(*x) for x in plan.results[1:]]
    bias = [0, 0, False, False]
    if of_bias is not None:
        summed = [x == 1 for x in of_bias.shape[:2]]
        bias = [library.address(of_bias), of_bias.stride(2), *summed]
    places = map(library.address, (of_r, *found))
    both = (
        _describe(plan, given, r, log_sums),
        pack_gradients(*places, *three(of_r.stride()), plan.packed[3], *bias),
    )
    done = _run(
        plan, True, r, lambda: pp.pp_attention_backward_work(*both), *both
    )
    return found if done else None
