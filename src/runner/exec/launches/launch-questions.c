#include "runner/exec/launches/launch-questions.h"

#include "common/inspection/inspection-json.h"
#include "common/util/error.h"
#include "runner/exec/launches/launch-tracer.h"

#include <glib/gi18n.h>

typedef struct {
    GxExecSession *session;
    const GxKeptLaunches *kept;
    JsonObject *control;
    gint64 id;
    GxLaunchSample *sample;
    gboolean is_cancelled;
} Question;

static void reply(const Question *self, GxMessage *message)
{
    json_object_set_int_member(message->body, "question", self->id);
    gx_exec_session_reply(self->session, message);
}

/* Looks among the controls that wait for one that cancels the question. */
static gboolean is_cancelled(Question *self)
{
    GAsyncQueue *controls = self->session->request->controls;
    g_async_queue_lock(controls);
    for (int left = g_async_queue_length_unlocked(controls); left > 0; left--) {
        GxMessage *control = g_async_queue_pop_unlocked(controls);
        self->is_cancelled |=
            g_str_equal(gx_json_string(control->body, "action", ""), "cancel-question") &&
            gx_json_int(control->body, "question", 0) == self->id;
        g_async_queue_push_unlocked(controls, control);
    }
    g_async_queue_unlock(controls);
    return self->is_cancelled |= g_cancellable_is_cancelled(self->session->request->cancellable);
}

/* Returns the launch's own sample if that has a snapshot. Otherwise it returns the latest earlier
 * one with the same configuration and arguments, or else the latest of the same kernel. */
static GxLaunchSample *choose_sample(const GxKeptLaunches *kept, gint64 launch, GError **error)
{
    if (!kept)
        return gx_refuse_null(error, _("Launches can be inspected once a program has ended on the "
                                       "emulator."));
    if (launch < 1 || launch > kept->of_launches->len)
        return gx_refuse_null(error, _("The program has made no launch %s."),
                              gx_format_count((double)launch).text);
    const GxLaunchSample *model = kept->of_launches->pdata[launch - 1];
    GxLaunchSample *alike = NULL, *any = NULL;
    GX_FOR_PTRS (GxLaunchSample, each, kept->samples) {
        if (!model || each->first != model->first || each->launch > launch ||
            !gx_launch_sample_has_snapshot(each, FALSE))
            continue;
        any = each;
        if (each == model || (each->reason == GX_SNAPSHOT_REPEAT && each->like == model))
            alike = each;
    }
    if (!any)
        return gx_refuse_null(error, _("No copy of the program’s memory was kept for this kernel, "
                                       "since that would have taken too much time or memory."));
    return alike ? alike : any;
}

static void send_choice(const Question *self, gint64 launch)
{
    g_autoptr(GxMessage) message = gx_message_new("chosen-launch");
    json_object_set_int_member(message->body, "launch", self->sample->launch);
    if (launch != self->sample->launch)
        gx_json_set_string(message->body, "substitution",
                           gx_text(_("The program’s memory was not kept for launch %s. This is "
                                     "launch %s, an earlier launch of the same kernel."),
                                   gx_format_count((double)launch).text,
                                   gx_format_count((double)self->sample->launch).text)
                               .text);
    reply(self, message);
}

static void pass_progress_on(GxMessage *message, gpointer data)
{
    Question *self = data;
    reply(self, message);
    if (is_cancelled(self))
        gx_launch_sample_interrupt(self->sample);
}

static GxMessage *ask(Question *self, GxMessage *question, gboolean is_after, GError **error)
{
    return gx_launch_sample_ask(self->sample, question,
                                &(GxAskOptions){.is_after = is_after,
                                                .cancellable = self->session->request->cancellable,
                                                .progress = pass_progress_on,
                                                .data = self},
                                error);
}

/* Returns the registers, or 0. */
static gint64 send_resources(const Question *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GxMessage) message = gx_message_new("resources");
    gx_kernel_modules_write_resources(self->kept->modules, self->sample, self->session->device,
                                      message->body, &error);
    gint64 registers = gx_json_int(message->body, "registers", 0);
    if (registers == 0)
        gx_json_set_string(message->body, "no_registers",
                           error
                               ? error->message
                               : _("This NVRTC leaves the last step for this card to its driver."));
    reply(self, message);
    return registers;
}

/* A kernel with faults has no meaningful time. */
static void send_estimate(const Question *self, JsonObject *inspection, gint64 registers)
{
    g_autoptr(GError) error = NULL;
    gboolean has_fault =
        gx_json_length(inspection, "findings") > 0 || gx_json_string(inspection, "stopped", NULL);
    g_autoptr(GxEstimate) estimate =
        has_fault
            ? NULL
            : gx_launch_counter_estimate(self->kept->counter, self->sample, registers, &error);
    g_autoptr(GxMessage) message = gx_message_new("estimate");
    gx_estimate_write(estimate, message->body);
    if (!estimate)
        gx_json_set_string(message->body, "no_estimate",
                           error ? error->message
                                 : _("The kernel has a fault, which must be fixed first."));
    reply(self, message);
}

/* The tracer does not check memory outside the allocations. The launch's real run has. */
static void add_host_pointers(const Question *self, JsonObject *inspection)
{
    g_autoptr(GArray) findings = gx_findings_new();
    gx_exec_session_copy_findings(self->session, GX_FINDING_HOST_POINTER, self->sample->file,
                                  self->sample->line, findings);
    gx_findings_read(findings, inspection);
    gx_findings_write(findings, inspection);
}

static gboolean inspect(Question *self, GError **error)
{
    GxTraceOptions options = {0};
    gx_fields_read(gx_trace_options_fields, &options, self->control);
    g_autoptr(GxMessage) question =
        gx_launch_tracer_new_question(self->kept->modules, self->sample, error);
    if (!question)
        return FALSE;
    gx_fields_write(gx_trace_options_fields, &options, question->body);
    g_autoptr(GxMessage) answer = ask(self, question, FALSE, error);
    if (!answer)
        return FALSE;
    add_host_pointers(self, answer->body);
    gx_json_set_string(answer->body, "type", "inspection");
    reply(self, answer);
    if (options.only_block || options.watches || is_cancelled(self))
        return TRUE;
    gint64 registers = send_resources(self);
    if (!is_cancelled(self))
        send_estimate(
            self, answer->body,
            CLAMP(options.registers > 0 ? options.registers : registers, 0, GX_MAX_REGISTERS));
    return TRUE;
}

static gboolean describe_arguments(Question *self, GError **error)
{
    g_autoptr(GxMessage) question =
        gx_kernel_modules_new_question(self->kept->modules, self->sample, "arguments", error);
    if (!question)
        return FALSE;
    static const char *const members[] = {"width", "height", "columns"};
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set_int_member(question->body, members[i],
                                   CLAMP(gx_json_int(self->control, members[i], 0), 0, G_MAXINT));
    for (int is_after = 0; is_after <= gx_launch_sample_has_snapshot(self->sample, TRUE);
         is_after++) {
        g_autoptr(GxMessage) answer = ask(self, question, is_after, error);
        if (!answer)
            return FALSE;
        gx_json_set_string(answer->body, "type", "arguments");
        json_object_set_boolean_member(answer->body, "after", is_after);
        reply(self, answer);
    }
    return TRUE;
}

static void answer(Question *self, gboolean (*send_answers)(Question *self, GError **error))
{
    g_autoptr(GError) error = NULL;
    gint64 launch = gx_json_int(self->control, "launch", 0);
    self->id = gx_json_int(self->control, "question", 0);
    self->sample = is_cancelled(self) ? NULL : choose_sample(self->kept, launch, &error);
    if (self->sample) {
        send_choice(self, launch);
        send_answers(self, &error);
    }
    g_autoptr(GxMessage) end = gx_message_new("answered");
    gboolean is_refused = g_error_matches(error, GX_ERROR, GX_ERROR_INVALID);
    gx_json_set_string(end->body, "outcome",
                       self->is_cancelled ? "cancelled"
                       : is_refused       ? "refused"
                       : error            ? "failed"
                                          : "finished");
    gx_json_set_string(end->body, "message", error && !self->is_cancelled ? error->message : NULL);
    reply(self, end);
}

void gx_launch_questions_inspect(GxExecSession *session, const GxKeptLaunches *kept,
                                 JsonObject *control)
{
    answer(&(Question){.session = session, .kept = kept, .control = control}, inspect);
}

void gx_launch_questions_arguments(GxExecSession *session, const GxKeptLaunches *kept,
                                   JsonObject *control)
{
    answer(&(Question){.session = session, .kept = kept, .control = control}, describe_arguments);
}
