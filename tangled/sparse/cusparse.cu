// Tangled from the chapter sparse; edit that.
#include "harness/launch.cuh"
#include "sparse/job.h"
#include <cusparse.h>

static void check(cusparseStatus_t status)
{
    if (status == CUSPARSE_STATUS_ALLOC_FAILED ||
        status == CUSPARSE_STATUS_NOT_SUPPORTED)
        skip_rung("cuSPARSE: %s", cusparseGetErrorString(status));
    if (status != CUSPARSE_STATUS_SUCCESS)
        die(WRONG, "cuSPARSE: %s", cusparseGetErrorString(status));
}

struct peer {
    int algorithm; // for which it is ready, or 0
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    void *buffer;
};

extern "C" void drop_peer(job *job)
{
    peer *p = (peer *)job->peer;
    if (p && p->a)
        cusparseDestroySpMat(p->a);
    if (p && p->y)
        cusparseDestroyDnVec(p->x), cusparseDestroyDnVec(p->y);
    gpu_free(p ? p->buffer : NULL);
    delete p;
    job->peer = NULL;
}

static void describe(peer *p, job *job, format format, cudaDataType type)
{
    const matrix *m = in_format(job, GPU, format);
    int64_t rows = m->rows, columns = job->pattern.columns;
    int64_t entries = job->pattern.entries;
    auto index = CUSPARSE_INDEX_32I;
    auto base = CUSPARSE_INDEX_BASE_ZERO;
    if (entries == 0)
        skip_rung("the matrix has no entries");
    if (format == CSR)
        check(cusparseCreateCsr(&p->a, rows, columns, entries, m->start,
                                m->column, m->value, index, index, base, type));
    else if (format == COO)
        check(cusparseCreateCoo(&p->a, rows, columns, entries, m->row,
                                m->column, m->value, index, base, type));
    else
        check(cusparseCreateSlicedEll(&p->a, rows, columns, entries, m->entries,
                                      32, m->start, m->column, m->value, index,
                                      index, base, type));
    check(cusparseCreateDnVec(&p->x, columns, job->gpu_x, type));
    check(cusparseCreateDnVec(&p->y, rows, job->gpu_y, type));
}

extern "C" void gpu_cusparse(job *job)
{
    static const struct {
        format wants;
        cusparseSpMVAlg_t algorithm;
        const char *name;
    } ways[] = {{CSR, CUSPARSE_SPMV_CSR_ALG1, "CSR_ALG1"},
                {CSR, CUSPARSE_SPMV_CSR_ALG2, "CSR_ALG2"},
                {COO, CUSPARSE_SPMV_COO_ALG1, "COO_ALG1"},
                {COO, CUSPARSE_SPMV_COO_ALG2, "COO_ALG2"},
                {SLICED, CUSPARSE_SPMV_SELL_ALG1, "SELL_ALG1"}};
    static cusparseHandle_t handle;
    static const float floats[] = {0, 1};
    static const double doubles[] = {0, 1};
    int number = knob("algorithm");
    auto way = ways[number - 1];
    cudaDataType type = job->doubles ? CUDA_R_64F : CUDA_R_32F;
    const char *zero = job->doubles ? (char *)doubles : (char *)floats;
    peer *p = (peer *)job->peer;
    auto call = [&](auto function, auto last) {
        check(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE,
                       zero + job->each, p->a, p->x, zero, p->y, type,
                       way.algorithm, last));
    };
    if (!handle)
        check(cusparseCreate(&handle));
    if (!p || p->algorithm != number) {
        size_t bytes = 0;
        drop_peer(job);
        job->peer = p = new peer();
        describe(p, job, way.wants, type);
        call(cusparseSpMV_bufferSize, &bytes);
        p->buffer = gpu_allocate(bytes + 1, 1);
        call(cusparseSpMV_preprocess, p->buffer);
        p->algorithm = number;
    }
    call(cusparseSpMV, p->buffer);
    note_library("cuSPARSE %d.%d.%d, %s, preprocessed", CUSPARSE_VER_MAJOR,
                 CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH, way.name);
}
