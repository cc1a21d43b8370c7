/* Runs one of Thrust's or CUB's algorithms as work on a stream. It is both C and C++. */
#ifndef GX_CUDA_ALGORITHM_H
#define GX_CUDA_ALGORITHM_H

#include "../driver_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name; /* a static string, such as "thrust::sort" */
    cudaStream_t stream;
    int waits; /* the host waits for the stream afterwards */
    enum cudaMemcpyKind
        direction; /* cudaMemcpyDeviceToDevice, unless it is a copy to or from the host */
    double bytes;  /* that a GPU would read and write */
    /* A range that must be device memory, if one is known. */
    const void *input;
    size_t input_bytes;
    /* This does the work, on the CPU and with device memory open. It gets a copy of the closure's
     * bytes, and may be called again by a graph. */
    void (*run)(void *closure);
    const void *closure;
    size_t closure_bytes;
} GxCudaAlgorithm;

cudaError_t gx_cuda_run_algorithm(const GxCudaAlgorithm *algorithm);

#ifdef __cplusplus
}
#endif
#endif
