#include "ops/script.h"

#include "core/error.h"

#include <glib/gi18n.h>

typedef struct {
    GxPhase phase;
    guint stream;
    GxKernel *kernel; /* NULL for a copy, or for a clear, which also has no `from` */
    GxKernelCall call;
    void *to;
    const void *from;
    gsize bytes;
    GxParameters *parameters; /* for a user's kernel; they replace the call's arguments */
} Step;

typedef struct {
    void *memory;
    gsize bytes;
} Table;

struct GxScript {
    GxBackend *backend;
    GxProgram *program;
    const GxCode *code;
    const GxPoint *point;
    GxKernelCall described;
    GHashTable *kernels; /* entry → GxKernel */
    GArray *steps, *tables, *textures;
    guint stream;
    gboolean has_streams, marking;
    GError *error; /* the first error; once it is set, launches and uploads are ignored */
};

GxKernelValue gx_kernel_real(GxType type, double value)
{
    if (type == GX_TYPE_I32)
        return (GxKernelValue){.i32 = (int)value};
    return type == GX_TYPE_F32 ? (GxKernelValue){.f32 = (float)value}
                               : (GxKernelValue){.f64 = value};
}

GxScript *gx_script_new(GxBackend *backend, GxProgram *program, const GxCode *code,
                        const GxPoint *point, const GxKernelValue *described_arguments)
{
    GxScript *script = g_new0(GxScript, 1);
    *script = (GxScript){backend,
                         program,
                         code,
                         point,
                         {point->operation->entry, point->grid, point->block},
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         g_array_new(FALSE, FALSE, sizeof(Step)),
                         g_array_new(FALSE, FALSE, sizeof(Table)),
                         g_array_new(FALSE, FALSE, sizeof(guint64))};
    memcpy(script->described.arguments, described_arguments, sizeof script->described.arguments);
    return script;
}

void gx_script_free(GxScript *script)
{
    GxBackend *backend = script->backend;
    for (guint i = 0; i < script->textures->len; i++)
        backend->release_texture(backend, g_array_index(script->textures, guint64, i));
    for (guint i = 0; i < script->tables->len; i++) {
        const Table *table = &g_array_index(script->tables, Table, i);
        backend->release(backend, table->memory, table->bytes);
    }
    for (guint i = 0; i < script->steps->len; i++)
        g_free(g_array_index(script->steps, Step, i).parameters);
    g_hash_table_unref(script->kernels);
    g_array_unref(script->steps);
    g_array_unref(script->tables);
    g_array_unref(script->textures);
    g_clear_error(&script->error);
    g_free(script);
}

GxKernelCall gx_script_described_call(const GxScript *script)
{
    return script->described;
}

void gx_script_launch(GxScript *script, const GxKernelCall *call)
{
    if (script->error)
        return;
    const char *entry = call->entry ? call->entry : script->described.entry;
    Step step = {GX_PHASE_KERNEL, script->stream, g_hash_table_lookup(script->kernels, entry),
                 *call};
    if (!step.kernel) {
        step.kernel = script->backend->find_kernel(
            script->backend, script->program, gx_code_name(script->code, entry), &script->error);
        g_hash_table_insert(script->kernels, g_strdup(entry), step.kernel);
    }
    step.call.grid = gx_shape_pad(call->grid.rank > 0 ? &call->grid : &script->described.grid);
    step.call.block = gx_shape_pad(call->block.rank > 0 ? &call->block : &script->described.block);
    if (script->point->variant->bindings)
        step.parameters = gx_code_bind(script->code, script->point, call->arguments);
    step.call.shared_bytes = MAX(
        call->shared_bytes, gx_code_shared_bytes(script->point, call->arguments, &step.call.block));
    g_array_append_val(script->steps, step);
}

void gx_script_clear(GxScript *script, void *memory, gsize bytes)
{
    g_array_append_vals(script->steps, &(Step){GX_PHASE_KERNEL, .to = memory, .bytes = bytes}, 1);
}

void gx_script_copy(GxScript *script, void *to, const void *from, gsize bytes, GxCopy direction)
{
    GxPhase phase = direction == GX_COPY_UPLOAD     ? GX_PHASE_UPLOAD
                    : direction == GX_COPY_DOWNLOAD ? GX_PHASE_DOWNLOAD
                                                    : GX_PHASE_KERNEL;
    g_array_append_vals(script->steps,
                        &(Step){phase, script->stream, .to = to, .from = from, .bytes = bytes}, 1);
}

void gx_script_use_stream(GxScript *script, guint stream)
{
    g_return_if_fail(stream <= GX_MAX_STREAMS);
    script->stream = stream;
    script->has_streams |= stream > 0;
}

void gx_script_set_symbol(GxScript *script, const char *name, const void *data, gsize bytes)
{
    GxBackend *backend = script->backend;
    gsize room = 0;
    void *variable = script->error ? NULL
                                   : backend->find_symbol(backend, script->program,
                                                          gx_code_name(script->code, name), &room,
                                                          &script->error);
    if (variable && room < bytes)
        g_set_error(&script->error, GX_ERROR, GX_ERROR_FAILED,
                    _("The variable “%s” holds %s, but needs %s."), name,
                    gx_format_bytes((double)room).text, gx_format_bytes((double)bytes).text);
    else if (variable)
        backend->copy(backend, variable, data, bytes, GX_COPY_UPLOAD, &script->error);
}

const void *gx_script_table(GxScript *script, const void *data, gsize bytes)
{
    GxBackend *backend = script->backend;
    Table table = {script->error ? NULL : backend->allocate(backend, bytes, &script->error), bytes};
    if (table.memory) {
        g_array_append_val(script->tables, table);
        backend->copy(backend, table.memory, data, bytes, GX_COPY_UPLOAD, &script->error);
    }
    return table.memory;
}

GxKernelValue gx_script_texture(GxScript *script, const GxTexture *texture)
{
    guint64 object =
        script->error ? 0 : script->backend->bind_texture(script->backend, texture, &script->error);
    if (object)
        g_array_append_val(script->textures, object);
    return (GxKernelValue){.texture = object};
}

gboolean gx_script_check(const GxScript *script, GError **error)
{
    if (script->error)
        g_propagate_error(error, g_error_copy(script->error));
    return !script->error;
}

static gboolean play_step(GxBackend *backend, Step *step, GError **error)
{
    if (!step->kernel)
        return step->from ? backend->queue_copy(backend, step->to, step->from, step->bytes,
                                                step->stream, error)
                          : backend->fill(backend, step->to, 0, step->bytes / 4, error);

    void *arguments[GX_MAX_ARGUMENTS];
    for (guint i = 0; i < GX_MAX_ARGUMENTS; i++)
        arguments[i] = &step->call.arguments[i];
    GxLaunch launch = {step->call.grid, step->call.block, step->call.shared_bytes,
                       step->parameters ? step->parameters->addresses : arguments, step->stream};
    return backend->launch(backend, step->kernel, &launch, error);
}

gboolean gx_script_play(GxScript *script, GError **error)
{
    GxBackend *backend = script->backend;
    for (guint i = 0; i < script->steps->len; i++) {
        Step *step = &g_array_index(script->steps, Step, i);
        if (!play_step(backend, step, error) ||
            (script->marking && !backend->mark(backend, i + 1, step->stream, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean play_with_marks(gpointer data, GError **error)
{
    GxScript *script = data;
    script->marking = TRUE;
    gboolean played =
        script->backend->mark(script->backend, 0, 0, error) && gx_script_play(script, error);
    script->marking = FALSE;
    return played;
}

/* Estimates when a command started, because an event tells only when it ended. It started once its
 * stream was free, and also the engine that it needs: the copy engine for its direction, or the
 * SMs. */
static double start_of(const GxResult *result, guint index)
{
    const GxSpan *span = &result->timeline[index];
    double start = 0;
    for (guint i = 0; i < result->n_spans; i++) {
        const GxSpan *other = &result->timeline[i];
        if (other->stream == span->stream
                ? i < index
                : other->phase == span->phase && other->end_ms < span->end_ms)
            start = MAX(start, other->end_ms);
    }
    return MIN(start, span->end_ms);
}

gboolean gx_script_trace(GxScript *script, GxResult *result, GError **error)
{
    G_STATIC_ASSERT(GX_MAX_SPANS < GX_MAX_MARKS);
    GxBackend *backend = script->backend;
    double ms = 0;
    if (!script->has_streams || script->steps->len > GX_MAX_SPANS)
        return TRUE;
    if (!backend->time(backend, play_with_marks, script, FALSE, &ms, error))
        return FALSE;

    for (guint i = 0; i < script->steps->len; i++) {
        const Step *step = &g_array_index(script->steps, Step, i);
        result->timeline[i] = (GxSpan){step->phase, step->stream};
        if (!backend->read_mark(backend, i + 1, &result->timeline[i].end_ms, error))
            return FALSE;
    }
    result->n_spans = script->steps->len;
    for (guint i = 0; i < result->n_spans; i++)
        result->timeline[i].start_ms = start_of(result, i);
    return TRUE;
}
