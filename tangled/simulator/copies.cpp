// Tangled from chapters/92-simulator.nw; edit that file.
// Asynchronous copies from global to shared memory.
#include "simulator/machine.h"
#include <string.h>

namespace sim
{
void start_copy(void *to, const void *source, size_t bytes, size_t zeros,
                Address from)
{
    if ((bytes != 4 && bytes != 8 && bytes != 16) || zeros > bytes)
        fault(from, "an asynchronous copy takes 4, 8 or 16 bytes");
    if (zeros < bytes)
        access(source, bytes - zeros, bytes, LOAD, from);
    access(to, bytes, bytes, STORE, from);
    if (!buffer_near(to) || !buffer_near(to)->name)
        fault(from, "an asynchronous copy must end in shared memory");
    Copy copy = {(char *)to, bytes, 0, {}};
    memcpy(copy.data, source, bytes - zeros);
    memset(to, 0xff, bytes);
    running->copies.push_back(copy);
}

void commit_copies()
{
    for (Copy &copy : running->copies)
        copy.age++;
}

void finish_copies(size_t groups_left, Address from)
{
    std::vector<Copy> &copies = running->copies;
    auto c = copies.begin();
    for (; c != copies.end() && c->age > groups_left; ++c) {
        Buffer &buffer = *buffer_near(c->to);
        check_race(buffer, c->to - buffer.base, c->bytes, STORE, from);
        memcpy(c->to, c->data, c->bytes);
    }
    copies.erase(copies.begin(), c);
}
} // namespace sim
