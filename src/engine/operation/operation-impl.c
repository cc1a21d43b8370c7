#include "engine/operation/operation-impl.h"

#include "engine/cpu-libraries/openblas.h"

const char *gx_impl_open_openblas(GxInvocation *call, GError **error)
{
    return gx_openblas_open(error);
}

void gx_impl_load_openblas(void)
{
    gx_openblas_open(NULL);
}

const char *gx_impl_open_cublas(GxInvocation *call, GError **error)
{
    call->state = call->backend->cublas(call->backend, error);
    return call->state ? gx_cublas_description(call->state) : NULL;
}
