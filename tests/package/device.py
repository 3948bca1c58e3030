"""The device on which the package's checks run.

With a GPU, that is the GPU. With SIMULATED=1, the package's library has been linked
with the simulator, and CPU tensors stand for those of a card: each storage is copied to
a buffer with its true bounds for the length of a call.
"""

import os
from contextlib import contextmanager
from ctypes import byref, c_size_t, c_void_p

import torch
from parperf import attention_hooks, library

SIMULATED = bool(os.environ.get("SIMULATED"))
ON_GPU = torch.cuda.is_available() and not SIMULATED
DEVICE = "cuda" if ON_GPU else "cpu"
done = []  # the names of the library's functions that have succeeded
real_call, buffers = library.call, {}


def copy(to, source, size):
    arguments = c_void_p(to), c_void_p(source), c_size_t(size)
    assert library.pp.cudaMemcpy(*arguments, 4) == 0  # in whichever direction


def address(tensor):
    storage = tensor.untyped_storage()
    host, size = storage.data_ptr(), storage.nbytes()
    if host not in buffers:
        buffer = c_void_p()
        assert library.pp.cudaMalloc(byref(buffer), c_size_t(max(size, 1))) == 0
        is_work = tensor.dtype == torch.uint8  # which is left unset
        buffers[host] = (buffer.value, 0 if is_work else size, storage)
        copy(buffer.value, host, buffers[host][1])
    return buffers[host][0] + tensor.data_ptr() - host


def call(function, *arguments):
    status = real_call(function, *arguments)
    done.extend([function.__name__] * (status == library.OK))
    while buffers and status != library.SMALL_WORK:
        host, (buffer, size, _) = buffers.popitem()
        copy(host, buffer, size)
        assert library.pp.cudaFree(c_void_p(buffer)) == 0
    return status


library.call = call
if SIMULATED:
    library.DEVICE, library.address = "cpu", address
    library.card_of = library.stream_of = library.current_card = lambda *_: 0
    library._capability = lambda card: 90
    # The CPU has no kernels for these, and enable() wants some to replace.
    missing = torch.library.Library("aten", "IMPL")
    for name in attention_hooks.KERNELS:
        missing.impl(name, lambda *_, **__: 1 / 0, "CPU")


@contextmanager
def calls(count=None):
    """So many calls must reach the library's GPU functions; by default, some."""
    before = len(done)
    yield
    made = done[before:]
    assert made if count is None else len(made) == count, made


def randn(*shape, **named):
    return torch.randn(*shape, device=DEVICE, **named)


def error(got, due):
    """In norm, beside the exact result."""
    assert got.shape == due.shape and got.dtype == torch.float32
    return ((got - due).norm() / due.norm().clamp(min=1e-300)).item()
