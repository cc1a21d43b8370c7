#include "program/window/results/results-view.h"

#include "program/chart/draw/plot.h"
#include "program/chart/views/view-table.h"
#include "program/experiment/panel-grouping.h"
#include "program/window/results/output-pane.h"
#include "program/window/results/result-table.h"
#include "program/window/widgets/chart-view.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

struct _GxResultsView {
    AdwBin parent;
    GtkStack *stack, *charts;
    GtkWidget *placeholder, *content, *run_skipped, *whole, *hint;
    GtkButton *unpin, *use_block;
    GtkToggleButton *pin;
    GxOutputPane *output;
    GtkBox *views;
    GtkAdjustment *views_range; /* how much of `views` is in sight */
    double views_width;         /* that `views` needs if it is not narrow */
    GtkDropDown *sizes, *choices;
    GtkLabel *run_skipped_text;
    GxChartView *chart;
    GxResultTable *table;
    GHashTable *toggles; /* GxView → its GtkToggleButton */

    GPtrArray *runs; /* GxReport: the pinned ones, those of other machines, and last the newest */
    GxChartInput input; /* their panels, and the size that the user chose */
    char *remark;
    char *choice;   /* the label of the series that the user chose to have explained, or NULL */
    GArray *points; /* GxPoint, one for each row of `sizes` */
    const GxView *view;
    const char *preferred; /* the name of the view for the next run, or NULL */
    GxShape best_block;
    gboolean updating; /* the code is setting the controls, so their signals are ignored */
};

G_DEFINE_FINAL_TYPE(GxResultsView, gx_results_view, ADW_TYPE_BIN)

#define MAX_PINS (GX_MAX_PANELS - 2)
#define RUN(self, index) ((GxReport *)(self)->runs->pdata[index])
#define SIZE(self, index) (&g_array_index((self)->points, GxPoint, index).size)

GxReport *gx_results_view_get_report(GxResultsView *self)
{
    return self->runs->len > 0 ? self->runs->pdata[self->runs->len - 1] : NULL;
}

static guint count_pins(GxResultsView *self)
{
    guint count = 0;
    while (count < self->runs->len && RUN(self, count)->pinned)
        count++;
    return count;
}

static void show_skipped(GxResultsView *self, const GxReport *report)
{
    guint count = 0;
    double ms = 0;
    for (guint i = 0; i < report->entries->len; i++) {
        if (gx_entry_is_over_budget(gx_report_entry(report, i))) {
            count++;
            ms += gx_report_entry(report, i)->result->predicted_ms;
        }
    }
    gtk_widget_set_visible(self->run_skipped, count > 0 && !report->is_saved && !report->recorded);
    gtk_label_set_text(
        self->run_skipped_text,
        gx_text(ngettext("Run %u Skipped Point", "Run %u Skipped Points", count), count).text);
    g_autofree char *tooltip = g_strdup_printf(
        _("They were predicted to overrun the budget, and need at least %s in all."),
        gx_format_duration(ms).text);
    gtk_widget_set_tooltip_text(self->run_skipped, tooltip);
}

static GxChartView *shown_chart(GxResultsView *self)
{
    return self->view->shows_output ? gx_output_pane_get_chart(self->output) : self->chart;
}

static void update_tools(GxResultsView *self)
{
    if (!self->runs || self->runs->len == 0)
        return;
    guint pins = count_pins(self);
    gboolean is_output = self->view->shows_output;
    gtk_widget_set_visible(GTK_WIDGET(self->table),
                           !is_output || !gx_output_pane_wants_room(self->output));
    gtk_widget_set_visible(self->whole,
                           !gx_zoom_is_whole(gx_chart_view_get_zoom(shown_chart(self))));
    gtk_widget_set_visible(self->hint, is_output && gx_chart_view_is_paintable(shown_chart(self)));
    gtk_widget_set_visible(GTK_WIDGET(self->pin), !is_output);
    gtk_widget_set_sensitive(GTK_WIDGET(self->pin), pins < MAX_PINS);
    gtk_widget_set_visible(GTK_WIDGET(self->unpin), pins > 0 && !is_output);
    gtk_button_set_label(self->unpin,
                         gx_text(ngettext("Unpin %u Run", "Unpin %u Runs", pins), pins).text);
    gtk_widget_set_visible(GTK_WIDGET(self->use_block), self->best_block.rank > 0);
    if (self->best_block.rank > 0)
        gtk_button_set_label(
            self->use_block,
            gx_text(_("Use Block %s"), gx_format_launch(&self->best_block).text).text);
}

static void group_panels(GxResultsView *self)
{
    g_clear_pointer(&self->input.reports, g_ptr_array_unref);
    g_clear_pointer(&self->remark, g_free);
    self->input.reports = gx_group_into_panels(self->runs, GX_MAX_PANELS);
    GPtrArray *panels = self->input.reports;
    if (panels->len > GX_MAX_PANELS) {
        g_ptr_array_remove_range(panels, 0, panels->len - GX_MAX_PANELS);
        self->remark = g_strdup_printf(_("A chart has room for %d machines."), GX_MAX_PANELS);
    }
    self->input.remark = self->remark;
}

/* The Output view shows only the newest run. */
static GPtrArray *reports_for(GxResultsView *self, const GxView *view)
{
    if (!view->shows_output)
        return g_ptr_array_ref(self->input.reports);
    return gx_list_of_one(gx_results_view_get_report(self));
}

/* Replacing the list would close it, so that is done only when it has changed. */
static void list_choices(GxResultsView *self, const GxShape *size)
{
    guint chosen = 0, alike = 0;
    g_auto(GStrv) labels =
        self->view->list_choices
            ? self->view->list_choices(self->input.reports, size, self->choice, &chosen)
            : g_new0(char *, 1);
    GtkStringList *list = GTK_STRING_LIST(gtk_drop_down_get_model(self->choices));
    guint count = g_strv_length(labels), before = g_list_model_get_n_items(G_LIST_MODEL(list));
    while (alike < count && g_strcmp0(labels[alike], gtk_string_list_get_string(list, alike)) == 0)
        alike++;
    if (alike < MAX(count, before))
        gtk_string_list_splice(list, 0, before, (const char *const *)labels);
    gtk_drop_down_set_selected(self->choices, chosen);
    gtk_widget_set_visible(GTK_WIDGET(self->choices), count > 1);
}

static void set_choice(GxResultsView *self, const char *label)
{
    g_free(self->choice);
    self->input.choice = self->choice = g_strdup(label);
}

static const char *shown_choice(GxResultsView *self)
{
    GtkStringObject *item = gtk_drop_down_get_selected_item(self->choices);
    return item ? gtk_string_object_get_string(item) : NULL;
}

static void refresh(GxResultsView *self)
{
    GxChartInput *input = &self->input;
    g_autoptr(GPtrArray) reports = reports_for(self, self->view);
    GxShape size = input->size.rank > 0 ? input->size : gx_view_default_size(self->view, reports);
    if (self->view->shows_output)
        gx_output_pane_show(self->output, gx_results_view_get_report(self), &size);
    else
        gx_chart_view_set_figure(self->chart, gx_view_figure(self->view, input));
    gtk_stack_set_visible_child(self->charts, self->view->shows_output ? GTK_WIDGET(self->output)
                                                                       : GTK_WIDGET(self->chart));
    self->best_block =
        self->view->best_block ? self->view->best_block(reports, &size) : (GxShape){0};
    gx_result_table_show(self->table, input->reports, &size);
    show_skipped(self, gx_results_view_get_report(self));
    update_tools(self);

    self->updating = TRUE;
    gtk_toggle_button_set_active(g_hash_table_lookup(self->toggles, self->view), TRUE);
    for (guint i = 0; i < self->points->len; i++)
        if (gx_shape_is_like(SIZE(self, i), &size))
            gtk_drop_down_set_selected(self->sizes, i);
    list_choices(self, &size);
    self->updating = FALSE;
}

static void list_sizes(GxResultsView *self)
{
    g_clear_pointer(&self->points, g_array_unref);
    self->points = gx_series_sizes(self->input.reports);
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

/* The views' buttons get smaller when they do not all fit. */
static void fit_views(GxResultsView *self)
{
    GtkWidget *views = GTK_WIDGET(self->views);
    if (!gtk_widget_has_css_class(views, "narrow"))
        self->views_width = gtk_adjustment_get_upper(self->views_range);
    if (self->views_width > gtk_adjustment_get_page_size(self->views_range))
        gtk_widget_add_css_class(views, "narrow");
    else
        gtk_widget_remove_css_class(views, "narrow");
}

static gboolean applies(GxResultsView *self, const GxView *view)
{
    g_autoptr(GPtrArray) reports = reports_for(self, view);
    return gx_view_check(view, reports, NULL) && !gx_view_is_crowded(view, reports);
}

/* Chooses the view and lists the sizes after the runs have changed. Running the same kind of
 * experiment again keeps the view. */
static void arrange(GxResultsView *self)
{
    GPtrArray *before = self->input.reports;
    const GxView *old_default = before ? gx_view_default(before) : NULL, *preferred = self->view;
    group_panels(self);
    self->input.size = (GxShape){0};
    const GxView *new_default = gx_view_default(self->input.reports);
    if (self->preferred)
        preferred = gx_view_find(g_steal_pointer(&self->preferred), NULL);
    else if (new_default != old_default)
        preferred = new_default;
    preferred = preferred ? preferred : gx_views[0];
    self->view = applies(self, preferred) ? preferred : new_default;

    for (guint i = 0; gx_views[i]; i++)
        gtk_widget_set_visible(g_hash_table_lookup(self->toggles, gx_views[i]),
                               applies(self, gx_views[i]));
    gtk_widget_remove_css_class(GTK_WIDGET(self->views), "narrow");
    gx_chart_view_set_zoom(self->chart, (GxZoom){0});
    list_sizes(self);
    gtk_stack_set_visible_child(self->stack, self->content);
}

void gx_results_view_set_client(GxResultsView *self, GxClient *client)
{
    gx_output_pane_set_client(self->output, client);
}

void gx_results_view_set_placeholder(GxResultsView *self, const char *icon, const char *title,
                                     const char *description)
{
    g_object_set(self->placeholder, "icon-name", icon, "title", title, "description", description,
                 NULL);
}

void gx_results_view_set_next_view(GxResultsView *self, const char *view)
{
    self->preferred = view;
}

void gx_results_view_show(GxResultsView *self, GxReport *report)
{
    if (!gx_results_view_has(self, report)) {
        guint pins = count_pins(self);
        for (; gtk_toggle_button_get_active(self->pin) && pins < self->runs->len; pins++)
            RUN(self, pins)->pinned = TRUE;
        g_ptr_array_set_size(self->runs, (int)pins);
        g_ptr_array_add(self->runs, gx_report_ref(report));
        gtk_toggle_button_set_active(self->pin, FALSE);
        arrange(self);
    } else if (self->runs->len > 1) {
        /* Runs that share a panel are copied into it, so the panels must be made again. */
        group_panels(self);
    }
    refresh(self);
}

gboolean gx_results_view_has(GxResultsView *self, const GxReport *report)
{
    return g_ptr_array_find(self->runs, report, NULL);
}

void gx_results_view_show_beside(GxResultsView *self, GxReport *report)
{
    g_ptr_array_insert(self->runs, (int)self->runs->len - 1, gx_report_ref(report));
    arrange(self);
    refresh(self);
}

GxExperiment *gx_results_view_capture(GxResultsView *self, GxJob *job)
{
    GxExperiment *experiment =
        gx_experiment_new(job, self->runs->len > 0 ? self->view->name : NULL);
    for (guint i = 0; i < self->runs->len; i++)
        g_ptr_array_add(experiment->runs, gx_report_copy(self->runs->pdata[i]));
    experiment->size = self->input.size;
    experiment->choice = self->choice ? g_strdup(shown_choice(self)) : NULL;
    experiment->zoom = gx_chart_view_get_zoom(shown_chart(self));
    return experiment;
}

void gx_results_view_restore(GxResultsView *self, const GxExperiment *experiment)
{
    guint count = experiment->runs->len;
    if (count == 0)
        return;
    g_ptr_array_set_size(self->runs, 0);
    for (guint i = 0; i < count; i++) {
        GxReport *report = gx_report_ref(experiment->runs->pdata[i]);
        report->pinned = report->pinned && i + 1 < count && count_pins(self) == i;
        g_ptr_array_add(self->runs, report);
    }
    gtk_toggle_button_set_active(self->pin, FALSE);
    self->preferred = experiment->view;
    arrange(self);
    self->input.size = experiment->size;
    set_choice(self, experiment->choice);
    refresh(self);
    gx_chart_view_set_zoom(shown_chart(self), experiment->zoom);
    update_tools(self);
}

const GxFigure *gx_results_view_get_figure(GxResultsView *self)
{
    return gx_chart_view_get_figure(shown_chart(self));
}

char *gx_results_view_suggest_name(GxResultsView *self)
{
    const GxReport *report = gx_results_view_get_report(self);
    return report ? g_strdup_printf("%s-%s", report->job->operation, self->view->name)
                  : g_strdup("experiment");
}

static void on_view_toggled(GxResultsView *self, GtkToggleButton *toggle)
{
    if (self->updating || !gtk_toggle_button_get_active(toggle))
        return;
    self->view = gx_view_find(gtk_widget_get_name(GTK_WIDGET(toggle)), NULL);
    gx_chart_view_set_zoom(self->chart, (GxZoom){0});
    refresh(self);
}

static void on_size_chosen(GxResultsView *self)
{
    guint index = gtk_drop_down_get_selected(self->sizes);
    if (self->updating || index == GTK_INVALID_LIST_POSITION)
        return;
    self->input.size = *SIZE(self, index);
    refresh(self);
}

static void on_size_picked(GxResultsView *self)
{
    self->input.size = gx_chart_view_get_pointed_size(self->chart);
    refresh(self);
}

static void on_series_chosen(GxResultsView *self)
{
    if (self->updating || !shown_choice(self))
        return;
    set_choice(self, shown_choice(self));
    refresh(self);
}

static void on_series_picked(GxResultsView *self)
{
    gtk_drop_down_set_selected(self->choices,
                               (guint)gx_chart_view_get_pointed_item(self->chart).n[0]);
}

static void use_block(GxResultsView *self, GxShape block)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "experiment.set", "(ss)", "block",
                               gx_format_typed_shape(&block).text);
}

static void on_block_picked(GxResultsView *self)
{
    use_block(self, gx_chart_view_get_pointed_block(self->chart));
}

static void on_use_best_block(GxResultsView *self)
{
    use_block(self, self->best_block);
}

static void on_unpin(GxResultsView *self)
{
    g_ptr_array_remove_range(self->runs, 0, count_pins(self));
    arrange(self);
    refresh(self);
}

static void on_show_whole(GxResultsView *self)
{
    gx_chart_view_magnify(shown_chart(self), 0);
}

static void dispose(GObject *object)
{
    GxResultsView *self = GX_RESULTS_VIEW(object);
    self->updating = TRUE;

    g_clear_pointer(&self->input.reports, g_ptr_array_unref);
    g_clear_pointer(&self->runs, g_ptr_array_unref);
    g_clear_pointer(&self->points, g_array_unref);
    g_clear_pointer(&self->choice, g_free);
    g_clear_pointer(&self->toggles, g_hash_table_unref);
    g_clear_pointer(&self->remark, g_free);
    G_OBJECT_CLASS(gx_results_view_parent_class)->dispose(object);
}

static void gx_results_view_class_init(GxResultsViewClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;

    g_type_ensure(GX_TYPE_CHART_VIEW);
    g_type_ensure(GX_TYPE_OUTPUT_PANE);
    g_type_ensure(GX_TYPE_RESULT_TABLE);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "results/results-view.ui");
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, stack);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, placeholder);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, content);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, views);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, sizes);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, choices);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, run_skipped);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, run_skipped_text);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, chart);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, table);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, charts);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, output);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, pin);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, unpin);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, use_block);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, whole);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, hint);
    gtk_widget_class_bind_template_child(widget_class, GxResultsView, views_range);
    gtk_widget_class_bind_template_callback(widget_class, on_size_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_size_picked);
    gtk_widget_class_bind_template_callback(widget_class, on_series_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_series_picked);
    gtk_widget_class_bind_template_callback(widget_class, on_block_picked);
    gtk_widget_class_bind_template_callback(widget_class, on_use_best_block);
    gtk_widget_class_bind_template_callback(widget_class, on_unpin);
    gtk_widget_class_bind_template_callback(widget_class, on_show_whole);
    gtk_widget_class_bind_template_callback(widget_class, update_tools);
}

static void gx_results_view_init(GxResultsView *self)
{
    self->runs = g_ptr_array_new_with_free_func((GDestroyNotify)gx_report_unref);
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_swapped(gx_output_pane_get_chart(self->output), "zoomed",
                             G_CALLBACK(update_tools), self);
    g_signal_connect_object(self->views_range, "changed", G_CALLBACK(fit_views), self,
                            G_CONNECT_SWAPPED);
    self->view = gx_views[0];
    self->toggles = g_hash_table_new(NULL, NULL);
    for (const GxView *const *view = gx_views; *view; view++) {
        GtkWidget *toggle = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "name", (*view)->name, "label",
                                         _((*view)->label), "use-underline", TRUE, "group",
                                         g_hash_table_lookup(self->toggles, gx_views[0]), NULL);
        g_hash_table_insert(self->toggles, (gpointer)*view, toggle);
        g_signal_connect_swapped(toggle, "toggled", G_CALLBACK(on_view_toggled), self);
        gtk_box_append(self->views, toggle);
    }
}
