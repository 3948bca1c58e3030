// The rung of an assignment in CUDA.
void yours(struct job *job)
{
    call(job, solve);
}

static void adapt(struct problem *problem)
{
    (void)problem;
}
