/* Serves an `exec` request: builds a whole program, runs it, and handles the client's controls
 * meanwhile. */
#include "common/cxx/diagnostic.h"
#include "common/util/error.h"
#include "runner/exec/exec-handlers.h"
#include "runner/exec/process/program-process.h"
#include "runner/exec/process/program-streams.h"
#include "runner/machine/local-machine.h"
#include "runner/requests/request-types.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define TICK_US 100000

static const GxDevice *choose_device(const GxExecJob *job, GError **error)
{
    const GxMachine *machine = gx_local_machine();
    const GxDevice *device = job->device     ? gx_machine_device(machine, job->device, error)
                             : job->gpus > 1 ? gx_local_emulator()
                                             : gx_machine_default_device(machine);
    if (device && device->kind == GX_DEVICE_CUDA && job->gpus > 1)
        return gx_refuse_null(error, _("--gpus is for the emulator. On real GPUs, a program can "
                                       "use all that the machine has."));
    return device;
}

static void send_phase(const GxExecSession *session, const char *phase)
{
    g_autoptr(GxMessage) reply = gx_message_new("phase");
    gx_json_set_string(reply->body, "phase", phase);
    json_object_set_object_member(reply->body, "device", gx_device_to_json(session->device));
    gx_exec_session_reply(session, reply);
}

static void send_messages(const GxExecSession *session, const char *log, gboolean has_failed)
{
    g_autoptr(GArray) messages = gx_diagnostics_new();
    g_autoptr(GxMessage) reply = gx_message_new("messages");
    gx_diagnostics_parse(messages, log, has_failed);
    gx_diagnostics_write(messages, reply->body);
    if (messages->len > 0)
        gx_exec_session_reply(session, reply);
}

static gboolean build(GxExecSession *session, GError **error)
{
    g_autoptr(GError) cause = NULL;
    send_phase(session, "building");
    gx_exec_handle_build(session);
    session->program =
        gx_exec_build(session->job, session->device, session->request->cancellable, &cause);
    if (session->program) {
        send_messages(session, session->program->log ? session->program->log : "", FALSE);
        return TRUE;
    }
    if (g_error_matches(cause, GX_ERROR, GX_ERROR_COMPILE)) {
        send_messages(session, cause->message, TRUE);
        return gx_fail(error, GX_ERROR_COMPILE, _("The program does not compile."));
    }
    if (!g_error_matches(cause, GX_ERROR, GX_ERROR_UNAVAILABLE)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    if (session->device->kind == GX_DEVICE_EMULATOR)
        return gx_refuse(error, "%s", cause->message);
    if (session->job->device)
        return gx_refuse(error, "%s %s", cause->message,
                         _("Or run the program on the emulator, with --device emulator."));
    gx_exec_session_remark(session, NULL, 0, "%s %s", cause->message,
                           _("Until then, programs run on the emulator."));
    session->device = gx_local_emulator();
    return build(session, error);
}

/* Returns the loader's first message: see cudart/base/session.h. */
static GxMessage *new_start_message(const GxExecSession *session)
{
    GxMessage *start = gx_message_new("start");
    json_object_set_object_member(start->body, "device", gx_device_to_json(session->device));
    json_object_set_int_member(start->body, "gpus", session->job->gpus);
    json_object_set_boolean_member(start->body, "no_inspect", session->job->no_inspect);
    JsonObject *code = gx_json_add_object(start->body, "code");
    GX_FOR_PTRS (const GxJob, source, session->job->sources) {
        g_autofree const char **names = gx_job_keys(source->code);
        for (const char **name = names; *name; name++) {
            g_autofree char *base = g_path_get_basename(*name);
            gx_json_set_string(code, base, g_hash_table_lookup(source->code, *name));
        }
    }
    g_ptr_array_add(start->blobs, g_bytes_ref(session->program->image));
    return start;
}

/* Waits a short time for a control, and handles it. */
static void serve_control(GxExecSession *session, GxProgramStreams *streams)
{
    g_autoptr(GxMessage) control = g_async_queue_timeout_pop(session->request->controls, TICK_US);
    g_autoptr(GError) error = NULL;
    if (!control || !gx_message_is(control, "control") ||
        gx_program_streams_control(streams, control) ||
        gx_exec_handle_control(session, control->body, &error))
        return;
    g_autoptr(GxMessage) refusal = gx_message_new("refusal");
    gx_json_set_string(refusal->body, "action", gx_json_string(control->body, "action", NULL));
    gx_json_set_string(refusal->body, "message", error->message);
    gx_exec_session_reply(session, refusal);
}

static gboolean run(GxExecSession *session, const GxProgramFolder *folder, GxMessage *start,
                    double timeout_s, GError **error)
{
    const GxRequest *request = session->request;
    int ends[3] = {-1, -1, -1};
    g_autoptr(GxProgramStreams) streams = gx_program_streams_new(request, ends, error);
    for (int i = 0; !streams && i < 3; i++)
        close(ends[i]);
    if (!streams)
        return FALSE;
    send_phase(session, "running");
    g_autoptr(GxProgramProcess) process =
        gx_program_process_start(session, folder, ends, start, timeout_s, error);
    if (!process)
        return FALSE;

    gint64 due_us = 0;
    while (!gx_program_process_has_ended(process) &&
           !g_cancellable_is_cancelled(request->cancellable)) {
        serve_control(session, streams);
        if (g_get_monotonic_time() < due_us)
            continue;
        due_us = g_get_monotonic_time() + TICK_US;
        gx_exec_handle_tick(session);
        gx_exec_session_flush(session);
    }
    gboolean is_stopped = !gx_program_process_has_ended(process);
    g_autoptr(GxMessage) end = gx_program_process_finish(process, error);
    if (!end)
        return FALSE;
    gx_program_streams_finish(streams);
    gx_exec_handle_end(session);
    gx_program_folder_send_back(folder, session);
    gx_exec_session_flush(session);
    gx_json_set_number(end->body, "duration_ms", session->duration_ms);
    gx_exec_session_reply(session, end);

    while (gx_json_flag(request->message->body, "stays_open") &&
           !g_cancellable_is_cancelled(request->cancellable))
        serve_control(session, streams);
    return !is_stopped || !g_cancellable_set_error_if_cancelled(request->cancellable, error);
}

/* Ends the wait for a control, so that a cancellation is seen at once. */
static void wake(GCancellable *cancellable, gpointer controls)
{
    g_async_queue_push(controls, gx_message_new("wake"));
}

gboolean gx_serve_exec(GxRequest *request, GError **error)
{
    double timeout_s = 0;
    g_autoptr(GxExecJob) job =
        gx_exec_job_from_json(gx_json_object(request->message->body, "job"), error);
    const GxDevice *device =
        job && gx_exec_job_check(job, &timeout_s, error) ? choose_device(job, error) : NULL;
    if (!device)
        return FALSE;
    g_autoptr(GxExecSession) session = gx_exec_session_new(request, g_steal_pointer(&job), device);
    g_autoptr(GxProgramFolder) folder =
        build(session, error) ? gx_program_folder_new(session, error) : NULL;
    if (!folder) {
        gx_exec_handle_close(session);
        return FALSE;
    }

    g_autoptr(GxMessage) start = new_start_message(session);
    GCancellable *cancellable = request->cancellable;
    gulong handler = g_cancellable_connect(cancellable, G_CALLBACK(wake), request->controls, NULL);
    gx_exec_handle_start(session, start);
    gboolean has_run = run(session, folder, start, timeout_s, error);
    gx_exec_handle_close(session);
    g_cancellable_disconnect(cancellable, handler);
    return has_run;
}
