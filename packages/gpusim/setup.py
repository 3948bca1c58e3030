"""Compile the simulator from tangled/, with nothing but a host compiler.

tools/simulator.mk builds the same files in a checkout, where make is at hand.
"""

from __future__ import annotations

import os
import platform
import shlex
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "tangled/gpusim"
CC = shlex.split(os.environ.get("CC", "gcc"))
ENGINE = ("base", "reports", "ptx", "engine")
DRIVER = (*ENGINE, "device", "checks", "profile", "driver")
LINKED = ("-lstdc++", "-lm", "-ldl", "-lpthread")
# A wheel may be taken to another machine. CFLAGS=-march=native overrides this.
PORTABLE = ["-march=x86-64-v3"] if platform.machine() == "x86_64" else []


def run(*words: object) -> str:
    return subprocess.check_output([str(word) for word in words], text=True)


def compile_all(scratch: Path) -> dict[Path, Path]:
    """The object of each source, which is named from tangled/gpusim."""
    files = metadata.files("nvidia-cuda-runtime") or []
    include = next(Path(x.locate()).parent for x in files if x.name == "cuda.h")
    for kind in ("error", "function"):
        names = run("sh", ROOT / "tools/list_names.sh", f"{kind}s", include)
        (scratch / f"{kind}-names.h").write_text(names)
    flags = [*(ROOT / "tools/simulator.flags").read_text().split(), *PORTABLE]
    flags += shlex.split(os.environ.get("CFLAGS", ""))
    flags += [f"-I{SOURCES.parent}", f"-I{scratch}", f"-isystem{include}"]
    flags += ['-DFOUND_NVCC="nvcc"', '-DFOUND_HOST_COMPILER="g++"']
    sources = sorted(SOURCES.rglob("*.c"), key=lambda x: "engine" not in x.parts)
    objects = {x: scratch / f"{number}.o" for number, x in enumerate(sources)}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda x: run(*CC, *flags, "-c", x, "-o", objects[x]), sources))
    return {x.relative_to(SOURCES): made for x, made in objects.items()}


def build_simulator(folder: Path, scratch: Path) -> None:
    objects = compile_all(scratch)

    def layers(*names: str) -> list[Path]:
        return [made for x, made in objects.items() if x.parts[0] in names]

    beside, whole = folder / "lib/gpusim", scratch / "all.o"
    shutil.copytree(SOURCES / "python", beside / "python", ignore=hidden)
    shutil.copy(SOURCES / "command/marker.h", beside)
    run(*CC, *layers("command", *ENGINE), *LINKED, "-o", folder / "gpusim")
    run("ld", "-r", *layers(*DRIVER, "runtime", "libraries", "nvrtc"), "-o", whole)
    run("objcopy", "--localize-hidden", whole)
    run("ar", "rcs", folder / "lib/libgpusim.a", whole)
    shared = set(layers(*DRIVER, "nvrtc")) - {objects[Path("driver/files.c")]}
    linking = "-Wl,-soname,libcuda.so.1,-Bsymbolic,-z,nodelete"
    exports = ["-Xlinker", f"--version-script={ROOT / 'tools/simulator.exports'}"]
    driver = beside / "libcuda.so.1"
    run(*CC, "-shared", linking, *exports, *sorted(shared), *LINKED, "-o", driver)


def hidden(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if name.startswith((".", "__pycache__"))]


class Build(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        folder = Path(self.build_lib, "gpusim_files")
        shutil.rmtree(folder, ignore_errors=True)
        with tempfile.TemporaryDirectory() as scratch:
            build_simulator(folder, Path(scratch))


class Compiled(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


class Wheel(bdist_wheel):  # type: ignore[misc]
    def get_tag(self) -> tuple[str, str, str]:
        """For one kind of machine, and any Python."""
        return "py3", "none", super().get_tag()[2]


setup(distclass=Compiled, cmdclass={"build_py": Build, "bdist_wheel": Wheel})
