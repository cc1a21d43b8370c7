#include "runner/exec/exec-handlers.h"

#include "common/util/error.h"
#include "common/util/strv.h"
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
    {"finding", on_finding},
    {"remark", on_remark},
    {"progress", on_progress},
    {"records", on_records},
    {0},
};

static const struct {
    const char *name;
    gboolean (*handle)(GxExecSession *session, JsonObject *control, GError **error);
} actions[] = {
    {0},
};

void gx_exec_handle_start(GxExecSession *session, GxMessage *start)
{
    if (session->device->kind == GX_DEVICE_CUDA)
        session->recording = gx_gpu_recording_new(session);
}

void gx_exec_handle_message(GxExecSession *session, const GxMessage *message)
{
    int row = gx_find_row(messages, gx_json_string(message->body, "type", ""));
    if (row >= 0)
        messages[row].handle(session, message);
}

void gx_exec_handle_tick(GxExecSession *session)
{
}

void gx_exec_handle_end(GxExecSession *session)
{
    if (session->recording)
        gx_gpu_recording_finish(session->recording);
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
}
