// Tangled from the chapter harness; edit that.
#include "harness/launch.cuh"
#include <stdio.h>

void check_cuda(cudaError_t status, const char *file, int line)
{
    if (status == cudaErrorMemoryAllocation ||
        status == cudaErrorLaunchOutOfResources) {
        cudaGetLastError();
        skip_rung("this GPU is too small: %s", cudaGetErrorString(status));
    }
    if (status != cudaSuccess)
        die(WRONG, "%s:%d: CUDA: %s", file, line, cudaGetErrorString(status));
}

static cudaEvent_t started, stopped;

void gpu_start(void)
{
    if (!started) {
        CUDA(cudaEventCreate(&started));
        CUDA(cudaEventCreate(&stopped));
    }
    CUDA(cudaEventRecord(started));
}

double gpu_stop(void)
{
    float milliseconds = 0;
    CUDA(cudaGetLastError());
    CUDA(cudaEventRecord(stopped));
    CUDA(cudaEventSynchronize(stopped));
    CUDA(cudaEventElapsedTime(&milliseconds, started, stopped));
    return milliseconds * 1e-3;
}

static __global__ void read_through(int4 *zeros, size_t count)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        int4 v = zeros[i];
        if (v.x | v.y | v.z | v.w)
            zeros[i] = make_int4(0, 0, 0, 0);
    }
}

void gpu_get_ready(bool evict)
{
    static int4 *zeros;
    size_t count = 4 * (size_t)gpu_properties().l2CacheSize / sizeof(int4);
    if (!zeros) {
        zeros = (int4 *)gpu_allocate(count, sizeof(int4));
        gpu_fill(zeros, 0, count * sizeof(int4));
    }
    read_through<<<tiles_in(count, 256), 256>>>(zeros, evict ? count : 0);
}

// Of the visible cards we use the newest, for which the program was built.
// They are numbered as nvidia-smi shows them, unless the user says otherwise.
static int card;

static bool choose_card(void)
{
    int count = 0, best = 0;
    setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", false);
    if (cudaGetDeviceCount(&count) != cudaSuccess)
        return false;
    for (int c = 0; c < count; c++) {
        int major = 0, minor = 0;
        cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, c);
        cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, c);
        if (10 * major + minor > best)
            best = 10 * major + minor, card = c;
    }
    return best > 0 && cudaSetDevice(card) == cudaSuccess;
}

const char *gpu_obstacle(void)
{
    static const bool found = choose_card();
    if (!found)
        return "no GPU, or no driver new enough for this CUDA";
    cudaFuncAttributes unused;
    static const cudaError_t loaded =
        cudaFuncGetAttributes(&unused, read_through);
    return loaded == cudaSuccess ? NULL : cudaGetErrorString(loaded);
}

const cudaDeviceProp &gpu_properties()
{
    static cudaDeviceProp properties;
    if (!properties.name[0])
        CUDA(cudaGetDeviceProperties(&properties, card));
    return properties;
}

const char *gpu_name(void)
{
    return gpu_properties().name;
}

const char *gpu_compiler(void)
{
    static char text[256];
    snprintf(text, sizeof text, "CUDA %d.%d %s", CUDART_VERSION / 1000,
             CUDART_VERSION % 1000 / 10, BUILD_FLAGS);
    return text;
}

size_t gpu_cache_bytes(void)
{
    return gpu_properties().l2CacheSize;
}

int gpu_multiprocessors(void)
{
    return gpu_properties().multiProcessorCount;
}

double gpu_free_bytes(void)
{
    size_t free_bytes = 0, all_bytes = 0;
    CUDA(cudaMemGetInfo(&free_bytes, &all_bytes));
    return (double)free_bytes - 4.0 * gpu_properties().l2CacheSize;
}

void *gpu_allocate(size_t count, size_t each)
{
    void *memory = NULL;
    CUDA(cudaMalloc(&memory, count * each));
    return memory;
}

void gpu_free(void *memory)
{
    if (memory)
        CUDA(cudaFree(memory));
}

void gpu_upload(void *to, const void *from, size_t bytes)
{
    CUDA(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
}

void gpu_download(void *to, const void *from, size_t bytes)
{
    CUDA(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
}

void gpu_fill(void *to, int byte, size_t bytes)
{
    CUDA(cudaMemset(to, byte, bytes));
}

void gpu_pin(void *host, size_t bytes, bool pin)
{
    CUDA(pin ? cudaHostRegister(host, bytes, cudaHostRegisterDefault)
             : cudaHostUnregister(host));
}

bool gpu_is_pinned(const void *host)
{
    cudaPointerAttributes attributes;
    CUDA(cudaPointerGetAttributes(&attributes, host));
    return attributes.type == cudaMemoryTypeHost;
}

static void *scratch;
static size_t scratch_bytes;

void *gpu_scratch(size_t bytes)
{
    if (bytes > scratch_bytes) {
        gpu_spoil_scratch(true);
        scratch = gpu_allocate(bytes, 1);
        scratch_bytes = bytes;
        if (running_without_output()) // which may move what it has not written
            gpu_spoil_scratch(false);
    }
    return scratch;
}

void gpu_spoil_scratch(bool release)
{
    if (release) {
        gpu_free(scratch);
        scratch = NULL, scratch_bytes = 0;
    } else if (scratch) {
        gpu_fill(scratch, NAN_BYTE, scratch_bytes);
    }
}
