# Tangled from the chapter training; edit that.
"""parperf.matmul."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from parperf import library, products

# Multiply-adds below which a call from Python is quicker by PyTorch.
FEWEST = {"cpu": 2**24, "cuda": 2**30}


@torch.library.custom_op("parperf::mm", mutates_args=())  # type: ignore
def mm(a: Tensor, b: Tensor) -> Tensor:
    """The product of two matrices of floats, or of two equal batches."""
    plan = products.plan_for(a.shape, a.stride(), b.shape, b.stride())
    card, alike = library.card_of(a), a.device == b.device
    if plan and alike and a.dtype == b.dtype == torch.float32:
        if a.device.type == library.DEVICE and library.capability(card):
            c = a.new_empty(plan.shape)
            if products.multiply(plan, a, b, c):
                return c
        elif a.is_cpu and a.dim() == 2:
            if (c := products.multiply_on_cpu(plan, a, b)) is not None:
                return c
    return torch.mm(a, b) if a.dim() == 2 else torch.bmm(a, b)


def _save(ctx: Any, inputs: tuple[Tensor, Tensor], output: Tensor) -> None:
    (a, b), (for_a, for_b) = inputs, ctx.needs_input_grad[:2]
    ctx.save_for_backward(a if for_b else None, b if for_a else None)


def _backward(ctx: Any, of_c: Tensor) -> tuple[Tensor | None, Tensor | None]:
    a, b = ctx.saved_tensors
    of_a = None if b is None else mm(of_c, b.mT)
    return of_a, None if a is None else mm(a.mT, of_c)


mm.register_autograd(_backward, setup_context=_save)
mm.register_fake(lambda a, b: a.new_empty((*a.shape[:-1], b.shape[-1])))


def is_plain(*tensors: Tensor) -> bool:
    """Are these dense tensors on one device, under no other transformation?"""
    device = tensors[0].device
    return (
        all(
            type(x) in (Tensor, torch.nn.Parameter)
            and x.layout == torch.strided
            and x.device == device
            and not x.is_nested
            for x in tensors
        )
        and device.type in FEWEST
        and not torch.is_autocast_enabled(device.type)
        and not torch._C._are_functorch_transforms_active()
        and torch.autograd.forward_ad._current_level < 0
    )


def matmul(a: Tensor, b: Tensor) -> Tensor:
    """As torch.matmul."""
    floats = a.dtype == b.dtype == torch.float32
    if not floats or not is_plain(a, b) or min(a.dim(), b.dim()) < 2:
        return torch.matmul(a, b)
    (m, k), (rows, n) = a.shape[-2:], b.shape[-2:]
    if k != rows or max(a.numel() * n, b.numel() * m) < FEWEST[a.device.type]:
        return torch.matmul(a, b)
    if b.dim() == 2:
        return mm(a.flatten(0, -2), b).view(*a.shape[:-1], n)
    batch = torch.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    a, b = (x.expand(*batch, -1, -1).flatten(0, -3) for x in (a, b))
    return mm(a, b).view(*batch, m, n)
