#include "testing.cuh"

int main()
{
    for (int status = PP_OK; status <= PP_CUDA_ERROR; status++)
        for (int other = PP_OK; other < status; other++)
            EXPECT(strcmp(pp_status_text((pp_status)status),
                          pp_status_text((pp_status)other)) != 0,
                   "%d and %d", status, other);
    puts("ok");
}
