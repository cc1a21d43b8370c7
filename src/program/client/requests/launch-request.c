#include "program/client/requests/launch-request.h"

#include "common/inspection/inspection-json.h"
#include "program/client/requests/inspect-request.h"

static void clear_argument(gpointer data)
{
    GxLaunchArgument *argument = data;
    g_free(argument->name);
    g_free(argument->type);
    g_free(argument->value);
    g_clear_pointer(&argument->before, gx_preview_unref);
    g_clear_pointer(&argument->after, gx_preview_unref);
}

/* Returns NULL if the entry has no preview, or a damaged one. */
static GxPreview *read_preview(const GxMessage *reply, JsonObject *entry)
{
    gint64 blob = gx_json_int(entry, "blob", -1);
    JsonObject *object = gx_json_object(entry, "preview");
    return object && blob >= 0 && blob < reply->blobs->len
               ? gx_preview_read(object, reply->blobs->pdata[blob], NULL)
               : NULL;
}

static void read_arguments(GxLaunchRequest *self, const GxMessage *reply)
{
    guint count = gx_json_length(reply->body, "arguments");
    gboolean is_after = gx_json_flag(reply->body, "after");
    if (!self->arguments && !is_after) {
        self->arguments = g_array_new(FALSE, FALSE, sizeof(GxLaunchArgument));
        g_array_set_clear_func(self->arguments, clear_argument);
        for (guint i = 0; i < count; i++) {
            JsonObject *entry = gx_json_object_at(reply->body, "arguments", i);
            GxLaunchArgument argument = {.name = g_strdup(gx_json_string(entry, "name", "")),
                                         .type = g_strdup(gx_json_string(entry, "declared", "")),
                                         .value = g_strdup(gx_json_string(entry, "value", "")),
                                         .before = read_preview(reply, entry)};
            g_array_append_val(self->arguments, argument);
        }
    }
    for (guint i = 0; is_after && self->arguments && i < MIN(count, self->arguments->len); i++) {
        GxLaunchArgument *argument = &g_array_index(self->arguments, GxLaunchArgument, i);
        if (argument->before && !argument->after)
            argument->after = read_preview(reply, gx_json_object_at(reply->body, "arguments", i));
    }
}

static void read_inspection(GxLaunchRequest *self, const GxMessage *reply)
{
    g_autoptr(GError) error = NULL;
    if (gx_message_is(reply, "inspection") && !self->inspection && !self->message) {
        self->inspection = gx_inspection_from_message(reply, &error);
        self->message = error ? g_strdup(error->message) : NULL;
    } else if (gx_message_is(reply, "resources") && self->inspection) {
        gx_inspection_read_resources(self->inspection, reply->body);
    } else if (gx_message_is(reply, "estimate") && self->inspection) {
        gx_inspection_read_estimate(self->inspection, reply->body);
    }
    if (self->inspection)
        GX_FOR_PTRS (const GxJob, source, self->session->report->job->sources)
            gx_inspection_add_sources(self->inspection, source);
}

static void on_reply(const GxMessage *reply, gpointer data)
{
    GxLaunchRequest *self = data;
    if (gx_message_is(reply, "progress")) {
        self->share = CLAMP(gx_json_number(reply->body, "share"), 0, 1);
    } else if (gx_message_is(reply, "chosen-launch")) {
        self->launch = gx_json_int(reply->body, "launch", 1) - 1;
        g_free(self->substitution);
        self->substitution = g_strdup(gx_json_string(reply->body, "substitution", NULL));
    } else if (gx_message_is(reply, "arguments")) {
        read_arguments(self, reply);
    } else if (gx_message_is(reply, "answered")) {
        self->is_done = TRUE;
        if (self->inspection)
            gx_inspection_expect_no_more(self->inspection);
        self->outcome = self->message ? GX_OUTCOME_FAILED : gx_outcome_of(reply);
        if (!self->message)
            self->message = g_strdup(gx_json_string(reply->body, "message", NULL));
    } else {
        read_inspection(self, reply);
    }
    if (self->changed)
        self->changed(self, self->data);
}

/* Takes ownership of `control`. */
static GxLaunchRequest *start(GxExecRequest *session, GxMessage *control, const char *action,
                              gint64 launch, GxLaunchRequestFunc changed, gpointer data)
{
    gx_json_set_string(control->body, "action", action);
    json_object_set_int_member(control->body, "launch", launch + 1);
    GxLaunchRequest *self = g_new(GxLaunchRequest, 1);
    *self =
        (GxLaunchRequest){.launch = launch, .session = session, .changed = changed, .data = data};
    self->id = gx_exec_request_ask(session, control, on_reply, self);
    return self;
}

GxLaunchRequest *gx_launch_request_inspect(GxExecRequest *session, gint64 launch,
                                           const GxTraceOptions *options,
                                           GxLaunchRequestFunc changed, gpointer data)
{
    GxMessage *control = gx_message_new("control");
    gx_fields_write(gx_trace_options_fields, options, control->body);
    return start(session, control, "inspect-launch", launch, changed, data);
}

GxLaunchRequest *gx_launch_request_arguments(GxExecRequest *session, gint64 launch, guint width,
                                             guint height, guint64 columns,
                                             GxLaunchRequestFunc changed, gpointer data)
{
    GxMessage *control = gx_message_new("control");
    json_object_set_int_member(control->body, "width", width);
    json_object_set_int_member(control->body, "height", height);
    json_object_set_int_member(control->body, "columns", (gint64)columns);
    return start(session, control, "launch-arguments", launch, changed, data);
}

void gx_launch_request_free(GxLaunchRequest *self)
{
    if (!self->is_done)
        gx_exec_request_withdraw(self->session, self->id);
    g_clear_pointer(&self->inspection, gx_inspection_unref);
    g_clear_pointer(&self->arguments, g_array_unref);
    g_free(self->substitution);
    g_free(self->message);
    g_free(self);
}
