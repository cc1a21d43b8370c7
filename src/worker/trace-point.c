#include "worker/trace-point.h"

#include "common/inspection/inspection-json.h"
#include "engine/tracer/tracer.h"
#include "worker/execute/console-capture.h"
#include "worker/execute/crash-handler.h"
#include "worker/execute/mapped-arrays.h"

#define PROGRESS_MS 100
/* A sampled trace fills all the arrays beforehand if together they are no larger than this. */
#define SMALL_FOOTPRINT (8 << 20)

/* One inspection in progress. */
typedef struct {
    GxChannel *runner;
    GxPoint point;
    GxInspection *inspection;
    GxTracer *tracer;
    GxExecutor executor;
    const GxCompiledCode *code; /* belongs to the loaded variant */
    GxMappedArrays arrays;
    double progress_sent_ms;
} Session;

static void clear_session(Session *self)
{
    gx_executor_clear(&self->executor);
    if (self->tracer)
        self->executor.backend->close(self->executor.backend);
    g_clear_pointer(&self->inspection, gx_inspection_unref);
    gx_mapped_arrays_clear(&self->arrays);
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

/* Sends the inspection. `fault` and `place` are NULL if the kernels ran to their end. */
static void send_inspection(const char *fault, const GxSourceLine *place, gpointer data)
{
    Session *self = data;
    gx_tracer_finish(self->tracer, fault);
    gx_compiled_code_restore_name(self->code, &self->inspection->kernel);
    g_autoptr(GxMessage) message = gx_inspection_to_message(self->inspection);
    json_object_set_boolean_member(message->body, "backend_lost", fault != NULL);
    gx_json_set_string(message->body, "file", place ? place->file : NULL);
    json_object_set_int_member(message->body, "line", place ? place->line : 0);
    gx_channel_send(self->runner, message, NULL, NULL);
}

gboolean gx_trace_point(const GxExecutor *base, GxChannel *runner, const GxMessage *request,
                        GError **error)
{
    g_auto(Session) self = {.runner = runner, .executor = *base};
    g_autoptr(GxDevice) device = gx_device_from_json(gx_json_object(request->body, "device"));
    if (!gx_point_read(&self.point, gx_json_object(request->body, "point"), base->job, error))
        return FALSE;
    GxTracerSettings tracing = {.footprint = gx_point_footprint(&self.point), on_progress, &self};
    gx_fields_read(gx_trace_options_fields, &tracing.options, request->body);
    self.inspection = gx_inspection_new(&self.point, device);
    self.tracer = gx_tracer_new(self.inspection, &tracing);
    self.executor.backend = gx_tracer_backend(self.tracer);
    self.executor.point = &self.point;

    GxCompiledCode *code = gx_compiled_code_read(request->body, request->blobs);
    self.code = code;
    gx_console_mute();
    self.arrays = (GxMappedArrays){.executor = &self.executor,
                                   .memory = gx_tracer_memory(self.tracer),
                                   .signature = code->signature,
                                   .fills_on_demand = !tracing.options.full &&
                                                      tracing.footprint > SMALL_FOOTPRINT};
    if (!gx_executor_load(&self.executor, code, error) ||
        !gx_mapped_arrays_bind(&self.arrays, device, error))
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
