#include "app/tile.h"

#include "core/resources.h"

#include <math.h>

struct _GxTile {
    GtkBox parent;
    GtkLabel *label, *value;
    GtkProgressBar *bar;
};

G_DEFINE_FINAL_TYPE(GxTile, gx_tile, GTK_TYPE_BOX)

void gx_tile_set(GxTile *self, const char *label, const char *value, double share)
{
    gtk_label_set_text(self->label, label);
    gtk_label_set_text(self->value, value);
    gtk_widget_set_visible(GTK_WIDGET(self->bar), !isnan(share));
    gtk_progress_bar_set_fraction(self->bar, isnan(share) ? 0 : CLAMP(share, 0, 1));
}

static void gx_tile_class_init(GxTileClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, GX_RESOURCE_PREFIX "tile.ui");
    gtk_widget_class_bind_template_child(widget_class, GxTile, label);
    gtk_widget_class_bind_template_child(widget_class, GxTile, value);
    gtk_widget_class_bind_template_child(widget_class, GxTile, bar);
}

static void gx_tile_init(GxTile *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
