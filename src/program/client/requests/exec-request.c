#include "program/client/requests/exec-request.h"

#include "program/client/requests/exec-files.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    guint id;
    GxReplyFunc func;
    gpointer data;
} PendingQuestion;

static GxMessage *new_control(const char *action)
{
    GxMessage *control = gx_message_new("control");
    gx_json_set_string(control->body, "action", action);
    return control;
}

/* The runner sends only so much output until it hears that the earlier has been taken. */
static void take_output(GxExecRequest *self, const GxMessage *reply)
{
    GBytes *bytes = gx_message_blob(reply);
    if (!bytes)
        return;
    if (self->options.output)
        self->options.output(bytes, gx_json_int(reply->body, "stream", 1) == 2, self->options.data);
    GxMessage *credit = new_control("credit");
    json_object_set_int_member(credit->body, "bytes", (gint64)g_bytes_get_size(bytes));
    gx_exec_request_control(self, credit);
}

static void read_state(GxExecRequest *self, const GxMessage *reply)
{
    JsonObject *body = reply->body;
    if (gx_message_is(reply, "phase")) {
        self->phase = g_str_equal(gx_json_string(body, "phase", ""), "running") ? GX_EXEC_RUNNING
                                                                                : GX_EXEC_BUILDING;
    } else if (gx_message_is(reply, "exit")) {
        self->phase = GX_EXEC_ENDED;
    } else if (gx_message_is(reply, "credit")) {
        self->pending_input -= MIN((gsize)gx_json_int(body, "bytes", 0), self->pending_input);
    } else if (gx_message_is(reply, "progress")) {
        self->launch = gx_json_int(body, "launch", 0);
        self->share = CLAMP(gx_json_number(body, "share"), 0, 1);
        g_free(self->kernel);
        self->kernel = g_strdup(gx_json_string(body, "kernel", NULL));
    } else if (gx_message_is(reply, "done")) {
        self->outcome = self->message ? GX_OUTCOME_FAILED : gx_outcome_of(reply);
        if (!self->message)
            self->message = g_strdup(gx_json_string(body, "message", NULL));
    }
}

/* Returns a copy of the question, whose `func` is NULL if there is no such question. */
static PendingQuestion find_question(GxExecRequest *self, gint64 id, gboolean removes)
{
    for (guint i = 0; i < self->questions->len; i++) {
        PendingQuestion question = g_array_index(self->questions, PendingQuestion, i);
        if (question.id != id)
            continue;
        if (removes)
            g_array_remove_index(self->questions, i);
        return question;
    }
    return (PendingQuestion){0};
}

/* Ends one question at a time, since its function may free the request. */
static gboolean refuse_question(gpointer data)
{
    GxExecRequest *self = data;
    if (self->questions->len == 0) {
        g_clear_pointer(&self->refusing, g_source_unref);
        return G_SOURCE_REMOVE;
    }
    PendingQuestion question = g_array_index(self->questions, PendingQuestion, 0);
    g_array_remove_index(self->questions, 0);
    g_autoptr(GxMessage) end = gx_message_new("answered");
    gx_json_set_string(end->body, "outcome", "refused");
    gx_json_set_string(end->body, "message",
                       _("The launches of this run are no longer kept. Run the program again."));
    question.func(end, question.data);
    return G_SOURCE_CONTINUE;
}

static void refuse_questions_if_done(GxExecRequest *self)
{
    if (self->outcome == GX_OUTCOME_RUNNING || self->refusing || self->questions->len == 0)
        return;
    self->refusing = g_idle_source_new();
    g_source_set_callback(self->refusing, refuse_question, self, NULL);
    g_source_attach(self->refusing, g_main_context_get_thread_default());
}

static void on_reply(const GxMessage *reply, gpointer data)
{
    GxExecRequest *self = data;
    g_autoptr(GError) error = NULL;
    if (json_object_has_member(reply->body, "question")) {
        PendingQuestion question = find_question(self, gx_json_int(reply->body, "question", 0),
                                                 gx_message_is(reply, "answered"));
        if (question.func)
            question.func(reply, question.data);
        return;
    }
    if (gx_message_is(reply, "output"))
        take_output(self, reply);
    if (gx_message_is(reply, "file") && gx_client_get_name(self->client))
        gx_exec_files_store(self->report, reply);
    if (!self->message && !gx_exec_report_update(self->report, reply, &error)) {
        self->message = g_strdup(error->message);
        gx_exec_request_stop(self);
    }
    read_state(self, reply);
    refuse_questions_if_done(self);
    if (self->options.changed)
        self->options.changed(self, reply, self->options.data);
}

GxExecRequest *gx_exec_request_start(GxClient *client, GxExecJob *job,
                                     const GxExecRequestOptions *options)
{
    GxMessage *message = gx_message_new("exec");
    JsonObject *body = message->body;
    json_object_set_object_member(body, "job", gx_exec_job_to_json(job));
    json_object_set_boolean_member(body, "stdin_is_terminal", options->stdin_is_terminal);
    json_object_set_boolean_member(body, "stdout_is_terminal", options->stdout_is_terminal);
    json_object_set_boolean_member(body, "merges_output", options->merges_output);
    json_object_set_boolean_member(body, "stays_open", options->stays_open);

    GxExecRequest *self = g_new(GxExecRequest, 1);
    *self = (GxExecRequest){
        .report = gx_exec_report_new(job), .share = NAN, .client = client, .options = *options};
    if (gx_client_get_name(client))
        gx_exec_files_attach(self->report, message);
    self->questions = g_array_new(FALSE, FALSE, sizeof(PendingQuestion));
    self->id = gx_client_request(client, message, on_reply, self);
    return self;
}

void gx_exec_request_control(GxExecRequest *self, GxMessage *control)
{
    gx_client_control(self->client, self->id, control);
}

guint gx_exec_request_ask(GxExecRequest *self, GxMessage *control, GxReplyFunc func, gpointer data)
{
    PendingQuestion question = {.id = ++self->n_questions, .func = func, .data = data};
    g_array_append_val(self->questions, question);
    json_object_set_int_member(control->body, "question", question.id);
    gx_exec_request_control(self, control);
    refuse_questions_if_done(self);
    return question.id;
}

void gx_exec_request_withdraw(GxExecRequest *self, guint question)
{
    if (!find_question(self, question, TRUE).func)
        return;
    GxMessage *control = new_control("cancel-question");
    json_object_set_int_member(control->body, "question", question);
    gx_exec_request_control(self, control);
}

void gx_exec_request_send_input(GxExecRequest *self, const void *bytes, gsize length)
{
    GxMessage *control = new_control("input");
    g_ptr_array_add(control->blobs, g_bytes_new(bytes, length));
    self->pending_input += length;
    gx_exec_request_control(self, control);
}

void gx_exec_request_end_input(GxExecRequest *self)
{
    gx_exec_request_control(self, new_control("end-input"));
}

void gx_exec_request_stop(GxExecRequest *self)
{
    if (self->outcome == GX_OUTCOME_RUNNING)
        gx_client_cancel(self->client, self->id);
}

void gx_exec_request_free(GxExecRequest *self)
{
    gx_exec_request_stop(self);
    gx_client_forget(self->client, self->id);
    if (self->refusing)
        g_source_destroy(self->refusing);
    g_clear_pointer(&self->refusing, g_source_unref);
    g_array_unref(self->questions);
    gx_exec_report_unref(self->report);
    g_free(self->message);
    g_free(self->kernel);
    g_free(self);
}
