# Tangled from the chapter attention; edit that.
"""Time PyTorch's attention for the program at the other end of a socket."""

from __future__ import annotations

import socket
import sys
import time
import warnings
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

link = socket.socket(fileno=sys.stdin.fileno()).makefile("rwb")


def say(line: object, *data: Any) -> None:
    link.writelines([f"{line}\n".encode(), *data])
    link.flush()


TYPES = {2: torch.float16, 4: torch.float32, 8: torch.float64}
FUSED = ["CUDNN_ATTENTION", "FLASH_ATTENTION", "EFFICIENT_ATTENTION", "MATH"]


class Job:
    def __init__(
        self, where: str, ways: str, timing: str, *numbers: str
    ) -> None:
        each, causal, heads, biases, m, n, dk, dv, threads, evict = map(
            int, numbers
        )
        self.where, self.timing = where, timing
        self.causal, self.evict = bool(causal), evict
        self.ways = [] if ways == "unfused" else [*FUSED]
        self.ways += ["unfused"] if each > 2 else []
        torch.set_num_threads(threads)

        def read(*shape: int) -> Any:
            data = bytearray(link.read(torch.Size(shape).numel() * each))
            return torch.frombuffer(data, dtype=TYPES[each]).view(shape).clone()

        batch = (heads // biases, biases) if biases else (1, heads)
        self.inputs = [read(*batch, *x) for x in ((m, dk), (n, dk), (n, dv))]
        self.inputs += [read(1, biases, m, n)] if biases else []
        self.dr = None if timing == "forward" else read(*batch, m, dv)
        sizes = [heads * m * dv]
        sizes += [] if self.dr is None else [x.numel() for x in self.inputs]
        self.bytes = [bytearray(size * each) for size in sizes]
        self.results = [
            torch.frombuffer(x, dtype=TYPES[each]) for x in self.bytes
        ]
        self.scores = heads * m * n
        self.pause = 2**21  # cycles
        self.hidden: Any = None  # the unfused way's mask

    def prepare(self) -> None:
        if self.where == "cpu":
            return
        if not torch.cuda.is_available():
            raise RuntimeError("this PyTorch cannot use the GPU")
        cards = range(torch.cuda.device_count())  # the newest, as for our own
        card = max(cards, key=torch.cuda.get_device_capability)
        torch.cuda.set_device(card)
        cache = torch.cuda.get_device_properties(card).L2_cache_size
        self.zeros = torch.zeros(cache if self.evict else 1, device="cuda")
        if self.where == "gpu":
            self.dr = back = None if self.dr is None else self.dr.cuda()
            self.inputs = [
                x.cuda().requires_grad_(back is not None) for x in self.inputs
            ]
        else:
            self.inputs = [x.pin_memory() for x in self.inputs]
            self.pinned = torch.empty_like(self.results[0], pin_memory=True)

    def attend(self, way: str, q: Any, k: Any, v: Any, bias: Any = None) -> Any:
        if way != "unfused":
            with sdpa_kernel(getattr(SDPBackend, way)):
                fused = torch.nn.functional.scaled_dot_product_attention
                return fused(q, k, v, bias, is_causal=self.causal)
        scores = (q * q.shape[-1] ** -0.5) @ k.mT
        if bias is not None:
            scores += bias
        if self.causal:
            if self.hidden is None:
                self.hidden = torch.ones_like(scores[0, 0]).triu(1).bool()
            scores.masked_fill_(self.hidden, -torch.inf)
        return scores.softmax(-1) @ v

    def timed_on_gpu(self, way: str) -> tuple[float, list[Any]]:
        events = [torch.cuda.Event(enable_timing=True) for _ in "ab"]
        early = self.timing == "backward"
        made = [self.attend(way, *self.inputs)] if early else []
        torch.cuda._sleep(self.pause)
        self.zeros.sum()
        events[0].record()
        made = made or [self.attend(way, *self.inputs)]
        if self.dr is not None:
            made += torch.autograd.grad(made, self.inputs, self.dr)
        events[1].record()
        if events[0].query() and self.pause < 2**26:  # the GPU waited for us
            self.pause *= 4
            return self.timed_on_gpu(way)
        events[1].synchronize()
        return events[0].elapsed_time(events[1]) / 1e3, made

    def timed(self, way: str) -> tuple[float, list[Any]]:
        if self.where == "gpu":
            return self.timed_on_gpu(way)
        start = time.perf_counter()
        if self.where == "cpu":
            r = self.attend(way, *self.inputs)
        else:
            there = [x.cuda(non_blocking=True) for x in self.inputs]
            r = self.pinned.copy_(self.attend(way, *there).flatten())
        return time.perf_counter() - start, [r]

    def fastest(self) -> str:
        """Ways that refuse this job, or run out of memory, drop out."""
        best: dict[str, float] = {}
        for way in self.ways:
            if way in ("MATH", "unfused") and best and self.scores > 2**31:
                continue  # they would store them all
            try:
                best[way] = min(self.timed(way)[0] for _ in range(3))
            except RuntimeError:
                continue
        if not best:
            raise RuntimeError("PyTorch has no way to do this")
        return min(best, key=lambda way: best[way])


def serve(line: bytes) -> None:
    warnings.simplefilter("ignore")  # a back end warns before it refuses
    while line:
        try:
            if line != b"run\n":
                job = Job(*line.decode().split())
                job.prepare()
                way = job.fastest()
                say(f"PyTorch {torch.__version__} {way.split('_')[0].lower()}")
            else:
                seconds, made = job.timed(way)
                for result, x in zip(job.results, made):
                    result.copy_(x.detach().flatten())
                say(seconds, *job.bytes)
        except RuntimeError as error:
            say("!" + str(error).splitlines()[0][:120])
        line = link.readline()


serve(link.readline())
