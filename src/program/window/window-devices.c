/* The list of devices in the header, on this machine and others, and the notice under it. */
#include "program/client/requests/machine-query.h"
#include "program/window/machines/machines-dialog.h"
#include "program/window/main-window-private.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

/* With no device it connects to the site, and with no site either it adds one. */
typedef struct {
    GxConnection *connection;
    const GxDevice *device;
} Row;

const GxDevice *gx_window_get_device(GxMainWindow *self)
{
    return self->chosen;
}

static char *describe_device(GxMainWindow *self)
{
    const char *reason = self->machine->no_gpu_reason;
    g_autofree char *whose = reason ? gx_machine_prefix_host(self->machine, reason) : NULL;
    g_autofree char *own =
        reason && self->chosen->kind == GX_DEVICE_EMULATOR && !self->chosen->problem
            ? g_strdup_printf(
                  _("%s Kernels run on the emulator, and GPU times come from a recording."), whose)
            : g_strdup(self->chosen->problem);
    const char *remark = self->machine->host ? gx_client_get_status(self->client)->text : NULL;
    return remark ? g_strjoin(" ", remark, own, NULL) : g_steal_pointer(&own);
}

/* A machine on its way comes first, then the chosen one in trouble, then any other. */
static int urgency_of(GxMainWindow *self, const GxConnection *connection)
{
    if (connection && gx_client_get_name(connection->client) &&
        gx_connection_is_opening(connection))
        return 3;
    return connection && gx_connection_get_error(connection) ? 1 + (connection == self->connection)
                                                             : 0;
}

/* Any of those comes before a word about the device. */
static void show_notice(GxMainWindow *self)
{
    const GPtrArray *sites = gx_machine_list_get_all(self->machines);
    self->noticed = NULL;
    for (guint i = 0; i < sites->len; i++)
        if (urgency_of(self, sites->pdata[i]) > urgency_of(self, self->noticed))
            self->noticed = sites->pdata[i];
    GxConnection *connection = self->noticed;
    g_autofree char *text = connection     ? gx_connection_describe(connection)
                            : self->chosen ? describe_device(self)
                                           : NULL;
    gboolean is_far = connection && gx_client_get_name(connection->client);
    gtk_widget_set_visible(self->notice, text != NULL);
    gtk_label_set_text(self->notice_text, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(self->retry),
                           connection && !gx_connection_is_opening(connection));
    gtk_button_set_label(self->retry,
                         is_far && connection->machine ? _("Reconnect") : _("Try Again"));
    gtk_widget_set_visible(self->give_up, is_far);
}

static void choose(GxMainWindow *self, GxConnection *connection, const GxDevice *device)
{
    G_GNUC_UNUSED g_autoptr(GxMachine) before = self->machine;
    GxMachine *machine = self->machine = gx_machine_ref(connection->machine);
    GxClient *client = self->client = connection->client;
    self->connection = connection;
    self->chosen = device;
    gx_experiment_page_set_device(self->experiment_page, client, machine, device);
    gx_device_page_set_device(self->device_page, client, machine, device);
    gx_window_update_exports(self);

    /* A context takes a third of a second to make, which is better spent before Run is pressed. */
    gx_machine_query_device(client, "warm", device->id, NULL, NULL);
    if (self->kernel_page)
        gx_kernel_page_set_device(self->kernel_page, client, machine, device);
    if (self->inspect_page)
        gx_inspect_page_set_device(self->inspect_page, client, machine, device);
    if (self->lesson_page)
        gx_lesson_page_set_device(self->lesson_page, client, machine, device);
}

/* A machine that comes back keeps the device that it had. */
static void welcome(GxMainWindow *self, GxConnection *connection)
{
    const GxDevice *same = connection == self->connection
                               ? gx_machine_device(connection->machine, self->chosen->id, NULL)
                               : NULL;
    gboolean is_new = connection->machine != self->machine;
    if (is_new)
        choose(self, connection, same ? same : gx_machine_default_device(connection->machine));
    gx_window_show_waiting(self);

    GxLinkStatus wait = {GX_LINK_OPEN, .queued_ms = connection->machine->queued_ms};
    g_autofree char *sentence = gx_link_status_describe(&wait, connection->machine->host);
    if (sentence && is_new)
        gx_widget_show_toast(GTK_WIDGET(self->toasts), sentence);
}

/* The emulator's profiles are offered once, on this computer. Another machine has the emulator only
 * where it is the default, for the sake of that machine's CPU. */
static gboolean is_main(const GxMachine *machine, const GxDevice *device)
{
    return device->kind == GX_DEVICE_CUDA || device == gx_machine_default_device(machine);
}

static void add_rows(GxMainWindow *self, GxConnection *connection, GtkStringList *labels,
                     GArray *company)
{
    const char *title = gx_client_get_name(connection->client);
    if (!gx_connection_is_open(connection) && connection != self->connection) {
        if (title) {
            g_array_append_vals(self->rows, &(Row){connection}, 1);
            gtk_string_list_take(labels, g_strdup_printf(_("Connect to %s"), title));
        }
        return;
    }
    g_autoptr(GtkStringList) names = gx_device_names(connection->machine);
    for (guint i = 0; i < connection->machine->devices->len; i++) {
        const GxDevice *device = connection->machine->devices->pdata[i];
        const char *name = gtk_string_list_get_string(names, i);
        if (title && !is_main(connection->machine, device))
            continue;
        g_autofree char *label =
            title ? g_strdup_printf(_("%s on %s"), name, title) : g_strdup(name);
        g_array_append_vals(self->rows, &(Row){connection, device}, 1);
        gtk_string_list_append(labels, label);
        GxDeviceChoice seat = {connection->client, connection->machine, device,
                               g_intern_string(label)};
        if (device != self->chosen && gx_connection_is_open(connection) && !device->problem &&
            is_main(connection->machine, device))
            g_array_append_val(company, seat);
    }
}

static gboolean has_labels(GListModel *model, GtkStringList *labels)
{
    guint count = g_list_model_get_n_items(G_LIST_MODEL(labels));
    for (guint i = 0; i <= count; i++)
        if (g_strcmp0(gtk_string_list_get_string(GTK_STRING_LIST(model), i),
                      gtk_string_list_get_string(labels, i)) != 0)
            return FALSE;
    return TRUE;
}

/* A list that is open must not change under the pointer for nothing. */
static void list_devices(GxMainWindow *self)
{
    const GPtrArray *sites = gx_machine_list_get_all(self->machines);
    g_autoptr(GtkStringList) labels = gtk_string_list_new(NULL);
    g_autoptr(GArray) company = g_array_new(FALSE, FALSE, sizeof(GxDeviceChoice));
    for (guint i = 0; i < sites->len; i++)
        add_rows(self, sites->pdata[i], labels, company);
    g_array_append_vals(self->rows, &(Row){0}, 1);
    gtk_string_list_append(labels, _("Add a machine…"));
    gx_extra_device_chooser_offer(gx_experiment_page_get_company(self->experiment_page), company);

    self->is_listing = TRUE;
    if (!has_labels(gtk_drop_down_get_model(self->device), labels))
        gtk_drop_down_set_model(self->device, G_LIST_MODEL(labels));
    for (guint i = 0; i < self->rows->len; i++)
        if (g_array_index(self->rows, Row, i).device == self->chosen)
            gtk_drop_down_set_selected(self->device, i);
    g_autofree char *tooltip = g_strjoin(
        "\n", _("The device that runs the kernels"),
        gtk_string_list_get_string(labels, gtk_drop_down_get_selected(self->device)), NULL);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->device), tooltip);
    gtk_widget_set_sensitive(GTK_WIDGET(self->device), TRUE);
    self->is_listing = FALSE;
}

static void offer(GxMainWindow *self, GxConnection *connection)
{
    g_autofree char *title =
        g_markup_printf_escaped(_("%s is ready"), gx_client_get_name(connection->client));
    self->offered = connection;
    adw_toast_overlay_add_toast(self->toasts,
                                g_object_new(ADW_TYPE_TOAST, "title", title, "button-label",
                                             _("Use It"), "action-name", "win.use-machine", NULL));
}

static void refresh(gpointer window)
{
    GxMainWindow *self = window;
    gboolean is_wanted = FALSE;
    GxConnection *arrival = gx_machine_list_take_connected(self->machines, &is_wanted),
                 *local = gx_machine_list_get_all(self->machines)->pdata[0];
    self->refresh_source = 0;
    g_array_set_size(self->rows, 0);
    if (arrival && !is_wanted && arrival != self->connection && arrival != local)
        offer(self, arrival);
    if (arrival && is_wanted)
        welcome(self, arrival);
    else if (local->machine && !(self->connection && self->connection->machine))
        welcome(self, local);
    else if (self->connection && self->connection->machine &&
             self->connection->machine != self->machine)
        welcome(self, self->connection);
    if (self->connection && self->connection->machine)
        list_devices(self);
    show_notice(self);
}

/* Later, because the list may be in the middle of telling what was chosen. */
static void refresh_soon(GxMainWindow *self)
{
    if (!self->refresh_source) {
        self->refresh_source = g_idle_add_once(refresh, self);
        g_source_set_priority(g_main_context_find_source_by_id(NULL, self->refresh_source),
                              G_PRIORITY_HIGH);
    }
}

static void on_device_chosen(GxMainWindow *self)
{
    guint index = gtk_drop_down_get_selected(self->device);
    if (self->is_listing || !self->client || index >= self->rows->len)
        return;
    Row row = g_array_index(self->rows, Row, index);
    if (row.device)
        choose(self, row.connection, row.device);
    else if (row.connection)
        gx_connection_open(row.connection);
    else
        gx_machines_dialog_show(GTK_WINDOW(self), self->machines);
    refresh_soon(self);
}

static void on_retry(GxMainWindow *self)
{
    if (!self->noticed)
        return;
    gx_connection_open(self->noticed);
    /* One that was lost comes back to the place that it had. */
    if (self->noticed->machine)
        gx_machine_list_cancel_switch(self->machines);
}

static void on_use_machine(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxConnection *connection = GX_MAIN_WINDOW(widget)->offered;
    if (connection && gx_connection_is_open(connection))
        gx_connection_open(connection);
}

/* A machine that has kept the user waiting must not interrupt what they have begun meanwhile. */
static gboolean on_event(GxMachineList *machines, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);
    if (type == GDK_BUTTON_PRESS || type == GDK_KEY_PRESS || type == GDK_TOUCH_BEGIN)
        gx_machine_list_cancel_switch(machines);
    return GDK_EVENT_PROPAGATE;
}

static void on_give_up(GxMainWindow *self)
{
    if (self->noticed)
        gx_connection_close(self->noticed);
}

static void on_machines(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gx_machines_dialog_show(GTK_WINDOW(widget), GX_MAIN_WINDOW(widget)->machines);
}

void gx_window_install_devices(GtkWidgetClass *klass)
{
    gtk_widget_class_bind_template_callback(klass, on_device_chosen);
    gtk_widget_class_bind_template_callback(klass, on_retry);
    gtk_widget_class_bind_template_callback(klass, on_give_up);
    gtk_widget_class_install_action(klass, "win.machines", NULL, on_machines);
    gtk_widget_class_install_action(klass, "win.use-machine", NULL, on_use_machine);
}

void gx_window_find_devices(GxMainWindow *self)
{
    self->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    self->machines = gx_machine_list_new(self->client);
    g_signal_connect_swapped(self->machines, "changed", G_CALLBACK(refresh_soon), self);
    GtkEventController *watcher = gtk_event_controller_legacy_new();
    gtk_event_controller_set_propagation_phase(watcher, GTK_PHASE_CAPTURE);
    g_signal_connect_object(watcher, "event", G_CALLBACK(on_event), self->machines,
                            G_CONNECT_SWAPPED);
    gtk_widget_add_controller(GTK_WIDGET(self), watcher);
}

void gx_window_leave_devices(GxMainWindow *self)
{
    if (!self->client)
        return;
    self->client = NULL;
    self->chosen = NULL;
    g_signal_handlers_disconnect_by_data(self->machines, self);
    g_clear_handle_id(&self->refresh_source, g_source_remove);
    g_clear_pointer(&self->rows, g_array_unref);
    g_clear_pointer(&self->machine, gx_machine_unref);
    gx_machine_list_disconnect_all(self->machines);
}
