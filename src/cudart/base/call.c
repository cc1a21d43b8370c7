#include "cudart/base/call.h"

#include "cudart/base/findings.h"
#include "engine/emulator/grid.h"

#include <glib/gi18n.h>

/* Both are indexed by `in_kernel`. The host's lock is held for as long as a kernel runs, so the
 * kernel's own calls need another. */
static GRecMutex locks[2];
static _Thread_local GxCall *innermost[2];

static const GxCallObserver *observer;

static const struct {
    cudaError_t code;
    const char *name, *text;
} errors[] = {
#define GX_CUDA_ERROR(name, value, text) {name, #name, text},
#include "cudart/include/gx/errors.def"
#undef GX_CUDA_ERROR
};

void gx_call_set_observer(const GxCallObserver *new_observer)
{
    observer = new_observer;
}

static gboolean is_logged(const GxCall *call)
{
    return observer && !call->outer && !call->in_kernel;
}

void gx_call_begin(GxCall *call, const char *name, const void *caller)
{
    gboolean in_kernel = gx_grid_locate(NULL) != FALSE;
    GxCall *outer = innermost[in_kernel];
    *call = (GxCall){.gpu = gx_gpu_current(), .in_kernel = in_kernel, .outer = outer};
    if (is_logged(call))
        observer->pause();
    g_rec_mutex_lock(&locks[in_kernel]);
    innermost[in_kernel] = call;
    call->name = outer ? outer->name : name;
    call->site = outer ? outer->site : gx_call_site_of(caller);
    if (is_logged(call))
        observer->begin(call->name, call->site);
}

void gx_call_end(GxCall *call)
{
    if (is_logged(call))
        observer->end();
    innermost[call->in_kernel] = call->outer;
    g_rec_mutex_unlock(&locks[call->in_kernel]);
    if (is_logged(call))
        observer->resume();
}

cudaError_t *gx_last_error(void)
{
    static _Thread_local cudaError_t last_errors[2];
    return &last_errors[gx_grid_locate(NULL) != FALSE];
}

cudaError_t gx_call_return_explained(GxCall *call, cudaError_t error)
{
    if (error == cudaSuccess)
        return error;
    for (GxCall *each = call; each; each = each->outer)
        each->error = error;
    return *gx_last_error() = error;
}

cudaError_t gx_call_return(GxCall *call, cudaError_t error)
{
    if (error && !call->error && error != call->gpu->sticky_error)
        /* Translators: "cudaMalloc fails with cudaErrorMemoryAllocation (out of memory)." */
        gx_report_remark(call->site, _("%s fails with %s (%s)."), call->name,
                         gx_cuda_error_name(error), gx_cuda_error_text(error));
    return gx_call_return_explained(call, error);
}

const char *gx_cuda_error_name(cudaError_t error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(errors); i++)
        if (errors[i].code == error)
            return errors[i].name;
    return "unrecognized error code";
}

const char *gx_cuda_error_text(cudaError_t error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(errors); i++)
        if (errors[i].code == error)
            return errors[i].text;
    return gx_cuda_error_name(error);
}
