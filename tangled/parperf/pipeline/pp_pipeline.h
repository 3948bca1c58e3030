// Tangled from the chapter first-program; edit that.
// Passing an array of the host's through the GPU, a piece at a time.
#pragma once
#include "parperf/core/pp.h"

// Enqueues, on `stream`, work that changes `count` elements in place. They are
// in the GPU's memory at `piece`, and are those from `first` of the array.
typedef pp_status pp_stage(void *stream, void *piece, size_t first,
                           size_t count, void *context);

// Uploads the n elements of `in`, which have `each` bytes, in pieces of `piece`
// elements; calls `stage` for each; and downloads them to `out`. Both arrays
// are the host's, and may be the same one. The steps overlap only if they are
// pinned. The GPU needs room for just three pieces. Wait for the stream before
// touching either array. An error from `stage` ends the call, and is returned.
PP_API pp_status pp_pipeline(const pp_gpu *gpu, size_t n, size_t each,
                             const void *in, void *out, size_t piece,
                             pp_stage *stage, void *context);
PP_API size_t pp_pipeline_work(size_t each, size_t piece);
