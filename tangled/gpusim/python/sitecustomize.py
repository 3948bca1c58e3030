# Tangled from the chapter sim-python; edit that.
"""Prepare this Python for the simulator."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

from gpusim_hooks import imports

imports.watch()
others = [each for each in sys.path if Path(each) != Path(__file__).parent]
hidden = PathFinder.find_spec(__name__, others)
if hidden and hidden.loader:
    hidden.loader.exec_module(module_from_spec(hidden))
