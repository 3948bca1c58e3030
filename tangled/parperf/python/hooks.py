# Tangled from the chapter training; edit that.
"""enable() and disable()."""

from __future__ import annotations

import threading
import warnings
from contextlib import contextmanager
from functools import partial
from typing import Any, Callable, Iterator

import torch
from torch import Tensor, float32

from parperf import attention_hooks, library, products

Kernel = Callable[..., Any]
_table: Any = None  # dropping it puts the originals back
_lock = threading.RLock()

if hasattr(torch._C, "_get_fp32_precision_getter"):
    _precision = partial(torch._C._get_fp32_precision_getter, "cuda", "matmul")
else:
    _precision = partial(torch._C._get_cublas_allow_tf32)


def _plan(a: Tensor, b: Tensor, out: Tensor | None) -> products.Plan | None:
    card = library.card_of(a)
    if b.dtype is not float32 or library.card_of(b) != card:
        return None
    plan = products.plan_for(a.shape, a.stride(), b.shape, b.stride())
    if plan is None or _precision() in (True, "tf32"):
        return None
    if out is not None and not products.fits(plan, out, card):
        return None
    capability, (m, n, k) = library.capability(card), plan.sizes
    if plan.batch[0] >= 32 and m > 8 and 8 < n <= 192 and k <= 40:
        return None
    if capability in (80, 100) and plan.large and min(plan.sizes) >= 256:
        return plan
    return plan if capability == 90 else None


def _multiply(a: Tensor, b: Tensor, out: Tensor | None = None) -> Tensor | None:
    plan = _plan(a, b, out)
    if plan is None:
        return None
    c = a.new_empty(plan.shape) if out is None else out
    return c if products.multiply(plan, a, b, c) else None


def _around_mm(original: Kernel) -> Kernel:
    def mm(a: Tensor, b: Tensor, **out: Tensor) -> Tensor:
        if a.dtype is float32 and a.dim() == 2:
            c = _multiply(a, b, **out)
            if c is not None:
                return c
        return original(a, b, **out)

    return mm


def _around_bmm(original: Kernel) -> Kernel:
    def bmm(a: Tensor, b: Tensor, **out: Tensor) -> Tensor:
        if a.dtype is float32 and a.dim() == 3:
            c = _multiply(a, b, **out)
            if c is not None:
                return c
        return original(a, b, **out)

    return bmm


def _add_product(
    x: Tensor,
    a: Tensor,
    b: Tensor,
    beta: Any = 1,
    alpha: Any = 1,
    out: Tensor | None = None,
) -> Tensor | None:
    plan = _plan(a, b, out)
    if plan is None or library.card_of(x) != library.card_of(a):
        return None
    if not all(
        type(y) in (int, float) and abs(y) < 1e38 for y in (alpha, beta)
    ):
        return None
    (m, n), shape = plan.shape, x.shape
    is_bias = beta == 1 and shape in ((n,), (1, n)) and x.is_contiguous()
    if not is_bias and shape not in ((m, n), (m, 1), (1, n), (n,)):
        return None
    c = a.new_empty(m, n) if out is None else out
    if is_bias:
        return c if products.multiply(plan, a, b, c, x, alpha) else None
    if beta != 0:
        c.copy_(x)
    return c if products.multiply(plan, a, b, c, None, alpha, beta) else None


def _around_addmm(original: Kernel) -> Kernel:
    def addmm(x: Tensor, a: Tensor, b: Tensor, **named: Any) -> Tensor:
        if a.dtype is float32 and x.dtype is float32 and a.dim() == 2:
            c = _add_product(x, a, b, **named)
            if c is not None:
                return c
        return original(x, a, b, **named)

    return addmm


KERNELS = {
    f"{name}{form}": around
    for name, around in dict(
        mm=_around_mm, bmm=_around_bmm, addmm=_around_addmm
    ).items()
    for form in ("", ".out")
}
KERNELS.update(attention_hooks.KERNELS)


def _override(
    table: Any, name: str, around: Callable[[Kernel], Kernel]
) -> None:
    packet, _, form = name.partition(".")
    operator = getattr(getattr(torch.ops.aten, packet), form or "default")
    key = getattr(torch.DispatchKey, library.DEVICE.upper())
    only = torch.DispatchKeySet(key)
    if hasattr(torch.library, "get_kernel"):
        original = torch.library.get_kernel(operator, key).call_boxed
        table.impl(operator, around(partial(original, only)), key.name)
        return
    ours = around(partial(operator.redispatch, only))

    def select(keys: Any, *given: Any, **named: Any) -> Tensor:
        keys = keys & below
        if keys.highestPriorityTypeId() == key:
            return ours(*given, **named)
        return operator.redispatch(keys, *given, **named)

    below = torch._C._dispatch_keyset_full_after(
        torch.DispatchKey.BackendSelect
    )
    table.impl(operator, select, "BackendSelect", with_keyset=True)


def enable() -> None:
    """Make PyTorch's FP32 products and attention on a GPU use parperf."""
    global _table
    if library.DEVICE == "cuda" and not torch.backends.cuda.is_built():
        return  # this PyTorch has no kernels for a GPU
    with _lock, warnings.catch_warnings():
        if _table is None:
            warnings.filterwarnings("ignore", "(?s).*Overriding a previously")
            _table = torch.library.Library("aten", "IMPL")
            for name, kernel_around in KERNELS.items():
                _override(_table, name, kernel_around)
            attention_hooks.admit_grouped_heads(_table)


def disable() -> None:
    """Give PyTorch its own kernels back."""
    global _table
    with _lock:
        _table = None


@contextmanager
def enabled() -> Iterator[None]:
    """enable() for the length of a `with` block, in all threads."""
    was_enabled = _table is not None
    enable()
    try:
        yield
    finally:
        enable() if was_enabled else disable()
