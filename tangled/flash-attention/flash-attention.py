# Tangled from the chapter flash-attention; edit that.
from math import prod

from book.names import (
    Row,
    Rows,
    bars,
    claim,
    figures,
    headline,
    in_bytes,
    legend,
    percent,
    results,
    seconds,
    table,
    times,
)

every = results("ladder")
halves = every.where(precision="fp16")
floats = every.where(precision="fp32")
doubles = every.where(precision="fp64")


def gain(a: Row, b: Row) -> str:
    return times(b.seconds / a.seconds)


def lead(rows: Rows) -> float:
    return rows.gpu_pytorch.seconds / rows.gpu_library.seconds


def whole(rows: Rows) -> Rows:
    """The rungs that are timed on the whole problem."""
    return Rows([r for r in rows if r.unit == "flop" and not r.no_output])


def cells(rows: Rows, rung: str) -> list[object]:
    found = [r for r in rows if r.rung == rung]
    return [found[0].seconds, found[0].rate / 1e12] if found else ["–", "–"]


floats_over_peer = times(lead(floats))
doubles_over_peer = times(lead(doubles))
halves_over_peer = times(lead(halves))
floats_win = claim(
    lead(floats) > 2.5 and floats.gpu_library.error < floats.gpu_pytorch.error
)
ladder_figure = bars("ladder", whole(floats))
ladder_table = table(
    "ladder",
    every,
    ["Rung", "Halves", "", "Floats", "", "Doubles", ""],
    [
        (f"`{rung}`", *cells(halves, rung), *cells(floats, rung), *cells(doubles, rung))
        for rung in dict.fromkeys(r.rung for r in whole(every))
    ],
)

# Three kernels, and one
copy = floats.gpu_copy_scores
passes_of_copy = percent(floats.gpu_softmax_passes.rate / copy.rate)
held_of_copy = percent(floats.gpu_softmax.rate / copy.rate)
softmax_is_a_copy = claim(
    floats.gpu_softmax.rate > 0.95 * copy.rate > floats.gpu_softmax_passes.rate
)
doubles_of_copy = percent(doubles.gpu_softmax.rate / doubles.gpu_copy_scores.rate)
matrix = 4 * copy.dims[0] * copy.dims[1] * copy.dims[2]
needed_bytes = in_bytes(4 * matrix)
score_bytes = in_bytes(copy.work / 2)
wasted_time = seconds(2 * copy.seconds)
unfused_ceiling = figures(floats.gpu_fused.work / (2 * copy.seconds) / 1e12)
saved = floats.gpu_three_kernels.seconds - floats.gpu_fused.seconds
fusion_saves = seconds(saved)
fusion_pays = claim(0.7 < saved / floats.gpu_softmax.seconds < 2)

# Halves
mma_over_fused = gain(halves.gpu_mma, halves.gpu_fused)
mma_of_peer = percent(halves.gpu_mma.rate / halves.gpu_pytorch.rate)
mma_is_under_half = claim(halves.gpu_mma.rate < halves.gpu_pytorch.rate / 2)
in_order_over_mma = gain(halves.gpu_in_order, halves.gpu_mma)
wgmma_pays = claim(halves.gpu_in_order.rate > 1.5 * halves.gpu_mma.rate)
skew_gain = percent(halves.gpu_skewed.rate / halves.gpu_in_order.rate - 1)
skew_pays = claim(1 < halves.gpu_skewed.rate / halves.gpu_in_order.rate < 1.25)
hope_gain = percent(halves.gpu_hopper.rate / halves.gpu_skewed.rate - 1)
hope_pays = claim(halves.gpu_hopper.rate > halves.gpu_skewed.rate)

# Floats
thrice_halves = seconds(3 * halves.gpu_hopper.seconds)
split_at_copy = seconds(8 * matrix / copy.rate)
floats_beat_prediction = claim(
    floats.gpu_hopper.seconds - floats.gpu_split_alone.seconds
    < 3 * halves.gpu_hopper.seconds
)
inputs = results("inputs")
inputs_table = table(
    "inputs",
    inputs,
    ["Input", "Our time", "PyTorch's", "Our error", "PyTorch's", "Unfused"],
    [
        (
            f"`{s.first.inputs}`",
            s.gpu_library.seconds,
            s.gpu_pytorch.seconds,
            s.gpu_library.error,
            s.gpu_pytorch.error,
            s.gpu_pytorch_unfused.error,
        )
        for s in inputs.by("inputs")
    ],
)
errors_are_smaller = claim(
    all(
        s.gpu_library.error < min(s.gpu_pytorch.error, s.gpu_pytorch_unfused.error)
        for s in inputs.where(inputs=["flat", "peaked", "positive"]).by("inputs")
    )
)
outlier_over_peer = times(lead(inputs.where(inputs="outlier")))
outlier_loses = claim(
    lead(inputs.where(inputs="outlier")) < 1 < lead(inputs.where(inputs="wide")) / 2
)

# Doubles
scores = doubles.first.dims[0] * doubles.first.dims[1] ** 2
doubles_predicted = seconds(scores * (2 + 11 / 64) / 128 / 1.98e9)
doubles_win = claim(
    lead(doubles) > 1.5 and doubles.gpu_mma.seconds > doubles.gpu_pytorch.seconds
)

# Other sizes
sizes = results("sizes")
sizes_table = table(
    "sizes",
    sizes,
    ["Size", "Mask", "Halves", "", "Floats", ""],
    [
        (
            s.size,
            s.first.mask,
            *[
                cell
                for each in s.by("precision")
                for cell in (each.gpu_library.seconds, times(lead(each)))
            ],
        )
        for s in sizes.by("size")
    ],
    left=2,
)
floats_win_everywhere = claim(
    all(lead(s) > 2.5 for s in sizes.where(precision="fp32").by("size"))
)
narrow_halves_lose = claim(
    [lead(s) > 1 for s in sizes.where(precision="fp16").by("size")]
    == [True, False, True]
)


def lead_in(rows: Rows, precision: str) -> str:
    found = Rows([r for r in rows if r.precision == precision] or [*rows])
    return times(lead(found)) if found.first.precision == precision else "–"


shapes = results("shapes")
shapes_table = table(
    "shapes",
    shapes,
    ["Size", "Keys", "Halves", "Floats", "Doubles"],
    [
        (s.size, s.first.keys, *[lead_in(s, f"fp{bits}") for bits in (16, 32, 64)])
        for s in shapes.by("size")
    ],
)
floats_never_lose = claim(
    all(lead(s) > 1 for s in shapes.where(precision="fp32").by("size"))
)
real = results("real", precision="fp16")
data = results("worst") + real
data_table = table(
    "data",
    data,
    ["Size", "Mask", "Input", "Time", "PyTorch's", "Speed"],
    [
        (
            *(s.size, s.first.mask, f"`{s.first.inputs}`"),
            *(s.gpu_library.seconds, s.gpu_pytorch.seconds, times(lead(s))),
        )
        for rows in data.by("size")
        for s in rows.by("inputs")
    ],
    left=3,
)


def cost_of(kind: str, rows: Rows) -> float:
    usual = rows.where(inputs="flat").gpu_library.seconds
    return float(rows.where(inputs=kind).gpu_library.seconds / usual - 1)


real_halves = times(lead(real))
real_costs = percent(cost_of("real", data.where(size=real.size)))
climbing_costs = percent(max(cost_of("climbing", g) for g in data.by("size")))
rungs_table = legend(
    halves + whole(floats),
    gpu_three_kernels="a kernel for each of three steps, with the scores in memory",
    gpu_fused="one kernel, which never stores the scores",
    gpu_mma="the same on tensor cores, with a warp for 16 queries",
    gpu_in_order="Hopper's `wgmma` and TMA, doing one thing after another",
    gpu_skewed="the same, with each softmax taken while a product runs",
    gpu_hopper="Hopper's best kernel; in halves it seldom looks for a new maximum",
    gpu_library="`pp_attention`, which picks one of these",
    gpu_tf32x3="floats cut into two of TF32 as they are loaded, for short heads",
    gpu_pytorch_unfused="PyTorch's two products and a softmax",
)
climbing_loses = claim(lead(data.where(size=real.size, inputs="climbing")) < 1)

# Short heads, and single queries
short, decode = results("short").by("size")
short_bytes = in_bytes(16 * prod(short.first.dims))
short_floor = seconds(16 * prod(short.first.dims) / 3e12)
tf32_wins_short = claim(short.gpu_tf32x3.seconds == min(r.seconds for r in short))
tf32_on_long = gain(floats.gpu_tf32x3, floats.gpu_hopper)
cached = 8 * prod(decode.first.dims) * decode.first.keys
decode_bytes, decode_floor = in_bytes(cached), seconds(cached / 3e12)
rows_are_near_the_floor = claim(decode.gpu_rows.seconds < 1.3 * cached / 3e12)


def worst(precision: str) -> str:
    return times(min(map(lead, shapes.where(precision=precision).by("size"))))


# For the README
of_floats = headline(
    "Attention in FP32, from halves",
    floats.gpu_library,
    floats.gpu_pytorch,
    f"PyTorch, whose error is larger. Our worst untuned shape has {worst('fp32')}, "
    f"and an input that halves cannot hold {outlier_over_peer}",
    in_readme=False,
)
of_gpt2 = results("real", precision="fp32", **{"pass": "forward"})
of_real_floats = headline(
    "Causal attention in FP32, on GPT-2's own activations",
    of_gpt2.gpu_library,
    of_gpt2.gpu_pytorch,
    f"PyTorch's fastest way. An input that halves cannot hold has {outlier_over_peer}, "
    f"and in FP16 these have {times(lead(real))}",
)
of_doubles = headline(
    "Attention in FP64, GPU",
    doubles.gpu_library,
    doubles.gpu_pytorch,
    f"PyTorch. Our worst untuned shape has {worst('fp64')}",
    in_readme=False,
)
of_halves = headline(
    "Attention in FP16",
    halves.gpu_library,
    halves.gpu_pytorch,
    f"PyTorch, through cuDNN. Our worst untuned shape has {worst('fp16')}",
    in_readme=False,
)

# What the profiler sees
stalls = results("stalls", precision="fp16")
reasons = ["short_scoreboard", "long_scoreboard", "barrier", "gmma", "wait"]
stalls_table = table(
    "stalls",
    stalls,
    ["Rung", "Tensor", "Issue", "Short sc.", "Long sc.", "Barrier", "GMMA", "Wait"],
    [
        (
            f"`{r.rung}`",
            percent(r.tensor_active),
            percent(r.issue_active),
            *(f"{getattr(r, f'stall_{reason}'):.2f}" for reason in reasons),
        )
        for r in stalls
    ],
)
mma_waits_for_loads = claim(
    stalls.gpu_mma.tensor_active < 0.5 < stalls.gpu_mma.stall_short_scoreboard
)
skewing_ends_the_wait = claim(
    stalls.gpu_skewed.stall_barrier < stalls.gpu_in_order.stall_barrier / 2
    and stalls.gpu_in_order.warp_instructions < 0.4 * stalls.gpu_mma.warp_instructions
)
fewer_instructions = percent(
    1 - stalls.gpu_hopper.warp_instructions / stalls.gpu_skewed.warp_instructions
)
tensor_shares = [r.tensor_active for r in stalls]
tensor_share_rises = claim(tensor_shares == sorted(tensor_shares))
doubles_tensor_share = percent(results("stalls", precision="fp64").first.tensor_active)
