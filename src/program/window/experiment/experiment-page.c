#include "program/window/experiment/experiment-page.h"

#include "program/recordings/recording-lookup.h"
#include "program/window/experiment/experiment-form.h"
#include "program/window/widgets/widget-utils.h"

struct _GxExperimentPage {
    AdwBin parent;
    GxExperimentForm *form;
    GxResultsView *results;
    GxExtraDeviceChooser *extra_devices;
    GxRunBar *bar;
    GtkLabel *error_label;

    GxDeviceChoice seat;     /* the chosen device, holding its machine */
    GxJob *job;              /* as the controls have it now, */
    GxPlan *plan;            /* and its plan */
    gboolean runs_when_read; /* Run was pressed while a file was being read */
};

G_DEFINE_FINAL_TYPE(GxExperimentPage, gx_experiment_page, ADW_TYPE_BIN)

GArray *gx_experiment_page_new_parties(GxExperimentPage *self)
{
    return gx_extra_device_chooser_gather(self->extra_devices, &self->seat);
}

static void replan(GxExperimentPage *self)
{
    if (!self->seat.machine)
        return;
    g_clear_pointer(&self->job, gx_job_unref);
    g_clear_pointer(&self->plan, gx_plan_free);
    self->job = gx_experiment_form_new_job(self->form);
    g_autoptr(GArray) parties = gx_experiment_page_new_parties(self);
    gx_job_set(self->job, "device", g_array_index(parties, GxMachineDevices, 0).devices);
    self->plan = gx_plan_new(self->job, self->seat.machine);
    gx_experiment_form_show_plan(self->form, self->plan);
    gboolean is_reading = gx_experiment_form_is_reading(self->form);
    gx_run_bar_set_ready(self->bar, is_reading || !gx_plan_refusal(self->plan),
                         gx_run_bar_describe(self->plan, is_reading).text);
    if (self->plan->points->len > 0 && self->seat.device->kind == GX_DEVICE_EMULATOR &&
        !gx_run_bar_is_running(self->bar))
        gx_recording_preload(gx_plan_point(self->plan, 0)->operation);
}

/* Starts the job on every chosen machine. Nothing runs if any of their plans has an error. */
static void start(GxExperimentPage *self)
{
    g_autoptr(GArray) parties = gx_experiment_page_new_parties(self);
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)gx_report_unref);
    g_ptr_array_add(reports, gx_report_new(self->job, self->seat.machine, self->plan));
    for (guint i = 1; i < parties->len; i++) {
        const GxMachineDevices *party = &g_array_index(parties, GxMachineDevices, i);
        g_autoptr(GxJob) job = gx_job_copy(self->job);
        gx_job_set(job, "device", party->devices);
        g_autoptr(GxPlan) plan = gx_plan_new(job, party->machine);
        if (gx_plan_refusal(plan)) {
            g_autofree char *text =
                gx_machine_prefix_host(party->machine, gx_plan_refusal(plan)->text);
            gx_label_show(self->error_label, text);
            return;
        }
        g_ptr_array_add(reports, gx_report_new(job, party->machine, plan));
    }
    gx_run_bar_start(self->bar, reports->pdata[0]);
    for (guint i = 1; i < parties->len; i++)
        gx_run_bar_add_turn(self->bar, g_array_index(parties, GxMachineDevices, i).client,
                            reports->pdata[i]);
}

static void update_plan(GxExperimentPage *self)
{
    replan(self);
    if (!self->runs_when_read || gx_experiment_form_is_reading(self->form))
        return;
    self->runs_when_read = FALSE;
    if (!gx_run_bar_is_running(self->bar) && !gx_plan_refusal(self->plan)) {
        start(self);
        gtk_widget_activate_action(GTK_WIDGET(self), "win.page", "s", "experiment");
    }
}

/* Plans again first, since an input file may have changed since the last plan. */
static void on_run(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GX_EXPERIMENT_PAGE(data)->runs_when_read = TRUE;
    update_plan(data);
}

static void on_demo(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    GxExperimentPage *self = data;
    const GxDemo *demo =
        gx_experiment_form_set_demo(self->form, g_variant_get_string(parameter, NULL));
    gx_results_view_set_next_view(self->results, demo->view);
    on_run(NULL, NULL, self);
}

static void on_set(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    const char *field = NULL, *text = NULL;
    g_variant_get(parameter, "(&s&s)", &field, &text);
    gx_experiment_form_set(GX_EXPERIMENT_PAGE(data)->form, field, text);
}

void gx_experiment_page_set_device(GxExperimentPage *self, GxClient *client, GxMachine *machine,
                                   const GxDevice *device)
{
    g_clear_pointer(&self->seat.machine, gx_machine_unref);
    gx_run_bar_set_client(self->bar, client, machine);
    self->seat = (GxDeviceChoice){client, gx_machine_ref(machine), device};
    update_plan(self);
}

GxExtraDeviceChooser *gx_experiment_page_get_company(GxExperimentPage *self)
{
    return self->extra_devices;
}

GxRunBar *gx_experiment_page_get_bar(GxExperimentPage *self)
{
    return self->bar;
}

GxJob *gx_experiment_page_new_job(GxExperimentPage *self)
{
    return gx_experiment_form_new_job(self->form);
}

gboolean gx_experiment_page_restore(GxExperimentPage *self, const GxExperiment *experiment,
                                    GError **error)
{
    self->runs_when_read = FALSE;
    if (!gx_experiment_form_set_job(self->form, experiment->job, error))
        return FALSE;
    gx_run_bar_restore(self->bar, experiment);
    gx_results_view_set_next_view(
        self->results, experiment->runs->len == 0 ? g_intern_string(experiment->view) : NULL);
    replan(self);
    return TRUE;
}

GxResultsView *gx_experiment_page_get_results(GxExperimentPage *self)
{
    return self->results;
}

static void dispose(GObject *object)
{
    GxExperimentPage *self = GX_EXPERIMENT_PAGE(object);
    g_clear_pointer(&self->seat.machine, gx_machine_unref);
    g_clear_pointer(&self->job, gx_job_unref);
    g_clear_pointer(&self->plan, gx_plan_free);
    G_OBJECT_CLASS(gx_experiment_page_parent_class)->dispose(object);
}

static void on_height_changed(GtkAdjustment *adjustment, GtkScrolledWindow *sidebar)
{
    gtk_widget_set_opacity(gtk_scrolled_window_get_vscrollbar(sidebar),
                           gtk_adjustment_get_upper(adjustment) >
                               gtk_adjustment_get_page_size(adjustment));
}

static void gx_experiment_page_class_init(GxExperimentPageClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;

    g_type_ensure(GX_TYPE_EXTRA_DEVICE_CHOOSER);
    g_type_ensure(GX_TYPE_EXPERIMENT_FORM);
    g_type_ensure(GX_TYPE_RESULTS_VIEW);
    g_type_ensure(GX_TYPE_RUN_BAR);
    GtkWidgetClass *widget_class = gx_class_set_template(klass, "experiment/experiment-page.ui");
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, form);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, results);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, bar);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, extra_devices);
    gtk_widget_class_bind_template_callback(widget_class, on_height_changed);
    gtk_widget_class_bind_template_child(widget_class, GxExperimentPage, error_label);
    gtk_widget_class_bind_template_callback(widget_class, update_plan);
}

static void gx_experiment_page_init(GxExperimentPage *self)
{
    static const GActionEntry entries[] = {
        {"run", on_run}, {"set", on_set, "(ss)"}, {"demo", on_demo, "s"}};
    gtk_widget_init_template(GTK_WIDGET(self));
    gx_run_bar_bind(self->bar, GTK_WIDGET(self), self->results, self->error_label, entries,
                    G_N_ELEMENTS(entries));
    gx_experiment_form_show_plan(self->form, NULL);
}
