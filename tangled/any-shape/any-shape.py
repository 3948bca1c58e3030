# Tangled from the chapter any-shape; edit that.
from math import prod
from statistics import geometric_mean, median

from book.names import (
    Row,
    Rows,
    claim,
    curves,
    figures,
    headline,
    in_bytes,
    percent,
    results,
    seconds,
    table,
    times,
)

SHAPE = "$M \\times K \\times N$"
FAMILIES = ["direct"] * 4 + ["slices"] * 3 + ["fused"] * 3 + ["halves"] * 4 + ["FP32"]


def speed(rows: Rows, rung: str = "gpu_library") -> float:
    return rows.gpu_cublas.seconds / rows.where(rung=rung).best.seconds


def family(rows: Rows) -> str:
    return FAMILIES[int(rows.gpu_chosen.used) - 1]


VERDICTS = ["Census alone", "`pp_sgemm`", "Error", "cuBLAS's", "Worst", "cuBLAS's"]


def verdicts(s: Rows) -> tuple[object, ...]:
    speeds = times(speed(s, "gpu_hopper")), times(speed(s))
    both = s.gpu_library, s.gpu_cublas
    return *speeds, *(r.error for r in both), *(f"{r.worst:.1f}" for r in both)


# Random shapes
sweep = results("tensor-gemm/random")
of_size = {rows.size: rows for rows in sweep.by("size")}
speeds = [speed(rows) for rows in of_size.values()]
count = len(speeds)
mean_speed = times(geometric_mean(speeds))
best_speed, worst_speed = times(max(speeds)), times(min(speeds))
long_speeds = [speed(s) for s in of_size.values() if s.gpu_cublas.seconds > 1e-4]
long_count, long_speed = len(long_speeds), times(geometric_mean(long_speeds))
never_far_behind = claim(min(speeds) > 0.9)


def in_families(rung: str) -> Rows:
    rows = sorted(of_size.values(), key=lambda each: int(each.gpu_chosen.used))
    return Rows([each.where(rung=rung).best for each in rows])


random_figure = curves(
    "random",
    in_families("gpu_library"),
    x=lambda r: prod(r.dims),
    y=lambda r, t: of_size[r.size].gpu_cublas.seconds / t,
    by=lambda r: family(of_size[r.size]),
    height=2.8,
)
least_time = seconds(min(row.seconds for row in sweep))
median_work = figures(median(prod(r.dims) for r in sweep) / 1e6, 2) + " million"
by_slices = [speed(rows) for rows in of_size.values() if family(rows) == "slices"]
slices_chosen = len(by_slices)
slices_speed = times(geometric_mean(by_slices))

# Ten shapes
ten = results("tensor-gemm/shapes")
WAYS = ["gpu_fp32", "gpu_hopper", "gpu_direct", "gpu_slices", "gpu_fused"]
shapes_table = table(
    "shapes",
    ten,
    [SHAPE, "FP32", "Halves", "Direct", "Slices", "Fused", "`pp_sgemm`"],
    [
        (s.size, *(f"{speed(s, rung):.2f}" for rung in [*WAYS, "gpu_library"]))
        for s in ten.by("size")
    ],
)
square = ten.largest
slices_on_squares = times(speed(square, "gpu_slices"))

# Pieces
pieces = results("tensor-gemm/pieces")
one_piece, one_wave = pieces.where(pieces=1).best, pieces.where(pieces=33).best
pieces_figure = curves(
    "pieces", pieces, x="pieces", y="seconds", by=lambda r: r.rung, height=2.0
)
pieces_gain = times(one_piece.seconds / one_wave.seconds)
one_more_costs = percent(pieces.where(pieces=34).best.seconds / one_wave.seconds - 1)
one_wave_is_best = claim(pieces.best.pieces == 33)

# A matrix times a vector
vector = ten.where(size="1×4096×4096")
vector_bytes = in_bytes(4 * prod(vector.first.dims))
vector_floor = 4 * prod(vector.first.dims) / 3e12
vector_reading = seconds(vector_floor)
vector_is_at_the_floor = claim(
    vector.gpu_cublas.seconds
    < vector.gpu_direct.seconds
    < 1.1 * (vector_floor + min(row.seconds for row in sweep))
)

# Thirds
inputs = results("tensor-gemm/inputs")
KINDS = ["softmax", "lognormal", "gaussian", "graded", "triangular", "identity"]
everyday = [inputs.where(inputs=kind) for kind in KINDS]
softmax, identity = everyday[0], everyday[-1]
too_wide_speed = times(speed(inputs.where(inputs="too-wide")))
nan, all_nan = (speed(inputs.where(inputs=kind)) for kind in ("nan", "all-nan"))
nan_speed, all_nan_speed = times(nan), times(all_nan)
nan_is_fast = claim(min(nan, all_nan) > 0.95 * speed(inputs.where(inputs="signed")))
infinite_speed = times(speed(inputs.where(inputs="infinite")))
infinity_is_slow = claim(speed(inputs.where(inputs="infinite")) < 0.9)
thirds_time = 2 * results("tensor-gemm/ladder").largest.gpu_hopper.seconds
thirds_predicted = seconds(thirds_time)
thirds_as_predicted = claim(0.85 < identity.gpu_library.seconds / thirds_time < 1.1)
inputs_table = table(
    "inputs",
    inputs,
    ["Input", *VERDICTS],
    [(f"`{s.first.inputs}`", *verdicts(s)) for s in everyday],
)
least_everyday_speed = times(min(map(speed, everyday)))
everyday_is_fast_and_accurate = claim(
    all(
        s.gpu_library.error <= s.gpu_cublas.error
        and s.gpu_library.worst <= s.gpu_cublas.worst
        for s in everyday
    )
)

# A model's matrices
real = results("tensor-gemm/real")
up, down, gram = (
    real.where(size=size)
    for size in ("8192×768×3072", "8192×3072×768", "3072×8192×3072")
)
real_table = table(
    "real",
    real,
    [SHAPE, *VERDICTS],
    [(s.size, *verdicts(s)) for s in (up, down, gram)],
)
census_refuses_real = claim(all(s.gpu_hopper.handed_over for s in (up, down, gram)))
first_real_speed, second_real_speed = times(speed(up)), times(speed(down))
gram_speed = times(speed(gram))
real_is_accurate = claim(
    all(
        s.gpu_library.error < s.gpu_cublas.error
        and s.gpu_library.worst <= s.gpu_cublas.worst
        for s in (up, down, gram)
    )
)

# Batches
batches = results("tensor-gemm/batches")
batches_table = table(
    "batches",
    batches,
    [SHAPE, "Products", "Kernel", "Time", "cuBLAS's", "Speed"],
    [
        (
            s.size,
            s.first.batch,
            family(s),
            s.gpu_library.seconds,
            s.gpu_cublas.seconds,
            times(speed(s)),
        )
        for s in batches.by("size")
    ],
)
tiny_batch = batches.smallest
tiny_batch_floor = seconds(12 * 64 * 64 * int(tiny_batch.first.batch) / 3e12)
tiny_batch_is_level = claim(0.9 < speed(tiny_batch) < 1.3)

# The fused kernel
sixteen = ten.where(size="16×4096×4096")
sixteen_over_vector = percent(sixteen.gpu_fused.seconds / vector.gpu_direct.seconds - 1)
sixteen_is_near_the_floor = claim(
    sixteen.gpu_fused.seconds < 1.4 * vector.gpu_direct.seconds
)
ideal_step = 1536 / 1.83e9
real_step = one_piece.seconds / (one_piece.dims[1] / 32)
step_predicted, step_measured = seconds(ideal_step), seconds(real_step)
step_idle = percent(1 - ideal_step / real_step)
steps_are_slow = claim(real_step > 1.2 * ideal_step)

# Choosing
model_figure = curves(
    "model",
    in_families("gpu_chosen"),
    x=lambda r: r.seconds * 1e6,
    y=lambda r, t: r.estimate / t,
    by=lambda r: family(of_size[r.size]),
    height=2.4,
)
misses = [r.estimate / r.seconds - 1 for r in sweep.where(rung="gpu_chosen")]
within_a_quarter = percent(sum(abs(miss) < 0.25 for miss in misses) / count)
model_is_close = claim(abs(median(misses)) < 0.1)


def lost_by(rung: str) -> float:
    return max(
        float(s.where(rung=rung).best.seconds / s.where(rung=WAYS).best.seconds) - 1
        for s in ten.by("size")
    )


regret, library_regret = percent(lost_by("gpu_chosen")), percent(lost_by("gpu_library"))
choices_are_good = claim(lost_by("gpu_chosen") < 0.05)
turned = results("tensor-gemm/transposed")


def slowdown(s: Rows) -> float:
    rows = turned.where(size=s.size, rung="gpu_library")
    return max(row.seconds for row in rows) / s.gpu_library.seconds


details_table = table(
    "details",
    ten + turned,
    [SHAPE, "Kernel", "Pieces", "Time", "Error", "cuBLAS's", "Transposed", "Against"],
    [
        (
            s.size,
            family(s),
            s.gpu_chosen.cut_in,
            s.gpu_library.seconds,
            s.gpu_library.error,
            s.gpu_cublas.error,
            f"{slowdown(s):.2f}",
            times(min(map(speed, turned.where(size=s.size).by("transposed")))),
        )
        for s in ten.by("size")
    ],
    left=2,
)
sixteen_turned = turned.where(size=sixteen.size, transposed="a").gpu_cublas
sixteen_against_turned = times(sixteen_turned.seconds / sixteen.gpu_library.seconds)
cublas_prefers_it_turned = claim(
    sixteen_turned.seconds < 0.8 * sixteen.gpu_cublas.seconds
)
transposing_costs = percent(max(map(slowdown, ten.by("size"))) - 1)
transposing_is_cheap = claim(max(map(slowdown, ten.by("size"))) < 1.15)
always_more_accurate = claim(
    all(s.gpu_library.error < s.gpu_cublas.error for s in ten.by("size"))
)
one, many = results("tensor-gemm/sustained").by("in-a-row")
single_speed, sustained_speed = times(speed(one)), times(speed(many))
sustained_is_lower = claim(
    speed(many) < speed(one) and many.gpu_cublas.seconds < 1.03 * one.gpu_cublas.seconds
)

# The CPU
cpu = results("sgemm/thin")


def openblas(rows: Rows) -> Row:
    return rows.where(role="peer").best


cpu_speeds = [s.cpu_apart.rate / openblas(s).rate for s in cpu.by("size")]
cpu_least, cpu_most = times(min(cpu_speeds)), times(max(cpu_speeds))
cpu_keeps_up = claim(min(cpu_speeds) > 0.8)
cpu_table = table(
    "cpu",
    cpu,
    [SHAPE, "OpenBLAS", "Its spread", "Packed blocks", "Tasks"],
    [
        (
            s.size,
            openblas(s).seconds,
            openblas(s).spread,
            times(s.cpu_cached.rate / openblas(s).rate),
            times(s.cpu_apart.rate / openblas(s).rate),
        )
        for s in cpu.by("size")
    ],
)

# For the README
readme_real = headline(
    "FP32 matrix product of GPT-2's own matrices",
    up.gpu_library,
    up.gpu_cublas,
    f"cuBLAS FP32. The layer's second product has {second_real_speed}, a Gram matrix "
    f"{gram_speed}, and a softmax's rows {times(speed(softmax))}; with an infinity "
    f"we have {infinite_speed}",
)
readme_thin = headline(
    "FP32 matrix product of any shape; here, by a vector",
    vector.gpu_library,
    vector.gpu_cublas,
    f"cuBLAS FP32. Over {count} random shapes the geometric mean is {mean_speed}, "
    f"and the worst {worst_speed}", in_readme=False)
