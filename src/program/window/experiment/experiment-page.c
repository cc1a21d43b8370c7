#include "program/window/experiment/experiment-page.h"

#include "program/jobs/launch-steps.h"
#include "program/recordings/recording-lookup.h"
#include "program/window/experiment/experiment-form.h"
#include "program/window/experiment/gallery.h"
#include "program/window/kernel/kernel-page.h"
#include "program/window/machines/extra-device-chooser.h"
#include "program/window/page/job-match.h"
#include "program/window/page/page-stack.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

/* A slider that is being dragged has to rest for this long before a run starts. */
#define REST_MS 120

struct _GxExperimentPage {
    GxRunPage parent;
    GtkStack *stack;
    GxGallery *gallery;
    GtkWidget *controls;
    GxExperimentForm *form;
    GxResultsView *results;
    GxExtraDeviceChooser *extra_devices;
    GxRunBar *bar;
    GtkLabel *error_label;

    GxRunController *runs;
    GxJob *job;             /* the form's values, for the current machine */
    GxPlan *plan;           /* of `job` */
    GxExperiment *replaced; /* the results that a file or a lesson replaced, or NULL */
    gboolean has_opened;    /* an experiment has been opened on this page */
    gboolean wants_run;     /* a run is waiting for a file, a device or the end of another run */
    guint run_source;
};

G_DEFINE_FINAL_TYPE(GxExperimentPage, gx_experiment_page, GX_TYPE_RUN_PAGE)

static GxJob *new_job(GxRunPage *page)
{
    return gx_experiment_form_new_job(GX_EXPERIMENT_PAGE(page)->form);
}

static void add_devices(GxPage *page, GArray *machines)
{
    gx_extra_device_chooser_add_ticked(GX_EXPERIMENT_PAGE(page)->extra_devices, machines,
                                       gx_page_get_current(page)->device);
}

static void replan(GxExperimentPage *self)
{
    const GxCurrentDevice *current = gx_page_get_current(self);
    if (!self->runs || !current->device)
        return;
    g_clear_pointer(&self->job, gx_job_unref);
    g_clear_pointer(&self->plan, gx_plan_free);
    self->job = gx_experiment_form_new_job(self->form);
    g_autoptr(GArray) machines = gx_page_list_devices(GX_PAGE(self));
    gx_job_set(self->job, "device", g_array_index(machines, GxMachineDevices, 0).devices);
    self->plan = gx_plan_new(self->job, current->machine);
    gx_experiment_form_show_plan(self->form, self->job, self->plan, current->device);
    gboolean is_reading = gx_experiment_form_is_reading(self->form);
    gx_run_controller_set_next_job(self->runs, self->job);
    gx_run_controller_set_ready(self->runs, is_reading || !gx_plan_refusal(self->plan),
                                gx_run_bar_describe(self->plan, is_reading).text);
    if (self->plan->points->len > 0 && current->device->kind == GX_DEVICE_EMULATOR &&
        !gx_run_controller_is_running(self->runs))
        gx_recording_preload(gx_plan_point(self->plan, 0)->operation);
}

/* Starts the job on every chosen machine. Nothing runs if any of their plans has an error. */
static void start(GxExperimentPage *self)
{
    g_autoptr(GArray) machines = gx_page_list_devices(GX_PAGE(self));
    const GxMachineDevices *each = (GxMachineDevices *)machines->data;
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)gx_report_unref);
    g_ptr_array_add(reports, gx_report_new(self->job, each[0].machine, self->plan));
    for (guint i = 1; i < machines->len; i++) {
        g_autoptr(GxJob) job = gx_job_copy(self->job);
        gx_job_set(job, "device", each[i].devices);
        g_autoptr(GxPlan) plan = gx_plan_new(job, each[i].machine);
        if (gx_plan_refusal(plan)) {
            g_autofree char *text =
                gx_machine_prefix_host(each[i].machine, gx_plan_refusal(plan)->text);
            gx_label_show(self->error_label, text);
            return;
        }
        g_ptr_array_add(reports, gx_report_new(job, each[i].machine, plan));
    }
    for (guint i = 0; i < machines->len; i++)
        gx_run_controller_run(self->runs, each[i].client, reports->pdata[i]);
}

static gboolean is_in_gallery(GxExperimentPage *self)
{
    return gtk_stack_get_visible_child(self->stack) == GTK_WIDGET(self->gallery);
}

static void show_part(GxExperimentPage *self, gboolean is_gallery)
{
    gboolean has_results = !gx_run_controller_is_unused(self->runs);
    gx_gallery_set_current(
        self->gallery, has_results ? _(gx_experiment_form_get_operation(self->form)->title) : NULL);
    if (is_gallery == is_in_gallery(self))
        return;
    gtk_stack_set_visible_child(self->stack,
                                is_gallery ? GTK_WIDGET(self->gallery) : self->controls);
    gx_page_emit_chart_changed(self);
}

/* Plans, and starts the run that is wanted if nothing stands in its way any more. */
static void update_plan(GxExperimentPage *self)
{
    replan(self);
    if (!self->wants_run || !self->plan || gx_experiment_form_is_reading(self->form))
        return;
    self->wants_run = FALSE;
    if (gx_plan_refusal(self->plan))
        return;
    if (gx_run_controller_make_way(self->runs)) {
        start(self);
    } else if (!gx_jobs_are_equal(self->runs->report->job, self->job)) {
        self->wants_run = TRUE;
        g_action_group_activate_action(G_ACTION_GROUP(gx_page_get_actions(self)), "stop", NULL);
    }
}

static void cancel_waiting_run(GxExperimentPage *self)
{
    self->wants_run = FALSE;
    g_clear_handle_id(&self->run_source, g_source_remove);
}

/* Plans again first, since an input file may have changed since the last plan. */
static void run_now(gpointer page)
{
    GxExperimentPage *self = page;
    cancel_waiting_run(self);
    self->wants_run = TRUE;
    update_plan(self);
}

static void on_rested(gpointer page)
{
    GX_EXPERIMENT_PAGE(page)->run_source = 0;
    run_now(page);
}

static void run_soon(GxExperimentPage *self)
{
    cancel_waiting_run(self);
    self->run_source = g_timeout_add_once(REST_MS, on_rested, self);
}

static void on_run_ended(GxExperimentPage *self)
{
    if (self->wants_run)
        run_soon(self);
}

static GAction *auto_run_action(gpointer page)
{
    return g_action_map_lookup_action(gx_page_get_actions(page), "auto-run");
}

static gboolean runs_automatically(gpointer page)
{
    g_autoptr(GVariant) state = g_action_get_state(auto_run_action(page));
    return g_variant_get_boolean(state);
}

/* Several devices may be waiting in a cluster's queue, or be in use by others, so they run only
 * when asked to. So does code that came in a file. */
static void on_adjusted(GxExperimentPage *self)
{
    cancel_waiting_run(self);
    const GxReport *shown = gx_results_view_get_report(self->results);
    if (!self->plan || !runs_automatically(self) || !gx_plan_is_cheap(self->plan) ||
        (shown && shown->is_read_only &&
         g_strcmp0(shown->job->operation, self->job->operation) == 0))
        return;
    g_autoptr(GArray) machines = gx_page_list_devices(GX_PAGE(self));
    if (machines->len == 1 && !strchr(self->job->device, ','))
        run_soon(self);
}

/* A value that is being typed must not be run by a slider that moved just before. */
static void on_changed(GxExperimentPage *self)
{
    g_clear_handle_id(&self->run_source, g_source_remove);
    update_plan(self);
}

static void on_run(GSimpleAction *action, GVariant *parameter, gpointer page)
{
    show_part(page, FALSE);
    run_now(page);
    gx_page_stack_present(page);
}

/* Opens an operation, or one of its demonstrations, and runs it. The operation that already has its
 * results on show is left as it is. */
static void on_open(GSimpleAction *action, GVariant *parameter, gpointer page)
{
    GxExperimentPage *self = page;
    const char *name = NULL, *demo = NULL;
    g_variant_get(parameter, "(&s&s)", &name, &demo);
    const GxOperation *operation = gx_operation_find(name, NULL);
    const GxReport *shown = gx_results_view_get_report(self->results);
    gboolean is_shown = operation == gx_experiment_form_get_operation(self->form) && shown &&
                        g_strcmp0(shown->job->operation, name) == 0;
    gx_experiment_form_set_operation(self->form, operation);
    if (*demo)
        gx_results_view_set_next_view(self->results,
                                      gx_experiment_form_set_demo(self->form, demo)->view);
    self->has_opened = TRUE;
    show_part(self, FALSE);
    if (*demo || !is_shown)
        run_now(self);
}

static void on_show_part(GSimpleAction *action, GVariant *parameter, gpointer page)
{
    show_part(page, g_str_equal(g_action_get_name(G_ACTION(action)), "show-gallery"));
}

static const GxFigure *get_figure(GxPage *page)
{
    return is_in_gallery(GX_EXPERIMENT_PAGE(page))
               ? NULL
               : GX_PAGE_CLASS(gx_experiment_page_parent_class)->get_figure(page);
}

static void save_state(GxPage *page, JsonObject *state)
{
    json_object_set_boolean_member(state, "shows_controls",
                                   !is_in_gallery(GX_EXPERIMENT_PAGE(page)));
    json_object_set_boolean_member(state, "waits_for_run", !runs_automatically(page));
}

static void restore_state(GxPage *page, JsonObject *state)
{
    if (!state)
        return;
    show_part(GX_EXPERIMENT_PAGE(page), !gx_json_flag(state, "shows_controls"));
    g_action_change_state(auto_run_action(page),
                          g_variant_new_boolean(!gx_json_flag(state, "waits_for_run")));
}

/* Opens a copy of one of the operation's kernels on the Kernel page. */
static void on_edit(GtkWidget *page, const char *action, GVariant *parameter)
{
    const char *operation = NULL, *variant = NULL;
    g_variant_get(parameter, "(&s&s)", &operation, &variant);
    g_autoptr(GxJob) job = new_job(GX_RUN_PAGE(page));
    GxKernelPage *kernel_page = gx_page_stack_find(gx_page_stack_of(page), GX_TYPE_KERNEL_PAGE);
    gx_page_stack_present(kernel_page);
    gx_kernel_page_edit(kernel_page, gx_operation_find(operation, NULL), variant, job);
}

/* Estimates are made again for another card. Measured or saved results stay until Run is pressed.
 */
static void device_changed(GxPage *page, gboolean is_new_machine)
{
    GxExperimentPage *self = GX_EXPERIMENT_PAGE(page);
    gx_run_controller_device_changed(self->runs, is_new_machine);
    update_plan(self);
    const GxReport *shown = gx_results_view_get_report(self->results);
    if (!is_new_machine && !self->wants_run && gtk_widget_get_mapped(self->controls) && shown &&
        !shown->is_saved && !gx_report_first_on(shown, GX_PROCESSOR_GPU) &&
        gx_page_get_current(page)->device->kind == GX_DEVICE_EMULATOR)
        on_adjusted(self);
}

/* Shows the experiment's settings and results, and runs nothing. */
static gboolean show(GxExperimentPage *self, const GxExperiment *experiment, GError **error)
{
    cancel_waiting_run(self);
    if (!gx_experiment_form_set_job(self->form, experiment->job, error))
        return FALSE;
    gx_run_controller_restore(self->runs, experiment);
    gx_results_view_set_next_view(
        self->results, experiment->runs->len == 0 ? g_intern_string(experiment->view) : NULL);
    replan(self);
    return TRUE;
}

static void restore_results(GxPage *page, const GxExperiment *experiment)
{
    GxExperimentPage *self = GX_EXPERIMENT_PAGE(page);
    if (!self->has_opened && gx_run_controller_is_unused(self->runs))
        show(self, experiment, NULL);
    show_part(self, is_in_gallery(self));
}

/* Shows and presents the experiment. Any results that it replaces are kept for "win.bring-back". */
static gboolean replace(GxExperimentPage *self, const GxExperiment *experiment, GError **error)
{
    g_autoptr(GxExperiment) before = gx_page_capture(GX_PAGE(self));
    if (!show(self, experiment, error))
        return FALSE;
    if (before->runs->len > 0 && experiment->runs->len > 0) {
        g_clear_pointer(&self->replaced, gx_experiment_free);
        self->replaced = g_steal_pointer(&before);
    }
    gx_action_set_enabled(G_ACTION_MAP(gtk_widget_get_root(GTK_WIDGET(self))), "bring-back",
                          self->replaced != NULL);
    show_part(self, FALSE);
    gx_page_stack_present(self);
    return TRUE;
}

static void on_bring_back(GSimpleAction *action, GVariant *parameter, gpointer page)
{
    g_autoptr(GxExperiment) experiment = g_steal_pointer(&GX_EXPERIMENT_PAGE(page)->replaced);
    g_simple_action_set_enabled(action, FALSE);
    replace(page, experiment, NULL);
}

static void open_experiment(GxPage *page, GxExperiment *taken, GError **error)
{
    GxExperimentPage *self = GX_EXPERIMENT_PAGE(page);
    g_autoptr(GxExperiment) experiment = taken;
    if (!replace(self, experiment, error))
        return;
    self->has_opened = TRUE;
    if (self->replaced && experiment->runs->len > 0)
        adw_toast_overlay_add_toast(
            ADW_TOAST_OVERLAY(gtk_widget_get_ancestor(GTK_WIDGET(self), ADW_TYPE_TOAST_OVERLAY)),
            g_object_new(ADW_TYPE_TOAST, "title", _("Replaced your earlier results"),
                         "button-label", _("Bring Back"), "action-name", "win.bring-back",
                         "priority", ADW_TOAST_PRIORITY_HIGH, NULL));
}

/* "bring-back" is the window's action, since the main menu offers it on every page. */
static void root(GtkWidget *page)
{
    static const GActionEntry entry = {"bring-back", on_bring_back};
    GTK_WIDGET_CLASS(gx_experiment_page_parent_class)->root(page);
    GActionMap *window = G_ACTION_MAP(gtk_widget_get_root(page));
    g_action_map_add_action_entries(window, &entry, 1, page);
    gx_action_set_enabled(window, entry.name, FALSE);
}

/* The sidebar always has a scrollbar, which is invisible while everything fits. */
static void on_height_changed(GtkAdjustment *adjustment, GtkScrolledWindow *sidebar)
{
    gtk_widget_set_opacity(gtk_scrolled_window_get_vscrollbar(sidebar),
                           gtk_adjustment_get_upper(adjustment) >
                               gtk_adjustment_get_page_size(adjustment));
}

static void constructed(GObject *object)
{
    static const GActionEntry entries[] = {
        {"run", on_run},
        {"open", on_open, "(ss)"},
        {"show-gallery", on_show_part},
        {"show-controls", on_show_part},
        {"auto-run", .state = "true"},
    };
    GxExperimentPage *self = GX_EXPERIMENT_PAGE(object);
    G_OBJECT_CLASS(gx_experiment_page_parent_class)->constructed(object);
    gx_page_add_actions(self, entries, G_N_ELEMENTS(entries), self);
    self->runs = gx_run_page_bind(GX_RUN_PAGE(self), self->form, self->bar, self->results,
                                  self->error_label);
    g_signal_connect_object(gx_page_get_current(self), "list-changed",
                            G_CALLBACK(gx_extra_device_chooser_show), self->extra_devices,
                            G_CONNECT_SWAPPED);
    g_signal_connect(self, "run-ended", G_CALLBACK(on_run_ended), NULL);
}

static void dispose(GObject *object)
{
    GxExperimentPage *self = GX_EXPERIMENT_PAGE(object);
    self->runs = NULL;
    cancel_waiting_run(self);
    g_clear_pointer(&self->job, gx_job_unref);
    g_clear_pointer(&self->plan, gx_plan_free);
    g_clear_pointer(&self->replaced, gx_experiment_free);
    G_OBJECT_CLASS(gx_experiment_page_parent_class)->dispose(object);
}

static void gx_experiment_page_class_init(GxExperimentPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->constructed = constructed;
    G_OBJECT_CLASS(klass)->dispose = dispose;
    widget_class->root = root;
    GX_RUN_PAGE_CLASS(klass)->new_job = new_job;
    GxPageClass *page_class = GX_PAGE_CLASS(klass);
    page_class->device_changed = device_changed;
    page_class->add_devices = add_devices;
    page_class->open_experiment = open_experiment;
    page_class->get_figure = get_figure;
    page_class->state_name = "experiment";
    page_class->save_state = save_state;
    page_class->restore_state = restore_state;
    page_class->results_name = "experiment" GX_EXPERIMENT_EXTENSION;
    page_class->save_results = page_class->capture;
    page_class->restore_results = restore_results;

    g_type_ensure(GX_TYPE_EXTRA_DEVICE_CHOOSER);
    g_type_ensure(GX_TYPE_EXPERIMENT_FORM);
    g_type_ensure(GX_TYPE_GALLERY);
    g_type_ensure(GX_TYPE_RESULTS_VIEW);
    g_type_ensure(GX_TYPE_RUN_BAR);
    gx_class_set_template(widget_class, "experiment/experiment-page.ui");
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, stack);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, gallery);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, controls);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, form);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, results);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, bar);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, extra_devices);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, error_label);
    gtk_widget_class_bind_template_callback(widget_class, on_height_changed);
    gtk_widget_class_bind_template_callback(widget_class, update_plan);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_adjusted);
    gtk_widget_class_install_action(widget_class, "page.edit", "(ss)", on_edit);
}

static void gx_experiment_page_init(GxExperimentPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
