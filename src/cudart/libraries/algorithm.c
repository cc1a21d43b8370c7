#include "cudart/include/gx/algorithm.h"

#include "cudart/base/findings.h"
#include "cudart/libraries/computation.h"

#include <glib/gi18n.h>

typedef struct {
    GxComputation computation;
    void (*run)(void *closure);
    max_align_t closure[];
} Work;

static void compute(GxComputation *computation, GxComputationRun *run)
{
    Work *work = (Work *)computation;
    work->run(work->closure);
}

static void explain_times(GxCallSite site)
{
    static gboolean is_explained;
    if (!is_explained)
        gx_report_remark(site,
                         _("The emulator runs the algorithms of Thrust and CUB on the CPU, and "
                           "does not inspect them. Their times on the timeline are rough "
                           "estimates, from the size of their data alone."));
    is_explained = TRUE;
}

cudaError_t gx_cuda_run_algorithm(const GxCudaAlgorithm *algorithm)
{
    GX_CALL_FROM(call, algorithm->name, __builtin_return_address(0));
    gsize size = sizeof(Work) + algorithm->closure_bytes;
    g_autofree Work *work = g_malloc0(size);
    GxComputation *computation = &work->computation;
    computation->compute = compute;
    work->run = algorithm->run;
    memcpy(work->closure, algorithm->closure, algorithm->closure_bytes);
    gx_computation_add(computation, (GxComputationArray){.name = "first",
                                                         .start = algorithm->input,
                                                         .bytes = algorithm->input_bytes});
    computation->bytes = algorithm->bytes;
    if (algorithm->direction == cudaMemcpyDeviceToDevice) {
        explain_times(call.site);
    } else {
        computation->as_copy =
            algorithm->direction == cudaMemcpyHostToDevice ? GX_WORK_UPLOAD : GX_WORK_DOWNLOAD;
        computation->flags = GX_WORK_IS_PAGEABLE | GX_WORK_IS_SYNCHRONOUS;
    }

    if (!gx_computation_submit(&call, algorithm->stream, computation, size))
        return call.error ? call.error : gx_call_return(&call, call.gpu->sticky_error);
    return algorithm->waits ? gx_stream_synchronize(&call, algorithm->stream) : cudaSuccess;
}
