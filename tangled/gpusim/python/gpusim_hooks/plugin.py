# Tangled from the chapter sim-python; edit that.
"""For pytest: a fault fails its own test, and the others go on."""

from __future__ import annotations

import sys
from collections.abc import Generator
from typing import Any

import pytest

testing = False


def set_testing(now: bool) -> None:
    global testing
    testing = now
    if driver := sys.modules.get("gpusim_hooks.driver"):
        driver.recover(now)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol() -> Generator[None, Any, None]:
    set_testing(True)
    yield
    set_testing(False)


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_runtest_makereport() -> Generator[None, Any, None]:
    report = (yield).get_result()
    driver = sys.modules.get("gpusim_hooks.driver")
    if driver and (found := driver.take_finding()):
        report.outcome = "failed"
        report.longrepr = found.decode(errors="replace").replace("\n", "\n    ")
