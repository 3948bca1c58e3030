// Tangled from the chapter training; edit that.
#include "harness/options.h"
#include "harness/python.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct job {
    size_t batch, length;
    uint64_t seed;
    double flops, error, usual_error; // the last is that of PyTorch's FP32
    double part[4];                   // seconds in each kind of kernel
};

static const char *model, *parts;

static void take_step(struct job *job, const char *device, const char *way)
{
    char line[256], *rest = line;
    fprintf(python_helper("training"), "%s %s %zu %zu %llu %s %s\n", device,
            model, job->batch, job->length, (unsigned long long)job->seed, way,
            parts ? parts : "no");
    hear_helper(line, sizeof line);
    claim_seconds(strtod(rest, &rest));
    job->flops = strtod(rest, &rest);
    job->error = strtod(rest, &rest), job->usual_error = strtod(rest, &rest);
    for (int e = 0; e < 4; e++)
        job->part[e] = strtod(rest, &rest);
    note_library("%s", rest + strspn(rest, " "));
}

// clang-format off
void cpu_pytorch(struct job *job) { take_step(job, "cpu", "fp32"); }
void gpu_pytorch(struct job *job) { take_step(job, "cuda", "fp32"); }
void gpu_tf32(struct job *job) { take_step(job, "cuda", "tf32"); }
void gpu_products(struct job *job) { take_step(job, "cuda", "products"); }
void gpu_library(struct job *job) { take_step(job, "cuda", "parperf"); }
// clang-format on

#define RUNG_LIST "training/rungs.def"
#include "harness/table.h"

static double bytes(const size_t *size, enum device device)
{
    return (void)size, (void)device, 0; // the helper says if it has no room
}

static struct job *create(const size_t *size, uint64_t seed)
{
    struct job *job = allocate(1, sizeof *job);
    *job = (struct job){.batch = size[0], .length = size[1], .seed = seed};
    return job;
}

static void poison(struct job *job, const struct rung *rung)
{
    (void)rung, job->error = NAN;
}

static struct verdict check(struct job *job, const struct rung *rung)
{
    static const char *names[] = {"products", "split", "attention", "rest"};
    struct verdict v = {job->error <= 4 * job->usual_error + 1e-6, job->error,
                        .why = ""};
    snprintf(v.why, sizeof v.why, "%s's gradients are off by %.2g, not %.2g",
             rung->name, job->error, job->usual_error);
    for (int e = 0; e < 4 && job->part[3] > 0; e++)
        v.notes[e] = (struct note){names[e], job->part[e]};
    return v;
}

static struct work work(const struct job *job, const struct rung *rung)
{
    return (void)rung, (struct work){job->flops, "flop"};
}

static void destroy(struct job *job)
{
    free(job);
}

static void defaults(void)
{
    if (!model)
        model = options.small ? "small" : "gpt2";
}

int main(int argc, char **argv)
{
    static const struct problem problem = {
        .name = "training",
        .about = "One step of a network in PyTorch, forward and backward.",
        .dimensions = "batch length",
        .largest = 1 << 20,
        .usual = {[CPU] = "1x64", [GPU] = "8x1024"},
        .small = "1x1,3x35",
        .large = "3x1021",
        .rungs = rungs,
        .bytes = bytes,
        .create = create,
        .poison = poison,
        .check = check,
        .work = work,
        .destroy = destroy,
        .defaults = defaults,
        .extras = {{"model", "gpt2 (the default), vit, wide, small or small-bf16",
                    &model, "gpt2,vit,wide,small,small-bf16"},
                   {"parts", "yes: note the time in each kind of kernel", &parts,
                    "no,yes"}},
    };
    return harness_main(&problem, argc, argv);
}
