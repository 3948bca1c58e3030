// Tangled from the chapter sim-device; edit that.
// Allocations, and copies between them.
#pragma once
#include "gpusim/device/device.h"

struct memory *new_memory(void);
// `made` is kept, and may be NULL.
struct buffer *new_buffer(struct device *, int gpu, enum kind, size_t bytes,
                          const struct trace *made);
struct buffer *borrow_buffer(struct device *, int gpu, void *host, size_t bytes,
                             const struct trace *made);
// A buffer of the device's, whose data are the host's own array.
struct buffer *alias_buffer(struct device *, int gpu, void *host, size_t bytes,
                            const struct trace *made);
void give_storage(struct device *, struct buffer *); // again, once it is gone
void release_buffer(struct device *, struct buffer *, const struct trace *);
void release_all(struct device *, int gpu, const struct trace *);
struct buffer *buffer_near(const struct device *, uint64_t address); // or NULL
struct buffer *nth_buffer(const struct device *, size_t); // NULL past the last
int owner_of(
    const struct buffer *); // the GPU that was current when it was made
size_t bytes_to_spare(const struct device *); // on this machine

void require_storage(const struct command *);
void move_bytes(struct device *, const struct command *);
