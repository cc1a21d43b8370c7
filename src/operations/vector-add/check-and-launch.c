/* The implementation of `vector-add`: the check of its output, its launches and its library
 * calls. */
#include "engine/operation/operation-impl.h"

/* geam adds matrices whose sides are ints, and is fastest when neither side is short. */
#define GEAM_ROWS 4096

/* More parts overlap better, and each costs four more calls to the driver. */
#define PARTS (2 * GX_MAX_STREAMS)

/* The bound is one rounding of the exact sum. */
static void check(const GxInvocation *call, guint64 first, guint64 end, GxErrorStats *stats)
{
    GxType type = call->point->type;
    double roundoff = gx_types[type].roundoff * (1 + 1e-6), largest = gx_types[type].largest;
    GxErrorStats sum = {0};
#pragma omp parallel for reduction(gx_merge : sum) if (end - first > 1 << 14)
    for (guint64 i = first; i < end; i++) {
        double expected =
            gx_type_load(type, call->arrays[0], i) + gx_type_load(type, call->arrays[1], i);
        if (type == GX_TYPE_I32)
            expected = (gint32)(gint64)expected;
        double bound = fabs(expected) > largest && roundoff > 0 ? NAN : roundoff * fabs(expected);
        if (!isfinite(expected))
            bound = 0;
        gx_error_stats_add(&sum, i, gx_type_load(type, call->arrays[2], i), expected, bound);
    }
    gx_error_stats_merge(stats, &sum);
}

static gboolean add_part(const GxInvocation *call, guint64 first, guint64 rows, guint64 columns,
                         GError **error)
{
    gsize offset = first * gx_types[call->point->type].size;
    return rows * columns == 0 ||
           gx_cublas_add(call->state, call->point->type, (int)rows, (int)columns,
                         (char *)call->arrays[0] + offset, (char *)call->arrays[1] + offset,
                         (char *)call->arrays[2] + offset, error);
}

static gboolean with_cublas(const GxInvocation *call, GError **error)
{
    guint64 n = call->point->size.n[0], rest = n % GEAM_ROWS;
    return add_part(call, 0, GEAM_ROWS, n / GEAM_ROWS, error) &&
           add_part(call, n - rest, rest, 1, error);
}

static const char *skip_reason(const GxPoint *point)
{
    return point->variant->kind == GX_VARIANT_LIBRARY && point->type == GX_TYPE_I32
               ? _("cuBLAS does not add integers.")
               : NULL;
}

/* Each part is uploaded, added and downloaded in one stream, and the parts go to the streams in
 * turn. */
static void write_overlapped(GxCommandList *list, const GxInvocation *call)
{
    guint64 n = call->point->size.n[0], threads = call->point->block.n[0];
    guint64 part = ((n - 1) / threads / (guint64)PARTS + 1) * threads;
    gsize size = gx_types[call->point->type].size;

    for (guint64 first = 0; first < n; first += part) {
        guint64 count = MIN(part, n - first);
        char *device[3], *host[3];
        for (int i = 0; i < 3; i++) {
            device[i] = (char *)call->arrays[i] + first * size;
            host[i] = (char *)call->host_arrays[i] + first * size;
        }
        gx_command_list_use_stream(list, 1 + first / part % GX_MAX_STREAMS);
        gx_command_list_copy(list, device[0], host[0], count * size, GX_COPY_UPLOAD);
        gx_command_list_copy(list, device[1], host[1], count * size, GX_COPY_UPLOAD);
        gx_command_list_launch(
            list,
            &(GxKernelCall){.grid = {1, {(count - 1) / threads + 1}},
                            .arguments = {{device[0]}, {device[1]}, {device[2]}, {.size = count}}});
        gx_command_list_copy(list, host[2], device[2], count * size, GX_COPY_DOWNLOAD);
    }
}

static void write_commands(GxCommandList *list, const GxInvocation *call)
{
    if (call->point->variant->uploads)
        write_overlapped(list, call);
    else
        gx_command_list_launch(list, NULL);
}

const GxOperationImpl gx_vector_add_impl = {
    .check = check,
    .rounding = N_("The sum is too small for the type."),
    .skip_reason = skip_reason,
    .write_commands = write_commands,
    .library = {gx_impl_open_cublas, with_cublas},
};
