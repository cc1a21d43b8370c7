#include "engine/operation/command-list.h"

#include "common/util/error.h"

typedef struct {
    GxPhase phase;
    guint stream;
    GxKernel *kernel; /* NULL for a copy, or for a clear, which also has no `from` */
    GxKernelCall call;
    void *to;
    const void *from;
    gsize bytes;
    GxPackedArgs *parameters; /* for a user's kernel; they replace the call's arguments */
} Command;

typedef struct {
    void *memory;
    gsize bytes;
} Allocation;

struct GxCommandList {
    GxBackend *backend;
    GxProgram *program;
    const GxCompiledCode *code;
    const GxPoint *point;
    GxKernelCall described;
    GHashTable *kernels; /* entry → GxKernel */
    GArray *steps, *allocations, *textures;
    guint stream;
    gboolean has_streams, marking;
    GError *error; /* the first error; once it is set, launches and uploads are ignored */
};

GxKernelValue gx_kernel_real(GxType type, double value)
{
    GxKernelValue real = {0};
    gx_type_store(type, &real, 0, value);
    return real;
}

GxCommandList *gx_command_list_new(GxBackend *backend, GxProgram *program,
                                   const GxCompiledCode *code, const GxPoint *point,
                                   const GxKernelValue *described_arguments)
{
    GxCommandList *list = g_new0(GxCommandList, 1);
    *list = (GxCommandList){.backend = backend,
                            .program = program,
                            .code = code,
                            .point = point,
                            .described = {point->operation->entry, point->grid, point->block},
                            .kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .steps = g_array_new(FALSE, FALSE, sizeof(Command)),
                            .allocations = g_array_new(FALSE, FALSE, sizeof(Allocation)),
                            .textures = g_array_new(FALSE, FALSE, sizeof(guint64))};
    memcpy(list->described.arguments, described_arguments, sizeof list->described.arguments);
    return list;
}

void gx_command_list_free(GxCommandList *list)
{
    GxBackend *backend = list->backend;
    GX_FOR_ALL (const guint64, texture, list->textures)
        backend->release_texture(backend, *texture);
    GX_FOR_ALL (const Allocation, table, list->allocations)
        backend->release(backend, table->memory, table->bytes);
    GX_FOR_ALL (Command, step, list->steps)
        g_free(step->parameters);
    g_hash_table_unref(list->kernels);
    g_array_unref(list->steps);
    g_array_unref(list->allocations);
    g_array_unref(list->textures);
    g_clear_error(&list->error);
    g_free(list);
}

GxKernelCall gx_command_list_default_call(const GxCommandList *list)
{
    return list->described;
}

void gx_command_list_launch(GxCommandList *list, const GxKernelCall *call)
{
    if (list->error)
        return;
    call = call ? call : &list->described;
    const char *entry = call->entry ? call->entry : list->described.entry;
    Command step = {GX_PHASE_KERNEL, list->stream, g_hash_table_lookup(list->kernels, entry),
                    *call};
    if (!step.kernel) {
        step.kernel = list->backend->find_kernel(
            list->backend, list->program, gx_compiled_code_symbol(list->code, entry), &list->error);
        g_hash_table_insert(list->kernels, g_strdup(entry), step.kernel);
    }
    step.call.grid = gx_shape_pad(call->grid.rank > 0 ? &call->grid : &list->described.grid);
    step.call.block = gx_shape_pad(call->block.rank > 0 ? &call->block : &list->described.block);
    if (list->point->variant->bindings)
        step.parameters = gx_compiled_code_pack_args(list->code, list->point, call->arguments);
    step.call.shared_bytes =
        MAX(call->shared_bytes,
            gx_dynamic_shared_bytes(list->point, call->arguments, &step.call.block));
    g_array_append_val(list->steps, step);
}

void gx_command_list_clear(GxCommandList *list, void *memory, gsize bytes)
{
    g_array_append_vals(list->steps, &(Command){GX_PHASE_KERNEL, .to = memory, .bytes = bytes}, 1);
}

void gx_command_list_copy(GxCommandList *list, void *to, const void *from, gsize bytes,
                          GxCopy direction)
{
    GxPhase phase = direction == GX_COPY_UPLOAD     ? GX_PHASE_UPLOAD
                    : direction == GX_COPY_DOWNLOAD ? GX_PHASE_DOWNLOAD
                                                    : GX_PHASE_KERNEL;
    g_array_append_vals(list->steps,
                        &(Command){phase, list->stream, .to = to, .from = from, .bytes = bytes}, 1);
}

void gx_command_list_use_stream(GxCommandList *list, guint stream)
{
    g_return_if_fail(stream <= GX_MAX_STREAMS);
    list->stream = stream;
    list->has_streams |= stream > 0;
}

void gx_command_list_set_symbol(GxCommandList *list, const char *name, const void *data,
                                gsize bytes)
{
    GxBackend *backend = list->backend;
    gsize room = 0;
    void *variable = list->error ? NULL
                                 : backend->find_symbol(backend, list->program,
                                                        gx_compiled_code_symbol(list->code, name),
                                                        &room, &list->error);
    if (variable && room < bytes)
        g_set_error(&list->error, GX_ERROR, GX_ERROR_FAILED,
                    _("The variable “%s” holds %s, but needs %s."), name,
                    gx_format_bytes((double)room).text, gx_format_bytes((double)bytes).text);
    else if (variable)
        backend->copy(backend, variable, data, bytes, GX_COPY_UPLOAD, &list->error);
}

const void *gx_command_list_constant_data(GxCommandList *list, const void *data, gsize bytes)
{
    GxBackend *backend = list->backend;
    Allocation table = {list->error ? NULL : backend->allocate(backend, bytes, &list->error),
                        bytes};
    if (table.memory) {
        g_array_append_val(list->allocations, table);
        backend->copy(backend, table.memory, data, bytes, GX_COPY_UPLOAD, &list->error);
    }
    return table.memory;
}

GxKernelValue gx_command_list_texture(GxCommandList *list, const GxTexture *texture)
{
    guint64 object =
        list->error ? 0 : list->backend->bind_texture(list->backend, texture, &list->error);
    if (object)
        g_array_append_val(list->textures, object);
    return (GxKernelValue){.texture = object};
}

gboolean gx_command_list_check(const GxCommandList *list, GError **error)
{
    if (list->error)
        g_propagate_error(error, g_error_copy(list->error));
    return !list->error;
}

static gboolean run_step(GxBackend *backend, Command *step, GError **error)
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

gboolean gx_command_list_run(GxCommandList *list, GError **error)
{
    GxBackend *backend = list->backend;
    for (guint i = 0; i < list->steps->len; i++) {
        Command *step = &g_array_index(list->steps, Command, i);
        if (!run_step(backend, step, error) ||
            (list->marking && !backend->record_event(backend, i + 1, step->stream, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean run_with_events(gpointer data, GError **error)
{
    GxCommandList *list = data;
    list->marking = TRUE;
    gboolean played =
        list->backend->record_event(list->backend, 0, 0, error) && gx_command_list_run(list, error);
    list->marking = FALSE;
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

gboolean gx_command_list_time_steps(GxCommandList *list, GxResult *result, GError **error)
{
    G_STATIC_ASSERT(GX_MAX_SPANS < GX_MAX_EVENTS);
    GxBackend *backend = list->backend;
    double ms = 0;
    if (!list->has_streams || list->steps->len > GX_MAX_SPANS)
        return TRUE;
    if (!backend->time(backend, run_with_events, list, FALSE, &ms, error))
        return FALSE;

    for (guint i = 0; i < list->steps->len; i++) {
        const Command *step = &g_array_index(list->steps, Command, i);
        result->timeline[i] = (GxSpan){step->phase, step->stream};
        if (!backend->read_event(backend, i + 1, &result->timeline[i].end_ms, error))
            return FALSE;
    }
    result->n_spans = list->steps->len;
    for (guint i = 0; i < result->n_spans; i++)
        result->timeline[i].start_ms = start_of(result, i);
    return TRUE;
}
