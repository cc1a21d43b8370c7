#include "program/window/lessons/font-fitter.h"

#include "program/window/widgets/widget-utils.h"

#define SHRINKING 0.95
#define LEAST_SHARE 0.9

static double scale_of(GtkWidget *label)
{
    static const struct {
        const char *style;
        double scale;
    } scales[] = {
        {"step-title", 1.3}, {"question", 1.2}, {"code", 0.85}, {"kicker", 0.9}, {"notice", 0.8}};
    for (gsize i = 0; i < G_N_ELEMENTS(scales); i++)
        if (gtk_widget_has_css_class(label, scales[i].style))
            return scales[i].scale;
    return 1;
}

static void set_size(GtkWidget *parent, double pixels)
{
    for (GtkWidget *child = gtk_widget_get_first_child(parent); child;
         child = gtk_widget_get_next_sibling(child)) {
        if (GTK_IS_LABEL(child)) {
            g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
            pango_attr_list_insert(attributes, pango_attr_size_new_absolute(pango_units_from_double(
                                                   pixels * scale_of(child))));
            pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
            gtk_label_set_attributes(GTK_LABEL(child), attributes);
        } else if (gtk_widget_has_css_class(child, "choice") ||
                   gtk_widget_has_css_class(child, "choices")) {
            set_size(child, pixels);
        }
    }
}

static void set_font(GtkWidget *box, double pixels, double margin_ems)
{
    int margin = (int)(margin_ems * pixels);
    set_size(box, pixels);
    if (margin_ems > 0)
        g_object_set(box, "margin-start", margin, "margin-end", margin, "margin-top",
                     (int)(0.9 * pixels), "margin-bottom", (int)(0.8 * pixels), "spacing",
                     (int)(0.7 * pixels), NULL);
}

static gboolean fits(GtkWidget *box, GtkWidget *room)
{
    int width = 0, height = 0;
    gtk_widget_measure(box, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
    if (width > gtk_widget_get_width(room))
        return FALSE;
    gtk_widget_measure(box, GTK_ORIENTATION_VERTICAL, gtk_widget_get_width(room), &height, NULL,
                       NULL, NULL);
    return height <= gtk_widget_get_height(room);
}

void gx_font_fit(GtkWidget *box, GtkWidget *room, double pixels, double margin_ems)
{
    double usual = gx_widget_get_font_pixels(room);
    pixels = MAX(pixels, usual);
    set_font(box, pixels, margin_ems);
    while (pixels > LEAST_SHARE * usual && !fits(box, room)) {
        pixels *= SHRINKING;
        set_font(box, pixels, margin_ems);
    }
}
