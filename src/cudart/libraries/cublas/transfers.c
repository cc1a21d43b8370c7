/* cuBLAS's copies of vectors and matrices between the host and the device. */
#include "cudart/base/call.h"
#include "cudart/include/cublas_api.h"
#include "cudart/include/cuda_runtime_api.h"

typedef struct {
    enum cudaMemcpyKind kind;
    gboolean is_async;
    cudaStream_t stream;
} Transfer;

static cublasStatus_t copy_matrix(Transfer transfer, GX_CUBLAS_MATRICES)
{
    if (rows < 0 || cols < 0 || elemSize <= 0 || lda <= 0 || ldb <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    size_t size = elemSize, column = size * rows;
    cudaError_t error;
    if (cols == 1 || (lda == rows && ldb == rows))
        error = transfer.is_async
                    ? cudaMemcpyAsync(B, A, column * cols, transfer.kind, transfer.stream)
                    : cudaMemcpy(B, A, column * cols, transfer.kind);
    else if (transfer.is_async)
        error = cudaMemcpy2DAsync(B, size * ldb, A, size * lda, column, cols, transfer.kind,
                                  transfer.stream);
    else
        error = cudaMemcpy2D(B, size * ldb, A, size * lda, column, cols, transfer.kind);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

/* A vector is a matrix with one row. */
#define VECTORS 1, n, elemSize, x, incx, y, incy
#define MATRICES rows, cols, elemSize, A, lda, B, ldb

#define DEFINE(name, direction, parameters, arguments)                                             \
    cublasStatus_t name(parameters)                                                                \
    {                                                                                              \
        GX_CALL(call);                                                                             \
        return copy_matrix((Transfer){.kind = (direction)}, arguments);                            \
    }                                                                                              \
    cublasStatus_t name##Async(parameters, cudaStream_t stream)                                    \
    {                                                                                              \
        GX_CALL(call);                                                                             \
        Transfer transfer = {.kind = (direction), .is_async = TRUE, .stream = stream};             \
        return copy_matrix(transfer, arguments);                                                   \
    }

DEFINE(cublasSetVector, cudaMemcpyHostToDevice, GX_CUBLAS_VECTORS, VECTORS)
DEFINE(cublasGetVector, cudaMemcpyDeviceToHost, GX_CUBLAS_VECTORS, VECTORS)
DEFINE(cublasSetMatrix, cudaMemcpyHostToDevice, GX_CUBLAS_MATRICES, MATRICES)
DEFINE(cublasGetMatrix, cudaMemcpyDeviceToHost, GX_CUBLAS_MATRICES, MATRICES)
