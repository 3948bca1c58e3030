// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include "gpusim/engine/texture.h"

static const struct type *type_of(CUarray_format format)
{
    static const char *const names[] = {[CU_AD_FORMAT_UNSIGNED_INT8] = "u8",
                                        [CU_AD_FORMAT_UNSIGNED_INT16] = "u16",
                                        [CU_AD_FORMAT_UNSIGNED_INT32] = "u32",
                                        [CU_AD_FORMAT_SIGNED_INT8] = "s8",
                                        [CU_AD_FORMAT_SIGNED_INT16] = "s16",
                                        [CU_AD_FORMAT_SIGNED_INT32] = "s32",
                                        [CU_AD_FORMAT_HALF] = "f16",
                                        [CU_AD_FORMAT_FLOAT] = "f32"};
    if (format >= COUNT_OF(names) || !names[format])
        refuse("a compressed or normalised format of texels");
    return type_named(names[format], strlen(names[format]));
}

DRIVER(cuArray3DCreate, CUarray *made, const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    CALL;
    int gpu;
    TRY(current_gpu(&gpu));
    REQUIRE(shape->Width - 1 < 131072 && shape->Height <= 65536 &&
            shape->Depth <= 32768 && shape->NumChannels &&
            4 % shape->NumChannels == 0);
    if (shape->Flags & CUDA_ARRAY3D_CUBEMAP)
        refuse("a cube map");
    size_t pitch =
        shape->Width * shape->NumChannels * type_of(shape->Format)->bytes;
    size_t bytes = pitch * MAX(shape->Height, 1) * MAX(shape->Depth, 1);
    struct CUarray_st array = {
        *shape, new_buffer(driver.device, gpu, ARRAY, bytes, kept_trace()),
        pitch};
    *made = copy_of(&array, sizeof array);
    return CUDA_SUCCESS;
}

DRIVER(cuArrayCreate, CUarray *made, const CUDA_ARRAY_DESCRIPTOR *s)
{
    return cuArray3DCreate(made, &(CUDA_ARRAY3D_DESCRIPTOR){s->Width, s->Height,
                                                            0, s->Format,
                                                            s->NumChannels});
}

DRIVER(cuArray3DGetDescriptor, CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array)
{
    REQUIRE(array);
    *shape = array->shape;
    return CUDA_SUCCESS;
}

DRIVER(cuArrayDestroy, CUarray array)
{
    CALL;
    REQUIRE(array);
    return cuMemFree(array->buffer->base);
}

static CUresult describe(struct texture *t, const CUDA_RESOURCE_DESC *r)
{
    if (r->resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
        refuse("a mipmap");
    if (r->resType == CU_RESOURCE_TYPE_ARRAY) {
        const struct CUarray_st *a = r->res.array.hArray;
        REQUIRE(a);
        *t = (struct texture){
            a->buffer->base,
            a->pitch,
            {a->shape.Width, MAX(a->shape.Height, 1), MAX(a->shape.Depth, 1)},
            type_of(a->shape.Format),
            (int)a->shape.NumChannels};
        return CUDA_SUCCESS;
    }
    const __typeof__(r->res.pitch2D) *p =
        &r->res.pitch2D; // a linear one starts alike
    *t = (struct texture){p->devPtr,
                          p->pitchInBytes,
                          {p->width, p->height, 1},
                          type_of(p->format),
                          (int)p->numChannels};
    REQUIRE(t->channels && 4 % t->channels == 0);
    if (r->resType == CU_RESOURCE_TYPE_LINEAR)
        t->pitch = 0,
        t->size[0] = r->res.linear.sizeInBytes / t->channels / t->type->bytes,
        t->size[1] = 1;
    if (t->address % 512 || t->pitch % 32 ||
        !buffer_near(driver.device, t->address))
        return misuse(CUDA_ERROR_INVALID_VALUE, NULL,
                      "%s is given memory that is misaligned, or not the "
                      "device's\na texture "
                      "starts at a multiple of 512 bytes, with a pitch that is "
                      "a multiple of 32: "
                      "use cudaMallocPitch",
                      caller());
    return CUDA_SUCCESS;
}

static CUresult keep(const struct texture *t, unsigned long long *handle)
{
    struct device *d = driver.device;
    APPEND(d->textures, d->texture_count) = copy_of(t, sizeof *t);
    *handle = d->texture_count;
    return CUDA_SUCCESS;
}

DRIVER(cuTexObjectCreate, CUtexObject *handle,
       const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *how,
       const CUDA_RESOURCE_VIEW_DESC *view)
{
    CALL;
    struct texture t;
    REQUIRE(resource && how);
    if (view || how->flags & CU_TRSF_SRGB)
        refuse("a texture with a view, or in sRGB,");
    TRY(describe(&t, resource));
    bool integers = t.type->family != 'f';
    t.unit_coordinates = how->flags & CU_TRSF_NORMALIZED_COORDINATES;
    t.unit_values = integers && t.type->bytes < 4 &&
                    !(how->flags & CU_TRSF_READ_AS_INTEGER);
    t.blends = how->filterMode == CU_TR_FILTER_MODE_LINEAR &&
               resource->resType != CU_RESOURCE_TYPE_LINEAR;
    if (t.blends && integers && !t.unit_values)
        return misuse(by_caller(CUDA_ERROR_INVALID_VALUE, 26),
                      NULL, // cudaErrorInvalidFilterSetting
                      "%s asks for linear filtering of integers\nread them "
                      "with cudaReadModeNormalizedFloat",
                      caller());
    for (int d = 0; d < 3; d++) // only such coordinates can wrap round
        t.edges[d] = t.unit_coordinates ||
                             how->addressMode[d] == CU_TR_ADDRESS_MODE_BORDER
                         ? (enum edge)how->addressMode[d]
                         : CLAMP_TO_EDGE;
    memcpy(t.border, how->borderColor, sizeof t.border);
    return keep(&t, handle);
}

DRIVER(cuSurfObjectCreate, CUsurfObject *handle,
       const CUDA_RESOURCE_DESC *resource)
{
    CALL;
    struct texture t;
    REQUIRE(resource && resource->resType == CU_RESOURCE_TYPE_ARRAY);
    TRY(describe(&t, resource));
    t.is_surface = true;
    return keep(&t, handle);
}

DRIVER(cuTexObjectDestroy, CUtexObject handle)
{
    CALL;
    struct device *d = driver.device;
    if (handle - 1 < d->texture_count)
        pay_debts(d), free(d->textures[handle - 1]),
            d->textures[handle - 1] = NULL, d->version++;
    return handle <= d->texture_count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

DRIVER(cuSurfObjectDestroy, CUsurfObject handle)
{
    return cuTexObjectDestroy(handle);
}
