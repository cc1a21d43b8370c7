/* The implementation of `transpose`: the check of its output and its library calls. */
#include "engine/operation/operation-impl.h"

#include "engine/cpu-libraries/openblas.h"

/* The check goes tile by tile too, or it would take longer than any variant. */
#define TILE 32

static void check(const GxInvocation *call, guint64 first, guint64 end, GxErrorStats *stats)
{
    GxType type = call->point->type;
    guint64 rows = call->point->size.n[0], columns = call->point->size.n[1];
    GxErrorStats sum = {0};
#pragma omp parallel for collapse(2) reduction(gx_merge : sum) if (end - first > 1 << 14)
    for (guint64 left = 0; left < columns; left += TILE)
        for (guint64 top = 0; top < rows; top += TILE)
            for (guint64 column = left; column < MIN(left + TILE, columns); column++)
                for (guint64 row = top; row < MIN(top + TILE, rows); row++) {
                    guint64 index = column * rows + row;
                    gx_error_stats_add(&sum, index, gx_type_load(type, call->arrays[1], index),
                                       gx_type_load(type, call->arrays[0], row * columns + column),
                                       0);
                }
    gx_error_stats_merge(stats, &sum);
}

static gboolean with_openblas(const GxInvocation *call, GError **error)
{
    const guint64 *size = call->point->size.n;
    gx_openblas_transpose(call->point->type, (int)size[0], (int)size[1], call->arrays[0],
                          call->arrays[1]);
    return TRUE;
}

static gboolean with_cublas(const GxInvocation *call, GError **error)
{
    const guint64 *size = call->point->size.n;
    return gx_cublas_transpose(call->state, call->point->type, (int)size[0], (int)size[1],
                               call->arrays[0], call->arrays[1], error);
}

static const char *skip_reason(const GxPoint *point)
{
    gboolean is_openblas = g_str_equal(point->variant->name, "cpu-library");
    if (point->type == GX_TYPE_I32 && point->variant->kind == GX_VARIANT_LIBRARY)
        return _("cuBLAS does not transpose integers.");
    if (point->type == GX_TYPE_I32 && is_openblas)
        return _("OpenBLAS does not transpose integers.");
    return NULL;
}

const GxOperationImpl gx_transpose_impl = {
    .check = check,
    .rounding = N_("Values are only moved, and never rounded."),
    .skip_reason = skip_reason,
    .cpu_library = {gx_impl_open_openblas, with_openblas, .load = gx_impl_load_openblas},
    .library = {gx_impl_open_cublas, with_cublas},
};
