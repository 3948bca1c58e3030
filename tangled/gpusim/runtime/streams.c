// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

// clang-format off
API(cudaStreamCreate, (cudaStream_t *s), cuStreamCreate(s, 0))
API(cudaStreamCreateWithFlags, (cudaStream_t *s, unsigned flags),
    cuStreamCreate(s, flags))
API(cudaStreamCreateWithPriority, (cudaStream_t *s, unsigned flags, int rank),
    cuStreamCreateWithPriority(s, flags, rank))
API(cudaStreamDestroy, (cudaStream_t s), cuStreamDestroy(s))
IN_STREAM(cudaStreamGetFlags, (cudaStream_t s, unsigned *flags),
          cuStreamGetFlags(s, flags))
IN_STREAM(cudaStreamGetPriority, (cudaStream_t s, int *priority),
          cuStreamGetPriority(s, priority))
IN_STREAM(cudaStreamSynchronize, (cudaStream_t s), cuStreamSynchronize(s))
IN_STREAM(cudaStreamQuery, (cudaStream_t s), cuStreamQuery(s))
IN_STREAM(cudaStreamWaitEvent, (cudaStream_t s, cudaEvent_t e, unsigned flags),
          cuStreamWaitEvent(s, e, flags))
IN_STREAM(cudaLaunchHostFunc, (cudaStream_t s, cudaHostFn_t f, void *data),
          cuLaunchHostFunc(s, f, data))
IN_STREAM(cudaStreamAddCallback,
          (cudaStream_t s, cudaStreamCallback_t f, void *data, unsigned flags),
          cuStreamAddCallback(s, (CUstreamCallback)f, data, flags))

API(cudaEventCreate, (cudaEvent_t *e), cuEventCreate(e, 0))
API(cudaEventCreateWithFlags, (cudaEvent_t *e, unsigned flags),
    cuEventCreate(e, flags))
API(cudaEventDestroy, (cudaEvent_t e), cuEventDestroy(e))
IN_STREAM(cudaEventRecord, (cudaEvent_t e, cudaStream_t s), cuEventRecord(e, s))
IN_STREAM(cudaEventRecordWithFlags,
          (cudaEvent_t e, cudaStream_t s, unsigned flags),
          cuEventRecordWithFlags(e, s, flags))
API(cudaEventSynchronize, (cudaEvent_t e), cuEventSynchronize(e))
API(cudaEventQuery, (cudaEvent_t e), cuEventQuery(e))
API(cudaEventElapsedTime, (float *ms, cudaEvent_t from, cudaEvent_t to),
    cuEventElapsedTime(ms, from, to))
// clang-format on
