// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

static int attribute(CUdevice_attribute which, int gpu)
{
    int value = 0;
    cuDeviceGetAttribute(&value, which, gpu);
    return value;
}

// clang-format off
#define IS(field, name) p->field = attribute(CU_DEVICE_ATTRIBUTE_##name, gpu);
// NOLINTBEGIN(bugprone-macro-parentheses): `field` names a member
#define TWO(field, name, a, b) IS(field[0], name##a) IS(field[1], name##b)
#define THREE(field, name, a, b, c) TWO(field, name, a, b) IS(field[2], name##c)
// NOLINTEND(bugprone-macro-parentheses)
#define SIZES(Kind, KIND)                                                     \
    IS(max##Kind##1D, MAXIMUM_##KIND##1D_WIDTH)                               \
    TWO(max##Kind##2D, MAXIMUM_##KIND##2D_, WIDTH, HEIGHT)                    \
    THREE(max##Kind##3D, MAXIMUM_##KIND##3D_, WIDTH, HEIGHT, DEPTH)           \
    TWO(max##Kind##1DLayered, MAXIMUM_##KIND##1D_LAYERED_, WIDTH, LAYERS)     \
    THREE(max##Kind##2DLayered, MAXIMUM_##KIND##2D_LAYERED_, WIDTH, HEIGHT,   \
          LAYERS)                                                             \
    IS(max##Kind##Cubemap, MAXIMUM_##KIND##CUBEMAP_WIDTH)                     \
    TWO(max##Kind##CubemapLayered, MAXIMUM_##KIND##CUBEMAP_LAYERED_, WIDTH,   \
        LAYERS)

static void fill_limits(struct cudaDeviceProp *p, int gpu)
{
    IS(major, COMPUTE_CAPABILITY_MAJOR) IS(minor, COMPUTE_CAPABILITY_MINOR)
    IS(multiProcessorCount, MULTIPROCESSOR_COUNT) IS(warpSize, WARP_SIZE)
    IS(maxThreadsPerBlock, MAX_THREADS_PER_BLOCK)
    IS(maxThreadsPerMultiProcessor, MAX_THREADS_PER_MULTIPROCESSOR)
    IS(maxBlocksPerMultiProcessor, MAX_BLOCKS_PER_MULTIPROCESSOR)
    THREE(maxThreadsDim, MAX_BLOCK_DIM_, X, Y, Z)
    THREE(maxGridSize, MAX_GRID_DIM_, X, Y, Z)
    IS(regsPerBlock, MAX_REGISTERS_PER_BLOCK)
    IS(regsPerMultiprocessor, MAX_REGISTERS_PER_MULTIPROCESSOR)
    IS(sharedMemPerBlock, MAX_SHARED_MEMORY_PER_BLOCK)
    IS(sharedMemPerBlockOptin, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
    IS(sharedMemPerMultiprocessor, MAX_SHARED_MEMORY_PER_MULTIPROCESSOR)
    IS(reservedSharedMemPerBlock, RESERVED_SHARED_MEMORY_PER_BLOCK)
    IS(totalConstMem, TOTAL_CONSTANT_MEMORY) IS(l2CacheSize, L2_CACHE_SIZE)
    IS(persistingL2CacheMaxSize, MAX_PERSISTING_L2_CACHE_SIZE)
    IS(accessPolicyMaxWindowSize, MAX_ACCESS_POLICY_WINDOW_SIZE)
    IS(memoryBusWidth, GLOBAL_MEMORY_BUS_WIDTH) IS(memPitch, MAX_PITCH)
    IS(textureAlignment, TEXTURE_ALIGNMENT)
    IS(texturePitchAlignment, TEXTURE_PITCH_ALIGNMENT)
    IS(surfaceAlignment, SURFACE_ALIGNMENT)
    SIZES(Texture, TEXTURE) SIZES(Surface, SURFACE)
    IS(maxTexture1DMipmap, MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH)
    TWO(maxTexture2DMipmap, MAXIMUM_TEXTURE2D_MIPMAPPED_, WIDTH, HEIGHT)
    TWO(maxTexture2DGather, MAXIMUM_TEXTURE2D_GATHER_, WIDTH, HEIGHT)
    THREE(maxTexture2DLinear, MAXIMUM_TEXTURE2D_LINEAR_, WIDTH, HEIGHT, PITCH)
    THREE(maxTexture3DAlt, MAXIMUM_TEXTURE3D_, WIDTH_ALTERNATE,
          HEIGHT_ALTERNATE, DEPTH_ALTERNATE)
}

static void fill_features(struct cudaDeviceProp *p, int gpu)
{
    IS(asyncEngineCount, ASYNC_ENGINE_COUNT) IS(ECCEnabled, ECC_ENABLED)
    IS(concurrentKernels, CONCURRENT_KERNELS) IS(pciBusID, PCI_BUS_ID)
    IS(canMapHostMemory, CAN_MAP_HOST_MEMORY) IS(managedMemory, MANAGED_MEMORY)
    IS(unifiedAddressing, UNIFIED_ADDRESSING)
    IS(concurrentManagedAccess, CONCURRENT_MANAGED_ACCESS)
    IS(canUseHostPointerForRegisteredMem,
       CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM)
    IS(cooperativeLaunch, COOPERATIVE_LAUNCH)
    IS(streamPrioritiesSupported, STREAM_PRIORITIES_SUPPORTED)
    IS(globalL1CacheSupported, GLOBAL_L1_CACHE_SUPPORTED)
    IS(localL1CacheSupported, LOCAL_L1_CACHE_SUPPORTED)
    IS(computePreemptionSupported, COMPUTE_PREEMPTION_SUPPORTED)
    IS(multiGpuBoardGroupID, MULTI_GPU_BOARD_GROUP_ID)
#if CUDART_VERSION >= 12000
    IS(hostRegisterSupported, HOST_REGISTER_SUPPORTED)
    IS(hostRegisterReadOnlySupported, READ_ONLY_HOST_REGISTER_SUPPORTED)
    IS(memoryPoolsSupported, MEMORY_POOLS_SUPPORTED)
    IS(clusterLaunch, CLUSTER_LAUNCH)
#endif
#if CUDART_VERSION >= 13000
    p->deviceNumaId = p->hostNumaId = -1;
#else
    IS(clockRate, CLOCK_RATE) IS(memoryClockRate, MEMORY_CLOCK_RATE)
    IS(deviceOverlap, GPU_OVERLAP)
    IS(maxTexture1DLinear, MAXIMUM_TEXTURE1D_LINEAR_WIDTH)
    IS(singleToDoublePrecisionPerfRatio, SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO)
#endif
}

API(cudaGetDeviceProperties, (struct cudaDeviceProp *p, int gpu),
    THEN(cuDeviceGet(&gpu, gpu), memset(p, 0, sizeof *p), fill_limits(p, gpu),
         fill_features(p, gpu), cuDeviceGetName(p->name, sizeof p->name, gpu),
         cuDeviceGetUuid(&p->uuid, gpu),
         cuDeviceTotalMem(&p->totalGlobalMem, gpu)))
// clang-format on
