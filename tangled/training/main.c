// Tangled from the chapter training; edit that.
#include "harness/options.h"
#include "harness/python.h"
#include "readers/output.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 300 }; // of a run of training

struct job {
    size_t batch, length;
    uint64_t seed;
    double flops, error, usual_error; // the last is that of PyTorch's FP32
    double part[4];                   // seconds in each kind of kernel
    const char *trained;              // the way that made these losses
    double losses[STEPS];
};

static const char *model, *parts, *losses_file;

static void train(struct job *job, const char *device, const char *way)
{
    static struct output out;
    char line[256];
    if (job->trained)
        die(BAD_INPUT, "--losses takes one rung");
    fprintf(python_helper("training"), "%s %s %zu %zu %llu %s %d\n", device,
            model, job->batch, job->length, (unsigned long long)job->seed, way,
            STEPS);
    hear_helper(line, sizeof line);
    read_helper(job->losses, sizeof job->losses);
    FILE *file = output_open(&out, losses_file);
    for (int step = 0; step < STEPS; step++)
        fprintf(file, "%d %.9g\n", step + 1, job->losses[step]);
    output_commit(&out);
    job->trained = way;
}

static void take_step(struct job *job, const char *device, const char *way)
{
    char line[256], *rest = line;
    if (losses_file && job->trained != way)
        train(job, device, way);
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
    if (job->trained)
        v.notes[job->part[3] > 0 ? 4 : 0] =
            (struct note){"loss", job->losses[STEPS - 1]};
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
        model = losses_file ? "bytes" : options.small ? "small" : "gpt2";
    if (losses_file && strcmp(model, "bytes") != 0)
        die(BAD_INPUT, "--losses is for the model bytes");
    if (losses_file)
        check_output(losses_file);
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
        .extras = {{"model",
                    "gpt2 (the default), vit, wide, bytes, small or small-bf16",
                    &model, "gpt2,vit,wide,bytes,small,small-bf16"},
                   {"losses",
                    "also train for 300 steps, and write the losses here",
                    &losses_file, NULL},
                   {"parts", "yes: note the time in each kind of kernel",
                    &parts, "no,yes"}},
    };
    return harness_main(&problem, argc, argv);
}
