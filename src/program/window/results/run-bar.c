#include "program/window/results/run-bar.h"

#include "program/window/widgets/widget-utils.h"

#include <glib/gi18n.h>
#include <math.h>

struct _GxRunBar {
    GtkBox parent;
    GtkStack *buttons;
    GtkWidget *run, *stop;
    GtkLabel *status;
    GtkProgressBar *progress;
};

G_DEFINE_FINAL_TYPE(GxRunBar, gx_run_bar, GTK_TYPE_BOX)

gboolean gx_run_bar_has_focus(GxRunBar *self)
{
    return gtk_widget_is_focus(gtk_stack_get_visible_child(self->buttons));
}

void gx_run_bar_set_running(GxRunBar *self, gboolean is_running, gboolean takes_focus)
{
    GtkWidget *button = is_running ? self->stop : self->run;
    gtk_stack_set_visible_child(self->buttons, button);
    if (takes_focus)
        gtk_widget_grab_focus(button);
}

void gx_run_bar_show_text(GxRunBar *self, const char *text)
{
    gx_run_bar_show_share(self, text, 0);
}

void gx_run_bar_show_share(GxRunBar *self, const char *text, double share)
{
    if (isnan(share))
        gtk_progress_bar_pulse(self->progress);
    else
        gtk_progress_bar_set_fraction(self->progress, share);
    gtk_label_set_text(self->status, text);
}

void gx_run_bar_set_tooltips(GxRunBar *self, const char *run, const char *stop)
{
    gtk_widget_set_tooltip_text(self->run, run);
    gtk_widget_set_tooltip_text(self->stop, stop);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->status), NULL);
}

GxText gx_run_bar_describe(const GxPlan *plan, gboolean is_reading)
{
    guint count = plan ? plan->points->len : 0;
    if (is_reading || count == 0)
        return gx_text("%s", is_reading ? _("Reading a file…") : _("Fix what is marked in red"));
    return gx_text(ngettext("%u configuration to run", "%u configurations to run", count), count);
}

static GxText describe_progress(const GxRunRequest *request)
{
    const GxPoint *point = request->current;
    if (request->outcome == GX_OUTCOME_FINISHED)
        return gx_text(_("Finished: %u of %u"), request->n_done, request->n_total);
    if (request->n_only_estimated > 0)
        /* Translators: the numbers count configurations; each line has room for 25 letters */
        return gx_text(_("Stopped after %u of %u,\nwith %u more estimated"), request->n_done,
                       request->n_total, request->n_only_estimated);
    if (request->outcome != GX_OUTCOME_RUNNING)
        return gx_text(_("Stopped after %u of %u"), request->n_done, request->n_total);
    if (!point)
        return gx_text("%s", _("Starting…"));
    GxShape size = gx_shape_is_cube(&point->size) ? (GxShape){1, {point->size.n[0]}} : point->size;
    return gx_text(_("%u of %u: %s at %s"), request->n_done, request->n_total,
                   gx_variant_display_name(point->variant), gx_format_shape(&size).text);
}

void gx_run_bar_show_progress(GxRunBar *self, const GxRunRequest *request)
{
    g_autofree char *status =
        gx_machine_prefix_host(request->report->machine, describe_progress(request).text);
    gtk_label_set_text(self->status, status);
    gtk_progress_bar_set_fraction(self->progress,
                                  (double)request->n_done / MAX(request->n_total, 1));
}

static void gx_run_bar_class_init(GxRunBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "results/run-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, GxRunBar, buttons);
    gtk_widget_class_bind_template_child(widget_class, GxRunBar, run);
    gtk_widget_class_bind_template_child(widget_class, GxRunBar, stop);
    gtk_widget_class_bind_template_child(widget_class, GxRunBar, status);
    gtk_widget_class_bind_template_child(widget_class, GxRunBar, progress);
}

static void gx_run_bar_init(GxRunBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
