#include "program/window/exec/arguments-pane.h"

#include "program/chart/output/array-change-figure.h"
#include "program/client/requests/launch-request.h"
#include "program/window/widgets/chart-view.h"
#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>

#define PREVIEW_PIXELS 1024
/* Stepping through the launches with a key held down must not queue a request for each. */
#define PAUSE_MS 100

struct _GxArgumentsPane {
    GtkBox parent;
    GtkListBox *list;
    GtkEditable *columns;
    GtkWidget *columns_row;
    GxChartView *chart;
    GtkLabel *reason;

    GxProgramRun *run;
    guint launch;
    GxLaunchRequest *request; /* or NULL */
    const char *chosen;       /* the interned name of the argument that the user chose, or NULL */
    guint pause_source;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(GxArgumentsPane, gx_arguments_pane, GTK_TYPE_BOX)

static const GArray *arguments_of(GxArgumentsPane *self)
{
    return self->request ? self->request->arguments : NULL;
}

/* Returns why there are no arguments to show, or NULL. */
static const char *why_none(GxArgumentsPane *self)
{
    if (arguments_of(self))
        return arguments_of(self)->len == 0 ? _("The kernel has no arguments.") : NULL;
    if (self->launch == 0)
        return _("Select one of the program’s kernels on the timeline.");
    if (self->request && self->request->message)
        return self->request->message;
    const char *reason = gx_program_run_why_no_launches(self->run);
    return reason ? reason : _("Reading the arguments…");
}

char *gx_arguments_pane_summarise(GxArgumentsPane *self, const char *separator)
{
    if (why_none(self))
        return g_strdup(why_none(self));
    GString *text = g_string_new(self->request->substitution);
    GX_FOR_ALL (const GxLaunchArgument, argument, arguments_of(self))
        g_string_append_printf(text, "%s%s = %s", text->len > 0 ? separator : "", argument->name,
                               argument->value);
    return g_string_free(text, FALSE);
}

const GxFigure *gx_arguments_pane_get_figure(GxArgumentsPane *self)
{
    return gtk_widget_get_visible(GTK_WIDGET(self->chart)) ? gx_chart_view_get_figure(self->chart)
                                                           : NULL;
}

static const char *kernel_name(GxArgumentsPane *self)
{
    const GxExecReport *report = self->run->request->report;
    GX_FOR_ALL (const GxExecEvent, event, report->events)
        if (event->kind == GX_EVENT_KERNEL && event->launch == self->launch && event->name)
            return gx_exec_report_string(report, event->name);
    return "";
}

/* `argument` is an array, or NULL. */
static void show_array(GxArgumentsPane *self, const GxLaunchArgument *argument)
{
    const char *reason = why_none(self) ? why_none(self) : _("No argument points into an array.");
    gx_label_show(self->reason, argument ? NULL : reason);
    gtk_widget_set_visible(GTK_WIDGET(self->chart), argument != NULL);
    if (argument) {
        GxFigure *figure = gx_array_change_figure(kernel_name(self), argument->name,
                                                  argument->before, argument->after);
        gx_figure_add_note(figure, self->request->substitution);
        figure->caption = g_strdup_printf(_("Launch %s · Run on the emulator"),
                                          gx_format_count((double)self->request->launch + 1).text);
        gx_chart_view_set_zoom(self->chart, (GxZoom){0});
        gx_chart_view_set_figure(self->chart, figure);
    }
    g_signal_emit(self, changed_signal, 0);
}

static void on_row_selected(GxArgumentsPane *self, GtkListBoxRow *row)
{
    if (!row || !arguments_of(self))
        return;
    const GxLaunchArgument *argument =
        &g_array_index(arguments_of(self), GxLaunchArgument, gtk_list_box_row_get_index(row));
    self->chosen = g_intern_string(argument->name);
    show_array(self, argument);
}

static GtkListBoxRow *add_row(GxArgumentsPane *self, const GxLaunchArgument *argument)
{
    g_autofree char *markup = g_markup_printf_escaped(
        "<tt>%s%s<b>%s</b></tt> = %s", argument->type,
        g_str_has_suffix(argument->type, "*") ? "" : " ", argument->name, argument->value);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "xalign",
                                    0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    GtkListBoxRow *row =
        g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", label, "selectable", argument->before != NULL,
                     "activatable", argument->before != NULL, NULL);
    gtk_widget_set_tooltip_text(label, gtk_label_get_text(GTK_LABEL(label)));
    gtk_list_box_append(self->list, GTK_WIDGET(row));
    return row;
}

/* Prefers the array that the user chose before, and then one that the launch changed. */
static int rank_array(GxArgumentsPane *self, const GxLaunchArgument *argument)
{
    if (!argument->before)
        return 0;
    if (g_strcmp0(argument->name, self->chosen) == 0)
        return 3;
    return argument->after && !gx_preview_equal(argument->before, argument->after) ? 2 : 1;
}

static void show_arguments(GxArgumentsPane *self)
{
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    GtkListBoxRow *best = NULL;
    int best_rank = 0;
    for (guint i = 0; arguments_of(self) && i < arguments_of(self)->len; i++) {
        const GxLaunchArgument *argument = &g_array_index(arguments_of(self), GxLaunchArgument, i);
        GtkListBoxRow *row = add_row(self, argument);
        best = rank_array(self, argument) > best_rank ? row : best;
        best_rank = MAX(best_rank, rank_array(self, argument));
    }
    if (arguments_of(self))
        gtk_widget_set_visible(self->columns_row, best != NULL);
    if (best)
        gtk_list_box_select_row(self->list, best);
    else
        show_array(self, NULL);
}

static void on_reply(GxLaunchRequest *request, gpointer self)
{
    if (request->is_done)
        show_arguments(self);
}

static void ask(gpointer pane)
{
    GxArgumentsPane *self = pane;
    guint64 columns = 0;
    self->pause_source = 0;
    g_ascii_string_to_unsigned(gtk_editable_get_text(self->columns), 10, 1, G_MAXINT, &columns,
                               NULL);
    if (!gx_program_run_why_no_launches(self->run))
        self->request =
            gx_launch_request_arguments(self->run->request, self->launch - 1, PREVIEW_PIXELS,
                                        PREVIEW_PIXELS, columns, on_reply, self);
    show_arguments(self);
}

static void ask_soon(GxArgumentsPane *self)
{
    g_clear_handle_id(&self->pause_source, g_source_remove);
    g_clear_pointer(&self->request, gx_launch_request_free);
    if (self->launch > 0)
        self->pause_source = g_timeout_add_once(PAUSE_MS, ask, self);
    show_arguments(self);
}

void gx_arguments_pane_show(GxArgumentsPane *self, GxProgramRun *run, guint launch)
{
    if (run == self->run && launch == self->launch && (self->request || self->pause_source))
        return;
    /* The request must go before its run. */
    g_clear_pointer(&self->request, gx_launch_request_free);
    g_set_object(&self->run, run);
    self->launch = run ? launch : 0;
    ask_soon(self);
}

static void dispose(GObject *object)
{
    GxArgumentsPane *self = GX_ARGUMENTS_PANE(object);
    g_clear_handle_id(&self->pause_source, g_source_remove);
    g_clear_pointer(&self->request, gx_launch_request_free);
    g_clear_object(&self->run);
    self->launch = 0;
    G_OBJECT_CLASS(gx_arguments_pane_parent_class)->dispose(object);
}

static void gx_arguments_pane_class_init(GxArgumentsPaneClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    changed_signal = gx_signal_new(klass, "changed");
    g_type_ensure(GX_TYPE_CHART_VIEW);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "exec/arguments-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, GxArgumentsPane, list);
    gtk_widget_class_bind_template_child(widget_class, GxArgumentsPane, columns);
    gtk_widget_class_bind_template_child(widget_class, GxArgumentsPane, columns_row);
    gtk_widget_class_bind_template_child(widget_class, GxArgumentsPane, chart);
    gtk_widget_class_bind_template_child(widget_class, GxArgumentsPane, reason);
    gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
    gtk_widget_class_bind_template_callback(widget_class, ask_soon);
}

static void gx_arguments_pane_init(GxArgumentsPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gx_chart_view_set_detail(self->chart, GX_CHART_BARE);
}
