#include "program/window/export-dialog.h"

#include "common/util/strv.h"
#include "program/window/widgets/field-row.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

struct _GxExportDialog {
    AdwWindow parent;
    GtkDrawingArea *preview;
    GtkDropDown *preset; /* the presets, and then "Another size" */
    GxFieldRow *size, *scale;
    GtkCheckButton *dark;
    GtkLabel *summary;
    GtkWidget *buttons;

    GxExportOptions *options; /* NULL while the controls are being filled */
    GxPageStack *pages;
};

G_DEFINE_FINAL_TYPE(GxExportDialog, gx_export_dialog, ADW_TYPE_WINDOW)

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer dialog)
{
    GxExportDialog *self = dialog;
    const GxFigure *figure = gx_page_get_figure(gx_page_stack_get_page(self->pages));
    GxExportStyle style;
    if (!figure || !gx_export_style_parse(&style, self->options, NULL))
        return;
    double scale = MIN((width - 2.0) / style.width, (height - 2.0) / style.height);
    cairo_translate(cr, (width - scale * style.width) / 2, (height - scale * style.height) / 2);
    cairo_scale(cr, scale, scale);
    cairo_rectangle(cr, 0, 0, style.width, style.height);
    cairo_set_source_rgb(cr, 0.5, 0.5, 0.5);
    cairo_set_line_width(cr, 2 / scale);
    cairo_stroke_preserve(cr);
    cairo_clip(cr);
    gx_export_draw(figure, &style, cr);
}

static void on_changed(GxExportDialog *self)
{
    if (!self->options)
        return;
    const GxExportPreset *preset = &gx_export_presets[gtk_drop_down_get_selected(self->preset)];
    g_autofree char *typed = gx_field_row_dup_text(self->size);
    GxExportOptions options = {preset == gx_export_presets ? NULL
                                                           : g_strdup(preset->name ? preset->name
                                                                      : typed      ? typed
                                                                                   : ""),
                               gx_field_row_dup_text(self->scale),
                               gtk_check_button_get_active(self->dark), self->options->embeds_code};
    GxExportStyle style;
    g_autoptr(GError) error = NULL;
    gboolean is_valid = gx_export_style_parse(&style, &options, &error);
    gtk_widget_set_visible(GTK_WIDGET(self->size), !preset->name);
    g_object_set(self->scale, "placeholder",
                 gx_format_number(preset->name ? preset->style.scale : 1).text, NULL);
    gtk_label_set_text(
        self->summary,
        error ? error->message
              : gx_text(_("A PNG has %d × %d pixels. SVG and PDF have the same shape."),
                        gx_export_style_pixels(&style, style.width),
                        gx_export_style_pixels(&style, style.height))
                    .text);
    gtk_widget_set_css_classes(GTK_WIDGET(self->summary),
                               (const char *[]){error ? "error" : "dim-label", NULL});
    gtk_widget_set_sensitive(self->buttons, is_valid);
    gx_export_options_clear(is_valid ? self->options : &options);
    if (is_valid)
        *self->options = options;
    gtk_widget_queue_draw(GTK_WIDGET(self->preview));
}

static void on_finish(GtkWidget *widget, const char *action, GVariant *name)
{
    GtkWidget *window = GTK_WIDGET(gtk_window_get_transient_for(GTK_WINDOW(widget)));
    gtk_window_close(GTK_WINDOW(widget));
    gtk_widget_activate_action(window, g_variant_get_string(name, NULL), NULL);
}

void gx_export_dialog_show(GxPageStack *pages)
{
    GtkRoot *window = gtk_widget_get_root(GTK_WIDGET(pages));
    GxExportOptions *options = gx_page_stack_get_export_options(pages);
    GxExportDialog *self = g_object_new(GX_TYPE_EXPORT_DIALOG, "transient-for", window, NULL);
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    for (const GxExportPreset *preset = gx_export_presets; preset->name; preset++)
        gtk_string_list_append(titles, _(preset->title));
    int index = options->size ? gx_find_row(gx_export_presets, options->size) : 0;
    guint custom = g_list_model_get_n_items(G_LIST_MODEL(titles));
    gtk_string_list_append(titles, _("Another size"));
    g_object_set(self->preset, "model", titles, "selected", index < 0 ? custom : (guint)index,
                 NULL);
    gx_field_row_set_text(self->size, index < 0 ? options->size : "1600x900");
    gx_field_row_set_text(self->scale, options->scale);
    gtk_check_button_set_active(self->dark, options->dark);
    self->options = options;
    self->pages = pages;
    on_changed(self);
    gtk_window_present(GTK_WINDOW(self));
}

static void dispose(GObject *object)
{
    GX_EXPORT_DIALOG(object)->options = NULL;
    G_OBJECT_CLASS(gx_export_dialog_parent_class)->dispose(object);
}

static void gx_export_dialog_class_init(GxExportDialogClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    g_type_ensure(GX_TYPE_FIELD_ROW);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "export-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, preview);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, preset);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, size);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, scale);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, dark);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, summary);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, buttons);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);

    gtk_widget_class_install_action(widget_class, "dialog.finish", "s", on_finish);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void gx_export_dialog_init(GxExportDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(self->preview, draw, self, NULL);
}
