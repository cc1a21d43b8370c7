#include "app/results-view.h"

#include "app/chart-view.h"
#include "app/result-table.h"
#include "app/widgets.h"
#include "chart/views.h"
#include "client/recording.h"

#include <glib/gi18n.h>

struct _GxResultsView {
    AdwBin parent;
    GtkStack *stack;
    GtkWidget *content, *run_skipped;
    GtkBox *views;
    GtkDropDown *sizes;
    GtkLabel *run_skipped_text;
    GxChartView *chart;
    GxResultTable *table;
    GtkToggleButton *toggles[GX_N_VIEWS];

    GxSubject subject; /* the report, then its recording; the size is the one that was chosen */
    char *remark;
    GArray *points; /* GxPoint, one for each row of `sizes` */
    GxView view;
    GxClient *client;
    gboolean busy;
    gboolean updating; /* the controls are being set, not used */
};

G_DEFINE_FINAL_TYPE(GxResultsView, gx_results_view, ADW_TYPE_BIN)

#define SIZE(self, index) (&g_array_index((self)->points, GxPoint, index).size)

GxReport *gx_results_view_get_report(GxResultsView *self)
{
    return self->subject.reports->len > 0 ? self->subject.reports->pdata[0] : NULL;
}

static void show_skipped(GxResultsView *self, const GxReport *report)
{
    guint count = 0;
    double ms = 0;
    for (guint i = 0; i < report->entries->len; i++) {
        if (gx_entry_was_too_long(gx_report_entry(report, i))) {
            count++;
            ms += gx_report_entry(report, i)->result->predicted_ms;
        }
    }
    gtk_widget_set_visible(self->run_skipped, count > 0);
    gtk_label_set_text(
        self->run_skipped_text,
        gx_text(ngettext("Run %u Skipped Point", "Run %u Skipped Points", count), count).text);
    g_autofree char *tooltip = g_strdup_printf(
        _("They were predicted to overrun the budget, and need at least %s in all."),
        gx_format_duration(ms).text);
    gtk_widget_set_tooltip_text(self->run_skipped, tooltip);
}

static void refresh(GxResultsView *self)
{
    GxSubject *subject = &self->subject;
    GxShape size =
        subject->size.rank > 0 ? subject->size : gx_view_default_size(self->view, subject->reports);
    gx_chart_view_set_figure(self->chart, gx_view_figure(self->view, subject));
    gx_result_table_show(self->table, subject->reports, &size);
    show_skipped(self, gx_results_view_get_report(self));

    self->updating = TRUE;
    gtk_toggle_button_set_active(self->toggles[self->view], TRUE);
    for (guint i = 0; i < self->points->len; i++)
        if (gx_shape_is_like(SIZE(self, i), &size))
            gtk_drop_down_set_selected(self->sizes, i);
    self->updating = FALSE;
}

static void list_sizes(GxResultsView *self)
{
    g_clear_pointer(&self->points, g_array_unref);
    self->points = gx_series_sizes(self->subject.reports);
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    for (guint i = 0; i < self->points->len; i++)
        gtk_string_list_append(
            names, gx_text(_("At size %s"),
                           gx_point_size_text(&g_array_index(self->points, GxPoint, i)).text)
                       .text);
    self->updating = TRUE;
    gtk_drop_down_set_model(self->sizes, G_LIST_MODEL(names));
    self->updating = FALSE;
    gtk_widget_set_visible(GTK_WIDGET(self->sizes), self->points->len > 1);
}

static void adopt(GxResultsView *self, GxReport *report)
{
    GPtrArray *reports = self->subject.reports;
    gboolean had_one = reports->len > 0;
    GxView old_default = had_one ? gx_view_default(reports) : GX_VIEW_TIME;

    g_clear_pointer(&self->remark, g_free);
    GxReport *recording = gx_recording_for(report, &self->remark);
    g_ptr_array_set_size(reports, 0);
    g_ptr_array_add(reports, gx_report_ref(report));
    if (recording)
        g_ptr_array_add(reports, recording);
    self->subject = (GxSubject){reports, self->remark};

    /* Running the same kind of experiment again keeps the view that was chosen. */
    if (!had_one || gx_view_default(reports) != old_default ||
        !gx_view_check(self->view, reports, NULL))
        self->view = gx_view_default(reports);
    for (GxView view = 0; view < GX_N_VIEWS; view++)
        gtk_widget_set_visible(GTK_WIDGET(self->toggles[view]), gx_view_check(view, reports, NULL));
    list_sizes(self);
    gtk_stack_set_visible_child(self->stack, self->content);
}

void gx_results_view_set_client(GxResultsView *self, GxClient *client)
{
    self->client = client;
}

void gx_results_view_set_busy(GxResultsView *self, gboolean busy)
{
    self->busy = busy;
}

void gx_results_view_show(GxResultsView *self, GxReport *report)
{
    if (report != gx_results_view_get_report(self))
        adopt(self, report);
    refresh(self);
}

const GxFigure *gx_results_view_get_figure(GxResultsView *self)
{
    return gx_chart_view_get_figure(self->chart);
}

char *gx_results_view_suggest_name(GxResultsView *self)
{
    return g_strdup_printf("%s-%s", gx_results_view_get_report(self)->job->operation,
                           gx_view_name(self->view));
}

static void on_view_toggled(GxResultsView *self, GtkToggleButton *toggle)
{
    for (GxView view = 0; !self->updating && view < GX_N_VIEWS; view++) {
        if (self->toggles[view] == toggle && gtk_toggle_button_get_active(toggle)) {
            self->view = view;
            refresh(self);
        }
    }
}

static void on_size_chosen(GxResultsView *self)
{
    guint index = gtk_drop_down_get_selected(self->sizes);
    if (self->updating || index == GTK_INVALID_LIST_POSITION)
        return;
    self->subject.size = *SIZE(self, index);
    refresh(self);
}

static void on_size_picked(GxResultsView *self)
{
    self->subject.size = gx_chart_view_get_pointed_size(self->chart);
    refresh(self);
}

static void dispose(GObject *object)
{
    GxResultsView *self = GX_RESULTS_VIEW(object);
    self->updating = TRUE;

    g_clear_pointer(&self->subject.reports, g_ptr_array_unref);
    g_clear_pointer(&self->points, g_array_unref);
    g_clear_pointer(&self->remark, g_free);
    G_OBJECT_CLASS(gx_results_view_parent_class)->dispose(object);
}

static void gx_results_view_class_init(GxResultsViewClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;

    g_type_ensure(GX_TYPE_CHART_VIEW);
    g_type_ensure(GX_TYPE_RESULT_TABLE);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, GX_RESOURCE_PREFIX "results-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, stack);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, content);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, views);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, sizes);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, run_skipped);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, run_skipped_text);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, chart);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, table);
    gtk_widget_class_bind_template_callback(widget_class, on_size_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_size_picked);
}

static void gx_results_view_init(GxResultsView *self)
{
    self->subject.reports = g_ptr_array_new_with_free_func((GDestroyNotify)gx_report_unref);
    gtk_widget_init_template(GTK_WIDGET(self));
    for (GxView view = 0; view < GX_N_VIEWS; view++) {
        self->toggles[view] = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "name", gx_view_name(view),
                                           "label", gx_view_label(view), "use-underline", TRUE,
                                           "group", view > 0 ? self->toggles[0] : NULL, NULL);
        g_signal_connect_swapped(self->toggles[view], "toggled", G_CALLBACK(on_view_toggled), self);
        gtk_box_append(self->views, GTK_WIDGET(self->toggles[view]));
    }
}
