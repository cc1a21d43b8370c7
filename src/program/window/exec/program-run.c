#include "program/window/exec/program-run.h"

#include "common/cxx/diagnostic.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>
#include <math.h>

static guint changed_signal, output_signal;

G_DEFINE_FINAL_TYPE(GxProgramRun, gx_program_run, G_TYPE_OBJECT)

static void on_changed(GxExecRequest *request, const GxMessage *reply, gpointer self)
{
    g_signal_emit(self, changed_signal, 0);
}

static void on_output(GBytes *bytes, gboolean is_stderr, gpointer self)
{
    g_signal_emit(self, output_signal, 0, bytes, is_stderr);
}

GxProgramRun *gx_program_run_new(GxClient *client, GxExecJob *job, const GxDevice *device)
{
    GxProgramRun *self = g_object_new(GX_TYPE_PROGRAM_RUN, NULL);
    self->is_on_emulator = device->kind == GX_DEVICE_EMULATOR;
    self->request =
        gx_exec_request_start(client, job,
                              &(GxExecRequestOptions){.changed = on_changed,
                                                      .output = on_output,
                                                      .data = self,
                                                      .stdin_is_terminal = TRUE,
                                                      .stdout_is_terminal = TRUE,
                                                      .stays_open = self->is_on_emulator});
    return self;
}

gboolean gx_program_run_is_running(const GxProgramRun *self)
{
    return self->request->outcome == GX_OUTCOME_RUNNING && self->request->phase != GX_EXEC_ENDED;
}

void gx_program_run_stop(GxProgramRun *self)
{
    self->was_stopped |= gx_program_run_is_running(self);
    gx_exec_request_stop(self->request);
}

gboolean gx_program_run_has_failed(const GxProgramRun *self)
{
    const GxExecReport *report = self->request->report;
    return report->findings->len > 0 || (!self->was_stopped && report->exit_status != 0);
}

const char *gx_program_run_why_no_launches(const GxProgramRun *self)
{
    if (gx_program_run_is_running(self))
        return _("Launches can be inspected when the program has ended.");
    if (!self->is_on_emulator)
        return _("To inspect a launch, run the program again on the emulator.");
    if (self->request->report->job->no_inspect)
        return _("To inspect a launch, turn on “Inspect launches” in the program’s settings, and "
                 "run it again.");
    if (self->request->outcome != GX_OUTCOME_RUNNING)
        return _("The launches of this run are no longer kept. Run the program again, to its end.");
    return NULL;
}

static GxText describe_progress(const GxExecRequest *request)
{
    if (request->phase != GX_EXEC_RUNNING)
        return gx_text("%s", request->phase == GX_EXEC_BUILDING ? _("Compiling…") : _("Starting…"));
    if (!request->kernel)
        return gx_text("%s", _("Running…"));
    GxText number = gx_format_count((double)request->launch);
    if (isnan(request->share))
        return gx_text(_("Running, after launch %s"), number.text);
    /* The share is that of the blocks that have started. */
    if (request->share >= 1)
        return gx_text(_("Launch %s: %s is running"), number.text, request->kernel);
    return gx_text(_("Launch %s: %d%% of %s"), number.text, (int)(100 * request->share),
                   request->kernel);
}

GxText gx_program_run_describe(const GxProgramRun *self)
{
    const GxExecReport *report = self->request->report;
    guint count = report->findings->len;
    if (gx_program_run_is_running(self))
        return describe_progress(self->request);
    if (self->was_stopped)
        return gx_text("%s", _("Stopped"));
    if (count > 0)
        return gx_text(ngettext("Finished, with %u finding", "Finished, with %u findings", count),
                       count);
    if (gx_diagnostics_first_error(report->messages))
        return gx_text("%s", _("Fix what is marked in red"));
    if (report->exit_status < 0)
        return gx_text("%s", _("The program could not be run"));
    return report->exit_status == 0
               ? gx_text("%s", _("Finished"))
               : gx_text(_("Finished, with exit status %d"), (int)report->exit_status);
}

char *gx_program_run_describe_ending(const GxProgramRun *self)
{
    const GxExecReport *report = self->request->report;
    guint count = report->findings->len;
    char *text = NULL;
    if (count > 0)
        text = g_strdup_printf(ngettext("%u finding is listed under the code.",
                                        "%u findings are listed under the code.", count),
                               count);
    if (self->was_stopped) {
        gx_append_sentence(&text, _("You stopped the program."));
    } else if (report->exit_status < 0) {
        gx_append_sentence(&text,
                           gx_diagnostics_first_error(report->messages)
                               ? _("The program did not compile. The errors are under the code.")
                               : _("The program could not be run."));
    } else {
        gx_append_sentence(&text, report->ending);
        gx_append_sentence(&text,
                           gx_text(_("The exit status is %d."), (int)report->exit_status).text);
    }
    return text;
}

GArray *gx_program_run_list_messages(const GxProgramRun *self)
{
    const GxExecReport *report = self->request->report;
    GArray *list = gx_diagnostics_new();
    /* When there is an error, the warnings are mostly its consequences. */
    gboolean has_error = gx_diagnostics_first_error(report->messages) != NULL;
    GX_FOR_ALL (const GxFinding, finding, report->findings)
        gx_diagnostics_add(list, finding->file, finding->line, TRUE, finding->message);
    GX_FOR_ALL (const GxDiagnostic, message, report->messages)
        if (message->is_error || !has_error)
            gx_diagnostics_add(list, message->file, message->line, message->is_error,
                               message->text);
    GX_FOR_ALL (const GxExecRemark, remark, report->remarks)
        gx_diagnostics_add(list, remark->file, remark->line, FALSE, remark->text);
    return list;
}

static void finalize(GObject *object)
{
    gx_exec_request_free(GX_PROGRAM_RUN(object)->request);
    G_OBJECT_CLASS(gx_program_run_parent_class)->finalize(object);
}

static void gx_program_run_class_init(GxProgramRunClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    changed_signal = gx_signal_new(klass, "changed");
    output_signal = g_signal_new("output", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 2, G_TYPE_BYTES, G_TYPE_BOOLEAN);
}

static void gx_program_run_init(GxProgramRun *self)
{
}
