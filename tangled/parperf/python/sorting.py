# Tangled from the chapter training; edit that.
"""The sort and the scan."""

from __future__ import annotations

import struct
from typing import List

import torch
from torch import Tensor

from parperf import library
from parperf.library import pp

KEYS = {torch.uint32: 0, torch.int32: 1, torch.float32: 2}  # pp_key


def _require_flat(name: str, x: Tensor, *types: torch.dtype) -> None:
    if x.dim() != 1:
        raise ValueError(f"{name} must have one dimension, not {x.dim()}")
    if x.dtype not in types:
        listed = " or ".join(map(str, types))
        raise TypeError(f"{name} must be {listed}, not {x.dtype}")
    if x.requires_grad and torch.is_grad_enabled():
        raise ValueError(f"{name} needs a gradient; use torch.sort for that")


def _is_on_a_card(x: Tensor) -> bool:
    ours = x.device.type == library.DEVICE
    return ours and library.capability(library.card_of(x)) > 0


def _sorted_on_card(
    keys: Tensor, values: Tensor, descending: bool
) -> list[Tensor] | None:
    given = [x.contiguous() for x in (keys, values)]
    made = [torch.empty_like(x) for x in given]
    order = struct.pack("i?i", KEYS[keys.dtype], descending, 0)
    each = values.element_size() if len(values) else 0
    arguments = [order, len(keys), *map(library.address, (given[0], made[0]))]
    if each:
        arguments += [each, *map(library.address, (given[1], made[1]))]
    function = pp.pp_sort_pairs if each else pp.pp_sort
    room = pp.pp_sort_work(len(keys), each)
    status = library.call(function, keys, room, *arguments)
    return made if library.succeeded(status, library.card_of(keys)) else None


@torch.library.custom_op("parperf::sort", mutates_args=())  # type: ignore
def _sort(keys: Tensor, values: Tensor, descending: bool) -> List[Tensor]:
    if _is_on_a_card(keys):
        if made := _sorted_on_card(keys, values, descending):
            return made
    bits = rank = keys.view(torch.int32)
    if keys.dtype == torch.float32:
        rank = bits ^ (bits >> 31 & 2**31 - 1)
    elif keys.dtype == torch.uint32:
        rank = bits ^ -(2**31)
    order = rank.sort(stable=True, descending=descending).indices
    return [bits[order].view(keys.dtype), values[order[: len(values)]]]


@torch.library.custom_op("parperf::scan", mutates_args=())  # type: ignore
def _scan(x: Tensor, exclusive: bool) -> Tensor:
    x = x.contiguous()
    sums = torch.empty_like(x)
    if _is_on_a_card(x):
        arguments = (exclusive, len(x), *map(library.address, (x, sums)))
        status = library.call(
            pp.pp_scan, x, pp.pp_scan_work(len(x)), *arguments
        )
        if library.succeeded(status, library.card_of(x)):
            return sums
    elif x.is_cpu:
        status = pp.pp_scan_cpu(
            exclusive, len(x), x.data_ptr(), sums.data_ptr()
        )
        if status == library.OK:
            return sums
    sums = x.cumsum(0, dtype=torch.int32)
    return sums - x if exclusive else sums


_sort.register_fake(lambda k, v, _: [x.new_empty(x.shape) for x in (k, v)])
_scan.register_fake(lambda x, _: x.new_empty(x.shape))


def sort(
    keys: Tensor, values: Tensor | None = None, *, descending: bool = False
) -> Tensor | tuple[Tensor, Tensor]:
    """The keys in order; with values, those too, moved as their keys were.

    The sort is stable. -0 is below +0, and a NaN is beyond the infinity of
    its own sign.
    """
    _require_flat("keys", keys, *KEYS)
    if values is None:
        return _sort(keys, keys[:0].view(torch.int32), descending)[0]
    kinds = (torch.int32, torch.int64, torch.float32, torch.float64)
    _require_flat("values", values, *kinds)
    if values.shape != keys.shape or values.device != keys.device:
        raise ValueError("each key needs one value, on the same device")
    ordered, moved = _sort(keys, values, descending)
    return ordered, moved


def scan(x: Tensor, *, exclusive: bool = False) -> Tensor:
    """The prefix sums of 32-bit integers, which wrap round on overflow."""
    _require_flat("x", x, torch.int32)
    return _scan(x, exclusive)
