#include "program/window/machines/extra-device-chooser.h"

#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

struct _GxExtraDeviceChooser {
    AdwBin parent;
    GtkMenuButton *button;
    GtkBox *list;
    GArray *choices;    /* GxDeviceChoice */
    GHashTable *ticked; /* the interned labels of the ticked devices */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(GxExtraDeviceChooser, gx_extra_device_chooser, ADW_TYPE_BIN)

#define CHOICE(self, index) (&g_array_index((self)->choices, GxDeviceChoice, index))

static gboolean is_ticked(GxExtraDeviceChooser *self, guint index)
{
    return g_hash_table_contains(self->ticked, CHOICE(self, index)->label);
}

static void on_choice_changed(GxExtraDeviceChooser *self)
{
    guint count = 0;
    for (guint i = 0; i < self->choices->len; i++)
        count += is_ticked(self, i);
    gtk_menu_button_set_label(
        self->button,
        count == 0
            ? _("Also Run On")
            : gx_text(ngettext("Also on %u Other Device", "Also on %u Other Devices", count), count)
                  .text);
    g_signal_emit(self, changed_signal, 0);
}

static void on_toggled(GtkCheckButton *box, GxExtraDeviceChooser *self)
{
    const char *label = g_intern_string(gtk_check_button_get_label(box));
    if (gtk_check_button_get_active(box))
        g_hash_table_add(self->ticked, (gpointer)label);
    else
        g_hash_table_remove(self->ticked, label);
    on_choice_changed(self);
}

void gx_extra_device_chooser_show(GxExtraDeviceChooser *self, const GxCurrentDevice *current)
{
    GArray *extras = current->extras;
    if (extras->len == self->choices->len &&
        (extras->len == 0 ||
         memcmp(extras->data, self->choices->data, extras->len * sizeof(GxDeviceChoice)) == 0))
        return;
    g_array_unref(self->choices);
    self->choices = g_array_ref(extras);
    gx_box_clear(self->list);
    for (guint i = 0; i < extras->len; i++) {
        GtkWidget *box = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", CHOICE(self, i)->label,
                                      "active", is_ticked(self, i), NULL);
        g_signal_connect(box, "toggled", G_CALLBACK(on_toggled), self);
        gtk_box_append(self->list, box);
    }
    gtk_widget_set_visible(GTK_WIDGET(self), extras->len > 0);
    on_choice_changed(self);
}

void gx_extra_device_chooser_add_ticked(GxExtraDeviceChooser *self, GArray *machines,
                                        const GxDevice *except)
{
    for (guint i = 0; i < self->choices->len; i++) {
        const GxDeviceChoice *each = CHOICE(self, i);
        if (each->device != except && is_ticked(self, i))
            gx_machine_devices_add(machines, each->connection->client, each->machine, each->device);
    }
}

static void finalize(GObject *object)
{
    GxExtraDeviceChooser *self = GX_EXTRA_DEVICE_CHOOSER(object);
    g_array_unref(self->choices);
    g_hash_table_unref(self->ticked);
    G_OBJECT_CLASS(gx_extra_device_chooser_parent_class)->finalize(object);
}

static void gx_extra_device_chooser_class_init(GxExtraDeviceChooserClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    changed_signal = gx_signal_new(klass, "changed");
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "machines/extra-device-chooser.ui");
    gtk_widget_class_bind_template_child(widget_class, GxExtraDeviceChooser, button);
    gtk_widget_class_bind_template_child(widget_class, GxExtraDeviceChooser, list);
}

static void gx_extra_device_chooser_init(GxExtraDeviceChooser *self)
{
    self->choices = g_array_new(FALSE, FALSE, sizeof(GxDeviceChoice));
    self->ticked = g_hash_table_new(NULL, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
}
