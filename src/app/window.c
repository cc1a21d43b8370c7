#include "app/window.h"

#include "app/compat.h"
#include "app/device-page.h"
#include "app/experiment-page.h"
#include "app/exporter.h"
#include "app/inspect-page.h"
#include "app/kernel-page.h"
#include "app/widgets.h"
#include "client/queries.h"

#include <glib/gi18n.h>

struct _GxWindow {
    AdwApplicationWindow parent;
    GtkDropDown *device;
    GtkWidget *notice, *retry;
    GtkLabel *notice_text;
    AdwToastOverlay *toasts;
    AdwViewStack *pages;
    GxExperimentPage *experiment_page;
    GxDevicePage *device_page;
    AdwBin *kernel_place, *inspect_place;
    /* These are made when they are first needed, to keep the launch short. */
    GxKernelPage *kernel_page;
    GxInspectPage *inspect_page;
    GtkWidget *last_page;

    GxClient *client;
    GxMachine *machine;
    guint request;
};

G_DEFINE_FINAL_TYPE(GxWindow, gx_window, ADW_TYPE_APPLICATION_WINDOW)

static void show_notice(GxWindow *self, const char *text, gboolean can_retry)
{
    gtk_widget_set_visible(self->notice, text != NULL);
    gtk_widget_set_visible(self->retry, can_retry);
    gtk_label_set_text(self->notice_text, text ? text : "");
}

static gboolean shows_devices(GxWindow *self)
{
    return adw_view_stack_get_visible_child(self->pages) == GTK_WIDGET(self->device_page);
}

static gboolean shows_kernel(GxWindow *self)
{
    return self->kernel_page &&
           adw_view_stack_get_visible_child(self->pages) == GTK_WIDGET(self->kernel_place);
}

static gboolean shows_inspect(GxWindow *self)
{
    return self->inspect_page &&
           adw_view_stack_get_visible_child(self->pages) == GTK_WIDGET(self->inspect_place);
}

static GxResultsView *visible_results(GxWindow *self)
{
    return shows_kernel(self) ? gx_kernel_page_get_results(self->kernel_page)
                              : gx_experiment_page_get_results(self->experiment_page);
}

static const GxFigure *visible_figure(GxWindow *self)
{
    if (shows_inspect(self))
        return gx_inspect_page_get_figure(self->inspect_page);
    return shows_devices(self) ? gx_device_page_get_figure(self->device_page)
                               : gx_results_view_get_figure(visible_results(self));
}

static void update_export(GxWindow *self)
{
    if (self->machine)
        gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.export", visible_figure(self) != NULL);
}

static void on_export_chosen(const char *path, gpointer window)
{
    GxWindow *self = window;
    if (visible_figure(self))
        gx_export_from_window(self->toasts, visible_figure(self), path);
}

static void on_export(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxWindow *self = GX_WINDOW(widget);
    g_autofree char *stem = shows_devices(self) ? g_strdup("memory-hierarchy")
                            : shows_inspect(self)
                                ? gx_inspect_page_suggest_name(self->inspect_page)
                                : gx_results_view_suggest_name(visible_results(self));
    g_autofree char *name = g_strconcat(stem, ".png", NULL);
    gx_choose_file_to_save(widget, _("Export Chart"), name, on_export_chosen);
}

static void on_page(GtkWidget *widget, const char *action, GVariant *name)
{
    adw_view_stack_set_visible_child_name(GX_WINDOW(widget)->pages,
                                          g_variant_get_string(name, NULL));
}

static const GxDevice *chosen_device(GxWindow *self)
{
    guint index = gtk_drop_down_get_selected(self->device);
    return self->machine && index < self->machine->devices->len
               ? self->machine->devices->pdata[index]
               : NULL;
}

static GxKernelPage *need_kernel_page(gpointer window)
{
    GxWindow *self = window;
    if (self->kernel_page)
        return self->kernel_page;
    self->kernel_page = g_object_new(GX_TYPE_KERNEL_PAGE, NULL);
    adw_bin_set_child(self->kernel_place, GTK_WIDGET(self->kernel_page));
    g_signal_connect_swapped(gx_kernel_page_get_bar(self->kernel_page), "chart-changed",
                             G_CALLBACK(update_export), self);
    if (chosen_device(self))
        gx_kernel_page_set_device(self->kernel_page, self->client, self->machine,
                                  chosen_device(self));
    return self->kernel_page;
}

/* It takes up the kernel of the page that the user comes from. */
static void enter_inspect_page(GxWindow *self)
{
    if (!self->inspect_page) {
        self->inspect_page = gx_inspect_page_new(need_kernel_page, self);
        adw_bin_set_child(self->inspect_place, GTK_WIDGET(self->inspect_page));
        g_signal_connect_swapped(self->inspect_page, "chart-changed", G_CALLBACK(update_export),
                                 self);
        if (chosen_device(self))
            gx_inspect_page_set_device(self->inspect_page, self->client, self->machine,
                                       chosen_device(self));
    }
    g_autoptr(GxJob) job = gx_experiment_page_new_job(self->experiment_page);
    if (self->last_page == GTK_WIDGET(self->kernel_place))
        gx_inspect_page_follow(self->inspect_page, NULL);
    else if (self->last_page == GTK_WIDGET(self->experiment_page))
        gx_inspect_page_follow(self->inspect_page, job);
}

/* The menu and the shortcuts run and stop the page that is shown. */
static void on_page_shown(GxWindow *self)
{
    GtkWidget *page = adw_view_stack_get_visible_child(self->pages);
    if (!self->client)
        return;
    if (page == GTK_WIDGET(self->kernel_place))
        gtk_widget_grab_focus(GTK_WIDGET(need_kernel_page(self)));
    if (page == GTK_WIDGET(self->inspect_place))
        enter_inspect_page(self);
    self->last_page = page;
    GxRunBar *bar = shows_kernel(self) ? gx_kernel_page_get_bar(self->kernel_page)
                                       : gx_experiment_page_get_bar(self->experiment_page);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "experiment",
                                   shows_inspect(self)
                                       ? gx_inspect_page_get_actions(self->inspect_page)
                                       : gx_run_bar_get_actions(bar));
    update_export(self);
}

void gx_window_open(GxWindow *self, const char *path)
{
    adw_view_stack_set_visible_child_name(self->pages, "kernel");
    gx_kernel_page_open(self->kernel_page, path);
}

static void on_file_chosen(const char *path, gpointer window)
{
    gx_window_open(window, path);
}

static void on_open(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gx_choose_file_to_open(widget, _("Open Kernel"), on_file_chosen);
}

static void on_edit(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxWindow *self = GX_WINDOW(widget);
    const char *operation = NULL, *variant = NULL;
    g_variant_get(parameter, "(&s&s)", &operation, &variant);
    g_autoptr(GxJob) job = gx_experiment_page_new_job(self->experiment_page);
    adw_view_stack_set_visible_child_name(self->pages, "kernel");
    gx_kernel_page_edit(self->kernel_page, gx_operation_find(operation, NULL), variant, job);
}

static void on_device_chosen(GxWindow *self)
{
    const GxDevice *device = chosen_device(self);
    if (!device)
        return;
    gx_experiment_page_set_device(self->experiment_page, self->client, self->machine, device);
    gx_device_page_set_device(self->device_page, self->client, self->machine, device);
    update_export(self);

    /* A context takes a third of a second to make, which is better spent before Run is pressed. */
    gx_query_device(self->client, "warm", device->id, NULL, NULL);
    if (self->kernel_page)
        gx_kernel_page_set_device(self->kernel_page, self->client, self->machine, device);
    if (self->inspect_page)
        gx_inspect_page_set_device(self->inspect_page, self->client, self->machine, device);

    const char *reason = self->machine->no_gpu_reason;
    g_autofree char *fallback =
        reason && device->kind == GX_DEVICE_EMULATOR
            ? g_strdup_printf(
                  _("%s Kernels run on the emulator, and GPU times come from a recording."), reason)
            : NULL;
    show_notice(self, fallback ? fallback : device->problem, FALSE);
}

static void on_machine_reply(const GxMessage *reply, gpointer data)
{
    GxWindow *self = data;
    g_autoptr(GError) error = NULL;
    GxMachine *machine = self->machine ? NULL : gx_query_read_machine(reply, &error);
    if (error)
        show_notice(self, error->message, TRUE);
    if (!machine)
        return;

    guint index = 0;
    g_ptr_array_find(machine->devices, gx_machine_default_device(machine), &index);
    g_autoptr(GtkStringList) names = gx_device_names(machine);
    g_object_set(self->device, "model", names, "selected", index, "sensitive", TRUE, NULL);
    self->machine = machine;
    on_device_chosen(self);
}

static void find_devices(GxWindow *self)
{
    show_notice(self, NULL, FALSE);
    self->request =
        gx_client_request(self->client, gx_message_new("machine"), on_machine_reply, self);
}

GxWindow *gx_window_new(GtkApplication *application, GxClient *client)
{
    GxWindow *self = g_object_new(GX_TYPE_WINDOW, "application", application, NULL);
    self->client = client;
    on_page_shown(self);
    find_devices(self);
    return self;
}

static void dispose(GObject *object)
{
    GxWindow *self = GX_WINDOW(object);
    if (self->client)
        gx_client_forget(g_steal_pointer(&self->client), self->request);
    g_clear_pointer(&self->machine, gx_machine_unref);
    G_OBJECT_CLASS(gx_window_parent_class)->dispose(object);
}

static void gx_window_class_init(GxWindowClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;

    g_type_ensure(GX_TYPE_DEVICE_PAGE);
    g_type_ensure(GX_TYPE_EXPERIMENT_PAGE);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, GX_RESOURCE_PREFIX "window.ui");
    gtk_widget_class_bind_template_child(widget_class, GxWindow, device);
    gtk_widget_class_bind_template_child(widget_class, GxWindow, notice);
    gtk_widget_class_bind_template_child(widget_class, GxWindow, notice_text);
    gtk_widget_class_bind_template_child(widget_class, GxWindow, retry);
    gtk_widget_class_bind_template_child(widget_class, GxWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, GxWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, GxWindow, experiment_page);
    gtk_widget_class_bind_template_child(widget_class, GxWindow, device_page);
    gtk_widget_class_bind_template_child(widget_class, GxWindow, kernel_place);
    gtk_widget_class_bind_template_child(widget_class, GxWindow, inspect_place);
    gtk_widget_class_bind_template_callback(widget_class, find_devices);
    gtk_widget_class_bind_template_callback(widget_class, on_device_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_page_shown);
    gtk_widget_class_install_action(widget_class, "win.export", NULL, on_export);
    gtk_widget_class_install_action(widget_class, "win.page", "s", on_page);
    gtk_widget_class_install_action(widget_class, "win.open", NULL, on_open);
    gtk_widget_class_install_action(widget_class, "win.edit", "(ss)", on_edit);
}

static void gx_window_init(GxWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gx_drop_down_let_shrink(self->device);
    g_signal_connect_swapped(gx_experiment_page_get_bar(self->experiment_page), "chart-changed",
                             G_CALLBACK(update_export), self);
    gx_take_dropped_files(GTK_WIDGET(self), GTK_PHASE_BUBBLE, on_file_chosen, self);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.export", FALSE);
}
