#include "program/window/inspect/inspect-page.h"

#include "common/expression/sweep-parser.h"
#include "common/user-code/user-code.h"
#include "program/chart/inspect/inspect-text.h"
#include "program/window/inspect/inspect-form.h"
#include "program/window/inspect/inspect-views.h"
#include "program/window/kernel/kernel-page.h"
#include "program/window/page/page-stack.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

/* The pause after an edit before tracing starts: long enough to type the next digit of a number. */
#define PAUSE_MS 150

struct _GxInspectPage {
    GxPage parent;
    GxInspectForm *form;
    GxInspectViews *views;
    GtkLabel *status;
    GtkProgressBar *progress;
    GtkWidget *check_all, *stop;

    GxPage *kernel_page; /* NULL until the user's code is first inspected */
    GxInspectModel *model;
    /* The job being inspected, which is "" for a program's launch, and the Experiment page's job
     * last copied, as text. */
    char *traced_job, *copied_job;
    const char *kernels;               /* the names of the kernels being inspected; interned */
    GxInspectSelection next_selection; /* for the next trace, if its launch is above 0 */
    char *no_estimate[2]; /* for each kernel: what a run found against an estimate, or NULL */
    guint pause_source;
};

G_DEFINE_FINAL_TYPE(GxInspectPage, gx_inspect_page, GX_TYPE_PAGE)

/* The runner serves one request at a time. */
static const char *describe_wait(GxInspectPage *self)
{
    return self->kernel_page &&
                   gx_run_controller_is_running(gx_run_page_get_controller(self->kernel_page))
               ? _("Waiting for the run on the Kernel page to end…")
               : _("Tracing the kernel…");
}

static void show_state(GxInspectPage *self)
{
    const GxInspectModel *model = self->model;
    const GxInspection *first =
        model->inspections[0] && model->inspections[0]->is_traced ? model->inspections[0] : NULL;
    gboolean is_checking = model->request && model->is_full && !model->request->inspection;
    gboolean is_sampled =
        first && !first->stopped &&
        (first->sampled || (model->inspections[1] && model->inspections[1]->sampled));
    g_autofree char *text =
        is_checking
            ? g_strdup_printf(_("Checking every block of launch %d: %d%%"),
                              (int)model->request->launch + 1, (int)(100 * model->request->share))
        : first && model->error_text ? g_strdup(model->error_text)
        : first                      ? gx_inspect_scope(first)
                                     : g_strdup(model->request ? describe_wait(self) : "");
    gx_append_sentence(&text, model->note);
    if (first && !is_checking && model->source.job && gx_job_has_user_code(model->source.job))
        gx_append_sentence(&text, _("An inspection does not check the output."));
    gtk_label_set_text(self->status, text);
    gtk_progress_bar_set_fraction(self->progress, is_checking ? model->request->share : 0);
    gtk_widget_set_visible(GTK_WIDGET(self->progress), is_checking);
    gtk_widget_set_visible(self->stop, is_checking);
    gtk_widget_set_visible(self->check_all, is_sampled && !is_checking);
    gx_action_set_enabled(gx_page_get_actions(self), "stop", model->request != NULL);
}

static void on_model_changed(GxInspectChange change, gpointer page)
{
    GxInspectPage *self = page;
    gint64 typed = gx_inspect_form_get_registers(self->form);
    for (int i = 0; i < 2 && self->model->inspections[i]; i++) {
        GxInspection *inspection = self->model->inspections[i];
        inspection->typed_registers = typed;
        if (!self->no_estimate[i])
            continue;
        g_clear_pointer(&inspection->estimate, gx_estimate_unref);
        g_free(inspection->no_estimate);
        inspection->no_estimate = g_strdup(self->no_estimate[i]);
    }
    gx_inspect_views_show(self->views, self->model, change);
    show_state(self);
}

static void show_error(GxInspectPage *self, const char *reason)
{
    g_clear_pointer(&self->traced_job, g_free);
    gx_inspect_model_set_error(self->model, reason);
}

/* An inspection does not check the output, but the Kernel page's last run has. Returns whether an
 * estimate that was dropped because of that is wanted again. */
static gboolean take_verdicts(GxInspectPage *self, const GxPlan *plan, const guint *indices,
                              guint count)
{
    gboolean is_lifted = FALSE;
    for (guint i = 0; i < 2; i++) {
        g_autofree char *before = g_steal_pointer(&self->no_estimate[i]);
        if (i < count && gx_inspect_form_wants_user_code(self->form))
            self->no_estimate[i] = gx_kernel_page_why_no_estimate(GX_KERNEL_PAGE(self->kernel_page),
                                                                  gx_plan_point(plan, indices[i]));
        is_lifted |= before && !self->no_estimate[i];
    }
    return is_lifted;
}

static void start_trace(GxInspectPage *self, GxJob *job, const GxPlan *plan, const guint *indices,
                        guint count)
{
    const char *kernels = g_intern_string(
        gx_text("%s %s %s", job->operation, job->variant, job->kernel ? job->kernel : "").text);
    g_autofree char *text = gx_job_to_string(job);
    gint64 registers = gx_inspect_form_get_registers(self->form);
    gboolean is_same_job = g_strcmp0(text, self->traced_job) == 0;
    gboolean needs_estimate = take_verdicts(self, plan, indices, count);
    if (is_same_job && !needs_estimate && registers == self->model->registers) {
        on_model_changed(GX_INSPECT_EXTENDED, self);
        return;
    }
    self->model->registers = registers;
    if (kernels != self->kernels || (self->traced_job && !is_same_job))
        gx_inspect_views_rewind(self->views, kernels != self->kernels);
    if (self->next_selection.launch > 0)
        gx_inspect_views_set_selection(self->views, self->next_selection);
    self->next_selection.launch = 0;
    self->kernels = kernels;
    g_free(self->traced_job);
    self->traced_job = g_steal_pointer(&text);
    const GxCurrentDevice *current = gx_page_get_current(self);
    GxInspection *inspections[2] = {NULL};
    for (guint i = 0; i < count; i++)
        inspections[i] = gx_inspection_new(gx_plan_point(plan, indices[i]), current->device);
    gx_inspect_model_start(self->model, current->client, job, inspections,
                           gx_inspect_views_get_launch(self->views));
}

static void on_changed(GxInspectPage *self);

static GxKernelPage *find_kernel_page(GxInspectPage *self)
{
    if (!self->kernel_page) {
        self->kernel_page = gx_page_stack_find(gx_page_stack_of(self), GX_TYPE_KERNEL_PAGE);
        g_signal_connect_object(self->kernel_page, "checked", G_CALLBACK(on_changed), self,
                                G_CONNECT_SWAPPED);
    }
    return GX_KERNEL_PAGE(self->kernel_page);
}

/* Inspects the launch that is selected on the timeline of the Kernel page's program. */
static void trace_program(GxInspectPage *self)
{
    guint launch = 0;
    g_autofree char *description = NULL;
    GxProgramRun *run = gx_kernel_page_get_launch(find_kernel_page(self), &launch, &description);
    gx_inspect_form_show_launch(self->form, description);
    const GxInspectSource *source = &self->model->source;
    gint64 registers = gx_inspect_form_get_registers(self->form);
    if (run && self->traced_job && source->run == run && source->launch + 1 == launch &&
        registers == self->model->registers)
        return;
    const char *reason =
        run ? gx_program_run_why_no_launches(run) : _("Run the program on the Kernel page first.");
    if (reason || launch == 0) {
        show_error(self, reason ? reason : _("The program launched no kernel of its own."));
        return;
    }
    take_verdicts(self, NULL, NULL, 0);
    self->model->registers = registers;
    self->kernels = NULL;
    g_free(self->traced_job);
    self->traced_job = g_strdup("");
    gx_inspect_views_rewind(self->views, TRUE);
    gx_inspect_model_start_launch(self->model, run, launch - 1);
}

/* Returns the Kernel page's job, with only the first size of a sweep. Returns NULL, and shows why,
 * if the code cannot run yet. */
static GxJob *new_user_job(GxInspectPage *self)
{
    g_autofree char *reason = NULL;
    GxJob *job = gx_kernel_page_new_job(find_kernel_page(self), &reason);
    g_autoptr(GArray) sizes = job && job->size ? gx_parse_shapes(job->size, NULL) : NULL;
    if (sizes && sizes->len > 1)
        gx_job_set(job, "size", gx_format_typed_shape((GxShape *)sizes->data).text);
    if (!job)
        show_error(self, reason);
    return job;
}

static void update(gpointer page)
{
    GxInspectPage *self = page;
    const GxCurrentDevice *current = gx_page_get_current(self);
    self->pause_source = 0;
    if (!current->device || !gtk_widget_get_mapped(page))
        return;
    if (gx_inspect_form_wants_user_code(self->form) &&
        gx_kernel_page_has_program(find_kernel_page(self))) {
        trace_program(self);
        return;
    }
    gx_inspect_form_show_launch(self->form, NULL);
    g_autoptr(GxJob) user_job =
        gx_inspect_form_wants_user_code(self->form) ? new_user_job(self) : NULL;
    if (!user_job && gx_inspect_form_wants_user_code(self->form))
        return;
    g_autoptr(GxJob) job = gx_inspect_form_new_job(self->form, user_job);
    gx_job_set(job, "device", current->device->id);
    g_autoptr(GxPlan) plan = gx_plan_new(job, current->machine);
    g_autoptr(GError) error = NULL;
    guint indices[2],
        count = gx_plan_refusal(plan) ? 0 : gx_inspection_choose_points(job, plan, indices, &error);
    gx_inspect_form_show_plan(self->form, plan, count > 0 ? gx_plan_point(plan, indices[0]) : NULL);
    if (count > 0)
        start_trace(self, job, plan, indices, count);
    else
        show_error(self, error ? error->message : gx_plan_refusal(plan)->text);
}

static void on_changed(GxInspectPage *self)
{
    g_clear_handle_id(&self->pause_source, g_source_remove);
    self->pause_source = g_timeout_add_once(PAUSE_MS, update, self);
}

static void trace_again(GxInspectPage *self)
{
    g_clear_pointer(&self->traced_job, g_free);
    on_changed(self);
}

static void on_action(GSimpleAction *action, GVariant *parameter, gpointer page)
{
    GxInspectPage *self = page;
    const char *name = g_action_get_name(G_ACTION(action));
    if (g_str_equal(name, "stop"))
        gx_inspect_model_stop(self->model);
    else if (g_str_equal(name, "check-all"))
        gx_inspect_model_check_all(self->model);
    else if (self->model->error_text)
        trace_again(self);
}

/* Stops a full check, which would keep the other pages' runs waiting. */
static void on_unmap(GxInspectPage *self)
{
    if (self->model && self->model->is_full)
        gx_inspect_model_stop(self->model);
}

static void device_changed(GxPage *page, gboolean is_new_machine)
{
    (is_new_machine ? trace_again : on_changed)(GX_INSPECT_PAGE(page));
}

/* Selects the kernel of the page that the user comes from. An experiment's settings are copied only
 * if they have changed, so that edits made here survive a visit to that page. */
static void enter(GxPage *page, GxPage *previous)
{
    GxInspectPage *self = GX_INSPECT_PAGE(page);
    if (!GX_IS_RUN_PAGE(previous))
        return;
    g_autoptr(GxJob) job = GX_IS_KERNEL_PAGE(previous)
                               ? NULL
                               : GX_RUN_PAGE_GET_CLASS(previous)->new_job(GX_RUN_PAGE(previous));
    g_autofree char *text = job ? gx_job_to_string(job) : NULL;
    if (!text || g_strcmp0(text, self->copied_job) != 0)
        gx_inspect_form_set_job(self->form, job);
    g_free(self->copied_job);
    self->copied_job = g_steal_pointer(&text);
}

void gx_inspect_page_show_user_code(GxInspectPage *self, const char *view)
{
    gx_page_stack_present(self);
    gx_inspect_form_set_job(self->form, NULL);
    gx_inspect_views_choose(self->views, view);
}

static GxExperiment *capture(GxPage *page)
{
    GxInspectPage *self = GX_INSPECT_PAGE(page);
    if (!self->model->source.job)
        return NULL;
    GxExperiment *experiment =
        gx_experiment_new(self->model->source.job, gx_inspect_views_get_name(self->views));
    experiment->is_inspection = TRUE;
    experiment->selection = gx_inspect_views_get_selection(self->views);
    experiment->selection.registers = (int)gx_inspect_form_get_registers(self->form);
    experiment->selection.full = self->model->is_full;
    return experiment;
}

static gboolean accepts_experiment(const GxExperiment *experiment)
{
    return experiment->is_inspection && !gx_kernel_page_accepts(experiment);
}

static void open_experiment(GxPage *page, GxExperiment *taken, GError **error)
{
    GxInspectPage *self = GX_INSPECT_PAGE(page);
    g_autoptr(GxExperiment) experiment = taken;
    if (!gx_operation_find(experiment->job->operation, error))
        return;
    gx_page_stack_present(self);
    gx_inspect_form_set_job(self->form, experiment->job);
    gx_inspect_form_choose_kernels(self->form, experiment->job->variant,
                                   experiment->selection.registers);
    self->next_selection = experiment->selection;
    self->next_selection.launch = MAX(self->next_selection.launch, 1);
    trace_again(self);
    gx_inspect_views_choose(self->views, experiment->view);
}

static const GxFigure *get_figure(GxPage *page)
{
    return gx_inspect_views_get_figure(GX_INSPECT_PAGE(page)->views);
}

static GxPageExports get_exports(GxPage *page)
{
    return get_figure(page) && GX_INSPECT_PAGE(page)->model->source.job ? GX_EXPORTS_EXPERIMENT : 0;
}

static char *suggest_name(GxPage *page)
{
    GxInspectPage *self = GX_INSPECT_PAGE(page);
    const GxInspection *first = self->model->inspections[0];
    return g_strdup_printf("%s-%s", first ? first->operation : "",
                           gx_inspect_views_get_name(self->views));
}

static const char *get_source_path(GxPage *page)
{
    GxPage *kernel_page = GX_INSPECT_PAGE(page)->kernel_page;
    return kernel_page ? GX_PAGE_GET_CLASS(kernel_page)->get_source_path(kernel_page) : NULL;
}

/* The views are destroyed first, since they draw the model. */
static void dispose(GObject *object)
{
    GxInspectPage *self = GX_INSPECT_PAGE(object);
    adw_bin_set_child(ADW_BIN(self), NULL);
    g_clear_handle_id(&self->pause_source, g_source_remove);
    g_clear_pointer(&self->model, gx_inspect_model_free);
    g_clear_pointer(&self->traced_job, g_free);
    g_clear_pointer(&self->copied_job, g_free);
    g_clear_pointer(&self->no_estimate[0], g_free);
    g_clear_pointer(&self->no_estimate[1], g_free);
    G_OBJECT_CLASS(gx_inspect_page_parent_class)->dispose(object);
}

static void gx_inspect_page_class_init(GxInspectPageClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    GxPageClass *page_class = GX_PAGE_CLASS(klass);
    page_class->device_changed = device_changed;
    page_class->get_figure = get_figure;
    page_class->suggest_name = suggest_name;
    page_class->enter = enter;
    page_class->get_exports = get_exports;
    page_class->capture = capture;
    page_class->get_source_path = get_source_path;
    page_class->accepts_experiment = accepts_experiment;
    page_class->open_experiment = open_experiment;

    g_type_ensure(GX_TYPE_INSPECT_FORM);
    g_type_ensure(GX_TYPE_INSPECT_VIEWS);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "inspect/inspect-page.ui");
    gtk_widget_class_bind_template_child(widget_class, GxInspectPage, form);
    gtk_widget_class_bind_template_child(widget_class, GxInspectPage, views);
    gtk_widget_class_bind_template_child(widget_class, GxInspectPage, status);
    gtk_widget_class_bind_template_child(widget_class, GxInspectPage, progress);
    gtk_widget_class_bind_template_child(widget_class, GxInspectPage, check_all);
    gtk_widget_class_bind_template_child(widget_class, GxInspectPage, stop);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_unmap);
    gtk_widget_class_bind_template_callback(widget_class, gx_page_emit_chart_changed);
    gtk_widget_class_bind_template_callback(widget_class, trace_again);
}

static void gx_inspect_page_init(GxInspectPage *self)
{
    static const GActionEntry entries[] = {
        {"run", on_action}, {"check-all", on_action}, {"stop", on_action}};
    self->model = gx_inspect_model_new(on_model_changed, self);
    gx_page_add_actions(self, entries, G_N_ELEMENTS(entries), self);
    gtk_widget_init_template(GTK_WIDGET(self));
    on_model_changed(GX_INSPECT_REPLACED, self);
}
