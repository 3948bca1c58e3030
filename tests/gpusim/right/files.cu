// The system reads and writes one half of a buffer while the GPU has the other.
#include "../cases.h"
#include <fstream>
#include <string>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

// The halves meet in the middle of a page.
constexpr int HALF = 5000;
constexpr ssize_t BYTES = HALF * sizeof(int);

__global__ void add_one(int *x)
{
    x[blockIdx.x * 100 + threadIdx.x]++;
}

// Gives `send` and then `receive` the second half, which must come back whole.
template <class Send, class Receive> void round_trip(Send send, Receive receive)
{
    int *pinned, *managed;
    OK(cudaMallocHost(&pinned, 2 * BYTES));
    OK(cudaMallocManaged(&managed, 2 * BYTES));
    for (int *x : {pinned, managed}) {
        FILE *file = tmpfile();
        memset(x, 0, BYTES);
        memcpy(x + HALF, numbers(HALF).data(), BYTES);
        add_one<<<HALF / 100, 100>>>(x);
        EXPECT(send(file, x + HALF) == BYTES);
        rewind(file);
        memset(x + HALF, 0, BYTES);
        add_one<<<HALF / 100, 100>>>(x);
        EXPECT(receive(file, x + HALF) == BYTES);
        OK(cudaDeviceSynchronize());
        EXPECT(x[HALF - 1] == 2 && !memcmp(x + HALF, &numbers(HALF)[0], BYTES));
        fclose(file);
    }
}

CASE(read_and_write)
{
    round_trip([](FILE *f, int *x) { return write(fileno(f), x, BYTES); },
               [](FILE *f, int *x) { return pread(fileno(f), x, BYTES, 0); });
}

CASE(fread_and_fwrite)
{
    round_trip([](FILE *f, int *x) { return 4 * fwrite(x, 4, HALF, f); },
               [](FILE *f, int *x) { return 4 * fread(x, 4, HALF, f); });
}

CASE(readv_and_writev)
{
    auto whole = [](int *x) { return std::vector<iovec>{{x, BYTES}}; };
    round_trip(
        [=](FILE *f, int *x) { return writev(fileno(f), &whole(x)[0], 1); },
        [=](FILE *f, int *x) { return preadv(fileno(f), &whole(x)[0], 1, 0); });
}

CASE(file_streams)
{
    auto path = [](FILE *f) { return "/dev/fd/" + std::to_string(fileno(f)); };
    round_trip(
        [=](FILE *f, int *x) {
            return std::ofstream(path(f)).write((char *)x, BYTES) ? BYTES : 0;
        },
        [=](FILE *f, int *x) {
            return std::ifstream(path(f)).read((char *)x, BYTES).gcount();
        });
}

CASE(sockets)
{
    int ends[2];
    EXPECT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    round_trip(
        [&](FILE *, int *x) { return send(ends[0], x, BYTES, 0); },
        [&](FILE *, int *x) { return recv(ends[1], x, BYTES, MSG_WAITALL); });
}
