// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"

static const struct format {
    CUarray_format format;
    enum cudaChannelFormatKind kind;
    int bits;
} formats[] = {{CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
               {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
               {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
               {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
               {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
               {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
               {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
               {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32}};

struct cudaChannelFormatDesc
cudaCreateChannelDesc(int x, int y, int z, int w,
                      enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

static int find_format(const struct cudaChannelFormatDesc *d,
                       CUarray_format *format, unsigned *channels)
{
    *channels = 1 + (d->y > 0) + (d->z > 0) + (d->w > 0);
    if (d->f > cudaChannelFormatKindNone)
        refuse("a compressed or normalised format of texels");
    for (const struct format *f = formats; f < formats + COUNT_OF(formats); f++)
        if (f->kind == d->f && f->bits == d->x && *channels != 3 &&
            d->x + d->y + d->z + d->w == d->x * (int)*channels)
            return *format = f->format, cudaSuccess;
    return misuse(cudaErrorInvalidChannelDescriptor, NULL,
                  "%s is given texels that a GPU cannot hold\nthey have 1, 2 "
                  "or 4 channels, all "
                  "of 8, 16 or 32 bits",
                  caller());
}

static int channels_of(struct cudaChannelFormatDesc *d, CUarray array)
{
    CUDA_ARRAY3D_DESCRIPTOR shape;
    int error = cuArray3DGetDescriptor(&shape, array);
    for (const struct format *f = formats;
         !error && f < formats + COUNT_OF(formats); f++)
        if (f->format == shape.Format)
            *d = cudaCreateChannelDesc(
                f->bits, shape.NumChannels > 1 ? f->bits : 0,
                shape.NumChannels > 2 ? f->bits : 0,
                shape.NumChannels > 2 ? f->bits : 0, f->kind);
    return error;
}

size_t texel_bytes(CUarray array)
{
    struct cudaChannelFormatDesc d = {8};
    channels_of(&d, array);
    return (d.x + d.y + d.z + d.w) / 8;
}

static int make_array(cudaArray_t *array, const struct cudaChannelFormatDesc *d,
                      struct cudaExtent size, unsigned flags)
{
    CUDA_ARRAY3D_DESCRIPTOR shape = {size.width, size.height, size.depth,
                                     .Flags = flags};
    return THEN(find_format(d, &shape.Format, &shape.NumChannels),
                cuArray3DCreate((CUarray *)array, &shape));
}

static int describe_resource(CUDA_RESOURCE_DESC *to,
                             const struct cudaResourceDesc *r)
{
    *to = (CUDA_RESOURCE_DESC){(CUresourcetype)r->resType,
                               .res.array = {(CUarray)r->res.array.array}};
    if (r->resType < cudaResourceTypeLinear)
        return cudaSuccess;
    const __typeof__(r->res.pitch2D) *p =
        &r->res.pitch2D; // a linear one starts alike
    to->res.pitch2D = (__typeof__(to->res.pitch2D)){
        (uintptr_t)p->devPtr, .width = p->width, p->height, p->pitchInBytes};
    return find_format(&p->desc, &to->res.pitch2D.format,
                       &to->res.pitch2D.numChannels);
}

static int make_texture(cudaTextureObject_t *handle,
                        const struct cudaResourceDesc *r,
                        const struct cudaTextureDesc *t,
                        const struct cudaResourceViewDesc *view)
{
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC how = {
        .filterMode = (CUfilter_mode)t->filterMode,
        .flags =
            (t->readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER
                                                    : 0) |
            (t->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
            (t->sRGB ? CU_TRSF_SRGB : 0)};
    memcpy(how.addressMode, t->addressMode, sizeof how.addressMode);
    memcpy(how.borderColor, t->borderColor, sizeof how.borderColor);
    return THEN(describe_resource(&resource, r),
                cuTexObjectCreate(handle, &resource, &how, (const void *)view));
}

// clang-format off
#define CHANNELS const struct cudaChannelFormatDesc *d
API(cudaMallocArray,
    (cudaArray_t *a, CHANNELS, size_t width, size_t height, unsigned flags),
    make_array(a, d, (struct cudaExtent){width, height}, flags))
API(cudaMalloc3DArray,
    (cudaArray_t *a, CHANNELS, struct cudaExtent size, unsigned flags),
    make_array(a, d, size, flags))
API(cudaFreeArray, (cudaArray_t a), a ? cuArrayDestroy((CUarray)a) : 0)
API(cudaGetChannelDesc, (struct cudaChannelFormatDesc *d, cudaArray_const_t a),
    channels_of(d, (CUarray)a))
API(cudaCreateTextureObject,
    (cudaTextureObject_t *handle, const struct cudaResourceDesc *r,
     const struct cudaTextureDesc *t, const struct cudaResourceViewDesc *view),
    make_texture(handle, r, t, view))
API(cudaCreateSurfaceObject,
    (cudaSurfaceObject_t *handle, const struct cudaResourceDesc *r),
    ({ CUDA_RESOURCE_DESC q;
       THEN(describe_resource(&q, r), cuSurfObjectCreate(handle, &q)); }))
API(cudaDestroyTextureObject, (cudaTextureObject_t t), cuTexObjectDestroy(t))
API(cudaDestroySurfaceObject, (cudaSurfaceObject_t s), cuSurfObjectDestroy(s))
// clang-format on
