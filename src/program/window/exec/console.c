#include "program/window/exec/console.h"

#include "program/window/widgets/widget-utils.h"

/* A program may print far faster than text can be laid out. */
#define SHOW_MS 60

struct _GxConsole {
    GtkBox parent;
    GtkTextView *view;
    GtkTextTag *error_tag, *input_tag;
    GtkEditable *entry;
    GtkWidget *input_row, *partial, *placeholder;
    GtkLabel *ending;

    GxConsoleText *text;
    gboolean follows_end; /* until the user scrolls up */
    double known_end;     /* last_position(), when the view was last at rest */
    guint show_source, scroll_source;
};

static guint input_signal, input_ended_signal;

G_DEFINE_FINAL_TYPE(GxConsole, gx_console, GTK_TYPE_BOX)

static GtkAdjustment *range_of(GxConsole *self)
{
    return gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
}

static double last_position(GxConsole *self)
{
    return gtk_adjustment_get_upper(range_of(self)) - gtk_adjustment_get_page_size(range_of(self));
}

static void scroll_to_end(gpointer console)
{
    GxConsole *self = console;
    gtk_adjustment_set_value(range_of(self), last_position(self));
    self->scroll_source = 0;
    self->known_end = last_position(self);
}

/* The text's height keeps changing while GTK measures its lines. The view must not move during
 * that layout, so it waits for the main loop. */
static void on_range_changed(GxConsole *self)
{
    if (!self->follows_end)
        self->known_end = last_position(self);
    else if (self->text && !self->scroll_source)
        self->scroll_source = g_idle_add_once(scroll_to_end, self);
}

/* A move that comes with no change of the range is the user's. */
static void on_scrolled(GxConsole *self)
{
    if (!self->scroll_source && self->known_end == last_position(self))
        self->follows_end = gtk_adjustment_get_value(range_of(self)) >= self->known_end - 1;
}

/* Brings the view up to date with the text. */
static void show_text(GxConsole *self)
{
    g_clear_handle_id(&self->show_source, g_source_remove);
    GxConsoleText *text = self->text;
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
    GtkTextTag *tags[GX_N_CONSOLE_STREAMS] = {
        [GX_CONSOLE_ERROR] = self->error_tag, [GX_CONSOLE_INPUT] = self->input_tag};
    GtkTextIter start, end;
    gtk_text_buffer_get_iter_at_offset(
        buffer, &start, (int)g_utf8_strlen(text->text->str, (gssize)text->unchanged));
    gtk_text_buffer_get_end_iter(buffer, &end);
    gtk_text_buffer_delete(buffer, &start, &end);
    const char *streams = text->streams->str;
    for (gsize from = text->unchanged, to = from; from < text->text->len; from = to) {
        while (to < text->text->len && streams[to] == streams[from])
            to++;
        gtk_text_buffer_insert_with_tags(buffer, &end, text->text->str + from, (int)(to - from),
                                         tags[(int)streams[from]], NULL);
    }
    text->unchanged = text->text->len;
    gtk_widget_set_visible(self->partial, text->is_partial);
    on_range_changed(self);
    /* See code-view.c. */
    gtk_widget_queue_resize(GTK_WIDGET(self->view));
}

static void on_show_due(gpointer self)
{
    GX_CONSOLE(self)->show_source = 0;
    show_text(self);
}

void gx_console_reset(GxConsole *self, gboolean takes_input)
{
    g_clear_pointer(&self->text, gx_console_text_free);
    self->text = gx_console_text_new();
    self->follows_end = TRUE;
    show_text(self);
    gtk_editable_set_text(self->entry, "");
    gtk_widget_set_visible(self->input_row, takes_input);
    gtk_widget_set_sensitive(self->input_row, TRUE);
    gtk_widget_set_visible(self->placeholder, !takes_input);
    gx_label_show(self->ending, NULL);
}

void gx_console_append(GxConsole *self, GxConsoleStream stream, const char *bytes, gsize length)
{
    gx_console_text_append(self->text, stream, bytes, length);
    if (!self->show_source)
        self->show_source = g_timeout_add_once(SHOW_MS, on_show_due, self);
}

/* The line for input is about to go, and the keyboard must stay in the console. */
static void move_focus_from_input(GxConsole *self)
{
    if (gtk_widget_get_focus_child(self->input_row))
        gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

void gx_console_finish(GxConsole *self, const char *ending, gboolean has_failed)
{
    move_focus_from_input(self);
    gtk_widget_set_visible(self->input_row, FALSE);
    gx_label_show(self->ending, ending);
    gtk_widget_set_css_classes(GTK_WIDGET(self->ending),
                               (const char *[]){"ending", has_failed ? "failure" : NULL, NULL});
    show_text(self);
}

void gx_console_focus_input(GxConsole *self)
{
    if (gtk_widget_get_mapped(self->input_row))
        gtk_widget_grab_focus(GTK_WIDGET(self->entry));
}

static void on_entered(GxConsole *self)
{
    g_autofree char *line = g_strconcat(gtk_editable_get_text(self->entry), "\n", NULL);
    gtk_editable_set_text(self->entry, "");
    gx_console_append(self, GX_CONSOLE_INPUT, line, strlen(line));
    g_signal_emit(self, input_signal, 0, line);
}

static void on_end_input(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GxConsole *self = GX_CONSOLE(widget);
    if (*gtk_editable_get_text(self->entry) != '\0')
        on_entered(self);
    move_focus_from_input(self);
    gtk_widget_set_sensitive(self->input_row, FALSE);
    g_signal_emit(self, input_ended_signal, 0);
}

static void follow_desktop(GxConsole *self)
{
    gboolean is_dark = adw_style_manager_get_dark(adw_style_manager_get_default());
    g_object_set(self->error_tag, "foreground", is_dark ? "#ff7b73" : "#c01c28", NULL);
    g_object_set(self->input_tag, "foreground", is_dark ? "#8fd6ff" : "#0060a8", NULL);
}

static void dispose(GObject *object)
{
    g_clear_handle_id(&GX_CONSOLE(object)->show_source, g_source_remove);
    g_clear_handle_id(&GX_CONSOLE(object)->scroll_source, g_source_remove);
    g_clear_pointer(&GX_CONSOLE(object)->text, gx_console_text_free);
    G_OBJECT_CLASS(gx_console_parent_class)->dispose(object);
}

static void gx_console_class_init(GxConsoleClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = dispose;
    input_signal = g_signal_new("input", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
    input_ended_signal = gx_signal_new(klass, "input-ended");
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gx_class_set_template(widget_class, "exec/console.ui");
    gtk_widget_class_bind_template_child(widget_class, GxConsole, view);
    gtk_widget_class_bind_template_child(widget_class, GxConsole, entry);
    gtk_widget_class_bind_template_child(widget_class, GxConsole, input_row);
    gtk_widget_class_bind_template_child(widget_class, GxConsole, partial);
    gtk_widget_class_bind_template_child(widget_class, GxConsole, placeholder);
    gtk_widget_class_bind_template_child(widget_class, GxConsole, ending);
    gtk_widget_class_bind_template_callback(widget_class, on_entered);
    gtk_widget_class_install_action(widget_class, "console.end-input", NULL, on_end_input);
}

static void gx_console_init(GxConsole *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
    gtk_text_buffer_set_enable_undo(buffer, FALSE);
    self->error_tag = gtk_text_buffer_create_tag(buffer, NULL, "style", PANGO_STYLE_ITALIC, NULL);
    self->input_tag = gtk_text_buffer_create_tag(buffer, NULL, "weight", PANGO_WEIGHT_BOLD, NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(follow_desktop), self, G_CONNECT_SWAPPED);
    follow_desktop(self);
    g_signal_connect_object(range_of(self), "changed", G_CALLBACK(on_range_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(range_of(self), "value-changed", G_CALLBACK(on_scrolled), self,
                            G_CONNECT_SWAPPED);
    gx_console_reset(self, FALSE);
}
