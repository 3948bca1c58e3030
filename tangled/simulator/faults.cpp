// Tangled from chapters/92-simulator.nw; edit that file.
// Turning addresses into names, and stopping with a message.
#include "simulator/machine.h"
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

namespace sim
{
// Line 0 of the answer is the function, and line 1 the file and line.
static std::string ask_addr2line(const char *address, int line)
{
    char text[4096];
    snprintf(text, sizeof text, "addr2line -f -C -e /proc/%d/exe %p",
             (int)getpid(), (const void *)address);
    FILE *answer = popen(text, "r");
    bool found = answer;
    for (int i = 0; found && i <= line; i++)
        found = fgets(text, sizeof text, answer);
    if (answer)
        pclose(answer);
    return found ? std::string(text, strcspn(text, "\n")) : "unknown";
}

std::string line_of(Address return_address)
{
    std::string path = ask_addr2line((const char *)return_address - 1, 1);
    path = path.substr(0, path.rfind(" (discriminator"));
    size_t slash = path.rfind('/', path.rfind('/') - 1);
    return slash == std::string::npos ? path : path.substr(slash + 1);
}

std::string kernel_name(Address kernel)
{
    std::string name = ask_addr2line((const char *)kernel, 0);
    name = name.substr(0, name.find_first_of("<("));
    return name.substr(name.rfind(' ') + 1);
}

static std::string triple(uint3 i)
{
    using std::to_string;
    return "(" + to_string(i.x) + "," + to_string(i.y) + "," + to_string(i.z) +
           ")";
}

std::string name_of(const Thread &t)
{
    return "thread " + triple(t.index);
}

std::string name_of(const Buffer &b)
{
    return b.name ? std::string("shared array ") + b.name : "a global buffer";
}

const char *verb(Kind kind)
{
    return kind == LOAD ? "a load" : kind == STORE ? "a store" : "an atomic";
}

[[noreturn]] static void stop(const Thread *t, Address from, const char *format,
                              va_list arguments)
{
    char what[1024];
    vsnprintf(what, sizeof what, format, arguments);
    std::string who = line_of(from) + ": ";
    if (launched.shape.kernel)
        who += "kernel " + kernel_name(launched.shape.kernel) + ": ";
    if (t)
        who += name_of(*t) + " of block " + triple(blockIdx) + ": ";
    die(WRONG, "%s%s", who.c_str(), what);
}

void fault(Address from, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stop(running, from, format, arguments);
}

void fault_of(const Thread &t, Address from, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stop(&t, from, format, arguments);
}
} // namespace sim
