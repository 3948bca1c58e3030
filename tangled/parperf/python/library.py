# Tangled from the chapter training; edit that.
"""The shared library, and what every call to it needs."""

from __future__ import annotations

import ctypes
import struct
import warnings
from ctypes import c_bool, c_char_p, c_float, c_size_t, c_void_p
from functools import lru_cache
from pathlib import Path
from typing import Any, Callable

import torch
from torch import Tensor

OK, BAD_ARGUMENT, NO_MEMORY, NO_DEVICE, SMALL_WORK, UNSUPPORTED = range(6)
DEVICE = "cuda"

pp = ctypes.CDLL(str(Path(__file__).with_name("libparperf.so.1")))
SHAPE, MATRIX = [c_bool] * 2 + [c_size_t] * 3, [c_void_p, c_size_t]
pp.pp_status_text.restype = c_char_p
pp.pp_sgemm_work.argtypes, pp.pp_sgemm_work.restype = SHAPE, c_size_t
pp.pp_sgemm_cpu.argtypes = [*SHAPE, c_float, *MATRIX, *MATRIX, c_float, *MATRIX]
pp.pp_attention_work.argtypes = [ctypes.c_int, *[c_size_t] * 5]
pp.pp_attention_work.restype = pp.pp_attention_backward_work.restype = c_size_t
pp.pp_sort_work.argtypes, pp.pp_sort_work.restype = [c_size_t] * 2, c_size_t
pp.pp_sort.argtypes = [c_char_p, c_char_p, c_size_t, c_void_p, c_void_p]
pp.pp_sort_pairs.argtypes = [*pp.pp_sort.argtypes, c_size_t, c_void_p, c_void_p]
pp.pp_scan_work.argtypes, pp.pp_scan_work.restype = [c_size_t], c_size_t
pp.pp_scan_cpu.argtypes = [c_bool, c_size_t, c_void_p, c_void_p]
pp.pp_scan.argtypes = [c_char_p, *pp.pp_scan_cpu.argtypes]

pack_gpu = struct.Struct("PPN").pack
address: Callable[[Tensor], int] = Tensor.data_ptr
stream_of: Any = getattr(torch._C, "_cuda_getCurrentRawStream", None)
current_card: Any = getattr(torch._C, "_cuda_getDevice", None)
card_of: Callable[[Tensor], int] = Tensor.get_device  # -1 on the CPU
_unusable: set[int] = set()


@lru_cache(maxsize=None)
def _capability(card: int) -> int:
    major, minor = torch.cuda.get_device_capability(card)
    return 0 if torch.version.hip else int(10 * major + minor)


def capability(card: int) -> int:
    """90 for 9.0, and 0 for a card on which the library cannot run."""
    return 0 if card < 0 or card in _unusable else _capability(card)


def call(function: Any, like: Tensor, room: int, *arguments: Any) -> int:
    """Returns the status. `like` is any tensor on the right card."""
    card, start = card_of(like), 256
    if card != current_card():
        with torch.cuda.device(card):
            return call(function, like, room, *arguments)
    if room:
        try:
            work = like.new_empty(room, dtype=torch.uint8)
        except torch.OutOfMemoryError:
            return NO_MEMORY
        start = address(work)
    status: int = function(pack_gpu(stream_of(card), start, room), *arguments)
    return status


def succeeded(status: int, card: int) -> bool:
    """False if PyTorch should do the work instead. Nothing was written."""
    if status in (OK, BAD_ARGUMENT, NO_MEMORY):
        return status == OK
    cause = pp.pp_status_text(status).decode()
    if status not in (NO_DEVICE, UNSUPPORTED):
        raise RuntimeError(f"parperf: {cause}")
    if card not in _unusable:
        _unusable.add(card)
        warnings.warn(
            f"parperf leaves cuda:{card} to PyTorch: {cause}. It needs compute "
            "capability 7.5, and a driver for the CUDA that it was built with",
            stacklevel=2,
        )
    return False
