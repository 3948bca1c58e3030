// Textures and surfaces. Each line is NAME and the values that were fetched, at
// places inside the array, on its edges and beyond them.
#include "recording.h"

constexpr int W = 8, H = 5, D = 3, PLACES = 32;
enum Shape { LINE, PLANE, VOLUME, LAYERS, GATHERED, LINEAR, PITCHED };
const char *const SHAPES[] = {"1d",     "2d",     "3d",     "layered",
                              "gather", "linear", "pitched"};

__global__ void fetch(cudaTextureObject_t t, Shape shape, const float3 *at,
                      float4 *out)
{
    float3 p = at[threadIdx.x];
    out[threadIdx.x] =
        shape == LINE       ? tex1D<float4>(t, p.x)
        : shape == VOLUME   ? tex3D<float4>(t, p.x, p.y, p.z)
        : shape == LAYERS   ? tex2DLayered<float4>(t, p.x, p.y, threadIdx.x % 4)
        : shape == GATHERED ? tex2Dgather<float4>(t, p.x, p.y, 1)
        : shape == LINEAR   ? tex1Dfetch<float4>(t, 2 * (int)threadIdx.x - 5)
                            : tex2D<float4>(t, p.x, p.y);
}

template <class T> std::vector<T> texels(int count)
{
    std::vector<T> all(4UL * count);
    for (size_t i = 0; i < all.size(); i++)
        all[i] = T(int(i * 37 % 101) - 20);
    return all;
}

template <class T4, class T>
cudaArray_t make_array(Shape shape, unsigned flags = 0)
{
    cudaExtent size = {W, shape == LINE ? 0UL : H,
                       shape == VOLUME || shape == LAYERS ? D : 0UL};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T4>();
    cudaMemcpy3DParms copy = {};
    flags |= shape == LAYERS     ? cudaArrayLayered
             : shape == GATHERED ? cudaArrayTextureGather
                                 : 0;
    check(cudaMalloc3DArray(&copy.dstArray, &format, size, flags), "array");
    std::vector<T> host = texels<T>(W * H * D);
    copy.srcPtr = {host.data(), W * sizeof(T4), W, H};
    copy.extent = {W, std::max(size.height, 1UL), std::max(size.depth, 1UL)};
    copy.kind = cudaMemcpyHostToDevice;
    check(cudaMemcpy3D(&copy), "copy");
    return copy.dstArray;
}

// Odd multiples of 1/16, so that no place is on the line between two texels.
std::vector<float3> places(bool normalised)
{
    Random random("places");
    std::vector<float3> all(PLACES);
    auto along = [&](int size) {
        return float(2 * random.between(-8 * size, 16 * size) + 1) /
               float(normalised ? 16 * size : 16);
    };
    for (float3 &p : all)
        p.x = along(W), p.y = along(H), p.z = along(D);
    return all;
}

template <class T4, class T>
void record(const char *type, Shape shape, cudaTextureAddressMode edge,
            bool blends, bool normalised)
{
    OnDevice memory(texels<T>(W * H));
    cudaResourceDesc resource = {};
    if (shape == LINEAR)
        resource.resType = cudaResourceTypeLinear,
        resource.res.linear = {memory, cudaCreateChannelDesc<T4>(),
                               memory.size};
    else if (shape == PITCHED)
        resource.resType = cudaResourceTypePitch2D,
        resource.res.pitch2D = {memory, cudaCreateChannelDesc<T4>(), W - 1, H,
                                W * sizeof(T4)};
    else
        resource.res.array.array = make_array<T4, T>(shape);
    cudaTextureDesc how = {{edge, edge, edge},
                           blends ? cudaFilterModeLinear : cudaFilterModePoint,
                           sizeof(T) < 4 ? cudaReadModeNormalizedFloat
                                         : cudaReadModeElementType};
    how.normalizedCoords = normalised;
    cudaTextureObject_t texture;
    check(cudaCreateTextureObject(&texture, &resource, &how, nullptr),
          "texture");
    OnDevice at(places(normalised)), out{std::vector<float4>(PLACES)};
    fetch<<<1, PLACES>>>(texture, shape, at, out);
    finish_launch(type);
    printf("%s.%s.edge%d.%s.%s", SHAPES[shape], type, edge,
           blends ? "blend" : "point", normalised ? "unit" : "texel");
    for (float4 value : out.read<float4>())
        printf(" %.7g", value.x + 2 * value.y + 4 * value.z + 8 * value.w);
    putchar('\n');
    check(cudaDestroyTextureObject(texture), "destroy");
}

__global__ void turn_over(cudaSurfaceObject_t from, cudaSurfaceObject_t to,
                          cudaSurfaceBoundaryMode edge)
{
    int x = threadIdx.x, y = threadIdx.y;
    uchar4 v =
        edge == cudaBoundaryModeZero
            ? surf2Dread<uchar4>(from, 4 * (x + 2), y - 1, cudaBoundaryModeZero)
            : surf2Dread<uchar4>(from, 4 * (x + 2), y - 1,
                                 cudaBoundaryModeClamp);
    surf2Dwrite(v, to, 4 * (W - 1 - x), y);
}

void record_surface(cudaSurfaceBoundaryMode edge)
{
    cudaResourceDesc resource = {};
    cudaSurfaceObject_t surfaces[2];
    for (cudaSurfaceObject_t &s : surfaces) {
        resource.res.array.array =
            make_array<uchar4, uint8_t>(PLANE, cudaArraySurfaceLoadStore);
        check(cudaCreateSurfaceObject(&s, &resource), "surface");
    }
    turn_over<<<1, dim3(W, H)>>>(surfaces[0], surfaces[1], edge);
    uchar4 result[H][W];
    check(cudaMemcpy2DFromArray(result, sizeof *result,
                                resource.res.array.array, 0, 0, sizeof *result,
                                H, cudaMemcpyDeviceToHost),
          "copy back");
    printf("surface.edge%d", edge);
    for (const auto &row : result)
        for (uchar4 v : row)
            printf(" %d", v.x + 256 * v.w);
    putchar('\n');
}

int main()
{
    for (Shape shape : {LINE, PLANE, VOLUME, LAYERS, GATHERED, PITCHED})
        for (auto edge : {cudaAddressModeWrap, cudaAddressModeClamp,
                          cudaAddressModeMirror, cudaAddressModeBorder})
            for (bool blends : {false, true})
                record<float4, float>("f32", shape, edge, blends,
                                      edge % 2 == 0);
    for (bool blends : {false, true}) {
        record<uchar4, uint8_t>("u8", PLANE, cudaAddressModeClamp, blends,
                                true);
        record<char4, int8_t>("s8", PLANE, cudaAddressModeWrap, blends, false);
        record<ushort4, uint16_t>("u16", PLANE, cudaAddressModeBorder, blends,
                                  true);
    }
    record<float4, float>("f32", LINEAR, cudaAddressModeClamp, false, false);
    record_surface(cudaBoundaryModeZero), record_surface(cudaBoundaryModeClamp);
}
