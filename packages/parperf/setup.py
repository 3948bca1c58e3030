"""Compile the library from tangled/, for every card and every processor."""

from __future__ import annotations

import os
import platform
import shlex
import shutil
import subprocess
import tempfile
from importlib import metadata
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parents[2]
SONAME = "libparperf.so.1"
# The product chooses its vectors as it runs.
OLDEST_CPU = {"x86_64": "x86-64", "aarch64": "armv8-a"}


def compile_library(build: str) -> Path:
    files = metadata.files("nvidia-cuda-nvcc") or []
    nvcc = next(str(x.locate()) for x in files if x.name == "nvcc")
    # A make that started pip must not steer this one.
    kept = ("CC", "CXX", "NVCC", "PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH")
    settings = {x: os.environ[x] for x in os.environ if x in kept or "CCACHE" in x}
    settings.setdefault("NVCC", nvcc)
    settings.setdefault("CCACHE_DIR", f"{build}/ccache")
    settings.update(BUILD=build, CPU_ARCH=OLDEST_CPU[platform.machine()])
    settings.update(GPU_ARCH="sm_75", EVERY_CARD="1")
    settings["LDFLAGS"] = "-s -Wl,-rpath,'$$ORIGIN'"
    subprocess.run(["sh", "tools/configure.sh"], cwd=ROOT, env=settings, check=True)
    if "FOUND += cuda" not in Path(build, "config.mk").read_text():
        raise SystemExit("error: nvcc cannot compile here, as the lines above say")
    make = ["make", f"-j{os.cpu_count()}", "-f", "tools/compile.mk", "library"]
    subprocess.run(make, cwd=ROOT, env=settings, check=True)
    return Path(build, "lib", SONAME)


class Build(build_ext):  # type: ignore[misc]
    def run(self) -> None:
        folder = Path(self.build_lib, "parperf")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for source in ROOT.glob("tangled/parperf/python/*.py"):
            shutil.copy(source, folder)
        with tempfile.TemporaryDirectory() as build:
            shutil.copy(compile_library(build), folder)
        # For a machine with no compiler. PyTorch's is used if it has this name.
        compiler = shlex.split(os.environ.get("CC", "gcc"))
        where = [*compiler, "-print-file-name=libgomp.so.1"]
        shutil.copy(subprocess.check_output(where, text=True).strip(), folder)


class Compiled(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


class Wheel(bdist_wheel):  # type: ignore[misc]
    def get_tag(self) -> tuple[str, str, str]:
        """For one kind of machine, and any Python."""
        return "py3", "none", super().get_tag()[2]


setup(distclass=Compiled, cmdclass={"build_ext": Build, "bdist_wheel": Wheel})
