# Tangled from the chapter sim-python; edit that.
"""Numba and PyCUDA: PTX that names the script's lines."""

from __future__ import annotations

import json
import linecache
import os
import sys
from typing import Any

from gpusim_hooks import driver
from gpusim_hooks.grid_barrier import with_grid_barrier


def adapt_numba() -> None:
    kernel = sys.modules["numba.cuda.dispatcher"].CUDADispatcher
    library = sys.modules["numba.cuda.codegen"].CUDACodeLibrary
    construct, get_cubin = kernel.__init__, library.get_cubin

    def with_lines(
        self: Any, function: Any, targetoptions: Any, **more: Any
    ) -> None:
        targetoptions["lineinfo"] = not targetoptions.get("debug")
        construct(self, function, targetoptions, **more)

    def offering(self: Any, cc: Any = None) -> Any:
        cubin = get_cubin(self, cc)
        ptx = self.get_lto_ptx(cc) if self._lto else self.get_asm_str(cc)
        driver.offer(bytes(cubin.code), with_grid_barrier(ptx).encode())
        return cubin

    def with_arrays(self: Any, arguments: Any, config: Any) -> Any:
        view = sys.modules["numba.cuda"].as_cuda_array
        ours = (view(x) if getattr(x, "is_cuda", 0) else x for x in arguments)
        return launch(self, tuple(ours), config)

    def joinable(sources: Any, **options: Any) -> Any:
        each = [sources] if isinstance(sources, str) else sources
        flag = 'i32 {}, !"Debug Info Version"'.format
        return compile_ir(
            [x.replace(flag(2), flag(1)) for x in each], **options
        )

    nvvm: Any = sys.modules["numba.cuda.cudadrv.nvvm"]
    compile_ir, nvvm.compile_ir = nvvm.compile_ir, joinable
    launch, kernel.call = kernel.call, with_arrays
    kernel.__init__, library.get_cubin = with_lines, offering


def with_scripts_lines(source: str) -> str:
    frame = driver.users_frame()
    path = os.path.abspath(frame.f_code.co_filename) if frame else ""
    script = "".join(linecache.getlines(path))
    before, found, _ = script.partition(source)
    if not found:
        return source
    line = before.count("\n") + 1
    return f"#line {line} {json.dumps(path, ensure_ascii=False)}\n{source}"


def adapt_pycuda() -> None:
    compiler: Any = sys.modules["pycuda.compiler"]
    plain, whole = compiler.compile_plain, compiler.compile

    def to_ptx(source: str, options: list[str], *more: Any) -> Any:
        return plain(source, options, *more[:-1], "ptx")

    def with_lines(source: str, *more: Any, **named: Any) -> Any:
        return whole(with_scripts_lines(source), *more, **named)

    compiler.compile_plain, compiler.compile = to_ptx, with_lines
