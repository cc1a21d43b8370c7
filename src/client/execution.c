#include "client/execution.h"

#include "core/error.h"
#include "core/names.h"

#include <glib/gi18n.h>

static void finish(GxExecution *execution, GxOutcome outcome, const char *message)
{
    execution->outcome = outcome;
    execution->message = g_strdup(message);
    execution->current = NULL;
}

GxOutcome gx_outcome_of(const GxMessage *done)
{
    static const char *const outcomes[] = {"finished", "cancelled", "refused", NULL};
    int index = gx_names_find(outcomes, gx_json_string(done->body, "outcome", NULL));
    return index < 0 ? GX_OUTCOME_FAILED : GX_OUTCOME_FINISHED + index;
}

static void read_done(GxExecution *execution, const GxMessage *done)
{
    GxOutcome outcome = gx_outcome_of(done);
    finish(execution, outcome,
           gx_json_string(done->body, "message",
                          outcome >= GX_OUTCOME_REFUSED ? _("The runner gave no reason.") : NULL));
}

static gboolean read_result(GxExecution *execution, guint index, const GxMessage *reply,
                            GError **error)
{
    g_autoptr(GxResult) result =
        gx_result_from_json(gx_json_object(reply->body, "result"), execution->report->job, error);
    if (!result)
        return FALSE;
    if (gx_point_compare(&result->point, &gx_report_entry(execution->report, index)->point) != 0)
        return gx_fail(
            error, GX_ERROR_PROTOCOL,
            _("The runner ran a point that was not asked for. Its devices may have changed; "
              "start the program again."));
    gx_report_set_result(execution->report, index, g_steal_pointer(&result));
    execution->n_done++;
    execution->news = GX_NEWS_RESULT;
    return TRUE;
}

static gboolean read_curve(GxExecution *execution, GxEntry *entry, const GxMessage *reply,
                           GError **error)
{
    execution->news = GX_NEWS_CURVE;
    if (!entry->curve)
        entry->curve = gx_point_new_curve(&entry->point);
    GBytes *columns = gx_message_blob(reply);
    return (columns &&
            gx_curve_unpack(entry->curve, (guint)gx_json_int(reply->body, "first", 0), columns)) ||
           gx_fail(error, GX_ERROR_PROTOCOL, _("The runner sent a damaged curve."));
}

static gboolean read_previews(GxExecution *execution, guint index, const GxMessage *reply,
                              GError **error)
{
    GxEntry *entry = gx_report_entry(execution->report, index);
    g_autoptr(GPtrArray) previews = gx_preview_list_new();
    for (guint i = 0; i < gx_json_length(reply->body, "arrays"); i++) {
        g_autoptr(GxPreview) preview =
            gx_preview_read(gx_json_object_at(reply->body, "arrays", i),
                            i < reply->blobs->len ? reply->blobs->pdata[i] : NULL, NULL);
        if (!preview || !gx_preview_fits(preview, &entry->point))
            return gx_fail(error, GX_ERROR_PROTOCOL, _("The runner sent a damaged preview."));
        g_ptr_array_add(previews, g_steal_pointer(&preview));
    }
    gx_report_set_previews(execution->report, index, previews);
    double busy_lanes = gx_json_number(reply->body, "busy_lanes");
    entry->busy_lanes = busy_lanes > 0 && busy_lanes <= 1 ? busy_lanes : 0;
    return TRUE;
}

static gboolean read_array(GxExecution *execution, const GxEntry *entry, const GxMessage *reply,
                           GError **error)
{
    g_autoptr(GxArray) array = gx_array_read(reply->body, gx_message_blob(reply), error);
    guint fetch = (guint)gx_json_int(reply->body, "fetch", -1);
    if (array && fetch < execution->options.n_fetches)
        execution->options.fetched(&entry->point, fetch, array, execution->options.data);
    return array != NULL;
}

/* Ignores unknown kinds of reply, which a newer runner may send. */
static gboolean read_news(GxExecution *execution, const GxMessage *reply, GError **error)
{
    guint index = (guint)gx_json_int(reply->body, "index", -1);
    if (index >= execution->report->entries->len)
        return TRUE;
    GxEntry *entry = gx_report_entry(execution->report, index);

    if (gx_message_is(reply, "result"))
        return read_result(execution, index, reply, error);
    if (gx_message_is(reply, "curve"))
        return read_curve(execution, entry, reply, error);
    if (gx_message_is(reply, "preview"))
        return read_previews(execution, index, reply, error);
    if (gx_message_is(reply, "array"))
        return read_array(execution, entry, reply, error);
    if (gx_message_is(reply, "started"))
        execution->current = &entry->point;
    return TRUE;
}

static void abandon(GxExecution *execution)
{
    gx_execution_stop(execution);
    gx_client_forget(execution->client, execution->id);
}

static void on_reply(const GxMessage *reply, gpointer data)
{
    GxExecution *execution = data;
    g_autoptr(GError) error = NULL;
    execution->news = GX_NEWS_NONE;
    if (gx_message_is(reply, "done")) {
        read_done(execution, reply);
    } else if (!read_news(execution, reply, &error)) {
        abandon(execution);
        finish(execution, GX_OUTCOME_FAILED, error->message);
    }
    if (execution->options.changed)
        execution->options.changed(execution, execution->options.data);
}

static guint ask_for_skipped(GxMessage *request, const GxReport *report)
{
    json_object_set_boolean_member(gx_json_object(request->body, "job"), "force", TRUE);
    JsonArray *only = gx_json_add_array(request->body, "only");
    for (guint i = 0; i < report->entries->len; i++)
        if (gx_entry_was_too_long(gx_report_entry(report, i)))
            json_array_add_int_element(only, i);
    return json_array_get_length(only);
}

GxExecution *gx_execution_start(GxClient *client, GxReport *report,
                                const GxExecutionOptions *options)
{
    GxMessage *request = gx_message_new("run");
    json_object_set_object_member(request->body, "job",
                                  gx_job_to_json(report->job, request->blobs));
    JsonArray *fetches = gx_json_add_array(request->body, "fetch");
    for (guint i = 0; i < options->n_fetches; i++) {
        JsonObject *fetch = json_object_new();
        gx_json_set_string(fetch, "name", options->fetches[i].name);
        json_object_set_int_member(fetch, "first", (gint64)options->fetches[i].first);
        json_object_set_int_member(fetch, "end", (gint64)options->fetches[i].end);
        json_array_add_object_element(fetches, fetch);
    }

    GxExecution *execution = g_new0(GxExecution, 1);
    execution->report = gx_report_ref(report);
    execution->n_total =
        options->only_skipped ? ask_for_skipped(request, report) : report->entries->len;
    execution->client = client;
    execution->options = *options;
    execution->id = gx_client_request(client, request, on_reply, execution);
    return execution;
}

void gx_execution_stop(GxExecution *execution)
{
    if (execution->outcome == GX_OUTCOME_RUNNING)
        gx_client_cancel(execution->client, execution->id);
}

void gx_execution_wait(GxExecution *execution)
{
    while (execution->outcome == GX_OUTCOME_RUNNING)
        g_main_context_iteration(g_main_context_get_thread_default(), TRUE);
}

void gx_execution_free(GxExecution *execution)
{
    abandon(execution);
    gx_report_unref(execution->report);
    g_free(execution->message);
    g_free(execution);
}
