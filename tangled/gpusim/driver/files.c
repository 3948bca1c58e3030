// Tangled from the chapter sim-driver; edit that.
#undef _FORTIFY_SOURCE
#include "gpusim/checks/host.h"
#include "gpusim/driver/driver.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

static bool lend(const struct iovec *parts, size_t count)
{
    bool ours = false;
    for (size_t i = 0; driver.host && parts && i < count; i++) {
        uint64_t first = (uintptr_t)parts[i].iov_base;
        ours |= buffer_near(driver.device, first) ||
                buffer_near(driver.device, first + parts[i].iov_len - 1);
    }
    if (ours)
        lock_driver(), begin_system_call(driver.host), unlock_driver();
    return ours;
}

static void take_back(const struct iovec *parts, size_t count, ssize_t moved,
                      bool stores, const char *name)
{
    int error = errno;
    lock_driver();
    for (size_t i = 0; i < count && moved > 0; i++) {
        size_t bytes = MIN(parts[i].iov_len, (size_t)moved);
        check_host_range(driver.host, (uintptr_t)parts[i].iov_base, bytes,
                         stores, name);
        moved -= (ssize_t)bytes;
    }
    end_system_call(driver.host);
    unlock_driver();
    errno = error;
}

// clang-format off
#define STAND_IN(T, name, parameters, arguments, parts, count, each, stores)  \
    EXPORTED __attribute__((weak)) T name parameters                          \
    {                                                                         \
        static __typeof__(name) *_Atomic real;                                \
        if (!real)                                                            \
            real = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);               \
        const struct iovec *all = parts;                                      \
        bool lent = lend(all, count);                                         \
        T done = real arguments;                                              \
        if (lent)                                                             \
            take_back(all, count, (ssize_t)(done * (each)), stores, #name);   \
        return done;                                                          \
    }
#define ONE(bytes) (&(struct iovec){(void *)p, bytes})
#define BYTES(name, parameters, arguments, stores) \
    STAND_IN(ssize_t, name, parameters, arguments, ONE(n), 1, 1, stores)
#define ITEMS(name, parameters, arguments, stores) \
    STAND_IN(size_t, name, parameters, arguments, ONE(n * s), 1, s, stores)
#define PARTS(name, parameters, arguments, stores) \
    STAND_IN(ssize_t, name, parameters, arguments, v, MAX(n, 0), 1, stores)
#define MESSAGE(name, T, stores)                                       \
    STAND_IN(ssize_t, name, (int f, T m, int how), (f, m, how),        \
             m ? m->msg_iov : NULL, m ? m->msg_iovlen : 0, 1, stores)
#define IN int f, void *p, size_t n
#define OUT int f, const void *p, size_t n
#define LIST int f, const struct iovec *v, int n
#define ITEM_COUNTS size_t s, size_t n, FILE *f
#define AT_OFFSET(suffix)                                                 \
    BYTES(pread##suffix, (IN, off_t at), (f, p, n, at), true)             \
    BYTES(__pread##suffix##_chk, (IN, off_t at, size_t room),             \
          (f, p, n, at, room), true)                                      \
    BYTES(pwrite##suffix, (OUT, off_t at), (f, p, n, at), false)          \
    PARTS(preadv##suffix, (LIST, off_t at), (f, v, n, at), true)          \
    PARTS(pwritev##suffix, (LIST, off_t at), (f, v, n, at), false)        \
    PARTS(preadv##suffix##_2, (LIST, off_t at, int how),                  \
          (f, v, n, at, how), true)                                       \
    PARTS(pwritev##suffix##_2, (LIST, off_t at, int how),                 \
          (f, v, n, at, how), false)
#define OF_STREAM(suffix)                                                 \
    ITEMS(fread##suffix, (void *p, ITEM_COUNTS), (p, s, n, f), true)           \
    ITEMS(__fread##suffix##_chk, (void *p, size_t room, ITEM_COUNTS),          \
          (p, room, s, n, f), true)                                       \
    ITEMS(fwrite##suffix, (const void *p, ITEM_COUNTS), (p, s, n, f), false)
#undef fread_unlocked
#undef fwrite_unlocked
#define preadv_2 preadv2
#define pwritev_2 pwritev2
#define preadv64_2 preadv64v2
#define pwritev64_2 pwritev64v2

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-*)
AT_OFFSET() AT_OFFSET(64) OF_STREAM() OF_STREAM(_unlocked)
BYTES(read, (IN), (f, p, n), true)
BYTES(__read_chk, (IN, size_t room), (f, p, n, room), true)
BYTES(write, (OUT), (f, p, n), false)
PARTS(readv, (LIST), (f, v, n), true)
PARTS(writev, (LIST), (f, v, n), false)
BYTES(recv, (IN, int how), (f, p, n, how), true)
BYTES(__recv_chk, (IN, size_t room, int how), (f, p, n, room, how), true)
BYTES(send, (OUT, int how), (f, p, n, how), false)
BYTES(recvfrom, (IN, int how, __SOCKADDR_ARG from, socklen_t *length),
      (f, p, n, how, from, length), true)
BYTES(sendto, (OUT, int how, __CONST_SOCKADDR_ARG to, socklen_t length),
      (f, p, n, how, to, length), false)
MESSAGE(recvmsg, struct msghdr *, true)
MESSAGE(sendmsg, const struct msghdr *, false)
BYTES(getrandom, (void *p, size_t n, unsigned how), (p, n, how), true)
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-*)
    // clang-format on
