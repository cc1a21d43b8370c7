#include "program/window/popover-workaround.h"

#include <gtk/gtk.h>

#define BLOCKED_KEY "gx-blocked"

/* An emission hook cannot stop an emission, so this blocks the popover's handler until the next
 * real event. */
static gboolean on_event(GSignalInvocationHint *hint, guint count, const GValue *values,
                         gpointer data)
{
    GObject *surface = g_value_get_object(&values[0]);
    GtkNative *menu = gtk_native_get_for_surface(GDK_SURFACE(surface));
    if (!GTK_IS_POPOVER(menu))
        return TRUE;
    gboolean is_stray =
        gdk_event_get_event_type(g_value_peek_pointer(&values[1])) == GDK_MOTION_NOTIFY &&
        !gtk_widget_get_mapped(GTK_WIDGET(menu));
    if (is_stray == (g_object_get_data(surface, BLOCKED_KEY) != NULL))
        return TRUE;
    (is_stray ? g_signal_handlers_block_matched : g_signal_handlers_unblock_matched)(
        surface, G_SIGNAL_MATCH_ID | G_SIGNAL_MATCH_DATA, hint->signal_id, 0, NULL, NULL, menu);
    g_object_set_data(surface, BLOCKED_KEY, is_stray ? surface : NULL);
    return TRUE;
}

void gx_popover_workaround_install(void)
{
    g_autoptr(GTypeClass) surfaces = g_type_class_ref(GDK_TYPE_SURFACE);
    g_signal_add_emission_hook(g_signal_lookup("event", G_TYPE_FROM_CLASS(surfaces)), 0, on_event,
                               NULL, NULL);
}
