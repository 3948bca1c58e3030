# Tangled from the chapter sim-python; edit that.
"""What a script sees of torch.cuda."""

from __future__ import annotations

import ctypes
import sys
import time
from contextlib import nullcontext
from types import SimpleNamespace
from typing import Any

import torch

from gpusim_hooks import driver

# The numbers of CUdevice_attribute.
ATTRIBUTES = {
    "major": 75,
    "minor": 76,
    "multi_processor_count": 16,
    "max_threads_per_multi_processor": 39,
    "regs_per_multiprocessor": 82,
    "shared_memory_per_block": 8,
    "shared_memory_per_block_optin": 97,
    "shared_memory_per_multiprocessor": 81,
    "L2_cache_size": 38,
    "warp_size": 10,
}
WITHOUT_EFFECT = """empty_cache init manual_seed manual_seed_all
reset_peak_memory_stats set_device set_stream""".split()


def is_asked_by_torch() -> bool:
    frame: Any = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return bool(
        frame.f_globals.get("__name__", "").partition(".")[0] == "torch"
    )


def properties(device: object = None) -> SimpleNamespace:
    name = ctypes.create_string_buffer(256)
    driver.library.cuDeviceGetName(name, len(name), 0)
    found = {
        x: driver.ask("cuDeviceGetAttribute", n, 0)
        for x, n in ATTRIBUTES.items()
    }
    memory = driver.ask("cuDeviceTotalMem_v2", 0)
    return SimpleNamespace(
        name=name.value.decode(), total_memory=memory, **found
    )


class Stream(nullcontext[None]):
    cuda_stream = 0

    def __init__(self, *arguments: object, **named: object) -> None:
        super().__init__()

    def synchronize(self, other: object = None) -> None:
        driver.synchronize()

    wait_stream = wait_event = synchronize


class Event(Stream):
    def record(self, stream: object = None) -> None:
        self.when = time.perf_counter()

    def elapsed_time(self, end: Event) -> float:
        return 1e3 * (end.when - self.when)


def refuse(*arguments: object, **named: object) -> None:
    what = "a call that needs PyTorch's own CUDA kernels or runtime"
    driver.refuse(what.encode())
    raise RuntimeError(f"gpusim: {what} is not simulated")


def on_the_cpu(real: Any, keyword: str) -> Any:
    """A subclass that takes the name of the GPU, and means the CPU."""

    def changed(arguments: Any, named: Any) -> tuple[Any, Any]:
        side = arguments[0] if arguments else named.pop(keyword, "cpu")
        return (
            "cpu" if str(side).startswith("cuda") else side,
            *arguments[1:],
        ), named

    class Changed(real):  # type: ignore[misc]
        def __new__(cls, *arguments: Any, **named: Any) -> Any:
            arguments, named = changed(arguments, named)
            return real(*arguments, **named)

    return Changed


def adapt() -> None:
    card = properties()
    answers = {
        "is_available": lambda: not is_asked_by_torch(),
        "is_bf16_supported": lambda *_, **__: card.major >= 8,
        "is_current_stream_capturing": lambda: False,
        "device_count": lambda: int(not is_asked_by_torch()),
        "current_device": lambda: 0,
        "get_device_properties": properties,
        "get_device_name": lambda device=None: card.name,
        "get_device_capability": lambda device=None: (card.major, card.minor),
        "synchronize": lambda device=None: driver.synchronize(),
        "Event": Event,
        "_lazy_init": refuse,
        **dict.fromkeys(WITHOUT_EFFECT, lambda *_, **__: None),
    }
    contexts = "Stream current_stream default_stream device device_of stream"
    answers.update(dict.fromkeys(contexts.split(), Stream))
    for name, answer in answers.items():
        setattr(torch.cuda, name, answer)
    torch.Generator = on_the_cpu(torch.Generator, "device")
    torch.autocast = torch.amp.autocast = on_the_cpu(
        torch.autocast, "device_type"
    )
