#include "runner/exec/exec-handlers.h"

#include "common/util/error.h"
#include "common/util/strv.h"
#include "runner/exec/emulated-run.h"
#include "runner/exec/gpu/gpu-recording.h"

#include <glib/gi18n.h>

static void on_finding(GxExecSession *session, const GxMessage *message)
{
    gx_exec_session_add_findings(session, message->body);
}

static void on_remark(GxExecSession *session, const GxMessage *message)
{
    JsonObject *body = message->body;
    gx_exec_session_remark(session, gx_json_string(body, "file", NULL),
                           gx_json_int(body, "line", 0), "%s", gx_json_string(body, "text", ""));
}

static void on_crash(GxExecSession *session, const GxMessage *message)
{
    session->explained_signal = (int)gx_json_int(message->body, "signal", 0);
}

static void on_progress(GxExecSession *session, const GxMessage *message)
{
    JsonObject *body = message->body;
    gx_exec_session_set_progress(session, gx_json_int(body, "launch", 0),
                                 gx_json_string(body, "kernel", NULL),
                                 gx_json_number(body, "share"));
}

static void on_records(GxExecSession *session, const GxMessage *message)
{
    if (session->recording && gx_message_blob(message))
        gx_gpu_recording_add(session->recording, gx_message_blob(message));
}

/* The messages that arrive on descriptor 3: from the loader, or from a program on a GPU. A question
 * is answered on the session's `channel`. */
static const struct {
    const char *name;
    void (*handle)(GxExecSession *session, const GxMessage *message);
} messages[] = {
    {"finding", on_finding},   {"remark", on_remark},   {"crash", on_crash},
    {"progress", on_progress}, {"records", on_records}, {0},
};

static const GxKeptLaunches *kept_launches(const GxExecSession *session)
{
    return session->emulated_run ? gx_emulated_run_kept(session->emulated_run) : NULL;
}

static gboolean inspect_launch(GxExecSession *session, JsonObject *control, GError **error)
{
    gx_launch_questions_inspect(session, kept_launches(session), control);
    return TRUE;
}

static gboolean describe_arguments(GxExecSession *session, JsonObject *control, GError **error)
{
    gx_launch_questions_arguments(session, kept_launches(session), control);
    return TRUE;
}

/* The question has seen this control while it waited in the queue. */
static gboolean cancel_question(GxExecSession *session, JsonObject *control, GError **error)
{
    return TRUE;
}

static const struct {
    const char *name;
    gboolean (*handle)(GxExecSession *session, JsonObject *control, GError **error);
} actions[] = {
    {"inspect-launch", inspect_launch},
    {"launch-arguments", describe_arguments},
    {"cancel-question", cancel_question},
    {0},
};

void gx_exec_handle_build(GxExecSession *session)
{
    if (session->device->kind == GX_DEVICE_EMULATOR)
        session->emulated_run = gx_emulated_run_new(session);
}

void gx_exec_handle_start(GxExecSession *session, GxMessage *start)
{
    if (session->emulated_run)
        gx_emulated_run_start(session->emulated_run, start);
    if (session->device->kind == GX_DEVICE_CUDA)
        session->recording = gx_gpu_recording_new(session);
}

void gx_exec_handle_message(GxExecSession *session, const GxMessage *message)
{
    int row = gx_find_row(messages, gx_json_string(message->body, "type", ""));
    if (row >= 0)
        messages[row].handle(session, message);
    else if (session->emulated_run)
        gx_emulated_run_handle(session->emulated_run, message);
}

void gx_exec_handle_tick(GxExecSession *session)
{
    if (session->emulated_run)
        gx_emulated_run_show_progress(session->emulated_run);
}

void gx_exec_handle_end(GxExecSession *session)
{
    if (session->recording)
        gx_gpu_recording_finish(session->recording);
    if (session->emulated_run)
        gx_emulated_run_finish(session->emulated_run);
}

gboolean gx_exec_handle_control(GxExecSession *session, JsonObject *control, GError **error)
{
    const char *name = gx_json_string(control, "action", "");
    int row = gx_find_row(actions, name);
    return row >= 0 ? actions[row].handle(session, control, error)
                    : gx_refuse(error, _("There is no action “%s”."), name);
}

void gx_exec_handle_close(GxExecSession *session)
{
    g_clear_pointer(&session->recording, gx_gpu_recording_free);
    g_clear_pointer(&session->emulated_run, gx_emulated_run_free);
}
