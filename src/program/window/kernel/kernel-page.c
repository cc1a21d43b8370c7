#include "program/window/kernel/kernel-page.h"

#include "common/cxx/diagnostic.h"
#include "common/result/report-diagnostics.h"
#include "common/user-code/user-code.h"
#include "common/util/strv.h"
#include "program/experiment/portable-json.h"
#include "program/jobs/job-preparer.h"
#include "program/window/exec/examples.h"
#include "program/window/kernel/autosave.h"
#include "program/window/kernel/editor.h"
#include "program/window/kernel/kernel-form.h"
#include "program/window/kernel/kernel-panes.h"
#include "program/window/kernel/open-request.h"
#include "program/window/kernel/program-mode.h"
#include "program/window/page/page-stack.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

/* The code is compiled after a pause of PAUSE_MS in the typing, and autosaved at most AUTOSAVE_MS
 * after an edit. */
#define PAUSE_MS 350
#define AUTOSAVE_MS 500

typedef enum {
    PENDING_NONE,
    PENDING_RUN,
    PENDING_COMPARE
} PendingRun;

struct _GxKernelPage {
    GxRunPage parent;
    GxEditor *editor;
    GxKernelForm *form;
    GxKernelPanes *panes;
    GxRunBar *bar;
    GtkWidget *compare;
    GtkStack *forms, *bars, *sides; /* each has a "kernel" and a "program" */
    GxProgramWidgets program_widgets;

    GxRunController *runs;
    GxJobPreparer *preparer;
    GxProgramMode *program;
    GxAutosave *draft;    /* NULL if no draft file can be used */
    GxOpenRequest next;   /* what to open once the user has answered about unsaved edits */
    PendingRun pending;   /* a run that waits for the signature or for an input file */
    gboolean is_unedited; /* nothing has been edited since the last run began */
    const char *refusal;  /* an error that no row of the form can show; interned */
    guint pause_source, autosave_source;
};

static guint checked_signal;

G_DEFINE_FINAL_TYPE(GxKernelPage, gx_kernel_page, GX_TYPE_RUN_PAGE)

static GxDocument *document_of(GxKernelPage *self)
{
    return gx_editor_get_document(self->editor);
}

static void autosave(GxKernelPage *self)
{
    g_clear_handle_id(&self->autosave_source, g_source_remove);
    if (!self->draft)
        return;
    g_autoptr(JsonObject) object = json_object_new();
    gx_document_to_json(document_of(self), object);
    json_object_set_object_member(object, "form",
                                  json_object_ref(gx_kernel_form_get_typed(self->form)));
    gx_program_mode_write(self->program, object);
    if (gx_autosave_get_error(self->draft))
        gx_editor_show_error(self->editor, gx_autosave_get_error(self->draft));
    gx_autosave_write(self->draft, object);
}

static void on_autosave_due(gpointer self)
{
    GX_KERNEL_PAGE(self)->autosave_source = 0;
    autosave(self);
}

static void on_cursor_moved(GxKernelPage *self)
{
    GxCodeView *view = gx_editor_get_view(self->editor);
    gx_code_view_unhighlight(view, GX_HIGHLIGHT_LINKED);
    gx_kernel_panes_highlight_ptx(self->panes, gx_code_view_get_line(view));
}

static void on_ptx_chosen(GxKernelPage *self)
{
    GxCodeView *view = gx_editor_get_view(self->editor);
    int line = gx_kernel_panes_get_source_line(self->panes);
    gx_code_view_unhighlight(view, GX_HIGHLIGHT_LINKED);
    gx_kernel_panes_highlight_ptx(self->panes, line);
    if (line == 0)
        return;
    gx_code_view_highlight(view, line, GX_HIGHLIGHT_LINKED, NULL);
    gx_code_view_scroll_to(view, line);
}

/* The old messages stay until there are new ones, so that the editor does not jump. */
static void show_messages(GxKernelPage *self)
{
    const GxCompileRequest *compilation = self->preparer->compilation;
    g_autoptr(GArray) messages = gx_diagnostics_new();
    for (guint i = 0; compilation && i < compilation->messages->len; i++) {
        const GxDiagnostic *each = &g_array_index(compilation->messages, GxDiagnostic, i);
        gx_diagnostics_add(messages, each->file, each->line, each->is_error, each->text);
    }
    if (self->is_unedited && self->runs->report && !gx_diagnostics_first_error(messages))
        gx_report_add_diagnostics(self->runs->report, messages);
    const char *refusal =
        compilation && compilation->refusal ? compilation->refusal : self->refusal;
    if (refusal)
        gx_diagnostics_add(messages, NULL, 0, TRUE, refusal);
    if (messages->len > 0 || !compilation || gx_job_preparer_is_complete(self->preparer))
        gx_editor_show_messages(self->editor, messages);
}

/* This also updates the form's rows and the panes for the code as it is now. */
static GxJob *new_job(GxRunPage *page)
{
    GxKernelPage *self = GX_KERNEL_PAGE(page);
    const GxDevice *device = gx_page_get_current(self)->device;
    GxJob *job = gx_job_new();
    gx_kernel_form_choose_headers(self->form, job, document_of(self)->path);
    gx_document_attach(document_of(self), job);
    if (job->file && self->preparer->signature)
        gx_job_set_signature(job, gx_signature_ref(self->preparer->signature));
    gx_kernel_form_complete(self->form, job, (const char *const *)self->preparer->kernels);
    gx_job_set(job, "device", device ? device->id : NULL);
    gx_input_loader_attach(self->preparer->inputs, job);
    gx_kernel_panes_show_code(self->panes, job);
    job->compare = self->pending == PENDING_COMPARE;
    return job;
}

/* Returns the plan's refusal if no row of the form can show it. `plan` may be NULL. */
static const char *show_plan(GxKernelPage *self, const GxPlan *plan)
{
    gx_kernel_panes_show_plan(self->panes, plan);
    return gx_kernel_form_show_plan(self->form, plan);
}

static void start(GxKernelPage *self, GxJob *job, const GxPlan *plan)
{
    const GxCurrentDevice *current = gx_page_get_current(self);
    g_autoptr(GxReport) report = gx_report_new(job, current->machine, plan);
    autosave(self);
    self->is_unedited = TRUE;
    gx_run_controller_run(self->runs, current->client, report);
}

/* Shows the widgets for a whole program or for one kernel. Returns whether it is a program. */
static gboolean choose_mode(GxKernelPage *self)
{
    gx_program_mode_update(self->program, gx_run_controller_is_running(self->runs));
    const char *name = self->program->is_on ? "program" : "kernel";
    if (!g_str_equal(name, gtk_stack_get_visible_child_name(self->sides))) {
        gtk_stack_set_visible_child_name(self->forms, name);
        gtk_stack_set_visible_child_name(self->bars, name);
        gtk_stack_set_visible_child_name(self->sides, name);
        gx_page_emit_chart_changed(self);
    }
    return self->program->is_on;
}

/* Compiles the current text, plans it with the form's values and, if Run was pressed, runs it. It
 * goes as far as it can now, and is called again when an answer arrives. With `is_quiet`, the run
 * bar keeps showing how the last run ended. */
static void advance(GxKernelPage *self, gboolean is_quiet)
{
    g_clear_handle_id(&self->pause_source, g_source_remove);
    if (choose_mode(self)) {
        self->pending = PENDING_NONE;
        return;
    }
    const GxCurrentDevice *current = gx_page_get_current(self);
    g_autoptr(GxJob) job = new_job(GX_RUN_PAGE(self));
    gboolean is_allowed = document_of(self)->is_allowed;
    gtk_widget_set_visible(self->compare, current->device &&
                                              current->device->kind != GX_DEVICE_EMULATOR &&
                                              g_str_equal(job->operation, GX_STANDALONE_KERNEL));
    if (current->device)
        gx_run_controller_set_next_job(self->runs, job);
    if (!is_allowed || !current->device) {
        show_plan(self, NULL);
        gx_run_controller_set_ready(self->runs, FALSE,
                                    is_allowed ? "" : _("Press Allow before you run this file"));
        return;
    }
    if (self->pending != PENDING_NONE)
        gx_run_controller_make_way(self->runs);
    if (gx_run_controller_is_running(self->runs))
        return;
    if (gx_client_is_disconnected(current->client)) {
        self->pending = PENDING_NONE;
        gx_run_controller_set_ready(self->runs, FALSE, _("Not connected"));
        return;
    }
    /* A run does not wait for the listing. */
    gboolean with_listing = self->pending == PENDING_NONE;
    if (gx_job_preparer_update(self->preparer, current->client, job, with_listing) ==
        GX_PREPARE_COMPILING) {
        if (!is_quiet)
            gx_run_controller_set_ready(self->runs, TRUE, _("Compiling…"));
        return;
    }

    /* Use the preset's exact text, since that is how its recording is found. The preparer must not
     * see that text, or it would take it for another formula and read the input files again. */
    if (!job->file && self->pending != PENDING_NONE && gx_formula_preset(gx_formula_body(job)))
        gx_job_set(job, GX_FORMULA_FIELD, gx_formula_preset(gx_formula_body(job)));
    gboolean is_reading = gx_input_loader_is_reading(self->preparer->inputs);
    g_autoptr(GxPlan) plan = gx_job_preparer_plan(self->preparer, job, current->machine);
    self->refusal = g_intern_string(show_plan(self, plan));
    if (!is_quiet)
        gx_run_controller_set_ready(self->runs, TRUE, gx_run_bar_describe(plan, is_reading).text);
    PendingRun pending = self->pending;
    self->pending = is_reading ? pending : PENDING_NONE;
    if (pending != PENDING_NONE && plan && !gx_plan_refusal(plan))
        start(self, job, plan);
    else
        show_messages(self);
}

static void update(gpointer page)
{
    GxKernelPage *self = page;
    advance(self, self->is_unedited && self->pending == PENDING_NONE);
    g_signal_emit(self, checked_signal, 0);
}

/* While the user is still typing, the compiler's answer is about an older text. */
static void on_compiled(gpointer page)
{
    GxKernelPage *self = page;
    if (self->pause_source)
        return;
    if (gx_job_preparer_is_complete(self->preparer)) {
        gx_kernel_panes_show_listing(self->panes, self->preparer->compilation);
        on_cursor_moved(self);
    }
    update(self);
}

static void on_pause(gpointer self)
{
    GX_KERNEL_PAGE(self)->pause_source = 0;
    on_compiled(self);
}

static void on_edited(GxKernelPage *self)
{
    self->is_unedited = FALSE;
    g_clear_handle_id(&self->pause_source, g_source_remove);
    self->pause_source = g_timeout_add_once(PAUSE_MS, on_pause, self);
    if (!self->autosave_source)
        self->autosave_source = g_timeout_add_once(AUTOSAVE_MS, on_autosave_due, self);
}

/* A fault that the editor lists and the chart reports needs no banner as well. */
static void hide_repeated_error(GxKernelPage *self)
{
    const GxReport *report = self->runs->report;
    if (!report || !self->is_unedited ||
        report != gx_results_view_get_report(gx_kernel_panes_get_results(self->panes)))
        return;
    GtkLabel *banner = gx_kernel_panes_get_error_label(self->panes);
    g_autoptr(GArray) messages = gx_diagnostics_new();
    gx_report_add_diagnostics(report, messages);
    const GxDiagnostic *fault = gx_diagnostics_first_error(messages);
    if (fault && g_str_has_suffix(gtk_label_get_text(banner), fault->text))
        gx_label_show(banner, NULL);
}

static void on_run_ended(GxKernelPage *self)
{
    hide_repeated_error(self);
    gx_kernel_panes_show_console(self->panes, self->runs->report);
    show_messages(self);
    /* Ask for the messages and the PTX only after the results have been drawn. */
    g_clear_handle_id(&self->pause_source, g_source_remove);
    self->pause_source = g_timeout_add_once(PAUSE_MS, on_pause, self);
}

static void on_run(GSimpleAction *action, GVariant *parameter, gpointer page)
{
    GxKernelPage *self = page;
    self->pending =
        g_str_equal(g_action_get_name(G_ACTION(action)), "run") ? PENDING_RUN : PENDING_COMPARE;
    update(self);
    if (!self->program->is_on)
        return;
    autosave(self);
    gx_program_mode_run(self->program);
}

static void on_mode_chosen(GxKernelPage *self)
{
    on_edited(self);
    update(self);
}

static void on_timeline_changed(GxKernelPage *self)
{
    gx_page_emit_chart_changed(self);
    g_signal_emit(self, checked_signal, 0);
}

/* Opens `next`, now that any unsaved edits may be discarded. */
static void open_next(gpointer page)
{
    GxKernelPage *self = page;
    g_autoptr(GError) error = NULL;
    if (self->next.saved) {
        gx_document_set_from_job(document_of(self), self->next.saved->job);
        gx_run_controller_restore(self->runs, self->next.saved);
        if (!gx_portable_check_code(self->next.saved->job, &error))
            gx_editor_show_error(self->editor, error->message);
        else if (self->next.saved->job->warm_cache || self->next.saved->job->traps)
            gx_editor_show_error(self->editor,
                                 _("This experiment was run with --warm-cache or --traps. This "
                                   "page runs it without those options."));
    } else if (!self->next.path) {
        gx_document_set_text(document_of(self), self->next.name, self->next.text);
    } else if (!gx_document_open(document_of(self), self->next.path, &error)) {
        gx_editor_show_error(self->editor, error->message);
        return;
    }
    self->pending = PENDING_NONE;
    gx_kernel_form_set_typed(self->form, self->next.typed);
    gx_program_mode_reset(self->program, self->next.saved != NULL);
    gx_job_preparer_reset(self->preparer);
    gx_editor_show_messages(self->editor, NULL);
    gx_label_show(gx_kernel_panes_get_error_label(self->panes), NULL);
    gx_kernel_panes_show_listing(self->panes, NULL);
    gtk_widget_grab_focus(page);
    update(self);
}

static void request_open(GxKernelPage *self, GxOpenRequest next)
{
    gx_open_request_clear(&self->next);
    self->next = next;
    gx_editor_ask_to_replace(self->editor, open_next, self);
}

/* Any file that no other page accepts is taken for code. */
static gboolean accepts_file(const char *path)
{
    return TRUE;
}

static void open_file(GxPage *page, const char *path)
{
    request_open(GX_KERNEL_PAGE(page), (GxOpenRequest){.path = g_strdup(path)});
}

gboolean gx_kernel_page_accepts(const GxExperiment *experiment)
{
    const GxJob *job = experiment->job;
    return job->file || (gx_job_get(job, GX_FORMULA_FIELD) && gx_job_has_user_code(job));
}

static void open_experiment(GxPage *page, GxExperiment *experiment, GError **error)
{
    gx_page_stack_present(page);
    request_open(GX_KERNEL_PAGE(page), gx_open_request_for_experiment(experiment));
}

static void restore_results(GxPage *page, const GxExperiment *experiment)
{
    if (gx_run_controller_is_unused(GX_KERNEL_PAGE(page)->runs))
        gx_run_controller_restore(GX_KERNEL_PAGE(page)->runs, experiment);
    choose_mode(GX_KERNEL_PAGE(page));
}

/* The window decides which page opens each kind of file. */
static void on_dropped(const char *path, gpointer page)
{
    gtk_widget_activate_action(page, "win.open-file", "^ay", path ? path : "");
}

void gx_kernel_page_edit(GxKernelPage *self, const GxOperation *operation, const char *variant,
                         const GxJob *job)
{
    request_open(self, gx_open_request_for_variant(operation, variant, job));
}

void gx_kernel_page_open_example(GxKernelPage *self, const char *name)
{
    char *text = gx_example_program_source(name);
    if (text)
        request_open(self, (GxOpenRequest){.name = g_strdup(name), .text = text});
}

/* The parameter names an operation, and then one of its variants or one of the formula's
 * presets. */
static void on_new(GtkWidget *page, const char *action, GVariant *parameter)
{
    const char *first = NULL, *second = NULL;
    g_variant_get(parameter, "(&s&s)", &first, &second);
    const GxOperation *operation = gx_operation_find(first, NULL);
    g_autoptr(GxJob) job = gx_job_new();
    if (operation && operation->origin == GX_ORIGIN_FORMULA)
        gx_job_apply_demo(job, &operation->demos[gx_find_row(operation->demos, second)]);
    gx_kernel_page_edit(GX_KERNEL_PAGE(page), operation, second, job);
}

static void device_changed(GxPage *page, gboolean is_new_machine)
{
    GxKernelPage *self = GX_KERNEL_PAGE(page);
    gx_run_controller_device_changed(self->runs, is_new_machine);
    if (is_new_machine)
        gx_job_preparer_expire(self->preparer);
    advance(self, FALSE);
}

gboolean gx_kernel_page_has_program(GxKernelPage *self)
{
    return self->program->is_on;
}

GxProgramRun *gx_kernel_page_get_launch(GxKernelPage *self, guint *launch, char **description)
{
    *launch = gx_timeline_pane_choose_launch(self->program->timeline);
    *description = gx_timeline_pane_describe_selection(self->program->timeline);
    return self->program->run;
}

GxJob *gx_kernel_page_new_job(GxKernelPage *self, char **reason)
{
    if (!document_of(self)->is_allowed)
        *reason = g_strdup(_("Allow the file on the Kernel page first."));
    else if (!gx_job_preparer_is_described(self->preparer) ||
             gx_input_loader_is_reading(self->preparer->inputs))
        *reason = g_strdup(_("Compiling…"));
    else
        *reason = gx_job_preparer_dup_error(self->preparer);
    return *reason ? NULL : new_job(GX_RUN_PAGE(self));
}

/* A kernel that was wrong when it was tried at a smaller size is skipped, with no estimate. */
static gboolean was_refused_estimate(const GxReport *report, const GxResult *result,
                                     const GxPoint *point)
{
    return result->status == GX_STATUS_SKIPPED && !result->estimate && !report->job->no_estimate &&
           result->point.processor == GX_PROCESSOR_EMULATOR &&
           result->point.device == point->device &&
           gx_shape_equal(&result->point.size, &point->size) &&
           gx_shape_equal(&result->point.block, &point->block) &&
           gx_shape_equal(&result->point.grid, &point->grid);
}

char *gx_kernel_page_why_no_estimate(GxKernelPage *self, const GxPoint *point)
{
    const GxReport *report = self->runs->report;
    if (!report || !point->variant->is_user_code ||
        !gx_kernel_panes_is_current(self->panes, report))
        return NULL;
    GX_FOR_ALL (const GxReportEntry, entry, report->entries) {
        const GxResult *result = entry->result;
        if (!result || !entry->point.variant->is_user_code ||
            (!report->job->file && !g_str_equal(entry->point.variant->name, point->variant->name)))
            continue;
        if (result->status >= GX_STATUS_WRONG)
            return g_strdup_printf(_("The last run on the Kernel page showed that it is not right "
                                     "at size %s. Fix it, and run it again."),
                                   gx_point_size_text(&result->point).text);
        if (was_refused_estimate(report, result, point))
            return g_strdup(result->message);
    }
    return NULL;
}

/* A whole program has charts of its own, and is no experiment. */

#define PARENT GX_PAGE_CLASS(gx_kernel_page_parent_class)

static const GxFigure *get_figure(GxPage *page)
{
    const GxProgramMode *program = GX_KERNEL_PAGE(page)->program;
    return program->is_on ? gx_timeline_pane_get_figure(program->timeline)
                          : PARENT->get_figure(page);
}

static char *suggest_name(GxPage *page)
{
    const GxProgramMode *program = GX_KERNEL_PAGE(page)->program;
    return program->is_on ? gx_timeline_pane_suggest_name(program->timeline)
                          : PARENT->suggest_name(page);
}

static GxPageExports get_exports(GxPage *page)
{
    return GX_KERNEL_PAGE(page)->program->is_on ? 0 : PARENT->get_exports(page);
}

static GxExperiment *capture(GxPage *page)
{
    return GX_KERNEL_PAGE(page)->program->is_on ? NULL : PARENT->capture(page);
}

static GxExperiment *capture_as_run(GxPage *page)
{
    return GX_KERNEL_PAGE(page)->program->is_on ? NULL : PARENT->capture_as_run(page);
}

static const char *get_source_path(GxPage *page)
{
    const GxDocument *document = document_of(GX_KERNEL_PAGE(page));
    return gtk_text_buffer_get_modified(document->buffer) ? NULL : document->path;
}

static void add_inputs(GxPage *page, GxOverwriteCheck *check, GxSaveKind kind)
{
    PARENT->add_inputs(page, check, kind);
    gx_overwrite_check_input(check, document_of(GX_KERNEL_PAGE(page))->path);
}

/* Opens the draft that an earlier window left, or else the example kernel. */
static void restore_draft(GxKernelPage *self)
{
    g_autoptr(JsonObject) restored = NULL;
    g_autoptr(GError) error = NULL;
    self->draft = gx_autosave_open(&restored, &error);
    if (restored) {
        gx_document_from_json(document_of(self), restored);
        gx_kernel_form_set_typed(self->form, gx_json_object(restored, "form"));
        gx_program_mode_read(self->program, restored);
        update(self);
    } else {
        gx_kernel_page_edit(self, NULL, NULL, NULL);
    }
    gx_editor_show_error(self->editor, error ? error->message : NULL);
}

static gboolean grab_focus(GtkWidget *page)
{
    return gtk_widget_grab_focus(GTK_WIDGET(gx_editor_get_view(GX_KERNEL_PAGE(page)->editor)));
}

static void constructed(GObject *object)
{
    static const GActionEntry entries[] = {{"run", on_run}, {"compare", on_run}};
    GxKernelPage *self = GX_KERNEL_PAGE(object);
    G_OBJECT_CLASS(gx_kernel_page_parent_class)->constructed(object);
    gx_page_add_actions(self, entries, G_N_ELEMENTS(entries), self);
    self->runs = gx_run_page_bind(GX_RUN_PAGE(self), self->form, self->bar,
                                  gx_kernel_panes_get_results(self->panes),
                                  gx_kernel_panes_get_error_label(self->panes));
    self->program_widgets.editor = self->editor;
    self->program = gx_program_mode_new(GX_PAGE(self), &self->program_widgets, update);
    g_signal_connect_object(self->program->timeline, "changed", G_CALLBACK(on_timeline_changed),
                            self, G_CONNECT_SWAPPED);
    restore_draft(self);
}

static void dispose(GObject *object)
{
    GxKernelPage *self = GX_KERNEL_PAGE(object);
    if (self->autosave_source)
        autosave(self);
    g_clear_handle_id(&self->pause_source, g_source_remove);
    g_clear_pointer(&self->draft, gx_autosave_close);
    g_clear_pointer(&self->program, gx_program_mode_free);
    g_clear_pointer(&self->preparer, gx_job_preparer_free);
    gx_open_request_clear(&self->next);
    G_OBJECT_CLASS(gx_kernel_page_parent_class)->dispose(object);
}

static void gx_kernel_page_class_init(GxKernelPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->constructed = constructed;
    G_OBJECT_CLASS(klass)->dispose = dispose;
    widget_class->grab_focus = grab_focus;
    GX_RUN_PAGE_CLASS(klass)->new_job = new_job;
    checked_signal = gx_signal_new(klass, "checked");

    GxPageClass *page_class = GX_PAGE_CLASS(klass);
    page_class->device_changed = device_changed;
    page_class->takes_focus = TRUE;
    page_class->has_document = TRUE;
    page_class->get_source_path = get_source_path;
    page_class->add_inputs = add_inputs;
    page_class->accepts_file = accepts_file;
    page_class->open_file = open_file;
    page_class->accepts_experiment = gx_kernel_page_accepts;
    page_class->open_experiment = open_experiment;
    page_class->results_name = "kernel" GX_EXPERIMENT_EXTENSION;
    page_class->save_results = PARENT->capture_as_run;
    page_class->get_figure = get_figure;
    page_class->suggest_name = suggest_name;
    page_class->get_exports = get_exports;
    page_class->capture = capture;
    page_class->capture_as_run = capture_as_run;
    page_class->restore_results = restore_results;

    g_type_ensure(GX_TYPE_EDITOR);
    g_type_ensure(GX_TYPE_KERNEL_FORM);
    g_type_ensure(GX_TYPE_KERNEL_PANES);
    g_type_ensure(GX_TYPE_PROGRAM_FORM);
    g_type_ensure(GX_TYPE_PROGRAM_PANES);
    g_type_ensure(GX_TYPE_RUN_BAR);
    gx_class_set_template(widget_class, "kernel/kernel-page.ui");
    gtk_widget_class_bind_template_child(widget_class, GxKernelPage, editor);
    gtk_widget_class_bind_template_child(widget_class, GxKernelPage, form);
    gtk_widget_class_bind_template_child(widget_class, GxKernelPage, panes);
    gtk_widget_class_bind_template_child(widget_class, GxKernelPage, bar);
    gtk_widget_class_bind_template_child(widget_class, GxKernelPage, compare);
    gtk_widget_class_bind_template_child(widget_class, GxKernelPage, forms);
    gtk_widget_class_bind_template_child(widget_class, GxKernelPage, bars);
    gtk_widget_class_bind_template_child(widget_class, GxKernelPage, sides);
    gx_program_widgets_bind(widget_class, G_STRUCT_OFFSET(GxKernelPage, program_widgets));
    gtk_widget_class_bind_template_callback(widget_class, on_mode_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_edited);
    gtk_widget_class_bind_template_callback(widget_class, on_ptx_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_run_ended);
    gtk_widget_class_install_action(widget_class, "kernel.new", "(ss)", on_new);
}

static void gx_kernel_page_init(GxKernelPage *self)
{
    self->preparer = gx_job_preparer_new(on_compiled, update, self);
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_object(gx_editor_get_view(self->editor), "moved", G_CALLBACK(on_cursor_moved),
                            self, G_CONNECT_SWAPPED);
    gx_widget_accept_drops(GTK_WIDGET(self->editor), GTK_PHASE_CAPTURE, on_dropped, self);
}
