#include "cudart/libraries/cublas/blas-call.h"

#include "cudart/libraries/cublas/elements.h"

#include <glib/gi18n.h>

GxBlasMatrix gx_blas_matrix_before(GxBlasMatrix matrix, int operation)
{
    GxBlasMatrix stored = matrix;
    if (operation != CUBLAS_OP_N) {
        stored.rows = matrix.columns;
        stored.columns = matrix.rows;
    }
    return stored;
}

gsize gx_blas_matrix_bytes(GxBlasMatrix matrix)
{
    if (matrix.rows <= 0 || matrix.columns <= 0)
        return 0;
    return ((gsize)(matrix.columns - 1) * matrix.leading + matrix.rows) *
           gx_blas_type_bytes(matrix.type);
}

void gx_blas_call_refuse(GxBlasCall *call, cublasStatus_t status, const char *format, ...)
{
    if (call->problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    call->problem = g_intern_string(problem);
    call->status = status;
}

void gx_blas_call_require(GxBlasCall *call, const char *name, int value, int least)
{
    if (value < least)
        gx_blas_call_refuse(call, CUBLAS_STATUS_INVALID_VALUE,
                            _("“%1$s” is %2$d, but it must be at least %3$d."), name, value, least);
}

void gx_blas_call_check_leading(GxBlasCall *call, GxBlasMatrix matrix)
{
    if (matrix.leading < MAX(matrix.rows, 1))
        gx_blas_call_refuse(
            call, CUBLAS_STATUS_INVALID_VALUE,
            _("“%1$s” is %2$d, but it must be at least %3$d. cuBLAS stores a matrix "
              "column by column, so its leading dimension is its number of rows."),
            matrix.leading_name, matrix.leading, MAX(matrix.rows, 1));
}

void gx_blas_call_add_array(GxBlasCall *call, const char *name, gsize bytes)
{
    const GxBlasParameter *parameter = call->routine->parameters;
    while (!g_str_equal(parameter->name, name))
        parameter++;
    gx_computation_add(&call->computation,
                       (GxComputationArray){.name = name,
                                            .start = *(void **)gx_blas_call_member(call, parameter),
                                            .bytes = bytes,
                                            .is_written = parameter->is_written});
}

void gx_blas_call_add_vector(GxBlasCall *call, const char *name, int length, int increment)
{
    gsize elements = length > 0 ? (gsize)(length - 1) * labs(increment) + 1 : 0;
    gx_blas_call_add_array(call, name, elements * gx_blas_type_bytes(call->routine->type));
}

void gx_blas_call_add_matrix(GxBlasCall *call, GxBlasMatrix matrix)
{
    gsize extent = gx_blas_matrix_bytes(matrix);
    gx_blas_call_check_leading(call, matrix);
    gx_blas_call_add_array(call, matrix.name, extent);
    /* What lies between its columns is not moved. */
    call->computation.bytes -= (double)extent - (double)matrix.rows * matrix.columns *
                                                    (double)gx_blas_type_bytes(matrix.type);
}

const char *gx_blas_option_letters(GxBlasParameterKind kind)
{
    static const char *const letters[GX_BLAS_ARRAY + 1] = {[GX_BLAS_OPERATION] = "NTC",
                                                           [GX_BLAS_FILL] = "LU",
                                                           [GX_BLAS_SIDE] = "LR",
                                                           [GX_BLAS_DIAGONAL] = "NU"};
    return letters[kind];
}
