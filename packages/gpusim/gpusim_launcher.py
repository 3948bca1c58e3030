"""Start the simulator, with the nvcc and the Python of this environment."""

import os
import signal
import sys
from importlib import metadata
from pathlib import Path


def main() -> None:
    program = Path(__file__).with_name("gpusim_files") / "gpusim"
    files = metadata.files("nvidia-cuda-nvcc") or []
    nvcc = next(Path(x.locate()).resolve() for x in files if x.name == "nvcc")
    ours = ["--nvcc", str(nvcc), "--python", sys.executable]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it; C does not
    os.execv(program, ["gpusim", *ours, *sys.argv[1:]])
