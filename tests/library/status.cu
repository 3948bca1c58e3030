#include "testing.cuh"

int main()
{
    for (int status = PP_OK; status <= PP_OVERFLOW; status++)
        for (int other = PP_OK; other < status; other++)
            EXPECT(strcmp(pp_status_text((pp_status)status),
                          pp_status_text((pp_status)other)) != 0,
                   "%d and %d", status, other);
    // An error that the caller has left is neither taken nor cleared.
    void *huge;
    on_gpu<uint32_t> x({1, 1, 1}, 0);
    EXPECT(cudaMalloc(&huge, 1ULL << 50) != cudaSuccess, "a petabyte");
    SUCCEEDS(pp_scan(nullptr, false, 3, x.data, x.data));
    EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation, "it was cleared");
    EXPECT(x.fetch() == std::vector<uint32_t>({1, 2, 3}), "the sums");
    puts("ok");
}
