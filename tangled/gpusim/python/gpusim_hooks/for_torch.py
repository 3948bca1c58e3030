# Tangled from the chapter sim-python; edit that.
"""PyTorch: tensors on the CPU stand for the device's."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils import _device

from gpusim_hooks import storages, torch_cuda
from gpusim_hooks.torch_cuda import is_asked_by_torch

Plain = torch._C.TensorBase
GPU = torch.device("cuda", 0)
LONG_SUMS = """__matmul__ addmm baddbmm bmm conv1d conv2d einsum group_norm
layer_norm linear matmul mm rms_norm""".split()
HALVES = (torch.half, torch.bfloat16)
UNSET = {"empty", "empty_like", "new_empty", "empty_strided"}
# These read no element.
SHAPES = """__get__ __len__ dim element_size is_contiguous numel size
stride""".split()


def storage_of(tensor: Any) -> Any:
    """None for a tensor that has no ordinary storage."""
    with torch._C.DisableTorchFunction():
        if tensor.is_cpu and torch._C._has_storage(tensor):
            return tensor.untyped_storage()
    return None


def tensors_in(things: Iterable[Any]) -> Iterator[Any]:
    for thing in things:
        if isinstance(thing, torch.Tensor):
            yield thing
        elif (
            isinstance(thing, (list, tuple))
            and thing
            and not isinstance(thing[0], (int, float))
        ):
            yield from tensors_in(thing)


def is_on_gpu(tensor: Any) -> bool:
    storage = storage_of(tensor)
    return storage is not None and not storages.is_on_host(storage)


def put_on_host(result: Any) -> Any:
    for storage in map(storage_of, tensors_in([result])):
        if storage is not None:
            storage.gpusim_on_host = True
    return result


def side_of(device: Any) -> str:
    return "cuda" if isinstance(device, int) else str(device).partition(":")[0]


def with_device_named(name: str, arguments: Any, named: Any) -> tuple[Any, Any]:
    """The arguments of Tensor.to, for any method that moves a tensor."""
    if name != "to":
        layout = named.get("memory_format", torch.preserve_format)
        return arguments[:1], {"device": name, "memory_format": layout}
    first = arguments[1] if len(arguments) > 1 else None
    if isinstance(first, torch.Tensor):
        side = "cuda" if is_on_gpu(first) else first.device
        return arguments[:1], {**named, "device": side, "dtype": first.dtype}
    if isinstance(first, (str, int, torch.device)):
        order = ("device", "dtype", "non_blocking", "copy")
        return arguments[:1], {**named, **dict(zip(order, arguments[1:]))}
    return arguments, named


def call(function: Any, name: str, arguments: Any, named: Any) -> Any:
    def widened(x: Any) -> Any:
        return x.float() if isinstance(x, torch.Tensor) else x

    types = {x.dtype for x in tensors_in([*arguments, *named.values()])}
    if name in LONG_SUMS and len(types) == 1 and types <= {*HALVES}:
        if not {"out", "out_dtype"} & {*named}:
            named = {key: widened(x) for key, x in named.items()}
            return function(*map(widened, arguments), **named).to(types.pop())
    return function(*arguments, **named)


class OnTheCpu(TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(
        self,
        function: Callable[..., Any],
        _: Any,
        arguments: Any = (),
        kwargs: Any = None,
    ) -> Any:
        name, named = getattr(function, "__name__", ""), dict(kwargs or {})
        if function == Plain.device.__get__ and not is_asked_by_torch():
            return GPU if is_on_gpu(arguments[0]) else function(*arguments)
        if name in SHAPES or function is torch.device or name == "_parse_to":
            return function(*arguments, **named)
        if name == "pin_memory":
            return put_on_host(arguments[0].clone())
        if name in ("to", "cuda", "cpu"):
            arguments, named = with_device_named(name, arguments, named)
            function = Plain.to
        # decide the side of the result, and compute it
        given = [
            storage_of(x) for x in tensors_in([*arguments, *named.values()])
        ]
        given = [each for each in given if each is not None]
        for storage in given:
            if "gpusim_debt" in storage.__dict__:
                with self:
                    storages.pay_debt(storage)
        told = named.get("device")
        if told is None and function in _device._device_constructors():
            told = _device.CURRENT_DEVICE
        on_gpu = not all(map(storages.is_on_host, given))
        side = (
            side_of(told) if told is not None else "cuda" if on_gpu else "cpu"
        )
        if told is not None and side == "cuda":
            named["device"] = "cpu"
        named.pop("pin_memory", None)
        result = call(function, name, arguments, named)
        if told is not None and isinstance(result, torch.Tensor):
            moved = is_on_gpu(result) != (side == "cuda")
            if moved and any(storage_of(result) is each for each in given):
                result = result.clone()
        if side == "cuda" and name in UNSET and result.is_floating_point():
            result.detach().fill_(float("nan"))
        return put_on_host(result) if side == "cpu" else result


def is_cuda(tensor: Any) -> bool:
    return not is_asked_by_torch() and is_on_gpu(tensor)


def data_ptr(tensor: Any) -> int:
    with torch._C.DisableTorchFunction():
        pointer: int = Plain.data_ptr(tensor)
    if not pointer or is_asked_by_torch() or not is_on_gpu(tensor):
        return pointer
    storage = storage_of(tensor)
    storages.pay_debt(storage)
    return int(storages.address_of(storage) + pointer - storage.data_ptr())


def array_interface(tensor: Any) -> dict[str, Any]:
    if not is_on_gpu(tensor):
        raise AttributeError("this tensor is on the host")
    ours = {"data": (data_ptr(tensor), False), "version": 2}
    return {**tensor.detach().numpy().__array_interface__, **ours}


def adapt() -> None:
    engine, from_numpy = torch.autograd._engine_run_backward, torch.from_numpy

    def run_backward(*arguments: Any, **named: Any) -> Any:
        with OnTheCpu():  # a mode is off while it handles backward()
            return engine(*arguments, **named)

    torch.autograd._engine_run_backward = run_backward
    torch.from_numpy = lambda array: put_on_host(from_numpy(array))
    torch.Tensor.data_ptr, torch.Tensor.is_cuda = data_ptr, property(is_cuda)
    torch.Tensor.__cuda_array_interface__ = property(array_interface)
    torch_cuda.adapt()
    OnTheCpu().__enter__()
