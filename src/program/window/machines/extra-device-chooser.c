#include "program/window/machines/extra-device-chooser.h"

#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

struct _GxExtraDeviceChooser {
    AdwBin parent;
    GtkMenuButton *button;
    GtkBox *list;
    GArray *seats;      /* GxDeviceChoice, each holding its machine */
    GHashTable *ticked; /* labels */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(GxExtraDeviceChooser, gx_extra_device_chooser, ADW_TYPE_BIN)

#define SEAT(seats, index) (&g_array_index(seats, GxDeviceChoice, index))

static void on_choice_changed(GxExtraDeviceChooser *self)
{
    guint count = 0;
    for (guint i = 0; i < self->seats->len; i++)
        count += g_hash_table_contains(self->ticked, SEAT(self->seats, i)->label);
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

void gx_extra_device_chooser_offer(GxExtraDeviceChooser *self, const GArray *seats)
{
    if (seats->len == self->seats->len &&
        (seats->len == 0 ||
         memcmp(seats->data, self->seats->data, seats->len * sizeof(GxDeviceChoice)) == 0))
        return;
    g_array_set_size(self->seats, 0);
    gx_box_clear(self->list);
    for (guint i = 0; i < seats->len; i++) {
        const GxDeviceChoice *seat = SEAT(seats, i);
        gx_machine_ref(seat->machine);
        g_array_append_vals(self->seats, seat, 1);
        GtkWidget *box = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", seat->label, "active",
                                      g_hash_table_contains(self->ticked, seat->label), NULL);
        g_signal_connect(box, "toggled", G_CALLBACK(on_toggled), self);
        gtk_box_append(self->list, box);
    }
    gtk_widget_set_visible(GTK_WIDGET(self), seats->len > 0);
    on_choice_changed(self);
}

static void join(GArray *parties, const GxDeviceChoice *seat)
{
    for (guint i = 0; i < parties->len; i++) {
        GxMachineDevices *party = &g_array_index(parties, GxMachineDevices, i);
        if (party->client == seat->client) {
            g_autofree char *devices = g_strjoin(",", party->devices, seat->device->id, NULL);
            party->devices = g_intern_string(devices);
            return;
        }
    }
    GxMachineDevices party = {seat->client, seat->machine, g_intern_string(seat->device->id)};
    g_array_append_val(parties, party);
}

GArray *gx_extra_device_chooser_gather(GxExtraDeviceChooser *self, const GxDeviceChoice *lead)
{
    GArray *parties = g_array_new(FALSE, FALSE, sizeof(GxMachineDevices));
    join(parties, lead);
    for (guint i = 0; i < self->seats->len; i++) {
        const GxDeviceChoice *seat = SEAT(self->seats, i);
        if (seat->device != lead->device && g_hash_table_contains(self->ticked, seat->label))
            join(parties, seat);
    }
    return parties;
}

static void clear_seat(gpointer seat)
{
    gx_machine_unref(((GxDeviceChoice *)seat)->machine);
}

static void finalize(GObject *object)
{
    GxExtraDeviceChooser *self = GX_EXTRA_DEVICE_CHOOSER(object);
    g_array_unref(self->seats);
    g_hash_table_unref(self->ticked);
    G_OBJECT_CLASS(gx_extra_device_chooser_parent_class)->finalize(object);
}

static void gx_extra_device_chooser_class_init(GxExtraDeviceChooserClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    changed_signal = gx_signal_new(klass, "changed");
    GtkWidgetClass *widget_class = gx_class_set_template(klass, "machines/extra-device-chooser.ui");
    gtk_widget_class_bind_template_child(widget_class, GxExtraDeviceChooser, button);
    gtk_widget_class_bind_template_child(widget_class, GxExtraDeviceChooser, list);
}

static void gx_extra_device_chooser_init(GxExtraDeviceChooser *self)
{
    self->seats = g_array_new(FALSE, FALSE, sizeof(GxDeviceChoice));
    g_array_set_clear_func(self->seats, clear_seat);
    self->ticked = g_hash_table_new(NULL, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
}
