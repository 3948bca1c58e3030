# Tangled from the chapter sim-python; edit that.
"""Adapt each library when it is imported."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

# For a module: the one of ours that adapts it, and the function there.
ADAPTERS = {
    "torch": ("for_torch", "adapt"),
    "triton": ("for_triton", "adapt"),
    "numba.cuda.dispatcher": ("for_compilers", "adapt_numba"),
    "pycuda.compiler": ("for_compilers", "adapt_pycuda"),
}
NEED_THE_DRIVER = ("torch", "triton", "numba", "pycuda", "cuda")
# The oldest and the newest that we have tried.
TESTED = {
    "torch": ((2, 14), (2, 16)),
    "triton": ((3, 6), (3, 9)),
    "numba-cuda": ((0, 30), (0, 30)),
    "pycuda": ((2026, 1), (2026, 1)),
}


def release_of(name: str) -> str:
    from importlib import metadata

    package = "numba-cuda" if name.startswith("numba") else name.split(".")[0]
    try:
        found = metadata.version(package)
    except metadata.PackageNotFoundError:
        return f"gpusim: warning: {name} is untested, unless from {package}"
    oldest, newest = TESTED[package]
    release = tuple(int(x) for x in found.split(".")[:2] if x.isdigit())
    if oldest <= release <= newest:
        return ""
    tested = " to ".join(dict.fromkeys(f"{a}.{b}" for a, b in (oldest, newest)))
    return f"gpusim: warning: {package} {found} is untested; {tested} works"


class Loader:
    def __init__(self, real: Any) -> None:
        self.real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        self.real.exec_module(module)
        if warning := release_of(name):
            print(warning, file=sys.stderr)
        ours, function = ADAPTERS[name]
        getattr(import_module(f"gpusim_hooks.{ours}"), function)()


class Finder:
    def find_spec(
        self,
        name: str,
        path: Sequence[str] | None,
        target: ModuleType | None = None,
    ) -> ModuleSpec | None:
        if name not in (*ADAPTERS, *NEED_THE_DRIVER, "cupy"):
            return None
        others = (each for each in sys.meta_path if each is not self)
        specs = (each.find_spec(name, path, target) for each in others)
        spec = next((each for each in specs if each), None)
        if spec and name == "cupy":
            raise ImportError("gpusim: CuPy is not simulated")
        if spec:
            import_module("gpusim_hooks.driver")
        if spec and spec.loader and name in ADAPTERS:
            spec.loader = Loader(spec.loader)  # type: ignore[assignment]
        return spec


def watch() -> None:
    for library in ("TRITON", "NUMBA", "PYCUDA"):
        cache = Path(os.environ["GPUSIM_CACHE"], library.lower())
        cache.mkdir(parents=True, exist_ok=True)
        os.environ[f"{library}_CACHE_DIR"] = str(cache)
    os.environ["TRITON_LIBCUDA_PATH"] = str(Path(__file__).parents[2])
    os.environ["TORCHDYNAMO_DISABLE"] = "1"  # torch.compile then does nothing
    plugins = [
        *os.environ.get("PYTEST_PLUGINS", "").split(","),
        "gpusim_hooks.plugin",
    ]
    os.environ["PYTEST_PLUGINS"] = ",".join(
        dict.fromkeys(filter(None, plugins))
    )
    sys.meta_path.insert(0, Finder())
