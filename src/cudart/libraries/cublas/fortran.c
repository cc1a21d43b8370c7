#include "cudart/libraries/cublas/fortran.h"

#include "common/util/format.h"
#include "cudart/libraries/cublas/elements.h"
#include "engine/cpu-libraries/openblas.h"

/* On x86-64 and on Arm, a function ignores any arguments beyond its own. */
#define CALL(Result, function, a)                                                                  \
    ((Result(*)(const void *, const void *, const void *, const void *, const void *,              \
                const void *, const void *, const void *, const void *, const void *,              \
                const void *, const void *, const void *))(function))(                             \
        (a)[0], (a)[1], (a)[2], (a)[3], (a)[4], (a)[5], (a)[6], (a)[7], (a)[8], (a)[9], (a)[10],   \
        (a)[11], (a)[12])

void gx_fortran_call(cudaDataType type, const char *routine, const void *const *arguments)
{
    static const char prefixes[] = {
        [CUDA_R_32F] = 's', [CUDA_R_64F] = 'd', [CUDA_C_32F] = 'c', [CUDA_C_64F] = 'z'};
    CALL(void, gx_openblas_fortran_routine(gx_text("%c%s", prefixes[type], routine).text),
         arguments);
}

const char *gx_fortran_letter(GxBlasParameterKind kind, int value)
{
    return &gx_blas_option_letters(kind)[value];
}

static void call_for_result(GxBlasCall *call, void *function, const void *const *arguments,
                            gsize result_bytes)
{
    cudaDataType type = call->routine->type;
    gboolean is_complex = gx_blas_type_is_complex(type) && result_bytes == gx_blas_type_bytes(type);
    if (call->routine->name[0] == 'I')
        *(int *)call->result = CALL(int, function, arguments);
    else if (is_complex && type == CUDA_C_32F)
        *(float _Complex *)call->result = CALL(float _Complex, function, arguments);
    else if (is_complex)
        *(double _Complex *)call->result = CALL(double _Complex, function, arguments);
    else if (result_bytes == sizeof(float))
        *(float *)call->result = CALL(float, function, arguments);
    else
        *(double *)call->result = CALL(double, function, arguments);
}

void gx_fortran_compute(GxBlasCall *call, GxComputationRun *run)
{
    void *function = gx_openblas_fortran_routine(call->routine->name);
    const void *arguments[GX_FORTRAN_MAX_ARGUMENTS] = {0}, **next = arguments;
    for (const GxBlasParameter *parameter = call->routine->parameters; parameter->kind;
         parameter++) {
        void *member = gx_blas_call_member(call, parameter);
        if (parameter->kind == GX_BLAS_RESULT) {
            call_for_result(call, function, arguments, parameter->bytes);
            return;
        }
        if (gx_blas_option_letters(parameter->kind))
            *next++ = gx_fortran_letter(parameter->kind, *(int *)member);
        else
            *next++ = parameter->kind == GX_BLAS_VALUE ? member : *(void **)member;
    }
    CALL(void, function, arguments);
}
