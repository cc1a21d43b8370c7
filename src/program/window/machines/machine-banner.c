#include "program/window/machines/machine-banner.h"

#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

struct _GxMachineBanner {
    GtkBox parent;
    GtkLabel *text;
    GtkWidget *retry, *cancel;
    GxConnection *connection; /* that the banner is about, or NULL */
};

G_DEFINE_FINAL_TYPE(GxMachineBanner, gx_machine_banner, GTK_TYPE_BOX)

/* Returns why the device cannot be used or why the emulator stands in for a GPU, after anything
 * that ssh or Slurm has said; or NULL. */
static char *describe_device(const GxCurrentDevice *current)
{
    const GxDevice *device = current->device;
    const char *reason = current->machine->no_gpu_reason;
    g_autofree char *no_gpu = reason ? gx_machine_prefix_host(current->machine, reason) : NULL;
    g_autofree char *text =
        reason && device->kind == GX_DEVICE_EMULATOR && !device->problem
            ? g_strdup_printf(_("%s Kernels run on the emulator, and GPU times are estimated."),
                              no_gpu)
            : g_strdup(device->problem);
    const char *link = current->machine->host ? gx_client_get_status(current->client)->text : NULL;
    return link ? g_strjoin(" ", link, text, NULL) : g_steal_pointer(&text);
}

/* Ranks what the banner could report: first another machine that is connecting, then an error of
 * the current machine, then any other's error. Returns 0 if there is nothing to report. */
static int urgency_of(const GxConnection *connection, const GxCurrentDevice *current)
{
    if (!connection)
        return 0;
    if (gx_client_get_name(connection->client) && gx_connection_is_opening(connection))
        return 3;
    return gx_connection_get_error(connection) ? 1 + (connection == current->connection) : 0;
}

void gx_machine_banner_show(GxMachineBanner *self, const GxCurrentDevice *current)
{
    const GPtrArray *connections = gx_machine_list_get_all(current->machines);
    GxConnection *connection = NULL;
    for (guint i = 0; i < connections->len; i++)
        if (urgency_of(connections->pdata[i], current) > urgency_of(connection, current))
            connection = connections->pdata[i];
    self->connection = connection;
    g_autofree char *text = connection        ? gx_connection_describe(connection)
                            : current->device ? describe_device(current)
                                              : NULL;
    gboolean is_remote = connection && gx_client_get_name(connection->client);
    gtk_widget_set_visible(GTK_WIDGET(self), text != NULL);
    gtk_label_set_text(self->text, text ? text : "");
    gtk_widget_set_visible(self->retry, connection && !gx_connection_is_opening(connection));
    gtk_button_set_label(GTK_BUTTON(self->retry),
                         is_remote && connection->machine ? _("Reconnect") : _("Try Again"));
    gtk_widget_set_visible(self->cancel, is_remote);
}

static void on_retry(GxMachineBanner *self)
{
    if (!self->connection)
        return;
    gx_connection_open(self->connection);
    /* Reconnecting to a lost machine does not make it the current one, unless it was already. */
    if (self->connection->machine)
        gx_machine_list_cancel_switch(self->connection->machines);
}

static void on_cancel(GxMachineBanner *self)
{
    if (self->connection)
        gx_connection_close(self->connection);
}

static void gx_machine_banner_class_init(GxMachineBannerClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "machines/machine-banner.ui");
    gtk_widget_class_bind_template_child(widget_class, GxMachineBanner, text);
    gtk_widget_class_bind_template_child(widget_class, GxMachineBanner, retry);
    gtk_widget_class_bind_template_child(widget_class, GxMachineBanner, cancel);
    gtk_widget_class_bind_template_callback(widget_class, on_retry);
    gtk_widget_class_bind_template_callback(widget_class, on_cancel);
}

static void gx_machine_banner_init(GxMachineBanner *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
