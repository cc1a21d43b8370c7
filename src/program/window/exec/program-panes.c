#include "program/window/exec/program-panes.h"

#include "common/cxx/diagnostic.h"
#include "program/window/widgets/widget-utils.h"

struct _GxProgramPanes {
    GtkBox parent;
    GtkWidget *error_box, *emulate;
    GtkLabel *error_label;
    GxTimelinePane *timeline;
    GxConsole *console;

    GxProgramRun *run;
};

G_DEFINE_FINAL_TYPE(GxProgramPanes, gx_program_panes, GTK_TYPE_BOX)

GxTimelinePane *gx_program_panes_get_timeline(GxProgramPanes *self)
{
    return self->timeline;
}

GxConsole *gx_program_panes_get_console(GxProgramPanes *self)
{
    return self->console;
}

void gx_program_panes_show_error(GxProgramPanes *self, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    gtk_label_set_text(self->error_label, valid);
    gtk_widget_set_visible(self->error_box, text != NULL);
    gtk_widget_set_visible(self->emulate, FALSE);
}

static void on_output(GxProgramPanes *self, GBytes *bytes, gboolean is_stderr)
{
    gx_console_append(self->console, is_stderr ? GX_CONSOLE_ERROR : GX_CONSOLE_OUTPUT,
                      g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static void on_input(GxProgramPanes *self, const char *line)
{
    gx_exec_request_send_input(self->run->request, line, strlen(line));
}

static void on_input_ended(GxProgramPanes *self)
{
    if (self->run && gx_program_run_is_running(self->run))
        gx_exec_request_end_input(self->run->request);
}

/* The editor lists the compiler's errors. */
static void on_run_changed(GxProgramPanes *self)
{
    const GxExecRequest *request = self->run->request;
    if (gx_program_run_is_running(self->run))
        return;
    g_autofree char *ending = gx_program_run_describe_ending(self->run);
    gx_console_finish(self->console, ending, gx_program_run_has_failed(self->run));
    if (!request->message || request->phase == GX_EXEC_ENDED || self->run->was_stopped ||
        gx_diagnostics_first_error(request->report->messages))
        return;
    gx_program_panes_show_error(self, request->message);
    gtk_widget_set_visible(self->emulate, !self->run->is_on_emulator);
}

static void forget_run(GxProgramPanes *self)
{
    if (self->run)
        g_signal_handlers_disconnect_by_data(self->run, self);
    g_clear_object(&self->run);
}

void gx_program_panes_set_run(GxProgramPanes *self, GxProgramRun *run)
{
    forget_run(self);
    gx_program_panes_show_error(self, NULL);
    gx_console_reset(self->console, run != NULL);
    gx_timeline_pane_set_run(self->timeline, run);
    if (!g_set_object(&self->run, run))
        return;
    g_signal_connect_swapped(run, "changed", G_CALLBACK(on_run_changed), self);
    g_signal_connect_swapped(run, "output", G_CALLBACK(on_output), self);
}

static void dispose(GObject *object)
{
    forget_run(GX_PROGRAM_PANES(object));
    G_OBJECT_CLASS(gx_program_panes_parent_class)->dispose(object);
}

static void gx_program_panes_class_init(GxProgramPanesClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    g_type_ensure(GX_TYPE_CONSOLE);
    g_type_ensure(GX_TYPE_TIMELINE_PANE);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "exec/program-panes.ui");
    gtk_widget_class_bind_template_child(widget_class, GxProgramPanes, error_box);
    gtk_widget_class_bind_template_child(widget_class, GxProgramPanes, error_label);
    gtk_widget_class_bind_template_child(widget_class, GxProgramPanes, emulate);
    gtk_widget_class_bind_template_child(widget_class, GxProgramPanes, timeline);
    gtk_widget_class_bind_template_child(widget_class, GxProgramPanes, console);
    gtk_widget_class_bind_template_callback(widget_class, on_input);
    gtk_widget_class_bind_template_callback(widget_class, on_input_ended);
}

static void gx_program_panes_init(GxProgramPanes *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
