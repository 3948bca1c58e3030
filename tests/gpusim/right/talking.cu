// Kernels that wait for the host or for one another, and launches that repeat.
#include "../cases.h"
#include <cuda/atomic>

using Flag = cuda::atomic_ref<int, cuda::thread_scope_system>;

struct Mailbox {
    int asked, answered, value;
};

__global__ void serve(Mailbox *m, int rounds)
{
    for (int round = 1; round <= rounds; round++) {
        while (Flag(m->asked).load(cuda::memory_order_acquire) != round)
            continue;
        m->value *= 2;
        Flag(m->answered).store(round, cuda::memory_order_release);
    }
}

CASE(kernel_waits_for_the_host)
{
    Mailbox *m;
    OK(cudaMallocHost(&m, sizeof *m));
    *m = {};
    serve<<<1, 1>>>(m, 3);
    for (int round = 1; round <= 3; round++) {
        m->value += round;
        Flag(m->asked).store(round, cuda::memory_order_release);
        while (Flag(m->answered).load(cuda::memory_order_acquire) != round)
            continue;
    }
    OK(cudaDeviceSynchronize());
    EXPECT(m->value == 22);
}

__global__ void either_end(Mailbox *m, bool asks)
{
    if (asks) {
        m->value = 21;
        Flag(m->asked).store(1, cuda::memory_order_release);
        return;
    }
    while (!Flag(m->asked).load(cuda::memory_order_acquire))
        continue;
    m->value *= 2;
}

CASE(kernel_waits_for_a_later_one)
{
    Mailbox *m = zeroed<Mailbox>(1);
    cudaStream_t a, b;
    OK(cudaStreamCreate(&a));
    OK(cudaStreamCreate(&b));
    either_end<<<1, 1, 0, a>>>(m, false);
    either_end<<<1, 1, 0, b>>>(m, true);
    EXPECT(download(m, 1)[0].value == 42);
}

__global__ void total_of(const int *x, int *total, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    total[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// Interpreted one by one, these launches would take the best part of an hour.
CASE(a_timing_loop)
{
    int *x = upload(std::vector<int>(50000, 1)), *total = unwritten(4096),
        five = 5;
    for (int i = 0; i < 20000; i++)
        total_of<<<16, 256>>>(x, total, 50000);
    EXPECT(download(total, 4096)[4095] == 50000);
    OK(cudaMemcpy(x, &five, sizeof five, cudaMemcpyHostToDevice));
    total_of<<<16, 256>>>(x, total, 50000);
    EXPECT(download(total, 4096)[4095] == 50004);
}

CASE(a_repeat_on_memory_that_the_host_has_changed)
{
    int *x, *total = unwritten(1);
    OK(cudaMallocManaged(&x, sizeof *x));
    for (int value : {1, 1, 1, 1, 2}) {
        *x = value;
        total_of<<<1, 1>>>(x, total, 1);
        EXPECT(download(total, 1)[0] == value);
    }
}

CASE(a_repeated_fill_after_a_kernel_has_written)
{
    int *x = unwritten(1), *total = unwritten(1);
    OK(cudaMemset(x, 1, sizeof *x));
    for (int turn = 0; turn < 3; turn++) {
        OK(cudaMemset(total, 0, sizeof *total));
        OK(cudaMemset(total, 0, sizeof *total));
        EXPECT(download(total, 1)[0] == 0);
        total_of<<<1, 1>>>(x, total, 1);
        EXPECT(download(total, 1)[0] == 0x01010101);
    }
}

__device__ unsigned tickets;

// The form in NVIDIA's guide: no second fence, but the sums are volatile.
__global__ void last_adds(volatile int *parts, int *total)
{
    parts[blockIdx.x] = blockIdx.x;
    __threadfence();
    if (atomicInc(&tickets, gridDim.x) != gridDim.x - 1)
        return;
    for (int b = 0; b < gridDim.x; b++)
        *total += parts[b];
}

CASE(last_block_reads_through_volatile)
{
    int *total = zeroed(1);
    last_adds<<<10, 1>>>(unwritten(10), total);
    EXPECT(download(total, 1)[0] == 45);
}

__global__ void count_widely(int *n)
{
    atomicAdd_system(n, 1);
}

CASE(host_and_device_count_together)
{
    int *n;
    OK(cudaMallocManaged(&n, sizeof *n));
    *n = 0;
    count_widely<<<3, 100>>>(n);
    Flag(*n).fetch_add(0);
    OK(cudaDeviceSynchronize());
    EXPECT(*n == 300);
}
