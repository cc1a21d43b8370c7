/* What every function of the runtime does first and last:
 *
 *     cudaError_t cudaSomething(int *result)
 *     {
 *         GX_GPU_CALL(call);
 *         if (!result)
 *             return gx_call_return(&call, cudaErrorInvalidValue);
 *         …
 *         return cudaSuccess;
 *     }
 *
 * A call holds the runtime's one recursive lock until it returns. A call that is made inside
 * another, as by one of our libraries, keeps the outer call's name and line, and is not logged.
 * Calls made by kernels take a lock of their own, and are not logged either. */
#pragma once

#include "cudart/base/call-site.h"
#include "cudart/base/gpu.h"

typedef struct GxCall GxCall;

struct GxCall {
    const char *name; /* a static string */
    GxCallSite site;
    GxGpu *gpu;         /* the current device */
    cudaError_t error;  /* the last that it, or a call inside it, has failed with */
    gboolean in_kernel; /* a kernel has made the call */
    GxCall *outer;      /* or NULL */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `call` is the name of a new variable */

/* Declares the variable `call`, and begins the call. It ends with the function. */
#define GX_CALL(call) GX_CALL_FROM(call, __func__, __builtin_return_address(0))
#define GX_CALL_FROM(call, name, caller)                                                           \
    __attribute__((cleanup(gx_call_end))) GxCall call;                                             \
    gx_call_begin(&call, name, caller)

/* The same, for a function that needs a working GPU: it returns a sticky error at once. */
#define GX_GPU_CALL(call)                                                                          \
    GX_CALL(call);                                                                                 \
    if (call.gpu->sticky_error)                                                                    \
    return gx_call_return(&call, call.gpu->sticky_error)

/* NOLINTEND(bugprone-macro-parentheses) */

void gx_call_begin(GxCall *call, const char *name, const void *caller);
void gx_call_end(GxCall *call);

/* Returns `error`. Unless that is cudaSuccess, it becomes the thread's last error, and the first
 * error of a call that is not sticky gets a remark which names it. */
cudaError_t gx_call_return(GxCall *call, cudaError_t error);

/* The same with no remark, for an error that a finding or a remark has explained already. */
cudaError_t gx_call_return_explained(GxCall *call, cudaError_t error);

/* Stores a function's result where the program asks for it, and gives cudaSuccess. If `pointer` is
 * NULL, it gives cudaErrorInvalidValue and does not evaluate `value`. */
#define GX_CALL_RESULT(call, pointer, value)                                                       \
    ((pointer) ? (*(pointer) = (value), cudaSuccess) : gx_call_return(call, cudaErrorInvalidValue))

/* Returns the address of the last error of the host thread, or of the kernel's thread. */
cudaError_t *gx_last_error(void);

/* Return what cudaGetErrorName() and cudaGetErrorString() do. */
const char *gx_cuda_error_name(cudaError_t error);
const char *gx_cuda_error_text(cudaError_t error);

/* The call log's functions, which are told of each outermost call of host code. */
typedef struct {
    void (*pause)(void), (*resume)(void);
    void (*begin)(const char *name, GxCallSite site), (*end)(void);
} GxCallObserver;

void gx_call_set_observer(const GxCallObserver *observer);
