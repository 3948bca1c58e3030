# Tangled from the chapter training; edit that.
from statistics import geometric_mean

from book.names import (
    Rows,
    claim,
    diagram,
    drawing,
    figures,
    headline,
    percent,
    results,
    seconds,
    table,
    times,
)

RUNGS = ["gpu_pytorch", "gpu_tf32", "gpu_products", "gpu_library"]
KINDS = ["products", "split", "attention", "rest"]


def lead(rows: Rows) -> float:
    return rows.gpu_pytorch.seconds / rows.gpu_library.seconds


step = results("ladder").largest
before, hooked, after = step.gpu_pytorch, step.gpu_products, step.gpu_library
ways = [step.where(rung=rung).first for rung in RUNGS]
step_gain = times(lead(step))
tf32_worse = times(step.gpu_tf32.error / after.error)
as_fast_as_tf32 = claim(
    after.seconds < 1.05 * step.gpu_tf32.seconds and after.error < before.error
)
parts_figure = diagram(
    "parts",
    1.7,
    step,
    **{
        f"ms{r}{k}": 1e3 * getattr(row, kind)
        for r, row in enumerate(ways)
        for k, kind in enumerate(KINDS)
    },
)
ladder_table = table(
    "ladder",
    step,
    ["Rung", "Time", "Speed", "Error"],
    [
        (f"`{r.rung}`", r.seconds, times(before.seconds / r.seconds), r.error)
        for r in ways
    ],
)

# Where the time goes
square = results("tensor-gemm/ladder").largest
cublas_rate = square.gpu_cublas.rate
step_flops = figures(before.work / 1e12)
products_predicted = seconds(before.work / cublas_rate)
products_as_predicted = claim(0.85 < before.products * cublas_rate / before.work < 1.2)
share = before.products / before.seconds
products_before, products_share = seconds(before.products), percent(share)
attention_before, rest_time = seconds(before.attention), seconds(before.rest)
products_in_tf32 = seconds(step.gpu_tf32.products)
faster = square.gpu_library.rate / cublas_rate
kernel_gain, by_amdahl = times(faster), 1 / (1 - share + share / faster)
amdahl_gain, amdahl_limit = times(by_amdahl), times(1 / (1 - share))
products_gain = times(before.seconds / hooked.seconds)
near_amdahl = claim(0.8 < before.seconds / hooked.seconds / by_amdahl < 1)
split_time, products_after = seconds(hooked.split), seconds(hooked.products)
products_are_accurate = claim(hooked.error < before.error)

# The backward pass
floats = results("flash-attention/ladder", precision="fp32")
backward_predicted = seconds(3.5 * floats.gpu_library.seconds)
backward = results("flash-attention/backward")
real = results("flash-attention/real", **{"pass": "backward"})
cases = [y for x in (backward + real).by("size") for y in x.by("mask")]
cases = [y for x in cases for y in x.by("inputs")]
backward_table = table(
    "backward",
    backward + real,
    ["Size", "Mask", "Input", "Time", "PyTorch's", "Speed", "Error", "PyTorch's"],
    [
        (
            *(s.size, s.first.mask, s.first.inputs),
            *(s.gpu_library.seconds, s.gpu_pytorch.seconds, times(lead(s))),
            *(s.gpu_library.error, s.gpu_pytorch.error),
        )
        for s in cases
    ],
    left=3,
)
long_heads = backward.where(size=floats.size)
backward_lead = times(lead(long_heads))
backward_wins = claim(all(lead(s) > 1.5 for s in cases))
backward_is_accurate = claim(
    all(s.gpu_library.error < s.gpu_pytorch.error for s in cases)
)
forth, back = (rows.by("size") for rows in results("flash-attention/random").by("pass"))
random_count = len(forth)
random_forward = times(geometric_mean(map(lead, forth)))
random_backward = times(geometric_mean(map(lead, back)))
slowest = min(forth + back, key=lead)
random_worst, random_worst_size = times(lead(slowest)), slowest.size
random_losses = sum(lead(s) < 0.95 for s in forth + back)
excess = [s.gpu_library.error / s.gpu_pytorch.error for s in back]
less_accurate, worst_excess = sum(x > 1 for x in excess), times(max(excess))
only_short_heads_are_less_accurate = claim(
    all(s.first.dims[1] < 256 for s, x in zip(back, excess) if x > 1)
)

# A whole step
attention_saving = seconds(before.attention * 2 / 3)
attention_after = seconds(after.attention)
attention_pays = claim(after.attention < before.attention / 2.5)
rest_share = percent(after.rest / after.seconds)
models = results("models")
models_table = table(
    "models",
    models,
    ["Model", "FP32", "TF32", "Ours", "Speed", "FP32's error", "TF32's", "Ours"],
    [
        (
            f"`{s.first.model}`",
            *(r.seconds for r in (s.gpu_pytorch, s.gpu_tf32, s.gpu_library)),
            times(lead(s)),
            *(r.error for r in (s.gpu_pytorch, s.gpu_tf32, s.gpu_library)),
        )
        for s in models.by("model")
    ],
)
wide_gains_most = claim(lead(models.where(model="wide")) > 1.2 * lead(step))
small = results("small")
little = [y for x in small.by("model") for y in x.by("size")]
small_table = table(
    "small",
    small,
    ["Model", "Size", "PyTorch", "Ours", "Speed"],
    [
        (
            *(f"`{s.first.model}`", s.size),
            *(s.gpu_pytorch.seconds, s.gpu_library.seconds, times(lead(s))),
        )
        for s in little
    ],
    left=2,
)
worst_small = times(min(map(lead, little)))
small_steps_lose = claim(min(map(lead, little)) < 1)
runs = results("losses")
losses_figure = drawing("losses", runs, 2.1)
loss_of_pytorch, loss_of_ours = (f"{row.loss:.5f}" for row in runs)
losses_agree = claim(abs(runs.gpu_library.loss / runs.gpu_pytorch.loss - 1) < 0.01)

# For the README
of_the_step = headline(
    "A step of training GPT-2 in FP32, unedited",
    after,
    before,
    f"PyTorch, whose gradients are less accurate. A step that waits for the host "
    f"has as little as {worst_small}",
)
of_the_backward_pass = headline(
    "Attention's backward pass in FP32",
    long_heads.gpu_library,
    long_heads.gpu_pytorch,
    f"PyTorch. Our worst of {random_count} random shapes has {random_worst}",
    in_readme=False,
)
