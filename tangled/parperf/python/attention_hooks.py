# Tangled from the chapter training; edit that.
"""Our kernels for PyTorch's operators of attention."""

from __future__ import annotations

import math
from typing import Any, Callable

import torch
from torch import Tensor, float32

from parperf import heads, library

Kernel = Callable[..., Any]
EFFICIENT = "_scaled_dot_product_efficient_attention"


def _takes(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    bias: Tensor | None,
    dropout: float,
    scale: float | None,
) -> bool:
    if q.dtype is not float32 or dropout or not heads.agree(q, k, v, bias):
        return False
    if q.shape[1] != k.shape[1] or max(q.shape[3], v.shape[3]) > 128:
        return False
    usual = scale is None or 0 < scale < math.inf
    return usual and library.capability(library.card_of(q)) == 90


def _around_forward(original: Kernel) -> Kernel:
    def forward(*given: Any, scale: float | None = None) -> Any:
        q, k, v, bias, with_log_sums, dropout, causal = (*given, 0, False)[:7]
        if _takes(q, k, v, bias, dropout, scale):
            rows = -(-q.shape[2] // 32) * 32 if with_log_sums else 0
            log_sums = q.new_empty(q.shape[0], q.shape[1], rows)
            if rows > q.shape[2]:
                log_sums.fill_(math.inf)
            wanted = log_sums if rows else None
            r = heads.forward(q, k, v, bias, bool(causal), scale, wanted)
            if r is not None:
                seeds = [
                    torch.empty((), dtype=torch.int64, device="cpu")
                    for _ in "ab"
                ]
                return r, log_sums, *seeds
        return original(*given, scale=scale)

    return forward


def _around_backward(original: Kernel) -> Kernel:
    def backward(*given: Any, scale: float | None = None) -> Any:
        of_r, q, k, v, bias, r, log_sums, _, _, dropout, wanted, *causal = given
        if (
            of_r is not None
            and _takes(q, k, v, bias, dropout, scale)
            and _match(q, v, of_r, r, log_sums)
        ):
            arrays, of_bias, n = [q, k, v, r], None, k.shape[2]
            if bias is not None:
                arrays.append(bias)
                if wanted[3]:
                    of_bias = q.new_empty(*q.shape[:3], -(-n // 16) * 16)[
                        ..., :n
                    ]
            found = heads.backward(
                of_r, arrays, log_sums, any(causal), scale, of_bias
            )
            if found is not None:
                return *found, of_bias
        return original(*given, scale=scale)

    return backward


def _match(
    q: Tensor, v: Tensor, of_r: Tensor, r: Tensor, log_sums: Tensor
) -> bool:
    floats = all(
        x.dtype is float32 and x.device == q.device for x in (of_r, r, log_sums)
    )
    summed = log_sums.dim() == 3 and log_sums.shape[:2] == q.shape[:2]
    return (
        floats
        and summed
        and of_r.shape == r.shape == (*q.shape[:3], v.shape[3])
    )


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
        if (
            q.dtype is float32
            and named.get("enable_gqa")
            and heads.agree(q, k, v, None)
        ):
            if (group := q.shape[1] // k.shape[1]) > 1:
                k, v = (x.repeat_interleave(group, 1) for x in (k, v))
        return operator._op_dk(composite, q, k, v, *rest, **named)

    for layer in ("", "Autograd"):
        table.impl(operator, attend, layer + library.DEVICE.upper())
