# Tangled from the chapter first-program; edit that.
from book.names import (
    bars,
    claim,
    curves,
    percent,
    results,
    score,
    seconds,
    times,
)

gpu = results("ladder", device="gpu")
n, k = gpu.first.dims

# The opening
streams_over_pageable = times(gpu.gpu_streams.rate / gpu.gpu_pageable.rate)
moving_matters = claim(gpu.gpu_streams.rate > 3 * gpu.gpu_pageable.rate)
ladder_figure = bars("gpu-ladder", gpu, y=lambda r, t: 1e3 * t)
ladder_score = score(gpu)

# Amdahl's law, and pinning
share = gpu.gpu_kernel.seconds / gpu.gpu_pageable.seconds
kernel_share = percent(share)
amdahl_limit = times(1 / (1 - share))
the_kernel_is_small = claim(share < 0.25)
rated_copy = seconds(4 * n / 64e9)
pinned_over_pageable = times(gpu.gpu_pinned.rate / gpu.gpu_pageable.rate)
three = gpu.gpu_up.seconds + gpu.gpu_kernel.seconds + gpu.gpu_down.seconds
sum_of_steps = seconds(three)
steps_add_up = claim(0.9 < gpu.gpu_pinned.seconds / three < 1.1)
pinning_pays = claim(gpu.gpu_pinned.rate > 1.5 * gpu.gpu_pageable.rate)

# Streams
steps = [gpu.gpu_up.seconds, gpu.gpu_kernel.seconds, gpu.gpu_down.seconds]
predicted_streams = seconds(
    max(steps) + (sum(steps) - max(steps)) / gpu.gpu_streams.pieces
)
streams_over_pinned = times(gpu.gpu_streams.rate / gpu.gpu_pinned.rate)
streams_pay = claim(gpu.gpu_streams.rate > 1.5 * gpu.gpu_pinned.rate)
streams_of_link = percent(gpu.gpu_streams.rate / gpu.gpu_link.rate)
terms_figure = curves(
    "terms", results("terms"), x=lambda r: r.dims[1], y=lambda r, t: 1e3 * t
)
