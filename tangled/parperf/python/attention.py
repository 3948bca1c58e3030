# Tangled from the chapter training; edit that.
"""parperf.scaled_dot_product_attention."""

from __future__ import annotations

import math
from typing import Any, Optional

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from parperf import heads, library
from parperf.operators import is_plain

# With nothing to hide, PyTorch is quicker below so many multiply-adds.
FEWEST = 2**24


def _forward(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Optional[Tensor],
    causal: bool,
    scale: Optional[float],
) -> tuple[Tensor, Tensor]:
    log_sums = q.new_empty(q.shape[:3], dtype=torch.float64)
    r = heads.forward(q, k, v, mask, causal, scale, log_sums)
    if r is None:
        raise RuntimeError(REFUSED)
    return r, log_sums


def _backward(
    of_r: Tensor,
    arrays: list[Tensor],
    log_sums: Tensor,
    causal: bool,
    scale: Optional[float],
    for_bias: bool,
) -> list[Tensor]:
    scores = (*log_sums.shape[2:], arrays[1].shape[2])
    of_bias = of_r.new_empty(arrays[4].shape[:2] + scores) if for_bias else None
    found = heads.backward(of_r, [*arrays], log_sums, causal, scale, of_bias)
    if found is None:
        raise RuntimeError(REFUSED)
    return (
        found
        if of_bias is None
        else [*found, of_bias.sum_to_size(arrays[4].shape)]
    )


REFUSED = "parperf: attention has no room on this card, or cannot run on it"
attend = torch.library.custom_op("parperf::attend", _forward, mutates_args=())
attend_backward = torch.library.custom_op(
    "parperf::attend_backward", _backward, mutates_args=()
)


def _fake_forward(
    q: Tensor, k: Tensor, v: Tensor, *_: Any
) -> tuple[Tensor, Tensor]:
    log_sums = q.new_empty(q.shape[:3], dtype=torch.float64)
    return heads.by_tokens(q, v.shape[3]), log_sums


def _fake_backward(
    of_r: Tensor, arrays: list[Tensor], *rest: Any
) -> list[Tensor]:
    found = [heads.by_tokens(x, x.shape[3]) for x in arrays[:3]]
    return [*found, of_r.new_empty(arrays[4].shape)] if rest[-1] else found


def _save(
    ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]
) -> None:
    (q, k, v, mask, *ctx.options), (r, log_sums) = inputs, output
    ctx.save_for_backward(
        log_sums, q, k, v, r, *([] if mask is None else [mask])
    )
    ctx.mark_non_differentiable(log_sums)
    ctx.set_materialize_grads(False)


def _gradients(backward: Any, ctx: Any, of_r: Tensor | None) -> tuple[Any, ...]:
    (log_sums, *arrays), for_bias = ctx.saved_tensors, ctx.needs_input_grad[3]
    if of_r is None:
        return (None,) * 6
    found = backward(of_r, arrays, log_sums, *ctx.options, for_bias)
    return (*found, None, None, None)[:6]


attend.register_fake(_fake_forward)
attend_backward.register_fake(_fake_backward)
attend.register_autograd(
    lambda ctx, of_r, _: _gradients(attend_backward, ctx, of_r),
    setup_context=_save,
)


class _Directly(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, *inputs: Any) -> tuple[Tensor, Tensor]:
        output = _forward(*inputs)
        _save(ctx, inputs, output)
        return output

    @staticmethod
    @once_differentiable  # type: ignore[misc]
    def backward(ctx: Any, of_r: Tensor | None, _: None) -> tuple[Any, ...]:
        return _gradients(_backward, ctx, of_r)


def _are_ours(given: list[Tensor]) -> bool:
    q, k, v = given[:3]
    if not 2 <= q.dim() == k.dim() == v.dim() >= given[-1].dim():
        return False
    alike = q.shape[:-3] == k.shape[:-3] == v.shape[:-3]
    on_a_card = q.device.type == library.DEVICE and q.dtype in heads.PRECISIONS
    return alike and on_a_card and is_plain(*given)


@torch.compiler.assume_constant_result  # type: ignore[misc]
def _capability(card: int) -> int:
    return library.capability(card)


def _pays(
    q: Tensor, v: Tensor, mask: Tensor | None, causal: bool, trains: bool
) -> bool:
    capability, (m, dk), (n, dv) = (
        _capability(library.card_of(q)),
        q.shape[2:],
        v.shape[2:],
    )
    if capability < 80 or max(dk, dv) > 128:
        return False
    if q.dtype == torch.float32:
        return mask is not None or causal or q.numel() * n >= FEWEST
    long = mask is None and dk == dv == 128 and min(m, n) >= 2048
    return (
        capability == 90 and not trains and (long or q.dtype == torch.float64)
    )


def _in_four_dimensions(x: Tensor, like: Tensor) -> Tensor:
    """All but the last three are joined, as those of `like` will be."""
    x = x.view((1,) * (max(4, like.dim()) - x.dim()) + x.shape)
    if x.dim() > 4 and math.prod(x.shape[:-3]) > 1:
        x = x.expand(*like.shape[:-3], -1, -1, -1)
    return x.flatten(0, -4)


def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """As torch.nn.functional.scaled_dot_product_attention."""
    given = [query, key, value] + ([] if attn_mask is None else [attn_mask])
    clash = dropout_p or (is_causal and attn_mask is not None)
    if (
        not clash
        and (scale is None or 0 < scale < math.inf)
        and _are_ours(given)
    ):
        four = [
            x if x.dim() == 4 == query.dim() else _in_four_dimensions(x, query)
            for x in given
        ]
        q, k, v, mask = *four[:3], None if attn_mask is None else four[3]
        trains = torch.is_grad_enabled() and any(x.requires_grad for x in given)
        grouped = enable_gqa or k.shape[1] in (1, q.shape[1])
        if (
            grouped
            and heads.agree(q, k, v, mask)
            and _pays(q, v, mask, is_causal, trains)
        ):
            inputs = (q, k, v, mask, is_causal, scale)
            r: Tensor | None
            if torch.compiler.is_compiling():
                r = attend(*inputs)[0]
            elif trains:
                r = _Directly.apply(*inputs)[0]
            else:
                r = heads.forward(*inputs, None)
            if r is not None:
                return r if query.dim() == 4 else r.view(*query.shape[:-1], -1)
    return torch.nn.functional.scaled_dot_product_attention(
        query,
        key,
        value,
        attn_mask,
        dropout_p,
        is_causal,
        scale=scale,
        enable_gqa=enable_gqa,
    )
