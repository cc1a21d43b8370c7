/* A computation is the work that one call of a library puts on a stream. The CPU does it, and the
 * clock gives it the time that its operations and its bytes would take on the card. */
#pragma once

#include "cudart/streams/work.h"

/* Device memory that a computation uses. */
typedef struct {
    const char *name; /* the parameter's, for findings */
    const void *start;
    gsize bytes;
    gboolean is_written;
} GxComputationArray;

typedef struct {
    const GxWorkRun *work;
    cudaError_t fault;
} GxComputationRun;

typedef struct GxComputation GxComputation;

/* This is the first member of a struct with the call's arguments. A graph keeps a copy of that. */
struct GxComputation {
    /* It is called only if all the arrays can be used. Device memory is open meanwhile. */
    void (*compute)(GxComputation *computation, GxComputationRun *run);
    GxComputationArray arrays[8];
    int n_arrays;
    double flops, bytes;
    guint flags;              /* GxWorkFlag */
    GxLoggedWorkKind as_copy; /* GX_WORK_UPLOAD or GX_WORK_DOWNLOAD, if it is one; or 0 */
};

/* Adds an array, and its bytes to those that the computation moves. */
void gx_computation_add(GxComputation *computation, GxComputationArray array);

/* For `compute`: checks and opens an array that could not be listed before. Returns FALSE, having
 * reported a finding, if it cannot be used. */
gboolean gx_computation_use(GxComputationRun *run, GxComputationArray array);

/* Runs or captures the computation. `size` is that of the struct which starts with it. Returns
 * FALSE if the stream cannot take it, or the GPU has a sticky error. */
gboolean gx_computation_submit(GxCall *call, cudaStream_t stream, GxComputation *computation,
                               gsize size);

/* Checks a pointer through which the library's host code reads or writes. Returns FALSE, having
 * reported a finding that ends with `cure`, if it points to device memory. */
gboolean gx_computation_check_host_pointer(const GxCall *call, const char *name,
                                           const void *pointer, const char *cure);
