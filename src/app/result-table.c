#include "app/result-table.h"

#include "app/widgets.h"
#include "chart/caption.h"
#include "chart/columns.h"
#include "chart/series.h"

#include <glib/gi18n.h>

#define MOST_ROWS_IN_VIEW 7

/* A row is a string of these parts. A list of strings spares the rows a type of their own, and
 * lets the ones that have not changed be left alone. */
#define SEPARATOR "\x1f"
enum {
    PART_STYLE,
    PART_TOOLTIP,
    PART_FIRST_CELL,
};

struct _GxResultTable {
    GtkBox parent;
    GtkScrolledWindow *scroller;
    GtkColumnView *view;
    GtkLabel *footnote;
    GtkStringList *rows;
};

G_DEFINE_FINAL_TYPE(GxResultTable, gx_result_table, GTK_TYPE_BOX)

static char *describe_row(const GxSeries *series, const GxResult *result)
{
    const GxReport *report = series->report;
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    g_strv_builder_add(parts, !result                               ? "dim-label"
                              : result->status >= GX_STATUS_WRONG   ? "error"
                              : result->status == GX_STATUS_SKIPPED ? "dim-label"
                              : report->recorded                    ? "recorded"
                                                                    : "live");
    g_strv_builder_add(parts, result && result->message   ? result->message
                              : result && result->library ? result->library
                                                          : "");
    /* The legend above says what "cpu" is, and a narrow window has no room to repeat it. */
    g_autoptr(GString) label = g_string_new(series->label);
    if (series->point->variant->label)
        g_string_replace(label, gx_text(" (%s)", _(series->point->variant->label)).text, "", 1);
    g_strv_builder_add(parts, label->str);
    for (const GxTableColumn *column = gx_table_columns; column->name; column++)
        g_strv_builder_add(parts, result ? column->cell(report, result).text : "");
    g_strv_builder_add(parts, result ? gx_table_check_cell(report, result).text : _("not run"));

    g_auto(GStrv) list = g_strv_builder_end(parts);
    for (char **part = list; *part; part++)
        g_strdelimit(*part, SEPARATOR, ' ');
    return g_strjoinv(SEPARATOR, list);
}

static void set_row(GxResultTable *self, guint index, const char *text)
{
    const char *old = gtk_string_list_get_string(self->rows, index);
    if (g_strcmp0(old, text) != 0)
        gtk_string_list_splice(self->rows, index, old != NULL, (const char *[]){text, NULL});
}

static void fit_height(GxResultTable *self, guint count)
{
    g_autoptr(PangoLayout) line = gtk_widget_create_pango_layout(GTK_WIDGET(self), "X");
    int height = 0;
    pango_layout_get_pixel_size(line, NULL, &height);
    gtk_scrolled_window_set_min_content_height(
        self->scroller, (int)(MIN(count, MOST_ROWS_IN_VIEW) + 1) * (height + 6) + 16);
}

void gx_result_table_show(GxResultTable *self, const GPtrArray *reports, const GxShape *size)
{
    g_autoptr(GPtrArray) all = gx_series_collect(reports);
    g_autofree char *footnote = NULL;
    guint count = 0;
    /* Two passes: the rows that were skipped have no figures, and go last. */
    for (guint i = 0; i < 2 * all->len; i++) {
        const GxSeries *series = all->pdata[i < all->len ? i : i - all->len];
        const GxEntry *entry = gx_series_at(series, size);
        if (!entry ||
            (entry->result && entry->result->status == GX_STATUS_SKIPPED) != (i >= all->len))
            continue;
        g_autofree char *text = describe_row(series, entry->result);
        set_row(self, count++, text);
        if (series->report->recorded && !footnote) {
            g_autofree char *heading = gx_caption_heading(series->report);
            footnote =
                g_strdup_printf(_("Recorded rows: %s, against that computer’s own CPU."), heading);
        }
    }
    gtk_string_list_splice(self->rows, count,
                           g_list_model_get_n_items(G_LIST_MODEL(self->rows)) - count, NULL);
    gx_label_show(self->footnote, footnote);
    fit_height(self, count);
}

static void set_up_cell(GtkListItemFactory *factory, GtkListItem *item)
{
    GtkLabel *label = GTK_LABEL(gtk_label_new(NULL));
    gtk_label_set_xalign(label, 0);
    gtk_list_item_set_child(item, GTK_WIDGET(label));
    gtk_list_item_set_activatable(item, FALSE);
}

static void bind_cell(GtkListItemFactory *factory, GtkListItem *item, gpointer part)
{
    g_auto(GStrv) parts =
        g_strsplit(gtk_string_object_get_string(gtk_list_item_get_item(item)), SEPARATOR, -1);
    GtkWidget *label = gtk_list_item_get_child(item);
    gtk_label_set_text(GTK_LABEL(label), parts[GPOINTER_TO_UINT(part)]);
    gtk_widget_set_css_classes(label, (const char *[]){parts[PART_STYLE], NULL});
    gtk_widget_set_tooltip_text(label, *parts[PART_TOOLTIP] ? parts[PART_TOOLTIP] : NULL);
}

static void add_column(GxResultTable *self, const char *title)
{
    guint part =
        PART_FIRST_CELL + g_list_model_get_n_items(gtk_column_view_get_columns(self->view));
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_cell), NULL);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_cell), GUINT_TO_POINTER(part));
    g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(title, factory);
    gtk_column_view_column_set_expand(column, TRUE);
    gtk_column_view_append_column(self->view, column);
}

static void gx_result_table_class_init(GxResultTableClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, GX_RESOURCE_PREFIX "result-table.ui");
    gtk_widget_class_bind_template_child(widget_class, GxResultTable, scroller);
    gtk_widget_class_bind_template_child(widget_class, GxResultTable, view);
    gtk_widget_class_bind_template_child(widget_class, GxResultTable, footnote);
}

static void gx_result_table_init(GxResultTable *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->rows = gtk_string_list_new(NULL);
    g_autoptr(GtkNoSelection) model = gtk_no_selection_new(G_LIST_MODEL(self->rows));
    gtk_column_view_set_model(self->view, GTK_SELECTION_MODEL(model));

    add_column(self, _("Variant"));
    for (const GxTableColumn *column = gx_table_columns; column->name; column++)
        add_column(self, _(column->name));
    add_column(self, _("Check"));
}
