#include "worker/execute/mapped-arrays.h"

#include "common/job/input-source.h"
#include "engine/tracer/memory/sparse-table.h"
#include "worker/execute/input-filler.h"

/* An array of no more than this is always filled beforehand. */
#define SMALL_ARRAY_BYTES (256 << 10)

/* Describes an array in the elements that the kernel sees, so that a float4 is one element. */
static GxTracedArray describe_array(const GxMappedArrays *self, guint index)
{
    const GxArraySpec *spec = &self->executor->point->operation->arrays[index];
    const GxKernelParam *param = self->executor->point->operation->works_in_place && self->signature
                                     ? gx_signature_find_param(self->signature, spec->name)
                                     : NULL;
    GxTracedArray array = {
        .name = g_strdup(spec->name),
        .shape = gx_point_array_shape(self->executor->point, index),
        .element_bytes = (gint64)gx_types[gx_point_array_type(self->executor->point, index)].size,
        .is_result = spec->is_output || spec->is_written};
    guint64 *last = &array.shape.n[array.shape.rank - 1];
    if (param && param->width > 1 && *last == (guint64)param->width) {
        array.element_bytes *= param->width;
        array.shape.rank--;
    } else if (spec->has_channels && array.shape.rank == 3) {
        array.shape.n[--array.shape.rank - 1] *= *last;
    }
    return array;
}

static gboolean has_initial_values(const GxMappedArrays *self, const GxArraySpec *spec)
{
    const char *source = g_hash_table_lookup(self->executor->job->inputs, spec->name);
    if (!self->executor->point->operation->works_in_place && spec->is_output)
        return FALSE;
    return !gx_input_is_empty(source ? source : spec->source);
}

static void fill_part(void *start, gsize first, gsize end, gpointer input)
{
    gx_input_fill_bytes(input, start, first, end);
}

static GxArrayContents describe_contents(const GxMappedArrays *self, guint index, gsize bytes)
{
    return (GxArrayContents){
        .has_integers = gx_type_is_integer(gx_point_array_type(self->executor->point, index)),
        .is_large = self->fills_on_demand && bytes > SMALL_ARRAY_BYTES};
}

static void *allocate(const GxMappedArrays *self, GxTracedArray array, gsize bytes,
                      const GxArrayContents *contents, GError **error)
{
    GxMemoryRegion *region = gx_memory_map_allocate(self->memory, array, bytes, contents, error);
    return region ? region->start : NULL;
}

/* Allocates and fills one array. A large array starts with its values on the device even if the
 * variant uploads it, and the host's memory for it is never used. */
static gboolean make_array(GxMappedArrays *self, guint index, GError **error)
{
    const GxOperation *operation = self->executor->point->operation;
    const GxArraySpec *spec = &operation->arrays[index];
    gsize bytes = (gsize)gx_point_array_bytes(self->executor->point, index);
    guint64 seed = self->executor->settings.seed;
    GxArrayContents contents = describe_contents(self, index, bytes);
    gboolean is_filled = has_initial_values(self, spec),
             is_copied = self->executor->point->variant->uploads && !contents.is_large;
    void **on_host = &self->call.host_arrays[index];
    if (bytes == 0)
        return TRUE;
    contents.is_filled = is_filled && !is_copied;
    contents.is_input = !operation->works_in_place && !spec->is_output;
    if (is_filled && contents.is_large && !spec->is_variable) {
        contents.fill = fill_part;
        contents.data =
            gx_input_filler_new(self->executor->point, index, self->executor->job, seed);
        g_ptr_array_add(self->inputs, contents.data);
    }
    if (!spec->is_variable) {
        *on_host = self->call.arrays[index] =
            allocate(self, describe_array(self, index), bytes, &contents, error);
        if (!*on_host)
            return FALSE;
    }
    if (self->executor->point->variant->uploads || spec->is_variable) {
        *on_host = gx_sparse_table_new(bytes);
        self->host_bytes[index] = bytes;
    }
    if (is_filled && !contents.fill)
        gx_input_fill(*on_host, self->executor->point, index, self->executor->job, seed);
    return TRUE;
}

static void add_variables(GxMappedArrays *self)
{
    FOR_EACH_PARAM (param, self->signature) {
        gsize bytes = 0, each = gx_types[param->type].size * param->width;
        void *start = param->kind == GX_PARAM_GLOBAL
                          ? gx_loaded_variant_variable(self->executor->loaded, param, &bytes)
                          : NULL;
        if (start)
            gx_memory_map_add(self->memory,
                              (GxTracedArray){g_strdup(param->name),
                                              {bytes > each, {bytes / each}},
                                              (gint64)each},
                              start, bytes)
                ->contents.is_filled = TRUE;
    }
}

/* A scratch array that holds whole copies of a two-dimensional output is shown in rows of the same
 * length. */
static GxTracedArray describe_scratch(const GxMappedArrays *self, gsize bytes)
{
    GxTracedArray array =
        describe_array(self, gx_operation_output(self->executor->point->operation));
    guint64 count = (bytes - 1) / array.element_bytes + 1, columns = array.shape.n[1];
    gboolean has_rows = array.shape.rank == 2 && count % (array.shape.n[0] * columns) == 0;
    g_free(array.name);
    return (GxTracedArray){g_strdup("scratch"),
                           has_rows ? (GxShape){2, {count / columns, columns}}
                                    : (GxShape){1, {count}},
                           array.element_bytes};
}

static gboolean make_arrays(GxMappedArrays *self, GError **error)
{
    gsize scratch = (gsize)gx_point_scratch_bytes(self->executor->point);
    for (guint i = 0; self->executor->point->operation->arrays[i].name; i++)
        if (!make_array(self, i, error))
            return FALSE;
    if (self->signature)
        add_variables(self);
    GxArrayContents contents =
        describe_contents(self, gx_operation_output(self->executor->point->operation), scratch);
    if (scratch > 0)
        self->call.scratch =
            allocate(self, describe_scratch(self, scratch), scratch, &contents, error);
    return scratch == 0 || self->call.scratch;
}

gboolean gx_mapped_arrays_bind(GxMappedArrays *arrays, const GxDevice *device, GError **error)
{
    const GxExecutor *executor = arrays->executor;
    arrays->call = (GxInvocation){executor->point, .backend = executor->backend, .device = device};
    arrays->inputs = g_ptr_array_new_with_free_func((GDestroyNotify)gx_input_filler_free);
    return make_arrays(arrays, error) &&
           gx_loaded_variant_bind(executor->loaded, &arrays->call, error);
}

void gx_mapped_arrays_clear(GxMappedArrays *arrays)
{
    for (guint i = 0; i < GX_MAX_ARRAYS; i++)
        if (arrays->host_bytes[i] > 0)
            gx_sparse_table_free(arrays->call.host_arrays[i], arrays->host_bytes[i]);
    g_clear_pointer(&arrays->inputs, g_ptr_array_unref);
}
