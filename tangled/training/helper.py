# Tangled from the chapter training; edit that.
"""Take steps of training for the program at the other end of a socket."""

from __future__ import annotations

import copy
import math
import socket
import struct
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pydoc_data.topics import topics
from typing import Any, Callable, Iterator
from unittest.mock import patch

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

import parperf
from parperf import attention_hooks

link = socket.socket(fileno=sys.stdin.fileno()).makefile("rwb")
Score = Callable[[Any, Tensor], Tensor]  # a model's scores for an input


def make(name: str, batch: int, length: int) -> tuple[Any, Tensor, Score]:
    if name in ("gpt2", "bytes"):
        from transformers import GPT2Config, GPT2LMHeadModel

        if length > 1024:
            raise ValueError("GPT-2 takes at most 1024 tokens")
        rates = dict.fromkeys(["attn_pdrop", "embd_pdrop", "resid_pdrop"], 0.0)
        config = GPT2Config(use_cache=False, **rates)
        if name == "bytes":
            config.update(dict(vocab_size=256, n_embd=256, n_layer=4, n_head=4))
        model = GPT2LMHeadModel(config)
        tokens = torch.randint(config.vocab_size, (batch, length))
        return model, tokens, lambda model, x: model(x).logits.flatten(0, 1)
    if name == "vit":
        from transformers import ViTConfig, ViTForImageClassification

        side = 16 * max(1, math.isqrt(length - 1))
        config = ViTConfig(image_size=side, num_labels=1000)
        model = ViTForImageClassification(config)
        pictures = torch.randn(batch, 3, side, side)
        return model, pictures, lambda model, x: model(x).logits
    if name == "wide":
        layers = [(nn.Linear(length, length), nn.GELU()) for _ in range(4)]
        model = nn.Sequential(*sum(layers, ())[:-1])
        return model, torch.randn(batch, length), lambda model, x: model(x)
    layer = nn.TransformerEncoderLayer(64, 4, 256, 0, "gelu", batch_first=True)
    model = nn.TransformerEncoder(layer, 2)
    inputs = torch.randn(batch, length, 64)
    return model, inputs, lambda model, x: model(x).flatten(0, 1)


@contextmanager
def taking(way: str) -> Iterator[None]:
    torch.backends.cuda.matmul.allow_tf32 = way == "tf32"
    torch.backends.cudnn.allow_tf32 = way == "tf32"
    with ExitStack() as stack:
        if way in ("products", "parperf"):
            stack.enter_context(parperf.enabled())
        if way == "products":
            stack.enter_context(
                patch.object(attention_hooks, "_plan", lambda *_: None)
            )
        yield


KINDS = [  # parts of the names of kernels; the first match counts
    (2, ("fmha", "(staged", "(heads", "(sweeps")),
    (1, ("split_both",)),
    (0, ("gemm", "nvjet", "by_groups", "cut_both", "fused<", "add_pieces")),
    (3, ("",)),
]


class Job:
    def __init__(self, device: str, name: str, *numbers: str) -> None:
        batch, length, seed = map(int, numbers)
        if device == "cuda" and not torch.cuda.is_available():
            raise RuntimeError("this PyTorch cannot use the GPU")
        torch.manual_seed(seed)
        with torch.device(device):
            model, self.inputs, self.score = make(name, batch, length)
            with torch.no_grad():
                rows, classes = self.score(model, self.inputs[:1]).shape
            self.labels = torch.randint(classes, (batch, rows))
        self.due = self.exact_gradients(copy.deepcopy(model).double())
        if name.endswith("bf16"):
            model, self.inputs = model.bfloat16(), self.inputs.bfloat16()
        self.model = model
        weights = [x.numel() for x in model.parameters() if x.dim() > 1]
        tokens = batch if name == "wide" else batch * length
        self.flops = 6 * tokens * sum(weights)  # roughly
        self.parts: dict[str, list[float]] = {}
        with taking("fp32"):
            self.step()
        self.usual_error = self.error()

    def exact_gradients(self, model: Any) -> list[Tensor]:
        x = self.inputs
        x = x.double() if x.is_floating_point() else x
        share = max(1, len(x) // 8)
        for some, labels in zip(x.split(share), self.labels.split(share)):
            loss = cross_entropy(self.score(model, some), labels.flatten())
            (loss * len(some) / len(x)).backward()
        return [weight.grad for weight in model.parameters()]

    def step(self) -> float:
        wait = torch.cuda.synchronize if self.inputs.is_cuda else lambda: None
        self.model.zero_grad()
        wait()
        start = time.perf_counter()
        scores = self.score(self.model, self.inputs)
        cross_entropy(scores, self.labels.flatten()).backward()
        wait()
        return time.perf_counter() - start

    def error(self) -> float:
        """The norm of all the gradients' errors, over that of the gradients."""
        pairs = zip(self.model.parameters(), self.due)
        errors = sum((x.grad - due).square().sum() for x, due in pairs)
        return math.sqrt(errors / sum(due.square().sum() for due in self.due))

    def profile(self) -> list[float]:
        kernels, seconds = [torch.profiler.ProfilerActivity.CUDA], [0.0] * 4
        with torch.profiler.profile(activities=kernels) as profile:
            self.step()
        for event in profile.key_averages():
            kinds = (k for k, keys in KINDS for x in keys if x in event.key)
            seconds[next(kinds)] += event.self_device_time_total / 1e6
        return seconds

    def answer(self, way: str, parts: bool) -> str:
        with taking(way):
            self.step()  # so that the one that we time follows another
            seconds = self.step()
            if parts and self.inputs.is_cuda and way not in self.parts:
                self.parts[way] = self.profile()
        numbers = [seconds, self.flops, self.error(), self.usual_error]
        numbers += self.parts.get(way, [0] * 4)
        return " ".join([*map(str, numbers), "PyTorch", torch.__version__])


def train(job: Job, way: str, steps: int) -> bytes:
    """Each step's loss, as doubles."""
    (batch, length), model = job.inputs.shape, copy.deepcopy(job.model)
    text = torch.tensor([*"".join(topics.values()).encode()])
    passages = text.to(job.inputs.device).unfold(0, length + 1, 1)
    optimizer, losses = torch.optim.AdamW(model.parameters(), 3e-4), []
    torch.manual_seed(1)
    with taking(way):
        for starts in torch.randint(len(passages), (steps, batch)):
            x = passages[starts]
            loss = cross_entropy(
                job.score(model, x[:, :-1]), x[:, 1:].flatten()
            )
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
    return struct.pack(f"{steps}d", *losses)


@lru_cache(maxsize=1)
def job_for(*words: str) -> Job:
    return Job(*words)


while line := link.readline():
    *words, way, wanted = line.decode().split()
    data = b""
    try:
        if wanted.isdigit():
            answer, data = "trained", train(job_for(*words), way, int(wanted))
        else:
            answer = job_for(*words).answer(way, wanted == "yes")
    except (RuntimeError, ValueError, ImportError) as error:
        answer = "!" + str(error).splitlines()[0][:120]
    link.write(f"{answer}\n".encode() + data)
    link.flush()
