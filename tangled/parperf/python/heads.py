# Tangled from the chapter training; edit that.
"""Attention's two passes, for tensors of any strides."""

from __future__ import annotations

import struct
from typing import Any

import torch
from torch import Tensor

from parperf import library
from parperf.library import SMALL_WORK, pp

PRECISIONS = {torch.float16: 0, torch.float32: 1, torch.float64: 2}
pack = struct.Struct("i5N4P2Nd?12N2P3N2PN?0N").pack  # pp_attention_arguments
pack_gradients = struct.Struct("4P12NPN2?0N").pack
MODEST = 40 << 20  # bytes; enough for a call that copies nothing


def agree(q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None) -> bool:
    """Are these the four-dimensional arguments of one call, on one card?"""
    if (
        not q.dim() == k.dim() == v.dim() == 4
        or not q.dtype == k.dtype == v.dtype
    ):
        return False
    (batch, heads, m, dk), (_, of_keys, n, dv) = q.shape, v.shape
    if 0 in (batch, heads, m, dk, of_keys, n, dv) or heads % of_keys:
        return False
    if mask is not None:
        pairs = zip(mask.shape, (batch, heads, m, n))
        if mask.dim() != 4 or any(x not in (1, y) for x, y in pairs):
            return False
        if mask.dtype not in (torch.bool, q.dtype) or mask.device != q.device:
            return False
    alike = k.shape == (batch, of_keys, n, dk) and len(v) == batch
    return alike and q.device == k.device == v.device


def by_tokens(like: Tensor, d: int) -> Tensor:
    batch, heads, rows, _ = like.shape
    strides = (rows * heads * d, d, heads * d, 1)
    return like.new_empty_strided((batch, heads, rows, d), strides)


def readable(x: Tensor) -> Tensor:
    _, _, down, across = x.stride()
    return x if down and across == 1 else x.contiguous()


def describe(
    arrays: list[Tensor],
    log_sums: Tensor | None,
    causal: bool,
    scale: float | None,
) -> bytes:
    """The arrays are q, k, v, r and perhaps a mask. The list keeps any copies."""
    arrays[:4] = q, k, v, r = [readable(x) for x in arrays[:4]]
    (batch, heads, m, dk), (_, of_keys, n, dv) = q.shape, v.shape
    address, masks, sums = library.address, [0] * 5, [0, 0, False]
    if len(arrays) == 5:
        mask = arrays[4].expand(-1, -1, -1, n)
        arrays[4] = mask = mask if mask.stride(3) == 1 else mask.contiguous()
        masks[mask.dtype != torch.bool] = address(mask)
        masks[2:] = mask.expand(batch, heads, m, n).stride()[:3]
    if log_sums is not None:
        sums = [
            address(log_sums),
            log_sums.shape[2],
            log_sums.dtype.itemsize == 8,
        ]
    sizes = (PRECISIONS[q.dtype], heads, m, n, dk, dv)
    places = (address(q), address(k), address(v), address(r))
    strides = q.stride()[:3] + k.stride()[:3] + v.stride()[:3] + r.stride()[:3]
    options = (batch, of_keys, scale or 0, causal)
    return pack(*sizes, *places, *options, *strides, *masks, 0, *sums)


def run(function: Any, like: Tensor, room: int, *arguments: bytes) -> bool:
    status = library.call(function, like, min(room, MODEST), *arguments)
    if status == SMALL_WORK:
        status = library.call(function, like, room, *arguments)
    return not status or library.succeeded(status, library.card_of(like))


def forward(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Tensor | None,
    causal: bool,
    scale: float | None,
    log_sums: Tensor | None,
) -> Tensor | None:
    """Fills in log_sums too. None if PyTorch should do it."""
    (batch, heads, m, dk), (_, _, n, dv) = q.shape, v.shape
    r = by_tokens(q, dv)
    arrays = [q, k, v, r] if mask is None else [q, k, v, r, mask]
    arguments = describe(arrays, log_sums, causal, scale)
    room = pp.pp_attention_work(
        PRECISIONS[q.dtype], batch * heads, m, n, dk, dv
    )
    return r if run(pp.pp_attention_with, q, room, arguments) else None


def backward(
    of_r: Tensor,
    arrays: list[Tensor],
    log_sums: Tensor,
    causal: bool,
    scale: float | None,
    of_bias: Tensor | None,
) -> list[Tensor] | None:
    """The gradients of q, k and v. Fills in of_bias, whose rows may have gaps."""
    arguments = describe(arrays, log_sums.contiguous(), causal, scale)
    four = [readable(of_r), *[by_tokens(x, x.shape[3]) for x in arrays[:3]]]
    strides = [each for x in four for each in x.stride()[:3]]
    bias = [0, 0, False, False]
    if of_bias is not None:
        summed = [x == 1 for x in of_bias.shape[:2]]
        bias = [library.address(of_bias), of_bias.stride(2), *summed]
    both = arguments, pack_gradients(
        *map(library.address, four), *strides, *bias
    )
    room = pp.pp_attention_backward_work(*both)
    return (
        four[1:] if run(pp.pp_attention_backward, of_r, room, *both) else None
    )
