#include "cudart/inspect/launch-analysis.h"

#include "common/inspection/inspection-json.h"
#include "common/user-code/user-code.h"
#include "cudart/base/session.h"
#include "cudart/inspect/launch-memory.h"
#include "cudart/memory/allocations.h"
#include "engine/counter/counter.h"
#include "engine/tracer/tracer.h"

#include <glib/gi18n.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

#define PROGRESS_US 100000
#define HANDLER_STACK_BYTES ((gsize)1 << 20)

/* The trace that is under way, for the signal handler. */
static struct {
    const GxSnapshotQuestion *question;
    GxInspection *inspection;
    GxTracer *tracer;
} trace;

static GxKernel *load_kernel(const GxSnapshotQuestion *question, GxBackend *backend,
                             GxMemoryMap *memory, GError **error)
{
    const GxMessage *message = question->message;
    GxProgram *program = backend->load(backend, gx_message_blob(message), error);
    if (!program || !gx_launch_memory_add(question, backend, program, memory, error))
        return NULL;
    return backend->find_kernel(backend, program, gx_json_string(message->body, "entry", ""),
                                error);
}

static gboolean launch_kernel(const GxSnapshotLaunch *launch, GxBackend *backend, GxKernel *kernel,
                              GError **error)
{
    return backend->launch(backend, kernel,
                           &(GxLaunch){.grid = launch->grid,
                                       .block = launch->block,
                                       .shared_bytes = launch->shared_bytes,
                                       .arguments = launch->arguments},
                           error);
}

gboolean gx_launch_analysis_count(GxSnapshotQuestion *question, GError **error)
{
    GxCounter *counter = gx_counter_new();
    GxBackend *backend = gx_counter_backend(counter);
    GxKernel *kernel = load_kernel(question, backend, gx_counter_memory(counter), error);
    /* The first launch only tells the counter which launches there are. */
    if (!kernel || !launch_kernel(question->launch, backend, kernel, error))
        return FALSE;
    gx_counter_start(counter, FALSE);
    if (!launch_kernel(question->launch, backend, kernel, error))
        return FALSE;
    g_autoptr(GxMessage) message = gx_message_new("counts");
    gx_launch_counts_write(gx_counter_workload(counter)->launches->pdata[0], message->body);
    gx_snapshot_question_send(question, message);
    return TRUE;
}

static void on_progress(gint64 launch, double share, gpointer data)
{
    static gint64 sent_us;
    if (g_get_monotonic_time() < sent_us + PROGRESS_US)
        return;
    sent_us = g_get_monotonic_time();
    g_autoptr(GxMessage) message = gx_message_new("progress");
    gx_json_set_number(message->body, "share", share);
    gx_snapshot_question_send(trace.question, message);
}

static void send_inspection(const char *fault)
{
    gx_tracer_finish(trace.tracer, fault);
    g_free(trace.inspection->kernel);
    trace.inspection->kernel = g_strdup(trace.question->launch->kernel->name);
    JsonObject *unwritten = json_object_new();
    gx_launch_memory_explain_unwritten(trace.question, gx_tracer_memory(trace.tracer), unwritten);
    g_autoptr(GxMessage) message = gx_inspection_to_message(trace.inspection);
    json_object_set_object_member(message->body, "unwritten_arrays", unwritten);
    gx_snapshot_question_send(trace.question, message);
}

/* What was found before the fault is still sent. The program's own run of the launch explains the
 * fault. The process is lost in any case, so the handler may call anything. */
static void on_fault(int number)
{
    send_inspection(_("The kernel ended with a fault while it was traced."));
    _exit(0);
}

static void watch_faults(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigaltstack(&(stack_t){.ss_sp = g_malloc(HANDLER_STACK_BYTES), .ss_size = HANDLER_STACK_BYTES},
                NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(faults); i++)
        sigaction(faults[i],
                  &(struct sigaction){.sa_handler = on_fault,
                                      .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND)},
                  NULL);
}

static GxInspection *new_inspection(const GxSnapshotQuestion *question)
{
    const GxSnapshotLaunch *launch = question->launch;
    GxInspection *inspection = gx_inspection_new_empty();
    inspection->operation = g_strdup(GX_STANDALONE_KERNEL);
    inspection->variant = g_strdup(launch->kernel->name);
    inspection->description =
        g_strdup(gx_json_string(question->message->body, "description", launch->kernel->name));
    inspection->device = gx_device_copy(gx_session.device);
    inspection->grid = launch->grid;
    inspection->block = launch->block;
    inspection->size =
        (GxShape){1, {(guint64)(gx_shape_volume(&launch->grid) * gx_shape_volume(&launch->block))}};
    return inspection;
}

gboolean gx_launch_analysis_trace(GxSnapshotQuestion *question, GError **error)
{
    JsonObject *body = question->message->body;
    GxTracerSettings settings = {.progress = on_progress,
                                 .brief_share = fmax(gx_json_number(body, "brief_share"), 0),
                                 .has_other_memory = TRUE,
                                 .allows_harmless_faults = TRUE};
    for (int i = 0; i < gx_session.n_gpus; i++)
        settings.footprint += (double)gx_allocations_used_bytes(i);
    gx_fields_read(gx_trace_options_fields, &settings.options, body);
    settings.options.launch = 0;
    trace.question = question;
    trace.inspection = new_inspection(question);
    trace.tracer = gx_tracer_new(trace.inspection, &settings);
    GxBackend *backend = gx_tracer_backend(trace.tracer);
    GxKernel *kernel = load_kernel(question, backend, gx_tracer_memory(trace.tracer), error);
    if (!kernel)
        return FALSE;
    watch_faults();
    if (!launch_kernel(question->launch, backend, kernel, error))
        return FALSE;
    send_inspection(NULL);
    return TRUE;
}
