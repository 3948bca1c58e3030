# Tangled from the chapter sim-python; edit that.
"""The simulator's own functions, in its stand-in for the driver."""

from __future__ import annotations

import atexit
import ctypes
import os
import sys
from ctypes import (
    c_bool,
    c_char_p,
    c_double,
    c_size_t,
    c_uint,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from types import FrameType
from typing import Any

OURS = Path(__file__).parents[2]
library = ctypes.CDLL(str(OURS / "libcuda.so.1"), ctypes.RTLD_GLOBAL)


def function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((f"gpusim_{name}", library))


offer = function("offer", None, c_char_p, c_char_p)
lend = function("lend", c_uint64, c_void_p, c_size_t)
take_back = function("take_back", None, c_uint64)
recover = function("recover", None, c_bool)
take_finding = function("take_finding", c_char_p)
begin_estimate = function("begin_estimate", None, c_uint64)
end_estimate = function("end_estimate", c_double)
take_void = function("take_void", c_bool, c_uint64)
at = function("at", None, c_char_p, c_uint)
refuse = function("refuse", None, c_char_p)
LIBRARIES = ("<", str(OURS), os.path.dirname(os.__file__))


def users_frame() -> FrameType | None:
    frame: FrameType | None = sys._getframe()
    while frame and (
        frame.f_code.co_filename.startswith(LIBRARIES)
        or "-packages/" in frame.f_code.co_filename
    ):
        frame = frame.f_back
    return frame


def find_line() -> None:
    if frame := users_frame():
        at(
            os.fsencode(os.path.abspath(frame.f_code.co_filename)),
            frame.f_lineno,
        )


def ask(name: str, *arguments: int) -> int:
    """The answer that one of CUDA's functions gives in its first argument."""
    answer = c_size_t()
    getattr(library, name)(ctypes.byref(answer), *arguments)
    return answer.value


def use_context() -> None:
    if not ask("cuCtxGetCurrent"):
        library.cuCtxSetCurrent(c_void_p(ask("cuDevicePrimaryCtxRetain", 0)))


def synchronize() -> None:
    use_context()
    library.cuCtxSynchronize()


callback = ctypes.CFUNCTYPE(None)(find_line)
library.gpusim_find_lines_with(callback)
atexit.register(library.gpusim_find_lines_with, None)
if getattr(sys.modules.get("gpusim_hooks.plugin"), "testing", False):
    recover(True)
