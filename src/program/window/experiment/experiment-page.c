#include "program/window/experiment/experiment-page.h"

#include "program/recordings/recording-lookup.h"
#include "program/window/experiment/experiment-form.h"
#include "program/window/kernel/kernel-page.h"
#include "program/window/machines/extra-device-chooser.h"
#include "program/window/page/page-stack.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

struct _GxExperimentPage {
    GxRunPage parent;
    GxExperimentForm *form;
    GxResultsView *results;
    GxExtraDeviceChooser *extra_devices;
    GxRunBar *bar;
    GtkLabel *error_label;

    GxRunController *runs;
    GxJob *job;              /* the form's values, for the current machine */
    GxPlan *plan;            /* of `job` */
    GxExperiment *replaced;  /* the results that a file or a lesson replaced, or NULL */
    gboolean has_opened;     /* an experiment has been opened on this page */
    gboolean runs_when_read; /* Run was pressed while a file was being read */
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
    gx_experiment_form_show_plan(self->form, self->plan);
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

static void update_plan(GxExperimentPage *self)
{
    replan(self);
    if (!self->runs_when_read || gx_experiment_form_is_reading(self->form))
        return;
    self->runs_when_read = FALSE;
    if (!gx_plan_refusal(self->plan) && gx_run_controller_make_way(self->runs)) {
        start(self);
        gx_page_stack_present(self);
    }
}

/* Plans again first, since an input file may have changed since the last plan. */
static void on_run(GSimpleAction *action, GVariant *parameter, gpointer page)
{
    GX_EXPERIMENT_PAGE(page)->runs_when_read = TRUE;
    update_plan(page);
}

static void on_demo(GSimpleAction *action, GVariant *name, gpointer page)
{
    GxExperimentPage *self = page;
    const GxDemo *demo = gx_experiment_form_set_demo(self->form, g_variant_get_string(name, NULL));
    gx_results_view_set_next_view(self->results, demo->view);
    on_run(NULL, NULL, self);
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

static void device_changed(GxPage *page, gboolean is_new_machine)
{
    gx_run_controller_device_changed(GX_EXPERIMENT_PAGE(page)->runs, is_new_machine);
    update_plan(GX_EXPERIMENT_PAGE(page));
}

/* Shows the experiment's settings and results, and runs nothing. */
static gboolean show(GxExperimentPage *self, const GxExperiment *experiment, GError **error)
{
    self->runs_when_read = FALSE;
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
    static const GActionEntry entries[] = {{"run", on_run}, {"demo", on_demo, "s"}};
    GxExperimentPage *self = GX_EXPERIMENT_PAGE(object);
    G_OBJECT_CLASS(gx_experiment_page_parent_class)->constructed(object);
    gx_page_add_actions(self, entries, G_N_ELEMENTS(entries), self);
    self->runs = gx_run_page_bind(GX_RUN_PAGE(self), self->form, self->bar, self->results,
                                  self->error_label);
    g_signal_connect_object(gx_page_get_current(self), "list-changed",
                            G_CALLBACK(gx_extra_device_chooser_show), self->extra_devices,
                            G_CONNECT_SWAPPED);
    gx_experiment_form_show_plan(self->form, NULL);
}

static void dispose(GObject *object)
{
    GxExperimentPage *self = GX_EXPERIMENT_PAGE(object);
    self->runs = NULL;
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
    page_class->results_name = "experiment" GX_EXPERIMENT_EXTENSION;
    page_class->save_results = page_class->capture;
    page_class->restore_results = restore_results;

    g_type_ensure(GX_TYPE_EXTRA_DEVICE_CHOOSER);
    g_type_ensure(GX_TYPE_EXPERIMENT_FORM);
    g_type_ensure(GX_TYPE_RESULTS_VIEW);
    g_type_ensure(GX_TYPE_RUN_BAR);
    gx_class_set_template(widget_class, "experiment/experiment-page.ui");
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, form);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, results);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, bar);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, extra_devices);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, error_label);
    gtk_widget_class_bind_template_callback(widget_class, on_height_changed);
    gtk_widget_class_bind_template_callback(widget_class, update_plan);
    gtk_widget_class_install_action(widget_class, "page.edit", "(ss)", on_edit);
}

static void gx_experiment_page_init(GxExperimentPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
