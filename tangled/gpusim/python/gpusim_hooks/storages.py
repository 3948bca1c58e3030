# Tangled from the chapter sim-python; edit that.
"""Which storages stand for the device's, and where."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any

from gpusim_hooks import driver

lent: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
estimating = False
MOST_LENT = 10**9  # bytes


def is_on_host(storage: Any) -> bool:
    return bool(getattr(storage, "gpusim_on_host", False))


def address_of(storage: Any) -> int:
    """The device's address. A storage that has been resized is a new buffer."""
    place = storage.data_ptr(), storage.nbytes()
    known, address, release = getattr(storage, "gpusim_loan", (None, 0, None))
    if known != place:
        if release:
            release(), lent.pop(address)
        address = driver.lend(*place)
        release = weakref.finalize(storage, driver.take_back, address)
        release.atexit = False
        storage.gpusim_loan, lent[address] = (place, address, release), storage
    return int(address)


def estimate(function: Callable[[], object], most_blocks: int) -> float:
    """The model's seconds, for the kernels that a function launches."""
    global estimating
    if estimating:  # it tunes itself, and that is no part of its time
        return estimate_within(function, most_blocks)
    estimating = True
    driver.begin_estimate(most_blocks)
    try:
        function()
    finally:
        estimating = False
        seconds = driver.end_estimate() + sum(set_aside)
        set_aside.clear()
    debt = [function]
    for address, storage in list(lent.items()):
        if driver.take_void(address):
            storage.gpusim_debt = debt
    if sum(each.nbytes() for each in lent.values()) > MOST_LENT:
        for storage in list(lent.values()):
            if getattr(storage, "gpusim_debt", debt) is not debt:
                storage.gpusim_debt = [cancelled]
    return float(seconds)


def cancelled() -> None:
    what = "using an earlier benchmark's result, with over 1 GB of tensors,"
    driver.refuse(what.encode())


set_aside: list[float] = []


def estimate_within(function: Callable[[], object], most_blocks: int) -> float:
    set_aside.append(driver.end_estimate())
    driver.begin_estimate(most_blocks)
    try:
        function()
    finally:
        seconds = driver.end_estimate()
        driver.begin_estimate(most_blocks)
    return float(seconds)


def pay_debt(storage: Any) -> None:
    debt = None if estimating else storage.__dict__.pop("gpusim_debt", None)
    if debt:
        debt.pop()()
