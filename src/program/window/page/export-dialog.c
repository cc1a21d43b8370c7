#include "program/window/page/export-dialog.h"

#include "common/util/strv.h"
#include "program/chart/views/view-table.h"
#include "program/window/page/async-save.h"
#include "program/window/page/chart-export.h"
#include "program/window/page/run-page.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

/* The key under which the page stack keeps the subject while a file dialog is open. */
#define SUBJECT_KEY "gx-export-subject"

static const char *const extensions[] = {".png", ".svg", ".pdf"}; /* as the template lists them */

/* The chart to export. Its figure is looked up when needed, because a run may replace it. */
typedef struct {
    GxChartView *chart; /* or NULL for the page's figure */
    const char *view;
    char *title;
    const char *extension;
} Subject;

struct _GxExportDialog {
    AdwWindow parent;
    GtkWidget *preview, *which, *custom, *buttons;
    GtkToggleButton *output, *dark;
    GtkEditable *title;
    GtkDropDown *preset; /* the presets, and then "Another size" */
    GtkDropDown *format;
    GtkSpinButton *width, *height, *scale;
    GtkLabel *summary;

    GxPageStack *pages;
    GxResultsView *results; /* of the page, if it has one */
    Subject subject;
    gboolean is_ready; /* the controls are not being filled */
};

G_DEFINE_FINAL_TYPE(GxExportDialog, gx_export_dialog, ADW_TYPE_WINDOW)

static GxExportedChart look_up(GxPageStack *pages, const Subject *subject)
{
    return (GxExportedChart){
        .figure = subject->chart ? gx_chart_view_get_figure(subject->chart)
                                 : gx_page_get_figure(gx_page_stack_get_page(pages)),
        .title = subject->title,
        .view = subject->view,
    };
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer dialog)
{
    GxExportDialog *self = dialog;
    GxExportedChart chart = look_up(self->pages, &self->subject);
    GxExportStyle style;
    if (!chart.figure ||
        !gx_export_style_parse(&style, gx_page_stack_get_export_options(self->pages), NULL))
        return;
    double scale = MIN((width - 2.0) / style.width, (height - 2.0) / style.height);
    cairo_translate(cr, (width - scale * style.width) / 2, (height - scale * style.height) / 2);
    cairo_scale(cr, scale, scale);
    cairo_rectangle(cr, 0, 0, style.width, style.height);
    cairo_set_source_rgba(cr, 0.5, 0.5, 0.5, 0.6);
    cairo_set_line_width(cr, 2 / scale);
    cairo_stroke_preserve(cr);
    cairo_clip(cr);
    gx_chart_export_preview(&chart, &style, cr);
}

static const GxExportPreset *chosen_preset(GxExportDialog *self)
{
    return &gx_export_presets[gtk_drop_down_get_selected(self->preset)];
}

static double default_scale(GxExportDialog *self)
{
    return chosen_preset(self)->name ? chosen_preset(self)->style.scale : 1;
}

/* An option that has its default value is left NULL, so that a copied command leaves it out. */
static GxExportOptions read_options(GxExportDialog *self)
{
    const GxExportPreset *preset = chosen_preset(self);
    GxExportOptions options = {
        .dark = gtk_toggle_button_get_active(self->dark),
        .embeds_code = gx_page_stack_get_export_options(self->pages)->embeds_code,
    };
    if (!preset->name)
        options.size = g_strdup_printf("%dx%d", gtk_spin_button_get_value_as_int(self->width),
                                       gtk_spin_button_get_value_as_int(self->height));
    else if (preset != gx_export_presets)
        options.size = g_strdup(preset->name);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double scale = gtk_spin_button_get_value(self->scale);
    if (!G_APPROX_VALUE(scale, default_scale(self), 1e-6))
        options.scale = g_strdup(g_ascii_formatd(digits, sizeof digits, "%.4g", scale));
    return options;
}

static void on_changed(GxExportDialog *self)
{
    if (!self->is_ready)
        return;
    GxExportOptions options = read_options(self),
                    *kept = gx_page_stack_get_export_options(self->pages);
    GxExportStyle style;
    g_autoptr(GError) error = NULL;
    gboolean is_valid = gx_export_style_parse(&style, &options, &error);
    gtk_widget_set_visible(self->custom, !chosen_preset(self)->name);
    gtk_label_set_text(self->summary, error ? error->message
                                            : gx_text(_("A PNG has %d × %d pixels."),
                                                      gx_export_style_pixels(&style, style.width),
                                                      gx_export_style_pixels(&style, style.height))
                                                  .text);
    gtk_widget_set_css_classes(GTK_WIDGET(self->summary),
                               (const char *[]){error ? "error" : "dim-label", NULL});
    gtk_widget_set_sensitive(self->buttons, is_valid);
    gx_export_options_clear(is_valid ? kept : &options);
    if (is_valid)
        *kept = options;
    gtk_widget_queue_draw(self->preview);
}

static void on_preset_chosen(GxExportDialog *self)
{
    if (self->is_ready)
        gtk_spin_button_set_value(self->scale, default_scale(self));
    on_changed(self);
}

static void on_title_typed(GxExportDialog *self)
{
    if (!self->is_ready)
        return;
    g_free(self->subject.title);
    self->subject.title = g_strdup(gtk_editable_get_text(self->title));
    if (self->results && self->subject.chart)
        gx_chart_view_set_title(self->subject.chart, self->subject.title);
    gtk_widget_queue_draw(self->preview);
}

/* The field follows the chart's own title, which changes during a run, until the user types. */
static void on_chart_changed(GxExportDialog *self)
{
    const GxFigure *figure = look_up(self->pages, &self->subject).figure;
    const char *title = figure && figure->title ? figure->title : "";
    if (self->is_ready && !self->subject.title &&
        !g_str_equal(title, gtk_editable_get_text(self->title))) {
        self->is_ready = FALSE;
        gtk_editable_set_text(self->title, title);
        gtk_editable_select_region(self->title, 0, -1);
        self->is_ready = TRUE;
    }
    gtk_widget_queue_draw(self->preview);
}

static void choose_chart(GxExportDialog *self, GxChartView *chart, const char *view)
{
    g_free(self->subject.title);
    self->subject = (Subject){.chart = chart, .view = view};
    self->subject.title = chart ? g_strdup(gx_chart_view_get_title(chart)) : NULL;
    /* What is saved should be what the preview shows. */
    if (self->results && (view || !gx_results_view_get_second_chart(self->results)))
        gx_results_view_pause(self->results);
    const GxFigure *figure = look_up(self->pages, &self->subject).figure;
    self->is_ready = FALSE;
    gtk_editable_set_text(self->title, figure && figure->title ? figure->title : "");
    self->is_ready = TRUE;
    on_changed(self);
}

static void on_which_toggled(GxExportDialog *self)
{
    if (gtk_toggle_button_get_active(self->output))
        choose_chart(self, gx_results_view_get_second_chart(self->results), gx_output_view.name);
    else
        choose_chart(self, gx_results_view_get_chart(self->results), NULL);
}

static void on_copy(GxExportDialog *self)
{
    GxExportedChart chart = look_up(self->pages, &self->subject);
    gx_chart_export_copy(GTK_WIDGET(self->pages), &chart);
    gtk_window_close(GTK_WINDOW(self));
}

static void on_named(const char *path, gpointer pages)
{
    const Subject *subject = g_object_get_data(pages, SUBJECT_KEY);
    GxExportedChart chart = look_up(pages, subject);
    g_autofree char *full_path = gx_async_save_complete_name(pages, path, subject->extension);
    if (full_path)
        gx_chart_export_save(pages, &chart, full_path);
}

static void free_subject(gpointer subject)
{
    g_free(((Subject *)subject)->title);
    g_free(subject);
}

static void on_save(GxExportDialog *self)
{
    GxPageStack *pages = self->pages;
    Subject *subject = g_memdup2(&self->subject, sizeof self->subject);
    subject->title = g_strdup(subject->title);
    subject->extension = extensions[gtk_drop_down_get_selected(self->format)];
    g_object_set_data_full(G_OBJECT(pages), SUBJECT_KEY, subject, free_subject);

    /* The page's name ends with that of its own view. */
    g_autofree char *stem = gx_page_suggest_name(gx_page_stack_get_page(pages), "");
    if (subject->view && strrchr(stem, '-'))
        *strrchr(stem, '-') = '\0';
    g_autofree char *name =
        g_strconcat(stem, subject->view ? "-" : "", subject->view ? subject->view : "",
                    subject->extension, NULL);
    gtk_window_close(GTK_WINDOW(self));
    gx_file_dialog_save(GTK_WIDGET(pages), _("Save Chart"), name, on_named);
}

static void show_options(GxExportDialog *self, const GxExportOptions *options)
{
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    for (const GxExportPreset *preset = gx_export_presets; preset->name; preset++)
        gtk_string_list_append(titles, _(preset->title));
    int index = options->size ? gx_find_row(gx_export_presets, options->size) : 0;
    guint custom = g_list_model_get_n_items(G_LIST_MODEL(titles));
    gtk_string_list_append(titles, _("Another size"));
    g_object_set(self->preset, "model", titles, "selected", index < 0 ? custom : (guint)index,
                 NULL);
    GxExportStyle style = gx_export_presets[0].style;
    gx_export_style_parse(&style, options, NULL);
    gtk_spin_button_set_value(self->width, style.width);
    gtk_spin_button_set_value(self->height, style.height);
    gtk_spin_button_set_value(self->scale, style.scale);
    gtk_toggle_button_set_active(self->dark, options->dark);
}

void gx_export_dialog_show(GtkWidget *widget, GxChartView *chart, const char *view)
{
    GxExportDialog *self =
        g_object_new(GX_TYPE_EXPORT_DIALOG, "transient-for", gtk_widget_get_root(widget), NULL);
    self->pages = gx_page_stack_of(widget);
    GxPage *page = gx_page_stack_get_page(self->pages);
    if (!chart && GX_IS_RUN_PAGE(page) && gx_page_get_exports(page) & GX_EXPORTS_RESULTS) {
        self->results = gx_run_page_get_controller(page)->results;
        chart = gx_results_view_get_chart(self->results);
        gtk_widget_set_visible(self->which,
                               gx_results_view_get_second_chart(self->results) != NULL);
        g_signal_connect_object(chart, "text-changed", G_CALLBACK(on_chart_changed), self,
                                G_CONNECT_SWAPPED);
    }
    show_options(self, gx_page_stack_get_export_options(self->pages));
    choose_chart(self, chart, view);
    gtk_window_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->title));
}

static void dispose(GObject *object)
{
    GX_EXPORT_DIALOG(object)->is_ready = FALSE;
    g_clear_pointer(&GX_EXPORT_DIALOG(object)->subject.title, g_free);
    G_OBJECT_CLASS(gx_export_dialog_parent_class)->dispose(object);
}

static void gx_export_dialog_class_init(GxExportDialogClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "page/export-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, preview);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, which);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, custom);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, buttons);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, output);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, dark);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, title);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, preset);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, format);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, width);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, height);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, scale);
    gtk_widget_class_bind_template_child(widget_class, GxExportDialog, summary);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_preset_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_title_typed);
    gtk_widget_class_bind_template_callback(widget_class, on_which_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_copy);
    gtk_widget_class_bind_template_callback(widget_class, on_save);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void gx_export_dialog_init(GxExportDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->preview), draw, self, NULL);
}
