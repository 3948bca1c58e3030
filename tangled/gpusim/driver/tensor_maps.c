// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include "gpusim/engine/copies.h"
#if CUDA_VERSION >= 12000

DRIVER(cuTensorMapEncodeTiled, CUtensorMap *to, CUtensorMapDataType type,
       cuuint32_t rank, void *address, const cuuint64_t *sizes,
       const cuuint64_t *strides, const cuuint32_t *box,
       const cuuint32_t *steps, CUtensorMapInterleave interleave,
       CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
       CUtensorMapFloatOOBfill fill)
{
    static const uint8_t bytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4};
    bool plain =
        (size_t)type < sizeof bytes && !interleave && !fill && swizzle < 4;
    struct tensor_map map = {TENSOR_MAP_MAGIC, (uintptr_t)address, .rank = rank,
                             .element = plain ? bytes[type] : 16,
                             .swizzle = 16 << swizzle % 4};
    REQUIRE(to && rank >= 1 && rank <= 5 && (uintptr_t)address % 16 == 0 &&
            promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B);
    for (unsigned d = 0; d < rank; d++) {
        map.last[d] = sizes[d] - 1, map.box[d] = box[d],
        map.strides[d] = d ? strides[d - 1] : 0;
        REQUIRE(sizes[d] - 1 <= UINT32_MAX && box[d] - 1 < 256 &&
                steps[d] - 1 < 8 && map.strides[d] % 16 == 0 &&
                map.strides[d] < 1ULL << 40);
        plain &= steps[d] == 1;
    }
    if (!plain)
        refuse("a tensor map that interleaves, skips or converts its elements, "
               "or fills with NaN,");
    unsigned width = map.box[0] * map.element;
    REQUIRE(width % 16 == 0 && (!swizzle || width <= map.swizzle));
    memset((void *)to, 0, sizeof *to), memcpy((void *)to, &map, sizeof map);
    return CUDA_SUCCESS;
}
#endif
