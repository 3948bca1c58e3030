# Tangled from the chapter training; edit that.
"""parperf.scaled_dot_product_attention."""

from __future__ import annotations

import math
from typing import Any, List, Optional

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from parperf import heads, library
from parperf.operators import is_plain

REFUSED = "parperf: attention has no room on this card, or cannot run on it"


def _forward(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Optional[Tensor],
    causal: bool,
    scale: Optional[float],
) -> tuple[Tensor, Tensor]:
    given = (q, k, v) if mask is None else (q, k, v, mask)
    plan = heads.plan_for(given, causal, scale)
    log_sums = q.new_empty(q.shape[:3], dtype=torch.float64)
    if not plan or (r := heads.forward(plan, given, log_sums)) is None:
        raise RuntimeError(REFUSED)
    return r, log_sums


def _backward(
    saved: List[Tensor],
    of_r: Tensor,
    causal: bool,
    scale: Optional[float],
    for_bias: bool,
) -> List[Tensor]:
    r, log_sums, *given = saved
    scores = (r.shape[2], given[1].shape[2])
    of_bias = r.new_empty(given[3].shape[:2] + scores) if for_bias else None
    plan = heads.plan_for(given, causal, scale)
    found = plan and heads.backward(plan, given, r, log_sums, of_r, of_bias)
    if not found:
        raise RuntimeError(REFUSED)
    if of_bias is not None:
        found.append(of_bias.sum_to_size(given[3].shape))
    return found


def _fake_forward(
    q: Tensor, k: Tensor, v: Tensor, *_: Any
) -> tuple[Tensor, Tensor]:
    r = q.new_empty_strided(*heads.by_tokens(q.shape, v.shape[3]))
    return r, q.new_empty(q.shape[:3], dtype=torch.float64)


def _fake_backward(
    saved: list[Tensor], of_r: Tensor, *rest: Any
) -> list[Tensor]:
    layouts = [heads.by_tokens(x.shape, x.shape[3]) for x in saved[2:5]]
    found = [of_r.new_empty_strided(*x) for x in layouts]
    return [*found, of_r.new_empty(saved[5].shape)] if rest[-1] else found


def _save(
    ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, Tensor]
) -> None:
    q, k, v, mask, *ctx.options = inputs
    ctx.save_for_backward(*output, q, k, v, *([] if mask is None else [mask]))
    ctx.mark_non_differentiable(output[1])
    ctx.set_materialize_grads(False)


def _gradients(backward: Any, ctx: Any, of_r: Tensor | None) -> tuple[Any, ...]:
    if of_r is None:
        return (None,) * 6
    saved, for_bias = [*ctx.saved_tensors], ctx.needs_input_grad[3]
    return (*backward(saved, of_r, *ctx.options, for_bias), None, None, None)[
        :6
    ]


attend = torch.library.custom_op("parperf::attend", _forward, mutates_args=())
attend_backward = torch.library.custom_op(
    "parperf::attend_backward", _backward, mutates_args=()
)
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


@torch.compiler.assume_constant_result  # type: ignore[misc]
def _capability(card: int) -> int:
    return library.capability(card)


def _attend(
    given: list[Tensor], causal: bool, scale: float | None
) -> Tensor | None:
    q, k, v, mask = *given[:3], given[3] if len(given) == 4 else None
    trains = torch.is_grad_enabled() and any(x.requires_grad for x in given)
    capability = _capability(library.card_of(q))
    if q.dtype is not torch.float32:
        long = mask is None and q.shape[3] == 128 and q.shape[2] >= 2048
        if trains or capability != 90 or not (long or q.dtype is torch.float64):
            return None
    if capability < 80:
        return None
    if torch.compiler.is_compiling():
        alike = q.dtype == k.dtype == v.dtype and given[-1].dtype in (
            q.dtype,
            torch.bool,
        )
        legal = alike and (scale is None or 0 < scale < math.inf)
        legal = legal and heads.agree([x.shape for x in given])
        return attend(q, k, v, mask, causal, scale)[0] if legal else None
    plan = heads.plan_for(given, causal, scale)
    if plan and trains:
        return _Directly.apply(q, k, v, mask, causal, scale)[0]
    return heads.forward(plan, given, None) if plan else None


def _in_four_dimensions(x: Tensor, like: Tensor) -> Tensor:
    """All but the last three are joined, as those of `like` will be."""
    if x.dim() == like.dim() == 4:
        return x
    x = x.view((1,) * (max(4, like.dim()) - x.dim()) + x.shape)
    if x.dim() > 4 and math.prod(x.shape[:-3]) > 1:
        x = x.expand(*like.shape[:-3], -1, -1, -1)
    return x.flatten(0, -4)


def _are_ours(given: list[Tensor]) -> bool:
    q, k, v = given[:3]
    if q.dtype not in heads.PRECISIONS or not is_plain(*given):
        return False
    rank = q.dim()
    if not 2 <= rank == k.dim() == v.dim() >= given[-1].dim():
        return False
    alike = rank <= 4 or q.shape[:-3] == k.shape[:-3] == v.shape[:-3]
    return bool(alike and q.device.type == library.DEVICE)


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
    clash = is_causal and attn_mask is not None
    if not dropout_p and not clash and _are_ours(given):
        four = [_in_four_dimensions(x, query) for x in given]
        if enable_gqa or four[1].shape[1] in (1, four[0].shape[1]):
            r = _attend(four, is_causal, scale)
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
