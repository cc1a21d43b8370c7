#include "common/exec/exec-report.h"

#include "common/cxx/diagnostic.h"

#include <math.h>

const GxField gx_exec_remark_fields[] = {GX_FIELD(GxExecRemark, STRING, text),
                                         GX_FIELD(GxExecRemark, STRING, file),
                                         GX_FIELD(GxExecRemark, INT, line),
                                         {0}};

static void clear_remark(gpointer remark)
{
    gx_fields_clear(gx_exec_remark_fields, remark);
}

GxExecReport *gx_exec_report_new(GxExecJob *job)
{
    GxExecReport *report = g_rc_box_new(GxExecReport);
    *report = (GxExecReport){
        .job = gx_exec_job_ref(job),
        .messages = gx_diagnostics_new(),
        .events = g_array_new(FALSE, FALSE, sizeof(GxExecEvent)),
        .strings = g_ptr_array_new_with_free_func(g_free),
        .launches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)gx_exec_launch_free),
        .findings = gx_findings_new(),
        .remarks = g_array_new(FALSE, TRUE, sizeof(GxExecRemark)),
        .exit_status = -1};
    g_ptr_array_add(report->strings, NULL);
    g_array_set_clear_func(report->remarks, clear_remark);
    return report;
}

GxExecReport *gx_exec_report_ref(GxExecReport *report)
{
    return g_rc_box_acquire(report);
}

static void clear_report(gpointer data)
{
    GxExecReport *report = data;
    gx_exec_job_unref(report->job);
    g_clear_pointer(&report->device, gx_device_free);
    g_array_unref(report->messages);
    g_array_unref(report->events);
    g_ptr_array_unref(report->strings);
    g_hash_table_unref(report->launches);
    g_array_unref(report->findings);
    g_array_unref(report->remarks);
    g_free(report->ending);
}

void gx_exec_report_unref(GxExecReport *report)
{
    g_rc_box_release_full(report, clear_report);
}

static gboolean is_valid(const GxExecReport *report, const GxExecEvent *event)
{
    return event->kind < GX_N_EVENT_KINDS && event->direction < GX_N_COPY_DIRECTIONS &&
           event->name > 0 && event->name < report->strings->len &&
           event->file < report->strings->len && event->line <= G_MAXINT && event->start_ms >= 0 &&
           event->end_ms >= event->start_ms && isfinite(event->end_ms);
}

static gboolean add_events(GxExecReport *report, const GxMessage *reply, GError **error)
{
    for (guint i = 0; i < gx_json_length(reply->body, "strings"); i++) {
        const char *string = gx_json_string_at(reply->body, "strings", i);
        if (!string)
            return gx_json_refuse(error, "strings");
        g_ptr_array_add(report->strings, g_strdup(string));
    }
    gsize length = 0;
    const GxExecEvent *events =
        gx_message_blob(reply) ? g_bytes_get_data(gx_message_blob(reply), &length) : NULL;
    gsize count = length / sizeof *events;
    if (length % sizeof *events != 0 || report->events->len + count > GX_EXEC_MAX_EVENTS)
        return gx_json_refuse(error, "blobs");
    for (gsize i = 0; i < count; i++) {
        if (!is_valid(report, &events[i]))
            return gx_json_refuse(error, "blobs");
        g_array_append_val(report->events, events[i]);
        report->duration_ms = MAX(report->duration_ms, events[i].end_ms);
    }
    report->events_left_out = gx_json_int(reply->body, "left_out", 0);
    return TRUE;
}

static gboolean update_launch(GxExecReport *report, const GxMessage *reply, GError **error)
{
    gint64 number = gx_json_int(reply->body, "number", 0);
    if (number < 1 || number > G_MAXUINT32)
        return gx_json_refuse(error, "number");
    if (!gx_exec_report_launch(report, number))
        g_hash_table_insert(report->launches, GUINT_TO_POINTER(number), gx_exec_launch_new(number));
    return gx_exec_launch_update(gx_exec_report_launch(report, number), reply, error);
}

static gboolean replace_findings(GxExecReport *report, JsonObject *reply, GError **error)
{
    g_array_set_size(report->findings, 0);
    gx_findings_read(report->findings, reply);
    GX_FOR_ALL (const GxFinding, finding, report->findings)
        if (!finding->kind || !finding->message) {
            g_array_set_size(report->findings, 0);
            return gx_json_refuse(error, "findings");
        }
    return TRUE;
}

static void read_exit(GxExecReport *report, JsonObject *reply)
{
    double duration_ms = gx_json_number(reply, "duration_ms");
    if (duration_ms > report->duration_ms && report->events_left_out == 0)
        report->duration_ms = duration_ms;
    report->exit_status = CLAMP(gx_json_int(reply, "exit_status", 1), 0, 255);
    report->timed_out = gx_json_flag(reply, "timed_out");
    g_free(report->ending);
    report->ending = g_strdup(gx_json_string(reply, "ending", NULL));
}

gboolean gx_exec_report_update(GxExecReport *report, const GxMessage *reply, GError **error)
{
    JsonObject *body = reply->body;
    if (gx_message_is(reply, "events"))
        return add_events(report, reply, error);
    if (gx_message_is(reply, "launch"))
        return update_launch(report, reply, error);
    if (gx_message_is(reply, "findings"))
        return replace_findings(report, body, error);

    if (gx_message_is(reply, "phase") && !report->device) {
        report->device = gx_device_from_json(gx_json_object(body, "device"));
    } else if (gx_message_is(reply, "messages")) {
        gx_diagnostics_read(report->messages, body);
    } else if (gx_message_is(reply, "remark") && gx_json_string(body, "text", NULL)) {
        GxExecRemark remark = {0};
        gx_fields_read(gx_exec_remark_fields, &remark, body);
        g_array_append_val(report->remarks, remark);
    } else if (gx_message_is(reply, "exit")) {
        read_exit(report, body);
    }
    return TRUE;
}

const char *gx_exec_report_string(const GxExecReport *report, guint32 index)
{
    return report->strings->pdata[index];
}

GxExecLaunch *gx_exec_report_launch(const GxExecReport *report, guint number)
{
    return g_hash_table_lookup(report->launches, GUINT_TO_POINTER(number));
}

const GxExecEvent *gx_exec_report_find_call(const GxExecReport *report, const GxExecEvent *work)
{
    GX_FOR_ALL (const GxExecEvent, event, report->events)
        if (event->kind == GX_EVENT_CALL && event->call == work->call && work->call > 0)
            return event;
    return NULL;
}
