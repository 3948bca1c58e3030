# Tangled from the chapter training; edit that.
"""Our kernels for PyTorch's operators of attention."""

from __future__ import annotations

from typing import Any, Callable

import torch
from torch import Tensor, float32

from parperf import heads, library

Kernel = Callable[..., Any]
EFFICIENT = "_scaled_dot_product_efficient_attention"
SEEDS = [torch.zeros((), dtype=torch.int64, device="cpu") for _ in "ab"]


def _plan(
    given: tuple[Tensor, ...], dropout: float, causal: bool, scale: float | None
) -> heads.Plan | None:
    q = given[0]
    if q.dtype is not float32 or dropout:
        return None
    if library.capability(library.card_of(q)) != 90:
        return None
    plan = heads.plan_for(given, causal, scale)
    return plan if plan and not plan.grouped else None


def _around_forward(original: Kernel) -> Kernel:
    def forward(*every: Any, scale: float | None = None) -> Any:
        q, k, v, bias, with_log_sums = every[:5]
        dropout, causal = every[5:] + (0, False)[len(every) - 5 :]
        given = (q, k, v) if bias is None else (q, k, v, bias)
        if plan := _plan(given, dropout, causal, scale):
            batch, count, m, _ = q.shape
            log_sums = q.new_empty(
                batch, count, -(-m // 32) * 32 * with_log_sums
            )
            r = heads.forward(plan, given, log_sums if with_log_sums else None)
            if r is not None:
                return r, log_sums, *SEEDS
        return original(*every, scale=scale)

    return forward


def _match(
    plan: heads.Plan, of_r: Tensor | None, r: Tensor, log_sums: Tensor
) -> bool:
    shape = plan.results[0][0]
    if of_r is None or not of_r.shape == r.shape == shape:
        return False
    summed = log_sums.dim() == 3 and log_sums.shape[:2] == shape[:2]
    return summed and of_r.dtype is r.dtype is log_sums.dtype is float32


def _around_backward(original: Kernel) -> Kernel:
    def backward(*every: Any, scale: float | None = None) -> Any:
        of_r, q, k, v, bias, r, log_sums, _, _, dropout, wanted, *causal = every
        given = (q, k, v) if bias is None else (q, k, v, bias)
        plan = _plan(given, dropout, any(causal), scale)
        if plan and _match(plan, of_r, r, log_sums):
            of_bias, n = None, k.shape[2]
            if bias is not None and wanted[3]:
                of_bias = q.new_empty(*q.shape[:3], -(-n // 16) * 16)[..., :n]
            if found := heads.backward(plan, given, r, log_sums, of_r, of_bias):
                return *found, of_bias
        return original(*every, scale=scale)

    return backward


KERNELS = {
    EFFICIENT: _around_forward,
    f"{EFFICIENT}_backward": _around_backward,
}


def admit_grouped_heads(table: Any) -> None:
    operator = torch.ops.aten.scaled_dot_product_attention.default
    composite = torch.DispatchKey.CompositeImplicitAutograd

    def attend(
        q: Tensor, k: Tensor, v: Tensor, *rest: Any, **named: Any
    ) -> Any:
        if named.get("enable_gqa") and q.dtype is float32:
            if (
                heads.agree([q.shape, k.shape, v.shape])
                and q.shape[1] > k.shape[1]
            ):
                group = q.shape[1] // k.shape[1]
                k, v = (x.repeat_interleave(group, 1) for x in (k, v))
        return operator._op_dk(composite, q, k, v, *rest, **named)

    for layer in ("", "Autograd"):
        table.impl(operator, attend, layer + library.DEVICE.upper())
