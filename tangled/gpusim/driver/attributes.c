// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include <stdio.h>

// NOLINTBEGIN(bugprone-branch-clone): many attributes have one value
// clang-format off
#define IS(name, value) case CU_DEVICE_ATTRIBUTE_##name: return value;
#define TEXTURE(name, value) IS(MAXIMUM_TEXTURE##name, value)
#define BOTH(name, value) TEXTURE(name, value) IS(MAXIMUM_SURFACE##name, value)
static int size_or_count(const struct settings *s, int which, int gpu)
{
    const struct card *c = &s->card;
    bool ampere = c->capability >= 80;
    bool for_servers = c->capability % 10 == 0;
    switch (which) {
    IS(COMPUTE_CAPABILITY_MAJOR, c->capability / 10)
    IS(COMPUTE_CAPABILITY_MINOR, c->capability % 10)
    IS(MULTIPROCESSOR_COUNT, c->multiprocessors)
    IS(WARP_SIZE, 32) IS(MAX_THREADS_PER_BLOCK, 1024)
    IS(MAX_THREADS_PER_MULTIPROCESSOR, c->threads)
    IS(MAX_BLOCKS_PER_MULTIPROCESSOR, c->blocks)
    IS(MAX_BLOCK_DIM_X, 1024) IS(MAX_BLOCK_DIM_Y, 1024) IS(MAX_BLOCK_DIM_Z, 64)
    IS(MAX_GRID_DIM_X, s->grid_limits[0]) IS(MAX_GRID_DIM_Y, s->grid_limits[1])
    IS(MAX_GRID_DIM_Z, s->grid_limits[2])
    IS(MAX_REGISTERS_PER_BLOCK, 65536)
    IS(MAX_REGISTERS_PER_MULTIPROCESSOR, 65536)
    IS(MAX_SHARED_MEMORY_PER_BLOCK, 49152)
    IS(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, (int)most_shared(c))
    IS(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, c->shared_kib << 10)
    IS(RESERVED_SHARED_MEMORY_PER_BLOCK, c->reserved_shared)
    IS(TOTAL_CONSTANT_MEMORY, 65536) IS(L2_CACHE_SIZE, c->l2_kib << 10)
    IS(MAX_PERSISTING_L2_CACHE_SIZE, ampere ? c->l2_kib * 640 : 0)
    IS(MAX_ACCESS_POLICY_WINDOW_SIZE, ampere ? 1 << 27 : 0)
    IS(GLOBAL_MEMORY_BUS_WIDTH, c->bus_bits)
    IS(CLOCK_RATE, 1000 * c->megahertz)
    IS(MEMORY_CLOCK_RATE, 1000 * c->memory_megahertz)
    IS(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO,
       for_servers ? 2 : ampere ? 64 : 32)
    IS(ECC_ENABLED, c->capability != 89) IS(CLUSTER_LAUNCH, c->capability >= 90)
    IS(ASYNC_ENGINE_COUNT, c->capability == 89 ? 2 : 3) IS(MAX_PITCH, INT32_MAX)
    IS(PCI_BUS_ID, 1 + gpu) IS(MULTI_GPU_BOARD_GROUP_ID, gpu)
    IS(TEXTURE_ALIGNMENT, 512) IS(TEXTURE_PITCH_ALIGNMENT, 32)
    IS(SURFACE_ALIGNMENT, 512) IS(MAXIMUM_SURFACE1D_WIDTH, 32768)
    TEXTURE(1D_WIDTH, 131072) TEXTURE(1D_LINEAR_WIDTH, 1 << 28)
    BOTH(2D_WIDTH, 131072) BOTH(2D_HEIGHT, 65536)
    BOTH(3D_WIDTH, 16384) BOTH(3D_HEIGHT, 16384) BOTH(3D_DEPTH, 16384)
    BOTH(1D_LAYERED_WIDTH, 32768) BOTH(1D_LAYERED_LAYERS, 2048)
    BOTH(2D_LAYERED_WIDTH, 32768) BOTH(2D_LAYERED_HEIGHT, 32768)
    BOTH(2D_LAYERED_LAYERS, 2048) BOTH(CUBEMAP_WIDTH, 32768)
    BOTH(CUBEMAP_LAYERED_WIDTH, 32768) BOTH(CUBEMAP_LAYERED_LAYERS, 2046)
    TEXTURE(2D_GATHER_WIDTH, 32768) TEXTURE(2D_GATHER_HEIGHT, 32768)
    TEXTURE(3D_WIDTH_ALTERNATE, 8192) TEXTURE(3D_HEIGHT_ALTERNATE, 8192)
    TEXTURE(3D_DEPTH_ALTERNATE, 32768) TEXTURE(2D_LINEAR_WIDTH, 131072)
    TEXTURE(2D_LINEAR_HEIGHT, 65000) TEXTURE(2D_LINEAR_PITCH, 2097120)
    TEXTURE(1D_MIPMAPPED_WIDTH, 32768) TEXTURE(2D_MIPMAPPED_WIDTH, 32768)
    TEXTURE(2D_MIPMAPPED_HEIGHT, 32768)
#if CUDA_VERSION >= 12000
    IS(TENSOR_MAP_ACCESS_SUPPORTED, c->capability >= 90)
    IS(MEM_SYNC_DOMAIN_COUNT, c->capability >= 90 ? 4 : 1)
#endif
    default: return -1;
    }
}

#define YES(name) IS(name, 1)
#define NO(name) IS(name, 0)
static int feature(int which)
{
    switch (which) {
    YES(GPU_OVERLAP) YES(CONCURRENT_KERNELS) YES(CAN_MAP_HOST_MEMORY)
    YES(UNIFIED_ADDRESSING) YES(MANAGED_MEMORY) YES(CONCURRENT_MANAGED_ACCESS)
    YES(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM) YES(COOPERATIVE_LAUNCH)
    YES(STREAM_PRIORITIES_SUPPORTED) YES(GLOBAL_L1_CACHE_SUPPORTED)
    YES(LOCAL_L1_CACHE_SUPPORTED) YES(COMPUTE_PREEMPTION_SUPPORTED)
    YES(HOST_REGISTER_SUPPORTED) YES(READ_ONLY_HOST_REGISTER_SUPPORTED)
    YES(MEMORY_POOLS_SUPPORTED)
    NO(KERNEL_EXEC_TIMEOUT) NO(INTEGRATED) NO(COMPUTE_MODE) NO(TCC_DRIVER)
    NO(PCI_DEVICE_ID) NO(PCI_DOMAIN_ID) NO(MULTI_GPU_BOARD)
    NO(HOST_NATIVE_ATOMIC_SUPPORTED) NO(PAGEABLE_MEMORY_ACCESS)
    NO(PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES)
    NO(DIRECT_MANAGED_MEM_ACCESS_FROM_HOST) NO(CAN_FLUSH_REMOTE_WRITES)
    NO(COOPERATIVE_MULTI_DEVICE_LAUNCH) NO(GENERIC_COMPRESSION_SUPPORTED)
    NO(VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) NO(SPARSE_CUDA_ARRAY_SUPPORTED)
    NO(HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED) NO(DMA_BUF_SUPPORTED)
    NO(HANDLE_TYPE_WIN32_HANDLE_SUPPORTED)
    NO(HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED)
    NO(TIMELINE_SEMAPHORE_INTEROP_SUPPORTED) NO(MEMPOOL_SUPPORTED_HANDLE_TYPES)
    NO(GPU_DIRECT_RDMA_SUPPORTED) NO(GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS)
    NO(GPU_DIRECT_RDMA_WRITES_ORDERING)
    NO(GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED)
    NO(DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED)
#if CUDA_VERSION >= 12000
    NO(IPC_EVENT_SUPPORTED) NO(UNIFIED_FUNCTION_POINTERS)
#endif
#if CUDA_VERSION >= 12040
    NO(MULTICAST_SUPPORTED) NO(NUMA_CONFIG) NO(MPS_ENABLED)
    NO(HANDLE_TYPE_FABRIC_SUPPORTED)
#endif
    default: return -1;
    }
}
// clang-format on
// NOLINTEND(bugprone-branch-clone)

DRIVER(cuDeviceGetAttribute, int *answer, CUdevice_attribute which,
       CUdevice gpu)
{
    CALL;
    TRY(cuDeviceGet(&gpu, gpu));
    int known = MAX(size_or_count(&driver.device->settings, which, gpu),
                    feature(which));
    if (known < 0)
        return misuse(
            CUDA_ERROR_INVALID_VALUE, NULL,
            "%s asks for attribute %d, which the simulator does not know",
            caller(), which);
    *answer = known;
    return CUDA_SUCCESS;
}

DRIVER(cuDeviceGetName, char *name, int room, CUdevice gpu)
{
    const struct settings *s = &driver.device->settings;
    snprintf(name, room, s->embedded ? "simulator" : "NVIDIA %s (simulated)",
             s->card.product);
    return cuDeviceGet(&gpu, gpu);
}

DRIVER(cuDeviceTotalMem, size_t *bytes, CUdevice gpu)
{
    *bytes = (size_t)driver.device->settings.card.memory_gib << 30;
    return cuDeviceGet(&gpu, gpu);
}

DRIVER(cuDeviceGetUuid, CUuuid *id, CUdevice gpu)
{
    snprintf(id->bytes, sizeof id->bytes, "gpusim device %d",
             gpu % MOST_GPUS & 7);
    return cuDeviceGet(&gpu, gpu);
}
