#include "program/client/requests/inspect-request.h"

#include "common/inspection/inspection-json.h"
#include "common/user-code/user-code.h"

#include <glib/gi18n.h>

/* Returns a copy of the source file's text, or NULL. The compiler names a header without its
 * folder. */
static char *find_source(const GxJob *job, const char *operation, const char *file)
{
    g_autofree const char **names = gx_job_keys(job->code);
    for (const char **name = names; *name; name++) {
        g_autofree char *base = g_path_get_basename(*name);
        if (g_str_equal(base, file))
            return g_strdup(g_hash_table_lookup(job->code, *name));
    }
    if (g_str_equal(operation, GX_FORMULA_OPERATION))
        return g_strdup(gx_formula_body(job));

    const GxOperation *built_in = gx_operation_find(operation, NULL);
    char *text = built_in ? gx_operation_source(built_in, file) : NULL;
    for (const GxOperation *const *other = gx_operations; built_in && !text && *other; other++)
        text = gx_operation_source(*other, file);
    return text;
}

static void add_source(GxInspection *inspection, const GxJob *job, const char *file, gint64 line)
{
    char *text = line == 0 || g_hash_table_contains(inspection->sources, file)
                     ? NULL
                     : find_source(job, inspection->operation, file);
    if (text)
        g_hash_table_insert(inspection->sources, g_strdup(file), text);
}

/* The estimate covers launches that were not inspected, so its lines may be in other files. */
void gx_inspection_add_sources(GxInspection *inspection, const GxJob *job)
{
    GX_FOR_ALL (GxLineCounts, line, inspection->lines)
        add_source(inspection, job, line->file, line->line);
    if (!inspection->estimate)
        return;
    GX_FOR_ALL (GxLineShare, line, inspection->estimate->lines)
        add_source(inspection, job, line->file, line->line);
}

/* The text is translated where it is shown, since JSON stays in English. */
void gx_inspection_expect_no_more(GxInspection *inspection)
{
    if (!inspection->estimate && !inspection->no_estimate)
        inspection->no_estimate =
            g_strdup(N_("No estimate was asked for, or the inspection ended before it was made."));
}

static void on_reply(const GxMessage *reply, gpointer data)
{
    GxInspectRequest *self = data;
    g_autoptr(GError) error = NULL;
    if (gx_message_is(reply, "progress")) {
        self->launch = gx_json_int(reply->body, "launch", 0);
        self->share = CLAMP(gx_json_number(reply->body, "share"), 0, 1);
    } else if (gx_message_is(reply, "inspection") && !self->inspection && !self->message) {
        self->inspection = gx_inspection_from_message(reply, &error);
        self->message = error ? g_strdup(error->message) : NULL;
        if (self->inspection)
            gx_inspection_add_sources(self->inspection, self->job);
    } else if (gx_message_is(reply, "resources") && self->inspection) {
        gx_inspection_read_resources(self->inspection, reply->body);
    } else if (gx_message_is(reply, "estimate") && self->inspection) {
        gx_inspection_read_estimate(self->inspection, reply->body);
        gx_inspection_add_sources(self->inspection, self->job);
    } else if (gx_message_is(reply, "done")) {
        self->is_done = TRUE;
        if (self->inspection)
            gx_inspection_expect_no_more(self->inspection);
        self->outcome = self->message ? GX_OUTCOME_FAILED : gx_outcome_of(reply);
        self->message =
            self->message ? self->message : g_strdup(gx_json_string(reply->body, "message", NULL));
    }
    if (self->changed)
        self->changed(self, self->data);
}

GxInspectRequest *gx_inspect_request_start(GxClient *client, GxJob *job, guint kernel_index,
                                           const GxTraceOptions *options,
                                           GxInspectRequestFunc changed, gpointer data)
{
    GxMessage *message = gx_message_new("inspect");
    json_object_set_object_member(message->body, "job", gx_job_to_json(job, message->blobs));
    json_object_set_int_member(message->body, "side", kernel_index);
    gx_fields_write(gx_trace_options_fields, options, message->body);

    GxInspectRequest *self = g_new(GxInspectRequest, 1);
    *self = (GxInspectRequest){
        .client = client, .job = gx_job_ref(job), .changed = changed, .data = data};
    self->id = gx_client_request(client, message, on_reply, self);
    return self;
}

void gx_inspect_request_stop(GxInspectRequest *self)
{
    if (!self->is_done)
        gx_client_cancel(self->client, self->id);
}

void gx_inspect_request_free(GxInspectRequest *self)
{
    gx_inspect_request_stop(self);
    gx_client_forget(self->client, self->id);
    g_clear_pointer(&self->inspection, gx_inspection_unref);
    gx_job_unref(self->job);
    g_free(self->message);
    g_free(self);
}
