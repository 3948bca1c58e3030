# Tangled from the chapter sim-python; edit that.
"""Triton: its PTX, its driver and its benchmarks."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import triton
import triton.testing
from triton.backends.nvidia.driver import CudaDriver

from gpusim_hooks import driver, storages

SAMPLE = 4  # blocks of each launch


@cache
def explain() -> None:
    print(
        "gpusim: note: the times of do_bench and of autotuning are a model's"
        " estimates, not measurements\n    they leave out PyTorch's own"
        " operations, and are nan where there is nothing else",
        file=sys.stderr,
    )


def do_bench(
    fn: Callable[[], object],
    warmup: float = 0,
    rep: float = 0,
    grad_to_none: Iterable[Any] | None = None,
    quantiles: Sequence[float] | None = None,
    return_mode: str = "mean",
) -> float | list[float]:
    explain()

    def call() -> None:
        for tensor in grad_to_none or ():
            tensor.grad = None
        fn()

    milliseconds = 1e3 * storages.estimate(call, SAMPLE) or float("nan")
    if quantiles is not None:
        return (
            [milliseconds] * len(quantiles)
            if len(quantiles) > 1
            else milliseconds
        )
    return [milliseconds] if return_mode == "all" else milliseconds


def do_bench_graph(fn: Callable[[], object], *more: Any, **named: Any) -> Any:
    return do_bench(fn, 0, *more, **named)


def offer(
    module: Any, function: Any, name: str, files: dict[str, str], _: str
) -> None:
    kinds = {Path(path).suffix: Path(path) for path in files.values()}
    if ".ptx" in kinds:
        driver.offer(kinds[".cubin"].read_bytes(), kinds[".ptx"].read_bytes())


class Simulated(CudaDriver):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.get_current_stream = self.default_stream

    @staticmethod
    def default_stream(device: int) -> int:
        driver.use_context()
        return 0

    def get_benchmarker(self) -> Callable[..., Any]:
        return do_bench


def adapt() -> None:
    triton.knobs.runtime.kernel_load_start_hook.add(offer)
    triton.backends.backends["nvidia"] = type(
        triton.backends.backends["nvidia"]
    )(triton.backends.backends["nvidia"].compiler, Simulated)
    for name in dir(triton.testing):
        if name.startswith("do_bench"):
            warms_up = "cudagraph" not in name
            setattr(
                triton.testing, name, do_bench if warms_up else do_bench_graph
            )
