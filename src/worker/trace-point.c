#include "worker/trace-point.h"

#include "common/inspection/inspection-json.h"
#include "common/job/input-source.h"
#include "engine/tracer/tracer.h"
#include "worker/execute/console-capture.h"
#include "worker/execute/crash-handler.h"
#include "worker/execute/input-filler.h"

#define PROGRESS_MS 100
/* A sampled trace fills an array beforehand only if all the arrays together are within
 * SMALL_FOOTPRINT, or that array is within SMALL_ARRAY_BYTES. Others are filled on demand. */
#define SMALL_FOOTPRINT (8 << 20)
#define SMALL_ARRAY_BYTES (256 << 10)

/* One inspection in progress. */
typedef struct {
    GxChannel *runner;
    GxPoint point;
    GxInspection *inspection;
    GxTracer *tracer;
    GxExecutor executor;
    const GxCompiledCode *code; /* belongs to the loaded variant */
    GxInvocation call;
    GPtrArray *host_arrays;
    GPtrArray *inputs; /* a GxInputFiller for each large array */
    gboolean is_large; /* whether large arrays are filled only on demand */
    double progress_sent_ms;
} Session;

static void clear_session(Session *self)
{
    gx_executor_clear(&self->executor);
    if (self->tracer)
        self->executor.backend->close(self->executor.backend);
    g_clear_pointer(&self->inspection, gx_inspection_unref);
    g_ptr_array_unref(self->host_arrays);
    g_ptr_array_unref(self->inputs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, clear_session)

static void on_progress(gint64 launch, double share, gpointer data)
{
    Session *self = data;
    if (gx_now_ms() < self->progress_sent_ms + PROGRESS_MS)
        return;
    self->progress_sent_ms = gx_now_ms();
    g_autoptr(GxMessage) message = gx_message_new("progress");
    json_object_set_int_member(message->body, "launch", launch);
    gx_json_set_number(message->body, "share", share);
    gx_channel_send(self->runner, message, NULL, NULL);
}

/* A user's kernel is exported by a number. This replaces the number with the kernel's name. */
static void name_kernel(Session *self)
{
    JsonObject *names = self->code->names;
    char **kernel = &self->inspection->kernel;
    g_autoptr(GList) entries = names && *kernel ? json_object_get_members(names) : NULL;
    for (GList *each = entries; each; each = each->next) {
        if (g_str_equal(gx_json_string(names, each->data, ""), *kernel)) {
            g_free(*kernel);
            *kernel = g_strdup(each->data);
            return;
        }
    }
}

/* Sends the inspection. `fault` and `place` are NULL if the kernels ran to their end. */
static void send_inspection(const char *fault, const GxSourceLine *place, gpointer data)
{
    Session *self = data;
    gx_tracer_finish(self->tracer, fault);
    name_kernel(self);
    g_autoptr(GxMessage) message = gx_inspection_to_message(self->inspection);
    json_object_set_boolean_member(message->body, "backend_lost", fault != NULL);
    gx_json_set_string(message->body, "file", place ? place->file : NULL);
    json_object_set_int_member(message->body, "line", place ? place->line : 0);
    gx_channel_send(self->runner, message, NULL, NULL);
}

/* Describes an array in the elements that the kernel sees, so that a float4 is one element. */
static GxTracedArray describe_array(const Session *self, guint index)
{
    const GxArraySpec *spec = &self->point.operation->arrays[index];
    const GxKernelParam *param = self->point.operation->works_in_place && self->code->signature
                                     ? gx_signature_find_param(self->code->signature, spec->name)
                                     : NULL;
    GxTracedArray array = {.name = g_strdup(spec->name),
                           .shape = gx_point_array_shape(&self->point, index),
                           .element_bytes =
                               (gint64)gx_types[gx_point_array_type(&self->point, index)].size,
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

static gboolean has_initial_values(const Session *self, const GxArraySpec *spec)
{
    const char *source = g_hash_table_lookup(self->executor.job->inputs, spec->name);
    if (!self->point.operation->works_in_place && spec->is_output)
        return FALSE;
    return !gx_input_is_empty(source ? source : spec->source);
}

static void fill_part(void *start, gsize first, gsize end, gpointer input)
{
    gx_input_fill_bytes(input, start, first, end);
}

static GxArrayContents describe_contents(const Session *self, guint index, gsize bytes)
{
    return (GxArrayContents){.has_integers =
                                 gx_type_is_integer(gx_point_array_type(&self->point, index)),
                             .is_large = self->is_large && bytes > SMALL_ARRAY_BYTES};
}

/* Allocates and fills one array. A variant that uploads a large array gets the same memory for host
 * and device, and so copies nothing. */
static gboolean make_array(Session *self, guint index, GError **error)
{
    const GxOperation *operation = self->point.operation;
    const GxArraySpec *spec = &operation->arrays[index];
    gsize bytes = (gsize)gx_point_array_bytes(&self->point, index);
    guint64 seed = self->executor.settings.seed;
    GxArrayContents contents = describe_contents(self, index, bytes);
    gboolean is_filled = has_initial_values(self, spec),
             is_copied = self->point.variant->uploads && !contents.is_large;
    void **on_host = &self->call.host_arrays[index];
    if (bytes == 0)
        return TRUE;
    contents.is_filled = is_filled && !is_copied;
    contents.is_input = !operation->works_in_place && !spec->is_output;
    if (is_filled && contents.is_large && !spec->is_variable) {
        contents.fill = fill_part;
        contents.data = gx_input_filler_new(&self->point, index, self->executor.job, seed);
        g_ptr_array_add(self->inputs, contents.data);
    }
    if (!spec->is_variable) {
        *on_host = self->call.arrays[index] =
            gx_tracer_allocate(self->tracer, describe_array(self, index), bytes, &contents, error);
        if (!*on_host)
            return FALSE;
    }
    if (is_copied || spec->is_variable) {
        *on_host = g_malloc0(bytes);
        g_ptr_array_add(self->host_arrays, *on_host);
    }
    if (is_filled && !contents.fill)
        gx_input_fill(*on_host, &self->point, index, self->executor.job, seed);
    return TRUE;
}

static void add_variables(Session *self)
{
    FOR_EACH_PARAM (param, self->code->signature) {
        gsize bytes = 0, each = gx_types[param->type].size * param->width;
        void *start = param->kind == GX_PARAM_GLOBAL
                          ? gx_loaded_variant_variable(self->executor.loaded, param, &bytes)
                          : NULL;
        if (start)
            gx_tracer_add_variable(self->tracer,
                                   (GxTracedArray){g_strdup(param->name),
                                                   {bytes > each, {bytes / each}},
                                                   (gint64)each},
                                   start, bytes);
    }
}

/* A scratch array that holds whole copies of a two-dimensional output is shown in rows of the same
 * length. */
static GxTracedArray describe_scratch(const Session *self, gsize bytes)
{
    GxTracedArray array = describe_array(self, gx_operation_output(self->point.operation));
    guint64 count = (bytes - 1) / array.element_bytes + 1, columns = array.shape.n[1];
    gboolean has_rows = array.shape.rank == 2 && count % (array.shape.n[0] * columns) == 0;
    g_free(array.name);
    return (GxTracedArray){g_strdup("scratch"),
                           has_rows ? (GxShape){2, {count / columns, columns}}
                                    : (GxShape){1, {count}},
                           array.element_bytes};
}

static gboolean make_arrays(Session *self, GError **error)
{
    gsize scratch = (gsize)gx_point_scratch_bytes(&self->point);
    for (guint i = 0; self->point.operation->arrays[i].name; i++)
        if (!make_array(self, i, error))
            return FALSE;
    if (self->code->signature)
        add_variables(self);
    GxArrayContents contents =
        describe_contents(self, gx_operation_output(self->point.operation), scratch);
    if (scratch > 0)
        self->call.scratch = gx_tracer_allocate(self->tracer, describe_scratch(self, scratch),
                                                scratch, &contents, error);
    return scratch == 0 || self->call.scratch;
}

gboolean gx_trace_point(const GxExecutor *base, GxChannel *runner, const GxMessage *request,
                        GError **error)
{
    g_auto(Session) self = {
        .runner = runner,
        .executor = *base,
        .host_arrays = g_ptr_array_new_with_free_func(g_free),
        .inputs = g_ptr_array_new_with_free_func((GDestroyNotify)gx_input_filler_free)};
    g_autoptr(GxDevice) device = gx_device_from_json(gx_json_object(request->body, "device"));
    if (!gx_point_read(&self.point, gx_json_object(request->body, "point"), base->job, error))
        return FALSE;
    GxTracerSettings tracing = {.footprint = gx_point_footprint(&self.point), on_progress, &self};
    gx_fields_read(gx_trace_options_fields, &tracing.options, request->body);
    self.is_large = !tracing.options.full && tracing.footprint > SMALL_FOOTPRINT;
    self.inspection = gx_inspection_new(&self.point, device);
    self.tracer = gx_tracer_new(self.inspection, &tracing);
    self.executor.backend = gx_tracer_backend(self.tracer);
    self.executor.point = &self.point;
    self.call = (GxInvocation){&self.point, .backend = self.executor.backend, .device = device};

    GxCompiledCode *code = gx_compiled_code_read(request->body, request->blobs);
    self.code = code;
    gx_console_mute();
    if (!gx_executor_load(&self.executor, code, error) || !make_arrays(&self, error) ||
        !gx_loaded_variant_bind(self.executor.loaded, &self.call, error))
        return FALSE;

    gx_crash_handler_watch_with(send_inspection, &self);
    /* The tracer limits its own steps, so only a timeout that the user has set applies. */
    gx_executor_set_timeout(&self.executor, base->settings.timeout_s > 0 &&
                                                gx_json_flag(request->body, "has_timeout"));
    gboolean ran = gx_loaded_variant_run(self.executor.loaded, error);
    gx_executor_set_timeout(&self.executor, 0);
    gx_crash_handler_watch(NULL);
    if (ran)
        send_inspection(NULL, NULL, &self);
    return ran;
}
